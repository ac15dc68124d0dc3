/* One play of a linear game, as a run. Distances count the transitions that a play takes, and not its other moves. */
#include "check/game.h"

#include "lts/cycles.h"

#include <assert.h>

struct finder {
    const struct graph_game *game;
    struct graph_context *context;
    uint32_t *source;           /* by position: where the search came from, plus one */
    uint32_t *way;              /* by position: by which move */
    struct graph_numbers found; /* the positions, nearest first */
    uint32_t *component;        /* by position: its cycle of favourable fixpoints; 0 if none */
    uint32_t *block;
    uint32_t *order;
    struct graph_cycles cycles;
};

/* Follows the moves from a position that do take a transition, or that do not. */
static enum graph_status expand(struct finder *finder, uint32_t position, bool stepping, uint32_t within)
{
    const struct graph_lts *moves = finder->game->moves.lts;
    for (uint32_t i = moves->offsets[position]; i < moves->offsets[position + 1]; i++) {
        uint32_t target = moves->targets[i];
        if ((finder->game->transitions.items[i] != GRAPH_NONE) != stepping || finder->source[target] ||
            (within && finder->component[target] != within))
            continue;
        finder->source[target] = position + 1;
        finder->way[target] = i;
        GRAPH_TRY(GRAPH_PUSH(finder->context, finder->found, target));
    }
    return GRAPH_OK;
}

/* Unless `within` is 0 it stays in that component, and then finds the way back to `start` too. */
static enum graph_status search(struct finder *finder, uint32_t start, uint32_t within)
{
    memset(finder->source, 0, finder->game->positions.count * sizeof *finder->source);
    finder->source[start] = within ? 0 : start + 1;
    finder->found.count = 0;
    GRAPH_TRY(GRAPH_PUSH(finder->context, finder->found, start));

    for (size_t level = 0, end = 0; level < finder->found.count; level = end) {
        for (; end < finder->found.count; end++)
            GRAPH_TRY(expand(finder, finder->found.items[end], false, within));
        for (size_t i = level; i < end; i++)
            GRAPH_TRY(expand(finder, finder->found.items[i], true, within));
    }
    return graph_poll(finder->context, NULL, 0);
}

/* Appends the transitions of the way from `start` to `goal`, which for a `cycle` is not empty. */
static enum graph_status append_way(const struct finder *finder, uint32_t start, uint32_t goal, bool cycle,
                                    struct graph_numbers *transitions)
{
    size_t first = transitions->count;
    for (uint32_t position = goal; position != start || cycle; position = finder->source[position] - 1) {
        uint32_t transition = finder->game->transitions.items[finder->way[position]];
        if (transition != GRAPH_NONE)
            GRAPH_TRY(GRAPH_PUSH(finder->context, *transitions, transition));
        cycle = false;
    }

    graph_reverse_numbers(transitions->items, first, transitions->count);
    return GRAPH_OK;
}

static uint32_t nearest_end(const struct finder *finder, bool branching)
{
    const uint32_t *offsets = finder->game->moves.lts->offsets;
    for (size_t i = 0; i < finder->found.count; i++) {
        uint32_t position = finder->found.items[i];
        if (offsets[position] == offsets[position + 1] && finder->game->branches.items[position] == branching)
            return position;
    }
    return GRAPH_NONE;
}

/* The nearest position of `fixpoint` that lies on a cycle through no outer fixpoint, or GRAPH_NONE. */
static enum graph_status nearest_cycle(struct finder *finder, uint32_t fixpoint, uint32_t *result)
{
    const struct graph_game *game = finder->game;
    const struct graph_lts *moves = game->moves.lts;
    for (uint32_t position = 0; position < moves->state_count; position++) {
        bool outer =
            graph_is_fixpoint(graph_game_node(game, position)) && game->positions.items[position].node < fixpoint;
        finder->block[position] = outer ? position + 1 : 0;
        finder->component[position] = 0;
    }

    finder->cycles.lts = moves;
    finder->cycles.block = finder->block;
    finder->cycles.mark = finder->component;
    GRAPH_TRY(graph_order_cycles(finder->context, &finder->cycles, NULL, moves->state_count, finder->order));
    for (uint32_t i = 0, first = 0; i < moves->state_count; i++) {
        if (i > first || finder->order[i] & GRAPH_MORE || game->solver->nodes[fixpoint].left == fixpoint)
            finder->component[graph_order_state(finder->order[i])] = first + 1;
        first = finder->order[i] & GRAPH_MORE ? first : i + 1;
    }

    *result = GRAPH_NONE;
    for (size_t i = 0; i < finder->found.count && *result == GRAPH_NONE; i++) {
        uint32_t position = finder->found.items[i];
        if (game->positions.items[position].node == fixpoint && finder->component[position])
            *result = position;
    }
    return GRAPH_OK;
}

static enum graph_status find_lasso(struct finder *finder, struct graph_run *run, bool *found)
{
    const struct graph_game *game = finder->game;
    GRAPH_TRY(GRAPH_NEW(finder->context, finder->component, game->positions.count));
    GRAPH_TRY(GRAPH_NEW(finder->context, finder->block, game->positions.count));
    GRAPH_TRY(GRAPH_NEW(finder->context, finder->order, game->positions.count));

    uint32_t knot = GRAPH_NONE;
    for (uint32_t node = 0; node < game->solver->formula->nodes.count && knot == GRAPH_NONE; node++)
        if (game->numbers[node] && graph_favours(&game->solver->nodes[node], game->holds))
            GRAPH_TRY(nearest_cycle(finder, node, &knot));
    *found = knot != GRAPH_NONE;
    if (!*found)
        return GRAPH_OK;

    GRAPH_TRY(append_way(finder, 0, knot, false, &run->transitions));
    run->cycle = run->transitions.count;
    GRAPH_TRY(search(finder, knot, finder->component[knot]));
    GRAPH_TRY(append_way(finder, knot, knot, true, &run->transitions));

    /* A variable that no modality guards wins without a step. */
    run->ending = run->transitions.count > run->cycle ? GRAPH_ENDS_IN_CYCLE : GRAPH_ENDS_OPEN;
    return GRAPH_OK;
}

static enum graph_status find(struct finder *finder, struct graph_witness *witness)
{
    const struct graph_game *game = finder->game;
    GRAPH_TRY(GRAPH_NEW(finder->context, finder->source, game->positions.count));
    GRAPH_TRY(GRAPH_NEW(finder->context, finder->way, game->positions.count));
    GRAPH_TRY(search(finder, 0, 0));

    uint32_t end = nearest_end(finder, false);
    if (end == GRAPH_NONE) {
        GRAPH_TRY(find_lasso(finder, &witness->run, &witness->found));
        if (witness->found)
            return GRAPH_OK;
        end = nearest_end(finder, true);
        witness->partial = true;
    }
    assert(end != GRAPH_NONE);

    const uint32_t *row = game->solver->lts->offsets + game->positions.items[end].state;
    if (graph_is_modality(graph_game_node(game, end)) && row[0] == row[1])
        witness->run.ending = GRAPH_ENDS_STUCK;
    witness->found = true;
    return append_way(finder, 0, end, false, &witness->run.transitions);
}

enum graph_status graph_game_find_run(const struct graph_game *game, struct graph_witness *witness)
{
    struct finder finder = {.game = game, .context = game->solver->context};
    enum graph_status status = find(&finder, witness);
    graph_free(finder.source);
    graph_free(finder.way);
    graph_free(finder.found.items);
    graph_free(finder.component);
    graph_free(finder.block);
    graph_free(finder.order);
    graph_free(finder.cycles.stack.items);
    return status;
}
