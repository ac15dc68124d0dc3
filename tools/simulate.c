#include "simulate.h"

#include "files.h"
#include "signals.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

bool simulate_parse_number(const char *text, uint64_t most, uint64_t *number)
{
    char *rest = NULL;
    errno = 0;
    *number = strtoull(text, &rest, 10);
    return isdigit((unsigned char)*text) && !*rest && errno == 0 && *number <= most;
}

void simulate_print_name(FILE *stream, const char *name)
{
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
        fprintf(stream, iscntrl(*byte) ? "\\x%02x" : "%c", *byte);
}

enum graph_status simulate_check_path(const struct tool *tool, const char *path)
{
    if (strcmp(path, "-") == 0 || !tool_reads_file(tool, path))
        return GRAPH_OK;
    return graph_fail(tool->context, GRAPH_BAD_INPUT,
                      "%s is an input, which the trace would replace; choose another name", path);
}

enum graph_status simulate_save(struct tool *tool, const struct graph_trace *trace, const char *path,
                                const char *format)
{
    struct graph_evidence_file file = {.path = path, .tau = tool->request.tau};
    GRAPH_TRY(graph_trace_find_format(tool->context, format, path, &file.format));
    GRAPH_TRY(simulate_check_path(tool, path));
    if (strcmp(path, "-") != 0)
        signals_catch_interrupts(tool->context);
    tool_clear_progress(tool);
    (void)fflush(stdout); /* a failure shows at the end */
    return graph_evidence_write(tool->context, tool->models[0], &(struct graph_evidence){.trace = *trace}, &file);
}

enum graph_status simulate_write(struct tool *tool, const struct graph_trace *trace)
{
    return simulate_save(tool, trace, tool->request.output ? tool->request.output : "-", tool->request.format);
}

bool simulate_fills_output(const struct tool *tool)
{
    const char *path = tool->request.output;
    return path ? strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 : tool->request.format != NULL;
}

enum graph_status simulate_walk(struct tool *tool, struct graph_simulator *simulator, struct dice *dice, size_t steps)
{
    if (!dice->is_known)
        fprintf(stderr, "%s: --seed %" PRIu64 " repeats these random steps\n", tool->syntax->name, dice->seed);
    dice->is_known = true;
    return graph_simulator_walk(simulator, steps, &dice->seed);
}
