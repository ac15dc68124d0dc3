/* The insides of the EXP reader, which evaluates as it parses: each behaviour leaves its network on a stack.
 * All that it allocates hangs off the parser, so a failure just returns. */
#ifndef IO_EXP_PARSER_H
#define IO_EXP_PARSER_H

#include "base/intern.h"
#include "graph/rule_file.h"
#include "io/exp.h"
#include "network/operator.h"

enum exp_kind {
    EXP_END,
    EXP_WORD,
    EXP_STRING,
    EXP_NUMBER,
    EXP_SYMBOL,
};

struct exp_token {
    enum exp_kind kind;
    uint32_t line;
    uint32_t text; /* where it starts in the file's `texts` */
};

/* A file, however often and by whatever path it is named. */
struct exp_file {
    char *path;
    struct graph_network *network;         /* of a graph */
    struct graph_rule_file *rules;         /* of a file of patterns */
    char *contents;                        /* of an expression */
    GRAPH_VECTOR(struct exp_token) tokens; /* of an expression, ending in EXP_END */
    char *texts;                           /* of the tokens, each terminated */
    char *capitals;                        /* the same in upper case */
    bool open;                             /* it is being included */
};

/* A place in an expression. The included ones stack up, and read as one text. */
struct exp_cursor {
    struct exp_file *file;
    size_t next;
    bool capitals;
};

struct exp_place {
    const char *path;
    size_t line;
};

struct exp_pattern {
    const char *text;
    const char *replacement;
    struct exp_place place;
};

/* One list in a chain of priorities. */
struct exp_level {
    size_t count; /* of its patterns */
    bool all_but;
    bool starts_chain;
};

/* An infix operator that waits for its right operand. */
struct exp_infix {
    struct exp_place place;
    size_t first_entry;
    bool all;
};

struct exp_parser {
    struct graph_context *context;
    struct graph_read_options options;
    const char *tau[2]; /* what the expression may call the internal action */
    struct graph_interner identities;
    GRAPH_VECTOR(struct exp_file *) files; /* by identity */
    GRAPH_VECTOR(struct exp_cursor) cursors;
    size_t depth;
    size_t mentions;             /* of operands and included files */
    GRAPH_VECTOR(char *) scraps; /* texts to free at the end */

    /* Stacks: an operator finds its own items above the counts that it noted at its start. */
    GRAPH_VECTOR(const struct graph_network *) networks;
    GRAPH_VECTOR(struct graph_network *) owned; /* the same, but NULL where a file owns it */
    GRAPH_VECTOR(struct exp_pattern) patterns;
    GRAPH_VECTOR(struct exp_level) levels;
    GRAPH_VECTOR(struct graph_sync_entry) entries;
    GRAPH_VECTOR(const char *) names; /* each vector's entries, then its result */
    GRAPH_VECTOR(struct exp_infix) infixes;
};

/* exp_tokens.c */

/* Fills in the tokens and texts from the contents. */
GRAPH_MUST_CHECK enum graph_status graph_exp_scan(struct graph_context *context, struct exp_file *file);

/* Looks `ahead` of the next token, within its file. A symbol or keyword is never a string. */
enum exp_kind graph_exp_kind(const struct exp_parser *parser, size_t ahead);
const char *graph_exp_text(const struct exp_parser *parser, size_t ahead);
bool graph_exp_sees(const struct exp_parser *parser, size_t ahead, const char *text);
struct exp_place graph_exp_place(const struct exp_parser *parser);

void graph_exp_advance(struct exp_parser *parser);
bool graph_exp_accept(struct exp_parser *parser, const char *text);
GRAPH_MUST_CHECK enum graph_status graph_exp_expect(struct exp_parser *parser, const char *text);

/* Fails at the next token, where `wanted` was due. */
GRAPH_MUST_CHECK enum graph_status graph_exp_unexpected(const struct exp_parser *parser, const char *wanted);

/* Whether the next token is a string, or a word that is not reserved. */
bool graph_exp_sees_name(const struct exp_parser *parser);
GRAPH_MUST_CHECK enum graph_status graph_exp_label(struct exp_parser *parser, const char **label);

/* Passes `status` on, and puts the place before the message of a failure. */
GRAPH_MUST_CHECK enum graph_status graph_exp_at(const struct exp_parser *parser, struct exp_place place,
                                                enum graph_status status);

#define graph_exp_fail(parser, place, status, ...)                                                                     \
    ((void)!graph_exp_at(parser, place, graph_fail((parser)->context, status, __VA_ARGS__)),                           \
     (enum graph_status)(status))

/* exp_files.c */

/* The file at `path`, with nothing read from it if it is new. */
GRAPH_MUST_CHECK enum graph_status graph_exp_open(struct exp_parser *parser, const char *path, struct exp_file **file);

/* Takes the next token as the name of a file, and looks beside the expression, then in the working directory.
 * A name with no extension is tried with each of `extensions`, which end in NULL. */
GRAPH_MUST_CHECK enum graph_status graph_exp_locate(struct exp_parser *parser, const char *const *extensions,
                                                    struct exp_file **file);

/* Parses the name of a file of patterns, and pushes them. */
GRAPH_MUST_CHECK enum graph_status graph_exp_read_patterns(struct exp_parser *parser, enum graph_rule_file_kind kind,
                                                           const char *const *extensions, bool *all_but);

/* Gives the parser a text that was just allocated, or fails if that is NULL. */
GRAPH_MUST_CHECK enum graph_status graph_exp_keep(struct exp_parser *parser, char *text);

void graph_exp_release(struct exp_parser *parser);

/* exp.c */

/* Both push one network. A behaviour is one or more terms with infix operators, and `*infix` says if it had any. */
GRAPH_MUST_CHECK enum graph_status graph_exp_behaviour(struct exp_parser *parser, bool *infix);
GRAPH_MUST_CHECK enum graph_status graph_exp_term(struct exp_parser *parser, bool in_par);

/* Replaces the networks from `first` up with `result`, which it takes over. */
void graph_exp_reduce(struct exp_parser *parser, size_t first, struct graph_network *result);

/* exp_relabel.c and exp_par.c */

/* Whether the next tokens start a hide, cut or rename, with or without a mode. */
bool graph_exp_sees_relabelling(const struct exp_parser *parser);
GRAPH_MUST_CHECK enum graph_status graph_exp_relabelling(struct exp_parser *parser, bool in_par);
GRAPH_MUST_CHECK enum graph_status graph_exp_prio(struct exp_parser *parser);
GRAPH_MUST_CHECK enum graph_status graph_exp_par(struct exp_parser *parser);

/* Parses a list, which may be empty, and pushes its entries. */
GRAPH_MUST_CHECK enum graph_status graph_exp_list(struct exp_parser *parser, uint32_t operand);

/* Composes the networks from `first` up by the entries from `first_entry` up, which it pops. */
GRAPH_MUST_CHECK enum graph_status graph_exp_compose(struct exp_parser *parser, struct exp_place place, size_t first,
                                                     size_t first_entry, struct graph_sync sync);

/* exp_chain.c */

/* Applies and pops all the infix operators above `bottom` if they are many and amount to one `par`, or else none. */
GRAPH_MUST_CHECK enum graph_status graph_exp_flatten_chain(struct exp_parser *parser, size_t bottom);

#endif
