/* The choice among the coarse equivalences, and those that are made of others: traces are strong bisimulation after
 * the subset construction, and safety is simulation after tau*.a. */
#include "reduce/coarse.h"

#include "lts/tidy.h"
#include "reduce/relation.h"
#include "reduce/subsets.h"

static enum graph_status renumber(struct graph_context *context, const struct graph_words *kept, uint32_t class_count,
                                  uint32_t *classes, uint32_t state_count)
{
    uint32_t *number = NULL;
    GRAPH_TRY(GRAPH_NEW(context, number, class_count));
    for (uint32_t old = 0, next = 0, after = (uint32_t)kept->count; old < class_count; old++)
        number[old] = next < kept->count && kept->items[next] == old ? next++ : after++;
    for (uint32_t state = 0; state < state_count; state++)
        classes[state] = number[classes[state]];
    graph_free(number);
    return GRAPH_OK;
}

enum graph_status graph_settle_classes(struct graph_context *context, const struct graph_lts *lts,
                                       struct graph_lts *graph, uint32_t *classes, struct graph_lts **result)
{
    graph->initial = classes[lts->initial];
    graph->labels = graph_labels_share(lts->labels);
    GRAPH_TRY(graph_lts_sort(context, graph));
    return graph_restrict_classes(context, graph, classes, lts->state_count, result);
}

enum graph_status graph_restrict_classes(struct graph_context *context, const struct graph_lts *graph,
                                         uint32_t *classes, uint32_t state_count, struct graph_lts **result)
{
    struct graph_words kept = {0};
    struct graph_lts *reachable = NULL;
    enum graph_status status = graph_lts_restrict(context, graph, &kept, &reachable);
    if (status == GRAPH_OK)
        status = renumber(context, &kept, graph->state_count, classes, state_count);

    if (status == GRAPH_OK)
        *result = reachable;
    else
        graph_lts_free(reachable);
    graph_free(kept.items);
    return status;
}

/* The smallest deterministic LTS with the same traces. */
static enum graph_status reduce_by_traces(struct graph_context *context, const struct graph_lts *lts, bool weak,
                                          struct graph_lts **result)
{
    struct graph_lts *deterministic = NULL;
    GRAPH_TRY(graph_determinize(context, lts, weak, &deterministic));
    enum graph_status status = graph_reduce_strong(context, deterministic, result, NULL);
    graph_lts_free(deterministic);
    return status;
}

/* A state whose only way in is one internal step gives its steps to the source of that, and so on upwards. */
struct hoisting {
    uint8_t *entries; /* by state: 1 if that is so */
    struct graph_numbers below;
    GRAPH_VECTOR(struct graph_transition) steps;
    struct graph_lts *result;
};

static enum graph_status hoist_into(struct graph_context *context, const struct graph_lts *lts, uint32_t top,
                                    struct hoisting *hoisting)
{
    GRAPH_TRY(GRAPH_PUSH(context, hoisting->below, top));
    while (hoisting->below.count > 0) {
        uint32_t state = hoisting->below.items[--hoisting->below.count];
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            struct graph_transition step = {top, graph_lts_label(lts, i), lts->targets[i]};
            GRAPH_TRY(hoisting->entries[step.target] == 1 ? GRAPH_PUSH(context, hoisting->below, step.target)
                                                          : GRAPH_PUSH(context, hoisting->steps, step));
        }
    }
    return GRAPH_OK;
}

static enum graph_status hoist(struct graph_context *context, const struct graph_lts *lts, struct hoisting *hoisting)
{
    GRAPH_TRY(GRAPH_NEW(context, hoisting->entries, lts->state_count));
    uint8_t *entries = hoisting->entries;
    entries[lts->initial] = 2;
    for (uint32_t i = 0; i < lts->transition_count; i++)
        entries[lts->targets[i]] = entries[lts->targets[i]] || graph_lts_label(lts, i) != GRAPH_TAU ? 2 : 1;
    if (!memchr(entries, 1, lts->state_count))
        return GRAPH_OK;

    for (uint32_t state = 0; state < lts->state_count; state++)
        if (entries[state] != 1)
            GRAPH_TRY(hoist_into(context, lts, state, hoisting));
    GRAPH_TRY(graph_lts_from_transitions(context, lts->state_count, lts->label_count, hoisting->steps.items,
                                         hoisting->steps.count, &hoisting->result));
    hoisting->result->initial = lts->initial;
    hoisting->result->labels = graph_labels_share(lts->labels);
    return graph_lts_sort(context, hoisting->result);
}

/* Where nobody asks for their classes, such states need no closures, which along a chain take quadratic room. */
static enum graph_status reduce_by_tau_star(struct graph_context *context, const struct graph_lts *lts,
                                            struct graph_lts **result, uint32_t **classes)
{
    struct hoisting hoisting = {0};
    enum graph_status status = classes ? GRAPH_OK : hoist(context, lts, &hoisting);
    GRAPH_FREE_ALL(hoisting.entries, hoisting.below.items, hoisting.steps.items);
    if (status == GRAPH_OK)
        status = graph_reduce_tau_star(context, hoisting.result ? hoisting.result : lts, result, classes);
    graph_lts_free(hoisting.result);
    return status;
}

/* The LTS with one more state, the initial one, that has a step to each of the others. */
static enum graph_status add_root(struct graph_context *context, const struct graph_lts *lts, struct graph_lts **result)
{
    GRAPH_TRY(graph_lts_new(context, (uint64_t)lts->state_count + 1, (uint64_t)lts->transition_count + lts->state_count,
                            lts->label_count, result));
    struct graph_lts *rooted = *result;
    memcpy(rooted->offsets, lts->offsets, ((size_t)lts->state_count + 1) * sizeof *lts->offsets);
    rooted->offsets[rooted->state_count] = rooted->transition_count;
    for (uint32_t i = 0; i < rooted->transition_count; i++) {
        bool old = i < lts->transition_count;
        rooted->targets[i] = old ? lts->targets[i] : i - lts->transition_count;
        graph_lts_set_label(rooted, i, old ? graph_lts_label(lts, i) : lts->label_count - 1);
    }
    rooted->initial = lts->state_count;
    rooted->labels = graph_labels_share(lts->labels);
    rooted->sorted = true;
    return GRAPH_OK;
}

/* Saturation drops the states that only internal steps enter, so a root keeps them until they have their classes. */
static enum graph_status classify_by_safety(struct graph_context *context, const struct graph_lts *lts,
                                            struct graph_lts **result, uint32_t **classes)
{
    struct graph_lts *rooted = NULL;
    struct graph_lts *saturated = NULL;
    uint32_t *first = NULL;
    uint32_t *second = NULL;
    enum graph_status status = add_root(context, lts, &rooted);
    if (status == GRAPH_OK)
        status = graph_reduce_tau_star(context, rooted, &saturated, &first);
    if (status == GRAPH_OK) {
        saturated->initial = first[lts->initial];
        saturated->reachable = false;
        status = graph_reduce_simulation(context, saturated, result, &second);
    }

    for (uint32_t state = 0; status == GRAPH_OK && state < lts->state_count; state++)
        first[state] = second[first[state]];
    if (status == GRAPH_OK)
        *classes = first;
    else
        graph_free(first);
    graph_free(second);
    graph_lts_free(saturated);
    graph_lts_free(rooted);
    return status;
}

/* Safety equivalence is simulation equivalence over the steps of tau*.a. */
static enum graph_status reduce_by_safety(struct graph_context *context, const struct graph_lts *lts,
                                          struct graph_lts **result, uint32_t **classes)
{
    if (classes)
        return classify_by_safety(context, lts, result, classes);

    struct graph_lts *saturated = NULL;
    GRAPH_TRY(reduce_by_tau_star(context, lts, &saturated, NULL));
    enum graph_status status = graph_reduce_simulation(context, saturated, result, NULL);
    graph_lts_free(saturated);
    return status;
}

enum graph_status graph_reduce_further(struct graph_context *context, const struct graph_lts *lts,
                                       enum graph_relation_kind kind, struct graph_lts **result, uint32_t **classes)
{
    if (kind == GRAPH_WEAK || kind == GRAPH_DIVWEAK)
        return graph_reduce_weak(context, lts, result, classes);
    if (kind == GRAPH_TAU_STAR)
        return reduce_by_tau_star(context, lts, result, classes);
    if (kind == GRAPH_SAFETY)
        return reduce_by_safety(context, lts, result, classes);
    if (kind == GRAPH_SIMULATION)
        return graph_reduce_simulation(context, lts, result, classes);

    if (!graph_relation_is_basic(kind) && classes)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s gives no classes, since a state of its result stands for a set",
                          graph_relation_title(kind, false));
    if (!graph_relation_is_basic(kind))
        return reduce_by_traces(context, lts, kind == GRAPH_WEAK_TRACE, result);

    if (classes)
        GRAPH_TRY(GRAPH_NEW(context, *classes, lts->state_count));
    for (uint32_t state = 0; classes && state < lts->state_count; state++)
        (*classes)[state] = state;
    *result = graph_lts_share(lts);
    return GRAPH_OK;
}
