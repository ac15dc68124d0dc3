/* Lifting a run through the merges, from the last to the first.
 *
 * Throughout, the trace is a run of the network of those nodes that are not opened yet. Opening a merge follows its
 * node's moves in the product that it is the quotient of, and replaces them by the moves of its parts. The inert steps
 * that this takes become steps of their own. */
#include "verify/journal.h"

#include "network/product.h"
#include "network/replay.h"
#include "network/trace.h"
#include "reduce/reduce.h"
#include "verify/retrace.h"

/* A product, and a walk through it that is spelt out as moves of its parts. */
struct opening {
    struct graph_context *context;
    const struct graph_lts *product;
    const struct graph_words *vectors;
    const uint32_t *nodes;
    struct graph_stepper stepper;
    struct graph_words successors;
    uint32_t state;

    /* For a merge that was reduced. */
    uint32_t node;
    bool sinks;
    struct graph_lts *own_product;
    struct graph_words own_vectors;
    uint32_t *classes;
    GRAPH_VECTOR(struct graph_transition) steps;
    struct graph_numbers places; /* of those in the trace */
    struct graph_followed followed;
    size_t spelt;   /* of the followed transitions */
    size_t matched; /* of their ends */
    struct graph_trace trace;
};

static void release(struct opening *opening)
{
    graph_stepper_release(&opening->stepper);
    graph_free(opening->successors.items);
    graph_lts_free(opening->own_product);
    graph_free(opening->own_vectors.items);
    graph_free(opening->classes);
    graph_free(opening->steps.items);
    graph_free(opening->places.items);
    graph_followed_release(&opening->followed);
    graph_trace_release(&opening->trace);
}

/* Takes a transition of the product, and adds its moves to the last step. */
static enum graph_status spell(struct opening *opening, uint32_t transition)
{
    size_t words = opening->stepper.words;
    const uint64_t *source = opening->vectors->items + opening->state * words;
    opening->state = opening->product->targets[transition];
    const uint64_t *target = opening->vectors->items + opening->state * words;

    opening->successors.count = 0;
    GRAPH_TRY(graph_successors(opening->context, &opening->stepper, source, &opening->successors));
    for (size_t i = 0; i < opening->successors.count; i += words + 1) {
        const uint64_t *step = opening->successors.items + i;
        if (graph_pair_low(step[0]) == graph_lts_label(opening->product, transition) &&
            memcmp(step + 1, target, words * sizeof *target) == 0)
            return graph_trace_add_moves(opening->context, &opening->trace, &opening->stepper, source, step,
                                         opening->nodes);
    }
    return graph_fail(opening->context, GRAPH_BAD_INPUT, "a transition of a product has no rule");
}

static enum graph_status spell_inert(struct opening *opening, size_t end)
{
    while (opening->spelt < end) {
        GRAPH_TRY(graph_trace_add_step(opening->context, &opening->trace, GRAPH_TAU));
        GRAPH_TRY(spell(opening, opening->followed.transitions.items[opening->spelt++]));
    }
    return GRAPH_OK;
}

/* Copies steps in which the node does not move. */
static enum graph_status copy_steps(struct opening *opening, const struct graph_trace *old, size_t first, size_t end)
{
    struct graph_trace *trace = &opening->trace;
    if (first == end)
        return GRAPH_OK;

    uint32_t first_move = old->steps.items[first].first;
    size_t moves = old->steps.items[end - 1].first + old->steps.items[end - 1].count - first_move;
    GRAPH_TRY(graph_trace_reserve(opening->context, trace, end - first, moves));
    for (size_t i = first; i < end; i++) {
        trace->steps.items[trace->steps.count] = old->steps.items[i];
        trace->steps.items[trace->steps.count++].first += (uint32_t)trace->moves.count - first_move;
    }
    memcpy(trace->moves.items + trace->moves.count, old->moves.items + first_move, moves * sizeof *old->moves.items);
    trace->moves.count += moves;
    return GRAPH_OK;
}

/* Rewrites the steps from `first` to `end`. The node's own among them start at index `own`. */
static enum graph_status rewrite_steps(struct opening *opening, const struct graph_trace *old, size_t first, size_t end,
                                       size_t own)
{
    for (; own < opening->places.count && opening->places.items[own] < end; first = opening->places.items[own++] + 1) {
        const struct graph_trace_step *step = &old->steps.items[opening->places.items[own]];
        GRAPH_TRY(copy_steps(opening, old, first, opening->places.items[own]));
        uint32_t taken = opening->followed.ends.items[opening->matched++];
        if (taken == opening->spelt)
            continue;

        GRAPH_TRY(spell_inert(opening, taken - 1));
        GRAPH_TRY(graph_trace_add_step(opening->context, &opening->trace, step->label));
        for (uint32_t i = step->first; i < step->first + step->count; i++)
            if (old->moves.items[i].component != opening->node)
                GRAPH_TRY(graph_trace_add_move(opening->context, &opening->trace, old->moves.items[i]));
        GRAPH_TRY(spell(opening, opening->followed.transitions.items[opening->spelt++]));
    }
    return copy_steps(opening, old, first, end);
}

static enum graph_status rebuild(struct opening *opening, const struct graph_merge *merge, bool divergence)
{
    struct graph_context *context = opening->context;
    struct graph_expansion expansion = {
        .label_count = merge->label_count, .cap = GRAPH_NO_CAP, .vectors = &opening->own_vectors};
    GRAPH_TRY(graph_expand(context, merge->inside, &expansion, &opening->own_product));
    opening->product = opening->own_product;
    opening->vectors = &opening->own_vectors;
    opening->state = opening->product->initial;

    struct graph_lts *quotient = NULL;
    struct graph_equivalence equivalence = {.strong = merge->strong, .divergence = divergence};
    if (!merge->reduced)
        GRAPH_TRY(graph_reduce(context, opening->product, &equivalence, &quotient, &opening->classes));
    graph_lts_free(quotient);
    return graph_stepper_init(context, merge->inside, &opening->stepper);
}

static enum graph_status open_merge(struct opening *opening, const struct graph_merge *merge, bool divergence,
                                    struct graph_trace *trace)
{
    size_t count = trace->steps.count;
    size_t cycle = trace->ending == GRAPH_ENDS_IN_CYCLE ? trace->cycle : count;
    struct graph_following following = {.strong = merge->strong, .sinks = opening->sinks};
    for (uint32_t i = 0, step = 0; i < trace->moves.count; i++) {
        if (trace->moves.items[i].component != opening->node)
            continue;
        while (trace->steps.items[step].first + trace->steps.items[step].count <= i)
            step++;
        GRAPH_TRY(GRAPH_PUSH(opening->context, opening->steps, trace->moves.items[i].transition));
        GRAPH_TRY(GRAPH_PUSH(opening->context, opening->places, step));
        following.cycle += step < cycle;
    }
    if (opening->steps.count == 0 && !following.sinks)
        return GRAPH_OK;

    GRAPH_TRY(rebuild(opening, merge, divergence));
    following.lts = opening->product;
    following.classes = opening->classes;
    following.steps = opening->steps.items;
    following.count = opening->steps.count;
    if (merge->reduced)
        GRAPH_TRY(graph_retrace(opening->context, &following, merge->reduced, &opening->followed));
    else
        GRAPH_TRY(graph_follow(opening->context, &following, &opening->followed));

    opening->trace.ending = trace->ending;
    GRAPH_TRY(rewrite_steps(opening, trace, 0, cycle, 0));
    for (size_t round = 0; round < opening->followed.rounds; round++) {
        if (round == opening->followed.first_round)
            opening->trace.cycle = opening->trace.steps.count;
        GRAPH_TRY(rewrite_steps(opening, trace, cycle, count, following.cycle));
    }
    GRAPH_TRY(spell_inert(opening, opening->followed.transitions.count));

    struct graph_trace old = *trace;
    *trace = opening->trace;
    opening->trace = old;
    graph_trace_roll_back(trace);
    return GRAPH_OK;
}

static enum graph_status open_last(struct opening *opening, const struct graph_network *inside,
                                   const struct graph_run *run, struct graph_trace *trace)
{
    GRAPH_TRY(graph_stepper_init(opening->context, inside, &opening->stepper));
    for (size_t i = 0; i < run->transitions.count; i++) {
        uint32_t transition = run->transitions.items[i];
        GRAPH_TRY(
            graph_trace_add_step(opening->context, &opening->trace, graph_lts_label(opening->product, transition)));
        GRAPH_TRY(spell(opening, transition));
    }

    *trace = opening->trace;
    trace->ending = run->ending;
    trace->cycle = run->cycle;
    opening->trace = (struct graph_trace){0};
    graph_trace_roll_back(trace);
    return GRAPH_OK;
}

/* The trace is a run of the parts of the last merge, which go by their nodes. */
static enum graph_status open_merges(struct graph_context *context, const struct graph_lifting *lifting,
                                     struct graph_trace *trace)
{
    const struct graph_journal *journal = lifting->journal;
    for (size_t later = journal->merges.count; later > 1; later--) {
        const struct graph_merge *merge = &journal->merges.items[later - 2];
        uint32_t node = (uint32_t)(lifting->network->components.count + later - 2);
        struct opening opening = {.context = context, .nodes = merge->nodes, .node = node};
        opening.sinks = lifting->settles || trace->ending == GRAPH_ENDS_STUCK;
        enum graph_status status = open_merge(&opening, merge, journal->divergence, trace);
        release(&opening);
        GRAPH_TRY(status);
    }

    bool doubtful = journal->merges.count > 0 && !journal->divergence && trace->ending == GRAPH_ENDS_STUCK;
    trace->ending = doubtful ? GRAPH_ENDS_OPEN : trace->ending;
    GRAPH_TRY(graph_trace_restore(context, lifting->network, lifting->image, trace));
    if (doubtful) {
        trace->ending = GRAPH_ENDS_STUCK;
        trace->ending =
            graph_trace_verify(context, lifting->network, trace) == GRAPH_OK ? trace->ending : GRAPH_ENDS_OPEN;
    }
    return GRAPH_OK;
}

static enum graph_status lift(struct graph_context *context, const struct graph_lifting *lifting,
                              const struct graph_run *run, struct graph_trace *trace)
{
    const struct graph_journal *journal = lifting->journal;
    const struct graph_merge *last = journal->merges.count ? &journal->merges.items[journal->merges.count - 1] : NULL;
    struct opening opening = {
        .context = context,
        .product = lifting->lts,
        .vectors = &journal->vectors,
        .nodes = last ? last->nodes : NULL,
        .state = lifting->lts->initial,
    };
    enum graph_status status = open_last(&opening, last ? last->inside : lifting->network, run, trace);
    release(&opening);
    return status == GRAPH_OK ? open_merges(context, lifting, trace) : status;
}

enum graph_status graph_lift_trace(struct graph_context *context, const struct graph_lifting *lifting,
                                   struct graph_trace *trace)
{
    const struct graph_journal *journal = lifting->journal;
    if (journal->merges.count == 0)
        return open_merges(context, lifting, trace);

    /* Nodes come in another order than parts, so each step is put together again. */
    const uint32_t *nodes = journal->merges.items[journal->merges.count - 1].nodes;
    struct graph_trace old = *trace;
    *trace = (struct graph_trace){.ending = old.ending, .cycle = old.cycle};
    enum graph_status status = GRAPH_OK;
    for (size_t i = 0; status == GRAPH_OK && i < old.steps.count; i++) {
        const struct graph_trace_step *step = &old.steps.items[i];
        status = graph_trace_add_step(context, trace, step->label);
        for (uint32_t m = step->first; status == GRAPH_OK && m < step->first + step->count; m++) {
            struct graph_trace_move move = {nodes[old.moves.items[m].component], old.moves.items[m].transition};
            status = graph_trace_add_move(context, trace, move);
        }
    }
    graph_trace_release(&old);
    return status == GRAPH_OK ? open_merges(context, lifting, trace) : status;
}

enum graph_status graph_lift(struct graph_context *context, const struct graph_lifting *lifting,
                             const struct graph_run *run, struct graph_trace *trace)
{
    struct graph_trace lifted = {0};
    enum graph_status status = lift(context, lifting, run, &lifted);
    if (status == GRAPH_OK)
        *trace = lifted;
    else
        graph_trace_release(&lifted);
    return status;
}
