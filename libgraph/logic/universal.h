/* What a formula needs of the runs of a system, if it speaks of all runs and cannot count internal steps. */
#ifndef LOGIC_UNIVERSAL_H
#define LOGIC_UNIVERSAL_H

#include "logic/needs.h"

struct graph_universality {
    bool universal; /* it holds of a system if it holds of one that simulates it, keeping what is asked for below */
    bool linear;    /* and one run refutes it, so it has one verdict on all systems with the same runs */
    bool endless;   /* an endless run of internal steps may refute it */
    bool stuck;     /* a deadlock may */
    bool *observed; /* by label: it matters at which points of a run the label is offered; the caller frees it */
};

/* When in doubt a formula is not universal. On failure `result->observed` still needs to be freed. */
GRAPH_MUST_CHECK enum graph_status graph_find_universality(struct graph_context *context,
                                                           const struct graph_property *property,
                                                           const struct graph_labels *labels,
                                                           const struct graph_needs *needs,
                                                           struct graph_universality *result);

#endif
