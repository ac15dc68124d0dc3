/* Each action formula gets a twin, which possible steps satisfy too, and the modalities of one kind ask for that. */
#include "search/view.h"

static enum graph_status double_actions(struct graph_context *context, const struct graph_formula *formula,
                                        bool hopeful, struct graph_formula *copy)
{
    for (size_t i = 0; i < 2 * formula->actions.count; i++)
        GRAPH_TRY(GRAPH_PUSH(context, copy->actions, formula->actions.items[i % formula->actions.count]));
    for (size_t i = 0; i < formula->nodes.count; i++) {
        struct graph_node node = formula->nodes.items[i];
        node.action += node.kind == (hopeful ? NODE_DIAMOND : NODE_BOX) ? (uint32_t)formula->actions.count : 0;
        GRAPH_TRY(GRAPH_PUSH(context, copy->nodes, node));
    }
    return GRAPH_OK;
}

/* An action that no modality asks for tells no labels apart. `asked` and `meaning` are empty sets of actions. */
static enum graph_status spell_letters(struct graph_context *context, const struct graph_alphabet *letters,
                                       struct graph_view *view, uint64_t *asked, uint64_t *meaning)
{
    const struct graph_formula *formula = &view->formula;
    bool linear = view->property.logic == GRAPH_LOGIC_LTL;
    uint32_t count = (uint32_t)formula->actions.count / 2;
    size_t size = graph_bit_words(formula->actions.count) * sizeof *meaning;
    for (size_t i = 0; i < formula->nodes.count; i++)
        if (graph_is_modality(&formula->nodes.items[i]))
            graph_set_bit(asked, formula->nodes.items[i].action);

    GRAPH_TRY(GRAPH_NEW(context, view->alphabet.letters, view->label_count));
    for (uint32_t label = 0; label < view->label_count; label++) {
        bool certain = linear || label < letters->count;
        memset(meaning, 0, size);
        for (uint32_t action = certain ? 0 : count; action < 2 * count; action++)
            if ((linear || graph_bit(asked, action)) &&
                graph_satisfies(letters, label < letters->count ? label : label - letters->count,
                                action < count ? action : action - count))
                graph_set_bit(meaning, action);
        GRAPH_TRY(graph_intern(context, &view->alphabet.meanings, meaning, size, &view->alphabet.letters[label]));
    }

    view->alphabet.count = view->alphabet.occurring = graph_interner_count(&view->alphabet.meanings);
    view->alphabet.idle = view->alphabet.letters[letters->idle];
    return GRAPH_OK;
}

enum graph_status graph_view_init(struct graph_context *context, const struct graph_property *property,
                                  const struct graph_alphabet *letters, bool hopeful, struct graph_view *view)
{
    *view = (struct graph_view){*property, *property->formula, .label_count = 2 * letters->count};
    view->property.formula = &view->formula;
    memset(&view->formula.actions, 0, sizeof view->formula.actions);
    memset(&view->formula.nodes, 0, sizeof view->formula.nodes);
    GRAPH_TRY(double_actions(context, property->formula, hopeful, &view->formula));

    uint64_t *sets = NULL;
    size_t words = graph_bit_words(view->formula.actions.count);
    GRAPH_TRY(GRAPH_NEW(context, sets, 2 * words));
    enum graph_status status = spell_letters(context, letters, view, sets, sets + words);
    graph_free(sets);
    return status;
}

void graph_view_release(struct graph_view *view)
{
    graph_free(view->formula.actions.items);
    graph_free(view->formula.nodes.items);
    graph_alphabet_release(&view->alphabet);
}
