/* Reduction for an observer that sees one run at a time: the visible steps, and at each point which of the observed
 * labels are offered. It is a congruence for rules when a part's label is observed wherever a rule gives it an observed
 * result. It is coarser than sharp bisimulation with those labels strong, and often by orders of magnitude. */
#ifndef REDUCE_LINEAR_H
#define REDUCE_LINEAR_H

#include "base/intern.h"
#include "graph/lts.h"

/* What is kept of a graph. Each linear level keeps what the one before it does. */
enum graph_detail {
    GRAPH_DETAIL_BRANCHING,   /* not linear */
    GRAPH_DETAIL_TRACES,      /* the finite runs */
    GRAPH_DETAIL_DIVERGENCES, /* those that go on for ever with internal steps */
    GRAPH_DETAIL_REFUSALS,    /* what is offered where no internal step is left, and so the deadlocks of any context */
};

struct graph_viewpoint {
    enum graph_detail detail;
    const bool *observed; /* by label; GRAPH_TAU is not */
    uint64_t allowance;   /* of work for making the graph deterministic, beyond a few times its size */
};

/* By state, the number in `sets` of the observed labels that it offers. The caller frees `*result` in any case. */
GRAPH_MUST_CHECK enum graph_status graph_number_offers(struct graph_context *context, const struct graph_lts *lts,
                                                       const bool *observed, struct graph_interner *sets,
                                                       uint32_t **result);

struct graph_exertion {
    uint64_t work;
    bool unfinished; /* a larger allowance might give a smaller graph */
};

/* A graph with the same runs and sorted rows, and no larger than `lts`. It also simulates `lts`, up to internal
 * steps that leave the observed offers as they are. Beside two minimizations it takes work linear in `lts` and the
 * allowance, which it adds to the exertion. */
GRAPH_MUST_CHECK enum graph_status graph_reduce_linear(struct graph_context *context, const struct graph_lts *lts,
                                                       struct graph_viewpoint viewpoint,
                                                       struct graph_exertion *exertion, struct graph_lts **result);

#endif
