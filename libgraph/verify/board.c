/* Telling the caller of outcomes, and the user of progress. A quick batch is told in its order, so that its report is
 * the same each time. In a slow one, no outcome waits for a harder property. */
#include "verify/batch.h"

#include <inttypes.h>
#include <stdio.h>

#define ORDERLY_SECONDS 1.0
#define COUNTS_SIZE 160

void graph_board_init(struct graph_board *board, bool streams)
{
    *board = (struct graph_board){.start = graph_clock(), .streams = streams};
    pthread_mutex_init(&board->lock, NULL);
}

void graph_board_release(struct graph_board *board)
{
    pthread_mutex_destroy(&board->lock);
}

/* The next three are called with the lock held. */

static void tell(struct graph_batch *batch, size_t index)
{
    const struct graph_check_options *options = batch->options;
    if (!batch->cases[index].done || batch->cases[index].told)
        return;

    batch->cases[index].told = true;
    batch->held--;
    if (options->decided)
        options->decided(options->decided_data, &batch->properties->items[index], &batch->outcomes[index]);
    if (batch->board->streams && !batch->renamings.group) /* a renaming takes the evidence of its origin */
        graph_outcome_release(&batch->outcomes[index]);
}

static bool is_impatient(const struct graph_board *board)
{
    return board->streams && graph_clock() > board->start + ORDERLY_SECONDS;
}

static void tell_due(struct graph_batch *batch, bool all)
{
    for (; batch->announced < batch->properties->count && batch->cases[batch->announced].done; batch->announced++)
        tell(batch, batch->announced);
    if (batch->held > 0 && (all || is_impatient(batch->board)))
        for (size_t index = batch->announced; batch->held > 0; index++)
            tell(batch, index);
}

void graph_announce(struct graph_batch *batch, size_t index)
{
    struct graph_board *board = batch->board;
    pthread_mutex_lock(&board->lock);
    board->verdicts[batch->outcomes[index].verdict]++;
    board->open--;
    batch->cases[index].done = true;
    if (++batch->held == 1 && is_impatient(board))
        tell(batch, index);
    tell_due(batch, false);
    pthread_mutex_unlock(&board->lock);
}

void graph_fail_property(struct graph_context *context, struct graph_batch *batch, size_t index)
{
    struct graph_outcome *outcome = &batch->outcomes[index];
    graph_outcome_release(outcome);
    *outcome = (struct graph_outcome){.failed = true, .note = graph_format(context, "%s", graph_message(context))};
    graph_announce(batch, index);
}

/* A verdict stands though the search for its evidence was cut short. */
void graph_salvage(struct graph_batch *batch)
{
    for (size_t index = 0; batch->cases && index < batch->properties->count; index++) {
        struct graph_outcome *outcome = &batch->outcomes[index];
        if (batch->cases[index].done)
            continue;

        outcome->interrupted = outcome->verdict == GRAPH_UNKNOWN;
        if (outcome->interrupted && !outcome->note)
            outcome->note = graph_format(batch->context, "interrupted");
        graph_announce(batch, index);
    }
}

void graph_tell_due(struct graph_batch *batch, bool all)
{
    pthread_mutex_lock(&batch->board->lock);
    if (batch->cases)
        tell_due(batch, all);
    pthread_mutex_unlock(&batch->board->lock);
}

static void show_progress(struct graph_batch *batch, const struct graph_attempt *attempt, const char *step,
                          uint64_t count)
{
    struct graph_board *board = batch->board;
    char counts[COUNTS_SIZE];
    graph_tell_due(batch, false);
    pthread_mutex_lock(&board->lock);
    size_t length = (size_t)snprintf(counts, sizeof counts, "%zu true, %zu false, ", board->verdicts[GRAPH_TRUE],
                                     board->verdicts[GRAPH_FALSE]);
    if (board->verdicts[GRAPH_UNKNOWN])
        length +=
            (size_t)snprintf(counts + length, sizeof counts - length, "%zu unknown, ", board->verdicts[GRAPH_UNKNOWN]);
    length += (size_t)snprintf(counts + length, sizeof counts - length, "%zu open", board->open);
    if (board->jobs_left)
        (void)snprintf(counts + length, sizeof counts - length, ", %zu models to come", board->jobs_left);
    pthread_mutex_unlock(&board->lock);

    enum graph_strategy running = attempt ? attempt->running : GRAPH_STRATEGY_DEFAULT;
    graph_report(batch->context, GRAPH_EVENT_PROGRESS, "%s; %.24s%s%.24s%s%s%s%s: %" PRIu64, counts,
                 batch->name ? batch->name : "", batch->name ? " " : "", attempt ? attempt->property->name : "",
                 attempt ? ", " : "", running ? graph_strategy_names[running] : "", running ? ", " : "", step, count);
}

void graph_watch_attempt(void *data, const char *step, uint64_t count)
{
    struct graph_attempt *attempt = data;
    show_progress(attempt->batch, attempt, step, count);
}

void graph_watch_batch(void *data, const char *step, uint64_t count)
{
    show_progress(data, NULL, step, count);
}
