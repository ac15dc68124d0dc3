/* Nodes lie one after another in a pool, and an open table finds them by their edges. A table of the same size
 * remembers the last call that fell on each place. Both grow with the nodes. */
#include "symbolic/diagrams.h"

#include <pthread.h>
#include <string.h>

#define FIRST_SLOTS 1024
#define SLOTS_PER_NODE 3 /* at least */
#define STACK_BYTES ((size_t)8 << 20)
#define STACK_BYTES_PER_LEVEL 2048
#define POLL_PERIOD 2048

enum junction {
    BOTH = 1,
    EITHER,
    WITHOUT,
};

void *graph_diagrams_allocate(struct graph_diagrams *diagrams, size_t count, size_t size)
{
    graph_diagrams_must(diagrams, GRAPH_RESERVE(diagrams->context, diagrams->blocks, diagrams->blocks.count + 1));
    void *block = graph_allocate(diagrams->context, count, size);
    graph_diagrams_must(diagrams, block ? GRAPH_OK : GRAPH_OUT_OF_MEMORY);
    return diagrams->blocks.items[diagrams->blocks.count++] = block;
}

void graph_diagrams_work(struct graph_diagrams *diagrams, uint64_t steps)
{
    diagrams->steps += steps;
    if (diagrams->steps < diagrams->next_poll)
        return;

    const struct graph_diagram_job *job = diagrams->job;
    diagrams->next_poll = diagrams->steps + POLL_PERIOD;
    graph_diagrams_must(diagrams, graph_poll(diagrams->context, "decision diagrams, nodes", job->nodes));
    if ((job->budget && diagrams->steps > job->budget) || (job->pause && job->pause(job->data)))
        longjmp(diagrams->exit, 1);
}

static void grow_tables(struct graph_diagrams *diagrams)
{
    size_t old_size = diagrams->slots ? diagrams->mask + 1 : 0;
    size_t size = old_size ? 2 * old_size : FIRST_SLOTS;
    uint64_t *slots = NULL;
    graph_diagrams_must(diagrams, GRAPH_NEW(diagrams->context, slots, size));
    diagrams->mask = size - 1;
    for (size_t i = 0; i < old_size; i++) {
        size_t place = graph_pair_high(diagrams->slots[i]) & diagrams->mask;
        while (diagrams->slots[i] && slots[place])
            place = (place + 1) & diagrams->mask;
        slots[place] |= diagrams->slots[i];
    }
    graph_free(diagrams->slots);
    diagrams->slots = slots;

    /* A call belongs where it is, or as far into the new half. */
    struct graph_call *calls = graph_reallocate(diagrams->context, diagrams->calls, size, sizeof *calls);
    graph_diagrams_must(diagrams, calls ? GRAPH_OK : GRAPH_OUT_OF_MEMORY);
    diagrams->calls = calls;
    if (old_size)
        memcpy(calls + old_size, calls, old_size * sizeof *calls);
    else
        memset(calls, 0, size * sizeof *calls);
}

static void *run_job(void *data)
{
    struct graph_diagrams *diagrams = data;
    if (setjmp(diagrams->exit) == 0) {
        grow_tables(diagrams);
        graph_diagrams_must(diagrams, graph_words_append(diagrams->context, &diagrams->pool, (uint64_t[2]){0}, 2));
        diagrams->job->run(diagrams, diagrams->job->data);
        diagrams->job->finished = true;
    }
    return NULL;
}

enum graph_status graph_diagrams_run(struct graph_context *context, struct graph_diagram_job *job)
{
    struct graph_diagrams diagrams = {.context = context, .job = job, .operations = WITHOUT};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES + job->levels * STACK_BYTES_PER_LEVEL);
    if (pthread_create(&thread, &attributes, run_job, &diagrams) == 0)
        pthread_join(thread, NULL);
    else
        diagrams.status = graph_fail(context, GRAPH_OUT_OF_MEMORY, "out of memory: the system refused a thread");
    pthread_attr_destroy(&attributes);

    for (size_t i = 0; i < diagrams.blocks.count; i++)
        graph_free(diagrams.blocks.items[i]);
    graph_free((void *)diagrams.blocks.items);
    graph_free(diagrams.pool.items);
    graph_free(diagrams.edges.items);
    graph_free(diagrams.slots);
    graph_free(diagrams.calls);
    return diagrams.status;
}

static void limit(struct graph_diagrams *diagrams, uint64_t number)
{
    if (number >= UINT32_MAX)
        graph_diagrams_must(diagrams, graph_fail(diagrams->context, GRAPH_TOO_LARGE,
                                                 "decision diagrams are past %u edges or operations", UINT32_MAX));
}

static bool has_edges(const struct graph_diagrams *diagrams, uint32_t node, const uint64_t *edges, size_t count)
{
    return graph_edge_count(diagrams, node) == count &&
           memcmp(diagrams->pool.items + node + 1, edges, count * sizeof *edges) == 0;
}

/* Equal edges imply equal levels. */
uint32_t graph_finish_node(struct graph_diagrams *diagrams, uint32_t level, size_t first)
{
    size_t count = diagrams->edges.count - first;
    if (count == 0)
        return GRAPH_EMPTY;

    const uint64_t *edges = diagrams->edges.items + first;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += graph_mix(edges[i]);
    uint32_t hash = (uint32_t)sum;
    diagrams->edges.count = first;

    size_t place = hash & diagrams->mask;
    for (uint64_t slot; (slot = diagrams->slots[place]); place = (place + 1) & diagrams->mask)
        if (graph_pair_high(slot) == hash && has_edges(diagrams, graph_pair_low(slot), edges, count))
            return graph_pair_low(slot);

    uint32_t node = (uint32_t)diagrams->pool.count;
    limit(diagrams, diagrams->pool.count + 1 + count);
    graph_diagrams_must(diagrams, GRAPH_PUSH(diagrams->context, diagrams->pool, graph_pair(level, (uint32_t)count)));
    graph_diagrams_must(diagrams, graph_words_append(diagrams->context, &diagrams->pool, edges, count));
    diagrams->slots[place] = graph_pair(hash, node);
    if (++diagrams->job->nodes * SLOTS_PER_NODE > diagrams->mask)
        grow_tables(diagrams);
    return node;
}

static uint32_t join(struct graph_diagrams *diagrams, enum junction junction, uint32_t left, uint32_t right);

static uint32_t join_edges(struct graph_diagrams *diagrams, enum junction junction, uint32_t left, uint32_t right)
{
    size_t first = diagrams->edges.count;
    uint32_t counts[] = {graph_edge_count(diagrams, left), graph_edge_count(diagrams, right)};
    for (uint32_t i = 0, j = 0; i < counts[0] || j < counts[1];) {
        uint32_t one = i < counts[0] ? graph_edge_value(diagrams, left, i) : UINT32_MAX;
        uint32_t other = j < counts[1] ? graph_edge_value(diagrams, right, j) : UINT32_MAX;
        uint32_t below_left = one <= other ? graph_edge_child(diagrams, left, i++) : GRAPH_EMPTY;
        uint32_t below_right = other <= one ? graph_edge_child(diagrams, right, j++) : GRAPH_EMPTY;
        graph_add_edge(diagrams, one < other ? one : other, join(diagrams, junction, below_left, below_right));
    }

    /* The result is often an operand, which is at hand. */
    for (size_t i = 0; i < 2 && diagrams->edges.count > first; i++) {
        if (has_edges(diagrams, i ? right : left, diagrams->edges.items + first, diagrams->edges.count - first)) {
            diagrams->edges.count = first;
            return i ? right : left;
        }
    }
    return graph_finish_node(diagrams, graph_node_level(diagrams, left), first);
}

static inline uint32_t join(struct graph_diagrams *diagrams, enum junction junction, uint32_t left, uint32_t right)
{
    if (left == right)
        return junction == WITHOUT ? GRAPH_EMPTY : left;
    if (left == GRAPH_EMPTY || right == GRAPH_EMPTY)
        return junction == BOTH ? GRAPH_EMPTY : junction == EITHER ? left + right : left;

    bool swaps = junction != WITHOUT && left > right;
    struct graph_call call = {.operation = junction, .left = swaps ? right : left, .right = swaps ? left : right};
    if (graph_recall(diagrams, &call))
        return call.result;
    return graph_remember(diagrams, call, join_edges(diagrams, junction, left, right));
}

uint32_t graph_both(struct graph_diagrams *diagrams, uint32_t left, uint32_t right)
{
    return join(diagrams, BOTH, left, right);
}

uint32_t graph_either(struct graph_diagrams *diagrams, uint32_t left, uint32_t right)
{
    return join(diagrams, EITHER, left, right);
}

uint32_t graph_without(struct graph_diagrams *diagrams, uint32_t left, uint32_t right)
{
    return join(diagrams, WITHOUT, left, right);
}

struct graph_layer *graph_layers(struct graph_diagrams *diagrams, uint32_t set)
{
    struct graph_layer *layers = graph_diagrams_allocate(diagrams, diagrams->job->levels + 1, sizeof *layers);
    struct graph_words *found = &diagrams->edges;
    graph_add_edge(diagrams, 0, set);
    for (struct graph_layer *layer = layers; found->count > 0; layer++) {
        layer->count = graph_sort_unique(found->items, found->count);
        layer->nodes = graph_diagrams_allocate(diagrams, layer->count, sizeof *layer->nodes);
        memcpy(layer->nodes, found->items, layer->count * sizeof *layer->nodes);
        found->count = 0;
        graph_diagrams_work(diagrams, layer->count);
        for (size_t i = 0; i < layer->count; i++)
            for (uint32_t edge = 0; edge < graph_edge_count(diagrams, (uint32_t)layer->nodes[i]); edge++)
                graph_add_edge(diagrams, 0, graph_edge_child(diagrams, (uint32_t)layer->nodes[i], edge));
    }
    return layers;
}

uint32_t graph_new_operations(struct graph_diagrams *diagrams, size_t count)
{
    limit(diagrams, diagrams->operations + count);
    diagrams->operations += (uint32_t)count;
    return diagrams->operations - (uint32_t)count + 1;
}
