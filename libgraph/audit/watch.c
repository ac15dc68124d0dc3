/* A move with the mark 7 shows `m7`, and a passive transition `p7`. Where the system is watched, every visible step
 * shows `v`. Each component that has final states gets a loop in them, and these make the step `e` together. So the
 * system has ended where `e` is all that it can do, and is in a deadlock where it can do nothing. */
#include "audit/watch.h"

#include "base/intern.h"
#include "network/replay.h"
#include "verify/batch.h"

#include <stdio.h>

#define NAME_SIZE 32
#define FORMULA_SIZE 256
#define MOVE "'m.*'"

enum {
    END = 1, /* labels of the watched network */
    VISIBLE,
};

/* What a label of a component's copy stands for. */
struct disguise {
    uint32_t label;
    uint32_t result;
};

struct copier {
    struct graph_watch *watch;
    struct graph_interner disguises;
    struct graph_words uses; /* graph_pair(original label, the copy's), sorted */
    GRAPH_VECTOR(struct graph_transition) transitions;
    GRAPH_VECTOR(struct graph_move) moves;
    GRAPH_VECTOR(struct graph_move) ends;
};

static enum graph_status name(struct graph_context *context, struct graph_labels *labels, char letter, uint32_t number,
                              uint32_t *label)
{
    char text[NAME_SIZE];
    return graph_labels_intern(context, labels, text, (size_t)snprintf(text, sizeof text, "%c%u", letter, number),
                               label);
}

static enum graph_status disguise(struct copier *copier, uint32_t transition, uint32_t *label)
{
    struct graph_watch *watch = copier->watch;
    struct disguise key = {*label, 0};
    char letter = graph_is_passive(&watch->facts->parts[watch->component], transition) ? 'p' : 'm';
    GRAPH_TRY(name(watch->context, watch->network->labels, letter, watch->marks[transition], &key.result));
    GRAPH_TRY(graph_intern(watch->context, &copier->disguises, &key, sizeof key, label));
    if (++*label < watch->originals.count)
        return GRAPH_OK;
    GRAPH_TRY(GRAPH_PUSH(watch->context, copier->uses, graph_pair(key.label, *label)));
    return GRAPH_PUSH(watch->context, watch->originals, key.label);
}

/* Gives the number of its labels. */
static enum graph_status list_transitions(struct copier *copier, uint32_t component, uint32_t *label_count)
{
    struct graph_watch *watch = copier->watch;
    const struct graph_lts *lts = watch->facts->network->components.items[component].lts;
    const struct graph_part_facts *part = &watch->facts->parts[component];
    copier->transitions.count = 0;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            struct graph_transition transition = {state, graph_lts_label(lts, i), lts->targets[i]};
            if (component == watch->component)
                GRAPH_TRY(disguise(copier, i, &transition.label));
            GRAPH_TRY(GRAPH_PUSH(watch->context, copier->transitions, transition));
        }
    }

    uint32_t end = component == watch->component ? (uint32_t)watch->originals.count : lts->label_count;
    *label_count = end + 1;
    for (uint32_t state = 0; state < lts->state_count; state++)
        if (graph_is_final(part, state))
            GRAPH_TRY(GRAPH_PUSH(watch->context, copier->transitions, (struct graph_transition){state, end, state}));
    return part->final ? GRAPH_PUSH(watch->context, copier->ends, (struct graph_move){component, end}) : GRAPH_OK;
}

static enum graph_status add_component(struct copier *copier, uint32_t component)
{
    struct graph_watch *watch = copier->watch;
    struct graph_context *context = watch->context;
    const struct graph_lts *lts = watch->facts->network->components.items[component].lts;
    if (component != watch->component && !watch->facts->parts[component].final)
        return graph_network_add_component(context, watch->network, lts, "");

    struct graph_lts *copy = NULL;
    uint32_t label_count = 0;
    GRAPH_TRY(list_transitions(copier, component, &label_count));
    GRAPH_TRY(graph_lts_from_transitions(context, lts->state_count, label_count, copier->transitions.items,
                                         copier->transitions.count, &copy));
    copy->initial = lts->initial;
    enum graph_status status = graph_labels_new(context, &copy->labels);
    for (uint32_t label = 1, same = 0; status == GRAPH_OK && label < label_count; label++)
        status = name(context, copy->labels, 'l', label, &same);
    if (status == GRAPH_OK)
        status = graph_network_add_component(context, watch->network, copy, "");
    graph_lts_free(copy);
    return status;
}

/* Adds a rule of `copier->moves` for each disguise of the one at `place`. */
static enum graph_status add_disguised(struct copier *copier, size_t place)
{
    struct graph_words uses = graph_pairs_with(copier->uses, copier->moves.items[place].label);
    for (size_t i = 0; i < uses.count; i++) {
        uint32_t label = copier->moves.items[place].label = graph_pair_low(uses.items[i]);
        const struct disguise *key = graph_interner_key(&copier->disguises, label - 1);
        GRAPH_TRY(graph_network_add_rule(copier->watch->context, copier->watch->network, copier->moves.items,
                                         copier->moves.count, key->result));
    }
    return GRAPH_OK;
}

static uint32_t shown(const struct graph_watch *watch, uint32_t result)
{
    return watch->component == GRAPH_NONE && result != GRAPH_TAU ? VISIBLE : GRAPH_TAU;
}

static enum graph_status add_rule(struct copier *copier, const struct graph_move *moves, uint32_t count,
                                  uint32_t result)
{
    struct graph_watch *watch = copier->watch;
    GRAPH_TRY(GRAPH_RESERVE(watch->context, copier->moves, (size_t)count + 1));
    memcpy(copier->moves.items, moves, count * sizeof *moves);
    copier->moves.count = count;
    for (size_t place = 0; place < count; place++)
        if (moves[place].component == watch->component)
            return add_disguised(copier, place);
    return graph_network_add_rule(watch->context, watch->network, moves, count, shown(watch, result));
}

static enum graph_status copy_network(struct copier *copier)
{
    struct graph_watch *watch = copier->watch;
    const struct graph_network *network = watch->facts->network;
    uint32_t label = 0;
    GRAPH_TRY(graph_network_new(watch->context, &watch->network));
    GRAPH_TRY(graph_labels_intern(watch->context, watch->network->labels, "e", 1, &label));
    GRAPH_TRY(graph_labels_intern(watch->context, watch->network->labels, "v", 1, &label));
    GRAPH_TRY(GRAPH_PUSH(watch->context, watch->originals, GRAPH_TAU));
    for (uint32_t component = 0; component < network->components.count; component++)
        GRAPH_TRY(add_component(copier, component));

    graph_sort(copier->uses.items, copier->uses.count);
    for (const struct graph_rule *rule = network->rules.items; rule < network->rules.items + network->rules.count;
         rule++)
        GRAPH_TRY(add_rule(copier, network->moves.items + rule->first, rule->count, rule->result));
    if (watch->component != GRAPH_NONE)
        GRAPH_TRY(add_rule(copier, &(struct graph_move){watch->component, GRAPH_TAU}, 1, GRAPH_TAU));
    if (copier->ends.count == 0)
        return GRAPH_OK;
    return graph_network_add_rule(watch->context, watch->network, copier->ends.items, copier->ends.count, END);
}

enum graph_status graph_watch_claim(struct graph_watch *watch, enum graph_claim_kind kind, bool at_start)
{
    char text[FORMULA_SIZE];
    size_t mark = watch->claims.count + 1;
    const char *ends = graph_can_end(watch->facts) ? " or (<\"e\">true and [not \"e\"]false)" : "";
    const char *stops = kind == CLAIM_STOPS_ALL ? " or <true*> [true] false" : "";
    if (kind == CLAIM_NOT_TRAPPED || kind == CLAIM_STOPS_ALL)
        (void)snprintf(text, sizeof text,
                       GRAPH_LITERAL_MARK "[(true* . \"m%zu\")%s . (not " MOVE ")*] (<true*> (<" MOVE ">true%s)%s)",
                       mark, at_start ? "?" : "", ends, stops);
    else if (kind == CLAIM_NOT_TAKEN)
        (void)snprintf(text, sizeof text, GRAPH_LITERAL_MARK "[true* . (\"m%zu\" or \"p%zu\")] false", mark, mark);
    else
        (void)snprintf(text, sizeof text, "[true*] %s", kind == CLAIM_NO_DEADLOCK ? "<true>true" : "[tau] -|");

    struct graph_property_options options = {.logic = GRAPH_LOGIC_MCL};
    return graph_properties_parse(watch->context, "audit", text, &options, &watch->claims);
}

enum graph_status graph_watch_decide(struct graph_watch *watch, uint64_t budget)
{
    if (watch->claims.count == 0)
        return GRAPH_OK;

    struct copier copier = {.watch = watch};
    enum graph_status status = copy_network(&copier);
    graph_interner_release(&copier.disguises);
    graph_free(copier.uses.items);
    graph_free(copier.transitions.items);
    graph_free(copier.moves.items);
    graph_free(copier.ends.items);
    GRAPH_TRY(status);

    struct graph_check_options options = {.evidence = watch->wants_runs ? GRAPH_COUNTEREXAMPLES : GRAPH_NO_EVIDENCE,
                                          .as_is = true};
    GRAPH_TRY(graph_check_within(watch->context, watch->network, &watch->claims, &options, budget, &watch->outcomes));
    return graph_poll(watch->context, NULL, 0);
}

/* The steps `e` change nothing, and go. */
static void unmask(const struct graph_watch *watch, struct graph_trace *trace)
{
    size_t steps = 0;
    size_t moves = 0;
    size_t cycle = trace->cycle;
    for (size_t i = 0; i < trace->steps.count; i++) {
        struct graph_trace_step step = trace->steps.items[i];
        trace->cycle -= step.label == END && i < cycle;
        if (step.label == END)
            continue;

        trace->steps.items[steps++] = (struct graph_trace_step){shown(watch, step.label), (uint32_t)moves, step.count};
        for (uint32_t m = step.first; m < step.first + step.count; m++) {
            struct graph_trace_move move = trace->moves.items[m];
            if (move.component == watch->component)
                move.transition.label = watch->originals.items[move.transition.label];
            trace->moves.items[moves++] = move;
        }
    }
    trace->steps.count = steps;
    trace->moves.count = moves;
}

enum graph_status graph_watch_take_run(struct graph_watch *watch, size_t claim, struct graph_evidence **result)
{
    const struct graph_network *network = watch->facts->network;
    struct graph_evidence *evidence = watch->outcomes[claim].evidence;
    uint32_t *image = NULL;
    if (!evidence)
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_NEW(watch->context, image, graph_labels_count(network->labels)));
    for (uint32_t label = 0; label < graph_labels_count(network->labels); label++)
        image[label] = shown(watch, label);
    unmask(watch, &evidence->trace);
    enum graph_status status = graph_trace_restore(watch->context, network, image, &evidence->trace);
    graph_free(image);
    GRAPH_TRY(status);

    GRAPH_TRY(GRAPH_NEW(watch->context, *result, 1));
    (*result)->trace = evidence->trace;
    evidence->trace = (struct graph_trace){0};
    return GRAPH_OK;
}

void graph_watch_release(struct graph_watch *watch)
{
    graph_outcomes_free(watch->outcomes, watch->claims.count);
    graph_properties_release(&watch->claims);
    graph_network_free(watch->network);
    graph_free(watch->originals.items);
}
