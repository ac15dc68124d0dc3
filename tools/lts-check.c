#include "runner.h"

static const struct syntax syntax = {
    .name = "lts-check",
    .operands = "MODEL [PROPERTIES...] [NAME=VALUE...]",
    .summary = "Decides temporal properties of a model, each on a graph that is reduced for it, and shows why.\n"
               "Exits 0 if all hold, 1 if one does not, 2 on an error, and otherwise 3.",
    .example = "lts-check protocol.lua -f 'AG EF <get>true'",
    .groups = OPTIONS_FORMULA | OPTIONS_REPORT | OPTIONS_RELATION | OPTIONS_AS_IS,
    .most_operands = SIZE_MAX,
};

static enum graph_status run(struct tool *tool)
{
    return runner_run(tool, NULL);
}

int main(int argc, char **argv)
{
    return tool_main(&syntax, run, argc, argv);
}
