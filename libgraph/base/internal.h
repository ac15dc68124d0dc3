/* The insides of a context, for the files of this folder alone. */
#ifndef BASE_INTERNAL_H
#define BASE_INTERNAL_H

#include "graph/context.h"

#include <pthread.h>
#include <stdatomic.h>

#define MESSAGE_SIZE 2048

struct budget {
    size_t limit; /* 0: ask the machine */
    _Atomic size_t used;
    _Atomic size_t peak;
    _Atomic size_t cleared; /* up to this use, the machine need not be asked again */
};

struct job;
struct store;

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic uint64_t changes; /* counts the jobs that were opened or left, so that a thread can wait without the lock */
    struct job *jobs;         /* the open jobs, oldest first */
    pthread_t threads[GRAPH_MAX_THREADS];
    unsigned started;
    bool closing;
};

/* What a context shares with its branches. */
struct shared {
    struct graph_settings settings;
    struct budget budget;
    struct pool pool;
    struct store *store;       /* NULL without a cache on disk */
    pthread_mutex_t text_lock; /* for messages and the listener */
    _Atomic double next_progress;
    atomic_bool cancelled;
};

struct graph_context {
    struct shared *shared;
    bool is_branch;
    bool is_quiet;
    bool spares;
    bool overdraws;
    double timeout;
    double deadline; /* 0: none */
    graph_watcher *watch;
    void *watch_data;
    char message[MESSAGE_SIZE];
};

void graph_pool_init(struct pool *pool);
void graph_pool_release(struct pool *pool);

/* Takes NULL. */
void graph_store_free(struct store *store);

/* The cores that this process may use. */
unsigned graph_machine_cores(void);

/* The bytes that this process may hold: what it has now, and what its machine or cgroup has free. */
size_t graph_machine_memory(void);

#endif
