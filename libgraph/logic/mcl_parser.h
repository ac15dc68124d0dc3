/* What the parser of MCL's formulas shares with that of its atoms. */
#ifndef LOGIC_MCL_PARSER_H
#define LOGIC_MCL_PARSER_H

#include "base/text.h"
#include "logic/mcl_tokens.h"
#include "logic/regular.h"

struct graph_mcl_parser {
    struct graph_mcl_input input;
    struct graph_syntax syntax; /* its places are the indices of tokens */
    const struct graph_mcl_token *token;
    struct graph_text text; /* of the present atom */
    unsigned depth;
    bool weak; /* the present modality has doubled brackets */
};

/* Passes the present token if it is this one. */
static inline bool graph_mcl_accept(struct graph_mcl_parser *parser, const char *text)
{
    bool found = graph_mcl_is(parser->token, text);
    parser->token += found;
    return found;
}

/* Reads tau, a gate, a string, a regular expression or a pattern of offers, and gives its term. */
GRAPH_MUST_CHECK enum graph_status graph_mcl_parse_atom(struct graph_mcl_parser *parser, uint32_t *term);

#endif
