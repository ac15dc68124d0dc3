/* Emptiness under Streett's condition, by decomposing components. One that owes only strong assumptions loses the nodes
 * which enable them, and what is left is decomposed again. Those assumptions are enabled nowhere in it, so a node is
 * looked at once more for each strong assumption at most. */
#include "check/ltl_product.h"

#include "lts/cycles.h"

#define POLL_PERIOD 4096

struct search {
    struct graph_context *context;
    struct graph_ltl_tally *tally;
    struct graph_ltl_component *best;
    struct graph_cycles cycles;
    uint32_t *nodes; /* those that are still to be decomposed */
    size_t count;
    uint32_t *order;
    /* By node: the least node of its component plus one, while that is judged and if it is fair; else 0. */
    uint32_t *block;
};

/* The stored part as a graph of internal steps. */
static enum graph_status outline(const struct graph_ltl_product *product, struct graph_lts **result)
{
    GRAPH_TRY(graph_lts_new(product->context, product->nodes.count, product->arcs.count, 1, result));
    for (uint32_t node = 0; node <= product->nodes.count; node++)
        (*result)->offsets[node] = graph_ltl_arcs(product, node).first;
    for (size_t arc = 0; arc < product->arcs.count; arc++)
        (*result)->targets[arc] = product->arcs.items[arc].target;
    return GRAPH_OK;
}

/* Gives whether there is any arc among the members. */
static bool tally_up(struct search *search, const uint32_t *members, size_t count)
{
    const struct graph_ltl_product *product = search->tally->product;
    bool cyclic = false;
    graph_ltl_tally_clear(search->tally);
    for (size_t i = 0; i < count; i++) {
        struct graph_range arcs = graph_ltl_arcs(product, members[i]);
        for (uint32_t arc = arcs.first; arc < arcs.first + arcs.count; arc++) {
            if (search->block[product->arcs.items[arc].target] == search->block[members[i]]) {
                graph_ltl_tally_arc(search->tally, &product->arcs.items[arc]);
                cyclic = true;
            }
        }
        if (cyclic)
            graph_ltl_tally_node(search->tally, members[i]);
    }
    return cyclic;
}

static void judge(struct search *search, uint32_t *members, size_t count)
{
    uint32_t least = GRAPH_NONE;
    for (size_t i = 0; i < count; i++) {
        members[i] = graph_order_state(members[i]);
        least = members[i] < least ? members[i] : least;
    }
    for (size_t i = 0; i < count; i++)
        search->block[members[i]] = least + 1;

    bool hopeful =
        least < search->best->entry && tally_up(search, members, count) && !graph_ltl_hopeless(search->tally);
    if (hopeful && graph_ltl_settled(search->tally)) {
        search->best->entry = least;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        search->block[members[i]] = 0;
        if (hopeful && !graph_ltl_tempts(search->tally, members[i]))
            search->nodes[search->count++] = members[i];
    }
}

static enum graph_status decompose(struct search *search)
{
    size_t total = search->tally->product->nodes.count;
    GRAPH_TRY(GRAPH_NEW(search->context, search->best->block, total));
    GRAPH_TRY(GRAPH_NEW(search->context, search->cycles.mark, total));
    GRAPH_TRY(GRAPH_NEW(search->context, search->nodes, total));
    GRAPH_TRY(GRAPH_NEW(search->context, search->order, total));
    search->block = search->best->block;
    for (; search->count < search->tally->product->expanded; search->count++)
        search->nodes[search->count] = (uint32_t)search->count;

    while (search->count > 0) {
        size_t count = search->count;
        GRAPH_TRY(graph_order_cycles(search->context, &search->cycles, search->nodes, count, search->order));
        search->count = 0;
        for (size_t first = 0, last = 0; last < count; last++) {
            if (last % POLL_PERIOD == 0)
                GRAPH_TRY(graph_poll(search->context, NULL, 0));
            if (!(search->order[last] & GRAPH_MORE)) {
                judge(search, search->order + first, last + 1 - first);
                first = last + 1;
            }
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_ltl_find_component(struct graph_ltl_tally *tally, struct graph_ltl_component *component)
{
    struct search search = {.context = tally->product->context, .tally = tally, .best = component};
    struct graph_lts *graph = NULL;
    *component = (struct graph_ltl_component){.entry = GRAPH_NONE};
    enum graph_status status = outline(tally->product, &graph);
    search.cycles.lts = graph;
    if (status == GRAPH_OK)
        status = decompose(&search);

    graph_lts_free(graph);
    graph_free(search.cycles.mark);
    graph_free(search.cycles.stack.items);
    graph_free(search.nodes);
    graph_free(search.order);
    return status;
}
