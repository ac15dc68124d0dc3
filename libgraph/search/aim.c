/* A wanted rule waits for a component that does not offer its label. The rules of that component's first steps on a
 * shortest way there are then wanted too, and so on, breadth first. */
#include "search/aim.h"

enum graph_status graph_aim_init(struct graph_aim *aim)
{
    struct graph_context *context = aim->sample->context;
    GRAPH_TRY(graph_users_init(context, &aim->sample->stepper, &aim->users));
    GRAPH_TRY(GRAPH_NEW(context, aim->distances, aim->users.slot_count));
    GRAPH_TRY(GRAPH_NEW(context, aim->backwards, aim->sample->stepper.network->components.count));
    GRAPH_TRY(GRAPH_NEW(context, aim->wants, aim->users.rule_count));
    return GRAPH_NEW(context, aim->queue, aim->users.rule_count);
}

void graph_aim_release(struct graph_aim *aim)
{
    for (size_t slot = 0; aim->distances && slot < aim->users.slot_count; slot++)
        graph_free(aim->distances[slot]);
    for (size_t i = 0; aim->backwards && i < aim->sample->stepper.network->components.count; i++)
        graph_reverse_release(&aim->backwards[i]);
    graph_users_release(&aim->users);
    graph_free(aim->distances);
    graph_free(aim->backwards);
    graph_free(aim->wants);
    graph_free(aim->queue);
}

static enum graph_status measure(struct graph_aim *aim, struct graph_move move, uint32_t **result)
{
    struct graph_context *context = aim->sample->context;
    const struct graph_lts *lts = aim->sample->stepper.fields[move.component].lts;
    struct graph_reverse *backwards = &aim->backwards[move.component];
    uint32_t *queue = NULL;
    if (!backwards->offsets)
        GRAPH_TRY(graph_reverse_init(context, lts, NULL, backwards));
    GRAPH_TRY(GRAPH_NEW(context, *result, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(context, queue, lts->state_count));

    uint32_t *distances = *result;
    size_t count = 0;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        bool offers = graph_lts_offers(lts, state, move.label);
        distances[state] = offers ? 0 : GRAPH_NONE;
        if (offers)
            queue[count++] = state;
    }
    for (size_t next = 0; next < count; next++) {
        for (uint32_t i = backwards->offsets[queue[next]]; i < backwards->offsets[queue[next] + 1]; i++) {
            uint32_t source = backwards->sources[i] & ~GRAPH_BY_TAU;
            if (distances[source] == GRAPH_NONE) {
                distances[source] = distances[queue[next]] + 1;
                queue[count++] = source;
            }
        }
    }
    aim->sample->work += graph_lts_size(lts) / 8;
    graph_free(queue);
    return GRAPH_OK;
}

static void want(struct graph_aim *aim, uint32_t rule, struct graph_want reason)
{
    if (aim->wants[rule].stamp != aim->stamp) {
        aim->wants[rule] = reason;
        aim->queue[aim->queued++] = rule;
    }
}

static void want_first_steps(struct graph_aim *aim, uint32_t local, struct graph_want reason)
{
    const struct graph_stepper *stepper = &aim->sample->stepper;
    const struct graph_lts *lts = stepper->fields[reason.component].lts;
    for (uint32_t i = lts->offsets[local]; i < lts->offsets[local + 1]; i++) {
        size_t slot = graph_slot(stepper, (struct graph_move){reason.component, graph_lts_label(lts, i)});
        if (reason.distances[lts->targets[i]] < reason.distances[local])
            for (uint32_t user = aim->users.starts[slot]; user < aim->users.starts[slot + 1]; user++)
                want(aim, aim->users.rules[user], reason);
    }
}

/* Helps one of the components that the rule waits for, unless another can never come. */
static enum graph_status help(struct graph_aim *aim, const uint64_t *state, uint32_t number, uint64_t salt)
{
    const struct graph_stepper *stepper = &aim->sample->stepper;
    const struct graph_rule *rule = &stepper->led[number];
    struct graph_want reason = {aim->stamp, aim->wants[number].rank + 1, GRAPH_NONE, NULL};
    uint64_t best = 0;
    for (uint32_t i = 0; i < rule->count; i++) {
        struct graph_move move = stepper->moves[rule->first + i];
        uint32_t **distances = &aim->distances[graph_slot(stepper, move)];
        if (!*distances)
            GRAPH_TRY(measure(aim, move, distances));

        uint32_t distance = (*distances)[graph_stepper_local(stepper, state, move.component)];
        uint64_t lot = graph_mix(salt ^ graph_pair(number, i));
        if (distance == GRAPH_NONE)
            return GRAPH_OK;
        if (distance > 0 && lot >= best) {
            best = lot;
            reason.component = move.component;
            reason.distances = *distances;
        }
    }
    if (reason.distances)
        want_first_steps(aim, graph_stepper_local(stepper, state, reason.component), reason);
    return GRAPH_OK;
}

enum graph_status graph_aim_at(struct graph_aim *aim, const uint64_t *state, uint32_t letter, uint64_t salt)
{
    struct graph_sample *sample = aim->sample;
    aim->stamp++;
    aim->queued = 0;
    for (uint32_t rule = 0; rule < aim->users.rule_count; rule++)
        if (sample->alphabet.letters[sample->stepper.led[rule].result] == letter)
            want(aim, rule, (struct graph_want){aim->stamp, 0, GRAPH_NONE, NULL});
    for (uint32_t next = 0; next < aim->queued; next++)
        GRAPH_TRY(help(aim, state, aim->queue[next], salt));

    sample->work += aim->queued + aim->users.rule_count / 16;
    return GRAPH_OK;
}

uint32_t graph_aim_rank(const struct graph_aim *aim, const uint64_t *state, const uint64_t *step)
{
    const struct graph_stepper *stepper = &aim->sample->stepper;
    const struct graph_want *reason = &aim->wants[graph_pair_high(step[0])];
    if (reason->stamp != aim->stamp)
        return GRAPH_NONE;
    if (reason->distances && reason->distances[graph_stepper_local(stepper, step + 1, reason->component)] >=
                                 reason->distances[graph_stepper_local(stepper, state, reason->component)])
        return GRAPH_NONE;
    return reason->rank;
}
