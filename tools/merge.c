/* The campaign is the one that most of the files belong to, so the blame goes to a stray file wherever it stands. */
#include "merge.h"

#include "report.h"
#include "report_json.h"
#include "signals.h"

#include <inttypes.h>
#include <stdlib.h>

#define HEAD_SIZE 512
#define SHARD_KEY "\"shard\":"

struct part {
    const char *path;
    struct results results; /* without jobs if it could not be read */
};

struct merger {
    struct graph_context *context;
    struct part *parts;
    size_t part_count;
    struct part *reference;
    const char **paths;       /* by shard, from 0: the file that it was taken from */
    const char **job_sources; /* by job: the file that its fingerprint was taken from */
    struct results whole;
};

GRAPH_PRINTF(2) static enum graph_status add_problem(struct merger *merger, const char *format, ...)
{
    GRAPH_TRY(GRAPH_RESERVE(merger->context, merger->whole.problems, merger->whole.problems.count + 1));
    va_list arguments;
    va_start(arguments, format);
    char *text = graph_format_list(merger->context, format, arguments);
    va_end(arguments);
    return text ? GRAPH_PUSH(merger->context, merger->whole.problems, text) : GRAPH_OUT_OF_MEMORY;
}

/* A report of the whole is the one shard of one. */
static struct shard shard_of(const struct results *results)
{
    return results->shard ? (struct shard){results->shard, results->shard_count} : (struct shard){1, 1};
}

static bool same_text(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool same_campaign(const struct results *one, const struct results *other)
{
    return one->jobs.count == other->jobs.count && one->shard_count == other->shard_count &&
           same_text(one->fingerprint, other->fingerprint);
}

/* The first job that both loaded, each with another model or other properties; or else the number of jobs. */
static size_t find_discord(const struct results *one, const struct results *other)
{
    for (size_t i = 0; i < one->jobs.count; i++) {
        const char *left = one->jobs.items[i].fingerprint;
        const char *right = other->jobs.items[i].fingerprint;
        if (left && right && strcmp(left, right) != 0)
            return i;
    }
    return one->jobs.count;
}

/* The first of those that have the most company. */
static struct part *choose_reference(const struct merger *merger)
{
    struct part *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i + most < merger->part_count; i++) {
        struct part *part = &merger->parts[i];
        size_t company = 0;
        for (size_t j = i; part->results.jobs.count && j < merger->part_count; j++)
            company += same_campaign(&part->results, &merger->parts[j].results) &&
                       find_discord(&part->results, &merger->parts[j].results) == part->results.jobs.count;
        if (company > most) {
            most = company;
            best = part;
        }
    }
    return best;
}

static void take_text(char **text, char **source)
{
    if (!*text) {
        *text = *source;
        *source = NULL;
    }
}

static enum graph_status absorb_job(struct graph_context *context, struct job_record *job, struct job_record *source)
{
    take_text(&job->name, &source->name);
    take_text(&job->model, &source->model);
    take_text(&job->parameters, &source->parameters);
    take_text(&job->fingerprint, &source->fingerprint);
    take_text(&job->error, &source->error);
    job->interrupted |= source->interrupted;
    if (source->property_count > job->property_count)
        job->property_count = source->property_count;

    GRAPH_TRY(GRAPH_RESERVE(context, job->records, job->records.count + source->records.count));
    for (size_t i = 0; i < source->records.count; i++)
        job->records.items[job->records.count++] = source->records.items[i];
    source->records.count = 0;
    return GRAPH_OK;
}

static enum graph_status absorb(struct merger *merger, struct part *part)
{
    struct results *whole = &merger->whole;
    struct results *results = &part->results;
    whole->interrupted |= results->interrupted;
    whole->saves_evidence |= results->saves_evidence;
    whole->explains |= results->explains;
    if (results->seconds > whole->seconds)
        whole->seconds = results->seconds;

    for (size_t i = 0; i < results->problems.count; i++)
        GRAPH_TRY(add_problem(merger, "%s", results->problems.items[i]));
    for (size_t i = 0; i < whole->jobs.count; i++) {
        if (!whole->jobs.items[i].fingerprint)
            merger->job_sources[i] = part->path;
        GRAPH_TRY(absorb_job(merger->context, &whole->jobs.items[i], &results->jobs.items[i]));
    }
    return GRAPH_OK;
}

static enum graph_status consider(struct merger *merger, struct part *part)
{
    const struct part *reference = merger->reference;
    struct shard shard = shard_of(&part->results);
    uint32_t count = shard_of(&reference->results).count;
    if (shard.count != count)
        return add_problem(merger, "%s is foreign: it is shard %" PRIu32 "/%" PRIu32 ", and %s is one of %" PRIu32,
                           part->path, shard.number, shard.count, reference->path, count);
    if (!same_campaign(&part->results, &reference->results))
        return add_problem(
            merger, "%s is foreign: it is of another campaign than %s, with other jobs, models, properties or options",
            part->path, reference->path);

    const char **taken = &merger->paths[shard.number - 1];
    if (*taken)
        return add_problem(merger, "shard %" PRIu32 "/%" PRIu32 " is repeated: in %s and in %s", shard.number, count,
                           *taken, part->path);

    size_t job = find_discord(&merger->whole, &part->results);
    if (job < merger->whole.jobs.count)
        return add_problem(merger, "%s is foreign: its model or properties of %s differ from those of %s", part->path,
                           merger->whole.jobs.items[job].name, merger->job_sources[job]);

    *taken = part->path;
    if (part->results.interrupted && part->results.shard)
        GRAPH_TRY(add_problem(merger, "shard %" PRIu32 "/%" PRIu32 " in %s was interrupted; run it again", shard.number,
                              count, part->path));
    return absorb(merger, part);
}

static int compare_records(const void *left, const void *right)
{
    const struct record *one = left;
    const struct record *other = right;
    return (one->index > other->index) - (one->index < other->index);
}

/* Unless a problem explains it already, each property of a job that went well must be there once. */
static enum graph_status settle_job(struct merger *merger, struct job_record *job, bool is_explained)
{
    if (job->records.count)
        qsort(job->records.items, job->records.count, sizeof *job->records.items, compare_records);
    for (size_t i = 1; i < job->records.count; i++)
        if (job->records.items[i].index == job->records.items[i - 1].index)
            return add_problem(merger, "property %s of %s is there twice", job->records.items[i].name, job->name);

    if (is_explained || job->error || job->interrupted ||
        (job->records.count && job->records.count == job->property_count))
        return GRAPH_OK;
    return add_problem(merger, "the shards hold %zu of the %zu properties of %s", job->records.count,
                       job->property_count, job->name);
}

static enum graph_status join(struct merger *merger)
{
    struct results *whole = &merger->whole;
    const struct results *reference = &merger->reference->results;
    uint32_t count = shard_of(reference).count;
    GRAPH_TRY(GRAPH_NEW(merger->context, merger->paths, count));
    GRAPH_TRY(GRAPH_NEW(merger->context, merger->job_sources, reference->jobs.count));
    GRAPH_TRY(GRAPH_NEW(merger->context, whole->jobs.items, reference->jobs.count));
    whole->jobs.count = whole->jobs.capacity = reference->jobs.count;
    whole->is_campaign = reference->is_campaign;

    GRAPH_TRY(consider(merger, merger->reference));
    for (size_t i = 0; i < merger->part_count; i++)
        if (merger->parts[i].results.jobs.count && &merger->parts[i] != merger->reference)
            GRAPH_TRY(consider(merger, &merger->parts[i]));
    for (uint32_t i = 0; i < count; i++)
        if (!merger->paths[i])
            GRAPH_TRY(add_problem(merger, "shard %" PRIu32 "/%" PRIu32 " is missing", i + 1, count));

    bool is_explained = whole->problems.count > 0;
    for (size_t i = 0; i < whole->jobs.count; i++)
        GRAPH_TRY(settle_job(merger, &whole->jobs.items[i], is_explained));
    return GRAPH_OK;
}

static enum graph_status gather(struct merger *merger, const struct texts *paths)
{
    GRAPH_TRY(GRAPH_NEW(merger->context, merger->parts, paths->count));
    merger->part_count = paths->count;
    for (size_t i = 0; i < paths->count; i++) {
        struct part *part = &merger->parts[i];
        part->path = paths->items[i];
        enum graph_status status = results_read_json(merger->context, part->path, &part->results);
        if (status == GRAPH_OUT_OF_MEMORY)
            return status;
        if (status != GRAPH_OK) {
            results_release(&part->results);
            GRAPH_TRY(add_problem(merger, "%s", graph_message(merger->context)));
        }
    }

    merger->whole.is_campaign = true;
    merger->reference = choose_reference(merger);
    return merger->reference ? join(merger) : GRAPH_OK;
}

static void publish(struct tool *tool, const struct results *whole)
{
    signals_catch_interrupts(tool->context);
    bool written = report_write_files(tool, results_document(whole));
    written &= report_print(tool, results_document(whole));
    for (size_t i = 0; i < whole->jobs.count; i++)
        if (whole->jobs.items[i].error)
            report_complain(tool, whole->jobs.items[i].name, NULL, whole->jobs.items[i].error);
    for (size_t i = 0; i < whole->problems.count; i++)
        report_complain(tool, NULL, NULL, whole->problems.items[i]);
    struct tally tally = results_tally(whole);
    tool->exit_code = (int)(written ? report_exit_code(&tally) : TOOL_ERROR);
}

/* By its head, since the report of an earlier merge may be too large for the budget. */
static bool is_shard(const char *path)
{
    char head[HEAD_SIZE];
    read_head(path, head, sizeof head);
    const char *key = strstr(head, SHARD_KEY);
    return key && strstr(head, REPORT_MARK) && strtoul(key + strlen(SHARD_KEY), NULL, 0) > 0;
}

/* In `--report *.json` the first shard stands where a new name belongs. */
static enum graph_status spare_shards(const struct tool *tool)
{
    const struct texts *paths = &tool->request.texts[WORD_REPORT];
    for (size_t i = 0; i < paths->count; i++)
        if (is_shard(paths->items[i]))
            return graph_fail(tool->context, GRAPH_BAD_INPUT,
                              "%s is a shard, which the report would replace; choose another name", paths->items[i]);
    return GRAPH_OK;
}

enum graph_status merge_shards(struct tool *tool)
{
    const struct request *request = &tool->request;
    if (request->shard.count || request->evidence || request->explain || request->relation || request->strategy ||
        request->logic || request->traces || request->as_is || request->texts[WORD_FORMULA].count ||
        request->texts[WORD_PARAMETER].count || request->texts[WORD_EVIDENCE_FORMAT].count)
        return graph_fail(
            tool->context, GRAPH_BAD_INPUT,
            "--merge decides nothing: it takes --format, --report and --show, and the rest belongs to the shards");
    GRAPH_TRY(report_find_needs(tool, NULL, &(struct report_needs){0}));
    GRAPH_TRY(spare_shards(tool));

    struct merger merger = {.context = tool->context};
    enum graph_status status = gather(&merger, &request->texts[WORD_OPERAND]);
    if (status == GRAPH_OK)
        publish(tool, &merger.whole);

    for (size_t i = 0; i < merger.part_count; i++)
        results_release(&merger.parts[i].results);
    graph_free(merger.parts);
    graph_free((void *)merger.paths);
    graph_free((void *)merger.job_sources);
    results_release(&merger.whole);
    return status;
}
