/* The findings for programs: CSV, JSON and JUnit XML. */
#include "audit.h"
#include "report_json.h"

#include <stdlib.h>

#define AUDIT_MARK "hone-audit"
#define AUDIT_VERSION 1
#define JUNIT_NAME_SIZE 256

static void print_row(FILE *stream, const struct findings *findings, const struct group *group,
                      const struct graph_fault *fault)
{
    bool is_cause = fault == group->faults;
    fputs(graph_fault_names[fault->kind], stream);
    csv_print_field(stream, ",", findings_component(findings, fault));
    csv_print_field(stream, ",", fault->subject);
    csv_print_field(stream, ",", fault->place);
    csv_print_field(stream, ",", fault->text);
    fprintf(stream, ",%td,%s,%s,%s", group - findings->groups.items + 1, is_cause ? "yes" : "",
            fault->possible ? "yes" : "", fault->harmless ? "yes" : "");
    if (findings->results.saves_evidence) {
        csv_print_field(stream, ",", is_cause && group->record.file ? group->record.evidence : NULL);
        csv_print_field(stream, ",", is_cause ? group->record.file : NULL);
    }
    fputc('\n', stream);
}

/* A row that is no finding. Without it a table could pass for that of a clean design. */
static void print_trouble_row(FILE *stream, const struct findings *findings, const char *kind, const char *text)
{
    fputs(kind, stream);
    csv_print_field(stream, ",,,,", text);
    fputs(findings->results.saves_evidence ? ",,,,,,\n" : ",,,,\n", stream);
}

static void write_csv(FILE *stream, const struct findings *findings)
{
    fprintf(stream, "kind,component,subject,place,text,group,cause,possible,harmless%s\n",
            findings->results.saves_evidence ? ",evidence,file" : "");
    for (size_t i = 0; i < findings->groups.count; i++) {
        const struct group *group = &findings->groups.items[i];
        for (size_t j = 0; j < group->count; j++)
            print_row(stream, findings, group, &group->faults[j]);
    }
    for (size_t i = 0; i < findings->audit.open.count; i++)
        print_trouble_row(stream, findings, "unknown", findings->audit.open.items[i]);
    if (findings->results.interrupted)
        print_trouble_row(stream, findings, "unknown", "interrupted");
    if (findings->results.jobs.items->error)
        print_trouble_row(stream, findings, "error", findings->results.jobs.items->error);
}

static void print_member(FILE *stream, const char *before, const char *key, const char *text)
{
    fprintf(stream, "%s\"%s\": ", before, key);
    json_print_string(stream, text);
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void print_object(FILE *stream, const struct findings *findings, const struct group *group,
                         const struct graph_fault *fault)
{
    bool is_cause = fault == group->faults;
    print_member(stream, "{", "kind", graph_fault_names[fault->kind]);
    print_member(stream, ", ", "component", findings_component(findings, fault));
    print_member(stream, ", ", "subject", fault->subject);
    print_member(stream, ", ", "place", fault->place);
    print_member(stream, ", ", "text", fault->text);
    fprintf(stream, ", \"group\": %td, \"cause\": %s, \"possible\": %s, \"harmless\": %s",
            group - findings->groups.items + 1, truth(is_cause), truth(fault->possible), truth(fault->harmless));
    print_member(stream, ", ", "evidence", is_cause ? group->record.evidence : NULL);
    print_member(stream, ", ", "file", is_cause ? group->record.file : NULL);
    print_member(stream, ", ", "trace", is_cause ? group->record.trace : NULL);
    fputc('}', stream);
}

static void write_json(FILE *stream, const struct findings *findings)
{
    const struct job_record *job = findings->results.jobs.items;
    struct census census = findings_count(findings);
    fprintf(stream, "{\n  \"format\": \"%s\",\n  \"version\": %d", AUDIT_MARK, AUDIT_VERSION);
    print_member(stream, ",\n  ", "model", job->name);
    print_member(stream, ",\n  ", "parameters", job->parameters);
    print_member(stream, ",\n  ", "abstraction", svl_abstraction_names[findings->abstraction]);
    print_member(stream, ",\n  ", "method", graph_audit_method_names[findings->audit.method]);
    print_member(stream, ",\n  ", "error", job->error);
    fprintf(stream,
            ",\n  \"interrupted\": %s,\n  \"seconds\": %.6f,\n  \"summary\": {\"findings\": %zu, \"causes\": %zu, "
            "\"possible\": %zu, \"harmless\": %zu, \"open\": %zu, \"status\": %d},\n  \"open\": [",
            truth(findings->results.interrupted), findings->results.seconds, census.findings,
            census.tally.standings[STANDING_FAILS], census.possible, census.harmless, findings->audit.open.count,
            (int)census.status);
    for (size_t i = 0; i < findings->audit.open.count; i++) {
        fputs(i ? ", " : "", stream);
        json_print_string(stream, findings->audit.open.items[i]);
    }

    fputs("],\n  \"findings\": [", stream);
    for (size_t i = 0; i < findings->groups.count; i++) {
        const struct group *group = &findings->groups.items[i];
        for (size_t j = 0; j < group->count; j++) {
            fputs(i || j ? ",\n    " : "\n    ", stream);
            print_object(stream, findings, group, &group->faults[j]);
        }
    }
    fputs(findings->groups.count ? "\n  ]\n}\n" : "]\n}\n", stream);
}

/* GitLab takes cases of one name for one case, so a name starts with the number of its group. */
static void print_case(FILE *stream, const struct findings *findings, const struct group *group)
{
    const struct graph_fault *cause = group->faults;
    const char *element = group->fails ? "failure" : "system-out";
    const char *component = findings_component(findings, cause);
    char name[JUNIT_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%td: %s%s%s", group - findings->groups.items + 1, graph_fault_names[cause->kind],
                   component ? " in " : "", component ? component : "");
    junit_open_case(stream, findings->results.jobs.items->name, name, 0);
    if (group->fails)
        junit_open_fault(stream, element, graph_fault_names[cause->kind], cause->text);
    else
        fprintf(stream, "<%s>", element);

    char *lines = findings_list(findings, group->faults, group->count);
    junit_print_line(stream, "", lines);
    free(lines);
    junit_print_line(stream, "trace:\n", group->record.trace);
    junit_print_line(stream, "evidence: ", group->record.file);
    fprintf(stream, "</%s></testcase>\n", element);
}

static void write_junit(FILE *stream, const struct findings *findings)
{
    const struct job_record *job = findings->results.jobs.items;
    struct census census = findings_count(findings);
    bool is_clean = census.status == TOOL_HOLDS;
    census.tally.standings[STANDING_HOLDS] += is_clean;
    fputs(JUNIT_PROLOGUE, stream);
    junit_open_group(stream, "<testsuites", "Hone", &census.tally);
    junit_open_group(stream, "  <testsuite", job->name, &census.tally);

    /* A report without any case fails a build. */
    if (is_clean) {
        junit_open_case(stream, job->name, "audit", findings->results.seconds);
        fputs("</testcase>\n", stream);
    }
    for (size_t i = 0; i < findings->groups.count; i++)
        print_case(stream, findings, &findings->groups.items[i]);
    for (size_t i = 0; i < findings->audit.open.count; i++)
        junit_print_trouble(stream, job->name, findings->audit.open.items[i], "unknown", findings->audit.open.items[i]);
    if (findings->results.interrupted)
        junit_print_trouble(stream, job->name, "audit", "interrupted", "interrupted");
    if (job->error)
        junit_print_trouble(stream, job->name, "audit", "error", job->error);
    fputs("  </testsuite>\n</testsuites>\n", stream);
}

void findings_print(FILE *stream, const void *subject, enum report_format format, enum report_show show)
{
    if (format == REPORT_CSV)
        write_csv(stream, subject);
    else if (format == REPORT_JSON)
        write_json(stream, subject);
    else if (format == REPORT_JUNIT)
        write_junit(stream, subject);
    else
        findings_write_text(stream, subject, show);
}
