/* A Lua state under the budgets of a context, and its errors.
 *
 * A hook polls the context. Once a run has stopped, the hook raises an error at every instruction, so code that catches
 * one error meets the next at once. The hook also ends a model that only computes: one that goes on making steps or
 * data ends at the memory budget, if not before. */
#include "runtime.h"

#include <ctype.h>
#include <locale.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#define POLL_INSTRUCTIONS 10000
#define MAX_IDLE_POLLS 100000

static const char runtime_key;

struct svl_runtime *svl_runtime(lua_State *lua)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &runtime_key);
    struct svl_runtime *runtime = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    if (!runtime->context)
        luaL_error(lua, "svl is used while Lua closes");
    return runtime;
}

void svl_adopt_runtime(lua_State *lua)
{
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &runtime_key);
}

/* The innermost call that is written in a file, so in neither C nor the library; the main file and 0 if none is. */
static const char *find_caller(lua_State *lua, int *line)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.source[0] == '@' || strcmp(frame.source, "=stdin") == 0) {
            *line = frame.currentline;
            return frame.source + 1;
        }
    }
    *line = 0;
    return svl_runtime(lua)->path;
}

static void place_message(lua_State *lua, const char *message, char result[SVL_MESSAGE_SIZE])
{
    int line = 0;
    const char *path = find_caller(lua, &line);
    if (line > 0)
        (void)snprintf(result, SVL_MESSAGE_SIZE, "%s:%d: %s", path, line, message);
    else if (strstr(message, path))
        (void)snprintf(result, SVL_MESSAGE_SIZE, "%s", message);
    else
        (void)snprintf(result, SVL_MESSAGE_SIZE, "%s: %s", path, message);
}

static void push_placed(lua_State *lua, const char *message)
{
    char placed[SVL_MESSAGE_SIZE];
    place_message(lua, message, placed);
    lua_pushstring(lua, placed);
}

void svl_fail(lua_State *lua, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lua_pushvfstring(lua, format, arguments);
    va_end(arguments);

    push_placed(lua, message);
    lua_error(lua);
    abort();
}

static bool names_a_line(const char *message)
{
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':'))
        if (isdigit((unsigned char)colon[1]) && colon[1 + strspn(colon + 1, "0123456789")] == ':')
            return true;
    return false;
}

int svl_locate_error(lua_State *lua)
{
    if (svl_has_stopped(svl_runtime(lua)))
        return 1;

    const char *message = luaL_tolstring(lua, 1, NULL);
    if (!names_a_line(message))
        push_placed(lua, message);
    return 1;
}

static void stop_for_memory(struct svl_runtime *runtime)
{
    runtime->stopped = GRAPH_OUT_OF_MEMORY;
    (void)snprintf(runtime->message, sizeof runtime->message, "%s: %s", runtime->path, graph_message(runtime->context));
}

bool svl_has_stopped(struct svl_runtime *runtime)
{
    if (!runtime->stopped && runtime->depth > 0 && (runtime->heap.exhausted || runtime->heap.refused))
        stop_for_memory(runtime);
    return runtime->stopped != GRAPH_OK;
}

static void watch(lua_State *lua, lua_Debug *event);

static void stop(lua_State *lua, enum graph_status status)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    if (!runtime->stopped) {
        const char *message = graph_message(runtime->context);
        runtime->stopped = status;
        if (names_a_line(message))
            (void)snprintf(runtime->message, sizeof runtime->message, "%s", message);
        else
            place_message(lua, message, runtime->message);
    }
    lua_sethook(lua, watch, LUA_MASKCOUNT, 1);
    lua_pushstring(lua, runtime->message);
    lua_error(lua);
}

static enum graph_status check_progress(lua_State *lua, struct svl_runtime *runtime)
{
    if (runtime->depth == 0 || runtime->is_timed)
        return GRAPH_OK;

    int kilobytes = lua_gc(lua, LUA_GCCOUNT);
    if (kilobytes > runtime->most_kilobytes) {
        runtime->most_kilobytes = kilobytes;
        runtime->idle_polls = 0;
    }
    if (++runtime->idle_polls <= MAX_IDLE_POLLS)
        return GRAPH_OK;
    return graph_fail(runtime->context, GRAPH_TOO_LARGE,
                      "the model seems to loop for ever: it is past the limit of %d instructions with no step and no "
                      "new data, which --timeout lifts",
                      MAX_IDLE_POLLS * POLL_INSTRUCTIONS);
}

static void watch(lua_State *lua, lua_Debug *event)
{
    (void)event;
    struct svl_runtime *runtime = svl_runtime(lua);
    enum graph_status status = svl_has_stopped(runtime) ? runtime->stopped : graph_poll(runtime->context, NULL, 0);
    if (status == GRAPH_OK)
        status = check_progress(lua, runtime);
    if (status != GRAPH_OK)
        stop(lua, status);
}

void svl_resume(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    runtime->stopped = GRAPH_OK;
    graph_resume(runtime->context);
    lua_sethook(lua, watch, LUA_MASKCOUNT, POLL_INSTRUCTIONS);
}

/* The library's messages advise options of the command line, which in Lua are options of a method. */
static const char *reword(lua_State *lua, const char *message)
{
    static const char *const phrases[][2] = {
        {"; --as-is asks", "; the option as_is asks"},
        {"use --to", "use the option format"},
        {"--logic", "the option logic"},
    };
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    for (size_t i = 0; i < sizeof phrases / sizeof *phrases; i++)
        message = luaL_gsub(lua, message, phrases[i][0], phrases[i][1]);
    return message;
}

void svl_try(lua_State *lua, enum graph_status status)
{
    if (status == GRAPH_OK)
        return;

    struct svl_runtime *runtime = svl_runtime(lua);
    if (status == GRAPH_CANCELLED || (runtime->depth > 0 && graph_is_budget(status)))
        stop(lua, status);
    svl_fail(lua, "%s", reword(lua, graph_message(runtime->context)));
}

struct graph_context *svl_begin_job(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    if (runtime->timeout == 0)
        return runtime->context;

    struct graph_context *job = graph_context_branch(runtime->context, runtime->timeout);
    svl_try(lua, job ? GRAPH_OK : GRAPH_OUT_OF_MEMORY);
    return job;
}

void svl_end_job(lua_State *lua, struct graph_context *job, enum graph_status status)
{
    struct graph_context *context = svl_runtime(lua)->context;
    if (job != context)
        graph_context_join(context, job, status);
}

void *svl_push_object(lua_State *lua, size_t size, const char *type, lua_CFunction release)
{
    void *object = svl_push_array(lua, 1, size);
    if (luaL_newmetatable(lua, type)) {
        lua_pushcfunction(lua, release);
        lua_setfield(lua, -2, "__gc");
        lua_pushcfunction(lua, release);
        lua_setfield(lua, -2, "__close");
        svl_set_text(lua, "__metatable", type);
    }
    lua_setmetatable(lua, -2);
    return object;
}

/* Takes the runtime, the body and its data. */
static int start(lua_State *lua)
{
    lua_pushvalue(lua, 1);
    svl_adopt_runtime(lua);
    lua_sethook(lua, watch, LUA_MASKCOUNT, POLL_INSTRUCTIONS);
    luaL_openlibs(lua);

    lua_pushcfunction(lua, svl_locate_error);
    lua_replace(lua, 1);
    return lua_pcall(lua, 1, 0, 1) == LUA_OK ? 0 : lua_error(lua);
}

enum graph_status svl_execute(struct svl_runtime *runtime, lua_CFunction body, void *data)
{
    runtime->heap.context = runtime->context;
    lua_State *lua = lua_newstate(svl_heap_allocate, &runtime->heap);
    int outcome = LUA_ERRMEM;
    if (lua) {
        lua_pushcfunction(lua, start);
        lua_pushlightuserdata(lua, runtime);
        lua_pushcfunction(lua, body);
        lua_pushlightuserdata(lua, data);
        outcome = lua_pcall(lua, 3, 0, 0);
    }

    if (!svl_has_stopped(runtime) && outcome == LUA_ERRMEM) {
        stop_for_memory(runtime);
    } else if (!runtime->stopped && outcome != LUA_OK) {
        runtime->stopped = GRAPH_BAD_INPUT;
        (void)snprintf(runtime->message, sizeof runtime->message, "%s", lua_tostring(lua, -1));
    }

    enum graph_status status = runtime->stopped;
    if (lua)
        lua_close(lua);
    svl_heap_release(&runtime->heap);
    return status == GRAPH_OK ? GRAPH_OK : graph_fail(runtime->context, status, "%s", runtime->message);
}

static int core_fail(lua_State *lua)
{
    svl_fail(lua, "%s", luaL_checkstring(lua, 1));
}

static int core_warn(lua_State *lua)
{
    push_placed(lua, luaL_checkstring(lua, 1));
    graph_report(svl_runtime(lua)->context, GRAPH_EVENT_WARNING, "%s", lua_tostring(lua, -1));
    return 0;
}

static int core_caller(lua_State *lua)
{
    int line = 0;
    lua_pushstring(lua, find_caller(lua, &line));
    lua_pushinteger(lua, line);
    return 2;
}

static int core_stopped(lua_State *lua)
{
    lua_pushboolean(lua, svl_has_stopped(svl_runtime(lua)));
    return 1;
}

static int core_progress(lua_State *lua)
{
    svl_runtime(lua)->idle_polls = 0;
    return 0;
}

static int leave_locale(lua_State *lua)
{
    locale_t *plain = (locale_t *)lua_touserdata(lua, 1);
    if (*plain) {
        uselocale(LC_GLOBAL_LOCALE);
        freelocale(*plain);
    }
    *plain = (locale_t)0;
    return 0;
}

/* After os.setlocale, a label would have a decimal comma and keys another order. Unless the locale is "C", this makes
 * it so until the calling function ends, by a value at the bottom of its stack. Gives whether it did. */
static bool enter_plain_locale(lua_State *lua)
{
    if (svl_runtime(lua)->depth > 0 || uselocale((locale_t)0) != LC_GLOBAL_LOCALE ||
        strcmp(setlocale(LC_ALL, NULL), "C") == 0)
        return false;

    locale_t *plain = (locale_t *)svl_push_object(lua, sizeof(locale_t), "svl.locale", leave_locale);
    lua_insert(lua, 1);
    lua_toclose(lua, 1);
    *plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    uselocale(*plain);
    return true;
}

static int call_upvalue(lua_State *lua)
{
    int below = enter_plain_locale(lua);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, below + 1);
    lua_call(lua, lua_gettop(lua) - below - 1, LUA_MULTRET);
    return lua_gettop(lua) - below;
}

static int core_entry(lua_State *lua)
{
    lua_pushcclosure(lua, call_upvalue, 1);
    return 1;
}

const luaL_Reg svl_runtime_functions[] = {
    {"fail", core_fail},
    {"warn", core_warn},
    {"caller", core_caller},
    {"stopped", core_stopped},
    {"entry", core_entry},
    {"progress", core_progress},
    {NULL, NULL},
};
