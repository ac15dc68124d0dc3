#include "symbolic/space.h"

#include <stdlib.h>

static struct graph_arrows list_arrows(struct graph_diagrams *diagrams, const struct graph_lts *lts, bool backwards)
{
    uint32_t *starts = graph_diagrams_allocate(diagrams, (size_t)lts->state_count + 1, sizeof *starts);
    uint64_t *arrows = graph_diagrams_allocate(diagrams, lts->transition_count, sizeof *arrows);
    for (uint32_t state = 0; state < lts->state_count; state++)
        for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++)
            starts[backwards ? lts->targets[step] : state]++;
    for (uint32_t state = 0; state < lts->state_count; state++)
        starts[state + 1] += starts[state];

    for (uint32_t state = 0; state < lts->state_count; state++) {
        graph_diagrams_work(diagrams, 1);
        for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++) {
            uint32_t ends[] = {state, lts->targets[step]};
            arrows[--starts[ends[backwards]]] = graph_pair(graph_lts_label(lts, step), ends[!backwards]);
        }
    }
    for (uint32_t state = 0; state < lts->state_count; state++)
        graph_sort(arrows + starts[state], starts[state + 1] - starts[state]);
    return (struct graph_arrows){starts, arrows};
}

static void furnish(struct graph_diagrams *diagrams, struct graph_floor *floor)
{
    const struct graph_lts *lts = floor->lts;
    floor->directions[false] = list_arrows(diagrams, lts, false);
    floor->directions[true] = list_arrows(diagrams, lts, true);
    floor->leads = graph_diagrams_allocate(diagrams, (size_t)lts->label_count + 1, sizeof *floor->leads);
    floor->children = graph_diagrams_allocate(diagrams, lts->state_count, sizeof *floor->children);
    floor->values = graph_diagrams_allocate(diagrams, lts->state_count, sizeof *floor->values);
    floor->queue = graph_diagrams_allocate(diagrams, lts->state_count, sizeof *floor->queue);
    floor->queued = graph_diagrams_allocate(diagrams, lts->state_count, sizeof *floor->queued);
}

/* Where they lie settles a tie, so that the work is the same on every machine. */
static int compare_acts(const void *left, const void *right)
{
    const uint64_t *one = ((const struct graph_act *)left)->moves;
    const uint64_t *other = ((const struct graph_act *)right)->moves;
    return *one != *other ? (*one > *other) - (*one < *other) : (one > other) - (one < other);
}

static void list_acts(struct graph_space *space, const struct graph_network *network, const uint32_t *levels)
{
    size_t move_count = space->level_count;
    for (size_t i = 0; i < network->rules.count; i++)
        move_count += network->rules.items[i].count;
    uint64_t *moves = graph_diagrams_allocate(space->diagrams, move_count, sizeof *moves);
    space->acts =
        graph_diagrams_allocate(space->diagrams, space->level_count + network->rules.count, sizeof *space->acts);

    for (uint32_t level = 0; level < space->level_count; level++) {
        *moves = graph_pair(level, GRAPH_TAU);
        space->acts[space->act_count++] = (struct graph_act){moves++, 1, GRAPH_TAU};
    }
    for (size_t i = 0; i < network->rules.count; i++) {
        struct graph_rule rule = network->rules.items[i];
        for (uint32_t j = 0; j < rule.count; j++) {
            struct graph_move move = network->moves.items[rule.first + j];
            moves[j] = graph_pair(levels[move.component], move.label);
        }
        graph_sort(moves, rule.count);
        graph_diagrams_work(space->diagrams, 1);
        space->acts[space->act_count++] = (struct graph_act){moves, rule.count, rule.result};
        moves += rule.count;
    }
    qsort(space->acts, space->act_count, sizeof *space->acts, compare_acts);

    for (uint32_t level = 0, act = 0; level < space->level_count; level++) {
        for (uint32_t label = 0; label <= space->floors[level].lts->label_count; label++) {
            while (act < space->act_count && space->acts[act].moves[0] < graph_pair(level, label))
                act++;
            space->floors[level].leads[label] = act;
        }
    }
}

void graph_space_init(struct graph_diagrams *diagrams, const struct graph_network *network, struct graph_space *space)
{
    uint32_t count = (uint32_t)network->components.count;
    const uint32_t *order = graph_order_components(diagrams, network);
    uint32_t *levels = graph_diagrams_allocate(diagrams, count, sizeof *levels);
    *space = (struct graph_space){.diagrams = diagrams, .level_count = count, .initial = GRAPH_FULL};
    space->floors = graph_diagrams_allocate(diagrams, count, sizeof *space->floors);
    for (uint32_t level = count; level-- > 0;) {
        struct graph_floor *floor = &space->floors[level];
        *floor = (struct graph_floor){.component = order[level], .lts = network->components.items[order[level]].lts};
        levels[floor->component] = level;
        furnish(diagrams, floor);
        graph_add_edge(diagrams, floor->lts->initial, space->initial);
        space->initial = graph_finish_node(diagrams, level, 0);
    }
    list_acts(space, network, levels);
}
