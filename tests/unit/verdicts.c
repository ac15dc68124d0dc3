/* Random formulas get the verdicts of the slow twins: on a graph, on its quotient, and on a network with every
 * strategy. Those without a twin here get the verdict of the graph as it stands. A reduction that keeps less than a
 * formula needs is caught. */
#include "check/decide.h"
#include "logic/needs.h"
#include "lts/relabel.h"
#include "reduce/reduce.h"
#include "reference/questions.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define BATCH 12
#define CROWD 64
#define WRONG_VERDICTS 3 /* that each fault must give */

/* What a too generous analysis leaves out. */
enum fault {
    NO_FAULT,
    ONE_STRONG_ACTION,
    DIVERGENCE,
    FAIRNESS,
    FAULT_COUNT,
};

struct trial {
    struct graph_context *context;
    enum family family;
    uint64_t first_seed;
    uint64_t seed;
    struct graph_properties properties; /* each expects the twin's verdict */
    size_t counts[GRAPH_TRUE + 1];      /* by verdict */
    size_t caught[FAULT_COUNT];         /* the wrong verdicts that each fault gave */
    size_t vacuous;
};

static enum graph_verdict decide(const struct trial *trial, size_t index, const struct graph_lts *lts)
{
    bool holds = false;
    MUST(trial->context, graph_decide(trial->context, &trial->properties.items[index], lts->labels, lts, &holds));
    return holds ? GRAPH_TRUE : GRAPH_FALSE;
}

static void add_property(struct trial *trial, const struct graph_lts *lts)
{
    random_question(trial->context, &trial->seed, trial->family, lts, &trial->properties);
    trial->counts[trial->properties.items[trial->properties.count - 1].expected]++;
}

static void compare(const struct trial *trial, size_t index, enum graph_verdict verdict, const char *way)
{
    const struct graph_property *property = &trial->properties.items[index];
    if (verdict != property->expected)
        fail_msg("seed %llu, property %zu, %s: %s is %s, not %s", (unsigned long long)trial->first_seed, index, way,
                 property->text, graph_verdict_names[property->expected], graph_verdict_names[verdict]);
}

static void weaken(struct graph_needs *needs, uint32_t label_count, enum fault fault)
{
    bool any_strong = false;
    for (uint32_t label = label_count; label-- > 0;) {
        bool first = needs->strong[label] && needs->representative[label] == label && !any_strong;
        any_strong |= first;
        if ((fault == ONE_STRONG_ACTION && first) ||
            (fault == FAIRNESS && needs->why_strong[label].kind == REASON_FAIRNESS))
            needs->strong[label] = false;
    }
    needs->divergence &= fault != DIVERGENCE || any_strong;
}

/* The smallest graph that the property's needs allow. */
static struct graph_lts *reduce_for(const struct trial *trial, size_t index, const struct graph_lts *lts,
                                    enum fault fault)
{
    struct graph_context *context = trial->context;
    struct graph_needs needs;
    struct graph_lts *merged = NULL;
    MUST(context, graph_needs_init(context, &trial->properties.items[index], lts->labels, &needs));
    weaken(&needs, lts->label_count, fault);
    MUST(context, graph_lts_relabel(context, lts, needs.representative, lts->label_count, &merged));
    merged->labels = graph_labels_share(lts->labels);

    struct graph_lts *quotient = NULL;
    struct graph_equivalence equivalence = {.strong = needs.strong, .divergence = needs.divergence};
    MUST(context, graph_reduce(context, merged, &equivalence, &quotient, NULL));
    graph_lts_free(merged);
    graph_needs_release(&needs);
    return quotient;
}

/* One graph in eight fills several words of a set of states. */
static void try_graph(struct trial *trial)
{
    struct graph_lts *lts = random_lts(trial->context, &trial->seed, trial->first_seed % 8 ? 8 : 200, 4);
    for (size_t index = 0; index < BATCH; index++) {
        add_property(trial, lts);
        compare(trial, index, decide(trial, index, lts), "as it stands");

        struct graph_lts *quotient = reduce_for(trial, index, lts, NO_FAULT);
        compare(trial, index, decide(trial, index, quotient), "reduced");
        graph_lts_free(quotient);

        for (enum fault fault = ONE_STRONG_ACTION; fault < (trial->family == LTL_FAIR ? FAULT_COUNT : FAIRNESS);
             fault++) {
            if (trial->caught[fault] >= WRONG_VERDICTS)
                continue;
            quotient = reduce_for(trial, index, lts, fault);
            trial->caught[fault] += decide(trial, index, quotient) != trial->properties.items[index].expected;
            graph_lts_free(quotient);
        }
    }
    graph_lts_free(lts);
}

/* Among so many parts, a search may get them all merged into one. */
static struct graph_network *crowded(struct graph_context *context, struct graph_network *network)
{
    struct graph_lts *idle = NULL;
    MUST(context, graph_lts_from_transitions(context, 1, 1, NULL, 0, &idle));
    for (size_t i = 0; i < CROWD; i++)
        MUST(context, graph_network_add_component(context, network, idle, "idle"));
    graph_lts_free(idle);
    return network;
}

static struct graph_network *random_model(struct trial *trial)
{
    if (trial->first_seed % 256 == 1)
        return crowded(trial->context, random_network(trial->context, &trial->seed, 4));
    if (trial->first_seed % 2)
        return random_network(trial->context, &trial->seed, 4);

    struct graph_network *network = NULL;
    struct graph_lts *lts = random_lts(trial->context, &trial->seed, 8, 4);
    MUST(trial->context, graph_network_from_lts(trial->context, lts, "random", &network));
    graph_lts_free(lts);
    return network;
}

static void try_network(struct trial *trial)
{
    struct graph_context *context = trial->context;
    struct graph_network *network = random_model(trial);
    struct graph_network *product = NULL;
    MUST(context, graph_product(context, network, &product));
    for (size_t index = 0; index < BATCH; index++)
        add_property(trial, graph_network_as_lts(product));

    bool vacuous[BATCH] = {0};
    for (enum graph_strategy strategy = 0; graph_strategy_names[strategy]; strategy++) {
        struct graph_check_options options = {.strategy = strategy, .explain = strategy == GRAPH_STRATEGY_DEFAULT};
        struct graph_outcome *outcomes = NULL;
        MUST(context, graph_check(context, network, &trial->properties, &options, &outcomes));
        for (size_t index = 0; index < BATCH; index++) {
            if (graph_strategy_composes(strategy) || outcomes[index].verdict != GRAPH_UNKNOWN)
                compare(trial, index, outcomes[index].verdict, graph_strategy_names[strategy]);
            assert_int_equal(outcomes[index].explanation != NULL, options.explain);
            if (strategy == GRAPH_STRATEGY_FLAT && vacuous[index] && !outcomes[index].vacuous)
                fail_msg("seed %llu: %s is vacuous only when reduced", (unsigned long long)trial->first_seed,
                         trial->properties.items[index].text);
            vacuous[index] |= outcomes[index].vacuous;
            trial->vacuous += outcomes[index].vacuous;
        }
        graph_outcomes_free(outcomes, BATCH);
    }
    graph_network_free(product);
    graph_network_free(network);
}

struct series {
    void (*run)(struct trial *trial);
    enum family family;
    uint64_t seeds;
};

static void run_series(void **state)
{
    const struct series *series = *state;
    struct trial trial = {.context = graph_context_new(&(struct graph_settings){.threads = 1}),
                          .family = series->family};
    for (trial.first_seed = 0; trial.first_seed < series->seeds; trial.first_seed++) {
        trial.seed = trial.first_seed;
        series->run(&trial);
        graph_properties_release(&trial.properties);
    }

    assert_true(trial.counts[GRAPH_TRUE] > series->seeds * BATCH / 5);
    assert_true(trial.counts[GRAPH_FALSE] > series->seeds * BATCH / 5);
    if (series->run != try_graph) {
        assert_true(trial.vacuous > 0);
    } else if (TRIAL_DIVISOR == 1) {
        assert_int_equal(trial.caught[ONE_STRONG_ACTION], WRONG_VERDICTS);
        /* Under fairness some action is strong, and that keeps divergence. */
        assert_int_equal(trial.caught[series->family == LTL_FAIR ? FAIRNESS : DIVERGENCE], WRONG_VERDICTS);
    }
    graph_context_free(trial.context);
}

#define SERIES(title, ...)                                                                                             \
    {                                                                                                                  \
        .name = (title), .test_func = run_series, .initial_state = &(struct series)                                    \
        {                                                                                                              \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERIES("CTL on graphs", try_graph, CTL, TRIALS(4000)),
        SERIES("LTL on the infinite traces of graphs", try_graph, LTL_INFINITE, TRIALS(1000)),
        SERIES("LTL on the maximal traces of graphs", try_graph, LTL_MAXIMAL, TRIALS(1000)),
        SERIES("fixpoints on graphs", try_graph, FIXPOINTS, TRIALS(1500)),
        SERIES("LTL under fairness on graphs", try_graph, LTL_FAIR, TRIALS(1000)),
        SERIES("MCL on graphs", try_graph, MCL, TRIALS(1000)),
        SERIES("mCRL2's formulas on graphs", try_graph, MCF, TRIALS(1000)),
        SERIES("LTL under fairness on networks", try_network, LTL_FAIR, TRIALS(300)),
        SERIES("MCL on networks", try_network, MCL, TRIALS(300)),
        SERIES("mCRL2's formulas on networks", try_network, MCF, TRIALS(300)),
        SERIES("CTL on networks", try_network, CTL, TRIALS(1500)),
        SERIES("LTL on the infinite traces of networks", try_network, LTL_INFINITE, TRIALS(600)),
        SERIES("LTL on the maximal traces of networks", try_network, LTL_MAXIMAL, TRIALS(1000)),
        SERIES("fixpoints on networks", try_network, FIXPOINTS, TRIALS(600)),
        SERIES("regular formulas of MCL on graphs", try_graph, REGULAR_MCL, TRIALS(500)),
        SERIES("regular formulas of mCRL2 on graphs", try_graph, REGULAR_MCF, TRIALS(500)),
        SERIES("regular formulas of MCL on networks", try_network, REGULAR_MCL, TRIALS(300)),
        SERIES("regular formulas of mCRL2 on networks", try_network, REGULAR_MCF, TRIALS(300)),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
