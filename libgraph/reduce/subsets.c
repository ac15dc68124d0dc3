/* A set is interned as its ascending states. Its row comes from sorting the steps of all members by label: the targets
 * of one label are the members of the next set. */
#include "reduce/subsets.h"

#include "base/bits.h"
#include "lts/rows.h"

#define POLL_WORK 65536

void graph_subsets_release(struct graph_subsets *subsets)
{
    graph_interner_release(&subsets->sets);
    GRAPH_FREE_ALL(subsets->rows.items, subsets->moves.items, subsets->steps.items, subsets->members.items,
                   subsets->key.items, subsets->in_members);
}

static inline enum graph_status add_member(struct graph_subsets *subsets, uint32_t state)
{
    if (graph_bit(subsets->in_members, state))
        return GRAPH_OK;
    graph_set_bit(subsets->in_members, state);
    return GRAPH_PUSH(subsets->context, subsets->members, state);
}

/* Numbers the set of the members, and leaves none. Internal steps come first in a sorted row. */
static enum graph_status close_set(struct graph_subsets *subsets, uint32_t *set)
{
    const struct graph_lts *lts = subsets->lts;
    struct graph_words *members = &subsets->members;
    for (size_t next = 0; subsets->weak && next < members->count; next++) {
        uint64_t state = members->items[next];
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1] && graph_lts_label(lts, i) == GRAPH_TAU; i++)
            GRAPH_TRY(add_member(subsets, lts->targets[i]));
    }

    size_t count = members->count;
    if (subsets->weak) /* otherwise they were added in order */
        graph_sort(members->items, count);
    GRAPH_TRY(GRAPH_RESERVE(subsets->context, subsets->key, count));
    for (size_t i = 0; i < count; i++) {
        subsets->key.items[i] = (uint32_t)members->items[i];
        graph_clear_bit(subsets->in_members, members->items[i]);
    }
    members->count = 0;
    subsets->unpolled += count;

    GRAPH_TRY(graph_intern(subsets->context, &subsets->sets, subsets->key.items, count * sizeof(uint32_t), set));
    if (*set < subsets->rows.count)
        return GRAPH_OK;
    return GRAPH_PUSH(subsets->context, subsets->rows, (struct graph_subset_row){.first = SIZE_MAX});
}

enum graph_status graph_subsets_start(struct graph_subsets *subsets, uint32_t state, uint32_t *set)
{
    if (!subsets->in_members)
        GRAPH_TRY(GRAPH_NEW(subsets->context, subsets->in_members, graph_bit_words(subsets->lts->state_count)));
    GRAPH_TRY(add_member(subsets, state));
    return close_set(subsets, set);
}

static enum graph_status build_row(struct graph_subsets *subsets, uint32_t set)
{
    const struct graph_lts *lts = subsets->lts;
    struct graph_words *steps = &subsets->steps;
    size_t count = 0;
    const uint32_t *members = graph_subsets_members(subsets, set, &count);
    steps->count = 0;
    for (const uint32_t *state = members; state < members + count; state++)
        for (uint32_t i = lts->offsets[*state]; i < lts->offsets[*state + 1]; i++)
            if (!subsets->weak || graph_lts_label(lts, i) != GRAPH_TAU)
                GRAPH_TRY(GRAPH_PUSH(subsets->context, *steps, graph_pair(graph_lts_label(lts, i), lts->targets[i])));
    graph_sort(steps->items, steps->count);

    size_t first = subsets->moves.count;
    for (size_t i = 0; i < steps->count; i++) {
        uint32_t label = graph_pair_high(steps->items[i]);
        uint32_t target = 0;
        GRAPH_TRY(add_member(subsets, graph_pair_low(steps->items[i])));
        if (i + 1 < steps->count && graph_pair_high(steps->items[i + 1]) == label)
            continue;
        GRAPH_TRY(close_set(subsets, &target));
        GRAPH_TRY(GRAPH_PUSH(subsets->context, subsets->moves, graph_pair(label, target)));
    }
    subsets->rows.items[set] = (struct graph_subset_row){first, subsets->moves.count - first};

    if (subsets->unpolled < POLL_WORK)
        return GRAPH_OK;
    subsets->unpolled = 0;
    return graph_poll(subsets->context, "determinizing, sets", subsets->rows.count);
}

enum graph_status graph_subsets_row(struct graph_subsets *subsets, uint32_t set, struct graph_subset_row *row)
{
    if (subsets->rows.items[set].first == SIZE_MAX)
        GRAPH_TRY(build_row(subsets, set));
    *row = subsets->rows.items[set];
    return GRAPH_OK;
}

static enum graph_status build_all(struct graph_subsets *subsets, struct graph_builder *builder)
{
    uint32_t set = 0;
    GRAPH_TRY(graph_builder_init(subsets->context, builder, subsets->lts->label_count));
    GRAPH_TRY(graph_subsets_start(subsets, subsets->lts->initial, &set));
    for (; set < subsets->rows.count; set++) {
        subsets->moves.count = 0;
        GRAPH_TRY(build_row(subsets, set));
        GRAPH_TRY(graph_builder_append_row(subsets->context, builder, subsets->moves));
    }
    return graph_builder_finish(subsets->context, builder);
}

enum graph_status graph_determinize(struct graph_context *context, const struct graph_lts *lts, bool weak,
                                    struct graph_lts **result)
{
    struct graph_subsets subsets = {.context = context, .lts = lts, .weak = weak};
    struct graph_builder builder = {0};
    enum graph_status status = build_all(&subsets, &builder);
    if (status == GRAPH_OK) {
        builder.lts->labels = graph_labels_share(lts->labels);
        builder.lts->reachable = builder.lts->sorted = true;
        *result = graph_lts_share(builder.lts);
    } else if (status != GRAPH_CANCELLED) {
        graph_set_message(context, "%s, after %zu sets of states in making the graph deterministic",
                          graph_message(context), subsets.rows.count);
    }
    graph_lts_free(builder.lts);
    graph_subsets_release(&subsets);
    return status;
}
