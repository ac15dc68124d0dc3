/* The observer of an LTL formula seeks a run that the automaton of its negation accepts.
 *
 * It waits for each promise and each assumption of fairness in turn, and accepts when it has been through them all. It
 * passes a strong assumption when the action is taken, or else by guessing that the action is never offered again. */
#include "search/observer.h"

#define MAX_ASSUMPTIONS 64
#define MAX_STAGES (1U << 22)

/* A phase is twice the number of a stage, plus one if it is accepting. */
struct stage {
    uint32_t state;   /* of the automaton */
    uint32_t awaited; /* an obligation, or past those an assumption */
    uint64_t shunned; /* the strong assumptions that must not be offered any more */
};

/* The last menu of a stage. */
struct memo {
    bool known;
    uint64_t offered;
    struct graph_menu menu;
};

struct graph_linear {
    struct graph_automaton automaton;
    struct graph_interner stages;
    GRAPH_VECTOR(struct memo) memos;
    bool interruptible;
    bool *renewable;    /* by node: it is a release, or under one */
    size_t assumptions; /* but for those that no letter satisfies */
    uint64_t assumed[MAX_ASSUMPTIONS];
    uint64_t strong;
    uint64_t any_assumed;
};

/* An obligation that no release renews is put off for a finite time only, so no accepting cycle has it. */
static uint8_t traits_of(const struct graph_observer *observer, uint32_t state)
{
    const struct graph_linear *linear = observer->linear;
    const struct graph_numbers *obligations = &linear->automaton.obligations;
    const uint64_t *set = graph_interner_key(&linear->automaton.states, state);
    bool deep = true;
    bool empty = true;
    for (size_t i = 0; i < obligations->count; i++) {
        empty &= !graph_bit(set, i);
        deep &= !graph_bit(set, i) || linear->renewable[obligations->items[i]];
    }
    if (empty && observer->can_win)
        return TRAIT_SETTLED;
    return (uint8_t)((deep ? TRAIT_DEEP : 0) | (linear->interruptible ? TRAIT_STEADY : 0));
}

static enum graph_status number_stage(struct graph_observer *observer, struct stage stage, uint32_t *phase)
{
    struct graph_linear *linear = observer->linear;
    uint32_t number = 0;
    GRAPH_TRY(graph_intern(observer->context, &linear->stages, &stage, sizeof stage, &number));
    *phase = 2 * number;
    if (number < linear->memos.count)
        return GRAPH_OK;
    if (number >= MAX_STAGES)
        return graph_fail(observer->context, GRAPH_TOO_LARGE, "the automaton of the formula has too many states");

    uint8_t traits = traits_of(observer, stage.state);
    GRAPH_TRY(GRAPH_PUSH(observer->context, observer->traits, traits));
    GRAPH_TRY(GRAPH_PUSH(observer->context, observer->traits, traits));
    return GRAPH_PUSH(observer->context, linear->memos, (struct memo){0});
}

struct turn {
    struct graph_observer *observer;
    uint32_t phase;
    uint64_t offered;
    uint64_t letter; /* as a set */
    struct graph_menu *menu;
};

static enum graph_status add_option(const struct turn *turn, struct stage stage, bool accepting)
{
    uint32_t phase = 0;
    GRAPH_TRY(number_stage(turn->observer, stage, &phase));
    return graph_menu_add(turn->observer->context, turn->menu, turn->phase,
                          (struct graph_option){.letters = turn->letter, .phase = phase + accepting});
}

static enum graph_status follow_edge(const struct turn *turn, struct stage stage, struct graph_edge edge)
{
    const struct graph_observer *observer = turn->observer;
    const struct graph_linear *linear = observer->linear;
    if (!(traits_of(observer, edge.target) & TRAIT_DEEP))
        return add_option(turn, (struct stage){.state = edge.target}, false);

    size_t obligations = linear->automaton.obligations.count;
    const uint64_t *promises = graph_interner_key(&linear->automaton.promises, edge.promises);
    for (stage.state = edge.target; stage.awaited < obligations; stage.awaited++)
        if (graph_bit(promises, stage.awaited))
            return add_option(turn, stage, false);

    for (; stage.awaited < obligations + linear->assumptions; stage.awaited++) {
        size_t index = stage.awaited - obligations;
        uint64_t letters = linear->assumed[index] & turn->offered;
        if (letters & turn->letter || stage.shunned >> index & 1)
            continue;
        if (letters)
            return add_option(turn, stage, false);
        if (linear->strong >> index & 1) {
            GRAPH_TRY(add_option(turn, stage, false));
            stage.shunned |= (uint64_t)1 << index;
        }
    }
    stage.awaited = 0;
    return add_option(turn, stage, true);
}

static enum graph_status fill(struct graph_observer *observer, uint32_t phase, uint64_t offered,
                              struct graph_menu *menu)
{
    struct graph_linear *linear = observer->linear;
    struct stage stage = *(const struct stage *)graph_interner_key(&linear->stages, phase / 2);
    for (size_t index = 0; index < linear->assumptions; index++)
        if (stage.shunned >> index & 1 && linear->assumed[index] & offered)
            return GRAPH_OK;

    for (uint32_t letter = 0; letter < observer->alphabet.count; letter++) {
        struct turn turn = {observer, phase, offered, (uint64_t)1 << letter, menu};
        struct graph_range edges;
        GRAPH_TRY(graph_automaton_edges(&linear->automaton, stage.state, letter, &edges));
        for (uint32_t edge = edges.first; edge < edges.first + edges.count; edge++)
            GRAPH_TRY(follow_edge(&turn, stage, linear->automaton.edges.items[edge]));
    }
    return GRAPH_OK;
}

static enum graph_status copy_options(struct graph_context *context, const struct graph_menu *from,
                                      struct graph_menu *to)
{
    GRAPH_TRY(GRAPH_RESERVE(context, to->options, from->options.count));
    for (to->options.count = 0; to->options.count < from->options.count; to->options.count++)
        to->options.items[to->options.count] = from->options.items[to->options.count];
    return GRAPH_OK;
}

enum graph_status graph_linear_observe(struct graph_observer *observer, uint32_t phase, uint64_t offered,
                                       struct graph_menu *menu)
{
    struct graph_linear *linear = observer->linear;
    struct memo *memo = &linear->memos.items[phase / 2];
    offered &= linear->any_assumed;
    if (memo->known && memo->offered == offered)
        return copy_options(observer->context, &memo->menu, menu);

    GRAPH_TRY(fill(observer, phase, offered, menu));
    memo = &linear->memos.items[phase / 2];
    memo->known = true;
    memo->offered = offered;
    return copy_options(observer->context, menu, &memo->menu);
}

static enum graph_status find_renewable(struct graph_observer *observer)
{
    const struct graph_formula *formula = observer->formula;
    bool *reached = NULL;
    GRAPH_TRY(GRAPH_NEW(observer->context, observer->linear->renewable, formula->nodes.count));
    GRAPH_TRY(GRAPH_NEW(observer->context, reached, formula->nodes.count));

    bool *renewable = observer->linear->renewable;
    reached[formula->negation] = true;
    for (size_t number = formula->nodes.count; number-- > 0;) {
        const struct graph_node *node = &formula->nodes.items[number];
        if (!reached[number])
            continue;
        renewable[number] |= node->kind == NODE_RELEASE;
        reached[node->left] = reached[node->right] = true;
        renewable[node->left] |= renewable[number];
        renewable[node->right] |= renewable[number];
    }
    graph_free(reached);
    return GRAPH_OK;
}

enum graph_status graph_linear_init(struct graph_observer *observer, bool interruptible, uint64_t work)
{
    const struct graph_formula *formula = observer->formula;
    GRAPH_TRY(GRAPH_NEW(observer->context, observer->linear, 1));
    struct graph_linear *linear = observer->linear;
    for (size_t index = 0; index < formula->fairness.count; index++) {
        uint64_t letters = graph_observer_letters(observer, formula->fairness.items[index].action);
        if (!letters)
            continue;
        if (linear->assumptions == MAX_ASSUMPTIONS) {
            observer->obstacle = "the formula has too many assumptions of fairness";
            return GRAPH_OK;
        }
        linear->strong |= (uint64_t)formula->fairness.items[index].strong << linear->assumptions;
        linear->assumed[linear->assumptions++] = letters;
        linear->any_assumed |= letters;
    }
    linear->interruptible = interruptible && formula->fairness.count == 0;
    observer->sought = GRAPH_FALSE;
    observer->can_win = observer->can_idle && formula->fairness.count == 0;

    GRAPH_TRY(find_renewable(observer));
    GRAPH_TRY(graph_automaton_init(observer->context, formula, &observer->alphabet,
                                   (uint32_t[]){formula->negation, formula->negation}, &linear->automaton));
    linear->automaton.work_limit = work;
    return number_stage(observer, (struct stage){.state = linear->automaton.initial[0]}, &observer->initial);
}

bool graph_linear_is_spent(const struct graph_linear *linear)
{
    return linear && linear->automaton.work > linear->automaton.work_limit;
}

void graph_linear_free(struct graph_linear *linear)
{
    if (!linear)
        return;
    for (size_t i = 0; i < linear->memos.count; i++)
        graph_menu_release(&linear->memos.items[i].menu);
    graph_free(linear->memos.items);
    graph_free(linear->renewable);
    graph_interner_release(&linear->stages);
    graph_automaton_release(&linear->automaton);
    graph_free(linear);
}
