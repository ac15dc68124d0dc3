/* The composition tree of an outcome accounts for each component once, and asking for it changes no outcome. */
#include "reference/product.h"
#include "reference/questions.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define BATCH 4
#define SEEDS 150

static bool has_component(const struct graph_network *network, const char *name, uint64_t states)
{
    for (size_t i = 0; i < network->components.count; i++)
        if (strcmp(network->components.items[i].name, name) == 0 &&
            network->components.items[i].lts->state_count == states)
            return true;
    return false;
}

static bool is_right(const struct graph_network *network, const struct graph_outcome *outcome)
{
    const struct graph_tree *tree = outcome->tree;
    if (!tree)
        return outcome->verdict == GRAPH_UNKNOWN || outcome->method == GRAPH_STRATEGY_SYMMETRY;

    bool right = graph_tree_is_sound(tree, tree->size) && !graph_tree_is_sound(tree, tree->size - 1) &&
                 tree->nodes[0].components == network->components.count;
    if (outcome->verdict != GRAPH_UNKNOWN)
        right &= strcmp(graph_tree_name(tree, 0), graph_strategy_names[outcome->method]) == 0;

    /* The largest graph of a search leaves out the products that reduced its network. */
    bool searched = outcome->method > GRAPH_STRATEGY_SHARED;
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct graph_tree_node *node = &tree->nodes[i];
        uint32_t under = 0;
        for (uint32_t child = i + 1; child < tree->count; child++)
            under += tree->nodes[child].parent == i ? tree->nodes[child].components : 0;
        if (under == 0)
            right &= node->components == 1 && has_component(network, graph_tree_name(tree, i), node->states);
        else
            right &= node->components == under && (searched || node->states <= outcome->largest_states);
    }
    return right;
}

static void check_trees(struct graph_context *context, uint64_t first_seed)
{
    uint64_t seed = first_seed;
    struct graph_network *network = random_network(context, &seed, 5);
    struct graph_lts *product = reference_product(context, network);
    struct graph_properties properties = {0};
    for (size_t i = 0; i < BATCH; i++)
        random_question(context, &seed, i % 2 ? CTL : LTL_MAXIMAL, product, &properties);

    struct graph_check_options options = {.strategy = first_seed % GRAPH_STRATEGY_COUNT};
    struct graph_outcome *plain = NULL;
    struct graph_outcome *outcomes = NULL;
    MUST(context, graph_check(context, network, &properties, &options, &plain));
    options.tree = true;
    MUST(context, graph_check(context, network, &properties, &options, &outcomes));

    for (size_t i = 0; i < BATCH; i++) {
        bool same = plain[i].verdict == outcomes[i].verdict && plain[i].method == outcomes[i].method;
        bool flat = outcomes[i].method == GRAPH_STRATEGY_FLAT;
        if (!same || plain[i].tree || !is_right(network, &outcomes[i]) ||
            (flat && outcomes[i].tree->nodes[0].states < product->state_count))
            fail_msg("seed %" PRIu64 ", property %zu", first_seed, i);
    }
    graph_outcomes_free(plain, BATCH);
    graph_outcomes_free(outcomes, BATCH);
    graph_properties_release(&properties);
    graph_lts_free(product);
    graph_network_free(network);
}

static void every_strategy_gives_a_right_tree(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){0});
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        check_trees(context, seed);
    graph_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_strategy_gives_a_right_tree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
