/* The graph that the splitters work on, in which each unit is a root with its other members above it. */
#include "lts/cycles.h"
#include "reduce/bundles.h"

struct unrolling {
    const struct graph_partition *partition;
    uint32_t *sizes; /* by block */
    uint32_t *root;  /* by state */
    uint32_t *order;
    struct graph_cycles cycles;
    GRAPH_VECTOR(struct graph_transition) steps;
};

static enum graph_status find_roots(struct unrolling *unrolling)
{
    const struct graph_partition *partition = unrolling->partition;
    uint32_t states = partition->lts->state_count;
    GRAPH_TRY(GRAPH_NEW(partition->context, unrolling->root, states));
    GRAPH_TRY(GRAPH_NEW(partition->context, unrolling->order, states));

    unrolling->cycles =
        (struct graph_cycles){.lts = partition->lts, .block = partition->block, .mark = unrolling->root};
    GRAPH_TRY(graph_order_cycles(partition->context, &unrolling->cycles, NULL, states, unrolling->order));
    for (uint32_t i = states, root = 0; i-- > 0;) {
        root = unrolling->order[i] & GRAPH_MORE ? root : unrolling->order[i];
        unrolling->root[graph_order_state(unrolling->order[i])] = root;
    }
    return GRAPH_OK;
}

static enum graph_status add(struct unrolling *unrolling, uint32_t source, uint32_t label, uint32_t target)
{
    return GRAPH_PUSH(unrolling->partition->context, unrolling->steps,
                      (struct graph_transition){source, label, target});
}

static enum graph_status add_row(struct unrolling *unrolling, uint32_t state, bool *member)
{
    const struct graph_partition *partition = unrolling->partition;
    const struct graph_lts *lts = partition->lts;
    uint32_t root = partition->weak ? unrolling->root[state] : state;
    bool diverges = false;

    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        uint32_t label = graph_lts_label(lts, i);
        uint32_t target = lts->targets[i];
        label = graph_is_weighted(partition, label) ? partition->weights->of[label].family : label;
        bool strong = graph_is_strong(partition, label);
        if (strong)
            GRAPH_TRY(add(unrolling, state, label == GRAPH_TAU ? lts->label_count : label, target));

        if (partition->weak && label == GRAPH_TAU && unrolling->root[target] == root)
            diverges = true;
        else if (partition->weak && (label == GRAPH_TAU || !strong))
            GRAPH_TRY(add(unrolling, root, label, target));
    }

    member[state] = root != state;
    if (member[state])
        return add(unrolling, state, GRAPH_TAU, root);
    return diverges && partition->equivalence.divergence ? add(unrolling, root, lts->label_count + 1, root) : GRAPH_OK;
}

static enum graph_status unroll(struct unrolling *unrolling, bool *member, struct graph_lts **result)
{
    const struct graph_partition *partition = unrolling->partition;
    const struct graph_lts *lts = partition->lts;
    if (partition->weak)
        GRAPH_TRY(find_roots(unrolling));

    GRAPH_TRY(GRAPH_NEW(partition->context, unrolling->sizes, partition->block_count));
    for (uint32_t state = 0; state < lts->state_count; state++)
        unrolling->sizes[partition->block[state]]++;
    for (uint32_t state = 0; state < lts->state_count; state++)
        if (unrolling->sizes[partition->block[state]] > 1)
            GRAPH_TRY(add_row(unrolling, state, member));

    return graph_lts_from_transitions(partition->context, lts->state_count, lts->label_count + 2,
                                      unrolling->steps.items, unrolling->steps.count, result);
}

enum graph_status graph_unroll_units(const struct graph_partition *partition, bool *member, struct graph_lts **result)
{
    struct unrolling unrolling = {.partition = partition};
    enum graph_status status = unroll(&unrolling, member, result);
    GRAPH_FREE_ALL(unrolling.sizes, unrolling.root, unrolling.order, unrolling.cycles.stack.items,
                   unrolling.steps.items);
    return status;
}
