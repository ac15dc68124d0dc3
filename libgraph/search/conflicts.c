/* All the labels that a state offers are a conflict of any label, since they hold the component still. Each of them is
 * dropped in turn if what the component can then reach does no harm. That finds the concurrency inside a component. */
#include "search/conflicts.h"

#include "lts/steps.h"

#define MOST_TRANSITIONS 2048
#define MOST_STATES 1024
#define SIGNATURE_BITS 64
#define ONE ((uint64_t)1)

static bool keeps_signature(const struct graph_conflicts *conflicts, uint32_t source, uint32_t target)
{
    return !conflicts->signature || conflicts->signature[source] == conflicts->signature[target];
}

/* A signature has a bit for each guarded label. If they are too many, no two states have the same. */
static enum graph_status sign_states(struct graph_context *context, struct graph_conflicts *conflicts)
{
    const struct graph_lts *lts = conflicts->lts;
    for (uint32_t label = 0, count = 0; label < lts->label_count && count <= SIGNATURE_BITS; label++) {
        if (!(conflicts->roles[label] & ROLE_GUARDED))
            continue;
        if (count++ == 0)
            GRAPH_TRY(GRAPH_NEW(context, conflicts->signature, lts->state_count));
        for (uint32_t state = 0; state < lts->state_count; state++)
            conflicts->signature[state] =
                count > SIGNATURE_BITS ? state : 2 * conflicts->signature[state] + graph_lts_offers(lts, state, label);
    }

    for (uint32_t state = 0; conflicts->signature && state < lts->state_count; state++)
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            if (!keeps_signature(conflicts, state, lts->targets[i]))
                conflicts->roles[graph_lts_label(lts, i)] |= ROLE_LOUD;
    return GRAPH_OK;
}

enum graph_status graph_conflicts_prepare(struct graph_context *context, struct graph_conflicts *conflicts)
{
    const struct graph_lts *lts = conflicts->lts;
    GRAPH_TRY(sign_states(context, conflicts));
    if (lts->transition_count > MOST_TRANSITIONS || lts->state_count > MOST_STATES)
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_NEW(context, conflicts->slots, lts->label_count));
    for (uint32_t label = 0; label < lts->label_count; label++) {
        if (!(conflicts->roles[label] & ROLE_USED))
            continue;
        if (conflicts->slot_count == GRAPH_CONFLICT_SLOTS)
            return GRAPH_OK;
        conflicts->slots[label] = (uint8_t)conflicts->slot_count;
        conflicts->labels[conflicts->slot_count++] = label;
    }
    GRAPH_TRY(GRAPH_NEW(context, conflicts->scratch, 2 * (size_t)lts->state_count));
    return GRAPH_NEW(context, conflicts->known, (size_t)lts->state_count * conflicts->slot_count);
}

void graph_conflicts_release(struct graph_conflicts *conflicts)
{
    graph_free(conflicts->roles);
    graph_free(conflicts->signature);
    graph_free(conflicts->known);
    graph_free(conflicts->slots);
    graph_free(conflicts->scratch);
}

static bool is_loud(const struct graph_conflicts *conflicts, uint32_t state, uint32_t label)
{
    if (conflicts->roles[label] & ROLE_LOUD)
        GRAPH_EACH_STEP (conflicts->lts, i, state, label)
            if (!keeps_signature(conflicts, state, conflicts->lts->targets[i]))
                return true;
    return false;
}

/* Whether `label` and then the label of `step` lead from its source to `end`. */
static bool closes_diamond(struct graph_conflicts *conflicts, struct graph_transition step, uint32_t label,
                           uint32_t end)
{
    const struct graph_lts *lts = conflicts->lts;
    GRAPH_EACH_STEP (lts, first, step.source, label)
        GRAPH_EACH_STEP (lts, second, lts->targets[first], step.label)
            if (lts->targets[second] == end)
                return true;
    return false;
}

struct subject {
    uint32_t state;
    uint32_t label;
    bool offered;
    bool loud;
};

static bool is_harmless(struct graph_conflicts *conflicts, struct subject subject, struct graph_transition step)
{
    const struct graph_lts *lts = conflicts->lts;
    if (graph_lts_offers(lts, step.target, subject.label) != subject.offered)
        return false;
    GRAPH_EACH_STEP (lts, i, step.target, subject.label)
        if (!closes_diamond(conflicts, step, subject.label, lts->targets[i]))
            return false;
    return subject.loud || !is_loud(conflicts, step.target, subject.label);
}

static bool is_conflict(struct graph_conflicts *conflicts, struct subject subject, uint64_t slots)
{
    const struct graph_lts *lts = conflicts->lts;
    uint32_t *seen = conflicts->scratch;
    uint32_t *queue = seen + lts->state_count;
    queue[0] = subject.state;
    seen[subject.state] = ++conflicts->stamp;
    for (size_t head = 0, count = 1; head < count; head++) {
        for (uint32_t i = lts->offsets[queue[head]]; i < lts->offsets[queue[head] + 1]; i++) {
            struct graph_transition step = {queue[head], graph_lts_label(lts, i), lts->targets[i]};
            if (!(conflicts->roles[step.label] & ROLE_USED) || slots >> conflicts->slots[step.label] & 1)
                continue;
            if (!is_harmless(conflicts, subject, step))
                return false;
            if (seen[step.target] != conflicts->stamp)
                queue[count++] = step.target;
            seen[step.target] = conflicts->stamp;
        }
    }
    return true;
}

uint64_t graph_find_conflict(struct graph_conflicts *conflicts, uint32_t state, uint32_t label)
{
    const struct graph_lts *lts = conflicts->lts;
    bool loud = is_loud(conflicts, state, label);
    uint64_t marks = GRAPH_CONFLICT_KNOWN | (loud ? GRAPH_CONFLICT_LOUD : 0);
    if (!conflicts->known)
        return marks | 1;

    uint64_t slots = 0;
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
        if (conflicts->roles[graph_lts_label(lts, i)] & ROLE_USED)
            slots |= ONE << conflicts->slots[graph_lts_label(lts, i)];

    struct subject subject = {state, label, graph_lts_offers(lts, state, label), loud};
    for (uint64_t left = slots & ~(ONE << conflicts->slots[label]); left; left &= left - 1)
        if (is_conflict(conflicts, subject, slots & ~(left & -left)))
            slots &= ~(left & -left);
    return conflicts->known[state * conflicts->slot_count + conflicts->slots[label]] = marks | slots;
}
