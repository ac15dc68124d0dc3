/* From a network to one LTS that is equivalent to it, by a strategy. */
#ifndef VERIFY_COMPOSE_H
#define VERIFY_COMPOSE_H

#include "graph/verify.h"
#include "verify/assembly.h"

struct graph_composition {
    const struct graph_network *network;
    enum graph_strategy strategy;
    struct graph_cache *cache;         /* NULL: one of its own */
    struct graph_goal goal;            /* with the flat strategy it has no images */
    struct graph_journal *journal;     /* unless NULL, empty; it gets the steps to the last product */
    struct graph_decision *decision;   /* may be NULL; if it gets recalled, one state stands in for the result */
    const struct graph_subtree *nodes; /* merged before the strategy starts */
    size_t node_count;
    uint64_t budget;         /* of work, as in struct graph_assembly; 0: none */
    bool partly;             /* it ends with a network, which is the last merge of the journal, and no result */
    uint64_t largest_states; /* set on failure too */
    uint64_t work;           /* likewise */
    uint64_t restrictions;   /* likewise, as in struct graph_assembly */
    size_t parts_left;       /* likewise */
};

/* `*result` is reachable, and has the label table of the network, to which lumping adds its sums. It is NULL past
 * the budget. */
GRAPH_MUST_CHECK enum graph_status graph_compose(struct graph_context *context, struct graph_composition *composition,
                                                 struct graph_lts **result);

#endif
