/* Random runs of composed graphs, lifted to their networks. */
#include "reference/random.h"
#include "verify/compose.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LABELS 5

/* Walks until a state comes again, none follows, or chance ends it. */
static struct graph_run random_run(struct graph_context *context, uint64_t *seed, const struct graph_lts *lts)
{
    struct graph_run run = {0};
    uint32_t *visit = NULL;
    MUST(context, GRAPH_NEW(context, visit, lts->state_count));

    for (uint32_t state = lts->initial; run.ending == GRAPH_ENDS_OPEN && random_below(seed, 30);) {
        uint32_t degree = lts->offsets[state + 1] - lts->offsets[state];
        if (visit[state] && random_below(seed, 2)) {
            run.ending = GRAPH_ENDS_IN_CYCLE;
            run.cycle = visit[state] - 1;
        } else if (degree == 0) {
            run.ending = GRAPH_ENDS_STUCK;
        } else {
            uint32_t transition = lts->offsets[state] + random_below(seed, degree);
            MUST(context, GRAPH_PUSH(context, run.transitions, transition));
            visit[state] = (uint32_t)run.transitions.count;
            state = lts->targets[transition];
        }
    }
    graph_free(visit);
    return run;
}

/* The index of step `position` of a path or of an unrolled lasso, or GRAPH_NONE past the end. */
static size_t unrolled(size_t position, size_t count, enum graph_ending ending, size_t cycle)
{
    if (position < count)
        return position;
    return ending == GRAPH_ENDS_IN_CYCLE ? cycle + (position - cycle) % (count - cycle) : GRAPH_NONE;
}

/* Whether both spell the same word for long, internal steps aside unless they are `exact`. */
static bool same_word(const struct graph_lts *lts, const struct graph_run *run, const struct graph_trace *trace,
                      const uint32_t *image, bool exact)
{
    size_t own = 0;
    for (size_t position = 0; position < 3 * trace->steps.count; position++) {
        size_t step = unrolled(position, trace->steps.count, trace->ending, trace->cycle);
        uint32_t label = step == GRAPH_NONE ? GRAPH_NONE : image[trace->steps.items[step].label];
        if (label == GRAPH_TAU && !exact)
            continue;

        uint32_t wanted = GRAPH_TAU;
        for (size_t tries = 0; tries <= run->transitions.count && wanted == GRAPH_TAU && (!exact || !tries); tries++) {
            size_t index = unrolled(own++, run->transitions.count, run->ending, run->cycle);
            wanted = index == GRAPH_NONE ? GRAPH_NONE : graph_lts_label(lts, run->transitions.items[index]);
        }
        if (label != wanted)
            return false;
    }
    return true;
}

static void check_seed(struct graph_context *context, uint64_t first_seed, unsigned endings[static 3])
{
    uint64_t seed = first_seed;
    uint32_t kind = random_below(&seed, 4);
    uint32_t image[LABELS] = {GRAPH_TAU};
    bool strong[LABELS];
    for (uint32_t label = 0; label < LABELS; label++) {
        image[label] = random_below(&seed, 2) ? label : image[random_below(&seed, label + 1)];
        strong[label] = kind == 0 || (kind == 1 && random_below(&seed, 3) == 0);
    }

    struct graph_network *network = random_network(context, &seed, 6);
    struct graph_journal journal = {0};
    struct graph_composition composition = {
        .network = network,
        .strategy = random_below(&seed, 2) ? GRAPH_STRATEGY_DEFAULT : GRAPH_STRATEGY_SMART,
        .goal = {.image = image, .equivalence = {.strong = strong, .divergence = kind != 2}},
        .journal = &journal,
    };
    if (first_seed % 3 == 0)
        composition.strategy = GRAPH_STRATEGY_INTERFACES;
    if (first_seed % 2 == 0) {
        composition.goal.detail = kind == 2 ? GRAPH_DETAIL_TRACES : GRAPH_DETAIL_DIVERGENCES + random_below(&seed, 2);
        strong[GRAPH_TAU] = false;
    }
    struct graph_lts *lts = NULL;
    MUST(context, graph_compose(context, &composition, &lts));

    struct graph_run run = random_run(context, &seed, lts);
    struct graph_trace trace = {0};
    if (graph_lift(context, &(struct graph_lifting){network, &journal, lts, image, false}, &run, &trace) != GRAPH_OK ||
        graph_trace_verify(context, network, &trace) != GRAPH_OK)
        fail_msg("seed %" PRIu64 ": %s", first_seed, graph_message(context));
    if ((trace.ending != run.ending && (kind != 2 || run.ending != GRAPH_ENDS_STUCK)) ||
        !same_word(lts, &run, &trace, image, strong[GRAPH_TAU] && kind == 0))
        fail_msg("seed %" PRIu64, first_seed);
    endings[trace.ending]++;

    if (trace.steps.count > 0) {
        trace.moves.items[0].transition.source++;
        assert_int_equal(graph_trace_verify(context, network, &trace), GRAPH_BAD_INPUT);
    }
    graph_trace_release(&trace);
    graph_free(run.transitions.items);
    graph_lts_free(lts);
    graph_journal_release(&journal);
    graph_network_free(network);
}

static void lifted_runs_replay_and_spell_the_same_word(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    unsigned endings[3] = {0};
    for (uint64_t seed = 0; seed < TRIALS(20000); seed++)
        check_seed(context, seed, endings);
    assert_true(endings[GRAPH_ENDS_OPEN] > TRIALS(1000) && endings[GRAPH_ENDS_STUCK] > TRIALS(1000) &&
                endings[GRAPH_ENDS_IN_CYCLE] > TRIALS(1000));
    graph_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lifted_runs_replay_and_spell_the_same_word)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
