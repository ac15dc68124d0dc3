/* JUnit XML, within the schema junit-10.xsd of Jenkins's xUnit plugin. GitLab shows a case by its `classname` and
 * `name`, and the text of a failure but not its `message`, so the text repeats that.
 *
 * A skipped case leaves a build green, so a property without a verdict is an error. */
#include "escape.h"
#include "report.h"

static void print_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    escape_print(stream, ESCAPE_ATTRIBUTE, value);
    fputc('"', stream);
}

static size_t count_cases(const struct tally *tally)
{
    size_t count = 0;
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
        count += tally->standings[standing];
    return count;
}

void junit_open_group(FILE *stream, const char *tag, const char *name, const struct tally *tally)
{
    fputs(tag, stream);
    print_attribute(stream, "name", name);
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", count_cases(tally),
            tally->standings[STANDING_FAILS], tally->standings[STANDING_ERROR] + tally->standings[STANDING_UNDECIDED],
            tally->seconds);
}

void junit_open_case(FILE *stream, const char *job, const char *name, double seconds)
{
    fputs("    <testcase", stream);
    print_attribute(stream, "classname", job);
    print_attribute(stream, "name", name);
    fprintf(stream, " time=\"%.3f\">", seconds);
}

void junit_print_line(FILE *stream, const char *title, const char *text)
{
    if (!text || !*text)
        return;
    fputs(title, stream);
    escape_print(stream, ESCAPE_XML, text);
    if (text[strlen(text) - 1] != '\n')
        fputc('\n', stream);
}

void junit_open_fault(FILE *stream, const char *element, const char *type, const char *message)
{
    fprintf(stream, "<%s type=\"%s\"", element, type);
    print_attribute(stream, "message", message);
    fputc('>', stream);
    junit_print_line(stream, "", message);
}

static const char *message_of(const struct record *record)
{
    if (record->interrupted)
        return "interrupted";
    if (record->verdict == GRAPH_UNKNOWN)
        return record->note ? record->note : "unknown";
    if (record->expected == GRAPH_UNKNOWN)
        return "false";
    return record->verdict == GRAPH_TRUE ? "true, but expected false" : "false, but expected true";
}

static void print_case(FILE *stream, const struct job_record *job, const struct record *record)
{
    static const char *const elements[STANDING_COUNT] = {"system-out", "failure", "error", "error"};
    enum standing standing = record_standing(record);
    junit_open_case(stream, job->name, record->name, record->seconds);
    if (standing == STANDING_HOLDS)
        fprintf(stream, "<%s>%s\n", elements[standing], record_verdict_name(record));
    else
        junit_open_fault(stream, elements[standing], record->interrupted ? "interrupted" : record_verdict_name(record),
                         message_of(record));

    junit_print_line(stream, "formula: ", record->formula);
    junit_print_line(stream, "place: ", record->place);
    if (record->verdict != GRAPH_UNKNOWN) {
        junit_print_line(stream, "method: ", graph_strategy_names[record->method]);
        junit_print_line(stream, "note: ", record->note);
    }
    junit_print_line(stream, "", record->explanation);
    junit_print_line(stream, "trace:\n", record->trace);
    junit_print_line(stream, "evidence: ", record->file);
    fprintf(stream, "</%s></testcase>\n", elements[standing]);
}

void junit_print_trouble(FILE *stream, const char *job, const char *name, const char *type, const char *message)
{
    junit_open_case(stream, job, name, 0);
    junit_open_fault(stream, "error", type, message);
    fputs("</error></testcase>\n", stream);
}

static void print_suite(FILE *stream, const struct job_record *job)
{
    struct tally tally = {0};
    tally_job(&tally, job);
    if (count_cases(&tally) == 0)
        return;

    junit_open_group(stream, "  <testsuite", job->name, &tally);
    for (size_t i = 0; i < job->records.count; i++)
        print_case(stream, job, &job->records.items[i]);
    if (job->error)
        junit_print_trouble(stream, job->name, "(job)", "error", job->error);
    if (job->interrupted)
        junit_print_trouble(stream, job->name, "(not loaded)", "interrupted", "interrupted");
    fputs("  </testsuite>\n", stream);
}

void junit_write(FILE *stream, const struct results *results)
{
    struct tally tally = results_tally(results);
    fputs(JUNIT_PROLOGUE, stream);
    junit_open_group(stream, "<testsuites", "Hone", &tally);
    for (size_t i = 0; i < results->jobs.count; i++)
        print_suite(stream, &results->jobs.items[i]);

    if (results->problems.count) {
        junit_open_group(stream, "  <testsuite", "(merge)",
                         &(struct tally){.standings[STANDING_ERROR] = results->problems.count});
        for (size_t i = 0; i < results->problems.count; i++)
            junit_print_trouble(stream, "(merge)", results->problems.items[i], "error", results->problems.items[i]);
        fputs("  </testsuite>\n", stream);
    }
    fputs("</testsuites>\n", stream);
}
