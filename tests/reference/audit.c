#include "reference/audit.h"

#include <stdio.h>

#define TEXT_SIZE 128
#define MODES 3
#define PASSAGES 8

static const struct graph_lts *lts_of(const struct reference_audit *audit, uint32_t component)
{
    return audit->network->components.items[component].lts;
}

static const uint32_t *vector_of(const struct reference_audit *audit, uint32_t state)
{
    return graph_interner_key(&audit->states, state);
}

/* Tries each transition for the first of the moves that are left. */
static void fire(struct reference_audit *audit, struct audit_step step, const struct graph_move *moves, uint32_t count)
{
    uint32_t vector[AUDIT_MAX_COMPONENTS];
    memcpy(vector, vector_of(audit, step.source), sizeof vector);
    if (count == 0) {
        for (size_t i = 0; i < AUDIT_MAX_COMPONENTS; i++)
            vector[i] = step.parts[i].source == GRAPH_NONE ? vector[i] : step.parts[i].target;
        MUST(audit->context, graph_intern(audit->context, &audit->states, vector, sizeof vector, &step.target));
        MUST(audit->context, GRAPH_PUSH(audit->context, audit->steps, step));
        return;
    }

    const struct graph_lts *lts = lts_of(audit, moves->component);
    uint32_t local = vector[moves->component];
    for (uint32_t i = lts->offsets[local]; i < lts->offsets[local + 1]; i++) {
        step.parts[moves->component] = (struct graph_transition){local, moves->label, lts->targets[i]};
        if (graph_lts_label(lts, i) == moves->label)
            fire(audit, step, moves + 1, count - 1);
    }
}

static void explore(struct reference_audit *audit)
{
    const struct graph_network *network = audit->network;
    uint32_t initial[AUDIT_MAX_COMPONENTS] = {0};
    struct audit_step step;
    memset(&step, 0xff, sizeof step);
    for (uint32_t i = 0; i < network->components.count; i++)
        initial[i] = lts_of(audit, i)->initial;
    MUST(audit->context, graph_intern(audit->context, &audit->states, initial, sizeof initial, &step.source));

    for (; step.source < graph_interner_count(&audit->states); step.source++) {
        step.hidden = true;
        for (uint32_t i = 0; i < network->components.count; i++)
            fire(audit, step, &(struct graph_move){i, GRAPH_TAU}, 1);
        for (size_t i = 0; i < network->rules.count; i++) {
            step.hidden = network->rules.items[i].result == GRAPH_TAU;
            fire(audit, step, network->moves.items + network->rules.items[i].first, network->rules.items[i].count);
        }
    }
}

GRAPH_PRINTF(4)
static void find(struct reference_audit *audit, const char *kind, uint32_t component, const char *format, ...)
{
    char text[TEXT_SIZE];
    uint32_t number = 0;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)snprintf(text, sizeof text, "%s %d ", kind, (int)component);
    (void)vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    MUST(audit->context, graph_intern(audit->context, &audit->findings, text, strlen(text), &number));
}

static uint32_t mode_of(const struct graph_lts *lts, uint32_t state)
{
    return lts->source ? lts->source->mode_of.items[state] : state;
}

static bool is_final(const struct graph_lts *lts, uint32_t mode)
{
    return lts->source && lts->source->modes.items[mode].final;
}

static bool is_stuck(const struct reference_audit *audit, uint32_t state)
{
    for (size_t i = 0; i < audit->steps.count; i++)
        if (audit->steps.items[i].source == state)
            return false;
    return true;
}

static bool has_ended(const struct reference_audit *audit, uint32_t state)
{
    bool any = false;
    for (uint32_t i = 0; i < audit->network->components.count; i++) {
        const struct graph_lts *lts = lts_of(audit, i);
        bool marks = false;
        for (uint32_t mode = 0; lts->source && mode < MODES; mode++)
            marks |= is_final(lts, mode);
        if (marks && !is_final(lts, mode_of(lts, vector_of(audit, state)[i])))
            return false;
        any |= marks;
    }
    return any && is_stuck(audit, state);
}

static bool uses(const struct graph_lts *lts, struct graph_transition transition, uint32_t passage)
{
    for (size_t i = 0; i < lts->source->uses.count; i++)
        if (lts->source->uses.items[i].passage == passage &&
            memcmp(&lts->source->uses.items[i].transition, &transition, sizeof transition) == 0)
            return true;
    return false;
}

static bool is_move(const struct graph_lts *lts, struct graph_transition transition)
{
    bool made[2] = {false, false};
    for (uint32_t i = 0; lts->source && i < PASSAGES; i++)
        made[lts->source->passages.items[i].passive] |=
            lts->source->passages.items[i].kind == GRAPH_COMMAND && uses(lts, transition, i);
    return transition.source != GRAPH_NONE && (transition.source != transition.target || made[false] || !made[true]);
}

/* The states that one or more steps lead to, or hidden steps alone; the caller frees them. */
static bool *reach_from(const struct reference_audit *audit, uint32_t state, bool hidden)
{
    bool *reached = NULL;
    MUST(audit->context, GRAPH_NEW(audit->context, reached, graph_interner_count(&audit->states)));
    for (bool grown = true; grown;) {
        grown = false;
        for (const struct audit_step *step = audit->steps.items; step < audit->steps.items + audit->steps.count; step++)
            if ((step->source == state || reached[step->source]) && !reached[step->target] && (step->hidden || !hidden))
                grown = reached[step->target] = true;
    }
    return reached;
}

bool reference_is_trapped(const struct reference_audit *audit, uint32_t state, uint32_t component)
{
    const struct graph_lts *lts = lts_of(audit, component);
    bool *reached = reach_from(audit, state, false);
    bool trapped = !is_final(lts, mode_of(lts, vector_of(audit, state)[component]));
    reached[state] = true;
    for (size_t i = 0; trapped && i < audit->steps.count; i++)
        trapped = !reached[audit->steps.items[i].source] || !is_move(lts, audit->steps.items[i].parts[component]);
    for (uint32_t other = 0; trapped && other < graph_interner_count(&audit->states); other++)
        trapped = !reached[other] || !has_ended(audit, other);
    graph_free(reached);
    return trapped;
}

static bool is_taken(const struct reference_audit *audit, uint32_t component, struct graph_transition transition)
{
    for (size_t i = 0; i < audit->steps.count; i++)
        if (memcmp(&audit->steps.items[i].parts[component], &transition, sizeof transition) == 0)
            return true;
    return false;
}

static void judge_modes(struct reference_audit *audit, uint32_t component)
{
    const struct graph_lts *lts = lts_of(audit, component);
    uint32_t count = lts->source ? MODES : lts->state_count;
    for (uint32_t mode = 0; mode < count; mode++) {
        bool reached = false;
        bool left = false;
        for (uint32_t state = 0; state < graph_interner_count(&audit->states); state++)
            reached |= mode_of(lts, vector_of(audit, state)[component]) == mode;
        for (const struct audit_step *step = audit->steps.items; step < audit->steps.items + audit->steps.count; step++)
            left |= mode_of(lts, vector_of(audit, step->source)[component]) == mode &&
                    mode_of(lts, vector_of(audit, step->target)[component]) != mode;
        if (!reached || (!left && !is_final(lts, mode) && count > 1))
            find(audit, reached ? "state-deadlock" : "unreachable-state", component, "%u", mode);
    }

    uint32_t first = GRAPH_NONE;
    for (uint32_t state = 0; state < graph_interner_count(&audit->states); state++)
        if (vector_of(audit, state)[component] < first && reference_is_trapped(audit, state, component))
            first = vector_of(audit, state)[component];
    if (first != GRAPH_NONE)
        find(audit, "local-deadlock", component, "%u", mode_of(lts, first));
}

static bool compete(const struct graph_lts *lts, struct graph_transition one, struct graph_transition other)
{
    const struct graph_passage *passages = lts->source->passages.items;
    bool found = false;
    for (uint32_t i = 0; i < PASSAGES * PASSAGES; i++) {
        const struct graph_passage *pair[] = {&passages[i / PASSAGES], &passages[i % PASSAGES]};
        bool both = pair[0] != pair[1] && uses(lts, one, i / PASSAGES) && uses(lts, other, i % PASSAGES);
        for (size_t side = 0; side < 2; side++)
            both &= pair[side]->kind == GRAPH_COMMAND && !pair[side]->intended && !pair[side]->passive;
        found |= both;
    }
    return found;
}

/* With a source, it tells only whether the component has any conflict. `fired` and `offered` are by label. */
static void judge_transition(struct reference_audit *audit, uint32_t component, struct graph_transition transition,
                             bool *fired, bool *offered)
{
    const struct graph_lts *lts = lts_of(audit, component);
    const char *label = graph_labels_text(lts->labels, transition.label);
    bool taken = is_taken(audit, component, transition);
    fired[transition.label] |= taken;
    offered[transition.label] |= is_move(lts, transition);
    if (!taken && !lts->source)
        find(audit, "unused-transition", component, "%u --%s--> %u", transition.source, label, transition.target);

    for (struct graph_transition other = {transition.source, transition.label, 0}; other.target < lts->state_count;
         other.target++) {
        if (!taken || other.label == GRAPH_TAU || other.target == transition.target ||
            !is_taken(audit, component, other))
            continue;
        if (!lts->source)
            find(audit, "conflict", component, "%s in %u", label, transition.source);
        else if (compete(lts, transition, other))
            find(audit, "conflict", component, "%s", "");
    }
}

static void judge_transitions(struct reference_audit *audit, uint32_t component)
{
    const struct graph_lts *lts = lts_of(audit, component);
    bool *fired = NULL;
    MUST(audit->context, GRAPH_NEW(audit->context, fired, 2 * (size_t)lts->label_count));
    bool *offered = fired + lts->label_count;
    for (uint32_t state = 0; state < lts->state_count; state++)
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            judge_transition(audit, component,
                             (struct graph_transition){state, graph_lts_label(lts, i), lts->targets[i]}, fired,
                             offered);
    for (uint32_t label = 1; label < lts->label_count; label++)
        if (!fired[label] && (offered[label] || !lts->source))
            find(audit, "unused-label", component, "%s", graph_labels_text(lts->labels, label));
    graph_free(fired);

    static const char *const kinds[] = {"unused-transition", "unused-assignment", "unused-variable"};
    for (uint32_t number = 0; lts->source && number < PASSAGES; number++) {
        const struct graph_passage *passage = &lts->source->passages.items[number];
        bool runs = passage->passive;
        for (size_t i = 0; i < audit->steps.count; i++)
            runs |= uses(lts, audit->steps.items[i].parts[component], number);
        if (!runs)
            find(audit, kinds[passage->kind], component, "%s", passage->name);
    }
}

void reference_audit(struct reference_audit *audit)
{
    explore(audit);
    for (uint32_t state = 0; state < graph_interner_count(&audit->states); state++) {
        bool *reached = reach_from(audit, state, true);
        if (reached[state])
            find(audit, "livelock", GRAPH_NONE, "%s", "");
        if (is_stuck(audit, state) && !has_ended(audit, state))
            find(audit, "deadlock", GRAPH_NONE, "%s", "");
        graph_free(reached);
    }
    for (uint32_t component = 0; component < audit->network->components.count; component++) {
        judge_modes(audit, component);
        judge_transitions(audit, component);
    }
}

void reference_audit_release(struct reference_audit *audit)
{
    graph_interner_release(&audit->states);
    graph_interner_release(&audit->findings);
    graph_free(audit->steps.items);
}

void random_source(struct graph_context *context, uint64_t *seed, struct graph_lts *lts)
{
    MUST(context, graph_source_new(context, &lts->source));
    struct graph_source *source = lts->source;
    for (uint32_t mode = 0; mode < MODES; mode++)
        MUST(context, GRAPH_PUSH(context, source->modes,
                                 (struct graph_mode){graph_format(context, "%u", mode), NULL, !random_below(seed, 3)}));
    for (uint32_t i = 0; i < PASSAGES; i++) {
        struct graph_passage passage = {i < PASSAGES - 2 ? GRAPH_COMMAND
                                        : i % 2          ? GRAPH_ASSIGNMENT
                                                         : GRAPH_VARIABLE,
                                        graph_format(context, "p%u", i), .mode = GRAPH_NONE, .command = GRAPH_NONE};
        passage.intended = i == 0;
        passage.passive = i == 1 || i == 2;
        MUST(context, GRAPH_PUSH(context, source->passages, passage));
    }

    for (uint32_t state = 0; state < lts->state_count; state++) {
        MUST(context, GRAPH_PUSH(context, source->mode_of, random_below(seed, MODES)));
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            struct graph_use use = {{state, graph_lts_label(lts, i), lts->targets[i]}, 0};
            for (uint32_t count = 1 + random_below(seed, 2); count > 0; count--) {
                use.passage = random_below(seed, PASSAGES);
                MUST(context, GRAPH_PUSH(context, source->uses, use));
            }
        }
    }
}
