/* Sorting the signed states of one round into groups, each of which lies in one block and becomes one. */
#ifndef REDUCE_GROUPS_H
#define REDUCE_GROUPS_H

#include "reduce/signature.h"

struct graph_signed_group {
    uint64_t hash;
    uint32_t block;
    uint32_t count; /* of its states */
};

/* A group's weak signature. A group whose states have strong steps has only a `parent`, which holds it. */
struct graph_weak_signature {
    size_t start; /* in `entries`, sorted */
    uint32_t length;
    uint32_t parent; /* or the group itself */
};

struct graph_groups {
    const struct graph_partition *partition;
    const uint64_t *dirty; /* by state: it is signed in this round */
    uint32_t *group;       /* by state: 0 until it has one; the caller clears it again */

    GRAPH_VECTOR(struct graph_signed_group) groups; /* from 1 */
    GRAPH_VECTOR(struct graph_weak_signature) signatures;
    struct graph_words entries;
    struct graph_numbers slots;
    size_t slice_states; /* there is always room for two groups for each */

    /* The unit so far. */
    struct graph_words unit_entries;
    struct graph_filter filter; /* its entries are sorted in the end, so a doubt does no harm */
    size_t unit_distinct;
    struct graph_numbers members;
    struct graph_words member_hashes;
    bool broke_unit;
};

/* Starts a round. */
GRAPH_MUST_CHECK enum graph_status graph_groups_clear(struct graph_groups *groups);

/* Groups the next states of the round, which come after all that they reach by inert steps. */
GRAPH_MUST_CHECK enum graph_status graph_groups_add(struct graph_groups *groups,
                                                    const struct graph_signatures *signatures);

/* Frees what it holds, but `group`; it may then start another round. */
void graph_groups_release(struct graph_groups *groups);

#endif
