/* The rules of a network as Lua data, and networks with other rules: what guards on other machines are made of. */
#include "sources.h"

#define NETWORK 1
#define RULES 2
#define VIEWS 3

/* A component in the making: an old one, with more labels that each show some of its control states. */
struct widening {
    const struct graph_lts *old;
    struct graph_labels *labels;
    GRAPH_VECTOR(struct graph_transition) transitions;
    struct graph_source *source;
    struct graph_lts *lts;
};

static int release_widening(lua_State *lua)
{
    struct widening *widening = lua_touserdata(lua, 1);
    graph_labels_free(widening->labels);
    graph_free(widening->transitions.items);
    graph_source_free(widening->source);
    graph_lts_free(widening->lts);
    *widening = (struct widening){0};
    return 0;
}

static int core_rules(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, NETWORK);
    lua_newtable(lua);
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        lua_newtable(lua);
        if (rule->result != GRAPH_TAU)
            svl_set_text(lua, "result", graph_labels_text(network->labels, rule->result));
        for (uint32_t j = 0; j < rule->count; j++) {
            struct graph_move move = network->moves.items[rule->first + j];
            lua_newtable(lua);
            svl_set_integer(lua, "component", move.component + 1);
            svl_set_text(lua, "label",
                         graph_labels_text(network->components.items[move.component].lts->labels, move.label));
            lua_rawseti(lua, -2, j + 1);
        }
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* The copy ends with one more passage, a passive one. */
static enum graph_status copy_source(struct graph_context *context, const struct graph_source *old,
                                     struct graph_source **result)
{
    GRAPH_TRY(graph_source_new(context, result));
    struct graph_source *source = *result;
    source->abstract = old->abstract;
    for (size_t i = 0; i < old->modes.count; i++)
        GRAPH_TRY(svl_add_mode(context, source, old->modes.items[i]));
    for (size_t i = 0; i < old->passages.count; i++)
        GRAPH_TRY(svl_add_passage(context, source, old->passages.items[i]));
    for (size_t i = 0; i < old->mode_of.count; i++)
        GRAPH_TRY(GRAPH_PUSH(context, source->mode_of, old->mode_of.items[i]));
    for (size_t i = 0; i < old->restless.count; i++)
        GRAPH_TRY(GRAPH_PUSH(context, source->restless, old->restless.items[i]));
    for (size_t i = 0; i < old->uses.count; i++)
        GRAPH_TRY(GRAPH_PUSH(context, source->uses, old->uses.items[i]));
    struct graph_passage look = {.kind = GRAPH_COMMAND, .mode = GRAPH_NONE, .command = GRAPH_NONE, .passive = true};
    return svl_add_passage(context, source, look);
}

static enum graph_status start_widening(struct graph_context *context, struct widening *widening)
{
    const struct graph_lts *old = widening->old;
    GRAPH_TRY(graph_labels_copy(context, old->labels, &widening->labels));
    for (uint32_t state = 0; state < old->state_count; state++)
        for (uint32_t i = old->offsets[state]; i < old->offsets[state + 1]; i++)
            GRAPH_TRY(GRAPH_PUSH(context, widening->transitions,
                                 (struct graph_transition){state, graph_lts_label(old, i), old->targets[i]}));
    return old->source ? copy_source(context, old->source, &widening->source) : GRAPH_OK;
}

/* In the control states that are `shown`, the label does what `copied` does, or with GRAPH_NONE nothing. */
static enum graph_status add_view(struct graph_context *context, struct widening *widening, uint32_t label,
                                  uint32_t copied, const bool *shown)
{
    const struct graph_lts *old = widening->old;
    struct graph_source *source = widening->source;
    for (uint32_t state = 0; state < old->state_count; state++) {
        if (!shown[graph_valuation_get(old->valuation, state, 0)])
            continue;
        struct graph_transition loop = {state, label, state};
        if (copied == GRAPH_NONE)
            GRAPH_TRY(GRAPH_PUSH(context, widening->transitions, loop));
        if (copied == GRAPH_NONE && source)
            GRAPH_TRY(
                GRAPH_PUSH(context, source->uses, (struct graph_use){loop, (uint32_t)source->passages.count - 1}));
        for (uint32_t i = old->offsets[state]; i < old->offsets[state + 1]; i++)
            if (graph_lts_label(old, i) == copied)
                GRAPH_TRY(GRAPH_PUSH(context, widening->transitions,
                                     (struct graph_transition){state, label, old->targets[i]}));
    }

    for (size_t i = 0; source && i < old->source->uses.count; i++) {
        struct graph_use use = old->source->uses.items[i];
        if (use.transition.label == copied && shown[graph_valuation_get(old->valuation, use.transition.source, 0)]) {
            use.transition.label = label;
            GRAPH_TRY(GRAPH_PUSH(context, source->uses, use));
        }
    }
    return GRAPH_OK;
}

/* Takes the svl.View on top of the stack. */
static void read_view(lua_State *lua, struct widening *widening)
{
    struct graph_context *context = svl_runtime(lua)->context;
    const struct graph_lts *old = widening->old;
    const char *text = svl_text_field(lua, -1, "label");
    const char *copied = svl_text_field(lua, -1, "copied");
    if (graph_labels_find(widening->labels, text, strlen(text)) != GRAPH_NONE)
        return;

    lua_getfield(lua, -1, "states");
    uint32_t count = graph_valuation_value_count(old->valuation, 0);
    bool *shown = svl_push_array(lua, count, sizeof *shown);
    for (uint32_t value = 0; value < count; value++)
        shown[value] = svl_flag_field(lua, -2, graph_valuation_text(old->valuation, 0, value));

    uint32_t label = 0;
    svl_try(lua, graph_labels_intern(context, widening->labels, text, strlen(text), &label));
    svl_try(lua, add_view(context, widening, label,
                          copied ? graph_labels_find(old->labels, copied, strlen(copied)) : GRAPH_NONE, shown));
    lua_pop(lua, 2);
}

/* Adds the component, with the list of views on top of the stack. */
static void add_widened(lua_State *lua, struct graph_network *network, const struct graph_component *component)
{
    struct graph_context *context = svl_runtime(lua)->context;
    const struct graph_lts *old = component->lts;
    if (graph_valuation_variable_count(old->valuation) == 0 ||
        strcmp(graph_valuation_name(old->valuation, 0), "state") != 0)
        svl_fail(lua, "%s was reduced, so its control states cannot be looked at", component->name);

    struct widening *widening = svl_push_object(lua, sizeof *widening, "svl.widening", release_widening);
    widening->old = old;
    svl_try(lua, start_widening(context, widening));
    for (lua_Integer i = 1; lua_rawgeti(lua, -2, i) != LUA_TNIL; i++) {
        read_view(lua, widening);
        lua_pop(lua, 1);
    }

    svl_try(lua, graph_lts_from_transitions(context, old->state_count, graph_labels_count(widening->labels),
                                            widening->transitions.items, widening->transitions.count, &widening->lts));
    struct graph_lts *lts = widening->lts;
    lts->labels = graph_labels_share(widening->labels);
    svl_try(lua, graph_lts_sort(context, lts));
    lts->initial = old->initial;
    lts->reachable = old->reachable;
    lts->valuation = graph_valuation_share(old->valuation);
    lts->source = graph_source_share(widening->source);
    svl_try(lua, graph_network_add_component(context, network, lts, component->name));
    lua_pop(lua, 2);
}

/* Adds the svl.Rule on top of the stack. */
static void add_rule(lua_State *lua, struct graph_network *network, struct graph_move *moves)
{
    struct graph_context *context = svl_runtime(lua)->context;
    size_t count = lua_rawlen(lua, -1);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        const char *label = svl_text_field(lua, -1, "label");
        lua_getfield(lua, -1, "component");
        uint32_t component = (uint32_t)lua_tointeger(lua, -1) - 1;
        const struct graph_labels *labels = network->components.items[component].lts->labels;
        moves[i] = (struct graph_move){component, graph_labels_find(labels, label, strlen(label))};
        lua_pop(lua, 2);
    }

    const char *text = svl_text_field(lua, -1, "result");
    uint32_t result = GRAPH_TAU;
    if (text)
        svl_try(lua, graph_labels_intern(context, network->labels, text, strlen(text), &result));
    svl_try(lua, graph_network_add_rule(context, network, moves, count, result));
}

static int core_rewire(lua_State *lua)
{
    struct graph_context *context = svl_runtime(lua)->context;
    const struct graph_network *old = svl_to_network(lua, NETWORK);
    lua_settop(lua, VIEWS);
    bool fresh = lua_isnil(lua, VIEWS);
    struct graph_move *moves = svl_push_array(lua, old->components.count, sizeof *moves);
    struct graph_network **result = svl_push_network(lua);
    svl_try(lua, graph_network_new(context, result));
    struct graph_network *network = *result;
    if (fresh) {
        network->gates.declared = graph_labels_share(old->gates.declared);
    } else {
        graph_labels_free(network->labels);
        network->labels = graph_labels_share(old->labels);
        svl_try(lua, graph_network_inherit(context, old, network));
    }

    int top = lua_gettop(lua);
    for (size_t i = 0; i < old->components.count; i++, lua_settop(lua, top)) {
        const struct graph_component *component = &old->components.items[i];
        if (fresh || lua_rawgeti(lua, VIEWS, (lua_Integer)i + 1) == LUA_TNIL)
            svl_try(lua, graph_network_add_component(context, network, component->lts, component->name));
        else
            add_widened(lua, network, component);
    }
    for (lua_Integer i = 1; lua_rawgeti(lua, RULES, i) != LUA_TNIL; i++, lua_settop(lua, top))
        add_rule(lua, network, moves);
    lua_settop(lua, top);
    return svl_return_network(lua, GRAPH_OK);
}

const luaL_Reg svl_rewiring_functions[] = {
    {"rules", core_rules},
    {"rewire", core_rewire},
    {NULL, NULL},
};
