/* A rule that fires for ever has each of its labels on a cycle of labels that fire for ever. So the rules that lack
 * that are struck out, until nothing changes. */
#include "network/restless.h"

#include "lts/cycles.h"
#include "lts/relabel.h"

struct survey {
    struct graph_context *context;
    const struct graph_network *network;
    bool *restless;
    size_t *first; /* by component: where its labels start in the next two */
    bool *used;    /* by a rule that is not struck out */
    bool *cyclic;  /* it is on a cycle of used labels */
    bool *stale;   /* by component: its used labels changed */
    bool *struck;  /* by rule */
};

static enum graph_status find_classes(struct graph_context *context, const struct graph_lts *lts, const bool *used,
                                      uint32_t *classes)
{
    uint32_t *room = NULL;
    GRAPH_TRY(GRAPH_NEW(context, room, lts->label_count + 2 * (size_t)lts->state_count));
    uint32_t *order = room + lts->label_count;
    for (uint32_t label = 0; label < lts->label_count; label++)
        room[label] = used[label] ? GRAPH_TAU : GRAPH_NONE;

    struct graph_lts *steps = NULL;
    enum graph_status status = graph_lts_relabel(context, lts, room, 1, &steps);
    struct graph_cycles cycles = {.lts = steps, .mark = order + lts->state_count};
    if (status == GRAPH_OK)
        status = graph_order_cycles(context, &cycles, NULL, lts->state_count, order);
    for (uint32_t i = 0, class = 0; status == GRAPH_OK && i < lts->state_count; i++) {
        classes[graph_order_state(order[i])] = class;
        class += !(order[i] & GRAPH_MORE);
    }

    graph_free(cycles.stack.items);
    graph_lts_free(steps);
    graph_free(room);
    return status;
}

static enum graph_status find_cyclic(struct survey *survey, size_t component)
{
    const struct graph_lts *lts = survey->network->components.items[component].lts;
    const bool *used = survey->used + survey->first[component];
    bool *cyclic = memset(survey->cyclic + survey->first[component], 0, lts->label_count);
    uint32_t *classes = NULL;
    GRAPH_TRY(GRAPH_NEW(survey->context, classes, lts->state_count));

    enum graph_status status = find_classes(survey->context, lts, used, classes);
    survey->restless[component] = false;
    for (uint32_t state = 0; status == GRAPH_OK && state < lts->state_count; state++)
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            if (used[graph_lts_label(lts, i)] && classes[lts->targets[i]] == classes[state])
                survey->restless[component] = cyclic[graph_lts_label(lts, i)] = true;
    graph_free(classes);
    return status;
}

static void mark_used(struct survey *survey)
{
    const struct graph_network *network = survey->network;
    memset(survey->used, 0, survey->first[network->components.count]);
    for (size_t i = 0; i < network->components.count; i++)
        survey->used[survey->first[i] + GRAPH_TAU] = true;
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_move *moves = network->moves.items + network->rules.items[i].first;
        for (uint32_t j = 0; !survey->struck[i] && j < network->rules.items[i].count; j++)
            survey->used[survey->first[moves[j].component] + moves[j].label] = true;
    }
}

/* Gives whether it struck any out. */
static bool strike(struct survey *survey)
{
    const struct graph_network *network = survey->network;
    bool any = false;
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_move *moves = network->moves.items + network->rules.items[i].first;
        if (survey->struck[i])
            continue;
        for (uint32_t j = 0; j < network->rules.items[i].count; j++)
            survey->struck[i] |= !survey->cyclic[survey->first[moves[j].component] + moves[j].label];
        for (uint32_t j = 0; survey->struck[i] && j < network->rules.items[i].count; j++)
            any = survey->stale[moves[j].component] = true;
    }
    return any;
}

static enum graph_status find_restless(struct survey *survey)
{
    struct graph_context *context = survey->context;
    const struct graph_network *network = survey->network;
    size_t count = network->components.count;
    GRAPH_TRY(GRAPH_NEW(context, survey->first, count + 1));
    GRAPH_TRY(GRAPH_NEW(context, survey->stale, count));
    for (size_t i = 0; i < count; i++) {
        survey->first[i + 1] = survey->first[i] + network->components.items[i].lts->label_count;
        survey->stale[i] = survey->restless[i];
    }
    GRAPH_TRY(GRAPH_NEW(context, survey->used, survey->first[count]));
    GRAPH_TRY(GRAPH_NEW(context, survey->cyclic, survey->first[count]));

    do {
        GRAPH_TRY(graph_poll(context, NULL, 0));
        mark_used(survey);
        for (size_t i = 0; i < count; survey->stale[i++] = false)
            if (survey->stale[i])
                GRAPH_TRY(find_cyclic(survey, i));
    } while (strike(survey));
    return GRAPH_OK;
}

enum graph_status graph_find_restless(struct graph_context *context, const struct graph_network *network, bool *struck,
                                      bool *restless, bool *any)
{
    struct survey survey = {.context = context, .network = network, .restless = restless, .struck = struck};
    enum graph_status status = find_restless(&survey);
    *any = memchr(restless, true, network->components.count);
    GRAPH_FREE_ALL(survey.first, survey.used, survey.cyclic, survey.stale);
    return status;
}
