/* The graph with one state for each orbit of a network's product. */
#ifndef SYMMETRY_ORBITS_H
#define SYMMETRY_ORBITS_H

#include "check/witness.h"
#include "network/successors.h"
#include "symmetry/canon.h"

#define GRAPH_WORK_WIDTHS 65

/* It does not change once it is built. */
struct graph_orbits {
    struct graph_canon canon;
    struct graph_stepper stepper;
    /* Strongly bisimilar to the product, once labels that the symmetries exchange are taken for one. It has the
     * network's label table. NULL if it is past the budget. */
    struct graph_lts *lts;
    struct graph_words vectors;       /* the packed state behind each of its states */
    uint32_t expanded;                /* the states from here on have no steps yet; only in a start */
    uint64_t work;                    /* past the budget if there is no graph */
    uint32_t held[GRAPH_WORK_WIDTHS]; /* by the bit width of an amount of work: the states on first getting there */
};

/* `selection` is that of graph_canon_select. The group must outlive the orbits. Without a graph they own nothing.
 * With `keeps_start`, the graph that is past the budget is kept as far as it was built. */
GRAPH_MUST_CHECK enum graph_status graph_orbits_build(struct graph_context *context, const struct graph_group *group,
                                                      const uint32_t *selection, uint64_t budget, bool keeps_start,
                                                      struct graph_orbits *orbits);
void graph_orbits_release(struct graph_orbits *orbits);

/* Fills the empty `trace` with a replayed run of the network that passes through the same orbits as `run`. It may go
 * round a cycle several times. On failure the trace still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_orbits_unwind(struct graph_context *context, const struct graph_orbits *orbits,
                                                       const struct graph_run *run, struct graph_trace *trace);

#endif
