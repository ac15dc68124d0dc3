#include "verify/compose.h"

#include "lts/weight.h"
#include "network/product.h"
#include "verify/lumping.h"
#include "verify/pieces.h"

#include <inttypes.h>

const char *const graph_strategy_names[] = {"default",    "measured",   "interfaces", "smart",    "flat",
                                            "linear",     "shared",     "walk",       "assume",   "symmetry",
                                            "confluence", "on-the-fly", "bitstate",   "symbolic", NULL};

/* A node of all parts is left to the strategy. */
static enum graph_status merge_node(struct graph_assembly *assembly, struct graph_subtree node)
{
    uint32_t *parts = NULL;
    size_t count = 0;
    GRAPH_TRY(GRAPH_NEW(assembly->context, parts, node.after - node.first));
    for (uint32_t part = node.first; part < node.after; part++)
        if (assembly->parts[part].lts)
            parts[count++] = part;

    enum graph_status status = GRAPH_OK;
    if (count > 1 && count < assembly->live_count)
        status = graph_assembly_merge(assembly, (struct graph_choice){parts, count});
    graph_free(parts);
    return status;
}

static enum graph_status assemble(struct graph_assembly *assembly, const struct graph_composition *composition,
                                  struct graph_lts **result)
{
    GRAPH_TRY(graph_assembly_init(assembly));
    for (uint32_t part = 0; assembly->part_count > 1 && part < assembly->part_count; part++)
        GRAPH_TRY(graph_assembly_merge(assembly, (struct graph_choice){&part, 1}));
    for (size_t i = 0; i < composition->node_count; i++)
        GRAPH_TRY(merge_node(assembly, composition->nodes[i]));

    if (composition->strategy == GRAPH_STRATEGY_SMART)
        GRAPH_TRY(graph_merge_by_estimates(assembly, result));
    else
        GRAPH_TRY(graph_merge_by_trials(assembly, result));
    if (*result || (assembly->work > assembly->budget && !assembly->partly))
        return GRAPH_OK;
    return graph_assembly_finish(assembly, assembly->budget, result);
}

static enum graph_status compose_by_parts(struct graph_context *context, struct graph_composition *composition,
                                          struct graph_lts **result)
{
    /* The many small steps go unreported, and are summed up below. */
    struct graph_context *quiet = graph_context_branch(context, 0);
    if (!quiet)
        return GRAPH_OUT_OF_MEMORY;

    struct graph_cache own;
    graph_cache_init(&own);
    struct graph_assembly assembly = {
        .context = quiet,
        .network = composition->network,
        .goal = &composition->goal,
        .journal = composition->journal,
        .decision = composition->decision,
        .cache = composition->cache ? composition->cache : &own,
        .budget = composition->budget ? composition->budget : GRAPH_NO_CAP,
        .partly = composition->partly,
        .restricts = composition->strategy == GRAPH_STRATEGY_INTERFACES && !composition->goal.equivalence.lumps,
    };

    double start = graph_clock();
    enum graph_status status = assemble(&assembly, composition, result);
    composition->largest_states = assembly.largest_states;
    composition->work = assembly.work + (*result ? graph_lts_size(*result) : 0);
    composition->parts_left = assembly.live_count;
    composition->restrictions = assembly.restrictions;
    if (status == GRAPH_OK)
        graph_report(context, GRAPH_EVENT_STATISTIC, "compose: %.3f s, largest graph %" PRIu64 " states",
                     graph_clock() - start, assembly.largest_states);

    graph_assembly_release(&assembly);
    graph_cache_release(&own);
    return graph_context_join(context, quiet, status);
}

/* Sums that lumping has added are as strong as their families, which `strong` tells by their older labels. */
static enum graph_status reduce_last(struct graph_context *context, const struct graph_composition *composition,
                                     const struct graph_lts *product, struct graph_lts **result)
{
    struct graph_equivalence equivalence = composition->goal.equivalence;
    bool *strong = NULL;
    GRAPH_TRY(GRAPH_NEW(context, strong, product->label_count));
    uint32_t count = graph_labels_count(composition->network->labels);
    equivalence.strong = memcpy(strong, equivalence.strong, count);

    struct graph_lts *quotient = NULL;
    enum graph_status status = graph_reduce(context, product, &equivalence, &quotient, NULL);
    if (status == GRAPH_OK && product->label_count > count)
        status = graph_drop_unused_sums(context, quotient, count);

    if (status == GRAPH_OK) {
        quotient->reachable = true;
        *result = graph_lts_share(quotient);
    }
    graph_lts_free(quotient);
    graph_free(strong);
    return status;
}

/* The size of the piece stands for all the work that it took. */
static enum graph_status compose(struct graph_context *context, struct graph_composition *composition,
                                 struct graph_piece *whole)
{
    const struct graph_network *network = composition->network;
    struct graph_lts *product = NULL;
    bool by_parts = composition->strategy != GRAPH_STRATEGY_FLAT;
    if (by_parts && composition->goal.equivalence.lumps)
        GRAPH_TRY(graph_lumps_by_parts(context, network, &composition->goal.equivalence, &by_parts));
    if (!by_parts || (network->components.count == 1 && !composition->goal.image)) {
        GRAPH_TRY(graph_flatten(context, network, GRAPH_NO_CAP,
                                composition->journal ? &composition->journal->vectors : NULL, &product));
        composition->largest_states = product->state_count;
    } else {
        GRAPH_TRY(compose_by_parts(context, composition, &product));
    }

    if (!composition->goal.minimal || !product) {
        whole->lts = product;
        return GRAPH_OK;
    }

    whole->size = graph_lts_size(product) + composition->work;
    whole->states = (uint32_t)composition->largest_states;
    enum graph_status status = reduce_last(context, composition, product, &whole->lts);
    graph_lts_free(product);
    return status;
}

enum graph_status graph_compose(struct graph_context *context, struct graph_composition *composition,
                                struct graph_lts **result)
{
    const struct graph_network *network = composition->network;
    if (!graph_strategy_composes(composition->strategy))
        return graph_fail(context, GRAPH_BAD_INPUT, "the strategy %s builds no graph: it only decides properties",
                          graph_strategy_names[composition->strategy]);

    struct graph_equivalence *equivalence = &composition->goal.equivalence;
    equivalence->lumps = equivalence->lumps && graph_labels_have_weights(network->labels);
    struct graph_shelf shelf = graph_shelf_of_whole(context, composition);
    struct graph_piece whole = graph_shelf_take(context, &shelf);
    if (whole.lts) {
        whole.lts->labels = graph_labels_share(network->labels);
        composition->largest_states = whole.states;
        graph_report(context, GRAPH_EVENT_STATISTIC, "compose: cached, largest graph %" PRIu32 " states", whole.states);
    } else {
        GRAPH_TRY(compose(context, composition, &whole));
        graph_shelf_put(context, &shelf, whole);
    }
    *result = whole.lts;
    return GRAPH_OK;
}
