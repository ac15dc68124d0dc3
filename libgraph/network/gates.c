#include "network/gates.h"

#include "lts/anatomy.h"

size_t graph_gates_name_length(const char *label, size_t length)
{
    size_t gate = graph_label_gate((struct graph_span){label, length}).length;
    const char *bracket = memchr(label, '[', gate);
    return bracket && bracket != label ? (size_t)(bracket - label) : gate;
}

enum graph_status graph_gates_declare(struct graph_context *context, struct graph_labels *declared, const char *label)
{
    uint32_t gate = 0;
    struct graph_parts parts = graph_label_parts(graph_span_of(label));
    for (struct graph_span part; graph_parts_next(&parts, &part);)
        GRAPH_TRY(
            graph_labels_intern(context, declared, part.text, graph_gates_name_length(part.text, part.length), &gate));
    return GRAPH_OK;
}

static enum graph_status add_concealed(struct graph_context *context, const struct graph_network *network,
                                       struct graph_labels **concealed)
{
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        for (uint32_t place = 0; place < rule->count; place++) {
            const struct graph_move *move = &network->moves.items[rule->first + place];
            const struct graph_labels *own = network->components.items[move->component].lts->labels;
            struct graph_span label = graph_labels_span(own, move->label);
            if (rule->result == GRAPH_TAU ||
                !graph_spans_equal(label, graph_labels_span(network->labels, rule->result)))
                GRAPH_TRY(graph_labels_include(context, concealed, label));
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_gates_concealed(struct graph_context *context, const struct graph_network *network,
                                        struct graph_labels **result)
{
    struct graph_labels *concealed = graph_labels_share(network->gates.concealed);
    enum graph_status status = network->gates.declared ? add_concealed(context, network, &concealed) : GRAPH_OK;
    if (status == GRAPH_OK)
        *result = concealed;
    else
        graph_labels_free(concealed);
    return status;
}
