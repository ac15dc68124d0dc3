/* Not every state with the right past has the right future here, so all of them are carried along, in one layer for
 * each step, and the way is read backwards from the last.
 *
 * A cycle is gone round until some way starts two rounds in one state, the knot. The lasso is then the first way to
 * the knot, and the one with the fewest rounds back to it. */
#include "verify/retrace.h"

#include "base/sort.h"
#include "reduce/linear.h"

struct node {
    uint32_t state;
    uint32_t from;
    uint32_t transition;
    bool matches; /* a step of the run, and not a silent one before it */
};

struct retracer {
    struct graph_context *context;
    const struct graph_following *following;
    const struct graph_lts *reduced;
    struct graph_followed *followed;
    struct graph_interner sets;
    uint32_t *offers;         /* by state */
    uint32_t *reduced_offers; /* likewise */
    bool diverges;            /* the cycle has only silent steps */

    GRAPH_VECTOR(struct node) nodes;
    size_t layer;                /* where the last one starts */
    size_t *latest;              /* by state: its last node */
    struct graph_numbers bounds; /* for each round: where the layer that it starts from begins and ends */
    struct graph_numbers way;    /* nodes, from the last back */
    struct graph_words knots;
};

static bool is_silent(const struct retracer *retracer, size_t place)
{
    const struct graph_transition *step = &retracer->following->steps[place];
    return step->label == GRAPH_TAU && retracer->reduced_offers[step->source] == retracer->reduced_offers[step->target];
}

static bool is_skipped(const struct retracer *retracer, size_t place)
{
    return is_silent(retracer, place) && !(retracer->diverges && place >= retracer->following->cycle);
}

static enum graph_status add(struct retracer *retracer, struct node node)
{
    size_t latest = retracer->latest[node.state];
    if (latest >= retracer->layer && latest < retracer->nodes.count &&
        retracer->nodes.items[latest].state == node.state)
        return GRAPH_OK;
    if (retracer->nodes.count >= GRAPH_MAX_STATES)
        return graph_fail(retracer->context, GRAPH_TOO_LARGE, "a trace has too many ways to be read");

    retracer->latest[node.state] = retracer->nodes.count;
    return GRAPH_PUSH(retracer->context, retracer->nodes, node);
}

static enum graph_status start_at(struct retracer *retracer, uint32_t state)
{
    retracer->nodes.count = retracer->layer = 0;
    return add(retracer, (struct node){.state = state});
}

/* Adds the successors of a node by a label to states with these offers. */
static enum graph_status expand(struct retracer *retracer, uint32_t from, uint32_t label, uint32_t offers, bool matches)
{
    const struct graph_lts *lts = retracer->following->lts;
    uint32_t state = retracer->nodes.items[from].state;
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
        if (graph_lts_label(lts, i) == label && retracer->offers[lts->targets[i]] == offers)
            GRAPH_TRY(add(retracer, (struct node){lts->targets[i], from, i, matches}));
    return GRAPH_OK;
}

static enum graph_status close_layer(struct retracer *retracer)
{
    for (uint32_t node = (uint32_t)retracer->layer; node < retracer->nodes.count; node++)
        GRAPH_TRY(expand(retracer, node, GRAPH_TAU, retracer->offers[retracer->nodes.items[node].state], false));
    return graph_poll(retracer->context, NULL, 0);
}

static enum graph_status advance(struct retracer *retracer, size_t first, size_t end)
{
    for (size_t place = first; place < end; place++) {
        if (is_skipped(retracer, place))
            continue;

        const struct graph_transition *step = &retracer->following->steps[place];
        GRAPH_TRY(close_layer(retracer));
        uint32_t node = (uint32_t)retracer->layer;
        for (retracer->layer = retracer->nodes.count; node < retracer->layer; node++)
            GRAPH_TRY(expand(retracer, node, step->label, retracer->reduced_offers[step->target], true));
        if (retracer->nodes.count == retracer->layer)
            return graph_fail(retracer->context, GRAPH_BAD_INPUT, "internal error: a step of a run has no match");
    }
    return GRAPH_OK;
}

/* Takes transitions from the end of the way, up to one that matches a step or else all. */
static enum graph_status take(struct retracer *retracer)
{
    for (bool matched = false; !matched && retracer->way.count > 0;) {
        const struct node *node = &retracer->nodes.items[retracer->way.items[--retracer->way.count]];
        GRAPH_TRY(graph_followed_add(retracer->context, retracer->followed, node->transition));
        matched = node->matches;
    }
    return GRAPH_OK;
}

/* Writes the way to a node, which starts at step `place` and goes through `rounds` of the cycle. */
static enum graph_status write_way(struct retracer *retracer, uint32_t last, size_t place, size_t rounds)
{
    const struct graph_following *following = retracer->following;
    struct graph_followed *followed = retracer->followed;
    for (uint32_t node = last; node != 0; node = retracer->nodes.items[node].from)
        GRAPH_TRY(GRAPH_PUSH(retracer->context, retracer->way, node));

    for (size_t left = following->cycle - place + rounds * (following->count - following->cycle); left > 0; left--) {
        if (!is_skipped(retracer, place))
            GRAPH_TRY(take(retracer));
        GRAPH_TRY(GRAPH_PUSH(retracer->context, followed->ends, (uint32_t)followed->transitions.count));
        place = place + 1 == following->count ? following->cycle : place + 1;
    }
    followed->rounds += rounds;
    return take(retracer);
}

static bool offers_no_more(const struct graph_lts *lts, uint32_t state, const struct graph_lts *sorted, uint32_t other)
{
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        uint32_t label = graph_lts_label(lts, i);
        if (label == GRAPH_TAU || !graph_lts_offers(sorted, other, label))
            return false;
    }
    return true;
}

static enum graph_status end_path(struct retracer *retracer)
{
    const struct graph_following *following = retracer->following;
    uint32_t end = following->count ? following->steps[following->count - 1].target : retracer->reduced->initial;
    size_t last = retracer->layer;
    if (following->sinks) {
        GRAPH_TRY(close_layer(retracer));
        while (last < retracer->nodes.count &&
               !offers_no_more(following->lts, retracer->nodes.items[last].state, retracer->reduced, end))
            last++;
    }
    return write_way(retracer, (uint32_t)(last < retracer->nodes.count ? last : retracer->layer), 0, 1);
}

/* The node of a state among those from `first` to `end`, or GRAPH_NONE. */
static uint32_t find_node(const struct retracer *retracer, size_t first, size_t end, uint32_t state)
{
    while (first < end && retracer->nodes.items[first].state != state)
        first++;
    return first < end ? (uint32_t)first : GRAPH_NONE;
}

/* A state in which the way to the first node of the last layer starts two rounds, or GRAPH_NONE. */
static enum graph_status find_knot(struct retracer *retracer, uint32_t *knot)
{
    struct graph_words *knots = &retracer->knots;
    knots->count = 0;
    uint32_t node = (uint32_t)retracer->layer;
    for (size_t bound = retracer->bounds.count; bound > 0; bound -= 2) {
        while (node >= retracer->bounds.items[bound - 1])
            node = retracer->nodes.items[node].from;
        GRAPH_TRY(GRAPH_PUSH(retracer->context, *knots, retracer->nodes.items[node].state));
    }

    graph_sort(knots->items, knots->count);
    for (size_t i = 1; i < knots->count && *knot == GRAPH_NONE; i++)
        if (knots->items[i] == knots->items[i - 1])
            *knot = (uint32_t)knots->items[i];
    return GRAPH_OK;
}

static enum graph_status close_cycle(struct retracer *retracer)
{
    const struct graph_following *following = retracer->following;
    uint32_t knot = GRAPH_NONE;
    for (size_t round = 0; knot == GRAPH_NONE; round++) {
        if (round > 0)
            GRAPH_TRY(advance(retracer, following->cycle, following->count));
        GRAPH_TRY(GRAPH_PUSH(retracer->context, retracer->bounds, (uint32_t)retracer->layer));
        GRAPH_TRY(GRAPH_PUSH(retracer->context, retracer->bounds, (uint32_t)retracer->nodes.count));
        if ((round & (round - 1)) == 0)
            GRAPH_TRY(find_knot(retracer, &knot));
    }

    size_t rounds = 0;
    uint32_t node = GRAPH_NONE;
    for (; node == GRAPH_NONE; rounds++)
        node = find_node(retracer, retracer->bounds.items[2 * rounds], retracer->bounds.items[2 * rounds + 1], knot);
    GRAPH_TRY(write_way(retracer, node, 0, rounds - 1));
    retracer->followed->first_round = rounds - 1;

    GRAPH_TRY(start_at(retracer, knot));
    for (rounds = 0, node = GRAPH_NONE; node == GRAPH_NONE; rounds++) {
        GRAPH_TRY(advance(retracer, following->cycle, following->count));
        node = find_node(retracer, retracer->layer, retracer->nodes.count, knot);
    }
    return write_way(retracer, node, following->cycle, rounds);
}

static enum graph_status run(struct retracer *retracer)
{
    struct graph_context *context = retracer->context;
    const struct graph_following *following = retracer->following;
    GRAPH_TRY(graph_number_offers(context, following->lts, following->strong, &retracer->sets, &retracer->offers));
    GRAPH_TRY(
        graph_number_offers(context, retracer->reduced, following->strong, &retracer->sets, &retracer->reduced_offers));
    GRAPH_TRY(GRAPH_NEW(context, retracer->latest, following->lts->state_count));

    retracer->diverges = true;
    for (size_t place = following->cycle; place < following->count; place++)
        retracer->diverges &= is_silent(retracer, place);

    GRAPH_TRY(start_at(retracer, following->lts->initial));
    GRAPH_TRY(advance(retracer, 0, following->cycle));
    return following->cycle < following->count ? close_cycle(retracer) : end_path(retracer);
}

enum graph_status graph_retrace(struct graph_context *context, const struct graph_following *following,
                                const struct graph_lts *reduced, struct graph_followed *followed)
{
    struct retracer retracer = {.context = context, .following = following, .reduced = reduced, .followed = followed};
    enum graph_status status = run(&retracer);
    graph_interner_release(&retracer.sets);
    graph_free(retracer.offers);
    graph_free(retracer.reduced_offers);
    graph_free(retracer.nodes.items);
    graph_free(retracer.latest);
    graph_free(retracer.bounds.items);
    graph_free(retracer.way.items);
    graph_free(retracer.knots.items);
    return status;
}
