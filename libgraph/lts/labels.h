/* Tables of labels, for the library's own use. */
#ifndef LTS_LABELS_H
#define LTS_LABELS_H

#include "base/text.h"
#include "graph/labels.h"

#define GRAPH_TAU_WORD "tau"

/* Whether a reader that is told nothing takes the text for the internal action. */
static inline bool graph_is_usual_tau(const char *text)
{
    return strcmp(text, "i") == 0 || strcmp(text, GRAPH_TAU_WORD) == 0;
}

static inline struct graph_span graph_labels_span(const struct graph_labels *labels, uint32_t label)
{
    return (struct graph_span){graph_labels_text(labels, label), graph_labels_length(labels, label)};
}

/* The number in `labels` of a visible label of another table. The first adds it if need be, and the second gives
 * GRAPH_NONE. */
GRAPH_MUST_CHECK enum graph_status graph_labels_adopt(struct graph_context *context, struct graph_labels *labels,
                                                      const struct graph_labels *other, uint32_t label,
                                                      uint32_t *number);
uint32_t graph_labels_translate(const struct graph_labels *labels, const struct graph_labels *other, uint32_t label);

/* Lets a set of labels, for which NULL is empty, be added to: a table that is shared is replaced by a copy. */
GRAPH_MUST_CHECK enum graph_status graph_labels_own(struct graph_context *context, struct graph_labels **set);

/* These two add to such a set. */
GRAPH_MUST_CHECK enum graph_status graph_labels_include(struct graph_context *context, struct graph_labels **set,
                                                        struct graph_span label);
GRAPH_MUST_CHECK enum graph_status graph_labels_unite(struct graph_context *context, struct graph_labels **set,
                                                      const struct graph_labels *more);

#endif
