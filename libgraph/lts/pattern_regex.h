/* The regular expressions of libc, on bytes whatever the locale, and kept to a size that libc copes with. */
#ifndef LTS_PATTERN_REGEX_H
#define LTS_PATTERN_REGEX_H

#include "graph/memory.h"
#include "lts/anatomy.h"

#include <regex.h>

#define GRAPH_BASIC_SPECIALS ".[\\*^$"
#define GRAPH_REGEX_GROUPS 10 /* the whole match, and \1 to \9 */

/* What libc takes for it counts against the budget, by an estimate. */
GRAPH_MUST_CHECK enum graph_status graph_regex_new(struct graph_context *context, const char *text, bool extended,
                                                   regex_t **result);
void graph_regex_free(regex_t *regex);

/* Whether all of `subject` matches. */
bool graph_regex_covers(regex_t *regex, struct graph_span subject);

/* Finds the first and longest match that starts at `from` or later. `groups` gets offsets into `subject`. */
bool graph_regex_search(const regex_t *regex, struct graph_span subject, size_t from,
                        regmatch_t groups[GRAPH_REGEX_GROUPS]);

/* The length of the first element of the expression: a byte, an escaped byte or a bracket expression. */
size_t graph_regex_element_length(const char *text);

#endif
