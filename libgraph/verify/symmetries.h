/* What the properties of a batch share of the symmetries of its network: their group, and the graphs of orbits.
 * It is safe from several threads, and what it holds never changes an answer. */
#ifndef VERIFY_SYMMETRIES_H
#define VERIFY_SYMMETRIES_H

#include "search/inquiry.h"
#include "symmetry/group.h"

#include <pthread.h>

struct graph_shared_orbits;

struct graph_symmetries {
    const struct graph_network *network;

    pthread_mutex_t group_lock;
    bool found;
    struct graph_group group; /* until it is found, its work is too little for that */

    pthread_mutex_t lock; /* for the rest */
    struct graph_interner selections;
    GRAPH_VECTOR(struct graph_shared_orbits *) graphs; /* by selection */
    size_t bytes;                                      /* in the graphs that none uses now */
};

/* It costs nothing until it is asked. */
void graph_symmetries_init(struct graph_symmetries *symmetries, const struct graph_network *network);
void graph_symmetries_release(struct graph_symmetries *symmetries);

/* Frees the graphs that are not in use. */
void graph_symmetries_clear(struct graph_symmetries *symmetries);

/* `*group` is NULL if finding it is past the budget. */
GRAPH_MUST_CHECK enum graph_status graph_symmetries_group(struct graph_context *context,
                                                          struct graph_symmetries *symmetries, uint64_t budget,
                                                          const struct graph_group **group);

/* A graph_method that decides on the orbits of the symmetries that fix the property's letters. It works on the original
 * network, not on the inquiry's, and its run is one of that. */
GRAPH_MUST_CHECK enum graph_status graph_search_orbits(struct graph_context *context,
                                                       struct graph_symmetries *symmetries,
                                                       const struct graph_inquiry *inquiry,
                                                       struct graph_finding *finding);

#endif
