/* The states of a network as decision diagrams, with a level for each component, and its steps. All of it lives within
 * one job: see diagrams.h. */
#ifndef SYMBOLIC_SPACE_H
#define SYMBOLIC_SPACE_H

#include "graph/network.h"
#include "symbolic/diagrams.h"

/* The relation of a rule, or of the internal steps of a component: the product of the transitions of its moves. */
struct graph_act {
    const uint64_t *moves; /* graph_pair(level, label), in ascending order */
    uint32_t count;
    uint32_t result;
};

/* The transitions of a component in one direction. */
struct graph_arrows {
    uint32_t *starts; /* by state */
    uint64_t *arrows; /* graph_pair(label, state), in ascending order */
};

struct graph_floor {
    uint32_t component;
    const struct graph_lts *lts;
    struct graph_arrows directions[2]; /* forwards, and backwards */
    uint32_t *leads;                   /* by label: where the acts start whose first move it is */

    /* The node of this level that is in the making. */
    uint32_t *children; /* by state */
    uint64_t *values;   /* the states that have one */
    uint32_t value_count;
    uint32_t *queue; /* a ring of the states whose children changed */
    bool *queued;    /* by state */
    uint32_t first_queued;
    uint32_t queued_count;
};

struct graph_space {
    struct graph_diagrams *diagrams;
    struct graph_floor *floors; /* by level */
    uint32_t level_count;
    struct graph_act *acts; /* by their first moves */
    uint32_t act_count;
    uint32_t initial;
};

void graph_space_init(struct graph_diagrams *diagrams, const struct graph_network *network, struct graph_space *space);

/* The components in an order in which few rules pass over any point. */
uint32_t *graph_order_components(struct graph_diagrams *diagrams, const struct graph_network *network);

/* Some of the acts, to be taken forwards or backwards. */
struct graph_steps {
    const struct graph_space *space;
    const bool *chosen; /* by result; NULL: all */
    bool backwards;
    uint32_t operations;
};

struct graph_steps graph_steps_of(const struct graph_space *space, const bool *chosen, bool backwards);

/* The states of `within` to which one step leads from the set. */
uint32_t graph_step(const struct graph_steps *steps, uint32_t set, uint32_t within);

/* The set, and all to which steps lead from it that end in `within`. */
uint32_t graph_saturate(const struct graph_steps *steps, uint32_t set, uint32_t within);

uint32_t graph_space_reachable(const struct graph_space *space);

#endif
