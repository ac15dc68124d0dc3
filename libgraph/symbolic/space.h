/* The states and the steps of a network as decision diagrams. All of it lives within one job: see diagrams.h.
 *
 * A component has a run of bits for the number of its state, the highest first. Each bit has an even variable, and the
 * odd one after it for its value after a step. */
#ifndef SYMBOLIC_SPACE_H
#define SYMBOLIC_SPACE_H

#include "graph/network.h"
#include "symbolic/diagrams.h"

struct graph_region {
    int first; /* its variables are first .. end, and at least two */
    int end;
    int variables;  /* the conjunction of the even ones */
    int *relations; /* by label: its transitions */
};

/* A rule, or the internal steps of a component. */
struct graph_act {
    const struct graph_move *moves;
    uint32_t count;
    uint32_t result;
    int relation;
    int variables; /* those of its regions; the others keep their values */
};

struct graph_space {
    struct graph_diagrams *diagrams;
    const struct graph_network *network;
    int end;                      /* of the variables */
    uint32_t *order;              /* the components, from the top */
    struct graph_region *regions; /* by component */
    struct graph_act *acts;       /* all that are not empty, from the top; those with equal variables are neighbours */
    size_t act_count;
    int initial;
    uint32_t projections; /* an operation for each component */
};

/* The variables that the job needs. */
uint64_t graph_space_variables(const struct graph_network *network);

void graph_space_init(struct graph_diagrams *diagrams, const struct graph_network *network, struct graph_space *space);

/* The components in an order in which few rules pass over any point. */
uint32_t *graph_order_components(struct graph_diagrams *diagrams, const struct graph_network *network);

/* Where the component is in one of the states, which are a set of bits. */
int graph_space_states(struct graph_space *space, uint32_t component, const uint64_t *states);

/* What the set says of one component. */
int graph_space_project(struct graph_space *space, int set, uint32_t component);

/* What is left of a set, which has no variable above the component's, where that is in `state`. It gives no reference.
 */
int graph_space_follow(const struct graph_space *space, int set, uint32_t component, uint32_t state);

/* Some of the acts, to be taken forwards or backwards. */
struct graph_steps {
    struct graph_diagrams *diagrams;
    bool backwards;
    struct graph_act *acts; /* as in the space, but those with equal variables are one */
    uint32_t *tiers;        /* where the acts with each top variable start, and then their end */
    uint32_t tier_count;
    uint32_t operations;
};

/* The acts whose result is `chosen`, or with NULL all. */
void graph_steps_init(const struct graph_space *space, const bool *chosen, bool backwards, struct graph_steps *steps);

/* The states of `within` to which one step leads from the set. */
int graph_step(const struct graph_steps *steps, int set, int within);

/* The same for one act, which need not be among the steps. */
int graph_step_by(const struct graph_steps *steps, const struct graph_act *act, int set, int within);

/* The set, and all to which steps lead from it that end in `within`. */
int graph_saturate(const struct graph_steps *steps, int set, int within);

int graph_space_reachable(const struct graph_space *space);

#endif
