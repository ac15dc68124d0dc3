/* Deciding a batch of properties in rounds. Each round gives every open property to each strategy under a budget of
 * work, which is a few times that of the round before. So cheap properties come first, no strategy that explodes holds
 * up another, and all the rounds together cost little more than the last.
 *
 * A property that runs out of memory while others run is tried again alone, with the cache emptied. */
#include "verify/batch.h"

#include "base/parallel.h"
#include "reduce/relation.h"
#include "verify/declared.h"
#include "verify/history.h"

#define FIRST_BUDGET ((uint64_t)1 << 20)
#define GROWTH_BITS 2
#define LAST_ROUND 15 /* to grow; its budget is days of work */

struct round {
    struct graph_batch *batch;
    graph_effort *effort;
    void *data;
    struct graph_numbers open;
};

static enum graph_status attempt_one(void *data, size_t task, unsigned worker)
{
    (void)worker;
    struct round *round = data;
    return graph_attempt_with(round->batch, round->open.items[task], round->effort, round->data);
}

void graph_batch_shed(struct graph_batch *batch)
{
    graph_cache_clear(&batch->cache);
    graph_symmetries_clear(&batch->symmetries);
}

static enum graph_status attempt_open(struct round *round)
{
    struct graph_batch *batch = round->batch;
    for (size_t index = batch->announced; index < batch->properties->count; index++)
        if (graph_is_open(&batch->cases[index]) && (!batch->retrying || batch->cases[index].crowded))
            GRAPH_TRY(GRAPH_PUSH(batch->context, round->open, (uint32_t)index));

    batch->alone = round->open.count == 1 && !batch->in_company;
    if (!batch->retrying)
        GRAPH_TRY(graph_parallel(batch->context, round->open.count, attempt_one, round));

    batch->alone = !batch->in_company;
    for (size_t task = 0; batch->alone && task < round->open.count; task++) {
        if (batch->cases[round->open.items[task]].crowded) {
            graph_batch_shed(batch);
            GRAPH_TRY(attempt_one(round, task, 0));
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_attempt_all(struct graph_batch *batch, graph_effort *effort, void *data)
{
    struct round round = {batch, effort, data, {0}};
    enum graph_status status = attempt_open(&round);
    graph_free(round.open.items);
    return status;
}

static enum graph_status admit(struct graph_batch *batch, const struct graph_properties *properties)
{
    for (size_t index = 0; index < properties->count; index++)
        if (properties->items[index].fault)
            return graph_fail(batch->context, GRAPH_BAD_INPUT, "%s", properties->items[index].fault);
    if (!batch->options->as_is)
        GRAPH_TRY(graph_history_admit_properties(batch->context, batch->network, batch->labels, properties));
    return graph_require_declared(batch->context, batch->network, batch->labels, properties, batch->options->as_is);
}

static enum graph_status admit_each(struct graph_batch *batch)
{
    for (size_t index = 0; index < batch->properties->count; index++) {
        enum graph_status status = admit(batch, &(struct graph_properties){batch->properties->items + index, 1, 1});
        if (status != GRAPH_BAD_INPUT && status != GRAPH_REFUSED)
            GRAPH_TRY(status);
        else
            graph_fail_property(batch->context, batch, index);
    }
    return GRAPH_OK;
}

static enum graph_status prepare(struct graph_batch *batch)
{
    struct graph_context *context = batch->context;
    size_t count = batch->properties->count;
    GRAPH_TRY(graph_properties_require_expanded(context, batch->properties));
    GRAPH_TRY(graph_history_labels(context, batch->network, batch->options->as_is, &batch->labels));
    if (batch->options->relation)
        GRAPH_TRY(graph_relation_strong(context, batch->options->relation, batch->network->labels, &batch->imposed));
    batch->exhibitor.labels = batch->labels;
    GRAPH_TRY(GRAPH_NEW(context, batch->outcomes, count));
    GRAPH_TRY(GRAPH_NEW(context, batch->cases, count));

    uint32_t actions = graph_labels_count(batch->network->labels) - 1;
    for (size_t index = 0; index < count; index++)
        batch->outcomes[index] = (struct graph_outcome){.actions = actions, .visible = actions};

    /* Deciding is linear in a graph, and so cheaper than reducing it. */
    batch->flat = batch->options->strategy == GRAPH_STRATEGY_FLAT || batch->network->components.count == 1;
    return GRAPH_OK;
}

enum graph_status graph_batch_init(struct graph_batch *batch)
{
    batch->exhibitor = (struct graph_exhibitor){.network = batch->network, .options = batch->options};
    graph_exhibitor_init(&batch->exhibitor);
    graph_cache_init(&batch->cache);
    graph_symmetries_init(&batch->symmetries, batch->network);
    pthread_mutex_lock(&batch->board->lock);
    batch->board->open += batch->properties->count;
    pthread_mutex_unlock(&batch->board->lock);

    GRAPH_TRY(prepare(batch));
    enum graph_status status = admit(batch, batch->properties);
    GRAPH_TRY(batch->forgives && (status == GRAPH_BAD_INPUT || status == GRAPH_REFUSED) ? admit_each(batch) : status);
    return graph_recall_verdicts(batch);
}

void graph_batch_release(struct graph_batch *batch)
{
    size_t open = 0;
    for (size_t index = 0; index < batch->properties->count; index++) {
        open += !batch->cases || !batch->cases[index].done;
        graph_free(batch->cases ? batch->cases[index].obstacle : NULL);
    }
    pthread_mutex_lock(&batch->board->lock);
    batch->board->open -= open;
    pthread_mutex_unlock(&batch->board->lock);

    graph_outcomes_free(batch->outcomes, batch->properties->count);
    graph_cache_release(&batch->cache);
    graph_renamings_release(&batch->renamings);
    graph_symmetries_release(&batch->symmetries);
    graph_exhibitor_release(&batch->exhibitor);
    graph_labels_free(batch->labels);
    graph_free(batch->imposed);
    graph_free(batch->cases);
}

static enum graph_status play(struct graph_batch *batch)
{
    enum graph_strategy strategy = batch->options->strategy;
    if (batch->flat || strategy == GRAPH_STRATEGY_SHARED)
        return graph_share(batch, 0);

    if (!batch->retrying)
        GRAPH_TRY(graph_defer_renamings(batch));
    GRAPH_TRY(graph_attempt_all(batch, graph_try_strategies, NULL));
    if (strategy == GRAPH_STRATEGY_DEFAULT && !batch->unshared && !batch->retrying)
        GRAPH_TRY(graph_share(batch, batch->budget));
    GRAPH_TRY(graph_end_renamings(batch));
    graph_symmetries_clear(&batch->symmetries); /* a finished graph has answered all that it can */
    return GRAPH_OK;
}

enum graph_status graph_batch_play(struct graph_batch *batch, unsigned round, bool in_company)
{
    batch->round = round;
    batch->budget = FIRST_BUDGET << GROWTH_BITS * (round < LAST_ROUND ? round : LAST_ROUND);
    batch->in_company = in_company;
    batch->retrying = false;
    enum graph_status status = play(batch);
    if (status != GRAPH_OUT_OF_MEMORY || !in_company)
        return status;

    for (size_t index = batch->announced; index < batch->properties->count; index++)
        batch->cases[index].crowded = true;
    return GRAPH_OK;
}

enum graph_status graph_batch_retry(struct graph_batch *batch)
{
    batch->in_company = false;
    batch->retrying = true;
    for (size_t index = batch->announced; index < batch->properties->count; index++)
        if (graph_is_open(&batch->cases[index]) && batch->cases[index].crowded)
            return play(batch);
    return GRAPH_OK;
}

enum graph_status graph_check_within(struct graph_context *context, const struct graph_network *network,
                                     const struct graph_properties *properties,
                                     const struct graph_check_options *options, uint64_t budget,
                                     struct graph_outcome **outcomes)
{
    struct graph_board board;
    struct graph_batch batch = {
        .context = context, .network = network, .properties = properties, .options = options, .board = &board};
    graph_board_init(&board, false);

    enum graph_status status = graph_batch_init(&batch);
    for (unsigned round = 0; status == GRAPH_OK && !graph_batch_is_done(&batch) && (!budget || batch.budget < budget);
         round++)
        status = graph_batch_play(&batch, round, false);
    if (status == GRAPH_OK) {
        *outcomes = batch.outcomes;
        batch.outcomes = NULL;
    }

    graph_batch_release(&batch);
    graph_board_release(&board);
    return status;
}

enum graph_status graph_check(struct graph_context *context, const struct graph_network *network,
                              const struct graph_properties *properties, const struct graph_check_options *options,
                              struct graph_outcome **outcomes)
{
    return graph_check_within(context, network, properties, options, 0, outcomes);
}

void graph_outcome_release(struct graph_outcome *outcome)
{
    graph_free(outcome->note);
    graph_free(outcome->explanation);
    graph_evidence_free(outcome->evidence);
    graph_free(outcome->tree);
    *outcome = (struct graph_outcome){.verdict = outcome->verdict};
}

void graph_outcomes_free(struct graph_outcome *outcomes, size_t count)
{
    for (size_t i = 0; outcomes && i < count; i++)
        graph_outcome_release(&outcomes[i]);
    graph_free(outcomes);
}
