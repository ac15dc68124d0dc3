/* The tokens of Graphviz's DOT language. */
#ifndef IO_DOT_SCAN_H
#define IO_DOT_SCAN_H

#include "base/text.h"
#include "io/reading.h"

/* Any other token is its one character. */
enum {
    DOT_END = 0,
    DOT_WORD = 256,
    DOT_STRING,
    DOT_HTML,
    DOT_ARROW
};

struct dot_scanner {
    struct graph_reading reading; /* its line is the token's */
    const char *cursor;
    uint64_t line; /* the cursor's */
    int token;
    struct graph_text text; /* without quotes; its count includes the terminator */
};

/* Moves on to the next token. */
GRAPH_MUST_CHECK enum graph_status graph_dot_scan(struct dot_scanner *scanner);

#endif
