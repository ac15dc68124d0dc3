/* Building an LTS row after row, when its size is not known beforehand. */
#ifndef LTS_ROWS_H
#define LTS_ROWS_H

#include "base/sort.h"
#include "graph/lts.h"
#include "graph/memory.h"

/* As graph_reallocate, but it gives a status. */
GRAPH_MUST_CHECK enum graph_status graph_resize_numbers(struct graph_context *context, uint32_t **numbers,
                                                        size_t count);

/* Some consecutive rows. All-zero is none. */
struct graph_rows {
    struct graph_words entries; /* graph_pair(label, target) */
    struct graph_numbers ends;  /* by row: where its entries end */
};

void graph_rows_release(struct graph_rows *rows);

/* The sizes of `lts` are its capacity until it is finished. */
struct graph_builder {
    struct graph_lts *lts;
    size_t state_count;
    size_t transition_count;
};

GRAPH_MUST_CHECK enum graph_status graph_builder_init(struct graph_context *context, struct graph_builder *builder,
                                                      uint32_t label_count);

GRAPH_MUST_CHECK enum graph_status graph_builder_append(struct graph_context *context, struct graph_builder *builder,
                                                        const struct graph_rows *rows);

GRAPH_MUST_CHECK static inline enum graph_status
graph_builder_append_row(struct graph_context *context, struct graph_builder *builder, struct graph_words entries)
{
    uint32_t end = (uint32_t)entries.count;
    return graph_builder_append(context, builder, &(struct graph_rows){entries, {&end, 1, 1}});
}

/* Cuts `builder->lts` to size. The caller frees it, whether this is reached or not. */
GRAPH_MUST_CHECK enum graph_status graph_builder_finish(struct graph_context *context, struct graph_builder *builder);

/* The source of a transition, by bisection. */
uint32_t graph_row_of(const struct graph_lts *lts, size_t transition);

#endif
