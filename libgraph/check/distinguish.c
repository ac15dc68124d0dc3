/* A formula that tells two states apart, with as few levels of modalities as can be.
 *
 * Two states part at some level because one can do what the other cannot, in terms of the level before. The formula
 * says so, and tells the targets apart by formulas of earlier levels. It holds of the whole block of the one state at
 * that level, and of none of the other's, so each pair of blocks is spelt once. */
#include "check/levels.h"

#include "base/bits.h"
#include "check/phrases.h"
#include "lts/cycles.h"
#include "reduce/relation.h"

#include <assert.h>
#include <stdlib.h>

/* Something that a state can do. Strong ones have the label as it is; weak ones, and divergence, have this added. */
#define WEAK 0x80000000U

struct ability {
    uint32_t action;
    uint32_t block; /* of the target */
    uint32_t target;
};

struct abilities {
    struct ability *items; /* by action, then block, and one for each */
    size_t count;
    size_t capacity;
};

struct distinction {
    struct graph_context *context;
    const struct graph_pairing *pairing;
    struct graph_levels levels;
    struct graph_phrases phrases;
    struct graph_interner pairs;   /* of blocks */
    struct graph_numbers formulas; /* by pair */
    struct graph_numbers reached;
    uint64_t *seen; /* by state */
    struct graph_cycles cycles;
};

static uint32_t diverging(const struct distinction *distinction)
{
    return WEAK + distinction->pairing->lts->label_count;
}

/* Adds to `reached`, from index `first` on, what internal steps lead to: inside a block of `level` if `inert`. */
static enum graph_status spread(struct distinction *distinction, size_t first, bool inert, uint32_t level)
{
    const struct graph_lts *lts = distinction->pairing->lts;
    struct graph_numbers *reached = &distinction->reached;
    for (size_t i = first; i < reached->count; i++)
        graph_set_bit(distinction->seen, reached->items[i]);

    for (size_t next = first; next < reached->count; next++) {
        uint32_t state = reached->items[next];
        for (uint32_t i = lts->offsets[state]; i < graph_lts_first_step(lts, state, GRAPH_TAU + 1); i++) {
            uint32_t target = lts->targets[i];
            if (graph_bit(distinction->seen, target) ||
                (inert && graph_block_at(&distinction->levels, target, level) !=
                              graph_block_at(&distinction->levels, state, level)))
                continue;
            graph_set_bit(distinction->seen, target);
            GRAPH_TRY(GRAPH_PUSH(distinction->context, *reached, target));
        }
    }

    for (size_t i = first; i < reached->count; i++)
        graph_clear_bit(distinction->seen, reached->items[i]);
    return GRAPH_OK;
}

static enum graph_status add(struct distinction *distinction, struct abilities *abilities, uint32_t action,
                             uint32_t target, uint32_t level)
{
    struct ability ability = {action, graph_block_at(&distinction->levels, target, level), target};
    return GRAPH_PUSH(distinction->context, *abilities, ability);
}

/* Under the basic bisimulations, the block's own states stand as the target of divergence. */
static enum graph_status add_divergence(struct distinction *distinction, uint32_t level, struct abilities *abilities)
{
    struct graph_numbers *reached = &distinction->reached;
    const struct graph_lts *lts = distinction->pairing->lts;
    size_t count = reached->count;
    GRAPH_TRY(GRAPH_RESERVE(distinction->context, *reached, 2 * count));
    GRAPH_TRY(
        graph_order_cycles(distinction->context, &distinction->cycles, reached->items, count, reached->items + count));

    bool cyclic = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t state = reached->items[i];
        cyclic |= (reached->items[count + i] & GRAPH_MORE) != 0;
        for (uint32_t step = lts->offsets[state]; step < graph_lts_first_step(lts, state, GRAPH_TAU + 1); step++)
            cyclic |= lts->targets[step] == state;
    }
    return cyclic ? add(distinction, abilities, diverging(distinction), reached->items[0], level) : GRAPH_OK;
}

static enum graph_status list_basic(struct distinction *distinction, uint32_t level, struct abilities *abilities)
{
    const struct graph_lts *lts = distinction->pairing->lts;
    const bool *strong = distinction->pairing->strong;
    const struct graph_numbers *reached = &distinction->reached;
    uint32_t own = graph_block_at(&distinction->levels, reached->items[0], level);
    bool has_weak = memchr(strong, false, lts->label_count);
    if (has_weak)
        GRAPH_TRY(spread(distinction, 0, true, level));

    for (size_t next = 0; next < reached->count; next++) {
        for (uint32_t i = lts->offsets[reached->items[next]]; i < lts->offsets[reached->items[next] + 1]; i++) {
            uint32_t label = graph_lts_label(lts, i);
            if (strong[label] && next == 0)
                GRAPH_TRY(add(distinction, abilities, label, lts->targets[i], level));
            if (label == GRAPH_TAU ? has_weak && graph_block_at(&distinction->levels, lts->targets[i], level) != own
                                   : !strong[label])
                GRAPH_TRY(add(distinction, abilities, WEAK + label, lts->targets[i], level));
        }
    }
    return has_weak ? add_divergence(distinction, level, abilities) : GRAPH_OK;
}

static int compare_abilities(const void *left, const void *right)
{
    const struct ability *one = left;
    const struct ability *other = right;
    uint64_t keys[] = {graph_pair(one->action, one->block), graph_pair(other->action, other->block)};
    return keys[0] != keys[1] ? (keys[0] > keys[1]) - (keys[0] < keys[1])
                              : (one->target > other->target) - (one->target < other->target);
}

static void sort_abilities(struct abilities *abilities)
{
    if (abilities->count > 1)
        qsort(abilities->items, abilities->count, sizeof *abilities->items, compare_abilities);
}

/* Each action then goes on by internal steps, from all of its targets at once. */
static enum graph_status add_trailing(struct distinction *distinction, uint32_t level, struct abilities *abilities)
{
    sort_abilities(abilities);
    for (size_t i = 0, count = abilities->count; i < count;) {
        uint32_t action = abilities->items[i].action;
        for (distinction->reached.count = 0; i < count && abilities->items[i].action == action; i++)
            GRAPH_TRY(GRAPH_PUSH(distinction->context, distinction->reached, abilities->items[i].target));

        size_t direct = distinction->reached.count;
        GRAPH_TRY(spread(distinction, 0, false, level));
        for (size_t j = direct; j < distinction->reached.count; j++)
            GRAPH_TRY(add(distinction, abilities, action, distinction->reached.items[j], level));
    }
    return GRAPH_OK;
}

static enum graph_status list_weak(struct distinction *distinction, uint32_t level, struct abilities *abilities)
{
    const struct graph_lts *lts = distinction->pairing->lts;
    bool trailing = distinction->pairing->kind != GRAPH_TAU_STAR;
    if (trailing)
        GRAPH_TRY(add(distinction, abilities, WEAK + GRAPH_TAU, distinction->reached.items[0], level));
    GRAPH_TRY(spread(distinction, 0, false, level));

    for (size_t next = 0; next < distinction->reached.count; next++) {
        uint32_t state = distinction->reached.items[next];
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            uint32_t label = graph_lts_label(lts, i);
            if (label != GRAPH_TAU || lts->targets[i] == state)
                GRAPH_TRY(add(distinction, abilities, label == GRAPH_TAU ? diverging(distinction) : WEAK + label,
                              lts->targets[i], level));
        }
    }
    return trailing ? add_trailing(distinction, level, abilities) : GRAPH_OK;
}

static enum graph_status list_abilities(struct distinction *distinction, uint32_t state, uint32_t level,
                                        struct abilities *abilities)
{
    distinction->reached.count = 0;
    GRAPH_TRY(GRAPH_PUSH(distinction->context, distinction->reached, state));
    GRAPH_TRY(
        (graph_relation_is_basic(distinction->pairing->kind) ? list_basic : list_weak)(distinction, level, abilities));
    sort_abilities(abilities);

    size_t kept = 0;
    for (size_t i = 0; i < abilities->count; i++)
        if (kept == 0 || memcmp(&abilities->items[i], &abilities->items[kept - 1], 2 * sizeof(uint32_t)) != 0)
            abilities->items[kept++] = abilities->items[i];
    abilities->count = kept;
    return GRAPH_OK;
}

static struct abilities with_action(const struct abilities *abilities, uint32_t action)
{
    size_t first = 0;
    for (size_t left = abilities->count; left > 0; left /= 2)
        first += abilities->items[first + left / 2].action < action ? (left + 1) / 2 : 0;
    size_t end = first;
    while (end < abilities->count && abilities->items[end].action == action)
        end++;
    return (struct abilities){end > first ? abilities->items + first : NULL, end - first, 0};
}

/* What one side can do and the other cannot. */
struct lead {
    const struct ability *ability;
    unsigned side;
    size_t cost; /* the formulas that it takes */
};

static struct lead choose_lead(const struct distinction *distinction, const struct abilities sides[static 2])
{
    struct lead best = {.cost = SIZE_MAX};
    for (unsigned side = 0; side < 2; side++) {
        size_t exits = graph_relation_is_basic(distinction->pairing->kind) ? with_action(&sides[!side], WEAK).count : 0;
        struct abilities rivals = {0};
        for (size_t i = 0, rival = 0; i < sides[side].count; i++) {
            const struct ability *ability = &sides[side].items[i];
            if (i == 0 || ability->action != ability[-1].action) {
                rivals = with_action(&sides[!side], ability->action);
                rival = 0;
            }
            while (rival < rivals.count && rivals.items[rival].block < ability->block)
                rival++;

            size_t cost = rivals.count + (ability->action >= WEAK ? exits + (ability->action == WEAK) : 0);
            if ((rival == rivals.count || rivals.items[rival].block != ability->block) && cost < best.cost)
                best = (struct lead){ability, side, cost};
        }
    }
    return best;
}

static enum graph_status tell(struct distinction *distinction, uint32_t one, uint32_t other, uint32_t *formula);

/* True of `state`, and false of the target of each rival, and of `also` unless that is GRAPH_NONE. */
static enum graph_status tell_all(struct distinction *distinction, uint32_t state, struct abilities rivals,
                                  uint32_t also, uint32_t *formula)
{
    struct graph_words parts = {0};
    enum graph_status status = GRAPH_OK;
    for (size_t i = 0; status == GRAPH_OK && i < rivals.count + (also != GRAPH_NONE); i++) {
        status = tell(distinction, state, i < rivals.count ? rivals.items[i].target : also, formula);
        if (status == GRAPH_OK)
            status = GRAPH_PUSH(distinction->context, parts, *formula);
    }
    *formula = graph_phrase_all(&distinction->phrases, &parts);
    graph_free(parts.items);
    return status;
}

/* The way to a weak step, or for ever, stays inside the block: the guard is false where the other state leaves it. */
static enum graph_status spell_guarded(struct distinction *distinction, const struct ability *ability, uint32_t state,
                                       const struct abilities *others, uint32_t *formula)
{
    struct graph_phrases *phrases = &distinction->phrases;
    uint32_t label = ability->action - WEAK;
    uint32_t guard = GRAPH_TRUE_PHRASE;
    uint32_t after = GRAPH_TRUE_PHRASE;
    GRAPH_TRY(tell_all(distinction, state, with_action(others, WEAK), GRAPH_NONE, &guard));
    if (ability->action == diverging(distinction)) {
        *formula = graph_phrase(phrases, guard ? "nu X . (@f and <tau>X)" : "<tau>@", &guard);
        return GRAPH_OK;
    }

    GRAPH_TRY(tell_all(distinction, ability->target, with_action(others, ability->action),
                       label == GRAPH_TAU ? state : GRAPH_NONE, &after));
    if (guard == GRAPH_TRUE_PHRASE)
        *formula = graph_phrase_diamond(phrases, label == GRAPH_TAU ? "tau*" : "tau* . @a", label, after);
    else if (label == GRAPH_TAU)
        *formula = graph_phrase(phrases, "mu X . (@f or (@f and <tau>X))", (uint32_t[]){after, guard});
    else
        *formula = graph_phrase(phrases, "mu X . (@f and (<@a>@f or <tau>X))", (uint32_t[]){guard, label, after});
    return GRAPH_OK;
}

static enum graph_status spell(struct distinction *distinction, const struct ability *ability, uint32_t state,
                               const struct abilities *others, uint32_t *formula)
{
    enum graph_relation_kind kind = distinction->pairing->kind;
    if (ability->action >= WEAK && graph_relation_is_basic(kind))
        return spell_guarded(distinction, ability, state, others, formula);

    uint32_t after = GRAPH_TRUE_PHRASE;
    GRAPH_TRY(tell_all(distinction, ability->target, with_action(others, ability->action), GRAPH_NONE, &after));
    const char *steps = ability->action < WEAK    ? "@a"
                        : ability->action == WEAK ? "tau*"
                        : kind == GRAPH_TAU_STAR  ? "tau* . @a"
                                                  : "tau* . @a . tau*";
    if (ability->action == diverging(distinction))
        *formula = graph_phrase(&distinction->phrases, after ? "nu X . (<tau*>@f and <tau>X)" : "<tau>@", &after);
    else
        *formula = graph_phrase_diamond(&distinction->phrases, steps, ability->action & ~WEAK, after);
    return GRAPH_OK;
}

static enum graph_status tell_anew(struct distinction *distinction, const uint32_t states[static 2], uint32_t level,
                                   uint32_t *formula)
{
    struct abilities sides[2] = {0};
    enum graph_status status = graph_poll(distinction->context, NULL, 0);
    for (unsigned side = 0; side < 2 && status == GRAPH_OK; side++)
        status = list_abilities(distinction, states[side], level - 1, &sides[side]);

    if (status == GRAPH_OK) {
        struct lead lead = choose_lead(distinction, sides);
        assert(lead.ability);
        status = spell(distinction, lead.ability, states[lead.side], &sides[!lead.side], formula);
        *formula = lead.side ? graph_phrase_not(&distinction->phrases, *formula) : *formula;
    }
    graph_free(sides[0].items);
    graph_free(sides[1].items);
    return status == GRAPH_OK ? distinction->phrases.status : status;
}

/* Each call goes down a level, so the recursion is no deeper than the levels are many. */
static enum graph_status tell(struct distinction *distinction, uint32_t one, uint32_t other, uint32_t *formula)
{
    const struct graph_levels *levels = &distinction->levels;
    uint32_t level = graph_parting_level(levels, one, other);
    uint32_t key[] = {graph_block_at(levels, one, level), graph_block_at(levels, other, level)};
    uint32_t pair = 0;
    GRAPH_TRY(graph_intern(distinction->context, &distinction->pairs, key, sizeof key, &pair));
    if (pair == distinction->formulas.count) {
        GRAPH_TRY(GRAPH_PUSH(distinction->context, distinction->formulas, GRAPH_TRUE_PHRASE));
        GRAPH_TRY(tell_anew(distinction, (uint32_t[]){one, other}, level, formula));
        distinction->formulas.items[pair] = *formula;
    }
    *formula = distinction->formulas.items[pair];
    return GRAPH_OK;
}

static enum graph_status run(struct distinction *distinction, uint32_t *formula)
{
    const struct graph_pairing *pairing = distinction->pairing;
    GRAPH_TRY(graph_levels_init(distinction->context, pairing, &distinction->levels));
    if (graph_parting_level(&distinction->levels, pairing->left, pairing->right) == GRAPH_NONE)
        return graph_fail_too_deep(distinction->context);
    GRAPH_TRY(GRAPH_NEW(distinction->context, distinction->seen, graph_bit_words(pairing->lts->state_count)));
    GRAPH_TRY(GRAPH_NEW(distinction->context, distinction->cycles.mark, pairing->lts->state_count));
    return tell(distinction, pairing->left, pairing->right, formula);
}

enum graph_status graph_distinguish(struct graph_context *context, const struct graph_pairing *pairing, char **formula)
{
    struct distinction distinction = {.context = context, .pairing = pairing, .cycles.lts = pairing->lts};
    distinction.phrases = (struct graph_phrases){.context = context, .labels = pairing->lts->labels};
    uint32_t found = GRAPH_TRUE_PHRASE;
    distinction.phrases.status = run(&distinction, &found);

    graph_levels_release(&distinction.levels);
    graph_interner_release(&distinction.pairs);
    graph_free(distinction.formulas.items);
    graph_free(distinction.reached.items);
    graph_free(distinction.seen);
    graph_free(distinction.cycles.mark);
    graph_free(distinction.cycles.stack.items);
    return graph_phrases_finish(&distinction.phrases, found, formula);
}
