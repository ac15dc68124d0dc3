/* The networks of the RERS Challenge in DOT: a subgraph is a component, and its edge without a label points at its
 * initial state. See hone-dot(5). */
#include "graph/text.h"
#include "io/dot_scan.h"
#include "io/ensemble.h"
#include "io/format.h"

#include <strings.h>

#define UNLABELLED GRAPH_NONE
#define POLL_INTERVAL 4096
#define NO_NETWORK "this is a drawing, and not a RERS network"

struct start {
    uint64_t line; /* of the edge without a label; 0 until there is one */
    uint64_t subgraph_line;
    uint32_t source; /* in `nodes` */
};

struct edge {
    uint32_t part;
    uint32_t source; /* in `nodes` */
    uint32_t target;
    uint32_t label;
};

struct reader {
    struct graph_context *context;
    struct dot_scanner scanner;
    struct graph_ensemble ensemble;
    struct graph_interner nodes;
    struct graph_numbers chain; /* the nodes of one statement */
    GRAPH_VECTOR(struct edge) edges;
    GRAPH_VECTOR(struct start) starts; /* by part */
    uint32_t part;                     /* GRAPH_NONE outside the subgraphs */
    uint32_t label;                    /* of an edge that has none of its own */
    uint32_t outer_label;
};

#define REFUSE(reader, ...) graph_refuse(&(reader)->scanner.reading, __VA_ARGS__)

static bool at_keyword(const struct reader *reader, const char *word)
{
    return reader->scanner.token == DOT_WORD && strcasecmp(reader->scanner.text.items, word) == 0;
}

static bool at_name(const struct reader *reader)
{
    int token = reader->scanner.token;
    return token == DOT_WORD || token == DOT_STRING || token == DOT_HTML;
}

static enum graph_status expect(struct reader *reader, bool found, const char *what)
{
    if (found)
        return graph_dot_scan(&reader->scanner);
    if (reader->scanner.token == DOT_END)
        return REFUSE(reader, "the file ends where %s belongs", what);
    return REFUSE(reader, "%s belongs here, and not `%.40s`", what, reader->scanner.text.items);
}

static enum graph_status read_label(struct reader *reader, uint32_t *label)
{
    struct dot_scanner *scanner = &reader->scanner;
    *label = UNLABELLED;
    if (scanner->token == DOT_HTML)
        return REFUSE(reader, "an edge has a label in HTML: " NO_NETWORK);
    if (!*scanner->text.items)
        return GRAPH_OK;
    return graph_read_label(&scanner->reading, reader->ensemble.labels, scanner->text.items, scanner->text.count - 1,
                            label);
}

/* `label` is NULL unless they are an edge's. */
static enum graph_status read_attributes(struct reader *reader, uint32_t *label)
{
    struct dot_scanner *scanner = &reader->scanner;
    while (scanner->token == '[') {
        GRAPH_TRY(graph_dot_scan(scanner));
        while (scanner->token != ']') {
            bool is_label = label && strcmp(scanner->text.items, "label") == 0;
            GRAPH_TRY(expect(reader, at_name(reader), "an attribute or ]"));
            GRAPH_TRY(expect(reader, scanner->token == '=', "="));
            if (is_label && at_name(reader))
                GRAPH_TRY(read_label(reader, label));
            GRAPH_TRY(expect(reader, at_name(reader), "a value"));
            if (scanner->token == ',' || scanner->token == ';')
                GRAPH_TRY(graph_dot_scan(scanner));
        }
        GRAPH_TRY(graph_dot_scan(scanner));
    }
    return GRAPH_OK;
}

static enum graph_status read_node(struct reader *reader)
{
    struct dot_scanner *scanner = &reader->scanner;
    uint32_t node = 0;
    GRAPH_TRY(graph_intern(reader->context, &reader->nodes, scanner->text.items, scanner->text.count - 1, &node));
    GRAPH_TRY(expect(reader, at_name(reader) && !at_keyword(reader, "subgraph"), "a node"));
    while (scanner->token == ':') {
        GRAPH_TRY(graph_dot_scan(scanner));
        GRAPH_TRY(expect(reader, at_name(reader), "a port"));
    }
    return GRAPH_PUSH(reader->context, reader->chain, node);
}

static enum graph_status add_edge(struct reader *reader, struct edge edge, uint64_t line)
{
    if (edge.label != UNLABELLED)
        return GRAPH_PUSH(reader->context, reader->edges, edge);

    struct start *start = &reader->starts.items[edge.part];
    if (start->line || edge.source == edge.target) {
        reader->scanner.reading.line = line;
        return REFUSE(reader, "only the one edge into the initial state has no label; write an internal step as `i`");
    }
    start->line = line;
    start->source = edge.source;
    return graph_ensemble_state(reader->context, &reader->ensemble, edge.part,
                                graph_interner_key(&reader->nodes, edge.target),
                                &reader->ensemble.parts.items[edge.part].initial);
}

/* A node, a chain of edges, or `name = value`. */
static enum graph_status read_chain(struct reader *reader)
{
    struct dot_scanner *scanner = &reader->scanner;
    uint64_t line = scanner->reading.line;
    reader->chain.count = 0;
    GRAPH_TRY(read_node(reader));
    if (scanner->token == '=') {
        GRAPH_TRY(graph_dot_scan(scanner));
        return expect(reader, at_name(reader), "a value");
    }

    while (scanner->token == DOT_ARROW) {
        if (reader->part == GRAPH_NONE)
            return REFUSE(reader, "an edge stands outside any subgraph: " NO_NETWORK);
        GRAPH_TRY(graph_dot_scan(scanner));
        GRAPH_TRY(read_node(reader));
    }

    uint32_t label = reader->label;
    const uint32_t *chain = reader->chain.items;
    GRAPH_TRY(read_attributes(reader, reader->chain.count > 1 ? &label : NULL));
    for (size_t i = 1; i < reader->chain.count; i++)
        GRAPH_TRY(add_edge(reader, (struct edge){reader->part, chain[i - 1], chain[i], label}, line));
    return GRAPH_OK;
}

static enum graph_status open_subgraph(struct reader *reader)
{
    struct dot_scanner *scanner = &reader->scanner;
    if (reader->part != GRAPH_NONE)
        return REFUSE(reader, "a subgraph stands inside another: " NO_NETWORK);
    GRAPH_TRY(graph_dot_scan(scanner));
    if (!at_name(reader))
        return REFUSE(reader, "a subgraph needs a name, which is its component's");

    GRAPH_TRY(graph_ensemble_part(reader->context, &reader->ensemble, scanner->text.items, &reader->part));
    if (reader->part < reader->starts.count)
        return REFUSE(reader, "there is a subgraph `%.40s` already", scanner->text.items);
    GRAPH_TRY(GRAPH_PUSH(reader->context, reader->starts, (struct start){.subgraph_line = scanner->reading.line}));
    reader->outer_label = reader->label;
    GRAPH_TRY(graph_dot_scan(scanner));
    return expect(reader, scanner->token == '{', "{");
}

static enum graph_status read_statement(struct reader *reader)
{
    struct dot_scanner *scanner = &reader->scanner;
    if (scanner->token == '}') {
        reader->part = GRAPH_NONE;
        reader->label = reader->outer_label;
    }
    if (scanner->token == '}' || scanner->token == ';')
        return graph_dot_scan(scanner);
    if (at_keyword(reader, "subgraph"))
        return open_subgraph(reader);

    bool for_edges = at_keyword(reader, "edge");
    if (!for_edges && !at_keyword(reader, "node") && !at_keyword(reader, "graph"))
        return at_name(reader) ? read_chain(reader) : expect(reader, false, "a statement or }");
    GRAPH_TRY(graph_dot_scan(scanner));
    return read_attributes(reader, for_edges ? &reader->label : NULL);
}

static enum graph_status read_graph(struct reader *reader)
{
    struct dot_scanner *scanner = &reader->scanner;
    GRAPH_TRY(graph_dot_scan(scanner));
    if (at_keyword(reader, "graph") || at_keyword(reader, "strict"))
        return REFUSE(reader, "a network is a plain digraph: " NO_NETWORK);
    GRAPH_TRY(expect(reader, at_keyword(reader, "digraph"), "`digraph`"));
    if (at_name(reader))
        GRAPH_TRY(graph_dot_scan(scanner));
    GRAPH_TRY(expect(reader, scanner->token == '{', "{"));

    for (size_t count = 0; scanner->token != '}' || reader->part != GRAPH_NONE; count++) {
        if (count % POLL_INTERVAL == 0)
            GRAPH_TRY(graph_poll(reader->context, "edges read", reader->edges.count));
        GRAPH_TRY(read_statement(reader));
    }
    if (reader->starts.count == 0)
        return REFUSE(reader, "there is no subgraph: " NO_NETWORK);
    GRAPH_TRY(graph_dot_scan(scanner));
    return expect(reader, scanner->token == DOT_END, "the end of the file");
}

static enum graph_status add_transition(struct reader *reader, const struct edge *edge)
{
    const struct start *start = &reader->starts.items[edge->part];
    if (edge->source == start->source || edge->target == start->source) {
        reader->scanner.reading.line = start->line;
        return REFUSE(reader, "the edge without a label marks the initial state, so its source can have no other edge");
    }

    struct graph_ensemble *ensemble = &reader->ensemble;
    struct graph_transition step = {0};
    GRAPH_TRY(graph_ensemble_state(reader->context, ensemble, edge->part,
                                   graph_interner_key(&reader->nodes, edge->source), &step.source));
    GRAPH_TRY(graph_ensemble_state(reader->context, ensemble, edge->part,
                                   graph_interner_key(&reader->nodes, edge->target), &step.target));
    GRAPH_TRY(graph_ensemble_plain_action(reader->context, ensemble, edge->label, &step.label));
    return GRAPH_PUSH(reader->context, ensemble->parts.items[edge->part].transitions, step);
}

static enum graph_status read_network(struct reader *reader, struct graph_network **result)
{
    GRAPH_TRY(graph_ensemble_init(reader->context, &reader->ensemble));
    GRAPH_TRY(read_graph(reader));
    for (size_t i = 0; i < reader->starts.count; i++) {
        reader->scanner.reading.line = reader->starts.items[i].subgraph_line;
        if (!reader->starts.items[i].line)
            return REFUSE(reader, "the subgraph has no edge with an empty label into its initial state: " NO_NETWORK);
    }
    for (size_t i = 0; i < reader->edges.count; i++)
        GRAPH_TRY(add_transition(reader, &reader->edges.items[i]));
    return graph_ensemble_finish(&reader->scanner.reading, &reader->ensemble, result);
}

enum graph_status graph_dot_read(struct graph_context *context, const char *path,
                                 const struct graph_read_options *options, struct graph_network **result)
{
    char *text = NULL;
    size_t length = 0;
    GRAPH_TRY(graph_read_text(context, path, &text, &length));

    struct reader reader = {context, .part = GRAPH_NONE, .label = UNLABELLED};
    reader.scanner = (struct dot_scanner){{context, path, .tau = options->tau}, text, .line = 1};
    enum graph_status status = read_network(&reader, result);

    graph_free(text);
    graph_free(reader.scanner.text.items);
    graph_ensemble_release(&reader.ensemble);
    graph_interner_release(&reader.nodes);
    graph_free(reader.chain.items);
    graph_free(reader.edges.items);
    graph_free(reader.starts.items);
    return status;
}
