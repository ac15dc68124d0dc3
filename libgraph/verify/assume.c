/* The property is checked on the components that take part in its actions, with nothing assumed of the others. While it
 * fails there, the component that objects to the counterexample is brought in (Clarke, Grumberg, Jha, Lu, Veith,
 * CAV 2000). Each abstraction is itself composed and reduced, for the cautious view of the formula.
 *
 * Fairness is ignored, which asks for more runs to satisfy the formula. */
#include "verify/assume.h"

#include "check/ltl.h"
#include "check/solver.h"
#include "logic/analysis.h"
#include "search/abstraction.h"
#include "verify/compose.h"

#define MANY_OWNERS (GRAPH_NONE - 1)

struct refinement {
    struct graph_context *context;
    const struct graph_inquiry *inquiry;
    struct graph_finding *finding;
    struct graph_alphabet letters;
    struct graph_view view;
    uint32_t *image; /* by label of the view */
    bool *strong;
    struct graph_goal goal;
    bool stutters;
    bool idles; /* a stuck system is judged */

    bool *kept;
    size_t kept_count;
    uint64_t work;
};

/* One abstraction, and what is made of it. */
struct guess {
    struct graph_abstraction abstraction;
    struct graph_journal journal;
    struct graph_lts *lts;
    struct graph_witness witness;
    struct graph_trace run;
};

static void claim(uint32_t *owners, uint32_t node, uint32_t owner)
{
    owners[node] = owners[node] == GRAPH_NONE || owners[node] == owner ? owner : MANY_OWNERS;
}

/* Finitely many internal steps of the rest do not matter to a fixpoint formula if each box that they satisfy just
 * repeats the fixpoint that it stands in, in the same state. An owner is that fixpoint. */
static enum graph_status find_stuttering(struct refinement *refinement)
{
    const struct graph_formula *formula = refinement->inquiry->property->formula;
    const struct graph_node *nodes = formula->nodes.items;
    uint32_t *owners = NULL;
    GRAPH_TRY(GRAPH_NEW(refinement->context, owners, formula->nodes.count));
    memset(owners, 0xff, formula->nodes.count * sizeof *owners);
    owners[formula->root] = MANY_OWNERS;
    for (uint32_t node = 0; node < formula->nodes.count; node++)
        if (graph_is_fixpoint(&nodes[node]) || graph_is_modality(&nodes[node]))
            claim(owners, nodes[node].left, graph_is_fixpoint(&nodes[node]) ? node : MANY_OWNERS);

    refinement->stutters = true;
    for (size_t node = formula->nodes.count; node-- > 0;) {
        if (owners[node] != GRAPH_NONE && graph_is_junction(&nodes[node])) {
            claim(owners, nodes[node].left, owners[node]);
            claim(owners, nodes[node].right, owners[node]);
        }
        if (owners[node] != GRAPH_NONE && nodes[node].kind == NODE_BOX &&
            graph_satisfies(&refinement->letters, GRAPH_TAU, nodes[node].action))
            refinement->stutters &= owners[node] == nodes[node].left;
    }
    graph_free(owners);
    return GRAPH_OK;
}

/* `strong` is by letter of the view. */
static enum graph_status analyse(struct refinement *refinement, struct graph_reason *strong)
{
    const struct graph_property *property = &refinement->view.property;
    struct graph_analysis analysis = {refinement->context, property->formula, &refinement->view.alphabet, strong, {0}};
    if (property->logic == GRAPH_LOGIC_LTL) {
        GRAPH_TRY(graph_analyse_ltl(&analysis, property->traces));
        refinement->stutters = strong[GRAPH_TAU].kind == REASON_NONE;
        refinement->idles = property->traces == GRAPH_TRACES_MAXIMAL;
    } else {
        GRAPH_TRY(graph_analyse_fixpoints(&analysis));
        GRAPH_TRY(find_stuttering(refinement));
    }

    const uint32_t *letters = refinement->view.alphabet.letters;
    bool divergence = analysis.divergence.kind != REASON_NONE;
    for (uint32_t label = 0; label < refinement->view.label_count; label++) {
        while (letters[refinement->image[label]] != letters[label])
            refinement->image[label]++;
        refinement->strong[label] = strong[letters[label]].kind != REASON_NONE;
        divergence |= refinement->strong[label];
    }
    refinement->goal = (struct graph_goal){.image = refinement->image,
                                           .equivalence = {.strong = refinement->strong, .divergence = divergence}};
    return GRAPH_OK;
}

static void keep(struct refinement *refinement, uint32_t component)
{
    refinement->kept_count += !refinement->kept[component];
    refinement->kept[component] = true;
}

static enum graph_status prepare(struct refinement *refinement)
{
    struct graph_context *context = refinement->context;
    const struct graph_inquiry *inquiry = refinement->inquiry;
    const struct graph_network *network = inquiry->network;
    GRAPH_TRY(graph_alphabet_init(context, inquiry->property->formula, inquiry->labels, &refinement->letters));
    GRAPH_TRY(graph_view_init(context, inquiry->property, &refinement->letters, false, &refinement->view));
    refinement->view.formula.fairness.count = 0;

    GRAPH_TRY(GRAPH_NEW(context, refinement->kept, network->components.count));
    for (const struct graph_rule *rule = network->rules.items; rule < network->rules.items + network->rules.count;
         rule++)
        for (uint32_t i = 0; refinement->letters.letters[rule->result] != GRAPH_TAU && i < rule->count; i++)
            keep(refinement, network->moves.items[rule->first + i].component);

    struct graph_reason *strong = NULL;
    GRAPH_TRY(GRAPH_NEW(context, refinement->image, refinement->view.label_count));
    GRAPH_TRY(GRAPH_NEW(context, refinement->strong, refinement->view.label_count));
    GRAPH_TRY(GRAPH_NEW(context, strong, refinement->view.alphabet.count));
    enum graph_status status = analyse(refinement, strong);
    graph_free(strong);
    return status;
}

/* Leaves the guess without a graph past the budget. */
static enum graph_status compose(struct refinement *refinement, struct guess *guess)
{
    const struct graph_network *whole = refinement->inquiry->network;
    guess->abstraction = (struct graph_abstraction){
        .context = refinement->context,
        .whole = whole,
        .letters = &refinement->letters,
        .kept = refinement->kept,
        .stutters = refinement->stutters,
        .stops = refinement->idles && refinement->stutters,
    };
    GRAPH_TRY(graph_abstraction_init(&guess->abstraction));

    struct graph_composition composition = {.network = guess->abstraction.network,
                                            .goal = refinement->goal,
                                            .journal = &guess->journal,
                                            .budget = refinement->inquiry->budget};
    enum graph_status status = graph_compose(refinement->context, &composition, &guess->lts);
    refinement->work += composition.work + whole->moves.count * whole->components.count / 4;
    if (composition.largest_states > refinement->finding->states)
        refinement->finding->states = composition.largest_states;
    return status;
}

static enum graph_status try_guess(struct refinement *refinement, struct guess *guess, uint32_t *objector)
{
    struct graph_context *context = refinement->context;
    const struct graph_view *view = &refinement->view;
    GRAPH_TRY(compose(refinement, guess));
    if (!guess->lts)
        return GRAPH_OK;

    bool holds = false;
    if (view->property.logic == GRAPH_LOGIC_LTL)
        GRAPH_TRY(graph_ltl_decide(context, &view->property, &view->alphabet, guess->lts, &holds));
    else
        GRAPH_TRY(graph_solve(context, &view->formula, &view->alphabet, guess->lts, &holds));
    if (holds) {
        refinement->finding->verdict = GRAPH_TRUE;
        return GRAPH_OK;
    }

    struct graph_question question = {.property = &view->property, .lts = guess->lts, .alphabet = &view->alphabet};
    struct graph_lifting lifting = {guess->abstraction.network, &guess->journal, guess->lts, refinement->image, false};
    GRAPH_TRY(graph_find_witness(context, &question, false, &guess->witness));
    GRAPH_TRY(graph_lift(context, &lifting, &guess->witness.run, &guess->run));
    GRAPH_TRY(graph_find_objector(&guess->abstraction, &guess->run, objector));
    refinement->finding->futile = *objector == GRAPH_NONE;
    return GRAPH_OK;
}

static enum graph_status refine(struct refinement *refinement)
{
    struct graph_finding *finding = refinement->finding;
    GRAPH_TRY(prepare(refinement));

    /* Where steps count, the rest cannot stop by one. Its loop stands in for idling, if the formula lets it. */
    if (refinement->idles && !refinement->stutters && refinement->letters.idle != GRAPH_TAU)
        return graph_give_up(refinement->context, finding, "the formula counts hidden steps and names them");

    for (;;) {
        struct guess guess = {0};
        uint32_t objector = GRAPH_NONE;
        enum graph_status status = try_guess(refinement, &guess, &objector);
        graph_trace_release(&guess.run);
        graph_witness_release(&guess.witness);
        graph_lts_free(guess.lts);
        graph_journal_release(&guess.journal);
        graph_abstraction_release(&guess.abstraction);
        if (status != GRAPH_OK || objector == GRAPH_NONE || refinement->work > refinement->inquiry->budget) {
            finding->remark =
                graph_format(refinement->context, "%s %zu of %zu parts", finding->verdict ? "proved on" : "no proof on",
                             refinement->kept_count, refinement->inquiry->network->components.count);
            return status;
        }
        keep(refinement, objector);
    }
}

enum graph_status graph_assume(struct graph_context *context, const struct graph_inquiry *inquiry,
                               struct graph_finding *finding)
{
    struct refinement refinement = {.context = context, .inquiry = inquiry, .finding = finding};
    enum graph_status status = refine(&refinement);
    graph_view_release(&refinement.view);
    graph_alphabet_release(&refinement.letters);
    graph_free(refinement.image);
    graph_free(refinement.strong);
    graph_free(refinement.kept);
    return status;
}
