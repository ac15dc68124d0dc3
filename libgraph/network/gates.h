/* The gates that a model declares; see struct graph_gates. */
#ifndef NETWORK_GATES_H
#define NETWORK_GATES_H

#include "graph/network.h"

/* Gives a new reference to the labels that the network's components take and that it hides or renames, together with
 * those that were concealed earlier; NULL if there are none, or if it declares no gates. Linear in the rules. */
GRAPH_MUST_CHECK enum graph_status
graph_gates_concealed(struct graph_context *context, const struct graph_network *network, struct graph_labels **result);

/* The length of the name that a label's gate is declared by: `token` for `token[3](1)`. */
size_t graph_gates_name_length(const char *label, size_t length);

#endif
