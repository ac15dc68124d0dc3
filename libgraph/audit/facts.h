/* The few facts about a product that all findings follow from. Each method of auditing establishes these. */
#ifndef AUDIT_FACTS_H
#define AUDIT_FACTS_H

#include "base/bits.h"
#include "graph/audit.h"
#include "network/successors.h"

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
    uint64_t *untaken;   /* some that are known not to be taken, and */
    uint64_t *untrapped; /* not trapped, while those are not complete */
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

/* flat.c, walks.c, parts.c and symbolic.c */
graph_auditor graph_audit_flat;
graph_auditor graph_audit_by_walks; /* it needs a budget, and completes nothing */
graph_auditor graph_audit_by_parts;
graph_auditor graph_audit_symbolically;

/* facts.c */

/* Nothing is known yet. The facts have a network of their own, with the same numbers for states, labels and components,
 * and the same sources. On failure they still need their release. */
GRAPH_MUST_CHECK enum graph_status graph_facts_init(struct graph_context *context, const struct graph_network *network,
                                                    struct graph_facts *facts);
void graph_facts_release(struct graph_facts *facts);

bool graph_facts_are_complete(const struct graph_facts *facts);
bool graph_can_end(const struct graph_facts *facts);

static inline bool graph_is_final(const struct graph_part_facts *part, uint32_t state)
{
    return part->final && graph_bit(part->final, state);
}

static inline bool graph_is_passive(const struct graph_part_facts *part, uint32_t transition)
{
    return part->passive && graph_bit(part->passive, transition);
}

/* The index of the transition that one move of a step takes. */
uint32_t graph_transition_made(const struct graph_facts *facts, const struct graph_stepper *stepper,
                               const uint64_t *state, const uint64_t *step, struct graph_move move);

/* Enters a step of a reachable state. Unless `movers` is NULL, the components that it is a move of are added there. */
void graph_note_taken(struct graph_facts *facts, const struct graph_stepper *stepper, const uint64_t *state,
                      const uint64_t *step, uint64_t *movers);

/* For a stuck state. */
bool graph_has_ended(const struct graph_facts *facts, const struct graph_stepper *stepper, const uint64_t *state);

/* Enters a reachable state from which only the components in `movers`, which may be NULL, come to a move or an end. */
void graph_note_trapped(struct graph_facts *facts, const struct graph_stepper *stepper, const uint64_t *state,
                        const uint64_t *movers);

/* The states of a component that its taken transitions show to be reached; the caller frees them. */
GRAPH_MUST_CHECK enum graph_status graph_find_reached(struct graph_context *context, const struct graph_facts *facts,
                                                      uint32_t component, uint64_t **reached);

#endif
