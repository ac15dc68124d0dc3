#include "check/game.h"

#define ROWS_AT_ONCE 4096

static bool wins(const struct graph_game *game, uint32_t node, uint32_t state)
{
    bool value = node <= NODE_FALSE ? node == NODE_TRUE : graph_bit(game->solver->values[node], state);
    return value == game->holds;
}

static enum graph_status number_position(struct graph_game *game, uint32_t node, uint32_t state, uint32_t *position)
{
    struct graph_context *context = game->solver->context;
    if (!game->numbers[node])
        GRAPH_TRY(GRAPH_NEW(context, game->numbers[node], game->solver->lts->state_count));

    uint32_t *number = &game->numbers[node][state];
    if (*number == 0) {
        if (game->positions.count >= GRAPH_MAX_STATES)
            return graph_fail(context, GRAPH_TOO_LARGE, "the formula and the graph have too many positions");
        GRAPH_TRY(GRAPH_PUSH(context, game->positions, (struct graph_game_position){node, state}));
        *number = (uint32_t)game->positions.count;
    }
    *position = *number - 1;
    return GRAPH_OK;
}

static enum graph_status add_move(struct graph_game *game, uint32_t node, uint32_t state, uint32_t transition)
{
    uint32_t position = 0;
    if (!wins(game, node, state))
        return GRAPH_OK;
    GRAPH_TRY(number_position(game, node, state, &position));
    GRAPH_TRY(GRAPH_PUSH(game->solver->context, game->transitions, transition));
    return GRAPH_PUSH(game->solver->context, game->rows.entries, graph_pair(GRAPH_TAU, position));
}

static bool has_step(const struct graph_solver *solver, const struct graph_node *modality, uint32_t state)
{
    for (uint32_t i = solver->lts->offsets[state]; i < solver->lts->offsets[state + 1]; i++)
        if (graph_takes(solver, solver->letters[modality->action], i))
            return true;
    return false;
}

static bool is_seen(const struct graph_game *game, uint32_t number, uint32_t state)
{
    const struct graph_node *node = &game->solver->nodes[number];
    return game->local[number] ||
           (graph_is_modality(node) && graph_opposes(node, game->holds) && !has_step(game->solver, node, state));
}

/* The opponent's choice matters only if neither way is seen from here. Of two that are, a step says more. */
static enum graph_status add_linear_moves(struct graph_game *game, struct graph_game_position at, bool *branches)
{
    const struct graph_node *node = &game->solver->nodes[at.node];
    if (graph_is_modality(node)) {
        *branches = !is_seen(game, at.node, at.state);
        return GRAPH_OK;
    }

    bool left = is_seen(game, node->left, at.state);
    bool right = is_seen(game, node->right, at.state);
    bool go_right = left && (!right || !graph_opposes(&game->solver->nodes[node->right], game->holds));
    *branches = !left && !right;
    return *branches ? GRAPH_OK : add_move(game, go_right ? node->right : node->left, at.state, GRAPH_NONE);
}

static enum graph_status add_moves(struct graph_game *game, struct graph_game_position at, bool *branches)
{
    const struct graph_solver *solver = game->solver;
    const struct graph_node *node = &solver->nodes[at.node];
    if (at.node <= NODE_FALSE)
        return GRAPH_OK;
    if (game->linear && graph_opposes(node, game->holds))
        return add_linear_moves(game, at, branches);

    if (!graph_is_modality(node)) {
        GRAPH_TRY(add_move(game, node->left, at.state, GRAPH_NONE));
        return graph_is_junction(node) ? add_move(game, node->right, at.state, GRAPH_NONE) : GRAPH_OK;
    }
    for (uint32_t i = solver->lts->offsets[at.state]; i < solver->lts->offsets[at.state + 1]; i++)
        if (graph_takes(solver, solver->letters[node->action], i))
            GRAPH_TRY(add_move(game, node->left, solver->lts->targets[i], i));
    return GRAPH_OK;
}

static enum graph_status prepare(struct graph_game *game)
{
    const struct graph_solver *solver = game->solver;
    size_t count = solver->formula->nodes.count;
    GRAPH_TRY(GRAPH_NEW(solver->context, game->numbers, count));
    GRAPH_TRY(GRAPH_NEW(solver->context, game->local, count));

    for (size_t number = 0; number < count; number++) {
        const struct graph_node *node = &solver->nodes[number];
        game->local[number] = number <= NODE_FALSE || (graph_is_modality(node) && node->left <= NODE_FALSE) ||
                              (graph_is_junction(node) && game->local[node->left] && game->local[node->right]);
    }
    return graph_builder_init(solver->context, &game->moves, 1);
}

enum graph_status graph_game_build(struct graph_game *game)
{
    const struct graph_solver *solver = game->solver;
    struct graph_context *context = solver->context;
    uint32_t position = 0;
    GRAPH_TRY(prepare(game));
    if (!wins(game, solver->formula->root, solver->lts->initial))
        return graph_fail(context, GRAPH_BAD_INPUT, "internal error: the evidence contradicts the verdict");
    GRAPH_TRY(number_position(game, solver->formula->root, solver->lts->initial, &position));

    while (position < game->positions.count) {
        bool branches = false;
        GRAPH_TRY(add_moves(game, game->positions.items[position++], &branches));
        GRAPH_TRY(GRAPH_PUSH(context, game->branches, branches));
        GRAPH_TRY(GRAPH_PUSH(context, game->rows.ends, (uint32_t)game->rows.entries.count));

        if (position % ROWS_AT_ONCE == 0 || position == game->positions.count) {
            GRAPH_TRY(graph_builder_append(context, &game->moves, &game->rows));
            game->rows.entries.count = game->rows.ends.count = 0;
            GRAPH_TRY(graph_poll(context, "seeking evidence", position));
        }
    }
    return graph_builder_finish(context, &game->moves);
}

void graph_game_release(struct graph_game *game)
{
    for (size_t node = 0; game->numbers && node < game->solver->formula->nodes.count; node++)
        graph_free(game->numbers[node]);
    graph_free(game->numbers);
    graph_free(game->local);
    graph_free(game->positions.items);
    graph_free(game->transitions.items);
    graph_free(game->branches.items);
    graph_lts_free(game->moves.lts);
    graph_rows_release(&game->rows);
}
