/* Which steps of a state can still matter to a formula. A place is a node of a fixpoint formula, or a state of the
 * automaton of a negated LTL formula. It only steers a search, and decides nothing. */
#ifndef SEARCH_GUIDE_H
#define SEARCH_GUIDE_H

#include "base/sort.h"
#include "logic/automaton.h"

struct graph_guide {
    struct graph_context *context;
    const struct graph_formula *formula;
    const struct graph_alphabet *alphabet;
    bool linear;
    uint32_t initial;
    struct graph_automaton automaton;

    struct graph_interner asked;           /* a place, and the letters that a state offers */
    GRAPH_VECTOR(struct graph_range) rows; /* by those */
    struct graph_words ways;               /* graph_pair(letter, next place) */
    uint64_t *question;
    uint8_t *values; /* by node */
};

/* On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_guide_init(struct graph_context *context,
                                                    const struct graph_property *property,
                                                    const struct graph_alphabet *alphabet, struct graph_guide *guide);
void graph_guide_release(struct graph_guide *guide);

/* Empties the set of letters that the next question is about, for the caller to fill. */
uint64_t *graph_guide_offers(struct graph_guide *guide);

/* The ways on from a place, among `guide->ways`. There are none if the offers settle it. */
GRAPH_MUST_CHECK enum graph_status graph_guide_ways(struct graph_guide *guide, uint32_t place,
                                                    struct graph_range *ways);

#endif
