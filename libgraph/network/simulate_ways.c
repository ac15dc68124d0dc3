#include "network/simulate_ways.h"

#include "lts/cycles.h"

void graph_ways_release(struct graph_ways *ways)
{
    graph_lts_free(ways->edges);
    graph_free(ways->component);
    graph_free(ways->depth);
    *ways = (struct graph_ways){0};
}

/* Backwards through the order, each component comes after all that reach it. */
static void measure(struct graph_ways *ways, const uint32_t *order)
{
    const struct graph_lts *edges = ways->edges;
    for (uint32_t end = edges->state_count, first = 0; end > 0; end = first) {
        for (first = end - 1; first > 0 && (order[first - 1] & GRAPH_MORE);)
            first--;

        uint32_t depth = 0;
        for (uint32_t i = first; i < end; i++)
            if (ways->depth[graph_order_state(order[i])] > depth)
                depth = ways->depth[graph_order_state(order[i])];

        for (uint32_t i = first; i < end; i++) {
            uint32_t node = graph_order_state(order[i]);
            ways->component[node] = first;
            ways->depth[node] = depth;
            for (uint32_t j = edges->offsets[node]; j < edges->offsets[node + 1]; j++)
                if (ways->depth[edges->targets[j]] < depth + graph_lts_label(edges, j))
                    ways->depth[edges->targets[j]] = depth + graph_lts_label(edges, j);
        }
    }
}

enum graph_status graph_ways_analyse(struct graph_context *context, struct graph_ways *ways, uint32_t node_count,
                                     const struct graph_transition *edges, size_t edge_count)
{
    graph_ways_release(ways);
    GRAPH_TRY(graph_lts_from_transitions(context, node_count, 2, edges, edge_count, &ways->edges));
    GRAPH_TRY(GRAPH_NEW(context, ways->component, node_count));
    GRAPH_TRY(GRAPH_NEW(context, ways->depth, node_count));
    uint32_t *order = NULL;
    GRAPH_TRY(GRAPH_NEW(context, order, node_count));

    /* Without a mask every edge reads as internal, and so counts for the cycles. */
    struct graph_lts unlabelled = *ways->edges;
    unlabelled.label_mask = 0;
    struct graph_cycles cycles = {.lts = &unlabelled, .mark = ways->component};
    enum graph_status status = graph_order_cycles(context, &cycles, NULL, node_count, order);
    if (status == GRAPH_OK)
        measure(ways, order);
    graph_free(cycles.stack.items);
    graph_free(order);
    return status;
}

enum graph_status graph_ways_connect(struct graph_context *context, const struct graph_ways *ways, uint32_t start,
                                     uint32_t goal, bool deepest, struct graph_numbers *way)
{
    const struct graph_lts *edges = ways->edges;
    uint32_t *parent = NULL; /* plus one */
    GRAPH_TRY(GRAPH_RESERVE(context, *way, way->count + edges->state_count));
    GRAPH_TRY(GRAPH_NEW(context, parent, edges->state_count));

    uint32_t *queue = way->items + way->count;
    queue[0] = start;
    parent[start] = start + 1;
    for (size_t head = 0, tail = 1; !parent[goal]; head++) {
        uint32_t node = queue[head];
        for (uint32_t i = edges->offsets[node]; i < edges->offsets[node + 1]; i++) {
            uint32_t target = edges->targets[i];
            if (parent[target] || (deepest && ways->depth[target] != ways->depth[node] + graph_lts_label(edges, i)))
                continue;
            parent[target] = node + 1;
            queue[tail++] = target;
        }
    }

    for (uint32_t node = goal; node != start; node = parent[node] - 1)
        way->count++;
    size_t place = way->count;
    for (uint32_t node = goal; node != start; node = parent[node] - 1)
        way->items[--place] = node;
    graph_free(parent);
    return GRAPH_OK;
}
