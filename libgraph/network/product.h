/* The product of a network, for the library's own use. */
#ifndef NETWORK_PRODUCT_H
#define NETWORK_PRODUCT_H

#include "base/sort.h"
#include "graph/network.h"

#define GRAPH_NO_CAP UINT64_MAX

struct graph_expansion {
    uint32_t label_count; /* the results of the rules are below this */
    uint64_t cap;
    struct graph_words *vectors; /* unless NULL, empty; it gets the packed state behind each state of the result */
    bool named;                  /* the result of relabelling one LTS keeps its variables */
};

/* The reachable product, numbered breadth first, with unsorted rows that may hold duplicates and with no label table.
 * `*result` is NULL exactly if its states and transitions together are more than the cap.
 * Reads only the components, rules and moves of `network`. */
GRAPH_MUST_CHECK enum graph_status graph_explore(struct graph_context *context, const struct graph_network *network,
                                                 const struct graph_expansion *expansion, struct graph_lts **result);

/* The same, except that a network which only relabels one LTS needs no search, and keeps the order of its states. */
GRAPH_MUST_CHECK enum graph_status graph_expand(struct graph_context *context, const struct graph_network *network,
                                                const struct graph_expansion *expansion, struct graph_lts **result);

/* The same with the network's label table. It may share the network's own LTS, whatever the cap. */
GRAPH_MUST_CHECK enum graph_status graph_flatten(struct graph_context *context, const struct graph_network *network,
                                                 uint64_t cap, struct graph_words *vectors, struct graph_lts **result);

struct graph_enumeration;

/* Goes a little further with a search that stores no transition, or starts one if `*enumeration` is NULL. Of the states
 * that it has `found`, those that are `waiting` are yet to be expanded. After a failure it can only be freed. */
GRAPH_MUST_CHECK enum graph_status graph_enumerate(struct graph_context *context, const struct graph_network *network,
                                                   struct graph_enumeration **enumeration, uint64_t *found,
                                                   uint64_t *waiting);
void graph_enumeration_free(struct graph_enumeration *enumeration);

#endif
