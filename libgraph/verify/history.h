/* Refusing the questions whose answers earlier hiding or reduction may have changed. */
#ifndef VERIFY_HISTORY_H
#define VERIFY_HISTORY_H

#include "graph/logic.h"
#include "graph/network.h"
#include "reduce/reduce.h"

/* Enters a reduction in the history of a network that is not shared yet. The equivalence is over its first `count`
 * labels, and the rest are sums. */
GRAPH_MUST_CHECK enum graph_status graph_history_add(struct graph_context *context, struct graph_network *network,
                                                     const struct graph_equivalence *equivalence, uint32_t count);

/* Whether the network's weights, if it has any, can still be lumped. */
GRAPH_MUST_CHECK enum graph_status graph_history_admit_lumping(struct graph_context *context,
                                                               const struct graph_network *network);

/* The labels of the network, followed by the hidden ones. Formulas are read against these, since a pattern that spells
 * a label out would turn into a regular expression once that label is gone. `as_is` leaves the hidden ones out. */
GRAPH_MUST_CHECK enum graph_status graph_history_labels(struct graph_context *context,
                                                        const struct graph_network *network, bool as_is,
                                                        struct graph_labels **result);

/* `labels` are those of graph_history_labels. */
GRAPH_MUST_CHECK enum graph_status graph_history_admit_properties(struct graph_context *context,
                                                                  const struct graph_network *network,
                                                                  const struct graph_labels *labels,
                                                                  const struct graph_properties *properties);

/* Whether `network`, the `side` of a comparison with `other`, may be compared by a relation, whose base over its labels
 * is `equivalence`. */
GRAPH_MUST_CHECK enum graph_status graph_history_admit_comparison(struct graph_context *context,
                                                                  const struct graph_network *network,
                                                                  const struct graph_network *other, const char *side,
                                                                  enum graph_relation_kind kind,
                                                                  const struct graph_equivalence *equivalence);

#endif
