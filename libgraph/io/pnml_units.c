/* From a unit net to a network. A unit with places is a component, whose state is the place that has its token.
 *
 * The transitions of a label are a subset of all combinations of their steps. If they move the same units and are as
 * many as the combinations, one rule for the label is exact. Otherwise each transition gets an action of its own. */
#include "base/sort.h"
#include "base/text.h"
#include "io/ensemble.h"
#include "io/pnml.h"

#define NO_TOKEN "(no token)"

struct group {
    uint32_t model; /* the first firing with this label */
    uint32_t count; /* of different firings */
    bool exact;
};

struct converter {
    struct graph_context *context;
    struct net *net;
    struct graph_ensemble ensemble;
    struct net_tokens tokens;
    struct net_step *places;  /* by node: its part, and its state as `from` */
    struct graph_words order; /* graph_pair(transition, one of its arcs) */
    struct graph_words row;   /* graph_pair(part, arc) */
    struct graph_interner seen;
    struct graph_numbers key;
    struct group *groups; /* by label */
    uint32_t *variety;    /* by step of a model: the different steps of its part with that label */
};

#define REFUSE_AT(net, place, ...) ((net)->reading.line = (place), graph_refuse(&(net)->reading, __VA_ARGS__))

static const char *id_of(const struct net *net, uint32_t node)
{
    return graph_interner_key(&net->ids, node);
}

static enum graph_status add_place(struct converter *converter, uint32_t place)
{
    struct net *net = converter->net;
    const struct net_node *node = &net->nodes.items[place];
    if (node->unit == GRAPH_NONE)
        return REFUSE_AT(net, node->line, "the place `%s` is in no unit", id_of(net, place));

    const char *unit = graph_interner_key(&net->units, node->unit);
    struct net_step *step = &converter->places[place];
    step->part = graph_interner_find(&converter->ensemble.names, unit, strlen(unit));
    GRAPH_TRY(
        graph_ensemble_state(converter->context, &converter->ensemble, step->part, id_of(net, place), &step->from));

    uint32_t *initial = &converter->tokens.initial.items[step->part];
    if (node->marked && *initial != GRAPH_NONE)
        return REFUSE_AT(net, node->line, "the unit `%s` starts with a second token in `%s`, so it is not safe", unit,
                         id_of(net, place));
    if (node->marked)
        *initial = step->from;
    return GRAPH_OK;
}

static enum graph_status add_parts(struct converter *converter)
{
    struct net *net = converter->net;
    struct graph_words *units = &converter->row;
    for (uint32_t i = 0; i < net->nodes.count; i++) {
        const struct net_node *node = &net->nodes.items[i];
        if (node->kind == NET_UNDECLARED || (node->unit != GRAPH_NONE && node->kind != NET_PLACE))
            return REFUSE_AT(net, node->line, "`%s` is not declared as a place%s", id_of(net, i),
                             node->unit == GRAPH_NONE ? " or a transition" : ", and a unit lists it");
        if (node->unit != GRAPH_NONE)
            GRAPH_TRY(GRAPH_PUSH(converter->context, *units, node->unit));
    }
    if (units->count == 0)
        return graph_refuse(&net->reading, "the net has no units with places: it needs <toolspecific tool=\"nupn\">");

    units->count = graph_sort_unique(units->items, units->count);
    for (uint32_t i = 0, part = 0; i < units->count; i++) {
        const char *name = graph_interner_key(&net->units, (uint32_t)units->items[i]);
        GRAPH_TRY(graph_ensemble_part(converter->context, &converter->ensemble, name, &part));
        GRAPH_TRY(GRAPH_PUSH(converter->context, converter->tokens.initial, GRAPH_NONE));
    }

    GRAPH_TRY(GRAPH_NEW(converter->context, converter->places, net->nodes.count));
    for (uint32_t i = 0; i < net->nodes.count; i++)
        if (net->nodes.items[i].kind == NET_PLACE)
            GRAPH_TRY(add_place(converter, i));
    return GRAPH_OK;
}

/* Its name or else its id, less a prefix such as `t_12_`. */
static enum graph_status label_transition(struct converter *converter, uint32_t transition, uint32_t *label)
{
    struct net *net = converter->net;
    const struct net_node *node = &net->nodes.items[transition];
    const char *name = node->name == GRAPH_NONE ? id_of(net, transition) : graph_interner_key(&net->texts, node->name);
    size_t digits = strncmp(name, "t_", 2) == 0 ? strspn(name + 2, GRAPH_DIGITS) : 0;
    if (digits && name[2 + digits] == '_' && name[3 + digits])
        name += 3 + digits;

    char *text = graph_copy_string(converter->context, name);
    net->reading.line = node->line;
    enum graph_status status =
        text ? graph_read_label(&net->reading, converter->ensemble.labels, text, strlen(text), label)
             : GRAPH_OUT_OF_MEMORY;
    graph_free(text);
    return status;
}

/* `row` holds its arcs. */
static enum graph_status add_firing(struct converter *converter, uint32_t transition)
{
    struct net *net = converter->net;
    struct net_tokens *tokens = &converter->tokens;
    struct net_firing firing = {.node = transition, .first = (uint32_t)tokens->steps.count};
    GRAPH_TRY(label_transition(converter, transition, &firing.label));
    if (converter->row.count == 0)
        return graph_refuse(&net->reading, "the transition `%s` has no arc", id_of(net, transition));

    size_t count = graph_sort_unique(converter->row.items, converter->row.count);
    for (size_t i = 0; i < count; i++) {
        const struct net_arc *arc = &net->arcs.items[graph_pair_low(converter->row.items[i])];
        bool takes = arc->target == transition;
        const struct net_step *place = &converter->places[takes ? arc->source : arc->target];
        if (firing.count == 0 || tokens->steps.items[tokens->steps.count - 1].part != place->part) {
            GRAPH_TRY(
                GRAPH_PUSH(converter->context, tokens->steps, (struct net_step){place->part, GRAPH_NONE, GRAPH_NONE}));
            firing.count++;
        }

        struct net_step *step = &tokens->steps.items[tokens->steps.count - 1];
        if ((takes ? step->from : step->to) != GRAPH_NONE)
            return REFUSE_AT(net, arc->line, "`%s` %s the unit `%s`; a safe unit has one at most",
                             id_of(net, transition), takes ? "takes two tokens from" : "puts two tokens into",
                             (const char *)graph_interner_key(&converter->ensemble.names, place->part));
        *(takes ? &step->from : &step->to) = place->from;
    }
    return GRAPH_PUSH(converter->context, tokens->firings, firing);
}

static enum graph_status add_firings(struct converter *converter)
{
    struct net *net = converter->net;
    for (uint32_t i = 0; i < net->arcs.count; i++) {
        const struct net_arc *arc = &net->arcs.items[i];
        enum net_kind source = net->nodes.items[arc->source].kind;
        if (source == net->nodes.items[arc->target].kind)
            return REFUSE_AT(net, arc->line, "the arc joins two %s", source == NET_PLACE ? "places" : "transitions");
        GRAPH_TRY(GRAPH_PUSH(converter->context, converter->order,
                             graph_pair(source == NET_PLACE ? arc->target : arc->source, i)));
    }

    const uint64_t *order = converter->order.items;
    size_t count = graph_sort_unique(converter->order.items, converter->order.count);
    for (uint32_t node = 0, next = 0; node < net->nodes.count; node++) {
        for (converter->row.count = 0; next < count && graph_pair_high(order[next]) == node; next++) {
            const struct net_arc *arc = &net->arcs.items[graph_pair_low(order[next])];
            uint32_t part = converter->places[arc->target == node ? arc->source : arc->target].part;
            GRAPH_TRY(GRAPH_PUSH(converter->context, converter->row, graph_pair(part, graph_pair_low(order[next]))));
        }
        if (net->nodes.items[node].kind == NET_TRANSITION)
            GRAPH_TRY(add_firing(converter, node));
    }
    return GRAPH_OK;
}

/* Whether these steps come with this mark for the first time. */
static enum graph_status is_fresh(struct converter *converter, uint32_t mark, const struct net_step *steps,
                                  size_t count, bool *fresh)
{
    size_t size = sizeof mark + count * sizeof *steps;
    GRAPH_TRY(GRAPH_RESERVE(converter->context, converter->key, size / sizeof mark));
    converter->key.items[0] = mark;
    memcpy(converter->key.items + 1, steps, count * sizeof *steps);

    uint32_t known = graph_interner_count(&converter->seen);
    uint32_t number = 0;
    GRAPH_TRY(graph_intern(converter->context, &converter->seen, converter->key.items, size, &number));
    *fresh = number == known;
    return GRAPH_OK;
}

/* A firing that repeats another loses its steps. */
static enum graph_status count_firing(struct converter *converter, uint32_t index)
{
    struct net_firing *firing = &converter->tokens.firings.items[index];
    const struct net_step *steps = converter->tokens.steps.items;
    bool fresh = false;
    GRAPH_TRY(is_fresh(converter, 2 * firing->label, steps + firing->first, firing->count, &fresh));
    if (!fresh) {
        firing->count = 0;
        return GRAPH_OK;
    }

    struct group *group = &converter->groups[firing->label];
    if (group->count++ == 0)
        *group = (struct group){index, 1, firing->label != GRAPH_TAU};
    const struct net_firing *model = &converter->tokens.firings.items[group->model];
    group->exact &= model->count == firing->count;
    for (uint32_t i = 0; group->exact && i < firing->count; i++) {
        group->exact = steps[model->first + i].part == steps[firing->first + i].part;
        GRAPH_TRY(is_fresh(converter, 2 * firing->label + 1, steps + firing->first + i, 1, &fresh));
        converter->variety[model->first + i] += fresh;
    }
    return GRAPH_OK;
}

static enum graph_status find_exact_labels(struct converter *converter)
{
    uint32_t label_count = graph_labels_count(converter->ensemble.labels);
    GRAPH_TRY(GRAPH_NEW(converter->context, converter->groups, label_count));
    GRAPH_TRY(GRAPH_NEW(converter->context, converter->variety, converter->tokens.steps.count));
    for (uint32_t i = 0; i < converter->tokens.firings.count; i++)
        GRAPH_TRY(count_firing(converter, i));

    for (uint32_t label = 1; label < label_count; label++) {
        struct group *group = &converter->groups[label];
        const struct net_firing *model = &converter->tokens.firings.items[group->model];
        uint64_t combinations = 1;
        for (uint32_t i = 0; group->exact && i < model->count; i++) {
            combinations *= converter->variety[model->first + i];
            group->exact = combinations <= group->count;
        }
    }
    return GRAPH_OK;
}

static enum graph_status choose_action(struct converter *converter, const struct net_firing *firing, uint32_t *action)
{
    struct graph_ensemble *ensemble = &converter->ensemble;
    if (converter->groups[firing->label].exact || (firing->label == GRAPH_TAU && firing->count == 1))
        return graph_ensemble_plain_action(converter->context, ensemble, firing->label, action);

    /* The id makes it unique, unless the net has such a label too. */
    char *text = graph_format(converter->context, "%s #%s", graph_labels_text(ensemble->labels, firing->label),
                              id_of(converter->net, firing->node));
    if (!text)
        return GRAPH_OUT_OF_MEMORY;
    enum graph_status status = !graph_labels_has(ensemble->labels, text) && !graph_labels_has(ensemble->actions, text)
                                   ? graph_ensemble_action(converter->context, ensemble, text, firing->label, action)
                                   : REFUSE_AT(converter->net, converter->net->nodes.items[firing->node].line,
                                               "this transition goes by `%s`, and so does another", text);
    graph_free(text);
    return status;
}

static enum graph_status fill_state(struct converter *converter, uint32_t part, uint32_t *state)
{
    return *state != GRAPH_NONE ? GRAPH_OK
                                : graph_ensemble_state(converter->context, &converter->ensemble, part, NO_TOKEN, state);
}

static enum graph_status add_transitions(struct converter *converter, const struct net_firing *firing)
{
    uint32_t action = 0;
    GRAPH_TRY(choose_action(converter, firing, &action));
    for (uint32_t i = 0; i < firing->count; i++) {
        struct net_step step = converter->tokens.steps.items[firing->first + i];
        GRAPH_TRY(fill_state(converter, step.part, &step.from));
        GRAPH_TRY(fill_state(converter, step.part, &step.to));
        GRAPH_TRY(GRAPH_PUSH(converter->context, converter->ensemble.parts.items[step.part].transitions,
                             (struct graph_transition){step.from, action, step.to}));
    }
    return GRAPH_OK;
}

static enum graph_status convert(struct converter *converter, struct graph_network **result)
{
    const struct net_tokens *tokens = &converter->tokens;
    GRAPH_TRY(graph_ensemble_init(converter->context, &converter->ensemble));
    GRAPH_TRY(add_parts(converter));
    GRAPH_TRY(add_firings(converter));
    GRAPH_TRY(graph_net_check_safety(converter->net, tokens));
    GRAPH_TRY(find_exact_labels(converter));

    for (size_t i = 0; i < tokens->firings.count; i++)
        if (tokens->firings.items[i].count)
            GRAPH_TRY(add_transitions(converter, &tokens->firings.items[i]));
    for (uint32_t part = 0; part < tokens->initial.count; part++) {
        GRAPH_TRY(fill_state(converter, part, &tokens->initial.items[part]));
        converter->ensemble.parts.items[part].initial = tokens->initial.items[part];
    }
    return graph_ensemble_finish(&converter->net->reading, &converter->ensemble, result);
}

enum graph_status graph_net_to_network(struct net *net, struct graph_network **result)
{
    struct converter converter = {.context = net->reading.context, .net = net};
    enum graph_status status = convert(&converter, result);

    graph_ensemble_release(&converter.ensemble);
    GRAPH_FREE_ALL(converter.tokens.firings.items, converter.tokens.steps.items, converter.tokens.initial.items,
                   converter.places, converter.order.items, converter.row.items);
    graph_interner_release(&converter.seen);
    graph_free(converter.key.items);
    graph_free(converter.groups);
    graph_free(converter.variety);
    return status;
}
