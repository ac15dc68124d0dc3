#include "runner.h"

#include "signals.h"

#include <signal.h>
#include <unistd.h>

static enum graph_status check_options(const struct tool *tool)
{
    const struct request *request = &tool->request;
    if (request->relation && request->strategy == GRAPH_STRATEGY_FLAT)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "-e asks for a reduction, and --strategy flat for none");
    if (tool->relation.kind > GRAPH_BRANCHING)
        return graph_fail(tool->context, GRAPH_BAD_INPUT,
                          "%s is too coarse to reduce for properties: use strong, sharp, divbranching or branching",
                          graph_relation_title(tool->relation.kind, false));
    return GRAPH_OK;
}

static enum graph_status choose_reports(struct runner *runner)
{
    const struct tool *tool = runner->tool;
    const struct request *request = &tool->request;
    struct report_needs needs;
    GRAPH_TRY(report_find_needs(tool, &runner->inputs, &needs));
    runner->keeps_pictures = needs.pictures;
    runner->keeps_traces = needs.traces;
    runner->show = request->report == REPORT_TEXT ? (enum report_show)request->show : SHOW_NONE;

    GRAPH_TRY(folder_choose(tool, &runner->folder));
    runner->folder.inputs = &runner->inputs;
    return GRAPH_OK;
}

static enum graph_status prepare(struct runner *runner, struct svl_jobs *jobs)
{
    struct tool *tool = runner->tool;
    const struct request *request = &tool->request;
    struct results *results = &runner->results;
    *results = (struct results){.is_campaign = jobs != NULL,
                                .shard = request->shard.number,
                                .shard_count = request->shard.count,
                                .saves_evidence = request->evidence != NULL,
                                .explains = request->explain};
    GRAPH_TRY(check_options(tool));
    if (jobs && (request->evidence || request->texts[WORD_REPORT].count))
        GRAPH_TRY(input_files_list(tool->context, jobs, &runner->inputs));
    GRAPH_TRY(choose_reports(runner));

    size_t count = jobs ? jobs->count : 1;
    GRAPH_TRY(GRAPH_NEW(tool->context, runner->slots, count));
    GRAPH_TRY(GRAPH_NEW(tool->context, results->jobs.items, count));
    results->jobs.count = results->jobs.capacity = count;
    for (size_t i = 0; i < count; i++) {
        runner->slots[i] =
            (struct slot){.runner = runner, .source = jobs ? &jobs->items[i] : NULL, .record = &results->jobs.items[i]};
        GRAPH_TRY(slot_describe(tool->context, &runner->slots[i]));
    }

    runner->layout = text_start(stdout, results);
    if (jobs)
        GRAPH_TRY(folder_prepare(tool->context, &runner->folder, &(struct graph_properties){0}));
    return results->shard ? shards_plan(runner) : GRAPH_OK;
}

static enum graph_status open_job(void *data, size_t index, struct graph_context *context, struct graph_job *job)
{
    struct slot *slot = &((struct runner *)data)->slots[index];
    if (slot->source && !slot->is_skipped)
        GRAPH_TRY(slot_load(context, slot));
    *job = slot_job(slot);
    return GRAPH_OK;
}

static enum graph_status decide(struct runner *runner)
{
    struct tool *tool = runner->tool;
    if (tool->request.texts[WORD_REPORT].count) {
        /* The files are written even if the reader of standard output leaves, or the model is not yet loaded. */
        signal(SIGPIPE, SIG_IGN);
        signals_catch_all_interrupts(tool->context);
    }
    if (!runner->results.is_campaign) {
        GRAPH_TRY(slot_load(tool->context, runner->slots));
        if (runner->show == SHOW_AUTO && runner->slots->share.count == 1)
            runner->show = SHOW_FALSE;
    }

    if (runner->folder.path || tool->request.show == SHOW_ALL)
        runner->wish = GRAPH_ALL_EVIDENCE;
    else if (runner->show == SHOW_FALSE || runner->keeps_traces)
        runner->wish = GRAPH_COUNTEREXAMPLES;

    signals_catch_all_interrupts(tool->context);
    struct graph_campaign campaign = {runner->results.jobs.count, open_job, outcomes_close_job, runner};
    GRAPH_TRY(graph_run_campaign(tool->context, &campaign));
    return outcomes_show_lone_refutation(runner);
}

static bool finish_output(struct runner *runner)
{
    const struct results *results = &runner->results;
    enum report_format format = (enum report_format)runner->tool->request.report;
    if (format == REPORT_TEXT) {
        if (runner->show == SHOW_AUTO && runner->refutations > !results->is_campaign && !runner->folder.path &&
            isatty(STDOUT_FILENO))
            puts("(--show false prints the traces)");
        text_print_end(stdout, results);
    } else if (format != REPORT_CSV) {
        return report_print(runner->tool, results_document(results));
    } else if (!runner->has_header) {
        csv_print_header(stdout, results);
    }
    fflush(stdout);
    return true;
}

/* The files tell of a failure too, so that none of an earlier run passes for this one's. */
static enum graph_status conclude(struct runner *runner, enum graph_status status)
{
    struct tool *tool = runner->tool;
    struct results *results = &runner->results;
    for (size_t i = 0; status != GRAPH_OK && i < results->jobs.count; i++)
        if (!runner->slots[i].is_closed)
            outcomes_close_job(runner, i, status, graph_message(tool->context));
    struct tally tally = results_tally(results);
    results->interrupted = tally.interrupted || tally.interrupted_jobs;

    tool_clear_progress(tool);
    if (runner->left_out)
        graph_report(tool->context, GRAPH_EVENT_WARNING,
                     "the reports have no room for the traces of %zu properties; --evidence saves every trace",
                     runner->left_out);
    bool written = report_write_files(tool, results_document(results));

    if (!results->is_campaign && results->jobs.items->error)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "%s", results->jobs.items->error);
    if (status != GRAPH_OK && status != GRAPH_CANCELLED)
        return status;
    written &= finish_output(runner);
    if (results->interrupted && tool->request.report != REPORT_TEXT) {
        fprintf(stderr, "%s: ", tool->syntax->name);
        text_print_end(stderr, results);
    }
    tool->exit_code = (int)(written && !runner->troubles ? report_exit_code(&tally) : TOOL_ERROR);
    return GRAPH_OK;
}

enum graph_status runner_run(struct tool *tool, struct svl_jobs *jobs)
{
    double start = graph_clock();
    struct runner runner = {.tool = tool, .lock = PTHREAD_MUTEX_INITIALIZER};
    runner.reserve = graph_context_branch(tool->context, 0);
    if (!runner.reserve)
        return GRAPH_OUT_OF_MEMORY;
    graph_context_overdraw(runner.reserve);

    enum graph_status status = prepare(&runner, jobs);
    if (status == GRAPH_OK) {
        status = decide(&runner);
        runner.results.seconds = graph_clock() - start;
        status = conclude(&runner, status);
    }

    for (size_t i = 0; i < runner.results.jobs.count; i++)
        slot_unload(&runner.slots[i]);
    results_release(&runner.results);
    graph_free(runner.slots);
    graph_free(runner.inputs.items);
    graph_free(runner.refuted_trace);
    graph_context_free(runner.reserve);
    return status;
}
