#include "folder.h"
#include "signals.h"

#include <stdio.h>
#include <unistd.h>

static const struct syntax syntax = {
    .name = "lts-compare",
    .operands = "A B [NAME=VALUE...]",
    .summary =
        "Tells whether A is equivalent to B, by default modulo strong bisimulation, or refines it; and why not.\n"
        "Exits 0 if so, 1 if not, 2 on an error, and 3 if a budget ran out first.",
    .example = "lts-compare -p weak-trace service.aut buffer.lua",
    .groups = OPTIONS_COMPARE | OPTIONS_RELATION | OPTIONS_AS_IS,
    .least_operands = 2,
    .most_operands = 2,
};

static void print_verdict(struct tool *tool, bool related)
{
    bool preorder = tool->request.preorder;
    tool_clear_progress(tool);
    printf("%s %s %s\n", related ? "true:" : "false: not", preorder ? "related by" : "equivalent modulo",
           graph_relation_title(tool->relation.kind, preorder));
    fflush(stdout);
    tool->exit_code = related ? TOOL_HOLDS : TOOL_DOES_NOT_HOLD;
}

static void refute(void *data)
{
    struct tool *tool = data;
    if (tool->exit_code != TOOL_DOES_NOT_HOLD)
        print_verdict(tool, false);
}

static enum graph_status print_difference(struct tool *tool, const struct graph_difference *difference)
{
    struct graph_operands operands = {.networks = {tool->models[0], tool->models[1]}};
    for (size_t side = 0; side < 2; side++) {
        const char *path = tool->request.texts[WORD_OPERAND].items[side];
        operands.names[side] = strcmp(path, "-") == 0 ? "standard input" : path;
    }

    char *text = NULL;
    GRAPH_TRY(graph_difference_text(tool->context, difference, &operands, isatty(STDOUT_FILENO), &text));
    fputs(text, stdout);
    graph_free(text);
    return GRAPH_OK;
}

static enum graph_status save_difference(const struct evidence_folder *folder,
                                         const struct graph_difference *difference)
{
    const struct tool *tool = folder->tool;
    bool formula = difference->kind == GRAPH_DIFFERS_IN_FORMULA;
    char *path = folder_difference_file(folder, formula);
    if (!path)
        return GRAPH_OUT_OF_MEMORY;

    signals_catch_interrupts(tool->context);
    struct graph_evidence evidence = {.trace = difference->trace};
    struct graph_evidence_file file = {.path = path, .format = GRAPH_TRACE_AUT, .tau = tool->request.tau};
    enum graph_status status =
        formula ? graph_difference_write_formula(tool->context, difference, path)
                : graph_evidence_write(tool->context, tool->models[difference->side], &evidence, &file);
    if (status == GRAPH_OK && !tool->request.quiet)
        printf("  %s saved in %s\n", formula ? "formula" : graph_evidence_kind(&evidence), path);
    graph_free(path);
    return status;
}

static enum graph_status explain(struct tool *tool, const struct evidence_folder *folder,
                                 const struct graph_difference *difference)
{
    bool explained = difference->kind != GRAPH_DIFFERS_UNEXPLAINED;
    tool_clear_progress(tool);
    if (!tool->request.quiet || !explained)
        GRAPH_TRY(print_difference(tool, difference));
    return folder->path && explained ? save_difference(folder, difference) : GRAPH_OK;
}

static enum graph_status compare(struct tool *tool, const struct evidence_folder *folder)
{
    const struct request *request = &tool->request;
    struct graph_difference *difference = NULL;
    struct graph_compare_options options = {
        .relation = tool->relation,
        .strategy = (enum graph_strategy)request->strategy,
        .as_is = request->as_is,
        .preorder = request->preorder,
        .difference = !request->quiet || folder->path ? &difference : NULL,
        .refuted = refute,
        .refuted_data = tool,
    };

    bool related = false;
    GRAPH_TRY(graph_compare(tool->context, tool->models[0], tool->models[1], &options, &related));
    if (related)
        print_verdict(tool, true);
    else
        refute(tool);

    enum graph_status status = difference ? explain(tool, folder, difference) : GRAPH_OK;
    graph_difference_free(difference);
    return status;
}

static enum graph_status run(struct tool *tool)
{
    struct evidence_folder folder;
    GRAPH_TRY(folder_choose(tool, &folder));
    GRAPH_TRY(tool_load(tool, 2));
    if (folder.path)
        GRAPH_TRY(folder_clear_difference(&folder));

    enum graph_status status = compare(tool, &folder);
    if (!graph_is_budget(status))
        return status;

    /* A verdict stands, whatever becomes of its explanation. */
    bool decided = tool->exit_code == TOOL_DOES_NOT_HOLD;
    tool_clear_progress(tool);
    printf("%s: %s\n", decided ? "  no explanation" : "unknown", graph_message(tool->context));
    tool->exit_code = decided ? TOOL_DOES_NOT_HOLD : TOOL_UNDECIDED;
    return GRAPH_OK;
}

int main(int argc, char **argv)
{
    return tool_main(&syntax, run, argc, argv);
}
