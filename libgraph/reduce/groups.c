/* Inductive signatures (Martens, Laveaux, TACAS 2026), extended to units and strong steps.
 *
 * A unit's signature is its weak entries, and one entry for each group that its inert steps lead to. It joins the
 * youngest of those groups if that group's signature holds all its other entries, and otherwise the group with just its
 * signature. No signature is ever copied along an inert step. Weak signatures are compared exactly. The states of a
 * group then part by the hashes of their own strong steps. */
#include "reduce/groups.h"

#include "lts/cycles.h"

#define INLINE static inline __attribute__((always_inline))
#define AHEAD 8
#define GOLDEN 0x9e3779b97f4a7c15U
#define CLEAN 0 /* the group of the states of a block that are not signed */

struct unit {
    uint64_t *entries; /* distinct */
    size_t count;
    uint64_t hash;
    uint32_t block;
};

enum graph_status graph_groups_clear(struct graph_groups *groups)
{
    struct graph_context *context = groups->partition->context;
    groups->groups.count = groups->signatures.count = groups->entries.count = groups->slots.count = 0;
    groups->broke_unit = false;
    GRAPH_TRY(GRAPH_PUSH(context, groups->groups, (struct graph_signed_group){0}));
    return GRAPH_PUSH(context, groups->signatures, (struct graph_weak_signature){0});
}

void graph_groups_release(struct graph_groups *groups)
{
    GRAPH_FREE_ALL(groups->groups.items, groups->signatures.items, groups->entries.items, groups->slots.items,
                   groups->unit_entries.items, groups->members.items, groups->member_hashes.items);
    *groups = (struct graph_groups){.partition = groups->partition, .dirty = groups->dirty, .group = groups->group};
}

INLINE uint64_t key_of(uint64_t hash, uint32_t owner)
{
    return hash + (owner + (uint64_t)1) * GOLDEN;
}

INLINE size_t home_of(const struct graph_groups *groups, uint64_t key)
{
    return (key ^ key >> 32) & (groups->slots.count - 1);
}

static enum graph_status make_room(struct graph_groups *groups, size_t more)
{
    struct graph_context *context = groups->partition->context;
    size_t wanted = groups->groups.count + more;
    GRAPH_TRY(GRAPH_RESERVE(context, groups->groups, wanted));
    if (groups->partition->weak)
        GRAPH_TRY(GRAPH_RESERVE(context, groups->signatures, wanted));
    if (2 * wanted <= groups->slots.count)
        return GRAPH_OK;

    size_t size = (size_t)1 << graph_bit_width(3 * wanted);
    GRAPH_TRY(GRAPH_RESERVE(context, groups->slots, size));
    uint32_t *slots = memset(groups->slots.items, 0, size * sizeof *slots);
    groups->slots.count = size;

    for (uint32_t group = 1; group < groups->groups.count; group++) {
        if (group + 2 * AHEAD < groups->groups.count)
            __builtin_prefetch(&slots[home_of(groups, groups->groups.items[group + 2 * AHEAD].hash)], 1);
        size_t index = home_of(groups, groups->groups.items[group].hash);
        while (slots[index])
            index = (index + 1) & (size - 1);
        slots[index] = group;
    }
    return GRAPH_OK;
}

INLINE uint32_t new_group(struct graph_groups *groups, size_t index, uint64_t key, uint32_t block)
{
    uint32_t group = (uint32_t)groups->groups.count++;
    groups->groups.items[group] = (struct graph_signed_group){.hash = key, .block = block};
    groups->slots.items[index] = group;
    return group;
}

/* The group of the states with these strong steps, in a block or, unless it is CLEAN, in the weak group `parent`. */
INLINE uint32_t strong_group(struct graph_groups *groups, uint64_t hash, uint32_t block, uint32_t parent)
{
    uint64_t key = key_of(hash, parent ? parent : block);
    size_t index = home_of(groups, key);
    for (uint32_t group; (group = groups->slots.items[index]); index = (index + 1) & (groups->slots.count - 1)) {
        const struct graph_signed_group *found = &groups->groups.items[group];
        if (found->hash == key && found->block == block &&
            (!parent || (groups->signatures.items[group].parent == parent && group != parent)))
            return group;
    }

    if (parent)
        groups->signatures.items[groups->signatures.count++] = (struct graph_weak_signature){.parent = parent};
    return new_group(groups, index, key, block);
}

/* Whether the group's signature holds every entry of the unit, but the one that names the group itself. */
INLINE bool covers(const struct graph_groups *groups, uint32_t group, const struct unit *unit)
{
    const struct graph_weak_signature *signature = &groups->signatures.items[group];
    const uint64_t *sorted = groups->entries.items + signature->start;
    for (size_t i = 0; i < unit->count; i++)
        if (unit->entries[i] != graph_pair(GRAPH_INERT_LABEL, group) &&
            !graph_sorted_holds(sorted, signature->length, unit->entries[i]))
            return false;
    return true;
}

INLINE enum graph_status weak_group(struct graph_groups *groups, const struct unit *unit, uint32_t *result)
{
    uint64_t key = key_of(unit->hash & groups->partition->hash_mask, unit->block);
    size_t index = home_of(groups, key);
    for (uint32_t group; (group = groups->slots.items[index]); index = (index + 1) & (groups->slots.count - 1)) {
        const struct graph_signed_group *found = &groups->groups.items[group];
        const struct graph_weak_signature *signature = &groups->signatures.items[group];
        if (found->hash == key && found->block == unit->block && signature->parent == group &&
            signature->length == unit->count && covers(groups, group, unit)) {
            *result = group;
            return GRAPH_OK;
        }
    }

    size_t start = groups->entries.count;
    GRAPH_TRY(GRAPH_RESERVE(groups->partition->context, groups->entries, start + unit->count + 1));
    memcpy(groups->entries.items + start, unit->entries, unit->count * sizeof *unit->entries);
    groups->entries.count += graph_sort_unique(groups->entries.items + start, unit->count);

    *result = new_group(groups, index, key, unit->block);
    groups->signatures.items[groups->signatures.count++] =
        (struct graph_weak_signature){start, (uint32_t)unit->count, *result};
    return GRAPH_OK;
}

INLINE uint32_t weak_group_of(const struct graph_groups *groups, uint32_t state)
{
    uint32_t group = groups->group[state];
    return groups->partition->strong ? groups->signatures.items[group].parent : group;
}

INLINE uint32_t settle(struct graph_groups *groups, uint32_t state, uint64_t strong_hash, uint32_t block, uint32_t weak)
{
    uint32_t group = strong_hash ? strong_group(groups, strong_hash, block, weak) : weak;
    groups->groups.items[group].count++;
    groups->group[state] = group;
    return group;
}

/* Adds a state's entries, and those of its inert steps out of the unit, to the unit so far. */
static enum graph_status gather(struct graph_groups *groups, const struct graph_signature *record,
                                const uint64_t *entries, const uint32_t *inert)
{
    struct graph_words *unit = &groups->unit_entries;
    GRAPH_TRY(
        GRAPH_RESERVE(groups->partition->context, *unit, unit->count + record->entry_count + record->inert_count + 1));

    struct graph_filtered list = {unit->items, (uint32_t)unit->count, groups->filter.base, false};
    for (uint32_t i = 0; i < record->entry_count; i++)
        graph_filter_add(&groups->filter, &list, entries[i], entries[i] * GOLDEN);
    for (uint32_t i = 0; i < record->inert_count; i++) {
        uint32_t group = weak_group_of(groups, inert[i]);
        uint64_t entry = graph_pair(GRAPH_INERT_LABEL, group);
        if (group != CLEAN || !graph_bit(groups->dirty, inert[i]))
            graph_filter_add(&groups->filter, &list, entry, entry * GOLDEN);
    }

    unit->count = list.count;
    if (unit->count > 2 * groups->unit_distinct + (1 << GRAPH_FILTER_BITS))
        groups->unit_distinct = unit->count = graph_sort_unique(unit->items, unit->count);
    return GRAPH_OK;
}

static enum graph_status group_gathered(struct graph_groups *groups, uint32_t block, uint32_t *result)
{
    struct unit unit = {.entries = groups->unit_entries.items, .block = block};
    unit.count = graph_sort_unique(unit.entries, groups->unit_entries.count);
    groups->unit_entries.count = groups->unit_distinct = 0;

    uint64_t last = unit.count ? unit.entries[unit.count - 1] : 0;
    *result = graph_pair_low(last);
    if (graph_pair_high(last) == GRAPH_INERT_LABEL && *result != CLEAN && covers(groups, *result, &unit))
        return GRAPH_OK;

    for (size_t i = 0; i < unit.count; i++)
        unit.hash += graph_entry_hash(groups->partition, unit.entries[i]);
    return weak_group(groups, &unit, result);
}

static enum graph_status add_member(struct graph_groups *groups, const struct graph_signature *record,
                                    const uint64_t *entries, const uint32_t *inert)
{
    const struct graph_partition *partition = groups->partition;
    GRAPH_TRY(gather(groups, record, entries, inert));
    GRAPH_TRY(GRAPH_PUSH(partition->context, groups->members, graph_order_state(record->state)));
    if (partition->strong)
        GRAPH_TRY(GRAPH_PUSH(partition->context, groups->member_hashes, record->strong_hash));
    if (record->state & GRAPH_MORE)
        return GRAPH_OK;

    if (partition->equivalence.divergence)
        GRAPH_TRY(GRAPH_PUSH(partition->context, groups->unit_entries, GRAPH_DIVERGES));
    uint32_t weak = CLEAN;
    GRAPH_TRY(group_gathered(groups, record->block, &weak));

    for (size_t i = 0; i < groups->members.count; i++) {
        uint64_t hash = partition->strong ? groups->member_hashes.items[i] : 0;
        GRAPH_TRY(make_room(groups, 1));
        uint32_t group = settle(groups, groups->members.items[i], hash, record->block, weak);
        groups->broke_unit |= group != groups->group[groups->members.items[0]];
    }
    groups->members.count = groups->member_hashes.count = 0;
    return make_room(groups, 2 * groups->slice_states);
}

/* Most states have no inert step, or only into one group that covers them. */
INLINE enum graph_status add_single(struct graph_groups *groups, const struct graph_signature *record,
                                    uint64_t *entries, const uint32_t *inert)
{
    struct unit unit = {.count = record->entry_count, .hash = record->weak_hash, .block = record->block};
    unit.entries = entries;
    uint32_t weak = CLEAN;
    if (record->inert_count == 0) {
        GRAPH_TRY(weak_group(groups, &unit, &weak));
    } else {
        weak = weak_group_of(groups, inert[0]);
        bool joins = weak != CLEAN;
        for (uint32_t i = 1; i < record->inert_count; i++)
            joins &= weak_group_of(groups, inert[i]) == weak;

        if (!joins || !covers(groups, weak, &unit)) {
            GRAPH_TRY(gather(groups, record, entries, inert));
            GRAPH_TRY(group_gathered(groups, record->block, &weak));
        }
    }
    settle(groups, record->state, record->strong_hash, record->block, weak);
    return GRAPH_OK;
}

INLINE void prefetch(const struct graph_groups *groups, const struct graph_signature *records, size_t left, bool weak)
{
    if (left <= 2 * AHEAD)
        return;

    const struct graph_signature *far = &records[2 * AHEAD];
    const struct graph_signature *near = &records[AHEAD];
    const uint32_t *slots = groups->slots.items;
    __builtin_prefetch(&groups->group[graph_order_state(far->state)], 1);
    __builtin_prefetch(&slots[home_of(groups, key_of(weak ? far->weak_hash : far->strong_hash, far->block))]);

    uint32_t group = slots[home_of(groups, key_of(weak ? near->weak_hash : near->strong_hash, near->block))];
    __builtin_prefetch(&groups->groups.items[group], 1);
    if (weak)
        __builtin_prefetch(&groups->signatures.items[group]);
}

static enum graph_status add_weak(struct graph_groups *groups, const struct graph_signatures *signatures)
{
    uint64_t *entries = signatures->entries.items;
    const uint32_t *inert = signatures->inert.items;
    for (size_t i = 0; i < signatures->records.count; i++) {
        const struct graph_signature *record = &signatures->records.items[i];
        prefetch(groups, record, signatures->records.count - i, true);
        if (signatures->inert.count > (size_t)(inert - signatures->inert.items) + 4 * AHEAD + 4)
            for (size_t j = 0; j < 4; j++)
                __builtin_prefetch(&groups->group[inert[4 * AHEAD + j]]);

        if (record->state & GRAPH_MORE || groups->members.count)
            GRAPH_TRY(add_member(groups, record, entries, inert));
        else
            GRAPH_TRY(add_single(groups, record, entries, inert));
        entries += record->entry_count;
        inert += record->inert_count;
    }
    return GRAPH_OK;
}

enum graph_status graph_groups_add(struct graph_groups *groups, const struct graph_signatures *signatures)
{
    size_t count = signatures->records.count;
    groups->slice_states = count;
    GRAPH_TRY(make_room(groups, groups->partition->weak ? 2 * count : count));
    if (groups->partition->weak)
        return add_weak(groups, signatures);

    for (size_t i = 0; i < count; i++) {
        const struct graph_signature *record = &signatures->records.items[i];
        prefetch(groups, record, count - i, false);

        uint32_t group = strong_group(groups, record->strong_hash, record->block, CLEAN);
        groups->groups.items[group].count++;
        groups->group[record->state] = group;
    }
    return GRAPH_OK;
}
