#include "reference/product.h"

#include "reference/random.h"

#define MOST_COMPONENTS 80

struct tuple {
    uint32_t states[MOST_COMPONENTS];
};

struct tuples {
    struct tuple *items;
    size_t count;
    size_t capacity;
};

struct product {
    struct graph_context *context;
    const struct graph_network *network;
    size_t kept;
    bool shown; /* a kept component moves in the rule that is being fired */
    struct tuples tuples;
    struct tuples shadows; /* the same, told apart by their kept components alone */
    GRAPH_VECTOR(struct graph_transition) steps;
};

static uint32_t number_of(struct graph_context *context, struct tuples *tuples, const struct tuple *tuple, size_t width)
{
    uint32_t number = 0;
    while (number < tuples->count && memcmp(&tuples->items[number], tuple, width * sizeof *tuple->states) != 0)
        number++;
    if (number == tuples->count)
        MUST(context, GRAPH_PUSH(context, *tuples, *tuple));
    return number;
}

static void add_step(struct product *product, uint32_t source, uint32_t label, const struct tuple *target)
{
    struct graph_context *context = product->context;
    size_t width = product->network->components.count;
    bool whole = product->kept == width;
    struct graph_transition step = {source, label, number_of(context, &product->tuples, target, width)};
    if (!whole) {
        step.source = number_of(context, &product->shadows, &product->tuples.items[source], product->kept);
        step.target = number_of(context, &product->shadows, target, product->kept);
    }

    bool adds_up = strncmp(graph_labels_text(product->network->labels, label), "rate ", strlen("rate ")) == 0;
    for (size_t i = product->steps.count; !adds_up && i-- > 0 && (!whole || product->steps.items[i].source == source);)
        if (memcmp(&product->steps.items[i], &step, sizeof step) == 0)
            return;
    if (product->shown)
        MUST(context, GRAPH_PUSH(context, product->steps, step));
}

/* Takes the moves in every way. */
static void fire(struct product *product, uint32_t source, uint32_t result, // NOLINT(misc-no-recursion)
                 const struct graph_move *moves, size_t count, struct tuple tuple)
{
    if (count == 0) {
        add_step(product, source, result, &tuple);
        return;
    }

    const struct graph_lts *lts = product->network->components.items[moves->component].lts;
    uint32_t state = tuple.states[moves->component];
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        tuple.states[moves->component] = lts->targets[i];
        if (graph_lts_label(lts, i) == moves->label)
            fire(product, source, result, moves + 1, count - 1, tuple);
    }
}

struct graph_lts *reference_semi_composition(struct graph_context *context, const struct graph_network *network,
                                             size_t kept)
{
    struct product product = {.context = context, .network = network, .kept = kept};
    struct tuple initial = {0};
    MUST(context, network->components.count <= MOST_COMPONENTS ? GRAPH_OK : GRAPH_TOO_LARGE);
    for (size_t i = 0; i < network->components.count; i++)
        initial.states[i] = network->components.items[i].lts->initial;
    MUST(context, GRAPH_PUSH(context, product.tuples, initial));
    MUST(context, GRAPH_PUSH(context, product.shadows, initial));

    for (uint32_t source = 0; source < product.tuples.count; source++) {
        for (uint32_t i = 0; i < network->components.count; i++) {
            product.shown = i < kept;
            fire(&product, source, GRAPH_TAU, &(struct graph_move){i, GRAPH_TAU}, 1, product.tuples.items[source]);
        }
        for (size_t i = 0; i < network->rules.count; i++) {
            const struct graph_rule *rule = &network->rules.items[i];
            product.shown = network->moves.items[rule->first].component < kept;
            fire(&product, source, rule->result, network->moves.items + rule->first, rule->count,
                 product.tuples.items[source]);
        }
    }

    struct graph_lts *lts = NULL;
    size_t count = kept < network->components.count ? product.shadows.count : product.tuples.count;
    MUST(context, graph_lts_from_transitions(context, (uint32_t)count, graph_labels_count(network->labels),
                                             product.steps.items, product.steps.count, &lts));
    lts->labels = graph_labels_share(network->labels);
    graph_free(product.tuples.items);
    graph_free(product.shadows.items);
    graph_free(product.steps.items);
    return lts;
}

struct graph_lts *reference_product(struct graph_context *context, const struct graph_network *network)
{
    return reference_semi_composition(context, network, network->components.count);
}
