/* One search in breadth finds the runs to all the nearby findings that end in a transition. A claim for each would cost
 * a pass over the components each. */
#include "audit/findings.h"

#include "network/states.h"
#include "network/trace.h"
#include "network/users.h"

#define LEAST_WORK ((uint64_t)1 << 18) /* in words of successors; and this much for each transition of a component: */
#define WORK_PER_TRANSITION 4
#define POLL_PERIOD 4096

struct seeker {
    struct graph_context *context;
    struct graph_findings *findings;
    struct graph_stepper stepper;
    struct graph_states states;
    struct graph_words ways; /* by state: graph_pair(the one before, the place of the step among its successors) */
    struct graph_words steps;
    struct graph_words path;
    struct graph_words scratch;
    uint32_t **marks; /* by component, unless it has none, then transition: 1 + the finding that it leads to */
    size_t left;      /* findings without a run */
};

/* `wanted` is by mode. A conflict's transition is marked already. */
static void mark_entrances(const struct graph_terms *terms, const uint32_t *wanted, uint32_t *marks)
{
    for (uint32_t i = 0; i < terms->lts->transition_count; i++)
        if (!marks[i])
            marks[i] = wanted[graph_mode_of(terms, terms->lts->targets[i])];
}

static enum graph_status mark(struct seeker *seeker, const size_t *indices, size_t count)
{
    const struct graph_findings *findings = seeker->findings;
    for (size_t i = 0; i < count; i++) {
        const struct graph_fault *fault = &findings->audit->faults.items[indices[i]];
        if (fault->evidence || (fault->kind != GRAPH_CONFLICT && fault->kind != GRAPH_STATE_DEADLOCK))
            continue;

        const struct graph_terms *terms = &findings->terms[fault->component];
        size_t transitions = terms->lts->transition_count;
        uint32_t **marks = &seeker->marks[fault->component];
        if (!*marks)
            GRAPH_TRY(GRAPH_NEW(seeker->context, *marks, transitions + terms->mode_count));
        (*marks)[(fault->kind == GRAPH_CONFLICT ? 0 : transitions) + findings->anchors.items[indices[i]]] =
            (uint32_t)indices[i] + 1;
        seeker->left++;
    }

    for (size_t i = 0; i < findings->facts->network->components.count; i++)
        if (seeker->marks[i])
            mark_entrances(&findings->terms[i], seeker->marks[i] + findings->terms[i].lts->transition_count,
                           seeker->marks[i]);
    return GRAPH_OK;
}

static enum graph_status retrace(struct seeker *seeker, uint64_t way, struct graph_trace *trace)
{
    seeker->path.count = 0;
    GRAPH_TRY(GRAPH_PUSH(seeker->context, seeker->path, way));
    while (graph_pair_high(way) != 0) {
        way = seeker->ways.items[graph_pair_high(way)];
        GRAPH_TRY(GRAPH_PUSH(seeker->context, seeker->path, way));
    }

    for (size_t i = seeker->path.count; i-- > 0;) {
        const uint64_t *state = graph_states_vector(&seeker->states, graph_pair_high(seeker->path.items[i]));
        seeker->scratch.count = 0;
        GRAPH_TRY(graph_successors(seeker->context, &seeker->stepper, state, &seeker->scratch));
        const uint64_t *step = seeker->scratch.items + graph_pair_low(seeker->path.items[i]);
        GRAPH_TRY(graph_trace_add_successor(seeker->context, trace, &seeker->stepper, state, step));
    }
    return GRAPH_OK;
}

static enum graph_status give_run(struct seeker *seeker, uint64_t way, struct graph_fault *fault)
{
    struct graph_evidence *evidence = NULL;
    GRAPH_TRY(GRAPH_NEW(seeker->context, evidence, 1));
    enum graph_status status = retrace(seeker, way, &evidence->trace);
    if (status == GRAPH_OK)
        fault->evidence = evidence;
    else
        graph_evidence_free(evidence);
    seeker->left--;
    return status;
}

static enum graph_status take(struct seeker *seeker, uint32_t from, uint32_t place)
{
    const struct graph_stepper *stepper = &seeker->stepper;
    const uint64_t *step = seeker->steps.items + place;
    for (uint32_t i = 0; i < graph_rule_width(stepper, graph_pair_high(step[0])); i++) {
        struct graph_move move = graph_rule_move(stepper, graph_pair_high(step[0]), i);
        const uint32_t *marks = seeker->marks[move.component];
        const uint64_t *state = graph_states_vector(&seeker->states, from);
        uint32_t mark = marks ? marks[graph_transition_made(seeker->findings->facts, stepper, state, step, move)] : 0;
        if (mark && !seeker->findings->audit->faults.items[mark - 1].evidence)
            GRAPH_TRY(give_run(seeker, graph_pair(from, place), &seeker->findings->audit->faults.items[mark - 1]));
    }

    uint32_t target = 0;
    GRAPH_TRY(graph_states_intern(seeker->context, &seeker->states, step + 1, &target));
    return target < seeker->ways.count ? GRAPH_OK : GRAPH_PUSH(seeker->context, seeker->ways, graph_pair(from, place));
}

static enum graph_status search(struct seeker *seeker)
{
    const struct graph_network *network = seeker->findings->facts->network;
    uint64_t budget = LEAST_WORK;
    for (size_t i = 0; i < network->components.count; i++)
        budget += (uint64_t)WORK_PER_TRANSITION * network->components.items[i].lts->transition_count;

    GRAPH_TRY(graph_stepper_init(seeker->context, network, &seeker->stepper));
    size_t words = seeker->states.words = seeker->stepper.words;
    GRAPH_TRY(GRAPH_RESERVE(seeker->context, seeker->steps, words));
    uint32_t initial = 0;
    graph_stepper_initial(&seeker->stepper, seeker->steps.items);
    GRAPH_TRY(graph_states_intern(seeker->context, &seeker->states, seeker->steps.items, &initial));
    GRAPH_TRY(GRAPH_PUSH(seeker->context, seeker->ways, 0));

    uint64_t work = 0;
    for (uint32_t from = 0; from < seeker->states.count && seeker->left > 0 && work < budget; from++) {
        if (from % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(seeker->context, "tracing, states", from));
        seeker->steps.count = 0;
        GRAPH_TRY(graph_successors(seeker->context, &seeker->stepper, graph_states_vector(&seeker->states, from),
                                   &seeker->steps));
        work += seeker->steps.count;
        for (size_t place = 0; place < seeker->steps.count && place < GRAPH_NONE; place += words + 1)
            GRAPH_TRY(take(seeker, from, (uint32_t)place));
    }
    return GRAPH_OK;
}

enum graph_status graph_trace_nearest(struct graph_context *context, struct graph_findings *findings,
                                      const size_t *indices, size_t count)
{
    size_t components = findings->facts->network->components.count;
    struct seeker seeker = {.context = context, .findings = findings};
    GRAPH_TRY(GRAPH_NEW(context, seeker.marks, components));
    enum graph_status status = mark(&seeker, indices, count);
    if (status == GRAPH_OK && seeker.left > 0)
        status = search(&seeker);

    for (size_t i = 0; i < components; i++)
        graph_free(seeker.marks[i]);
    GRAPH_FREE_ALL((void *)seeker.marks, seeker.ways.items, seeker.steps.items, seeker.path.items,
                   seeker.scratch.items);
    graph_states_release(&seeker.states);
    graph_stepper_release(&seeker.stepper);
    return status;
}
