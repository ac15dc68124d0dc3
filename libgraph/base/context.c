#include "base/internal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define FIRST_PROGRESS_SECONDS 1.0
#define PROGRESS_SECONDS 0.2

double graph_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void set_timeout(struct graph_context *context, double timeout)
{
    double deadline = graph_clock() + timeout;
    if (timeout > 0 && (context->deadline == 0 || deadline < context->deadline)) {
        context->timeout = timeout;
        context->deadline = deadline;
    }
}

struct graph_context *graph_context_new(const struct graph_settings *settings)
{
    struct graph_context *context = calloc(1, sizeof *context);
    struct shared *shared = calloc(1, sizeof *shared);
    if (!context || !shared) {
        free(context);
        free(shared);
        return NULL;
    }

    unsigned threads = settings->threads ? settings->threads : graph_machine_cores();
    shared->settings = *settings;
    shared->settings.threads = threads < GRAPH_MAX_THREADS ? threads : GRAPH_MAX_THREADS;
    shared->budget.limit = settings->max_memory;
    shared->budget.used = shared->budget.peak = settings->used_memory;
    shared->next_progress = graph_clock() + FIRST_PROGRESS_SECONDS;
    pthread_mutex_init(&shared->text_lock, NULL);
    graph_pool_init(&shared->pool);

    context->shared = shared;
    set_timeout(context, settings->timeout);
    return context;
}

struct graph_context *graph_context_branch(struct graph_context *parent, double timeout)
{
    struct graph_context *context = calloc(1, sizeof *context);
    if (!context) {
        graph_set_message(parent, "out of memory");
        return NULL;
    }

    context->shared = parent->shared;
    context->is_branch = context->is_quiet = true;
    context->spares = parent->spares;
    context->timeout = parent->timeout;
    context->deadline = parent->deadline;
    graph_context_watch(context, parent->watch, parent->watch_data);
    set_timeout(context, timeout);
    return context;
}

enum graph_status graph_context_join(struct graph_context *parent, struct graph_context *branch,
                                     enum graph_status status)
{
    if (status != GRAPH_OK)
        graph_set_message(parent, "%s", graph_message(branch));
    graph_context_free(branch);
    return status;
}

void graph_context_spare(struct graph_context *context)
{
    context->spares = true;
}

void graph_context_overdraw(struct graph_context *context)
{
    context->overdraws = true;
}

void graph_context_speak(struct graph_context *context)
{
    context->is_quiet = false;
}

void graph_context_free(struct graph_context *context)
{
    if (context && !context->is_branch) {
        graph_pool_release(&context->shared->pool);
        graph_store_free(context->shared->store);
        pthread_mutex_destroy(&context->shared->text_lock);
        free(context->shared);
    }
    free(context);
}

unsigned graph_thread_count(const struct graph_context *context)
{
    return context->shared->settings.threads;
}

const char *graph_message(const struct graph_context *context)
{
    return context->message;
}

void graph_set_message(struct graph_context *context, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;

    pthread_mutex_lock(&context->shared->text_lock);
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(context->message, text, strlen(text) + 1);
    pthread_mutex_unlock(&context->shared->text_lock);
}

void graph_report(struct graph_context *context, enum graph_event event, const char *format, ...)
{
    struct shared *shared = context->shared;
    if (!shared->settings.listener || (context->is_quiet && event == GRAPH_EVENT_STATISTIC))
        return;

    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&shared->text_lock);
    shared->settings.listener(shared->settings.listener_data, event, text);
    pthread_mutex_unlock(&shared->text_lock);
}

void graph_cancel(struct graph_context *context)
{
    context->shared->cancelled = true;
}

void graph_resume(struct graph_context *context)
{
    context->shared->cancelled = false;
}

void graph_context_watch(struct graph_context *context, graph_watcher *watch, void *data)
{
    context->watch = watch;
    context->watch_data = data;
}

enum graph_status graph_poll(struct graph_context *context, const char *step, uint64_t count)
{
    struct shared *shared = context->shared;
    if (shared->cancelled)
        return graph_fail(context, GRAPH_CANCELLED, "interrupted");

    double now = graph_clock();
    if (context->deadline != 0 && now > context->deadline)
        return graph_fail(context, GRAPH_TIMEOUT, "out of time after %g s (--timeout)", context->timeout);

    if (step && now > shared->next_progress) {
        shared->next_progress = now + PROGRESS_SECONDS;
        if (context->watch)
            context->watch(context->watch_data, step, count);
        else
            graph_report(context, GRAPH_EVENT_PROGRESS, "%s: %" PRIu64, step, count);
    }
    return GRAPH_OK;
}
