/* A depth-first search that merges the strongly connected components on its path as it closes cycles. It stops at the
 * first component that has a cycle, and no promise that all its steps make. */
#include "logic/emptiness.h"

#define POLL_PERIOD 16384
#define FINISHED UINT32_MAX

struct root {
    uint32_t rank;
    struct graph_promises entry;  /* of the step into it */
    struct graph_promises common; /* of all the steps inside its component */
};

struct search {
    const struct graph_runs *runs;
    struct graph_context *context;
    /* By automaton, then system state: 0 if unseen, FINISHED, or its place in `open` plus one. */
    GRAPH_VECTOR(uint32_t *) ranks;
    GRAPH_VECTOR(struct graph_position) open; /* the positions of the unfinished components */
    GRAPH_VECTOR(struct graph_cursor) path;
    GRAPH_VECTOR(struct root) roots;
};

static uint32_t *rank_of(const struct search *search, struct graph_position position)
{
    return &search->ranks.items[position.automaton][position.system];
}

static enum graph_status add_ranks(struct search *search, uint32_t state)
{
    while (search->ranks.count <= state)
        GRAPH_TRY(GRAPH_PUSH(search->context, search->ranks, NULL));
    return GRAPH_NEW(search->context, search->ranks.items[state], search->runs->system_states);
}

static enum graph_status enter(struct search *search, const struct graph_step *step)
{
    if (search->open.count + 1 == FINISHED)
        return graph_fail(search->context, GRAPH_TOO_LARGE, "the product with the automaton has too many states");

    GRAPH_TRY(GRAPH_PUSH(search->context, search->open, step->target));
    struct root root = {(uint32_t)search->open.count, step->promises, {GRAPH_EVERY_PROMISE, GRAPH_EVERY_PROMISE}};
    *rank_of(search, step->target) = root.rank;
    GRAPH_TRY(GRAPH_PUSH(search->context, search->roots, root));
    return GRAPH_PUSH(search->context, search->path, (struct graph_cursor){.position = step->target});
}

static void leave(struct search *search)
{
    uint32_t rank = search->roots.items[search->roots.count - 1].rank;
    struct graph_position first = search->open.items[rank - 1];
    struct graph_position position = search->path.items[--search->path.count].position;
    if (position.system != first.system || position.automaton != first.automaton)
        return;

    search->roots.count--;
    while (search->open.count >= rank)
        *rank_of(search, search->open.items[--search->open.count]) = FINISHED;
}

static inline enum graph_status meet(const struct search *search, struct graph_promises *promises,
                                     struct graph_promises other)
{
    if (promises->system != other.system)
        GRAPH_TRY(graph_automaton_meet(search->runs->automaton, &promises->system, other.system));
    if (promises->automaton != other.automaton)
        GRAPH_TRY(graph_automaton_meet(search->runs->automaton, &promises->automaton, other.automaton));
    return GRAPH_OK;
}

/* A step back to the open position of this rank makes one component of all that were entered since. */
static enum graph_status close_cycle(struct search *search, uint32_t rank, struct graph_promises promises, bool *found)
{
    struct root *root = &search->roots.items[search->roots.count - 1];
    for (; root->rank > rank; root--, search->roots.count--) {
        GRAPH_TRY(meet(search, &promises, root->entry));
        GRAPH_TRY(meet(search, &promises, root->common));
    }

    GRAPH_TRY(meet(search, &root->common, promises));
    *found = root->common.system == GRAPH_NO_PROMISE && root->common.automaton == GRAPH_NO_PROMISE;
    return GRAPH_OK;
}

static enum graph_status explore(struct search *search, bool *found)
{
    const struct graph_runs *runs = search->runs;
    struct graph_step step = {.target = runs->initial};
    GRAPH_TRY(add_ranks(search, step.target.automaton));
    GRAPH_TRY(enter(search, &step));

    for (uint64_t steps = 1; search->path.count > 0 && !*found; steps++) {
        if (steps % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(search->context, "searching for a counterexample", steps));
        GRAPH_TRY(runs->next(runs->data, &search->path.items[search->path.count - 1], &step));
        if (step.target.system == GRAPH_NONE) {
            leave(search);
            continue;
        }

        if (step.target.automaton >= search->ranks.count || !search->ranks.items[step.target.automaton])
            GRAPH_TRY(add_ranks(search, step.target.automaton));
        uint32_t rank = *rank_of(search, step.target);
        if (rank == 0)
            GRAPH_TRY(enter(search, &step));
        else if (rank != FINISHED)
            GRAPH_TRY(close_cycle(search, rank, step.promises, found));
    }
    return GRAPH_OK;
}

enum graph_status graph_find_accepted(const struct graph_runs *runs, bool *found)
{
    struct search search = {.runs = runs, .context = runs->automaton->context};
    *found = false;
    enum graph_status status = explore(&search, found);

    for (size_t state = 0; state < search.ranks.count; state++)
        graph_free(search.ranks.items[state]);
    GRAPH_FREE_ALL(search.ranks.items, search.open.items, search.path.items, search.roots.items);
    return status;
}
