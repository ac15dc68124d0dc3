/* Binary decision diagrams, within the budgets of a context.
 *
 * A job has all the diagrams to itself. Nothing here returns a failure: the job is left by a jump, so what it allocates
 * must come from graph_diagrams_allocate, or belong to its caller.
 *
 * A diagram is the number of its node. Each function that gives one gives a reference, which graph_drop gives up,
 * unless it says otherwise; an operand must be referenced, or lie below one that is. */
#ifndef SYMBOLIC_DIAGRAMS_H
#define SYMBOLIC_DIAGRAMS_H

#include "graph/memory.h"

#define GRAPH_EMPTY 0
#define GRAPH_FULL 1
#define GRAPH_NO_VARIABLE INT32_MAX /* that of the two constants */

struct graph_diagrams;

struct graph_job {
    void (*run)(struct graph_diagrams *diagrams, void *data);
    bool (*pause)(void *data); /* unless NULL, it is called every few thousand steps, and ends the job by giving true */
    void *data;
    uint64_t variables;
    uint64_t budget; /* of work, of which a step or a new node is a unit; 0: none */

    bool finished;       /* `run` returned */
    uint64_t most_nodes; /* that were held at once */
};

/* Waits for any other job of the process to end, and runs this one on a stack that suits its variables. To run out of
 * budget is no failure. */
GRAPH_MUST_CHECK enum graph_status graph_diagrams_run(struct graph_context *context, struct graph_job *job);

/* Leaves the job unless the status is GRAPH_OK. */
void graph_diagrams_must(struct graph_diagrams *diagrams, enum graph_status status);

/* Zeroed room that lasts as long as the job. */
void *graph_diagrams_allocate(struct graph_diagrams *diagrams, size_t count, size_t size);

void graph_diagrams_work(struct graph_diagrams *diagrams, uint64_t work);

/* Every diagram is below this number. */
size_t graph_diagrams_bound(void);

int graph_hold(int diagram);
void graph_drop(int diagram);

int graph_top_variable(int diagram);

/* What is left where `variable`, which is not below the top one, has that value. It gives no reference. */
int graph_cofactor(int diagram, int variable, bool value);

/* It takes over the references of the two branches, which lie below the variable. */
int graph_branch(int variable, int low, int high);

int graph_both(int left, int right);
int graph_either(int left, int right);
int graph_without(int left, int right);

/* Gives up the reference in `*place` for that of `diagram`, and tells whether they differ. */
static inline bool graph_replace(int *place, int diagram)
{
    int old = *place;
    graph_drop(old);
    *place = diagram;
    return old != diagram;
}

/* Adds `more` to `*set`, takes over its reference, and tells whether the set grew. */
static inline bool graph_absorb(int *set, int more)
{
    bool grew = graph_replace(set, graph_either(*set, more));
    graph_drop(more);
    return grew;
}

/* A call of a recursive operation, whose result may be remembered until a node is freed. */
struct graph_call {
    uint32_t operation; /* from graph_new_operations */
    int operands[4];
};

/* The first of `count` numbers that no other operation has. */
uint32_t graph_new_operations(struct graph_diagrams *diagrams, size_t count);

/* Each call is a step. */
bool graph_recall(struct graph_diagrams *diagrams, const struct graph_call *call, int *result);

/* Gives `result` back. */
int graph_remember(struct graph_diagrams *diagrams, const struct graph_call *call, int result);

#endif
