/* Semi-composition against its slow twin, and the strategies that cut parts down to what their neighbours allow or to
 * their runs against the flat product, on random networks in which that takes something away. */
#include "check/decide.h"
#include "network/product.h"
#include "network/restrict.h"
#include "reference/bisimulation.h"
#include "reference/modal.h"
#include "reference/product.h"
#include "reference/temporal.h"
#include "verify/compose.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LABELS 5
#define BATCH 16
#define BATCHES 2000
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

static struct graph_lts *composed(struct graph_context *context, struct graph_composition *composition)
{
    struct graph_lts *lts = NULL;
    MUST(context, graph_compose(context, composition, &lts));
    return lts;
}

/* Strong, divbranching and sharp bisimulation in turn. */
static void restriction_keeps_the_quotient(void **state)
{
    struct graph_context *context = *state;
    unsigned restricted[3] = {0};
    for (uint64_t round = 0; round < 3000; round++) {
        uint64_t seed = round;
        bool strong[LABELS];
        for (uint32_t label = 0; label < LABELS; label++)
            strong[label] = round % 3 == 0 || (round % 3 == 2 && random_below(&seed, 3) == 0);

        struct graph_network *network = random_network(context, &seed, 6);
        struct graph_composition composition = {.network = network,
                                                .strategy = GRAPH_STRATEGY_FLAT,
                                                .goal = {.equivalence = {strong, true}, .minimal = true}};
        struct graph_lts *wanted = composed(context, &composition);
        composition.strategy = GRAPH_STRATEGY_INTERFACES;
        struct graph_lts *found = composed(context, &composition);
        if (found->state_count != wanted->state_count || found->transition_count != wanted->transition_count ||
            (found->state_count <= TWIN_STATES / 2 &&
             !reference_equivalent(context, found, wanted, (struct reference_relation){strong, true})))
            fail_msg("seed %" PRIu64, round);

        restricted[round % 3] += composition.restrictions > 0;
        graph_lts_free(found);
        graph_lts_free(wanted);
        graph_network_free(network);
    }
    assert_true(restricted[0] > 300 && restricted[1] > 300 && restricted[2] > 300);
}

/* A formula of all runs, or nearly, over the results a, b and c. */
static void write_universal(uint64_t *seed, unsigned depth, char **text) // NOLINT(misc-no-recursion)
{
    static const char *const forms[] = {
        "[?]false",
        "<?>true",
        "(<?>true | <?>true)",
        "([?]false | [?]false)",
        "AG #",
        "AF <?>true",
        "A(# W <?>true)",
        "A(# U <?>true)",
        "(<?>true => #)",
        "[?]#",
        "(# & #)",
        "AG <true>true",
        "AG (<?>true => #)",
        "AG [?]#",
        "A(# U [?]false)",
        "AF #",
        "(# | #)",
        "A(# W #)",
    };
    uint32_t leaves = 4;
    uint32_t count = sizeof forms / sizeof *forms;
    for (const char *next = forms[depth ? leaves + random_below(seed, count - leaves) : random_below(seed, leaves)];
         *next; next++) {
        if (*next == '#')
            write_universal(seed, random_below(seed, depth), text);
        else
            *(*text)++ = (char)(*next == '?' ? 'a' + (int)random_below(seed, 3) : *next);
    }
    **text = 0;
}

/* Adds a property that expects its verdict on the product, from a twin where there is one. */
static void add_property(struct graph_context *context, uint64_t *seed, const struct graph_lts *product,
                         struct graph_properties *properties)
{
    struct graph_property_options options = {GRAPH_LOGIC_CTL, GRAPH_TRACES_DEFAULT};
    struct temporal formula;
    struct modal modal;
    bool holds = false;
    uint32_t family = random_below(seed, 8);
    if (family == 0) {
        random_ctl(seed, &formula);
        holds = reference_ctl(context, &formula, product);
    } else if (family == 1) {
        options.logic = GRAPH_LOGIC_MCL;
        random_modal(seed, options.logic, &modal);
        holds = reference_modal(context, &modal, product);
    } else if (family < 4) {
        options = (struct graph_property_options){GRAPH_LOGIC_LTL,
                                                  family == 2 ? GRAPH_TRACES_INFINITE : GRAPH_TRACES_MAXIMAL};
        random_ltl(seed, &formula);
        holds = reference_ltl(context, &formula, product, options.traces);
    } else {
        write_universal(seed, 3, &(char *){formula.text});
    }

    MUST(context,
         graph_properties_parse(context, "random", family == 1 ? modal.text : formula.text, &options, properties));
    struct graph_property *property = &properties->items[properties->count - 1];
    if (family >= 4)
        MUST(context, graph_decide(context, property, product->labels, product, &holds));
    property->expected = holds ? GRAPH_TRUE : GRAPH_FALSE;
}

static void check_batch(struct graph_context *context, uint64_t round, unsigned decided[static 3])
{
    uint64_t seed = round;
    struct graph_network *network = random_network(context, &seed, 4);
    struct graph_lts *product = reference_product(context, network);
    struct graph_properties properties = {0};
    while (properties.count < BATCH)
        add_property(context, &seed, product, &properties);

    for (int linear = 0; linear < 2; linear++) {
        struct graph_check_options options = {.strategy = linear ? GRAPH_STRATEGY_LINEAR : GRAPH_STRATEGY_INTERFACES};
        struct graph_outcome *outcomes = NULL;
        MUST(context, graph_check(context, network, &properties, &options, &outcomes));
        for (size_t i = 0; i < BATCH; i++) {
            decided[outcomes[i].verdict] += (unsigned)linear;
            if (outcomes[i].verdict != properties.items[i].expected && (!linear || outcomes[i].verdict))
                fail_msg("seed %" PRIu64 ", %s: %s", round, graph_strategy_names[options.strategy],
                         properties.items[i].text);
        }
        graph_outcomes_free(outcomes, BATCH);
    }
    graph_properties_release(&properties);
    graph_lts_free(product);
    graph_network_free(network);
}

static void verdicts_are_those_of_the_twins(void **state)
{
    unsigned decided[3] = {0};
    for (uint64_t round = 0; round < BATCHES; round++)
        check_batch(*state, round, decided);
    assert_true(decided[GRAPH_TRUE] > BATCHES * BATCH / 5 && decided[GRAPH_FALSE] > BATCHES * BATCH / 8);
}

int main(void)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(semi_composition_is_that_of_its_twin, context),
        cmocka_unit_test_prestate(restriction_keeps_the_quotient, context),
        cmocka_unit_test_prestate(verdicts_are_those_of_the_twins, context),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    graph_context_free(context);
    return failures;
}
