/* The parts of lts-simulate. */
#ifndef TOOLS_SIMULATE_H
#define TOOLS_SIMULATE_H

#include "tool.h"

#include <stdio.h>

/* Whether `text` is a decimal number up to `most`. */
bool simulate_parse_number(const char *text, uint64_t most, uint64_t *number);

/* Prints a label or name with its control characters as \xNN. */
void simulate_print_name(FILE *stream, const char *name);

/* Fails if a trace at this path would replace the model. */
GRAPH_MUST_CHECK enum graph_status simulate_check_path(const struct tool *tool, const char *path);

/* Writes a trace of the model in the named format, or if that is NULL in that of the path. */
GRAPH_MUST_CHECK enum graph_status simulate_save(struct tool *tool, const struct graph_trace *trace, const char *path,
                                                 const char *format);

/* Writes the resulting trace as -o and --to say. */
GRAPH_MUST_CHECK enum graph_status simulate_write(struct tool *tool, const struct graph_trace *trace);

/* Whether standard output is taken by a trace in a named format. */
bool simulate_fills_output(const struct tool *tool);

/* The source of random steps. */
struct dice {
    uint64_t seed;
    bool is_known; /* to the user */
};

/* Walks, after saying the seed if that is not known. */
GRAPH_MUST_CHECK enum graph_status simulate_walk(struct tool *tool, struct graph_simulator *simulator,
                                                 struct dice *dice, size_t steps);

/* Obeys the commands of `input` until they end. */
GRAPH_MUST_CHECK enum graph_status simulate_converse(struct tool *tool, struct graph_simulator *simulator,
                                                     struct dice *dice, FILE *input);

/* Replays the file of --replay. */
GRAPH_MUST_CHECK enum graph_status simulate_replay(struct tool *tool);

#endif
