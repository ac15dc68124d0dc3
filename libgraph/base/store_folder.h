/* The files of the store, for store.c and store_sweep.c alone. */
#ifndef BASE_STORE_FOLDER_H
#define BASE_STORE_FOLDER_H

#include "base/digest.h"
#include "base/internal.h"

/* In these two folders, a file is the store's own if it is regular and named by a digest and the extension. */
#define STORE_ENTRIES "hone-entries"
#define STORE_UNFINISHED "hone-unfinished"
#define STORE_EXTENSION ".hone"
#define STORE_DIGITS (2 * sizeof(struct graph_digest))
#define STORE_NAME_SIZE (STORE_DIGITS + sizeof STORE_EXTENSION)

#define STORE_BLOCK 4096 /* what a file takes is rounded up to this */

struct store {
    int folder;
    uint64_t limit;       /* in blocks */
    pthread_mutex_t lock; /* for the tally and sweeps */
    atomic_bool warned;
    char path[];
};

static inline uint64_t graph_store_blocks(uint64_t bytes)
{
    return (bytes + STORE_BLOCK - 1) / STORE_BLOCK;
}

/* Counts in an entry that is about to be written, and evicts to make room for it. Sets errno if it fails. */
bool graph_store_make_room(struct graph_context *context, uint64_t blocks);

/* Removes what killed writers left behind, and what is past a limit that was lowered. */
void graph_store_tidy(struct graph_context *context);

#endif
