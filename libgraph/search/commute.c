/* What can happen without the step is overestimated, with a set of states for each component: a rule is possible once
 * each of its components offers its label somewhere in its set, and then adds its targets to the sets.
 *
 * In each such state of its own components, the step must have just one target, and close a diamond with every possible
 * transition. So its target can do all that its source can. A strong action must also be there before the step if it is
 * after it, so for those the diamonds must close backwards too. */
#include "search/commute.h"

#include "lts/steps.h"

#define TRANSITIONS_PER_UNIT 4 /* of work, since these are near each other */

enum graph_status graph_commuter_init(struct graph_commuter *commuter)
{
    const struct graph_sample *sample = commuter->sample;
    struct graph_context *context = sample->context;
    const struct graph_stepper *stepper = &sample->stepper;
    GRAPH_TRY(graph_users_init(context, stepper, &commuter->users));
    GRAPH_TRY(GRAPH_NEW(context, commuter->slots, commuter->users.slot_count));
    GRAPH_TRY(GRAPH_NEW(context, commuter->tallies, commuter->users.rule_count));
    GRAPH_TRY(GRAPH_NEW(context, commuter->futures, stepper->network->components.count));
    for (size_t i = 0; i < stepper->network->components.count; i++) {
        GRAPH_TRY(GRAPH_NEW(context, commuter->futures[i].stamps, stepper->fields[i].lts->state_count));
        GRAPH_TRY(GRAPH_RESERVE(context, commuter->futures[i].states, stepper->fields[i].lts->state_count));
    }

    for (uint32_t rule = 0; rule < commuter->users.rule_count; rule++)
        if (sample->inquiry->needs->strong[stepper->led[rule].result])
            GRAPH_TRY(GRAPH_PUSH(context, commuter->strong, rule));
    return GRAPH_OK;
}

void graph_commuter_release(struct graph_commuter *commuter)
{
    for (size_t i = 0; commuter->futures && i < commuter->sample->stepper.network->components.count; i++) {
        graph_free(commuter->futures[i].stamps);
        graph_free(commuter->futures[i].states.items);
    }
    graph_users_release(&commuter->users);
    graph_free(commuter->futures);
    graph_free(commuter->slots);
    graph_free(commuter->tallies);
    graph_free(commuter->strong.items);
    graph_free(commuter->sightings.items);
    graph_free(commuter->queue.items);
}

/* GRAPH_NONE unless there is exactly one. */
static uint32_t only_target(const struct graph_lts *lts, uint32_t state, uint32_t label)
{
    uint32_t first = graph_lts_first_step(lts, state, label);
    uint32_t end = lts->offsets[state + 1];
    bool one = first < end && graph_lts_label(lts, first) == label &&
               (first + 1 == end || graph_lts_label(lts, first + 1) != label);
    return one ? lts->targets[first] : GRAPH_NONE;
}

/* Whether `label` leads from the state to `target`, or with `then` unless that is GRAPH_NONE, to one step before it. */
static bool leads(const struct graph_lts *lts, uint32_t state, uint32_t label, uint32_t then, uint32_t target)
{
    GRAPH_EACH_STEP (lts, i, state, label)
        if ((then == GRAPH_NONE ? lts->targets[i] : only_target(lts, lts->targets[i], then)) == target)
            return true;
    return false;
}

static enum graph_status make_possible(struct graph_commuter *commuter, uint32_t rule)
{
    const struct graph_stepper *stepper = &commuter->sample->stepper;
    for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++) {
        struct graph_move move = graph_rule_move(stepper, rule, i);
        struct graph_slot_marks *marks = &commuter->slots[graph_slot(stepper, move)];
        marks->possible = commuter->stamp;
        for (; marks->waiting != GRAPH_NONE; marks->waiting = commuter->sightings.items[marks->waiting].earlier)
            GRAPH_TRY(GRAPH_PUSH(commuter->sample->context, commuter->queue, marks->waiting));
    }
    return GRAPH_OK;
}

static enum graph_status offer(struct graph_commuter *commuter, size_t slot)
{
    commuter->slots[slot].offered = commuter->stamp;
    commuter->slots[slot].waiting = GRAPH_NONE;
    for (uint32_t i = commuter->users.starts[slot]; i < commuter->users.starts[slot + 1]; i++) {
        uint32_t rule = commuter->users.rules[i];
        struct graph_rule_tally *tally = &commuter->tallies[rule];
        *tally = (struct graph_rule_tally){commuter->stamp, tally->stamp == commuter->stamp ? tally->offers + 1 : 1};
        if (rule != commuter->rule && tally->offers == graph_rule_width(&commuter->sample->stepper, rule))
            GRAPH_TRY(make_possible(commuter, rule));
    }
    commuter->sample->work += (commuter->users.starts[slot + 1] - commuter->users.starts[slot]) / TRANSITIONS_PER_UNIT;
    return GRAPH_OK;
}

static enum graph_status reach(struct graph_commuter *commuter, uint32_t component, uint32_t state)
{
    struct graph_future *future = &commuter->futures[component];
    if (future->stamps[state] == commuter->stamp)
        return GRAPH_OK;

    future->stamps[state] = commuter->stamp;
    future->states.items[future->states.count++] = state;
    GRAPH_TRY(GRAPH_PUSH(commuter->sample->context, commuter->queue, (uint32_t)commuter->sightings.count));
    return GRAPH_PUSH(commuter->sample->context, commuter->sightings,
                      (struct graph_sighting){component, state, GRAPH_NONE, GRAPH_NONE});
}

static bool closes_diamond(const struct graph_commuter *commuter, struct graph_sighting sighting)
{
    const struct graph_lts *lts = commuter->sample->stepper.fields[sighting.component].lts;
    uint32_t own = commuter->futures[sighting.component].label;
    if (own == GRAPH_NONE)
        return true;

    uint32_t after = only_target(lts, sighting.state, own);
    return after != GRAPH_NONE && leads(lts, after, graph_lts_label(lts, sighting.transition), GRAPH_NONE,
                                        only_target(lts, lts->targets[sighting.transition], own));
}

static bool tolerates(const struct graph_commuter *commuter, const uint64_t *state, uint32_t rival)
{
    const struct graph_stepper *stepper = &commuter->sample->stepper;
    for (uint32_t i = 0; i < graph_rule_width(stepper, rival); i++) {
        struct graph_move move = graph_rule_move(stepper, rival, i);
        uint32_t local = graph_stepper_local(stepper, state, move.component);
        uint32_t first = graph_lts_first_step(stepper->fields[move.component].lts, local, move.label);
        if (!closes_diamond(commuter, (struct graph_sighting){move.component, local, first, GRAPH_NONE}))
            return false;
    }
    return true;
}

static enum graph_status follow(struct graph_commuter *commuter, struct graph_sighting sighting, bool *commutes)
{
    const struct graph_lts *lts = commuter->sample->stepper.fields[sighting.component].lts;
    *commutes = closes_diamond(commuter, sighting);
    return reach(commuter, sighting.component, lts->targets[sighting.transition]);
}

static enum graph_status scan(struct graph_commuter *commuter, struct graph_sighting sighting, bool *commutes)
{
    const struct graph_stepper *stepper = &commuter->sample->stepper;
    const struct graph_lts *lts = stepper->fields[sighting.component].lts;
    uint32_t own = commuter->futures[sighting.component].label;
    uint32_t end = lts->offsets[sighting.state + 1];
    *commutes = own == GRAPH_NONE || only_target(lts, sighting.state, own) != GRAPH_NONE;
    commuter->sample->work += 1 + (end - lts->offsets[sighting.state]) / TRANSITIONS_PER_UNIT;

    for (sighting.transition = lts->offsets[sighting.state]; *commutes && sighting.transition < end;
         sighting.transition++) {
        size_t slot =
            graph_slot(stepper, (struct graph_move){sighting.component, graph_lts_label(lts, sighting.transition)});
        struct graph_slot_marks *marks = &commuter->slots[slot];
        if (marks->offered != commuter->stamp)
            GRAPH_TRY(offer(commuter, slot));
        if (marks->possible == commuter->stamp) {
            GRAPH_TRY(follow(commuter, sighting, commutes));
        } else {
            sighting.earlier = marks->waiting;
            marks->waiting = (uint32_t)commuter->sightings.count;
            GRAPH_TRY(GRAPH_PUSH(commuter->sample->context, commuter->sightings, sighting));
        }
    }
    return GRAPH_OK;
}

static enum graph_status look_ahead(struct graph_commuter *commuter, bool *commutes)
{
    for (size_t next = 0; *commutes && next < commuter->queue.count; next++) {
        struct graph_sighting sighting = commuter->sightings.items[commuter->queue.items[next]];
        GRAPH_TRY((sighting.transition == GRAPH_NONE ? scan : follow)(commuter, sighting, commutes));
    }
    return GRAPH_OK;
}

/* Whether each transition with the move's label that follows the step could have come before it. It marks the slot if
 * there is any. */
static bool goes_back(struct graph_commuter *commuter, struct graph_move move)
{
    const struct graph_stepper *stepper = &commuter->sample->stepper;
    const struct graph_lts *lts = stepper->fields[move.component].lts;
    const struct graph_future *future = &commuter->futures[move.component];
    bool closes = true;
    for (const uint32_t *state = future->states.items; state < future->states.items + future->states.count; state++) {
        uint32_t after = only_target(lts, *state, future->label);
        GRAPH_EACH_STEP (lts, i, after, move.label) {
            commuter->slots[graph_slot(stepper, move)].offered_after = commuter->stamp;
            closes &= leads(lts, *state, move.label, future->label, lts->targets[i]);
        }
    }
    commuter->sample->work += future->states.count;
    return closes;
}

/* A strong rule that cannot follow the step at all needs no diamond. */
static bool keeps_offer(struct graph_commuter *commuter, uint32_t rule)
{
    const struct graph_stepper *stepper = &commuter->sample->stepper;
    bool closes = true;
    for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++) {
        struct graph_move move = graph_rule_move(stepper, rule, i);
        const struct graph_slot_marks *marks = &commuter->slots[graph_slot(stepper, move)];
        bool takes_part = commuter->futures[move.component].label != GRAPH_NONE;
        closes &= !takes_part || goes_back(commuter, move);
        if ((takes_part ? marks->offered_after : marks->offered) != commuter->stamp)
            return true;
    }
    return closes;
}

enum graph_status graph_commutes(struct graph_commuter *commuter, const uint64_t *state, uint32_t rule, uint32_t rival,
                                 bool *commutes)
{
    const struct graph_stepper *stepper = &commuter->sample->stepper;
    commuter->stamp++;
    commuter->rule = rule;
    commuter->queue.count = commuter->sightings.count = 0;
    for (uint32_t component = 0; component < stepper->network->components.count; component++) {
        struct graph_future *future = &commuter->futures[component];
        future->states.count = 0;
        future->label = GRAPH_NONE;
        GRAPH_TRY(reach(commuter, component, graph_stepper_local(stepper, state, component)));
    }
    for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++)
        commuter->futures[graph_rule_move(stepper, rule, i).component].label = graph_rule_move(stepper, rule, i).label;

    *commutes = rival == rule || tolerates(commuter, state, rival);
    commuter->sample->work += *commutes ? 0 : stepper->network->components.count;
    GRAPH_TRY(look_ahead(commuter, commutes));
    for (size_t i = 0; *commutes && i < commuter->strong.count; i++)
        *commutes = keeps_offer(commuter, commuter->strong.items[i]);
    return graph_poll(commuter->sample->context, NULL, 0);
}
