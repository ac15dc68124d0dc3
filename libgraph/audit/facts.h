/* The few facts about a product that all findings follow from. Each method of auditing establishes these. */
#ifndef AUDIT_FACTS_H
#define AUDIT_FACTS_H

#include "graph/audit.h"

/* The sets are of bits, as in base/bits.h. The system has ended where it is stuck, some component has `final` states,
 * and each that has is in one. */
struct graph_part_facts {
    /* Given. */
    uint64_t *final;   /* by state; NULL if it has none */
    uint64_t *passive; /* by transition: taking it is no move of the component; NULL if there is none */

    /* Sought. Each starts empty, and holds only what is true, even where it is not complete. */
    uint64_t *taken; /* by transition: some step from a reachable state takes it */
    /* By state, unless it is final: the component is there in a reachable state of the system, from which no run comes
     * to a move of the component or to an end of the system. */
    uint64_t *trapped;
    bool taken_complete;
    bool trapped_complete;
};

struct graph_facts {
    const struct graph_network *network; /* its components have sorted rows without duplicates */
    struct graph_part_facts *parts;      /* by component */
    enum graph_verdict deadlock;         /* a reachable state is stuck, and the system has not ended there */
    enum graph_verdict livelock;         /* a reachable state is on a cycle of internal or hidden steps */
};

/* Adds what it can within a budget of work, or all with 0. What is known already it need not seek again. Running out of
 * time or memory is a failure, after which the facts are still true. */
typedef enum graph_status graph_auditor(struct graph_context *context, struct graph_facts *facts, uint64_t budget);

#endif
