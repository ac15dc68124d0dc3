#include "symbolic/space.h"

#include "base/bits.h"
#include "base/sort.h"

#include <stdlib.h>

static int width_of(const struct graph_lts *lts)
{
    return lts->state_count > 1 ? (int)graph_bit_width(lts->state_count) : 1;
}

uint64_t graph_space_variables(const struct graph_network *network)
{
    uint64_t count = 0;
    for (size_t i = 0; i < network->components.count; i++)
        count += 2 * (uint64_t)width_of(network->components.items[i].lts);
    return count;
}

/* Puts a zero before each bit. */
static uint64_t spread(uint32_t number)
{
    uint64_t word = 0;
    for (; number; number &= number - 1)
        word |= (uint64_t)1 << 2 * __builtin_ctz(number);
    return word;
}

/* The set of the sorted words, whose low bits are the values of the variables from `variable` to `end`. */
static int gather(struct graph_space *space, const uint64_t *words, size_t count, int variable, int end)
{
    if (count == 0 || variable == end)
        return count ? GRAPH_FULL : GRAPH_EMPTY;

    size_t zeros = 0;
    while (zeros < count && !(words[zeros] >> (end - 1 - variable) & 1))
        zeros++;
    graph_diagrams_work(space->diagrams, 1);
    int low = gather(space, words, zeros, variable + 1, end);
    return graph_branch(variable, low, gather(space, words + zeros, count - zeros, variable + 1, end));
}

static void encode_transitions(struct graph_space *space, const struct graph_lts *lts, struct graph_region *region)
{
    uint32_t *ends = graph_diagrams_allocate(space->diagrams, (size_t)lts->label_count + 1, sizeof *ends);
    uint64_t *words = graph_diagrams_allocate(space->diagrams, lts->transition_count, sizeof *words);
    region->relations = graph_diagrams_allocate(space->diagrams, lts->label_count, sizeof *region->relations);
    for (uint32_t step = 0; step < lts->transition_count; step++)
        ends[graph_lts_label(lts, step) + 1]++;
    for (uint32_t label = 0; label < lts->label_count; label++)
        ends[label + 1] += ends[label];
    for (uint32_t state = 0; state < lts->state_count; state++) {
        graph_diagrams_work(space->diagrams, 1);
        for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++)
            words[ends[graph_lts_label(lts, step)]++] = spread(state) << 1 | spread(lts->targets[step]);
    }

    for (uint32_t label = 0, start = 0; label < lts->label_count; start = ends[label++]) {
        size_t count = graph_sort_unique(words + start, ends[label] - start);
        region->relations[label] = gather(space, words + start, count, region->first, region->end);
    }
}

static void encode_components(struct graph_space *space)
{
    int end = space->end;
    space->initial = GRAPH_FULL;
    for (size_t place = space->network->components.count; place-- > 0;) {
        const struct graph_lts *lts = space->network->components.items[space->order[place]].lts;
        struct graph_region *region = &space->regions[space->order[place]];
        *region = (struct graph_region){.first = end - 2 * width_of(lts), .end = end, .variables = GRAPH_FULL};
        for (uint32_t state = lts->initial; end > region->first; state /= 2) {
            end -= 2;
            region->variables = graph_branch(end, GRAPH_EMPTY, region->variables);
            space->initial = state % 2 ? graph_branch(end, GRAPH_EMPTY, space->initial)
                                       : graph_branch(end, space->initial, GRAPH_EMPTY);
        }
        encode_transitions(space, lts, region);
    }
}

/* It goes from the bottom up, so that each part is walked once. `scratch` has a word for each move. */
static void add_act(struct graph_space *space, struct graph_act act, uint64_t *scratch)
{
    for (uint32_t i = 0; i < act.count; i++)
        scratch[i] = graph_pair((uint32_t)space->regions[act.moves[i].component].first, i);
    graph_sort(scratch, act.count);
    graph_diagrams_work(space->diagrams, act.count);

    act.relation = act.variables = GRAPH_FULL;
    for (uint32_t i = act.count; i-- > 0;) {
        struct graph_move move = act.moves[graph_pair_low(scratch[i])];
        const struct graph_region *region = &space->regions[move.component];
        if (move.label >= space->network->components.items[move.component].lts->label_count)
            return;
        graph_replace(&act.relation, graph_both(region->relations[move.label], act.relation));
        graph_replace(&act.variables, graph_both(region->variables, act.variables));
    }
    if (act.relation != GRAPH_EMPTY)
        space->acts[space->act_count++] = act;
}

static int compare_acts(const void *left, const void *right)
{
    const struct graph_act *acts[] = {left, right};
    uint64_t keys[2];
    for (size_t i = 0; i < 2; i++)
        keys[i] = graph_pair((uint32_t)graph_top_variable(acts[i]->variables), (uint32_t)acts[i]->variables);
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

void graph_space_init(struct graph_diagrams *diagrams, const struct graph_network *network, struct graph_space *space)
{
    size_t count = network->components.count;
    *space = (struct graph_space){.diagrams = diagrams, .network = network, .end = (int)graph_space_variables(network)};
    space->order = graph_order_components(diagrams, network);
    space->regions = graph_diagrams_allocate(diagrams, count, sizeof *space->regions);
    space->acts = graph_diagrams_allocate(diagrams, count + network->rules.count, sizeof *space->acts);
    space->projections = graph_new_operations(diagrams, count);
    encode_components(space);

    uint64_t *scratch = graph_diagrams_allocate(diagrams, count, sizeof *scratch);
    struct graph_move *internal = graph_diagrams_allocate(diagrams, count, sizeof *internal);
    for (uint32_t component = 0; component < count; component++) {
        internal[component] = (struct graph_move){component, GRAPH_TAU};
        add_act(space, (struct graph_act){.moves = &internal[component], .count = 1, .result = GRAPH_TAU}, scratch);
    }
    for (size_t i = 0; i < network->rules.count; i++) {
        struct graph_rule rule = network->rules.items[i];
        const struct graph_move *moves = network->moves.items + rule.first;
        add_act(space, (struct graph_act){.moves = moves, .count = rule.count, .result = rule.result}, scratch);
    }
    qsort(space->acts, space->act_count, sizeof *space->acts, compare_acts);
}

/* `prefix` has the bits above the variable. */
static int gather_states(struct graph_space *space, uint32_t component, const uint64_t *states, int variable,
                         uint32_t prefix)
{
    if (variable == space->regions[component].end)
        return prefix < space->network->components.items[component].lts->state_count && graph_bit(states, prefix);

    graph_diagrams_work(space->diagrams, 1);
    int low = gather_states(space, component, states, variable + 2, 2 * prefix);
    return graph_branch(variable, low, gather_states(space, component, states, variable + 2, 2 * prefix + 1));
}

int graph_space_states(struct graph_space *space, uint32_t component, const uint64_t *states)
{
    return gather_states(space, component, states, space->regions[component].first, 0);
}

int graph_space_project(struct graph_space *space, int set, uint32_t component)
{
    int top = graph_top_variable(set);
    if (top >= space->regions[component].end)
        return set == GRAPH_EMPTY ? GRAPH_EMPTY : GRAPH_FULL;

    int result;
    struct graph_call call = {space->projections + component, {set}};
    if (graph_recall(space->diagrams, &call, &result))
        return result;

    result = graph_space_project(space, graph_cofactor(set, top, false), component);
    int high = graph_space_project(space, graph_cofactor(set, top, true), component);
    if (top < space->regions[component].first)
        graph_absorb(&result, high);
    else
        result = graph_branch(top, result, high);
    return graph_remember(space->diagrams, &call, result);
}

int graph_space_follow(const struct graph_space *space, int set, uint32_t component, uint32_t state)
{
    const struct graph_region *region = &space->regions[component];
    for (int variable = region->first; variable < region->end; variable += 2)
        set = graph_cofactor(set, variable, state >> ((region->end - variable) / 2 - 1) & 1);
    return set;
}
