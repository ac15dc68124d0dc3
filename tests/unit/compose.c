/* Products, compositional reduction and comparison against their slow twins, on random networks. */
#include "reference/bisimulation.h"
#include "reference/product.h"
#include "reference/random.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define LABELS 5
#define TWIN_STATES 60
#define MOST_COMPONENTS 8
#define BYSTANDERS 36

static const char *const names[LABELS] = {"tau", "a", "b", "c", "d"};

/* One relation, as the library and as the twin take it. */
struct either_relation {
    struct graph_relation named;
    struct reference_relation plain;
    const char *texts[LABELS];
    bool strong[LABELS];
};

static void choose_relation(uint64_t *seed, struct either_relation *relation)
{
    enum graph_relation_kind kind = random_below(seed, 2) ? GRAPH_SHARP : random_below(seed, GRAPH_BRANCHING + 1);
    relation->named = (struct graph_relation){.kind = kind, .strong.texts = relation->texts};
    relation->plain = (struct reference_relation){relation->strong, kind != GRAPH_BRANCHING};
    for (uint32_t label = 0; label < LABELS; label++) {
        relation->strong[label] = kind == GRAPH_STRONG;
        if (kind == GRAPH_SHARP && random_below(seed, 3) == 0) {
            relation->strong[label] = true;
            relation->texts[relation->named.strong.count++] = names[label];
        }
    }
}

static struct graph_lts *minimized(struct graph_context *context, const struct graph_network *network,
                                   const struct graph_relation *relation, enum graph_strategy strategy)
{
    struct graph_network *result = NULL;
    MUST(context, graph_minimize(context, network, relation, strategy, &result));
    struct graph_lts *lts = graph_lts_share(graph_network_as_lts(result));
    graph_network_free(result);
    return lts;
}

static bool same_size(const struct graph_lts *left, const struct graph_lts *right)
{
    return left->state_count == right->state_count && left->transition_count == right->transition_count;
}

static void check_product(struct graph_context *context, const struct graph_network *network, uint64_t seed)
{
    struct graph_lts *wanted = reference_product(context, network);
    struct graph_network *product = NULL;
    char *digits = NULL;
    MUST(context, graph_product(context, network, &product));
    MUST(context, graph_count_states(context, network, &digits));
    uint64_t states = strtoull(digits, NULL, 10);
    graph_free(digits);

    const struct graph_lts *found = graph_network_as_lts(product);
    struct reference_relation strong = {(bool[LABELS]){true, true, true, true, true}, true};
    if (!same_size(found, wanted) || states != wanted->state_count ||
        (states <= TWIN_STATES && !reference_equivalent(context, found, wanted, strong)))
        fail_msg("seed %" PRIu64, seed);
    graph_network_free(product);
    graph_lts_free(wanted);
}

static void products_are_those_of_the_rules(void **state)
{
    struct graph_context *context = *state;
    for (uint64_t round = 0; round < 2000; round++) {
        struct graph_network *network = random_network(context, &(uint64_t){round}, round % 20 ? 4 : 7);
        check_product(context, network, round);
        graph_network_free(network);
    }
}

/* Components of two states in a circle. The first, and each `spacing`th after it, has a token to hand on. */
static struct graph_network *ring(struct graph_context *context, uint32_t count, uint32_t spacing)
{
    struct graph_network *network = NULL;
    MUST(context, graph_network_new(context, &network));
    uint32_t label = 0;
    MUST(context, graph_labels_intern(context, network->labels, "a", 1, &label));

    for (uint32_t i = 0; i < count; i++) {
        struct graph_lts *lts = NULL;
        const struct graph_transition steps[] = {{0, 1, 1}, {1, 2, 0}};
        MUST(context, graph_lts_from_transitions(context, 2, 3, steps, 2, &lts));
        lts->initial = i % spacing == 0;
        MUST(context, graph_network_add_component(context, network, lts, "cell"));
        graph_lts_free(lts);

        struct graph_move onwards[] = {{i, 2}, {i + 1, 1}};
        struct graph_move back[] = {{0, 1}, {i, 2}};
        MUST(context, graph_network_add_rule(context, network, i + 1 < count ? onwards : back, 2,
                                             i % 100 == 99 ? label : GRAPH_TAU));
    }
    return network;
}

static void states_may_span_words(void **state)
{
    struct graph_context *context = *state;
    struct graph_network *network = ring(context, 70, 35);
    check_product(context, network, 0);
    graph_network_free(network);
}

/* The same system, after many components that take part in most rules and refuse nothing. It frees the given one. */
static struct graph_network *widened(struct graph_context *context, uint64_t *seed, struct graph_network *narrow)
{
    struct graph_network *network = NULL;
    struct graph_lts *lts = NULL;
    const struct graph_transition loops[] = {{0, 1, 0}, {0, 2, 0}};
    MUST(context, graph_network_new(context, &network));
    MUST(context, graph_lts_from_transitions(context, 1, 3, loops, 2, &lts));
    graph_labels_free(network->labels);
    network->labels = graph_labels_share(narrow->labels);
    for (size_t i = 0; i < BYSTANDERS + narrow->components.count; i++)
        MUST(context,
             graph_network_add_component(context, network,
                                         i < BYSTANDERS ? lts : narrow->components.items[i - BYSTANDERS].lts, "part"));

    for (const struct graph_rule *rule = narrow->rules.items; rule < narrow->rules.items + narrow->rules.count;
         rule++) {
        struct graph_move moves[BYSTANDERS + MOST_COMPONENTS];
        size_t count = 0;
        for (uint32_t i = 0; i < BYSTANDERS; i++)
            if (random_below(seed, 50))
                moves[count++] = (struct graph_move){i, 1 + !random_below(seed, 50)};
        for (uint32_t i = 0; i < rule->count; i++) {
            moves[count] = narrow->moves.items[rule->first + i];
            moves[count++].component += BYSTANDERS;
        }
        MUST(context, graph_network_add_rule(context, network, moves, count, rule->result));
    }
    graph_lts_free(lts);
    graph_network_free(narrow);
    return network;
}

static void every_strategy_gives_the_flat_quotient(void **state)
{
    struct graph_context *context = *state;
    for (uint64_t round = 0; round < 5000; round++) {
        uint64_t seed = round;
        struct either_relation relation;
        choose_relation(&seed, &relation);
        struct graph_network *network = random_network(context, &seed, round % 10 ? 5 : MOST_COMPONENTS);
        if (round % 16 == 1)
            network = widened(context, &seed, network);
        struct graph_lts *flat = minimized(context, network, &relation.named, GRAPH_STRATEGY_FLAT);

        for (enum graph_strategy strategy = GRAPH_STRATEGY_DEFAULT; strategy < GRAPH_STRATEGY_FLAT; strategy++) {
            struct graph_lts *found = minimized(context, network, &relation.named, strategy);
            if (!same_size(found, flat) ||
                (flat->state_count <= TWIN_STATES / 3 && !reference_equivalent(context, found, flat, relation.plain)))
                fail_msg("seed %" PRIu64 ", strategy %s", round, graph_strategy_names[strategy]);
            graph_lts_free(found);
        }
        graph_lts_free(flat);
        graph_network_free(network);
    }
}

/* Out of its context, a stretch of the ring is a buffer for as many tokens, and far larger than the whole. */
static void many_parts_give_the_flat_quotient(void **state)
{
    struct graph_context *context = *state;
    struct graph_network *network = ring(context, 400, 400);
    for (enum graph_strategy strategy = GRAPH_STRATEGY_DEFAULT; strategy < GRAPH_STRATEGY_FLAT; strategy++) {
        struct graph_lts *found = minimized(context, network, &(struct graph_relation){.kind = GRAPH_STRONG}, strategy);
        assert_int_equal(found->state_count, 100);
        assert_int_equal(found->transition_count, 100);
        graph_lts_free(found);
    }
    graph_network_free(network);
}

static void comparison_notices_a_redirected_transition(void **state)
{
    struct graph_context *context = *state;
    unsigned verdicts[2] = {0};
    for (uint64_t round = 0; round < 10000; round++) {
        uint64_t seed = round;
        struct either_relation relation;
        choose_relation(&seed, &relation);
        struct graph_lts *left = random_lts(context, &(uint64_t){seed}, 10, LABELS - 1);
        struct graph_lts *right = random_lts(context, &seed, 10, LABELS - 1);
        if (right->transition_count > 0)
            right->targets[random_below(&seed, right->transition_count)] = random_below(&seed, right->state_count);

        struct graph_network *sides[2] = {0};
        bool equivalent = false;
        MUST(context, graph_network_from_lts(context, left, "left", &sides[0]));
        MUST(context, graph_network_from_lts(context, right, "right", &sides[1]));
        MUST(context, graph_compare(context, sides[0], sides[1],
                                    &(struct graph_compare_options){.relation = relation.named}, &equivalent));
        if (equivalent != reference_equivalent(context, left, right, relation.plain))
            fail_msg("seed %" PRIu64, round);
        verdicts[equivalent]++;

        graph_network_free(sides[0]);
        graph_network_free(sides[1]);
        graph_lts_free(left);
        graph_lts_free(right);
    }
    assert_true(verdicts[false] > 2000 && verdicts[true] > 2000);
}

static int set_up(void **state)
{
    *state = graph_context_new(&(struct graph_settings){.threads = 2});
    return *state == NULL;
}

static int tear_down(void **state)
{
    graph_context_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_those_of_the_rules),
        cmocka_unit_test(states_may_span_words),
        cmocka_unit_test(every_strategy_gives_the_flat_quotient),
        cmocka_unit_test(many_parts_give_the_flat_quotient),
        cmocka_unit_test(comparison_notices_a_redirected_transition),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
