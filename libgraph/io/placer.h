/* Building an LTS from batches of transitions as they are read.
 *
 * While the sources do not decrease, transitions go straight to their places and take no other memory. Otherwise their
 * sources are kept too, and a counting sort at the end brings the peak to 6 bytes a transition above the LTS. */
#ifndef IO_PLACER_H
#define IO_PLACER_H

#include "graph/lts.h"

struct graph_transition_batch {
    const struct graph_transition *transitions;
    uint32_t count;
    bool ordered; /* its sources do not decrease */

    /* Set by graph_placer_admit. */
    uint32_t place;
    uint32_t first_row; /* the first row that no earlier batch started */
};

struct graph_placer {
    struct graph_context *context;
    uint32_t state_count; /* both as declared, which is not trusted with memory */
    uint32_t transition_count;

    struct graph_lts *lts; /* its sizes are capacities until the end */
    uint32_t *sources;     /* by transition, once they are out of order */
    uint32_t admitted;
    uint32_t started_rows;
    uint32_t placed; /* `admitted` and `started_rows` at the last graph_placer_reserve */
    uint32_t placed_rows;
    bool shuffled;
};

/* Starts with room for `expected` transitions. The first three fields are set, and the rest zero. */
GRAPH_MUST_CHECK enum graph_status graph_placer_start(struct graph_placer *placer, uint64_t expected);

/* A round admits batches in order, within the declared counts, then reserves once, then places them from any thread. */
void graph_placer_admit(struct graph_placer *placer, struct graph_transition_batch *batch);
GRAPH_MUST_CHECK enum graph_status graph_placer_reserve(struct graph_placer *placer, uint32_t label_count);
void graph_placer_place(const struct graph_placer *placer, const struct graph_transition_batch *batch);

/* Completes `placer->lts` once all transitions are placed. Each row keeps their order. */
GRAPH_MUST_CHECK enum graph_status graph_placer_finish(struct graph_placer *placer);
void graph_placer_release(struct graph_placer *placer);

/* The capacity to have for `needed` of `declared` items. */
uint64_t graph_grown_capacity(uint32_t capacity, uint32_t needed, uint32_t declared);

#endif
