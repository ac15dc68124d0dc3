/* One side of a fixpoint formula's game can be searched like an automaton, while the other has no real choice.
 *
 * Where the other side chooses between two operands, one of them must lie on no cycle through that choice. That one is
 * a guard: its value is read off the state if it is local, and is otherwise a question for a search of its own. So is a
 * part that only the other side can play. This covers all of CTL. An endless play is won if it passes a favourable
 * fixpoint again and again, so on each cycle those must be the outer ones. */
#include "search/observer_fixpoints.h"

#define MAX_NODES 1024

static bool on_one_cycle(const struct graph_branching *branching, uint32_t one, uint32_t other)
{
    return graph_is_below(branching, one, other) && graph_is_below(branching, other, one);
}

/* Which operand of an opposed junction is its guard. Of two local ones, a step is kept for the run. */
static bool guards_on_left(const struct graph_branching *branching, uint32_t number, bool side)
{
    const struct graph_node *node = &branching->nodes[number];
    if (graph_is_below(branching, node->left, number) || graph_is_below(branching, node->right, number))
        return !graph_is_below(branching, node->left, number);
    if (!branching->facts[node->right].local)
        return true;
    return branching->facts[node->left].local && !graph_opposes(&branching->nodes[node->right], side);
}

static void evaluate_local(struct graph_branching *branching, uint64_t offered)
{
    struct graph_node_facts *facts = branching->facts;
    branching->offered = offered;
    facts[NODE_TRUE].value = true;
    for (uint32_t number = NODE_FALSE + 1; number < branching->count; number++) {
        const struct graph_node *node = &branching->nodes[number];
        if (!facts[number].local)
            continue;

        bool left = facts[node->left].value;
        bool right = facts[node->right].value;
        if (graph_is_junction(node))
            facts[number].value = node->kind == NODE_AND ? left && right : left || right;
        else
            facts[number].value = facts[number].letters & offered ? left : node->kind == NODE_BOX;
    }
}

struct play {
    struct graph_observer *observer;
    uint32_t phase;
    bool side;
    uint64_t offered;
    const struct graph_oracle *oracle;
    struct graph_menu *menu;
};

/* What a play has met since its last step. */
enum {
    PASSED = 1, /* a favourable fixpoint */
    LEANS = 2,
    WAY_COUNT = 4,
};

static enum graph_status test_guard(const struct play *play, uint32_t number, unsigned *way, bool *passes)
{
    struct graph_branching *branching = play->observer->branching;
    const struct graph_node_facts *facts = &branching->facts[number];
    if (facts->local) {
        if (branching->offered != play->offered)
            evaluate_local(branching, play->offered);
        *passes = facts->value == play->side;
        return GRAPH_OK;
    }

    enum graph_verdict answer = GRAPH_UNKNOWN;
    GRAPH_TRY(play->oracle->ask(play->oracle->data, graph_node_phase(number, facts->side), &answer));
    *passes = answer == (facts->side == play->side ? GRAPH_TRUE : GRAPH_FALSE);
    *way |= LEANS;
    return GRAPH_OK;
}

/* Whether a play ends at the node, with its value. */
static bool is_leaf(const struct graph_branching *branching, uint32_t number, bool side)
{
    const struct graph_node *node = &branching->nodes[number];
    return number <= NODE_FALSE || !branching->facts[number].able[side] ||
           (graph_is_modality(node) && graph_opposes(node, side));
}

static enum graph_status add_step(const struct play *play, uint32_t number, unsigned way)
{
    const struct graph_branching *branching = play->observer->branching;
    uint32_t target = branching->nodes[number].left;
    bool accepting = branching->facts[target].deep[play->side] &&
                     (way & PASSED || graph_favours(&branching->nodes[target], play->side));
    struct graph_option option = {branching->facts[number].letters, graph_node_phase(target, play->side) + accepting,
                                  way & LEANS};
    return graph_menu_add(play->observer->context, play->menu, play->phase, option);
}

static enum graph_status visit(const struct play *play, uint32_t number, unsigned way)
{
    const struct graph_branching *branching = play->observer->branching;
    const struct graph_node *node = &branching->nodes[number];
    struct graph_menu *menu = play->menu;
    if (menu->wins || menu->stamps[number * WAY_COUNT + way] == menu->stamp)
        return GRAPH_OK;
    menu->stamps[number * WAY_COUNT + way] = menu->stamp;

    if (is_leaf(branching, number, play->side)) {
        GRAPH_TRY(test_guard(play, number, &way, &menu->wins));
        menu->leans = menu->wins && way & LEANS;
        return GRAPH_OK;
    }
    if (graph_is_modality(node))
        return add_step(play, number, way);
    if (graph_is_fixpoint(node))
        return visit(play, node->left, way | (graph_favours(node, play->side) ? PASSED : 0));
    if (!graph_opposes(node, play->side)) {
        GRAPH_TRY(visit(play, node->left, way));
        return visit(play, node->right, way);
    }

    bool left = guards_on_left(branching, number, play->side);
    bool passes = false;
    GRAPH_TRY(test_guard(play, left ? node->left : node->right, &way, &passes));
    return passes ? visit(play, left ? node->right : node->left, way) : GRAPH_OK;
}

enum graph_status graph_branching_observe(struct graph_observer *observer, uint32_t phase, uint64_t offered,
                                          const struct graph_oracle *oracle, struct graph_menu *menu)
{
    if (!menu->stamps)
        GRAPH_TRY(GRAPH_NEW(observer->context, menu->stamps, (size_t)observer->branching->count * WAY_COUNT));
    menu->stamp++;
    return visit(&(struct play){observer, phase, phase & 2, offered, oracle, menu}, phase / 4, 0);
}

/* Adds to `set` what the operands of a node lead to; unless `stepping`, without passing a modality. */
static void collect(const struct graph_branching *branching, uint32_t number, bool stepping, uint64_t *set)
{
    const struct graph_node *node = &branching->nodes[number];
    if (number <= NODE_FALSE || (graph_is_modality(node) && !stepping))
        return;
    for (unsigned i = 0; i <= graph_is_junction(node); i++) {
        uint32_t operand = i ? node->right : node->left;
        if (!graph_bit(set, operand)) {
            graph_set_bit(set, operand);
            collect(branching, operand, stepping, set);
        }
    }
}

/* Gives whether every cycle of the formula takes a step. */
static bool relate_nodes(struct graph_observer *observer)
{
    struct graph_branching *branching = observer->branching;
    struct graph_node_facts *facts = branching->facts;
    for (uint32_t number = 0; number < branching->count; number++) {
        const struct graph_node *node = &branching->nodes[number];
        uint64_t *below = branching->below + number * branching->words;
        collect(branching, number, false, below);
        if (graph_bit(below, number))
            return false;
        memset(below, 0, branching->words * sizeof *below);
        collect(branching, number, true, below);

        facts[number].letters = graph_is_modality(node) ? graph_observer_letters(observer, node->action) : 0;
        facts[number].local = number <= NODE_FALSE || (graph_is_modality(node) && node->left <= NODE_FALSE) ||
                              (graph_is_junction(node) && facts[node->left].local && facts[node->right].local);
    }
    return true;
}

static void find_able(struct graph_branching *branching, uint32_t number, bool side)
{
    struct graph_node_facts *facts = &branching->facts[number];
    bool unfavoured = false;
    facts->able[side] = true;
    for (uint32_t other = 0; other < branching->count; other++) {
        const struct graph_node *node = &branching->nodes[other];
        if (!on_one_cycle(branching, number, other))
            continue;

        bool chooses = graph_is_junction(node) ? graph_is_below(branching, node->left, other) &&
                                                     graph_is_below(branching, node->right, other)
                                               : !branching->facts[other].local;
        if ((graph_opposes(node, side) && chooses) || (graph_favours(node, side) && unfavoured))
            facts->able[side] = false;
        facts->deep[side] |= graph_favours(node, side) && graph_is_below(branching, node->left, other);
        unfavoured |= graph_favours(node, !side);
    }
}

static bool is_pure(const struct graph_branching *branching, uint32_t number, bool side)
{
    for (uint32_t other = 0; other < branching->count; other++) {
        const struct graph_node *node = &branching->nodes[other];
        if (!graph_is_below(branching, number, other))
            continue;
        if (!branching->facts[other].able[side])
            return false;
        if (graph_is_junction(node) && graph_opposes(node, side) &&
            !branching->facts[guards_on_left(branching, other, side) ? node->left : node->right].local)
            return false;
    }
    return true;
}

/* The side that asks the fewest questions, as far as is easy to see. */
static bool choose_side(const struct graph_branching *branching, uint32_t number)
{
    const struct graph_node *node = &branching->nodes[number];
    const struct graph_node_facts *facts = branching->facts;
    if (facts[number].pure[true] != facts[number].pure[false])
        return facts[number].pure[true];
    if (facts[number].able[true] != facts[number].able[false])
        return facts[number].able[true];
    if (graph_is_junction(node) && facts[node->left].local != facts[node->right].local)
        return facts[facts[node->left].local ? node->right : node->left].side;
    return graph_opposes(node, false);
}

static void survey(struct graph_observer *observer, uint32_t number, bool side);

static void survey_start(struct graph_observer *observer, uint32_t number, bool side)
{
    observer->branching->facts[number].starts[side] = true;
    survey(observer, number, side);
}

static void survey_guard(struct graph_observer *observer, uint32_t number, bool side)
{
    struct graph_node_facts *facts = &observer->branching->facts[number];
    facts->guards[side] = facts->local;
    if (!facts->able[facts->side])
        observer->obstacle = "both sides have choices within one fixpoint";
    else if (!facts->local)
        survey_start(observer, number, facts->side);
}

/* Goes wherever a play or one of its questions may. */
static void survey(struct graph_observer *observer, uint32_t number, bool side)
{
    struct graph_branching *branching = observer->branching;
    const struct graph_node *node = &branching->nodes[number];
    if (branching->facts[number].played[side])
        return;
    branching->facts[number].played[side] = true;

    if (is_leaf(branching, number, side)) {
        survey_guard(observer, number, side);
    } else if (graph_is_modality(node)) {
        survey_start(observer, node->left, side);
    } else if (graph_opposes(node, side)) {
        bool left = guards_on_left(branching, number, side);
        survey_guard(observer, left ? node->left : node->right, side);
        survey(observer, left ? node->right : node->left, side);
    } else {
        survey(observer, node->left, side);
        if (graph_is_junction(node))
            survey(observer, node->right, side);
    }
}

static enum graph_status find_traits(struct graph_observer *observer)
{
    struct graph_branching *branching = observer->branching;
    for (uint32_t number = 0; number < branching->count; number++) {
        find_able(branching, number, false);
        find_able(branching, number, true);
    }
    for (uint32_t number = 0; number < branching->count; number++) {
        struct graph_node_facts *facts = &branching->facts[number];
        facts->pure[false] = is_pure(branching, number, false);
        facts->pure[true] = is_pure(branching, number, true);
        facts->side = choose_side(branching, number);
    }

    for (uint32_t phase = 0; phase < graph_node_phase(branching->count, false); phase++) {
        bool side = phase & 2;
        uint8_t deep = branching->facts[phase / 4].deep[side] ? TRAIT_DEEP : 0;
        uint8_t traits = phase / 4 == (side ? NODE_TRUE : NODE_FALSE) ? TRAIT_SETTLED : deep;
        GRAPH_TRY(GRAPH_PUSH(observer->context, observer->traits, traits));
    }
    return GRAPH_OK;
}

enum graph_status graph_branching_init(struct graph_observer *observer)
{
    const struct graph_formula *formula = observer->formula;
    if (formula->nodes.count > MAX_NODES) {
        observer->obstacle = "the formula is too long";
        return GRAPH_OK;
    }

    GRAPH_TRY(GRAPH_NEW(observer->context, observer->branching, 1));
    struct graph_branching *branching = observer->branching;
    branching->nodes = formula->nodes.items;
    branching->count = (uint32_t)formula->nodes.count;
    branching->words = graph_bit_words(branching->count);
    GRAPH_TRY(GRAPH_NEW(observer->context, branching->facts, branching->count));
    GRAPH_TRY(GRAPH_NEW(observer->context, branching->below, branching->count * branching->words));
    if (!relate_nodes(observer)) {
        observer->obstacle = "a variable is under no modality";
        return GRAPH_OK;
    }

    GRAPH_TRY(find_traits(observer));
    evaluate_local(branching, 0);
    bool side = branching->facts[formula->root].side;
    observer->initial = graph_node_phase(formula->root, side);
    observer->sought = side ? GRAPH_TRUE : GRAPH_FALSE;
    observer->can_win = true;
    survey_start(observer, formula->root, side);
    return observer->obstacle ? GRAPH_OK : graph_find_steady(observer);
}

void graph_branching_free(struct graph_branching *branching)
{
    if (!branching)
        return;
    graph_free(branching->facts);
    graph_free(branching->below);
    graph_free(branching);
}
