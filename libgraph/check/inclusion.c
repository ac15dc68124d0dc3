/* Inclusion of traces and failures, on the fly with antichains.
 *
 * A pair is a state that the left side reaches by some trace, and the set of those that the right side does. A pair
 * need not be visited if one with the same state and a subset was, since that fails no later; nor if the state is in
 * the set. The search is breadth first in the actions, so the first failure has a shortest trace.
 *
 * Where internal steps count, a search that grows long is tried within horizons first. A pair cannot fail before the
 * horizon if a member of its set is bisimilar to its state for all the steps that are left. */
#include "check/relate.h"

#include "base/bits.h"
#include "check/levels.h"
#include "reduce/subsets.h"

#define POLL_PAIRS 1024
#define SIMULATION_SLACK 3 /* once a horizon this far out shows no excess, there may well be none */
#define LONGEST_CHAIN 64   /* of the pairs of one state that a new one is held against; equal ones are always found */
#define SCANS_BEFORE_INDEX 4

struct pair {
    uint32_t state;
    uint32_t set;
    uint32_t from;
    uint32_t transition;
    uint32_t older; /* the pair before it with the same state, plus one */
    uint32_t probe; /* a member of the set, by which most tests for inclusion end early */
};

/* Many pairs in a row may have one large set. Its members are then sorted by what is asked of them. */
struct index {
    uint64_t key;
    size_t asked; /* in a row, with that key */
    struct graph_words words;
};

struct inclusion {
    struct graph_context *context;
    const struct graph_lts *lts;
    bool refusals;
    bool divergences;
    struct graph_subsets subsets;
    GRAPH_VECTOR(struct pair) pairs;
    struct graph_interner seen; /* states and sets */
    uint32_t *latest;           /* by state: its last pair, plus one */
    uint64_t *marked;           /* the set of the pair that is being added */
    struct graph_excess *excess;
    struct graph_levels levels;
    size_t horizon; /* in steps, of which a refusal takes one; SIZE_MAX for none */
    size_t depth;   /* the actions before the pairs that are being added */
    struct index by_block;
    struct index by_offer; /* graph_pair(the first label plus one, or 0 for none; a stable member) */
    uint32_t last_set;     /* that was searched for a divergence, plus one */
    bool last_diverges;
};

static bool is_worth_indexing(struct index *index, uint64_t key)
{
    if (index->key != key)
        index->asked = index->words.count = 0;
    index->key = key;
    return ++index->asked > SCANS_BEFORE_INDEX;
}

/* The place of the first member that is not below `state`. */
static size_t place_of(const uint32_t *members, size_t count, uint32_t state)
{
    size_t first = 0;
    for (; count > 0; count /= 2)
        first += members[first + count / 2] < state ? (count + 1) / 2 : 0;
    return first;
}

static bool is_marked(const struct inclusion *inclusion, uint32_t set)
{
    size_t count = 0;
    const uint32_t *members = graph_subsets_members(&inclusion->subsets, set, &count);
    while (count > 0 && graph_bit(inclusion->marked, members[count - 1]))
        count--;
    return count == 0;
}

/* Whether the pair `other`, less one, or one that is older has a subset of the members. */
static bool is_covered(struct inclusion *inclusion, uint32_t other, const uint32_t *members, size_t count)
{
    bool covered = false;
    if (!other)
        return false;
    for (size_t i = 0; i < count; i++)
        graph_set_bit(inclusion->marked, members[i]);
    for (uint32_t tried = 0; other && !covered && tried < LONGEST_CHAIN; tried++) {
        const struct pair *pair = &inclusion->pairs.items[other - 1];
        covered = graph_bit(inclusion->marked, pair->probe) && is_marked(inclusion, pair->set);
        other = pair->older;
    }
    for (size_t i = 0; i < count; i++)
        inclusion->marked[members[i] / 64] = 0;
    return covered;
}

/* Whether a member is bisimilar to the state for all the steps that are left. */
static enum graph_status find_twin(struct inclusion *inclusion, struct pair pair, bool *found)
{
    const struct graph_levels *levels = &inclusion->levels;
    if (inclusion->horizon - inclusion->depth > levels->last)
        return GRAPH_OK;

    size_t count = 0;
    const uint32_t *members = graph_subsets_members(&inclusion->subsets, pair.set, &count);
    uint32_t left = (uint32_t)(inclusion->horizon - inclusion->depth);
    uint32_t block = graph_block_at(levels, pair.state, left);
    if (!is_worth_indexing(&inclusion->by_block, graph_pair(pair.set, left))) {
        while (count > 0 && !*found)
            *found = graph_block_at(levels, members[--count], left) == block;
        return GRAPH_OK;
    }

    struct graph_words *blocks = &inclusion->by_block.words;
    if (blocks->count == 0) {
        for (size_t i = 0; i < count; i++)
            GRAPH_TRY(GRAPH_PUSH(inclusion->context, *blocks, graph_block_at(levels, members[i], left)));
        graph_sort(blocks->items, count);
    }
    *found = graph_sorted_holds(blocks->items, count, block);
    return GRAPH_OK;
}

static enum graph_status add_pair(struct inclusion *inclusion, struct pair pair)
{
    size_t count = 0;
    const uint32_t *members = graph_subsets_members(&inclusion->subsets, pair.set, &count);
    size_t place = place_of(members, count, pair.state);
    bool safe = place < count && members[place] == pair.state;
    if (!safe)
        GRAPH_TRY(find_twin(inclusion, pair, &safe));
    if (safe)
        return GRAPH_OK;

    uint32_t known = graph_interner_count(&inclusion->seen);
    uint32_t number = 0;
    GRAPH_TRY(graph_intern(inclusion->context, &inclusion->seen, &pair, 2 * sizeof(uint32_t), &number));
    if (number < known)
        return GRAPH_OK;

    pair.older = inclusion->latest[pair.state];
    pair.probe = members[count / 2];
    if (is_covered(inclusion, pair.older, members, count))
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_PUSH(inclusion->context, inclusion->pairs, pair));
    inclusion->latest[pair.state] = (uint32_t)inclusion->pairs.count;
    return inclusion->pairs.count % POLL_PAIRS
               ? GRAPH_OK
               : graph_poll(inclusion->context, "comparing, pairs", inclusion->pairs.count);
}

/* The run to a pair, and then `last` unless that is GRAPH_NONE. */
static enum graph_status report(struct inclusion *inclusion, uint32_t pair, uint32_t last,
                                enum graph_difference_kind kind)
{
    struct graph_excess *excess = inclusion->excess;
    struct graph_numbers *transitions = &excess->run.transitions;
    size_t count = 0;
    for (uint32_t before = pair; before != 0; before = inclusion->pairs.items[before].from)
        count++;
    GRAPH_TRY(GRAPH_RESERVE(inclusion->context, *transitions, count + 1));

    excess->kind = kind;
    excess->run.cycle = count;
    excess->run.ending = kind == GRAPH_DIFFERS_IN_DIVERGENCE ? GRAPH_ENDS_IN_CYCLE : GRAPH_ENDS_OPEN;
    transitions->items[count] = last;
    transitions->count = count + (last != GRAPH_NONE);
    for (; pair != 0; pair = inclusion->pairs.items[pair].from)
        transitions->items[--count] = inclusion->pairs.items[pair].transition;

    for (size_t i = 0; i < transitions->count; i++)
        excess->actions +=
            !inclusion->subsets.weak || graph_lts_label(inclusion->lts, transitions->items[i]) != GRAPH_TAU;
    return GRAPH_OK;
}

/* The state's internal loop, or GRAPH_NONE. A quotient has no other internal cycle. */
static uint32_t loop_of(const struct graph_lts *lts, uint32_t state)
{
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1] && graph_lts_label(lts, i) == GRAPH_TAU; i++)
        if (lts->targets[i] == state)
            return i;
    return GRAPH_NONE;
}

static bool is_stable(const struct inclusion *inclusion, uint32_t state)
{
    const struct graph_lts *lts = inclusion->lts;
    return !inclusion->subsets.weak || lts->offsets[state] == lts->offsets[state + 1] ||
           graph_lts_label(lts, lts->offsets[state]) != GRAPH_TAU;
}

/* The first label that `other` offers and `state` refuses, or GRAPH_NONE. */
static uint32_t first_refused(const struct graph_lts *lts, uint32_t state, uint32_t other)
{
    uint32_t own = lts->offsets[state];
    for (uint32_t i = lts->offsets[other]; i < lts->offsets[other + 1]; i++) {
        uint32_t label = graph_lts_label(lts, i);
        while (own < lts->offsets[state + 1] && graph_lts_label(lts, own) < label)
            own++;
        if (own == lts->offsets[state + 1] || graph_lts_label(lts, own) != label)
            return label;
    }
    return GRAPH_NONE;
}

static enum graph_status index_offers(struct inclusion *inclusion, const uint32_t *members, size_t count)
{
    const struct graph_lts *lts = inclusion->lts;
    struct graph_words *offers = &inclusion->by_offer.words;
    for (const uint32_t *member = members; member < members + count; member++) {
        uint32_t first = lts->offsets[*member];
        uint32_t offer = first < lts->offsets[*member + 1] ? graph_lts_label(lts, first) + 1 : 0;
        if (is_stable(inclusion, *member))
            GRAPH_TRY(GRAPH_PUSH(inclusion->context, *offers, graph_pair(offer, *member)));
    }
    graph_sort(offers->items, offers->count);
    return GRAPH_OK;
}

/* Whether one of the members with that first offer refuses all that the state does. */
static bool has_refuser(const struct inclusion *inclusion, uint32_t state, uint32_t offer)
{
    const struct graph_words *offers = &inclusion->by_offer.words;
    for (size_t i = graph_words_below(offers->items, offers->count, graph_pair(offer, 0));
         i < offers->count && graph_pair_high(offers->items[i]) == offer; i++)
        if (first_refused(inclusion->lts, state, graph_pair_low(offers->items[i])) == GRAPH_NONE)
            return true;
    return false;
}

static bool is_refused_by_index(const struct inclusion *inclusion, uint32_t state)
{
    const struct graph_lts *lts = inclusion->lts;
    bool found = has_refuser(inclusion, state, 0);
    for (uint32_t i = lts->offsets[state]; !found && i < lts->offsets[state + 1]; i++)
        if (i == lts->offsets[state] || graph_lts_label(lts, i) != graph_lts_label(lts, i - 1))
            found = has_refuser(inclusion, state, graph_lts_label(lts, i) + 1);
    return found;
}

static enum graph_status check_refusals(struct inclusion *inclusion, uint32_t index)
{
    struct pair pair = inclusion->pairs.items[index];
    size_t count = 0;
    const uint32_t *members = graph_subsets_members(&inclusion->subsets, pair.set, &count);
    if (is_worth_indexing(&inclusion->by_offer, pair.set)) {
        if (inclusion->by_offer.words.count == 0)
            GRAPH_TRY(index_offers(inclusion, members, count));
        if (is_refused_by_index(inclusion, pair.state))
            return GRAPH_OK;
    }
    for (size_t i = 0; i < count; i++)
        if (is_stable(inclusion, members[i]) && first_refused(inclusion->lts, pair.state, members[i]) == GRAPH_NONE)
            return GRAPH_OK;

    for (size_t i = 0; i < count; i++)
        if (is_stable(inclusion, members[i]))
            GRAPH_TRY(GRAPH_PUSH(inclusion->context, inclusion->excess->refused,
                                 first_refused(inclusion->lts, pair.state, members[i])));
    return report(inclusion, index, GRAPH_NONE, GRAPH_DIFFERS_IN_REFUSAL);
}

/* After a divergence, the right side allows anything. */
static bool allows_all(struct inclusion *inclusion, uint32_t set)
{
    if (!inclusion->divergences || inclusion->last_set == set + 1)
        return inclusion->last_diverges;

    size_t count = 0;
    const uint32_t *members = graph_subsets_members(&inclusion->subsets, set, &count);
    while (count > 0 && loop_of(inclusion->lts, members[count - 1]) == GRAPH_NONE)
        count--;
    inclusion->last_set = set + 1;
    inclusion->last_diverges = count > 0;
    return inclusion->last_diverges;
}

/* All that takes no action: the checks on the pair itself, and its internal steps. */
static enum graph_status visit(struct inclusion *inclusion, uint32_t index)
{
    const struct graph_lts *lts = inclusion->lts;
    struct pair pair = inclusion->pairs.items[index];
    if (allows_all(inclusion, pair.set))
        return GRAPH_OK;
    if (inclusion->divergences && loop_of(lts, pair.state) != GRAPH_NONE)
        return report(inclusion, index, loop_of(lts, pair.state), GRAPH_DIFFERS_IN_DIVERGENCE);
    if (is_stable(inclusion, pair.state))
        return inclusion->refusals ? check_refusals(inclusion, index) : GRAPH_OK;

    for (uint32_t i = lts->offsets[pair.state];
         i < lts->offsets[pair.state + 1] && graph_lts_label(lts, i) == GRAPH_TAU; i++)
        GRAPH_TRY(add_pair(inclusion, (struct pair){lts->targets[i], pair.set, index, i, 0, 0}));
    return GRAPH_OK;
}

static enum graph_status take_actions(struct inclusion *inclusion, uint32_t index)
{
    const struct graph_lts *lts = inclusion->lts;
    struct pair pair = inclusion->pairs.items[index];
    struct graph_subset_row row;
    if (allows_all(inclusion, pair.set))
        return GRAPH_OK;
    GRAPH_TRY(graph_subsets_row(&inclusion->subsets, pair.set, &row));

    const uint64_t *moves = inclusion->subsets.moves.items;
    size_t move = row.first;
    for (uint32_t i = lts->offsets[pair.state]; i < lts->offsets[pair.state + 1]; i++) {
        uint32_t label = graph_lts_label(lts, i);
        if (inclusion->subsets.weak && label == GRAPH_TAU)
            continue;
        if (move < row.first + row.count && graph_pair_high(moves[move]) < label)
            move += graph_words_below(moves + move, row.first + row.count - move, graph_pair(label, 0));
        if (move == row.first + row.count || graph_pair_high(moves[move]) != label)
            return report(inclusion, index, i, GRAPH_DIFFERS_IN_TRACE);
        GRAPH_TRY(add_pair(inclusion, (struct pair){lts->targets[i], graph_pair_low(moves[move]), index, i, 0, 0}));
    }
    return GRAPH_OK;
}

/* Gives up, with `done` false, once it has more pairs than `most`. */
static enum graph_status search(struct inclusion *inclusion, const struct graph_pairing *pairing, size_t most,
                                bool *done)
{
    struct pair first = {.state = pairing->left};
    memset(inclusion->latest, 0, pairing->lts->state_count * sizeof *inclusion->latest);
    graph_interner_clear(&inclusion->seen);
    inclusion->pairs.count = inclusion->depth = 0;
    GRAPH_TRY(graph_subsets_start(&inclusion->subsets, pairing->right, &first.set));
    GRAPH_TRY(add_pair(inclusion, first));

    const enum graph_difference_kind *found = &inclusion->excess->kind;
    for (uint32_t level = 0, end = 0;
         level < inclusion->pairs.count && !*found && ++inclusion->depth != pairing->fewer_than; level = end) {
        if (inclusion->pairs.count > most)
            return GRAPH_OK;
        for (; end < inclusion->pairs.count && !*found; end++)
            GRAPH_TRY(visit(inclusion, end));
        for (uint32_t index = level; index < end && !*found; index++)
            GRAPH_TRY(take_actions(inclusion, index));
    }
    *done = *found || inclusion->horizon >= pairing->fewer_than - 1;
    return GRAPH_OK;
}

/* Simulation implies the inclusion, and needs no sets. Running out of room for it settles nothing. */
static enum graph_status try_simulation(const struct inclusion *inclusion, struct graph_pairing pairing, bool *done)
{
    pairing.kind = inclusion->refusals ? GRAPH_READY_SIMULATION : GRAPH_SIMULATION;
    enum graph_status status = graph_simulates(inclusion->context, &pairing, done, NULL);
    return graph_lacks_room(status) ? GRAPH_OK : status;
}

/* No excess is shorter than the level at which the two states part. */
static enum graph_status decide(struct inclusion *inclusion, const struct graph_pairing *pairing)
{
    bool done = false;
    uint32_t states = pairing->lts->state_count;
    GRAPH_TRY(GRAPH_NEW(inclusion->context, inclusion->latest, states));
    GRAPH_TRY(GRAPH_NEW(inclusion->context, inclusion->marked, graph_bit_words(states)));
    GRAPH_TRY(search(inclusion, pairing, inclusion->subsets.weak ? SIZE_MAX : states / 16, &done));
    if (!done)
        GRAPH_TRY(graph_levels_init_strong(inclusion->context, *pairing, &inclusion->levels));

    for (size_t slack = 0; !done; slack = 2 * slack + 1) {
        size_t horizon = slack < inclusion->levels.last ? inclusion->levels.last + slack : SIZE_MAX;
        inclusion->horizon = pairing->fewer_than && horizon >= pairing->fewer_than ? pairing->fewer_than - 1 : horizon;
        GRAPH_TRY(search(inclusion, pairing, SIZE_MAX, &done));
        if (!done && slack == SIMULATION_SLACK && !pairing->fewer_than)
            GRAPH_TRY(try_simulation(inclusion, *pairing, &done));
    }
    return GRAPH_OK;
}

enum graph_status graph_find_excess(struct graph_context *context, const struct graph_pairing *pairing,
                                    struct graph_excess *excess)
{
    struct inclusion inclusion = {
        .context = context,
        .lts = pairing->lts,
        .refusals = pairing->kind >= GRAPH_FAILURES,
        .divergences = pairing->kind == GRAPH_FAILURES_DIVERGENCE,
        .subsets = {.context = context, .lts = pairing->lts, .weak = !pairing->strong[GRAPH_TAU]},
        .excess = excess,
        .horizon = SIZE_MAX,
    };
    enum graph_status status = decide(&inclusion, pairing);
    graph_levels_release(&inclusion.levels);
    graph_subsets_release(&inclusion.subsets);
    graph_interner_release(&inclusion.seen);
    GRAPH_FREE_ALL(inclusion.pairs.items, inclusion.latest, inclusion.marked, inclusion.by_block.words.items,
                   inclusion.by_offer.words.items);
    return status;
}

void graph_excess_release(struct graph_excess *excess)
{
    graph_free(excess->run.transitions.items);
    graph_free(excess->refused.items);
    *excess = (struct graph_excess){0};
}
