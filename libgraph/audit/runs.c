/* What is asked about findings once they are known. The run to one is the counterexample to a claim that denies it. */
#include "audit/findings.h"

#include "audit/watch.h"

#define MOST_STOPS 64 /* components that are asked about, with this much work each: */
#define STOP_BUDGET ((uint64_t)1 << 22)

static enum graph_status ask_stop(struct graph_context *context, struct graph_findings *findings, uint32_t component)
{
    struct graph_terms *terms = &findings->terms[component];
    uint32_t *marks = NULL;
    GRAPH_TRY(GRAPH_NEW(context, marks, terms->lts->transition_count));
    for (uint32_t i = 0; i < terms->lts->transition_count; i++)
        marks[i] = graph_bit(terms->facts->trapped, terms->lts->targets[i]);

    struct graph_watch watch = {context, findings->facts, component, .marks = marks};
    enum graph_status status =
        graph_watch_claim(&watch, CLAIM_STOPS_ALL, graph_bit(terms->facts->trapped, terms->lts->initial));
    if (status == GRAPH_OK)
        status = graph_watch_decide(&watch, STOP_BUDGET);
    terms->stops_alone = status == GRAPH_OK && watch.outcomes->verdict == GRAPH_FALSE;
    graph_watch_release(&watch);
    graph_free(marks);
    return graph_is_budget(status) ? GRAPH_OK : status;
}

enum graph_status graph_find_lone_stops(struct graph_context *context, struct graph_findings *findings)
{
    size_t count = findings->facts->network->components.count;
    size_t stops = 0;
    for (size_t i = 0; i < count; i++)
        stops += findings->terms[i].of_trap != GRAPH_NONE;
    for (uint32_t i = 0; findings->facts->deadlock == GRAPH_TRUE && count > 1 && stops <= MOST_STOPS && i < count; i++)
        if (findings->terms[i].of_trap != GRAPH_NONE)
            GRAPH_TRY(ask_stop(context, findings, i));

    /* What stops most of them is the cause of the deadlock, though one part may go on spinning. */
    size_t lone = 0;
    for (size_t i = 0; i < count; i++)
        lone += findings->terms[i].stops_alone;
    for (size_t i = 0; 2 * lone > stops && i < count; i++)
        findings->terms[i].stops_alone = false;
    return GRAPH_OK;
}

/* Marks the transitions that the claim is about, and gives whether it holds at the start too. */
static bool mark(const struct graph_terms *terms, enum graph_fault_kind kind, uint32_t anchor, uint32_t *marks)
{
    const struct graph_lts *lts = terms->lts;
    for (uint32_t i = 0; i < lts->transition_count; i++)
        marks[i] = anchor == (kind == GRAPH_CONFLICT         ? i
                              : kind == GRAPH_LOCAL_DEADLOCK ? lts->targets[i]
                                                             : graph_mode_of(terms, lts->targets[i]));
    return kind != GRAPH_CONFLICT &&
           anchor == (kind == GRAPH_LOCAL_DEADLOCK ? lts->initial : graph_mode_of(terms, lts->initial));
}

static enum graph_status refute(struct graph_watch *watch, struct graph_fault *fault, bool at_start)
{
    static const enum graph_claim_kind claims[] = {[GRAPH_DEADLOCK] = CLAIM_NO_DEADLOCK,
                                                   [GRAPH_LIVELOCK] = CLAIM_NO_LIVELOCK,
                                                   [GRAPH_STATE_DEADLOCK] = CLAIM_NOT_TAKEN,
                                                   [GRAPH_LOCAL_DEADLOCK] = CLAIM_NOT_TRAPPED,
                                                   [GRAPH_CONFLICT] = CLAIM_NOT_TAKEN};
    GRAPH_TRY(graph_watch_claim(watch, claims[fault->kind], at_start));
    GRAPH_TRY(graph_watch_decide(watch, 0));
    return graph_watch_take_run(watch, 0, &fault->evidence);
}

static enum graph_status trace(struct graph_context *context, const struct graph_findings *findings, size_t index)
{
    struct graph_fault *fault = &findings->audit->faults.items[index];
    uint32_t *marks = NULL;
    bool at_start = false;
    if (fault->component != GRAPH_NONE) {
        const struct graph_terms *terms = &findings->terms[fault->component];
        GRAPH_TRY(GRAPH_NEW(context, marks, terms->lts->transition_count));
        at_start = mark(terms, fault->kind, findings->anchors.items[index], marks);
    }

    struct graph_watch watch = {context, findings->facts, fault->component, marks, .wants_runs = true};
    enum graph_status status = refute(&watch, fault, at_start);
    graph_watch_release(&watch);
    graph_free(marks);
    return status;
}

static bool is_stuck_at_start(const struct graph_findings *findings, size_t index)
{
    const struct graph_fault *fault = &findings->audit->faults.items[index];
    if (fault->kind != GRAPH_STATE_DEADLOCK)
        return false;
    const struct graph_terms *terms = &findings->terms[fault->component];
    return findings->anchors.items[index] == graph_mode_of(terms, terms->lts->initial);
}

enum graph_status graph_trace_findings(struct graph_context *context, struct graph_findings *findings)
{
    struct graph_fault *faults = findings->audit->faults.items;
    size_t indices[GRAPH_MAX_AUDIT_TRACES] = {0};
    size_t count = 0;
    for (size_t index = 0; index < findings->audit->faults.count && count < GRAPH_MAX_AUDIT_TRACES; index++) {
        if (faults[index].cause != index || faults[index].kind > GRAPH_CONFLICT)
            continue;
        indices[count++] = index;
        if (is_stuck_at_start(findings, index))
            GRAPH_TRY(GRAPH_NEW(context, faults[index].evidence, 1));
    }

    enum graph_status status = graph_trace_nearest(context, findings, indices, count);
    for (size_t i = 0; i < count && (status == GRAPH_OK || (graph_is_budget(status) && status != GRAPH_TIMEOUT)); i++)
        status = faults[indices[i]].evidence ? GRAPH_OK : trace(context, findings, indices[i]);
    return graph_is_budget(status) ? GRAPH_OK : status;
}
