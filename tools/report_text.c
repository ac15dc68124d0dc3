/* The text report. Only a record, an error or the sum starts a line; all else is indented. */
#include "escape.h"
#include "report.h"

#include <inttypes.h>

#define MAX_NAME_WIDTH 48

static size_t widen(size_t width, const char *name)
{
    size_t wanted = escape_width(name);
    return wanted > width && wanted <= MAX_NAME_WIDTH ? wanted : width;
}

struct text_layout text_start(FILE *stream, const struct results *results)
{
    struct text_layout layout = {.stream = stream};
    for (size_t i = 0; i < results->jobs.count; i++)
        layout.job_width = widen(layout.job_width, results->jobs.items[i].name);
    return layout;
}

struct text_layout text_for_job(struct text_layout layout, const struct results *results, const struct job_record *job)
{
    layout.job = results->is_campaign ? job->name : NULL;
    for (size_t i = 0; i < job->records.count; i++)
        layout.name_width = widen(layout.name_width, job->records.items[i].name);
    return layout;
}

static void print_column(FILE *stream, const char *name, size_t width)
{
    size_t taken = escape_width(name);
    escape_print(stream, ESCAPE_NAME, name);
    fprintf(stream, "%*s  ", taken < width ? (int)(width - taken) : 0, "");
}

static void print_indented(FILE *stream, const char *text)
{
    if (!text || !*text)
        return;
    fputs("  ", stream);
    escape_print(stream, ESCAPE_INDENTED, text);
    fputc('\n', stream);
}

bool text_shows_trace(enum report_show show, const struct record *record)
{
    return show == SHOW_ALL || (show == SHOW_FALSE && record->verdict == GRAPH_FALSE);
}

void text_print_record(const struct text_layout *layout, const struct record *record)
{
    FILE *stream = layout->stream;
    if (layout->job)
        print_column(stream, layout->job, layout->job_width);
    print_column(stream, record->name, layout->name_width);
    fprintf(stream, "%-7s %.3f s", record_verdict_name(record), record->seconds);

    if (record->verdict != GRAPH_UNKNOWN)
        fprintf(stream,
                "   %s   largest graph %" PRIu64 " state%s   %" PRIu32 " of %" PRIu32 " actions visible, %" PRIu32
                " strong",
                graph_strategy_names[record->method], record->largest_states, record->largest_states == 1 ? "" : "s",
                record->visible, record->actions, record->strong);
    if (record->logic == GRAPH_LOGIC_LTL)
        fprintf(stream, "   %s traces", graph_traces_names[record->traces]);
    if (record->expected != GRAPH_UNKNOWN && record->expected == record->verdict)
        fputs("   as expected", stream);
    else if (record->expected != GRAPH_UNKNOWN)
        fprintf(stream, "   but expected %s", graph_verdict_names[record->expected]);
    if (record->cached)
        fputs("   cached", stream);

    if (record->note) {
        fputs("   ", stream);
        escape_print(stream, record->failed ? ESCAPE_INDENTED : ESCAPE_SENTENCE, record->note);
    }
    fputc('\n', stream);
    print_indented(stream, record->explanation);
}

void text_print_trace(FILE *stream, const char *trace)
{
    /* A trace is indented already, unless it comes from a report that someone edited. */
    while (trace && *trace) {
        size_t length = strcspn(trace, "\n");
        if (*trace != ' ')
            fputs("  ", stream);
        escape_print_part(stream, ESCAPE_SENTENCE, trace, length);
        fputc('\n', stream);
        trace += length + (trace[length] != 0);
    }
}

void text_print_files(FILE *stream, const struct record *record, const bool *saved)
{
    if (!record->file)
        return;

    fputs("  ", stream);
    escape_print(stream, ESCAPE_NAME, record->evidence);
    fputs(" saved in ", stream);
    escape_print(stream, ESCAPE_NAME, record->file);
    for (enum graph_trace_format format = GRAPH_TRACE_AUT + 1; saved && format < GRAPH_TRACE_FORMAT_COUNT; format++)
        if (saved[format])
            fprintf(stream, ", .%s", graph_trace_format_names[format]);
    fputc('\n', stream);
}

void text_print_job_error(const struct text_layout *layout, const struct job_record *job)
{
    if (!job->error)
        return;
    print_column(layout->stream, job->name, layout->job_width);
    fputs("error   ", layout->stream);
    escape_print(layout->stream, ESCAPE_INDENTED, job->error);
    fputc('\n', layout->stream);
}

void text_print_end(FILE *stream, const struct results *results)
{
    for (size_t i = 0; i < results->problems.count; i++) {
        fputs("error: ", stream);
        escape_print(stream, ESCAPE_SENTENCE, results->problems.items[i]);
        fputc('\n', stream);
    }

    struct tally tally = results_tally(results);
    size_t errors = tally.standings[STANDING_ERROR];
    fprintf(stream, "%zu true, %zu false", tally.verdicts[GRAPH_TRUE], tally.verdicts[GRAPH_FALSE]);
    if (tally.verdicts[GRAPH_UNKNOWN])
        fprintf(stream, ", %zu unknown", tally.verdicts[GRAPH_UNKNOWN]);
    if (errors)
        fprintf(stream, ", %zu error%s", errors, errors == 1 ? "" : "s");
    if (tally.stated)
        fprintf(stream, "; %zu of %zu expectations met", tally.stated - tally.surprises, tally.stated);
    if (tally.cached)
        fprintf(stream, "; %zu from the cache", tally.cached);
    if (results->shard)
        fprintf(stream, "; shard %" PRIu32 "/%" PRIu32, results->shard, results->shard_count);
    if (results->interrupted)
        fprintf(stream, "; interrupted with %zu propert%s not decided", tally.interrupted,
                tally.interrupted == 1 ? "y" : "ies");
    if (tally.interrupted_jobs)
        fprintf(stream, " and %zu job%s not loaded", tally.interrupted_jobs, tally.interrupted_jobs == 1 ? "" : "s");
    fputc('\n', stream);
}

void text_write(FILE *stream, const struct results *results, enum report_show show)
{
    struct text_layout start = text_start(stream, results);
    for (size_t i = 0; i < results->jobs.count; i++) {
        const struct job_record *job = &results->jobs.items[i];
        struct text_layout layout = text_for_job(start, results, job);
        for (size_t j = 0; j < job->records.count; j++) {
            const struct record *record = &job->records.items[j];
            if (record->interrupted)
                continue;
            text_print_record(&layout, record);
            if (text_shows_trace(show, record))
                text_print_trace(stream, record->trace);
            text_print_files(stream, record, NULL);
        }
        text_print_job_error(&layout, job);
    }
    text_print_end(stream, results);
}
