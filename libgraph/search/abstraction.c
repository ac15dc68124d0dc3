/* A rule among the kept components is certain. One that needs the rest too is possible, and so are the internal steps
 * of the rest alone.
 *
 * Those make a loop in every state, which defeats every liveness property. It is left out if the rest cannot run for
 * ever by itself. */
#include "search/abstraction.h"

#include "network/restless.h"

#include <stdio.h>

enum rest_label {
    REST_STEP = 1,
    REST_LABEL_COUNT,
};

/* Whether a rule of the whole moves no kept component. */
static bool is_outside(const struct graph_abstraction *abstraction, const struct graph_rule *rule)
{
    for (uint32_t i = rule->first; i < rule->first + rule->count; i++)
        if (abstraction->kept[abstraction->whole->moves.items[i].component])
            return false;
    return true;
}

static enum graph_status find_restless(struct graph_abstraction *abstraction)
{
    const struct graph_network *whole = abstraction->whole;
    bool *struck = NULL;
    GRAPH_TRY(GRAPH_NEW(abstraction->context, abstraction->restless, whole->components.count));
    GRAPH_TRY(GRAPH_NEW(abstraction->context, struck, whole->rules.count));
    for (size_t i = 0; i < whole->components.count; i++)
        abstraction->restless[i] = !abstraction->kept[i];
    for (size_t i = 0; i < whole->rules.count; i++)
        struck[i] = !is_outside(abstraction, &whole->rules.items[i]);

    enum graph_status status =
        graph_find_restless(abstraction->context, whole, struck, abstraction->restless, &abstraction->diverges);
    graph_free(struck);
    return status;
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
    uint32_t *numbers = NULL;
    struct graph_move *moves = NULL;

    enum graph_status status = find_restless(abstraction);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, numbers, count);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, moves, count + 1);
    if (status == GRAPH_OK)
        status = build(abstraction, numbers, moves);

    graph_free(numbers);
    graph_free(moves);
    return status;
}

void graph_abstraction_release(struct graph_abstraction *abstraction)
{
    graph_network_free(abstraction->network);
    graph_free(abstraction->components.items);
    graph_free(abstraction->restless);
}
