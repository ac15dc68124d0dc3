#include "record.h"

enum standing record_standing(const struct record *record)
{
    if (record->failed)
        return STANDING_ERROR;
    if (record->verdict == GRAPH_UNKNOWN)
        return STANDING_UNDECIDED;
    enum graph_verdict wanted = record->expected == GRAPH_UNKNOWN ? GRAPH_TRUE : record->expected;
    return record->verdict == wanted ? STANDING_HOLDS : STANDING_FAILS;
}

const char *record_verdict_name(const struct record *record)
{
    return record->failed ? "error" : graph_verdict_names[record->verdict];
}

static void tally_record(struct tally *tally, const struct record *record)
{
    enum standing standing = record_standing(record);
    bool stated = record->verdict != GRAPH_UNKNOWN && record->expected != GRAPH_UNKNOWN;
    tally->standings[standing]++;
    tally->verdicts[record->verdict] += !record->failed && !record->interrupted;
    tally->stated += stated;
    tally->surprises += stated && standing == STANDING_FAILS;
    tally->cached += record->cached;
    tally->interrupted += record->interrupted;
    tally->seconds += record->seconds;
}

void tally_job(struct tally *tally, const struct job_record *job)
{
    for (size_t i = 0; i < job->records.count; i++)
        tally_record(tally, &job->records.items[i]);
    tally->standings[STANDING_ERROR] += job->error != NULL;
    tally->standings[STANDING_UNDECIDED] += job->interrupted;
    tally->interrupted_jobs += job->interrupted;
}

struct tally results_tally(const struct results *results)
{
    struct tally tally = {.standings[STANDING_ERROR] = results->problems.count};
    for (size_t i = 0; i < results->jobs.count; i++)
        tally_job(&tally, &results->jobs.items[i]);
    return tally;
}

enum graph_status job_record_set_parameters(struct graph_context *context, struct job_record *job,
                                            const char *const *parameters, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *longer = graph_format(context, "%s%s%s", i ? job->parameters : "", i ? " " : "", parameters[i]);
        if (!longer)
            return GRAPH_OUT_OF_MEMORY;
        graph_free(job->parameters);
        job->parameters = longer;
    }
    return GRAPH_OK;
}

void record_release(struct record *record)
{
    GRAPH_FREE_ALL(record->name, record->formula, record->place, record->relation, record->note, record->chart,
                   record->evidence, record->file, record->trace, record->explanation, record->tree);
    *record = (struct record){0};
}

void job_record_release(struct job_record *job)
{
    for (size_t i = 0; i < job->records.count; i++)
        record_release(&job->records.items[i]);
    graph_free(job->records.items);
    graph_free(job->name);
    graph_free(job->model);
    graph_free(job->parameters);
    graph_free(job->fingerprint);
    graph_free(job->error);
    *job = (struct job_record){0};
}

void results_release(struct results *results)
{
    for (size_t i = 0; i < results->jobs.count; i++)
        job_record_release(&results->jobs.items[i]);
    for (size_t i = 0; i < results->problems.count; i++)
        graph_free(results->problems.items[i]);
    graph_free(results->jobs.items);
    graph_free((void *)results->problems.items);
    graph_free(results->fingerprint);
    *results = (struct results){0};
}
