/* From outcomes to records, and to the lines that are printed as the run goes on: text as it comes, CSV in order. */
#include "escape.h"
#include "runner.h"

#include <unistd.h>

#define MOST_ROOM ((size_t)256 << 20)
#define SPARE_SHARE 4 /* one part in so many */
#define LEAST_SHARE 64

/* An outcome that is being reported. Other properties are decided meanwhile, so it has a context of its own. */
struct entry {
    struct slot *slot;
    struct graph_context *context;
    const struct graph_outcome *outcome;
    struct record *record;
    bool saved[GRAPH_TRACE_FORMAT_COUNT];
};

/* Takes NULL. The reserve may pass the budget, and without a note an error could pass for a success. */
static char *keep(const struct runner *runner, const char *text)
{
    char *copy = text ? graph_copy_text(runner->reserve, text, strlen(text)) : NULL;
    if (text && !copy) {
        perror(runner->tool->syntax->name);
        _exit(TOOL_ERROR);
    }
    return copy;
}

static void fill_record(const struct runner *runner, const struct graph_outcome *outcome, struct record *record)
{
    record->verdict = outcome->verdict;
    record->method = outcome->method;
    record->seconds = outcome->seconds;
    record->largest_states = outcome->largest_states;
    record->actions = outcome->actions;
    record->visible = outcome->visible;
    record->strong = outcome->strong;
    record->vacuous = outcome->vacuous;
    record->cached = outcome->cached;
    record->failed = outcome->failed;
    record->interrupted = outcome->interrupted;
    record->relation = keep(runner, outcome->relation);
    record->note = keep(runner, outcome->note);
    record->explanation = keep(runner, outcome->explanation);
    record->evidence = keep(runner, outcome->evidence ? graph_evidence_kind(outcome->evidence) : NULL);
}

static struct entry open_entry(struct slot *slot, const struct graph_outcome *outcome, struct record *record)
{
    struct tool *tool = slot->runner->tool;
    struct graph_context *branch = graph_context_branch(tool->context, 0);
    tool_clear_progress(tool);
    return (struct entry){slot, branch ? branch : tool->context, outcome, record, {false}};
}

/* The run goes on after a failure, since its verdicts stand. */
static void note_trouble(const struct entry *entry, enum graph_status status)
{
    struct runner *runner = entry->slot->runner;
    if (status == GRAPH_OK || status == GRAPH_CANCELLED)
        return;
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", runner->tool->syntax->name, graph_message(entry->context));
    runner->troubles++;
}

static void close_entry(const struct entry *entry)
{
    fflush(stdout);
    if (entry->context != entry->slot->runner->tool->context)
        graph_context_free(entry->context);
}

static enum graph_status spell_trace(const struct entry *entry, bool folds, char **text)
{
    const struct graph_evidence *evidence = entry->outcome->evidence;
    if (!evidence)
        return GRAPH_OK;
    struct graph_trace_style style = {.folds = folds, .partial = evidence->partial, .observed = evidence->observed};
    return graph_trace_text(entry->context, entry->slot->folder.network, &evidence->trace, &style, text);
}

static enum graph_status save_evidence(struct entry *entry, const struct graph_property *property)
{
    const struct evidence_folder *folder = &entry->slot->folder;
    enum graph_status status = folder_save(entry->context, folder, property, entry->outcome, entry->saved);
    if (entry->saved[GRAPH_TRACE_AUT])
        entry->record->file = folder_file(entry->slot->runner->reserve, folder, property->name, GRAPH_TRACE_AUT);
    return status;
}

/* Traces must not starve verdicts, so they get a share of what the work up to the first outcome did not need. */
static size_t measure_room(const struct graph_context *context)
{
    size_t limit = graph_memory_limit(context);
    size_t peak = graph_peak_memory(context);
    size_t spare = peak < limit ? (limit - peak) / SPARE_SHARE : 0;
    size_t room = spare > limit / LEAST_SHARE ? spare : limit / LEAST_SHARE;
    return room < MOST_ROOM ? room : MOST_ROOM;
}

/* Drops a text for which there is no room, and then gives false. */
static bool fit(struct runner *runner, char **text)
{
    size_t size = *text ? strlen(*text) : 0;
    if (size > runner->room) {
        graph_free(*text);
        *text = NULL;
        return false;
    }
    runner->room -= size;
    return true;
}

static void keep_pictures(const struct entry *entry)
{
    struct runner *runner = entry->slot->runner;
    struct record *record = entry->record;
    if (!runner->has_room)
        runner->room = measure_room(entry->context);
    runner->has_room = true;

    enum graph_status status = runner->keeps_traces ? spell_trace(entry, false, &record->trace) : GRAPH_OK;
    if (status == GRAPH_OK && runner->keeps_pictures)
        status = page_capture(entry->context, entry->slot->folder.network, entry->outcome, record);

    bool fits = fit(runner, &record->trace);
    runner->left_out += !fits || (status != GRAPH_OK && status != GRAPH_CANCELLED);
}

static void print_text(const struct entry *entry)
{
    struct runner *runner = entry->slot->runner;
    const struct record *record = entry->record;
    text_print_record(&entry->slot->layout, record);
    runner->last_printed = record;

    if (text_shows_trace(runner->show, record)) {
        char *trace = NULL;
        note_trouble(entry, spell_trace(entry, isatty(STDOUT_FILENO), &trace));
        text_print_trace(stdout, trace);
        graph_free(trace);
    }
    text_print_files(stdout, record, entry->saved);

    if (record->verdict == GRAPH_FALSE && record->expected != GRAPH_FALSE && runner->refutations++ == 0) {
        runner->refuted = record;
        if (runner->show == SHOW_AUTO && !runner->results.is_campaign)
            note_trouble(entry, spell_trace(entry, isatty(STDOUT_FILENO), &runner->refuted_trace));
    }
}

/* The header waits for the first row, so that a refusal prints nothing. */
static void start_rows(struct runner *runner)
{
    if (!runner->has_header)
        csv_print_header(stdout, &runner->results);
    runner->has_header = true;
}

/* It looks at no job that may still be loading. */
static void print_ready_rows(struct runner *runner)
{
    const struct results *results = &runner->results;
    for (; runner->next_job < results->jobs.count; runner->next_job++, runner->next_record = 0) {
        const struct slot *slot = &runner->slots[runner->next_job];
        const struct job_record *job = slot->record;
        if (!slot->has_outcomes && !slot->is_closed)
            return;

        start_rows(runner);
        while (runner->next_record < job->records.count && (slot->is_closed || slot->decided[runner->next_record]))
            csv_print_record(stdout, results, job, &job->records.items[runner->next_record++]);
        if (!slot->is_closed)
            return;
        csv_print_job_end(stdout, results, job);
    }
}

void outcomes_take(void *data, const struct graph_property *property, const struct graph_outcome *outcome)
{
    struct slot *slot = data;
    struct runner *runner = slot->runner;
    size_t place = (size_t)(property - slot->share.items);
    struct record *record = &slot->record->records.items[place];

    pthread_mutex_lock(&runner->lock);
    if (!slot->has_outcomes)
        slot->layout = text_for_job(runner->layout, &runner->results, slot->record);
    slot->has_outcomes = slot->decided[place] = true;
    fill_record(runner, outcome, record);

    struct entry entry = open_entry(slot, outcome, record);
    if (!outcome->interrupted) {
        if (slot->folder.path)
            note_trouble(&entry, save_evidence(&entry, property));
        keep_pictures(&entry);
        if (runner->tool->request.report == REPORT_TEXT)
            print_text(&entry);
    }
    if (runner->tool->request.report == REPORT_CSV)
        print_ready_rows(runner);
    close_entry(&entry);

    if (outcome->failed)
        report_complain(runner->tool, slot->record->name, record->name, record->note);
    pthread_mutex_unlock(&runner->lock);
}

/* The properties without an outcome were interrupted, or else the job's error stands for them. */
static void end_early(struct slot *slot, enum graph_status status, const char *message)
{
    struct job_record *job = slot->record;
    size_t kept = 0;
    for (size_t i = 0; i < job->records.count; i++) {
        struct record *record = &job->records.items[i];
        record->interrupted |= !slot->decided[i];
        if (slot->decided[i] || status == GRAPH_CANCELLED)
            job->records.items[kept++] = *record;
        else
            record_release(record);
    }
    job->records.count = kept;

    if (status == GRAPH_CANCELLED)
        job->interrupted = !slot->decided;
    else
        job->error = keep(slot->runner, message);
}

void outcomes_close_job(void *data, size_t index, enum graph_status status, const char *message)
{
    struct runner *runner = data;
    struct slot *slot = &runner->slots[index];
    const struct job_record *job = slot->record;
    enum report_format format = (enum report_format)runner->tool->request.report;

    pthread_mutex_lock(&runner->lock);
    if (status != GRAPH_OK && !slot->is_skipped)
        end_early(slot, status, message);
    slot->is_closed = true;

    tool_clear_progress(runner->tool);
    if (format == REPORT_CSV && (slot->source || !job->error))
        print_ready_rows(runner);
    if (slot->source) {
        if (format == REPORT_TEXT)
            text_print_job_error(&runner->layout, job);
        fflush(stdout);
        if (job->error)
            report_complain(runner->tool, job->name, NULL, job->error);
        slot_unload(slot);
        graph_network_free(slot->source->network);
        slot->source->network = NULL;
    }
    pthread_mutex_unlock(&runner->lock);
}

static void take_late_trace(void *data, const struct graph_property *property, const struct graph_outcome *outcome)
{
    (void)property;
    struct slot *slot = data;
    struct entry entry = open_entry(slot, outcome, NULL);
    note_trouble(&entry, spell_trace(&entry, isatty(STDOUT_FILENO), &slot->runner->refuted_trace));
    close_entry(&entry);
}

/* Only the end of a batch tells that one property alone is false. Deciding that one again costs less than keeping for
 * all of them what evidence needs. */
enum graph_status outcomes_show_lone_refutation(struct runner *runner)
{
    struct slot *slot = runner->slots;
    if (runner->results.is_campaign || runner->show != SHOW_AUTO || runner->refutations != 1 || slot->record->error)
        return GRAPH_OK;

    if (runner->wish == GRAPH_NO_EVIDENCE) {
        struct graph_job job = slot_job(slot);
        struct graph_properties alone = {slot->share.items + (runner->refuted - slot->record->records.items), 1, 1};
        struct graph_outcome *outcome = NULL;
        job.options.evidence = GRAPH_COUNTEREXAMPLES;
        job.options.explain = job.options.tree = false;
        job.options.decided = take_late_trace;
        GRAPH_TRY(graph_check(runner->tool->context, job.network, &alone, &job.options, &outcome));
        graph_outcomes_free(outcome, 1);
    }

    tool_clear_progress(runner->tool);
    if (runner->refuted_trace && runner->refuted != runner->last_printed) {
        fputs("why ", stdout);
        escape_print(stdout, ESCAPE_NAME, runner->refuted->name);
        puts(" is false:");
    }
    text_print_trace(stdout, runner->refuted_trace);
    return GRAPH_OK;
}
