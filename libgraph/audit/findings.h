/* From the facts to the findings: in the terms of each component's source, and in groups. */
#ifndef AUDIT_FINDINGS_H
#define AUDIT_FINDINGS_H

#include "audit/facts.h"
#include "graph/source.h"

/* A component as its findings speak of it. Without a source each state is a mode, and each transition a command. */
struct graph_terms {
    const struct graph_lts *lts;
    const struct graph_source *source;
    const struct graph_part_facts *facts;
    uint32_t mode_count;
    uint32_t passage_count;
    uint32_t *first_use;     /* by transition; NULL without a source */
    struct graph_words uses; /* graph_pair(transition, passage), sorted */
    uint64_t *reached;       /* by state */

    /* The findings about it, or GRAPH_NONE. */
    uint32_t *of_mode; /* that it is unreachable, or never left */
    uint32_t *of_passage;
    uint32_t *of_label;
    uint32_t of_trap;
    bool stops_alone; /* it is known to have a trap from which no run comes to a deadlock */
};

static inline uint32_t graph_mode_of(const struct graph_terms *terms, uint32_t state)
{
    return terms->source ? terms->source->mode_of.items[state] : state;
}

/* The uses of a transition run from its first to that of the next. */
static inline uint32_t graph_first_use(const struct graph_terms *terms, uint32_t transition)
{
    return terms->source ? terms->first_use[transition] : transition;
}

static inline uint32_t graph_passage_of(const struct graph_terms *terms, uint32_t use)
{
    return terms->source ? graph_pair_low(terms->uses.items[use]) : use;
}

static inline const struct graph_passage *graph_passage(const struct graph_terms *terms, uint32_t passage)
{
    static const struct graph_passage bare = {.mode = GRAPH_NONE, .command = GRAPH_NONE};
    return terms->source ? &terms->source->passages.items[passage] : &bare;
}

struct graph_findings {
    struct graph_context *context;
    const struct graph_facts *facts;
    struct graph_terms *terms; /* by component */
    struct graph_audit *audit;
    /* By finding: the mode of a state-deadlock, the state of a local one, or a transition in conflict. */
    struct graph_numbers anchors;
};

/* findings.c: lists them, each as a group by itself, and the open questions. The caller sets the context, the facts and
 * the audit, and releases the rest after a failure too. */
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
