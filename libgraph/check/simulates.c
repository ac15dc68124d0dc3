/* Simulation on the fly, as a game on the pairs of states that it comes to.
 *
 * A challenge is a step of a pair's left state, and its answers are the pairs that the right state's steps with that
 * label lead to. A pair is lost once one of its challenges has no answer left. Losses are passed back at once, so the
 * search ends as soon as the first pair is lost. A step that the right state has too is no challenge.
 *
 * A game that grows long is played again in ever longer rounds, which sheds the pairs that no longer matter, and with a
 * guide: a challenge first gets only the answer that stays bisimilar to its target for the most steps, and the others
 * once that is lost. */
#include "check/relate.h"

#include "check/levels.h"
#include "check/phrases.h"
#include "network/states.h"

#define POLL_PAIRS 1024

struct challenge {
    uint32_t pair;
    uint32_t label;
    uint32_t target; /* GRAPH_NONE where it is the right state that has a label too many */
    uint32_t open;   /* its answers that are not lost */
    bool partial;    /* it has not had all of its answers yet */
};

struct pair {
    uint32_t answering; /* its first link, plus one */
    uint32_t reason;    /* the challenge that lost it, plus one */
    bool queued;        /* or expanded */
    uint32_t formula;   /* first its depth in the formula, if it is needed there */
};

/* From a pair to a challenge that it answers. */
struct link {
    uint32_t challenge;
    uint32_t next;
};

struct row {
    size_t first; /* in `steps`, plus one; 0 until it is listed */
    size_t count;
};

struct game {
    struct graph_context *context;
    const struct graph_pairing *pairing;
    struct graph_levels guide;
    struct row *rows;         /* by state */
    struct graph_words steps; /* graph_pair(label, target); under safety, those after internal steps too */
    struct graph_numbers reached;
    uint32_t *reached_from; /* by state: the last one whose internal steps reached it, plus one */

    struct graph_states numbers; /* graph_pair(left, right) */
    GRAPH_VECTOR(struct pair) pairs;
    GRAPH_VECTOR(struct challenge) challenges;
    GRAPH_VECTOR(struct link) links;
    struct graph_numbers queue;
    struct graph_numbers lost; /* pairs, in the order of their losses */
    struct graph_words parts;
};

static enum graph_status list_steps(struct game *game, uint32_t state)
{
    const struct graph_lts *lts = game->pairing->lts;
    size_t first = game->steps.count;
    if (game->rows[state].first)
        return GRAPH_OK;

    game->reached.count = 0;
    GRAPH_TRY(GRAPH_PUSH(game->context, game->reached, state));
    while (game->reached.count > 0) {
        uint32_t source = game->reached.items[--game->reached.count];
        for (uint32_t i = lts->offsets[source]; i < lts->offsets[source + 1]; i++) {
            uint32_t target = lts->targets[i];
            if (graph_lts_label(lts, i) != GRAPH_TAU || game->pairing->kind != GRAPH_SAFETY) {
                GRAPH_TRY(GRAPH_PUSH(game->context, game->steps, graph_pair(graph_lts_label(lts, i), target)));
            } else if (game->reached_from[target] != state + 1) {
                game->reached_from[target] = state + 1;
                GRAPH_TRY(GRAPH_PUSH(game->context, game->reached, target));
            }
        }
    }

    GRAPH_TRY(GRAPH_RESERVE(game->context, game->steps, 1));
    game->rows[state] =
        (struct row){first + 1, graph_sort_unique(game->steps.items + first, game->steps.count - first)};
    game->steps.count = first + game->rows[state].count;
    return GRAPH_OK;
}

/* The steps of a listed state with one label, or with GRAPH_NONE all. */
static struct graph_words steps_of(const struct game *game, uint32_t state, uint32_t label)
{
    struct graph_words steps = {game->steps.items + game->rows[state].first - 1, game->rows[state].count, 0};
    return label == GRAPH_NONE ? steps : graph_pairs_with(steps, label);
}

static enum graph_status number_pair(struct game *game, uint32_t left, uint32_t right, uint32_t *number)
{
    uint64_t key = graph_pair(left, right);
    GRAPH_TRY(graph_states_intern(game->context, &game->numbers, &key, number));
    return *number < game->pairs.count ? GRAPH_OK : GRAPH_PUSH(game->context, game->pairs, (struct pair){0});
}

static enum graph_status lose(struct game *game, uint32_t challenge)
{
    uint32_t pair = game->challenges.items[challenge].pair;
    if (game->pairs.items[pair].reason)
        return GRAPH_OK;
    game->pairs.items[pair].reason = challenge + 1;
    return GRAPH_PUSH(game->context, game->lost, pair);
}

static enum graph_status answer(struct game *game, uint32_t index, struct graph_words answers)
{
    struct challenge *challenge = &game->challenges.items[index];
    if (game->links.count + answers.count >= UINT32_MAX || index == UINT32_MAX - 1)
        return graph_fail(game->context, GRAPH_TOO_LARGE, "the simulation has too many pairs of steps");

    for (size_t i = 0; i < answers.count; i++) {
        uint32_t number = 0;
        GRAPH_TRY(number_pair(game, challenge->target, graph_pair_low(answers.items[i]), &number));
        struct pair *pair = &game->pairs.items[number];
        if (pair->reason)
            continue;
        GRAPH_TRY(GRAPH_PUSH(game->context, game->links, (struct link){index, pair->answering}));
        pair->answering = (uint32_t)game->links.count;
        challenge->open++;
        if (!pair->queued)
            GRAPH_TRY(GRAPH_PUSH(game->context, game->queue, number));
        pair->queued = true;
    }
    return GRAPH_OK;
}

static struct graph_words answers_to(const struct game *game, const struct challenge *challenge)
{
    return steps_of(game, graph_pair_low(*graph_states_vector(&game->numbers, challenge->pair)), challenge->label);
}

static enum graph_status settle(struct game *game, uint32_t index)
{
    struct challenge *challenge = &game->challenges.items[index];
    if (!challenge->open && challenge->partial && !game->pairs.items[challenge->pair].reason) {
        challenge->partial = false;
        GRAPH_TRY(answer(game, index, answers_to(game, challenge)));
    }
    return challenge->open ? GRAPH_OK : lose(game, index);
}

static struct graph_words likeliest(const struct game *game, uint32_t target, struct graph_words answers)
{
    struct graph_words best = {answers.items, 1, 0};
    for (uint32_t i = 0, latest = 0; i < answers.count; i++) {
        uint32_t level = graph_parting_level(&game->guide, target, graph_pair_low(answers.items[i]));
        if (level > latest) {
            latest = level;
            best.items = answers.items + i;
        }
    }
    return best;
}

static enum graph_status challenge(struct game *game, struct challenge challenge, struct graph_words answers)
{
    uint32_t index = (uint32_t)game->challenges.count;
    challenge.partial = game->guide.block && answers.count > 1;
    GRAPH_TRY(GRAPH_PUSH(game->context, game->challenges, challenge));
    GRAPH_TRY(answer(game, index, challenge.partial ? likeliest(game, challenge.target, answers) : answers));
    return settle(game, index);
}

/* A label that `other` lacks and `state` has, or GRAPH_NONE. */
static uint32_t extra_label(const struct game *game, uint32_t state, uint32_t other)
{
    struct graph_words steps = steps_of(game, state, GRAPH_NONE);
    for (size_t i = 0; i < steps.count; i++) {
        uint32_t label = graph_pair_high(steps.items[i]);
        if ((i == 0 || label != graph_pair_high(steps.items[i - 1])) && steps_of(game, other, label).count == 0)
            return label;
    }
    return GRAPH_NONE;
}

static enum graph_status expand(struct game *game, uint32_t pair)
{
    uint32_t left = graph_pair_high(*graph_states_vector(&game->numbers, pair));
    uint32_t right = graph_pair_low(*graph_states_vector(&game->numbers, pair));
    GRAPH_TRY(list_steps(game, left));
    GRAPH_TRY(list_steps(game, right));

    uint32_t label = extra_label(game, left, right);
    if (label != GRAPH_NONE)
        return challenge(game, (struct challenge){pair, label, left, 0, false}, (struct graph_words){0});
    label = game->pairing->kind == GRAPH_READY_SIMULATION ? extra_label(game, right, left) : GRAPH_NONE;
    if (label != GRAPH_NONE)
        return challenge(game, (struct challenge){pair, label, GRAPH_NONE, 0, false}, (struct graph_words){0});

    struct graph_words steps = steps_of(game, left, GRAPH_NONE);
    struct graph_words others = steps_of(game, right, GRAPH_NONE);
    for (size_t i = 0; i < steps.count && !game->pairs.items[pair].reason; i++) {
        struct challenge step = {pair, graph_pair_high(steps.items[i]), graph_pair_low(steps.items[i]), 0, false};
        if (!graph_sorted_holds(others.items, others.count, steps.items[i]))
            GRAPH_TRY(challenge(game, step, steps_of(game, right, step.label)));
    }
    return GRAPH_OK;
}

/* Whether some challenge that the pair answers still matters. If none does, a later one expands it. */
static bool matters(const struct game *game, uint32_t pair)
{
    for (uint32_t link = game->pairs.items[pair].answering; link; link = game->links.items[link - 1].next)
        if (!game->pairs.items[game->challenges.items[game->links.items[link - 1].challenge].pair].reason)
            return true;
    return pair == 0;
}

/* Plays from the first pair until it is lost, or the queue is empty, or `most` pairs were queued. It starts with
 * nothing but the losses of earlier rounds. */
static enum graph_status play_round(struct game *game, size_t most, bool *done)
{
    for (size_t i = 0; i < game->pairs.count; i++)
        game->pairs.items[i] = (struct pair){.reason = game->pairs.items[i].reason};
    game->links.count = game->queue.count = 0;
    GRAPH_TRY(GRAPH_PUSH(game->context, game->queue, 0));
    game->pairs.items[0].queued = true;

    for (size_t next = 0, passed = game->lost.count; next < game->queue.count && !game->pairs.items[0].reason; next++) {
        uint32_t pair = game->queue.items[next];
        if (next > most)
            return GRAPH_OK;
        game->pairs.items[pair].queued = matters(game, pair);
        if (game->pairs.items[pair].queued)
            GRAPH_TRY(expand(game, pair));

        for (; passed < game->lost.count; passed++)
            for (uint32_t link = game->pairs.items[game->lost.items[passed]].answering; link;
                 link = game->links.items[link - 1].next)
                if (--game->challenges.items[game->links.items[link - 1].challenge].open == 0)
                    GRAPH_TRY(settle(game, game->links.items[link - 1].challenge));
        if (next % POLL_PAIRS == 0)
            GRAPH_TRY(graph_poll(game->context, "comparing, pairs", game->pairs.count));
    }
    *done = true;
    return GRAPH_OK;
}

static enum graph_status play(struct game *game)
{
    uint32_t first = 0;
    uint32_t states = game->pairing->lts->state_count;
    GRAPH_TRY(GRAPH_NEW(game->context, game->rows, states));
    GRAPH_TRY(GRAPH_NEW(game->context, game->reached_from, states));
    GRAPH_TRY(number_pair(game, game->pairing->left, game->pairing->right, &first));

    bool done = false;
    GRAPH_TRY(play_round(game, game->pairing->kind == GRAPH_SAFETY ? SIZE_MAX : states / 4, &done));
    if (!done)
        GRAPH_TRY(graph_levels_init_strong(game->context, *game->pairing, &game->guide));
    for (size_t most = states; !done; most += most / 2 + 1)
        GRAPH_TRY(play_round(game, most, &done));
    return GRAPH_OK;
}

/* Puts into `parts` the answers to the challenge that lost a pair. All were lost before it. */
static enum graph_status list_answers(struct game *game, uint32_t pair)
{
    const struct challenge *reason = &game->challenges.items[game->pairs.items[pair].reason - 1];
    struct graph_words answers = answers_to(game, reason);
    game->parts.count = 0;
    for (size_t i = 0; reason->target != GRAPH_NONE && i < answers.count; i++) {
        uint32_t answer = 0;
        GRAPH_TRY(number_pair(game, reason->target, graph_pair_low(answers.items[i]), &answer));
        GRAPH_TRY(GRAPH_PUSH(game->context, game->parts, answer));
    }
    return GRAPH_OK;
}

/* Goes back over the losses, and marks those that the first pair's rests on with their depths. */
static enum graph_status mark_needed(struct game *game)
{
    struct pair *pairs = game->pairs.items;
    pairs[0].formula = 1;
    for (size_t i = game->lost.count; i-- > 0;) {
        uint32_t depth = pairs[game->lost.items[i]].formula;
        if (depth > GRAPH_MOST_PHRASE_STEPS)
            return graph_fail_too_deep(game->context);

        game->parts.count = 0;
        if (depth)
            GRAPH_TRY(list_answers(game, game->lost.items[i]));
        for (size_t j = 0; j < game->parts.count; j++)
            if (pairs[game->parts.items[j]].formula <= depth)
                pairs[game->parts.items[j]].formula = depth + 1;
    }
    return GRAPH_OK;
}

static enum graph_status spell(struct game *game, struct graph_phrases *phrases)
{
    struct pair *pairs = game->pairs.items;
    GRAPH_TRY(mark_needed(game));
    for (size_t i = 0; i < game->lost.count && phrases->status == GRAPH_OK; i++) {
        struct pair *pair = &pairs[game->lost.items[i]];
        if (!pair->formula)
            continue;
        GRAPH_TRY(list_answers(game, game->lost.items[i]));
        for (size_t j = 0; j < game->parts.count; j++)
            game->parts.items[j] = pairs[game->parts.items[j]].formula;

        const struct challenge *reason = &game->challenges.items[pair->reason - 1];
        const char *steps = game->pairing->kind == GRAPH_SAFETY ? "tau* . @a" : "@a";
        pair->formula = graph_phrase_diamond(phrases, steps, reason->label, graph_phrase_all(phrases, &game->parts));
        pair->formula = reason->target == GRAPH_NONE ? graph_phrase_not(phrases, pair->formula) : pair->formula;
    }
    return phrases->status;
}

enum graph_status graph_simulates(struct graph_context *context, const struct graph_pairing *pairing, bool *simulated,
                                  char **formula)
{
    struct game game = {.context = context, .pairing = pairing, .numbers.words = 1};
    enum graph_status status = play(&game);
    if (status == GRAPH_OK)
        *simulated = !game.pairs.items[0].reason;

    if (status == GRAPH_OK && !*simulated && formula) {
        struct graph_phrases phrases = {.context = context, .labels = pairing->lts->labels};
        phrases.status = spell(&game, &phrases);
        if (graph_phrases_finish(&phrases, game.pairs.items[0].formula, formula) != GRAPH_OK)
            *formula = NULL;
    }

    GRAPH_FREE_ALL(game.rows, game.steps.items, game.reached.items, game.reached_from, game.pairs.items,
                   game.challenges.items, game.links.items, game.lost.items, game.parts.items, game.queue.items);
    graph_states_release(&game.numbers);
    graph_levels_release(&game.guide);
    return status;
}
