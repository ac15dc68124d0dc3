/* Runs in which the system refuses memory or a thread. The linker sends calloc, realloc, mmap, mremap and
 * pthread_create here, and each such call of a run fails in turn: alone, and with all after it.
 *
 * To be quick, only the first allocation of each chain of calls fails, unless EVERY_ALLOCATION is in the environment.
 */
#ifndef REFERENCE_SHORTAGE_H
#define REFERENCE_SHORTAGE_H

#include "graph/graph.h"

#define JOBS 2

struct trial {
    struct graph_context *ample; /* holds the inputs and the right results */
    struct graph_context *context;
    unsigned threads;
    bool spares_heap; /* only mappings and threads are refused */
    uint64_t seed;
    struct graph_network *network;
    struct graph_network *other;
    struct graph_lts *product;
    struct graph_properties properties;
    struct graph_audit audit;

    unsigned variant; /* a strategy, a relation or a method */
    const char *path;
    const struct graph_trace *trace; /* to write in place of a network */
    char *wanted;                    /* what the run with enough memory said */
    size_t wanted_size;
    unsigned closed[JOBS];
    const char *fault;
};

typedef enum graph_status runner(struct trial *trial);

/* Fails the test unless each run ends well or out of memory, with no fault, and gives back every byte. */
void fail_each(struct trial *trial, runner *run);

/* Whether a run is under way whose shortage has not been ended. */
bool is_shortage(void);

/* Tells whether a call failed, and lets all later ones succeed. */
bool end_shortage(void);

/* Notes the fault unless the condition holds. */
void require(struct trial *trial, bool condition, const char *fault);

/* The first run has enough memory, and the others must agree with it. */
void agree(struct trial *trial, const void *bytes, size_t size);

/* The runs so far in which a call failed. */
size_t shortage_count(void);

#endif
