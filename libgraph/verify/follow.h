/* Following a run of a quotient in the graph that it was made from. */
#ifndef VERIFY_FOLLOW_H
#define VERIFY_FOLLOW_H

#include "check/witness.h"

struct graph_following {
    const struct graph_lts *lts;
    const uint32_t *classes;              /* by state */
    const struct graph_transition *steps; /* of the quotient */
    size_t count;
    size_t cycle;       /* where it starts; `count` if there is none */
    const bool *strong; /* by label: no inert step goes before it */
    bool sinks;         /* it is to end in a state without internal steps, if there is one */
};

/* Each step of the quotient becomes some inert steps and one that matches it. */
struct graph_followed {
    struct graph_numbers transitions;
    struct graph_numbers ends; /* for each matched step, round after round: how many transitions it took so far */
    size_t rounds;             /* of the cycle */
    size_t first_round;        /* the rounds from this one on lead back to the state that they start from */
};

/* Appends a transition, within the limit on a trace. */
GRAPH_MUST_CHECK enum graph_status graph_followed_add(struct graph_context *context, struct graph_followed *followed,
                                                      uint32_t transition);
void graph_followed_release(struct graph_followed *followed);

GRAPH_MUST_CHECK enum graph_status graph_follow(struct graph_context *context, const struct graph_following *following,
                                                struct graph_followed *followed);

#endif
