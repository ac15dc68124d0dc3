#include "network/operator.h"

#include "lts/labels.h"

static enum graph_status inherit_spelling(struct graph_draft *draft, const char *tau)
{
    struct graph_network *network = draft->network;
    if (!tau)
        return GRAPH_OK;
    if (!network->tau)
        return (network->tau = graph_copy_string(draft->context, tau)) ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
    if (strcmp(network->tau, tau) == 0)
        return GRAPH_OK;
    return graph_fail(draft->context, GRAPH_BAD_INPUT,
                      "one operand has \"%.40s\" and another has \"%.40s\", and either may be the internal action; "
                      "say which with --tau=LABEL",
                      network->tau, tau);
}

enum graph_status graph_draft_remember(struct graph_draft *draft, const struct graph_labels *labels, uint32_t label)
{
    return graph_labels_include(draft->context, &draft->network->history.hidden, graph_labels_span(labels, label));
}

static enum graph_status inherit_history(struct graph_draft *draft, const struct graph_network *operand)
{
    struct graph_history *history = &draft->network->history;
    history->relations |= operand->history.relations;
    GRAPH_TRY(graph_labels_unite(draft->context, &history->hidden, operand->history.hidden));
    return graph_draft_derive(draft, GRAPH_TAU, operand, GRAPH_TAU);
}

enum graph_status graph_draft_declare(struct graph_draft *draft, const char *label)
{
    struct graph_gates *gates = &draft->network->gates;
    if (!gates->declared)
        return GRAPH_OK;
    GRAPH_TRY(graph_labels_own(draft->context, &gates->declared));
    return graph_gates_declare(draft->context, gates->declared, label);
}

enum graph_status graph_draft_conceal(struct graph_draft *draft, const char *label)
{
    struct graph_gates *gates = &draft->network->gates;
    return gates->declared ? graph_labels_include(draft->context, &gates->concealed, graph_span_of(label)) : GRAPH_OK;
}

static enum graph_status inherit_gates(struct graph_draft *draft, const struct graph_network *const *operands,
                                       size_t count)
{
    struct graph_gates *gates = &draft->network->gates;
    for (size_t i = 0; i < count; i++)
        if (!operands[i]->gates.declared)
            return GRAPH_OK;

    for (size_t i = 0; i < count; i++) {
        if (i == 0 || operands[i]->gates.declared != operands[i - 1]->gates.declared)
            GRAPH_TRY(graph_labels_unite(draft->context, &gates->declared, operands[i]->gates.declared));
        GRAPH_TRY(graph_labels_unite(draft->context, &gates->concealed, operands[i]->gates.concealed));
    }
    return GRAPH_OK;
}

enum graph_status graph_draft_start(struct graph_context *context, struct graph_draft *draft,
                                    const struct graph_network *const *operands, size_t count)
{
    *draft = (struct graph_draft){.context = context};
    GRAPH_TRY(graph_poll(context, NULL, 0));
    GRAPH_TRY(graph_network_new(context, &draft->network));
    GRAPH_TRY(inherit_gates(draft, operands, count));

    for (size_t i = 0; i < count; i++) {
        const struct graph_network *operand = operands[i];
        GRAPH_TRY(inherit_spelling(draft, operand->tau));
        GRAPH_TRY(inherit_history(draft, operand));
        for (size_t c = 0; c < operand->components.count; c++) {
            const struct graph_component *component = &operand->components.items[c];
            GRAPH_TRY(graph_network_add_component(context, draft->network, component->lts, component->name));
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_draft_derive(struct graph_draft *draft, uint32_t result, const struct graph_network *operand,
                                     uint32_t label)
{
    if (!operand->history.weak || !operand->history.weak[label])
        return GRAPH_OK;
    return GRAPH_PUSH(draft->context, draft->weak, result);
}

static enum graph_status write_weak(struct graph_draft *draft)
{
    struct graph_network *network = draft->network;
    GRAPH_TRY(GRAPH_NEW(draft->context, network->history.weak, graph_labels_count(network->labels)));
    for (size_t i = 0; i < draft->weak.count; i++)
        network->history.weak[draft->weak.items[i]] = true;
    return GRAPH_OK;
}

enum graph_status graph_draft_finish(struct graph_draft *draft, enum graph_status status, struct graph_network **result)
{
    if (status == GRAPH_OK && draft->weak.count > 0)
        status = write_weak(draft);

    if (status == GRAPH_OK)
        *result = draft->network;
    else
        graph_network_free(draft->network);
    graph_free(draft->weak.items);
    *draft = (struct graph_draft){0};
    return status;
}
