/* Replaying a sequence is a search among nodes: pairs of a state and a place in the sequence.
 *
 * The nodes that wait form a stack of queues. A step of the sequence opens a queue on top, and a step that it leaves
 * out joins the present one. So the search goes deep along the sequence, and wide among internal steps.
 * A lasso is possible if a cycle of nodes passes its end; that is looked for each time the graph has doubled. */
#include "graph/simulate.h"

#include "lts/labels.h"
#include "network/simulate_ways.h"
#include "network/states.h"
#include "network/trace.h"

#include <assert.h>

#define POLL_NODES 256

struct queue {
    uint32_t head; /* GRAPH_NONE if it is empty */
    uint32_t tail;
};

struct search {
    struct graph_context *context;
    const struct graph_labels *labels; /* of the sequence */
    const uint32_t *word;
    struct graph_sequence sequence;
    struct graph_stepper stepper;
    struct graph_states nodes; /* the place, then the state */
    struct graph_numbers next; /* by node: the one after it in its queue */
    GRAPH_VECTOR(struct queue) queues;
    GRAPH_VECTOR(struct graph_transition) edges;
    struct graph_ways ways;
    struct graph_numbers way;
    struct graph_replay result;

    /* Of the node in hand: */
    struct graph_words steps;
    size_t place;
    uint32_t wanted; /* the label at its place, as the network numbers it; GRAPH_NONE if there is none */
};

static size_t place_of(const struct search *search, uint32_t node)
{
    return graph_states_vector(&search->nodes, node)[0];
}

static const uint64_t *state_of(const struct search *search, uint32_t node)
{
    return graph_states_vector(&search->nodes, node) + 1;
}

static bool is_lasso(const struct search *search)
{
    return search->sequence.ending == GRAPH_ENDS_IN_CYCLE;
}

static size_t next_place(const struct search *search)
{
    return is_lasso(search) && search->place + 1 == search->sequence.count ? search->sequence.cycle : search->place + 1;
}

static enum graph_status take_in_hand(struct search *search, uint32_t node)
{
    search->place = place_of(search, node);
    search->wanted = search->place < search->sequence.count ? search->word[search->place] : GRAPH_NONE;
    if (search->wanted != GRAPH_NONE && search->wanted != GRAPH_TAU)
        search->wanted = graph_labels_translate(search->stepper.network->labels, search->labels, search->wanted);

    search->steps.count = 0;
    return graph_successors(search->context, &search->stepper, state_of(search, node), &search->steps);
}

/* As graph_trace_label. */
static const char *real_label(const struct search *search, const uint64_t *step)
{
    const struct graph_network *network = search->stepper.network;
    const struct graph_rule *rule = &search->stepper.led[graph_pair_high(step[0])];
    if (rule->result != GRAPH_TAU)
        return graph_labels_text(network->labels, rule->result);
    if (rule->count == 0)
        return NULL;

    const struct graph_move *move = &network->moves.items[rule->first];
    return graph_labels_text(network->components.items[move->component].lts->labels, move->label);
}

static bool advances(const struct search *search, const uint64_t *step)
{
    if (graph_pair_low(step[0]) == search->wanted)
        return true;
    if (graph_pair_low(step[0]) != GRAPH_TAU || search->place == search->sequence.count)
        return false;

    const char *text = real_label(search, step);
    return text && strcmp(text, graph_labels_text(search->labels, search->word[search->place])) == 0;
}

static bool stays(const struct search *search, const uint64_t *step)
{
    return search->result.loose && graph_pair_low(step[0]) == GRAPH_TAU;
}

/* Finds or adds a node. A new one joins the queue on top. */
static enum graph_status arrive(struct search *search, const uint64_t *vector, uint32_t *node)
{
    GRAPH_TRY(graph_states_intern(search->context, &search->nodes, vector, node));
    if (*node < search->next.count)
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_PUSH(search->context, search->next, GRAPH_NONE));
    struct queue *queue = &search->queues.items[search->queues.count - 1];
    *(queue->head == GRAPH_NONE ? &queue->head : &search->next.items[queue->tail]) = *node;
    queue->tail = *node;
    return GRAPH_OK;
}

static enum graph_status follow(struct search *search, uint32_t node, uint32_t kind)
{
    for (size_t i = 0; i < search->steps.count; i += search->nodes.words) {
        uint64_t *step = search->steps.items + i;
        if (!(kind == GRAPH_EDGE_STAYS ? stays(search, step) : advances(search, step)))
            continue;

        /* With a place for its first word, a step is a node. */
        uint64_t rule = step[0];
        uint32_t known = search->nodes.count;
        uint32_t target = 0;
        step[0] = kind == GRAPH_EDGE_STAYS ? search->place : next_place(search);
        GRAPH_TRY(arrive(search, step, &target));
        step[0] = rule;
        if (target == known || is_lasso(search))
            GRAPH_TRY(GRAPH_PUSH(search->context, search->edges, (struct graph_transition){node, kind, target}));
    }
    return GRAPH_OK;
}

static enum graph_status open_queue(struct search *search)
{
    return GRAPH_PUSH(search->context, search->queues, (struct queue){GRAPH_NONE, GRAPH_NONE});
}

/* The next node that waits, or GRAPH_NONE. Its queue stays on top. */
static uint32_t dequeue(struct search *search)
{
    for (; search->queues.count > 0; search->queues.count--) {
        struct queue *queue = &search->queues.items[search->queues.count - 1];
        uint32_t node = queue->head;
        if (node != GRAPH_NONE) {
            queue->head = search->next.items[node];
            return node;
        }
    }
    return GRAPH_NONE;
}

/* Makes the trace from the way, which starts after node 0. */
static enum graph_status trace_way(struct search *search)
{
    struct graph_trace *trace = &search->result.trace;
    size_t size = search->stepper.words * sizeof(uint64_t);
    uint32_t node = 0;

    for (size_t i = 0; i < search->way.count; node = search->way.items[i++]) {
        uint32_t target = search->way.items[i];
        if (i % POLL_NODES == 0)
            GRAPH_TRY(graph_poll(search->context, NULL, 0));
        GRAPH_TRY(take_in_hand(search, node));

        /* In a cycle of one step both kinds of edge keep the place, and the one that advances is needed. */
        const uint64_t *chosen = NULL;
        for (size_t j = search->steps.count; j > 0;) {
            const uint64_t *step = search->steps.items + (j -= search->nodes.words);
            if (memcmp(step + 1, state_of(search, target), size) != 0)
                continue;
            if ((place_of(search, target) == next_place(search) && advances(search, step)) ||
                (place_of(search, target) == search->place && stays(search, step) && !chosen))
                chosen = step;
        }
        assert(chosen);
        GRAPH_TRY(graph_trace_add_step(search->context, trace, graph_pair_low(chosen[0])));
        GRAPH_TRY(
            graph_trace_add_moves(search->context, trace, &search->stepper, state_of(search, node), chosen, NULL));
    }
    return GRAPH_OK;
}

static enum graph_status analyse(struct search *search)
{
    return graph_ways_analyse(search->context, &search->ways, search->nodes.count, search->edges.items,
                              search->edges.count);
}

static enum graph_status trace_path(struct search *search, uint32_t goal)
{
    GRAPH_TRY(graph_ways_connect(search->context, &search->ways, 0, goal, true, &search->way));
    GRAPH_TRY(trace_way(search));
    GRAPH_TRY(take_in_hand(search, goal));
    search->result.trace.ending = search->steps.count ? GRAPH_ENDS_OPEN : GRAPH_ENDS_STUCK;
    return GRAPH_OK;
}

static enum graph_status look_for_lasso(struct search *search)
{
    GRAPH_TRY(analyse(search));
    for (size_t i = 0; i < search->edges.count; i++) {
        struct graph_transition edge = search->edges.items[i];
        if (edge.label != GRAPH_EDGE_ADVANCES || place_of(search, edge.target) != search->sequence.cycle ||
            search->ways.component[edge.source] != search->ways.component[edge.target])
            continue;

        search->result.possible = true;
        search->result.trace.ending = GRAPH_ENDS_IN_CYCLE;
        GRAPH_TRY(graph_ways_connect(search->context, &search->ways, 0, edge.target, false, &search->way));
        search->result.trace.cycle = search->way.count;
        GRAPH_TRY(graph_ways_connect(search->context, &search->ways, edge.target, edge.source, false, &search->way));
        GRAPH_TRY(GRAPH_PUSH(search->context, search->way, edge.target));
        return trace_way(search);
    }
    return GRAPH_OK;
}

static enum graph_status explore(struct search *search)
{
    size_t next_look = search->sequence.count;
    for (uint32_t node, visited = 0; !search->result.possible && (node = dequeue(search)) != GRAPH_NONE; visited++) {
        if (visited % POLL_NODES == 0)
            GRAPH_TRY(graph_poll(search->context, "states", visited));
        GRAPH_TRY(take_in_hand(search, node));

        if (search->place == search->sequence.count &&
            (search->sequence.ending == GRAPH_ENDS_OPEN || search->steps.count == 0)) {
            search->result.possible = true;
            GRAPH_TRY(analyse(search));
            return trace_path(search, node);
        }

        GRAPH_TRY(follow(search, node, GRAPH_EDGE_STAYS));
        GRAPH_TRY(open_queue(search));
        GRAPH_TRY(follow(search, node, GRAPH_EDGE_ADVANCES));
        if (is_lasso(search) && search->edges.count >= next_look) {
            next_look = 2 * search->edges.count;
            GRAPH_TRY(look_for_lasso(search));
        }
    }

    if (search->result.possible)
        return GRAPH_OK;
    return is_lasso(search) ? look_for_lasso(search) : analyse(search);
}

static enum graph_status note_offers(struct search *search, uint32_t node, bool hidden)
{
    GRAPH_TRY(graph_poll(search->context, NULL, 0));
    GRAPH_TRY(take_in_hand(search, node));
    for (size_t i = 0; i < search->steps.count; i += search->nodes.words) {
        if (hidden != (graph_pair_low(search->steps.items[i]) == GRAPH_TAU))
            continue;

        const char *text = real_label(search, search->steps.items + i);
        uint32_t label = 0;
        if (text)
            GRAPH_TRY(graph_labels_intern(search->context, search->result.offered, text, strlen(text), &label));
        else
            search->result.offers_internal = !search->result.loose;
    }
    return GRAPH_OK;
}

/* All nodes have been visited and analysed. */
static enum graph_status explain(struct search *search)
{
    const uint32_t *depth = search->ways.depth;
    uint32_t deepest = 0;
    for (uint32_t node = 0; node < search->nodes.count; node++)
        deepest = depth[node] > depth[deepest] ? node : deepest;
    search->result.matched = depth[deepest];

    GRAPH_TRY(graph_labels_new(search->context, &search->result.offered));
    for (int hidden = 0; hidden < 2; hidden++)
        for (uint32_t node = 0; node < search->nodes.count; node++)
            if (depth[node] == depth[deepest])
                GRAPH_TRY(note_offers(search, node, hidden));
    return trace_path(search, deepest);
}

static enum graph_status run(struct search *search, const struct graph_network *network)
{
    GRAPH_TRY(graph_stepper_init(search->context, network, &search->stepper));
    search->nodes.words = search->stepper.words + 1;

    uint32_t root = 0;
    GRAPH_TRY(GRAPH_RESERVE(search->context, search->steps, search->nodes.words));
    search->steps.items[0] = 0;
    graph_stepper_initial(&search->stepper, search->steps.items + 1);
    GRAPH_TRY(open_queue(search));
    GRAPH_TRY(arrive(search, search->steps.items, &root));

    GRAPH_TRY(explore(search));
    if (!search->result.possible)
        GRAPH_TRY(explain(search));
    return graph_trace_verify(search->context, network, &search->result.trace);
}

static enum graph_status run_and_release(struct search search, const struct graph_network *network,
                                         struct graph_replay *result)
{
    enum graph_status status = run(&search, network);
    if (status == GRAPH_OK)
        *result = search.result;
    else
        graph_replay_release(&search.result);

    graph_stepper_release(&search.stepper);
    graph_states_release(&search.nodes);
    graph_ways_release(&search.ways);
    GRAPH_FREE_ALL(search.next.items, search.queues.items, search.edges.items, search.way.items, search.steps.items);
    return status;
}

enum graph_status graph_replay(struct graph_context *context, const struct graph_network *network,
                               const struct graph_sequences *sequences, size_t index, bool exact,
                               struct graph_replay *result)
{
    struct search search = {.context = context, .labels = sequences->labels, .sequence = sequences->list.items[index]};
    search.word = search.sequence.count ? sequences->steps.items + search.sequence.first : NULL;
    for (size_t i = 0; i < search.sequence.count; i++)
        exact |= search.word[i] == GRAPH_TAU;

    /* Step for step first: that gives back the very run that was saved, and never strays among internal steps. */
    struct graph_replay strict = {0};
    GRAPH_TRY(run_and_release(search, network, &strict));
    if (strict.possible || exact) {
        *result = strict;
        return GRAPH_OK;
    }

    graph_replay_release(&strict);
    search.result.loose = true;
    return run_and_release(search, network, result);
}

void graph_replay_release(struct graph_replay *replay)
{
    graph_trace_release(&replay->trace);
    graph_labels_free(replay->offered);
    *replay = (struct graph_replay){0};
}
