#include "merge.h"
#include "runner.h"

static const struct syntax syntax = {
    .name = "lts-campaign",
    .operands = "SOURCE... [NAME=VALUE...]",
    .summary = "Decides the properties of many models, from folders of problems and Lua scripts that return jobs.\n"
               "Exits 0 if all hold, 1 if one does not, 2 on an error, and otherwise 3.",
    .example = "lts-campaign problems --report results.html",
    .groups = OPTIONS_FORMULA | OPTIONS_REPORT | OPTIONS_RELATION | OPTIONS_AS_IS | OPTIONS_MERGE,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
};

static enum graph_status read_source(const struct tool *tool, const char *path, const struct svl_load_options *options,
                                     struct svl_jobs *jobs)
{
    struct graph_context *timed = graph_context_branch(tool->context, svl_is_model(path) ? tool->request.timeout : 0);
    if (!timed)
        return GRAPH_OUT_OF_MEMORY;
    return graph_context_join(tool->context, timed, svl_read_campaign(timed, path, options, jobs));
}

static enum graph_status read_sources(const struct tool *tool, const struct svl_load_options *options,
                                      struct svl_jobs *jobs)
{
    const struct texts *sources = &tool->request.texts[WORD_OPERAND];
    for (size_t i = 0; i < sources->count; i++)
        GRAPH_TRY(read_source(tool, sources->items[i], options, jobs));

    for (size_t i = 0; i < options->parameter_count; i++)
        if (!options->used[i])
            return graph_fail(tool->context, GRAPH_BAD_INPUT, "no script has the parameter of %s",
                              options->parameters[i]);
    return jobs->count ? GRAPH_OK : graph_fail(tool->context, GRAPH_BAD_INPUT, "the campaign has no job");
}

static enum graph_status run(struct tool *tool)
{
    if (tool->request.merge)
        return merge_shards(tool);

    struct svl_load_options options =
        tool_load_options(tool, tool->request.texts[WORD_PARAMETER], tool->request.timeout);
    struct svl_jobs jobs = {0};
    GRAPH_TRY(GRAPH_NEW(tool->context, options.used, options.parameter_count));
    enum graph_status status = read_sources(tool, &options, &jobs);
    if (status == GRAPH_OK)
        status = runner_run(tool, &jobs);
    svl_jobs_release(&jobs);
    graph_free(options.used);
    return status;
}

int main(int argc, char **argv)
{
    return tool_main(&syntax, run, argc, argv);
}
