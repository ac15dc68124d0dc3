/* Whether a hidden step of a state commutes with all that can happen before it. Its source and its target are then
 * equivalent, by sharp bisimulation for the strong labels, of which the internal action is none. */
#ifndef SEARCH_COMMUTE_H
#define SEARCH_COMMUTE_H

#include "network/users.h"
#include "search/sample.h"

/* What a component can do without the step. */
struct graph_future {
    struct graph_numbers states;
    uint64_t *stamps; /* by state: it is among those */
    uint32_t label;   /* its part in the step, or GRAPH_NONE */
};

/* Each holds for the present question if it has that one's stamp. */
struct graph_slot_marks {
    uint64_t offered;
    uint64_t possible;
    uint64_t offered_after;
    uint32_t waiting; /* while it is offered and not possible: the last transition with it, or GRAPH_NONE */
};

/* A transition of a component, from a state of its future. */
struct graph_sighting {
    uint32_t component;
    uint32_t state;
    uint32_t transition; /* GRAPH_NONE stands for the state's row */
    uint32_t earlier;    /* the one that waits before it, or GRAPH_NONE */
};

struct graph_rule_tally {
    uint64_t stamp;
    uint32_t offers;
};

struct graph_commuter {
    struct graph_sample *sample;
    struct graph_users users;
    struct graph_future *futures; /* by component */
    struct graph_slot_marks *slots;
    struct graph_rule_tally *tallies;
    struct graph_numbers strong; /* the rules with a strong result */
    GRAPH_VECTOR(struct graph_sighting) sightings;
    struct graph_numbers queue; /* of those */
    uint64_t stamp;
    uint32_t rule;
};

/* The caller sets the sample, and releases it after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_commuter_init(struct graph_commuter *commuter);
void graph_commuter_release(struct graph_commuter *commuter);

/* For a rule, as the stepper numbers it, that the state enables. It may say no where the answer is yes. It takes up to
 * one pass over all components, which count as the sample's work. `rival` is any rule that the state enables. It is
 * tried first, since among many alternatives nearly any one shows that the answer is no. */
GRAPH_MUST_CHECK enum graph_status graph_commutes(struct graph_commuter *commuter, const uint64_t *state, uint32_t rule,
                                                  uint32_t rival, bool *commutes);

#endif
