/* A winning strategy, and the transitions that its plays take.
 *
 * The winner heads for an end of the game wherever that can be forced. In a cycle of positions with only favourable
 * fixpoints any move will do; where both kinds alternate, every winning move is kept. All other positions head for
 * those, so no play stays among unfavourable fixpoints. */
#include "check/game.h"

#include "lts/cycles.h"

#define EVERY_MOVE GRAPH_NONE

struct strategist {
    const struct graph_game *game;
    struct graph_context *context;
    struct graph_reverse reverse;
    uint32_t *waiting; /* by position: the moves that must still be settled before it is; 0 once it is */
    uint32_t *choice;  /* by position: where the winner moves */
    uint32_t *queue;
    size_t queued;
    uint32_t *order;
    struct graph_cycles cycles;
    uint64_t *taken; /* by transition */
    GRAPH_VECTOR(struct graph_transition) steps;
    struct graph_lts *all_states;
};

static void settle(struct strategist *strategist, uint32_t position, uint32_t choice)
{
    bool opponent = graph_opposes(graph_game_node(strategist->game, position), strategist->game->holds);
    strategist->waiting[position] = 0;
    strategist->choice[position] = opponent ? EVERY_MOVE : choice;
    strategist->queue[strategist->queued++] = position;
}

static void attract(struct strategist *strategist, size_t head)
{
    const struct graph_reverse *reverse = &strategist->reverse;
    for (; head < strategist->queued; head++) {
        uint32_t target = strategist->queue[head];
        for (uint32_t i = reverse->offsets[target]; i < reverse->offsets[target + 1]; i++) {
            uint32_t source = reverse->sources[i] & ~GRAPH_BY_TAU;
            if (strategist->waiting[source] && --strategist->waiting[source] == 0)
                settle(strategist, source, target);
        }
    }
}

static void settle_cycles(struct strategist *strategist)
{
    const struct graph_game *game = strategist->game;
    const struct graph_lts *moves = game->moves.lts;
    bool favourable = false;
    bool unfavourable = false;

    for (size_t i = 0, first = 0; i < moves->state_count; i++) {
        const struct graph_node *node = graph_game_node(game, graph_order_state(strategist->order[i]));
        favourable |= graph_favours(node, game->holds);
        unfavourable |= graph_is_fixpoint(node) && !graph_favours(node, game->holds);
        if (strategist->order[i] & GRAPH_MORE)
            continue;

        for (; first <= i; first++) {
            uint32_t position = graph_order_state(strategist->order[first]);
            if (favourable && strategist->waiting[position])
                settle(strategist, position, unfavourable ? EVERY_MOVE : moves->targets[moves->offsets[position]]);
        }
        favourable = unfavourable = false;
    }
}

static enum graph_status choose_moves(struct strategist *strategist)
{
    const struct graph_game *game = strategist->game;
    const struct graph_lts *moves = game->moves.lts;
    GRAPH_TRY(GRAPH_NEW(strategist->context, strategist->waiting, moves->state_count));
    GRAPH_TRY(GRAPH_NEW(strategist->context, strategist->choice, moves->state_count));
    GRAPH_TRY(GRAPH_NEW(strategist->context, strategist->queue, moves->state_count));
    GRAPH_TRY(GRAPH_NEW(strategist->context, strategist->order, moves->state_count));
    GRAPH_TRY(graph_reverse_init(strategist->context, moves, NULL, &strategist->reverse));
    strategist->cycles = (struct graph_cycles){.lts = moves, .mark = strategist->waiting};
    GRAPH_TRY(
        graph_order_cycles(strategist->context, &strategist->cycles, NULL, moves->state_count, strategist->order));

    for (uint32_t position = 0; position < moves->state_count; position++) {
        uint32_t count = moves->offsets[position + 1] - moves->offsets[position];
        strategist->waiting[position] = graph_opposes(graph_game_node(game, position), game->holds) ? count : 1;
        if (count == 0)
            settle(strategist, position, EVERY_MOVE);
    }
    attract(strategist, 0);

    size_t head = strategist->queued;
    settle_cycles(strategist);
    attract(strategist, head);
    return graph_poll(strategist->context, NULL, 0);
}

/* Every position is settled, so `waiting` is free to mark those that were reached. */
static enum graph_status play(struct strategist *strategist)
{
    const struct graph_game *game = strategist->game;
    const struct graph_lts *moves = game->moves.lts;
    const struct graph_lts *lts = game->solver->lts;
    GRAPH_TRY(GRAPH_NEW(strategist->context, strategist->taken, graph_bit_words(lts->transition_count)));
    strategist->queue[0] = 0;
    strategist->queued = strategist->waiting[0] = 1;

    for (size_t head = 0; head < strategist->queued; head++) {
        uint32_t position = strategist->queue[head];
        uint32_t choice = strategist->choice[position];
        for (uint32_t i = moves->offsets[position]; i < moves->offsets[position + 1]; i++) {
            uint32_t transition = game->transitions.items[i];
            if (choice != EVERY_MOVE && moves->targets[i] != choice)
                continue;

            if (transition != GRAPH_NONE && !graph_bit(strategist->taken, transition)) {
                struct graph_transition step = {game->positions.items[position].state, graph_lts_label(lts, transition),
                                                lts->targets[transition]};
                graph_set_bit(strategist->taken, transition);
                GRAPH_TRY(GRAPH_PUSH(strategist->context, strategist->steps, step));
            }
            if (!strategist->waiting[moves->targets[i]])
                strategist->queue[strategist->queued++] = moves->targets[i];
            strategist->waiting[moves->targets[i]] = 1;
            if (choice != EVERY_MOVE)
                break;
        }
    }
    return GRAPH_OK;
}

static enum graph_status find(struct strategist *strategist, struct graph_lts **result)
{
    const struct graph_lts *lts = strategist->game->solver->lts;
    GRAPH_TRY(choose_moves(strategist));
    GRAPH_TRY(play(strategist));
    GRAPH_TRY(graph_lts_from_transitions(strategist->context, lts->state_count, lts->label_count,
                                         strategist->steps.items, strategist->steps.count, &strategist->all_states));
    strategist->all_states->initial = lts->initial;
    strategist->all_states->labels = graph_labels_share(lts->labels);
    return graph_lts_tidy(strategist->context, strategist->all_states, result);
}

enum graph_status graph_game_find_subgraph(const struct graph_game *game, struct graph_lts **result)
{
    struct strategist strategist = {.game = game, .context = game->solver->context};
    enum graph_status status = find(&strategist, result);
    graph_reverse_release(&strategist.reverse);
    graph_free(strategist.waiting);
    graph_free(strategist.choice);
    graph_free(strategist.queue);
    graph_free(strategist.order);
    graph_free(strategist.cycles.stack.items);
    graph_free(strategist.taken);
    graph_free(strategist.steps.items);
    graph_lts_free(strategist.all_states);
    return status;
}
