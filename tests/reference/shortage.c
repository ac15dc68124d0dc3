#include "reference/shortage.h"

#include "base/internal.h"

#include <errno.h>
#include <execinfo.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#define FRAMES 10
#define SURVEY SIZE_MAX /* a run in which nothing fails */
#define MOST_ALLOCATIONS 1000000
#define CHAINS 16777213
#define MULTIPLIER 1000003

static struct {
    _Atomic size_t count;
    size_t first; /* the allocation that fails, from 1; 0: none */
    bool lasts;
    bool spares_heap;
    bool tries_all;
    void *frames[FRAMES];
    int frame_count;
    size_t runs;
    bool is_new[MOST_ALLOCATIONS]; /* by allocation of the last survey */
    atomic_bool seen[CHAINS];      /* by hash of a chain of calls */
} shortage;

static bool has_new_callers(void)
{
    void *frames[FRAMES] = {0};
    backtrace(frames, FRAMES);
    uint64_t hash = 0;
    for (size_t i = 0; i < FRAMES; i++)
        hash = hash * MULTIPLIER + ((uintptr_t)frames[i] - (uintptr_t)has_new_callers) * (frames[i] != NULL);
    return !atomic_exchange(&shortage.seen[hash % CHAINS], true);
}

static bool is_refused(void)
{
    if (shortage.first == 0)
        return false;
    size_t number = ++shortage.count;
    if (shortage.first == SURVEY && number < MOST_ALLOCATIONS)
        shortage.is_new[number] = shortage.tries_all || has_new_callers();
    if (number == shortage.first)
        shortage.frame_count = backtrace(shortage.frames, FRAMES);
    return number == shortage.first || (shortage.lasts && number > shortage.first);
}

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) __asm__("__real_mmap");
void *real_mremap(void *block, size_t old_size, size_t size, int flags, ...) __asm__("__real_mremap");
int real_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                void *data) __asm__("__real_pthread_create");

void *scarce_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *scarce_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void *scarce_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) __asm__("__wrap_mmap");
void *scarce_mremap(void *block, size_t old_size, size_t size, int flags, ...) __asm__("__wrap_mremap");
int scarce_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *data) __asm__("__wrap_pthread_create");

void *scarce_calloc(size_t count, size_t size)
{
    return !shortage.spares_heap && is_refused() ? NULL : real_calloc(count, size);
}

void *scarce_realloc(void *block, size_t size)
{
    return !shortage.spares_heap && is_refused() ? NULL : real_realloc(block, size);
}

void *scarce_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    return is_refused() ? MAP_FAILED : real_mmap(address, size, protection, flags, file, offset);
}

void *scarce_mremap(void *block, size_t old_size, size_t size, int flags, ...)
{
    return is_refused() ? MAP_FAILED : real_mremap(block, old_size, size, flags);
}

int scarce_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *data)
{
    return is_refused() ? EAGAIN : real_thread(thread, attributes, run, data);
}

bool is_shortage(void)
{
    return shortage.first != 0;
}

size_t shortage_count(void)
{
    return shortage.runs;
}

bool end_shortage(void)
{
    shortage.first = 0;
    return shortage.frame_count > 0;
}

void require(struct trial *trial, bool condition, const char *fault)
{
    if (!condition)
        trial->fault = fault;
}

void agree(struct trial *trial, const void *bytes, size_t size)
{
    end_shortage();
    if (!trial->wanted) {
        trial->wanted = graph_copy_text(trial->ample, bytes, size);
        trial->wanted_size = size;
    }
    require(trial, size == trial->wanted_size && memcmp(bytes, trial->wanted, size) == 0, "another result");
}

static void run_once(struct trial *trial, runner *run, size_t first, bool lasts)
{
    trial->context = graph_context_new(&(struct graph_settings){.threads = trial->threads});
    trial->fault = NULL;
    shortage.count = 0;
    shortage.frame_count = 0;
    shortage.lasts = lasts;
    shortage.spares_heap = trial->spares_heap;
    shortage.first = first;
    enum graph_status status = run(trial);
    bool failed = end_shortage();
    shortage.runs += failed;

    require(trial, status == GRAPH_OK || (failed && status == GRAPH_OUT_OF_MEMORY), "another status");
    require(trial, status == GRAPH_OK || strstr(graph_message(trial->context), "out of memory"), "another message");
    require(trial, trial->context->shared->budget.used == 0, "a leak");
    if (trial->fault) {
        backtrace_symbols_fd(shortage.frames, shortage.frame_count, STDERR_FILENO);
        print_error("%s: seed %" PRIu64 ", variant %u, %s, allocation %zu%s: %s\n", trial->fault, trial->seed,
                    trial->variant, trial->path ? trial->path : "no file", first, lasts ? " and later" : "",
                    graph_message(trial->context));
        fail();
    }
    graph_context_free(trial->context);
}

void fail_each(struct trial *trial, runner *run)
{
    shortage.tries_all = trial->spares_heap || getenv("EVERY_ALLOCATION");
    run_once(trial, run, SURVEY, false);
    size_t count = shortage.count;
    assert_in_range(count, 1, MOST_ALLOCATIONS - 1);
    for (size_t first = 1; first <= count; first++) {
        if (shortage.is_new[first]) {
            run_once(trial, run, first, false);
            run_once(trial, run, first, true);
        }
    }
    graph_free(trial->wanted);
    trial->wanted = NULL;
}
