/* An LTS is a sequence of events: the transitions of a row, then the end of that row. A block is a bounded stretch of
 * them, so neither a huge row nor many empty ones make it large. It has three streams: row lengths, labels and targets.
 * A target is stored as its difference from one of two earlier targets of the same label. A search numbers new states
 * in one rising series and meets old ones in another, so these differences are small, and repeat. */
#include "io/ltz_graph.h"

#include "base/bits.h"
#include "base/parallel.h"
#include "io/placer.h"

#include <stdatomic.h>

#define BLOCK_EVENTS ((size_t)1 << 17)
#define MAX_BLOCK_EVENTS ((size_t)1 << 18)
#define PREDICTORS 4096
#define RUN_STRIDE 259 /* between the predictors of a label that repeats in its row */
#define FAR 256
#define SELF_LOOP 0
#define MAX_CODE ((uint64_t)1 << 33)
#define BLOCKS_PER_THREAD 4
#define DEFLATE_RATIO 1032 /* at best */
#define SLICE_STATES 32768

/* Where a block starts, and so where the one before it ends. */
struct cut {
    uint32_t state;
    uint32_t transition;
};

struct predictor {
    uint32_t last;
    uint32_t other;
};

/* The transitions with one label that follow each other in a row. */
struct run {
    uint32_t label;
    uint32_t length;
};

static inline size_t next_predictor(struct run *run, uint32_t label)
{
    run->length = (run->length + 1) & (0U - (label == run->label));
    run->label = label;
    return (label + run->length * RUN_STRIDE) % PREDICTORS;
}

/* A mask and not a branch, since a processor cannot predict these choices. */
static inline uint32_t pick(bool condition, uint32_t then, uint32_t otherwise)
{
    return otherwise ^ ((then ^ otherwise) & (0U - condition));
}

static inline uint32_t zigzag(uint32_t difference)
{
    return difference << 1 ^ (0U - (difference >> 31));
}

static inline void learn(struct predictor *predictor, uint64_t code, uint32_t target)
{
    bool jumped = (code != SELF_LOOP) & ((code % 2 == 0) | (code > (uint64_t)2 * FAR));
    predictor->other = pick(jumped, predictor->last, predictor->other);
    predictor->last = pick(code != SELF_LOOP, target, predictor->last);
}

static inline uint64_t encode_target(struct predictor *predictor, uint32_t source, uint32_t target)
{
    uint32_t from_last = zigzag(target - predictor->last);
    uint32_t from_other = zigzag(target - predictor->other);
    bool other = from_other < from_last;
    uint64_t code = ((uint64_t)pick(other, from_other, from_last) * 2 + other + 1) & (0 - (uint64_t)(target != source));
    learn(predictor, code, target);
    return code;
}

static inline uint32_t decode_target(struct predictor *predictor, uint32_t source, uint64_t code)
{
    uint32_t folded = (uint32_t)((code - 1) / 2);
    uint32_t target = pick(code % 2, predictor->last, predictor->other) + (folded >> 1 ^ (0U - folded % 2));
    target = pick(code == SELF_LOOP, source, target);
    learn(predictor, code, target);
    return target;
}

/* Where a row ends within the block that ends at `end`. */
static inline size_t row_end(const uint32_t *offsets, uint32_t state, struct cut end)
{
    return state < end.state ? offsets[state + 1] : end.transition;
}

static unsigned label_size(const struct graph_labels *labels)
{
    uint32_t count = graph_labels_count(labels);
    return count <= UINT8_MAX + 1 ? 1 : count <= UINT16_MAX + 1 ? 2 : 4;
}

static struct cut cut_before(const struct graph_lts *lts, size_t block)
{
    uint64_t events = block * BLOCK_EVENTS < graph_lts_size(lts) ? block * BLOCK_EVENTS : graph_lts_size(lts);
    uint32_t low = 0;
    for (uint32_t high = lts->state_count; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if ((uint64_t)lts->offsets[middle] + middle <= events)
            low = middle;
        else
            high = middle - 1;
    }
    return (struct cut){low, (uint32_t)(events - low)};
}

struct packing {
    struct ltz_sink *sink;
    const struct graph_lts *lts;
};

static unsigned char *encode(const struct graph_lts *lts, struct cut start, struct cut end, unsigned char *cursor)
{
    struct graph_lts view = {
        .packed_labels = lts->packed_labels, .label_shift = lts->label_shift, .label_mask = lts->label_mask};
    const uint32_t *offsets = lts->offsets;
    const uint32_t *targets = lts->targets;
    for (uint32_t state = start.state, place = start.transition; state < end.state; place = offsets[++state])
        cursor = graph_ltz_put(cursor, offsets[state + 1] - place);

    size_t size = label_size(lts->labels);
    for (size_t i = start.transition; i < end.transition; i++, cursor += size)
        memcpy(cursor, &(uint32_t){graph_lts_label(&view, i)}, sizeof(uint32_t));

    struct predictor predictors[PREDICTORS] = {0};
    size_t i = start.transition;
    for (uint32_t state = start.state; i < end.transition; state++) {
        struct run run = {GRAPH_NONE, 0};
        for (size_t stop = row_end(offsets, state, end); i < stop; i++) {
            struct predictor *predictor = &predictors[next_predictor(&run, graph_lts_label(&view, i))];
            cursor = graph_ltz_put(cursor, encode_target(predictor, state, targets[i]));
        }
    }
    return cursor;
}

static enum graph_status make_block(void *data, size_t block, unsigned worker, struct graph_bytes *frame)
{
    const struct packing *packing = data;
    struct cut start = cut_before(packing->lts, block);
    struct cut end = cut_before(packing->lts, block + 1);
    size_t events = (size_t)(end.state - start.state) + (end.transition - start.transition);

    struct graph_bytes *plain = &packing->sink->deflaters[worker].plain;
    size_t room = events * (LTZ_NUMBER_SIZE + label_size(packing->lts->labels)) + LTZ_MARGIN;
    GRAPH_TRY(GRAPH_RESERVE(packing->sink->context, *plain, room));
    plain->count = (size_t)(encode(packing->lts, start, end, plain->items) - plain->items);
    return graph_ltz_pack(packing->sink, worker, LTZ_ROWS, frame);
}

static void seal_block(void *data, struct graph_bytes *frame)
{
    graph_ltz_seal(((struct packing *)data)->sink, frame);
}

enum graph_status graph_ltz_write_graph(struct ltz_sink *sink, const struct graph_lts *lts)
{
    size_t count = graph_slice_count(graph_lts_size(lts), BLOCK_EVENTS);
    GRAPH_TRY(graph_ltz_add_number(sink, count));
    for (size_t block = 0; block < count; block++) {
        struct cut start = cut_before(lts, block);
        struct cut end = cut_before(lts, block + 1);
        GRAPH_TRY(graph_ltz_add_number(sink, end.state - start.state));
        GRAPH_TRY(graph_ltz_add_number(sink, end.transition - start.transition));
    }
    GRAPH_TRY(graph_ltz_add_number(sink, lts->initial));
    GRAPH_TRY(graph_ltz_write_section(sink, LTZ_GRAPH));

    struct packing packing = {sink, lts};
    struct graph_blocks blocks = {count, make_block, seal_block, .data = &packing};
    return graph_write_blocks(sink->context, sink->output, &blocks);
}

struct slot {
    struct ltz_frame frame;
    bool valid;
};

struct unpacking {
    struct ltz_source *source;
    struct graph_lts *lts; /* its sizes are capacities until the end */
    GRAPH_VECTOR(struct cut) cuts;
    struct cut total;
    struct slot *slots;
    size_t slot_count;
    size_t first_block; /* of this round */
    atomic_bool unsorted;
};

/* Returns NULL for what is no valid stream. */
static const unsigned char *decode_rows(const struct unpacking *unpacking, const struct cut *cuts,
                                        const unsigned char *cursor, const unsigned char *end)
{
    uint32_t *offsets = unpacking->lts->offsets;
    uint64_t place = cuts[0].transition;
    for (size_t state = cuts[0].state, last = cuts[1].state; state < last && cursor <= end; state++) {
        place += graph_ltz_take(&cursor);
        offsets[state + 1] = (uint32_t)place;
    }

    bool is_last = cuts[1].state == unpacking->total.state;
    bool fits = is_last ? place == cuts[1].transition : place <= cuts[1].transition;
    return fits && cursor <= end ? cursor : NULL;
}

static bool decode(const struct unpacking *unpacking, const struct cut *cuts, const struct graph_bytes *plain)
{
    const struct graph_lts *lts = unpacking->lts;
    const unsigned char *end = plain->items + plain->count;
    const unsigned char *cursor = decode_rows(unpacking, cuts, plain->items, end);
    size_t count = cuts[1].transition - cuts[0].transition;
    if (!cursor || (size_t)(end - cursor) < count << lts->label_shift)
        return false;

    struct graph_lts view = {
        .packed_labels = (unsigned char *)cursor, .label_shift = lts->label_shift, .label_mask = lts->label_mask};
    memcpy(lts->packed_labels + ((size_t)cuts[0].transition << lts->label_shift), cursor, count << lts->label_shift);
    cursor += count << lts->label_shift;

    uint32_t *targets = lts->targets;
    uint32_t label_count = lts->label_count;
    uint32_t state_count = unpacking->total.state;
    struct predictor predictors[PREDICTORS] = {0};
    size_t first = cuts[0].transition;
    size_t i = first;
    for (uint32_t state = cuts[0].state; i < first + count; state++) {
        struct run run = {GRAPH_NONE, 0};
        for (size_t stop = row_end(lts->offsets, state, cuts[1]); i < stop; i++) {
            uint32_t label = graph_lts_label(&view, i - first);
            uint64_t code = graph_ltz_take(&cursor);
            uint32_t target = decode_target(&predictors[next_predictor(&run, label)], state, code);
            if (cursor > end || code > MAX_CODE || label >= label_count || target >= state_count)
                return false;
            targets[i] = target;
        }
    }
    return cursor == end;
}

static enum graph_status unpack_block(void *data, size_t task, unsigned worker)
{
    const struct unpacking *unpacking = data;
    struct slot *slot = &unpacking->slots[task];
    struct graph_bytes *plain = &unpacking->source->inflaters[worker].plain;
    plain->count = 0;

    enum graph_status status = graph_ltz_inflate(unpacking->source, worker, &slot->frame);
    slot->valid = status == GRAPH_OK && decode(unpacking, &unpacking->cuts.items[unpacking->first_block + task], plain);
    return status == GRAPH_BAD_INPUT ? GRAPH_OK : status;
}

static enum graph_status read_round(struct unpacking *unpacking, size_t count)
{
    struct ltz_source *source = unpacking->source;
    for (size_t i = 0; i < count; i++) {
        struct ltz_frame *frame = &unpacking->slots[i].frame;
        GRAPH_TRY(graph_ltz_read_frame(source, frame));
        if (strcmp(frame->tag, LTZ_ROWS) != 0)
            return graph_ltz_invalid(source, frame, "the graph before it lacks rows");
    }

    struct graph_lts *lts = unpacking->lts;
    struct cut needed = unpacking->cuts.items[unpacking->first_block + count];
    if (needed.state > lts->state_count || needed.transition > lts->transition_count)
        GRAPH_TRY(graph_lts_resize(
            source->context, lts, graph_grown_capacity(lts->state_count, needed.state, unpacking->total.state),
            graph_grown_capacity(lts->transition_count, needed.transition, unpacking->total.transition),
            lts->label_count));

    GRAPH_TRY(graph_parallel(source->context, count, unpack_block, unpacking));
    for (size_t i = 0; i < count; i++)
        if (!unpacking->slots[i].valid)
            return graph_ltz_invalid(source, &unpacking->slots[i].frame, "the rows are not those of its graph");
    return GRAPH_OK;
}

static enum graph_status read_cuts(struct unpacking *unpacking)
{
    struct ltz_source *source = unpacking->source;
    struct cut *total = &unpacking->total;
    uint32_t count = 0;
    GRAPH_TRY(graph_ltz_count(source, &count));
    GRAPH_TRY(GRAPH_PUSH(source->context, unpacking->cuts, *total));

    for (uint32_t block = 0, rows = 0, transitions = 0; block < count; block++) {
        GRAPH_TRY(graph_ltz_number(source, block + 1 == count, MAX_BLOCK_EVENTS + 1, &rows));
        GRAPH_TRY(graph_ltz_number(source, rows == 0, MAX_BLOCK_EVENTS + 1 - rows, &transitions));
        if (rows > GRAPH_MAX_STATES - total->state || transitions > GRAPH_MAX_TRANSITIONS - total->transition)
            return graph_ltz_invalid(source, &source->frame, "the graph is past the limit of states or transitions");
        total->state += rows;
        total->transition += transitions;
        GRAPH_TRY(GRAPH_PUSH(source->context, unpacking->cuts, *total));
    }
    return GRAPH_OK;
}

static inline bool descends(const struct graph_lts *lts, size_t transition)
{
    return graph_pair(graph_lts_label(lts, transition), lts->targets[transition]) <=
           graph_pair(graph_lts_label(lts, transition - 1), lts->targets[transition - 1]);
}

/* Rows are sorted if all descents are at their starts. Counting both kinds takes no branch on a row's length. */
static enum graph_status check_sorted(void *data, size_t slice, unsigned worker)
{
    (void)worker;
    struct unpacking *unpacking = data;
    const struct graph_lts *lts = unpacking->lts;
    if (unpacking->unsorted)
        return GRAPH_OK;

    size_t first = slice * SLICE_STATES;
    size_t last = graph_slice_end(slice, SLICE_STATES, lts->state_count);
    size_t descents = 0;
    for (size_t i = (size_t)lts->offsets[first] + 1; i < lts->offsets[last]; i++)
        descents += descends(lts, i);
    for (size_t state = first + 1; state < last && lts->offsets[state] < lts->offsets[last]; state++)
        if (lts->offsets[state] > lts->offsets[state - 1])
            descents -= descends(lts, lts->offsets[state]);

    if (descents)
        unpacking->unsorted = true;
    return GRAPH_OK;
}

static enum graph_status unpack(struct unpacking *unpacking, const struct graph_labels *labels)
{
    struct ltz_source *source = unpacking->source;
    uint32_t initial = 0;
    GRAPH_TRY(read_cuts(unpacking));
    GRAPH_TRY(graph_ltz_number(source, 0, unpacking->total.state, &initial));
    GRAPH_TRY(graph_ltz_section_ends(source));

    /* Sizes that the file is too small to keep its word on get their memory only as the rows arrive. */
    struct cut room = unpacking->total;
    if (((uint64_t)room.state + room.transition) / DEFLATE_RATIO > source->input->size)
        room = (struct cut){0};
    GRAPH_TRY(graph_lts_new(source->context, room.state, room.transition, graph_labels_count(labels), &unpacking->lts));
    unpacking->lts->initial = initial;
    unpacking->lts->labels = graph_labels_share(labels);

    GRAPH_TRY(GRAPH_NEW(source->context, unpacking->slots, unpacking->slot_count));
    for (size_t blocks = unpacking->cuts.count - 1; unpacking->first_block < blocks;) {
        size_t left = blocks - unpacking->first_block;
        size_t count = left < unpacking->slot_count ? left : unpacking->slot_count;
        GRAPH_TRY(read_round(unpacking, count));
        unpacking->first_block += count;
    }

    size_t slices = graph_slice_count(unpacking->total.state, SLICE_STATES);
    GRAPH_TRY(graph_parallel(source->context, slices, check_sorted, unpacking));
    unpacking->lts->sorted = !unpacking->unsorted;
    return GRAPH_OK;
}

enum graph_status graph_ltz_read_graph(struct ltz_source *source, const struct graph_labels *labels,
                                       struct graph_lts **result)
{
    struct unpacking unpacking = {.source = source};
    unpacking.slot_count = (size_t)BLOCKS_PER_THREAD * graph_thread_count(source->context);
    enum graph_status status = unpack(&unpacking, labels);
    if (status == GRAPH_OK)
        *result = unpacking.lts;
    else
        graph_lts_free(unpacking.lts);

    for (size_t i = 0; unpacking.slots && i < unpacking.slot_count; i++)
        graph_free(unpacking.slots[i].frame.packed.items);
    graph_free(unpacking.slots);
    graph_free(unpacking.cuts.items);
    return status;
}
