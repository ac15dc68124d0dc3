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
#define BATCHES 1000
#define RIDDLE 10
#define SEARCHED_PRODUCT 20000
#define LARGE_PRODUCT 100000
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
        struct graph_composition composition = {
            .network = network,
            .strategy = GRAPH_STRATEGY_FLAT,
            .goal = {.equivalence = {.strong = strong, .divergence = true}, .minimal = true}};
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

/* Adds a property that expects its verdict on the product, from a twin where there is one that can take its size. */
static void add_property(struct graph_context *context, uint64_t *seed, const struct graph_lts *product, bool large,
                         struct graph_properties *properties)
{
    struct graph_property_options options = {.logic = GRAPH_LOGIC_CTL, .traces = GRAPH_TRACES_DEFAULT};
    struct temporal formula;
    struct modal modal;
    bool holds = false;
    uint32_t family = random_below(seed, 8);
    if (family == 0) {
        random_ctl(seed, &formula);
        holds = !large && reference_ctl(context, &formula, product);
    } else if (family == 1) {
        options.logic = GRAPH_LOGIC_MCL;
        random_modal(seed, options.logic, &modal);
        holds = !large && reference_modal(context, &modal, product);
    } else if (family < 4) {
        options = (struct graph_property_options){.logic = GRAPH_LOGIC_LTL,
                                                  .traces = family == 2 ? GRAPH_TRACES_INFINITE : GRAPH_TRACES_MAXIMAL};
        random_ltl(seed, &formula);
        holds = !large && reference_ltl(context, &formula, product, options.traces);
    } else {
        write_universal(seed, 3, &(char *){formula.text});
    }

    MUST(context,
         graph_properties_parse(context, "random", family == 1 ? modal.text : formula.text, &options, properties));
    struct graph_property *property = &properties->items[properties->count - 1];
    if (large || family >= 4)
        MUST(context, graph_decide(context, property, product->labels, product, &holds));
    property->expected = holds ? GRAPH_TRUE : GRAPH_FALSE;
}

/* It takes its third label only RIDDLE steps after its first, so it has 2^RIDDLE sets of states. */
static struct graph_lts *riddle(struct graph_context *context)
{
    struct graph_transition steps[2 * RIDDLE + 2] = {{0, 1, 0}, {0, 2, 0}, {0, 1, 1}, {RIDDLE, 3, 0}};
    for (uint32_t i = 2; i < 2 * RIDDLE; i++)
        steps[i + 2] = (struct graph_transition){i / 2, 1 + i % 2, i / 2 + 1};

    struct graph_lts *lts = NULL;
    MUST(context, graph_lts_from_transitions(context, RIDDLE + 1, 4, steps, 2 * RIDDLE + 2, &lts));
    return lts;
}

static void an_allowance_lets_a_reduction_finish(void **state)
{
    struct graph_context *context = *state;
    struct graph_lts *lts = riddle(context);
    for (uint64_t allowance = 0; allowance <= 100000; allowance += 100000) {
        struct graph_viewpoint viewpoint = {GRAPH_DETAIL_TRACES, (bool[LABELS]){0}, allowance};
        struct graph_exertion exertion = {0};
        struct graph_lts *reduced = NULL;
        MUST(context, graph_reduce_linear(context, lts, viewpoint, &exertion, &reduced));
        assert_int_equal(exertion.unfinished, allowance == 0);
        assert_int_equal(reduced->state_count, RIDDLE + 1);
        graph_lts_free(reduced);
    }
    graph_lts_free(lts);
}

/* Two riddles go beside the components, and one shares a label with the first of them. */
static struct graph_network *large_network(struct graph_context *context, uint64_t *seed)
{
    struct graph_network *network = random_network(context, seed, 5);
    struct graph_lts *lts = riddle(context);
    for (int copy = 0; copy < 2; copy++) {
        uint32_t component = (uint32_t)network->components.count;
        MUST(context, graph_network_add_component(context, network, lts, "riddle"));
        for (uint32_t label = 1; label < lts->label_count; label++) {
            size_t alone = copy || label < 3;
            struct graph_move moves[] = {{0, 1}, {component, label}};
            MUST(context, graph_network_add_rule(context, network, moves + alone, 2 - alone, label));
        }
    }
    graph_lts_free(lts);
    return network;
}

struct tally {
    unsigned decided[GRAPH_TRUE + 1]; /* by the linear strategy, by verdict */
    unsigned lifted;                  /* runs, where the product is too large to be searched for them */
};

static void check_batch(struct graph_context *context, uint64_t round, bool large, struct tally *tally)
{
    uint64_t seed = round;
    struct graph_network *network = large ? large_network(context, &seed) : random_network(context, &seed, 4);
    struct graph_lts *product = large ? NULL : reference_product(context, network);
    if (large)
        MUST(context, graph_flatten(context, network, LARGE_PRODUCT, NULL, &product));
    struct graph_properties properties = {0};
    while (product && properties.count < (large ? BATCH / 4 : BATCH))
        add_property(context, &seed, product, large, &properties);

    for (int linear = 0; product && linear < 2; linear++) {
        struct graph_check_options options = {.strategy = linear ? GRAPH_STRATEGY_LINEAR : GRAPH_STRATEGY_INTERFACES};
        options.evidence = large ? GRAPH_COUNTEREXAMPLES : GRAPH_NO_EVIDENCE;
        struct graph_outcome *outcomes = NULL;
        MUST(context, graph_check(context, network, &properties, &options, &outcomes));
        for (size_t i = 0; i < properties.count; i++) {
            if (outcomes[i].evidence) {
                MUST(context, graph_trace_verify(context, network, &outcomes[i].evidence->trace));
                tally->lifted += graph_lts_size(product) > SEARCHED_PRODUCT;
            }
            tally->decided[outcomes[i].verdict] += (unsigned)linear;
            if (outcomes[i].verdict != properties.items[i].expected && (!linear || outcomes[i].verdict))
                fail_msg("seed %" PRIu64 ", %s: %s", round, graph_strategy_names[options.strategy],
                         properties.items[i].text);
        }
        graph_outcomes_free(outcomes, properties.count);
    }
    graph_properties_release(&properties);
    graph_lts_free(product);
    graph_network_free(network);
}

static void verdicts_are_those_of_the_twins(void **state)
{
    struct tally tally = {0};
    for (uint64_t round = 0; round < BATCHES; round++)
        check_batch(*state, round, false, &tally);
    assert_true(tally.decided[GRAPH_TRUE] > BATCHES * BATCH / 5 && tally.decided[GRAPH_FALSE] > BATCHES * BATCH / 8);
}

static void counterexamples_of_large_networks_replay(void **state)
{
    struct tally tally = {0};
    for (uint64_t round = 0; round < 100; round++)
        check_batch(*state, round, true, &tally);
    assert_true(tally.lifted > 20);
}

int main(void)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(semi_composition_is_that_of_its_twin, context),
        cmocka_unit_test_prestate(restriction_keeps_the_quotient, context),
        cmocka_unit_test_prestate(verdicts_are_those_of_the_twins, context),
        cmocka_unit_test_prestate(an_allowance_lets_a_reduction_finish, context),
        cmocka_unit_test_prestate(counterexamples_of_large_networks_replay, context),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    graph_context_free(context);
    return failures;
}
