/* Finding ways in the explored part of a replay: a graph from node 0, whose edges are labelled by these two. */
#ifndef NETWORK_SIMULATE_WAYS_H
#define NETWORK_SIMULATE_WAYS_H

#include "graph/lts.h"
#include "graph/memory.h"

enum {
    GRAPH_EDGE_STAYS,    /* a step that the sequence leaves out */
    GRAPH_EDGE_ADVANCES, /* its next step */
};

/* All-zero is empty. */
struct graph_ways {
    struct graph_lts *edges;
    uint32_t *component; /* by node: a number for its strongly connected component */
    uint32_t *depth;     /* by node: the most advances on a way there, if no cycle advances */
};

/* Replaces what `ways` held. Every node is reachable. Takes linear time, as the next one does. */
GRAPH_MUST_CHECK enum graph_status graph_ways_analyse(struct graph_context *context, struct graph_ways *ways,
                                                      uint32_t node_count, const struct graph_transition *edges,
                                                      size_t edge_count);

/* Appends the nodes after `start` of a shortest way to `goal`, which it must reach. With `deepest`, the way is one with
 * the most advances. */
GRAPH_MUST_CHECK enum graph_status graph_ways_connect(struct graph_context *context, const struct graph_ways *ways,
                                                      uint32_t start, uint32_t goal, bool deepest,
                                                      struct graph_numbers *way);

void graph_ways_release(struct graph_ways *ways);

#endif
