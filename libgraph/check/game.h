/* The model-checking game of a solved formula, as far as its winner lets it go.
 *
 * A position is a node and a state. The winner, who argues for the verdict, moves at disjunctions and diamonds if the
 * formula holds, and otherwise at conjunctions and boxes. An endless play is won if its outermost fixpoint is a
 * favourable one: greatest if the formula holds, and otherwise least. */
#ifndef CHECK_GAME_H
#define CHECK_GAME_H

#include "check/solver.h"
#include "check/witness.h"
#include "lts/rows.h"

struct graph_game_position {
    uint32_t node;
    uint32_t state;
};

struct graph_game {
    const struct graph_solver *solver;
    bool holds;
    /* Only the moves that one run can show. A condition on the present state's own steps is taken as seen, and a
     * position where the opponent has any other choice has no moves. */
    bool linear;

    GRAPH_VECTOR(struct graph_game_position) positions; /* the first is the initial one */
    struct graph_builder moves;                         /* between positions, all of them internal */
    struct graph_numbers transitions;                   /* by move: the one that it takes, or GRAPH_NONE */
    GRAPH_VECTOR(bool) branches;                        /* by position: it lost its moves for being linear */

    uint32_t **numbers; /* by node, then state: the position plus one */
    bool *local;        /* by node: it looks no further than a state's own steps */
    struct graph_rows rows;
};

/* The caller sets the first three fields, and releases the game after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_game_build(struct graph_game *game);
void graph_game_release(struct graph_game *game);

static inline const struct graph_node *graph_game_node(const struct graph_game *game, uint32_t position)
{
    return &game->solver->nodes[game->positions.items[position].node];
}

/* In a linear game: a shortest path that wins, or else a short lasso, or else the shortest path to a branch. */
GRAPH_MUST_CHECK enum graph_status graph_game_find_run(const struct graph_game *game, struct graph_witness *witness);

/* In a game that is not linear: the transitions that the plays of a winning strategy take. */
GRAPH_MUST_CHECK enum graph_status graph_game_find_subgraph(const struct graph_game *game, struct graph_lts **result);

#endif
