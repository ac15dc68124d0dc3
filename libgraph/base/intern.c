/* Open addressing with linear probes, in a table that is at most half full. A slot names an entry, which keeps the
 * hash of its key, so growing reads no key. */
#include "base/intern.h"

#include "base/hash.h"

#include <string.h>

#define KEY_ALIGNMENT 8
#define FIRST_SLOT_COUNT 32
#define MAX_KEYS (UINT32_MAX / 4)

/* The slot that holds the key, or the free one where it belongs. */
static uint32_t *find_slot(const struct graph_interner *interner, const void *key, size_t size, uint32_t hash)
{
    for (size_t index = hash;; index++) {
        uint32_t *slot = &interner->slots[index & (interner->slot_count - 1)];
        if (*slot == 0)
            return slot;

        const struct graph_intern_entry *entry = &interner->entries.items[*slot - 1];
        if (entry->hash == hash && entry->size == size &&
            (size == 0 || memcmp(interner->bytes.items + entry->start, key, size) == 0))
            return slot;
    }
}

static enum graph_status grow_slots(struct graph_context *context, struct graph_interner *interner)
{
    size_t count = interner->slot_count ? 2 * interner->slot_count : FIRST_SLOT_COUNT;
    uint32_t *slots = NULL;
    GRAPH_TRY(GRAPH_NEW(context, slots, count));

    for (uint32_t number = 0; number < interner->entries.count; number++) {
        size_t index = interner->entries.items[number].hash;
        while (slots[index & (count - 1)])
            index++;
        slots[index & (count - 1)] = number + 1;
    }

    graph_free(interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
    return GRAPH_OK;
}

static enum graph_status append(struct graph_context *context, struct graph_interner *interner, const void *key,
                                size_t size, uint32_t hash)
{
    if (interner->entries.count >= MAX_KEYS || size > UINT32_MAX)
        return graph_fail(context, GRAPH_TOO_LARGE, "a table is past %u entries, or an entry past 4 GB", MAX_KEYS);

    size_t start = interner->bytes.count;
    size_t end = start + (size / KEY_ALIGNMENT + 1) * KEY_ALIGNMENT;
    GRAPH_TRY(GRAPH_RESERVE(context, interner->bytes, end));
    GRAPH_TRY(GRAPH_PUSH(context, interner->entries, (struct graph_intern_entry){start, (uint32_t)size, hash}));

    if (size)
        memcpy(interner->bytes.items + start, key, size);
    interner->bytes.items[start + size] = 0;
    interner->bytes.count = end;
    return GRAPH_OK;
}

enum graph_status graph_intern(struct graph_context *context, struct graph_interner *interner, const void *key,
                               size_t size, uint32_t *number)
{
    if (2 * interner->entries.count >= interner->slot_count)
        GRAPH_TRY(grow_slots(context, interner));

    uint32_t hash = (uint32_t)graph_hash_bytes(key, size);
    uint32_t *slot = find_slot(interner, key, size, hash);
    if (*slot == 0) {
        GRAPH_TRY(append(context, interner, key, size, hash));
        *slot = graph_interner_count(interner);
    }
    *number = *slot - 1;
    return GRAPH_OK;
}

uint32_t graph_interner_find(const struct graph_interner *interner, const void *key, size_t size)
{
    if (interner->slot_count == 0)
        return UINT32_MAX;
    return *find_slot(interner, key, size, (uint32_t)graph_hash_bytes(key, size)) - 1;
}

void graph_interner_clear(struct graph_interner *interner)
{
    if (interner->slot_count > 16 * (interner->entries.count + FIRST_SLOT_COUNT))
        graph_interner_release(interner);
    if (interner->slots)
        memset(interner->slots, 0, interner->slot_count * sizeof *interner->slots);
    interner->entries.count = interner->bytes.count = 0;
}

void graph_interner_release(struct graph_interner *interner)
{
    graph_free(interner->entries.items);
    graph_free(interner->bytes.items);
    graph_free(interner->slots);
    *interner = (struct graph_interner){0};
}
