/* The anatomy of a label, and patterns that select labels. */
#ifndef GRAPH_PATTERN_H
#define GRAPH_PATTERN_H

#include "graph/labels.h"

/* The length of what precedes the first `!`, `?`, `(`, space or tab. */
size_t graph_label_gate_length(const char *label);

/* Whether the label is a delay, `rate R`: it interleaves without a rule, and no property hides it. */
bool graph_label_is_delay(const char *label);

/* Sorts the parts of a multi-action `b|a(1)` in place, so that its permutations are one label.
 * Every reader and model does this before it interns a label. Other labels stay as they are. */
GRAPH_MUST_CHECK enum graph_status graph_label_sort_parts(struct graph_context *context, char *label, size_t length);

/* The visible label that is spelt most like `text`, or GRAPH_NONE if there is none at all. */
uint32_t graph_labels_nearest(const struct graph_labels *labels, const char *text);

enum graph_match {
    /* Command lines and Lua: the label itself, or else an extended regular expression for a whole label or its whole
     * gate. The word `tau`, alone or as an alternative, names the internal action. */
    GRAPH_MATCH_USER,
    /* CADP's files: a basic regular expression for the whole gate, the whole label, or any part of it. */
    GRAPH_MATCH_GATE,
    GRAPH_MATCH_TOTAL,
    GRAPH_MATCH_PARTIAL,
    GRAPH_MATCH_MULTIPLE, /* as PARTIAL, but renaming replaces every matching part and not only the first */
};

struct graph_patterns {
    const char *const *texts;
    size_t count;
    enum graph_match match;
};

/* Sets `selected[label]` for each label that some pattern matches, and leaves the others as they are.
 * No wildcard matches the internal action. A GRAPH_MATCH_USER pattern matches a multi-action if it matches any part.
 * One that matches nothing draws a warning that names the nearest label, unless `quiet`. */
GRAPH_MUST_CHECK enum graph_status graph_patterns_select(struct graph_context *context,
                                                         const struct graph_patterns *patterns,
                                                         const struct graph_labels *labels, bool quiet, bool *selected);

#endif
