/* Seeded random networks of replicated components. */
#ifndef REFERENCE_REPLICAS_H
#define REFERENCE_REPLICAS_H

#include "reference/random.h"

#define REPLICAS_MOST_CLIENTS 5

enum replicas_shape {
    REPLICAS_CLIENTS, /* any two clients may meet */
    REPLICAS_RING,    /* a client meets only the next one */
    REPLICAS_FLAWED,  /* either of those, with one transition, initial state or rule changed */
};

struct replicas {
    struct graph_network *network; /* the caller frees it */
    uint32_t clients;
    char letters[REPLICAS_MOST_CLIENTS]; /* by client: the label that names it */
};

/* Clients, and equal servers whose states and labels may name a client. Each component numbers its states and labels
 * in an order of its own. The labels of the network are the letters from a on. */
struct replicas random_replicas(struct graph_context *context, uint64_t *seed, enum replicas_shape shape);

#endif
