/* Priorities. The order is kept between the levels of the chains, which are few, and not between labels, which may be
 * millions: each level has the set of levels that lie below it, in its own chain or by way of labels that occur.
 * A set of labels outranks a label if some level of that label is below some level of one of theirs. */
#include "base/buckets.h"
#include "network/operator.h"

#define POLL_INTERVAL 4096

struct order {
    struct graph_context *context;
    const struct graph_priorities *job;
    struct graph_network *product;
    const struct graph_lts *lts; /* of the product */
    bool *occurs;                /* by label */
    bool *selected;              /* by label, for the level at hand */
    struct graph_buckets levels; /* by label */
    uint32_t level_count;
    bool *last;          /* by level: it ends its chain */
    size_t words;        /* in a set of levels */
    uint64_t *below;     /* a set for each level */
    uint64_t *onward;    /* a set for each level: what is below any of its labels */
    uint64_t *outranked; /* one set */
    struct graph_lts *filtered;
};

static enum graph_status admit(struct graph_context *context, const struct graph_network *network)
{
    if (network->history.relations & GRAPH_WEIGHTS_LUMPED)
        return graph_fail(context, GRAPH_REFUSED,
                          "the operand of prio was lumped, which may change what prio keeps; reduce it after prio");
    for (unsigned kind = GRAPH_RELATION_COUNT - 1; kind > GRAPH_STRONG; kind--)
        if (network->history.relations & 1U << kind)
            return graph_fail(context, GRAPH_REFUSED,
                              "the operand of prio was reduced modulo %s, which may change what prio "
                              "keeps; reduce it modulo strong bisimulation at most, or after prio",
                              graph_relation_title(kind, false));
    return GRAPH_OK;
}

static enum graph_status count_levels(struct order *order)
{
    for (size_t i = 0; i < order->job->count; i++) {
        size_t count = order->job->chains[i].count;
        if (count < 2)
            return graph_fail(order->context, GRAPH_BAD_INPUT, "a chain of priorities needs two levels or more");
        if (count > GRAPH_MAX_PRIORITY_LEVELS - order->level_count)
            return graph_fail(order->context, GRAPH_TOO_LARGE, "the priorities have more than %d levels",
                              GRAPH_MAX_PRIORITY_LEVELS);
        order->level_count += (uint32_t)count;
    }
    order->words = graph_bit_words(order->level_count);
    return GRAPH_OK;
}

/* A visible label that is spelt like the internal action has the first claim on that name. */
static bool names_tau(const struct order *order, const struct graph_patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++) {
        const char *text = patterns->texts[i];
        if (graph_spells_tau(order->job->tau, text) && !graph_labels_has(order->lts->labels, text))
            return true;
    }
    return false;
}

static enum graph_status fill_level(struct order *order, const struct graph_selection *selection, uint32_t level)
{
    const struct graph_lts *lts = order->lts;
    memset(order->selected, 0, lts->label_count * sizeof(bool));
    GRAPH_TRY(graph_poll(order->context, "priorities", level));
    GRAPH_TRY(graph_patterns_select(order->context, &selection->patterns, lts->labels, false, order->selected));
    order->selected[GRAPH_TAU] |= names_tau(order, &selection->patterns);

    for (uint32_t label = 0; label < lts->label_count; label++)
        if (order->occurs[label] && order->selected[label] != selection->all_but)
            GRAPH_TRY(GRAPH_PUSH(order->context, order->levels.pairs, graph_pair(label, level)));
    return GRAPH_OK;
}

static enum graph_status fill_levels(struct order *order)
{
    const struct graph_lts *lts = order->lts;
    GRAPH_TRY(GRAPH_NEW(order->context, order->occurs, lts->label_count));
    GRAPH_TRY(GRAPH_NEW(order->context, order->selected, lts->label_count));
    GRAPH_TRY(GRAPH_NEW(order->context, order->last, order->level_count));
    for (size_t i = 0; i < lts->transition_count; i++)
        order->occurs[graph_lts_label(lts, i)] = true;

    for (uint32_t chain = 0, level = 0; chain < order->job->count; chain++) {
        for (size_t i = 0; i < order->job->chains[chain].count; i++)
            GRAPH_TRY(fill_level(order, &order->job->chains[chain].levels[i], level++));
        order->last[level - 1] = true;
    }
    return graph_buckets_close(order->context, &order->levels, lts->label_count);
}

static void unite(const struct order *order, uint64_t *set, const uint64_t *more)
{
    for (size_t i = 0; i < order->words; i++)
        set[i] |= more[i];
}

static void forget_ranks(struct order *order)
{
    memset(order->outranked, 0, order->words * sizeof(uint64_t));
}

static void outrank_by(struct order *order, uint32_t label)
{
    for (size_t i = 0; i < graph_buckets_size(&order->levels, label); i++)
        unite(order, order->outranked, order->below + graph_buckets_at(&order->levels, label, i) * order->words);
}

static bool is_outranked(const struct order *order, uint32_t label)
{
    for (size_t i = 0; i < graph_buckets_size(&order->levels, label); i++)
        if (graph_bit(order->outranked, graph_buckets_at(&order->levels, label, i)))
            return true;
    return false;
}

/* Below a level are the later ones of its chain, and what is known to lie onward of those. */
static void descend_chains(struct order *order)
{
    for (size_t level = order->level_count; level-- > 0;) {
        if (order->last[level])
            continue;
        uint64_t *below = order->below + level * order->words;
        graph_set_bit(below, level + 1);
        unite(order, below, below + order->words);
        unite(order, below, order->onward + (level + 1) * order->words);
    }
}

/* The closure is Warshall's. */
static enum graph_status close_order(struct order *order)
{
    size_t words = order->words;
    GRAPH_TRY(GRAPH_NEW(order->context, order->below, order->level_count * words));
    GRAPH_TRY(GRAPH_NEW(order->context, order->onward, order->level_count * words));
    GRAPH_TRY(GRAPH_NEW(order->context, order->outranked, words));
    descend_chains(order);

    for (uint32_t label = 0; label < order->lts->label_count; label++) {
        forget_ranks(order);
        outrank_by(order, label);
        for (size_t i = 0; i < graph_buckets_size(&order->levels, label); i++)
            unite(order, order->onward + graph_buckets_at(&order->levels, label, i) * words, order->outranked);
    }

    for (size_t middle = 0; middle < order->level_count; middle++) {
        GRAPH_TRY(graph_poll(order->context, "priorities", middle));
        for (size_t level = 0; level < order->level_count; level++)
            if (graph_bit(order->onward + level * words, middle))
                unite(order, order->onward + level * words, order->onward + middle * words);
    }
    descend_chains(order);
    return GRAPH_OK;
}

static enum graph_status refuse_cycles(struct order *order)
{
    for (uint32_t label = order->lts->label_count; label-- > 0;) {
        forget_ranks(order);
        outrank_by(order, label);
        if (!is_outranked(order, label))
            continue;
        if (label == GRAPH_TAU)
            return graph_fail(order->context, GRAPH_BAD_INPUT,
                              "the priorities have a cycle: the internal action, which `all but` covers, "
                              "is above itself");
        return graph_fail(order->context, GRAPH_BAD_INPUT, "the priorities have a cycle: \"%.200s\" is above itself",
                          graph_labels_text(order->lts->labels, label));
    }
    return GRAPH_OK;
}

static enum graph_status filter(struct order *order)
{
    const struct graph_lts *lts = order->lts;
    GRAPH_TRY(
        graph_lts_new(order->context, lts->state_count, lts->transition_count, lts->label_count, &order->filtered));
    struct graph_lts *filtered = order->filtered;
    filtered->labels = graph_labels_share(lts->labels);
    filtered->initial = lts->initial;
    filtered->sorted = lts->sorted;

    uint32_t kept = 0;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        if (state % POLL_INTERVAL == 0)
            GRAPH_TRY(graph_poll(order->context, "priorities", state));
        forget_ranks(order);
        for (size_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            outrank_by(order, graph_lts_label(lts, i));

        for (size_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            if (is_outranked(order, graph_lts_label(lts, i)))
                continue;
            graph_lts_set_label(filtered, kept, graph_lts_label(lts, i));
            filtered->targets[kept++] = lts->targets[i];
        }
        filtered->offsets[state + 1] = kept;
    }
    return graph_lts_resize(order->context, filtered, lts->state_count, kept, lts->label_count);
}

static enum graph_status prioritize(struct order *order, const struct graph_network *network)
{
    GRAPH_TRY(admit(order->context, network));
    GRAPH_TRY(count_levels(order));
    GRAPH_TRY(graph_product(order->context, network, &order->product));
    order->lts = graph_network_as_lts(order->product);

    GRAPH_TRY(fill_levels(order));
    GRAPH_TRY(close_order(order));
    GRAPH_TRY(refuse_cycles(order));
    return filter(order);
}

enum graph_status graph_apply_priorities(struct graph_context *context, const struct graph_network *network,
                                         const struct graph_priorities *priorities, struct graph_network **result)
{
    struct order order = {.context = context, .job = priorities};
    struct graph_lts *reachable = NULL;
    enum graph_status status = prioritize(&order, network);
    graph_network_free(order.product);
    if (status == GRAPH_OK)
        status = graph_lts_reachable(context, order.filtered, &reachable);
    if (status == GRAPH_OK)
        status = graph_network_derive(context, network, reachable, result);

    graph_lts_free(reachable);
    graph_lts_free(order.filtered);
    graph_buckets_release(&order.levels);
    GRAPH_FREE_ALL(order.occurs, order.selected, order.last, order.below, order.onward, order.outranked);
    return status;
}

enum graph_status graph_prio(struct graph_context *context, const struct graph_network *network,
                             const struct graph_priority_chain *chains, size_t count, struct graph_network **result)
{
    bool user = count > 0 && chains->count > 0 && chains->levels->patterns.match == GRAPH_MATCH_USER;
    struct graph_priorities priorities = {chains, count, {user ? NULL : GRAPH_CADP_TAU, user ? NULL : network->tau}};
    return graph_apply_priorities(context, network, &priorities, result);
}
