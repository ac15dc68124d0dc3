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

    struct graph_words way;     /* a run, as steps; the first has only the initial state */
    GRAPH_VECTOR(bool) skipped; /* by place in it: the step is one that commutes */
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
        const uint64_t *rival = *index > 0 ? step - stride : sample->steps.items + sample->steps.count - stride;
        bool commutes = false;
        if (graph_sample_letter(sample, step) == GRAPH_TAU)
            GRAPH_TRY(graph_commutes(&search->commuter, vector, graph_pair_high(step[0]), graph_pair_high(rival[0]),
                                     &commutes));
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

static uint64_t *way_at(const struct search *search, size_t place)
{
    return search->way.items + place * (search->sample.stepper.words + 1);
}

static enum graph_status has_step(struct search *search, const uint64_t *source, const uint64_t *like, bool *found)
{
    struct graph_sample *sample = &search->sample;
    size_t stride = sample->stepper.words + 1;
    GRAPH_TRY(graph_sample_expand(sample, source, &sample->steps));
    *found = false;
    for (size_t i = 0; i < sample->steps.count && !*found; i += stride)
        *found = memcmp(sample->steps.items + i, like, stride * sizeof *like) == 0;
    return GRAPH_OK;
}

/* Takes the strong step at `place` before the skipped one that it follows, by the diamond that they close. */
static enum graph_status swap_back(struct search *search, size_t place)
{
    struct graph_sample *sample = &search->sample;
    size_t stride = sample->stepper.words + 1;
    uint64_t *last = way_at(search, place);
    uint64_t strong = last[0];
    last[0] = *way_at(search, place - 1);
    search->skipped.items[place - 1] = false;
    search->skipped.items[place] = true;

    GRAPH_TRY(graph_sample_expand(sample, way_at(search, place - 2) + 1, &search->steps));
    for (const uint64_t *step = search->steps.items; step < search->steps.items + search->steps.count; step += stride) {
        bool closes = false;
        if (step[0] == strong)
            GRAPH_TRY(has_step(search, step + 1, last, &closes));
        if (closes) {
            memcpy(way_at(search, place - 1), step, stride * sizeof *step);
            return GRAPH_OK;
        }
    }
    return graph_fail(sample->context, GRAPH_BAD_INPUT, "internal error: a step that commutes closes no diamond");
}

/* A fixpoint formula may ask for a strong step right after the one before it. */
static bool is_urgent(const struct search *search, size_t place)
{
    const struct graph_inquiry *inquiry = search->sample.inquiry;
    return inquiry->property->logic != GRAPH_LOGIC_LTL &&
           inquiry->needs->strong[graph_pair_low(*way_at(search, place))];
}

/* Adds one step of `*state`, unless `index` is GRAPH_NONE, and then those that lead on to a node. No step goes back
 * past the place `fixed`. */
static enum graph_status extend_way(struct search *search, uint32_t *state, uint32_t index, size_t fixed)
{
    struct graph_sample *sample = &search->sample;
    size_t stride = sample->stepper.words + 1;
    for (; index != GRAPH_NONE; index = search->records.items[*state].step) {
        bool skipped = search->records.items[*state].step != GRAPH_NONE;
        GRAPH_TRY(graph_sample_expand(sample, graph_states_vector(&sample->states, *state), &sample->steps));

        const uint64_t *step = sample->steps.items + index * stride;
        *state = graph_states_find(&sample->states, step + 1, graph_states_hash(&sample->states, step + 1));
        GRAPH_TRY(graph_words_append(sample->context, &search->way, step, stride));
        GRAPH_TRY(GRAPH_PUSH(sample->context, search->skipped, skipped));
        for (size_t place = search->skipped.count - 1;
             place > fixed + 1 && search->skipped.items[place - 1] && is_urgent(search, place); place--)
            GRAPH_TRY(swap_back(search, place));
    }
    return GRAPH_OK;
}

/* `*knot` is the place at which the cycle starts, if there is one. */
static enum graph_status find_way(struct search *search, size_t *knot)
{
    struct graph_sample *sample = &search->sample;
    const struct graph_run *run = &search->fragment.run;
    uint32_t state = 0;
    GRAPH_TRY(GRAPH_PUSH(sample->context, search->skipped, false));
    GRAPH_TRY(GRAPH_PUSH(sample->context, search->way, 0));
    GRAPH_TRY(graph_words_append(sample->context, &search->way, graph_states_vector(&sample->states, 0),
                                 sample->stepper.words));
    GRAPH_TRY(extend_way(search, &state, search->records.items[0].step, 0));
    for (size_t i = 0; i < run->transitions.count; i++) {
        uint32_t first = search->fragment.lts->offsets[search->records.items[state].node];
        if (run->ending == GRAPH_ENDS_IN_CYCLE && i == run->cycle)
            *knot = search->skipped.count - 1;
        GRAPH_TRY(extend_way(search, &state, run->transitions.items[i] - first, *knot));
    }
    return GRAPH_OK;
}

/* A cycle whose first step cannot be taken in time is left out, and the run is partial. */
static enum graph_status spell(struct search *search, struct graph_finding *finding)
{
    struct graph_sample *sample = &search->sample;
    struct graph_trace *trace = &finding->run;
    size_t knot = 0;
    GRAPH_TRY(find_way(search, &knot));

    const bool *skipped = search->skipped.items;
    size_t last = search->skipped.count - 1;
    trace->ending = search->fragment.run.ending;
    trace->cycle = knot;
    if (trace->ending == GRAPH_ENDS_IN_CYCLE && is_urgent(search, knot + 1) && (skipped[knot] || skipped[last])) {
        *trace = (struct graph_trace){.ending = GRAPH_ENDS_OPEN};
        finding->partial = true;
        last = knot;
    }
    while (trace->ending == GRAPH_ENDS_OPEN && skipped[last])
        last--;

    for (size_t place = 1; place <= last; place++)
        GRAPH_TRY(graph_trace_add_successor(sample->context, trace, &sample->stepper, way_at(search, place - 1) + 1,
                                            way_at(search, place)));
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
    return finding->has_run ? spell(search, finding) : GRAPH_OK;
}

enum graph_status graph_search_confluence(struct graph_context *context, const struct graph_inquiry *inquiry,
                                          struct graph_finding *finding)
{
    if (inquiry->needs->strong[GRAPH_TAU])
        return graph_give_up(context, finding, "the formula counts hidden steps");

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
    graph_free(search.way.items);
    graph_free(search.skipped.items);
    return status;
}
