#include "escape.h"
#include "report.h"

#include <inttypes.h>

/* An apostrophe keeps a spreadsheet from taking the text for a formula. */
void csv_print_field(FILE *stream, const char *before, const char *text)
{
    fputs(before, stream);
    if (!text || !*text)
        return;

    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, strchr("=+-@\t\r", *text) ? "'" : "");
    escape_print(stream, ESCAPE_CSV, text);
    fputs(quote, stream);
}

void csv_print_header(FILE *stream, const struct results *results)
{
    fprintf(stream,
            "%sproperty,verdict,logic,traces,expected,relation,largest_states,actions,visible,strong,seconds,note,"
            "method%s%s%s\n",
            results->is_campaign ? "job," : "", results->is_campaign ? ",cached" : "",
            results->saves_evidence ? ",evidence,file" : "", results->explains ? ",explanation" : "");
}

static void start_row(FILE *stream, const struct results *results, const char *job)
{
    if (results->is_campaign) {
        csv_print_field(stream, "", job);
        fputc(',', stream);
    }
}

static void end_row(FILE *stream, const struct results *results, const struct record *record)
{
    csv_print_field(stream, ",", record->verdict == GRAPH_UNKNOWN ? NULL : graph_strategy_names[record->method]);
    if (results->is_campaign)
        csv_print_field(stream, ",", record->cached ? "yes" : NULL);
    if (results->saves_evidence) {
        csv_print_field(stream, ",", record->file ? record->evidence : NULL);
        csv_print_field(stream, ",", record->file);
    }
    if (results->explains)
        csv_print_field(stream, ",", record->explanation);
    fputc('\n', stream);
}

void csv_print_record(FILE *stream, const struct results *results, const struct job_record *job,
                      const struct record *record)
{
    start_row(stream, results, job->name);
    csv_print_field(stream, "", record->name);
    fprintf(stream, ",%s,%s,%s,%s", record_verdict_name(record), record->logic ? graph_logic_names[record->logic] : "",
            record->logic == GRAPH_LOGIC_LTL ? graph_traces_names[record->traces] : "",
            record->expected == GRAPH_UNKNOWN ? "" : graph_verdict_names[record->expected]);
    csv_print_field(stream, ",", record->relation);
    fprintf(stream, ",%" PRIu64 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%.3f", record->largest_states, record->actions,
            record->visible, record->strong, record->seconds);
    csv_print_field(stream, ",", record->interrupted ? "interrupted" : record->note);
    end_row(stream, results, record);
}

/* A row without a property. */
static void print_trouble(FILE *stream, const struct results *results, const char *job, const char *verdict,
                          const char *note)
{
    start_row(stream, results, job);
    fprintf(stream, ",%s,,,,,,,,,", verdict);
    csv_print_field(stream, ",", note);
    end_row(stream, results, &(struct record){0});
}

void csv_print_job_end(FILE *stream, const struct results *results, const struct job_record *job)
{
    if (job->error)
        print_trouble(stream, results, job->name, "error", job->error);
    if (job->interrupted)
        print_trouble(stream, results, job->name, "unknown", "interrupted");
}

void csv_write(FILE *stream, const struct results *results)
{
    csv_print_header(stream, results);
    for (size_t i = 0; i < results->jobs.count; i++) {
        const struct job_record *job = &results->jobs.items[i];
        for (size_t j = 0; j < job->records.count; j++)
            csv_print_record(stream, results, job, &job->records.items[j]);
        csv_print_job_end(stream, results, job);
    }
    for (size_t i = 0; i < results->problems.count; i++)
        print_trouble(stream, results, NULL, "error", results->problems.items[i]);
}
