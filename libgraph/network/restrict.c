/* A breadth-first search of the whole product, which records only what it looks like to the kept components. */
#include "network/restrict.h"

#include "network/states.h"
#include "network/successors.h"

#define POLL_STATES 4096

struct search {
    struct graph_context *context;
    struct graph_restriction *restriction;
    struct graph_stepper stepper;
    struct graph_states states;
    struct graph_numbers shadows; /* by state: that of the result */
    struct graph_states tuples;   /* the states of the result, if several components are kept */
    struct graph_states taken;    /* its transitions: graph_pair(source, target), and the label */
    struct graph_words steps;
    uint64_t *scratch;   /* one state */
    uint64_t *kept_bits; /* of a state */
    bool *shown;         /* by rule of the stepper: a kept component moves */
    struct graph_transition *transitions;
};

static enum graph_status visit(struct search *search, const uint64_t *state, uint32_t *shadow)
{
    uint32_t number = 0;
    GRAPH_TRY(graph_states_intern(search->context, &search->states, state, &number));
    if (number < search->shadows.count) {
        *shadow = search->shadows.items[number];
        return GRAPH_OK;
    }

    *shadow = graph_stepper_local(&search->stepper, state, 0);
    if (search->restriction->kept > 1) {
        for (size_t i = 0; i < search->stepper.words; i++)
            search->scratch[i] = state[i] & search->kept_bits[i];
        GRAPH_TRY(graph_states_intern(search->context, &search->tuples, search->scratch, shadow));
    }
    return GRAPH_PUSH(search->context, search->shadows, *shadow);
}

static enum graph_status expand(struct search *search, uint32_t state)
{
    search->steps.count = 0;
    GRAPH_TRY(graph_successors(search->context, &search->stepper, graph_states_vector(&search->states, state),
                               &search->steps));

    search->restriction->work++;
    for (size_t i = 0; i < search->steps.count; i += search->stepper.words + 1) {
        const uint64_t *step = search->steps.items + i;
        uint32_t target = 0;
        GRAPH_TRY(visit(search, step + 1, &target));
        search->restriction->work++;
        if (!search->shown[graph_pair_high(step[0])])
            continue;

        uint64_t transition[] = {graph_pair(search->shadows.items[state], target), graph_pair_low(step[0])};
        GRAPH_TRY(graph_states_intern(search->context, &search->taken, transition, &target));
    }
    return GRAPH_OK;
}

static enum graph_status prepare(struct search *search, const struct graph_network *network)
{
    const struct graph_stepper *stepper = &search->stepper;
    uint32_t kept = search->restriction->kept;
    GRAPH_TRY(graph_stepper_init(search->context, network, &search->stepper));
    search->states.words = search->tuples.words = stepper->words;
    search->taken.words = 2;

    GRAPH_TRY(GRAPH_NEW(search->context, search->scratch, stepper->words));
    GRAPH_TRY(GRAPH_NEW(search->context, search->kept_bits, stepper->words));
    for (const struct graph_field *field = stepper->fields; field < stepper->fields + kept; field++)
        search->kept_bits[field->word] |= field->mask << field->shift;

    size_t count = network->rules.count + network->components.count;
    GRAPH_TRY(GRAPH_NEW(search->context, search->shown, count));
    for (uint32_t rule = 0; rule < count; rule++)
        for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++)
            search->shown[rule] |= graph_rule_move(stepper, rule, i).component < kept;
    return GRAPH_OK;
}

static enum graph_status collect(struct search *search, struct graph_lts **result)
{
    GRAPH_TRY(GRAPH_NEW(search->context, search->transitions, search->taken.count));
    for (uint32_t i = 0; i < search->taken.count; i++) {
        const uint64_t *words = graph_states_vector(&search->taken, i);
        search->transitions[i] =
            (struct graph_transition){graph_pair_high(words[0]), (uint32_t)words[1], graph_pair_low(words[0])};
    }

    bool several = search->restriction->kept > 1;
    uint32_t count = several ? search->tuples.count : search->stepper.fields[0].lts->state_count;
    GRAPH_TRY(graph_lts_from_transitions(search->context, count, search->restriction->label_count, search->transitions,
                                         search->taken.count, result));
    (*result)->initial = search->shadows.items[0];
    (*result)->reachable = several;
    return graph_lts_sort(search->context, *result);
}

static enum graph_status run(struct search *search, const struct graph_network *network, struct graph_lts **result)
{
    struct graph_restriction *restriction = search->restriction;
    uint32_t shadow = 0;
    GRAPH_TRY(prepare(search, network));
    graph_stepper_initial(&search->stepper, search->scratch);
    GRAPH_TRY(visit(search, search->scratch, &shadow));

    for (uint32_t state = 0; state < search->states.count; state++) {
        GRAPH_TRY(expand(search, state));
        if (restriction->work > restriction->cap) {
            restriction->work = restriction->cap + 1;
            return GRAPH_OK;
        }
        if (state % POLL_STATES == 0)
            GRAPH_TRY(graph_poll(search->context, "restricting, states", search->states.count));
    }
    return collect(search, result);
}

enum graph_status graph_semi_compose(struct graph_context *context, const struct graph_network *network,
                                     struct graph_restriction *restriction, struct graph_lts **result)
{
    struct search search = {.context = context, .restriction = restriction};
    struct graph_lts *lts = NULL;
    restriction->work = 0;
    enum graph_status status = run(&search, network, &lts);
    if (status == GRAPH_OK)
        *result = lts;
    else
        graph_lts_free(lts);

    graph_stepper_release(&search.stepper);
    graph_states_release(&search.states);
    graph_states_release(&search.tuples);
    graph_states_release(&search.taken);
    GRAPH_FREE_ALL(search.shadows.items, search.steps.items, search.scratch, search.kept_bits, search.shown,
                   search.transitions);
    return status;
}
