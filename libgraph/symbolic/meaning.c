/* A fixpoint is iterated from the empty or the full set. Where its body has a step straight back to it, as those of EF,
 * E(U), AG and A(W) have, saturation takes all such steps at once. That adds to a least fixpoint only states that must
 * be in it, and takes from a greatest only those that cannot. */
#include "symbolic/meaning.h"

#define ALWAYS UINT64_MAX

void graph_interpreter_init(struct graph_interpreter *interpreter)
{
    struct graph_diagrams *diagrams = interpreter->space.diagrams;
    const struct graph_formula *formula = interpreter->formula;
    interpreter->meanings = graph_diagrams_allocate(diagrams, formula->nodes.count, sizeof *interpreter->meanings);
    interpreter->steps = graph_diagrams_allocate(diagrams, formula->actions.count, sizeof *interpreter->steps);
    interpreter->reachable = graph_space_reachable(&interpreter->space);
    interpreter->epoch = 1;
}

static const struct graph_steps *steps_of(struct graph_interpreter *interpreter, uint32_t action)
{
    if (!interpreter->steps[action].space) {
        bool *chosen = graph_diagrams_allocate(interpreter->space.diagrams, interpreter->label_count, sizeof *chosen);
        for (uint32_t label = 0; label < interpreter->label_count; label++)
            chosen[label] = graph_satisfies(interpreter->alphabet, interpreter->alphabet->letters[label], action);
        interpreter->steps[action] = graph_steps_of(&interpreter->space, chosen, true);
    }
    return &interpreter->steps[action];
}

void graph_bind(struct graph_interpreter *interpreter, uint32_t fixpoint, uint32_t set)
{
    struct graph_meaning *meaning = &interpreter->meanings[fixpoint];
    meaning->set = set;
    if (!meaning->depth)
        meaning->depth = ++interpreter->depth;
    meaning->leans = meaning->depth;
    meaning->epoch = 0;
    interpreter->epoch++;
}

void graph_unbind(struct graph_interpreter *interpreter, uint32_t fixpoint)
{
    interpreter->meanings[fixpoint].depth = 0;
    interpreter->depth--;
    interpreter->epoch++;
}

static uint32_t negate_if(const struct graph_interpreter *interpreter, bool negated, uint32_t set)
{
    return negated ? graph_without(interpreter->space.diagrams, interpreter->reachable, set) : set;
}

static uint32_t operand(struct graph_interpreter *interpreter, uint32_t node, uint32_t *leans)
{
    uint32_t set = graph_interpret(interpreter, node);
    *leans = interpreter->meanings[node].leans < *leans ? interpreter->meanings[node].leans : *leans;
    return set;
}

/* Finds a way through junctions from the node to a step back to the fixpoint. It narrows `*within` to where the other
 * operands on the way let that step decide. Gives the action, or GRAPH_NONE. */
static uint32_t find_loop(struct graph_interpreter *interpreter, uint32_t fixpoint, uint32_t number, uint32_t *within)
{
    const struct graph_node *nodes = interpreter->formula->nodes.items;
    const struct graph_node *node = &nodes[number];
    bool greatest = nodes[fixpoint].kind == NODE_GREATEST;
    graph_diagrams_work(interpreter->space.diagrams, 1);
    if (node->kind == (greatest ? NODE_BOX : NODE_DIAMOND) && node->left == fixpoint)
        return node->action;
    if (!graph_is_junction(node) || interpreter->meanings[number].epoch == ALWAYS)
        return GRAPH_NONE;

    uint32_t other = node->right;
    uint32_t action = find_loop(interpreter, fixpoint, node->left, within);
    if (action == GRAPH_NONE) {
        other = node->left;
        action = find_loop(interpreter, fixpoint, node->right, within);
    }
    if (action != GRAPH_NONE && node->kind == (greatest ? NODE_OR : NODE_AND)) {
        uint32_t side = graph_interpret(interpreter, other);
        *within = (greatest ? graph_without : graph_both)(interpreter->space.diagrams, *within, side);
    }
    return action;
}

static uint32_t solve_fixpoint(struct graph_interpreter *interpreter, uint32_t fixpoint, uint32_t *leans)
{
    const struct graph_node *node = &interpreter->formula->nodes.items[fixpoint];
    const struct graph_meaning *meaning = &interpreter->meanings[fixpoint];
    bool greatest = node->kind == NODE_GREATEST;
    graph_bind(interpreter, fixpoint, negate_if(interpreter, greatest, GRAPH_EMPTY));

    uint32_t next;
    while ((next = operand(interpreter, node->left, leans)) != meaning->set) {
        uint32_t within = interpreter->reachable;
        uint32_t action = find_loop(interpreter, fixpoint, node->left, &within);
        if (action != GRAPH_NONE) {
            next = negate_if(interpreter, greatest, next);
            next = graph_saturate(steps_of(interpreter, action), next, within);
            next = negate_if(interpreter, greatest, next);
        }
        graph_bind(interpreter, fixpoint, next);
    }

    if (*leans >= meaning->depth)
        *leans = GRAPH_NONE;
    graph_unbind(interpreter, fixpoint);
    return next;
}

static uint32_t solve(struct graph_interpreter *interpreter, uint32_t number, uint32_t *leans)
{
    const struct graph_node *node = &interpreter->formula->nodes.items[number];
    if (number <= NODE_FALSE)
        return negate_if(interpreter, number == NODE_TRUE, GRAPH_EMPTY);
    if (graph_is_fixpoint(node))
        return solve_fixpoint(interpreter, number, leans);

    uint32_t set = operand(interpreter, node->left, leans);
    if (graph_is_junction(node)) {
        uint32_t right = operand(interpreter, node->right, leans);
        return (node->kind == NODE_AND ? graph_both : graph_either)(interpreter->space.diagrams, set, right);
    }

    set = negate_if(interpreter, node->kind == NODE_BOX, set);
    set = graph_step(steps_of(interpreter, node->action), set, interpreter->reachable);
    return negate_if(interpreter, node->kind == NODE_BOX, set);
}

uint32_t graph_interpret(struct graph_interpreter *interpreter, uint32_t node)
{
    struct graph_meaning *meaning = &interpreter->meanings[node];
    graph_diagrams_work(interpreter->space.diagrams, 1);
    if (!meaning->depth && meaning->epoch < interpreter->epoch) {
        uint32_t leans = GRAPH_NONE;
        uint32_t set = solve(interpreter, node, &leans);
        meaning->set = set;
        meaning->leans = leans;
        meaning->epoch = leans == GRAPH_NONE ? ALWAYS : interpreter->epoch;
    }
    return meaning->set;
}
