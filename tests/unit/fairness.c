/* Random LTL formulas under random fairness get the twin's verdict by every strategy, and each counterexample is a fair
 * run of the network that violates the formula. */
#include "logic/needs.h"
#include "reference/product.h"
#include "reference/temporal.h"
#include "verify/compose.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define COMPONENTS 4
#define LABELS 5
#define MOST_STATES 120
#define PADDING 62 /* assumptions that change nothing, and push the others across the end of a word */

struct trial {
    struct graph_context *context;
    uint64_t first_seed;
    uint64_t seed;
    struct graph_network *network;
    struct temporal formula;
    struct temporal_fairness fairness;
    struct graph_properties properties;
    unsigned endings[3];
    unsigned saved; /* formulas that hold only under their fairness */
};

static void require(const struct trial *trial, bool condition, const char *what, const char *way)
{
    if (!condition)
        fail_msg("seed %" PRIu64 ", %s, %s: %s", trial->first_seed, way, trial->properties.items->text, what);
}

static bool can_move(const struct graph_network *network, const uint32_t *states, struct graph_move move)
{
    const struct graph_lts *lts = network->components.items[move.component].lts;
    for (uint32_t i = lts->offsets[states[move.component]]; i < lts->offsets[states[move.component] + 1]; i++)
        if (graph_lts_label(lts, i) == move.label)
            return true;
    return false;
}

static uint32_t possible_labels(const struct graph_network *network, const uint32_t *states)
{
    uint32_t labels = 0;
    for (uint32_t component = 0; component < network->components.count; component++)
        labels |= can_move(network, states, (struct graph_move){component, GRAPH_TAU});
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        uint32_t fires = 1;
        for (uint32_t j = 0; j < rule->count; j++)
            fires &= can_move(network, states, network->moves.items[rule->first + j]);
        labels |= fires << rule->result;
    }
    return labels;
}

static bool is_fair(const struct trial *trial, const struct graph_trace *trace, unsigned assumption)
{
    const struct graph_network *network = trial->network;
    uint32_t labels = trial->fairness.labels[assumption];
    uint32_t states[COMPONENTS] = {0};
    for (size_t i = 0; i < network->components.count; i++)
        states[i] = network->components.items[i].lts->initial;

    bool always = true;
    bool sometimes = false;
    for (size_t i = 0; i < trace->steps.count; i++) {
        const struct graph_trace_step *step = &trace->steps.items[i];
        bool possible = possible_labels(network, states) & labels;
        if (i >= trace->cycle && labels >> step->label & 1)
            return true;
        always &= i < trace->cycle || possible;
        sometimes |= i >= trace->cycle && possible;
        for (uint32_t j = step->first; j < step->first + step->count; j++)
            states[trace->moves.items[j].component] = trace->moves.items[j].transition.target;
    }
    return trial->fairness.strong >> assumption & 1 ? !sometimes : !always;
}

/* Whether the negation holds on the word of the trace, and if `goes_on` on each longer word that starts with it. */
static bool violates(const struct trial *trial, const struct graph_trace *trace, bool goes_on)
{
    struct graph_context *context = trial->context;
    uint32_t end = (uint32_t)trace->steps.count;
    GRAPH_VECTOR(struct graph_transition) steps = {0};
    for (uint32_t i = 0; i < end; i++) {
        uint32_t next = i + 1 == end && trace->ending == GRAPH_ENDS_IN_CYCLE ? (uint32_t)trace->cycle : i + 1;
        MUST(context, GRAPH_PUSH(context, steps, (struct graph_transition){i, trace->steps.items[i].label, next}));
    }
    for (uint32_t i = 0; goes_on && i < 2 * LABELS; i++)
        MUST(context, GRAPH_PUSH(context, steps, (struct graph_transition){end, i / 2, end + i % 2}));

    struct graph_lts *word = NULL;
    MUST(context, graph_lts_from_transitions(context, end + 2, LABELS, steps.items, steps.count, &word));
    word->labels = graph_labels_share(trial->network->labels);
    struct temporal negation = trial->formula;
    negation.items[negation.count++] = (struct temporal_item){.kind = TEMPORAL_NOT, .right = trial->formula.count - 1};

    bool violated = reference_ltl(context, &negation, word, GRAPH_TRACES_MAXIMAL);
    graph_lts_free(word);
    graph_free(steps.items);
    return violated;
}

static void judge_trace(struct trial *trial, const struct graph_trace *trace, const char *way)
{
    bool lasso = trace->ending == GRAPH_ENDS_IN_CYCLE;
    require(trial, graph_trace_verify(trial->context, trial->network, trace) == GRAPH_OK, "no run", way);
    require(trial, lasso || trial->properties.items->traces == GRAPH_TRACES_MAXIMAL, "no lasso", way);
    require(trial, violates(trial, trace, false), "the run satisfies it", way);
    require(trial, trace->ending != GRAPH_ENDS_OPEN || violates(trial, trace, true), "no bad prefix", way);
    for (unsigned assumption = 0; lasso && assumption < trial->fairness.count; assumption++)
        require(trial, is_fair(trial, trace, assumption), "the run is unfair", way);
    trial->endings[trace->ending]++;
}

/* The way that evidence takes for a large network. */
static void lift_counterexample(struct trial *trial, enum graph_strategy strategy)
{
    struct graph_context *context = trial->context;
    struct graph_needs needs;
    struct graph_journal journal = {0};
    struct graph_lts *lts = NULL;
    MUST(context, graph_needs_init(context, trial->properties.items, trial->network->labels, &needs));
    struct graph_composition composition = {trial->network, strategy, .journal = &journal};
    composition.goal.image = needs.representative;
    composition.goal.equivalence = (struct graph_equivalence){.strong = needs.strong, .divergence = needs.divergence};
    MUST(context, graph_compose(context, &composition, &lts));

    struct graph_witness witness = {0};
    struct graph_trace trace = {0};
    struct graph_question question = {trial->properties.items, trial->network->labels, lts, .holds = false};
    MUST(context, graph_find_witness(context, &question, false, &witness));
    require(trial, witness.found, "no counterexample", "lifted");
    struct graph_lifting lifting = {trial->network, &journal, lts, needs.representative, false};
    MUST(context, graph_lift(context, &lifting, &witness.run, &trace));
    judge_trace(trial, &trace, "lifted");

    graph_trace_release(&trace);
    graph_witness_release(&witness);
    graph_lts_free(lts);
    graph_journal_release(&journal);
    graph_needs_release(&needs);
}

static void check_by(struct trial *trial, enum graph_strategy strategy, bool holds)
{
    const char *way = graph_strategy_names[strategy];
    struct graph_check_options options = {.evidence = GRAPH_ALL_EVIDENCE, .strategy = strategy};
    struct graph_outcome *outcome = NULL;
    MUST(trial->context, graph_check(trial->context, trial->network, &trial->properties, &options, &outcome));
    require(trial, outcome->verdict == (holds ? GRAPH_TRUE : GRAPH_FALSE), "the verdict is wrong", way);
    require(trial, outcome->evidence && outcome->evidence->partial == holds, "no evidence", way);
    if (!holds)
        judge_trace(trial, &outcome->evidence->trace, way);
    if (!holds && strategy != GRAPH_STRATEGY_FLAT)
        lift_counterexample(trial, strategy);
    graph_outcomes_free(outcome, 1);
}

static void append(struct trial *trial, const char *first, const char *second)
{
    size_t length = strlen(trial->formula.text);
    (void)snprintf(trial->formula.text + length, TEMPORAL_MAX_TEXT - length, "%s%s", first, second);
}

static void assume(struct trial *trial, unsigned count)
{
    static const struct {
        const char *text;
        uint32_t labels;
    } actions[] = {{"a", 2}, {"b", 4},   {"c", 8},      {"d", 16},     {"a", 2},     {"b", 4},
                   {"c", 8}, {"tau", 1}, {"'a|d'", 18}, {"'b|c'", 12}, {"(!a)", 29}, {"(tau | c)", 9}};
    const char *separator = " assuming ";
    bool padded = count > 0 && random_below(&trial->seed, 16) == 0;
    for (unsigned i = 0; padded && i < PADDING; i++, separator = ", ") {
        char text[32];
        (void)snprintf(text, sizeof text, "%s absent%u", i % 2 ? "weak" : "strong", i);
        append(trial, separator, text);
    }

    trial->fairness = (struct temporal_fairness){.count = count, .strong = random_below(&trial->seed, 1U << count)};
    for (unsigned i = 0; i < count; i++, separator = ", ") {
        uint32_t choice = random_below(&trial->seed, sizeof actions / sizeof *actions);
        trial->fairness.labels[i] = actions[choice].labels;
        append(trial, separator, trial->fairness.strong >> i & 1 ? "strong " : "weak ");
        append(trial, actions[choice].text, "");
    }
}

/* G F a, or G(b -> F a): what fairness is assumed for. */
static void draw_liveness(struct trial *trial)
{
    char goal = "abc"[random_below(&trial->seed, 3)];
    char trigger = "abc*"[random_below(&trial->seed, 4)];
    trial->formula = (struct temporal){
        .items = {{TEMPORAL_TRUE, 0, 0, 0},
                  {TEMPORAL_ATOM, trigger, 0, 0},
                  {TEMPORAL_ATOM, goal, 0, 0},
                  {TEMPORAL_EVENTUALLY, 0, 0, 2},
                  {TEMPORAL_IMPLIES, 0, trigger == '*' ? 0 : 1, 3},
                  {TEMPORAL_ALWAYS, 0, 0, 4}},
        .count = 6,
    };
    append(trial, "G(", trigger == '*' ? "true" : (char[]){trigger, 0});
    append(trial, " -> F ", (char[]){goal, ')', 0});
}

static void try_formula(struct trial *trial, const struct graph_lts *product, unsigned assumptions)
{
    struct graph_context *context = trial->context;
    if (assumptions > 0 && random_below(&trial->seed, 2))
        draw_liveness(trial);
    else
        random_ltl(&trial->seed, &trial->formula);
    assume(trial, assumptions);

    struct graph_property_options options = {.logic = GRAPH_LOGIC_LTL};
    options.traces = random_below(&trial->seed, 2) ? GRAPH_TRACES_INFINITE : GRAPH_TRACES_MAXIMAL;
    MUST(context, graph_properties_parse(context, "random", trial->formula.text, &options, &trial->properties));
    bool holds = reference_fair_ltl(context, &trial->formula, &trial->fairness, product, options.traces);
    trial->saved += holds && assumptions > 0 && !reference_ltl(context, &trial->formula, product, options.traces);
    for (enum graph_strategy strategy = 0; graph_strategy_composes(strategy); strategy++)
        check_by(trial, strategy, holds);
    graph_properties_release(&trial->properties);
}

/* Without them, fairness rarely matters. */
static bool offers_choices(const struct graph_lts *lts)
{
    return lts->state_count > 1 && lts->transition_count >= lts->state_count * 3 / 2;
}

static struct trial run_trials(uint64_t seeds, bool fair)
{
    struct trial trial = {.context = graph_context_new(&(struct graph_settings){.threads = 1})};
    for (; trial.first_seed < seeds; trial.first_seed++) {
        trial.seed = trial.first_seed;
        if (trial.first_seed % 4) {
            trial.network = random_network(trial.context, &trial.seed, COMPONENTS);
        } else {
            struct graph_lts *lts = random_lts(trial.context, &trial.seed, 12, LABELS - 1);
            MUST(trial.context, graph_network_from_lts(trial.context, lts, "random", &trial.network));
            graph_lts_free(lts);
        }

        struct graph_lts *product = reference_product(trial.context, trial.network);
        bool telling = product->state_count <= MOST_STATES && (!fair || offers_choices(product));
        for (unsigned i = 1; i <= TEMPORAL_MAX_ASSUMPTIONS && telling; i++)
            try_formula(&trial, product, fair ? i : 0);
        graph_lts_free(product);
        graph_network_free(trial.network);
    }
    graph_context_free(trial.context);
    return trial;
}

static void counterexamples_violate_the_formula(void **state)
{
    (void)state;
    struct trial trial = run_trials(TRIALS(1500), false);
    for (size_t ending = 0; ending < 3; ending++)
        assert_true(trial.endings[ending] > TRIALS(300));
}

static void fair_verdicts_and_runs_are_those_of_the_definition(void **state)
{
    (void)state;
    struct trial trial = run_trials(TRIALS(5000), true);
    assert_in_range(trial.saved, TRIALS(300), TRIALS(8000));
    assert_true(trial.endings[GRAPH_ENDS_STUCK] > TRIALS(300) && trial.endings[GRAPH_ENDS_IN_CYCLE] > TRIALS(3000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counterexamples_violate_the_formula),
        cmocka_unit_test(fair_verdicts_and_runs_are_those_of_the_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
