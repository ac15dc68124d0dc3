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
#define BUDGET_GROWTH 4
#define LAST_BUDGET ((uint64_t)1 << 50) /* days of work */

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

static enum graph_status attempt_open(struct round *round)
{
    struct graph_batch *batch = round->batch;
    for (size_t index = batch->announced; index < batch->properties->count; index++)
        if (graph_is_open(&batch->cases[index]))
            GRAPH_TRY(GRAPH_PUSH(batch->context, round->open, (uint32_t)index));

    batch->alone = round->open.count == 1;
    GRAPH_TRY(graph_parallel(batch->context, round->open.count, attempt_one, round));

    batch->alone = true;
    for (size_t task = 0; task < round->open.count; task++) {
        if (batch->cases[round->open.items[task]].crowded) {
            graph_cache_clear(&batch->cache);
            graph_symmetries_clear(&batch->symmetries);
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

static enum graph_status prepare(struct graph_batch *batch)
{
    struct graph_context *context = batch->context;
    size_t count = batch->properties->count;
    GRAPH_TRY(graph_properties_require_expanded(context, batch->properties));
    if (batch->options->as_is) {
        batch->labels = graph_labels_share(batch->network->labels);
    } else {
        GRAPH_TRY(graph_history_labels(context, batch->network, &batch->labels));
        GRAPH_TRY(graph_history_admit_properties(context, batch->network, batch->labels, batch->properties));
    }
    GRAPH_TRY(graph_require_declared(context, batch->network, batch->labels, batch->properties, batch->options->as_is));
    if (batch->options->relation)
        GRAPH_TRY(graph_relation_strong(context, batch->options->relation, batch->network->labels, &batch->imposed));
    batch->exhibitor.labels = batch->labels;
    GRAPH_TRY(GRAPH_NEW(context, batch->outcomes, count));
    GRAPH_TRY(GRAPH_NEW(context, batch->cases, count));

    uint32_t actions = graph_labels_count(batch->network->labels) - 1;
    for (size_t index = 0; index < count; index++)
        batch->outcomes[index] = (struct graph_outcome){.actions = actions, .visible = actions};
    return GRAPH_OK;
}

static enum graph_status run(struct graph_batch *batch)
{
    enum graph_strategy strategy = batch->options->strategy;
    GRAPH_TRY(prepare(batch));

    /* Deciding is linear in a graph, and so cheaper than reducing it. */
    batch->flat = strategy == GRAPH_STRATEGY_FLAT || batch->network->components.count == 1;
    if (batch->flat || strategy == GRAPH_STRATEGY_SHARED)
        return graph_share(batch, 0);

    for (batch->budget = FIRST_BUDGET; batch->announced < batch->properties->count; batch->round++) {
        GRAPH_TRY(graph_defer_renamings(batch));
        GRAPH_TRY(graph_attempt_all(batch, graph_try_strategies, NULL));
        if (strategy == GRAPH_STRATEGY_DEFAULT && !batch->unshared)
            GRAPH_TRY(graph_share(batch, batch->budget));
        GRAPH_TRY(graph_end_renamings(batch));
        graph_symmetries_clear(&batch->symmetries); /* a finished graph has answered all that it can */
        batch->budget *= batch->budget < LAST_BUDGET ? BUDGET_GROWTH : 1;
    }
    return GRAPH_OK;
}

enum graph_status graph_check(struct graph_context *context, const struct graph_network *network,
                              const struct graph_properties *properties, const struct graph_check_options *options,
                              struct graph_outcome **outcomes)
{
    struct graph_batch batch = {.context = context, .network = network, .properties = properties, .options = options};
    batch.exhibitor = (struct graph_exhibitor){.network = network, .wish = options->evidence};
    graph_exhibitor_init(&batch.exhibitor);
    graph_cache_init(&batch.cache);
    graph_symmetries_init(&batch.symmetries, network);
    pthread_mutex_init(&batch.lock, NULL);

    enum graph_status status = run(&batch);
    if (status == GRAPH_OK)
        *outcomes = batch.outcomes;
    else
        graph_outcomes_free(batch.outcomes, properties->count);

    pthread_mutex_destroy(&batch.lock);
    graph_cache_release(&batch.cache);
    graph_renamings_release(&batch.renamings);
    graph_symmetries_release(&batch.symmetries);
    graph_exhibitor_release(&batch.exhibitor);
    graph_labels_free(batch.labels);
    graph_free(batch.imposed);
    for (size_t index = 0; batch.cases && index < properties->count; index++)
        graph_free(batch.cases[index].obstacle);
    graph_free(batch.cases);
    return status;
}

void graph_outcomes_free(struct graph_outcome *outcomes, size_t count)
{
    for (size_t i = 0; outcomes && i < count; i++) {
        graph_free(outcomes[i].note);
        graph_free(outcomes[i].explanation);
        graph_evidence_free(outcomes[i].evidence);
        graph_free(outcomes[i].tree);
    }
    graph_free(outcomes);
}
