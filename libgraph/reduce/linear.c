/* A step is read as an event: its label, and the observed offers of its target. An internal step that leaves the offers
 * as they are is silent. Over the events the graph is minimized, made deterministic and minimized again. A set of
 * states gets a silent loop if a member diverges, and a silent step to a new state for each least set of labels that a
 * stable member offers, as in the normal form of a process under failures. Where the sets grow too many, or their graph
 * is the larger one, the first quotient stays. */
#include "reduce/linear.h"

#include "base/bits.h"
#include "lts/relabel.h"
#include "reduce/reduce.h"
#include "reduce/subsets.h"

#define LEAST_WORK 4096
#define WORK_FACTOR 16   /* of the subset construction, over the size of its graph */
#define STEPS_PER_WORK 4 /* following a transition for a set is that much cheaper than building one */

struct normalizer {
    struct graph_context *context;
    struct graph_viewpoint viewpoint;
    struct graph_interner sets;
    uint32_t *offers;             /* by state of the input */
    struct graph_interner events; /* graph_pair(label, offers); the silent one is GRAPH_TAU */
    struct graph_numbers labels;  /* by event */
    bool *weak;                   /* by event, all false */
    struct graph_lts *encoded;
    struct graph_lts *quotient;

    struct graph_interner menus; /* the sets of labels that stable states offer, ascending */
    uint32_t *menu;              /* by state of the quotient; GRAPH_NONE if it has an internal step */
    struct graph_subsets subsets;
    struct graph_words choices; /* the menus of one set */
    struct graph_numbers scratch;
    GRAPH_VECTOR(struct graph_transition) steps; /* sets have even numbers, and the states for their menus odd ones */
    uint32_t menu_states;
    uint64_t work;
    struct graph_lts *normal;
    struct graph_lts *minimal;
};

/* Numbers the set of these words. */
static enum graph_status intern_set(struct graph_context *context, struct graph_interner *sets,
                                    struct graph_words *words, uint32_t *number)
{
    GRAPH_TRY(GRAPH_RESERVE(context, *words, 1));
    size_t count = graph_sort_unique(words->items, words->count);
    words->count = 0;
    return graph_intern(context, sets, words->items, count * sizeof *words->items, number);
}

enum graph_status graph_number_offers(struct graph_context *context, const struct graph_lts *lts, const bool *observed,
                                      struct graph_interner *sets, uint32_t **result)
{
    GRAPH_TRY(GRAPH_NEW(context, *result, lts->state_count));
    struct graph_words labels = {0};
    uint32_t nothing = 0;
    enum graph_status status = intern_set(context, sets, &labels, &nothing);
    for (uint32_t state = 0; status == GRAPH_OK && state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; status == GRAPH_OK && i < lts->offsets[state + 1]; i++)
            if (observed[graph_lts_label(lts, i)])
                status = GRAPH_PUSH(context, labels, graph_lts_label(lts, i));
        if (status == GRAPH_OK && labels.count > 0)
            status = intern_set(context, sets, &labels, &(*result)[state]);
    }
    graph_free(labels.items);
    return status;
}

static enum graph_status number_event(struct normalizer *normalizer, uint32_t label, uint32_t offers, uint32_t *event)
{
    uint64_t key = graph_pair(label, offers);
    GRAPH_TRY(graph_intern(normalizer->context, &normalizer->events, &key, sizeof key, event));
    return *event < normalizer->labels.count ? GRAPH_OK : GRAPH_PUSH(normalizer->context, normalizer->labels, label);
}

static enum graph_status encode(struct normalizer *normalizer, const struct graph_lts *lts)
{
    struct graph_context *context = normalizer->context;
    GRAPH_TRY(
        graph_number_offers(context, lts, normalizer->viewpoint.observed, &normalizer->sets, &normalizer->offers));
    GRAPH_TRY(GRAPH_RESERVE(context, normalizer->scratch, lts->transition_count + 1));
    uint32_t *events = normalizer->scratch.items;
    GRAPH_TRY(number_event(normalizer, GRAPH_TAU, GRAPH_NONE, events));

    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            uint32_t label = graph_lts_label(lts, i);
            uint32_t offers = normalizer->offers[lts->targets[i]];
            events[i] = GRAPH_TAU;
            if (label != GRAPH_TAU || offers != normalizer->offers[state])
                GRAPH_TRY(number_event(normalizer, label, offers, &events[i]));
        }
    }

    GRAPH_TRY(graph_lts_relabel(context, lts, NULL, (uint32_t)normalizer->labels.count, &normalizer->encoded));
    for (uint32_t i = 0; i < lts->transition_count; i++)
        graph_lts_set_label(normalizer->encoded, i, events[i]);
    return GRAPH_NEW(context, normalizer->weak, normalizer->labels.count);
}

static enum graph_status minimize(const struct normalizer *normalizer, const struct graph_lts *lts,
                                  struct graph_lts **result)
{
    struct graph_equivalence equivalence = {.strong = normalizer->weak,
                                            .divergence = normalizer->viewpoint.detail >= GRAPH_DETAIL_DIVERGENCES};
    return graph_reduce(normalizer->context, lts, &equivalence, result, NULL);
}

static enum graph_status find_menus(struct normalizer *normalizer)
{
    const struct graph_lts *lts = normalizer->quotient;
    struct graph_words *labels = &normalizer->choices;
    GRAPH_TRY(GRAPH_NEW(normalizer->context, normalizer->menu, lts->state_count));
    for (uint32_t state = 0; state < lts->state_count; state++) {
        bool stable = true;
        labels->count = 0;
        for (uint32_t i = lts->offsets[state]; stable && i < lts->offsets[state + 1]; i++) {
            uint32_t label = normalizer->labels.items[graph_lts_label(lts, i)];
            GRAPH_TRY(GRAPH_PUSH(normalizer->context, *labels, label));
            stable = label != GRAPH_TAU;
        }

        normalizer->menu[state] = GRAPH_NONE;
        if (stable)
            GRAPH_TRY(intern_set(normalizer->context, &normalizer->menus, labels, &normalizer->menu[state]));
    }
    return GRAPH_OK;
}

static size_t menu_length(const struct normalizer *normalizer, uint32_t menu)
{
    return graph_interner_size(&normalizer->menus, menu) / sizeof(uint64_t);
}

static bool is_on_menu(const struct normalizer *normalizer, uint32_t menu, uint64_t label)
{
    return graph_sorted_holds(graph_interner_key(&normalizer->menus, menu), menu_length(normalizer, menu), label);
}

static bool is_within(struct normalizer *normalizer, uint32_t menu, uint32_t other)
{
    const uint64_t *labels = graph_interner_key(&normalizer->menus, menu);
    for (size_t i = 0; i < menu_length(normalizer, menu); i++)
        if (!is_on_menu(normalizer, other, labels[i]))
            return false;
    return true;
}

static enum graph_status add_step(struct normalizer *normalizer, uint32_t source, uint32_t event, uint32_t target)
{
    return GRAPH_PUSH(normalizer->context, normalizer->steps, (struct graph_transition){source, event, target});
}

/* Gives `state` the moves of a set: all of them, or those on a menu. */
static enum graph_status add_moves(struct normalizer *normalizer, uint32_t state, struct graph_subset_row row,
                                   uint32_t menu)
{
    normalizer->work += 1 + row.count;
    for (size_t i = row.first; i < row.first + row.count; i++) {
        uint64_t move = normalizer->subsets.moves.items[i];
        if (menu == GRAPH_NONE || is_on_menu(normalizer, menu, normalizer->labels.items[graph_pair_high(move)]))
            GRAPH_TRY(add_step(normalizer, state, graph_pair_high(move), 2 * graph_pair_low(move)));
    }
    return GRAPH_OK;
}

/* A state for a menu that has all the moves of its set is merged with that set afterwards. */
static enum graph_status add_least_menus(struct normalizer *normalizer, uint32_t set, struct graph_subset_row row)
{
    uint64_t *menus = normalizer->choices.items;
    size_t count = graph_sort_unique(menus, normalizer->choices.count);
    for (size_t i = 0, least = 0; i < count; i++) {
        uint32_t menu = graph_pair_low(menus[i]);
        size_t smaller = 0;
        while (smaller < least && !is_within(normalizer, graph_pair_low(menus[smaller]), menu))
            smaller++;
        normalizer->work += smaller;
        if (smaller < least)
            continue;

        menus[least++] = menus[i];
        uint32_t state = 2 * normalizer->menu_states++ + 1;
        GRAPH_TRY(add_step(normalizer, 2 * set, GRAPH_TAU, state));
        GRAPH_TRY(add_moves(normalizer, state, row, menu));
    }
    return GRAPH_OK;
}

/* In a quotient the only silent cycles are loops. */
static enum graph_status add_set(struct normalizer *normalizer, uint32_t set)
{
    const struct graph_lts *lts = normalizer->quotient;
    struct graph_subset_row row;
    GRAPH_TRY(graph_subsets_row(&normalizer->subsets, set, &row));
    GRAPH_TRY(add_moves(normalizer, 2 * set, row, GRAPH_NONE));

    size_t count = 0;
    const uint32_t *members = graph_subsets_members(&normalizer->subsets, set, &count);
    bool diverges = false;
    normalizer->choices.count = 0;
    for (const uint32_t *state = members; state < members + count; state++) {
        normalizer->work += 1 + lts->offsets[*state + 1] - lts->offsets[*state];
        for (uint32_t i = lts->offsets[*state]; i < lts->offsets[*state + 1] && !graph_lts_label(lts, i); i++)
            diverges |= lts->targets[i] == *state;

        uint32_t menu = normalizer->menu ? normalizer->menu[*state] : GRAPH_NONE;
        if (menu != GRAPH_NONE)
            GRAPH_TRY(GRAPH_PUSH(normalizer->context, normalizer->choices,
                                 graph_pair((uint32_t)menu_length(normalizer, menu), menu)));
    }

    if (diverges)
        GRAPH_TRY(add_step(normalizer, 2 * set, GRAPH_TAU, 2 * set));
    return add_least_menus(normalizer, set, row);
}

/* Leaves `normalizer->minimal` NULL if it takes too much work. */
static enum graph_status normalize(struct normalizer *normalizer)
{
    const struct graph_lts *lts = normalizer->quotient;
    struct graph_subsets *subsets = &normalizer->subsets;
    if (normalizer->viewpoint.detail == GRAPH_DETAIL_REFUSALS)
        GRAPH_TRY(find_menus(normalizer));

    uint64_t limit = LEAST_WORK + WORK_FACTOR * graph_lts_size(lts) + STEPS_PER_WORK * normalizer->viewpoint.allowance;
    limit = limit < GRAPH_MAX_STATES / 4 ? limit : GRAPH_MAX_STATES / 4;
    uint32_t set = 0;
    *subsets = (struct graph_subsets){.context = normalizer->context, .lts = lts, .weak = true};
    GRAPH_TRY(graph_subsets_start(subsets, lts->initial, &set));
    for (; set < subsets->rows.count; set++) {
        GRAPH_TRY(add_set(normalizer, set));
        if (normalizer->work > limit)
            return GRAPH_OK;
    }

    struct graph_transition *steps = normalizer->steps.items;
    for (size_t i = 0; i < normalizer->steps.count; i++) {
        steps[i].source = steps[i].source / 2 + steps[i].source % 2 * set;
        steps[i].target = steps[i].target / 2 + steps[i].target % 2 * set;
    }
    GRAPH_TRY(graph_lts_from_transitions(normalizer->context, set + normalizer->menu_states, lts->label_count, steps,
                                         normalizer->steps.count, &normalizer->normal));
    return minimize(normalizer, normalizer->normal, &normalizer->minimal);
}

static enum graph_status reduce(struct normalizer *normalizer, const struct graph_lts *lts, struct graph_lts **result)
{
    GRAPH_TRY(encode(normalizer, lts));
    GRAPH_TRY(minimize(normalizer, normalizer->encoded, &normalizer->quotient));
    graph_lts_free(normalizer->encoded);
    normalizer->encoded = NULL;
    GRAPH_TRY(normalize(normalizer));

    bool smaller = normalizer->minimal && graph_lts_size(normalizer->minimal) < graph_lts_size(normalizer->quotient);
    GRAPH_TRY(graph_lts_relabel(normalizer->context, smaller ? normalizer->minimal : normalizer->quotient,
                                normalizer->labels.items, lts->label_count, result));
    return graph_lts_sort(normalizer->context, *result);
}

enum graph_status graph_reduce_linear(struct graph_context *context, const struct graph_lts *lts,
                                      struct graph_viewpoint viewpoint, struct graph_exertion *exertion,
                                      struct graph_lts **result)
{
    struct normalizer normalizer = {.context = context, .viewpoint = viewpoint};
    struct graph_lts *reduced = NULL;
    enum graph_status status = reduce(&normalizer, lts, &reduced);
    exertion->work += normalizer.work / STEPS_PER_WORK;
    exertion->unfinished = !normalizer.minimal;
    if (status == GRAPH_OK)
        *result = reduced;
    else
        graph_lts_free(reduced);

    GRAPH_FREE_ALL(normalizer.offers, normalizer.labels.items, normalizer.weak, normalizer.menu,
                   normalizer.choices.items, normalizer.scratch.items, normalizer.steps.items);
    graph_interner_release(&normalizer.sets);
    graph_interner_release(&normalizer.events);
    graph_interner_release(&normalizer.menus);
    graph_subsets_release(&normalizer.subsets);
    graph_lts_free(normalizer.encoded);
    graph_lts_free(normalizer.quotient);
    graph_lts_free(normalizer.normal);
    graph_lts_free(normalizer.minimal);
    return status;
}
