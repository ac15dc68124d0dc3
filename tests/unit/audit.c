/* On random networks, with and without sources, every method gives just the findings of the slow twin, in one order and
 * in the same groups, and each trace leads to its finding. */
#include "reference/audit.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define SEEDS TRIALS(5000)
#define TEXT_SIZE 128

static const enum graph_audit_method methods[] = {GRAPH_AUDIT_FLAT, GRAPH_AUDIT_COMPOSITIONAL, GRAPH_AUDIT_SYMBOLIC,
                                                  GRAPH_AUDIT_DEFAULT};

struct trial {
    uint64_t seed;
    struct reference_audit twin;
    size_t found[GRAPH_FAULT_KIND_COUNT];
    size_t traced[GRAPH_FAULT_KIND_COUNT];
    size_t grouped;
};

static const struct graph_lts *lts_of(const struct trial *trial, const struct graph_fault *fault)
{
    return trial->twin.network->components.items[fault->component].lts;
}

static void compare(struct trial *trial, const struct graph_audit *audit)
{
    struct graph_interner distinct = {0};
    assert_int_equal(audit->open.count, 0);
    for (const struct graph_fault *fault = audit->faults.items; fault < audit->faults.items + audit->faults.count;
         fault++) {
        char text[TEXT_SIZE];
        bool named = fault->subject && !(fault->kind == GRAPH_CONFLICT && lts_of(trial, fault)->source);
        size_t length = (size_t)snprintf(text, sizeof text, "%s %d %s", graph_fault_names[fault->kind],
                                         (int)fault->component, named ? fault->subject : "");
        if (graph_interner_find(&trial->twin.findings, text, length) == GRAPH_NONE)
            fail_msg("seed %llu, %s: there is no %s", (unsigned long long)trial->seed,
                     graph_audit_method_names[audit->method], text);

        uint32_t number = 0;
        MUST(trial->twin.context, graph_intern(trial->twin.context, &distinct, text, length, &number));
        assert_true(!named || number + 1 == graph_interner_count(&distinct));
        assert_true(fault->cause == (size_t)(fault - audit->faults.items) || fault->cause == fault[-1].cause);
        trial->found[fault->kind]++;
        trial->grouped += fault->cause != (size_t)(fault - audit->faults.items);
    }
    if (graph_interner_count(&distinct) != graph_interner_count(&trial->twin.findings))
        fail_msg("seed %llu, %s: a finding is missed", (unsigned long long)trial->seed,
                 graph_audit_method_names[audit->method]);
    graph_interner_release(&distinct);
}

static bool leads_to(const struct trial *trial, const struct graph_fault *fault)
{
    const struct graph_network *network = trial->twin.network;
    const struct graph_trace *trace = &fault->evidence->trace;
    uint32_t vector[AUDIT_MAX_COMPONENTS] = {0};
    for (size_t i = 0; i < network->components.count; i++)
        vector[i] = network->components.items[i].lts->initial;
    for (size_t i = 0; i < trace->moves.count; i++)
        vector[trace->moves.items[i].component] = trace->moves.items[i].transition.target;

    if (fault->kind == GRAPH_DEADLOCK)
        return trace->ending == GRAPH_ENDS_STUCK;
    if (fault->kind == GRAPH_LOCAL_DEADLOCK)
        return reference_is_trapped(&trial->twin, graph_interner_find(&trial->twin.states, vector, sizeof vector),
                                    fault->component);
    if (fault->kind == GRAPH_STATE_DEADLOCK) {
        const struct graph_source *source = lts_of(trial, fault)->source;
        uint32_t state = vector[fault->component];
        return (source ? source->mode_of.items[state] : state) == (uint32_t)(fault->subject[0] - '0');
    }
    for (size_t i = trace->cycle; fault->kind == GRAPH_LIVELOCK && i < trace->steps.count; i++)
        if (trace->steps.items[i].label != GRAPH_TAU)
            return false;
    return fault->kind == GRAPH_LIVELOCK ? trace->ending == GRAPH_ENDS_IN_CYCLE : trace->steps.count > 0;
}

static void check_traces(struct trial *trial, const struct graph_audit *audit)
{
    for (size_t index = 0; index < audit->faults.count; index++) {
        const struct graph_fault *fault = &audit->faults.items[index];
        assert_int_equal(fault->evidence != NULL, fault->cause == index && fault->kind <= GRAPH_CONFLICT);
        if (!fault->evidence)
            continue;

        MUST(trial->twin.context,
             graph_trace_verify(trial->twin.context, trial->twin.network, &fault->evidence->trace));
        if (!leads_to(trial, fault))
            fail_msg("seed %llu: the trace of a %s is wrong", (unsigned long long)trial->seed,
                     graph_fault_names[fault->kind]);
        trial->traced[fault->kind]++;
    }
}

static void try_seed(struct graph_context *context, struct trial *trial)
{
    uint64_t seed = trial->seed;
    struct graph_network *network = random_network(context, &seed, 4);
    for (size_t i = 0; trial->seed % 2 && i < network->components.count; i++)
        if (random_below(&seed, 3))
            random_source(context, &seed, network->components.items[i].lts);
    trial->twin = (struct reference_audit){.context = context, .network = network};
    reference_audit(&trial->twin);

    struct graph_audit first = {0};
    MUST(context, graph_audit(context, network, &(struct graph_audit_options){.traces = true}, &first));
    check_traces(trial, &first);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        struct graph_audit audit = {0};
        MUST(context, graph_audit(context, network, &(struct graph_audit_options){.method = methods[i]}, &audit));
        compare(trial, &audit);
        assert_int_equal(audit.faults.count, first.faults.count);
        for (size_t index = 0; index < audit.faults.count; index++) {
            assert_string_equal(audit.faults.items[index].text, first.faults.items[index].text);
            assert_int_equal(audit.faults.items[index].cause, first.faults.items[index].cause);
        }
        graph_audit_release(&audit);
    }
    graph_audit_release(&first);
    reference_audit_release(&trial->twin);
    graph_network_free(network);
}

static void every_method_finds_what_the_twin_does(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    struct trial trial = {0};
    for (; trial.seed < SEEDS; trial.seed++)
        try_seed(context, &trial);

    for (enum graph_fault_kind kind = 0; kind < GRAPH_UNUSED_PARAMETER; kind++) {
        assert_true(trial.found[kind] > SEEDS / 10);
        assert_true(kind > GRAPH_CONFLICT || trial.traced[kind] > SEEDS / 100);
    }
    assert_true(trial.grouped > SEEDS);
    graph_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_method_finds_what_the_twin_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
