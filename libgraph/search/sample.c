/* The graph of a sample has all the steps of its states. Those that leave it lead to one more state, which stands for
 * any: it possibly does everything, and certainly nothing (Bruns, Godefroid, CAV 1999). */
#include "search/sample.h"

#include "check/ltl.h"
#include "check/solver.h"
#include "lts/rows.h"
#include "network/trace.h"
#include "search/view.h"

#define POLL_PERIOD 1024

enum graph_status graph_sample_add(struct graph_sample *sample, const uint64_t *state, uint32_t *number)
{
    GRAPH_TRY(graph_states_reserve(sample->context, &sample->states, 1));
    *number = graph_states_add(&sample->states, state, graph_states_hash(&sample->states, state));
    return GRAPH_OK;
}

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

    bool linear = sample->inquiry->property->logic == GRAPH_LOGIC_LTL;
    for (uint32_t letter = 0; !linear && letter < sample->alphabet.occurring; letter++)
        GRAPH_TRY(
            GRAPH_PUSH(context, *entries, graph_pair(graph_possible(&sample->alphabet, letter), sample->states.count)));
    return GRAPH_PUSH(context, rows->ends, (uint32_t)entries->count);
}

static enum graph_status build(struct graph_sample *sample, struct graph_builder *builder)
{
    struct graph_rows rows = {0};
    enum graph_status status = GRAPH_RESERVE(sample->context, rows.entries, 1);
    if (status == GRAPH_OK)
        status = list_rows(sample, &rows);
    if (status == GRAPH_OK)
        status = graph_builder_init(sample->context, builder, 2 * sample->alphabet.count);
    if (status == GRAPH_OK)
        status = graph_builder_append(sample->context, builder, &rows);
    graph_rows_release(&rows);
    return status == GRAPH_OK ? graph_builder_finish(sample->context, builder) : status;
}

/* A run that goes on outside the sample is cut there: how it goes on does not matter. */
static enum graph_status spell(struct graph_sample *sample, const struct graph_lts *lts, const struct graph_run *run,
                               struct graph_trace *trace)
{
    uint32_t state = 0;
    for (size_t i = 0; i < run->transitions.count && state < sample->states.count; i++) {
        uint32_t transition = run->transitions.items[i];
        const uint64_t *source = graph_states_vector(&sample->states, state);
        GRAPH_TRY(graph_sample_expand(sample, source, &sample->steps));

        const uint64_t *step = sample->steps.items;
        state = lts->targets[transition];
        while (entry_of(sample, step) != graph_pair(graph_lts_label(lts, transition), state))
            step += sample->stepper.words + 1;
        GRAPH_TRY(graph_trace_add_step(sample->context, trace, graph_pair_low(step[0])));
        GRAPH_TRY(graph_trace_add_moves(sample->context, trace, &sample->stepper, source, step, NULL));
    }
    trace->ending = state < sample->states.count ? run->ending : GRAPH_ENDS_OPEN;
    trace->cycle = trace->ending == GRAPH_ENDS_IN_CYCLE ? run->cycle : 0;
    return GRAPH_OK;
}

static enum graph_status judge(struct graph_sample *sample, const struct graph_question *question,
                               struct graph_witness *witness, struct graph_finding *finding)
{
    const struct graph_property *property = question->property;
    if (property->logic == GRAPH_LOGIC_LTL) {
        GRAPH_TRY(graph_ltl_refute(sample->context, question, witness));
        finding->verdict = witness->found ? GRAPH_FALSE : witness->escapes ? GRAPH_UNKNOWN : GRAPH_TRUE;
    } else {
        bool holds = false;
        GRAPH_TRY(graph_solve(sample->context, property->formula, question->alphabet, question->lts, &holds));
        if (holds != question->holds)
            return GRAPH_OK;
        finding->verdict = holds ? GRAPH_TRUE : GRAPH_FALSE;
        if (sample->inquiry->wants_run)
            GRAPH_TRY(graph_find_witness(sample->context, question, false, witness));
    }

    finding->has_run = witness->found && sample->inquiry->wants_run;
    finding->partial = witness->partial;
    return finding->has_run ? spell(sample, question->lts, &witness->run, &finding->run) : GRAPH_OK;
}

/* Tries to show that the property holds, or that it does not. */
static enum graph_status argue(struct graph_sample *sample, const struct graph_lts *lts, bool holds,
                               struct graph_finding *finding)
{
    struct graph_view view;
    struct graph_witness witness = {0};
    struct graph_question question = {
        .property = &view.property, .lts = lts, .holds = holds, .alphabet = &view.alphabet, .open_ended = true};
    enum graph_status status =
        graph_view_init(sample->context, sample->inquiry->property, &sample->alphabet, !holds, &view);
    if (status == GRAPH_OK)
        status = judge(sample, &question, &witness, finding);
    graph_witness_release(&witness);
    graph_view_release(&view);
    return status;
}

enum graph_status graph_sample_decide(struct graph_sample *sample, struct graph_finding *finding)
{
    struct graph_builder builder = {0};
    finding->states = sample->states.count;
    enum graph_status status = build(sample, &builder);
    if (status == GRAPH_OK)
        status = argue(sample, builder.lts, false, finding);
    if (status == GRAPH_OK && finding->verdict == GRAPH_UNKNOWN && sample->inquiry->property->logic != GRAPH_LOGIC_LTL)
        status = argue(sample, builder.lts, true, finding);
    graph_lts_free(builder.lts);
    return status;
}
