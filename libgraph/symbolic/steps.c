/* Images, and their closure by saturation (after Ciardo, Luettgen and Siminiceanu).
 *
 * An act leaves alone all that is above its top variable, so it is applied to the nodes there and not to the whole set.
 * A tier has the acts with one top variable. A node is saturated from a tier on when no act of that tier or a lower one
 * adds to it. Nodes are saturated from the bottom up, and each that an image makes is saturated at once, so the sets on
 * the way stay near the size of the last. A union of saturated nodes is saturated.
 *
 * In each call, the operands have no variable above the tier before `tier`. */
#include "symbolic/space.h"

enum operation {
    SATURATE,
    FIRE,
    STEP,
    OPERATION_COUNT,
};

void graph_steps_init(const struct graph_space *space, const bool *chosen, bool backwards, struct graph_steps *steps)
{
    struct graph_diagrams *diagrams = space->diagrams;
    *steps = (struct graph_steps){.diagrams = diagrams, .backwards = backwards};
    steps->acts = graph_diagrams_allocate(diagrams, space->act_count, sizeof *steps->acts);
    steps->tiers = graph_diagrams_allocate(diagrams, space->network->components.count + 1, sizeof *steps->tiers);
    graph_diagrams_work(diagrams, space->act_count);

    uint32_t count = 0;
    for (const struct graph_act *act = space->acts; act < space->acts + space->act_count; act++) {
        if (chosen && !chosen[act->result])
            continue;
        int last = count ? steps->acts[count - 1].variables : GRAPH_FULL;
        if (graph_top_variable(last) != graph_top_variable(act->variables))
            steps->tiers[steps->tier_count++] = count;
        if (last != act->variables)
            steps->acts[count++].variables = act->variables;
        graph_absorb(&steps->acts[count - 1].relation, graph_hold(act->relation));
    }
    steps->tiers[steps->tier_count] = count;
    steps->operations = graph_new_operations(diagrams, ((size_t)steps->tier_count + 1) * OPERATION_COUNT);
}

static uint32_t operation_of(const struct graph_steps *steps, enum operation operation, uint32_t tier)
{
    return steps->operations + tier * OPERATION_COUNT + operation;
}

static int top_of_tier(const struct graph_steps *steps, uint32_t tier)
{
    return tier < steps->tier_count ? graph_top_variable(steps->acts[steps->tiers[tier]].variables) : GRAPH_NO_VARIABLE;
}

static int top_of_both(int one, int other)
{
    int tops[] = {graph_top_variable(one), graph_top_variable(other)};
    return tops[0] < tops[1] ? tops[0] : tops[1];
}

/* What is left of an act below some variable. */
struct rest {
    int relation;
    int variables;
};

static int saturate(const struct graph_steps *steps, uint32_t tier, int set, int within);
static int fire(const struct graph_steps *steps, uint32_t tier, struct rest act, int set, int within);

/* The part of the image in which the variable `top` has that value. */
static int fire_into(const struct graph_steps *steps, uint32_t tier, const struct graph_call *call, int top, bool value)
{
    struct rest act = {call->operands[2], call->operands[3]};
    int set = call->operands[0];
    int within = graph_cofactor(call->operands[1], top, value);
    if (graph_top_variable(act.variables) != top)
        return fire(steps, tier, act, graph_cofactor(set, top, value), within);

    int result = GRAPH_EMPTY;
    struct rest rest = {.variables = graph_cofactor(act.variables, top, true)};
    for (int old = 0; old < 2; old++) {
        int source = graph_cofactor(set, top, old);
        if (source == GRAPH_EMPTY)
            continue;
        rest.relation = graph_cofactor(act.relation, top, steps->backwards ? value : old);
        rest.relation = graph_cofactor(rest.relation, top + 1, steps->backwards ? old : value);
        if (rest.relation != GRAPH_EMPTY)
            graph_absorb(&result, fire(steps, tier, rest, source, within));
    }
    return result;
}

/* The image of the set, saturated from the tier on. */
static int fire(const struct graph_steps *steps, uint32_t tier, struct rest act, int set, int within)
{
    if (set == GRAPH_EMPTY || within == GRAPH_EMPTY)
        return GRAPH_EMPTY;

    int result;
    if (act.variables == GRAPH_FULL) {
        result = graph_both(set, within);
        graph_replace(&result, saturate(steps, tier, result, within));
        return result;
    }

    struct graph_call call = {operation_of(steps, FIRE, tier), {set, within, act.relation, act.variables}};
    if (graph_recall(steps->diagrams, &call, &result))
        return result;

    int top = top_of_both(set, within);
    top = graph_top_variable(act.variables) < top ? graph_top_variable(act.variables) : top;
    if (top_of_tier(steps, tier) <= top) {
        result = fire(steps, tier + 1, act, set, within);
        graph_replace(&result, saturate(steps, tier, result, within));
    } else {
        int low = fire_into(steps, tier, &call, top, false);
        result = graph_branch(top, low, fire_into(steps, tier, &call, top, true));
    }
    return graph_remember(steps->diagrams, &call, result);
}

static int saturate_tier(const struct graph_steps *steps, uint32_t tier, int set, int within)
{
    const struct graph_act *acts = steps->acts + steps->tiers[tier];
    uint32_t count = steps->tiers[tier + 1] - steps->tiers[tier];
    int result = saturate(steps, tier + 1, set, within);
    for (uint32_t i = 0, idle = 0; idle < count && result != within; i = (i + 1) % count, idle++) {
        struct rest act = {acts[i].relation, acts[i].variables};
        while (graph_absorb(&result, fire(steps, tier + 1, act, result, within)))
            idle = 0;
    }
    return result;
}

static int saturate(const struct graph_steps *steps, uint32_t tier, int set, int within)
{
    if (set <= GRAPH_FULL || within == GRAPH_EMPTY || set == within || tier == steps->tier_count)
        return graph_hold(set);

    int result;
    struct graph_call call = {operation_of(steps, SATURATE, tier), {set, within}};
    if (graph_recall(steps->diagrams, &call, &result))
        return result;

    int top = top_of_both(set, within);
    if (top < top_of_tier(steps, tier)) {
        int low = saturate(steps, tier, graph_cofactor(set, top, false), graph_cofactor(within, top, false));
        int high = saturate(steps, tier, graph_cofactor(set, top, true), graph_cofactor(within, top, true));
        result = graph_branch(top, low, high);
    } else {
        result = saturate_tier(steps, tier, set, within);
    }

    graph_remember(steps->diagrams, &(struct graph_call){call.operation, {result, within}}, result);
    return graph_remember(steps->diagrams, &call, result);
}

int graph_saturate(const struct graph_steps *steps, int set, int within)
{
    return saturate(steps, 0, set, within);
}

int graph_step_by(const struct graph_steps *steps, const struct graph_act *act, int set, int within)
{
    return fire(steps, steps->tier_count, (struct rest){act->relation, act->variables}, set, within);
}

/* The image under the acts from the tier on. */
static int step(const struct graph_steps *steps, uint32_t tier, int set, int within)
{
    if (set == GRAPH_EMPTY || within == GRAPH_EMPTY || tier == steps->tier_count)
        return GRAPH_EMPTY;

    int result;
    struct graph_call call = {operation_of(steps, STEP, tier), {set, within}};
    if (graph_recall(steps->diagrams, &call, &result))
        return result;

    int top = top_of_both(set, within);
    if (top < top_of_tier(steps, tier)) {
        int low = step(steps, tier, graph_cofactor(set, top, false), graph_cofactor(within, top, false));
        int high = step(steps, tier, graph_cofactor(set, top, true), graph_cofactor(within, top, true));
        result = graph_branch(top, low, high);
    } else {
        result = step(steps, tier + 1, set, within);
        for (uint32_t i = steps->tiers[tier]; i < steps->tiers[tier + 1] && result != within; i++)
            graph_absorb(&result, graph_step_by(steps, &steps->acts[i], set, within));
    }
    return graph_remember(steps->diagrams, &call, result);
}

int graph_step(const struct graph_steps *steps, int set, int within)
{
    return step(steps, 0, set, within);
}

int graph_space_reachable(const struct graph_space *space)
{
    struct graph_steps steps;
    graph_steps_init(space, NULL, false, &steps);
    return graph_saturate(&steps, space->initial, GRAPH_FULL);
}
