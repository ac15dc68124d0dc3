/* Finding the dirty states without reverse transitions: by a scan of all targets, and a pass along the order. */
#include "reduce/dirty.h"

#include "base/bits.h"
#include "base/parallel.h"

#define SCAN_STATES 16384 /* a multiple of 64, so that tasks share no word */
#define SCAN_RUN 16
#define SCAN_AHEAD 512
#define AHEAD 8

static size_t unit_end(const uint32_t *order, size_t position)
{
    while (order[position] & GRAPH_MORE)
        position++;
    return position + 1;
}

/* Orders afresh the members of each unit that no longer lies in one block. */
static enum graph_status mend_order(struct graph_dirty *dirty)
{
    const struct graph_partition *partition = dirty->partition;
    uint32_t *order = dirty->order.items;

    for (size_t first = 0, end = 0; first < dirty->order.count; first = end) {
        end = unit_end(order, first);
        bool broken = false;
        for (size_t i = first; i + 1 < end && !broken; i++)
            broken = partition->block[graph_order_state(order[i])] != partition->block[order[end - 1]];
        if (!broken)
            continue;

        GRAPH_TRY(GRAPH_RESERVE(partition->context, dirty->list, end - first));
        for (size_t i = first; i < end; i++)
            dirty->list.items[i - first] = graph_order_state(order[i]);
        GRAPH_TRY(
            graph_order_cycles(partition->context, &dirty->cycles, dirty->list.items, end - first, order + first));
    }
    return GRAPH_OK;
}

/* Most runs of targets have none in the set, and that is found without a branch. */
static inline bool any_in(const unsigned char *set, const uint32_t *targets)
{
    unsigned any = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < SCAN_RUN; i++)
        any |= set[targets[i]];
    return any;
}

/* Streams over the targets alone, and looks for the source only of those that moved. */
static enum graph_status scan_slice(void *data, size_t slice, unsigned worker)
{
    (void)worker;
    struct graph_dirty *dirty = data;
    const struct graph_partition *partition = dirty->partition;
    const uint32_t *offsets = partition->lts->offsets;
    size_t first = slice * SCAN_STATES;
    size_t end = graph_slice_end(slice, SCAN_STATES, partition->lts->state_count);
    const uint32_t *targets = partition->lts->targets;
    const unsigned char *moved = dirty->moved_bytes;

    for (size_t i = offsets[first], stop = offsets[end], state = first; i < stop; i += SCAN_RUN) {
        __builtin_prefetch(targets + (i + SCAN_AHEAD < stop ? i + SCAN_AHEAD : i));
        if (i + SCAN_RUN <= stop && !any_in(moved, targets + i))
            continue;

        unsigned hits = 0;
        for (size_t j = graph_slice_end(0, SCAN_RUN, stop - i); j-- > 0;)
            hits = 2 * hits + moved[targets[i + j]];
        while (state + SCAN_RUN < end && offsets[state + SCAN_RUN] <= i)
            state += SCAN_RUN;
        for (; hits; hits &= hits - 1) {
            size_t step = i + (size_t)__builtin_ctz(hits);
            while (offsets[state + 1] <= step)
                state++;
            if (!partition->weak ||
                !graph_is_merely_inert(partition, (uint32_t)state, graph_lts_label(partition->lts, step) == GRAPH_TAU,
                                       targets[step]))
                graph_set_bit(dirty->dirty, state);
        }
    }

    for (size_t word = first / 64; word < graph_slice_count(end, 64); word++) {
        uint64_t unsure = partition->weak && partition->strong ? dirty->moved[word] & ~dirty->dirty[word] : 0;
        for (; unsure; unsure &= unsure - 1)
            if (graph_may_have_lost_inert_step(partition, word * 64 + (size_t)__builtin_ctzll(unsure)))
                dirty->dirty[word] |= unsure & -unsure;
        dirty->dirty[word] &= ~dirty->alone[word];
    }
    return GRAPH_OK;
}

static void set_moved_bytes(struct graph_dirty *dirty, bool value)
{
    for (size_t word = 0; word < graph_bit_words(dirty->order.count); word++)
        for (uint64_t bits = dirty->moved[word]; bits; bits &= bits - 1)
            dirty->moved_bytes[word * 64 + (size_t)__builtin_ctzll(bits)] = value;
}

static bool reaches_dirty(const struct graph_dirty *dirty, uint32_t state)
{
    const struct graph_lts *lts = dirty->partition->lts;
    const uint32_t *block = dirty->partition->block;
    for (uint32_t i = lts->offsets[state], end = lts->offsets[state + 1]; i < end; i++)
        if (graph_bit(dirty->dirty, lts->targets[i]) && graph_lts_label(lts, i) == GRAPH_TAU &&
            block[lts->targets[i]] == block[state])
            return true;
    return false;
}

/* The moved bits are used up, and become those of the blocks that have a dirty state. */
static void find_touched_blocks(struct graph_dirty *dirty)
{
    size_t words = graph_bit_words(dirty->order.count);
    uint64_t *touched = memset(dirty->moved, 0, words * sizeof *touched);
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = dirty->dirty[word]; bits; bits &= bits - 1) {
            uint32_t block = dirty->partition->block[word * 64 + (size_t)__builtin_ctzll(bits)];
            if (!graph_bit(touched, block))
                graph_set_bit(touched, block);
        }
    }
}

/* Finds the clean states of touched blocks; only they can turn out to be dirty. Each goes into `moved_bytes`. */
static enum graph_status suspect_slice(void *data, size_t slice, unsigned worker)
{
    (void)worker;
    struct graph_dirty *dirty = data;
    const uint32_t *block = dirty->partition->block;
    size_t end = graph_slice_end(slice, SCAN_STATES, dirty->order.count);

    for (size_t state = slice * SCAN_STATES; state < end; state++) {
        bool is_clean = !graph_bit(dirty->dirty, state);
        dirty->moved_bytes[state] = graph_bit(dirty->moved, block[state]) & is_clean;
    }
    return GRAPH_OK;
}

static void close_by_sweep(struct graph_dirty *dirty)
{
    const struct graph_lts *lts = dirty->partition->lts;
    const uint32_t *order = dirty->order.items;
    const unsigned char *suspect = dirty->moved_bytes;
    bool found = false;

    for (size_t i = 0, first = 0; i < dirty->order.count; i++) {
        if (i + 4 * AHEAD < dirty->order.count) {
            uint32_t far = graph_order_state(order[i + 4 * AHEAD]);
            uint32_t near = graph_order_state(order[i + 2 * AHEAD]);
            __builtin_prefetch(&lts->offsets[far * suspect[far]]);
            __builtin_prefetch(&lts->targets[lts->offsets[near * suspect[near]]]);
        }

        uint32_t state = graph_order_state(order[i]);
        if (!found)
            found = suspect[state] ? reaches_dirty(dirty, state)
                                   : order[first] & GRAPH_MORE && graph_bit(dirty->dirty, state);
        if (order[i] & GRAPH_MORE)
            continue;

        for (; found && first <= i; first++)
            graph_set_bit(dirty->dirty, graph_order_state(order[first]));
        first = i + 1;
        found = false;
    }
    memset(dirty->moved_bytes, 0, dirty->order.count);
}

enum graph_status graph_dirty_by_sweep(struct graph_dirty *dirty, size_t moved_count, bool broke_unit)
{
    const struct graph_partition *partition = dirty->partition;
    const struct graph_lts *lts = partition->lts;
    if (broke_unit)
        GRAPH_TRY(mend_order(dirty));

    /* Signing a few clean states costs less than finding them. */
    if (moved_count > lts->state_count / 3) {
        graph_dirty_mark_all(dirty);
        return GRAPH_OK;
    }

    set_moved_bytes(dirty, true);
    GRAPH_TRY(graph_parallel(partition->context, graph_slice_count(lts->state_count, SCAN_STATES), scan_slice, dirty));
    set_moved_bytes(dirty, false);
    if (!partition->weak)
        return GRAPH_OK;

    find_touched_blocks(dirty);
    GRAPH_TRY(
        graph_parallel(partition->context, graph_slice_count(lts->state_count, SCAN_STATES), suspect_slice, dirty));
    close_by_sweep(dirty);
    return GRAPH_OK;
}
