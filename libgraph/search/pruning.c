/* An ample set puts off the steps that are not quiet, so no cycle may pass through ample sets alone. A depth-first
 * search runs ahead through them, in the network alone, and a state that would close a cycle does without. The same
 * proviso in the product with an automaton would not be sound for every automaton.
 *
 * A state is red if it keeps its ample set, and blue if it does not. The red ones are left after all their red
 * successors, so they have no cycle. */
#include "search/pruning.h"

#define FURTHEST_AHEAD 512 /* the states of one search; those that it meets after these are blue */
#define RANDOM_ODDS 16

/* The first word of an entry of the stack, before its state. */
enum task {
    ENTER,
    LEAVE,
};

void graph_pruning_release(struct graph_pruning *pruning)
{
    graph_stubborn_release(&pruning->stubborn);
    graph_colours_release(&pruning->colours);
    graph_free(pruning->stack.items);
    graph_free(pruning->steps.items);
    graph_free(pruning->all.items);
}

static enum graph_colour colour_of(const struct graph_pruning *pruning, const uint64_t *state)
{
    return graph_colour_of(&pruning->colours, 0, state, graph_hash_state(state, pruning->colours.words));
}

/* Enters the state on top of the stack, whose ample set is `steps`. */
static enum graph_status descend(struct graph_context *context, struct graph_pruning *pruning,
                                 const struct graph_words *steps, bool tired)
{
    size_t stride = pruning->colours.words + 1;
    uint64_t *entry = pruning->stack.items + pruning->stack.count - stride;
    bool closes = tired;
    GRAPH_TRY(graph_paint(context, &pruning->colours, 0, entry + 1, COLOUR_CYAN));
    for (size_t i = 0; i < steps->count && !closes; i += stride)
        closes = colour_of(pruning, steps->items + i + 1) == COLOUR_CYAN;
    if (closes) {
        pruning->stack.count -= stride;
        return graph_paint(context, &pruning->colours, 0, entry + 1, COLOUR_BLUE);
    }

    entry[0] = LEAVE;
    for (size_t i = 0; i < steps->count; i += stride) {
        GRAPH_TRY(graph_words_append(context, &pruning->stack, steps->items + i, stride));
        pruning->stack.items[pruning->stack.count - stride] = ENTER;
    }
    return GRAPH_OK;
}

static enum graph_status run_ahead(struct graph_context *context, struct graph_pruning *pruning, const uint64_t *start,
                                   const struct graph_words *ample, uint64_t *work)
{
    size_t stride = pruning->colours.words + 1;
    GRAPH_TRY(GRAPH_PUSH(context, pruning->stack, ENTER));
    GRAPH_TRY(graph_words_append(context, &pruning->stack, start, stride - 1));
    GRAPH_TRY(descend(context, pruning, ample, false));

    for (size_t entered = 0; pruning->stack.count > 0;) {
        const uint64_t *entry = pruning->stack.items + pruning->stack.count - stride;
        bool enters = false;
        if (entry[0] == LEAVE) {
            GRAPH_TRY(graph_paint(context, &pruning->colours, 0, entry + 1, COLOUR_RED));
        } else if (colour_of(pruning, entry + 1) == COLOUR_WHITE) {
            pruning->steps.count = 0;
            GRAPH_TRY(graph_successors(context, pruning->stubborn.stepper, entry + 1, &pruning->steps));
            *work += 1 + pruning->steps.count / stride;
            enters = graph_stubborn_prune(&pruning->stubborn, entry + 1, true, &pruning->steps, work);
        }

        if (enters)
            GRAPH_TRY(descend(context, pruning, &pruning->steps, ++entered > FURTHEST_AHEAD));
        else
            pruning->stack.count -= stride;
    }
    return GRAPH_OK;
}

static bool may_be_ample(const struct graph_pruning *pruning, enum graph_proviso proviso, const uint64_t *state)
{
    if (proviso == PROVISO_RANDOM)
        return graph_mix(graph_hash_state(state, pruning->colours.words) ^ pruning->seed) % RANDOM_ODDS != 0;
    return proviso == PROVISO_NONE;
}

enum graph_status graph_prune(struct graph_context *context, struct graph_pruning *pruning, enum graph_proviso proviso,
                              const uint64_t *state, struct graph_words *steps, uint64_t *work)
{
    if (proviso != PROVISO_EXACT) {
        graph_stubborn_prune(&pruning->stubborn, state, may_be_ample(pruning, proviso, state), steps, work);
        return GRAPH_OK;
    }

    enum graph_colour colour = colour_of(pruning, state);
    pruning->all.count = 0;
    if (colour == COLOUR_WHITE)
        GRAPH_TRY(graph_words_append(context, &pruning->all, steps->items, steps->count));
    if (!graph_stubborn_prune(&pruning->stubborn, state, colour != COLOUR_BLUE, steps, work) || colour != COLOUR_WHITE)
        return GRAPH_OK;

    GRAPH_TRY(run_ahead(context, pruning, state, steps, work));
    if (colour_of(pruning, state) == COLOUR_RED)
        return GRAPH_OK;

    steps->count = 0;
    GRAPH_TRY(graph_words_append(context, steps, pruning->all.items, pruning->all.count));
    graph_stubborn_prune(&pruning->stubborn, state, false, steps, work);
    return GRAPH_OK;
}
