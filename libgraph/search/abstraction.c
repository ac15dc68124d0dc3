/* A rule among the kept components is certain. One that needs the rest too is possible, and so are the internal steps
 * of the rest alone.
 *
 * Those make a loop in every state, which defeats every liveness property. It is left out if the rest cannot run for
 * ever by itself. A rule that fires for ever has each of its labels on a cycle of labels that fire for ever, so the
 * rules that lack that are struck out until nothing changes. */
#include "search/abstraction.h"

#include "lts/cycles.h"
#include "lts/relabel.h"

#include <stdio.h>

enum rest_label {
    REST_STEP = 1,
    REST_LABEL_COUNT,
};

bool graph_is_outside(const struct graph_abstraction *abstraction, const struct graph_rule *rule)
{
    for (uint32_t i = rule->first; i < rule->first + rule->count; i++)
        if (abstraction->kept[abstraction->whole->moves.items[i].component])
            return false;
    return true;
}

struct survey {
    struct graph_abstraction *abstraction;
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
    struct graph_abstraction *abstraction = survey->abstraction;
    const struct graph_lts *lts = abstraction->whole->components.items[component].lts;
    const bool *used = survey->used + survey->first[component];
    bool *cyclic = memset(survey->cyclic + survey->first[component], 0, lts->label_count);
    uint32_t *classes = NULL;
    GRAPH_TRY(GRAPH_NEW(abstraction->context, classes, lts->state_count));

    enum graph_status status = find_classes(abstraction->context, lts, used, classes);
    abstraction->restless[component] = false;
    for (uint32_t state = 0; status == GRAPH_OK && state < lts->state_count; state++)
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            if (used[graph_lts_label(lts, i)] && classes[lts->targets[i]] == classes[state])
                abstraction->restless[component] = cyclic[graph_lts_label(lts, i)] = true;
    graph_free(classes);
    return status;
}

static void mark_used(struct survey *survey)
{
    const struct graph_network *whole = survey->abstraction->whole;
    memset(survey->used, 0, survey->first[whole->components.count]);
    for (size_t i = 0; i < whole->components.count; i++)
        survey->used[survey->first[i] + GRAPH_TAU] = true;
    for (size_t i = 0; i < whole->rules.count; i++) {
        const struct graph_move *moves = whole->moves.items + whole->rules.items[i].first;
        for (uint32_t j = 0; !survey->struck[i] && j < whole->rules.items[i].count; j++)
            survey->used[survey->first[moves[j].component] + moves[j].label] = true;
    }
}

/* Gives whether it struck any out. */
static bool strike(struct survey *survey)
{
    const struct graph_network *whole = survey->abstraction->whole;
    bool any = false;
    for (size_t i = 0; i < whole->rules.count; i++) {
        const struct graph_move *moves = whole->moves.items + whole->rules.items[i].first;
        if (survey->struck[i])
            continue;
        for (uint32_t j = 0; j < whole->rules.items[i].count; j++)
            survey->struck[i] |= !survey->cyclic[survey->first[moves[j].component] + moves[j].label];
        for (uint32_t j = 0; survey->struck[i] && j < whole->rules.items[i].count; j++)
            any = survey->stale[moves[j].component] = true;
    }
    return any;
}

static enum graph_status find_restless(struct survey *survey)
{
    struct graph_abstraction *abstraction = survey->abstraction;
    struct graph_context *context = abstraction->context;
    const struct graph_network *whole = abstraction->whole;
    size_t count = whole->components.count;
    GRAPH_TRY(GRAPH_NEW(context, survey->first, count + 1));
    GRAPH_TRY(GRAPH_NEW(context, survey->stale, count));
    for (size_t i = 0; i < count; i++) {
        survey->first[i + 1] = survey->first[i] + whole->components.items[i].lts->label_count;
        survey->stale[i] = !abstraction->kept[i];
    }
    GRAPH_TRY(GRAPH_NEW(context, survey->used, survey->first[count]));
    GRAPH_TRY(GRAPH_NEW(context, survey->cyclic, survey->first[count]));
    GRAPH_TRY(GRAPH_NEW(context, survey->struck, whole->rules.count));
    for (size_t i = 0; i < whole->rules.count; i++)
        survey->struck[i] = !graph_is_outside(abstraction, &whole->rules.items[i]);

    do {
        GRAPH_TRY(graph_poll(context, NULL, 0));
        mark_used(survey);
        for (size_t i = 0; i < count; survey->stale[i++] = false)
            if (survey->stale[i])
                GRAPH_TRY(find_cyclic(survey, i));
    } while (strike(survey));

    for (size_t i = 0; i < count; i++)
        abstraction->diverges |= abstraction->restless[i];
    return GRAPH_OK;
}

/* The rest has one state, and a second if it stops. */
static enum graph_status add_rest(struct graph_abstraction *abstraction)
{
    static const struct graph_transition steps[] = {{0, REST_STEP, 0}, {0, GRAPH_TAU, 1}};
    struct graph_lts *rest = NULL;
    uint32_t count = abstraction->stops ? 2 : 1;
    GRAPH_TRY(graph_lts_from_transitions(abstraction->context, count, REST_LABEL_COUNT, steps, count, &rest));
    enum graph_status status = graph_network_add_component(abstraction->context, abstraction->network, rest, "");
    graph_lts_free(rest);
    GRAPH_TRY(status);

    struct graph_move step = {(uint32_t)abstraction->components.count, REST_STEP};
    if (abstraction->stutters && !abstraction->diverges)
        return GRAPH_OK;
    return graph_network_add_rule(abstraction->context, abstraction->network, &step, 1,
                                  graph_possible(abstraction->letters, GRAPH_TAU));
}

/* `numbers` are those of the kept components, and `moves` has room for all of those and the rest. */
static enum graph_status add_rules(struct graph_abstraction *abstraction, const uint32_t *numbers,
                                   struct graph_move *moves)
{
    const struct graph_network *whole = abstraction->whole;
    for (const struct graph_rule *rule = whole->rules.items; rule < whole->rules.items + whole->rules.count; rule++) {
        uint32_t count = 0;
        for (uint32_t i = rule->first; i < rule->first + rule->count; i++) {
            struct graph_move move = whole->moves.items[i];
            if (abstraction->kept[move.component])
                moves[count++] = (struct graph_move){numbers[move.component], move.label};
        }
        if (count == 0)
            continue;

        uint32_t result = abstraction->letters->letters[rule->result];
        bool certain = count == rule->count;
        if (!certain && abstraction->stops)
            moves[count++] = (struct graph_move){(uint32_t)abstraction->components.count, REST_STEP};
        GRAPH_TRY(graph_network_add_rule(abstraction->context, abstraction->network, moves, count,
                                         certain ? result : graph_possible(abstraction->letters, result)));
    }
    return GRAPH_OK;
}

static enum graph_status build(struct graph_abstraction *abstraction, uint32_t *numbers, struct graph_move *moves)
{
    struct graph_context *context = abstraction->context;
    const struct graph_network *whole = abstraction->whole;
    GRAPH_TRY(graph_network_new(context, &abstraction->network));
    for (uint32_t label = 1; label < 2 * abstraction->letters->count; label++) {
        char name[sizeof "4294967295"];
        uint32_t number = 0;
        GRAPH_TRY(graph_labels_intern(context, abstraction->network->labels, name,
                                      (size_t)snprintf(name, sizeof name, "%u", label), &number));
    }

    for (uint32_t i = 0; i < whole->components.count; i++) {
        numbers[i] = (uint32_t)abstraction->components.count;
        if (abstraction->kept[i]) {
            GRAPH_TRY(GRAPH_PUSH(context, abstraction->components, i));
            GRAPH_TRY(graph_network_add_component(context, abstraction->network, whole->components.items[i].lts, ""));
        }
    }
    GRAPH_TRY(add_rules(abstraction, numbers, moves));
    return add_rest(abstraction);
}

enum graph_status graph_abstraction_init(struct graph_abstraction *abstraction)
{
    struct graph_context *context = abstraction->context;
    size_t count = abstraction->whole->components.count;
    struct survey survey = {.abstraction = abstraction};
    uint32_t *numbers = NULL;
    struct graph_move *moves = NULL;
    GRAPH_TRY(GRAPH_NEW(context, abstraction->restless, count));

    enum graph_status status = find_restless(&survey);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, numbers, count);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, moves, count + 1);
    if (status == GRAPH_OK)
        status = build(abstraction, numbers, moves);

    void *arrays[] = {survey.first, survey.used, survey.cyclic, survey.stale, survey.struck, numbers, moves};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        graph_free(arrays[i]);
    return status;
}

void graph_abstraction_release(struct graph_abstraction *abstraction)
{
    graph_network_free(abstraction->network);
    graph_free(abstraction->components.items);
    graph_free(abstraction->restless);
}
