/* The product of a network straight from its rules, for small networks. */
#ifndef REFERENCE_PRODUCT_H
#define REFERENCE_PRODUCT_H

#include "graph/graph.h"

/* The reachable product without duplicate transitions but for delays, with the label table of the network. */
struct graph_lts *reference_product(struct graph_context *context, const struct graph_network *network);

/* What the first `kept` components do in that product: their tuples of states, and the steps that one of them is in. */
struct graph_lts *reference_semi_composition(struct graph_context *context, const struct graph_network *network,
                                             size_t kept);

#endif
