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
    size_t scanned;   /* of those, since another of its labels last became possible */
    bool waits;       /* in the queue */
    uint32_t label;   /* its part in the step, or GRAPH_NONE */
};

/* Each holds for the present question if it has that one's stamp. */
struct graph_slot_marks {
    uint64_t offered;
    uint64_t possible;
    uint64_t offered_after;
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
    struct graph_numbers queue;  /* of components */
    uint64_t stamp;
    uint32_t rule;
};

/* The caller sets the sample, and releases it after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_commuter_init(struct graph_commuter *commuter);
void graph_commuter_release(struct graph_commuter *commuter);

/* For a rule, as the stepper numbers it, that the state enables. It may say no where the answer is yes. It takes up to
 * a few passes over all components, which count as the sample's work. */
GRAPH_MUST_CHECK enum graph_status graph_commutes(struct graph_commuter *commuter, const uint64_t *state, uint32_t rule,
                                                  bool *commutes);

#endif
