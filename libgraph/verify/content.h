/* The contents of graphs, networks and properties, as keys and as records of the store. */
#ifndef VERIFY_CONTENT_H
#define VERIFY_CONTENT_H

#include "base/store.h"
#include "graph/logic.h"
#include "graph/network.h"

/* Takes NULL. */
void graph_hasher_labels(struct graph_hasher *hasher, const struct graph_labels *labels);

/* Its states and transitions, without the label table or the valuation. */
void graph_hasher_lts(struct graph_hasher *hasher, const struct graph_lts *lts);

/* All of it but valuations. */
void graph_hasher_network(struct graph_hasher *hasher, const struct graph_network *network);

/* What it means once it is expanded, and not its name, place or expected verdict. */
void graph_hasher_property(struct graph_hasher *hasher, const struct graph_property *property);

/* The same part of an LTS, which may be NULL. What is read is well formed unless the record is faulty, and the caller
 * frees it either way. An LTS with a valuation makes the record faulty. */
void graph_transfer_lts(struct graph_record *record, struct graph_lts **lts);

#endif
