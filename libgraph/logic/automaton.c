/* A tableau with promises on its edges. A state is a set of obligations: formulas that the rest of the run must
 * satisfy.
 *
 * Given the letter, every action formula is true or false, and a formula unfolds into choices, each of which says what
 * is left for the next step. A choice that asks and promises no less than another is dropped. Since just one letter
 * happens at a time, few choices are left, and most states have one edge for a letter.
 *
 * After a failure, which `status` keeps, no more choices are made. */
#include "logic/automaton.h"

#include <string.h>

#define POLL_WORK 65536

static const struct graph_range impossible = {0, 0};
static const struct graph_range satisfied = {0, 1}; /* the first choice of all asks for nothing */

/* The first obligation of a set from `first` on, or SIZE_MAX. */
static size_t next_obligation(const struct graph_automaton *automaton, const uint64_t *set, size_t first)
{
    for (; first / 64 < automaton->words; first += 64 - first % 64)
        if (set[first / 64] >> first % 64)
            return first + (size_t)__builtin_ctzll(set[first / 64] >> first % 64);
    return SIZE_MAX;
}

static uint64_t *choice_at(const struct graph_automaton *automaton, size_t index)
{
    return automaton->choices.items + index * 2 * automaton->words;
}

static struct graph_range new_range(const struct graph_automaton *automaton)
{
    return (struct graph_range){(uint32_t)(automaton->choices.count / (2 * automaton->words)), 0};
}

static enum graph_status make_room(struct graph_automaton *automaton, struct graph_range range)
{
    uint64_t before = automaton->work;
    automaton->work += range.count + 1;
    if (before / POLL_WORK != automaton->work / POLL_WORK)
        GRAPH_TRY(graph_poll(automaton->context, NULL, 0));
    if (range.count > GRAPH_MAX_CHOICES || range.first > INT32_MAX ||
        (automaton->work_limit && automaton->work > automaton->work_limit))
        return graph_fail(automaton->context, GRAPH_TOO_LARGE,
                          "the automaton of the formula is too large: a state has at most %d edges for one action",
                          GRAPH_MAX_CHOICES);
    return GRAPH_RESERVE(automaton->context, automaton->choices, automaton->choices.count + 2 * automaton->words);
}

/* Drafts the union of two choices just past `range`, which is the last one. Gives NULL on failure. */
static uint64_t *draft(struct graph_automaton *automaton, struct graph_range range, uint32_t one, uint32_t other)
{
    if (automaton->status == GRAPH_OK)
        automaton->status = make_room(automaton, range);
    if (automaton->status != GRAPH_OK)
        return NULL;

    uint64_t *choice = choice_at(automaton, range.first + range.count);
    for (size_t word = 0; word < 2 * automaton->words; word++)
        choice[word] = choice_at(automaton, one)[word] | choice_at(automaton, other)[word];
    return choice;
}

static bool is_subset(const uint64_t *small, const uint64_t *large, size_t words)
{
    for (size_t word = 0; word < words; word++)
        if (small[word] & ~large[word])
            return false;
    return true;
}

/* Adds a draft to its range, which keeps only its least choices. */
static void keep(struct graph_automaton *automaton, struct graph_range *range, const uint64_t *choice)
{
    size_t words = 2 * automaton->words;
    if (!choice)
        return;
    for (uint32_t i = 0; i < range->count; i++)
        if (is_subset(choice_at(automaton, range->first + i), choice, words))
            return;

    uint32_t kept = 0;
    for (uint32_t i = 0; i <= range->count; i++) {
        const uint64_t *old = choice_at(automaton, range->first + i);
        if (old == choice || !is_subset(choice, old, words))
            memmove(choice_at(automaton, range->first + kept++), old, words * sizeof *old);
    }
    range->count = kept;
    automaton->choices.count = ((size_t)range->first + kept) * words;
}

static struct graph_range either(struct graph_automaton *automaton, struct graph_range left, struct graph_range right)
{
    if (left.count == 0 || right.count == 0)
        return left.count ? left : right;
    if (left.first == satisfied.first || right.first == satisfied.first)
        return satisfied;

    struct graph_range range = new_range(automaton);
    for (uint32_t i = 0; i < left.count + right.count; i++) {
        uint32_t index = i < left.count ? left.first + i : right.first + i - left.count;
        keep(automaton, &range, draft(automaton, range, index, index));
    }
    return range;
}

static struct graph_range both(struct graph_automaton *automaton, struct graph_range left, struct graph_range right)
{
    if (left.count == 0 || right.count == 0)
        return impossible;
    if (left.first == satisfied.first || right.first == satisfied.first)
        return left.first == satisfied.first ? right : left;

    struct graph_range range = new_range(automaton);
    for (uint32_t i = 0; i < left.count; i++)
        for (uint32_t j = 0; j < right.count; j++)
            keep(automaton, &range, draft(automaton, range, left.first + i, right.first + j));
    return range;
}

/* The one choice that leaves `node` for the next step. */
static struct graph_range later(struct graph_automaton *automaton, uint32_t node, bool promised)
{
    struct graph_range range = new_range(automaton);
    uint64_t *choice = draft(automaton, range, satisfied.first, satisfied.first);
    if (choice)
        graph_set_bit(choice, automaton->obligation_of[node]);
    if (choice && promised)
        graph_set_bit(choice + automaton->words, automaton->obligation_of[node]);
    keep(automaton, &range, choice);
    return range;
}

static struct graph_range expand(struct graph_automaton *automaton, uint32_t number, uint32_t letter);

static struct graph_range unfold(struct graph_automaton *automaton, uint32_t number, uint32_t letter)
{
    const struct graph_node *node = &automaton->formula->nodes.items[number];
    if (node->kind == NODE_NEXT)
        return later(automaton, node->left, false);

    struct graph_range left = expand(automaton, node->left, letter);
    if (node->kind == NODE_AND && left.count == 0)
        return impossible;

    struct graph_range right = expand(automaton, node->right, letter);
    if (node->kind == NODE_UNTIL)
        left = both(automaton, left, later(automaton, number, true));
    if (node->kind == NODE_RELEASE)
        left = either(automaton, left, later(automaton, number, false));
    if (node->kind == NODE_OR || node->kind == NODE_UNTIL)
        return either(automaton, right, left);
    return both(automaton, right, left);
}

/* The ways to satisfy a node on a run that starts with `letter`. */
static struct graph_range expand(struct graph_automaton *automaton, uint32_t number, uint32_t letter)
{
    const struct graph_node *node = &automaton->formula->nodes.items[number];
    if (number == NODE_FALSE || automaton->status != GRAPH_OK)
        return impossible;
    if (number == NODE_TRUE)
        return satisfied;
    if (node->kind == NODE_ACTION || node->kind == NODE_NOT_ACTION)
        return graph_satisfies(automaton->alphabet, letter, node->action) == (node->kind == NODE_ACTION) ? satisfied
                                                                                                         : impossible;

    uint64_t key = graph_pair(number, letter);
    uint32_t index = graph_interner_find(&automaton->expanded, &key, sizeof key);
    if (index != GRAPH_NONE)
        return automaton->ways.items[index];

    struct graph_range range = unfold(automaton, number, letter);
    if (automaton->status == GRAPH_OK)
        automaton->status = GRAPH_PUSH(automaton->context, automaton->ways, range);
    if (automaton->status == GRAPH_OK)
        automaton->status = graph_intern(automaton->context, &automaton->expanded, &key, sizeof key, &index);
    return range;
}

/* Drops the obligations that others renew anyway, as G F a does F a. */
static struct graph_range simplify(struct graph_automaton *automaton, struct graph_range choices)
{
    struct graph_range range = new_range(automaton);
    for (uint32_t index = choices.first; index < choices.first + choices.count; index++) {
        uint64_t *choice = draft(automaton, range, index, index);
        if (!choice)
            break;
        for (size_t obligation = 0; (obligation = next_obligation(automaton, choice, obligation)) != SIZE_MAX;
             obligation++)
            for (size_t word = 0; graph_bit(choice, obligation) && word < automaton->words; word++)
                choice[word] &= ~automaton->implied[obligation * automaton->words + word];
        keep(automaton, &range, choice);
    }
    return range;
}

static enum graph_status add_state(struct graph_automaton *automaton, const uint64_t *set, uint32_t *state)
{
    GRAPH_TRY(graph_intern(automaton->context, &automaton->states, set, automaton->words * sizeof *set, state));

    size_t rows = (size_t)graph_interner_count(&automaton->states) * automaton->alphabet->count;
    GRAPH_TRY(GRAPH_RESERVE(automaton->context, automaton->rows, rows));
    while (automaton->rows.count < rows)
        automaton->rows.items[automaton->rows.count++] = (struct graph_range){GRAPH_NONE, 0};
    return GRAPH_OK;
}

static enum graph_status add_promises(struct graph_automaton *automaton, const uint64_t *set, uint32_t *promises)
{
    return graph_intern(automaton->context, &automaton->promises, set, automaton->words * sizeof *set, promises);
}

enum graph_status graph_automaton_build(struct graph_automaton *automaton, uint32_t state, uint32_t letter)
{
    const uint64_t *set = graph_interner_key(&automaton->states, state);
    for (size_t obligation = 0; (obligation = next_obligation(automaton, set, obligation)) != SIZE_MAX; obligation++)
        expand(automaton, automaton->obligations.items[obligation], letter);

    /* The expansions are now remembered, so the choices from here on are scratch. */
    size_t remembered = automaton->choices.count;
    struct graph_range range = satisfied;
    for (size_t obligation = 0; (obligation = next_obligation(automaton, set, obligation)) != SIZE_MAX; obligation++)
        range = both(automaton, range, expand(automaton, automaton->obligations.items[obligation], letter));
    range = simplify(automaton, range);
    GRAPH_TRY(automaton->status);
    if (automaton->edges.count > INT32_MAX)
        return graph_fail(automaton->context, GRAPH_TOO_LARGE, "the automaton of the formula has too many edges");

    struct graph_range row = {(uint32_t)automaton->edges.count, range.count};
    for (uint32_t index = range.first; index < range.first + range.count; index++) {
        struct graph_edge edge = {0};
        GRAPH_TRY(add_state(automaton, choice_at(automaton, index), &edge.target));
        GRAPH_TRY(add_promises(automaton, choice_at(automaton, index) + automaton->words, &edge.promises));
        GRAPH_TRY(GRAPH_PUSH(automaton->context, automaton->edges, edge));
    }
    automaton->rows.items[(size_t)state * automaton->alphabet->count + letter] = row;
    automaton->choices.count = remembered;
    return GRAPH_OK;
}

enum graph_status graph_automaton_meet(struct graph_automaton *automaton, uint32_t *promises, uint32_t other)
{
    if (*promises == other || *promises == GRAPH_NO_PROMISE || other == GRAPH_EVERY_PROMISE)
        return GRAPH_OK;
    if (*promises == GRAPH_EVERY_PROMISE || other == GRAPH_NO_PROMISE) {
        *promises = other;
        return GRAPH_OK;
    }

    uint64_t *common = draft(automaton, new_range(automaton), satisfied.first, satisfied.first);
    if (!common)
        return automaton->status;
    const uint64_t *left = graph_interner_key(&automaton->promises, *promises);
    const uint64_t *right = graph_interner_key(&automaton->promises, other);
    for (size_t word = 0; word < automaton->words; word++)
        common[word] = left[word] & right[word];
    return add_promises(automaton, common, promises);
}

/* Numbers the nodes under the roots that a step can leave for the next. */
static enum graph_status number_obligations(struct graph_automaton *automaton, const uint32_t roots[2])
{
    enum {
        REACHED = 1,
        LEFT_OVER = 2
    };
    const struct graph_formula *formula = automaton->formula;
    GRAPH_TRY(GRAPH_NEW(automaton->context, automaton->obligation_of, formula->nodes.count));

    /* An entry holds these marks until the sweep comes to it. */
    uint32_t *marks = automaton->obligation_of;
    marks[roots[0]] = marks[roots[1]] = REACHED | LEFT_OVER;
    for (uint32_t number = (uint32_t)formula->nodes.count; number-- > 0;) {
        const struct graph_node *node = &formula->nodes.items[number];
        uint32_t mark = marks[number];
        if (mark) {
            marks[node->left] |= node->kind == NODE_NEXT ? REACHED | LEFT_OVER : REACHED;
            marks[node->right] |= REACHED;
        }

        automaton->obligation_of[number] = GRAPH_NONE;
        if (mark & LEFT_OVER || (mark && (node->kind == NODE_UNTIL || node->kind == NODE_RELEASE))) {
            automaton->obligation_of[number] = (uint32_t)automaton->obligations.count;
            GRAPH_TRY(GRAPH_PUSH(automaton->context, automaton->obligations, number));
        }
    }
    automaton->words = graph_bit_words(automaton->obligations.count);
    return GRAPH_OK;
}

/* Adds the obligations that are unfolded whenever `number` is. `seen` holds `stamp` for the nodes that were visited. */
static void collect_implied(const struct graph_automaton *automaton, uint32_t number, uint32_t *seen, uint32_t stamp)
{
    const struct graph_node *node = &automaton->formula->nodes.items[number];
    if (seen[number] == stamp)
        return;
    seen[number] = stamp;

    if (automaton->obligation_of[number] != GRAPH_NONE)
        graph_set_bit(automaton->implied + automaton->obligation_of[stamp] * automaton->words,
                      automaton->obligation_of[number]);
    if (node->kind == NODE_AND)
        collect_implied(automaton, node->left, seen, stamp);
    if (node->kind == NODE_AND || node->kind == NODE_RELEASE)
        collect_implied(automaton, node->right, seen, stamp);
}

static enum graph_status find_implied(struct graph_automaton *automaton)
{
    uint32_t *seen = NULL;
    GRAPH_TRY(GRAPH_NEW(automaton->context, automaton->implied, automaton->obligations.count * automaton->words));
    GRAPH_TRY(GRAPH_NEW(automaton->context, seen, automaton->formula->nodes.count));
    for (size_t obligation = 0; obligation < automaton->obligations.count; obligation++) {
        uint32_t number = automaton->obligations.items[obligation];
        const struct graph_node *node = &automaton->formula->nodes.items[number];
        if (node->kind == NODE_RELEASE)
            collect_implied(automaton, node->right, seen, number);
    }
    graph_free(seen);
    return GRAPH_OK;
}

enum graph_status graph_automaton_init(struct graph_context *context, const struct graph_formula *formula,
                                       const struct graph_alphabet *alphabet, const uint32_t roots[2],
                                       struct graph_automaton *automaton)
{
    *automaton = (struct graph_automaton){.context = context, .formula = formula, .alphabet = alphabet};
    GRAPH_TRY(number_obligations(automaton, roots));
    GRAPH_TRY(find_implied(automaton));

    uint32_t none = 0;
    GRAPH_TRY(GRAPH_NEW(context, automaton->choices.items, 2 * automaton->words));
    automaton->choices.count = automaton->choices.capacity = 2 * automaton->words;
    GRAPH_TRY(add_promises(automaton, choice_at(automaton, satisfied.first), &none));

    for (size_t i = 0; i < 2; i++) {
        struct graph_range range = later(automaton, roots[i], false);
        GRAPH_TRY(automaton->status);
        GRAPH_TRY(add_state(automaton, choice_at(automaton, range.first), &automaton->initial[i]));
    }
    return GRAPH_OK;
}

void graph_automaton_release(struct graph_automaton *automaton)
{
    graph_interner_release(&automaton->states);
    graph_interner_release(&automaton->promises);
    graph_free(automaton->rows.items);
    graph_free(automaton->edges.items);
    graph_free(automaton->obligation_of);
    graph_free(automaton->obligations.items);
    graph_free(automaton->implied);
    graph_free(automaton->choices.items);
    graph_interner_release(&automaton->expanded);
    graph_free(automaton->ways.items);
}
