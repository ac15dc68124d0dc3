/* Following a run of a graph that was reduced for a linear observer in the graph that it was made from. */
#ifndef VERIFY_RETRACE_H
#define VERIFY_RETRACE_H

#include "verify/follow.h"

/* As graph_follow, for steps of `reduced`; it reads no classes, and the strong labels are the observed ones. The way
 * has the same visible steps and observed offers. A step that shows neither takes no transition, unless a cycle has no
 * others. If it sinks, it ends where no more is offered than at the end of the steps. */
GRAPH_MUST_CHECK enum graph_status graph_retrace(struct graph_context *context, const struct graph_following *following,
                                                 const struct graph_lts *reduced, struct graph_followed *followed);

#endif
