#include "simulate.h"

#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

static const struct syntax syntax = {
    .name = "lts-simulate",
    .operands = "[MODEL] [NAME=VALUE...]",
    .summary = "Runs a model without building its product: by commands (try `help`), at random, or along a trace.\n"
               "Exits 0 when done, 1 if the model cannot take a step that is asked for, and 2 on an error.",
    .example = "lts-simulate protocol.lua --walk 50 --seed 7 -o walk.svg",
    .groups = OPTIONS_SIMULATE | OPTIONS_AS_IS,
    .most_operands = 1,
};

static bool model_is_piped(const struct tool *tool)
{
    const char *path = tool_model_path(tool, 0);
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

static enum graph_status check_request(struct tool *tool)
{
    const struct request *request = &tool->request;
    if (request->replay && (request->walk || request->seed))
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--replay goes with neither --walk nor --seed");
    if (request->exact && !request->replay)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--exact needs --replay");
    if (request->replay && strcmp(request->replay, "-") == 0 && model_is_piped(tool))
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "standard input can be read only once");

    /* Nobody should step for an hour to learn that the trace cannot be saved. */
    const char *path = request->output ? request->output : "-";
    enum graph_trace_format format = GRAPH_TRACE_TEXT;
    GRAPH_TRY(graph_trace_find_format(tool->context, request->format, path, &format));
    GRAPH_TRY(simulate_check_path(tool, path));
    return graph_check_output(tool->context, path, &(struct graph_write_options){.format = "aut"});
}

static enum graph_status read_number(struct tool *tool, const char *name, const char *text, uint64_t most,
                                     uint64_t *number)
{
    if (!text || simulate_parse_number(text, most, number))
        return GRAPH_OK;
    return graph_fail(tool->context, GRAPH_BAD_INPUT, "--%s takes a number from 0 to %" PRIu64 ", not '%s'", name, most,
                      text);
}

/* Once the model has taken standard input, commands can only come from someone who watches. */
static enum graph_status converse(struct tool *tool, struct graph_simulator *simulator, struct dice *dice)
{
    if (!model_is_piped(tool))
        return simulate_converse(tool, simulator, dice, stdin);

    FILE *terminal = isatty(STDOUT_FILENO) || isatty(STDERR_FILENO) ? fopen("/dev/tty", "re") : NULL;
    if (!terminal)
        return graph_fail(tool->context, GRAPH_BAD_INPUT,
                          "standard input holds the model, and there is no terminal for commands; "
                          "name the model, or use --walk or --replay");
    enum graph_status status = simulate_converse(tool, simulator, dice, terminal);
    (void)fclose(terminal);
    return status;
}

static enum graph_status walk(struct tool *tool, struct graph_simulator *simulator, struct dice *dice, size_t steps)
{
    GRAPH_TRY(simulate_walk(tool, simulator, dice, steps));
    const struct graph_trace *trace = graph_simulator_trace(simulator);
    GRAPH_TRY(simulate_write(tool, trace));
    if (trace->ending == GRAPH_ENDS_STUCK && (tool->request.output || tool->request.format))
        fprintf(stderr, "%s: the walk ends in a deadlock, after step %zu\n", syntax.name, trace->steps.count);
    return GRAPH_OK;
}

static enum graph_status run(struct tool *tool)
{
    const struct request *request = &tool->request;
    uint32_t chance = 0;
    (void)!getrandom(&chance, sizeof chance, 0); /* any seed will do */
    struct dice dice = {chance, request->seed != NULL};
    uint64_t steps = 0;

    GRAPH_TRY(read_number(tool, "seed", request->seed, UINT64_MAX, &dice.seed));
    GRAPH_TRY(read_number(tool, "walk", request->walk, GRAPH_MAX_TRACE_STEPS, &steps));
    GRAPH_TRY(check_request(tool));
    GRAPH_TRY(tool_load(tool, 1));
    if (request->replay)
        return simulate_replay(tool);

    struct graph_simulator *simulator = NULL;
    GRAPH_TRY(graph_simulator_new(tool->context, tool->models[0], &simulator));
    enum graph_status status = request->walk ? walk(tool, simulator, &dice, steps) : converse(tool, simulator, &dice);
    graph_simulator_free(simulator);
    return status;
}

int main(int argc, char **argv)
{
    return tool_main(&syntax, run, argc, argv);
}
