/* The default gives the methods turns under growing budgets, and each goes on from what the others have found. */
#include "audit/findings.h"

#define FIRST_BUDGET ((uint64_t)1 << 20)
#define BUDGET_GROWTH 4
#define COMPONENTS_PER_SHARE 32

const char *const graph_fault_names[] = {"deadlock",     "livelock",          "state-deadlock",    "local-deadlock",
                                         "conflict",     "unreachable-state", "unused-transition", "unused-assignment",
                                         "unused-label", "unused-variable",   "unused-parameter",  NULL};
const char *const graph_audit_method_names[] = {"default", "compositional", "symbolic", "flat", NULL};

static const struct method {
    enum graph_audit_method name;
    graph_auditor *run;
} methods[] = {
    {GRAPH_AUDIT_FLAT, graph_audit_flat},
    {GRAPH_AUDIT_SYMBOLIC, graph_audit_symbolically},
    {GRAPH_AUDIT_COMPOSITIONAL, graph_audit_by_parts},
};

enum {
    METHOD_COUNT = sizeof methods / sizeof *methods
};

static enum graph_status copy_text(struct graph_context *context, const char *text, char **copy)
{
    *copy = text ? graph_copy_text(context, text, strlen(text)) : NULL;
    return text && !*copy ? GRAPH_OUT_OF_MEMORY : GRAPH_OK;
}

enum graph_status graph_audit_add(struct graph_context *context, struct graph_audit *audit,
                                  const struct graph_fault *fault)
{
    GRAPH_TRY(GRAPH_PUSH(context, audit->faults,
                         (struct graph_fault){.kind = fault->kind,
                                              .component = fault->component,
                                              .cause = audit->faults.count,
                                              .possible = fault->possible,
                                              .harmless = fault->harmless}));
    struct graph_fault *copy = &audit->faults.items[audit->faults.count - 1];
    GRAPH_TRY(copy_text(context, fault->subject, &copy->subject));
    GRAPH_TRY(copy_text(context, fault->place, &copy->place));
    return copy_text(context, fault->text, &copy->text);
}

void graph_audit_release(struct graph_audit *audit)
{
    for (struct graph_fault *fault = audit->faults.items; fault < audit->faults.items + audit->faults.count; fault++) {
        graph_free(fault->subject);
        graph_free(fault->place);
        graph_free(fault->text);
        graph_evidence_free(fault->evidence);
    }
    for (size_t i = 0; i < audit->open.count; i++)
        graph_free(audit->open.items[i]);
    graph_free(audit->faults.items);
    graph_free((void *)audit->open.items);
    *audit = (struct graph_audit){0};
}

/* The compositional method spends the budget on each of its questions, so its turn grows with the components. So does
 * that of the diagrams, which answer all at once. */
static uint64_t share_of(const struct method *method, const struct graph_facts *facts, uint64_t budget)
{
    size_t shares = 1 + facts->network->components.count / COMPONENTS_PER_SHARE;
    return method->name == GRAPH_AUDIT_SYMBOLIC ? budget * shares : budget;
}

/* A method that is past the memory drops out. Once the budget is past what any machine holds, each has a last turn. */
static enum graph_status establish(struct graph_context *context, struct graph_findings *findings)
{
    struct graph_facts *facts = findings->facts;
    enum graph_audit_method asked = findings->options->method;
    if (asked == GRAPH_AUDIT_DEFAULT && facts->network->components.count == 1)
        asked = GRAPH_AUDIT_FLAT;

    bool retired[METHOD_COUNT] = {false};
    size_t left = METHOD_COUNT;
    for (uint64_t budget = asked == GRAPH_AUDIT_DEFAULT ? FIRST_BUDGET : 0; left > 0; budget *= BUDGET_GROWTH) {
        budget = budget > GRAPH_MAX_TRANSITIONS || left == 1 ? 0 : budget;
        for (size_t i = 0; i < METHOD_COUNT; i++) {
            enum graph_status status = GRAPH_OK;
            if (retired[i])
                continue;
            if (asked == GRAPH_AUDIT_DEFAULT || asked == methods[i].name) {
                findings->audit->method = methods[i].name;
                status = methods[i].run(context, facts, share_of(&methods[i], facts, budget));
            }
            if (status == GRAPH_TIMEOUT || (status == GRAPH_OK && graph_facts_are_complete(facts)))
                return GRAPH_OK;
            if (!graph_is_budget(status))
                GRAPH_TRY(status);
            retired[i] = status != GRAPH_OK || budget == 0;
            left -= retired[i];
        }
    }
    return GRAPH_OK;
}

typedef enum graph_status stage(struct graph_context *context, struct graph_findings *findings);

/* Gives a stage the time of the options. */
static enum graph_status run_timed(stage *run, struct graph_findings *findings)
{
    struct graph_context *timed = graph_context_branch(findings->context, findings->options->timeout);
    return timed ? graph_context_join(findings->context, timed, run(timed, findings)) : GRAPH_OUT_OF_MEMORY;
}

static enum graph_status run_stages(struct graph_findings *findings)
{
    GRAPH_TRY(run_timed(establish, findings));
    GRAPH_TRY(graph_list_findings(findings));
    GRAPH_TRY(run_timed(graph_find_lone_stops, findings));
    GRAPH_TRY(graph_group_findings(findings));
    return findings->options->traces ? run_timed(graph_trace_findings, findings) : GRAPH_OK;
}

enum graph_status graph_audit(struct graph_context *context, const struct graph_network *network,
                              const struct graph_audit_options *options, struct graph_audit *audit)
{
    if (network->history.relations && !options->as_is)
        return graph_fail(
            context, GRAPH_REFUSED,
            "the model was reduced, which drops dead parts and may drop deadlocks and livelocks; audit it "
            "before that, or ask about it as it now is with --as-is");

    struct graph_facts facts;
    struct graph_audit found = {0};
    struct graph_findings findings = {.context = context, .options = options, .facts = &facts, .audit = &found};
    enum graph_status status = graph_facts_init(context, network, &facts);
    if (status == GRAPH_OK)
        status = run_stages(&findings);

    for (size_t i = 0; status == GRAPH_OK && i < audit->faults.count; i++)
        status = graph_audit_add(context, &found, &audit->faults.items[i]);
    graph_audit_release(status == GRAPH_OK ? audit : &found);
    if (status == GRAPH_OK)
        *audit = found;
    graph_findings_release(&findings);
    graph_facts_release(&facts);
    return status;
}
