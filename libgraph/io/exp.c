/* EXP's files, operands and infix operators. */
#include "graph/text.h"
#include "io/exp_parser.h"

#include <strings.h>

#define MAX_NESTING 1000
#define MAX_INCLUDE_DEPTH 100
#define MAX_MENTIONS (2 * GRAPH_MAX_COMPONENTS)

/* BCG comes last: a graph that was converted lies beside its original. */
static const char *const graph_extensions[] = {".aut", ".AUT", ".bcg", NULL};

static bool sees_behaviour(const struct exp_parser *parser, size_t ahead)
{
    return graph_exp_sees(parser, ahead, "behaviour") || graph_exp_sees(parser, ahead, "behavior");
}

static enum graph_status parse_header(struct exp_parser *parser)
{
    struct exp_cursor *cursor = &parser->cursors.items[parser->cursors.count - 1];
    bool extended = graph_exp_sees(parser, 0, "elotos");
    size_t dialect = graph_exp_kind(parser, 0) == EXP_WORD && sees_behaviour(parser, 1);
    if (dialect && !extended && !graph_exp_sees(parser, 0, "lotos"))
        return graph_exp_fail(parser, graph_exp_place(parser), GRAPH_BAD_INPUT,
                              "the dialect `%.40s` is not supported; the dialects are lotos and elotos",
                              graph_exp_text(parser, 0));

    if (sees_behaviour(parser, dialect)) {
        cursor->capitals = !extended;
        cursor->next += dialect + 1;
    }
    return graph_exp_kind(parser, 0) == EXP_END ? graph_exp_unexpected(parser, "a behaviour") : GRAPH_OK;
}

/* Goes on with the tokens of `file`. */
static enum graph_status enter(struct exp_parser *parser, struct exp_file *file, bool capitals)
{
    size_t length = 0;
    if (!file->contents)
        GRAPH_TRY(graph_read_text(parser->context, file->path, &file->contents, &length));
    if (!file->texts)
        GRAPH_TRY(graph_exp_scan(parser->context, file));

    file->open = true;
    GRAPH_TRY(GRAPH_PUSH(parser->context, parser->cursors, (struct exp_cursor){file, 0, capitals}));
    return parse_header(parser);
}

static enum graph_status include(struct exp_parser *parser, struct exp_file *file)
{
    struct exp_place place = graph_exp_place(parser);
    if (file->open)
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT, "%s includes itself", file->path);
    if (parser->cursors.count > MAX_INCLUDE_DEPTH)
        return graph_exp_fail(parser, place, GRAPH_TOO_LARGE, "files are included more than %d deep",
                              MAX_INCLUDE_DEPTH);

    /* The includer stays on the stack even if this was its last token, so that a cycle is seen. */
    struct exp_cursor *cursor = &parser->cursors.items[parser->cursors.count - 1];
    cursor->next++;
    return enter(parser, file, cursor->capitals);
}

static enum graph_status push_graph(struct exp_parser *parser, struct exp_file *file)
{
    if (!file->network)
        GRAPH_TRY(graph_exp_at(parser, graph_exp_place(parser),
                               graph_read_operand(parser->context, file->path, &parser->options, &file->network)));

    GRAPH_TRY(GRAPH_PUSH(parser->context, parser->networks, file->network));
    GRAPH_TRY(GRAPH_PUSH(parser->context, parser->owned, NULL));
    graph_exp_advance(parser);
    return GRAPH_OK;
}

static enum graph_status parse_operand(struct exp_parser *parser, bool in_par)
{
    if (!graph_exp_sees_name(parser))
        return graph_exp_unexpected(parser, "a behaviour");
    if (++parser->mentions > MAX_MENTIONS)
        return graph_exp_fail(parser, graph_exp_place(parser), GRAPH_TOO_LARGE,
                              "the expression names files more than %d times", MAX_MENTIONS);

    struct exp_file *file = NULL;
    GRAPH_TRY(graph_exp_locate(parser, graph_extensions, &file));
    const char *extension = strrchr(file->path, '.');
    if (!extension || strcasecmp(extension, ".exp") != 0)
        return push_graph(parser, file);

    GRAPH_TRY(include(parser, file));
    return graph_exp_term(parser, in_par);
}

static bool sees_operator(const struct exp_parser *parser, const char *keyword)
{
    return graph_exp_sees(parser, 0, keyword) ||
           (graph_exp_kind(parser, 0) == EXP_WORD && graph_exp_sees_name(parser) && graph_exp_sees(parser, 1, keyword));
}

static enum graph_status parse_term(struct exp_parser *parser, bool in_par)
{
    if (graph_exp_sees_relabelling(parser))
        return graph_exp_relabelling(parser, in_par);
    if (sees_operator(parser, "par"))
        return graph_exp_par(parser);
    if (sees_operator(parser, "prio"))
        return graph_exp_prio(parser);
    if (!graph_exp_accept(parser, "("))
        return parse_operand(parser, in_par);

    bool infix = false;
    GRAPH_TRY(graph_exp_behaviour(parser, &infix));
    return graph_exp_expect(parser, ")");
}

enum graph_status graph_exp_term(struct exp_parser *parser, bool in_par)
{
    if (parser->depth > MAX_NESTING)
        return graph_exp_fail(parser, graph_exp_place(parser), GRAPH_TOO_LARGE,
                              "the expression is nested more than %d deep", MAX_NESTING);
    parser->depth++;
    enum graph_status status = parse_term(parser, in_par);
    parser->depth--;
    return status;
}

void graph_exp_reduce(struct exp_parser *parser, size_t first, struct graph_network *result)
{
    for (size_t i = first; i < parser->owned.count; i++)
        graph_network_free(parser->owned.items[i]);
    parser->networks.items[first] = parser->owned.items[first] = result;
    parser->networks.count = parser->owned.count = first + 1;
}

/* Pushes the infix operator that comes next, if one does. */
static enum graph_status parse_infix(struct exp_parser *parser, bool *found)
{
    struct exp_infix infix = {.place = graph_exp_place(parser), .first_entry = parser->entries.count};
    bool listed = graph_exp_accept(parser, "|[");
    infix.all = !listed && graph_exp_accept(parser, "||");
    *found = listed || infix.all || graph_exp_accept(parser, "|||");

    if (listed) {
        GRAPH_TRY(graph_exp_list(parser, GRAPH_NONE));
        GRAPH_TRY(graph_exp_expect(parser, "]|"));
    }
    if (*found)
        GRAPH_TRY(GRAPH_PUSH(parser->context, parser->infixes, infix));
    return GRAPH_OK;
}

/* Whether the top infix operator and the one under it are the same, and associative. */
static bool repeats(const struct exp_parser *parser)
{
    const struct exp_infix *right = &parser->infixes.items[parser->infixes.count - 1];
    const struct exp_infix *left = right - 1;
    size_t count = parser->entries.count - right->first_entry;
    if (left->all != right->all || right->first_entry - left->first_entry != count)
        return false;

    for (size_t i = 0; i < count; i++) {
        const struct graph_sync_entry *a = &parser->entries.items[left->first_entry + i];
        const struct graph_sync_entry *b = a + count;
        if (a->degree != GRAPH_DEGREE_ALL || b->degree != GRAPH_DEGREE_ALL || strcmp(a->text, b->text) != 0)
            return false;
    }
    return true;
}

/* Operators associate to the right. A run of the same one is a single composition, which keeps it linear. */
enum graph_status graph_exp_behaviour(struct exp_parser *parser, bool *infix)
{
    size_t bottom = parser->infixes.count;
    for (bool more = true; more;) {
        GRAPH_TRY(graph_exp_term(parser, false));
        GRAPH_TRY(parse_infix(parser, &more));
    }

    *infix = parser->infixes.count > bottom;
    GRAPH_TRY(graph_exp_flatten_chain(parser, bottom));
    for (size_t depth = parser->depth; parser->infixes.count > bottom; depth++) {
        size_t first = parser->networks.count - 2;
        for (; parser->infixes.count > bottom + 1 && repeats(parser); first--)
            parser->entries.count = parser->infixes.items[--parser->infixes.count].first_entry;

        struct exp_infix top = parser->infixes.items[--parser->infixes.count];
        if (depth > MAX_NESTING)
            return graph_exp_fail(parser, top.place, GRAPH_TOO_LARGE,
                                  "more than %d different infix operators follow each other; use `par`", MAX_NESTING);
        GRAPH_TRY(graph_exp_compose(parser, top.place, first, top.first_entry, (struct graph_sync){.all = top.all}));
    }
    return GRAPH_OK;
}

/* The second `cell` becomes `cell_2`, or the next such name that is free. `taken` has all the names. */
static enum graph_status rename_twin(struct graph_context *context, struct graph_interner *taken, uint32_t *uses,
                                     char **name)
{
    uint32_t *count = &uses[graph_interner_find(taken, *name, strlen(*name))];
    for (bool settled = ++*count == 1; !settled; *count += !settled) {
        char *numbered = graph_format(context, "%s_%u", *name, *count);
        if (!numbered)
            return GRAPH_OUT_OF_MEMORY;

        settled = graph_interner_find(taken, numbered, strlen(numbered)) == GRAPH_NONE;
        graph_free(settled ? *name : numbered);
        *name = settled ? numbered : *name;
    }
    return GRAPH_OK;
}

static enum graph_status name_apart(struct graph_context *context, struct graph_network *network)
{
    struct graph_component *components = network->components.items;
    struct graph_interner taken = {0};
    uint32_t *uses = NULL;
    enum graph_status status = GRAPH_NEW(context, uses, network->components.count);
    for (uint32_t i = 0, number = 0; status == GRAPH_OK && i < network->components.count; i++)
        status = graph_intern(context, &taken, components[i].name, strlen(components[i].name), &number);
    for (size_t i = 0; status == GRAPH_OK && i < network->components.count; i++)
        status = rename_twin(context, &taken, uses, &components[i].name);

    graph_interner_release(&taken);
    graph_free(uses);
    return status;
}

static enum graph_status parse_file(struct exp_parser *parser, const char *path, struct graph_network **result)
{
    struct exp_file *file = NULL;
    bool infix = false;
    GRAPH_TRY(graph_exp_open(parser, path, &file));
    GRAPH_TRY(enter(parser, file, false));
    GRAPH_TRY(graph_exp_behaviour(parser, &infix));
    if (graph_exp_kind(parser, 0) != EXP_END)
        return graph_exp_unexpected(parser, "an infix operator or the end of the file");

    /* An expression that is just a graph takes it from its file. */
    struct graph_network **owner = &parser->owned.items[0];
    for (size_t i = 0; *owner != parser->networks.items[0]; i++)
        owner = &parser->files.items[i]->network;

    GRAPH_TRY(name_apart(parser->context, *owner));
    *result = *owner;
    *owner = NULL;
    return GRAPH_OK;
}

enum graph_status graph_exp_read(struct graph_context *context, const char *path,
                                 const struct graph_read_options *options, struct graph_network **result)
{
    const char *tau = options ? options->tau : NULL;
    struct exp_parser parser = {.context = context, .tau = {tau ? tau : "i", tau ? tau : "tau"}};
    if (options)
        parser.options = *options;

    enum graph_status status = parse_file(&parser, path, result);
    graph_exp_release(&parser);
    return status;
}
