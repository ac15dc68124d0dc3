/* Some components of a network, with one more that stands for the rest, whatever that does. */
#ifndef SEARCH_ABSTRACTION_H
#define SEARCH_ABSTRACTION_H

#include "search/inquiry.h"
#include "search/view.h"

struct graph_abstraction {
    struct graph_context *context;
    const struct graph_network *whole;
    const struct graph_alphabet *letters;
    const bool *kept; /* by component; it has all that take part in a rule with a visible letter */
    bool stutters;    /* the formula cannot count the internal steps of the rest, as long as they are finitely many */
    bool stops;       /* the rest gets an internal step to a state in which it does nothing */

    /* Results. The network's labels are those of a view, and the rest is its last component. */
    struct graph_network *network;
    struct graph_numbers components; /* by kept component: its number in the whole */
    bool *restless;                  /* by component: it may take part in an endless run of the rest alone */
    bool diverges;                   /* some component is restless */
};

/* The caller sets the fields above the results, and releases it after a failure too. Takes time linear in the rules,
 * and in the components that are left out for each rule that proves to be on no cycle. */
GRAPH_MUST_CHECK enum graph_status graph_abstraction_init(struct graph_abstraction *abstraction);
void graph_abstraction_release(struct graph_abstraction *abstraction);

/* Chooses a component that is left out and that cannot follow a run of the abstraction, or else the one that the run
 * relies on most. It gives GRAPH_NONE if all are kept. */
GRAPH_MUST_CHECK enum graph_status graph_find_objector(const struct graph_abstraction *abstraction,
                                                       const struct graph_trace *run, uint32_t *component);

#endif
