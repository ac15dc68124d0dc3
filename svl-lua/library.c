/* The Lua library, embedded in the binary. Its modules share a private copy of the globals with a `require` of its own,
 * so nothing that a model lacks or a script redefines can reach them. */
#include "runtime.h"

#include "graph/embed.h"

// clang-format off
#define MODULES(X) \
    X(abstraction) X(campaign) X(commands) X(difference) X(evidence) X(findings) X(gates) X(growth) X(hosted) \
    X(infix) X(init) X(machine) X(model) X(network) X(obligations) X(outer) X(parallel) X(parameters) X(partners) \
    X(parts) X(peers) X(prompt) X(properties) X(questions) X(report) X(resources) X(script) X(sources) X(strategies) \
    X(support) X(syntax) X(tokens) X(types) X(unknown) X(variables)
// clang-format on

#define EMBED(name) GRAPH_EMBED(svl_source_##name, "svl-lua/svl/" #name ".lua")
MODULES(EMBED)

static const struct module {
    const char *chunk_name;
    const char *source;
} modules[] = {
#define ROW(name) {"=svl." #name, svl_source_##name},
    MODULES(ROW)
#undef ROW
};

static int require_module(lua_State *lua)
{
    svl_push_module(lua, luaL_checkstring(lua, 1));
    return 1;
}

static void push_environment(lua_State *lua)
{
    if (luaL_getsubtable(lua, LUA_REGISTRYINDEX, "svl.environment"))
        return;

    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -5);
    }
    lua_pop(lua, 1);
    lua_pushcfunction(lua, require_module);
    lua_setfield(lua, -2, "require");
}

static void push_core(lua_State *lua)
{
    lua_newtable(lua);
    luaL_setfuncs(lua, svl_runtime_functions, 0);
    luaL_setfuncs(lua, svl_file_functions, 0);
    luaL_setfuncs(lua, svl_network_functions, 0);
    luaL_setfuncs(lua, svl_operator_functions, 0);
    luaL_setfuncs(lua, svl_process_functions, 0);
    luaL_setfuncs(lua, svl_gate_functions, 0);
    luaL_setfuncs(lua, svl_source_functions, 0);
    luaL_setfuncs(lua, svl_rewiring_functions, 0);
    luaL_setfuncs(lua, svl_question_functions, 0);
    luaL_setfuncs(lua, svl_evidence_functions, 0);
    luaL_setfuncs(lua, svl_finding_functions, 0);
    luaL_setfuncs(lua, svl_contract_functions, 0);
    svl_set_text(lua, "version", GRAPH_VERSION);
}

static void run_module(lua_State *lua, const char *name)
{
    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++) {
        if (strcmp(modules[i].chunk_name + 1, name) != 0)
            continue;
        if (luaL_loadbufferx(lua, modules[i].source, strlen(modules[i].source), modules[i].chunk_name, "t") != LUA_OK)
            lua_error(lua);
        push_environment(lua);
        lua_setupvalue(lua, -2, 1);
        lua_call(lua, 0, 1);
        return;
    }
    svl_fail(lua, "the library has no module %s", name);
}

void svl_push_module(lua_State *lua, const char *name)
{
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "svl.modules");
    if (lua_getfield(lua, -1, name) == LUA_TNIL) {
        lua_pop(lua, 1);
        if (strcmp(name, "svl.core") == 0)
            push_core(lua);
        else
            run_module(lua, name);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, -3, name);
    }
    lua_remove(lua, -2);
}
