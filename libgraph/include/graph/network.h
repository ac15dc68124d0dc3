/* A network: LTSs and the rules that synchronize them. An LTS is a network of one component.
 *
 * A rule fires when each of its components takes its label, and the network then shows the rule's result. Internal
 * steps interleave without a rule; a visible label that is in no rule is blocked. The operators here only rewrite
 * rules and share the components, so they cost nothing like a product. A finished network does not change. */
#ifndef GRAPH_NETWORK_H
#define GRAPH_NETWORK_H

#include "graph/lts.h"
#include "graph/memory.h"
#include "graph/relation.h"

#define GRAPH_MAX_COMPONENTS 100000
#define GRAPH_MAX_MOVES 100000000 /* in all rules together */

struct graph_component {
    struct graph_lts *lts;
    char *name;
};

/* One component's part in a rule. */
struct graph_move {
    uint32_t component;
    uint32_t label; /* a visible label of that component's LTS */
};

struct graph_rule {
    uint32_t first; /* its moves are moves.items[first .. first + count): at least one, by ascending component */
    uint32_t count;
    uint32_t result; /* a label of the network, possibly GRAPH_TAU */
};

/* More bits among the relations of a history. */
#define GRAPH_WEIGHTS_LUMPED (1U << 30)    /* so labels with weights are not the model's */
#define GRAPH_WEIGHTS_AS_TEXT (1U << 29)   /* a reduction took them for plain labels, so their sums are lost */
#define GRAPH_WEIGHTS_DISTURBED (1U << 28) /* an operator came after a reduction that is no congruence for it */

/* What was done to a network since it was a model, so that a question which that changes can be refused. */
struct graph_history {
    struct graph_labels *hidden; /* the labels that were hidden; NULL if none */
    bool *weak;         /* by label of the network, GRAPH_TAU too: a reduction took it for weak; NULL if none */
    uint32_t relations; /* bit 1 << kind for each relation that it, or a part of it, was reduced by */
};

/* Where every process of a model declares its gates, a formula may name only those, and the gates of its labels. */
struct graph_gates {
    struct graph_labels *declared;  /* by name, without an index; NULL if some process declares none */
    struct graph_labels *concealed; /* labels that it hid or renamed, beyond what its rules tell; may be NULL */
};

/* Adds the gates of a label to a table of declared ones. */
GRAPH_MUST_CHECK enum graph_status graph_gates_declare(struct graph_context *context, struct graph_labels *declared,
                                                       const char *label);

/* The network owns all that it points at. */
struct graph_network {
    GRAPH_VECTOR(struct graph_component) components;
    GRAPH_VECTOR(struct graph_rule) rules;
    GRAPH_VECTOR(struct graph_move) moves;
    struct graph_labels *labels; /* its alphabet; a label needs no rule to be in it */
    char *tau;                   /* how its input spelt the internal action; NULL if it did not */
    struct graph_history history;
    struct graph_gates gates;
};

/* An empty network with an empty alphabet, for its maker to fill in. */
GRAPH_MUST_CHECK enum graph_status graph_network_new(struct graph_context *context, struct graph_network **result);
void graph_network_free(struct graph_network *network);

/* Shares `lts` and copies `name`. */
GRAPH_MUST_CHECK enum graph_status graph_network_add_component(struct graph_context *context,
                                                               struct graph_network *network,
                                                               const struct graph_lts *lts, const char *name);

/* Copies the moves, which must be as struct graph_rule says; that is not checked. */
GRAPH_MUST_CHECK enum graph_status graph_network_add_rule(struct graph_context *context, struct graph_network *network,
                                                          const struct graph_move *moves, size_t count,
                                                          uint32_t result);

/* The network that is just `lts`, which it shares, with no history. */
GRAPH_MUST_CHECK enum graph_status graph_network_from_lts(struct graph_context *context, const struct graph_lts *lts,
                                                          const char *name, struct graph_network **result);

/* The LTS that the network just is, if it has one component, that component's label table, and for each visible label
 * one rule that keeps it; otherwise NULL. The reference stays the network's. */
const struct graph_lts *graph_network_as_lts(const struct graph_network *network);

/* The network that is just `lts`, with the spelling, history and gates of `origin`, with whose label table that of
 * `lts` starts. */
GRAPH_MUST_CHECK enum graph_status graph_network_derive(struct graph_context *context,
                                                        const struct graph_network *origin, const struct graph_lts *lts,
                                                        struct graph_network **result);

/* Gives a network in the making, whose label table starts with that of `origin`, the same three. */
GRAPH_MUST_CHECK enum graph_status
graph_network_inherit(struct graph_context *context, const struct graph_network *origin, struct graph_network *network);

/* The reduction that may have changed where the network can livelock, or with `deadlock` where it can deadlock, and
 * after a semicolon what to do instead; NULL if there was none. */
const char *graph_endings_changed_by(const struct graph_network *network, bool deadlock);

/* The reachable product as a network of one LTS, with sorted rows and no duplicates. The states of a real product are
 * numbered breadth first, whatever the number of threads. */
GRAPH_MUST_CHECK enum graph_status graph_product(struct graph_context *context, const struct graph_network *network,
                                                 struct graph_network **result);

/* The exact number of reachable states of the product, in decimal digits, which the caller gives to graph_free. It may
 * be far more than could be enumerated. */
GRAPH_MUST_CHECK enum graph_status graph_count_states(struct graph_context *context,
                                                      const struct graph_network *network, char **digits);

#endif
