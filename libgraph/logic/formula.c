#include "logic/formula.h"

void graph_formula_free(struct graph_formula *formula)
{
    if (!formula)
        return;

    graph_interner_release(&formula->texts);
    graph_interner_release(&formula->terms);
    GRAPH_FREE_ALL(formula->actions.items, formula->nodes.items, formula->parts.items, formula->fairness.items,
                   formula);
}

/* Takes the block, and gives the one that replaces it. */
static void *trim(struct graph_context *context, void *items, size_t count, size_t *capacity, size_t size)
{
    void *smaller = count < *capacity ? graph_reallocate(context, items, count, size) : NULL;
    *capacity = smaller ? count : *capacity;
    return smaller ? smaller : items;
}

#define TRIM(context, vector)                                                                                          \
    ((vector).items = trim(context, (vector).items, (vector).count, &(vector).capacity, sizeof *(vector).items))

void graph_formula_trim(struct graph_context *context, struct graph_formula *formula)
{
    TRIM(context, formula->texts.entries);
    TRIM(context, formula->texts.bytes);
    TRIM(context, formula->terms.entries);
    TRIM(context, formula->terms.bytes);
    TRIM(context, formula->actions);
    TRIM(context, formula->nodes);
    TRIM(context, formula->parts);
}

static uint32_t intern(struct graph_maker *maker, struct graph_interner *interner, const void *key, size_t size)
{
    uint32_t number = 0;
    if (maker->status == GRAPH_OK)
        maker->status = graph_intern(maker->context, interner, key, size, &number);
    return maker->status == GRAPH_OK ? number : 0;
}

static uint32_t add_node(struct graph_maker *maker, struct graph_node node)
{
    uint32_t number = intern(maker, &maker->nodes, &node, sizeof node);
    if (maker->status == GRAPH_OK && number == maker->formula->nodes.count)
        maker->status = GRAPH_PUSH(maker->context, maker->formula->nodes, node);
    return maker->status == GRAPH_OK ? number : 0;
}

enum graph_status graph_maker_init(struct graph_context *context, struct graph_maker *maker)
{
    *maker = (struct graph_maker){.context = context};
    GRAPH_TRY(GRAPH_NEW(context, maker->formula, 1));

    graph_make_term(maker, TERM_TRUE, 0, 0);
    graph_make_term(maker, TERM_FALSE, 0, 0);
    add_node(maker, (struct graph_node){.kind = NODE_TRUE});
    add_node(maker, (struct graph_node){.kind = NODE_FALSE});
    return maker->status;
}

void graph_maker_release(struct graph_maker *maker)
{
    graph_formula_free(maker->formula);
    graph_interner_release(&maker->nodes);
    graph_interner_release(&maker->actions);
    maker->formula = NULL;
}

uint32_t graph_make_term(struct graph_maker *maker, enum graph_term_kind kind, uint32_t left, uint32_t right)
{
    struct graph_term term = {.kind = kind, .left = left, .right = right};
    if (kind >= TERM_NOT && maker->status == GRAPH_OK) {
        const struct graph_term *first = graph_term(maker->formula, left);
        const struct graph_term *second = graph_term(maker->formula, right);
        term.height = first->height > second->height ? first->height : second->height;
        if (kind != TERM_ALL && kind != TERM_SOME)
            term.height++;
        term.temporal = kind >= TERM_DIAMOND || first->temporal || second->temporal;
    }
    return intern(maker, &maker->formula->terms, &term, sizeof term);
}

uint32_t graph_make_atom(struct graph_maker *maker, enum graph_term_kind kind, const char *text, size_t length)
{
    return graph_make_term(maker, kind, intern(maker, &maker->formula->texts, text, length), 0);
}

uint32_t graph_make_node(struct graph_maker *maker, enum graph_node_kind kind, uint32_t left, uint32_t right)
{
    struct graph_node node = {.kind = kind, .left = left, .right = right};
    if (graph_is_junction(&node)) {
        uint32_t neutral = kind == NODE_AND ? NODE_TRUE : NODE_FALSE;
        if (left == neutral || left == right)
            return right;
        if (right == neutral || left <= NODE_FALSE)
            return left;
    }
    if (kind == NODE_NEXT)
        return left <= NODE_FALSE ? left : add_node(maker, node);
    return right <= NODE_FALSE ? right : add_node(maker, node);
}

uint32_t graph_make_step(struct graph_maker *maker, enum graph_node_kind kind, uint32_t action, uint32_t operand)
{
    if ((kind == NODE_DIAMOND && operand == NODE_FALSE) || (kind == NODE_BOX && operand == NODE_TRUE))
        return operand;

    uint32_t index = intern(maker, &maker->actions, &action, sizeof action);
    if (maker->status == GRAPH_OK && index == maker->formula->actions.count)
        maker->status = GRAPH_PUSH(maker->context, maker->formula->actions, action);
    return add_node(maker, (struct graph_node){.kind = kind, .left = operand, .action = index});
}

uint32_t graph_open_fixpoint(struct graph_maker *maker, enum graph_node_kind kind)
{
    /* Being its own body for now, it equals no other node. */
    return add_node(maker, (struct graph_node){.kind = kind, .left = (uint32_t)maker->formula->nodes.count});
}

uint32_t graph_close_fixpoint(struct graph_maker *maker, uint32_t fixpoint, uint32_t body)
{
    if (maker->status != GRAPH_OK)
        return 0;
    maker->formula->nodes.items[fixpoint].left = body;
    return fixpoint;
}
