/* The symmetries that were found in a network, as a chain of levels. Those of one level fix the members of the levels
 * before it. Each is verified, or a product of verified ones. */
#ifndef SYMMETRY_GROUP_H
#define SYMMETRY_GROUP_H

#include "symmetry/points.h"

/* A component or a label, and a symmetry that takes it to the first member of its level. */
struct graph_member {
    uint32_t point;
    uint32_t *image; /* NULL for the first */
};

struct graph_level {
    size_t first; /* its members are members.items[first .. first + count): at least two */
    size_t count;
    bool family; /* each symmetry swaps its member with the first and fixes the others, so any order can be had */
};

/* All-zero has no symmetry. */
struct graph_group {
    struct graph_points points;
    GRAPH_VECTOR(struct graph_level) levels;
    GRAPH_VECTOR(struct graph_member) members;
    uint64_t work; /* that finding it took */
};

/* If `group->work` comes out past the budget, the group is empty. Otherwise it is the same for every budget.
 * It takes 4 bytes for each member and point. On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_group_find(struct graph_context *context, const struct graph_network *network,
                                                    uint64_t budget, struct graph_group *group);
void graph_group_release(struct graph_group *group);

#endif
