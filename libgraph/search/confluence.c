/* A state from which a hidden step commutes with all others is replaced by that step's target, and so on until there is
 * none or they come round (after Blom and van de Pol, CAV 2002). Each state that is left, a node, can do at once all
 * that the states before it can, so the graph of all the steps of the nodes is equivalent to the product, wherever the
 * replacing stopped. Past the budget, the verdict is sought in the start of that graph. */
#include "search/confluence.h"

#include "network/trace.h"
#include "search/commute.h"
#include "search/fragment.h"

#define FAIR_TRIAL 500 /* states, past which it gives up unless most of them are skipped */

struct record {
    uint32_t node; /* that stands for the state; GRAPH_NONE while that is sought */
    uint32_t step; /* the index of the one that leads on towards it; GRAPH_NONE in the node itself */
};

struct search {
    struct graph_sample sample; /* has the states that were replaced too */
    struct graph_commuter commuter;
    GRAPH_VECTOR(struct record) records; /* by state */
    struct graph_numbers nodes;          /* their states */
    struct graph_words steps;            /* of the node that is being expanded */
    struct graph_fragment fragment;
};

static bool is_spent(const struct search *search)
{
    return search->sample.work > search->sample.inquiry->budget;
}

static bool is_in_vain(const struct search *search)
{
    return search->records.count >= FAIR_TRIAL && 2 * search->nodes.count > search->records.count;
}

/* Leaves the steps of the state in the sample. `*index` is GRAPH_NONE if none commutes. */
static enum graph_status find_commuting(struct search *search, uint32_t state, uint32_t *index)
{
    struct graph_sample *sample = &search->sample;
    const uint64_t *vector = graph_states_vector(&sample->states, state);
    size_t stride = sample->stepper.words + 1;
    GRAPH_TRY(graph_sample_expand(sample, vector, &sample->steps));

    for (*index = 0; *index * stride < sample->steps.count && !is_spent(search); ++*index) {
        const uint64_t *step = sample->steps.items + *index * stride;
        bool commutes = false;
        if (graph_sample_letter(sample, step) == GRAPH_TAU)
            GRAPH_TRY(graph_commutes(&search->commuter, vector, graph_pair_high(step[0]), &commutes));
        if (commutes)
            return GRAPH_OK;
    }
    *index = GRAPH_NONE;
    return GRAPH_OK;
}

static enum graph_status find_node(struct search *search, uint32_t state, uint32_t *node)
{
    struct graph_sample *sample = &search->sample;
    size_t first = search->records.count;
    while (state == search->records.count) {
        uint32_t index = GRAPH_NONE;
        GRAPH_TRY(find_commuting(search, state, &index));
        GRAPH_TRY(GRAPH_PUSH(sample->context, search->records, (struct record){GRAPH_NONE, index}));
        if (index != GRAPH_NONE)
            GRAPH_TRY(graph_sample_add(sample, sample->steps.items + index * (sample->stepper.words + 1) + 1, &state));
    }

    *node = search->records.items[state].node;
    if (*node == GRAPH_NONE) {
        *node = (uint32_t)search->nodes.count;
        search->records.items[state].step = GRAPH_NONE;
        GRAPH_TRY(GRAPH_PUSH(sample->context, search->nodes, state));
    }
    for (size_t passed = first; passed < search->records.count; passed++)
        search->records.items[passed].node = *node;
    return GRAPH_OK;
}

static enum graph_status expand(struct search *search, uint32_t node)
{
    struct graph_sample *sample = &search->sample;
    struct graph_rows *rows = &search->fragment.rows;
    const uint64_t *vector = graph_states_vector(&sample->states, search->nodes.items[node]);
    GRAPH_TRY(graph_sample_expand(sample, vector, &search->steps));
    for (size_t i = 0; i < search->steps.count; i += sample->stepper.words + 1) {
        uint32_t state = 0;
        uint32_t target = 0;
        GRAPH_TRY(graph_sample_add(sample, search->steps.items + i + 1, &state));
        GRAPH_TRY(find_node(search, state, &target));
        GRAPH_TRY(GRAPH_PUSH(sample->context, rows->entries,
                             graph_pair(graph_sample_letter(sample, search->steps.items + i), target)));
    }
    if (rows->entries.count > GRAPH_MAX_STATES)
        return graph_fail(sample->context, GRAPH_TOO_LARGE, "a search is past %u transitions", GRAPH_MAX_STATES);
    return GRAPH_PUSH(sample->context, rows->ends, (uint32_t)rows->entries.count);
}

/* Adds one step of `*state`, unless `index` is GRAPH_NONE, and then those that lead on to a node. */
static enum graph_status spell_steps(struct search *search, uint32_t *state, uint32_t index, struct graph_trace *trace)
{
    struct graph_sample *sample = &search->sample;
    for (; index != GRAPH_NONE; index = search->records.items[*state].step) {
        const uint64_t *vector = graph_states_vector(&sample->states, *state);
        GRAPH_TRY(graph_sample_expand(sample, vector, &sample->steps));

        const uint64_t *step = sample->steps.items + index * (sample->stepper.words + 1);
        GRAPH_TRY(graph_trace_add_step(sample->context, trace, graph_pair_low(step[0])));
        GRAPH_TRY(graph_trace_add_moves(sample->context, trace, &sample->stepper, vector, step, NULL));
        *state = graph_states_find(&sample->states, step + 1, graph_states_hash(&sample->states, step + 1));
    }
    return GRAPH_OK;
}

static enum graph_status spell(struct search *search, struct graph_trace *trace)
{
    const struct graph_run *run = &search->fragment.run;
    uint32_t state = 0;
    GRAPH_TRY(spell_steps(search, &state, search->records.items[0].step, trace));
    for (size_t i = 0; i < run->transitions.count; i++) {
        uint32_t first = search->fragment.lts->offsets[search->records.items[state].node];
        if (run->ending == GRAPH_ENDS_IN_CYCLE && i == run->cycle)
            trace->cycle = trace->steps.count;
        GRAPH_TRY(spell_steps(search, &state, run->transitions.items[i] - first, trace));
    }
    trace->ending = run->ending;
    return GRAPH_OK;
}

static enum graph_status run(struct search *search, struct graph_finding *finding)
{
    struct graph_sample *sample = &search->sample;
    struct graph_rows *rows = &search->fragment.rows;
    uint32_t initial = 0;
    GRAPH_TRY(graph_sample_init(sample));
    GRAPH_TRY(graph_commuter_init(&search->commuter));
    GRAPH_TRY(find_node(search, 0, &initial));
    GRAPH_TRY(GRAPH_RESERVE(sample->context, rows->entries, 1));
    do {
        GRAPH_TRY(expand(search, (uint32_t)rows->ends.count));
    } while (rows->ends.count < search->nodes.count && !is_spent(search) && !is_in_vain(search));

    size_t skipped = search->records.count - search->nodes.count;
    finding->states = search->records.count;
    finding->futile = is_in_vain(search) && !is_spent(search);
    finding->remark = graph_format(sample->context, "%zu%% of the states have a hidden step that commutes",
                                   100 * skipped / search->records.count);
    for (uint64_t *entry = rows->entries.items; entry < rows->entries.items + rows->entries.count; entry++)
        if (graph_pair_low(*entry) > rows->ends.count)
            *entry = graph_pair(graph_pair_high(*entry), (uint32_t)rows->ends.count);

    GRAPH_TRY(graph_fragment_decide(&search->fragment, finding));
    return finding->has_run ? spell(search, &finding->run) : GRAPH_OK;
}

enum graph_status graph_search_confluence(struct graph_context *context, const struct graph_inquiry *inquiry,
                                          struct graph_finding *finding)
{
    if (inquiry->needs->strong[GRAPH_TAU]) {
        finding->futile = true;
        finding->remark = graph_format(context, "the formula counts hidden steps");
        return GRAPH_OK;
    }

    struct search search = {.sample = {.context = context, .inquiry = inquiry},
                            .fragment = {.context = context, .inquiry = inquiry}};
    search.commuter.sample = &search.sample;
    search.fragment.alphabet = &search.sample.alphabet;
    enum graph_status status = run(&search, finding);

    graph_fragment_release(&search.fragment);
    graph_commuter_release(&search.commuter);
    graph_sample_release(&search.sample);
    graph_free(search.records.items);
    graph_free(search.nodes.items);
    graph_free(search.steps.items);
    return status;
}
