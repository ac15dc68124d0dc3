/* Minimizing, comparing and checking. */
#include "runtime.h"

#include <stdio.h>

#define OPTIONS 3 /* each function here takes its options as this argument */

struct batch {
    struct graph_properties properties;
    struct graph_outcome *outcomes;
};

static int release_batch(lua_State *lua)
{
    struct batch *batch = lua_touserdata(lua, 1);
    graph_outcomes_free(batch->outcomes, batch->properties.count);
    graph_properties_release(&batch->properties);
    *batch = (struct batch){0};
    return 0;
}

/* Adds the file or the formula that the table on top of the stack names. */
static void add_source(lua_State *lua, const struct graph_property_options *options,
                       struct graph_properties *properties)
{
    struct graph_context *context = svl_runtime(lua)->context;
    const char *path = svl_text_field(lua, -1, "path");
    if (path) {
        svl_try(lua, graph_properties_read(context, path, options, properties));
        return;
    }

    const char *name = svl_text_field(lua, -1, "name");
    svl_try(lua, graph_properties_parse(context, name, svl_text_field(lua, -1, "formula"), options, properties));
    if (lua_getfield(lua, -1, "expect") != LUA_TNIL)
        properties->items[properties->count - 1].expected = lua_toboolean(lua, -1) ? GRAPH_TRUE : GRAPH_FALSE;
    lua_pop(lua, 1);
}

static struct batch *push_batch(lua_State *lua, int index, const struct graph_network *network, bool as_is)
{
    struct graph_property_options options = svl_reading_fields(lua, OPTIONS);
    struct batch *batch = svl_push_object(lua, sizeof *batch, "svl.batch", release_batch);
    lua_toclose(lua, -1);

    for (lua_Integer i = 1; lua_rawgeti(lua, index, i) != LUA_TNIL; i++) {
        add_source(lua, &options, &batch->properties);
        lua_pop(lua, 1);
    }
    svl_try(lua, graph_properties_settle_names(svl_runtime(lua)->context, &batch->properties, false));
    svl_try(lua, graph_properties_expand(svl_runtime(lua)->context, network, as_is, &batch->properties));
    return batch;
}

/* Gives `relation`, filled in, or NULL if the options name none. */
static const struct graph_relation *to_relation(lua_State *lua, struct graph_relation *relation)
{
    *relation = (struct graph_relation){.kind = GRAPH_STRONG};
    const char *name = svl_text_field(lua, OPTIONS, "relation");
    if (name)
        svl_try(lua, graph_relation_parse(svl_runtime(lua)->context, name, &relation->kind));

    if (lua_getfield(lua, OPTIONS, "strong") != LUA_TNIL) {
        if (relation->kind != GRAPH_SHARP)
            svl_fail(lua, "strong actions go with the relation sharp only");
        relation->strong = svl_to_patterns(lua, -1);
    }
    return name ? relation : NULL;
}

static int core_minimize(lua_State *lua)
{
    struct graph_context *context = svl_runtime(lua)->context;
    const struct graph_network *network = svl_to_network(lua, 1);
    enum graph_strategy strategy = svl_strategy_field(lua, OPTIONS);
    struct graph_relation relation;
    const struct graph_relation *named = to_relation(lua, &relation);
    if (lua_isnil(lua, 2))
        return svl_return_network(lua, graph_minimize(context, network, &relation, strategy, svl_push_network(lua)));

    const struct graph_properties *properties = &push_batch(lua, 2, network, false)->properties;
    struct graph_network **result = svl_push_network(lua);
    return svl_return_network(lua, graph_minimize_for(context, network, properties, named, strategy, result));
}

static int core_minimize_leaves(lua_State *lua)
{
    struct graph_context *context = svl_runtime(lua)->context;
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_relation relation;
    to_relation(lua, &relation);
    if (!lua_toboolean(lua, 2))
        return svl_return_network(lua, graph_minimize_leaves(context, network, relation.kind, svl_push_network(lua)));

    /* As in graph_minimize_leaves: a leaf needs a congruence. */
    relation = (struct graph_relation){.kind = relation.kind == GRAPH_SHARP ? GRAPH_STRONG
                                                                            : graph_relation_base(relation.kind)};
    struct graph_network **result = svl_push_network(lua);
    return svl_return_network(lua, graph_minimize(context, network, &relation, GRAPH_STRATEGY_DEFAULT, result));
}

static uint32_t number_at(lua_State *lua, int index, size_t position)
{
    lua_rawgeti(lua, index, (lua_Integer)position + 1);
    uint32_t number = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return number;
}

static int core_minimize_nodes(lua_State *lua)
{
    struct graph_context *context = svl_runtime(lua)->context;
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_relation relation;
    to_relation(lua, &relation);

    size_t count = lua_rawlen(lua, 2) / 2;
    struct graph_subtree *nodes = svl_push_array(lua, count, sizeof *nodes);
    for (size_t i = 0; i < count; i++)
        nodes[i] = (struct graph_subtree){number_at(lua, 2, 2 * i), number_at(lua, 2, 2 * i + 1)};
    struct graph_network **result = svl_push_network(lua);
    return svl_return_network(lua, graph_minimize_nodes(context, network, &relation, nodes, count, result));
}

/* A difference on its way into a Lua table. */
struct finding {
    struct graph_difference *difference;
    struct graph_evidence *evidence;
    char *text;
};

static int release_finding(lua_State *lua)
{
    struct finding *finding = lua_touserdata(lua, 1);
    graph_difference_free(finding->difference);
    graph_evidence_free(finding->evidence);
    graph_free(finding->text);
    *finding = (struct finding){0};
    return 0;
}

static void push_difference(lua_State *lua, struct finding *finding, const struct graph_operands *operands)
{
    static const char *const kinds[] = {"unexplained", "formula", "trace", "refusal", "divergence"};
    struct graph_context *context = svl_runtime(lua)->context;
    struct graph_difference *difference = finding->difference;
    svl_try(lua, graph_difference_text(context, difference, operands, false, &finding->text));

    lua_newtable(lua);
    svl_set_text(lua, "kind", kinds[difference->kind]);
    svl_set_text(lua, "text", finding->text);
    if (difference->kind == GRAPH_DIFFERS_UNEXPLAINED)
        return;
    svl_set_integer(lua, "side", difference->side + 1);
    if (difference->kind == GRAPH_DIFFERS_IN_FORMULA) {
        svl_set_text(lua, "formula", difference->text);
        return;
    }

    if (difference->refused) {
        svl_push_labels(lua, difference->refused);
        lua_setfield(lua, -2, "refused");
    }
    svl_try(lua, GRAPH_NEW(context, finding->evidence, 1));
    finding->evidence->trace = difference->trace;
    difference->trace = (struct graph_trace){0};
    svl_push_evidence(lua, &finding->evidence);
    lua_setfield(lua, -2, "handle");
}

static int core_formula_save(lua_State *lua)
{
    struct graph_difference difference = {.kind = GRAPH_DIFFERS_IN_FORMULA,
                                          .side = luaL_checkinteger(lua, 2) == 2,
                                          .text = (char *)luaL_checkstring(lua, 1)};
    (void)fflush(stdout);
    svl_try(lua, graph_difference_write_formula(svl_runtime(lua)->context, &difference, luaL_checkstring(lua, 3)));
    return 0;
}

static int core_compare(lua_State *lua)
{
    const struct graph_network *left = svl_to_network(lua, 1);
    const struct graph_network *right = svl_to_network(lua, 2);
    struct graph_compare_options options = {
        .strategy = svl_strategy_field(lua, OPTIONS),
        .as_is = svl_flag_field(lua, OPTIONS, "as_is"),
        .preorder = svl_flag_field(lua, OPTIONS, "preorder"),
    };
    to_relation(lua, &options.relation);
    struct finding *finding = svl_push_object(lua, sizeof *finding, "svl.finding", release_finding);
    lua_toclose(lua, -1);
    if (!svl_flag_field(lua, OPTIONS, "quiet"))
        options.difference = &finding->difference;
    svl_collect(lua);

    bool related = false;
    struct graph_context *job = svl_begin_job(lua);
    enum graph_status status = graph_compare(job, left, right, &options, &related);
    svl_end_job(lua, job, status);
    if (graph_is_budget(status)) {
        lua_pushnil(lua);
        lua_pushstring(lua, graph_message(svl_runtime(lua)->context));
        return 2;
    }

    svl_try(lua, status);
    lua_pushboolean(lua, related);
    if (!finding->difference)
        return 1;
    push_difference(lua, finding, &(struct graph_operands){{left, right}, {"the first network", "the second network"}});
    return 2;
}

static void set_verdict(lua_State *lua, const char *key, enum graph_verdict verdict)
{
    if (verdict != GRAPH_UNKNOWN)
        svl_set_flag(lua, key, verdict == GRAPH_TRUE);
}

static void push_outcome(lua_State *lua, const struct graph_property *property, struct graph_outcome *outcome)
{
    lua_newtable(lua);
    svl_set_text(lua, "name", property->name);
    svl_set_text(lua, "formula", property->text);
    svl_set_text(lua, "traces", property->logic == GRAPH_LOGIC_LTL ? graph_traces_names[property->traces] : NULL);
    set_verdict(lua, "expect", property->expected);
    set_verdict(lua, "result", outcome->verdict);
    svl_set_text(lua, "method", outcome->verdict == GRAPH_UNKNOWN ? NULL : graph_strategy_names[outcome->method]);
    svl_set_text(lua, "relation", outcome->relation);
    svl_set_text(lua, "note", outcome->note);
    svl_set_integer(lua, "largest_states", outcome->largest_states);
    svl_set_integer(lua, "actions", outcome->actions);
    svl_set_integer(lua, "visible", outcome->visible);
    svl_set_integer(lua, "strong", outcome->strong);
    lua_pushnumber(lua, outcome->seconds);
    lua_setfield(lua, -2, "seconds");
    svl_set_flag(lua, "vacuous", outcome->vacuous);
    svl_set_text(lua, "explanation", outcome->explanation);
    if (outcome->evidence) {
        svl_push_evidence(lua, &outcome->evidence);
        lua_setfield(lua, -2, "handle");
    }
}

static int core_check(lua_State *lua)
{
    static const char *const wishes[] = {"none", "counterexamples", "all", NULL};
    struct svl_runtime *runtime = svl_runtime(lua);
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_relation relation;
    struct graph_check_options options = {
        .evidence = (enum graph_evidence_wish)svl_choice_field(lua, OPTIONS, "wish", wishes),
        .spares_expected = true,
        .explain = svl_flag_field(lua, OPTIONS, "explain"),
        .strategy = svl_strategy_field(lua, OPTIONS),
        .relation = to_relation(lua, &relation),
        .timeout = runtime->timeout,
        .as_is = svl_flag_field(lua, OPTIONS, "as_is"),
    };
    struct batch *batch = push_batch(lua, 2, network, options.as_is);
    svl_collect(lua);
    svl_try(lua, graph_check(runtime->context, network, &batch->properties, &options, &batch->outcomes));

    lua_newtable(lua);
    for (size_t i = 0; i < batch->properties.count; i++) {
        push_outcome(lua, &batch->properties.items[i], &batch->outcomes[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

const luaL_Reg svl_question_functions[] = {
    {"minimize", core_minimize},
    {"minimize_leaves", core_minimize_leaves},
    {"minimize_nodes", core_minimize_nodes},
    {"compare", core_compare},
    {"formula_save", core_formula_save},
    {"check", core_check},
    {NULL, NULL},
};
