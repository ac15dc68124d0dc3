/* Properties: named temporal formulas, from files or inline. */
#ifndef GRAPH_LOGIC_H
#define GRAPH_LOGIC_H

#include "graph/memory.h"

#include <string.h>

enum graph_logic {
    GRAPH_LOGIC_AUTO, /* by the file's extension, or else by the syntax */
    GRAPH_LOGIC_CTL,
    GRAPH_LOGIC_LTL,
    GRAPH_LOGIC_MCL,
    GRAPH_LOGIC_MCF, /* mCRL2's modal formulas */
};

/* The runs that an LTL formula is judged on. */
enum graph_traces {
    GRAPH_TRACES_DEFAULT,  /* infinite for a RERS file, and otherwise maximal */
    GRAPH_TRACES_INFINITE, /* a run into a deadlock is ignored */
    GRAPH_TRACES_MAXIMAL,  /* a run into a deadlock counts, and idles for ever */
};

enum graph_verdict {
    GRAPH_UNKNOWN,
    GRAPH_FALSE,
    GRAPH_TRUE,
};

/* By value, and then NULL: "auto", "ctl", ...; "default", "infinite", ...; "unknown", "false", "true". */
extern const char *const graph_logic_names[];
extern const char *const graph_traces_names[];
extern const char *const graph_verdict_names[];

/* A formula that starts with this comment speaks of the labels that a graph has now: it is not refused for naming
 * one that is absent, nor for what was hidden. */
#define GRAPH_LITERAL_MARK "(* literal labels *)"

struct graph_formula;
struct graph_network;
struct graph_template;

struct graph_property {
    char *name;  /* its name, or its number in its file */
    char *stem;  /* its file's name without folder and extension; NULL if it was inline */
    char *place; /* "FILE:LINE", for messages */
    char *text;  /* the formula as it was written */
    enum graph_logic logic;
    enum graph_traces traces;    /* never the default for LTL, and always for other logics */
    enum graph_verdict expected; /* GRAPH_UNKNOWN if none is stated */
    struct graph_formula *formula;
    struct graph_template *template; /* in place of the logic, traces and formula, until graph_properties_expand */
    char *fault;                     /* in place of the formula: what is wrong with a property that is forgiven */
    bool is_forgiven;
};

static inline bool graph_property_is_literal(const struct graph_property *property)
{
    return property->text && strncmp(property->text, GRAPH_LITERAL_MARK, strlen(GRAPH_LITERAL_MARK)) == 0;
}

/* A batch. All-zero is empty. */
struct graph_properties {
    struct graph_property *items;
    size_t count;
    size_t capacity;
};

struct graph_property_options {
    enum graph_logic logic;
    enum graph_traces traces;
    /* What is wrong with a property, now or when it is named or expanded, becomes its `fault` and fails no call. A file
     * whose properties cannot be told apart becomes one property, with the file's name. */
    bool forgives;
};

/* Appends the properties of a file, in RERS syntax or that of hone-properties(5). A .mcl or .mcf file is one
 * property, which has the stem as its name and no `stem`. */
GRAPH_MUST_CHECK enum graph_status graph_properties_read(struct graph_context *context, const char *path,
                                                         const struct graph_property_options *options,
                                                         struct graph_properties *properties);

/* Appends one inline formula. */
GRAPH_MUST_CHECK enum graph_status graph_properties_parse(struct graph_context *context, const char *name,
                                                          const char *text,
                                                          const struct graph_property_options *options,
                                                          struct graph_properties *properties);

/* Once all are appended: with `qualify`, renames each one from a file to STEM.NAME. Fails if two have one name. */
GRAPH_MUST_CHECK enum graph_status graph_properties_settle_names(struct graph_context *context,
                                                                 struct graph_properties *properties, bool qualify);

/* Once the names are settled: replaces each property that has parameters by its instances, named as in `served(3)`, and
 * completes those that assume fairness of each label. The labels are those of the network and, unless `as_is`, those
 * that were hidden in it. An empty expansion is an error. On failure the batch is as it was. */
GRAPH_MUST_CHECK enum graph_status graph_properties_expand(struct graph_context *context,
                                                           const struct graph_network *network, bool as_is,
                                                           struct graph_properties *properties);

/* Fails if a property still needs graph_properties_expand. */
GRAPH_MUST_CHECK enum graph_status graph_properties_require_expanded(struct graph_context *context,
                                                                     const struct graph_properties *properties);

void graph_properties_release(struct graph_properties *properties);

#endif
