/* A state's sets are merged from those of its successors, so states go in the order of their internal steps. */
#include "reduce/closure.h"

#include "base/bits.h"
#include "lts/cycles.h"

#define POLL_STATES 256

/* Adds a sorted set to the sum, which is sorted too. */
static enum graph_status merge(struct graph_closure *closure, struct graph_words set)
{
    struct graph_words sum = closure->sum;
    GRAPH_TRY(GRAPH_RESERVE(closure->context, closure->spare, sum.count + set.count));
    uint64_t *merged = closure->spare.items;
    size_t count = 0;
    size_t own = 0;
    size_t other = 0;

    while (own < sum.count && other < set.count) {
        uint64_t entry = set.items[other];
        uint64_t least = sum.items[own] < entry ? sum.items[own] : entry;
        merged[count++] = least;
        other += entry == least;
        own += sum.items[own] == least;
    }
    while (own < sum.count)
        merged[count++] = sum.items[own++];
    while (other < set.count)
        merged[count++] = set.items[other++];

    closure->sum = (struct graph_words){merged, count, closure->spare.capacity};
    closure->spare = sum;
    closure->work += set.count;
    return GRAPH_OK;
}

/* Each entry has its label raised by `label`. */
static enum graph_status append(struct graph_closure *closure, struct graph_words set, uint32_t label)
{
    GRAPH_TRY(GRAPH_RESERVE(closure->context, closure->sum, closure->sum.count + set.count));
    for (size_t i = 0; i < set.count; i++)
        closure->sum.items[closure->sum.count++] = set.items[i] + graph_pair(label, 0);
    closure->work += set.count;
    return GRAPH_OK;
}

/* Adds the sets of the state's internal successors to its own entries, and numbers the sum. Merging each in turn is
 * the fastest way with a few of them, and quadratic with many. */
static enum graph_status inherit(struct graph_closure *closure, uint32_t state, uint32_t *sets)
{
    enum {
        FEW = 8
    };
    const struct graph_lts *lts = closure->lts;
    uint32_t first = lts->offsets[state];
    uint32_t end = first;
    while (end < lts->offsets[state + 1] && graph_lts_label(lts, end) == GRAPH_TAU)
        end++;

    for (uint32_t i = first + FEW; i < end; i++)
        if (lts->targets[i] != state)
            GRAPH_TRY(append(closure, graph_closure_set(closure, sets[lts->targets[i]]), 0));
    closure->sum.count = graph_sort_unique(closure->sum.items, closure->sum.count);
    for (uint32_t i = first; i < end && i < first + FEW; i++)
        if (lts->targets[i] != state)
            GRAPH_TRY(merge(closure, graph_closure_set(closure, sets[lts->targets[i]])));

    size_t size = closure->sum.count * sizeof *closure->sum.items;
    closure->sum.count = 0;
    return graph_intern(closure->context, &closure->sets, closure->sum.items, size, &sets[state]);
}

static enum graph_status add_actions(struct graph_closure *closure, const uint32_t *classes, uint32_t state)
{
    const struct graph_lts *lts = closure->lts;
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        uint32_t target = lts->targets[i];
        uint32_t label = graph_lts_label(lts, i);
        if (label == GRAPH_TAU && (target != state || !closure->trailing))
            continue;

        uint64_t own = classes ? classes[target] : target;
        struct graph_words after =
            closure->trailing ? graph_closure_set(closure, closure->silent[target]) : (struct graph_words){&own, 1, 0};
        GRAPH_TRY(append(closure, after, label == GRAPH_TAU ? lts->label_count : label));
    }
    return GRAPH_OK;
}

static enum graph_status prepare(struct graph_closure *closure)
{
    const struct graph_lts *lts = closure->lts;
    GRAPH_TRY(GRAPH_NEW(closure->context, closure->silent, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(closure->context, closure->active, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(closure->context, closure->order, lts->state_count));

    struct graph_cycles cycles = {.lts = lts, .mark = closure->active};
    enum graph_status status = graph_order_cycles(closure->context, &cycles, NULL, lts->state_count, closure->order);
    graph_free(cycles.stack.items);
    return status;
}

static enum graph_status close_states(struct graph_closure *closure, const uint32_t *classes, const uint32_t *states,
                                      size_t count, uint64_t cap)
{
    closure->work = 0;
    for (int active = !closure->trailing; active < 2; active++) {
        for (uint32_t i = 0; i < count && closure->work <= cap; i++) {
            uint32_t state = states[i];
            if (!active)
                GRAPH_TRY(GRAPH_PUSH(closure->context, closure->sum, classes ? classes[state] : state));
            else
                GRAPH_TRY(add_actions(closure, classes, state));
            GRAPH_TRY(inherit(closure, state, active ? closure->active : closure->silent));
            if (i % POLL_STATES == 0)
                GRAPH_TRY(graph_poll(closure->context, "following hidden steps, states", i));
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_close(struct graph_closure *closure, const uint32_t *classes, uint64_t cap, bool *fits)
{
    if (!closure->order)
        GRAPH_TRY(prepare(closure));
    graph_interner_clear(&closure->sets);
    GRAPH_TRY(close_states(closure, classes, closure->order, closure->lts->state_count, cap));
    *fits = closure->work <= cap;
    return GRAPH_OK;
}

enum graph_status graph_close_again(struct graph_closure *closure, const uint32_t *classes, const uint32_t *states,
                                    size_t count)
{
    return close_states(closure, classes, states, count, UINT64_MAX);
}

void graph_closure_release(struct graph_closure *closure)
{
    graph_free(closure->silent);
    graph_free(closure->active);
    graph_interner_release(&closure->sets);
    graph_free(closure->order);
    graph_free(closure->sum.items);
    graph_free(closure->spare.items);
}
