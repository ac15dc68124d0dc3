/* EXP's par, with lists and with vectors. */
#include "io/exp_parser.h"

#include <stdlib.h>

static enum graph_status parse_entry(struct exp_parser *parser, const char **label)
{
    struct exp_place place = graph_exp_place(parser);
    GRAPH_TRY(graph_exp_label(parser, label));
    if (graph_spells_tau(parser->tau, *label))
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT, "the internal action cannot be synchronized");
    return GRAPH_OK;
}

enum graph_status graph_exp_list(struct exp_parser *parser, uint32_t operand)
{
    for (bool more = graph_exp_sees_name(parser); more; more = graph_exp_accept(parser, ",")) {
        struct graph_sync_entry entry = {.degree = GRAPH_DEGREE_ALL, .operand = operand};
        GRAPH_TRY(parse_entry(parser, &entry.text));
        if (graph_exp_accept(parser, "#")) {
            unsigned long degree = strtoul(graph_exp_text(parser, 0), NULL, 10);
            if (graph_exp_kind(parser, 0) != EXP_NUMBER || degree >= GRAPH_DEGREE_ALL)
                return graph_exp_unexpected(parser, "a number of operands");
            entry.degree = (uint32_t)degree;
            graph_exp_advance(parser);
        }
        GRAPH_TRY(GRAPH_PUSH(parser->context, parser->entries, entry));
    }
    return GRAPH_OK;
}

enum graph_status graph_exp_compose(struct exp_parser *parser, struct exp_place place, size_t first, size_t first_entry,
                                    struct graph_sync sync)
{
    char *where = graph_format(parser->context, "%s:%zu", place.path, place.line);
    GRAPH_TRY(graph_exp_keep(parser, where));
    sync.place = where;
    sync.termination = GRAPH_CADP_EXIT;
    sync.count = parser->entries.count - first_entry;
    sync.entries = sync.count ? parser->entries.items + first_entry : NULL;

    struct graph_network *result = NULL;
    GRAPH_TRY(graph_exp_at(parser, place,
                           graph_par_lists(parser->context, parser->networks.items + first,
                                           parser->networks.count - first, &sync, &result)));
    parser->entries.count = first_entry;
    graph_exp_reduce(parser, first, result);
    return GRAPH_OK;
}

/* Whether a list that `closer` ends, or any longer list, starts here. */
static bool sees_list(const struct exp_parser *parser, const char *closer)
{
    if (!graph_exp_sees_name(parser))
        return graph_exp_sees(parser, 0, closer);
    return graph_exp_sees(parser, 1, closer) || graph_exp_sees(parser, 1, ",") || graph_exp_sees(parser, 1, "#");
}

/* With `lists`, an operand may have one, unless it is the first and that was `taken` already. */
static enum graph_status parse_operands(struct exp_parser *parser, bool lists, bool taken)
{
    uint32_t operand = 0;
    do {
        if (lists && !(taken && operand == 0) && sees_list(parser, "->")) {
            GRAPH_TRY(graph_exp_list(parser, operand));
            GRAPH_TRY(graph_exp_expect(parser, "->"));
        }
        GRAPH_TRY(graph_exp_term(parser, true));
        operand++;
    } while (graph_exp_accept(parser, "||"));

    if (graph_exp_sees(parser, 0, "|||") || graph_exp_sees(parser, 0, "|["))
        return graph_exp_fail(parser, graph_exp_place(parser), GRAPH_BAD_INPUT,
                              "directly inside `par`, an infix operator needs parentheses");
    if (!graph_exp_accept(parser, "end"))
        return graph_exp_unexpected(parser, "`||` or `end par`");
    return graph_exp_expect(parser, "par");
}

static enum graph_status parse_lists(struct exp_parser *parser, struct exp_place place, bool by_label)
{
    size_t first = parser->networks.count;
    size_t first_entry = parser->entries.count;
    struct graph_sync sync = {.by_label = by_label, .all = graph_exp_accept(parser, "all")};
    bool taken = false;

    /* Only its end tells the list of all operands from that of the first. */
    if (sync.all) {
        GRAPH_TRY(graph_exp_expect(parser, "in"));
    } else if (sees_list(parser, "in")) {
        GRAPH_TRY(graph_exp_list(parser, GRAPH_NONE));
        taken = graph_exp_accept(parser, "->");
        if (!taken && !graph_exp_accept(parser, "in"))
            return graph_exp_unexpected(parser, "`,`, `in` or `->`");
        for (size_t i = first_entry; taken && i < parser->entries.count; i++)
            parser->entries.items[i].operand = 0;
    }

    GRAPH_TRY(parse_operands(parser, true, taken));
    return graph_exp_compose(parser, place, first, first_entry, sync);
}

/* `*width` is that of the vectors before it, or 0. */
static enum graph_status parse_vector(struct exp_parser *parser, size_t *width)
{
    struct exp_place place = graph_exp_place(parser);
    size_t count = 0;
    bool moves = false;
    do {
        const char *entry = NULL;
        if (!graph_exp_accept(parser, "_"))
            GRAPH_TRY(parse_entry(parser, &entry));
        GRAPH_TRY(GRAPH_PUSH(parser->context, parser->names, entry));
        moves |= entry != NULL;
        count++;
    } while (graph_exp_accept(parser, "*") || graph_exp_accept(parser, "||"));

    const char *result = NULL;
    GRAPH_TRY(graph_exp_expect(parser, "->"));
    GRAPH_TRY(graph_exp_label(parser, &result));
    if (!moves)
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT, "no operand moves in this vector");
    if (*width && count != *width)
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT,
                              "this vector has length %zu, and the first has length %zu", count, *width);
    *width = count;
    return GRAPH_PUSH(parser->context, parser->names, graph_spells_tau(parser->tau, result) ? NULL : result);
}

static enum graph_status parse_vectors(struct exp_parser *parser, struct exp_place place, bool by_label)
{
    size_t first = parser->networks.count;
    size_t first_name = parser->names.count;
    struct graph_sync_vectors sync = {.by_label = by_label};
    size_t width = 0;
    for (bool more = true; more; more = graph_exp_accept(parser, ",")) {
        GRAPH_TRY(parse_vector(parser, &width));
        sync.count++;
    }

    GRAPH_TRY(graph_exp_expect(parser, "in"));
    GRAPH_TRY(parse_operands(parser, false, false));
    if (parser->networks.count - first != width)
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT,
                              "the vectors of this `par` have length %zu, and its number of operands is %zu", width,
                              parser->networks.count - first);

    struct graph_sync_vector *vectors = NULL;
    GRAPH_TRY(GRAPH_NEW(parser->context, vectors, sync.count));
    for (size_t i = 0; i < sync.count; i++) {
        const char *const *names = parser->names.items + first_name + i * (width + 1);
        vectors[i] = (struct graph_sync_vector){names, names[width]};
    }
    sync.vectors = vectors;

    struct graph_network *result = NULL;
    enum graph_status status =
        graph_par_vectors(parser->context, parser->networks.items + first, width, &sync, &result);
    graph_free(vectors);
    GRAPH_TRY(graph_exp_at(parser, place, status));
    parser->names.count = first_name;
    graph_exp_reduce(parser, first, result);
    return GRAPH_OK;
}

enum graph_status graph_exp_par(struct exp_parser *parser)
{
    struct exp_place place = graph_exp_place(parser);
    bool by_label = graph_exp_accept(parser, "label");
    if (!by_label && !graph_exp_accept(parser, "gate") && !graph_exp_sees(parser, 0, "par"))
        return graph_exp_fail(parser, place, GRAPH_BAD_INPUT, "the modes of `par` are gate and label");

    GRAPH_TRY(graph_exp_expect(parser, "par"));
    return (graph_exp_accept(parser, "using") ? parse_vectors : parse_lists)(parser, place, by_label);
}
