/* Which phases of a fixpoint formula's observer cannot count steps.
 *
 * Partial-order reduction adds, drops and advances quiet steps: internal ones that change no guard. It may do so if,
 * whatever a state offers, the phases that a quiet step leads to can together do just what the phase before it can.
 * That is tried for every set of guarded letters. A win needs no quiet step to follow it.
 *
 * Whether anything at all is offered is the one guard that a quiet step may change, by leading to a deadlock. So a
 * phase must win in a deadlock just if it wins beside a quiet step, or in the deadlock after that step. */
#include "search/observer_fixpoints.h"

#define MAX_NODES 200
#define MAX_GUARDED 6
#define QUIET ((uint64_t)1 << GRAPH_TAU)

struct examiner {
    struct graph_observer *observer;
    struct graph_menu before;
    struct graph_menu after;
    struct graph_menu kept; /* what the phases after a quiet step can do together */
    bool wins_alive;        /* the last phase wins in a state that is not stuck */
};

/* Where a cycle has fixpoints of one kind only, a phase and its accepting twin are as good as each other. */
static bool covers(const struct graph_menu *menu, const struct graph_menu *other)
{
    for (size_t i = 0; i < other->options.count; i++) {
        uint64_t letters = other->options.items[i].letters;
        for (size_t j = 0; j < menu->options.count; j++)
            if (menu->options.items[j].phase / 2 == other->options.items[i].phase / 2)
                letters &= ~menu->options.items[j].letters;
        if (letters)
            return false;
    }
    return true;
}

static enum graph_status try_offer(struct examiner *examiner, uint32_t phase, uint64_t letters, bool *sound)
{
    struct graph_observer *observer = examiner->observer;
    GRAPH_TRY(graph_observe(observer, phase, 0, NULL, &examiner->before));
    bool minds_deadlock = letters == 0 && !examiner->before.wins;
    GRAPH_TRY(graph_observe(observer, phase, letters | QUIET, NULL, &examiner->before));
    if (examiner->before.wins) {
        examiner->wins_alive = true;
        *sound &= !minds_deadlock;
        return GRAPH_OK;
    }

    observer->ignores_ends &= letters != 0 || minds_deadlock;
    bool keeps_deadlock = letters != 0 || minds_deadlock;
    examiner->kept.options.count = 0;
    for (size_t i = 0; i < examiner->before.options.count; i++) {
        struct graph_option option = examiner->before.options.items[i];
        if (!(option.letters & QUIET))
            continue;

        GRAPH_TRY(graph_observe(observer, option.phase, 0, NULL, &examiner->after));
        *sound &= !(minds_deadlock && examiner->after.wins);
        keeps_deadlock |= examiner->after.wins;
        GRAPH_TRY(graph_observe(observer, option.phase, letters | QUIET, NULL, &examiner->after));
        *sound &= !examiner->after.wins;
        for (size_t j = 0; j < examiner->after.options.count; j++)
            GRAPH_TRY(graph_menu_add(observer->context, &examiner->kept, phase, examiner->after.options.items[j]));
    }
    *sound &=
        keeps_deadlock && covers(&examiner->before, &examiner->kept) && covers(&examiner->kept, &examiner->before);
    return GRAPH_OK;
}

/* The letters that the guards under a node ask about, but for the guards that ask about all. */
static uint64_t guarded_under(const struct graph_observer *observer, uint32_t number, bool side)
{
    const struct graph_branching *branching = observer->branching;
    uint64_t all = UINT64_MAX >> (GRAPH_MAX_LETTERS - observer->alphabet.occurring);
    uint64_t guarded = 0;
    for (uint32_t guard = 0; guard < branching->count; guard++) {
        if (!branching->facts[guard].guards[side] || !graph_is_below(branching, number, guard))
            continue;
        for (uint32_t part = 0; part <= guard; part++)
            if (graph_is_below(branching, guard, part) && (branching->facts[part].letters & all) != all)
                guarded |= branching->facts[part].letters & all;
    }
    return guarded;
}

static enum graph_status examine(struct examiner *examiner, uint32_t number, bool side, bool *sound)
{
    const struct graph_node_facts *facts = &examiner->observer->branching->facts[number];
    uint64_t guarded = guarded_under(examiner->observer, number, side);
    *sound = facts->pure[side] && !(facts->deep[true] && facts->deep[false]) && !(guarded & QUIET) &&
             __builtin_popcountll(guarded) <= MAX_GUARDED;
    for (uint64_t letters = guarded; *sound; letters = (letters - 1) & guarded) {
        GRAPH_TRY(try_offer(examiner, graph_node_phase(number, side), letters, sound));
        if (letters == 0)
            break;
    }
    return GRAPH_OK;
}

static enum graph_status examine_side(struct examiner *examiner, bool side)
{
    struct graph_observer *observer = examiner->observer;
    const struct graph_branching *branching = observer->branching;
    bool unsound[MAX_NODES] = {0};
    for (uint32_t number = 0; number < branching->count; number++) {
        bool sound = true;
        if (branching->facts[number].starts[side])
            GRAPH_TRY(examine(examiner, number, side, &sound));
        unsound[number] = !sound;
        bool deep = branching->facts[number].starts[side] && branching->facts[number].deep[side];
        observer->seeks_deadlock &= !examiner->wins_alive && !deep;
        observer->ignores_ends &= !deep;
    }

    for (uint32_t number = 0; number < branching->count; number++) {
        bool steady = branching->facts[number].starts[side];
        for (uint32_t other = 0; other < branching->count; other++)
            steady &= !(unsound[other] && graph_is_below(branching, number, other));
        if (!steady)
            continue;

        observer->guarded |= guarded_under(observer, number, side);
        observer->traits.items[graph_node_phase(number, side)] |= TRAIT_STEADY;
        observer->traits.items[graph_node_phase(number, side) + 1] |= TRAIT_STEADY;
    }
    return GRAPH_OK;
}

enum graph_status graph_find_steady(struct graph_observer *observer)
{
    if (observer->branching->count > MAX_NODES)
        return GRAPH_OK;

    struct examiner examiner = {.observer = observer};
    observer->seeks_deadlock = observer->ignores_ends = true;
    enum graph_status status = examine_side(&examiner, false);
    if (status == GRAPH_OK)
        status = examine_side(&examiner, true);

    graph_menu_release(&examiner.before);
    graph_menu_release(&examiner.after);
    graph_menu_release(&examiner.kept);
    return status;
}
