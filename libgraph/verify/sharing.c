/* One graph for many properties: the product itself, or a graph that keeps all that any of them needs. */
#include "verify/batch.h"

#include "network/product.h"

struct sharing {
    struct graph_context *context;
    struct graph_batch *batch;
    struct graph_needs needs;
    struct graph_interner pairs;
    struct graph_numbers firsts; /* by pair: its least label */
    size_t count;                /* of the properties */

    struct graph_ground ground;
    uint64_t largest_states;
    double seconds;
};

/* Labels stay merged where they are in both, and what is strong in either is strong. */
static enum graph_status add_needs(struct sharing *sharing, const struct graph_needs *more)
{
    struct graph_needs *needs = &sharing->needs;
    graph_interner_clear(&sharing->pairs);
    sharing->firsts.count = 0;
    needs->divergence |= more->divergence;
    for (uint32_t label = 0; label < graph_labels_count(sharing->batch->network->labels); label++) {
        uint32_t pair[] = {needs->representative[label], more->representative[label]};
        uint32_t number = 0;
        GRAPH_TRY(graph_intern(sharing->context, &sharing->pairs, pair, sizeof pair, &number));
        if (number == sharing->firsts.count)
            GRAPH_TRY(GRAPH_PUSH(sharing->context, sharing->firsts, label));
        needs->representative[label] = sharing->firsts.items[number];
        needs->strong[label] |= more->strong[label];
    }
    return GRAPH_OK;
}

static enum graph_status unite_needs(struct sharing *sharing)
{
    const struct graph_batch *batch = sharing->batch;
    GRAPH_TRY(GRAPH_NEW(sharing->context, sharing->needs.representative, graph_labels_count(batch->labels)));
    GRAPH_TRY(GRAPH_NEW(sharing->context, sharing->needs.strong, graph_labels_count(batch->labels)));
    for (size_t index = batch->announced; index < batch->properties->count; index++) {
        if (!graph_is_open(&batch->cases[index]))
            continue;

        struct graph_needs needs;
        GRAPH_TRY(graph_batch_needs(sharing->context, batch, &batch->properties->items[index], &needs));
        enum graph_status status = add_needs(sharing, &needs);
        graph_needs_release(&needs);
        GRAPH_TRY(status);
    }
    return GRAPH_OK;
}

static enum graph_status build(struct sharing *sharing, uint64_t budget)
{
    struct graph_batch *batch = sharing->batch;
    struct graph_ground *ground = &sharing->ground;
    struct graph_journal *journal = batch->options->evidence || batch->options->tree ? &ground->journal : NULL;
    if (batch->flat) {
        GRAPH_TRY(graph_flatten(sharing->context, batch->network, GRAPH_NO_CAP, journal ? &journal->vectors : NULL,
                                &ground->lts));
        sharing->largest_states = ground->lts->state_count;
        return GRAPH_OK;
    }

    GRAPH_TRY(unite_needs(sharing));
    ground->needs = &sharing->needs;
    struct graph_composition composition = graph_composition_for(batch, ground->needs);
    composition.journal = journal;
    composition.budget = budget > GRAPH_MAX_TRANSITIONS ? budget : budget * sharing->count;
    enum graph_status status = graph_compose(sharing->context, &composition, &ground->lts);
    sharing->largest_states = composition.largest_states;
    return status;
}

static enum graph_status decide(struct graph_attempt *attempt, void *data)
{
    const struct sharing *sharing = data;
    if (!sharing->ground.lts) {
        attempt->outcome->seconds += sharing->seconds;
        return graph_fail(attempt->context, GRAPH_TOO_LARGE, "%s", graph_message(sharing->context));
    }

    enum graph_strategy method = attempt->batch->flat ? GRAPH_STRATEGY_FLAT : GRAPH_STRATEGY_SHARED;
    graph_note_step(attempt, method, sharing->largest_states, NULL);
    return graph_conclude_on(attempt, method, &sharing->ground);
}

/* Where the graph is just one more try, a property that is past a budget on it has other strategies left. */
static enum graph_status try_deciding(struct graph_attempt *attempt, void *data)
{
    enum graph_status status = decide(attempt, data);
    bool retry = status == GRAPH_OUT_OF_MEMORY && !attempt->batch->alone;
    return graph_is_budget(status) && !retry ? GRAPH_OK : status;
}

static enum graph_status share(struct sharing *sharing, uint64_t budget)
{
    struct graph_batch *batch = sharing->batch;
    double start = graph_clock();
    enum graph_status status = build(sharing, budget);
    sharing->seconds = graph_clock() - start;
    if (status != GRAPH_OK && !graph_is_budget(status))
        return graph_fail(batch->context, status, "%s", graph_message(sharing->context));

    if (status == GRAPH_OUT_OF_MEMORY && batch->in_company)
        return budget == 0 ? status : GRAPH_OK;
    if (budget == 0)
        return graph_attempt_all(batch, decide, sharing);
    batch->unshared = status != GRAPH_OK || sharing->ground.lts;
    return sharing->ground.lts ? graph_attempt_all(batch, try_deciding, sharing) : GRAPH_OK;
}

enum graph_status graph_share(struct graph_batch *batch, uint64_t budget)
{
    struct sharing sharing = {.batch = batch};
    for (size_t index = batch->announced; index < batch->properties->count; index++)
        sharing.count += graph_is_open(&batch->cases[index]);
    if (sharing.count < (budget ? 2 : 1))
        return GRAPH_OK;

    sharing.context = graph_context_branch(batch->context, batch->options->timeout);
    if (sharing.context && batch->in_company)
        graph_context_spare(sharing.context);
    enum graph_status status = sharing.context ? share(&sharing, budget) : GRAPH_OUT_OF_MEMORY;
    graph_lts_free(sharing.ground.lts);
    graph_journal_release(&sharing.ground.journal);
    graph_needs_release(&sharing.needs);
    graph_interner_release(&sharing.pairs);
    graph_free(sharing.firsts.items);
    graph_context_free(sharing.context);
    return status;
}
