/* The questions of an audit as properties, so that every strategy for those serves it.
 *
 * They are asked of a copy of the network in which the transitions of one component show their marks, and all else is
 * hidden. Each is a claim that a run refutes. */
#ifndef AUDIT_WATCH_H
#define AUDIT_WATCH_H

#include "audit/facts.h"

enum graph_claim_kind {
    /* Of the whole system. */
    CLAIM_NO_DEADLOCK,
    CLAIM_NO_LIVELOCK,
    /* Of a component. */
    CLAIM_NOT_TAKEN,   /* no transition with the mark is */
    CLAIM_NOT_TRAPPED, /* where its last move had the mark, or with `at_start`, where it has made none */
    CLAIM_STOPS_ALL,   /* where it is trapped so, some run comes to a deadlock */
};

/* The caller sets the first five fields, and the rest to zero. */
struct graph_watch {
    struct graph_context *context;
    const struct graph_facts *facts;
    uint32_t component;    /* GRAPH_NONE for the whole system */
    const uint32_t *marks; /* by transition: 0, or the number of a claim plus one */
    bool wants_runs;

    struct graph_network *network;
    struct graph_numbers originals; /* by label of the component's copy */
    struct graph_properties claims;
    struct graph_outcome *outcomes; /* by claim, once they are decided */
};

GRAPH_MUST_CHECK enum graph_status graph_watch_claim(struct graph_watch *watch, enum graph_claim_kind kind,
                                                     bool at_start);

/* Leaves unknown the claims that take more work than the budget each, unless that is 0. */
GRAPH_MUST_CHECK enum graph_status graph_watch_decide(struct graph_watch *watch, uint64_t budget);

/* Takes the run that refutes a claim, as a run of the facts' network. `*result` stays NULL if there is none. */
GRAPH_MUST_CHECK enum graph_status graph_watch_take_run(struct graph_watch *watch, size_t claim,
                                                        struct graph_evidence **result);

void graph_watch_release(struct graph_watch *watch);

#endif
