/* The loop of the interactive prompt. It is in C, since an interrupt stops all Lua code until it is taken back. */
#include "runtime.h"

#include <stdio.h>

/* Calls the function under its one argument, and reports an error. Gives whether the function returned true. */
static bool attempt(lua_State *lua, bool *failed)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    lua_pushcfunction(lua, svl_locate_error);
    lua_insert(lua, -3);
    int outcome = lua_pcall(lua, 1, 1, -3);
    bool result = outcome == LUA_OK && lua_toboolean(lua, -1);

    (void)fflush(stdout);
    if (outcome != LUA_OK) {
        const char *message = runtime->stopped ? runtime->message : lua_tostring(lua, -1);
        fprintf(stderr, "%s\n", message ? message : "error");
        *failed = true;
    }
    lua_pop(lua, 2);
    svl_resume(lua);
    return result;
}

static int run_first(lua_State *lua)
{
    const struct svl_script *script = lua_touserdata(lua, 1);
    svl_compile_file(lua, script->path);
    luaL_checkstack(lua, (int)script->argument_count, NULL);
    for (size_t i = 0; i < script->argument_count; i++)
        lua_pushstring(lua, script->arguments[i]);
    lua_call(lua, (int)script->argument_count, 0);
    return 0;
}

bool svl_converse(lua_State *lua, const struct svl_script *script)
{
    const struct svl_prompt *prompt = script->prompt;
    bool failed = false;
    svl_push_module(lua, "svl.prompt");
    if (strcmp(script->path, "-") != 0) {
        lua_pushcfunction(lua, run_first);
        lua_pushlightuserdata(lua, (void *)script);
        attempt(lua, &failed);
    }

    bool unfinished = false;
    for (enum svl_input input = SVL_LINE; input != SVL_END;) {
        const char *line = NULL;
        input = prompt->read(prompt->data, unfinished ? ">> " : "> ", &line);
        svl_resume(lua);
        lua_getfield(lua, -1, input == SVL_LINE ? "take" : "drop");
        if (input == SVL_LINE)
            lua_pushstring(lua, line);
        else
            lua_pushboolean(lua, input == SVL_END);
        unfinished = attempt(lua, &failed);
    }
    lua_pop(lua, 1);
    return !failed || prompt->forgives;
}
