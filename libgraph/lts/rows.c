#include "lts/rows.h"

#include "base/bits.h"

#define FIRST_CAPACITY 64

enum graph_status graph_resize_numbers(struct graph_context *context, uint32_t **numbers, size_t count)
{
    uint32_t *resized = graph_reallocate(context, *numbers, count, sizeof *resized);
    if (!resized)
        return GRAPH_OUT_OF_MEMORY;
    *numbers = resized;
    return GRAPH_OK;
}

void graph_rows_release(struct graph_rows *rows)
{
    graph_free(rows->entries.items);
    graph_free(rows->ends.items);
}

enum graph_status graph_builder_init(struct graph_context *context, struct graph_builder *builder, uint32_t label_count)
{
    *builder = (struct graph_builder){0};
    return graph_lts_new(context, FIRST_CAPACITY, FIRST_CAPACITY, label_count, &builder->lts);
}

/* A need past the limit is passed on, to be refused. */
static size_t capacity_for(size_t needed, size_t capacity, size_t limit)
{
    if (needed <= capacity)
        return capacity;
    size_t grown = needed + (needed < (1U << 20) ? needed : needed / 4);
    return needed <= limit && grown > limit ? limit : grown;
}

enum graph_status graph_builder_append(struct graph_context *context, struct graph_builder *builder,
                                       const struct graph_rows *rows)
{
    struct graph_lts *lts = builder->lts;
    size_t first = builder->transition_count;
    size_t states = builder->state_count + rows->ends.count;
    size_t transitions = first + rows->entries.count;
    if (states > lts->state_count || transitions > lts->transition_count)
        GRAPH_TRY(graph_lts_resize(context, lts, capacity_for(states, lts->state_count, GRAPH_MAX_STATES),
                                   capacity_for(transitions, lts->transition_count, GRAPH_MAX_TRANSITIONS),
                                   lts->label_count));

    uint32_t *ends = lts->offsets + builder->state_count + 1;
    for (size_t row = 0; row < rows->ends.count; row++)
        ends[row] = (uint32_t)first + rows->ends.items[row];

    /* Local copies, since a store to the packed labels may alias anything. */
    struct graph_lts view = {.packed_labels = lts->packed_labels, .label_shift = lts->label_shift};
    const uint64_t *entries = rows->entries.items;
    uint32_t *targets = lts->targets;
    for (size_t i = first; i < transitions; i++) {
        targets[i] = graph_pair_low(entries[i - first]);
        graph_lts_set_label(&view, i, graph_pair_high(entries[i - first]));
    }

    builder->state_count = states;
    builder->transition_count = transitions;
    return GRAPH_OK;
}

enum graph_status graph_builder_finish(struct graph_context *context, struct graph_builder *builder)
{
    return graph_lts_resize(context, builder->lts, builder->state_count, builder->transition_count,
                            builder->lts->label_count);
}

uint32_t graph_row_of(const struct graph_lts *lts, size_t transition)
{
    uint32_t low = 0;
    for (uint32_t high = lts->state_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (lts->offsets[middle] <= transition)
            low = middle;
        else
            high = middle;
    }
    return low;
}
