/* A node is evaluated on the offers of a state alone, in three values. The ways on are the modalities that stay open,
 * below operators that do. */
#include "search/guide.h"

enum value {
    UNASKED,
    NO,
    OPEN,
    YES,
    FOLLOWED,
};

enum graph_status graph_guide_init(struct graph_context *context, const struct graph_property *property,
                                   const struct graph_alphabet *alphabet, struct graph_guide *guide)
{
    const struct graph_formula *formula = property->formula;
    *guide =
        (struct graph_guide){context, formula, alphabet, property->logic == GRAPH_LOGIC_LTL, .initial = formula->root};
    GRAPH_TRY(GRAPH_NEW(context, guide->question, 1 + graph_bit_words(alphabet->count)));
    if (!guide->linear)
        return GRAPH_NEW(context, guide->values, formula->nodes.count);

    GRAPH_TRY(graph_automaton_init(context, formula, alphabet, (uint32_t[]){formula->negation, formula->negation},
                                   &guide->automaton));
    guide->initial = guide->automaton.initial[0];
    return GRAPH_OK;
}

void graph_guide_release(struct graph_guide *guide)
{
    graph_automaton_release(&guide->automaton);
    graph_interner_release(&guide->asked);
    graph_free(guide->rows.items);
    graph_free(guide->ways.items);
    graph_free(guide->question);
    graph_free(guide->values);
}

uint64_t *graph_guide_offers(struct graph_guide *guide)
{
    return memset(guide->question + 1, 0, graph_bit_words(guide->alphabet->count) * sizeof *guide->question);
}

static bool takes(const struct graph_guide *guide, const struct graph_node *modality, uint32_t letter)
{
    return graph_bit(guide->question + 1, letter) && graph_satisfies(guide->alphabet, letter, modality->action);
}

static enum value evaluate_modality(const struct graph_guide *guide, const struct graph_node *node)
{
    for (uint32_t letter = 0; letter < guide->alphabet->count; letter++)
        if (takes(guide, node, letter))
            return node->left == NODE_TRUE ? YES : node->left == NODE_FALSE ? NO : OPEN;
    return node->kind == NODE_BOX ? YES : NO;
}

/* Past the depth of a formula, which only a chain of unguarded variables gets to, a node is left open. */
static enum value evaluate(struct graph_guide *guide, uint32_t number, unsigned depth)
{
    const struct graph_node *node = &guide->formula->nodes.items[number];
    if (guide->values[number] != UNASKED)
        return guide->values[number];
    if (depth > GRAPH_MAX_DEPTH)
        return OPEN;

    enum value value = guide->values[number] = OPEN;
    if (number <= NODE_FALSE)
        value = number == NODE_TRUE ? YES : NO;
    else if (graph_is_modality(node))
        value = evaluate_modality(guide, node);
    else
        value = evaluate(guide, node->left, depth + 1);

    if (graph_is_junction(node)) {
        enum value right = evaluate(guide, node->right, depth + 1);
        value = (right < value) == (node->kind == NODE_AND) ? right : value;
    }
    guide->values[number] = (uint8_t)value;
    return value;
}

static enum graph_status follow(struct graph_guide *guide, uint32_t number, unsigned depth)
{
    const struct graph_node *node = &guide->formula->nodes.items[number];
    if (guide->values[number] != OPEN || depth > GRAPH_MAX_DEPTH)
        return GRAPH_OK;
    guide->values[number] = FOLLOWED;

    if (!graph_is_modality(node)) {
        GRAPH_TRY(follow(guide, node->left, depth + 1));
        return graph_is_junction(node) ? follow(guide, node->right, depth + 1) : GRAPH_OK;
    }
    for (uint32_t letter = 0; letter < guide->alphabet->count; letter++)
        if (takes(guide, node, letter))
            GRAPH_TRY(GRAPH_PUSH(guide->context, guide->ways, graph_pair(letter, node->left)));
    return GRAPH_OK;
}

static enum graph_status list_edges(struct graph_guide *guide, uint32_t place)
{
    for (uint32_t letter = 0; letter < guide->alphabet->count; letter++) {
        struct graph_range edges = {0};
        if (graph_bit(guide->question + 1, letter))
            GRAPH_TRY(graph_automaton_edges(&guide->automaton, place, letter, &edges));
        for (uint32_t i = edges.first; i < edges.first + edges.count; i++)
            GRAPH_TRY(
                GRAPH_PUSH(guide->context, guide->ways, graph_pair(letter, guide->automaton.edges.items[i].target)));
    }
    return GRAPH_OK;
}

enum graph_status graph_guide_ways(struct graph_guide *guide, uint32_t place, struct graph_range *ways)
{
    uint32_t row = 0;
    guide->question[0] = place;
    GRAPH_TRY(graph_intern(guide->context, &guide->asked, guide->question,
                           (1 + graph_bit_words(guide->alphabet->count)) * sizeof *guide->question, &row));
    if (row == guide->rows.count) {
        size_t first = guide->ways.count;
        if (!guide->linear) {
            memset(guide->values, UNASKED, guide->formula->nodes.count);
            evaluate(guide, place, 0);
        }
        GRAPH_TRY(guide->linear ? list_edges(guide, place) : follow(guide, place, 0));
        GRAPH_TRY(GRAPH_PUSH(guide->context, guide->rows,
                             (struct graph_range){(uint32_t)first, (uint32_t)(guide->ways.count - first)}));
    }
    *ways = guide->rows.items[row];
    return GRAPH_OK;
}
