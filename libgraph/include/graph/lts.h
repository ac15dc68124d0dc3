/* A labelled transition system: rows of (label, target) by source state.
 *
 * It takes 4 bytes for each state, and 5 for each transition; 6 past 256 labels and 8 past 65,536.
 * Equal transitions with a rate or a probability add up, so they are never duplicates.
 * An LTS is shared by counting references, and does not change once it is shared. */
#ifndef GRAPH_LTS_H
#define GRAPH_LTS_H

#include "graph/labels.h"
#include "graph/valuation.h"

#include <string.h>

#define GRAPH_MAX_STATES 0x7ffffff0U
#define GRAPH_MAX_TRANSITIONS 0xfffffff0U

struct graph_lts {
    uint32_t state_count;
    uint32_t transition_count;
    uint32_t label_count; /* every label is below this; a label needs no transition to be in the alphabet */
    uint32_t initial;
    uint32_t *offsets; /* the row of a state is offsets[state] .. offsets[state + 1] */
    uint32_t *targets;
    unsigned char *packed_labels; /* see graph_lts_label */
    unsigned label_shift;
    uint32_t label_mask;
    struct graph_labels *labels;       /* owned; NULL only in the library's intermediate graphs */
    bool reachable;                    /* every state is known to be reachable */
    bool sorted;                       /* every row is known to be sorted by label, then target, without duplicates */
    struct graph_valuation *valuation; /* owned, or NULL: what the states stand for */
    struct graph_source *source;       /* owned, or NULL: see graph/source.h; no operation hands it on */
    _Atomic size_t references;
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed labels are read as little-endian words");

static inline uint32_t graph_lts_label(const struct graph_lts *lts, size_t transition)
{
    uint32_t word;
    memcpy(&word, lts->packed_labels + (transition << lts->label_shift), sizeof word);
    return word & lts->label_mask;
}

/* Only for the maker of an LTS that is not shared yet. */
static inline void graph_lts_set_label(struct graph_lts *lts, size_t transition, uint32_t label)
{
    if (lts->label_shift == 0)
        lts->packed_labels[transition] = (unsigned char)label;
    else if (lts->label_shift == 1)
        memcpy(lts->packed_labels + 2 * transition, &label, 2);
    else
        memcpy(lts->packed_labels + 4 * transition, &label, 4);
}

/* In a row that is sorted by label, the first transition with that label or a later one. */
static inline uint32_t graph_lts_first_step(const struct graph_lts *lts, size_t state, uint32_t label)
{
    uint32_t first = lts->offsets[state];
    for (uint32_t left = lts->offsets[state + 1] - first; left > 0; left /= 2)
        first += graph_lts_label(lts, first + left / 2) < label ? (left + 1) / 2 : 0;
    return first;
}

/* Whether a sorted row has a transition with that label. */
static inline bool graph_lts_offers(const struct graph_lts *lts, size_t state, uint32_t label)
{
    uint32_t first = graph_lts_first_step(lts, state, label);
    return first < lts->offsets[state + 1] && graph_lts_label(lts, first) == label;
}

struct graph_transition {
    uint32_t source;
    uint32_t label;
    uint32_t target;
};

/* The index of a transition in sorted rows, or GRAPH_NONE. */
static inline uint32_t graph_lts_find(const struct graph_lts *lts, struct graph_transition wanted)
{
    if (wanted.source >= lts->state_count)
        return GRAPH_NONE;
    for (uint32_t first = lts->offsets[wanted.source], end = lts->offsets[wanted.source + 1]; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        uint32_t label = graph_lts_label(lts, middle);
        if (label == wanted.label && lts->targets[middle] == wanted.target)
            return middle;
        if (label == wanted.label ? lts->targets[middle] < wanted.target : label < wanted.label)
            first = middle + 1;
        else
            end = middle;
    }
    return GRAPH_NONE;
}

/* Its states and transitions together, which is what caps and estimates count. */
static inline uint64_t graph_lts_size(const struct graph_lts *lts)
{
    return (uint64_t)lts->state_count + lts->transition_count;
}

/* An LTS of these sizes, zeroed and without a label table, for its maker to fill in. */
GRAPH_MUST_CHECK enum graph_status graph_lts_new(struct graph_context *context, uint64_t state_count,
                                                 uint64_t transition_count, uint32_t label_count,
                                                 struct graph_lts **result);

/* Changes the sizes of an unshared LTS and keeps what still fits; added room is not zeroed. Labels never narrow. */
GRAPH_MUST_CHECK enum graph_status graph_lts_resize(struct graph_context *context, struct graph_lts *lts,
                                                    uint64_t state_count, uint64_t transition_count,
                                                    uint32_t label_count);

/* Another reference, which graph_lts_free gives up. Both take NULL. */
struct graph_lts *graph_lts_share(const struct graph_lts *lts);
void graph_lts_free(struct graph_lts *lts);

/* The reachable part, with its states in their old order; a new reference to `lts` if that is all of it. */
GRAPH_MUST_CHECK enum graph_status graph_lts_reachable(struct graph_context *context, const struct graph_lts *lts,
                                                       struct graph_lts **result);

/* The reachable part with sorted rows and no duplicates; a new reference to `lts` if it is known to be so. */
GRAPH_MUST_CHECK enum graph_status graph_lts_tidy(struct graph_context *context, const struct graph_lts *lts,
                                                  struct graph_lts **result);

/* Sorts the rows of an unshared LTS and drops their duplicates, in place and in parallel. */
GRAPH_MUST_CHECK enum graph_status graph_lts_sort(struct graph_context *context, struct graph_lts *lts);

/* An LTS without a label table, from transitions in any order. Each row keeps their order, and their duplicates. */
GRAPH_MUST_CHECK enum graph_status graph_lts_from_transitions(struct graph_context *context, uint32_t state_count,
                                                              uint32_t label_count,
                                                              const struct graph_transition *transitions, size_t count,
                                                              struct graph_lts **result);

#endif
