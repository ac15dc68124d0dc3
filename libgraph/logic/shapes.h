/* Actions such as put(d1, _), in which `_` is any one argument or index. */
#ifndef LOGIC_SHAPES_H
#define LOGIC_SHAPES_H

#include "base/text.h"

/* Whether `_` is a word of the text. */
bool graph_has_wildcard(struct graph_span text);

/* The label is followed by a zero byte. */
bool graph_fits_wildcards(const char *atom, struct graph_span label);

#endif
