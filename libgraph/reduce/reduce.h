/* Minimization modulo sharp bisimulation, of which strong, divbranching and branching bisimulation are cases
 * (Lang, Mateescu, Mazzanti, TACAS 2020). */
#ifndef REDUCE_REDUCE_H
#define REDUCE_REDUCE_H

#include "graph/lts.h"

/* Ways to drive a small graph down the paths that only large or odd ones take. The result is the same. */
struct graph_tuning {
    bool lists;           /* list the dirty states from the start */
    bool sweeps;          /* never list them */
    bool scalar;          /* use no vector instructions */
    unsigned tail_rounds; /* unless 0, go to the tail after this many rounds less one */
    unsigned lost_bits;   /* of each hash, at the first attempt */
    unsigned slice;       /* unless 0, the states that are signed as one task */
};

struct graph_equivalence {
    const bool *strong; /* by label, GRAPH_TAU too */
    bool divergence;    /* without it, no label is strong */
    bool lumps;         /* rates and probabilities in the label table are weights, not text */
    struct graph_tuning tuning;
};

/* The quotient, with sorted rows and the label table of `lts`. Unreachable states take part like any others.
 * Class 0 is the initial one, and the others are numbered by their least states. `classes` may be NULL, or else gets
 * the class of each state, which the caller frees.
 * Lumping adds the labels of sums to a copy of the table. It drops the delays that internal steps pre-empt, and unless
 * `classes` is asked for, the states that only those reach. */
GRAPH_MUST_CHECK enum graph_status graph_reduce(struct graph_context *context, const struct graph_lts *lts,
                                                const struct graph_equivalence *equivalence, struct graph_lts **result,
                                                uint32_t **classes);

/* The same modulo strong bisimulation, with weights as text. */
GRAPH_MUST_CHECK enum graph_status graph_reduce_strong(struct graph_context *context, const struct graph_lts *lts,
                                                       struct graph_lts **result, uint32_t **classes);

#endif
