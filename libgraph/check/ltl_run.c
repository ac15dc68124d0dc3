/* A lasso takes a shortest way into its component. There it goes to the nearest arc that settles something, again and
 * again, and back. What is settled stays so, but the way back may come to owe a strong assumption: then it goes on. */
#include "base/sort.h"
#include "check/ltl_product.h"

#include <assert.h>

struct walk {
    const struct graph_ltl_product *product;
    const struct graph_ltl_component *component;
    struct graph_ltl_tally *tally;
    struct graph_run *run;
    uint32_t node;
    uint32_t *source; /* by node: where the search came from, plus one */
    struct graph_numbers queue;
    struct graph_numbers way; /* arcs, from the last to the first */
};

/* The first arc between two nodes. */
static uint32_t arc_between(const struct graph_ltl_product *product, uint32_t source, uint32_t target)
{
    uint32_t arc = graph_ltl_arcs(product, source).first;
    while (product->arcs.items[arc].target != target)
        arc++;
    return arc;
}

enum graph_status graph_ltl_path(const struct graph_ltl_product *product, uint32_t node, struct graph_run *run)
{
    struct graph_numbers *transitions = &run->transitions;
    for (; node != 0; node = product->nodes.items[node].parent) {
        uint32_t arc = arc_between(product, product->nodes.items[node].parent, node);
        if (product->arcs.items[arc].transition != GRAPH_NONE)
            GRAPH_TRY(GRAPH_PUSH(product->context, *transitions, product->arcs.items[arc].transition));
    }

    graph_reverse_numbers(transitions->items, 0, transitions->count);
    return GRAPH_OK;
}

/* Queues the successors of a node, and notes an arc of it that is wanted, best one to the entry. */
static enum graph_status visit(struct walk *walk, uint32_t node, bool returning, uint32_t *wanted)
{
    const struct graph_ltl_component *component = walk->component;
    struct graph_range arcs = graph_ltl_arcs(walk->product, node);
    for (uint32_t index = arcs.first; index < arcs.first + arcs.count; index++) {
        const struct graph_ltl_arc *arc = &walk->product->arcs.items[index];
        if (component->block[arc->target] != component->block[component->entry])
            continue;

        bool closes = arc->target == component->entry;
        if (returning ? closes : (closes || *wanted == GRAPH_NONE) && graph_ltl_helps(walk->tally, arc))
            *wanted = index;
        if (!walk->source[arc->target]) {
            walk->source[arc->target] = node + 1;
            GRAPH_TRY(GRAPH_PUSH(walk->product->context, walk->queue, arc->target));
        }
    }
    return GRAPH_OK;
}

/* Finds the way to the nearest arc that settles something, or if all is settled, that leads to the entry. */
static enum graph_status find_way(struct walk *walk)
{
    struct graph_context *context = walk->product->context;
    bool returning = graph_ltl_settled(walk->tally);
    uint32_t wanted = GRAPH_NONE;
    uint32_t node = walk->node;
    walk->source[node] = node + 1;
    GRAPH_TRY(GRAPH_PUSH(context, walk->queue, node));
    for (size_t head = 0; wanted == GRAPH_NONE; head++) {
        assert(head < walk->queue.count);
        node = walk->queue.items[head];
        GRAPH_TRY(visit(walk, node, returning, &wanted));
    }

    GRAPH_TRY(GRAPH_PUSH(context, walk->way, wanted));
    for (; node != walk->node; node = walk->source[node] - 1)
        GRAPH_TRY(GRAPH_PUSH(context, walk->way, arc_between(walk->product, walk->source[node] - 1, node)));
    while (walk->queue.count > 0)
        walk->source[walk->queue.items[--walk->queue.count]] = 0;
    return graph_poll(context, NULL, 0);
}

/* Only the promises that some arc of the component makes need to be kept. */
static void open_tally(struct walk *walk)
{
    const struct graph_ltl_product *product = walk->product;
    const uint32_t *block = walk->component->block;
    graph_ltl_tally_clear(walk->tally);
    graph_ltl_tally_node(walk->tally, walk->node);
    memset(walk->tally->promised, 0, product->automaton.words * sizeof *walk->tally->promised);

    for (uint32_t node = walk->node; node < product->expanded; node++) {
        struct graph_range arcs = graph_ltl_arcs(product, node);
        for (uint32_t i = 0; i < arcs.count && block[node] == block[walk->node]; i++) {
            const struct graph_ltl_arc *arc = &product->arcs.items[arcs.first + i];
            const uint64_t *promises = graph_interner_key(&product->automaton.promises, arc->promises);
            for (size_t word = 0; word < product->automaton.words && block[arc->target] == block[node]; word++)
                walk->tally->promised[word] |= promises[word];
        }
    }
}

static enum graph_status go_round(struct walk *walk)
{
    const struct graph_ltl_product *product = walk->product;
    GRAPH_TRY(GRAPH_NEW(product->context, walk->source, product->nodes.count));
    open_tally(walk);
    do {
        GRAPH_TRY(find_way(walk));
        while (walk->way.count > 0) {
            const struct graph_ltl_arc *arc = &product->arcs.items[walk->way.items[--walk->way.count]];
            GRAPH_TRY(GRAPH_PUSH(product->context, walk->run->transitions, arc->transition));
            walk->node = arc->target;
            graph_ltl_tally_arc(walk->tally, arc);
            graph_ltl_tally_node(walk->tally, walk->node);
        }
    } while (walk->node != walk->component->entry || !graph_ltl_settled(walk->tally));
    return GRAPH_OK;
}

/* The automaton may go round a cycle of the LTS several times before it comes back. */
static void drop_repetitions(struct graph_run *run)
{
    const uint32_t *cycle = run->transitions.items + run->cycle;
    size_t length = run->transitions.count - run->cycle;
    size_t period = 1;
    while (length % period != 0 || memcmp(cycle, cycle + period, (length - period) * sizeof *cycle) != 0)
        period++;
    run->transitions.count = run->cycle + period;
}

enum graph_status graph_ltl_lasso(struct graph_ltl_tally *tally, const struct graph_ltl_component *component,
                                  struct graph_run *run)
{
    const struct graph_ltl_product *product = tally->product;
    GRAPH_TRY(graph_ltl_path(product, component->entry, run));
    if (product->arcs.items[graph_ltl_arcs(product, component->entry).first].transition == GRAPH_NONE) {
        run->ending = GRAPH_ENDS_STUCK;
        return GRAPH_OK;
    }

    run->ending = GRAPH_ENDS_IN_CYCLE;
    run->cycle = run->transitions.count;
    struct walk walk = {
        .product = product, .component = component, .tally = tally, .run = run, .node = component->entry};
    enum graph_status status = go_round(&walk);
    if (status == GRAPH_OK)
        drop_repetitions(run);
    graph_free(walk.source);
    graph_free(walk.queue.items);
    graph_free(walk.way.items);
    return status;
}
