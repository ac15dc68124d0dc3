/* Gates, and the parts of multi-actions. */
#ifndef LTS_ANATOMY_H
#define LTS_ANATOMY_H

#include "graph/pattern.h"
#include "lts/labels.h"

/* The gate of a label, or of a part of one. */
struct graph_span graph_label_gate(struct graph_span label);

/* Whether the label's gate is `gate`, which may be NULL. */
bool graph_label_has_gate(const char *label, const char *gate);

/* The length of a gate less its last index, as `link` of `link[2]`; 0 if it has none. */
size_t graph_gate_family_length(const char *gate, size_t length);

/* Whether the label is two or more of `name` or `name(...)`, joined by `|`. So `SEND !"a|b"` is one action. */
bool graph_label_is_multiple(const char *label, size_t length);

/* Takes the first part off what is left of a multi-action; false when nothing is. */
bool graph_label_next_part(struct graph_span *rest, struct graph_span *part);

/* A walk over the parts of a multi-action, or over any other label as its only part. All-zero has none. */
struct graph_parts {
    struct graph_span rest;
    bool multiple;
    bool whole; /* is still to come */
};

struct graph_parts graph_label_parts(struct graph_span label);
bool graph_parts_next(struct graph_parts *parts, struct graph_span *part);

/* Adds the parts of the multi-actions among `labels` to `*set`, as graph_labels_include does. */
GRAPH_MUST_CHECK enum graph_status graph_labels_include_parts(struct graph_context *context, struct graph_labels **set,
                                                              const struct graph_labels *labels);

#endif
