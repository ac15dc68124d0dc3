/* Writing a line of text for each transition. */
#ifndef IO_LINES_H
#define IO_LINES_H

#include "graph/lts.h"
#include "io/blocks.h"

/* The header, then OPENING SOURCE MIDDLE TARGET ENDING for each transition, then the footer. */
struct graph_lines {
    const char *header;
    const char *footer;
    char opening;       /* or 0 */
    const char *middle; /* one of these two is NULL, and stands for what `spell` makes of the label */
    const char *ending;
    /* Appends to `bytes`, which has room for GRAPH_SPELLING_GROWTH times the label's length plus one. */
    void (*spell)(const char *label, size_t length, struct graph_bytes *bytes);
    const char *tau;
    bool gzip;
    uint32_t first_state; /* the number that state 0 is written as */
};

#define GRAPH_SPELLING_GROWTH 16

/* Formats in parallel. */
GRAPH_MUST_CHECK enum graph_status graph_write_lines(struct graph_context *context, struct graph_output *output,
                                                     const struct graph_lts *lts, const struct graph_lines *lines);

#endif
