/* Every state of a class can take each of its steps after some inert ones, so no way through the graph that follows the
 * quotient's run meets a dead end. Such ways are searched breadth first, over pairs of a state and a place in the run.
 *
 * A round of the cycle comes back to its class, but maybe to another state. So the search goes on from a state where a
 * round starts until it is back there. If it cannot come back, it starts again some rounds later. A cycle of several
 * rounds makes the whole lasso as many times longer, so it pays to search for the shortest. */
#include "verify/follow.h"

#include "network/states.h"

#define POLL_PAIRS 4096

/* How the search came to a pair. */
struct arrival {
    uint32_t from;
    uint32_t transition;
};

enum goal {
    NEXT_PLACE,
    RETURN,
    NO_INTERNAL_STEP,
};

struct follower {
    struct graph_context *context;
    const struct graph_following *following;
    struct graph_followed *followed;
    uint32_t state;
    uint32_t place; /* the step of the run that is next */

    struct graph_states pairs; /* graph_pair(state, place), in the order of the search */
    GRAPH_VECTOR(struct arrival) arrivals;
    struct graph_numbers way; /* pairs, from the last back */
};

enum graph_status graph_followed_add(struct graph_context *context, struct graph_followed *followed,
                                     uint32_t transition)
{
    if (followed->transitions.count >= GRAPH_MAX_TRACE_STEPS)
        return graph_fail(context, GRAPH_TOO_LARGE, "a trace is past the limit of %d steps", GRAPH_MAX_TRACE_STEPS);
    return GRAPH_PUSH(context, followed->transitions, transition);
}

void graph_followed_release(struct graph_followed *followed)
{
    graph_free(followed->transitions.items);
    graph_free(followed->ends.items);
}

static uint32_t state_of(const struct follower *follower, uint32_t pair)
{
    return graph_pair_high(*graph_states_vector(&follower->pairs, pair));
}

static uint32_t place_of(const struct follower *follower, uint32_t pair)
{
    return graph_pair_low(*graph_states_vector(&follower->pairs, pair));
}

static enum graph_status arrive(struct follower *follower, uint64_t pair, struct arrival arrival)
{
    uint32_t number = 0;
    GRAPH_TRY(graph_states_intern(follower->context, &follower->pairs, &pair, &number));
    return number < follower->arrivals.count ? GRAPH_OK : GRAPH_PUSH(follower->context, follower->arrivals, arrival);
}

static bool matches(const struct graph_following *following, uint32_t place, uint32_t transition)
{
    return place < following->count && graph_lts_label(following->lts, transition) == following->steps[place].label &&
           following->classes[following->lts->targets[transition]] == following->steps[place].target;
}

static uint32_t place_after(const struct graph_following *following, uint32_t place)
{
    return place + 1 == following->count && place >= following->cycle ? (uint32_t)following->cycle : place + 1;
}

/* Follows the transitions of a pair. `*last` gets the arrival at the goal, if there is one. */
static enum graph_status expand(struct follower *follower, uint32_t pair, enum goal goal, struct arrival *last)
{
    const struct graph_following *following = follower->following;
    const struct graph_lts *lts = following->lts;
    uint32_t state = state_of(follower, pair);
    uint32_t place = place_of(follower, pair);
    bool weak = place == following->count || !following->strong[following->steps[place].label];
    bool internal = false;

    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        uint32_t target = lts->targets[i];
        bool step = matches(following, place, i);
        internal |= graph_lts_label(lts, i) == GRAPH_TAU;
        if (!step &&
            (!weak || graph_lts_label(lts, i) != GRAPH_TAU || following->classes[target] != following->classes[state]))
            continue;

        uint32_t next = step ? place_after(following, place) : place;
        if (step && (goal == NEXT_PLACE || (target == follower->state && next == follower->place))) {
            *last = (struct arrival){pair, i};
            return GRAPH_OK;
        }
        GRAPH_TRY(arrive(follower, graph_pair(target, next), (struct arrival){pair, i}));
    }

    if (goal == NO_INTERNAL_STEP && !internal)
        *last = (struct arrival){pair, GRAPH_NONE};
    return GRAPH_OK;
}

static enum graph_status search(struct follower *follower, enum goal goal, struct arrival *last)
{
    graph_states_clear(&follower->pairs);
    follower->arrivals.count = 0;
    GRAPH_TRY(arrive(follower, graph_pair(follower->state, follower->place), (struct arrival){0}));

    *last = (struct arrival){GRAPH_NONE, GRAPH_NONE};
    for (uint32_t pair = 0; pair < follower->pairs.count && last->from == GRAPH_NONE; pair++) {
        GRAPH_TRY(expand(follower, pair, goal, last));
        if (pair % POLL_PAIRS == POLL_PAIRS - 1)
            GRAPH_TRY(graph_poll(follower->context, NULL, 0));
    }
    return GRAPH_OK;
}

static enum graph_status take(struct follower *follower, uint32_t transition)
{
    const struct graph_following *following = follower->following;
    struct graph_followed *followed = follower->followed;
    GRAPH_TRY(graph_followed_add(follower->context, followed, transition));
    follower->state = following->lts->targets[transition];
    if (!matches(following, follower->place, transition))
        return GRAPH_OK;

    followed->rounds += follower->place >= following->cycle && follower->place + 1 == following->count;
    follower->place = place_after(following, follower->place);
    return GRAPH_PUSH(follower->context, followed->ends, (uint32_t)followed->transitions.count);
}

/* Goes the way that the search found. */
static enum graph_status go(struct follower *follower, struct arrival last)
{
    follower->way.count = 0;
    for (uint32_t pair = last.from; pair != 0; pair = follower->arrivals.items[pair].from)
        GRAPH_TRY(GRAPH_PUSH(follower->context, follower->way, pair));
    while (follower->way.count > 0)
        GRAPH_TRY(take(follower, follower->arrivals.items[follower->way.items[--follower->way.count]].transition));
    return last.transition == GRAPH_NONE ? GRAPH_OK : take(follower, last.transition);
}

static enum graph_status take_step(struct follower *follower)
{
    struct arrival last;
    GRAPH_TRY(search(follower, NEXT_PLACE, &last));
    if (last.from == GRAPH_NONE)
        return graph_fail(follower->context, GRAPH_BAD_INPUT, "internal error: a step of a quotient has no match");
    return go(follower, last);
}

static enum graph_status close_cycle(struct follower *follower)
{
    for (size_t skipped = 1;; skipped += skipped / 4 + 1) {
        struct arrival last;
        follower->followed->first_round = follower->followed->rounds;
        GRAPH_TRY(search(follower, RETURN, &last));
        if (last.from != GRAPH_NONE)
            return go(follower, last);

        while (follower->followed->rounds < follower->followed->first_round + skipped)
            GRAPH_TRY(take_step(follower));
    }
}

static enum graph_status run(struct follower *follower)
{
    const struct graph_following *following = follower->following;
    while (follower->place < following->cycle)
        GRAPH_TRY(take_step(follower));
    if (following->cycle < following->count)
        return close_cycle(follower);

    struct arrival last = {GRAPH_NONE, GRAPH_NONE};
    follower->followed->rounds = 1;
    if (following->sinks)
        GRAPH_TRY(search(follower, NO_INTERNAL_STEP, &last));
    return last.from == GRAPH_NONE ? GRAPH_OK : go(follower, last);
}

enum graph_status graph_follow(struct graph_context *context, const struct graph_following *following,
                               struct graph_followed *followed)
{
    struct follower follower = {.context = context, .following = following, .followed = followed, .pairs.words = 1};
    follower.state = following->lts->initial;
    enum graph_status status = run(&follower);
    graph_states_release(&follower.pairs);
    graph_free(follower.arrivals.items);
    graph_free(follower.way.items);
    return status;
}
