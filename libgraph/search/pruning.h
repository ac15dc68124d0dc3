/* Stubborn sets under a cycle proviso. What is kept of a state's steps is the same each time that it is asked, so any
 * search may use it, in any order, beside any observer. */
#ifndef SEARCH_PRUNING_H
#define SEARCH_PRUNING_H

#include "search/colours.h"
#include "search/stubborn.h"

enum graph_proviso {
    PROVISO_EXACT,  /* it holds one more position for each state that has an ample set */
    PROVISO_NONE,   /* only the runs into deadlocks are kept */
    PROVISO_RANDOM, /* most runs are kept */
    PROVISO_STRICT, /* no set is ample */
};

/* The caller sets up the stubborn sets and the colours. */
struct graph_pruning {
    uint64_t seed; /* for PROVISO_RANDOM */
    struct graph_stubborn stubborn;
    struct graph_colours colours;

    struct graph_words stack;
    struct graph_words steps;
    struct graph_words all;
};

void graph_pruning_release(struct graph_pruning *pruning);

/* Drops some of `steps`, which are all those of `state`, keeps the order of the others, and adds to `*work`. */
GRAPH_MUST_CHECK enum graph_status graph_prune(struct graph_context *context, struct graph_pruning *pruning,
                                               enum graph_proviso proviso, const uint64_t *state,
                                               struct graph_words *steps, uint64_t *work);

#endif
