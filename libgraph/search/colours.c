/* Linear probing. A hash is scaled to its home slot, so a table of any size will do, and moving one to a larger
 * writes nearly in order. */
#include "search/colours.h"

#define LEAST_SLOTS 8
#define DOUBLING_SLOTS (1U << 16) /* a larger table grows by a third */
#define MOST_SLOTS 0xb0000000U

void graph_colours_init(const struct graph_stepper *stepper, struct graph_colours *colours)
{
    uint64_t used = 0;
    for (size_t i = 0; i < stepper->network->components.count; i++)
        if (stepper->fields[i].word == stepper->words - 1)
            used |= stepper->fields[i].mask << stepper->fields[i].shift;

    size_t bytes = (graph_bit_width(used + 1) + 7) / 8;
    *colours = (struct graph_colours){
        .words = stepper->words,
        .stride = 1 + (stepper->words - 1) * sizeof used + bytes,
        .last_mask = bytes == sizeof used ? UINT64_MAX : ((uint64_t)1 << 8 * bytes) - 1,
    };
}

void graph_colours_release(struct graph_colours *colours)
{
    for (size_t i = 0; i < colours->shards.count; i++)
        graph_free(colours->shards.items[i].slots);
    graph_free(colours->shards.items);
    *colours = (struct graph_colours){colours->words, colours->stride, colours->last_mask, 0, {0}};
}

/* As graph_hash_state. */
static uint64_t hash_slot(const struct graph_colours *colours, const unsigned char *slot)
{
    uint64_t hash = 0;
    for (size_t i = 0; i + 1 < colours->words; i++)
        hash = graph_mix(hash ^ graph_slot_word(slot, i));
    return graph_mix(hash ^ (graph_slot_word(slot, colours->words - 1) & colours->last_mask));
}

static enum graph_status grow(struct graph_context *context, const struct graph_colours *colours,
                              struct graph_shard *shard)
{
    size_t stride = colours->stride;
    if (shard->capacity > MOST_SLOTS)
        return graph_fail(context, GRAPH_TOO_LARGE, "the search has too many states");

    struct graph_shard grown = *shard;
    grown.capacity += LEAST_SLOTS + (shard->capacity < DOUBLING_SLOTS ? shard->capacity : shard->capacity / 3);
    /* The last word of a slot is read whole, and prefetching looks a few slots ahead. */
    GRAPH_TRY(GRAPH_NEW(context, grown.slots, ((size_t)grown.capacity + LEAST_SLOTS) * stride));

    const unsigned char *end = grown.slots + grown.capacity * stride;
    for (size_t i = 0; i < shard->capacity; i++) {
        const unsigned char *old = shard->slots + i * stride;
        if (!*old)
            continue;
        unsigned char *slot = graph_shard_home(&grown, stride, hash_slot(colours, old));
        while (*slot)
            slot = slot + stride == end ? grown.slots : slot + stride;
        memcpy(slot, old, stride);
    }
    graph_free(shard->slots);
    *shard = grown;
    return GRAPH_OK;
}

enum graph_status graph_paint(struct graph_context *context, struct graph_colours *colours, uint32_t phase,
                              const uint64_t *state, enum graph_colour colour)
{
    uint64_t hash = graph_hash_state(state, colours->words);
    size_t index = graph_shard_index(phase, hash);
    while (colours->shards.count <= index)
        GRAPH_TRY(GRAPH_PUSH(context, colours->shards, (struct graph_shard){0}));
    struct graph_shard *shard = &colours->shards.items[index];
    if (shard->count >= shard->capacity - shard->capacity / 5)
        GRAPH_TRY(grow(context, colours, shard));

    unsigned char *slot = graph_shard_slot(colours, shard, state, hash);
    if (!*slot) {
        memcpy(slot + 1, state, colours->stride - 1);
        shard->count++;
        colours->count++;
    }
    *slot = (unsigned char)(graph_hash_tag(hash) | colour);
    return GRAPH_OK;
}
