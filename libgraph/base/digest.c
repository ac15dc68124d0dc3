#include "base/digest.h"

/* The Makefile derives GRAPH_ALGORITHM_VERSION from all sources of the library, so nobody can forget to raise it. */
void graph_hasher_init(struct graph_hasher *hasher, const char *kind)
{
    sha256_init(&hasher->state);
    graph_hasher_text(hasher, kind);
    graph_hasher_text(hasher, GRAPH_ALGORITHM_VERSION);
}

void graph_hasher_number(struct graph_hasher *hasher, uint64_t number)
{
    sha256_update(&hasher->state, sizeof number, (const uint8_t *)&number);
}

void graph_hasher_bytes(struct graph_hasher *hasher, const void *bytes, size_t size)
{
    graph_hasher_number(hasher, bytes ? size : 0);
    if (bytes)
        sha256_update(&hasher->state, size, bytes);
}

struct graph_digest graph_hasher_digest(const struct graph_hasher *hasher)
{
    struct graph_digest digest;
    struct sha256_ctx state = hasher->state;
    sha256_digest(&state, sizeof digest.bytes, digest.bytes);
    return digest;
}
