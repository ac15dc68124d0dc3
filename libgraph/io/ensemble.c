#include "io/ensemble.h"

#include "base/sort.h"
#include "lts/labels.h"

enum graph_status graph_ensemble_init(struct graph_context *context, struct graph_ensemble *ensemble)
{
    GRAPH_TRY(graph_labels_new(context, &ensemble->labels));
    GRAPH_TRY(graph_labels_new(context, &ensemble->actions));
    return GRAPH_PUSH(context, ensemble->results, GRAPH_TAU);
}

void graph_ensemble_release(struct graph_ensemble *ensemble)
{
    for (size_t i = 0; i < ensemble->parts.count; i++)
        graph_sketch_release(&ensemble->parts.items[i]);
    graph_free(ensemble->parts.items);
    graph_interner_release(&ensemble->names);
    graph_labels_free(ensemble->labels);
    graph_labels_free(ensemble->actions);
    graph_free(ensemble->results.items);
}

enum graph_status graph_ensemble_part(struct graph_context *context, struct graph_ensemble *ensemble, const char *name,
                                      uint32_t *part)
{
    GRAPH_TRY(graph_intern(context, &ensemble->names, name, strlen(name), part));
    if (*part < ensemble->parts.count)
        return GRAPH_OK;

    uint32_t variable = 0;
    GRAPH_TRY(GRAPH_PUSH(context, ensemble->parts, (struct graph_sketch){0}));
    struct graph_sketch *sketch = &ensemble->parts.items[*part];
    GRAPH_TRY(graph_labels_new(context, &sketch->labels));
    GRAPH_TRY(graph_valuation_new(context, &sketch->valuation));
    return graph_valuation_add_variable(context, sketch->valuation, "state", NULL, &variable);
}

/* A state has the number of its name. */
enum graph_status graph_ensemble_state(struct graph_context *context, struct graph_ensemble *ensemble, uint32_t part,
                                       const char *name, uint32_t *state)
{
    struct graph_sketch *sketch = &ensemble->parts.items[part];
    GRAPH_TRY(graph_valuation_intern(context, sketch->valuation, 0, name, strlen(name), state));
    if (*state < sketch->state_count)
        return GRAPH_OK;
    sketch->state_count++;
    return graph_valuation_set(context, sketch->valuation, *state, 0, *state);
}

enum graph_status graph_ensemble_action(struct graph_context *context, struct graph_ensemble *ensemble,
                                        const char *text, uint32_t result, uint32_t *action)
{
    GRAPH_TRY(graph_labels_intern(context, ensemble->actions, text, strlen(text), action));
    return *action < ensemble->results.count ? GRAPH_OK : GRAPH_PUSH(context, ensemble->results, result);
}

enum graph_status graph_ensemble_plain_action(struct graph_context *context, struct graph_ensemble *ensemble,
                                              uint32_t label, uint32_t *action)
{
    *action = GRAPH_TAU;
    if (label == GRAPH_TAU)
        return GRAPH_OK;
    return graph_ensemble_action(context, ensemble, graph_labels_text(ensemble->labels, label), label, action);
}

struct assembly {
    struct graph_context *context;
    struct graph_ensemble *ensemble;
    struct graph_network *network;
    struct graph_words uses; /* graph_pair(action, a part that has it) */
    GRAPH_VECTOR(struct graph_move) moves;
};

static enum graph_status add_component(struct assembly *assembly, uint32_t part)
{
    struct graph_context *context = assembly->context;
    const struct graph_ensemble *ensemble = assembly->ensemble;
    struct graph_sketch *sketch = &ensemble->parts.items[part];
    for (size_t i = 0; i < sketch->transitions.count; i++) {
        uint32_t *label = &sketch->transitions.items[i].label;
        uint32_t action = *label;
        uint32_t known = graph_labels_count(sketch->labels);
        if (action != GRAPH_TAU)
            GRAPH_TRY(graph_labels_adopt(context, sketch->labels, ensemble->actions, action, label));
        if (*label == known)
            GRAPH_TRY(GRAPH_PUSH(context, assembly->uses, graph_pair(action, part)));
    }

    struct graph_lts *lts = NULL;
    GRAPH_TRY(graph_sketch_to_lts(context, sketch, &lts));
    enum graph_status status = graph_lts_sort(context, lts);
    if (status == GRAPH_OK)
        status =
            graph_network_add_component(context, assembly->network, lts, graph_interner_key(&ensemble->names, part));
    graph_lts_free(lts);
    return status;
}

static enum graph_status assemble(struct assembly *assembly)
{
    const struct graph_ensemble *ensemble = assembly->ensemble;
    GRAPH_TRY(graph_labels_add_all(assembly->context, assembly->network->labels, ensemble->labels, NULL));
    for (uint32_t part = 0; part < ensemble->parts.count; part++)
        GRAPH_TRY(add_component(assembly, part));

    const uint64_t *uses = assembly->uses.items;
    size_t count = graph_sort_unique(assembly->uses.items, assembly->uses.count);
    for (size_t i = 0; i < count; i++) {
        uint32_t action = graph_pair_high(uses[i]);
        uint32_t part = graph_pair_low(uses[i]);
        uint32_t label = graph_labels_translate(ensemble->parts.items[part].labels, ensemble->actions, action);
        GRAPH_TRY(GRAPH_PUSH(assembly->context, assembly->moves, (struct graph_move){part, label}));
        if (i + 1 < count && graph_pair_high(uses[i + 1]) == action)
            continue;

        GRAPH_TRY(graph_network_add_rule(assembly->context, assembly->network, assembly->moves.items,
                                         assembly->moves.count, ensemble->results.items[action]));
        assembly->moves.count = 0;
    }
    return GRAPH_OK;
}

enum graph_status graph_ensemble_finish(const struct graph_reading *reading, struct graph_ensemble *ensemble,
                                        struct graph_network **result)
{
    struct assembly assembly = {.context = reading->context, .ensemble = ensemble};
    GRAPH_TRY(graph_network_new(reading->context, &assembly.network));
    enum graph_status status = assemble(&assembly);
    graph_free(assembly.uses.items);
    graph_free(assembly.moves.items);
    if (status == GRAPH_OK)
        return graph_finish_network(reading, assembly.network, result);
    graph_network_free(assembly.network);
    return status;
}
