/* An obligation is checked on a network of its part, one component for the rest, and one for each protocol.
 *
 * Invariant: each run of the system that meets the assumptions is, step for step, a run of that network, and one that
 * ends in a deadlock ends in one there too. So LTL and formulas without diamonds carry over, even those that count
 * hidden steps. For that the rest stops with its last step, never with a step of its own, or else never starts. */
#include "logic/formula.h"
#include "logic/needs.h"
#include "verify/declared.h"
#include "verify/history.h"
#include "verify/protocol.h"

enum rest_state {
    RUNNING,
    STOPPED
};

struct opening {
    struct graph_context *context;
    const struct graph_network *system;
    const struct graph_obligation *obligation;
    bool stops; /* the claim can tell that the rest has stopped */

    struct graph_actions actions;
    struct graph_monitor *assumed;
    struct graph_monitor guaranteed;
    uint32_t *refusal_labels; /* by action that is guaranteed */
    uint32_t *places;         /* by member: its number in the new network */
    uint32_t rest;            /* the assumptions follow it, and then the guarantee */
    struct graph_refusals open;
    GRAPH_VECTOR(struct graph_move) moves;
    GRAPH_VECTOR(struct graph_transition) transitions;
};

/* Empties `transitions` into a new component. */
static enum graph_status add_made(struct opening *opening, uint32_t state_count, uint32_t initial,
                                  const struct graph_labels *labels, const char *name)
{
    struct graph_lts *lts = NULL;
    GRAPH_TRY(graph_lts_from_transitions(opening->context, state_count, graph_labels_count(labels),
                                         opening->transitions.items, opening->transitions.count, &lts));
    opening->transitions.count = 0;
    lts->initial = initial;
    lts->labels = graph_labels_share(labels);
    enum graph_status status = graph_network_add_component(opening->context, opening->open.network, lts, name);
    graph_lts_free(lts);
    return status;
}

static bool has_internal_step(const struct graph_lts *lts)
{
    for (uint32_t transition = 0; transition < lts->transition_count; transition++)
        if (graph_lts_label(lts, transition) == GRAPH_TAU)
            return true;
    return false;
}

static enum graph_status add_rest(struct opening *opening)
{
    const struct graph_network *system = opening->system;
    bool internal = false;
    for (size_t i = 0; i < system->components.count && !internal; i++)
        internal = !opening->obligation->members[i] && has_internal_step(system->components.items[i].lts);

    uint32_t state_count = opening->stops ? STOPPED + 1 : RUNNING + 1;
    for (uint32_t action = internal ? GRAPH_TAU : 1; action < graph_labels_count(opening->actions.labels); action++)
        for (uint32_t target = RUNNING; target < state_count; target++)
            GRAPH_TRY(
                GRAPH_PUSH(opening->context, opening->transitions, (struct graph_transition){RUNNING, action, target}));
    return add_made(opening, state_count, RUNNING, opening->actions.labels, "the rest");
}

/* The guarantee's monitor, with a loop for each action that a state refuses. */
static enum graph_status add_guarantee(struct opening *opening, struct graph_labels *labels)
{
    struct graph_context *context = opening->context;
    const struct graph_lts *lts = opening->guaranteed.lts;
    uint32_t count = graph_labels_count(opening->actions.labels);
    GRAPH_TRY(GRAPH_NEW(context, opening->refusal_labels, count));
    for (uint32_t action = 1; action < count; action++) {
        if (!opening->guaranteed.watched[action])
            continue;
        uint32_t *refusal = &opening->refusal_labels[action];
        GRAPH_TRY(graph_add_refusal_label(context, labels, graph_labels_text(labels, action), refusal));
        GRAPH_TRY(graph_poll(context, NULL, 0));
        for (uint32_t state = 0; state < lts->state_count; state++) {
            uint32_t step = graph_lts_first_step(lts, state, action);
            struct graph_transition transition = {state, *refusal, state};
            if (step < lts->offsets[state + 1] && graph_lts_label(lts, step) == action)
                transition = (struct graph_transition){state, action, lts->targets[step]};
            GRAPH_TRY(GRAPH_PUSH(context, opening->transitions, transition));
        }
    }
    return add_made(opening, lts->state_count, lts->initial, labels, opening->obligation->guaranteed->name);
}

static enum graph_status add_components(struct opening *opening)
{
    struct graph_context *context = opening->context;
    const struct graph_obligation *obligation = opening->obligation;
    struct graph_network *network = opening->open.network;
    GRAPH_TRY(GRAPH_NEW(context, opening->places, opening->system->components.count));
    for (size_t i = 0; i < opening->system->components.count; i++) {
        const struct graph_component *component = &opening->system->components.items[i];
        opening->places[i] = (uint32_t)network->components.count;
        if (obligation->members[i])
            GRAPH_TRY(graph_network_add_component(context, network, component->lts, component->name));
    }

    opening->rest = (uint32_t)network->components.count;
    GRAPH_TRY(add_rest(opening));
    for (size_t i = 0; i < obligation->assumed_count; i++) {
        const struct graph_protocol *protocol = &obligation->assumed[i];
        GRAPH_TRY(graph_monitor_init(context, &opening->actions, protocol, NULL, &opening->assumed[i]));
        GRAPH_TRY(graph_network_add_component(context, network, opening->assumed[i].lts, protocol->name));
    }
    if (!obligation->guaranteed)
        return GRAPH_OK;

    struct graph_labels *labels = NULL;
    opening->open.witness = (uint32_t)network->components.count;
    GRAPH_TRY(graph_monitor_init(context, &opening->actions, obligation->guaranteed, NULL, &opening->guaranteed));
    GRAPH_TRY(graph_labels_copy(context, opening->actions.labels, &labels));
    enum graph_status status = add_guarantee(opening, labels);
    graph_labels_free(labels);
    return status;
}

static enum graph_status add_move(struct opening *opening, size_t component, uint32_t label)
{
    return GRAPH_PUSH(opening->context, opening->moves, (struct graph_move){(uint32_t)component, label});
}

/* Adds a rule of the system, or if `refused` its twin that breaks the guarantee. */
static enum graph_status add_rule(struct opening *opening, size_t number, bool refused)
{
    const struct graph_obligation *obligation = opening->obligation;
    const struct graph_rule *rule = &opening->system->rules.items[number];
    const struct graph_move *moves = opening->system->moves.items + rule->first;
    uint32_t action = opening->actions.of_rule[number];
    opening->moves.count = 0;
    for (uint32_t i = 0; i < rule->count; i++)
        if (obligation->members[moves[i].component])
            GRAPH_TRY(add_move(opening, opening->places[moves[i].component], moves[i].label));

    /* A rest that never stops allows everything, and would only tie the other components together. */
    if (opening->stops && opening->moves.count < rule->count)
        GRAPH_TRY(add_move(opening, opening->rest, action));
    for (size_t i = 0; i < obligation->assumed_count; i++)
        if (opening->assumed[i].watched[action] && !(refused && obligation->assumed[i].late))
            GRAPH_TRY(add_move(opening, opening->rest + 1 + i, action));
    if (obligation->guaranteed && opening->guaranteed.watched[action])
        GRAPH_TRY(add_move(opening, opening->open.witness, refused ? opening->refusal_labels[action] : action));
    if (opening->moves.count == 0)
        GRAPH_TRY(add_move(opening, opening->rest, action));

    return graph_network_add_rule(opening->context, opening->open.network, opening->moves.items, opening->moves.count,
                                  refused ? opening->open.fail : rule->result);
}

static enum graph_status build(struct opening *opening)
{
    struct graph_context *context = opening->context;
    const struct graph_network *system = opening->system;
    GRAPH_TRY(graph_actions_init(context, system, &opening->actions));
    GRAPH_TRY(GRAPH_NEW(context, opening->assumed, opening->obligation->assumed_count));
    if (opening->obligation->guaranteed) {
        GRAPH_TRY(graph_refusals_init(context, system->labels, &opening->open));
    } else {
        GRAPH_TRY(GRAPH_NEW(context, opening->open.network, 1));
        opening->open.network->labels = graph_labels_share(system->labels);
    }

    GRAPH_TRY(add_components(opening));
    for (size_t rule = 0; rule < system->rules.count; rule++) {
        GRAPH_TRY(add_rule(opening, rule, false));
        if (opening->obligation->guaranteed && opening->guaranteed.watched[opening->actions.of_rule[rule]])
            GRAPH_TRY(add_rule(opening, rule, true));
    }
    return GRAPH_OK;
}

static enum graph_status discharge_open(struct opening *opening, const struct graph_check_options *options,
                                        struct graph_discharge *discharge)
{
    struct graph_context *context = opening->context;
    struct graph_network *network = opening->open.network;
    uint32_t refused = 0;
    if (opening->obligation->guaranteed)
        return graph_seek_refusal(context, &opening->open, options, discharge, &refused);

    GRAPH_TRY(graph_seek_violation(context, network, opening->obligation->claim, options, discharge));
    if (!opening->stops || discharge->verdict != GRAPH_TRUE)
        return GRAPH_OK;

    network->components.items[opening->rest].lts->initial = STOPPED;
    return graph_seek_violation(context, network, opening->obligation->claim, options, discharge);
}

enum graph_status graph_check_obligation(struct graph_context *context, const struct graph_network *network,
                                         const struct graph_obligation *obligation,
                                         const struct graph_check_options *options, struct graph_discharge *discharge)
{
    struct opening opening = {.context = context, .system = network, .obligation = obligation};
    opening.stops = !obligation->guaranteed && obligation->claim->items[0].traces == GRAPH_TRACES_MAXIMAL;
    struct graph_discharge found = {0};
    enum graph_status status = build(&opening);
    if (status == GRAPH_OK)
        status = discharge_open(&opening, options, &found);
    if (status == GRAPH_OK)
        *discharge = found;

    for (size_t i = 0; opening.assumed && i < obligation->assumed_count; i++)
        graph_monitor_release(&opening.assumed[i]);
    graph_free(opening.assumed);
    graph_monitor_release(&opening.guaranteed);
    graph_actions_release(&opening.actions);
    graph_network_free(opening.open.network);
    graph_free(opening.refusal_labels);
    graph_free(opening.places);
    graph_free(opening.moves.items);
    graph_free(opening.transitions.items);
    return status;
}

/* A diamond below `number`, or NULL. Its depth is bounded by GRAPH_MAX_DEPTH. */
static const struct graph_node *find_diamond(const struct graph_formula *formula, uint32_t number, bool *seen)
{
    const struct graph_node *node = &formula->nodes.items[number];
    if (number <= NODE_FALSE || seen[number])
        return NULL;
    seen[number] = true;
    if (node->kind == NODE_DIAMOND)
        return node;

    const struct graph_node *found = find_diamond(formula, node->left, seen);
    return found || !graph_is_junction(node) ? found : find_diamond(formula, node->right, seen);
}

static enum graph_status admit_shape(struct graph_context *context, const struct graph_property *property)
{
    const struct graph_formula *formula = property->formula;
    if (formula->fairness.count > 0)
        return graph_fail(context, GRAPH_REFUSED,
                          "%s cannot be split: fairness depends on which actions are possible, and a part alone does "
                          "not know what the rest refuses",
                          property->name);
    if (property->logic == GRAPH_LOGIC_LTL)
        return GRAPH_OK;

    bool *seen = NULL;
    GRAPH_TRY(GRAPH_NEW(context, seen, formula->nodes.count));
    const struct graph_node *diamond = find_diamond(formula, formula->root, seen);
    graph_free(seen);
    if (!diamond)
        return GRAPH_OK;

    bool any = formula->actions.items[diamond->action] == TERM_TRUE && diamond->left == NODE_TRUE;
    return graph_fail(context, GRAPH_REFUSED,
                      "%s cannot be split: it %s, and the rest may refuse a step that a part alone can take; only LTL "
                      "and formulas whose modalities are all boxes carry over",
                      property->name,
                      any ? "asks for freedom from deadlock, as AF and A(U) do too"
                          : "has a diamond, which says that some step is possible");
}

enum graph_status graph_admit_claim(struct graph_context *context, const struct graph_network *network,
                                    const struct graph_properties *claim, bool as_is)
{
    GRAPH_TRY(graph_properties_require_expanded(context, claim));
    GRAPH_TRY(admit_shape(context, &claim->items[0]));

    struct graph_labels *labels = NULL;
    struct graph_needs needs = {0};
    GRAPH_TRY(graph_history_labels(context, network, as_is, &labels));
    enum graph_status status = as_is ? GRAPH_OK : graph_history_admit_properties(context, network, labels, claim);
    if (status == GRAPH_OK)
        status = graph_require_declared(context, network, labels, claim, as_is);
    if (status == GRAPH_OK)
        status = graph_needs_init(context, &claim->items[0], labels, &needs);
    if (needs.absent)
        graph_report(context, GRAPH_EVENT_WARNING, "%s: %s", claim->items[0].name, needs.absent);

    graph_needs_release(&needs);
    graph_labels_free(labels);
    return status;
}
