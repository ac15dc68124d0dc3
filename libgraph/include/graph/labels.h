/* A table of interned labels, numbered in the order of their arrival. Number 0 is the internal action, which has no
 * spelling here: a label that is interned as "tau" or "i" is visible like any other.
 *
 * A table is shared by counting references, and does not change once it is shared. */
#ifndef GRAPH_LABELS_H
#define GRAPH_LABELS_H

#include "graph/context.h"

#define GRAPH_TAU 0U
#define GRAPH_NONE UINT32_MAX /* no label, state or index */

#define GRAPH_MAX_LABEL_LENGTH 65535

struct graph_labels;

/* A table with just the internal action. */
GRAPH_MUST_CHECK enum graph_status graph_labels_new(struct graph_context *context, struct graph_labels **result);

/* An unshared table with the same numbers. */
GRAPH_MUST_CHECK enum graph_status graph_labels_copy(struct graph_context *context, const struct graph_labels *labels,
                                                     struct graph_labels **result);

/* Another reference, which graph_labels_free gives up. Both take NULL. */
struct graph_labels *graph_labels_share(const struct graph_labels *labels);
void graph_labels_free(struct graph_labels *labels);

/* Finds or adds a visible label, in constant time. It may move the texts of the table. */
GRAPH_MUST_CHECK enum graph_status graph_labels_intern(struct graph_context *context, struct graph_labels *labels,
                                                       const char *text, size_t length, uint32_t *label);

/* Finds or adds every label of `more`. Unless `numbers` is NULL it gets, by label of `more`, the number in `labels`. */
GRAPH_MUST_CHECK enum graph_status graph_labels_add_all(struct graph_context *context, struct graph_labels *labels,
                                                        const struct graph_labels *more, uint32_t *numbers);

/* The number of a visible label, or GRAPH_NONE. */
uint32_t graph_labels_find(const struct graph_labels *labels, const char *text, size_t length);

/* Whether a visible label has this terminated text. */
bool graph_labels_has(const struct graph_labels *labels, const char *text);

/* Counts the internal action too. */
uint32_t graph_labels_count(const struct graph_labels *labels);

/* The terminated text, which is "tau" for GRAPH_TAU, and its length. */
const char *graph_labels_text(const struct graph_labels *labels, uint32_t label);
size_t graph_labels_length(const struct graph_labels *labels, uint32_t label);

#endif
