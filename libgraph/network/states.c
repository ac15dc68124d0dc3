/* Open addressing with linear probes. A slot holds the hash beside the number, so a state is read only where it is
 * all but sure to match, and growing reads none. */
#include "network/states.h"

#include "graph/memory.h"

#define SPARSE_SLOTS ((size_t)1 << 20) /* a table below this is kept emptier, and grows faster */

static bool fits(size_t count, size_t slots)
{
    return count <= (slots < SPARSE_SLOTS ? slots / 2 : slots / 4 * 3);
}

enum graph_status graph_states_reserve(struct graph_context *context, struct graph_states *states, size_t more)
{
    size_t count = states->count + more;
    if (count > GRAPH_MAX_STATES)
        return graph_fail(context, GRAPH_TOO_LARGE, "a product is past the limit of %u states", GRAPH_MAX_STATES);
    GRAPH_TRY(GRAPH_RESERVE(context, states->vectors, count * states->words));
    if (states->slots && fits(count, states->slot_count))
        return GRAPH_OK;

    size_t slot_count = states->slots ? states->slot_count : 256;
    while (!fits(count, slot_count))
        slot_count *= slot_count < SPARSE_SLOTS ? 4 : 2;
    uint64_t *slots = NULL;
    GRAPH_TRY(GRAPH_NEW(context, slots, slot_count));

    /* Home slots keep their order, so both tables are walked from front to back. */
    unsigned shift = 32 - graph_bit_width(slot_count);
    for (size_t i = 0; states->slots && i < states->slot_count; i++) {
        if (states->slots[i] == 0)
            continue;
        size_t index = graph_pair_high(states->slots[i]) >> shift;
        while (slots[index])
            index = (index + 1) & (slot_count - 1);
        slots[index] = states->slots[i];
    }

    graph_free(states->slots);
    states->slots = slots;
    states->slot_count = slot_count;
    states->shift = shift;
    return GRAPH_OK;
}

void graph_states_clear(struct graph_states *states)
{
    for (; states->count > 0; states->count--) {
        const uint64_t *state = graph_states_vector(states, states->count - 1);
        uint64_t *slot = graph_states_home(states, graph_states_hash(states, state));
        while (graph_pair_low(*slot) != states->count)
            slot = slot + 1 == states->slots + states->slot_count ? states->slots : slot + 1;
        *slot = 0;
    }
    states->vectors.count = 0;
}

void graph_states_release(struct graph_states *states)
{
    graph_free(states->vectors.items);
    graph_free(states->slots);
    *states = (struct graph_states){0};
}
