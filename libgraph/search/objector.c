/* Each component that is left out tries to follow a run of the abstraction by itself, with the set of the states that
 * it may be in. Between two steps it may do whatever needs no kept component. */
#include "search/abstraction.h"

#include "base/sort.h"

#define CYCLE_ROUNDS 3

struct hearing {
    const struct graph_abstraction *abstraction;
    const struct graph_trace *run;
    struct graph_interner projections; /* the kept moves of rules */
    struct graph_words rules;          /* graph_pair(projection, rule), sorted */
    struct graph_numbers starts;       /* by projection: in those; projection 0 is empty */
    struct graph_numbers steps;        /* by step of the run: its projection, or GRAPH_NONE if it is no rule's */
    GRAPH_VECTOR(struct graph_move) moves;

    /* For the component that is heard. */
    const struct graph_lts *lts;
    bool *free;  /* by label */
    bool *asked; /* by label */
    struct graph_numbers sets[2];
    uint32_t *stamps; /* by state */
    uint32_t stamp;
};

static enum graph_status index_rules(struct hearing *hearing)
{
    const struct graph_abstraction *abstraction = hearing->abstraction;
    struct graph_context *context = abstraction->context;
    const struct graph_network *whole = abstraction->whole;
    uint32_t projection = 0;
    GRAPH_TRY(GRAPH_RESERVE(context, hearing->moves, whole->components.count));
    GRAPH_TRY(graph_intern(context, &hearing->projections, hearing->moves.items, 0, &projection));

    for (uint32_t i = 0; i < whole->rules.count; i++) {
        const struct graph_move *moves = whole->moves.items + whole->rules.items[i].first;
        size_t count = 0;
        for (uint32_t j = 0; j < whole->rules.items[i].count; j++)
            if (abstraction->kept[moves[j].component])
                hearing->moves.items[count++] = moves[j];
        GRAPH_TRY(
            graph_intern(context, &hearing->projections, hearing->moves.items, count * sizeof *moves, &projection));
        GRAPH_TRY(GRAPH_PUSH(context, hearing->rules, graph_pair(projection, i)));
    }

    graph_sort(hearing->rules.items, hearing->rules.count);
    for (uint32_t i = 0; i <= hearing->rules.count; i++) {
        uint32_t reached = i < hearing->rules.count ? graph_pair_high(hearing->rules.items[i])
                                                    : graph_interner_count(&hearing->projections);
        while (hearing->starts.count <= reached)
            GRAPH_TRY(GRAPH_PUSH(context, hearing->starts, i));
    }
    return GRAPH_OK;
}

static enum graph_status project_steps(struct hearing *hearing)
{
    const struct graph_numbers *components = &hearing->abstraction->components;
    const struct graph_trace *run = hearing->run;
    for (const struct graph_trace_step *step = run->steps.items; step < run->steps.items + run->steps.count; step++) {
        size_t count = 0;
        for (const struct graph_trace_move *move = run->moves.items + step->first;
             move < run->moves.items + step->first + step->count; move++)
            if (move->component < components->count)
                hearing->moves.items[count++] =
                    (struct graph_move){components->items[move->component], move->transition.label};
        GRAPH_TRY(GRAPH_PUSH(
            hearing->abstraction->context, hearing->steps,
            graph_interner_find(&hearing->projections, hearing->moves.items, count * sizeof *hearing->moves.items)));
    }
    return GRAPH_OK;
}

/* Marks the component's labels in the rules with a projection. Gives how many of those rules it is in. */
static uint32_t mark_labels(const struct hearing *hearing, uint32_t projection, uint32_t component, bool *labels)
{
    const struct graph_network *whole = hearing->abstraction->whole;
    uint32_t count = 0;
    memset(labels, 0, hearing->lts->label_count);
    for (uint32_t i = hearing->starts.items[projection]; i < hearing->starts.items[projection + 1]; i++) {
        const struct graph_rule *rule = &whole->rules.items[graph_pair_low(hearing->rules.items[i])];
        for (uint32_t j = rule->first; j < rule->first + rule->count; j++) {
            if (whole->moves.items[j].component == component) {
                labels[whole->moves.items[j].label] = true;
                count++;
            }
        }
    }
    return count;
}

/* Adds to the second set where the labels lead from the states of `from`, which may be that set. */
static void add_targets(struct hearing *hearing, const struct graph_numbers *from, const bool *labels)
{
    const struct graph_lts *lts = hearing->lts;
    for (size_t next = 0; next < from->count; next++) {
        for (uint32_t i = lts->offsets[from->items[next]]; i < lts->offsets[from->items[next] + 1]; i++) {
            if (labels[graph_lts_label(lts, i)] && hearing->stamps[lts->targets[i]] != hearing->stamp) {
                hearing->stamps[lts->targets[i]] = hearing->stamp;
                hearing->sets[1].items[hearing->sets[1].count++] = lts->targets[i];
            }
        }
    }
}

static void keep_state(struct hearing *hearing, uint32_t state)
{
    hearing->stamps[state] = hearing->stamp;
    hearing->sets[1].items[hearing->sets[1].count++] = state;
}

/* Closes the second set under the free labels, and makes it the first. */
static void advance(struct hearing *hearing)
{
    add_targets(hearing, &hearing->sets[1], hearing->free);
    struct graph_numbers closed = hearing->sets[1];
    hearing->sets[1] = (struct graph_numbers){hearing->sets[0].items, 0, hearing->sets[0].capacity};
    hearing->sets[0] = closed;
    hearing->stamp++;
}

/* The higher, the better a choice: an early refusal, then what breaks an endless run of the rest, then reliance, and
 * then the rules that it shares with the kept ones. */
static uint64_t follow(struct hearing *hearing, uint32_t component)
{
    const struct graph_trace *run = hearing->run;
    size_t period = run->ending == GRAPH_ENDS_IN_CYCLE ? run->steps.count - run->cycle : 0;
    uint64_t reliance = 0;
    bool loops = false;
    mark_labels(hearing, 0, component, hearing->free);
    hearing->free[GRAPH_TAU] = true;
    keep_state(hearing, hearing->lts->initial);
    advance(hearing);

    for (size_t i = 0; i < run->steps.count + CYCLE_ROUNDS * period; i++) {
        size_t step = i < run->steps.count ? i : run->cycle + (i - run->cycle) % period;
        uint32_t projection = hearing->steps.items[step];
        loops |= projection == 0 && i >= run->steps.count;
        bool moves_kept = projection != 0 && projection != GRAPH_NONE;
        uint32_t count = moves_kept ? mark_labels(hearing, projection, component, hearing->asked) : 0;
        if (count == 0)
            continue;

        reliance++;
        bool optional = count < hearing->starts.items[projection + 1] - hearing->starts.items[projection];
        for (size_t j = 0; optional && j < hearing->sets[0].count; j++)
            keep_state(hearing, hearing->sets[0].items[j]);
        add_targets(hearing, &hearing->sets[0], hearing->asked);
        advance(hearing);
        if (hearing->sets[0].count == 0)
            return UINT64_MAX - i;
    }

    uint64_t shared = 0;
    for (uint32_t projection = 1; projection + 1 < hearing->starts.count; projection++)
        shared += mark_labels(hearing, projection, component, hearing->asked) > 0;
    bool breaks = loops && hearing->abstraction->restless[component];
    return (uint64_t)breaks << 62 | reliance << 30 | (shared + 1);
}

static enum graph_status hear(struct hearing *hearing, uint32_t component, uint64_t *merit)
{
    struct graph_context *context = hearing->abstraction->context;
    hearing->lts = hearing->abstraction->whole->components.items[component].lts;
    graph_free(hearing->free);
    graph_free(hearing->stamps);
    hearing->stamps = NULL;
    GRAPH_TRY(GRAPH_NEW(context, hearing->free, 2 * (size_t)hearing->lts->label_count));
    GRAPH_TRY(GRAPH_NEW(context, hearing->stamps, hearing->lts->state_count));
    GRAPH_TRY(GRAPH_RESERVE(context, hearing->sets[0], hearing->lts->state_count));
    GRAPH_TRY(GRAPH_RESERVE(context, hearing->sets[1], hearing->lts->state_count));
    hearing->asked = hearing->free + hearing->lts->label_count;
    hearing->stamp = 1;

    *merit = follow(hearing, component);
    return graph_poll(context, NULL, 0);
}

static enum graph_status hear_all(struct hearing *hearing, uint32_t *component)
{
    const struct graph_abstraction *abstraction = hearing->abstraction;
    GRAPH_TRY(index_rules(hearing));
    GRAPH_TRY(project_steps(hearing));

    uint64_t best = 0;
    for (uint32_t i = 0; i < abstraction->whole->components.count; i++) {
        uint64_t merit = 0;
        if (!abstraction->kept[i])
            GRAPH_TRY(hear(hearing, i, &merit));
        if (merit > best) {
            best = merit;
            *component = i;
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_find_objector(const struct graph_abstraction *abstraction, const struct graph_trace *run,
                                      uint32_t *component)
{
    struct hearing hearing = {.abstraction = abstraction, .run = run};
    *component = GRAPH_NONE;
    enum graph_status status = hear_all(&hearing, component);

    graph_interner_release(&hearing.projections);
    GRAPH_FREE_ALL(hearing.rules.items, hearing.starts.items, hearing.steps.items, hearing.moves.items, hearing.free,
                   hearing.sets[0].items, hearing.sets[1].items, hearing.stamps);
    return status;
}
