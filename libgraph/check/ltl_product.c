/* A position of the product is a state of the LTS and one of the automaton. On maximal traces, a stuck state idles. */
#include "check/ltl_product.h"

#define POLL_PERIOD 4096

/* The cursor counts the transitions of the state, and inside each the edges of the automaton. */
static enum graph_status next_step(void *data, struct graph_cursor *cursor, struct graph_step *step)
{
    struct graph_ltl_product *product = data;
    const struct graph_lts *lts = product->lts;
    const struct graph_alphabet *alphabet = product->automaton.alphabet;
    uint32_t state = cursor->position.system;
    uint32_t first = lts->offsets[state];
    uint32_t count = lts->offsets[state + 1] - first;
    bool idles = count == 0 && product->can_idle && state != product->open_end;

    for (; cursor->outer < count + idles; cursor->outer++) {
        uint32_t letter = idles ? alphabet->idle : alphabet->letters[graph_lts_label(lts, first + cursor->outer)];
        struct graph_range edges;
        GRAPH_TRY(graph_automaton_edges(&product->automaton, cursor->position.automaton, letter, &edges));
        if (edges.count == 0)
            continue;

        struct graph_edge edge = product->automaton.edges.items[edges.first + cursor->inner];
        product->transition = idles ? GRAPH_NONE : first + cursor->outer;
        *step = (struct graph_step){{idles ? state : lts->targets[first + cursor->outer], edge.target},
                                    {GRAPH_NO_PROMISE, edge.promises}};
        if (++cursor->inner == edges.count) {
            cursor->outer++;
            cursor->inner = 0;
        }
        return GRAPH_OK;
    }
    step->target.system = GRAPH_NONE;
    return GRAPH_OK;
}

struct graph_runs graph_ltl_runs(struct graph_ltl_product *product)
{
    struct graph_position initial = {product->lts->initial, product->automaton.initial[0]};
    return (struct graph_runs){&product->automaton, product->lts->state_count, initial, next_step, product};
}

static enum graph_status number_node(struct graph_ltl_product *product, struct graph_position position, uint32_t *node)
{
    struct graph_context *context = product->context;
    while (product->numbers.count <= position.automaton)
        GRAPH_TRY(GRAPH_PUSH(context, product->numbers, NULL));
    if (!product->numbers.items[position.automaton])
        GRAPH_TRY(GRAPH_NEW(context, product->numbers.items[position.automaton], product->lts->state_count));

    uint32_t *number = &product->numbers.items[position.automaton][position.system];
    if (!*number) {
        GRAPH_TRY(GRAPH_PUSH(context, product->nodes, (struct graph_ltl_node){position, product->expanded, 0}));
        *number = (uint32_t)product->nodes.count;
    }
    *node = *number - 1;
    return GRAPH_OK;
}

static bool asks_nothing(const struct graph_automaton *automaton, uint32_t state)
{
    const uint64_t *obligations = graph_interner_key(&automaton->states, state);
    for (size_t word = 0; word < automaton->words; word++)
        if (obligations[word])
            return false;
    return true;
}

static enum graph_status expand_next(struct graph_ltl_product *product)
{
    struct graph_cursor cursor = {.position = product->nodes.items[product->expanded].position};
    product->nodes.items[product->expanded].first = (uint32_t)product->arcs.count;
    for (;;) {
        struct graph_step step;
        GRAPH_TRY(next_step(product, &cursor, &step));
        if (step.target.system == GRAPH_NONE)
            return GRAPH_OK;
        if (product->nodes.count >= GRAPH_MAX_STATES || product->arcs.count >= GRAPH_MAX_TRANSITIONS)
            return graph_fail(product->context, GRAPH_TOO_LARGE, "the product with the automaton is too large");

        struct graph_ltl_arc arc = {.transition = product->transition, .promises = step.promises.automaton};
        GRAPH_TRY(number_node(product, step.target, &arc.target));
        GRAPH_TRY(GRAPH_PUSH(product->context, product->arcs, arc));
        if (product->seeks_prefix && arc.transition != GRAPH_NONE &&
            asks_nothing(&product->automaton, step.target.automaton)) {
            product->prefix_node = product->expanded;
            product->prefix_transition = arc.transition;
            return GRAPH_OK;
        }
    }
}

enum graph_status graph_ltl_expand(struct graph_ltl_product *product, size_t arcs)
{
    uint32_t initial = 0;
    GRAPH_TRY(number_node(product, graph_ltl_runs(product).initial, &initial));
    while (product->expanded < product->nodes.count && product->arcs.count < arcs &&
           product->prefix_node == GRAPH_NONE) {
        GRAPH_TRY(expand_next(product));
        if (++product->expanded % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(product->context, "searching for a counterexample", product->arcs.count));
    }
    return GRAPH_OK;
}

enum graph_status graph_ltl_product_init(struct graph_context *context, const struct graph_property *property,
                                         const struct graph_alphabet *alphabet, const struct graph_lts *lts,
                                         struct graph_ltl_product *product)
{
    const struct graph_formula *formula = property->formula;
    *product = (struct graph_ltl_product){
        .context = context,
        .lts = lts,
        .can_idle = property->traces == GRAPH_TRACES_MAXIMAL,
        .open_end = GRAPH_NONE,
        .prefix_node = GRAPH_NONE,
    };
    return graph_automaton_init(context, formula, alphabet, (uint32_t[]){formula->negation, formula->negation},
                                &product->automaton);
}

void graph_ltl_product_release(struct graph_ltl_product *product)
{
    graph_automaton_release(&product->automaton);
    for (size_t state = 0; state < product->numbers.count; state++)
        graph_free(product->numbers.items[state]);
    graph_free(product->numbers.items);
    graph_free(product->nodes.items);
    graph_free(product->arcs.items);
}
