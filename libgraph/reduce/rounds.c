/* Refinement by rounds: sign the dirty states, group them, make the groups blocks, and find the next dirty states.
 *
 * Threads sign one batch of slices while one of them groups the batch before. The clean states of a block keep its
 * number, or if there are none its largest group does; all others move. A round is barren if it signs much for each
 * state that ends in a smaller part. The other rounds together take O(m log n) time, and barren ones are counted, so
 * that the splitters take over before those cost more than a few sweeps. */
#include "reduce/dirty.h"
#include "reduce/groups.h"

#include <assert.h>

#define SLICE_WORK 8192 /* states and transitions */
#define SLICES_PER_THREAD 4
#define MOVE_STATES 16384 /* a multiple of 64, so that tasks share no word */
#define BARREN_RATIO 128
#define BARREN_SWEEPS 6
#define POLL_WORK 65536
#define KEEPS GRAPH_NONE

struct block {
    uint32_t size;
    uint32_t largest; /* its largest group in this round, or 0 */
};

struct rounds {
    struct graph_partition *partition;
    GRAPH_VECTOR(struct block) blocks;
    struct graph_dirty dirty;
    struct graph_groups groups;

    struct graph_filter **filters;   /* by worker */
    struct graph_signatures *slices; /* two batches */
    size_t batch_slices;
    size_t slice_states;
    struct graph_signatures *signing;
    size_t first_slice;
    struct graph_signatures *grouping;
    size_t grouping_count;

    uint64_t work; /* of this round */
    size_t moved;
    size_t lessened; /* its states that ended in a part which is not the largest */
};

static enum graph_status sign_or_group(void *data, size_t task, unsigned worker)
{
    struct rounds *rounds = data;
    if (rounds->grouping_count && task-- == 0) {
        for (size_t i = 0; i < rounds->grouping_count; i++) {
            rounds->work += rounds->grouping[i].work;
            GRAPH_TRY(graph_groups_add(&rounds->groups, &rounds->grouping[i]));
        }
        return GRAPH_OK;
    }

    const struct graph_dirty *dirty = &rounds->dirty;
    size_t slice = rounds->first_slice + task;
    struct graph_sign_task range = {
        .order = dirty->order.items,
        .dirty = dirty->listed ? NULL : dirty->dirty,
        .first = slice * rounds->slice_states,
        .end = graph_slice_end(slice, rounds->slice_states, dirty->order.count),
    };
    if (!rounds->filters[worker])
        GRAPH_TRY(GRAPH_NEW(rounds->partition->context, rounds->filters[worker], 1));
    return graph_sign(rounds->partition, &range, rounds->filters[worker], &rounds->signing[task]);
}

static enum graph_status sign_and_group(struct rounds *rounds)
{
    GRAPH_TRY(graph_groups_clear(&rounds->groups));
    size_t slices = graph_slice_count(rounds->dirty.order.count, rounds->slice_states);
    rounds->work = rounds->first_slice = rounds->grouping_count = 0;
    rounds->signing = rounds->slices;
    rounds->grouping = rounds->slices + rounds->batch_slices;

    while (rounds->first_slice < slices || rounds->grouping_count) {
        size_t count = graph_slice_end(0, rounds->batch_slices, slices - rounds->first_slice);
        GRAPH_TRY(
            graph_parallel(rounds->partition->context, count + (rounds->grouping_count > 0), sign_or_group, rounds));

        struct graph_signatures *signed_batch = rounds->signing;
        rounds->signing = rounds->grouping;
        rounds->grouping = signed_batch;
        rounds->grouping_count = count;
        rounds->first_slice += count;
    }
    return GRAPH_OK;
}

/* Replaces the block of each group by its new one, or by KEEPS. */
static enum graph_status number_groups(struct rounds *rounds)
{
    struct graph_signed_group *groups = rounds->groups.groups.items;
    size_t count = rounds->groups.groups.count;
    GRAPH_TRY(GRAPH_RESERVE(rounds->partition->context, rounds->blocks, rounds->blocks.count + count));
    struct block *blocks = rounds->blocks.items;

    for (uint32_t group = 1; group < count; group++) {
        struct block *block = &blocks[groups[group].block];
        block->size -= groups[group].count;
        if (groups[group].count > groups[block->largest].count)
            block->largest = group;
    }

    rounds->moved = rounds->lessened = 0;
    for (uint32_t group = 1; group < count; group++) {
        struct block *block = &blocks[groups[group].block];
        uint32_t size = groups[group].count;
        bool largest = block->largest == group;
        rounds->lessened += largest && block->size < size ? block->size : size;
        block->largest = largest ? 0 : block->largest;

        if (largest && block->size == 0) {
            block->size = size;
            groups[group].block = KEEPS;
        } else if (size > 0) {
            groups[group].block = (uint32_t)rounds->blocks.count;
            blocks[rounds->blocks.count++] = (struct block){.size = size};
            rounds->moved += size;
        }
    }
    rounds->partition->block_count = (uint32_t)rounds->blocks.count;
    return GRAPH_OK;
}

/* Returns whether the state moved. */
static inline bool move_state(struct rounds *rounds, uint32_t state)
{
    const struct graph_signed_group *group = &rounds->groups.groups.items[rounds->groups.group[state]];
    uint32_t *block = &rounds->partition->block[state];
    rounds->groups.group[state] = 0;
    rounds->dirty.alone[state / 64] |= (uint64_t)(group->count == 1) << state % 64;
    *block = group->block == KEEPS ? *block : group->block;
    return group->block != KEEPS;
}

static enum graph_status move_slice(void *data, size_t slice, unsigned worker)
{
    (void)worker;
    struct rounds *rounds = data;
    struct graph_dirty *dirty = &rounds->dirty;
    size_t end = graph_slice_end(slice, MOVE_STATES, rounds->partition->lts->state_count);

    for (size_t first = slice * MOVE_STATES; first < end; first += 64) {
        uint64_t moved = 0;
        for (uint64_t bits = dirty->dirty[first / 64]; bits; bits &= bits - 1) {
            unsigned bit = (unsigned)__builtin_ctzll(bits);
            moved |= (uint64_t)move_state(rounds, (uint32_t)first + bit) << bit;
        }
        dirty->moved[first / 64] = moved;
        dirty->dirty[first / 64] = 0;
    }
    return GRAPH_OK;
}

static enum graph_status move_states(struct rounds *rounds)
{
    struct graph_context *context = rounds->partition->context;
    struct graph_dirty *dirty = &rounds->dirty;
    if (!dirty->listed)
        return graph_parallel(context, graph_slice_count(dirty->order.count, MOVE_STATES), move_slice, rounds);

    GRAPH_TRY(GRAPH_RESERVE(context, dirty->list, rounds->moved + 1));
    dirty->list.count = 0;
    for (size_t i = 0; i < dirty->order.count; i++) {
        uint32_t state = graph_order_state(dirty->order.items[i]);
        graph_clear_bit(dirty->dirty, state);
        dirty->list.items[dirty->list.count] = state;
        dirty->list.count += move_state(rounds, state);
    }
    return GRAPH_OK;
}

static enum graph_status prepare(struct rounds *rounds)
{
    struct graph_partition *partition = rounds->partition;
    struct graph_context *context = partition->context;
    const struct graph_lts *lts = partition->lts;

    rounds->slice_states = 1 + SLICE_WORK / (1 + (size_t)lts->transition_count / lts->state_count);
    if (partition->equivalence.tuning.slice)
        rounds->slice_states = partition->equivalence.tuning.slice;
    rounds->batch_slices = (size_t)SLICES_PER_THREAD * graph_thread_count(context);
    GRAPH_TRY(GRAPH_NEW(context, rounds->slices, 2 * rounds->batch_slices));
    GRAPH_TRY(GRAPH_NEW(context, rounds->filters, graph_thread_count(context)));

    GRAPH_TRY(GRAPH_RESERVE(context, rounds->blocks, partition->block_count));
    rounds->blocks.count = partition->block_count;
    assert(rounds->blocks.items);
    memset(rounds->blocks.items, 0, rounds->blocks.count * sizeof *rounds->blocks.items);
    rounds->blocks.items[0].size = partition->block_count == 1 ? lts->state_count : 0;
    for (uint32_t state = 0; partition->block_count > 1 && state < lts->state_count; state++)
        rounds->blocks.items[partition->block[state]].size++;

    GRAPH_TRY(GRAPH_NEW(context, rounds->groups.group, lts->state_count));
    GRAPH_TRY(graph_dirty_init(partition, rounds->groups.group, &rounds->dirty));
    rounds->groups.dirty = rounds->dirty.dirty;
    return GRAPH_OK;
}

static enum graph_status run(struct rounds *rounds, bool *stable)
{
    struct graph_partition *partition = rounds->partition;
    uint64_t size = graph_lts_size(partition->lts);
    uint64_t state_work = BARREN_RATIO * size / partition->lts->state_count;
    uint64_t wasted = 0;
    uint64_t unpolled = 0;

    for (unsigned round = 1; round != partition->equivalence.tuning.tail_rounds; round += round < UINT16_MAX) {
        GRAPH_TRY(sign_and_group(rounds));
        GRAPH_TRY(number_groups(rounds));
        *stable = rounds->moved == 0;
        if (*stable)
            break;
        GRAPH_TRY(move_states(rounds));

        wasted += rounds->work > rounds->lessened * state_work ? rounds->work : 0;
        if (wasted > BARREN_SWEEPS * size)
            break;
        unpolled += rounds->work;
        if (unpolled > POLL_WORK) {
            unpolled = 0;
            GRAPH_TRY(graph_poll(partition->context, "minimizing, blocks", partition->block_count));
        }

        bool broke_unit = rounds->groups.broke_unit;
        if (graph_dirty_will_list(&rounds->dirty, rounds->moved))
            graph_groups_release(&rounds->groups);
        GRAPH_TRY(graph_dirty_update(&rounds->dirty, rounds->moved, broke_unit));
    }
    return GRAPH_OK;
}

enum graph_status graph_refine_by_rounds(struct graph_partition *partition, bool *stable)
{
    struct rounds rounds = {.partition = partition, .groups.partition = partition};
    *stable = false;
    enum graph_status status = prepare(&rounds);
    if (status == GRAPH_OK)
        status = run(&rounds, stable);

    for (size_t i = 0; rounds.slices && i < 2 * rounds.batch_slices; i++)
        graph_signatures_release(&rounds.slices[i]);
    for (unsigned i = 0; rounds.filters && i < graph_thread_count(partition->context); i++)
        graph_free(rounds.filters[i]);
    GRAPH_FREE_ALL(rounds.slices, rounds.filters, rounds.blocks.items, rounds.groups.group);
    graph_groups_release(&rounds.groups);
    graph_dirty_release(&rounds.dirty);
    return status;
}
