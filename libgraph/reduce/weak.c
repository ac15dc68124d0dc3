/* Weak and tau*.a bisimulation are strong bisimulation on the graph that is saturated with internal steps.
 *
 * That graph is built only if it is not much larger than the given one. Otherwise the classes are refined in rounds,
 * with the closure taken over classes and not over states, so it is never larger than the answer needs. */
#include "reduce/coarse.h"

#include "base/bits.h"
#include "lts/rows.h"
#include "reduce/closure.h"
#include "reduce/reduce.h"

#define SATURATION_GROWTH 8
#define SMALL_SATURATION 4096

struct weakening {
    struct graph_closure closure;
    uint32_t *classes; /* by state */
    uint32_t class_count;
    uint32_t *member; /* by class */
    struct graph_interner signatures;
    struct graph_builder builder;
    struct graph_words row;
    struct graph_lts *graph;
    uint64_t *entered; /* the classes that an internal step leads into from another */
    GRAPH_VECTOR(struct graph_transition) steps;
};

/* Makes `graph` from the sets of the given states, or without them of all. */
static enum graph_status saturate(struct weakening *weakening, const uint32_t *states, uint32_t count)
{
    const struct graph_closure *closure = &weakening->closure;
    struct graph_words *row = &weakening->row;
    GRAPH_TRY(graph_builder_init(closure->context, &weakening->builder, closure->lts->label_count + closure->trailing));

    for (uint32_t i = 0; i < count; i++) {
        uint32_t state = states ? states[i] : i;
        row->count = 0;
        for (int active = !closure->trailing; active < 2; active++) {
            struct graph_words set = graph_closure_set(closure, (active ? closure->active : closure->silent)[state]);
            if (set.count > 0)
                GRAPH_TRY(graph_words_append(closure->context, row, set.items, set.count));
        }
        GRAPH_TRY(graph_builder_append_row(closure->context, &weakening->builder, *row));
    }

    GRAPH_TRY(graph_builder_finish(closure->context, &weakening->builder));
    graph_lts_free(weakening->graph);
    weakening->graph = weakening->builder.lts;
    weakening->builder.lts = NULL;
    return GRAPH_OK;
}

static enum graph_status classify_at_once(struct weakening *weakening)
{
    struct graph_context *context = weakening->closure.context;
    GRAPH_TRY(saturate(weakening, NULL, weakening->closure.lts->state_count));

    struct graph_lts *quotient = NULL;
    GRAPH_TRY(graph_reduce_strong(context, weakening->graph, &quotient, &weakening->classes));
    weakening->class_count = quotient->state_count;
    graph_lts_free(quotient);

    bool fits = true;
    return graph_close(&weakening->closure, weakening->classes, UINT64_MAX, &fits);
}

/* Classes are numbered by their least states, so the last round changes no number, and its sets stay true. */
static enum graph_status classify_in_rounds(struct weakening *weakening)
{
    struct graph_closure *closure = &weakening->closure;
    GRAPH_TRY(GRAPH_NEW(closure->context, weakening->classes, closure->lts->state_count));
    weakening->class_count = 1;

    for (uint32_t before = 0; before != weakening->class_count;) {
        bool fits = true;
        before = weakening->class_count;
        GRAPH_TRY(graph_close(closure, weakening->classes, UINT64_MAX, &fits));
        graph_interner_clear(&weakening->signatures);
        for (uint32_t state = 0; state < closure->lts->state_count; state++) {
            uint32_t key[] = {weakening->classes[state], closure->silent[state], closure->active[state]};
            GRAPH_TRY(
                graph_intern(closure->context, &weakening->signatures, key, sizeof key, &weakening->classes[state]));
        }
        weakening->class_count = graph_interner_count(&weakening->signatures);
    }
    return GRAPH_OK;
}

static bool can(const struct weakening *weakening, uint32_t number, uint32_t label, uint32_t target)
{
    const struct graph_closure *closure = &weakening->closure;
    const uint32_t *sets = label == GRAPH_TAU ? closure->silent : closure->active;
    struct graph_words set = graph_closure_set(closure, sets[weakening->member[number]]);
    return graph_sorted_holds(set.items, set.count, graph_pair(label, target));
}

/* Whether the step can also be taken with an internal step before or after it. */
static bool is_implied(const struct weakening *weakening, struct graph_transition step)
{
    const struct graph_lts *graph = weakening->graph;
    const uint32_t *targets = graph->targets;
    uint32_t end = graph->offsets[step.source + 1];
    for (uint32_t i = graph->offsets[step.source];
         step.label != GRAPH_TAU && i < end && graph_lts_label(graph, i) == GRAPH_TAU; i++)
        if (targets[i] != step.source && can(weakening, targets[i], step.label, step.target))
            return true;
    if (!graph_bit(weakening->entered, step.target))
        return false;

    for (uint32_t i = graph_lts_first_step(graph, step.source, step.label);
         i < end && graph_lts_label(graph, i) == step.label; i++)
        if (targets[i] != step.target && (step.label != GRAPH_TAU || targets[i] != step.source) &&
            can(weakening, targets[i], GRAPH_TAU, step.target))
            return true;
    return false;
}

static enum graph_status replace_graph(struct weakening *weakening)
{
    graph_lts_free(weakening->graph);
    weakening->graph = NULL;
    GRAPH_TRY(graph_lts_from_transitions(weakening->closure.context, weakening->class_count,
                                         weakening->closure.lts->label_count, weakening->steps.items,
                                         weakening->steps.count, &weakening->graph));
    weakening->steps.count = 0;
    return graph_lts_sort(weakening->closure.context, weakening->graph);
}

/* The steps of the states between their classes, less those that are implied. */
static enum graph_status keep_needed_steps(struct weakening *weakening)
{
    struct graph_context *context = weakening->closure.context;
    const struct graph_lts *lts = weakening->closure.lts;
    GRAPH_TRY(GRAPH_NEW(context, weakening->entered, graph_bit_words(weakening->class_count)));
    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            struct graph_transition step = {weakening->classes[state], graph_lts_label(lts, i),
                                            weakening->classes[lts->targets[i]]};
            if (step.label == GRAPH_TAU && step.source != step.target)
                graph_set_bit(weakening->entered, step.target);
            if (step.label != GRAPH_TAU || step.source != step.target || lts->targets[i] == state)
                GRAPH_TRY(GRAPH_PUSH(context, weakening->steps, step));
        }
    }
    GRAPH_TRY(replace_graph(weakening));

    const struct graph_lts *graph = weakening->graph;
    for (uint32_t number = 0; number < graph->state_count; number++) {
        for (uint32_t i = graph->offsets[number]; i < graph->offsets[number + 1]; i++) {
            struct graph_transition step = {number, graph_lts_label(graph, i), graph->targets[i]};
            if (!is_implied(weakening, step))
                GRAPH_TRY(GRAPH_PUSH(context, weakening->steps, step));
        }
        GRAPH_TRY(graph_poll(context, NULL, 0));
    }
    return replace_graph(weakening);
}

static enum graph_status run(struct weakening *weakening, struct graph_lts **result)
{
    struct graph_closure *closure = &weakening->closure;
    const struct graph_lts *lts = closure->lts;
    uint64_t size = graph_lts_size(lts);
    bool fits = false;
    GRAPH_TRY(graph_close(closure, NULL, size < SMALL_SATURATION ? 2 * size : SATURATION_GROWTH * size, &fits));
    GRAPH_TRY(fits ? classify_at_once(weakening) : classify_in_rounds(weakening));

    GRAPH_TRY(GRAPH_NEW(closure->context, weakening->member, weakening->class_count));
    for (uint32_t state = 0; state < lts->state_count; state++)
        weakening->member[weakening->classes[state]] = state;
    GRAPH_TRY(closure->trailing ? keep_needed_steps(weakening)
                                : saturate(weakening, weakening->member, weakening->class_count));
    return graph_settle_classes(closure->context, lts, weakening->graph, weakening->classes, result);
}

static enum graph_status weaken(struct graph_closure closure, struct graph_lts **result, uint32_t **classes)
{
    struct weakening weakening = {.closure = closure};
    enum graph_status status = run(&weakening, result);
    if (status == GRAPH_OK && classes)
        *classes = weakening.classes;
    else
        graph_free(weakening.classes);

    graph_closure_release(&weakening.closure);
    graph_free(weakening.member);
    graph_interner_release(&weakening.signatures);
    graph_lts_free(weakening.builder.lts);
    graph_free(weakening.row.items);
    graph_lts_free(weakening.graph);
    graph_free(weakening.entered);
    graph_free(weakening.steps.items);
    return status;
}

enum graph_status graph_reduce_weak(struct graph_context *context, const struct graph_lts *lts,
                                    struct graph_lts **result, uint32_t **classes)
{
    return weaken((struct graph_closure){.context = context, .lts = lts, .trailing = true}, result, classes);
}

enum graph_status graph_reduce_tau_star(struct graph_context *context, const struct graph_lts *lts,
                                        struct graph_lts **result, uint32_t **classes)
{
    return weaken((struct graph_closure){.context = context, .lts = lts}, result, classes);
}
