/* The handle that all work goes through: its threads, its budgets of memory and time, and its last message. */
#ifndef GRAPH_CONTEXT_H
#define GRAPH_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GRAPH_MUST_CHECK __attribute__((warn_unused_result))
#define GRAPH_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

#define GRAPH_MAX_THREADS 256

enum graph_status {
    GRAPH_OK,
    GRAPH_BAD_INPUT,     /* a file, formula, pattern or argument is wrong */
    GRAPH_SYSTEM_ERROR,  /* a file could not be read or written */
    GRAPH_REFUSED,       /* earlier hiding or reduction does not preserve the question */
    GRAPH_TOO_LARGE,     /* past a stated limit */
    GRAPH_OUT_OF_MEMORY, /* past the memory budget */
    GRAPH_TIMEOUT,       /* past the time budget */
    GRAPH_CANCELLED,
};

/* Whether the work was past the memory or a stated limit, */
static inline bool graph_lacks_room(enum graph_status status)
{
    return status == GRAPH_OUT_OF_MEMORY || status == GRAPH_TOO_LARGE;
}

/* or past those or the time. Nothing is then wrong with the input. */
static inline bool graph_is_budget(enum graph_status status)
{
    return graph_lacks_room(status) || status == GRAPH_TIMEOUT;
}

/* Returns from the calling function unless `call` gives GRAPH_OK. */
#define GRAPH_TRY(call)                                                                                                \
    do {                                                                                                               \
        enum graph_status graph_tried = (call);                                                                        \
        if (graph_tried != GRAPH_OK)                                                                                   \
            return graph_tried;                                                                                        \
    } while (0)

enum graph_event {
    GRAPH_EVENT_WARNING,   /* the work goes on, but the user may have meant something else */
    GRAPH_EVENT_STATISTIC, /* a finished step, with its time and sizes */
    GRAPH_EVENT_PROGRESS,  /* the running step: after a second of work, then a few times a second */
};

struct graph_settings {
    unsigned threads;  /* 0: the cores available */
    size_t max_memory; /* in bytes; 0: what the machine or its cgroup has free, looked up as the work grows */
    double timeout;    /* in seconds from now; 0: none */
    /* Receives one line without its newline. It is called from any thread, but never from two at once. */
    void (*listener)(void *data, enum graph_event event, const char *line);
    void *listener_data;
    size_t used_memory; /* the part of `max_memory` that the caller holds by other means */
};

struct graph_context;

/* Returns NULL without memory. The context must outlive everything that was made through it. */
struct graph_context *graph_context_new(const struct graph_settings *settings);

/* A context for one job among several: it shares the threads and memory of `parent`, has a message of its own, and
 * also ends after `timeout` seconds unless that is 0. It reports warnings and progress, but no statistics.
 * What is made through it may outlive it. */
struct graph_context *graph_context_branch(struct graph_context *parent, double timeout);

/* Makes a branch, and new branches of it, leave a small part of a stated memory budget to the other contexts. So work
 * that grows until it fails does not make small jobs beside it fail too. */
void graph_context_spare(struct graph_context *context);

/* Lets a branch pass the memory budget, for what must be kept just when that is spent. It counts against all others. */
void graph_context_overdraw(struct graph_context *context);

/* Lets a branch report statistics too. */
void graph_context_speak(struct graph_context *context);

/* Keeps verdicts and reduced graphs in the folder `path`, which it makes, and reuses them: see hone-cache(7). `size` is
 * in bytes, and 0 means 1 GiB. It holds for the context and all its branches, none of which may be at work. */
GRAPH_MUST_CHECK enum graph_status graph_context_use_cache(struct graph_context *context, const char *path,
                                                           size_t size);

/* Takes NULL. Branches are freed before the context that they come from. */
void graph_context_free(struct graph_context *context);

/* Frees a branch whose work ended with `status`, and gives that back. A failure leaves its message in `parent`. */
enum graph_status graph_context_join(struct graph_context *parent, struct graph_context *branch,
                                     enum graph_status status);

/* Why the last call failed; it may span several lines, and has no final newline. */
const char *graph_message(const struct graph_context *context);

/* Sets the message. The arguments may include the present message. */
GRAPH_PRINTF(2) void graph_set_message(struct graph_context *context, const char *format, ...);

/* Sets the message and gives `status`. */
#define graph_fail(context, status, ...) (graph_set_message(context, __VA_ARGS__), (enum graph_status)(status))

/* Tells the listener. */
GRAPH_PRINTF(3) void graph_report(struct graph_context *context, enum graph_event event, const char *format, ...);

/* Makes running and later work fail with GRAPH_CANCELLED. It is safe in a signal handler. */
void graph_cancel(struct graph_context *context);

/* Takes a cancellation back, once no work is running. */
void graph_resume(struct graph_context *context);

/* Fails once the work is cancelled or out of time, and reports progress as "STEP: COUNT" unless `step` is NULL.
 * It reads the clock: a long loop calls it every few thousand turns. */
GRAPH_MUST_CHECK enum graph_status graph_poll(struct graph_context *context, const char *step, uint64_t count);

/* From now on, where graph_poll on this context or a new branch of it would report progress, it calls `watch`. */
typedef void graph_watcher(void *data, const char *step, uint64_t count);
void graph_context_watch(struct graph_context *context, graph_watcher *watch, void *data);

/* Seconds on a monotonic clock. */
double graph_clock(void);

/* What the settings came to: from 1 to GRAPH_MAX_THREADS. */
unsigned graph_thread_count(const struct graph_context *context);

#endif
