/* Names for contents: SHA-256. Each item goes in with its size, so no two sequences of items are the same input. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include <nettle/sha2.h>
#include <string.h>

struct graph_digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
};

/* A copy goes on from the same items. */
struct graph_hasher {
    struct sha256_ctx state;
};

/* The first items are `kind`, which tells apart what is named, and the version of the library's algorithms. */
void graph_hasher_init(struct graph_hasher *hasher, const char *kind);

void graph_hasher_number(struct graph_hasher *hasher, uint64_t number);

/* NULL counts as no bytes, whatever the size. */
void graph_hasher_bytes(struct graph_hasher *hasher, const void *bytes, size_t size);

/* NULL differs from every text. */
static inline void graph_hasher_text(struct graph_hasher *hasher, const char *text)
{
    graph_hasher_bytes(hasher, text, text ? strlen(text) + 1 : 0);
}

/* For items without padding. */
#define GRAPH_HASHER_VECTOR(hasher, vector)                                                                            \
    graph_hasher_bytes(hasher, (vector).items, (vector).count * sizeof *(vector).items)

/* The name of the items so far. */
struct graph_digest graph_hasher_digest(const struct graph_hasher *hasher);

#endif
