/* Reading a JSON report back. Every member of the tables must be there, and others are ignored. */
#include "report_json.h"
#include "values.h"

#include "graph/text.h"

#include <jansson.h>

#define LONGEST_SECONDS 1e12

struct reader {
    struct graph_context *context;
    const char *path;
    size_t job;      /* from 1; 0 outside of one */
    size_t property; /* likewise */
};

static enum graph_status fail_at(const struct reader *reader, const char *key)
{
    char place[sizeof " of property 18446744073709551615 of job 18446744073709551615"] = "";
    if (reader->property)
        snprintf(place, sizeof place, " of property %zu of job %zu", reader->property, reader->job);
    else if (reader->job)
        snprintf(place, sizeof place, " of job %zu", reader->job);
    return graph_fail(reader->context, GRAPH_BAD_INPUT, "%s: \"%s\"%s is missing or wrong", reader->path, key, place);
}

static enum graph_status copy_string(const struct reader *reader, const json_t *value, char **text)
{
    *text = graph_copy_text(reader->context, json_string_value(value), json_string_length(value));
    return *text ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

/* For all but a string of a text. */
static bool store(const struct member *member, const json_t *value, void *field)
{
    json_int_t integer = json_is_integer(value) ? json_integer_value(value) : -1;
    switch (member->kind) {
    case MEMBER_NAME:
        return false;
    case MEMBER_TEXT:
        return json_is_null(value);
    case MEMBER_FLAG:
        *(bool *)field = json_is_true(value);
        return json_is_boolean(value);
    case MEMBER_CHOICE:
        if (json_is_string(value))
            return value_parse_choice(json_string_value(value), member->choices, field);
        return member->is_optional && json_is_null(value);
    case MEMBER_SECONDS:
        *(double *)field = json_number_value(value);
        return json_is_number(value) && *(double *)field >= 0 && *(double *)field < LONGEST_SECONDS;
    case MEMBER_UINT32:
        *(uint32_t *)field = (uint32_t)integer;
        return integer >= 0 && integer <= UINT32_MAX;
    case MEMBER_UINT64:
        *(uint64_t *)field = (uint64_t)integer;
        return integer >= 0;
    case MEMBER_SIZE:
        *(size_t *)field = (size_t)integer;
        return integer >= 0 && integer <= UINT32_MAX;
    }
    return false;
}

static enum graph_status read_members(const struct reader *reader, const json_t *source, const struct member *members,
                                      void *object)
{
    for (const struct member *member = members; member->key; member++) {
        const json_t *value = json_object_get(source, member->key);
        void *field = (char *)object + member->offset;
        if ((member->kind == MEMBER_NAME || member->kind == MEMBER_TEXT) && json_is_string(value))
            GRAPH_TRY(copy_string(reader, value, field));
        else if (!store(member, value, field))
            return fail_at(reader, member->key);
    }
    return GRAPH_OK;
}

static enum graph_status read_job(struct reader *reader, const json_t *source, struct job_record *job)
{
    const json_t *properties = json_object_get(source, "properties");
    GRAPH_TRY(read_members(reader, source, job_members, job));
    if (!json_is_array(properties))
        return fail_at(reader, "properties");

    GRAPH_TRY(GRAPH_NEW(reader->context, job->records.items, json_array_size(properties)));
    job->records.count = job->records.capacity = json_array_size(properties);
    for (size_t i = 0; i < job->records.count; i++) {
        struct record *record = &job->records.items[i];
        reader->property = i + 1;
        GRAPH_TRY(read_members(reader, json_array_get(properties, i), record_members, record));
        if (record->index >= job->property_count)
            return fail_at(reader, "index");
        if (record->verdict != GRAPH_UNKNOWN && (record->failed || record->interrupted))
            return fail_at(reader, "verdict");
    }
    reader->property = 0;
    return GRAPH_OK;
}

static enum graph_status read_results(struct reader *reader, const json_t *root, struct results *results)
{
    const char *mark = json_string_value(json_object_get(root, "format"));
    if (!mark || strcmp(mark, REPORT_MARK) != 0)
        return graph_fail(reader->context, GRAPH_BAD_INPUT, "%s is no report of lts-campaign or lts-check",
                          reader->path);
    if (json_integer_value(json_object_get(root, "version")) != REPORT_VERSION)
        return graph_fail(reader->context, GRAPH_BAD_INPUT, "%s is not in version %d of the JSON report", reader->path,
                          REPORT_VERSION);

    const json_t *problems = json_object_get(root, "problems");
    const json_t *jobs = json_object_get(root, "jobs");
    GRAPH_TRY(read_members(reader, root, results_members, results));
    if (results->shard > results->shard_count || results->shard_count > MOST_SHARDS ||
        !results->shard != !results->shard_count)
        return fail_at(reader, "shard");
    if (!json_is_array(problems) || json_array_size(jobs) == 0)
        return fail_at(reader, json_is_array(problems) ? "jobs" : "problems");

    for (size_t i = 0; i < json_array_size(problems); i++) {
        if (!json_is_string(json_array_get(problems, i)))
            return fail_at(reader, "problems");
        GRAPH_TRY(GRAPH_PUSH(reader->context, results->problems, NULL));
        GRAPH_TRY(copy_string(reader, json_array_get(problems, i), &results->problems.items[i]));
    }
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        reader->job = i + 1;
        GRAPH_TRY(GRAPH_PUSH(reader->context, results->jobs, (struct job_record){0}));
        GRAPH_TRY(read_job(reader, json_array_get(jobs, i), &results->jobs.items[i]));
    }
    return GRAPH_OK;
}

/* Jansson's allocator takes no argument of ours. */
static struct {
    struct graph_context *context;
    bool has_failed;
} heap;

static void *allocate(size_t size)
{
    void *block = graph_allocate(heap.context, size, 1);
    heap.has_failed |= !block;
    return block;
}

enum graph_status results_read_json(struct graph_context *context, const char *path, struct results *results)
{
    char *text = NULL;
    size_t length = 0;
    GRAPH_TRY(graph_read_text(context, path, &text, &length));

    heap.context = context;
    heap.has_failed = false;
    json_set_alloc_funcs(allocate, graph_free);

    json_error_t error;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
    graph_free(text);

    enum graph_status status = GRAPH_OK;
    if (heap.has_failed)
        status = graph_fail(context, GRAPH_OUT_OF_MEMORY, "%s: %s", path, graph_message(context));
    else if (!root)
        status = graph_fail(context, GRAPH_BAD_INPUT, "%s:%d: %s: %s", path, error.line,
                            json_error_code(&error) == json_error_premature_end_of_input ? "the report is truncated"
                                                                                         : "not JSON in UTF-8",
                            error.text);
    else
        status = read_results(&(struct reader){.context = context, .path = path}, root, results);
    json_decref(root);
    return status;
}
