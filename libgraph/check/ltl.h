/* An LTL formula holds if the automaton of its negation accepts no fair run of the system. */
#ifndef CHECK_LTL_H
#define CHECK_LTL_H

#include "check/witness.h"
#include "logic/alphabet.h"

/* Takes time linear in the product of the LTS and the automaton, at worst once more for each strong assumption. */
GRAPH_MUST_CHECK enum graph_status graph_ltl_decide(struct graph_context *context,
                                                    const struct graph_property *property,
                                                    const struct graph_alphabet *alphabet, const struct graph_lts *lts,
                                                    bool *holds);

/* A short fair run that violates the formula. It is open only on maximal traces without fairness, and is then a
 * shortest path that leaves the negation nothing more to ask. The question has its alphabet.
 * On failure the witness still needs its release. */
GRAPH_MUST_CHECK enum graph_status
graph_ltl_refute(struct graph_context *context, const struct graph_question *question, struct graph_witness *witness);

#endif
