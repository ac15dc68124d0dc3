/* From the command line of lts-audit to its findings, their evidence and the reports. */
#include "audit.h"

#include "signals.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#define STEM "finding-"
#define NAME_SIZE 32

struct run {
    struct tool *tool;
    struct findings findings;
    struct job_record job;
    struct evidence_folder folder;
    struct report_needs needs;
    bool troubled; /* evidence could not be saved */
};

static enum graph_status prepare(struct run *run)
{
    struct tool *tool = run->tool;
    const struct texts *parameters = &tool->request.texts[WORD_PARAMETER];
    const char *path = tool_model_path(tool, 0);
    GRAPH_TRY(tool_check_standard_input(tool));
    if (tool->request.abstraction != SVL_EXACT && !svl_is_model(path))
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "%s: --abstract needs a model in Lua", path);
    GRAPH_TRY(report_find_needs(tool, NULL, &run->needs));
    GRAPH_TRY(folder_choose(tool, &run->folder));

    run->job.name = graph_format(tool->context, "%s", path);
    if (!run->job.name)
        return GRAPH_OUT_OF_MEMORY;
    return job_record_set_parameters(tool->context, &run->job, parameters->items, parameters->count);
}

static enum graph_status gather(struct graph_context *context, struct findings *findings, bool failing)
{
    const struct graph_fault *faults = findings->audit.faults.items;
    size_t count = findings->audit.faults.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool fails = false;
        for (; end < count && (end == first || faults[end].cause == first); end++)
            fails |= !faults[end].harmless;
        if (fails == failing)
            GRAPH_TRY(GRAPH_PUSH(context, findings->groups,
                                 (struct group){.faults = faults + first, .count = end - first, .fails = fails}));
    }
    return GRAPH_OK;
}

static enum graph_status find(struct run *run)
{
    struct tool *tool = run->tool;
    const struct request *request = &tool->request;
    bool prints_traces = request->report == REPORT_TEXT && request->show != SHOW_NONE;
    struct svl_audit_options options = {
        .load = tool_load_options(tool, request->texts[WORD_PARAMETER], request->timeout),
        .abstraction = run->findings.abstraction,
        .audit = {.method = (enum graph_audit_method)request->method,
                  .timeout = request->timeout,
                  .as_is = request->as_is,
                  .traces = prints_traces || run->needs.traces || run->folder.path},
    };

    GRAPH_TRY(folder_prepare(tool->context, &run->folder, &(struct graph_properties){0}));
    GRAPH_TRY(
        svl_audit(tool->context, tool_announce(tool, run->job.name), &options, &tool->models[0], &run->findings.audit));
    run->findings.network = run->folder.network = tool->models[0];
    GRAPH_TRY(gather(tool->context, &run->findings, true));
    return gather(tool->context, &run->findings, false);
}

/* The findings stand after a failure, so the run goes on. */
static void note_trouble(struct run *run, enum graph_status status)
{
    if (status == GRAPH_OK || status == GRAPH_CANCELLED)
        return;
    fprintf(stderr, "%s: %s\n", run->tool->syntax->name, graph_message(run->tool->context));
    run->troubled = true;
}

/* Without a group it removes what an earlier run left under that number. */
static enum graph_status save(struct run *run, size_t number, struct group *group)
{
    struct graph_context *context = run->tool->context;
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, STEM "%zu", number);
    GRAPH_TRY(folder_spare_inputs(context, &run->folder, name));
    if (!group)
        return folder_put(context, &run->folder, name, NULL, NULL, (bool[GRAPH_TRACE_FORMAT_COUNT]){false});

    const struct graph_fault *cause = group->faults;
    const char *component = findings_component(&run->findings, cause);
    char *title = graph_format(context, "%s of %s: %s", graph_fault_names[cause->kind],
                               component ? component : "the system", cause->text);
    enum graph_status status =
        title ? folder_put(context, &run->folder, name, title, cause->evidence, group->saved) : GRAPH_OUT_OF_MEMORY;
    graph_free(title);
    if (group->saved[GRAPH_TRACE_AUT])
        group->record.file = folder_file(context, &run->folder, name, GRAPH_TRACE_AUT);
    return status;
}

static void save_evidence(struct run *run)
{
    size_t count = run->findings.groups.count;
    for (size_t i = 0; i < count; i++)
        note_trouble(run, save(run, i + 1, &run->findings.groups.items[i]));

    DIR *folder = opendir(run->folder.path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        bool is_ours = strncmp(entry->d_name, STEM, strlen(STEM)) == 0;
        size_t number = is_ours ? strtoul(entry->d_name + strlen(STEM), NULL, 10) : 0;
        if (number > count)
            note_trouble(run, save(run, number, NULL));
    }
    (void)closedir(folder);
}

static enum graph_status spell_evidence(const struct run *run, struct group *group)
{
    struct graph_context *context = run->tool->context;
    const struct request *request = &run->tool->request;
    struct graph_evidence *evidence = group->faults->evidence;
    if (!evidence)
        return GRAPH_OK;
    group->record.evidence = graph_format(context, "%s", graph_evidence_kind(evidence));
    if (!group->record.evidence)
        return GRAPH_OUT_OF_MEMORY;
    if (request->show == SHOW_NONE || (!group->fails && request->show != SHOW_ALL))
        return GRAPH_OK;

    struct graph_trace_style style = {.folds = !run->needs.traces && isatty(STDOUT_FILENO)};
    GRAPH_TRY(graph_trace_text(context, run->findings.network, &evidence->trace, &style, &group->record.trace));
    if (!run->needs.pictures)
        return GRAPH_OK;
    return page_capture(context, run->findings.network, &(struct graph_outcome){.evidence = evidence}, &group->record);
}

static void keep_evidence(struct run *run)
{
    size_t left_out = 0;
    if (run->folder.path)
        save_evidence(run);
    for (size_t i = 0; i < run->findings.groups.count; i++) {
        enum graph_status status = spell_evidence(run, &run->findings.groups.items[i]);
        left_out += status != GRAPH_OK && status != GRAPH_CANCELLED;
    }
    if (left_out)
        graph_report(run->tool->context, GRAPH_EVENT_WARNING, "the reports have no room for %zu traces", left_out);
}

/* The files tell of a failure too, so that none of an earlier run passes for this one's. */
static enum graph_status conclude(struct run *run, enum graph_status status)
{
    struct tool *tool = run->tool;
    struct document document = {&run->findings, findings_print, findings_draw};
    run->findings.results.interrupted = status == GRAPH_CANCELLED;
    if (status != GRAPH_OK && status != GRAPH_CANCELLED)
        run->job.error = (char *)graph_message(tool->context);

    bool written = report_write_files(tool, document);
    run->job.error = NULL;
    GRAPH_TRY(status);
    written &= report_print(tool, document);
    tool->exit_code = (int)(written && !run->troubled ? findings_count(&run->findings).status : TOOL_ERROR);
    return GRAPH_OK;
}

enum graph_status audit_run(struct tool *tool)
{
    double start = graph_clock();
    struct run run = {.tool = tool, .findings.abstraction = (enum svl_abstraction)tool->request.abstraction};
    run.findings.results = (struct results){.saves_evidence = tool->request.evidence != NULL, .jobs = {&run.job, 1, 1}};

    enum graph_status status = prepare(&run);
    if (status == GRAPH_OK) {
        if (tool->request.texts[WORD_REPORT].count || run.folder.path)
            signals_catch_all_interrupts(tool->context);
        status = find(&run);
        tool_clear_progress(tool);
        if (status == GRAPH_OK)
            keep_evidence(&run);
        run.findings.results.seconds = graph_clock() - start;
        status = conclude(&run, status);
    }

    for (size_t i = 0; i < run.findings.groups.count; i++)
        record_release(&run.findings.groups.items[i].record);
    graph_free(run.findings.groups.items);
    graph_audit_release(&run.findings.audit);
    job_record_release(&run.job);
    return status;
}
