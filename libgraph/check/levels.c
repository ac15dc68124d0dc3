/* A signature is two sets. Under the basic bisimulations they are the state's own strong steps, and the weak steps of
 * all that it reaches inside its block; under the weak ones they are its closures.
 *
 * A difference may lie thousands of levels deep, with a few states moving at each. Then only the states that can reach
 * those are signed again. The others stay in their blocks, and so does a state that comes out with their signature. */
#include "check/levels.h"

#include "base/bits.h"
#include "check/phrases.h"
#include "check/tries.h"
#include "lts/cycles.h"
#include "lts/reverse.h"
#include "network/states.h"
#include "reduce/closure.h"
#include "reduce/relation.h"

#include <assert.h>

#define DIVERGES UINT64_MAX
#define FEW_MOVED 8 /* one state in so many */
#define SWEEPS_PER_REVERSE 8

/* What is known of a block. */
struct room {
    uint32_t size;
    uint64_t signature; /* of its states, as the numbers of the two sets */
};

struct leveller {
    struct graph_context *context;
    const struct graph_pairing *pairing;
    struct graph_levels *levels;
    bool all_strong;
    bool afresh;                   /* all states are signed at this level, and the sets are numbered anew */
    struct graph_closure closure;  /* its sets and their numbers serve the basic bisimulations too */
    struct graph_trie_draft draft; /* along an internal chain, each set is a little more than the next */
    struct graph_cycles cycles;
    struct graph_states groups;
    struct graph_numbers homes; /* by group: its block */
    GRAPH_VECTOR(struct room) rooms;
    struct graph_reverse reverse;
    struct graph_numbers moved;   /* the states that left their blocks at the level before */
    struct graph_numbers touched; /* those whose signatures may have changed with that */
    uint64_t *is_touched;
    struct graph_numbers dirty; /* of these, the ones that are not alone in their blocks */
    uint32_t *order;            /* of the touched */
};

static void touch(struct leveller *leveller, uint32_t state)
{
    if (!graph_bit(leveller->is_touched, state))
        leveller->touched.items[leveller->touched.count++] = state;
    graph_set_bit(leveller->is_touched, state);
}

/* Touches the sources of all steps into a state, or of the internal ones. */
static void touch_sources(struct leveller *leveller, uint32_t state, bool all)
{
    const struct graph_reverse *reverse = &leveller->reverse;
    for (uint32_t i = reverse->offsets[state]; i < reverse->offsets[state + 1]; i++)
        if (all || reverse->sources[i] & GRAPH_BY_TAU)
            touch(leveller, reverse->sources[i] & ~GRAPH_BY_TAU);
}

/* The states that reach a moved one by a step, and unless all steps are strong, by internal ones around at most one. */
static enum graph_status touch_by_reverse(struct leveller *leveller)
{
    struct graph_numbers *touched = &leveller->touched;
    if (!leveller->reverse.offsets)
        GRAPH_TRY(graph_reverse_init(leveller->context, leveller->pairing->lts, NULL, &leveller->reverse));

    for (size_t i = 0; i < leveller->moved.count; i++) {
        if (leveller->all_strong)
            touch_sources(leveller, leveller->moved.items[i], true);
        else
            touch(leveller, leveller->moved.items[i]);
    }
    if (leveller->all_strong)
        return GRAPH_OK;

    for (size_t i = 0; i < touched->count; i++)
        touch_sources(leveller, touched->items[i], false);
    for (size_t i = 0, near = touched->count; i < touched->count; i++)
        touch_sources(leveller, touched->items[i], i < near);
    return GRAPH_OK;
}

/* The same where all steps are strong and many states have moved or the reverse has yet to pay. */
static void touch_by_sweep(struct leveller *leveller)
{
    const struct graph_lts *lts = leveller->pairing->lts;
    for (size_t i = 0; i < leveller->moved.count; i++)
        graph_set_bit(leveller->is_touched, leveller->moved.items[i]);
    for (uint32_t i = 0, state = 0; i < lts->transition_count; i++) {
        if (!graph_bit(leveller->is_touched, lts->targets[i]))
            continue;
        while (lts->offsets[state + 1] <= i)
            state++;
        i = lts->offsets[state + 1] - 1;
        leveller->touched.items[leveller->touched.count++] = state;
    }
    memset(leveller->is_touched, 0, graph_bit_words(lts->state_count) * sizeof *leveller->is_touched);
}

/* Lists the states whose signatures may have changed, and takes them out of their blocks. */
static enum graph_status list_dirty(struct leveller *leveller)
{
    uint32_t count = leveller->pairing->lts->state_count;
    struct graph_numbers *touched = &leveller->touched;
    bool few = leveller->moved.count <= count / FEW_MOVED;
    touched->count = 0;
    leveller->afresh = leveller->levels->last == 1 || (!few && !leveller->all_strong);
    if (leveller->afresh)
        for (; touched->count < count; touched->count++)
            touched->items[touched->count] = (uint32_t)touched->count;
    else if (few && (!leveller->all_strong || leveller->levels->last > SWEEPS_PER_REVERSE))
        GRAPH_TRY(touch_by_reverse(leveller));
    else
        touch_by_sweep(leveller);

    const uint32_t *block = leveller->levels->block;
    struct graph_numbers *dirty = &leveller->dirty;
    dirty->count = leveller->moved.count = 0;
    for (size_t i = 0; i < touched->count; i++) {
        graph_clear_bit(leveller->is_touched, touched->items[i]);
        dirty->items[dirty->count] = touched->items[i];
        dirty->count += leveller->rooms.items[block[touched->items[i]]].size > 1;
    }
    for (size_t i = 0; i < dirty->count; i++)
        leveller->rooms.items[block[dirty->items[i]]].size--;
    return GRAPH_OK;
}

static enum graph_status sign_strong_steps(struct leveller *leveller, uint32_t state)
{
    const struct graph_lts *lts = leveller->pairing->lts;
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
        if (leveller->pairing->strong[graph_lts_label(lts, i)])
            GRAPH_TRY(graph_trie_add(&leveller->draft,
                                     graph_pair(graph_lts_label(lts, i), leveller->levels->block[lts->targets[i]])));
    return graph_trie_finish(&leveller->draft, &leveller->closure.silent[state]);
}

/* An inert step to a state without a set stays inside the cycle that is being signed. */
static enum graph_status add_weak_steps(struct leveller *leveller, uint32_t state)
{
    const struct graph_lts *lts = leveller->pairing->lts;
    const uint32_t *block = leveller->levels->block;
    const uint32_t *active = leveller->closure.active;

    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        uint32_t label = graph_lts_label(lts, i);
        uint32_t target = lts->targets[i];
        uint64_t entry = graph_pair(label, block[target]);
        bool inert = entry == graph_pair(GRAPH_TAU, block[state]);
        if (inert && active[target] != GRAPH_NONE)
            GRAPH_TRY(graph_trie_add_set(&leveller->draft, active[target]));
        else if (label == GRAPH_TAU || !leveller->pairing->strong[label])
            GRAPH_TRY(graph_trie_add(&leveller->draft, inert ? DIVERGES : entry));
    }
    return GRAPH_OK;
}

static enum graph_status sign_basic(struct leveller *leveller)
{
    struct graph_closure *closure = &leveller->closure;
    const uint32_t *order = leveller->order;
    size_t count = leveller->touched.count;
    if (leveller->afresh || leveller->all_strong)
        graph_interner_clear(&closure->sets);
    for (size_t i = 0; i < leveller->dirty.count; i++)
        GRAPH_TRY(sign_strong_steps(leveller, leveller->dirty.items[i]));
    if (leveller->all_strong)
        return GRAPH_OK;

    GRAPH_TRY(
        graph_order_cycles(leveller->context, &leveller->cycles, leveller->touched.items, count, leveller->order));
    for (size_t i = 0; i < count; i++)
        closure->active[leveller->touched.items[i]] = GRAPH_NONE;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        uint32_t set = 0;
        GRAPH_TRY(add_weak_steps(leveller, graph_order_state(order[i])));
        if (order[i] & GRAPH_MORE)
            continue;
        GRAPH_TRY(graph_trie_finish(&leveller->draft, &set));
        for (; first <= i; first++)
            closure->active[graph_order_state(order[first])] = set;
    }
    return GRAPH_OK;
}

static enum graph_status sign_weak(struct leveller *leveller)
{
    const struct graph_numbers *touched = &leveller->touched;
    bool fits = true;
    if (leveller->afresh)
        return graph_close(&leveller->closure, leveller->levels->block, UINT64_MAX, &fits);
    GRAPH_TRY(
        graph_order_cycles(leveller->context, &leveller->cycles, touched->items, touched->count, leveller->order));
    return graph_close_again(&leveller->closure, leveller->levels->block, leveller->order, touched->count);
}

/* A group stays in its block if that is empty, or has its signature. Where all steps are strong, a dirty state has a
 * new block in its signature, and so never has. */
static enum graph_status house_group(struct leveller *leveller, uint32_t block, uint64_t signature)
{
    struct graph_levels *levels = leveller->levels;
    struct room *room = &leveller->rooms.items[block];
    if (room->size == 0 || (!leveller->all_strong && room->signature == signature)) {
        room->signature = signature;
        return GRAPH_PUSH(leveller->context, leveller->homes, block);
    }
    GRAPH_TRY(GRAPH_PUSH(leveller->context, leveller->homes, (uint32_t)levels->blocks.count));
    GRAPH_TRY(GRAPH_PUSH(leveller->context, leveller->rooms, (struct room){0, signature}));
    return GRAPH_PUSH(leveller->context, levels->blocks, (struct graph_split){block, levels->last});
}

static enum graph_status split(struct leveller *leveller)
{
    uint32_t *block = leveller->levels->block;
    graph_states_clear(&leveller->groups);
    leveller->homes.count = 0;

    for (size_t i = 0; i < leveller->dirty.count; i++) {
        uint32_t state = leveller->dirty.items[i];
        uint64_t key[] = {graph_pair(leveller->closure.silent[state], leveller->closure.active[state]), block[state]};
        GRAPH_TRY(graph_states_reserve(leveller->context, &leveller->groups, 1));
        assert(leveller->groups.words == 2);
        uint32_t group = graph_states_add(&leveller->groups, key, graph_states_hash(&leveller->groups, key));
        if (group == leveller->homes.count)
            GRAPH_TRY(house_group(leveller, block[state], key[0]));
        if (block[state] != leveller->homes.items[group])
            leveller->moved.items[leveller->moved.count++] = state;
        block[state] = leveller->homes.items[group];
        leveller->rooms.items[block[state]].size++;
    }
    return GRAPH_OK;
}

static enum graph_status prepare(struct leveller *leveller)
{
    struct graph_context *context = leveller->context;
    const struct graph_lts *lts = leveller->pairing->lts;
    GRAPH_TRY(GRAPH_NEW(context, leveller->levels->block, lts->state_count));
    GRAPH_TRY(GRAPH_PUSH(context, leveller->levels->blocks, (struct graph_split){0}));
    GRAPH_TRY(GRAPH_RESERVE(context, leveller->dirty, lts->state_count));
    GRAPH_TRY(GRAPH_RESERVE(context, leveller->moved, lts->state_count));
    GRAPH_TRY(GRAPH_RESERVE(context, leveller->touched, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(context, leveller->is_touched, graph_bit_words(lts->state_count)));
    GRAPH_TRY(GRAPH_NEW(context, leveller->order, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(context, leveller->cycles.mark, lts->state_count));
    GRAPH_TRY(GRAPH_PUSH(context, leveller->rooms, (struct room){.size = lts->state_count}));
    if (!graph_relation_is_basic(leveller->pairing->kind))
        return GRAPH_OK;

    leveller->all_strong = !memchr(leveller->pairing->strong, false, lts->label_count);
    leveller->cycles.block = leveller->levels->block;
    GRAPH_TRY(GRAPH_NEW(context, leveller->closure.silent, lts->state_count));
    return GRAPH_NEW(context, leveller->closure.active, lts->state_count);
}

static enum graph_status run(struct leveller *leveller)
{
    const struct graph_pairing *pairing = leveller->pairing;
    struct graph_levels *levels = leveller->levels;
    GRAPH_TRY(prepare(leveller));

    while (levels->block[pairing->left] == levels->block[pairing->right] && levels->last < GRAPH_MOST_PHRASE_STEPS) {
        levels->last++;
        GRAPH_TRY(list_dirty(leveller));
        GRAPH_TRY(graph_poll(leveller->context, "seeking a difference, steps", levels->last));
        GRAPH_TRY(graph_relation_is_basic(pairing->kind) ? sign_basic(leveller) : sign_weak(leveller));
        GRAPH_TRY(split(leveller));
    }
    return GRAPH_OK;
}

enum graph_status graph_levels_init(struct graph_context *context, const struct graph_pairing *pairing,
                                    struct graph_levels *levels)
{
    struct leveller leveller = {.context = context, .pairing = pairing, .levels = levels, .groups.words = 2};
    leveller.closure = (struct graph_closure){context, pairing->lts, .trailing = pairing->kind != GRAPH_TAU_STAR};
    leveller.cycles.lts = pairing->lts;
    leveller.draft = (struct graph_trie_draft){.context = context, .sets = &leveller.closure.sets};
    *levels = (struct graph_levels){0};
    enum graph_status status = run(&leveller);

    graph_closure_release(&leveller.closure);
    graph_reverse_release(&leveller.reverse);
    graph_states_release(&leveller.groups);
    GRAPH_FREE_ALL(leveller.cycles.mark, leveller.cycles.stack.items, leveller.homes.items, leveller.rooms.items,
                   leveller.moved.items, leveller.touched.items, leveller.is_touched, leveller.dirty.items,
                   leveller.order, leveller.draft.words.items, leveller.draft.large.items);
    return status;
}

void graph_levels_release(struct graph_levels *levels)
{
    graph_free(levels->block);
    graph_free(levels->blocks.items);
}
