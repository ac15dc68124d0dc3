/* Running models and scripts, and the files that they read and write. */
#include "sources.h"

#include "graph/text.h"

#include <stdio.h>
#include <strings.h>

#define MAX_DEPTH 64 /* of models that load models */

struct model {
    const struct svl_load_options *options;
    struct graph_network *network;
};

struct run {
    const struct svl_script *script;
    int exit_code;
};

static int release_text(lua_State *lua)
{
    char **text = (char **)lua_touserdata(lua, 1);
    graph_free(*text);
    *text = NULL;
    return 0;
}

/* What follows the long string that opens here, or NULL if none does. */
static const char *after_long_string(const char *start)
{
    size_t level = *start == '[' ? strspn(start + 1, "=") : 0;
    if (*start != '[' || start[level + 1] != '[')
        return NULL;

    const char *end = strchr(start, ']');
    while (end && (strspn(end + 1, "=") != level || end[level + 1] != ']'))
        end = strchr(end + 1, ']');
    return end ? end + level + 2 : strchr(start, 0);
}

/* What follows the string or comment that opens here, or else this byte. */
static const char *after_piece(const char *start)
{
    bool is_comment = strncmp(start, "--", 2) == 0;
    const char *end = after_long_string(is_comment ? start + 2 : start);
    if (end || is_comment)
        return end ? end : strchrnul(start, '\n');
    if (*start != '"' && *start != '\'')
        return start + 1;

    for (end = start + 1; *end && *end != *start; end++)
        end += *end == '\\' && end[1];
    return *end ? end + 1 : end;
}

/* Pushes the source with a space for each no-break space between its tokens. */
static const char *push_plain_source(lua_State *lua, const char *source)
{
    if (!strstr(source, GRAPH_NO_BREAK_SPACE))
        return lua_pushstring(lua, source);

    luaL_Buffer plain;
    luaL_buffinit(lua, &plain);
    for (const char *end = NULL; *source; source = end) {
        bool is_space = strncmp(source, GRAPH_NO_BREAK_SPACE, strlen(GRAPH_NO_BREAK_SPACE)) == 0;
        end = is_space ? source + strlen(GRAPH_NO_BREAK_SPACE) : after_piece(source);
        luaL_addlstring(&plain, is_space ? " " : source, is_space ? 1 : (size_t)(end - source));
    }
    luaL_pushresult(&plain);
    return lua_tostring(lua, -1);
}

/* Pushes the text of a file of Lua, in which a first line that starts with `#` is left empty. */
static const char *push_source(lua_State *lua, const char *path)
{
    char **text = (char **)svl_push_object(lua, sizeof *text, "svl.text", release_text);
    size_t length = 0;
    enum graph_status status = graph_read_lines(svl_runtime(lua)->context, path, text, &length);
    if (status == GRAPH_SYSTEM_ERROR)
        luaL_error(lua, "%s", graph_message(svl_runtime(lua)->context));
    svl_try(lua, status);

    const char *source = push_plain_source(lua, **text == '#' ? strchrnul(*text, '\n') : *text);
    lua_remove(lua, -2);
    return source;
}

void svl_compile_file(lua_State *lua, const char *path)
{
    const char *name = strcmp(path, "-") == 0 ? lua_pushliteral(lua, "=stdin") : lua_pushfstring(lua, "@%s", path);
    const char *source = push_source(lua, path);
    if (luaL_loadbufferx(lua, source, strlen(source), name, "t") != LUA_OK)
        lua_error(lua);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

void svl_run_file(lua_State *lua, const char *path, const char *const *arguments, size_t count)
{
    svl_compile_file(lua, path);
    svl_push_texts(lua, arguments, count);
    lua_call(lua, 2, 2);
}

void svl_heed_complaints(lua_State *lua, const struct svl_load_options *options)
{
    for (size_t i = 0; i < options->parameter_count; i++) {
        bool used = lua_rawgeti(lua, -1, (lua_Integer)i + 1) == LUA_TNIL;
        if (!used && !options->used)
            svl_fail(lua, "%s", lua_tostring(lua, -1));
        if (used && options->used)
            options->used[i] = true;
        lua_pop(lua, 1);
    }
}

static int run_model(lua_State *lua)
{
    struct model *model = lua_touserdata(lua, 1);
    const struct svl_load_options *options = model->options;
    svl_push_module(lua, "svl.model");
    svl_run_file(lua, svl_runtime(lua)->path, options->parameters, options->parameter_count);
    svl_heed_complaints(lua, options);

    svl_to_network(lua, -2);
    struct graph_network **owner = svl_test_network(lua, -2);
    if (svl_runtime(lua)->found)
        svl_try(lua, svl_recover_sources(svl_runtime(lua)->context, *owner));
    model->network = *owner;
    *owner = NULL;
    return 0;
}

bool svl_is_model(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".lua") == 0;
}

static enum graph_status read_graph(struct graph_context *context, const char *path,
                                    const struct svl_load_options *options, bool for_audit,
                                    struct graph_network **result)
{
    if (options->parameter_count > 0 && !options->used)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s: only a Lua model takes parameters, such as %s", path,
                          options->parameters[0]);

    struct graph_network *network = NULL;
    GRAPH_TRY(graph_read(context, path, &options->read, &network));
    enum graph_status status = for_audit ? svl_recover_sources(context, network) : GRAPH_OK;
    if (status == GRAPH_OK)
        *result = network;
    else
        graph_network_free(network);
    return status;
}

/* Of the loader, only the depth and what an audit asks for count. */
static enum graph_status load(struct graph_context *context, const char *path, const struct svl_load_options *options,
                              const struct svl_runtime *loader, struct graph_network **result)
{
    unsigned depth = loader->depth + 1;
    if (!svl_is_model(path))
        return read_graph(context, path, options, loader->found != NULL, result);
    if (depth > MAX_DEPTH)
        return graph_fail(context, GRAPH_TOO_LARGE, "models load each other more than %d deep: does %s load itself?",
                          MAX_DEPTH, path);

    struct svl_runtime runtime = {
        .context = context,
        .path = path,
        .read = options->read,
        .depth = depth,
        .is_timed = options->is_timed,
        .found = loader->found,
        .abstraction = loader->abstraction,
    };
    struct model model = {.options = options};
    enum graph_status status = svl_execute(&runtime, run_model, &model);
    if (status == GRAPH_OK)
        *result = model.network;
    else
        graph_network_free(model.network);
    return status;
}

enum graph_status svl_load(struct graph_context *context, const char *path, const struct svl_load_options *options,
                           struct graph_network **result)
{
    return load(context, path, options, &(struct svl_runtime){0}, result);
}

enum graph_status svl_audit(struct graph_context *context, const char *path, const struct svl_audit_options *options,
                            struct graph_network **network, struct graph_audit *audit)
{
    struct graph_context *timed = graph_context_branch(context, svl_is_model(path) ? options->audit.timeout : 0);
    if (!timed)
        return GRAPH_OUT_OF_MEMORY;
    graph_context_speak(timed);

    struct svl_runtime loader = {.found = audit, .abstraction = options->abstraction};
    GRAPH_TRY(graph_context_join(context, timed, load(timed, path, &options->load, &loader, network)));
    return graph_audit(context, *network, &options->audit, audit);
}

static int run_script(lua_State *lua)
{
    struct run *run = lua_touserdata(lua, 1);
    const struct svl_script *script = run->script;
    svl_push_module(lua, "svl.script");
    lua_getfield(lua, -1, "run");
    svl_run_file(lua, script->path, script->arguments, script->argument_count);
    run->exit_code = (int)lua_tointeger(lua, -2);
    return 0;
}

static int run_prompt(lua_State *lua)
{
    struct run *run = lua_touserdata(lua, 1);
    svl_push_module(lua, "svl.script");
    lua_getfield(lua, -1, "start");
    svl_push_texts(lua, run->script->arguments, run->script->argument_count);
    lua_call(lua, 1, 0);

    bool went_well = svl_converse(lua, run->script);
    lua_getfield(lua, -1, "finish");
    lua_call(lua, 0, 1);
    run->exit_code = went_well ? (int)lua_tointeger(lua, -1) : 2;
    return 0;
}

enum graph_status svl_run(struct graph_context *context, const struct svl_script *script, int *exit_code)
{
    struct svl_runtime runtime = {
        .context = context,
        .path = script->path,
        .read = script->read,
        .timeout = script->timeout,
        .is_timed = script->timeout > 0,
    };
    struct run run = {.script = script};
    GRAPH_TRY(svl_execute(&runtime, script->prompt ? run_prompt : run_script, &run));
    *exit_code = run.exit_code;
    return GRAPH_OK;
}

static int core_load(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    const char *path = luaL_checkstring(lua, 1);
    struct svl_load_options options = {.read = runtime->read, .is_timed = runtime->is_timed};
    options.parameters = svl_to_texts(lua, 2, &options.parameter_count);
    struct graph_network **result = svl_push_network(lua);

    struct graph_context *job = svl_begin_job(lua);
    enum graph_status status = load(job, path, &options, runtime, result);
    svl_end_job(lua, job, status);
    return svl_return_network(lua, status);
}

static int core_save(lua_State *lua)
{
    struct svl_runtime *runtime = svl_runtime(lua);
    const struct graph_network *network = svl_to_network(lua, 1);
    const char *path = luaL_checkstring(lua, 2);
    const char *tau = svl_text_field(lua, 3, "tau");
    struct graph_write_options options = {
        .format = svl_text_field(lua, 3, "format"),
        .tau = tau ? tau : runtime->read.tau,
    };

    svl_collect(lua);
    (void)fflush(stdout);
    svl_try(lua, graph_write(runtime->context, network, path, &options));
    return 0;
}

static int core_source(lua_State *lua)
{
    push_source(lua, luaL_checkstring(lua, 1));
    return 1;
}

const luaL_Reg svl_file_functions[] = {
    {"load", core_load},
    {"save", core_save},
    {"source", core_source},
    {NULL, NULL},
};
