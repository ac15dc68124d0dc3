/* The states to sign in the next round: those whose signature changed because states moved to new blocks.
 *
 * A state is dirty if it reaches, by inert steps, a step that is not merely inert to a state that moved. Strong steps
 * can part states whose weak signatures did not foresee it, so where there are any, an internal step that leaves a
 * new block counts too. A dirty state thus never equals a clean one, and the clean states of a block still equal each
 * other. A state that is alone in its block is never dirty. */
#ifndef REDUCE_DIRTY_H
#define REDUCE_DIRTY_H

#include "lts/cycles.h"
#include "lts/reverse.h"
#include "reduce/partition.h"

/* While many states move, they are bits, and a round sweeps over all states. Once few have moved for long enough to
 * pay for the reverse transitions, they are lists. */
struct graph_dirty {
    const struct graph_partition *partition;
    uint64_t *dirty;
    uint64_t *alone;
    uint64_t *moved;            /* sweeps only */
    unsigned char *moved_bytes; /* the same during a scan, which reads bytes twice as fast */
    struct graph_numbers list;  /* lists only: the states that moved, and then those that are dirty */
    struct graph_numbers order; /* what the round goes through; without items, all states in turn */
    bool listed;

    struct graph_cycles cycles;
    struct graph_reverse reverse;
    uint64_t *after_tau; /* lists only: the targets of internal steps */
    bool saw_inert;      /* between two dirty states */
    unsigned quiet_sweeps;
};

/* Every state is dirty. `mark` is scratch as in struct graph_cycles. */
GRAPH_MUST_CHECK enum graph_status graph_dirty_init(struct graph_partition *partition, uint32_t *mark,
                                                    struct graph_dirty *dirty);
void graph_dirty_release(struct graph_dirty *dirty);

/* Whether the next round will be the first with lists, after one in which `moved_count` states moved. */
bool graph_dirty_will_list(const struct graph_dirty *dirty, size_t moved_count);

/* From the states that moved, and with no dirty bit set, finds the dirty states and their order. */
GRAPH_MUST_CHECK enum graph_status graph_dirty_update(struct graph_dirty *dirty, size_t moved_count, bool broke_unit);

/* The rest is for the files that implement this. */

void graph_dirty_mark_all(struct graph_dirty *dirty);
GRAPH_MUST_CHECK enum graph_status graph_dirty_by_sweep(struct graph_dirty *dirty, size_t moved_count, bool broke_unit);
GRAPH_MUST_CHECK enum graph_status graph_dirty_start_listing(struct graph_dirty *dirty, size_t moved_count);
GRAPH_MUST_CHECK enum graph_status graph_dirty_by_list(struct graph_dirty *dirty);

static inline bool graph_is_merely_inert(const struct graph_partition *partition, uint32_t source, bool internal,
                                         uint32_t target)
{
    return internal && !graph_is_strong(partition, GRAPH_TAU) && partition->block[source] == partition->block[target];
}

/* For a state that moved. */
static inline bool graph_may_have_lost_inert_step(const struct graph_partition *partition, size_t state)
{
    const struct graph_lts *lts = partition->lts;
    if (!partition->weak || !partition->strong)
        return false;

    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
        if (graph_lts_label(lts, i) == GRAPH_TAU && partition->block[lts->targets[i]] != partition->block[state])
            return true;
    return false;
}

#endif
