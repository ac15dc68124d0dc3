#include "files.h"
#include "signals.h"

#include <inttypes.h>
#include <sys/stat.h>

static const struct syntax syntax = {
    .name = "lts-minimize",
    .operands = "[MODEL] [NAME=VALUE...]",
    .summary = "Writes the smallest LTS that is equivalent to a model, by default modulo strong bisimulation.",
    .example = "lts-minimize -e branching big.aut -o small.aut",
    .groups = OPTIONS_REDUCE | OPTIONS_CLASSES | OPTIONS_RELATION | OPTIONS_OUTPUT,
    .most_operands = 1,
};

static enum graph_status print_classes(struct graph_output *output, const uint32_t *classes, uint32_t count)
{
    for (uint32_t state = 0; state < count; state++)
        GRAPH_TRY(classes[state] == GRAPH_NONE
                      ? graph_output_print(output, "%" PRIu32 " -\n", state)
                      : graph_output_print(output, "%" PRIu32 " %" PRIu32 "\n", state, classes[state]));
    return GRAPH_OK;
}

/* Two spellings of one path show only once the file exists. */
static enum graph_status require_two_files(const struct tool *tool)
{
    const char *paths[] = {tool->request.classes, tool->request.output ? tool->request.output : "-"};
    struct stat files[2];
    if (strcmp(paths[0], paths[1]) == 0 || (stat(paths[0], &files[0]) == 0 && stat(paths[1], &files[1]) == 0 &&
                                            files[0].st_dev == files[1].st_dev && files[0].st_ino == files[1].st_ino))
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "the quotient and its classes need a file each");
    return GRAPH_OK;
}

static enum graph_status minimize_with_classes(struct tool *tool, struct graph_output *output)
{
    struct graph_network *quotient = NULL;
    uint32_t *classes = NULL;
    GRAPH_TRY(tool_load(tool, 1));
    GRAPH_TRY(graph_minimize_classes(tool->context, tool->models[0], &tool->relation, &quotient, &classes));

    enum graph_status status = print_classes(output, classes, graph_network_as_lts(tool->models[0])->state_count);
    graph_free(classes);
    tool_replace(tool, quotient);
    GRAPH_TRY(status);
    GRAPH_TRY(tool_write(tool));
    return require_two_files(tool);
}

/* The classes take their place only once the quotient has. */
static enum graph_status run_with_classes(struct tool *tool)
{
    const char *path = tool->request.classes;
    GRAPH_TRY(require_two_files(tool));
    if (tool_reads_file(tool, path))
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "%s is the input, which the classes would replace", path);

    struct graph_output *output = NULL;
    signals_catch_interrupts(tool->context);
    GRAPH_TRY(graph_output_open(tool->context, path, &output));
    return graph_output_close(output, minimize_with_classes(tool, output));
}

static enum graph_status run(struct tool *tool)
{
    if (tool->request.classes)
        return run_with_classes(tool);

    enum graph_strategy strategy = (enum graph_strategy)tool->request.strategy;
    struct graph_network *quotient = NULL;

    GRAPH_TRY(tool_load(tool, 1));
    GRAPH_TRY(graph_minimize(tool->context, tool->models[0], &tool->relation, strategy, &quotient));
    tool_replace(tool, quotient);
    return tool_write(tool);
}

int main(int argc, char **argv)
{
    return tool_main(&syntax, run, argc, argv);
}
