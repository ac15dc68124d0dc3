/* The rounds of many batches. In each round the jobs are tasks, and so are their properties, so a thread that finds no
 * job left helps with another's. The first round opens the jobs, and most end in it.
 *
 * Whatever ran out of memory in company is tried again once the round is over, when it has all the memory but for the
 * models of the open jobs. */
#include "graph/campaign.h"

#include "base/parallel.h"
#include "verify/batch.h"

enum stage {
    STAGE_NEW,
    STAGE_CROWDED, /* it did not fit beside the others; it may be loaded, but has no batch */
    STAGE_OPEN,
    STAGE_CLOSED,
};

struct entry {
    struct graph_job job;
    struct graph_batch batch;
};

struct scheduler {
    struct graph_context *context;
    const struct graph_campaign *campaign;
    struct graph_board board;
    uint8_t *stages;           /* by job */
    struct entry **entries;    /* by job, while it is loaded */
    struct graph_numbers jobs; /* those that are not closed */
    unsigned round;
    bool in_company;
};

static void discard(struct scheduler *scheduler, size_t index)
{
    struct entry *entry = scheduler->entries[index];
    if (entry)
        graph_context_free(entry->batch.context);
    graph_free(entry);
    scheduler->entries[index] = NULL;
}

/* Gives GRAPH_CANCELLED back, and takes any other failure for the job's own. */
static enum graph_status close_job(struct scheduler *scheduler, size_t index, enum graph_status status)
{
    const struct graph_campaign *campaign = scheduler->campaign;
    struct entry *entry = scheduler->entries[index];
    if (scheduler->stages[index] == STAGE_OPEN) {
        if (status == GRAPH_CANCELLED)
            graph_salvage(&entry->batch);
        graph_tell_due(&entry->batch, true);
        graph_batch_release(&entry->batch);
    }

    const char *message = status == GRAPH_CANCELLED ? "interrupted"
                          : entry                   ? graph_message(entry->batch.context)
                                                    : "out of memory";
    pthread_mutex_lock(&scheduler->board.lock);
    campaign->close(campaign->data, index, status, message);
    pthread_mutex_unlock(&scheduler->board.lock);

    discard(scheduler, index);
    scheduler->stages[index] = STAGE_CLOSED;
    return status == GRAPH_CANCELLED ? status : GRAPH_OK;
}

static enum graph_status load(struct scheduler *scheduler, size_t index)
{
    const struct graph_campaign *campaign = scheduler->campaign;
    struct graph_context *context = graph_context_branch(scheduler->context, 0);
    if (!context || GRAPH_NEW(context, scheduler->entries[index], 1) != GRAPH_OK) {
        graph_context_free(context);
        return GRAPH_OUT_OF_MEMORY;
    }

    struct entry *entry = scheduler->entries[index];
    entry->batch.context = context;
    if (campaign->job_count == 1)
        graph_context_speak(context);
    GRAPH_TRY(graph_poll(context, NULL, 0));
    return campaign->open(campaign->data, index, context, &entry->job);
}

static enum graph_status open_job(struct scheduler *scheduler, size_t index)
{
    enum graph_status status = scheduler->entries[index] ? GRAPH_OK : load(scheduler, index);
    if (scheduler->stages[index] == STAGE_NEW) {
        pthread_mutex_lock(&scheduler->board.lock);
        scheduler->board.jobs_left--;
        pthread_mutex_unlock(&scheduler->board.lock);
    }
    scheduler->stages[index] = STAGE_CROWDED;
    if (status == GRAPH_OUT_OF_MEMORY && scheduler->in_company) {
        discard(scheduler, index);
        return GRAPH_OK;
    }

    struct entry *entry = scheduler->entries[index];
    if (status != GRAPH_OK || entry->job.properties->count == 0)
        return close_job(scheduler, index, status);

    const struct graph_job *job = &entry->job;
    entry->batch = (struct graph_batch){.context = entry->batch.context,
                                        .network = job->network,
                                        .properties = job->properties,
                                        .options = &job->options,
                                        .board = &scheduler->board,
                                        .name = job->name,
                                        .forgives = job->forgives};
    graph_context_watch(entry->batch.context, graph_watch_batch, &entry->batch);
    status = graph_batch_init(&entry->batch);
    if (status == GRAPH_OUT_OF_MEMORY && scheduler->in_company && !entry->batch.cases) {
        graph_batch_release(&entry->batch);
        return GRAPH_OK;
    }
    scheduler->stages[index] = STAGE_OPEN;
    return status == GRAPH_OK ? GRAPH_OK : close_job(scheduler, index, status);
}

/* `status` is that of the work on an open job. */
static enum graph_status settle(struct scheduler *scheduler, size_t index, enum graph_status status)
{
    struct graph_batch *batch = &scheduler->entries[index]->batch;
    if (status != GRAPH_OK || graph_batch_is_done(batch))
        return close_job(scheduler, index, status);

    graph_tell_due(batch, scheduler->jobs.count > 1);
    if (scheduler->jobs.count > 1)
        graph_batch_shed(batch);
    return GRAPH_OK;
}

static enum graph_status play(struct scheduler *scheduler, size_t index)
{
    if (scheduler->stages[index] != STAGE_OPEN)
        GRAPH_TRY(open_job(scheduler, index));
    if (scheduler->stages[index] != STAGE_OPEN)
        return GRAPH_OK;

    struct graph_batch *batch = &scheduler->entries[index]->batch;
    return settle(scheduler, index, graph_batch_play(batch, scheduler->round, scheduler->in_company));
}

static enum graph_status play_task(void *data, size_t task, unsigned worker)
{
    (void)worker;
    struct scheduler *scheduler = data;
    return play(scheduler, scheduler->jobs.items[task]);
}

static enum graph_status play_round(struct scheduler *scheduler)
{
    struct graph_numbers *jobs = &scheduler->jobs;
    scheduler->in_company = jobs->count > 1 && graph_thread_count(scheduler->context) > 1;
    GRAPH_TRY(graph_parallel(scheduler->context, jobs->count, play_task, scheduler));

    scheduler->in_company = false;
    for (const uint32_t *index = jobs->items; index < jobs->items + jobs->count; index++) {
        if (scheduler->stages[*index] == STAGE_CROWDED)
            GRAPH_TRY(play(scheduler, *index));
        else if (scheduler->stages[*index] == STAGE_OPEN)
            GRAPH_TRY(settle(scheduler, *index, graph_batch_retry(&scheduler->entries[*index]->batch)));
    }

    size_t left = 0;
    for (size_t i = 0; i < jobs->count; i++)
        if (scheduler->stages[jobs->items[i]] != STAGE_CLOSED)
            jobs->items[left++] = jobs->items[i];
    jobs->count = left;
    return GRAPH_OK;
}

static enum graph_status list_jobs(struct scheduler *scheduler)
{
    size_t count = scheduler->campaign->job_count;
    GRAPH_TRY(GRAPH_NEW(scheduler->context, scheduler->stages, count));
    GRAPH_TRY(GRAPH_NEW(scheduler->context, scheduler->entries, count));
    for (uint32_t index = 0; index < count; index++)
        GRAPH_TRY(GRAPH_PUSH(scheduler->context, scheduler->jobs, index));
    return GRAPH_OK;
}

static enum graph_status run(struct scheduler *scheduler)
{
    const struct graph_campaign *campaign = scheduler->campaign;
    size_t count = campaign->job_count;
    enum graph_status status = list_jobs(scheduler);
    if (status != GRAPH_OK) {
        for (size_t index = 0; index < count; index++)
            campaign->close(campaign->data, index, status, graph_message(scheduler->context));
        return status;
    }

    for (; status == GRAPH_OK && scheduler->jobs.count > 0; scheduler->round++)
        status = play_round(scheduler);
    for (size_t index = 0; index < count; index++)
        if (scheduler->stages[index] != STAGE_CLOSED)
            status = close_job(scheduler, index, GRAPH_CANCELLED);
    return status == GRAPH_OK ? GRAPH_OK : graph_fail(scheduler->context, status, "interrupted");
}

enum graph_status graph_run_campaign(struct graph_context *context, const struct graph_campaign *campaign)
{
    struct scheduler scheduler = {.context = context, .campaign = campaign};
    graph_board_init(&scheduler.board, true);
    scheduler.board.jobs_left = campaign->job_count;

    enum graph_status status = run(&scheduler);
    graph_board_release(&scheduler.board);
    graph_free(scheduler.stages);
    graph_free(scheduler.entries);
    graph_free(scheduler.jobs.items);
    return status;
}
