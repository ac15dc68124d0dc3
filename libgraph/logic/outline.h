/* The rough shape of a formula in any logic: enough to find its end, its comments and its parameters. */
#ifndef LOGIC_OUTLINE_H
#define LOGIC_OUTLINE_H

#include "logic/scan.h"

enum graph_piece {
    PIECE_END,
    PIECE_BLANK,
    PIECE_COMMENT,         /* of a property file */
    PIECE_DIALECT_COMMENT, /* of MCL or mCRL2 */
    PIECE_HEADING,
    PIECE_QUOTED,
    PIECE_WORD, /* or a number */
    PIECE_BYTE,
};

/* To begin, set `end` to the place, and all else to zero. */
struct graph_outline {
    enum graph_piece piece;
    const char *start;
    const char *end;
    char last; /* the last byte that was neither blank nor in a comment */
    bool starts_line;
    bool in_macro;
};

enum graph_piece graph_outline_next(struct graph_outline *outline);

/* Whether the present piece is exactly this word. */
bool graph_outline_at(const struct graph_outline *outline, const char *word);

/* The end of the formula at `start`, before the next heading or `expect`, or `assuming` if that is to end it too. */
const char *graph_formula_end(const char *start, bool before_assumptions);

/* The end of all that stands between `start` and the next heading, whatever is wrong with it. */
const char *graph_section_end(const char *start);

/* The end of the MCL macros and libraries at `start`, which is `start` if there are none. */
const char *graph_definitions_end(const char *start);

/* Turns the comments that only a property file has into blanks. */
void graph_blank_comments(char *text);

#endif
