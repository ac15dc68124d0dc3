/* Which components may be in an endless run of some rules and internal steps, as far as their own cycles tell. */
#ifndef NETWORK_RESTLESS_H
#define NETWORK_RESTLESS_H

#include "graph/network.h"

/* The run takes no rule that is `struck`, and moves only components that are `restless`. It strikes out more rules, and
 * clears the components that cannot move for ever. `*any` tells whether one is left. It takes time linear in the
 * network, at worst for each rule. */
GRAPH_MUST_CHECK enum graph_status graph_find_restless(struct graph_context *context,
                                                       const struct graph_network *network, bool *struck,
                                                       bool *restless, bool *any);

#endif
