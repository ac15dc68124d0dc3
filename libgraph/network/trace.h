/* Building traces. */
#ifndef NETWORK_TRACE_H
#define NETWORK_TRACE_H

#include "graph/evidence.h"
#include "network/successors.h"

/* Makes room for more steps and moves, within the limit. */
GRAPH_MUST_CHECK enum graph_status graph_trace_reserve(struct graph_context *context, struct graph_trace *trace,
                                                       size_t steps, size_t moves);

/* Appends a step without moves. */
GRAPH_MUST_CHECK enum graph_status graph_trace_add_step(struct graph_context *context, struct graph_trace *trace,
                                                        uint32_t label);

/* Adds a move to the last step, in its place by component. */
GRAPH_MUST_CHECK enum graph_status graph_trace_add_move(struct graph_context *context, struct graph_trace *trace,
                                                        struct graph_trace_move move);

/* Adds the moves of `step`, one of the successors of `state`, to the last step. Each component goes by its entry in
 * `names`, unless that is NULL. */
GRAPH_MUST_CHECK enum graph_status graph_trace_add_moves(struct graph_context *context, struct graph_trace *trace,
                                                         const struct graph_stepper *stepper, const uint64_t *state,
                                                         const uint64_t *step, const uint32_t *names);

/* Appends `step`, one of the successors of `state`, with its moves. */
GRAPH_MUST_CHECK enum graph_status graph_trace_add_successor(struct graph_context *context, struct graph_trace *trace,
                                                             const struct graph_stepper *stepper, const uint64_t *state,
                                                             const uint64_t *step);

bool graph_trace_same_step(const struct graph_trace *trace, size_t one, size_t other);

/* Starts the cycle of a lasso one step earlier, for as long as the step before it is the same as its last. */
void graph_trace_roll_back(struct graph_trace *trace);

#endif
