/* Writing JSON as a stream, with a line for each property. */
#include "report_json.h"

#include "escape.h"
#include "report.h"

#include <inttypes.h>

#define MEMBER(type, field, what) .key = #field, .kind = (what), .offset = offsetof(struct type, field)

const struct member results_members[] = {
    {.key = "campaign", .kind = MEMBER_FLAG, .offset = offsetof(struct results, is_campaign)},
    {MEMBER(results, fingerprint, MEMBER_TEXT)},
    {MEMBER(results, shard, MEMBER_UINT32)},
    {MEMBER(results, shard_count, MEMBER_UINT32)},
    {MEMBER(results, seconds, MEMBER_SECONDS)},
    {MEMBER(results, interrupted, MEMBER_FLAG)},
    {MEMBER(results, saves_evidence, MEMBER_FLAG)},
    {MEMBER(results, explains, MEMBER_FLAG)},
    {0},
};

const struct member job_members[] = {
    {MEMBER(job_record, name, MEMBER_NAME)},           {MEMBER(job_record, model, MEMBER_TEXT)},
    {MEMBER(job_record, parameters, MEMBER_TEXT)},     {MEMBER(job_record, fingerprint, MEMBER_TEXT)},
    {MEMBER(job_record, property_count, MEMBER_SIZE)}, {MEMBER(job_record, error, MEMBER_TEXT)},
    {MEMBER(job_record, interrupted, MEMBER_FLAG)},    {0},
};

const struct member record_members[] = {
    {MEMBER(record, index, MEMBER_SIZE)},
    {MEMBER(record, name, MEMBER_NAME)},
    {MEMBER(record, verdict, MEMBER_CHOICE), .choices = graph_verdict_names},
    {MEMBER(record, expected, MEMBER_CHOICE), .choices = graph_verdict_names, .is_optional = true},
    {MEMBER(record, formula, MEMBER_TEXT)},
    {MEMBER(record, place, MEMBER_TEXT)},
    {MEMBER(record, logic, MEMBER_CHOICE), .choices = graph_logic_names, .is_optional = true},
    {MEMBER(record, traces, MEMBER_CHOICE), .choices = graph_traces_names, .is_optional = true},
    {MEMBER(record, method, MEMBER_CHOICE), .choices = graph_strategy_names, .is_optional = true},
    {MEMBER(record, seconds, MEMBER_SECONDS)},
    {MEMBER(record, largest_states, MEMBER_UINT64)},
    {MEMBER(record, actions, MEMBER_UINT32)},
    {MEMBER(record, visible, MEMBER_UINT32)},
    {MEMBER(record, strong, MEMBER_UINT32)},
    {MEMBER(record, relation, MEMBER_TEXT)},
    {MEMBER(record, note, MEMBER_TEXT)},
    {MEMBER(record, explanation, MEMBER_TEXT)},
    {MEMBER(record, vacuous, MEMBER_FLAG)},
    {MEMBER(record, cached, MEMBER_FLAG)},
    {MEMBER(record, failed, MEMBER_FLAG)},
    {MEMBER(record, interrupted, MEMBER_FLAG)},
    {MEMBER(record, evidence, MEMBER_TEXT)},
    {MEMBER(record, file, MEMBER_TEXT)},
    {MEMBER(record, trace, MEMBER_TEXT)},
    {MEMBER(record, chart, MEMBER_TEXT)},
    {MEMBER(record, tree, MEMBER_TEXT)},
    {0},
};

void json_print_string(FILE *stream, const char *text)
{
    fputs(text ? "\"" : "null", stream);
    escape_print(stream, ESCAPE_JSON, text);
    fputs(text ? "\"" : "", stream);
}

static void print_value(FILE *stream, const struct member *member, const void *field)
{
    switch (member->kind) {
    case MEMBER_NAME:
    case MEMBER_TEXT:
        json_print_string(stream, *(char *const *)field);
        break;
    case MEMBER_FLAG:
        fputs(*(const bool *)field ? "true" : "false", stream);
        break;
    case MEMBER_CHOICE: {
        unsigned choice = *(const unsigned *)field;
        json_print_string(stream, choice == 0 && member->is_optional ? NULL : member->choices[choice]);
        break;
    }
    case MEMBER_SECONDS:
        fprintf(stream, "%.6f", *(const double *)field);
        break;
    case MEMBER_UINT32:
        fprintf(stream, "%" PRIu32, *(const uint32_t *)field);
        break;
    case MEMBER_UINT64:
        fprintf(stream, "%" PRIu64, *(const uint64_t *)field);
        break;
    case MEMBER_SIZE:
        fprintf(stream, "%zu", *(const size_t *)field);
        break;
    }
}

static void print_members(FILE *stream, const struct member *members, const void *object, const char *separator)
{
    for (const struct member *member = members; member->key; member++) {
        fprintf(stream, "%s\"%s\": ", member == members ? "" : separator, member->key);
        print_value(stream, member, (const char *)object + member->offset);
    }
}

static void print_job(FILE *stream, const struct job_record *job)
{
    print_members(stream, job_members, job, ", ");
    fputs(", \"properties\": [", stream);
    for (size_t i = 0; i < job->records.count; i++) {
        fputs(i ? ",\n      {" : "\n      {", stream);
        print_members(stream, record_members, &job->records.items[i], ", ");
        fputc('}', stream);
    }
    fputs(job->records.count ? "\n    ]" : "]", stream);
}

void results_write_json(FILE *stream, const struct results *results)
{
    struct tally tally = results_tally(results);
    fprintf(stream, "{\n  \"format\": \"%s\",\n  \"version\": %d,\n  ", REPORT_MARK, REPORT_VERSION);
    print_members(stream, results_members, results, ",\n  ");
    fprintf(
        stream,
        ",\n  \"summary\": {\"true\": %zu, \"false\": %zu, \"unknown\": %zu, \"errors\": %zu, \"interrupted\": %zu, "
        "\"cached\": %zu, \"failures\": %zu, \"status\": %d}",
        tally.verdicts[GRAPH_TRUE], tally.verdicts[GRAPH_FALSE], tally.verdicts[GRAPH_UNKNOWN],
        tally.standings[STANDING_ERROR], tally.interrupted, tally.cached, tally.standings[STANDING_FAILS],
        (int)report_exit_code(&tally));

    fputs(",\n  \"problems\": [", stream);
    for (size_t i = 0; i < results->problems.count; i++) {
        fputs(i ? ", " : "", stream);
        json_print_string(stream, results->problems.items[i]);
    }

    fputs("],\n  \"jobs\": [", stream);
    for (size_t i = 0; i < results->jobs.count; i++) {
        fputs(i ? ",\n    {" : "\n    {", stream);
        print_job(stream, &results->jobs.items[i]);
        fputc('}', stream);
    }
    fputs("\n  ]\n}\n", stream);
}
