/* A set of packed states, numbered in the order of their arrival. It takes 11 to 21 bytes for each, and the state.
 * Many threads may look states up at once, while none adds any. */
#ifndef NETWORK_STATES_H
#define NETWORK_STATES_H

#include "base/bits.h"
#include "base/sort.h"
#include "graph/lts.h"

struct graph_states {
    size_t words; /* in a state */
    uint32_t count;
    struct graph_words vectors;
    uint64_t *slots; /* graph_pair(hash, number + 1); the hash's high bits are the home slot */
    unsigned shift;
    size_t slot_count;
};

/* Makes room for `more` additions. The first call, on a set that is zero but for `words`, sets it up. */
GRAPH_MUST_CHECK enum graph_status graph_states_reserve(struct graph_context *context, struct graph_states *states,
                                                        size_t more);

/* Empties it, in time linear in its states. */
void graph_states_clear(struct graph_states *states);
void graph_states_release(struct graph_states *states);

static inline const uint64_t *graph_states_vector(const struct graph_states *states, size_t number)
{
    return states->vectors.items + number * states->words;
}

static inline uint64_t graph_hash_state(const uint64_t *state, size_t words)
{
    uint64_t hash = graph_mix(state[0]);
    for (size_t i = 1; i < words; i++)
        hash = graph_mix(hash ^ state[i]);
    return hash;
}

static inline uint32_t graph_states_hash(const struct graph_states *states, const uint64_t *state)
{
    return graph_pair_high(graph_hash_state(state, states->words));
}

static inline uint64_t *graph_states_home(const struct graph_states *states, uint32_t hash)
{
    return &states->slots[hash >> states->shift];
}

/* The slot that holds the state, or the zero one where it belongs. */
static inline uint64_t *graph_states_slot(const struct graph_states *states, const uint64_t *state, uint32_t hash)
{
    for (size_t index = hash >> states->shift;; index = (index + 1) & (states->slot_count - 1)) {
        uint64_t *slot = &states->slots[index];
        if (*slot == 0)
            return slot;
        if (graph_pair_high(*slot) != hash)
            continue;

        const uint64_t *stored = graph_states_vector(states, graph_pair_low(*slot) - 1);
        if (stored[0] == state[0] && (states->words == 1 || memcmp(stored, state, states->words * sizeof *state) == 0))
            return slot;
    }
}

/* The state's number, or GRAPH_NONE. */
static inline uint32_t graph_states_find(const struct graph_states *states, const uint64_t *state, uint32_t hash)
{
    return graph_pair_low(*graph_states_slot(states, state, hash)) - 1;
}

/* Finds or adds a state, for which room was made. */
static inline uint32_t graph_states_add(struct graph_states *states, const uint64_t *state, uint32_t hash)
{
    uint64_t *slot = graph_states_slot(states, state, hash);
    if (*slot == 0) {
        for (size_t i = 0; i < states->words; i++)
            states->vectors.items[states->vectors.count++] = state[i];
        *slot = graph_pair(hash, ++states->count);
    }
    return graph_pair_low(*slot) - 1;
}

/* Finds or adds a state, which does not point into the set. It is new if `*number` is the former count. */
GRAPH_MUST_CHECK static inline enum graph_status
graph_states_intern(struct graph_context *context, struct graph_states *states, const uint64_t *state, uint32_t *number)
{
    GRAPH_TRY(graph_states_reserve(context, states, 1));
    *number = graph_states_add(states, state, graph_states_hash(states, state));
    return GRAPH_OK;
}

#endif
