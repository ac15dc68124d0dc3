/* The storage of an LTS. Labels are padded, so that the last one too can be read as a whole word. */
#include "graph/lts.h"

#include "graph/source.h"
#include "lts/rows.h"

#include <inttypes.h>

static unsigned shift_for(uint32_t label_count)
{
    if (label_count <= UINT8_MAX + 1)
        return 0;
    return label_count <= UINT16_MAX + 1 ? 1 : 2;
}

static enum graph_status resize_labels(struct graph_context *context, struct graph_lts *lts, size_t count,
                                       uint32_t label_count)
{
    unsigned shift = shift_for(label_count) > lts->label_shift ? shift_for(label_count) : lts->label_shift;
    unsigned char *packed = graph_reallocate(context, lts->packed_labels, (count << shift) + sizeof(uint32_t), 1);
    if (!packed)
        return GRAPH_OUT_OF_MEMORY;

    struct graph_lts narrow = {.packed_labels = packed, .label_shift = lts->label_shift, .label_mask = lts->label_mask};
    lts->packed_labels = packed;
    lts->label_shift = shift;
    lts->label_mask = UINT32_MAX >> (32 - (8U << shift));

    if (shift != narrow.label_shift)
        for (size_t kept = count < lts->transition_count ? count : lts->transition_count; kept-- > 0;)
            graph_lts_set_label(lts, kept, graph_lts_label(&narrow, kept));
    return GRAPH_OK;
}

enum graph_status graph_lts_resize(struct graph_context *context, struct graph_lts *lts, uint64_t state_count,
                                   uint64_t transition_count, uint32_t label_count)
{
    if (state_count > GRAPH_MAX_STATES)
        return graph_fail(context, GRAPH_TOO_LARGE, "a graph has %" PRIu64 " states, and the limit is %u", state_count,
                          GRAPH_MAX_STATES);
    if (transition_count > GRAPH_MAX_TRANSITIONS)
        return graph_fail(context, GRAPH_TOO_LARGE, "a graph has %" PRIu64 " transitions, and the limit is %u",
                          transition_count, GRAPH_MAX_TRANSITIONS);

    GRAPH_TRY(graph_resize_numbers(context, &lts->offsets, state_count + 1));
    GRAPH_TRY(graph_resize_numbers(context, &lts->targets, transition_count));
    GRAPH_TRY(resize_labels(context, lts, transition_count, label_count));
    lts->state_count = (uint32_t)state_count;
    lts->transition_count = (uint32_t)transition_count;
    lts->label_count = label_count;
    return GRAPH_OK;
}

enum graph_status graph_lts_new(struct graph_context *context, uint64_t state_count, uint64_t transition_count,
                                uint32_t label_count, struct graph_lts **result)
{
    struct graph_lts *lts = NULL;
    GRAPH_TRY(GRAPH_NEW(context, lts, 1));
    lts->references = 1;

    enum graph_status status = graph_lts_resize(context, lts, state_count, transition_count, label_count);
    if (status == GRAPH_OK)
        *result = lts;
    else
        graph_lts_free(lts);
    return status;
}

struct graph_lts *graph_lts_share(const struct graph_lts *lts)
{
    struct graph_lts *shared = (struct graph_lts *)lts;
    if (shared)
        shared->references++;
    return shared;
}

void graph_lts_free(struct graph_lts *lts)
{
    if (!lts || --lts->references > 0)
        return;

    graph_free(lts->offsets);
    graph_free(lts->targets);
    graph_free(lts->packed_labels);
    graph_labels_free(lts->labels);
    graph_valuation_free(lts->valuation);
    graph_source_free(lts->source);
    graph_free(lts);
}

enum graph_status graph_lts_from_transitions(struct graph_context *context, uint32_t state_count, uint32_t label_count,
                                             const struct graph_transition *transitions, size_t count,
                                             struct graph_lts **result)
{
    struct graph_lts *lts = NULL;
    GRAPH_TRY(graph_lts_new(context, state_count, count, label_count, &lts));

    for (size_t i = 0; i < count; i++)
        lts->offsets[transitions[i].source]++;
    for (uint32_t state = 0; state < state_count; state++)
        lts->offsets[state + 1] += lts->offsets[state];

    for (size_t i = count; i-- > 0;) {
        uint32_t place = --lts->offsets[transitions[i].source];
        lts->targets[place] = transitions[i].target;
        graph_lts_set_label(lts, place, transitions[i].label);
    }
    *result = lts;
    return GRAPH_OK;
}
