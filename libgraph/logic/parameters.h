/* Properties that stand for several, or that are incomplete without the labels of a model. */
#ifndef LOGIC_PARAMETERS_H
#define LOGIC_PARAMETERS_H

#include "logic/parse.h"
#include "lts/anatomy.h"

#define GRAPH_MAX_CLAUSES 32
#define GRAPH_NUMBER_SIZE 24

/* The text of a file, which its templates share. */
struct graph_origin {
    size_t references;
    char *file;
    char *text;
};

/* Gives up a reference. Takes NULL. */
void graph_origin_free(struct graph_origin *origin);

/* All its places are in the origin. */
struct graph_template {
    struct graph_origin *origin;
    struct graph_setting setting;
    enum graph_traces traces; /* of the instances that are LTL */
    const char *clauses;      /* the `(` of its heading; NULL if it has no parameters */
    const char *start;
    const char *end;
};

enum graph_value_kind {
    VALUE_TYPED, /* a word or call that a list spells out */
    VALUE_DATA,
    VALUE_LABEL,
};

struct graph_parameter {
    struct graph_span name;
    struct graph_span value;
    enum graph_value_kind kind;
    bool used;
};

/* The parameters that have a value so far. */
struct graph_bindings {
    struct graph_scanner scanner; /* for messages */
    struct graph_parameter items[GRAPH_MAX_CLAUSES];
    size_t count;
};

/* A sum, or one operand. `text` may point at `digits`. */
struct graph_value {
    struct graph_span text;
    enum graph_value_kind kind;
    bool is_number;
    int64_t number;
    char digits[GRAPH_NUMBER_SIZE];
};

/* The parameter that the word at `place` names, which now counts as used, or NULL. */
struct graph_parameter *graph_find_parameter(struct graph_bindings *bindings, const char *place);

void graph_set_number(struct graph_value *value, int64_t number);

/* Reads a parameter or a number with the `+`, `-` and `mod` that follow it, and moves `*place` past them. */
GRAPH_MUST_CHECK enum graph_status graph_evaluate(struct graph_bindings *bindings, const char **place,
                                                  struct graph_value *value);

/* Appends the formula of the template, with values in place of its parameters. */
GRAPH_MUST_CHECK enum graph_status graph_substitute(struct graph_bindings *bindings,
                                                    const struct graph_template *template, struct graph_text *text);

/* Adds the values that the last parameter takes in the labels, by the domain from `start` to `end`, and sets its kind.
 */
GRAPH_MUST_CHECK enum graph_status graph_match_domain(struct graph_bindings *bindings, const char *start,
                                                      const char *end, const struct graph_labels *labels,
                                                      struct graph_interner *values);

/* As graph_properties_expand. */
GRAPH_MUST_CHECK enum graph_status graph_expand_over(struct graph_context *context, const struct graph_labels *labels,
                                                     struct graph_properties *properties);

#endif
