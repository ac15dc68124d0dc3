/* Allocation under the context's budget, and growable arrays. All of it is safe from several threads. */
#ifndef GRAPH_MEMORY_H
#define GRAPH_MEMORY_H

#include "graph/context.h"

#include <stdarg.h>

/* Zeroed room for `count` items, which may be none. NULL means GRAPH_OUT_OF_MEMORY, with the message set.
 * A large block takes physical memory only where it is touched. */
void *graph_allocate(struct graph_context *context, size_t count, size_t size);

/* Grows or shrinks `block`, which may be NULL. Added room is not zeroed. On failure `block` stays valid. */
void *graph_reallocate(struct graph_context *context, void *block, size_t count, size_t size);

/* Takes NULL, as does the next, which frees each of its arguments. */
void graph_free(void *block);

#define GRAPH_FREE_ALL(...)                                                                                            \
    do {                                                                                                               \
        void *graph_blocks[] = {__VA_ARGS__};                                                                          \
        for (size_t graph_block = 0; graph_block < sizeof graph_blocks / sizeof *graph_blocks; graph_block++)          \
            graph_free(graph_blocks[graph_block]);                                                                     \
    } while (0)

/* A terminated copy of `length` bytes or of a whole string, or NULL as above. */
char *graph_copy_text(struct graph_context *context, const char *text, size_t length);
char *graph_copy_string(struct graph_context *context, const char *text);

/* The formatted text, or NULL as above. */
GRAPH_PRINTF(2) char *graph_format(struct graph_context *context, const char *format, ...);
__attribute__((format(printf, 2, 0), nonnull(2))) char *graph_format_list(struct graph_context *context,
                                                                          const char *format, va_list arguments);

/* The bytes that the settings allow, or SIZE_MAX if they leave that to the machine. */
size_t graph_memory_limit(const struct graph_context *context);

/* The most bytes that were allocated at once. */
size_t graph_peak_memory(const struct graph_context *context);

/* Points `pointer` at `count` zeroed items, and gives a status. */
#define GRAPH_NEW(context, pointer, count)                                                                             \
    (((pointer) = graph_allocate(context, count, sizeof *(pointer))) ? GRAPH_OK : GRAPH_OUT_OF_MEMORY)

/* A growable array. All-zero is empty, and graph_free(vector.items) releases it. */
#define GRAPH_VECTOR(type)                                                                                             \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count;                                                                                                  \
        size_t capacity;                                                                                               \
    }

/* Makes room for `wanted` items in all, and gives a status. */
#define GRAPH_RESERVE(context, vector, wanted)                                                                         \
    ((wanted) <= (vector).capacity                                                                                     \
         ? GRAPH_OK                                                                                                    \
         : graph_grow(context, &(vector).items, &(vector).capacity, wanted, sizeof *(vector).items))

/* Appends a value, and gives a status. */
#define GRAPH_PUSH(context, vector, ...)                                                                               \
    (GRAPH_RESERVE(context, vector, (vector).count + 1) == GRAPH_OK                                                    \
         ? ((vector).items[(vector).count] = (__VA_ARGS__), (vector).count++, GRAPH_OK)                                \
         : GRAPH_OUT_OF_MEMORY)

/* The slow path of GRAPH_RESERVE; `items` is the address of the vector's pointer. */
GRAPH_MUST_CHECK enum graph_status graph_grow(struct graph_context *context, void *items, size_t *capacity,
                                              size_t wanted, size_t size);

/* The commonest vector: states, labels or other indices. */
struct graph_numbers {
    uint32_t *items;
    size_t count;
    size_t capacity;
};

#endif
