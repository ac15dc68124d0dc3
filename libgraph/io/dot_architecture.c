/* A network's architecture. A link stands for all gates that join the same components, the hidden ones apart. */
#include "base/intern.h"
#include "base/sort.h"
#include "graph/pattern.h"
#include "io/dot.h"

#define MOST_GATES 8 /* that a link shows */
#define GATES_PER_LINE 2
#define LONGEST_NAME 40
#define MOST_COMPONENTS 100
#define MOST_LINES 600

struct architecture {
    const struct graph_writing *writing;
    struct graph_interner links; /* whether it is hidden, and then its components */
    struct graph_interner gates;
    struct graph_numbers key;
    struct graph_words uses; /* graph_pair(link, gate) */
    size_t lines;
};

static enum graph_status add_rule(struct architecture *architecture, const struct graph_rule *rule)
{
    struct graph_context *context = architecture->writing->context;
    const struct graph_network *network = architecture->writing->network;
    const struct graph_move *moves = network->moves.items + rule->first;
    struct graph_numbers *key = &architecture->key;
    GRAPH_TRY(GRAPH_RESERVE(context, *key, (size_t)rule->count + 1));
    key->items[0] = rule->result == GRAPH_TAU;
    for (uint32_t i = 0; i < rule->count; i++)
        key->items[i + 1] = moves[i].component;

    const char *label = rule->result == GRAPH_TAU
                            ? graph_labels_text(network->components.items[moves->component].lts->labels, moves->label)
                            : graph_labels_text(network->labels, rule->result);
    size_t length = graph_label_gate_length(label);
    uint32_t known = graph_interner_count(&architecture->links);
    uint32_t link = 0;
    uint32_t gate = 0;
    GRAPH_TRY(graph_intern(context, &architecture->links, key->items, (rule->count + 1) * sizeof link, &link));
    GRAPH_TRY(graph_intern(context, &architecture->gates, label, length ? length : strlen(label), &gate));
    architecture->lines += link == known ? rule->count : 0;
    return GRAPH_PUSH(context, architecture->uses, graph_pair(link, gate));
}

static enum graph_status write_link(const struct architecture *architecture, const uint64_t *uses, size_t count)
{
    struct graph_output *output = architecture->writing->output;
    uint32_t link = graph_pair_high(*uses);
    const uint32_t *key = graph_interner_key(&architecture->links, link);
    const char *hidden = key[0] ? ", color=gray45, fontcolor=gray35, style=dashed" : "";

    size_t shown = count > MOST_GATES ? MOST_GATES - GATES_PER_LINE : count;
    GRAPH_TRY(graph_output_print(output, "\tg%u [label=\"", link));
    for (size_t i = 0; i < shown; i++) {
        const char *gate = graph_interner_key(&architecture->gates, graph_pair_low(uses[i]));
        GRAPH_TRY(graph_output_print(output, "%s", i == 0 ? "" : i % GATES_PER_LINE ? ", " : ",\\n"));
        GRAPH_TRY(graph_dot_text(output, gate, strlen(gate), LONGEST_NAME));
    }
    if (shown < count)
        GRAPH_TRY(graph_output_print(output, "\\nand %zu more", count - shown));
    GRAPH_TRY(graph_output_print(output, "\"%s];\n", hidden));

    for (size_t i = 1; i < graph_interner_size(&architecture->links, link) / sizeof *key; i++)
        GRAPH_TRY(graph_output_print(output, "\tc%u -- g%u [len=1.3%s];\n", key[i], link, hidden));
    return GRAPH_OK;
}

static enum graph_status write_components(const struct graph_writing *writing)
{
    GRAPH_TRY(graph_output_print(writing->output, "graph network {\n\tlayout=neato; overlap=false; sep=\"+12\"; "
                                                  "splines=true;\n\tnode [" GRAPH_DOT_FONT
                                                  ", shape=box, style=filled, fillcolor=\"#dce8f5\"];\n"));
    for (size_t i = 0; i < writing->network->components.count; i++) {
        const struct graph_component *component = &writing->network->components.items[i];
        uint32_t states = component->lts->state_count;
        GRAPH_TRY(graph_output_print(writing->output, "\tc%zu [label=\"", i));
        GRAPH_TRY(graph_dot_text(writing->output, component->name, strlen(component->name), LONGEST_NAME));
        GRAPH_TRY(graph_output_print(writing->output, "\\n%u state%s\"];\n", states, states == 1 ? "" : "s"));
    }
    return graph_output_print(
        writing->output, "\tnode [shape=ellipse, style=solid, fontsize=12, margin=0.02, width=0.4, height=0.3];\n");
}

static enum graph_status draw(struct architecture *architecture)
{
    const struct graph_writing *writing = architecture->writing;
    const struct graph_network *network = writing->network;
    for (size_t i = 0; i < network->rules.count; i++)
        GRAPH_TRY(add_rule(architecture, &network->rules.items[i]));
    if (writing->must_be_legible && (network->components.count > MOST_COMPONENTS || architecture->lines > MOST_LINES))
        return graph_fail(writing->context, GRAPH_TOO_LARGE,
                          "%zu components and %zu lines to their gates are too many for a legible drawing, whose "
                          "limits are %d and %d; draw a smaller instance, or write .dot",
                          network->components.count, architecture->lines, MOST_COMPONENTS, MOST_LINES);

    GRAPH_TRY(write_components(writing));
    const uint64_t *uses = architecture->uses.items;
    size_t count = graph_sort_unique(architecture->uses.items, architecture->uses.count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && graph_pair_high(uses[end]) == graph_pair_high(uses[first]))
            end++;
        GRAPH_TRY(write_link(architecture, uses + first, end - first));
    }
    return graph_output_print(writing->output, "}\n");
}

enum graph_status graph_dot_architecture(const struct graph_writing *writing)
{
    struct architecture architecture = {.writing = writing};
    enum graph_status status = draw(&architecture);
    graph_interner_release(&architecture.links);
    graph_interner_release(&architecture.gates);
    graph_free(architecture.key.items);
    graph_free(architecture.uses.items);
    return status;
}
