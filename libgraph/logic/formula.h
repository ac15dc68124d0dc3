/* A formula, in two layers that each share equal parts.
 *
 * Terms are the syntax. Those without a temporal operator are action formulas, which a label satisfies or not.
 * Nodes are what is decided: they have negation inside action formulas alone. A branching-time formula becomes the
 * fixpoint core, and an LTL formula becomes next, until and release. */
#ifndef LOGIC_FORMULA_H
#define LOGIC_FORMULA_H

#include "base/intern.h"
#include "graph/logic.h"

/* The first two of these bound every recursion over a formula: over its syntax, and down its nodes. */
#define GRAPH_MAX_NESTING 1000
#define GRAPH_MAX_DEPTH 10000
#define GRAPH_MAX_TERMS 100000
#define GRAPH_MAX_LTL_OPERATORS 1000

enum graph_term_kind {
    TERM_TRUE, /* the number of this term too */
    TERM_FALSE,
    TERM_TAU,
    /* `left` is the number of a text. */
    TERM_GATE,
    TERM_CALL, /* put(d1,true), without its blanks */
    TERM_LABEL,
    TERM_WHOLE,  /* a|b(1,2): all of a label, without its blanks and with its parts sorted */
    TERM_REGEXP, /* see offers.h for these two */
    TERM_OFFERS,
    TERM_PATTERN,
    /* An operator with one operand has it on the left. */
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_IFF,
    TERM_DIAMOND, /* `right` is the action formula */
    TERM_BOX,
    TERM_ALL, /* of an until or a release */
    TERM_SOME,
    TERM_NEXT,
    TERM_UNTIL,
    TERM_WEAK_UNTIL,
    TERM_RELEASE,
};

/* Its operands have lower numbers. */
struct graph_term {
    enum graph_term_kind kind;
    uint32_t left;
    uint32_t right;
    uint16_t height;
    uint16_t temporal; /* nonzero unless it is an action formula */
};

enum graph_node_kind {
    NODE_TRUE, /* the number of this node too */
    NODE_FALSE,
    NODE_AND,
    NODE_OR,
    /* The fixpoint core. A variable is an edge back to its fixpoint, whose body is `left`. */
    NODE_DIAMOND,
    NODE_BOX,
    NODE_LEAST,
    NODE_GREATEST,
    /* LTL. */
    NODE_ACTION,
    NODE_NOT_ACTION,
    NODE_NEXT,
    NODE_UNTIL,
    NODE_RELEASE,
};

/* Its operands have lower numbers, but for the body of a fixpoint. One that it lacks is NODE_TRUE.
 * Of two fixpoints that depend on each other, the outer has the lower number. */
struct graph_node {
    enum graph_node_kind kind;
    uint32_t left;
    uint32_t right;
    uint32_t action; /* an index of `actions` */
};

/* The nodes of an LTL formula and of its negation. */
struct graph_claim {
    uint32_t holds;
    uint32_t fails;
};

/* A run is fair unless it takes the action only finitely often although, from some point on, the action is possible in
 * every state, or if `strong` in infinitely many. */
struct graph_fairness {
    uint32_t action; /* an index of `actions` */
    bool strong;
};

struct graph_formula {
    struct graph_interner texts;
    struct graph_interner terms;
    struct graph_numbers actions; /* the terms that the nodes ask of a label */
    GRAPH_VECTOR(struct graph_node) nodes;
    uint32_t root;
    uint32_t negation;                            /* LTL only */
    GRAPH_VECTOR(struct graph_claim) parts;       /* LTL only: the formula is a Boolean combination of these */
    GRAPH_VECTOR(struct graph_fairness) fairness; /* LTL only: it is judged on the runs that are fair to all of these */
};

static inline const struct graph_term *graph_term(const struct graph_formula *formula, uint32_t term)
{
    return graph_interner_key(&formula->terms, term);
}

static inline bool graph_is_junction(const struct graph_node *node)
{
    return node->kind == NODE_AND || node->kind == NODE_OR;
}

static inline bool graph_is_modality(const struct graph_node *node)
{
    return node->kind == NODE_DIAMOND || node->kind == NODE_BOX;
}

static inline bool graph_is_fixpoint(const struct graph_node *node)
{
    return node->kind == NODE_LEAST || node->kind == NODE_GREATEST;
}

/* In the game of a fixpoint formula, a side is true if it argues that a node holds. The other side chooses here. */
static inline bool graph_opposes(const struct graph_node *node, bool side)
{
    return side ? node->kind == NODE_AND || node->kind == NODE_BOX
                : node->kind == NODE_OR || node->kind == NODE_DIAMOND;
}

/* The side wins an endless play whose outermost fixpoint is this. */
static inline bool graph_favours(const struct graph_node *node, bool side)
{
    return node->kind == (side ? NODE_GREATEST : NODE_LEAST);
}

void graph_formula_free(struct graph_formula *formula);

/* Gives back the room that a finished formula had to grow in, which is most of a small one. */
void graph_formula_trim(struct graph_context *context, struct graph_formula *formula);

/* Makes a formula. After a failure, which `status` keeps, every call does nothing and gives 0. */
struct graph_maker {
    struct graph_context *context;
    enum graph_status status;
    struct graph_formula *formula;
    struct graph_interner nodes;   /* numbered as those of the formula */
    struct graph_interner actions; /* likewise */
};

GRAPH_MUST_CHECK enum graph_status graph_maker_init(struct graph_context *context, struct graph_maker *maker);

/* Frees the formula too, unless the caller took it and left NULL. */
void graph_maker_release(struct graph_maker *maker);

/* An operand that the term lacks is 0. */
uint32_t graph_make_term(struct graph_maker *maker, enum graph_term_kind kind, uint32_t left, uint32_t right);
uint32_t graph_make_atom(struct graph_maker *maker, enum graph_term_kind kind, const char *text, size_t length);

/* These fold constants away. `action` is a term. */
uint32_t graph_make_node(struct graph_maker *maker, enum graph_node_kind kind, uint32_t left, uint32_t right);
uint32_t graph_make_step(struct graph_maker *maker, enum graph_node_kind kind, uint32_t action, uint32_t operand);

/* A new fixpoint, which stands for its variable until it is given its body. Closing gives the fixpoint again. */
uint32_t graph_open_fixpoint(struct graph_maker *maker, enum graph_node_kind kind);
uint32_t graph_close_fixpoint(struct graph_maker *maker, uint32_t fixpoint, uint32_t body);

/* Makes the nodes of a CTL or LTL term, and makes them the formula's root. */
GRAPH_MUST_CHECK enum graph_status graph_lower(struct graph_maker *maker, uint32_t term, enum graph_logic logic);

#endif
