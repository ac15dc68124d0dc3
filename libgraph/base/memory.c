/* Every block starts with a header that names its budget and size, so freeing needs no context.
 *
 * Large blocks are mapped on their own: they go back to the system when freed, grow without being copied, and sit on
 * huge pages, which spares the random accesses of graph algorithms most of their address translations. */
#include "graph/memory.h"

#include "base/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define KIBIBYTE ((size_t)1 << 10)
#define MEBIBYTE ((size_t)1 << 20)
#define LOOKUP_STEP (32 * MEBIBYTE) /* the growth after which the machine is asked again */
#define RESERVE_SHARE 16            /* this part of what the machine has free is left to others */
#define LARGEST_BLOCK (SIZE_MAX / 4)

#ifndef GRAPH_MAPPED_SIZE
#define GRAPH_MAPPED_SIZE MEBIBYTE
#endif

struct header {
    _Alignas(max_align_t) struct budget *budget;
    size_t size; /* with the header */
};

/* With what malloc adds to a small block, which tells where there are very many. */
static size_t footprint(size_t size)
{
    size_t unit = _Alignof(max_align_t);
    return size == 0 ? 0 : (size + sizeof(size_t) + unit - 1) / unit * unit;
}

static size_t allowance(struct budget *budget, size_t wanted)
{
    if (budget->limit)
        return budget->limit;
    if (wanted <= budget->cleared + LOOKUP_STEP)
        return wanted;

    size_t available = graph_machine_memory();
    size_t allowed = available - available / RESERVE_SHARE;
    if (wanted <= allowed)
        budget->cleared = wanted;
    return allowed;
}

static void refund(struct budget *budget, size_t size)
{
    size_t used = atomic_fetch_sub(&budget->used, size) - size;
    if (used + LOOKUP_STEP < budget->cleared)
        budget->cleared = used;
}

static bool charge(struct graph_context *context, size_t size)
{
    struct budget *budget = &context->shared->budget;
    size_t wanted = atomic_fetch_add(&budget->used, size) + size;
    size_t allowed = allowance(budget, wanted);
    size_t spared = context->spares ? budget->limit / RESERVE_SHARE : 0;
    if (wanted + spared > allowed && !context->overdraws) {
        refund(budget, size);
        size_t unit = allowed < 16 * MEBIBYTE ? KIBIBYTE : MEBIBYTE;
        const char *name = unit == KIBIBYTE ? "kB" : "MB";
        graph_set_message(context, "out of memory: at least %zu %s are needed, and %s %zu %s",
                          (wanted + spared + unit - 1) / unit, name,
                          budget->limit ? "--max-memory allows" : "the machine has room for", allowed / unit, name);
        return false;
    }

    size_t peak = budget->peak;
    while (wanted > peak && !atomic_compare_exchange_weak(&budget->peak, &peak, wanted))
        continue;
    return true;
}

static struct header *obtain(size_t size)
{
    if (size < GRAPH_MAPPED_SIZE)
        return calloc(1, size);

    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    madvise(block, size, MADV_HUGEPAGE);
    return block;
}

static void give_back(struct header *header)
{
    if (header->size < GRAPH_MAPPED_SIZE)
        free(header);
    else
        munmap(header, header->size);
}

static struct header *resize(struct header *old, size_t size)
{
    if (!old)
        return obtain(size);
    if (old->size < GRAPH_MAPPED_SIZE && size < GRAPH_MAPPED_SIZE)
        return realloc(old, size);
    if (old->size >= GRAPH_MAPPED_SIZE && size >= GRAPH_MAPPED_SIZE) {
        void *block = mremap(old, old->size, size, MREMAP_MAYMOVE);
        return block == MAP_FAILED ? NULL : block;
    }

    struct header *header = obtain(size);
    if (header) {
        memcpy(header, old, size < old->size ? size : old->size);
        give_back(old);
    }
    return header;
}

void *graph_reallocate(struct graph_context *context, void *block, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > LARGEST_BLOCK) {
        graph_set_message(context, "out of memory: %zu items of %zu bytes are needed", count, size);
        return NULL;
    }
    bytes += sizeof(struct header);

    struct budget *budget = &context->shared->budget;
    struct header *old = block ? (struct header *)block - 1 : NULL;
    size_t held = footprint(old ? old->size : 0);
    size_t needed = footprint(bytes);
    size_t growth = needed > held ? needed - held : 0;
    if (growth && !charge(context, growth))
        return NULL;

    struct header *header = resize(old, bytes);
    if (!header) {
        refund(budget, growth);
        graph_set_message(context, "out of memory: the system refused %.1f MB", (double)bytes / MEBIBYTE);
        return NULL;
    }

    if (needed < held)
        refund(budget, held - needed);
    *header = (struct header){.budget = budget, .size = bytes};
    return header + 1;
}

void *graph_allocate(struct graph_context *context, size_t count, size_t size)
{
    return graph_reallocate(context, NULL, count, size);
}

void graph_free(void *block)
{
    if (!block)
        return;

    struct header *header = (struct header *)block - 1;
    refund(header->budget, footprint(header->size));
    give_back(header);
}

enum graph_status graph_grow(struct graph_context *context, void *items, size_t *capacity, size_t wanted, size_t size)
{
    size_t grown = *capacity + *capacity / 2 + 16;
    if (grown < wanted)
        grown = wanted;

    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block = graph_reallocate(context, block, grown, size);
    if (!block)
        return GRAPH_OUT_OF_MEMORY;

    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return GRAPH_OK;
}

char *graph_copy_text(struct graph_context *context, const char *text, size_t length)
{
    char *copy = graph_allocate(context, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *graph_copy_string(struct graph_context *context, const char *text)
{
    return graph_copy_text(context, text, strlen(text));
}

char *graph_format_list(struct graph_context *context, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);

    char *text = graph_allocate(context, size, 1);
    if (text)
        (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *graph_format(struct graph_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = graph_format_list(context, format, arguments);
    va_end(arguments);
    return text;
}

size_t graph_peak_memory(const struct graph_context *context)
{
    return context->shared->budget.peak;
}

size_t graph_memory_limit(const struct graph_context *context)
{
    return context->shared->budget.limit ? context->shared->budget.limit : SIZE_MAX;
}
