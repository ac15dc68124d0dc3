/* Evidence for a fixpoint formula is read off its game. A true LTL formula speaks of every run, and takes all. */
#include "check/witness.h"

#include "check/game.h"
#include "check/ltl.h"

static enum graph_status play(const struct graph_solver *solver, bool holds, bool linear, struct graph_witness *witness)
{
    struct graph_game game = {.solver = solver, .holds = holds, .linear = linear};
    enum graph_status status = graph_game_build(&game);
    if (status == GRAPH_OK)
        status = linear ? graph_game_find_run(&game, witness) : graph_game_find_subgraph(&game, &witness->subgraph);
    graph_game_release(&game);
    return status;
}

static enum graph_status witness_fixpoints(struct graph_context *context, const struct graph_question *question,
                                           bool subgraphs, struct graph_witness *witness)
{
    const struct graph_formula *formula = question->property->formula;
    struct graph_solver solver = {.context = context, .alphabet = question->alphabet, .lts = question->lts};
    enum graph_status status = graph_solve_everywhere(&solver, formula);
    if (status == GRAPH_OK)
        status = play(&solver, question->holds, true, witness);
    if (status == GRAPH_OK && witness->partial && subgraphs)
        status = play(&solver, question->holds, false, witness);

    graph_solver_release(&solver);
    return status;
}

static enum graph_status find(struct graph_context *context, const struct graph_question *question, bool subgraphs,
                              struct graph_witness *witness)
{
    if (question->property->logic != GRAPH_LOGIC_LTL)
        return witness_fixpoints(context, question, subgraphs, witness);
    if (!question->holds)
        return graph_ltl_refute(context, question, witness);

    witness->found = witness->partial = subgraphs;
    return subgraphs ? graph_lts_tidy(context, question->lts, &witness->subgraph) : GRAPH_OK;
}

enum graph_status graph_find_witness(struct graph_context *context, const struct graph_question *question,
                                     bool subgraphs, struct graph_witness *witness)
{
    if (question->alphabet)
        return find(context, question, subgraphs, witness);

    struct graph_alphabet alphabet;
    struct graph_question spelt = *question;
    spelt.alphabet = &alphabet;
    enum graph_status status = graph_alphabet_init(context, question->property->formula, question->labels, &alphabet);
    if (status == GRAPH_OK)
        status = find(context, &spelt, subgraphs, witness);
    graph_alphabet_release(&alphabet);
    return status;
}

void graph_witness_release(struct graph_witness *witness)
{
    graph_free(witness->run.transitions.items);
    graph_lts_free(witness->subgraph);
    *witness = (struct graph_witness){0};
}
