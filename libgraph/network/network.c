/* The storage of a network. */
#include "graph/network.h"

#include "network/gates.h"

#include <assert.h>

enum graph_status graph_network_new(struct graph_context *context, struct graph_network **result)
{
    struct graph_network *network = NULL;
    GRAPH_TRY(GRAPH_NEW(context, network, 1));

    enum graph_status status = graph_labels_new(context, &network->labels);
    if (status == GRAPH_OK)
        *result = network;
    else
        graph_network_free(network);
    return status;
}

void graph_network_free(struct graph_network *network)
{
    if (!network)
        return;

    for (size_t i = 0; i < network->components.count; i++) {
        graph_lts_free(network->components.items[i].lts);
        graph_free(network->components.items[i].name);
    }
    graph_free(network->components.items);
    graph_free(network->rules.items);
    graph_free(network->moves.items);
    graph_labels_free(network->labels);
    graph_free(network->tau);
    graph_labels_free(network->history.hidden);
    graph_free(network->history.weak);
    graph_labels_free(network->gates.declared);
    graph_labels_free(network->gates.concealed);
    graph_free(network);
}

enum graph_status graph_network_add_component(struct graph_context *context, struct graph_network *network,
                                              const struct graph_lts *lts, const char *name)
{
    if (network->components.count == GRAPH_MAX_COMPONENTS)
        return graph_fail(context, GRAPH_TOO_LARGE, "a network has more than %d components", GRAPH_MAX_COMPONENTS);

    GRAPH_TRY(GRAPH_RESERVE(context, network->components, network->components.count + 1));
    char *copy = graph_copy_string(context, name);
    if (!copy)
        return GRAPH_OUT_OF_MEMORY;
    network->components.items[network->components.count++] = (struct graph_component){graph_lts_share(lts), copy};
    return GRAPH_OK;
}

enum graph_status graph_network_add_rule(struct graph_context *context, struct graph_network *network,
                                         const struct graph_move *moves, size_t count, uint32_t result)
{
    assert(count > 0);
    size_t first = network->moves.count;
    if (first + count > GRAPH_MAX_MOVES)
        return graph_fail(context, GRAPH_TOO_LARGE, "the rules of a network have more than %d entries",
                          GRAPH_MAX_MOVES);

    GRAPH_TRY(GRAPH_RESERVE(context, network->moves, first + count));
    GRAPH_TRY(GRAPH_PUSH(context, network->rules, (struct graph_rule){(uint32_t)first, (uint32_t)count, result}));
    memcpy(network->moves.items + first, moves, count * sizeof *moves);
    network->moves.count += count;
    return GRAPH_OK;
}

static enum graph_status wrap(struct graph_context *context, const struct graph_lts *lts, const char *name,
                              struct graph_network *network)
{
    network->labels = graph_labels_share(lts->labels);
    GRAPH_TRY(graph_network_add_component(context, network, lts, name));
    for (uint32_t label = 1; label < lts->label_count; label++)
        GRAPH_TRY(graph_network_add_rule(context, network, &(struct graph_move){0, label}, 1, label));
    return GRAPH_OK;
}

enum graph_status graph_network_inherit(struct graph_context *context, const struct graph_network *origin,
                                        struct graph_network *network)
{
    network->gates.declared = graph_labels_share(origin->gates.declared);
    GRAPH_TRY(graph_gates_concealed(context, origin, &network->gates.concealed));

    network->history.relations = origin->history.relations;
    network->history.hidden = graph_labels_share(origin->history.hidden);
    if (origin->history.weak) {
        uint32_t count = graph_labels_count(origin->labels);
        GRAPH_TRY(GRAPH_NEW(context, network->history.weak, graph_labels_count(network->labels)));
        memset(network->history.weak, true, graph_labels_count(network->labels));
        memcpy(network->history.weak, origin->history.weak, count * sizeof(bool));
    }

    if (origin->tau && !(network->tau = graph_copy_string(context, origin->tau)))
        return GRAPH_OUT_OF_MEMORY;
    return GRAPH_OK;
}

static enum graph_status make_single(struct graph_context *context, const struct graph_network *origin,
                                     const struct graph_lts *lts, const char *name, struct graph_network **result)
{
    assert(lts->label_count == graph_labels_count(lts->labels));
    struct graph_network *network = NULL;
    GRAPH_TRY(GRAPH_NEW(context, network, 1));

    enum graph_status status = wrap(context, lts, name, network);
    if (status == GRAPH_OK && origin)
        status = graph_network_inherit(context, origin, network);

    if (status == GRAPH_OK)
        *result = network;
    else
        graph_network_free(network);
    return status;
}

enum graph_status graph_network_from_lts(struct graph_context *context, const struct graph_lts *lts, const char *name,
                                         struct graph_network **result)
{
    return make_single(context, NULL, lts, name, result);
}

enum graph_status graph_network_derive(struct graph_context *context, const struct graph_network *origin,
                                       const struct graph_lts *lts, struct graph_network **result)
{
    const char *name = origin->components.count == 1 ? origin->components.items[0].name : "product";
    return make_single(context, origin, lts, name, result);
}

const struct graph_lts *graph_network_as_lts(const struct graph_network *network)
{
    if (network->components.count != 1)
        return NULL;

    const struct graph_lts *lts = network->components.items[0].lts;
    if (lts->labels != network->labels || network->rules.count + 1 != lts->label_count)
        return NULL;

    for (uint32_t label = 1; label < lts->label_count; label++) {
        const struct graph_rule *rule = &network->rules.items[label - 1];
        if (rule->result != label || network->moves.items[rule->first].label != label)
            return NULL;
    }
    return lts;
}

const char *graph_endings_changed_by(const struct graph_network *network, bool deadlock)
{
    uint32_t relations = network->history.relations;
    if (relations & 1U << GRAPH_BRANCHING) /* which comes before every weaker reduction that loses divergence */
        return "the reduction modulo branching bisimulation, which lost the cycles of hidden steps; use divbranching";
    if (deadlock && relations & (1U << GRAPH_SIMULATION | 1U << GRAPH_TRACE))
        return "the reduction modulo simulation or trace equivalence, which does not keep deadlocks; use a "
               "bisimulation";
    return relations & GRAPH_WEIGHTS_LUMPED ? "lumping, which drops pre-empted delays; start from the model" : NULL;
}
