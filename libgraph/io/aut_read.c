/* Reading .aut, in rounds. Threads scan a few chunks each; one thread goes through the results in the file's order, to
 * number new labels and report the first fault; then threads copy the transitions into the LTS. */
#include "base/parallel.h"
#include "base/text.h"
#include "io/aut_scan.h"
#include "io/chunks.h"
#include "io/format.h"
#include "io/placer.h"
#include "io/reading.h"

#include <inttypes.h>

#define CHUNKS_PER_THREAD 4
#define SHORTEST_LINE 7 /* (0,a,0) */

#define FAIL_AT(reader, line, status, format, ...)                                                                     \
    graph_fail((reader)->context, status, "%s:%" PRIu64 ": " format, (reader)->chunks.input->name, line, __VA_ARGS__)

struct part {
    struct aut_scan scan;
    struct graph_transition_batch batch;
    size_t first_fresh; /* where `fresh_labels` has the labels of its fresh spellings */
    char padding[GRAPH_CACHE_PADDING];
};

struct reader {
    struct graph_context *context;
    struct graph_chunks chunks;
    struct aut_header header;
    uint64_t header_line;
    uint64_t line_count;

    struct part *parts;
    size_t part_count;
    size_t first_chunk; /* of this round */
    struct aut_cache *caches[GRAPH_MAX_THREADS];
    struct graph_placer placer;

    struct aut_spellings known;
    struct graph_numbers fresh_labels;
    struct graph_labels *labels;
    struct graph_text text;
    struct graph_reading reading;
};

static enum graph_status take_header(struct reader *reader, const char *start, const char *end)
{
    struct aut_header *header = &reader->header;
    uint64_t line = reader->header_line = reader->line_count;
    const char *fault = graph_aut_scan_header(start, end, header);
    if (fault)
        return FAIL_AT(reader, line, GRAPH_BAD_INPUT, "%s", fault);
    if (header->state_count > GRAPH_MAX_STATES)
        return FAIL_AT(reader, line, GRAPH_TOO_LARGE, "the header declares more states than the limit of %u",
                       GRAPH_MAX_STATES);
    if (header->transition_count > GRAPH_MAX_TRANSITIONS)
        return FAIL_AT(reader, line, GRAPH_TOO_LARGE, "the header declares more transitions than the limit of %u",
                       GRAPH_MAX_TRANSITIONS);
    if (header->initial >= header->state_count)
        return FAIL_AT(reader, line, GRAPH_BAD_INPUT,
                       "the initial state is not among the %" PRIu64 " that the header declares, which count from 0",
                       header->state_count);

    reader->placer = (struct graph_placer){.context = reader->context,
                                           .state_count = (uint32_t)header->state_count,
                                           .transition_count = (uint32_t)header->transition_count};
    const struct graph_input *input = reader->chunks.input;
    return graph_placer_start(&reader->placer, (input->stream ? GRAPH_CHUNK_SIZE : input->size) / SHORTEST_LINE);
}

/* Leaves in `chunk` the lines that follow the header. */
static enum graph_status read_header(struct reader *reader, struct graph_chunk *chunk)
{
    while (!reader->chunks.ended) {
        GRAPH_TRY(graph_poll(reader->context, NULL, 0));
        GRAPH_TRY(graph_chunks_fetch(&reader->chunks, 0, chunk));
        if (chunk->number == 0)
            chunk->start += graph_byte_order_mark(chunk->start);

        while (chunk->start < chunk->end) {
            const char *start = chunk->start;
            const char *end = memchr(start, '\n', (size_t)(chunk->end - start));
            bool too_long = (size_t)(end - start) > GRAPH_MAX_LINE;
            chunk->start = end + 1;
            reader->line_count++;
            graph_aut_trim(&start, &end);
            if (start < end)
                GRAPH_TRY(take_header(reader, start, end));
            if (too_long)
                return FAIL_AT(reader, reader->line_count, GRAPH_BAD_INPUT,
                               "the line is longer than the limit of %zu bytes", GRAPH_MAX_LINE);
            if (start < end)
                return GRAPH_OK;
        }
    }
    return FAIL_AT(reader, reader->line_count, GRAPH_BAD_INPUT, "%s", "the input has only blank lines");
}

static enum graph_status read_label(struct reader *reader, uint64_t line, const char *start, const char *end,
                                    uint32_t *label)
{
    graph_aut_trim(&start, &end);
    if (start == end)
        return FAIL_AT(reader, line, GRAPH_BAD_INPUT, "%s", "the transition has no label");
    bool is_quoted = end - start >= 2 && *start == '"' && end[-1] == '"';
    if (is_quoted) {
        start++;
        end--;
    }

    size_t length = (size_t)(end - start);
    reader->text.count = 0;
    GRAPH_TRY(graph_text_append(reader->context, &reader->text, start, length));
    if (!is_quoted && !memchr(start, 0, length))
        length = graph_plain_spaces(reader->text.items);
    reader->reading.line = line;
    return graph_read_label(&reader->reading, reader->labels, reader->text.items, length, label);
}

static enum graph_status learn_spellings(struct reader *reader, const struct aut_scan *scan)
{
    struct aut_spellings *known = &reader->known;
    for (uint32_t fresh = 0; fresh < scan->fresh_lines.count; fresh++) {
        const char *text = graph_interner_key(&scan->fresh, fresh);
        size_t length = graph_interner_size(&scan->fresh, fresh);
        uint32_t number = 0;
        GRAPH_TRY(graph_intern(reader->context, &known->texts, text, length, &number));
        if (number == known->labels.count) {
            uint32_t label = 0;
            uint64_t line = reader->line_count + scan->fresh_lines.items[fresh];
            GRAPH_TRY(read_label(reader, line, text, text + length, &label));
            GRAPH_TRY(GRAPH_PUSH(reader->context, known->labels, label));
        }
        GRAPH_TRY(GRAPH_PUSH(reader->context, reader->fresh_labels, known->labels.items[number]));
    }
    return GRAPH_OK;
}

static enum graph_status admit_part(struct reader *reader, struct part *part)
{
    const struct aut_scan *scan = &part->scan;
    part->first_fresh = reader->fresh_labels.count;
    GRAPH_TRY(learn_spellings(reader, scan));

    reader->line_count += scan->line_count;
    if (scan->fault[0])
        return FAIL_AT(reader, reader->line_count, GRAPH_BAD_INPUT, "%s", scan->fault);
    if (reader->placer.admitted + scan->transitions.count > reader->header.transition_count)
        return FAIL_AT(reader, reader->header_line, GRAPH_BAD_INPUT,
                       "the header declares %" PRIu64 " transitions, but more follow", reader->header.transition_count);

    part->batch = (struct graph_transition_batch){scan->transitions.items, (uint32_t)scan->transitions.count,
                                                  .ordered = scan->ordered};
    graph_placer_admit(&reader->placer, &part->batch);
    return GRAPH_OK;
}

static enum graph_status scan_chunk(struct reader *reader, const struct graph_chunk *chunk, unsigned worker)
{
    if (!reader->caches[worker])
        GRAPH_TRY(GRAPH_NEW(reader->context, reader->caches[worker], 1));

    struct aut_scan *scan = &reader->parts[chunk->number - reader->first_chunk].scan;
    scan->context = reader->context;
    scan->known = &reader->known;
    scan->cache = reader->caches[worker];
    scan->state_count = reader->placer.state_count;
    return graph_aut_scan(scan, chunk->start, chunk->end);
}

static enum graph_status scan_next(void *data, size_t task, unsigned worker)
{
    (void)task;
    struct reader *reader = data;
    struct graph_chunk chunk;
    GRAPH_TRY(graph_chunks_fetch(&reader->chunks, worker, &chunk));
    return scan_chunk(reader, &chunk, worker);
}

static enum graph_status place_part(void *data, size_t task, unsigned worker)
{
    (void)worker;
    const struct reader *reader = data;
    const struct part *part = &reader->parts[task];
    for (size_t i = 0; part->scan.fresh_lines.count && i < part->batch.count; i++) {
        uint32_t *label = &part->scan.transitions.items[i].label;
        if (*label & AUT_FRESH)
            *label = reader->fresh_labels.items[part->first_fresh + (*label & ~AUT_FRESH)];
    }
    graph_placer_place(&reader->placer, &part->batch);
    return GRAPH_OK;
}

static enum graph_status finish_round(struct reader *reader, size_t count)
{
    reader->fresh_labels.count = 0;
    for (size_t i = 0; i < count; i++)
        GRAPH_TRY(admit_part(reader, &reader->parts[i]));
    GRAPH_TRY(graph_placer_reserve(&reader->placer, graph_labels_count(reader->labels)));
    GRAPH_TRY(graph_parallel(reader->context, count, place_part, reader));
    return graph_poll(reader->context, "transitions read", reader->placer.admitted);
}

static enum graph_status read_lts(struct reader *reader)
{
    GRAPH_TRY(graph_labels_new(reader->context, &reader->labels));
    GRAPH_TRY(GRAPH_NEW(reader->context, reader->parts, reader->part_count));

    struct graph_chunk first = {0};
    GRAPH_TRY(read_header(reader, &first));
    reader->first_chunk = first.number;
    GRAPH_TRY(scan_chunk(reader, &first, 0));
    GRAPH_TRY(finish_round(reader, 1));

    while (!reader->chunks.ended) {
        reader->first_chunk = reader->chunks.next;
        GRAPH_TRY(graph_parallel(reader->context, reader->part_count, scan_next, reader));
        GRAPH_TRY(finish_round(reader, reader->part_count));
    }

    if (reader->placer.admitted < reader->header.transition_count)
        return FAIL_AT(reader, reader->line_count, GRAPH_BAD_INPUT,
                       "the input ends after %" PRIu32 " of the %" PRIu64 " transitions that the header declares",
                       reader->placer.admitted, reader->header.transition_count);
    return GRAPH_OK;
}

static enum graph_status make_network(struct reader *reader, const char *component, struct graph_network **result)
{
    GRAPH_TRY(graph_placer_finish(&reader->placer));
    struct graph_lts *lts = reader->placer.lts;
    lts->initial = (uint32_t)reader->header.initial;
    lts->labels = graph_labels_share(reader->labels);

    struct graph_network *network = NULL;
    GRAPH_TRY(graph_network_from_lts(reader->context, lts, component, &network));
    return graph_finish_network(&reader->reading, network, result);
}

static void release_scanning(struct reader *reader)
{
    for (size_t i = 0; reader->parts && i < reader->part_count; i++) {
        graph_free(reader->parts[i].scan.transitions.items);
        graph_free(reader->parts[i].scan.fresh_lines.items);
        graph_interner_release(&reader->parts[i].scan.fresh);
    }
    for (size_t i = 0; i < GRAPH_MAX_THREADS; i++)
        graph_free(reader->caches[i]);

    graph_free(reader->parts);
    graph_interner_release(&reader->known.texts);
    graph_free(reader->known.labels.items);
    graph_free(reader->fresh_labels.items);
    graph_free(reader->text.items);
    graph_chunks_release(&reader->chunks);
}

enum graph_status graph_aut_read(struct graph_input *input, const char *component,
                                 const struct graph_read_options *options, struct graph_network **result)
{
    struct reader reader = {.context = input->context, .reading = {input->context, input->name, .tau = options->tau}};
    reader.part_count = (size_t)CHUNKS_PER_THREAD * graph_thread_count(input->context);
    graph_chunks_init(&reader.chunks, input);

    enum graph_status status = read_lts(&reader);
    release_scanning(&reader);
    if (status == GRAPH_OK)
        status = make_network(&reader, component, result);

    graph_placer_release(&reader.placer);
    graph_labels_free(reader.labels);
    return status;
}
