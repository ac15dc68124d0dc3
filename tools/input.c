/* The models and properties that a command line names. */
#include "signals.h"
#include "svl.h"
#include "tool.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define NAME_SIZE 32
#define MESSAGE_SIZE 1000

const char *tool_model_path(const struct tool *tool, size_t index)
{
    const struct texts *operands = &tool->request.texts[WORD_OPERAND];
    return index < operands->count ? operands->items[index] : "-";
}

static size_t count_dashes(const struct texts *paths)
{
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += strcmp(paths->items[i], "-") == 0;
    return count;
}

enum graph_status tool_check_standard_input(struct tool *tool)
{
    const struct texts *texts = tool->request.texts;
    bool implied = texts[WORD_OPERAND].count == 0;

    if (implied + count_dashes(&texts[WORD_OPERAND]) + count_dashes(&texts[WORD_PROPERTY_FILE]) > 1)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "standard input can be read only once");
    if (implied && texts[WORD_PARAMETER].count)
        return graph_fail(tool->context, GRAPH_BAD_INPUT,
                          "%s is a parameter, and no Lua model is named; a file of that name is ./%s",
                          texts[WORD_PARAMETER].items[0], texts[WORD_PARAMETER].items[0]);
    if (implied && isatty(STDIN_FILENO))
        return graph_fail(tool->context, GRAPH_BAD_INPUT,
                          "no model is named, and standard input is a terminal; try %s --help", tool->syntax->name);
    return GRAPH_OK;
}

const char *tool_announce(const struct tool *tool, const char *path)
{
    if (strcmp(path, "-") == 0 && isatty(STDIN_FILENO))
        fprintf(stderr, "%s: reading from the terminal; end with Ctrl-D\n", tool->syntax->name);
    return path;
}

struct svl_load_options tool_load_options(const struct tool *tool, struct texts parameters, double timeout)
{
    return (struct svl_load_options){.read.tau = tool->request.tau,
                                     .parameters = parameters.items,
                                     .parameter_count = parameters.count,
                                     .is_timed = timeout > 0};
}

enum graph_status tool_load_within(struct graph_context *context, double timeout, const char *path,
                                   const struct svl_load_options *options, struct graph_network **result)
{
    if (timeout == 0 || !svl_is_model(path))
        return svl_load(context, path, options, result);

    struct graph_context *timed = graph_context_branch(context, timeout);
    return timed ? graph_context_join(context, timed, svl_load(timed, path, options, result)) : GRAPH_OUT_OF_MEMORY;
}

/* A single call of Lua's own library, such as a pattern match, can take for ever, and nothing polls in it. */
static enum graph_status load_model(struct tool *tool, size_t index, const struct svl_load_options *options)
{
    const char *path = tool_announce(tool, tool_model_path(tool, index));
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s: %s: out of time after %g s (--timeout)", tool->syntax->name, path,
                   tool->request.timeout);

    double timeout = tool->syntax->groups & OPTIONS_REPORT ? tool->request.timeout : 0;
    signals_give_up_after(svl_is_model(path) ? tool->request.timeout : 0, message);
    enum graph_status status = tool_load_within(tool->context, timeout, path, options, &tool->models[index]);
    signals_give_up_after(0, NULL);
    return status;
}

static enum graph_status load_models(struct tool *tool, size_t count, const struct svl_load_options *options)
{
    for (size_t i = 0; i < count; i++)
        GRAPH_TRY(load_model(tool, i, options));

    for (size_t i = 0; options->used && i < options->parameter_count; i++)
        if (!options->used[i])
            return graph_fail(tool->context, GRAPH_BAD_INPUT, "neither model has the parameter of %s",
                              options->parameters[i]);
    return GRAPH_OK;
}

enum graph_status tool_load(struct tool *tool, size_t count)
{
    struct svl_load_options options =
        tool_load_options(tool, tool->request.texts[WORD_PARAMETER], tool->request.timeout);

    GRAPH_TRY(tool_check_standard_input(tool));
    if (count > 1)
        GRAPH_TRY(GRAPH_NEW(tool->context, options.used, options.parameter_count));
    enum graph_status status = load_models(tool, count, &options);
    graph_free(options.used);
    return status;
}

static enum graph_status read_property_file(struct tool *tool, const char *path,
                                            const struct graph_property_options *options)
{
    if (graph_has_extension(path))
        return graph_fail(tool->context, GRAPH_BAD_INPUT,
                          "%s is a model, and stands where properties belong; usage: %s [OPTION...] %s", path,
                          tool->syntax->name, tool->syntax->operands);
    if (strpbrk(path, " (<[!") && access(path, F_OK) != 0)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "%s: %s; a formula goes after -f", path, strerror(errno));
    return graph_properties_read(tool->context, tool_announce(tool, path), options, &tool->properties);
}

enum graph_status tool_read_properties(struct tool *tool)
{
    const struct request *request = &tool->request;
    struct graph_property_options options = {.logic = (enum graph_logic)request->logic,
                                             .traces = (enum graph_traces)request->traces};
    size_t operands = request->texts[WORD_OPERAND].count;
    size_t models = request->sync ? 2 : 1;
    size_t files = request->texts[WORD_PROPERTY_FILE].count + (operands > models ? operands - models : 0);
    size_t formulas = 0;
    size_t operands_seen = 0;

    GRAPH_TRY(tool_check_standard_input(tool));
    for (const struct word *word = request->words; word < request->words + request->word_count; word++) {
        if (word->role == WORD_FORMULA) {
            char name[NAME_SIZE];
            snprintf(name, sizeof name, "%s%zu", files ? "inline." : "", ++formulas);
            GRAPH_TRY(graph_properties_parse(tool->context, name, word->text, &options, &tool->properties));
        } else if (word->role == WORD_PROPERTY_FILE || (word->role == WORD_OPERAND && operands_seen++ >= models)) {
            GRAPH_TRY(read_property_file(tool, word->text, &options));
        }
    }

    if (tool->properties.count == 0)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "no property is given: name a file of them, or -f FORMULA");
    return graph_properties_settle_names(tool->context, &tool->properties, files > 1);
}
