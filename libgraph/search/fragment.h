/* Deciding a property on some states of a graph, whatever the others do. */
#ifndef SEARCH_FRAGMENT_H
#define SEARCH_FRAGMENT_H

#include "check/witness.h"
#include "lts/rows.h"
#include "search/inquiry.h"

/* The first four fields are the caller's to set, and the rest zero. */
struct graph_fragment {
    struct graph_context *context;
    const struct graph_inquiry *inquiry;
    const struct graph_alphabet *alphabet;
    /* All steps of its states, the initial one first, with letters for labels. Those that leave it lead to the state
     * after the last. */
    struct graph_rows rows;

    struct graph_lts *lts; /* made of the rows, in their order */
    struct graph_run run;  /* of that; only its last step may leave the fragment */
};

/* Gives the finding a verdict if there is one. With `has_run`, the caller is to spell out the fragment's run. */
GRAPH_MUST_CHECK enum graph_status graph_fragment_decide(struct graph_fragment *fragment,
                                                         struct graph_finding *finding);
void graph_fragment_release(struct graph_fragment *fragment);

#endif
