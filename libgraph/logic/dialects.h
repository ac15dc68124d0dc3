/* The parsers of the logics that other toolsets define. */
#ifndef LOGIC_DIALECTS_H
#define LOGIC_DIALECTS_H

#include "logic/formula.h"

/* One formula, with the definitions before it. */
struct graph_formula_text {
    const char *file;  /* for messages, and to find libraries beside it */
    const char *text;  /* all of the file, terminated */
    const char *start; /* the part of it to read */
    const char *end;
};

/* CADP's MCL, without data. */
GRAPH_MUST_CHECK enum graph_status
graph_parse_mcl(struct graph_context *context, const struct graph_formula_text *source, struct graph_formula **result);

/* mCRL2's modal formulas, without data. */
GRAPH_MUST_CHECK enum graph_status
graph_parse_mcf(struct graph_context *context, const struct graph_formula_text *source, struct graph_formula **result);

#endif
