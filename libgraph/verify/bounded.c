/* A part under an interface that the user chose. The part's rules fall into classes, which label its graph.
 *
 * A guess may cut too much. So each state of the restricted part gets a loop `fail: ACTION` for each class that the
 * part could take there and the interface never let it. The loop meets the same partners as the step would have. If the
 * system reaches none, then by induction on its runs it has lost no step, and the loops are dropped: they never leave
 * this file, so nothing can hide or merge them. */
#include "base/intern.h"
#include "network/restrict.h"
#include "verify/protocol.h"

#define MAX_TRACE_SHOWN 1500 /* bytes, so that a message has room for it */

struct rule_class {
    uint32_t action;
    uint32_t gauge;   /* the label that the interface takes with it; GRAPH_TAU if it is free */
    uint32_t refusal; /* its `fail:` label */
    uint32_t first_rule;
};

struct bounding {
    struct graph_context *context;
    const struct graph_network *system;
    const struct graph_bounded_part *part;
    struct graph_actions actions;
    uint32_t *class_of;                      /* by rule; GRAPH_TAU unless the part moves */
    GRAPH_VECTOR(struct rule_class) classes; /* by label of the part */
    struct graph_labels *labels;
    struct graph_labels *marked_labels; /* those, and then the refusals */
    struct graph_interner keys;
    struct graph_numbers key;

    struct graph_monitor monitor;
    struct graph_network *neighbours;
    struct graph_network *reduced; /* those as one graph */
    struct graph_network *pair;    /* the members, and then the interface */
    struct graph_lts *probed;      /* with a loop, past the classes, for each class that the part could take */
    struct graph_refusals marked;

    uint32_t *places; /* by component, in the network that is being made */
    GRAPH_VECTOR(struct graph_move) moves;
    GRAPH_VECTOR(struct graph_transition) transitions;
};

/* Sets `moves` to those of a rule in which the flag of the component is `wanted`, at their places. */
static enum graph_status pick_moves(struct bounding *bounding, size_t number, const bool *flags, bool wanted)
{
    const struct graph_rule *rule = &bounding->system->rules.items[number];
    bounding->moves.count = 0;
    for (uint32_t i = rule->first; i < rule->first + rule->count; i++) {
        struct graph_move move = bounding->system->moves.items[i];
        if (flags[move.component] == wanted)
            GRAPH_TRY(GRAPH_PUSH(bounding->context, bounding->moves,
                                 (struct graph_move){bounding->places[move.component], move.label}));
    }
    return GRAPH_OK;
}

static enum graph_status add_picked(struct bounding *bounding, struct graph_network *network, uint32_t result)
{
    return graph_network_add_rule(bounding->context, network, bounding->moves.items, bounding->moves.count, result);
}

/* Rules inside the part are of one class if they look alike, and others if the part does the same in them. */
static enum graph_status classify(struct bounding *bounding, size_t number)
{
    struct graph_context *context = bounding->context;
    const struct graph_rule *rule = &bounding->system->rules.items[number];
    uint32_t action = bounding->actions.of_rule[number];
    bool inside = bounding->moves.count == rule->count;
    bounding->key.count = 0;
    GRAPH_TRY(GRAPH_PUSH(context, bounding->key, action));
    GRAPH_TRY(GRAPH_PUSH(context, bounding->key, inside ? rule->result : GRAPH_NONE));
    for (size_t i = 0; !inside && i < bounding->moves.count; i++) {
        GRAPH_TRY(GRAPH_PUSH(context, bounding->key, bounding->moves.items[i].component));
        GRAPH_TRY(GRAPH_PUSH(context, bounding->key, bounding->moves.items[i].label));
    }

    uint32_t found = 0;
    GRAPH_TRY(graph_intern(context, &bounding->keys, bounding->key.items,
                           bounding->key.count * sizeof *bounding->key.items, &found));
    bounding->class_of[number] = found + 1;
    if (found + 1 < bounding->classes.count)
        return GRAPH_OK;
    GRAPH_TRY(
        GRAPH_PUSH(context, bounding->classes, (struct rule_class){.action = action, .first_rule = (uint32_t)number}));
    return graph_add_fresh_label(context, bounding->labels, graph_labels_text(bounding->actions.labels, action),
                                 &found);
}

static enum graph_status find_classes(struct bounding *bounding)
{
    struct graph_context *context = bounding->context;
    const struct graph_network *system = bounding->system;
    GRAPH_TRY(graph_actions_init(context, system, &bounding->actions));
    GRAPH_TRY(GRAPH_NEW(context, bounding->class_of, system->rules.count));
    GRAPH_TRY(GRAPH_NEW(context, bounding->places, system->components.count));
    GRAPH_TRY(graph_labels_new(context, &bounding->labels));
    GRAPH_TRY(GRAPH_PUSH(context, bounding->classes, (struct rule_class){0}));
    for (uint32_t i = 0; i < system->components.count; i++)
        bounding->places[i] = i;

    for (size_t rule = 0; rule < system->rules.count; rule++) {
        GRAPH_TRY(pick_moves(bounding, rule, bounding->part->members, true));
        if (bounding->moves.count > 0)
            GRAPH_TRY(classify(bounding, rule));
    }
    return GRAPH_OK;
}

static enum graph_status guess_interface(struct bounding *bounding)
{
    struct graph_context *context = bounding->context;
    bool *possible = NULL;
    GRAPH_TRY(GRAPH_NEW(context, possible, graph_labels_count(bounding->actions.labels)));
    for (size_t label = 1; label < bounding->classes.count; label++)
        possible[bounding->classes.items[label].action] = true;
    enum graph_status status =
        graph_monitor_init(context, &bounding->actions, bounding->part->interface, possible, &bounding->monitor);
    graph_free(possible);
    GRAPH_TRY(status);

    GRAPH_TRY(graph_labels_copy(context, bounding->labels, &bounding->marked_labels));
    for (size_t label = 1; label < bounding->classes.count; label++) {
        struct rule_class *kind = &bounding->classes.items[label];
        kind->gauge = bounding->monitor.watched[kind->action] ? kind->action : GRAPH_TAU;
        GRAPH_TRY(graph_add_refusal_label(context, bounding->marked_labels,
                                          graph_labels_text(bounding->actions.labels, kind->action), &kind->refusal));
    }
    return GRAPH_OK;
}

/* The neighbours restrict a class only if they move in each of its rules. */
static enum graph_status compute_interface(struct bounding *bounding)
{
    struct graph_context *context = bounding->context;
    const struct graph_network *system = bounding->system;
    const bool *chosen = bounding->part->neighbours;
    GRAPH_TRY(GRAPH_NEW(context, bounding->neighbours, 1));
    bounding->neighbours->labels = graph_labels_share(bounding->labels);
    for (size_t i = 0; i < system->components.count; i++) {
        bounding->places[i] = (uint32_t)bounding->neighbours->components.count;
        if (chosen[i])
            GRAPH_TRY(graph_network_add_component(context, bounding->neighbours, system->components.items[i].lts, ""));
    }

    struct rule_class *classes = bounding->classes.items;
    for (uint32_t label = 1; label < bounding->classes.count; label++)
        classes[label].gauge = label;
    for (size_t rule = 0; rule < system->rules.count; rule++) {
        GRAPH_TRY(pick_moves(bounding, rule, chosen, true));
        if (bounding->moves.count == 0)
            classes[bounding->class_of[rule]].gauge = GRAPH_TAU;
    }
    for (size_t rule = 0; rule < system->rules.count; rule++) {
        GRAPH_TRY(pick_moves(bounding, rule, chosen, true));
        if (bounding->moves.count > 0)
            GRAPH_TRY(add_picked(bounding, bounding->neighbours, classes[bounding->class_of[rule]].gauge));
    }
    return graph_minimize(context, bounding->neighbours, &(struct graph_relation){.kind = GRAPH_BRANCHING},
                          GRAPH_STRATEGY_DEFAULT, &bounding->reduced);
}

/* Adds a member. Under a guess each visible step has a twin, past its labels, that stays where it is. */
static enum graph_status add_member(struct bounding *bounding, const struct graph_lts *lts)
{
    struct graph_context *context = bounding->context;
    if (!bounding->part->interface)
        return graph_network_add_component(context, bounding->pair, lts, "");

    bounding->transitions.count = 0;
    for (uint32_t state = 0; state < lts->state_count; state++)
        for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++) {
            uint32_t label = graph_lts_label(lts, step);
            GRAPH_TRY(GRAPH_PUSH(context, bounding->transitions,
                                 (struct graph_transition){state, label, lts->targets[step]}));
            if (label != GRAPH_TAU)
                GRAPH_TRY(GRAPH_PUSH(context, bounding->transitions,
                                     (struct graph_transition){state, lts->label_count + label, state}));
        }

    struct graph_lts *copy = NULL;
    GRAPH_TRY(graph_lts_from_transitions(context, lts->state_count, 2 * lts->label_count, bounding->transitions.items,
                                         bounding->transitions.count, &copy));
    copy->initial = lts->initial;
    enum graph_status status = graph_network_add_component(context, bounding->pair, copy, "");
    graph_lts_free(copy);
    return status;
}

static enum graph_status add_pair_rules(struct bounding *bounding, size_t rule)
{
    struct graph_network *pair = bounding->pair;
    uint32_t label = bounding->class_of[rule];
    const struct rule_class *kind = &bounding->classes.items[label];
    GRAPH_TRY(pick_moves(bounding, rule, bounding->part->members, true));
    if (kind->gauge == GRAPH_TAU)
        return add_picked(bounding, pair, label);

    GRAPH_TRY(GRAPH_PUSH(bounding->context, bounding->moves,
                         (struct graph_move){(uint32_t)pair->components.count - 1, kind->gauge}));
    GRAPH_TRY(add_picked(bounding, pair, label));
    if (!bounding->part->interface)
        return GRAPH_OK;

    bounding->moves.count--;
    for (struct graph_move *move = bounding->moves.items; move < bounding->moves.items + bounding->moves.count; move++)
        move->label += pair->components.items[move->component].lts->label_count / 2;
    return add_picked(bounding, pair, kind->refusal);
}

static enum graph_status semi_compose(struct bounding *bounding)
{
    struct graph_context *context = bounding->context;
    const struct graph_network *system = bounding->system;
    GRAPH_TRY(GRAPH_NEW(context, bounding->pair, 1));
    for (size_t i = 0; i < system->components.count; i++) {
        bounding->places[i] = (uint32_t)bounding->pair->components.count;
        if (bounding->part->members[i])
            GRAPH_TRY(add_member(bounding, system->components.items[i].lts));
    }

    struct graph_restriction restriction = {.kept = (uint32_t)bounding->pair->components.count,
                                            .label_count = 2 * (uint32_t)bounding->classes.count,
                                            .cap = UINT64_MAX};
    const struct graph_lts *interface =
        bounding->reduced ? bounding->reduced->components.items[0].lts : bounding->monitor.lts;
    GRAPH_TRY(graph_network_add_component(context, bounding->pair, interface, ""));
    for (size_t rule = 0; rule < system->rules.count; rule++)
        if (bounding->class_of[rule] != GRAPH_TAU)
            GRAPH_TRY(add_pair_rules(bounding, rule));
    return graph_semi_compose(context, bounding->pair, &restriction, &bounding->probed);
}

/* Adds the restricted part. If `marked`, it keeps each loop whose class the state has lost. */
static enum graph_status add_part(struct bounding *bounding, bool marked, struct graph_network *network)
{
    struct graph_context *context = bounding->context;
    const struct graph_lts *probed = bounding->probed;
    uint32_t count = (uint32_t)bounding->classes.count;
    bounding->transitions.count = 0;
    for (uint32_t state = 0; state < probed->state_count; state++)
        for (uint32_t step = probed->offsets[state]; step < probed->offsets[state + 1]; step++) {
            uint32_t label = graph_lts_label(probed, step);
            if (label < count || (marked && !graph_lts_offers(probed, state, label - count + 1)))
                GRAPH_TRY(GRAPH_PUSH(context, bounding->transitions,
                                     (struct graph_transition){state, label, probed->targets[step]}));
        }

    struct graph_lts *lts = NULL;
    struct graph_lts *tidy = NULL;
    const struct graph_labels *labels = marked ? bounding->marked_labels : bounding->labels;
    GRAPH_TRY(graph_lts_from_transitions(context, probed->state_count, graph_labels_count(labels),
                                         bounding->transitions.items, bounding->transitions.count, &lts));
    lts->initial = probed->initial;
    lts->labels = graph_labels_share(labels);
    enum graph_status status = graph_lts_tidy(context, lts, &tidy);
    if (status == GRAPH_OK)
        status = graph_network_add_component(context, network, tidy, bounding->part->name);
    graph_lts_free(tidy);
    graph_lts_free(lts);
    return status;
}

/* Adds a rule of the system, in which the part makes the move `own`, or none if its label is GRAPH_TAU. */
static enum graph_status add_outer_rule(struct bounding *bounding, struct graph_network *network, size_t rule,
                                        struct graph_move own, uint32_t result)
{
    GRAPH_TRY(pick_moves(bounding, rule, bounding->part->members, false));
    if (own.label == GRAPH_TAU)
        return add_picked(bounding, network, result);
    if (bounding->moves.count == 0 && bounding->classes.items[bounding->class_of[rule]].first_rule != rule)
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_PUSH(bounding->context, bounding->moves, own));
    struct graph_move *moves = bounding->moves.items;
    for (size_t i = bounding->moves.count - 1; i > 0 && moves[i - 1].component > own.component; i--) {
        moves[i] = moves[i - 1];
        moves[i - 1] = own;
    }
    return add_picked(bounding, network, result);
}

/* Fills in the system, with the restricted part in the place of its first member. */
static enum graph_status assemble(struct bounding *bounding, bool marked, struct graph_network *network)
{
    const struct graph_network *system = bounding->system;
    uint32_t place = GRAPH_NONE;
    for (size_t i = 0; i < system->components.count; i++) {
        const struct graph_component *component = &system->components.items[i];
        bounding->places[i] = (uint32_t)network->components.count;
        if (!bounding->part->members[i]) {
            GRAPH_TRY(graph_network_add_component(bounding->context, network, component->lts, component->name));
        } else if (place == GRAPH_NONE) {
            place = bounding->marked.witness = bounding->places[i];
            GRAPH_TRY(add_part(bounding, marked, network));
        }
    }

    for (size_t rule = 0; rule < system->rules.count; rule++) {
        uint32_t label = bounding->class_of[rule];
        const struct rule_class *kind = &bounding->classes.items[label];
        GRAPH_TRY(add_outer_rule(bounding, network, rule, (struct graph_move){place, label},
                                 system->rules.items[rule].result));
        if (marked && kind->gauge != GRAPH_TAU)
            GRAPH_TRY(add_outer_rule(bounding, network, rule, (struct graph_move){place, kind->refusal},
                                     bounding->marked.fail));
    }
    return GRAPH_OK;
}

static enum graph_status reject(const struct bounding *bounding, const struct graph_discharge *found, uint32_t refused)
{
    struct graph_context *context = bounding->context;
    const struct graph_bounded_part *part = bounding->part;
    if (found->verdict == GRAPH_UNKNOWN)
        return graph_fail(context, GRAPH_TOO_LARGE, "%s cannot be checked, so it is not used: %s",
                          part->interface->name, found->reason);
    if (refused == GRAPH_NONE)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s is wrong: it refuses a step that the system can take",
                          part->interface->name);

    size_t length = strlen(found->reason);
    const char *start = length > MAX_TRACE_SHOWN ? strchr(found->reason + length - MAX_TRACE_SHOWN, '\n') : NULL;
    const char *shown = start ? start + 1 : found->reason;
    uint32_t action = bounding->classes.items[refused - bounding->classes.count + 1].action;
    return graph_fail(context, GRAPH_BAD_INPUT,
                      "%.100s is wrong for %.100s: it refuses \"%.100s\", which the system can take:\n%s%.*s",
                      part->interface->name, part->name, graph_labels_text(bounding->actions.labels, action),
                      start ? "  ...\n" : "", (int)strlen(shown) - 1, shown);
}

static enum graph_status validate(struct bounding *bounding, const struct graph_check_options *options)
{
    struct graph_discharge found = {0};
    uint32_t refused = GRAPH_NONE;
    GRAPH_TRY(graph_refusals_init(bounding->context, bounding->system->labels, &bounding->marked));
    GRAPH_TRY(assemble(bounding, true, bounding->marked.network));
    enum graph_status status = graph_seek_refusal(bounding->context, &bounding->marked, options, &found, &refused);
    if (status == GRAPH_OK && found.verdict != GRAPH_TRUE)
        status = reject(bounding, &found, refused);
    graph_free(found.reason);
    return status;
}

static enum graph_status bound(struct bounding *bounding, const struct graph_check_options *options,
                               struct graph_network *network)
{
    GRAPH_TRY(find_classes(bounding));
    GRAPH_TRY(bounding->part->interface ? guess_interface(bounding) : compute_interface(bounding));
    GRAPH_TRY(semi_compose(bounding));
    if (bounding->part->interface)
        GRAPH_TRY(validate(bounding, options));

    network->labels = graph_labels_share(bounding->system->labels);
    GRAPH_TRY(graph_network_inherit(bounding->context, bounding->system, network));
    return assemble(bounding, false, network);
}

enum graph_status graph_restrict_part(struct graph_context *context, const struct graph_network *network,
                                      const struct graph_bounded_part *part, const struct graph_check_options *options,
                                      struct graph_network **result)
{
    struct graph_network *made = NULL;
    GRAPH_TRY(GRAPH_NEW(context, made, 1));
    struct bounding bounding = {.context = context, .system = network, .part = part};
    enum graph_status status = bound(&bounding, options, made);
    if (status == GRAPH_OK)
        *result = made;
    else
        graph_network_free(made);

    graph_actions_release(&bounding.actions);
    graph_monitor_release(&bounding.monitor);
    graph_interner_release(&bounding.keys);
    graph_labels_free(bounding.labels);
    graph_labels_free(bounding.marked_labels);
    graph_network_free(bounding.neighbours);
    graph_network_free(bounding.reduced);
    graph_network_free(bounding.pair);
    graph_network_free(bounding.marked.network);
    graph_lts_free(bounding.probed);
    graph_free(bounding.class_of);
    graph_free(bounding.classes.items);
    graph_free(bounding.key.items);
    graph_free(bounding.places);
    graph_free(bounding.moves.items);
    graph_free(bounding.transitions.items);
    return status;
}
