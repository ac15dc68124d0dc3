/* What all tools share: a run from the command line to the exit code, and the steps that several of them take. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include "options.h"

enum tool_exit {
    TOOL_HOLDS,
    TOOL_DOES_NOT_HOLD,
    TOOL_ERROR,
    TOOL_UNDECIDED,
};

#define TOOL_MAX_MODELS 2

struct svl_load_options;

/* One run. It owns all that it points at. */
struct tool {
    const struct syntax *syntax;
    struct request request;
    struct graph_context *context;
    struct graph_relation relation; /* of -e and --strong; strong bisimulation without them */
    struct graph_network *models[TOOL_MAX_MODELS];
    struct graph_properties properties;
    int exit_code; /* unless the run fails */
    bool shows_progress;
    _Atomic bool progress_is_shown;
};

/* Parses and checks the command line, calls `run`, prints its failure, and gives the exit code. */
int tool_main(const struct syntax *syntax, enum graph_status (*run)(struct tool *tool), int argc, char **argv);

/* Erases the progress line, before a result is printed. */
void tool_clear_progress(struct tool *tool);

/* The relation, or NULL without -e. */
const struct graph_relation *tool_chosen_relation(const struct tool *tool);

/* An operand, or "-" if it is missing. */
const char *tool_model_path(const struct tool *tool, size_t index);

/* Standard input serves one reader, and a terminal only on request. */
GRAPH_MUST_CHECK enum graph_status tool_check_standard_input(struct tool *tool);

/* Gives `path`, after saying so if reading it will wait for someone to type. */
const char *tool_announce(const struct tool *tool, const char *path);

/* Loads the first `count` operands into the models; a missing one is standard input. */
GRAPH_MUST_CHECK enum graph_status tool_load(struct tool *tool, size_t count);

/* Reads the inline formulas, the files of --for and the operands after the first, in the order of the command line. */
GRAPH_MUST_CHECK enum graph_status tool_read_properties(struct tool *tool);

/* For a model with these parameters, and this timeout or 0. */
struct svl_load_options tool_load_options(const struct tool *tool, struct texts parameters, double timeout);

/* Loads a model. Unless `timeout` is 0 it bounds one in Lua, since a batch has no deadline as a whole. */
GRAPH_MUST_CHECK enum graph_status tool_load_within(struct graph_context *context, double timeout, const char *path,
                                                    const struct svl_load_options *options,
                                                    struct graph_network **result);

/* Puts `network` in the place of the first model. */
void tool_replace(struct tool *tool, struct graph_network *network);

/* These replace the first model: by its product, and by what --cut, --hide, --keep, --rename and --using make of it. */
GRAPH_MUST_CHECK enum graph_status tool_product(struct tool *tool);
GRAPH_MUST_CHECK enum graph_status tool_relabel(struct tool *tool);

/* Replaces the first model by its composition with the second, on the labels of --sync. */
GRAPH_MUST_CHECK enum graph_status tool_synchronize(struct tool *tool);

/* Fails on relabelling options that make no sense, whatever the model. */
GRAPH_MUST_CHECK enum graph_status tool_check_relabelling(struct tool *tool);

/* Writes the first model as -o and --to say. */
GRAPH_MUST_CHECK enum graph_status tool_write(struct tool *tool);

#endif
