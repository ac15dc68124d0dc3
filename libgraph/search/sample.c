/* The states of a sample, with all their steps, are a fragment of the product. */
#include "search/sample.h"

#include "network/trace.h"
#include "search/fragment.h"

#define POLL_PERIOD 1024

enum graph_status graph_sample_init(struct graph_sample *sample)
{
    const struct graph_inquiry *inquiry = sample->inquiry;
    GRAPH_TRY(graph_alphabet_init(sample->context, inquiry->property->formula, inquiry->labels, &sample->alphabet));
    GRAPH_TRY(graph_stepper_init(sample->context, inquiry->network, &sample->stepper));
    sample->states.words = sample->stepper.words;

    uint32_t initial = 0;
    GRAPH_TRY(GRAPH_RESERVE(sample->context, sample->steps, sample->stepper.words));
    graph_stepper_initial(&sample->stepper, sample->steps.items);
    return graph_sample_add(sample, sample->steps.items, &initial);
}

void graph_sample_release(struct graph_sample *sample)
{
    graph_alphabet_release(&sample->alphabet);
    graph_stepper_release(&sample->stepper);
    graph_states_release(&sample->states);
    graph_free(sample->steps.items);
}

enum graph_status graph_sample_expand(struct graph_sample *sample, const uint64_t *state, struct graph_words *steps)
{
    steps->count = 0;
    GRAPH_TRY(graph_successors(sample->context, &sample->stepper, state, steps));

    uint64_t before = sample->work;
    sample->work += 1 + steps->count / 2; /* so a long state counts for more */
    bool due = before / POLL_PERIOD != sample->work / POLL_PERIOD;
    return due ? graph_poll(sample->context, "walking, states", sample->states.count) : GRAPH_OK;
}

static uint64_t entry_of(const struct graph_sample *sample, const uint64_t *step)
{
    const struct graph_states *states = &sample->states;
    uint32_t target = graph_states_find(states, step + 1, graph_states_hash(states, step + 1));
    return graph_pair(graph_sample_letter(sample, step), target == GRAPH_NONE ? states->count : target);
}

static enum graph_status list_rows(struct graph_sample *sample, struct graph_rows *rows)
{
    struct graph_context *context = sample->context;
    struct graph_words *entries = &rows->entries;
    for (uint32_t state = 0; state < sample->states.count; state++) {
        size_t first = entries->count;
        GRAPH_TRY(graph_sample_expand(sample, graph_states_vector(&sample->states, state), &sample->steps));
        for (size_t i = 0; i < sample->steps.count; i += sample->stepper.words + 1)
            GRAPH_TRY(GRAPH_PUSH(context, *entries, entry_of(sample, sample->steps.items + i)));
        entries->count = first + graph_sort_unique(entries->items + first, entries->count - first);
        if (entries->count > GRAPH_MAX_STATES)
            return graph_fail(context, GRAPH_TOO_LARGE, "a sample is past %u transitions", GRAPH_MAX_STATES);
        GRAPH_TRY(GRAPH_PUSH(context, rows->ends, (uint32_t)entries->count));
    }
    return GRAPH_OK;
}

static enum graph_status spell(struct graph_sample *sample, const struct graph_lts *lts, const struct graph_run *run,
                               struct graph_trace *trace)
{
    uint32_t state = 0;
    for (size_t i = 0; i < run->transitions.count; i++) {
        uint32_t transition = run->transitions.items[i];
        const uint64_t *source = graph_states_vector(&sample->states, state);
        GRAPH_TRY(graph_sample_expand(sample, source, &sample->steps));

        const uint64_t *step = sample->steps.items;
        state = lts->targets[transition];
        while (entry_of(sample, step) != graph_pair(graph_lts_label(lts, transition), state))
            step += sample->stepper.words + 1;
        GRAPH_TRY(graph_trace_add_successor(sample->context, trace, &sample->stepper, source, step));
    }
    trace->ending = run->ending;
    trace->cycle = run->cycle;
    return GRAPH_OK;
}

enum graph_status graph_sample_decide(struct graph_sample *sample, struct graph_finding *finding)
{
    struct graph_fragment fragment = {
        .context = sample->context, .inquiry = sample->inquiry, .alphabet = &sample->alphabet};
    finding->states = sample->states.count;
    enum graph_status status = GRAPH_RESERVE(sample->context, fragment.rows.entries, 1);
    if (status == GRAPH_OK)
        status = list_rows(sample, &fragment.rows);
    if (status == GRAPH_OK)
        status = graph_fragment_decide(&fragment, finding);
    if (status == GRAPH_OK && finding->has_run)
        status = spell(sample, fragment.lts, &fragment.run, &finding->run);
    graph_fragment_release(&fragment);
    return status;
}
