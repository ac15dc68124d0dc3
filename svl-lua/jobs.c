/* The jobs of a campaign, from a folder or from what svl/campaign.lua makes of a script's result. */
#include "jobs.h"

#include "runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct listing {
    const struct svl_load_options *options;
    struct svl_jobs *jobs;
};

enum graph_status svl_add_text(struct graph_context *context, struct svl_texts *texts, char *text)
{
    enum graph_status status = text ? GRAPH_PUSH(context, *texts, text) : GRAPH_OUT_OF_MEMORY;
    if (status != GRAPH_OK)
        graph_free(text);
    return status;
}

static void release_texts(struct svl_texts *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        graph_free(texts->items[i]);
    graph_free((void *)texts->items);
}

void svl_job_release(struct svl_job *job)
{
    graph_free(job->name);
    graph_free(job->model);
    graph_network_free(job->network);
    release_texts(&job->parameters);
    release_texts(&job->files);
    release_texts(&job->formulas);
    graph_free(job->fault);
}

void svl_jobs_release(struct svl_jobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++)
        svl_job_release(&jobs->items[i]);
    graph_free(jobs->items);
    *jobs = (struct svl_jobs){0};
}

/* These read fields of the table on top of the stack. */

static void copy_field(lua_State *lua, const char *key, char **copy)
{
    const char *text = svl_text_field(lua, -1, key);
    if (text && !(*copy = graph_format(svl_runtime(lua)->context, "%s", text)))
        svl_try(lua, GRAPH_OUT_OF_MEMORY);
}

static void copy_list(lua_State *lua, const char *key, struct svl_texts *copy)
{
    struct graph_context *context = svl_runtime(lua)->context;
    size_t count = 0;
    lua_getfield(lua, -1, key);
    const char **texts = svl_to_texts(lua, -1, &count);
    for (size_t i = 0; i < count; i++)
        svl_try(lua, svl_add_text(context, copy, graph_format(context, "%s", texts[i])));
    lua_pop(lua, 2);
}

static struct svl_job read_options(lua_State *lua)
{
    struct svl_job job = {.reading = svl_reading_fields(lua, -1), .strategy = svl_strategy_field(lua, -1)};
    lua_getfield(lua, -1, "timeout");
    job.timeout = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return job;
}

static void add_entry(lua_State *lua, struct svl_jobs *jobs)
{
    struct graph_context *context = svl_runtime(lua)->context;
    struct svl_job options = read_options(lua);
    const char *folder = svl_text_field(lua, -1, "folder");
    if (folder) {
        options.name = (char *)svl_text_field(lua, -1, "name");
        svl_try(lua, svl_find_problems(context, folder, &options, jobs));
        return;
    }

    svl_try(lua, GRAPH_PUSH(context, *jobs, options));
    struct svl_job *job = &jobs->items[jobs->count - 1];
    copy_field(lua, "name", &job->name);
    copy_field(lua, "model", &job->model);
    copy_list(lua, "parameters", &job->parameters);
    copy_list(lua, "files", &job->files);
    copy_list(lua, "formulas", &job->formulas);

    /* Cutting nothing makes a copy, since several jobs may have one network. */
    lua_getfield(lua, -1, "model");
    if (!job->model)
        svl_try(lua, graph_cut(context, svl_to_network(lua, -1), &(struct graph_selection){0}, &job->network));
    lua_pop(lua, 1);
}

static int run_script(lua_State *lua)
{
    const struct listing *listing = lua_touserdata(lua, 1);
    const struct svl_load_options *options = listing->options;
    svl_push_module(lua, "svl.campaign");
    svl_run_file(lua, svl_runtime(lua)->path, options->parameters, options->parameter_count);
    svl_heed_complaints(lua, options);
    lua_pop(lua, 1);

    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        add_entry(lua, listing->jobs);
        lua_pop(lua, 1);
    }
    return 0;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static enum graph_status require_distinct(struct graph_context *context, const char *path, const struct svl_jobs *jobs)
{
    char **names = NULL;
    GRAPH_TRY(GRAPH_NEW(context, names, jobs->count));
    for (size_t i = 0; i < jobs->count; i++)
        names[i] = jobs->items[i].name;
    qsort((void *)names, jobs->count, sizeof *names, compare_names);

    enum graph_status status = GRAPH_OK;
    for (size_t i = 1; status == GRAPH_OK && i < jobs->count; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            status = graph_fail(context, GRAPH_BAD_INPUT, "%s: two jobs are named %s; a script can give each a name",
                                path, names[i]);
    graph_free((void *)names);
    return status;
}

enum graph_status svl_read_campaign(struct graph_context *context, const char *path,
                                    const struct svl_load_options *options, struct svl_jobs *jobs)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: %s", path, strerror(errno));

    if (S_ISDIR(file.st_mode)) {
        if (options->parameter_count > 0 && !options->used)
            return graph_fail(context, GRAPH_BAD_INPUT, "%s: only a script takes parameters, such as %s", path,
                              options->parameters[0]);
        GRAPH_TRY(svl_find_problems(context, path, &(struct svl_job){0}, jobs));
    } else if (svl_is_model(path)) {
        struct svl_runtime runtime = {
            .context = context, .path = path, .read = options->read, .is_timed = options->is_timed};
        GRAPH_TRY(svl_execute(&runtime, run_script, &(struct listing){options, jobs}));
    } else {
        return graph_fail(
            context, GRAPH_BAD_INPUT,
            "%s is neither a folder nor a Lua script; one model is for lts-check, and reports for --merge", path);
    }
    return require_distinct(context, path, jobs);
}
