/* The simulation preorder as a matrix of bits, in which row s holds the states that may still simulate s.
 *
 * If s has a step a to t, whatever simulates s has a step a into the row of t. A state whose row has shrunk is queued,
 * and narrows the rows of its predecessors. It takes n^2 bits. */
#include "reduce/coarse.h"

#include "base/bits.h"
#include "graph/memory.h"
#include "lts/steps.h"

#include <stdlib.h>

struct simulation {
    struct graph_context *context;
    const struct graph_lts *lts;
    size_t words;
    uint64_t *matrix;
    GRAPH_VECTOR(struct graph_transition) steps;
    struct graph_lts *reversed; /* its rows go by label */
    uint64_t *sources;          /* a set of states */
    uint64_t *queued;
    uint32_t *classes;
    struct graph_lts *graph;
};

static uint64_t *row_of(const struct simulation *simulation, size_t state)
{
    return simulation->matrix + state * simulation->words;
}

static void narrow(struct simulation *simulation, uint32_t state)
{
    uint64_t *row = row_of(simulation, state);
    uint64_t lost = 0;
    for (size_t word = 0; word < simulation->words; word++) {
        lost |= row[word] & ~simulation->sources[word];
        row[word] &= simulation->sources[word];
    }
    if (lost)
        graph_set_bit(simulation->queued, state);
}

static void find_sources(struct simulation *simulation, const uint64_t *targets, uint32_t label)
{
    const struct graph_lts *reversed = simulation->reversed;
    memset(simulation->sources, 0, simulation->words * sizeof *simulation->sources);
    for (size_t word = 0; word < simulation->words; word++) {
        for (uint64_t bits = targets[word]; bits; bits &= bits - 1) {
            size_t target = word * 64 + (size_t)__builtin_ctzll(bits);
            GRAPH_EACH_STEP (reversed, i, target, label)
                graph_set_bit(simulation->sources, reversed->targets[i]);
        }
    }
}

static int compare_labels(const void *left, const void *right)
{
    uint32_t one = ((const struct graph_transition *)left)->label;
    uint32_t other = ((const struct graph_transition *)right)->label;
    return (one > other) - (one < other);
}

/* To begin with, a state may be simulated by those that have all of its labels. */
static enum graph_status start(struct simulation *simulation)
{
    const struct graph_lts *lts = simulation->lts;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        memset(row_of(simulation, state), 0xff, simulation->words * sizeof(uint64_t));
        row_of(simulation, state)[simulation->words - 1] = ((uint64_t)1 << lts->state_count % 64) - 1;
        graph_set_bit(simulation->queued, state);
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            GRAPH_TRY(GRAPH_PUSH(simulation->context, simulation->steps,
                                 (struct graph_transition){lts->targets[i], graph_lts_label(lts, i), state}));
    }

    struct graph_transition *steps = simulation->steps.items;
    size_t count = simulation->steps.count;
    if (count > 0)
        qsort(steps, count, sizeof *steps, compare_labels);
    for (size_t first = 0, end = 0; first < count; first = end) {
        memset(simulation->sources, 0, simulation->words * sizeof *simulation->sources);
        for (; end < count && steps[end].label == steps[first].label; end++)
            graph_set_bit(simulation->sources, steps[end].target);
        for (size_t i = first; i < end; i++)
            narrow(simulation, steps[i].target);
        GRAPH_TRY(graph_poll(simulation->context, NULL, 0));
    }

    simulation->steps.count = 0;
    return graph_lts_from_transitions(simulation->context, lts->state_count, lts->label_count, steps, count,
                                      &simulation->reversed);
}

/* Later states are mostly successors, so each pass goes from the last to the first. */
static enum graph_status refine(struct simulation *simulation)
{
    const struct graph_lts *reversed = simulation->reversed;
    for (uint64_t passes = 0, busy = 1; busy; passes++) {
        busy = 0;
        for (uint32_t state = reversed->state_count; state-- > 0;) {
            if (!graph_bit(simulation->queued, state))
                continue;

            graph_clear_bit(simulation->queued, state);
            for (uint32_t i = reversed->offsets[state]; i < reversed->offsets[state + 1]; i++) {
                if (i == reversed->offsets[state] || graph_lts_label(reversed, i) != graph_lts_label(reversed, i - 1))
                    find_sources(simulation, row_of(simulation, state), graph_lts_label(reversed, i));
                narrow(simulation, reversed->targets[i]);
            }
            if (busy++ % 64 == 0)
                GRAPH_TRY(graph_poll(simulation->context, "simulating, passes", passes));
        }
    }
    return GRAPH_OK;
}

/* A step is not needed if a sibling's target simulates its own, and not the other way round. */
static bool is_dominated(const struct simulation *simulation, uint32_t state, uint32_t step)
{
    const struct graph_lts *lts = simulation->lts;
    uint32_t label = graph_lts_label(lts, step);
    uint32_t target = lts->targets[step];
    GRAPH_EACH_STEP (lts, i, state, label)
        if (graph_bit(row_of(simulation, target), lts->targets[i]) &&
            simulation->classes[lts->targets[i]] != simulation->classes[target])
            return true;
    return false;
}

/* The least state of a class has all the steps that the class needs. */
static enum graph_status build(struct simulation *simulation, struct graph_lts **result)
{
    const struct graph_lts *lts = simulation->lts;
    uint32_t *classes = memset(simulation->classes, 0xff, lts->state_count * sizeof *classes);
    uint32_t count = 0;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        if (classes[state] != GRAPH_NONE)
            continue;
        graph_set_bit(simulation->queued, state);
        for (size_t word = state / 64; word < simulation->words; word++)
            for (uint64_t bits = row_of(simulation, state)[word]; bits; bits &= bits - 1)
                if (graph_bit(row_of(simulation, word * 64 + (size_t)__builtin_ctzll(bits)), state))
                    classes[word * 64 + (size_t)__builtin_ctzll(bits)] = count;
        count++;
    }

    for (uint32_t state = 0; state < lts->state_count; state++)
        for (uint32_t i = lts->offsets[state]; graph_bit(simulation->queued, state) && i < lts->offsets[state + 1]; i++)
            if (!is_dominated(simulation, state, i))
                GRAPH_TRY(GRAPH_PUSH(
                    simulation->context, simulation->steps,
                    (struct graph_transition){classes[state], graph_lts_label(lts, i), classes[lts->targets[i]]}));

    GRAPH_TRY(graph_lts_from_transitions(simulation->context, count, lts->label_count, simulation->steps.items,
                                         simulation->steps.count, &simulation->graph));
    return graph_settle_classes(simulation->context, lts, simulation->graph, classes, result);
}

static enum graph_status run(struct simulation *simulation, struct graph_lts **result)
{
    struct graph_context *context = simulation->context;
    size_t states = simulation->lts->state_count;
    simulation->words = graph_bit_words(states);
    GRAPH_TRY(GRAPH_NEW(context, simulation->matrix, states * simulation->words));
    GRAPH_TRY(GRAPH_NEW(context, simulation->sources, simulation->words));
    GRAPH_TRY(GRAPH_NEW(context, simulation->queued, simulation->words));
    GRAPH_TRY(GRAPH_NEW(context, simulation->classes, states));

    GRAPH_TRY(start(simulation));
    GRAPH_TRY(refine(simulation));
    return build(simulation, result);
}

enum graph_status graph_reduce_simulation(struct graph_context *context, const struct graph_lts *lts,
                                          struct graph_lts **result, uint32_t **classes)
{
    struct simulation simulation = {.context = context, .lts = lts};
    enum graph_status status = run(&simulation, result);
    if (status == GRAPH_OK && classes)
        *classes = simulation.classes;
    else
        graph_free(simulation.classes);

    graph_free(simulation.matrix);
    graph_free(simulation.steps.items);
    graph_lts_free(simulation.reversed);
    graph_free(simulation.sources);
    graph_free(simulation.queued);
    graph_lts_free(simulation.graph);
    return status;
}
