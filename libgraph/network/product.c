/* Breadth-first search of a product, a batch of states at a time.
 *
 * Threads expand slices of the batch and look the targets up, which is most of the work. One thread then numbers the
 * targets that were missing, in order, so the numbers are those of a plain search whatever the threads. */
#include "network/product.h"

#include "base/parallel.h"
#include "lts/rows.h"
#include "network/states.h"
#include "network/successors.h"

#define SLICE_STATES 256
#define SLICE_WORDS 16384 /* of steps; where states are long and have many, a slice takes fewer of them */
#define SLICES_PER_THREAD 8
#define AHEAD 16

struct slice {
    struct graph_words steps;
    struct graph_rows rows;       /* the target of a missing entry holds its hash */
    struct graph_numbers missing; /* entries */
    char padding[GRAPH_CACHE_PADDING];
};

struct search {
    struct graph_context *context;
    struct graph_stepper stepper;
    struct graph_states states;
    struct graph_builder builder; /* without an LTS, states are only counted */
    size_t first;                 /* the batch */
    size_t end;
    struct slice *slices;
    size_t slice_count;
    size_t slice_states;
};

static enum graph_status look_up(struct graph_context *context, const struct graph_states *states, struct slice *slice)
{
    size_t stride = states->words + 1;
    size_t count = slice->steps.count / stride;
    if (count > GRAPH_MAX_TRANSITIONS)
        return graph_fail(context, GRAPH_TOO_LARGE, "a product is past %u transitions", GRAPH_MAX_TRANSITIONS);
    GRAPH_TRY(GRAPH_RESERVE(context, slice->rows.entries, count));
    GRAPH_TRY(GRAPH_RESERVE(context, slice->missing, count));

    const uint64_t *steps = slice->steps.items;
    uint64_t *entries = slice->rows.entries.items;
    size_t missing = 0;
    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i < count) {
            uint32_t hash = graph_states_hash(states, steps + i * stride + 1);
            entries[i] = graph_pair(graph_pair_low(steps[i * stride]), hash);
            __builtin_prefetch(graph_states_home(states, hash));
        }
        if (i < AHEAD)
            continue;

        size_t due = i - AHEAD;
        uint32_t number = graph_states_find(states, steps + due * stride + 1, graph_pair_low(entries[due]));
        if (number == GRAPH_NONE)
            slice->missing.items[missing++] = (uint32_t)due;
        else
            entries[due] = graph_pair(graph_pair_high(entries[due]), number);
    }

    slice->rows.entries.count = count;
    slice->missing.count = missing;
    return GRAPH_OK;
}

static enum graph_status expand_slice(void *data, size_t index, unsigned worker)
{
    (void)worker;
    struct search *search = data;
    struct slice *slice = &search->slices[index];
    size_t end = search->first + graph_slice_end(index, search->slice_states, search->end - search->first);
    uint32_t stride = (uint32_t)search->states.words + 1;

    slice->steps.count = 0;
    slice->rows.ends.count = 0;
    for (size_t state = search->first + index * search->slice_states; state < end; state++) {
        GRAPH_TRY(graph_successors(search->context, &search->stepper, graph_states_vector(&search->states, state),
                                   &slice->steps));
        GRAPH_TRY(GRAPH_PUSH(search->context, slice->rows.ends, (uint32_t)(slice->steps.count / stride)));
    }
    return look_up(search->context, &search->states, slice);
}

static enum graph_status number_missing(struct search *search, struct slice *slice)
{
    struct graph_states *states = &search->states;
    GRAPH_TRY(graph_states_reserve(search->context, states, slice->missing.count));

    uint64_t *entries = slice->rows.entries.items;
    const uint32_t *missing = slice->missing.items;
    for (size_t i = 0; i < slice->missing.count; i++) {
        if (i + AHEAD < slice->missing.count)
            __builtin_prefetch(graph_states_home(states, graph_pair_low(entries[missing[i + AHEAD]])), 1);

        uint64_t *entry = &entries[missing[i]];
        const uint64_t *target = slice->steps.items + missing[i] * (states->words + 1) + 1;
        *entry = graph_pair(graph_pair_high(*entry), graph_states_add(states, target, graph_pair_low(*entry)));
    }
    return search->builder.lts ? graph_builder_append(search->context, &search->builder, &slice->rows) : GRAPH_OK;
}

static enum graph_status add_initial(struct search *search)
{
    struct graph_words *scratch = &search->slices[0].steps;
    search->states.words = search->stepper.words;
    GRAPH_TRY(GRAPH_RESERVE(search->context, *scratch, search->stepper.words));
    graph_stepper_initial(&search->stepper, scratch->items);
    return graph_states_intern(search->context, &search->states, scratch->items, &(uint32_t){0});
}

static uint64_t size_so_far(const struct search *search)
{
    return search->states.count + search->builder.transition_count;
}

static enum graph_status start(struct search *search, const struct graph_network *network)
{
    struct graph_context *context = search->context;
    search->slice_count = (size_t)SLICES_PER_THREAD * graph_thread_count(context);
    GRAPH_TRY(GRAPH_NEW(context, search->slices, search->slice_count));
    GRAPH_TRY(graph_stepper_init(context, network, &search->stepper));
    GRAPH_TRY(add_initial(search));
    search->slice_states = 1;
    return GRAPH_OK;
}

static enum graph_status run(struct search *search, uint64_t cap)
{
    struct graph_context *context = search->context;
    for (size_t polled = 0; search->end < search->states.count && size_so_far(search) <= cap;) {
        search->first = search->end;
        search->end +=
            graph_slice_end(0, search->slice_count * search->slice_states, search->states.count - search->first);

        size_t slices = graph_slice_count(search->end - search->first, search->slice_states);
        GRAPH_TRY(graph_parallel(context, slices, expand_slice, search));
        for (size_t i = 0; i < slices; i++)
            GRAPH_TRY(number_missing(search, &search->slices[i]));

        size_t state_words = 1 + search->slices[0].steps.count / search->slices[0].rows.ends.count;
        search->slice_states = graph_slice_end(0, SLICE_STATES, 1 + SLICE_WORDS / state_words);
        if (search->end >= polled + search->slice_states) {
            polled = search->end;
            GRAPH_TRY(graph_poll(context, "composing, states", search->states.count));
        }
    }
    return GRAPH_OK;
}

static void release(struct search *search)
{
    for (size_t i = 0; search->slices && i < search->slice_count; i++) {
        graph_free(search->slices[i].steps.items);
        graph_free(search->slices[i].missing.items);
        graph_rows_release(&search->slices[i].rows);
    }
    graph_free(search->slices);
    graph_states_release(&search->states);
    graph_stepper_release(&search->stepper);
    graph_lts_free(search->builder.lts);
}

enum graph_status graph_explore(struct graph_context *context, const struct graph_network *network,
                                const struct graph_expansion *expansion, struct graph_lts **result)
{
    struct search search = {.context = context};
    enum graph_status status = graph_builder_init(context, &search.builder, expansion->label_count);
    if (status == GRAPH_OK)
        status = start(&search, network);
    if (status == GRAPH_OK)
        status = run(&search, expansion->cap);
    if (status == GRAPH_OK)
        status = graph_builder_finish(context, &search.builder);

    if (status == GRAPH_OK) {
        search.builder.lts->reachable = true;
        *result = size_so_far(&search) <= expansion->cap ? graph_lts_share(search.builder.lts) : NULL;
    }
    if (status == GRAPH_OK && *result && expansion->vectors) {
        *expansion->vectors = search.states.vectors;
        search.states.vectors = (struct graph_words){0};
    }
    release(&search);
    return status;
}

struct graph_enumeration {
    struct search search;
};

enum graph_status graph_enumerate(struct graph_context *context, const struct graph_network *network,
                                  struct graph_enumeration **enumeration, uint64_t *found, uint64_t *waiting)
{
    if (!*enumeration) {
        GRAPH_TRY(GRAPH_NEW(context, *enumeration, 1));
        (*enumeration)->search.context = context;
        GRAPH_TRY(start(&(*enumeration)->search, network));
    }

    struct search *search = &(*enumeration)->search;
    GRAPH_TRY(run(search, search->states.count + SLICE_STATES));
    *found = search->states.count;
    *waiting = search->states.count - search->end;
    return GRAPH_OK;
}

void graph_enumeration_free(struct graph_enumeration *enumeration)
{
    if (enumeration)
        release(&enumeration->search);
    graph_free(enumeration);
}
