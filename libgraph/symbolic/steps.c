/* Images, and their closure by saturation (after Ciardo, Luettgen and Siminiceanu).
 *
 * An act leaves alone all that is above its first move, so it is applied to the nodes there and not to the whole set. A
 * node is saturated when no act that starts at its level or below adds to it. Nodes are saturated from the bottom up,
 * and each that an image makes is saturated at once, so the sets on the way stay near the size of the last. A union of
 * saturated nodes is saturated.
 *
 * Every call goes down a level, so each level has at most one node in the making. */
#include "symbolic/space.h"

enum operation {
    SATURATE,
    STEP,
    FIRE, /* and then two for each act: without saturation, and with it */
};

struct firing {
    const struct graph_steps *steps;
    uint32_t act;
    bool saturates;
};

struct graph_steps graph_steps_of(const struct graph_space *space, const bool *chosen, bool backwards)
{
    uint32_t operations = graph_new_operations(space->diagrams, FIRE + 2 * (size_t)space->act_count);
    return (struct graph_steps){space, chosen, backwards, operations};
}

/* Adds to what follows a state in the node in the making. */
static void add(struct graph_diagrams *diagrams, struct graph_floor *floor, uint32_t state, uint32_t more)
{
    uint32_t old = floor->children[state];
    floor->children[state] = graph_either(diagrams, old, more);
    if (floor->children[state] == old)
        return;

    if (old == GRAPH_EMPTY)
        floor->values[floor->value_count++] = state;
    if (!floor->queued[state]) {
        uint32_t place = floor->first_queued + floor->queued_count++;
        floor->queue[place < floor->lts->state_count ? place : place - floor->lts->state_count] = state;
        floor->queued[state] = true;
    }
}

static uint32_t finish(const struct graph_space *space, uint32_t level)
{
    struct graph_floor *floor = &space->floors[level];
    size_t first = space->diagrams->edges.count;
    graph_sort(floor->values, floor->value_count);
    for (const uint64_t *state = floor->values; state < floor->values + floor->value_count; state++) {
        graph_add_edge(space->diagrams, (uint32_t)*state, floor->children[*state]);
        floor->children[*state] = GRAPH_EMPTY;
        floor->queued[*state] = false;
    }
    floor->value_count = floor->first_queued = floor->queued_count = 0;
    return graph_finish_node(space->diagrams, level, first);
}

static uint32_t fire(const struct firing *firing, uint32_t move, uint32_t set, uint32_t within);

/* Adds the image of what follows a state, under the rest of an act, to the state that its move leads to. */
static void follow(const struct firing *firing, uint32_t move, struct graph_floor *floor, uint32_t target,
                   uint32_t below, uint32_t within)
{
    struct graph_diagrams *diagrams = firing->steps->space->diagrams;
    uint32_t bound = graph_child(diagrams, within, target);
    if (bound != GRAPH_EMPTY && bound != floor->children[target])
        add(diagrams, floor, target, fire(firing, move, below, bound));
}

/* Fires the acts that start at this level from one state. */
static void lead(struct firing firing, struct graph_floor *floor, uint32_t state, uint32_t below, uint32_t within)
{
    const struct graph_steps *steps = firing.steps;
    const struct graph_arrows *rows = &floor->directions[steps->backwards];
    for (uint32_t i = rows->starts[state]; i < rows->starts[state + 1]; i++) {
        const uint32_t *leads = floor->leads + graph_pair_high(rows->arrows[i]);
        for (firing.act = leads[0]; firing.act < leads[1]; firing.act++)
            if (!steps->chosen || steps->chosen[steps->space->acts[firing.act].result])
                follow(&firing, 1, floor, graph_pair_low(rows->arrows[i]), below, within);
    }
}

/* Saturates the node in the making, whose children are saturated. */
static void settle(const struct graph_steps *steps, struct graph_floor *floor, uint32_t within)
{
    while (floor->queued_count > 0) {
        uint32_t state = floor->queue[floor->first_queued++];
        floor->first_queued = floor->first_queued < floor->lts->state_count ? floor->first_queued : 0;
        floor->queued_count--;
        floor->queued[state] = false;
        graph_diagrams_work(steps->space->diagrams, 1);
        lead((struct firing){.steps = steps, .saturates = true}, floor, state, floor->children[state], within);
    }
}

/* The image of a set under the moves of an act from `move` on. */
static uint32_t fire(const struct firing *firing, uint32_t move, uint32_t set, uint32_t within)
{
    const struct graph_steps *steps = firing->steps;
    struct graph_diagrams *diagrams = steps->space->diagrams;
    const struct graph_act *act = &steps->space->acts[firing->act];
    if (move == act->count && within == GRAPH_FULL)
        return set;
    if (move == act->count) {
        set = graph_both(diagrams, set, within);
        return firing->saturates ? graph_saturate(steps, set, within) : set;
    }

    struct graph_call call = {steps->operations + FIRE + 2 * firing->act + firing->saturates, set, within, 0};
    if (graph_recall(diagrams, &call))
        return call.result;

    uint32_t level = graph_node_level(diagrams, set);
    struct graph_floor *floor = &steps->space->floors[level];
    const struct graph_arrows *rows = &floor->directions[steps->backwards];
    uint32_t label = graph_pair_low(act->moves[move]);
    for (uint32_t edge = 0; edge < graph_edge_count(diagrams, set); edge++) {
        uint32_t state = graph_edge_value(diagrams, set, edge);
        uint32_t below = graph_edge_child(diagrams, set, edge);
        if (graph_pair_high(act->moves[move]) != level) {
            follow(firing, move, floor, state, below, within);
            continue;
        }

        const uint64_t *arrow = rows->arrows + rows->starts[state];
        const uint64_t *end = rows->arrows + rows->starts[state + 1];
        arrow += graph_words_below(arrow, (size_t)(end - arrow), graph_pair(label, 0));
        for (; arrow < end && graph_pair_high(*arrow) == label; arrow++)
            follow(firing, move + 1, floor, graph_pair_low(*arrow), below, within);
    }
    if (firing->saturates)
        settle(steps, floor, within);
    return graph_remember(diagrams, call, finish(steps->space, level));
}

static uint32_t apply(const struct graph_steps *steps, enum operation operation, uint32_t set, uint32_t within)
{
    struct graph_diagrams *diagrams = steps->space->diagrams;
    struct graph_call call = {steps->operations + operation, set, within, 0};
    if (graph_recall(diagrams, &call))
        return call.result;

    uint32_t level = graph_node_level(diagrams, set);
    struct graph_floor *floor = &steps->space->floors[level];
    for (uint32_t edge = 0; edge < graph_edge_count(diagrams, set); edge++) {
        uint32_t state = graph_edge_value(diagrams, set, edge);
        uint32_t below = graph_edge_child(diagrams, set, edge);
        uint32_t bound = graph_child(diagrams, within, state);
        add(diagrams, floor, state, (operation == STEP ? graph_step : graph_saturate)(steps, below, bound));
        if (operation == STEP)
            lead((struct firing){.steps = steps}, floor, state, below, within);
    }
    if (operation == SATURATE)
        settle(steps, floor, within);
    return graph_remember(diagrams, call, finish(steps->space, level));
}

uint32_t graph_saturate(const struct graph_steps *steps, uint32_t set, uint32_t within)
{
    return set <= GRAPH_FULL || within == GRAPH_EMPTY || set == within ? set : apply(steps, SATURATE, set, within);
}

uint32_t graph_step(const struct graph_steps *steps, uint32_t set, uint32_t within)
{
    return set <= GRAPH_FULL || within == GRAPH_EMPTY ? GRAPH_EMPTY : apply(steps, STEP, set, within);
}

uint32_t graph_space_reachable(const struct graph_space *space)
{
    struct graph_steps steps = graph_steps_of(space, NULL, false);
    return graph_saturate(&steps, space->initial, GRAPH_FULL);
}
