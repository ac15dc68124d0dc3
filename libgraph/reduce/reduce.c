/* One refinement for all the bisimulations, in two gears.
 *
 * Rounds of signatures split many blocks many ways at once, in parallel and in little memory. They are all that most
 * graphs need. Where rounds do much work for little progress, a splitter-driven tail takes over, whose work is
 * bounded by the smaller halves. Rounds compare strong steps by their hashes; the quotient checks them for equality,
 * and a collision costs another attempt with another hash. */
#include "reduce/vectors.h"

static enum graph_status classify(struct graph_partition *partition)
{
    const struct graph_lts *lts = partition->lts;
    const bool *strong = partition->equivalence.strong;
    GRAPH_TRY(GRAPH_NEW(partition->context, partition->strong_bits, graph_bit_words(lts->label_count)));

    bool weak_label = false;
    bool strong_label = false;
    for (uint32_t label = 0; label < lts->label_count; label++) {
        weak_label |= !strong[label];
        strong_label |= strong[label];
        partition->strong_bits[label / 64] |= (uint64_t)strong[label] << label % 64;
    }

    for (uint32_t i = 0; weak_label && !partition->weak && i < lts->transition_count; i++)
        partition->weak = graph_lts_label(lts, i) == GRAPH_TAU;
    partition->strong = strong_label || !partition->weak;
    partition->vectors = graph_has_vectors() && !partition->equivalence.tuning.scalar && !partition->weights;
    return GRAPH_OK;
}

static enum graph_status attempt(struct graph_partition *partition, struct graph_lts **result)
{
    struct graph_context *context = partition->context;
    graph_free(partition->block);
    GRAPH_TRY(GRAPH_NEW(context, partition->block, partition->lts->state_count));
    partition->block_count = 1;
    partition->cycle_seconds = 0;

    double start = graph_clock();
    for (bool stable = false; !stable;) {
        GRAPH_TRY(graph_refine_by_rounds(partition, &stable));
        if (!stable)
            GRAPH_TRY(graph_refine_by_splitters(partition, &stable));
    }
    double refined = graph_clock();
    if (partition->weak)
        graph_report(context, GRAPH_EVENT_STATISTIC, "cycles: %.3f s", partition->cycle_seconds);
    graph_report(context, GRAPH_EVENT_STATISTIC, "refine: %.3f s, %u blocks",
                 refined - start - partition->cycle_seconds, partition->block_count);

    GRAPH_TRY(graph_build_quotient(partition, result));
    graph_report(context, GRAPH_EVENT_STATISTIC, "quotient: %.3f s", graph_clock() - refined);
    return GRAPH_OK;
}

static enum graph_status reduce(struct graph_partition partition, struct graph_lts **result, uint32_t **classes)
{
    struct graph_lts *quotient = NULL;
    enum graph_status status = classify(&partition);
    for (uint64_t attempts = 0; status == GRAPH_OK && !quotient; attempts++) {
        partition.seed = graph_mix(attempts) | (uint64_t)1 << 63;
        partition.hash_mask = attempts ? UINT64_MAX : UINT64_MAX >> partition.equivalence.tuning.lost_bits;
        status = attempt(&partition, &quotient);
    }

    if (status == GRAPH_OK)
        *result = quotient;
    if (status == GRAPH_OK && classes)
        *classes = partition.block;
    else
        graph_free(partition.block);
    graph_free(partition.strong_bits);
    return status;
}

/* What lumping holds besides the partition. */
struct lumping {
    struct graph_weights weights;
    struct graph_lts *preempted;
    struct graph_lts *reachable;
    struct graph_lts *quotient;
    uint32_t *classes;
};

static enum graph_status lump(struct graph_partition partition, bool all_states, struct lumping *lumping,
                              struct graph_lts **result)
{
    GRAPH_TRY(
        graph_weights_init(partition.context, partition.lts->labels, partition.equivalence.strong, &lumping->weights));
    GRAPH_TRY(graph_weights_preempt(&lumping->weights, partition.lts, &lumping->preempted));
    if (!all_states)
        GRAPH_TRY(graph_lts_reachable(partition.context, lumping->preempted, &lumping->reachable));

    partition.lts = all_states ? lumping->preempted : lumping->reachable;
    partition.weights = &lumping->weights;
    partition.equivalence.strong = lumping->weights.strong;
    GRAPH_TRY(reduce(partition, &lumping->quotient, &lumping->classes));
    return graph_weights_spell(&lumping->weights, lumping->quotient, result);
}

enum graph_status graph_reduce(struct graph_context *context, const struct graph_lts *lts,
                               const struct graph_equivalence *equivalence, struct graph_lts **result,
                               uint32_t **classes)
{
    struct graph_partition partition = {.context = context, .lts = lts, .equivalence = *equivalence};
    if (!equivalence->lumps || !graph_labels_have_weights(lts->labels))
        return reduce(partition, result, classes);

    struct lumping lumping = {0};
    enum graph_status status = lump(partition, classes != NULL, &lumping, result);
    if (status == GRAPH_OK && classes)
        *classes = lumping.classes;
    else
        graph_free(lumping.classes);

    graph_weights_release(&lumping.weights);
    graph_lts_free(lumping.preempted);
    graph_lts_free(lumping.reachable);
    graph_lts_free(lumping.quotient);
    return status;
}

enum graph_status graph_reduce_strong(struct graph_context *context, const struct graph_lts *lts,
                                      struct graph_lts **result, uint32_t **classes)
{
    bool *strong = NULL;
    GRAPH_TRY(GRAPH_NEW(context, strong, lts->label_count));
    struct graph_equivalence equivalence = {.strong = memset(strong, true, lts->label_count), .divergence = true};
    enum graph_status status = graph_reduce(context, lts, &equivalence, result, classes);
    graph_free(strong);
    return status;
}
