/* What is decided on a part of a system is true of all of it: on any sample of its states, and on any abstraction that
 * refinement comes to. Each test also counts that a real part decided often enough. */
#include "reference/product.h"
#include "reference/questions.h"
#include "search/confluence.h"
#include "search/sample.h"
#include "search/walk.h"
#include "verify/assume.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define BATCH 10
#define SEEDS TRIALS(800)
#define MOST_STATES 80 /* that the slow twins take in good time */

struct trial {
    struct graph_context *context;
    uint64_t first_seed;
    uint64_t seed;
    struct graph_inquiry inquiry;
    uint32_t state_count;
    size_t partly[GRAPH_TRUE + 1]; /* by verdict: how often a real part gave it */
};

/* Each state has one or two steps with different labels, so a partner often comes late, and steps often commute. */
static void thin_out(struct trial *trial, struct graph_lts **component)
{
    enum {
        STATES = 4
    };
    uint32_t visible = (*component)->label_count - 1;
    struct graph_transition steps[2 * STATES];
    size_t count = 0;
    for (uint32_t state = 0; state < STATES; state++) {
        uint32_t label = random_below(&trial->seed, visible);
        steps[count++] = (struct graph_transition){state, 1 + label, (state + 1) % STATES};
        if (random_below(&trial->seed, 2))
            steps[count++] =
                (struct graph_transition){state, 1 + (label + 1) % visible, random_below(&trial->seed, STATES)};
    }

    struct graph_lts *thin = NULL;
    MUST(trial->context, graph_lts_from_transitions(trial->context, STATES, visible + 1, steps, count, &thin));
    thin->labels = graph_labels_share((*component)->labels);
    graph_lts_free(*component);
    *component = thin;
}

/* Many of the visible rules are hidden, so that some components are far from every action. */
static struct graph_network *random_model(struct trial *trial)
{
    struct graph_network *network = random_network(trial->context, &trial->seed, 5);
    for (size_t i = 0; trial->first_seed % 2 && i < network->components.count; i++)
        thin_out(trial, &network->components.items[i].lts);
    for (size_t i = 0; i < network->rules.count; i++)
        if (network->moves.items[network->rules.items[i].first + network->rules.items[i].count - 1].component >
            trial->first_seed % 3)
            network->rules.items[i].result = GRAPH_TAU;
    return network;
}

static void judge(struct trial *trial, struct graph_finding *finding, bool partly)
{
    const struct graph_property *property = trial->inquiry.property;
    if (finding->verdict != GRAPH_UNKNOWN && finding->verdict != property->expected)
        fail_msg("seed %llu: %s is %s", (unsigned long long)trial->first_seed, property->text,
                 graph_verdict_names[property->expected]);
    if (finding->has_run && graph_trace_verify(trial->context, trial->inquiry.network, &finding->run) != GRAPH_OK)
        fail_msg("seed %llu: %s", (unsigned long long)trial->first_seed, graph_message(trial->context));
    if (finding->verdict == GRAPH_FALSE && property->logic == GRAPH_LOGIC_LTL)
        assert_true(finding->has_run);

    trial->partly[finding->verdict] += partly;
    graph_finding_release(finding);
}

static void try_sample(struct trial *trial)
{
    struct graph_sample sample = {.context = trial->context, .inquiry = &trial->inquiry};
    struct graph_finding finding = {0};
    MUST(trial->context, graph_sample_init(&sample));
    size_t stride = sample.stepper.words + 1;
    for (uint32_t tries = random_below(&trial->seed, 2 * trial->state_count); tries > 0; tries--) {
        uint32_t state = random_below(&trial->seed, sample.states.count);
        MUST(trial->context, graph_sample_expand(&sample, graph_states_vector(&sample.states, state), &sample.steps));
        if (sample.steps.count == 0)
            continue;
        size_t step = random_below(&trial->seed, (uint32_t)(sample.steps.count / stride));
        MUST(trial->context, graph_sample_add(&sample, sample.steps.items + step * stride + 1, &state));
    }

    MUST(trial->context, graph_sample_decide(&sample, &finding));
    if (sample.states.count == trial->state_count)
        assert_int_not_equal(finding.verdict, GRAPH_UNKNOWN);
    judge(trial, &finding, sample.states.count < trial->state_count);
    graph_sample_release(&sample);
}

/* With budget enough, it decides all. */
static void try_walk(struct trial *trial)
{
    struct graph_finding finding = {0};
    MUST(trial->context, graph_walk(trial->context, &trial->inquiry, &finding));
    if (finding.verdict == GRAPH_UNKNOWN)
        fail_msg("seed %llu: no verdict on %s", (unsigned long long)trial->first_seed, trial->inquiry.property->text);
    judge(trial, &finding, finding.states < trial->state_count);
}

/* Its graph is a real part if it skipped a state, or ended at its budget. */
static void try_confluence(struct trial *trial)
{
    struct graph_finding finding = {0};
    if (random_below(&trial->seed, 3) == 0)
        trial->inquiry.budget = random_below(&trial->seed, 400);
    MUST(trial->context, graph_search_confluence(trial->context, &trial->inquiry, &finding));
    assert_true(finding.verdict != GRAPH_UNKNOWN || finding.futile || trial->inquiry.budget < UINT32_MAX);
    judge(trial, &finding, strtoul(finding.remark, NULL, 10) > 0);
}

static void try_assume(struct trial *trial)
{
    struct graph_finding finding = {0};
    MUST(trial->context, graph_assume(trial->context, &trial->inquiry, &finding));
    assert_int_not_equal(finding.verdict, GRAPH_FALSE);
    assert_true(finding.verdict == GRAPH_TRUE || finding.futile);

    size_t kept = strtoul(finding.remark + strcspn(finding.remark, "0123456789"), NULL, 10);
    judge(trial, &finding, kept < trial->inquiry.network->components.count);
}

static void try_network(struct trial *trial, enum family family, void (*method)(struct trial *trial))
{
    struct graph_context *context = trial->context;
    struct graph_network *network = random_model(trial);
    struct graph_lts *product = reference_product(context, network);
    struct graph_properties properties = {0};
    trial->state_count = product->state_count;
    for (size_t index = 0; index < BATCH && product->state_count <= MOST_STATES; index++) {
        struct graph_needs needs;
        random_question(context, &trial->seed, family, product, &properties);
        MUST(context, graph_needs_init(context, &properties.items[index], network->labels, &needs));
        trial->inquiry =
            (struct graph_inquiry){&properties.items[index], network->labels, &needs, network, UINT32_MAX, true};
        method(trial);
        graph_needs_release(&needs);
    }
    graph_properties_release(&properties);
    graph_lts_free(product);
    graph_network_free(network);
}

static void try_families(void (*method)(struct trial *trial), bool refutes)
{
    static const enum family families[] = {CTL, LTL_INFINITE, LTL_MAXIMAL, FIXPOINTS, REGULAR_MCL, LTL_FAIR};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        struct trial trial = {.context = graph_context_new(&(struct graph_settings){.threads = 1})};
        for (trial.first_seed = i * SEEDS; trial.first_seed < (i + 1) * SEEDS; trial.first_seed++) {
            trial.seed = trial.first_seed;
            try_network(&trial, families[i], method);
        }
        assert_true(trial.partly[GRAPH_TRUE] > SEEDS / 20);
        assert_true(!refutes || trial.partly[GRAPH_FALSE] > SEEDS / 20);
        graph_context_free(trial.context);
    }
}

static void any_sample_is_right(void **state)
{
    (void)state;
    try_families(try_sample, true);
}

static void walks_are_right_and_come_to_an_end(void **state)
{
    (void)state;
    try_families(try_walk, true);
}

static void abstractions_prove_only_what_holds(void **state)
{
    (void)state;
    try_families(try_assume, false);
}

static void steps_that_commute_change_no_verdict(void **state)
{
    (void)state;
    try_families(try_confluence, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sample_is_right),
        cmocka_unit_test(walks_are_right_and_come_to_an_end),
        cmocka_unit_test(steps_that_commute_change_no_verdict),
        cmocka_unit_test(abstractions_prove_only_what_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
