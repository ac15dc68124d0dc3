/* Semi-composition against its slow twin, on random networks. */
#include "network/product.h"
#include "network/restrict.h"
#include "reference/bisimulation.h"
#include "reference/product.h"
#include "reference/random.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LABELS 5
#define TWIN_STATES 40

static const bool all_strong[LABELS] = {true, true, true, true, true};

static struct graph_lts *semi_composed(struct graph_context *context, const struct graph_network *network,
                                       struct graph_restriction *restriction)
{
    struct graph_lts *lts = NULL;
    struct graph_lts *reachable = NULL;
    MUST(context, graph_semi_compose(context, network, restriction, &lts));
    if (!lts)
        return NULL;

    if (restriction->kept == 1)
        assert_int_equal(lts->state_count, network->components.items[0].lts->state_count);
    lts->labels = graph_labels_share(network->labels);
    MUST(context, graph_lts_reachable(context, lts, &reachable));
    graph_lts_free(lts);
    return reachable;
}

static void semi_composition_is_that_of_its_twin(void **state)
{
    struct graph_context *context = *state;
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        struct graph_network *network = random_network(context, &seed, 4);
        struct graph_restriction restriction = {.kept = 1 + random_below(&seed, (uint32_t)network->components.count),
                                                .label_count = LABELS,
                                                .cap = GRAPH_NO_CAP};
        struct graph_lts *wanted = reference_semi_composition(context, network, restriction.kept);
        struct graph_lts *found = semi_composed(context, network, &restriction);
        if (found->state_count != wanted->state_count || found->transition_count != wanted->transition_count ||
            (found->state_count <= TWIN_STATES &&
             !reference_equivalent(context, found, wanted, (struct reference_relation){all_strong, true})))
            fail_msg("seed %" PRIu64, round);

        restriction.cap = restriction.work - 1;
        assert_null(semi_composed(context, network, &restriction));
        graph_lts_free(found);
        graph_lts_free(wanted);
        graph_network_free(network);
    }
}

int main(void)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(semi_composition_is_that_of_its_twin, context),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    graph_context_free(context);
    return failures;
}
