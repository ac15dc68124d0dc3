/* Two methods that search the product of a network and a property, and store none of its transitions. */
#ifndef SEARCH_ONTHEFLY_H
#define SEARCH_ONTHEFLY_H

#include "search/inquiry.h"

/* Proves and refutes LTL, CTL, and the other fixpoint formulas where each fixpoint leaves the choices to one side.
 * A verdict has a run if that side wins. */
GRAPH_MUST_CHECK graph_method graph_search_on_the_fly;

/* Holds a few bits for each state, and may miss some. Its verdicts are those that a run shows. */
GRAPH_MUST_CHECK graph_method graph_search_bitstate;

/* For tests. All-zero is graph_search_on_the_fly. */
struct graph_search_tuning {
    bool bitstate;
    bool unpruned;
    size_t window; /* as in struct graph_terrain; 0: the usual */
    /* Each of these makes the search wrong. */
    bool omits_proviso;
    bool omits_letters;
    bool omits_guards;
};

GRAPH_MUST_CHECK enum graph_status graph_search_tuned(struct graph_context *context,
                                                      const struct graph_inquiry *inquiry,
                                                      const struct graph_search_tuning *tuning,
                                                      struct graph_finding *finding);

#endif
