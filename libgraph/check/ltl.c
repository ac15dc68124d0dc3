/* Without fairness, a search on the fly gives the verdict. Fairness and counterexamples need the product stored. It
 * grows breadth-first, by a constant factor between two searches for a component, so a near counterexample costs
 * little. */
#include "check/ltl.h"

#include "check/ltl_product.h"

#define FIRST_ARCS 4096
#define GROWTH 4

/* Stops at a bad prefix if one is sought, at a component, or at the end of the product. */
static enum graph_status grow(struct graph_ltl_product *product, struct graph_ltl_tally *tally,
                              struct graph_ltl_component *component)
{
    for (size_t arcs = FIRST_ARCS;; arcs = GROWTH * product->arcs.count) {
        GRAPH_TRY(graph_ltl_expand(product, arcs));
        if (product->prefix_node != GRAPH_NONE)
            return GRAPH_OK;

        graph_free(component->block);
        GRAPH_TRY(graph_ltl_find_component(tally, component));
        if (component->entry != GRAPH_NONE || product->expanded == product->nodes.count)
            return GRAPH_OK;
    }
}

static enum graph_status write_run(struct graph_ltl_tally *tally, const struct graph_ltl_component *component,
                                   struct graph_run *run)
{
    const struct graph_ltl_product *product = tally->product;
    if (product->prefix_node == GRAPH_NONE)
        return graph_ltl_lasso(tally, component, run);

    GRAPH_TRY(graph_ltl_path(product, product->prefix_node, run));
    return GRAPH_PUSH(product->context, run->transitions, product->prefix_transition);
}

/* `run` may be NULL. */
static enum graph_status search(struct graph_ltl_product *product, bool *refuted, struct graph_run *run)
{
    struct graph_ltl_tally tally;
    struct graph_ltl_component component = {.entry = GRAPH_NONE};
    enum graph_status status = graph_ltl_tally_init(product, &tally);
    if (status == GRAPH_OK)
        status = grow(product, &tally, &component);

    *refuted = product->prefix_node != GRAPH_NONE || component.entry != GRAPH_NONE;
    if (status == GRAPH_OK && *refuted && run)
        status = write_run(&tally, &component, run);
    graph_free(component.block);
    graph_ltl_tally_release(&tally);
    return status;
}

enum graph_status graph_ltl_decide(struct graph_context *context, const struct graph_property *property,
                                   const struct graph_alphabet *alphabet, const struct graph_lts *lts, bool *holds)
{
    struct graph_ltl_product product;
    bool refuted = false;
    enum graph_status status = graph_ltl_product_init(context, property, alphabet, lts, &product);
    if (status == GRAPH_OK) {
        struct graph_runs runs = graph_ltl_runs(&product);
        status = graph_find_accepted(&runs, &refuted);
    }

    /* Every finite path goes on to a fair maximal run, so a bad prefix refutes under fairness too. */
    product.seeks_prefix = product.can_idle;
    if (status == GRAPH_OK && refuted && property->formula->fairness.count > 0)
        status = search(&product, &refuted, NULL);

    if (status == GRAPH_OK)
        *holds = !refuted;
    graph_ltl_product_release(&product);
    return status;
}

enum graph_status graph_ltl_refute(struct graph_context *context, const struct graph_question *question,
                                   struct graph_witness *witness)
{
    const struct graph_property *property = question->property;
    bool seeks_prefix = property->traces == GRAPH_TRACES_MAXIMAL && property->formula->fairness.count == 0;
    if (seeks_prefix && property->formula->negation == NODE_TRUE) {
        witness->found = true;
        return GRAPH_OK;
    }

    struct graph_ltl_product product;
    enum graph_status status = graph_ltl_product_init(context, property, question->alphabet, question->lts, &product);
    product.seeks_prefix = seeks_prefix;
    product.open_end = question->open_ended ? question->lts->state_count - 1 : GRAPH_NONE;
    if (status == GRAPH_OK)
        status = search(&product, &witness->found, &witness->run);

    for (size_t state = 0; question->open_ended && state < product.numbers.count; state++)
        witness->escapes |= product.numbers.items[state] && product.numbers.items[state][product.open_end];
    graph_ltl_product_release(&product);
    return status;
}
