/* What partial-order reduction knows of one component: which of its labels can interfere with which, in each state. */
#ifndef SEARCH_CONFLICTS_H
#define SEARCH_CONFLICTS_H

#include "graph/lts.h"
#include "graph/memory.h"

/* A conflict is a set of slots, and these two. */
#define GRAPH_CONFLICT_SLOTS 62
#define GRAPH_CONFLICT_LOUD ((uint64_t)1 << 62) /* a transition with the label may change a guard */
#define GRAPH_CONFLICT_KNOWN ((uint64_t)1 << 63)

enum graph_role {
    ROLE_USED = 1,    /* it is in a rule, or internal */
    ROLE_GUARDED = 2, /* it is in a rule with a guarded letter */
    ROLE_LOUD = 4,    /* in some state it changes which guarded labels are offered */
};

struct graph_conflicts {
    const struct graph_lts *lts; /* sorted */
    uint8_t *roles;              /* by label; the caller sets the first two */
    uint64_t *signature; /* by state: equal only where the same guarded labels are offered; NULL if none is guarded */

    /* A component that is too large to analyse has no `known`. Its slot 0 is all labels that a state offers. */
    uint64_t *known; /* by state and slot */
    uint8_t *slots;  /* by label */
    uint32_t labels[GRAPH_CONFLICT_SLOTS];
    uint32_t slot_count;
    uint32_t *scratch;
    uint32_t stamp;
};

/* The caller sets `lts` and `roles`, and releases it after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_conflicts_prepare(struct graph_context *context,
                                                           struct graph_conflicts *conflicts);
void graph_conflicts_release(struct graph_conflicts *conflicts);

/* The slow path of graph_conflict. */
uint64_t graph_find_conflict(struct graph_conflicts *conflicts, uint32_t state, uint32_t label);

/* Some of the labels that a state offers. Until the component takes one of them, a used `label` that the state refuses
 * stays refused. One that it offers stays offered, can be taken first instead, and unless it is loud changes no guard.
 */
static inline uint64_t graph_conflict(struct graph_conflicts *conflicts, uint32_t state, uint32_t label)
{
    uint64_t known = conflicts->known ? conflicts->known[state * conflicts->slot_count + conflicts->slots[label]] : 0;
    return known ? known : graph_find_conflict(conflicts, state, label);
}

#endif
