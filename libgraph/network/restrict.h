/* Semi-composition: some components of a network, cut down to what the others let them do
 * (Lang, FORTE 2006). */
#ifndef NETWORK_RESTRICT_H
#define NETWORK_RESTRICT_H

#include "graph/network.h"

struct graph_restriction {
    uint32_t kept;        /* the first so many components, at least one; the others are their interface */
    uint32_t label_count; /* the results of the rules that a kept component is in are below this */
    uint64_t cap;         /* on the states and transitions of the whole product, whose transitions are not stored */
    uint64_t work;        /* gets how many of those were visited, or the cap plus one */
};

/* The states and transitions of the product of the kept components that the whole network can reach and take, with
 * sorted rows, no duplicates and no label table; or NULL if the cap is passed. A rule in which no kept component moves
 * leaves no transition. If one component is kept, all its states stay under their numbers, reachable or not.
 * Reads only the components, rules and moves of `network`. */
GRAPH_MUST_CHECK enum graph_status graph_semi_compose(struct graph_context *context,
                                                      const struct graph_network *network,
                                                      struct graph_restriction *restriction, struct graph_lts **result);

#endif
