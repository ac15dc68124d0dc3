/* Reduced products, remembered by what they were made from, so that the properties of a batch pay for each once.
 * Keys are compared whole. It is safe from several threads, and what it holds never changes a result. */
#ifndef VERIFY_CACHE_H
#define VERIFY_CACHE_H

#include "base/intern.h"
#include "reduce/linear.h"

#include <pthread.h>

/* A product and its quotient. */
struct graph_piece {
    struct graph_lts *lts; /* the quotient; NULL if the product was past its cap */
    uint64_t identity;     /* two pieces with the same one have equal quotients */
    uint64_t size;         /* of the product: its states and transitions, or a number that they are no less than */
    struct graph_exertion exertion; /* what it took besides the product */
    uint32_t states;                /* of the product */
};

struct graph_known {
    struct graph_lts *lts; /* held, so that its address stays its own */
    uint64_t identity;
};

struct graph_cache {
    pthread_mutex_t lock;
    struct graph_interner keys;
    GRAPH_VECTOR(struct graph_piece) pieces; /* by key */
    struct graph_interner contents;          /* of small graphs */
    uint64_t first_identity;                 /* that of content 0; contents have even ones */
    uint64_t large_identities;               /* large graphs have odd ones */
    size_t bytes;

    /* The components that it has identified. It never forgets these. */
    struct graph_interner addresses;
    GRAPH_VECTOR(struct graph_known) components; /* by address */
    struct graph_interner digests;               /* their sizes and hashes */
    struct graph_numbers firsts;                 /* by digest: the first component with it */
};

/* The bytes that may be held only to save time. */
size_t graph_cache_room(const struct graph_context *context);

void graph_cache_init(struct graph_cache *cache);
void graph_cache_release(struct graph_cache *cache);

/* Forgets everything. Identities that were given out stay true. */
void graph_cache_clear(struct graph_cache *cache);

/* Components with the same states and transitions get one identity, whatever their labels are called. */
GRAPH_MUST_CHECK enum graph_status graph_cache_identify(struct graph_context *context, struct graph_cache *cache,
                                                        const struct graph_lts *lts, uint64_t *identity);

/* What is known of the key, which is all zero if nothing is. The caller frees its LTS. */
struct graph_piece graph_cache_find(struct graph_cache *cache, const struct graph_numbers *key);

/* Shares the piece's LTS, if it has one, and sets its identity. */
GRAPH_MUST_CHECK enum graph_status graph_cache_store(struct graph_context *context, struct graph_cache *cache,
                                                     const struct graph_numbers *key, struct graph_piece *piece);

#endif
