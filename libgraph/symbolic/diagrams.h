/* Multi-valued decision diagrams, within the budgets of a context.
 *
 * A diagram is the number of its node. A node has a level, and edges by ascending value to nodes of the next level, or
 * from the last to GRAPH_FULL. No two nodes are equal, so equal sets have one number. Nodes last as long as their job.
 *
 * Nothing here returns a failure: the job is left by a jump, so what it allocates must come from
 * graph_diagrams_allocate, or belong to its caller. */
#ifndef SYMBOLIC_DIAGRAMS_H
#define SYMBOLIC_DIAGRAMS_H

#include "base/bits.h"
#include "base/sort.h"

#include <setjmp.h>

#define GRAPH_EMPTY 0U
#define GRAPH_FULL 1U /* as a bound, at any level: all */

struct graph_diagrams;

struct graph_diagram_job {
    void (*run)(struct graph_diagrams *diagrams, void *data);
    bool (*pause)(void *data); /* unless NULL, it is called every few thousand steps, and ends the job by giving true */
    void *data;
    size_t levels;
    uint64_t budget; /* of steps; 0: none */

    bool finished;  /* `run` returned */
    uint64_t nodes; /* that it made */
};

/* A call of a recursive operation, whose result may be remembered. */
struct graph_call {
    uint32_t operation; /* from graph_new_operations */
    uint32_t left;
    uint32_t right;
    uint32_t result;
};

struct graph_diagrams {
    struct graph_context *context;
    struct graph_diagram_job *job;
    enum graph_status status;
    jmp_buf exit;
    GRAPH_VECTOR(void *) blocks;

    struct graph_words pool;  /* a node is graph_pair(level, edges), and then each as graph_pair(value, child) */
    struct graph_words edges; /* of the nodes in the making */
    uint64_t *slots;          /* graph_pair(hash, node) */
    struct graph_call *calls;
    size_t mask; /* of both tables */
    uint32_t operations;
    uint64_t steps;
    uint64_t next_poll;
};

/* Runs the job on a stack that suits its levels. To run out of budget is no failure. */
GRAPH_MUST_CHECK enum graph_status graph_diagrams_run(struct graph_context *context, struct graph_diagram_job *job);

/* Leaves the job unless the status is GRAPH_OK. */
static inline void graph_diagrams_must(struct graph_diagrams *diagrams, enum graph_status status)
{
    if (status != GRAPH_OK) {
        diagrams->status = status;
        longjmp(diagrams->exit, 1);
    }
}

/* Zeroed room that lasts as long as the job. */
void *graph_diagrams_allocate(struct graph_diagrams *diagrams, size_t count, size_t size);

void graph_diagrams_work(struct graph_diagrams *diagrams, uint64_t steps);

static inline uint32_t graph_node_level(const struct graph_diagrams *diagrams, uint32_t node)
{
    return graph_pair_high(diagrams->pool.items[node]);
}

static inline uint32_t graph_edge_count(const struct graph_diagrams *diagrams, uint32_t node)
{
    return graph_pair_low(diagrams->pool.items[node]);
}

static inline uint32_t graph_edge_value(const struct graph_diagrams *diagrams, uint32_t node, uint32_t edge)
{
    return graph_pair_high(diagrams->pool.items[(size_t)node + 1 + edge]);
}

static inline uint32_t graph_edge_child(const struct graph_diagrams *diagrams, uint32_t node, uint32_t edge)
{
    return graph_pair_low(diagrams->pool.items[(size_t)node + 1 + edge]);
}

/* What follows the value. Each constant follows itself. */
static inline uint32_t graph_child(const struct graph_diagrams *diagrams, uint32_t node, uint32_t value)
{
    if (node <= GRAPH_FULL)
        return node;
    uint32_t count = graph_edge_count(diagrams, node);
    uint32_t edge = (uint32_t)graph_words_below(diagrams->pool.items + node + 1, count, graph_pair(value, 0));
    return edge < count && graph_edge_value(diagrams, node, edge) == value ? graph_edge_child(diagrams, node, edge)
                                                                           : GRAPH_EMPTY;
}

/* Adds an edge to the node in the making, unless it leads to nothing. */
static inline void graph_add_edge(struct graph_diagrams *diagrams, uint32_t value, uint32_t child)
{
    if (child != GRAPH_EMPTY)
        graph_diagrams_must(diagrams, GRAPH_PUSH(diagrams->context, diagrams->edges, graph_pair(value, child)));
}

/* The node with the edges that were added since their count was `first`, which it takes away. */
uint32_t graph_finish_node(struct graph_diagrams *diagrams, uint32_t level, size_t first);

/* Of two sets of one level. */
uint32_t graph_both(struct graph_diagrams *diagrams, uint32_t left, uint32_t right);
uint32_t graph_either(struct graph_diagrams *diagrams, uint32_t left, uint32_t right);
uint32_t graph_without(struct graph_diagrams *diagrams, uint32_t left, uint32_t right);

/* The nodes of one level of a set, in ascending order. */
struct graph_layer {
    uint64_t *nodes;
    size_t count;
};

/* By level, for a set that is not empty; the one after the last has GRAPH_FULL. */
struct graph_layer *graph_layers(struct graph_diagrams *diagrams, uint32_t set);

/* The first of `count` numbers that no other operation has. */
uint32_t graph_new_operations(struct graph_diagrams *diagrams, size_t count);

static inline struct graph_call *graph_place_of(const struct graph_diagrams *diagrams, const struct graph_call *call)
{
    uint64_t hash = graph_mix(graph_pair(call->left, call->right) ^ call->operation * 0x9e3779b97f4a7c15U);
    return &diagrams->calls[hash & diagrams->mask];
}

/* Fills in the result, or else counts a step. */
static inline bool graph_recall(struct graph_diagrams *diagrams, struct graph_call *call)
{
    const struct graph_call *known = graph_place_of(diagrams, call);
    call->result = known->result;
    if (known->operation == call->operation && known->left == call->left && known->right == call->right)
        return true;
    graph_diagrams_work(diagrams, 1);
    return false;
}

/* Gives `result` back. */
static inline uint32_t graph_remember(struct graph_diagrams *diagrams, struct graph_call call, uint32_t result)
{
    call.result = result;
    *graph_place_of(diagrams, &call) = call;
    return result;
}

#endif
