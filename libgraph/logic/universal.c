/* An LTL formula is linear if it is interruptible and assumes no fairness. A fixpoint formula is universal if
 *
 * - each box that the internal action satisfies is a *wait*: its operand is the fixpoint in whose body it stands, with
 *   only junctions between them, so that a step which changes nothing leads back to where the play just was;
 * - each diamond is `<a>true` for visible actions, which are then observed, or is `<true>true` in a conjunction with a
 *   wait, which follows a run to its deadlock.
 *
 * It is linear if, besides, each disjunction has a side that only asks what is offered, and each other box stands in
 * a conjunction with a wait, so that internal steps may go before it. */
#include "logic/universal.h"

#include "logic/alphabet.h"

#define MOST_VISITS 100000

/* Where a node is met. */
struct place {
    uint32_t fixpoint; /* that is above it with only junctions between, or NODE_TRUE */
    bool waits;        /* it stands in a conjunction with a wait */
    bool asks;         /* it is in a side of a disjunction that only asks what is offered */
};

struct analysis {
    const struct graph_formula *formula;
    struct graph_alphabet alphabet;
    struct graph_universality *result;
    bool *offers_only; /* by node */
    uint32_t *wait;    /* by node: the operand of a box among its conjuncts that the internal action satisfies */
    bool *entered;     /* by node */
    bool *observed;    /* by action */
    struct graph_numbers fixpoints;
    size_t visits;
};

static bool is_internal(const struct analysis *analysis, const struct graph_node *node)
{
    return graph_satisfies(&analysis->alphabet, GRAPH_TAU, node->action);
}

static bool is_any(const struct analysis *analysis, const struct graph_node *node)
{
    for (uint32_t letter = 0; letter < analysis->alphabet.occurring; letter++)
        if (!graph_satisfies(&analysis->alphabet, letter, node->action))
            return false;
    return true;
}

static void summarize(struct analysis *analysis)
{
    analysis->offers_only[NODE_TRUE] = analysis->offers_only[NODE_FALSE] = true;
    for (uint32_t i = NODE_FALSE + 1; i < analysis->formula->nodes.count; i++) {
        const struct graph_node *node = &analysis->formula->nodes.items[i];
        if (graph_is_junction(node))
            analysis->offers_only[i] = analysis->offers_only[node->left] && analysis->offers_only[node->right];
        else if (graph_is_modality(node))
            analysis->offers_only[i] = node->left <= NODE_FALSE && !is_internal(analysis, node);

        if (node->kind == NODE_AND)
            analysis->wait[i] = analysis->wait[analysis->wait[node->left] ? node->left : node->right];
        else if (node->kind == NODE_BOX && is_internal(analysis, node))
            analysis->wait[i] = node->left;
    }
}

static void visit(struct analysis *analysis, uint32_t number, struct place place);

static void visit_disjunction(struct analysis *analysis, const struct graph_node *node, // NOLINT(misc-no-recursion)
                              struct place place)
{
    const bool *offers_only = analysis->offers_only;
    analysis->result->linear &= offers_only[node->left] || offers_only[node->right];
    visit(analysis, node->left, (struct place){place.fixpoint, place.waits, place.asks || offers_only[node->left]});
    visit(analysis, node->right, (struct place){place.fixpoint, place.waits, place.asks || offers_only[node->right]});
}

static void visit_modality(struct analysis *analysis, const struct graph_node *node, // NOLINT(misc-no-recursion)
                           struct place place)
{
    struct graph_universality *result = analysis->result;
    if (node->kind == NODE_DIAMOND) {
        bool internal = is_internal(analysis, node);
        result->universal &= node->left == NODE_TRUE && (!internal || (place.waits && is_any(analysis, node)));
        result->stuck |= internal;
        analysis->observed[node->action] |= !internal;
    } else if (is_internal(analysis, node)) {
        result->universal &= place.fixpoint != NODE_TRUE && node->left == place.fixpoint;
    } else if (node->left == NODE_FALSE) {
        analysis->observed[node->action] |= place.asks || !place.waits;
    } else {
        result->linear &= place.waits;
        visit(analysis, node->left, (struct place){0});
    }
}

/* The depth of a formula bounds the recursion. */
static void visit(struct analysis *analysis, uint32_t number, struct place place) // NOLINT(misc-no-recursion)
{
    const struct graph_node *node = &analysis->formula->nodes.items[number];
    analysis->result->universal &= ++analysis->visits <= MOST_VISITS;
    if (!analysis->result->universal)
        return;

    if (node->kind == NODE_AND) {
        place.waits |= place.fixpoint != NODE_TRUE && analysis->wait[number] == place.fixpoint;
        visit(analysis, node->left, place);
        visit(analysis, node->right, place);
    } else if (node->kind == NODE_OR) {
        visit_disjunction(analysis, node, place);
    } else if (graph_is_modality(node)) {
        visit_modality(analysis, node, place);
    } else if (graph_is_fixpoint(node) && !analysis->entered[number]) {
        analysis->entered[number] = true;
        analysis->result->endless |= node->kind == NODE_LEAST;
        analysis->fixpoints.items[analysis->fixpoints.count++] = number;
    }
}

static enum graph_status analyse(struct graph_context *context, struct analysis *analysis,
                                 const struct graph_labels *labels)
{
    const struct graph_formula *formula = analysis->formula;
    GRAPH_TRY(graph_alphabet_init(context, formula, labels, &analysis->alphabet));
    GRAPH_TRY(GRAPH_NEW(context, analysis->offers_only, formula->nodes.count));
    GRAPH_TRY(GRAPH_NEW(context, analysis->wait, formula->nodes.count));
    GRAPH_TRY(GRAPH_NEW(context, analysis->entered, formula->nodes.count));
    GRAPH_TRY(GRAPH_NEW(context, analysis->observed, formula->actions.count));
    GRAPH_TRY(GRAPH_RESERVE(context, analysis->fixpoints, formula->nodes.count));
    summarize(analysis);

    visit(analysis, formula->root, (struct place){0});
    for (size_t i = 0; i < analysis->fixpoints.count; i++) {
        uint32_t fixpoint = analysis->fixpoints.items[i];
        visit(analysis, formula->nodes.items[fixpoint].left, (struct place){.fixpoint = fixpoint});
    }

    for (uint32_t action = 0; action < formula->actions.count; action++)
        for (uint32_t label = 1; analysis->observed[action] && label < graph_labels_count(labels); label++)
            analysis->result->observed[label] |=
                graph_satisfies(&analysis->alphabet, analysis->alphabet.letters[label], action);
    return GRAPH_OK;
}

enum graph_status graph_find_universality(struct graph_context *context, const struct graph_property *property,
                                          const struct graph_labels *labels, const struct graph_needs *needs,
                                          struct graph_universality *result)
{
    *result = (struct graph_universality){.universal = true, .linear = true};
    GRAPH_TRY(GRAPH_NEW(context, result->observed, graph_labels_count(labels)));

    enum graph_status status = GRAPH_OK;
    if (property->logic == GRAPH_LOGIC_LTL) {
        result->universal = !needs->strong[GRAPH_TAU] && property->formula->fairness.count == 0;
        result->endless = true;
        result->stuck = property->traces == GRAPH_TRACES_MAXIMAL;
    } else {
        struct analysis analysis = {.formula = property->formula, .result = result};
        status = analyse(context, &analysis, labels);
        graph_alphabet_release(&analysis.alphabet);
        graph_free(analysis.offers_only);
        graph_free(analysis.wait);
        graph_free(analysis.entered);
        graph_free(analysis.observed);
        graph_free(analysis.fixpoints.items);
    }
    result->linear &= result->universal;
    return status;
}
