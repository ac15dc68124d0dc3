/* Reading the sections of ltz(5) into a network. A right checksum proves nothing about the writer, so every number is
 * checked against what it refers to. */
#include "io/format.h"
#include "io/ltz_graph.h"
#include "io/ltz_names.h"

struct reader {
    struct graph_context *context;
    struct ltz_source source;
    GRAPH_VECTOR(struct graph_labels *) tables;
    GRAPH_VECTOR(struct graph_lts *) graphs;
    GRAPH_VECTOR(struct graph_move) moves;
    struct graph_network *network;
};

static enum graph_status invalid(const struct reader *reader, const char *fault)
{
    return graph_ltz_invalid(&reader->source, &reader->source.frame, fault);
}

static enum graph_status read_labels(struct reader *reader)
{
    uint32_t count = 0;
    GRAPH_TRY(graph_ltz_count(&reader->source, &count));
    GRAPH_TRY(GRAPH_PUSH(reader->context, reader->tables, NULL));
    struct graph_labels **labels = &reader->tables.items[reader->tables.count - 1];
    GRAPH_TRY(graph_labels_new(reader->context, labels));

    for (uint32_t i = 0, length = 0, label = 0; i < count; i++) {
        const char *text = NULL;
        GRAPH_TRY(graph_ltz_text(&reader->source, &text, &length));
        if (length > GRAPH_MAX_LABEL_LENGTH)
            return invalid(reader, "a label is too long");
        GRAPH_TRY(graph_labels_intern(reader->context, *labels, text, length, &label));
        if (label != i + 1)
            return invalid(reader, "a label stands twice");
    }
    return graph_ltz_section_ends(&reader->source);
}

static enum graph_status read_graph(struct reader *reader)
{
    uint32_t table = 0;
    GRAPH_TRY(graph_ltz_number(&reader->source, 0, reader->tables.count, &table));
    GRAPH_TRY(GRAPH_PUSH(reader->context, reader->graphs, NULL));
    return graph_ltz_read_graph(&reader->source, reader->tables.items[table],
                                &reader->graphs.items[reader->graphs.count - 1]);
}

static enum graph_status read_variable(struct reader *reader)
{
    if (reader->graphs.count == 0 || reader->network)
        return invalid(reader, "it is out of place");
    return graph_ltz_read_variable(&reader->source, reader->graphs.items[reader->graphs.count - 1]);
}

static enum graph_status read_component(struct reader *reader)
{
    uint32_t graph = 0;
    char *name = NULL;
    GRAPH_TRY(graph_ltz_number(&reader->source, 0, reader->graphs.count, &graph));
    GRAPH_TRY(graph_ltz_string(&reader->source, &name));
    enum graph_status status =
        graph_network_add_component(reader->context, reader->network, reader->graphs.items[graph], name);
    graph_free(name);
    return status;
}

static enum graph_status read_rule(struct reader *reader)
{
    struct ltz_source *source = &reader->source;
    struct graph_network *network = reader->network;
    uint32_t result = 0;
    uint32_t count = 0;
    GRAPH_TRY(graph_ltz_number(source, 0, graph_labels_count(network->labels), &result));
    GRAPH_TRY(graph_ltz_number(source, 1, network->components.count + 1, &count));
    GRAPH_TRY(GRAPH_RESERVE(reader->context, reader->moves, count));

    for (uint32_t i = 0; i < count; i++) {
        struct graph_move *move = &reader->moves.items[i];
        GRAPH_TRY(
            graph_ltz_number(source, i ? move[-1].component + 1 : 0, network->components.count, &move->component));
        GRAPH_TRY(
            graph_ltz_number(source, 1, network->components.items[move->component].lts->label_count, &move->label));
    }
    return graph_network_add_rule(reader->context, network, reader->moves.items, count, result);
}

static enum graph_status read_network(struct reader *reader)
{
    uint32_t table = 0;
    GRAPH_TRY(graph_ltz_number(&reader->source, 0, reader->tables.count, &table));
    GRAPH_TRY(GRAPH_NEW(reader->context, reader->network, 1));
    reader->network->labels = graph_labels_share(reader->tables.items[table]);

    uint32_t count = 0;
    GRAPH_TRY(graph_ltz_number(&reader->source, 1, GRAPH_MAX_COMPONENTS + 1, &count));
    for (uint32_t i = 0; i < count; i++)
        GRAPH_TRY(read_component(reader));

    GRAPH_TRY(graph_ltz_count(&reader->source, &count));
    for (uint32_t i = 0; i < count; i++)
        GRAPH_TRY(read_rule(reader));
    return graph_ltz_section_ends(&reader->source);
}

static enum graph_status read_spelling(struct reader *reader)
{
    GRAPH_TRY(graph_ltz_string(&reader->source, &reader->network->tau));
    return graph_ltz_section_ends(&reader->source);
}

static enum graph_status read_history(struct reader *reader)
{
    struct ltz_source *source = &reader->source;
    struct graph_history *history = &reader->network->history;
    GRAPH_TRY(graph_ltz_number(source, 0, UINT64_MAX, &history->relations));
    if ((history->relations & ~(GRAPH_WEIGHTS_LUMPED | GRAPH_WEIGHTS_AS_TEXT | GRAPH_WEIGHTS_DISTURBED)) >>
        GRAPH_RELATION_COUNT)
        return invalid(reader, "the graph was reduced by a relation that only a later release knows");

    uint32_t number = 0;
    GRAPH_TRY(graph_ltz_number(source, 0, reader->tables.count + 1, &number));
    if (number)
        history->hidden = graph_labels_share(reader->tables.items[number - 1]);

    GRAPH_TRY(graph_ltz_number(source, 0, 2, &number));
    uint32_t flags = number ? graph_labels_count(reader->network->labels) : 0;
    if (flags)
        GRAPH_TRY(GRAPH_NEW(reader->context, history->weak, flags));
    for (uint32_t label = 0; label < flags; label++) {
        GRAPH_TRY(graph_ltz_number(source, 0, 2, &number));
        history->weak[label] = number;
    }
    return graph_ltz_section_ends(source);
}

static enum graph_status read_gates(struct reader *reader)
{
    struct graph_gates *gates = &reader->network->gates;
    uint32_t number = 0;
    GRAPH_TRY(graph_ltz_number(&reader->source, 0, reader->tables.count, &number));
    gates->declared = graph_labels_share(reader->tables.items[number]);

    GRAPH_TRY(graph_ltz_number(&reader->source, 0, reader->tables.count + 1, &number));
    if (number)
        gates->concealed = graph_labels_share(reader->tables.items[number - 1]);
    return graph_ltz_section_ends(&reader->source);
}

static enum graph_status read_end(struct reader *reader)
{
    char byte = 0;
    size_t count = 0;
    GRAPH_TRY(graph_ltz_section_ends(&reader->source));
    GRAPH_TRY(graph_input_read(reader->source.input, &byte, 1, &count));
    return count ? invalid(reader, "more follows the end of the file") : GRAPH_OK;
}

static const struct section {
    const char *tag;
    enum graph_status (*read)(struct reader *reader);
    bool repeats;
    bool follows_network;
} sections[] = {
    {LTZ_LABELS, read_labels, .repeats = true},
    {LTZ_GRAPH, read_graph, .repeats = true},
    {LTZ_VARIABLE, read_variable, .repeats = true},
    {LTZ_NETWORK, read_network, .repeats = false},
    {LTZ_SPELLING, read_spelling, .follows_network = true},
    {LTZ_HISTORY, read_history, .follows_network = true},
    {LTZ_GATES, read_gates, .follows_network = true},
    {LTZ_END, read_end, .follows_network = true},
};

#define SECTION_COUNT (sizeof sections / sizeof *sections)

static enum graph_status read_sections(struct reader *reader)
{
    bool seen[SECTION_COUNT] = {0};
    GRAPH_TRY(graph_ltz_open(&reader->source));
    for (size_t kind = 0; sections[kind].read != read_end;) {
        GRAPH_TRY(graph_ltz_read_section(&reader->source));
        const char *tag = reader->source.frame.tag;
        for (kind = 0; kind < SECTION_COUNT && strcmp(sections[kind].tag, tag) != 0;)
            kind++;

        if (kind == SECTION_COUNT && strcmp(tag, LTZ_ROWS) != 0)
            return invalid(reader, "only a later release knows this section, and it may not be skipped");
        if (kind == SECTION_COUNT || (seen[kind] && !sections[kind].repeats) ||
            (sections[kind].follows_network && !reader->network))
            return invalid(reader, "it is out of place");
        seen[kind] = true;
        GRAPH_TRY(sections[kind].read(reader));
    }
    return GRAPH_OK;
}

/* The file says which label is internal, so the option only changes how that is spelt. */
static enum graph_status respell(struct reader *reader, const char *tau)
{
    struct graph_network *network = reader->network;
    if (graph_labels_has(network->labels, tau))
        graph_report(reader->context, GRAPH_EVENT_WARNING, "%s: `%s` is a visible label of this .ltz, and stays one",
                     reader->source.input->name, tau);
    graph_free(network->tau);
    network->tau = graph_copy_string(reader->context, tau);
    return network->tau ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

enum graph_status graph_ltz_read(struct graph_input *input, const struct graph_read_options *options,
                                 struct graph_network **result)
{
    struct reader reader = {.context = input->context, .source = {.context = input->context, .input = input}};
    enum graph_status status = read_sections(&reader);
    if (status == GRAPH_OK && options->tau)
        status = respell(&reader, options->tau);
    if (status == GRAPH_OK)
        *result = reader.network;
    else
        graph_network_free(reader.network);

    for (size_t i = 0; i < reader.tables.count; i++)
        graph_labels_free(reader.tables.items[i]);
    for (size_t i = 0; i < reader.graphs.count; i++)
        graph_lts_free(reader.graphs.items[i]);
    graph_free((void *)reader.tables.items);
    graph_free((void *)reader.graphs.items);
    graph_free(reader.moves.items);
    graph_ltz_source_release(&reader.source);
    return status;
}
