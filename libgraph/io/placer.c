#include "io/placer.h"

#include "base/parallel.h"
#include "graph/memory.h"
#include "lts/rows.h"

#define SLICE_TRANSITIONS 65536
#define AHEAD 32

static uint64_t least(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

enum graph_status graph_placer_start(struct graph_placer *placer, uint64_t expected)
{
    uint64_t transitions = least(placer->transition_count, expected);
    return graph_lts_new(placer->context, least(placer->state_count, transitions + 1), transitions, 1, &placer->lts);
}

void graph_placer_admit(struct graph_placer *placer, struct graph_transition_batch *batch)
{
    batch->place = placer->admitted;
    batch->first_row = placer->started_rows;
    if (batch->count == 0)
        return;

    placer->admitted += batch->count;
    placer->shuffled |= !batch->ordered || batch->transitions[0].source + 1 < placer->started_rows;
    if (!placer->shuffled)
        placer->started_rows = batch->transitions[batch->count - 1].source + 1;
}

static enum graph_status keep_sources(struct graph_placer *placer)
{
    bool known = placer->sources != NULL;
    GRAPH_TRY(graph_resize_numbers(placer->context, &placer->sources, placer->lts->transition_count));
    for (uint32_t state = known ? 0 : placer->placed_rows, end = placer->placed; state-- > 0;)
        while (end > placer->lts->offsets[state])
            placer->sources[--end] = state;
    return GRAPH_OK;
}

uint64_t graph_grown_capacity(uint32_t capacity, uint32_t needed, uint32_t declared)
{
    return needed <= capacity ? capacity : least(declared, (uint64_t)needed * 4);
}

enum graph_status graph_placer_reserve(struct graph_placer *placer, uint32_t label_count)
{
    struct graph_lts *lts = placer->lts;
    uint64_t states = graph_grown_capacity(lts->state_count, placer->started_rows, placer->state_count);
    uint64_t transitions = graph_grown_capacity(lts->transition_count, placer->admitted, placer->transition_count);
    bool changed = states != lts->state_count || transitions != lts->transition_count || label_count > lts->label_count;
    if (changed) {
        lts->transition_count = placer->placed; /* so that only these labels are widened */
        GRAPH_TRY(graph_lts_resize(placer->context, lts, states, transitions, label_count));
    }
    if (placer->shuffled && (changed || !placer->sources))
        GRAPH_TRY(keep_sources(placer));

    placer->placed = placer->admitted;
    placer->placed_rows = placer->started_rows;
    return GRAPH_OK;
}

/* Backwards, each transition overwrites the start of its row, and a gap between sources is the only branch. */
static void start_rows(uint32_t *offsets, const struct graph_transition_batch *batch)
{
    const struct graph_transition *transitions = batch->transitions;
    uint32_t place = batch->place;
    uint32_t first = 0;
    while (first < batch->count && transitions[first].source < batch->first_row)
        first++;

    for (uint32_t i = batch->count; i-- > first;) {
        uint32_t source = transitions[i].source;
        offsets[source] = place + i;
        for (uint32_t state = i > first ? transitions[i - 1].source + 1 : batch->first_row; state < source; state++)
            offsets[state] = place + i;
    }
}

void graph_placer_place(const struct graph_placer *placer, const struct graph_transition_batch *batch)
{
    const struct graph_transition *transitions = batch->transitions;
    struct graph_lts lts = {.packed_labels = placer->lts->packed_labels, .label_shift = placer->lts->label_shift};
    uint32_t *targets = placer->lts->targets;
    for (size_t i = 0, count = batch->count, place = batch->place; i < count; i++) {
        targets[place + i] = transitions[i].target;
        graph_lts_set_label(&lts, place + i, transitions[i].label);
    }

    if (!placer->shuffled)
        start_rows(placer->lts->offsets, batch);
    else
        for (size_t i = 0; i < batch->count; i++)
            placer->sources[batch->place + i] = transitions[i].source;
}

/* Sets the offsets, and turns the source of each transition into its place. */
static void find_places(struct graph_lts *lts, uint32_t *sources)
{
    uint32_t *offsets = lts->offsets;
    size_t count = lts->transition_count;
    memset(offsets, 0, ((size_t)lts->state_count + 1) * sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&offsets[sources[i + AHEAD < count ? i + AHEAD : i]], 1);
        offsets[sources[i]]++;
    }
    for (size_t state = 0, states = lts->state_count; state < states; state++)
        offsets[state + 1] += offsets[state];
    for (size_t i = count; i-- > 0;) {
        __builtin_prefetch(&offsets[sources[i >= AHEAD ? i - AHEAD : i]], 1);
        sources[i] = --offsets[sources[i]];
    }
}

struct scatter {
    struct graph_context *context;
    const uint32_t *places;
    size_t count;
    const struct graph_lts *from;
    unsigned char *labels;
    uint32_t *targets;
    uint32_t limit; /* targets whose place is not below this wait */
};

static enum graph_status scatter_labels(void *data, size_t slice, unsigned worker)
{
    (void)worker;
    const struct scatter *scatter = data;
    struct graph_lts to = {.packed_labels = scatter->labels, .label_shift = scatter->from->label_shift};
    size_t end = graph_slice_end(slice, SLICE_TRANSITIONS, scatter->count);
    for (size_t i = slice * SLICE_TRANSITIONS; i < end; i++) {
        __builtin_prefetch(
            to.packed_labels + ((size_t)scatter->places[i + AHEAD < end ? i + AHEAD : i] << to.label_shift), 1);
        graph_lts_set_label(&to, scatter->places[i], graph_lts_label(scatter->from, i));
    }
    return graph_poll(scatter->context, NULL, 0);
}

static enum graph_status scatter_targets(void *data, size_t slice, unsigned worker)
{
    enum {
        GROUP = 256
    };
    (void)worker;
    const struct scatter *scatter = data;
    size_t end = graph_slice_end(slice, SLICE_TRANSITIONS, scatter->count);
    uint32_t chosen[GROUP] = {0};
    for (size_t i = slice * SLICE_TRANSITIONS; i < end;) {
        size_t count = 0;
        for (; i < end && count < GROUP; i++) {
            chosen[count] = (uint32_t)i;
            count += scatter->places[i] < scatter->limit;
        }
        for (size_t k = 0; k < count; k++)
            __builtin_prefetch(&scatter->targets[scatter->places[chosen[k]]], 1);
        for (size_t k = 0; k < count; k++)
            scatter->targets[scatter->places[chosen[k]]] = scatter->from->targets[chosen[k]];
    }
    return graph_poll(scatter->context, NULL, 0);
}

/* Moves the targets whose places are below `limit`, and gives back the room that they took. */
static enum graph_status move_targets(struct graph_placer *placer, struct scatter *scatter, uint32_t limit)
{
    GRAPH_TRY(graph_resize_numbers(placer->context, &scatter->targets, limit));
    scatter->limit = limit;
    scatter->places = placer->sources;
    GRAPH_TRY(graph_parallel(placer->context, graph_slice_count(scatter->count, SLICE_TRANSITIONS), scatter_targets,
                             scatter));

    uint32_t *places = placer->sources;
    uint32_t *targets = placer->lts->targets;
    size_t left = 0;
    for (size_t i = 0; left < placer->transition_count - limit; i++) {
        uint32_t place = places[i];
        places[left] = place;
        targets[left] = targets[i];
        left += place >= limit;
    }
    scatter->count = left;
    GRAPH_TRY(graph_resize_numbers(placer->context, &placer->sources, left));
    return graph_resize_numbers(placer->context, &placer->lts->targets, left);
}

static enum graph_status sort_by_source(struct graph_placer *placer)
{
    struct graph_lts *lts = placer->lts;
    find_places(lts, placer->sources);

    struct scatter scatter = {placer->context, placer->sources, lts->transition_count, .from = lts};
    GRAPH_TRY(GRAPH_NEW(placer->context, scatter.labels, (scatter.count << lts->label_shift) + sizeof(uint32_t)));
    enum graph_status status =
        graph_parallel(placer->context, graph_slice_count(scatter.count, SLICE_TRANSITIONS), scatter_labels, &scatter);
    graph_free(lts->packed_labels);
    lts->packed_labels = scatter.labels;

    if (status == GRAPH_OK)
        status = move_targets(placer, &scatter, lts->transition_count / 2);
    if (status == GRAPH_OK)
        status = move_targets(placer, &scatter, lts->transition_count);
    graph_free(lts->targets);
    lts->targets = scatter.targets;
    return status;
}

enum graph_status graph_placer_finish(struct graph_placer *placer)
{
    struct graph_lts *lts = placer->lts;
    GRAPH_TRY(graph_lts_resize(placer->context, lts, placer->state_count, placer->transition_count, lts->label_count));
    if (placer->shuffled)
        return sort_by_source(placer);

    for (size_t state = placer->started_rows; state <= placer->state_count; state++)
        lts->offsets[state] = placer->transition_count;
    return GRAPH_OK;
}

void graph_placer_release(struct graph_placer *placer)
{
    graph_lts_free(placer->lts);
    graph_free(placer->sources);
}
