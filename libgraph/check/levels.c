/* A signature is two sets. Under the basic bisimulations they are the state's own strong steps, and the weak steps of
 * all that it reaches inside its block; under the weak ones they are its closures. */
#include "check/levels.h"

#include "base/bits.h"
#include "check/phrases.h"
#include "lts/cycles.h"
#include "network/states.h"
#include "reduce/closure.h"
#include "reduce/relation.h"

#include <assert.h>

#define DIVERGES UINT64_MAX

struct leveller {
    struct graph_context *context;
    const struct graph_pairing *pairing;
    struct graph_levels *levels;
    bool has_weak;
    struct graph_closure closure; /* its sets and their numbers serve the basic bisimulations too */
    struct graph_cycles cycles;
    struct graph_states groups;
    struct graph_numbers homes; /* by group: its block */
    struct graph_numbers sizes; /* by block */
    struct graph_numbers dirty; /* the states that may leave their blocks at this level */
    uint64_t *moved;            /* the states that did at the level before */
};

static enum graph_status end_set(struct graph_closure *closure, uint32_t *set)
{
    size_t count = graph_sort_unique(closure->sum.items, closure->sum.count);
    closure->sum.count = 0;
    return graph_intern(closure->context, &closure->sets, closure->sum.items, count * sizeof(uint64_t), set);
}

/* Where all steps are strong, a signature changes only if a successor has moved, and then differs from all that have
 * not changed. Those keep the number of their block. */
static void list_dirty(struct leveller *leveller)
{
    const struct graph_lts *lts = leveller->pairing->lts;
    const struct graph_levels *levels = leveller->levels;
    bool all = levels->last == 1 || leveller->has_weak || !graph_relation_is_basic(leveller->pairing->kind);
    struct graph_numbers *dirty = &leveller->dirty;
    dirty->count = 0;
    for (uint32_t i = 0, state = 0; !all && i < lts->transition_count; i++) {
        if (!graph_bit(leveller->moved, lts->targets[i]))
            continue;
        while (lts->offsets[state + 1] <= i)
            state++;
        i = lts->offsets[state + 1] - 1;
        dirty->items[dirty->count] = state;
        dirty->count += leveller->sizes.items[levels->block[state]] > 1;
    }
    for (uint32_t state = 0; all && state < lts->state_count; state++) {
        dirty->items[dirty->count] = state;
        dirty->count += leveller->sizes.items[levels->block[state]] > 1;
    }

    memset(leveller->moved, 0, graph_bit_words(lts->state_count) * sizeof *leveller->moved);
    for (size_t i = 0; i < dirty->count; i++)
        leveller->sizes.items[levels->block[dirty->items[i]]]--;
}

static enum graph_status sign_strong_steps(struct leveller *leveller, uint32_t state)
{
    const struct graph_lts *lts = leveller->pairing->lts;
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
        if (leveller->pairing->strong[graph_lts_label(lts, i)])
            GRAPH_TRY(GRAPH_PUSH(leveller->context, leveller->closure.sum,
                                 graph_pair(graph_lts_label(lts, i), leveller->levels->block[lts->targets[i]])));
    return end_set(&leveller->closure, &leveller->closure.silent[state]);
}

/* An inert step to a state without a set stays inside the cycle that is being signed. */
static enum graph_status add_weak_steps(struct leveller *leveller, uint32_t state)
{
    const struct graph_lts *lts = leveller->pairing->lts;
    const uint32_t *block = leveller->levels->block;
    struct graph_closure *closure = &leveller->closure;

    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        uint32_t label = graph_lts_label(lts, i);
        uint32_t target = lts->targets[i];
        uint64_t entry = graph_pair(label, block[target]);
        struct graph_words entries = {&entry, label == GRAPH_TAU || !leveller->pairing->strong[label], 0};
        if (entry == graph_pair(GRAPH_TAU, block[state]) && closure->active[target] != GRAPH_NONE)
            entries = graph_closure_set(closure, closure->active[target]);
        else if (entry == graph_pair(GRAPH_TAU, block[state]))
            entry = DIVERGES;

        for (size_t j = 0; j < entries.count; j++)
            GRAPH_TRY(GRAPH_PUSH(leveller->context, closure->sum, entries.items[j]));
    }
    return GRAPH_OK;
}

static enum graph_status sign_basic(struct leveller *leveller)
{
    struct graph_closure *closure = &leveller->closure;
    uint32_t count = closure->lts->state_count;
    graph_interner_clear(&closure->sets);
    for (size_t i = 0; i < leveller->dirty.count; i++)
        GRAPH_TRY(sign_strong_steps(leveller, leveller->dirty.items[i]));
    if (!leveller->has_weak)
        return GRAPH_OK;

    GRAPH_TRY(graph_order_cycles(leveller->context, &leveller->cycles, NULL, count, closure->order));
    memset(closure->active, 0xff, count * sizeof *closure->active);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        uint32_t set = 0;
        GRAPH_TRY(add_weak_steps(leveller, graph_order_state(closure->order[i])));
        if (closure->order[i] & GRAPH_MORE)
            continue;
        GRAPH_TRY(end_set(closure, &set));
        for (; first <= i; first++)
            closure->active[graph_order_state(closure->order[first])] = set;
    }
    return GRAPH_OK;
}

/* The first group of a block that no state has stayed in keeps its number. */
static enum graph_status house_group(struct leveller *leveller, uint32_t block)
{
    struct graph_levels *levels = leveller->levels;
    if (leveller->sizes.items[block] == 0)
        return GRAPH_PUSH(leveller->context, leveller->homes, block);
    GRAPH_TRY(GRAPH_PUSH(leveller->context, leveller->homes, (uint32_t)levels->blocks.count));
    GRAPH_TRY(GRAPH_PUSH(leveller->context, leveller->sizes, 0));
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
        uint32_t group = 0;
        assert(leveller->groups.words == 2);
        GRAPH_TRY(graph_states_intern(leveller->context, &leveller->groups, key, &group));
        if (group == leveller->homes.count)
            GRAPH_TRY(house_group(leveller, block[state]));
        if (block[state] != leveller->homes.items[group])
            graph_set_bit(leveller->moved, state);
        block[state] = leveller->homes.items[group];
        leveller->sizes.items[block[state]]++;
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
    GRAPH_TRY(GRAPH_NEW(context, leveller->moved, graph_bit_words(lts->state_count)));
    GRAPH_TRY(GRAPH_PUSH(context, leveller->sizes, lts->state_count));
    if (!graph_relation_is_basic(leveller->pairing->kind))
        return GRAPH_OK;

    leveller->has_weak = memchr(leveller->pairing->strong, false, lts->label_count);
    leveller->cycles = (struct graph_cycles){.lts = lts, .block = leveller->levels->block};
    GRAPH_TRY(GRAPH_NEW(context, leveller->cycles.mark, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(context, leveller->closure.silent, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(context, leveller->closure.active, lts->state_count));
    return GRAPH_NEW(context, leveller->closure.order, lts->state_count);
}

static enum graph_status run(struct leveller *leveller)
{
    const struct graph_pairing *pairing = leveller->pairing;
    struct graph_levels *levels = leveller->levels;
    GRAPH_TRY(prepare(leveller));

    while (levels->block[pairing->left] == levels->block[pairing->right] && levels->last < GRAPH_MOST_PHRASE_STEPS) {
        bool fits = true;
        levels->last++;
        list_dirty(leveller);
        GRAPH_TRY(graph_poll(leveller->context, "seeking a difference, steps", levels->last));
        GRAPH_TRY(graph_relation_is_basic(pairing->kind)
                      ? sign_basic(leveller)
                      : graph_close(&leveller->closure, levels->block, UINT64_MAX, &fits));
        GRAPH_TRY(split(leveller));
    }
    return GRAPH_OK;
}

enum graph_status graph_levels_init(struct graph_context *context, const struct graph_pairing *pairing,
                                    struct graph_levels *levels)
{
    struct leveller leveller = {.context = context, .pairing = pairing, .levels = levels, .groups.words = 2};
    leveller.closure = (struct graph_closure){context, pairing->lts, .trailing = pairing->kind != GRAPH_TAU_STAR};
    *levels = (struct graph_levels){0};
    enum graph_status status = run(&leveller);

    graph_closure_release(&leveller.closure);
    graph_free(leveller.cycles.mark);
    graph_free(leveller.cycles.stack.items);
    graph_states_release(&leveller.groups);
    graph_free(leveller.homes.items);
    graph_free(leveller.dirty.items);
    graph_free(leveller.moved);
    graph_free(leveller.sizes.items);
    return status;
}

void graph_levels_release(struct graph_levels *levels)
{
    graph_free(levels->block);
    graph_free(levels->blocks.items);
}
