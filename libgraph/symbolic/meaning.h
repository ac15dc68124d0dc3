/* The reachable states in which the nodes of a formula hold. All of it lives within one job: see diagrams.h. */
#ifndef SYMBOLIC_MEANING_H
#define SYMBOLIC_MEANING_H

#include "logic/alphabet.h"
#include "symbolic/space.h"

struct graph_meaning {
    uint32_t set;
    uint64_t epoch; /* in which the set is right; UINT64_MAX if it always is */
    uint32_t leans; /* the least depth of a bound fixpoint that the set depends on, or GRAPH_NONE */
    uint32_t depth; /* of a bound fixpoint, from 1; otherwise 0 */
};

struct graph_interpreter {
    struct graph_space space;
    const struct graph_formula *formula;
    const struct graph_alphabet *alphabet;
    uint32_t label_count;
    uint32_t reachable;
    struct graph_meaning *meanings; /* by node */
    struct graph_steps *steps;      /* by action; empty until they are needed */
    uint64_t epoch;                 /* it changes with any variable */
    uint32_t depth;
};

/* The caller sets the space, the formula, the alphabet and the number of labels. */
void graph_interpreter_init(struct graph_interpreter *interpreter);

/* Where the node holds, with the variables as they are bound. */
uint32_t graph_interpret(struct graph_interpreter *interpreter, uint32_t node);

/* Makes a fixpoint stand for a set. */
void graph_bind(struct graph_interpreter *interpreter, uint32_t fixpoint, uint32_t set);

/* For the fixpoint that was bound last. */
void graph_unbind(struct graph_interpreter *interpreter, uint32_t fixpoint);

#endif
