/* Interfaces and obligations. */
#include "runtime.h"

#define REQUEST 2 /* the table that each function here takes after its network */

struct inquest {
    struct graph_properties claim;
    struct graph_discharge discharge;
};

static int release_inquest(lua_State *lua)
{
    struct inquest *inquest = lua_touserdata(lua, 1);
    graph_properties_release(&inquest->claim);
    graph_free(inquest->discharge.reason);
    *inquest = (struct inquest){0};
    return 0;
}

/* With the request's formula, if it has one. */
static struct inquest *push_inquest(lua_State *lua)
{
    struct graph_property_options options = svl_reading_fields(lua, REQUEST);
    struct inquest *inquest = svl_push_object(lua, sizeof *inquest, "svl.inquest", release_inquest);
    lua_toclose(lua, -1);
    const char *formula = svl_text_field(lua, REQUEST, "formula");
    if (formula)
        svl_try(lua, graph_properties_parse(svl_runtime(lua)->context, svl_text_field(lua, REQUEST, "name"), formula,
                                            &options, &inquest->claim));
    return inquest;
}

/* A field that is a set of components, which count from 1. */
static const bool *to_members(lua_State *lua, const char *key)
{
    size_t count = svl_to_network(lua, 1)->components.count;
    bool *members = svl_push_array(lua, count, sizeof *members);
    bool given = lua_getfield(lua, REQUEST, key) != LUA_TNIL;
    for (size_t i = 0; given && i < count; i++) {
        members[i] = lua_rawgeti(lua, -1, (lua_Integer)i + 1) != LUA_TNIL;
        lua_pop(lua, 1);
    }
    return members;
}

/* Of the table on top of the stack. */
static struct graph_protocol to_protocol(lua_State *lua)
{
    int index = lua_gettop(lua);
    struct graph_protocol protocol = {.name = svl_text_field(lua, index, "name"),
                                      .late = svl_flag_field(lua, index, "late"),
                                      .quiet = svl_flag_field(lua, index, "quiet")};
    lua_getfield(lua, index, "graph");
    protocol.graph = svl_to_network(lua, -1);
    if (lua_getfield(lua, index, "sync") != LUA_TNIL)
        protocol.sync = svl_to_patterns(lua, -1);
    return protocol;
}

static struct graph_check_options to_options(lua_State *lua)
{
    return (struct graph_check_options){
        .strategy = svl_strategy_field(lua, REQUEST),
        .timeout = svl_runtime(lua)->timeout,
    };
}

static int core_locate(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    const struct graph_network *part = svl_to_network(lua, 2);
    lua_newtable(lua);
    for (size_t i = 0; i < part->components.count; i++) {
        lua_pushlightuserdata(lua, part->components.items[i].lts);
        lua_pushboolean(lua, true);
        lua_rawset(lua, -3);
    }

    lua_Integer found = 0;
    lua_newtable(lua);
    for (size_t i = 0; i < network->components.count; i++) {
        if (lua_rawgetp(lua, -2, network->components.items[i].lts) != LUA_TNIL) {
            lua_pushinteger(lua, (lua_Integer)i + 1);
            lua_rawseti(lua, -3, ++found);
        }
        lua_pop(lua, 1);
    }
    return 1;
}

static int core_restrict(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_bounded_part part = {.name = svl_text_field(lua, REQUEST, "name")};
    part.members = to_members(lua, "members");
    part.neighbours = to_members(lua, "neighbours");
    struct graph_protocol interface;
    if (lua_getfield(lua, REQUEST, "interface") != LUA_TNIL) {
        interface = to_protocol(lua);
        part.interface = &interface;
    }

    struct graph_check_options options = to_options(lua);
    struct graph_network **result = svl_push_network(lua);
    struct graph_context *job = svl_begin_job(lua);
    enum graph_status status = graph_restrict_part(job, network, &part, &options, result);
    svl_end_job(lua, job, status);
    return svl_return_network(lua, status);
}

static int core_admit_claim(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    const struct graph_properties *claim = &push_inquest(lua)->claim;
    const struct graph_property *property = &claim->items[0];
    if (claim->count != 1 || property->template || property->expected != GRAPH_UNKNOWN)
        svl_fail(lua, "%s cannot be split: it must be one formula, without parameters, fairness or an expectation",
                 property->name);

    svl_try(lua, graph_admit_claim(svl_runtime(lua)->context, network, claim, svl_flag_field(lua, REQUEST, "as_is")));
    lua_pushstring(lua, property->text);
    lua_pushstring(lua, graph_logic_names[property->logic]);
    return 2;
}

static int core_admit_protocol(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    struct graph_protocol protocol = to_protocol(lua);
    svl_try(lua, graph_admit_protocol(svl_runtime(lua)->context, network, &protocol));
    return 0;
}

static int core_check_obligation(lua_State *lua)
{
    const struct graph_network *network = svl_to_network(lua, 1);
    struct inquest *inquest = push_inquest(lua);
    struct graph_obligation obligation = {.members = to_members(lua, "members"), .claim = &inquest->claim};

    struct graph_protocol guaranteed;
    if (lua_getfield(lua, REQUEST, "guaranteed") != LUA_TNIL) {
        guaranteed = to_protocol(lua);
        obligation.guaranteed = &guaranteed;
    }

    lua_getfield(lua, REQUEST, "assumed");
    int list = lua_gettop(lua);
    obligation.assumed_count = lua_rawlen(lua, list);
    struct graph_protocol *assumed = svl_push_array(lua, obligation.assumed_count, sizeof *assumed);
    for (size_t i = 0; i < obligation.assumed_count; i++) {
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        lua_rawgeti(lua, list, (lua_Integer)i + 1);
        assumed[i] = to_protocol(lua);
    }
    obligation.assumed = assumed;

    svl_collect(lua);
    struct graph_context *context = svl_runtime(lua)->context;
    struct graph_check_options options = to_options(lua);
    enum graph_status status = graph_check_obligation(context, network, &obligation, &options, &inquest->discharge);
    bool exhausted = graph_is_budget(status);
    if (!exhausted)
        svl_try(lua, status);

    lua_newtable(lua);
    svl_set_text(lua, "verdict", graph_verdict_names[inquest->discharge.verdict]);
    svl_set_text(lua, "reason", exhausted ? graph_message(context) : inquest->discharge.reason);
    svl_set_integer(lua, "largest_states", inquest->discharge.largest_states);
    return 1;
}

const luaL_Reg svl_contract_functions[] = {
    {"locate", core_locate},
    {"restrict", core_restrict},
    {"admit_claim", core_admit_claim},
    {"admit_protocol", core_admit_protocol},
    {"check_obligation", core_check_obligation},
    {NULL, NULL},
};
