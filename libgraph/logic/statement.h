/* One formula in any of the logics, among the names, comments and expectations of a property file. */
#ifndef LOGIC_STATEMENT_H
#define LOGIC_STATEMENT_H

#include "logic/dialects.h"
#include "logic/parse.h"

/* Reads a formula with its marker and its assumptions, and sets the `logic` and `formula` of the property. */
GRAPH_MUST_CHECK enum graph_status graph_parse_statement(struct graph_scanner *scanner, struct graph_setting *setting,
                                                         struct graph_property *property);

/* The logic that a marker such as `mcl:` at the present token names, or GRAPH_LOGIC_AUTO. */
enum graph_logic graph_marker(const struct graph_scanner *scanner);

/* `logic` is MCL or mCRL2's. */
GRAPH_MUST_CHECK enum graph_status graph_parse_dialect(struct graph_context *context, enum graph_logic logic,
                                                       const struct graph_formula_text *source,
                                                       struct graph_formula **result);

#endif
