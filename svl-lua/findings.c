/* The findings of an audit as Lua values. */
#include "runtime.h"

#define OPTIONS 3 /* the argument that holds them */

static int release_audit(lua_State *lua)
{
    graph_audit_release(lua_touserdata(lua, 1));
    return 0;
}

static void push_fault(lua_State *lua, const struct graph_network *network, struct graph_fault *fault)
{
    lua_newtable(lua);
    svl_set_text(lua, "kind", graph_fault_names[fault->kind]);
    if (fault->component != GRAPH_NONE)
        svl_set_text(lua, "component", network->components.items[fault->component].name);
    svl_set_text(lua, "subject", fault->subject);
    svl_set_text(lua, "place", fault->place);
    svl_set_text(lua, "text", fault->text);
    svl_set_integer(lua, "cause", fault->cause + 1);
    svl_set_flag(lua, "possible", fault->possible);
    svl_set_flag(lua, "harmless", fault->harmless);
    if (fault->evidence) {
        svl_push_evidence(lua, &fault->evidence);
        lua_setfield(lua, -2, "handle");
    }
}

static void push_findings(lua_State *lua, const struct graph_network *network, struct graph_audit *audit)
{
    lua_newtable(lua);
    svl_set_text(lua, "method", graph_audit_method_names[audit->method]);
    for (size_t i = 0; i < audit->faults.count; i++) {
        push_fault(lua, network, &audit->faults.items[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }

    svl_push_texts(lua, (const char *const *)audit->open.items, audit->open.count);
    lua_setfield(lua, -2, "open");
}

static int core_findings(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    struct svl_audit_options options = {
        .load = {.read = runtime->read, .is_timed = runtime->is_timed},
        .abstraction = (enum svl_abstraction)svl_choice_field(lua, OPTIONS, "abstract", svl_abstraction_names),
        .audit = {.method = (enum graph_audit_method)svl_choice_field(lua, OPTIONS, "method", graph_audit_method_names),
                  .timeout = runtime->timeout,
                  .as_is = svl_flag_field(lua, OPTIONS, "as_is"),
                  .traces = !svl_flag_field(lua, OPTIONS, "quiet")},
    };
    options.load.parameters = svl_to_texts(lua, 2, &options.load.parameter_count);
    struct graph_audit *audit = svl_push_object(lua, sizeof *audit, "svl.audit", release_audit);
    lua_toclose(lua, -1);

    if (lua_type(lua, 1) == LUA_TSTRING) {
        const char *path = lua_tostring(lua, 1);
        if (options.abstraction != SVL_EXACT && !svl_is_model(path))
            svl_fail(lua, "%s: the option abstract needs a model in Lua", path);
        struct graph_network **network = svl_push_network(lua);
        svl_return_network(lua, svl_audit(runtime->context, path, &options, network, audit));
    } else {
        svl_collect(lua);
        svl_try(lua, graph_audit(runtime->context, svl_to_network(lua, 1), &options.audit, audit));
        lua_pushvalue(lua, 1);
    }
    push_findings(lua, svl_to_network(lua, -1), audit);
    return 2;
}

const luaL_Reg svl_finding_functions[] = {
    {"findings", core_findings},
    {NULL, NULL},
};
