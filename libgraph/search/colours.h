/* The colours of the positions that a search has seen. A position is a phase of an observer and a packed state.
 *
 * A position takes one byte more than the bits of its state fill, in tables that are 60% to 80% full. They are many
 * and grow one at a time, so growing takes hardly any room beside them. */
#ifndef SEARCH_COLOURS_H
#define SEARCH_COLOURS_H

#include "network/states.h"
#include "network/successors.h"

#define GRAPH_SHARDS 16 /* for each phase */

enum graph_colour {
    COLOUR_WHITE, /* unseen */
    COLOUR_CYAN,  /* on the path of a depth-first search */
    COLOUR_BLUE,  /* left by it */
    COLOUR_RED,   /* no search needs to come here again */
    COLOUR_WON,
};

/* A slot is a tag and then the state. The tag is 0 if it is empty, and else the colour and some bits of the hash. */
struct graph_shard {
    unsigned char *slots;
    uint32_t count;
    uint32_t capacity;
};

#define GRAPH_COLOUR_BITS 7U

struct graph_colours {
    size_t words;
    size_t stride;      /* the bytes of a slot */
    uint64_t last_mask; /* the bytes of a state's last word that are stored */
    uint64_t count;
    GRAPH_VECTOR(struct graph_shard) shards;
};

void graph_colours_init(const struct graph_stepper *stepper, struct graph_colours *colours);

/* Leaves it empty, and ready for use. */
void graph_colours_release(struct graph_colours *colours);

static inline size_t graph_shard_index(uint32_t phase, uint64_t hash)
{
    return (size_t)phase * GRAPH_SHARDS + hash % GRAPH_SHARDS;
}

static inline unsigned char *graph_shard_home(const struct graph_shard *shard, size_t stride, uint64_t hash)
{
    return shard->slots + ((hash >> 32) * shard->capacity >> 32) * stride;
}

static inline uint64_t graph_slot_word(const unsigned char *slot, size_t index)
{
    uint64_t word;
    memcpy(&word, slot + 1 + index * sizeof word, sizeof word);
    return word;
}

/* Never 0, and without the bits of a colour. */
static inline unsigned graph_hash_tag(uint64_t hash)
{
    return (unsigned)((hash >> 8 & 0xff) | 0x80) & ~GRAPH_COLOUR_BITS;
}

/* The slot of a state, or the empty one where it belongs. */
static inline unsigned char *graph_shard_slot(const struct graph_colours *colours, const struct graph_shard *shard,
                                              const uint64_t *state, uint64_t hash)
{
    size_t stride = colours->stride;
    size_t last = colours->words - 1;
    unsigned tag = graph_hash_tag(hash);
    const unsigned char *end = shard->slots + shard->capacity * stride;
    unsigned char *slot = graph_shard_home(shard, stride, hash);
    for (; *slot; slot = slot + stride == end ? shard->slots : slot + stride) {
        if ((*slot & ~GRAPH_COLOUR_BITS) != tag || (graph_slot_word(slot, last) & colours->last_mask) != state[last])
            continue;

        size_t same = 0;
        while (same < last && graph_slot_word(slot, same) == state[same])
            same++;
        if (same == last)
            break;
    }
    return slot;
}

/* GCC takes a call that only prefetches for one without effect, unless it is inlined. */
__attribute__((always_inline)) static inline void graph_colours_prefetch(const struct graph_colours *colours,
                                                                         uint32_t phase, uint64_t hash)
{
    size_t index = graph_shard_index(phase, hash);
    if (index < colours->shards.count && colours->shards.items[index].slots) {
        const unsigned char *home = graph_shard_home(&colours->shards.items[index], colours->stride, hash);
        __builtin_prefetch(home);
        __builtin_prefetch(home + 3 * colours->stride);
    }
}

static inline enum graph_colour graph_colour_of(const struct graph_colours *colours, uint32_t phase,
                                                const uint64_t *state, uint64_t hash)
{
    size_t index = graph_shard_index(phase, hash);
    if (index >= colours->shards.count || !colours->shards.items[index].slots)
        return COLOUR_WHITE;
    return *graph_shard_slot(colours, &colours->shards.items[index], state, hash) & GRAPH_COLOUR_BITS;
}

GRAPH_MUST_CHECK enum graph_status graph_paint(struct graph_context *context, struct graph_colours *colours,
                                               uint32_t phase, const uint64_t *state, enum graph_colour colour);

#endif
