/* Decision diagrams give the counts and the verdicts of the flat product, and end cleanly at each kind of budget. */
#include "base/parallel.h"
#include "reference/product.h"
#include "reference/questions.h"
#include "search/walk.h"
#include "symbolic/count.h"
#include "symbolic/decide.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define SEEDS 200
#define BATCH 6
#define MOST_STATES 80 /* that the slow twins take in good time */
#define THREADS 4

static uint64_t count_of(struct graph_context *context, const struct graph_network *network)
{
    char *digits = NULL;
    MUST(context, graph_count_symbolically(context, network, NULL, NULL, &digits));
    uint64_t count = strtoull(digits, NULL, 10);
    graph_free(digits);
    return count;
}

static enum graph_status count_seed(void *data, size_t task, unsigned worker)
{
    (void)worker;
    struct graph_context *context = data;
    uint64_t seed = task;
    struct graph_network *network = random_network(context, &seed, 6);
    struct graph_lts *product = reference_product(context, network);
    bool agrees = count_of(context, network) == product->state_count;
    graph_lts_free(product);
    graph_network_free(network);
    return agrees ? GRAPH_OK : graph_fail(context, GRAPH_BAD_INPUT, "seed %zu", task);
}

static void counts_are_right_from_several_threads(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = THREADS});
    MUST(context, graph_parallel(context, (size_t)5 * SEEDS, count_seed, context));
    graph_context_free(context);
}

struct tally {
    size_t runs;
    size_t whole_runs; /* that the whole product gives */
};

static void ask(struct graph_context *context, const struct graph_inquiry *inquiry, uint64_t seed, struct tally *tally)
{
    struct graph_finding finding = {0};
    MUST(context, graph_decide_symbolically(context, inquiry, &finding));
    if (finding.verdict != inquiry->property->expected)
        fail_msg("seed %llu: %s is %s", (unsigned long long)seed, inquiry->property->text,
                 graph_verdict_names[inquiry->property->expected]);
    if (finding.has_run)
        MUST(context, graph_trace_verify(context, inquiry->network, &finding.run));
    tally->runs += finding.has_run && !finding.partial;
    graph_finding_release(&finding);

    MUST(context, graph_walk(context, inquiry, &finding));
    tally->whole_runs += finding.has_run && !finding.partial;
    graph_finding_release(&finding);
}

static void try_network(struct graph_context *context, uint64_t first_seed, enum family family, struct tally *tally)
{
    uint64_t seed = first_seed;
    struct graph_network *network = random_network(context, &seed, 5);
    struct graph_lts *product = reference_product(context, network);
    struct graph_properties properties = {0};
    for (size_t index = 0; index < BATCH && product->state_count <= MOST_STATES; index++) {
        struct graph_needs needs;
        random_question(context, &seed, family, product, &properties);
        MUST(context, graph_needs_init(context, &properties.items[index], network->labels, &needs));
        ask(context,
            &(struct graph_inquiry){&properties.items[index], network->labels, &needs, network, UINT32_MAX, true},
            first_seed, tally);
        graph_needs_release(&needs);
    }
    graph_properties_release(&properties);
    graph_lts_free(product);
    graph_network_free(network);
}

static void verdicts_are_right_and_have_runs(void **state)
{
    (void)state;
    static const enum family families[] = {CTL, FIXPOINTS, REGULAR_MCL, REGULAR_MCF, MCL};
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        struct tally tally = {0};
        for (uint64_t seed = i * SEEDS; seed < (i + 1) * SEEDS; seed++)
            try_network(context, seed, families[i], &tally);
        assert_in_range(tally.runs, 1 + tally.whole_runs * 9 / 10, SEEDS * BATCH);
    }
    graph_context_free(context);
}

/* One component of random steps. */
static struct graph_network *tangle(struct graph_context *context, uint64_t *states)
{
    enum {
        STATES = 20000
    };
    uint64_t seed = 1;
    struct graph_transition *steps = NULL;
    MUST(context, GRAPH_NEW(context, steps, (size_t)2 * STATES));
    for (uint32_t i = 0; i < 2 * STATES; i++)
        steps[i] = (struct graph_transition){i / 2, GRAPH_TAU, random_below(&seed, STATES)};

    struct graph_lts *lts = NULL;
    struct graph_lts *reachable = NULL;
    struct graph_network *network = NULL;
    MUST(context, graph_lts_from_transitions(context, STATES, 1, steps, (size_t)2 * STATES, &lts));
    MUST(context, graph_lts_reachable(context, lts, &reachable));
    MUST(context, graph_network_new(context, &network));
    MUST(context, graph_network_add_component(context, network, lts, "tangle"));
    *states = reachable->state_count;
    graph_lts_free(reachable);
    graph_lts_free(lts);
    graph_free(steps);
    return network;
}

static bool cancel(void *data)
{
    graph_cancel(data);
    return false;
}

static void fails_with(const struct graph_network *network, struct graph_settings settings, enum graph_status status)
{
    char *digits = NULL;
    struct graph_context *context = graph_context_new(&settings);
    assert_int_equal(
        graph_count_symbolically(context, network, status == GRAPH_CANCELLED ? cancel : NULL, context, &digits),
        status);
    assert_null(digits);
    assert_true(!settings.max_memory || graph_peak_memory(context) <= settings.max_memory);
    graph_context_free(context);
}

static void it_works_again_after_each_budget(void **state)
{
    (void)state;
    uint64_t states = 0;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    struct graph_network *network = tangle(context, &states);
    for (size_t bytes = 1 << 16; bytes < 1 << 20; bytes += bytes / 4)
        fails_with(network, (struct graph_settings){.max_memory = bytes}, GRAPH_OUT_OF_MEMORY);
    fails_with(network, (struct graph_settings){.timeout = 1e-3}, GRAPH_TIMEOUT);
    fails_with(network, (struct graph_settings){0}, GRAPH_CANCELLED);
    assert_int_equal(count_of(context, network), states);
    graph_network_free(network);
    graph_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_right_from_several_threads),
        cmocka_unit_test(verdicts_are_right_and_have_runs),
        cmocka_unit_test(it_works_again_after_each_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
