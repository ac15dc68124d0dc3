/* The verdict is the value of the formula in the initial state.
 *
 * For a run, a guide goes down the formula and along the network, always to where the verdict has its reason. In a
 * fixpoint that must come to an end, each round takes it to an earlier approximation. The states that it meets are a
 * sample, and the run is what the sample shows by itself, so a poor guide can only lose the run. */
#include "symbolic/decide.h"

#include "search/sample.h"
#include "symbolic/meaning.h"

#include <assert.h>

#define MOST_GUIDED_STEPS 100000
#define RUN_BUDGET_FACTOR 4
#define LEAST_RUN_BUDGET (1U << 24)

struct verdict {
    struct graph_context *context;
    const struct graph_inquiry *inquiry;
    struct graph_diagram_job job;
    struct graph_sample sample;
    struct graph_interpreter interpreter;
    enum graph_verdict value;

    /* The guide. */
    uint32_t state;               /* of the sample */
    struct graph_numbers *rounds; /* by node: the approximations of a fixpoint */
    uint32_t *heights;            /* by node: how far it looks */
    struct graph_interner met;    /* pairs of a state and a fixpoint */
};

static bool contains(const struct verdict *verdict, uint32_t set, const uint64_t *state)
{
    const struct graph_space *space = &verdict->interpreter.space;
    for (const struct graph_floor *floor = space->floors; set > GRAPH_FULL; floor++)
        set = graph_child(space->diagrams, set, graph_stepper_local(&verdict->sample.stepper, state, floor->component));
    return set == GRAPH_FULL;
}

static const uint64_t *here(const struct verdict *verdict)
{
    return graph_states_vector(&verdict->sample.states, verdict->state);
}

static bool agrees(const struct verdict *verdict, uint32_t set, const uint64_t *state)
{
    return contains(verdict, set, state) == (verdict->value == GRAPH_TRUE);
}

static bool node_agrees(struct verdict *verdict, uint32_t node, const uint64_t *state)
{
    return agrees(verdict, graph_interpret(&verdict->interpreter, node), state);
}

static void must(const struct verdict *verdict, enum graph_status status)
{
    graph_diagrams_must(verdict->interpreter.space.diagrams, status);
}

/* Each of these gives the node to go on with, which is NODE_TRUE at the end. */

/* Where either operand would do it takes the nearer reason, and where it needs both, the one that needs a run. */
static uint32_t pass_junction(struct verdict *verdict, const struct graph_node *node)
{
    bool left_is_near = verdict->heights[node->left] <= verdict->heights[node->right];
    uint32_t near = left_is_near ? node->left : node->right;
    uint32_t far = left_is_near ? node->right : node->left;
    bool chooses = (node->kind == NODE_OR) == (verdict->value == GRAPH_TRUE);
    return chooses && node_agrees(verdict, near, here(verdict)) ? near : far;
}

static uint32_t pass_modality(struct verdict *verdict, const struct graph_node *node)
{
    struct graph_sample *sample = &verdict->sample;
    must(verdict, graph_sample_expand(sample, here(verdict), &sample->steps));
    for (size_t i = 0; i < sample->steps.count; i += sample->stepper.words + 1) {
        const uint64_t *step = sample->steps.items + i;
        if (graph_satisfies(&sample->alphabet, graph_sample_letter(sample, step), node->action) &&
            node_agrees(verdict, node->left, step + 1)) {
            must(verdict, graph_sample_add(sample, step + 1, &verdict->state));
            return node->left;
        }
    }
    return NODE_TRUE;
}

/* Lists the approximations before the first that agrees here. */
static void approximate(struct verdict *verdict, uint32_t fixpoint)
{
    struct graph_interpreter *interpreter = &verdict->interpreter;
    uint32_t set = verdict->value == GRAPH_TRUE ? GRAPH_EMPTY : interpreter->reachable;
    while (!agrees(verdict, set, here(verdict))) {
        must(verdict, GRAPH_PUSH(verdict->context, verdict->rounds[fixpoint], set));
        graph_bind(interpreter, fixpoint, set);
        set = graph_interpret(interpreter, interpreter->formula->nodes.items[fixpoint].left);
    }
}

static uint32_t pass_fixpoint(struct verdict *verdict, uint32_t fixpoint)
{
    struct graph_interpreter *interpreter = &verdict->interpreter;
    const struct graph_node *nodes = interpreter->formula->nodes.items;
    uint32_t known = graph_interner_count(&verdict->met);
    uint32_t number = 0;
    must(verdict, graph_intern(verdict->context, &verdict->met, (uint32_t[]){verdict->state, fixpoint},
                               2 * sizeof(uint32_t), &number));
    if (number < known)
        return NODE_TRUE;

    /* The fixpoints inside it start anew. */
    uint32_t depth = interpreter->meanings[fixpoint].depth;
    for (uint32_t inner = 0; depth && interpreter->depth > depth; inner++) {
        if (interpreter->meanings[inner].depth > depth) {
            graph_unbind(interpreter, inner);
            verdict->rounds[inner].count = 0;
        }
    }

    /* A node of the body may also stand outside, where the fixpoint has its last value. */
    for (uint32_t node = fixpoint; !depth && node < interpreter->formula->nodes.count; node++)
        if (!graph_is_fixpoint(&nodes[node]))
            interpreter->meanings[node].epoch = 0;

    struct graph_numbers *rounds = &verdict->rounds[fixpoint];
    if ((nodes[fixpoint].kind == NODE_LEAST) != (verdict->value == GRAPH_TRUE)) {
        if (!depth)
            graph_bind(interpreter, fixpoint, graph_interpret(interpreter, fixpoint));
    } else if (!depth) {
        approximate(verdict, fixpoint);
    } else {
        while (agrees(verdict, rounds->items[rounds->count - 1], here(verdict)))
            rounds->count--;
        graph_bind(interpreter, fixpoint, rounds->items[rounds->count - 1]);
    }
    return nodes[fixpoint].left;
}

static void guide(struct verdict *verdict)
{
    const struct graph_formula *formula = verdict->interpreter.formula;
    const struct graph_node *nodes = formula->nodes.items;
    uint32_t *heights =
        graph_diagrams_allocate(verdict->interpreter.space.diagrams, formula->nodes.count, sizeof *heights);
    for (uint32_t node = NODE_FALSE + 1; node < formula->nodes.count; node++) {
        uint32_t left = graph_is_fixpoint(&nodes[node]) ? GRAPH_MAX_DEPTH : heights[nodes[node].left];
        uint32_t right = heights[nodes[node].right];
        heights[node] = (left > right ? left : right) + graph_is_modality(&nodes[node]);
    }
    verdict->heights = heights;
    must(verdict, GRAPH_NEW(verdict->context, verdict->rounds, formula->nodes.count));

    for (uint32_t node = formula->root; node > NODE_FALSE && verdict->sample.states.count < MOST_GUIDED_STEPS;) {
        if (graph_is_fixpoint(&nodes[node]))
            node = pass_fixpoint(verdict, node);
        else
            node = (graph_is_junction(&nodes[node]) ? pass_junction : pass_modality)(verdict, &nodes[node]);
    }
}

static void decide(struct graph_diagrams *diagrams, void *data)
{
    struct verdict *verdict = data;
    struct graph_interpreter *interpreter = &verdict->interpreter;
    graph_space_init(diagrams, verdict->inquiry->network, &interpreter->space);
    graph_interpreter_init(interpreter);
    uint32_t holds = graph_interpret(interpreter, interpreter->formula->root);
    verdict->value = contains(verdict, holds, here(verdict)) ? GRAPH_TRUE : GRAPH_FALSE;

    if (verdict->job.budget < UINT64_MAX / RUN_BUDGET_FACTOR - LEAST_RUN_BUDGET)
        verdict->job.budget = verdict->job.budget * RUN_BUDGET_FACTOR + LEAST_RUN_BUDGET;
    if (verdict->inquiry->wants_run)
        guide(verdict);
}

static enum graph_status find(struct verdict *verdict, struct graph_finding *finding)
{
    GRAPH_TRY(graph_sample_init(&verdict->sample));
    enum graph_status status = graph_diagrams_run(verdict->context, &verdict->job);
    finding->states = verdict->job.nodes;
    finding->remark = graph_format(verdict->context, "nodes of decision diagrams");
    if (verdict->value == GRAPH_UNKNOWN)
        return status;

    /* The lack of a run takes no verdict away. */
    if (status == GRAPH_OK && verdict->inquiry->wants_run)
        status = graph_sample_decide(&verdict->sample, finding);
    assert(finding->verdict == GRAPH_UNKNOWN || finding->verdict == verdict->value);
    finding->has_run &= status == GRAPH_OK;
    finding->verdict = verdict->value;
    return status == GRAPH_CANCELLED ? status : GRAPH_OK;
}

enum graph_status graph_decide_symbolically(struct graph_context *context, const struct graph_inquiry *inquiry,
                                            struct graph_finding *finding)
{
    if (inquiry->property->logic == GRAPH_LOGIC_LTL)
        return graph_give_up(context, finding, "decision diagrams do not decide LTL");

    const struct graph_formula *formula = inquiry->property->formula;
    struct verdict verdict = {
        .context = context,
        .inquiry = inquiry,
        .job = {.run = decide,
                .data = &verdict,
                .levels = inquiry->network->components.count,
                .budget = inquiry->budget ? inquiry->budget : 1},
        .sample = {.context = context, .inquiry = inquiry},
        .interpreter = {.formula = formula,
                        .alphabet = &verdict.sample.alphabet,
                        .label_count = graph_labels_count(inquiry->labels)},
    };
    enum graph_status status = find(&verdict, finding);

    for (size_t node = 0; verdict.rounds && node < formula->nodes.count; node++)
        graph_free(verdict.rounds[node].items);
    graph_free(verdict.rounds);
    graph_interner_release(&verdict.met);
    graph_sample_release(&verdict.sample);
    return status;
}
