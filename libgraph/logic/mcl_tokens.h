/* MCL up to its tokens: the files of one formula, and what is left of them once macros are expanded. */
#ifndef LOGIC_MCL_TOKENS_H
#define LOGIC_MCL_TOKENS_H

#include "logic/dialects.h"

#include <string.h>

#define GRAPH_MCL_MAX_TOKENS 2000000 /* read or copied, in all */
#define GRAPH_MCL_MAX_FILES 100

enum graph_mcl_kind {
    MCL_END,
    MCL_WORD,
    MCL_NUMBER,
    MCL_STRING,
    MCL_REGEXP,
    MCL_FILE,   /* a name between `library` and `end_library` */
    MCL_SYMBOL, /* or a byte that starts no token */
};

struct graph_mcl_token {
    const char *start;  /* in one of the files */
    const char *caller; /* if it comes from the body of a macro: the outermost call */
    uint32_t length;
    uint32_t macros; /* how many were defined before it */
    enum graph_mcl_kind kind;
    bool built_in; /* it is from a standard library */
};

struct graph_mcl_tokens {
    struct graph_mcl_token *items;
    size_t count;
    size_t capacity;
};

struct graph_mcl_file {
    struct graph_formula_text source;
    bool built_in;
    char *path; /* these three are owned, or NULL */
    char *text;
    char *identity; /* the same however its path was spelt */
};

/* All-zero but for the context is empty. */
struct graph_mcl_input {
    struct graph_context *context;
    GRAPH_VECTOR(struct graph_mcl_file) files; /* the formula's own comes first */
    size_t token_count;                        /* towards the limit */
    struct graph_mcl_tokens tokens;            /* the expanded formula, and then MCL_END */
};

/* Fills in `files` and `tokens`. On failure the input still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_mcl_expand(struct graph_mcl_input *input,
                                                    const struct graph_formula_text *source);
void graph_mcl_release(struct graph_mcl_input *input);

/* Appends the tokens of a file, and then MCL_END. */
GRAPH_MUST_CHECK enum graph_status graph_mcl_scan(struct graph_mcl_input *input, const struct graph_mcl_file *file,
                                                  struct graph_mcl_tokens *tokens);

/* Appends a token, within the limit. */
GRAPH_MUST_CHECK enum graph_status graph_mcl_push(struct graph_mcl_input *input, struct graph_mcl_tokens *tokens,
                                                  struct graph_mcl_token token);

/* Finds the library that `name` stands for, and appends it to `files` unless it is there. */
GRAPH_MUST_CHECK enum graph_status graph_mcl_open_library(struct graph_mcl_input *input,
                                                          const struct graph_mcl_token *name);

/* The file that holds a place. */
const struct graph_mcl_file *graph_mcl_file_at(const struct graph_mcl_input *input, const char *place);

/* Sets a message that shows the token, and the call that it comes from. The arguments may include the message. */
GRAPH_PRINTF(3)
void graph_mcl_point(const struct graph_mcl_input *input, const struct graph_mcl_token *token, const char *format, ...);

/* The same, and gives `status`. */
#define graph_mcl_fail(input, status, token, ...)                                                                      \
    (graph_mcl_point(input, token, __VA_ARGS__), (enum graph_status)(status))

/* Says that `what` was expected in place of the token, or else which construct with data the token starts. */
void graph_mcl_point_expected(const struct graph_mcl_input *input, const struct graph_mcl_token *token,
                              const char *what);

#define graph_mcl_expected(input, token, what) (graph_mcl_point_expected(input, token, what), GRAPH_BAD_INPUT)

/* Whether the token is a word, and no keyword of the part of MCL that is read. */
bool graph_mcl_is_name(const struct graph_mcl_token *token);

/* What the keyword of MCL's data part stands for, or NULL for any other token. */
const char *graph_mcl_data_construct(const struct graph_mcl_token *token);

static inline bool graph_mcl_is(const struct graph_mcl_token *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->start, text, token->length) == 0;
}

static inline bool graph_mcl_same(const struct graph_mcl_token *one, const struct graph_mcl_token *other)
{
    return one->length == other->length && memcmp(one->start, other->start, one->length) == 0;
}

/* The precision with which a message prints a token. */
static inline int graph_mcl_shown(const struct graph_mcl_token *token)
{
    return token->length < 100 ? (int)token->length : 100;
}

#endif
