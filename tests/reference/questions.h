/* Random properties of every logic, each with the verdict that it must get. */
#ifndef REFERENCE_QUESTIONS_H
#define REFERENCE_QUESTIONS_H

#include "reference/random.h"

enum family {
    CTL,
    LTL_INFINITE,
    LTL_MAXIMAL,
    FIXPOINTS,
    REGULAR_MCL,
    REGULAR_MCF,
    LTL_FAIR,
    MCL,
    MCF,
};

/* Appends a property over the labels a, b and c that expects its verdict on `lts`. That is the slow twin's, but from
 * LTL_FAIR on, where it is that of the graph as it stands. */
void random_question(struct graph_context *context, uint64_t *seed, enum family family, const struct graph_lts *lts,
                     struct graph_properties *properties);

#endif
