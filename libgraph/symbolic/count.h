#ifndef SYMBOLIC_COUNT_H
#define SYMBOLIC_COUNT_H

#include "graph/network.h"

/* As graph_count_states, by decision diagrams alone. `*digits` stays untouched if `pause`, which is as in struct
 * graph_diagram_job, ends it. */
GRAPH_MUST_CHECK enum graph_status graph_count_symbolically(struct graph_context *context,
                                                            const struct graph_network *network,
                                                            bool (*pause)(void *data), void *data, char **digits);

#endif
