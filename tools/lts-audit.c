#include "audit.h"

static const struct syntax syntax = {
    .name = "lts-audit",
    .operands = "[MODEL] [NAME=VALUE...]",
    .summary = "Finds the deadlocks, livelocks, conflicts and dead parts of a design, with no property written.\n"
               "Exits 0 if it is clean, 1 if it is not, 2 on an error, and 3 if a question stays open.",
    .example = "lts-audit washer.lua --report audit.html",
    .groups = OPTIONS_AUDIT | OPTIONS_AS_IS,
    .most_operands = 1,
};

int main(int argc, char **argv)
{
    return tool_main(&syntax, audit_run, argc, argv);
}
