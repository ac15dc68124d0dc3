/* A property that is a renaming of another waits for that one's verdict. Symmetries are sought only if some formulas
 * have one shape, and with a budget for each of those, so the search costs little beside what it may save. */
#include "verify/batch.h"

#include "symmetry/colours.h"

#define FIRST_PASSES 64 /* over the network, for each candidate; composing for one takes longer */
#define LATER_SHARE 16  /* of a round's budget */

static enum graph_status compare_shapes(struct graph_context *context, struct graph_batch *batch)
{
    bool *open = NULL;
    GRAPH_TRY(GRAPH_NEW(context, open, batch->properties->count));
    for (size_t index = 0; index < batch->properties->count; index++)
        open[index] = !batch->cases[index].done;

    graph_renamings_release(&batch->renamings);
    enum graph_status status = graph_renamings_init(context, batch->properties, open, &batch->renamings);
    graph_free(open);
    return status;
}

/* A renaming takes its evidence from its origin, so it cannot wait for one that is spared the search for it. */
static bool can_wait(const struct graph_batch *batch, size_t index)
{
    const struct graph_property *properties = batch->properties->items;
    size_t origin = graph_renamings_origin(&batch->renamings, index);
    return origin != index && (graph_wishes(&batch->exhibitor, &properties[origin], false) ||
                               !graph_wishes(&batch->exhibitor, &properties[index], false));
}

static enum graph_status defer(struct graph_context *context, struct graph_batch *batch)
{
    GRAPH_TRY(compare_shapes(context, batch));
    if (batch->renamings.candidates == 0)
        return GRAPH_OK;

    uint64_t each = batch->budget / LATER_SHARE;
    if (batch->round == 0 && batch->options->strategy == GRAPH_STRATEGY_DEFAULT) {
        uint64_t passes = FIRST_PASSES * graph_round_work(graph_points_size(batch->network));
        each = passes < each ? passes : each;
    }

    const struct graph_group *group = NULL;
    uint64_t budget = each > UINT32_MAX ? each : each * batch->renamings.candidates;
    GRAPH_TRY(graph_symmetries_group(context, &batch->symmetries, budget, &group));
    if (!group || group->levels.count == 0)
        return GRAPH_OK;

    GRAPH_TRY(graph_renamings_find(context, batch->properties, batch->labels, group, &batch->renamings));
    for (size_t index = 0; index < batch->properties->count; index++)
        batch->cases[index].waits = can_wait(batch, index);
    return GRAPH_OK;
}

/* Past the time or the memory, each property is decided by itself. */
enum graph_status graph_defer_renamings(struct graph_batch *batch)
{
    enum graph_strategy strategy = batch->options->strategy;
    if (batch->renamings.group || (strategy != GRAPH_STRATEGY_DEFAULT && strategy != GRAPH_STRATEGY_SYMMETRY))
        return GRAPH_OK;

    struct graph_context *context = graph_context_branch(batch->context, batch->options->timeout);
    if (!context)
        return GRAPH_OUT_OF_MEMORY;

    enum graph_status status = defer(context, batch);
    return graph_context_join(batch->context, context, graph_is_budget(status) ? GRAPH_OK : status);
}

static enum graph_status conclude(struct graph_attempt *attempt, void *origin)
{
    return graph_conclude_as(attempt, *(size_t *)origin);
}

/* A warning of vacuity names a property's own actions, so the renamings of one that has it are decided after all. */
enum graph_status graph_end_renamings(struct graph_batch *batch)
{
    batch->alone = !batch->in_company;
    for (size_t index = batch->announced; index < batch->properties->count; index++) {
        size_t origin = graph_renamings_origin(&batch->renamings, index);
        if (!batch->cases[index].waits || !batch->cases[origin].done)
            continue;

        batch->cases[index].waits = false;
        if (!batch->cases[origin].warned)
            GRAPH_TRY(graph_attempt_with(batch, index, conclude, &origin));
    }
    return GRAPH_OK;
}
