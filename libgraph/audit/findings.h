/* From the facts to the findings: in the terms of each component's source, and in groups. */
#ifndef AUDIT_FINDINGS_H
#define AUDIT_FINDINGS_H

#include "audit/terms.h"

struct graph_findings {
    struct graph_context *context;
    const struct graph_audit_options *options;
    struct graph_facts *facts;
    struct graph_terms *terms; /* by component */
    struct graph_audit *audit;
    /* By finding: the mode of a state-deadlock, the state of a local one, or a transition in conflict. */
    struct graph_numbers anchors;
};

/* findings.c: lists them, each as a group by itself, and the open questions. The caller sets all but the terms and
 * the anchors, and releases it after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_list_findings(struct graph_findings *findings);
void graph_findings_release(struct graph_findings *findings);

/* groups.c: gives each its cause, and then puts them and their anchors in their order. */
GRAPH_MUST_CHECK enum graph_status graph_group_findings(struct graph_findings *findings);

/* runs.c: where the system has a deadlock, and few components can stop, finds those that can stop alone. */
GRAPH_MUST_CHECK enum graph_status graph_find_lone_stops(struct graph_context *context,
                                                         struct graph_findings *findings);

/* Gives the first of each group its run, as far as the budgets of `context` allow. */
GRAPH_MUST_CHECK enum graph_status graph_trace_findings(struct graph_context *context, struct graph_findings *findings);

/* nearest.c: gives their runs to those of these findings that are state-deadlocks or conflicts, have none, and are near
 * the initial state. */
GRAPH_MUST_CHECK enum graph_status graph_trace_nearest(struct graph_context *context, struct graph_findings *findings,
                                                       const size_t *indices, size_t count);

#endif
