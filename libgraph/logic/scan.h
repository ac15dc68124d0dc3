/* The tokens of formulas and property files, and messages that point at one. */
#ifndef LOGIC_SCAN_H
#define LOGIC_SCAN_H

#include "graph/context.h"

enum graph_token_kind {
    TOKEN_END,
    TOKEN_NAME,   /* `name:` or `name(parameters):` at the start of a line */
    TOKEN_NUMBER, /* `#12:` at the start of a line */
    TOKEN_WORD,
    TOKEN_QUOTED, /* in double or single quotes */
    TOKEN_NOT,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_IMPLIES,
    TOKEN_IFF,
    TOKEN_ALWAYS,
    TOKEN_EVENTUALLY,
    TOKEN_OPEN, /* ( [ < */
    TOKEN_CLOSE,
    TOKEN_OTHER, /* a byte that starts no token */
};

struct graph_token {
    enum graph_token_kind kind;
    const char *start;
    const char *end;
    bool starts_line;
};

/* A copy of it can look ahead. */
struct graph_scanner {
    struct graph_context *context;
    const char *file;
    const char *text; /* terminated; its lines end in LF or CR LF */
    bool is_excerpt;  /* the text is not all of the file, so no message about it will be shown */
    struct graph_token token;
    const char *previous_end; /* of the token before */
    size_t counted;           /* the offset up to which `newlines` were counted */
    size_t newlines;
};

/* Makes the first token at or after `place` the present one. */
void graph_scan_from(struct graph_scanner *scanner, const char *place);

static inline void graph_scan(struct graph_scanner *scanner)
{
    graph_scan_from(scanner, scanner->token.end);
}

/* Whether the present token is this word, in any letter case. `word` is in lower case. */
bool graph_scanner_at(const struct graph_scanner *scanner, const char *word);

/* In any locale: a letter of ASCII, a digit or `_`. */
bool graph_is_word_byte(char byte);

/* Each gives the end of what is at `place`, which may be empty. Blanks do not include the end of a line. */
const char *graph_after_blanks(const char *place);
const char *graph_word_end(const char *place);

/* Each gives the end of what starts at `place`, or NULL if that is not there, or not all on this line. */
const char *graph_quoted_end(const char *place);
const char *graph_heading_end(const char *place);

/* Whether a comment starts here with `--`. */
static inline bool graph_at_dashes(const char *place)
{
    return place[0] == '-' && place[1] == '-' && place[2] != '>';
}

/* The number of the line of `place`. It counts on from the last place, if that is no later. */
size_t graph_line_at(struct graph_scanner *scanner, const char *place);

/* Sets a message with the file and line of `place`, then that line, then a caret under the place. */
GRAPH_PRINTF(3) void graph_point_at(const struct graph_scanner *scanner, const char *place, const char *format, ...);

/* Says that `what` was expected in place of the present token. */
void graph_point_expected(const struct graph_scanner *scanner, const char *what);

/* The same two, which also give the status. */
#define graph_fail_at(scanner, status, place, ...)                                                                     \
    (graph_point_at(scanner, place, __VA_ARGS__), (enum graph_status)(status))
#define graph_fail_expected(scanner, what) (graph_point_expected(scanner, what), GRAPH_BAD_INPUT)

#endif
