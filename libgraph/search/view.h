/* A formula as it is read on a graph that has certain steps and merely possible ones (Larsen, Thomsen, LICS 1988).
 *
 * The labels of such a graph are the letters of the formula for the certain steps, and then the letters again for the
 * possible ones. In the cautious view a box must hold after steps of both kinds, and a diamond needs a certain one:
 * what is true so is true of every system that the graph stands for. In the hopeful view it is the other way round, and
 * what is false so is false. An LTL formula does not tell the kinds apart. */
#ifndef SEARCH_VIEW_H
#define SEARCH_VIEW_H

#include "logic/alphabet.h"

/* It points into itself, and borrows from the property. */
struct graph_view {
    struct graph_property property;
    struct graph_formula formula;
    struct graph_alphabet alphabet;
    uint32_t label_count;
};

/* On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_view_init(struct graph_context *context, const struct graph_property *property,
                                                   const struct graph_alphabet *letters, bool hopeful,
                                                   struct graph_view *view);
void graph_view_release(struct graph_view *view);

static inline uint32_t graph_possible(const struct graph_alphabet *letters, uint32_t letter)
{
    return letters->count + letter;
}

#endif
