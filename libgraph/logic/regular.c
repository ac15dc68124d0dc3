/* Negation is pushed inwards, and each state formula is lowered once for each sign. A regular formula is lowered in
 * front of the node F that follows it, which is shared and never copied:
 *
 *     <R.S>F = <R><S>F      <R|S>F = <R>F or <S>F      <R*>F = mu X. F or <R>X      <R+>F = mu X. <R>(F or X)
 *
 * So a star of one action is a fixpoint with its own step right below it, which is the shape that stays weak. */
#include "logic/regular.h"

#include "graph/labels.h"

#include <string.h>

#define MAX_WORK ((size_t)10 * GRAPH_MAX_TERMS)
#define MAX_RECURSION (4 * GRAPH_MAX_NESTING) /* a parser may spend a few items on a level of its own */

static bool failed(const struct graph_syntax *syntax)
{
    return syntax->maker.status != GRAPH_OK;
}

enum graph_status graph_syntax_init(struct graph_context *context, struct graph_syntax *syntax)
{
    *syntax = (struct graph_syntax){0};
    GRAPH_TRY(graph_maker_init(context, &syntax->maker));
    graph_syntax_add(syntax, SYNTAX_TRUE, 0, 0, 0);
    graph_syntax_add(syntax, SYNTAX_FALSE, 0, 0, 0);
    return syntax->maker.status;
}

void graph_syntax_release(struct graph_syntax *syntax)
{
    graph_maker_release(&syntax->maker);
    graph_free(syntax->items.items);
    graph_free(syntax->scope.items);
}

uint32_t graph_syntax_add(struct graph_syntax *syntax, enum graph_syntax_kind kind, uint32_t left, uint32_t right,
                          size_t place)
{
    if (failed(syntax))
        return 0;

    const struct graph_syntax_item *items = syntax->items.items;
    struct graph_syntax_item item = {kind, left, right, kind <= SYNTAX_ACTION, place};
    if ((kind >= SYNTAX_NOT && kind <= SYNTAX_IFF) || kind == SYNTAX_CHOICE)
        item.is_action = items[left].is_action && items[right].is_action;

    /* These say the same with fewer strong actions. */
    if (kind == SYNTAX_CHOICE && item.is_action)
        item.kind = SYNTAX_OR;
    if (kind == SYNTAX_LOOP && items[left].kind == SYNTAX_PLUS)
        item.left = items[left].left;
    if (kind == SYNTAX_STAR && items[left].kind >= SYNTAX_OPTION && items[left].kind <= SYNTAX_PLUS)
        item.left = items[left].left;

    syntax->maker.status = GRAPH_PUSH(syntax->maker.context, syntax->items, item);
    return failed(syntax) ? 0 : (uint32_t)syntax->items.count - 1;
}

void graph_syntax_open(struct graph_syntax *syntax, enum graph_syntax_kind kind, const char *name, size_t length,
                       size_t place)
{
    struct graph_binding binding = {name, length, graph_syntax_add(syntax, kind, 0, 0, place)};
    if (!failed(syntax))
        syntax->maker.status = GRAPH_PUSH(syntax->maker.context, syntax->scope, binding);
}

uint32_t graph_syntax_close(struct graph_syntax *syntax, uint32_t body)
{
    if (failed(syntax))
        return 0;

    uint32_t fixpoint = syntax->scope.items[--syntax->scope.count].fixpoint;
    syntax->items.items[fixpoint].left = body;
    return fixpoint;
}

uint32_t graph_syntax_variable(struct graph_syntax *syntax, const char *name, size_t length, size_t place)
{
    for (size_t i = syntax->scope.count; i-- > 0;) {
        const struct graph_binding *binding = &syntax->scope.items[i];
        if (binding->length == length && memcmp(binding->name, name, length) == 0)
            return graph_syntax_add(syntax, SYNTAX_VARIABLE, binding->fixpoint, 0, place);
    }
    return failed(syntax) ? 0 : GRAPH_NONE;
}

enum sort {
    SORT_ACTION,
    SORT_STATE,
    SORT_REGULAR,
};

/* What is wanted of an item: a term if it is an action, and otherwise a node. */
struct goal {
    enum sort sort;
    bool dual;     /* a state formula is negated, or a regular formula stands in a box */
    uint32_t next; /* the node that follows a regular formula */
};

struct lowered {
    uint32_t term;    /* plus one */
    uint32_t node[2]; /* by `dual`, plus one */
    bool open_dual;   /* the sign under which a fixpoint is being lowered */
};

struct lowering {
    struct graph_syntax *syntax;
    struct graph_maker *maker;
    const struct graph_syntax_item *items;
    struct lowered *lowered;
    struct graph_numbers operands; /* a stack of the runs that are being lowered */
    struct graph_numbers heights;  /* by node: its longest way down that meets no variable */
    unsigned depth;
    size_t work;
};

static uint32_t complain(struct lowering *lowering, uint32_t number, enum graph_status status, const char *complaint)
{
    if (!failed(lowering->syntax)) {
        lowering->syntax->complaint = complaint;
        lowering->syntax->fault_place = lowering->items[number].place;
        lowering->maker->status = graph_fail(lowering->maker->context, status, "%s", complaint);
    }
    return 0;
}

static uint32_t height_of(const struct lowering *lowering, uint32_t node)
{
    return node < lowering->heights.count ? lowering->heights.items[node] : 0;
}

/* Notes the height of a node whose operands are noted. An open fixpoint has none yet. */
static uint32_t measured(struct lowering *lowering, uint32_t number)
{
    struct graph_maker *maker = lowering->maker;
    while (lowering->heights.count <= number && maker->status == GRAPH_OK)
        maker->status = GRAPH_PUSH(maker->context, lowering->heights, 0);
    if (maker->status != GRAPH_OK)
        return 0;

    const struct graph_node *node = &maker->formula->nodes.items[number];
    uint32_t left = height_of(lowering, node->left);
    uint32_t right = height_of(lowering, node->right);
    if (lowering->heights.items[number] == 0 && number > NODE_FALSE && node->left != number)
        lowering->heights.items[number] = 1 + (left > right ? left : right);
    return number;
}

static uint32_t join(struct lowering *lowering, bool conjunction, uint32_t left, uint32_t right)
{
    return measured(lowering, graph_make_node(lowering->maker, conjunction ? NODE_AND : NODE_OR, left, right));
}

static uint32_t open_fixpoint(struct lowering *lowering, bool greatest)
{
    return graph_open_fixpoint(lowering->maker, greatest ? NODE_GREATEST : NODE_LEAST);
}

static uint32_t close_fixpoint(struct lowering *lowering, uint32_t fixpoint, uint32_t body)
{
    return measured(lowering, graph_close_fixpoint(lowering->maker, fixpoint, body));
}

static uint32_t lower(struct lowering *lowering, uint32_t number, struct goal goal);

static uint32_t lower_state(struct lowering *lowering, uint32_t number, bool negated)
{
    return lower(lowering, number, (struct goal){SORT_STATE, negated, 0});
}

static uint32_t lower_before(struct lowering *lowering, uint32_t number, bool box, uint32_t next)
{
    return lower(lowering, number, (struct goal){SORT_REGULAR, box, next});
}

/* Makes a balanced tree of the stacked operands from `first` up to `end`, the last operand lowest. */
static uint32_t balance(struct lowering *lowering, enum graph_syntax_kind kind, struct goal goal, size_t first,
                        size_t end)
{
    if (end - first == 1)
        return lowering->operands.items[first];

    uint32_t left = balance(lowering, kind, goal, (first + end) / 2, end);
    uint32_t right = balance(lowering, kind, goal, first, (first + end) / 2);
    if (goal.sort == SORT_ACTION)
        return graph_make_term(lowering->maker, kind == SYNTAX_AND ? TERM_AND : TERM_OR, left, right);
    return join(lowering, (kind == SYNTAX_AND) != goal.dual, left, right);
}

static uint32_t lower_run(struct lowering *lowering, uint32_t number, struct goal goal)
{
    struct graph_maker *maker = lowering->maker;
    const struct graph_syntax_item *items = lowering->items;
    enum graph_syntax_kind kind = items[number].kind;
    size_t first = lowering->operands.count;
    for (bool more = true; more && maker->status == GRAPH_OK; number = items[number].left) {
        more = items[number].kind == kind;
        if (maker->status == GRAPH_OK)
            maker->status = GRAPH_PUSH(maker->context, lowering->operands, more ? items[number].right : number);
    }

    size_t end = lowering->operands.count;
    for (size_t i = end; i-- > first;) {
        uint32_t operand = lower(lowering, lowering->operands.items[i], goal);
        lowering->operands.items[i] = operand;
    }
    lowering->operands.count = first;
    return maker->status == GRAPH_OK ? balance(lowering, kind, goal, first, end) : 0;
}

static uint32_t lower_action(struct lowering *lowering, uint32_t number, struct goal goal)
{
    const struct graph_syntax_item *item = &lowering->items[number];
    if (item->kind <= SYNTAX_FALSE)
        return item->kind == SYNTAX_TRUE ? TERM_TRUE : TERM_FALSE;
    if (item->kind == SYNTAX_ACTION)
        return item->left;
    if (item->kind == SYNTAX_AND || item->kind == SYNTAX_OR)
        return lower_run(lowering, number, goal);

    uint32_t left = lower(lowering, item->left, goal);
    uint32_t right = lower(lowering, item->right, goal);
    return graph_make_term(lowering->maker, item->kind == SYNTAX_NOT ? TERM_NOT : TERM_IFF, left, right);
}

static uint32_t lower_regular(struct lowering *lowering, uint32_t number, bool box, uint32_t next)
{
    const struct graph_syntax_item *item = &lowering->items[number];
    if (item->is_action) {
        uint32_t term = lower(lowering, number, (struct goal){.sort = SORT_ACTION});
        return measured(lowering, graph_make_step(lowering->maker, box ? NODE_BOX : NODE_DIAMOND, term, next));
    }

    switch (item->kind) {
    case SYNTAX_NIL:
        return next;
    case SYNTAX_SEQUENCE:
        for (; lowering->items[number].kind == SYNTAX_SEQUENCE; number = lowering->items[number].left)
            next = lower_before(lowering, lowering->items[number].right, box, next);
        return lower_before(lowering, number, box, next);
    case SYNTAX_CHOICE:
        return lower_run(lowering, number, (struct goal){SORT_REGULAR, box, next});
    case SYNTAX_OPTION:
        return join(lowering, box, next, lower_before(lowering, item->left, box, next));
    case SYNTAX_STAR:
    case SYNTAX_PLUS: {
        uint32_t fixpoint = open_fixpoint(lowering, box);
        uint32_t body = item->kind == SYNTAX_STAR
                            ? join(lowering, box, next, lower_before(lowering, item->left, box, fixpoint))
                            : lower_before(lowering, item->left, box, join(lowering, box, next, fixpoint));
        return close_fixpoint(lowering, fixpoint, body);
    }
    default:
        return complain(lowering, number, GRAPH_BAD_INPUT, "this operator takes single actions, not regular formulas");
    }
}

static uint32_t lower_equivalence(struct lowering *lowering, const struct graph_syntax_item *item, bool negated)
{
    uint32_t ways[2];
    for (int sign = 0; sign < 2; sign++) {
        uint32_t left = lower_state(lowering, item->left, !sign);
        ways[sign] = join(lowering, false, left, lower_state(lowering, item->right, sign != negated));
    }
    return join(lowering, true, ways[0], ways[1]);
}

static uint32_t lower_formula(struct lowering *lowering, uint32_t number, bool negated)
{
    const struct graph_syntax_item *item = &lowering->items[number];
    switch (item->kind) {
    case SYNTAX_TRUE:
    case SYNTAX_FALSE:
        return (item->kind == SYNTAX_TRUE) != negated ? NODE_TRUE : NODE_FALSE;
    case SYNTAX_NOT:
        return lower_state(lowering, item->left, !negated);
    case SYNTAX_AND:
    case SYNTAX_OR:
        return lower_run(lowering, number, (struct goal){SORT_STATE, negated, 0});
    case SYNTAX_IFF:
        return lower_equivalence(lowering, item, negated);
    case SYNTAX_DIAMOND:
    case SYNTAX_BOX:
        return lower_before(lowering, item->left, (item->kind == SYNTAX_BOX) != negated,
                            lower_state(lowering, item->right, negated));
    case SYNTAX_LOOP: {
        uint32_t fixpoint = open_fixpoint(lowering, !negated);
        return close_fixpoint(lowering, fixpoint, lower_before(lowering, item->left, negated, fixpoint));
    }
    case SYNTAX_LEAST:
    case SYNTAX_GREATEST: {
        uint32_t fixpoint = open_fixpoint(lowering, (item->kind == SYNTAX_GREATEST) != negated);
        lowering->lowered[number].node[negated] = fixpoint + 1;
        lowering->lowered[number].open_dual = negated;
        return close_fixpoint(lowering, fixpoint, lower_state(lowering, item->left, negated));
    }
    case SYNTAX_VARIABLE:
        if (lowering->lowered[item->left].open_dual == negated)
            return lowering->lowered[item->left].node[negated] - 1;
        return complain(lowering, number, GRAPH_BAD_INPUT,
                        "this variable is negated inside its fixpoint, so the formula is not monotonic");
    default:
        return complain(lowering, number, GRAPH_BAD_INPUT, "an action stands in a modality, as in <a>true");
    }
}

static uint32_t lower(struct lowering *lowering, uint32_t number, struct goal goal)
{
    if (++lowering->work > MAX_WORK || lowering->maker->formula->nodes.count > GRAPH_MAX_TERMS)
        complain(lowering, number, GRAPH_TOO_LARGE,
                 "a formula has at most 100000 different subformulas, and 1000000 with repeats");
    if (lowering->depth == MAX_RECURSION)
        complain(lowering, number, GRAPH_TOO_LARGE, "a formula has at most 1000 levels of nesting");
    if (failed(lowering->syntax))
        return 0;

    struct lowered *lowered = &lowering->lowered[number];
    uint32_t unshared = 0;
    uint32_t *known = goal.sort == SORT_ACTION  ? &lowered->term
                      : goal.sort == SORT_STATE ? &lowered->node[goal.dual]
                                                : &unshared;
    lowering->depth++;
    if (!*known)
        *known = 1 + (goal.sort == SORT_ACTION  ? lower_action(lowering, number, goal)
                      : goal.sort == SORT_STATE ? lower_formula(lowering, number, goal.dual)
                                                : lower_regular(lowering, number, goal.dual, goal.next));
    lowering->depth--;

    if (goal.sort != SORT_ACTION && height_of(lowering, *known - 1) > GRAPH_MAX_DEPTH)
        complain(lowering, number, GRAPH_TOO_LARGE, "a formula has at most 10000 operators in a row");
    return failed(lowering->syntax) ? 0 : *known - 1;
}

enum graph_status graph_syntax_finish(struct graph_syntax *syntax, uint32_t root, struct graph_formula **result)
{
    struct graph_maker *maker = &syntax->maker;
    struct lowering lowering = {.syntax = syntax, .maker = maker, .items = syntax->items.items};
    GRAPH_TRY(maker->status);
    GRAPH_TRY(GRAPH_NEW(maker->context, lowering.lowered, syntax->items.count));

    maker->formula->root = lower_state(&lowering, root, false);
    graph_free(lowering.lowered);
    graph_free(lowering.operands.items);
    graph_free(lowering.heights.items);
    GRAPH_TRY(maker->status);

    *result = maker->formula;
    maker->formula = NULL;
    return GRAPH_OK;
}
