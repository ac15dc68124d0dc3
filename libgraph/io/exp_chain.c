/* A long chain of infix operators is mostly one `par` in disguise: each operator lists just those gates that its left
 * operand shares with the operands after it, apart from gates that none lists. Composing it as such takes linear time,
 * where each operator by itself would copy all that follows it. */
#include "io/exp_parser.h"

#define SHORT_CHAIN 8 /* operators, which go one by one so that a message has the line of its own */

/* The operands are read from right to left. These count them from 1, and are 0 until there is one. */
struct gate {
    uint32_t listed_by; /* the latest operand whose operator lists it */
    uint32_t owner;     /* the latest operand that has it */
};

struct chain {
    struct exp_parser *parser;
    const struct exp_infix *infixes;
    size_t count; /* of those */
    struct graph_interner names;
    struct gate *gates; /* by name */
    GRAPH_VECTOR(struct graph_sync_entry) lists;
    bool flat;
};

static struct gate *find_gate(const struct chain *chain, const char *text, size_t length)
{
    uint32_t number = graph_interner_find(&chain->names, text, length);
    return number == GRAPH_NONE ? NULL : &chain->gates[number];
}

/* The entries `first` .. `end` are those of the operator after it. */
static enum graph_status add_operand(struct chain *chain, uint32_t operand, size_t first, size_t end)
{
    const struct exp_parser *parser = chain->parser;
    const struct graph_sync_entry *entries = parser->entries.items;
    for (size_t i = first; i < end; i++) {
        struct gate *gate = find_gate(chain, entries[i].text, strlen(entries[i].text));
        chain->flat &= gate->owner != 0 && entries[i].degree == GRAPH_DEGREE_ALL;
        gate->listed_by = operand + 1;
    }

    const struct graph_labels *labels =
        parser->networks.items[parser->networks.count - 1 - chain->count + operand]->labels;
    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        const char *text = graph_labels_text(labels, label);
        struct gate *gate = find_gate(chain, text, graph_label_gate_length(text));
        if (!gate || gate->owner == operand + 1)
            continue;

        chain->flat &= gate->owner == 0 || gate->listed_by == operand + 1;
        gate->owner = operand + 1;
        const char *name = graph_interner_key(&chain->names, (uint32_t)(gate - chain->gates));
        GRAPH_TRY(
            GRAPH_PUSH(parser->context, chain->lists, (struct graph_sync_entry){name, GRAPH_DEGREE_ALL, operand}));
    }

    for (size_t i = first; i < end; i++)
        chain->flat &= find_gate(chain, entries[i].text, strlen(entries[i].text))->owner == operand + 1;
    return graph_poll(parser->context, NULL, 0);
}

static enum graph_status find_lists(struct chain *chain)
{
    const struct exp_parser *parser = chain->parser;
    uint32_t number = 0;
    for (size_t i = chain->infixes->first_entry; i < parser->entries.count; i++) {
        const char *text = parser->entries.items[i].text;
        GRAPH_TRY(graph_intern(parser->context, &chain->names, text, strlen(text), &number));
    }
    GRAPH_TRY(GRAPH_NEW(parser->context, chain->gates, graph_interner_count(&chain->names)));

    size_t end = parser->entries.count;
    GRAPH_TRY(add_operand(chain, (uint32_t)chain->count, end, end));
    for (size_t i = chain->count; chain->flat && i-- > 0; end = chain->infixes[i].first_entry) {
        chain->flat = !chain->infixes[i].all;
        GRAPH_TRY(add_operand(chain, (uint32_t)i, chain->infixes[i].first_entry, end));
    }
    return GRAPH_OK;
}

static enum graph_status compose(struct chain *chain)
{
    struct exp_parser *parser = chain->parser;
    GRAPH_TRY(find_lists(chain));
    if (!chain->flat)
        return GRAPH_OK;

    parser->infixes.count -= chain->count;
    parser->entries.count = chain->infixes->first_entry;
    for (size_t i = 0; i < chain->lists.count; i++)
        GRAPH_TRY(GRAPH_PUSH(parser->context, parser->entries, chain->lists.items[i]));
    return graph_exp_compose(parser, chain->infixes->place, parser->networks.count - 1 - chain->count,
                             chain->infixes->first_entry, (struct graph_sync){0});
}

enum graph_status graph_exp_flatten_chain(struct exp_parser *parser, size_t bottom)
{
    if (parser->infixes.count - bottom <= SHORT_CHAIN)
        return GRAPH_OK;

    struct chain chain = {parser, parser->infixes.items + bottom, parser->infixes.count - bottom, .flat = true};
    enum graph_status status = compose(&chain);
    graph_interner_release(&chain.names);
    GRAPH_FREE_ALL(chain.gates, chain.lists.items);
    return status;
}
