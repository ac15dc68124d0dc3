/* What states can do by themselves, in terms of blocks. This is the part of a round that runs in parallel. */
#ifndef REDUCE_SIGNATURE_H
#define REDUCE_SIGNATURE_H

#include "base/bits.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "lts/cycles.h"
#include "reduce/partition.h"

/* An entry is graph_pair(label, block). These two labels are past all real ones. */
#define GRAPH_DIVERGES graph_pair(UINT32_MAX - 1, 0)
#define GRAPH_INERT_LABEL UINT32_MAX

/* Defined for a word or a vector of words. */
#define GRAPH_SCRAMBLE(word)                                                                                           \
    ((word) *= 0xd1342543de82ef95U, (word) ^= (word) >> 32, (word) *= 0xbf58476d1ce4e5b9U, (word) ^= (word) >> 29)

/* A set of entries hashes to the sum of these. */
static inline uint64_t graph_entry_hash(const struct graph_partition *partition, uint64_t entry)
{
    entry ^= partition->seed;
    GRAPH_SCRAMBLE(entry);
    return entry;
}

struct graph_signature {
    uint64_t strong_hash; /* of its strong entries; 0 if it has none */
    uint64_t weak_hash;
    uint32_t state; /* with GRAPH_MORE as in the order */
    uint32_t block;
    uint32_t entry_count; /* its weak entries, which are distinct */
    uint32_t inert_count; /* the targets of its inert steps, but itself */
};

/* The records of consecutive states, with their weak entries and inert successors one after the other. */
struct graph_signatures {
    GRAPH_VECTOR(struct graph_signature) records;
    struct graph_words entries;
    struct graph_numbers inert;
    uint64_t work; /* states and transitions */
    char padding[GRAPH_CACHE_PADDING];
};

void graph_signatures_release(struct graph_signatures *signatures);

#define GRAPH_FILTER_BITS 12

/* One thread's scratch for dropping duplicates from a list of entries: a slot holds the place of the last entry that
 * fell into it, counted from the `base` of its list. All-zero is ready. */
struct graph_filter {
    uint32_t base;
    uint32_t slots[1 << GRAPH_FILTER_BITS];
};

struct graph_filtered {
    uint64_t *entries;
    uint32_t count;
    uint32_t base; /* past the places of earlier lists */
    bool doubt;    /* two entries met in a slot, so there may be duplicates after all */
};

/* Returns whether the entry was added. */
static inline bool graph_filter_add(struct graph_filter *filter, struct graph_filtered *list, uint64_t entry,
                                    uint64_t hash)
{
    uint32_t *slot = &filter->slots[hash >> (64 - GRAPH_FILTER_BITS)];
    uint32_t place = *slot - list->base;
    if (place < list->count) {
        if (list->entries[place] == entry)
            return false;
        list->doubt = true;
    }
    *slot = list->base + list->count;
    list->entries[list->count++] = entry;
    return true;
}

/* The states in `dirty` at positions `first` .. `end` of `order`. One of the two may be NULL, for all states. */
struct graph_sign_task {
    const uint32_t *order;
    const uint64_t *dirty;
    size_t first;
    size_t end;
};

/* Replaces `signatures` with those of the states of the task. */
GRAPH_MUST_CHECK enum graph_status graph_sign(const struct graph_partition *partition,
                                              const struct graph_sign_task *task, struct graph_filter *filter,
                                              struct graph_signatures *signatures);

/* Asks for the rows of the records that are soon to come. Unless it is inlined, gcc drops it as useless. */
static inline __attribute__((always_inline)) void
graph_prefetch_rows(const struct graph_partition *partition, const struct graph_signature *records, size_t left)
{
    enum {
        NEXT = 8,
        NEAR = 20,
        FAR = 32,
        TARGETS = 6
    };
    const struct graph_lts *lts = partition->lts;
    if (left <= FAR)
        return;

    uint32_t far = graph_order_state(records[FAR].state);
    __builtin_prefetch(&lts->offsets[far]);
    __builtin_prefetch(&partition->block[far]);

    size_t row = lts->offsets[graph_order_state(records[NEAR].state)];
    __builtin_prefetch(&lts->targets[row]);
    __builtin_prefetch(&lts->targets[row] + 15);
    __builtin_prefetch(&lts->packed_labels[row << lts->label_shift]);

    /* A fixed number of targets, whether they are all in the row or not, needs no branch on its length. */
    row = lts->offsets[graph_order_state(records[NEXT].state)];
    if (partition->weak && row + TARGETS <= lts->transition_count)
#pragma GCC unroll 6
        for (size_t i = 0; i < TARGETS; i++)
            __builtin_prefetch(&partition->block[lts->targets[row + i]]);
}

#endif
