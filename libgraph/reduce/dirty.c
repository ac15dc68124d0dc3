#include "reduce/dirty.h"

#include "base/bits.h"

#define QUIET_SHARE 64  /* a round is quiet if it moves less than this part of the states */
#define QUIET_SWEEPS 40 /* that cost as much as the reverse transitions; a third as many where steps are weak */

void graph_dirty_mark_all(struct graph_dirty *dirty)
{
    size_t states = dirty->partition->lts->state_count;
    for (size_t word = 0; word < graph_bit_words(states); word++)
        dirty->dirty[word] = ~dirty->alone[word];
    dirty->dirty[states / 64] &= ((uint64_t)1 << states % 64) - 1;
}

enum graph_status graph_dirty_init(struct graph_partition *partition, uint32_t *mark, struct graph_dirty *dirty)
{
    struct graph_context *context = partition->context;
    size_t states = partition->lts->state_count;
    *dirty = (struct graph_dirty){.partition = partition, .order.count = states, .cycles.lts = partition->lts};
    dirty->cycles.mark = mark;
    GRAPH_TRY(GRAPH_NEW(context, dirty->dirty, graph_bit_words(states)));
    GRAPH_TRY(GRAPH_NEW(context, dirty->alone, graph_bit_words(states)));
    GRAPH_TRY(GRAPH_NEW(context, dirty->moved, graph_bit_words(states)));
    GRAPH_TRY(GRAPH_NEW(context, dirty->moved_bytes, states));
    graph_dirty_mark_all(dirty);
    if (!partition->weak)
        return GRAPH_OK;

    double start = graph_clock();
    dirty->cycles.block = partition->block_count > 1 ? partition->block : NULL;
    GRAPH_TRY(GRAPH_RESERVE(context, dirty->order, states));
    GRAPH_TRY(graph_order_cycles(context, &dirty->cycles, NULL, states, dirty->order.items));
    partition->cycle_seconds += partition->block_count == 1 ? graph_clock() - start : 0;
    graph_free(dirty->cycles.stack.items);
    dirty->cycles = (struct graph_cycles){.lts = partition->lts, .block = partition->block, .mark = mark};
    return GRAPH_OK;
}

void graph_dirty_release(struct graph_dirty *dirty)
{
    GRAPH_FREE_ALL(dirty->dirty, dirty->alone, dirty->moved, dirty->moved_bytes, dirty->after_tau, dirty->list.items,
                   dirty->order.items, dirty->cycles.stack.items);
    graph_reverse_release(&dirty->reverse);
}

static bool is_quiet(const struct graph_dirty *dirty, size_t moved_count)
{
    return moved_count * QUIET_SHARE < dirty->partition->lts->state_count;
}

bool graph_dirty_will_list(const struct graph_dirty *dirty, size_t moved_count)
{
    const struct graph_tuning *tuning = &dirty->partition->equivalence.tuning;
    unsigned enough = dirty->partition->weak ? QUIET_SWEEPS / 3 : QUIET_SWEEPS;
    return !dirty->listed && !tuning->sweeps &&
           (tuning->lists || (is_quiet(dirty, moved_count) && dirty->quiet_sweeps >= enough));
}

enum graph_status graph_dirty_update(struct graph_dirty *dirty, size_t moved_count, bool broke_unit)
{
    if (graph_dirty_will_list(dirty, moved_count))
        GRAPH_TRY(graph_dirty_start_listing(dirty, moved_count));
    if (dirty->listed)
        return graph_dirty_by_list(dirty);

    dirty->quiet_sweeps += is_quiet(dirty, moved_count);
    return graph_dirty_by_sweep(dirty, moved_count, broke_unit);
}
