/* After any chain of hiding and reduction, a question is refused or gets the answer of the untouched model. The steps
 * that were taken for a question never cause its refusal. */
#include "reference/temporal.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define SEEDS TRIALS(2500)
#define BATCH 8
#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

static const char *const patterns[] = {"a", "b", "c", "d", "[cd]", "[ab]", "tau", "tau|a", "tau|[a-c]", ".*"};

/* Labels that are multi-actions, or that a pattern spells out, and formulas that tell them apart. */
static const char *const odd_labels[] = {"a", "b", "a|b", "a|c", "b|d", "c(1)|d", "a.c", "abc"};
static const char *const odd_actions[] = {
    "a", "b", "\"a\"", "\"b\"", "\"d\"", "\"a|b\"", "'a|b'", "'a.c'", "'a.c' || tau", "'a|c' || tau", "c(1)", "!'b'",
};

struct trial {
    struct graph_context *context;
    unsigned long long first_seed;
    uint64_t seed;
    bool odd;
    struct graph_properties properties;
    size_t admitted;
    size_t refused;
};

static void replace(struct graph_network **network, struct graph_network *next)
{
    graph_network_free(*network);
    *network = next;
}

static struct graph_patterns draw_pattern(struct trial *trial)
{
    return (struct graph_patterns){&patterns[random_below(&trial->seed, COUNT(patterns))], 1, GRAPH_MATCH_USER};
}

static struct graph_relation draw_relation(struct trial *trial)
{
    enum graph_relation_kind kind = random_below(&trial->seed, GRAPH_BRANCHING + 1);
    return (struct graph_relation){kind, kind == GRAPH_SHARP ? draw_pattern(trial) : (struct graph_patterns){0}};
}

static struct graph_network *draw_model(struct trial *trial)
{
    struct graph_network *network = random_network(trial->context, &trial->seed, 3);
    if (!trial->odd)
        return network;

    const char *names[4];
    for (size_t i = 0; i < COUNT(names); i++)
        names[i] = odd_labels[random_below(&trial->seed, COUNT(odd_labels))];
    struct graph_network *renamed = NULL;
    MUST(trial->context,
         graph_rename(trial->context, network, &(struct graph_patterns){patterns, COUNT(names), GRAPH_MATCH_USER},
                      names, &renamed));
    graph_network_free(network);
    return renamed;
}

static void draw_property(struct trial *trial)
{
    struct temporal formula;
    struct graph_property_options options = {.logic = GRAPH_LOGIC_CTL, .traces = GRAPH_TRACES_DEFAULT};
    if (trial->odd) {
        (void)snprintf(formula.text, sizeof formula.text, "%s <%s> true", random_below(&trial->seed, 2) ? "EF" : "",
                       odd_actions[random_below(&trial->seed, COUNT(odd_actions))]);
    } else if (random_below(&trial->seed, 2)) {
        random_ctl(&trial->seed, &formula);
    } else {
        random_ltl(&trial->seed, &formula);
        options =
            (struct graph_property_options){.logic = GRAPH_LOGIC_LTL, .traces = 1 + random_below(&trial->seed, 2)};
    }
    MUST(trial->context, graph_properties_parse(trial->context, "random", formula.text, &options, &trial->properties));
}

static struct graph_network *hide(struct trial *trial, const struct graph_network *network,
                                  struct graph_selection selection)
{
    struct graph_network *result = NULL;
    MUST(trial->context, graph_hide(trial->context, network, &selection, true, &result));
    return result;
}

static struct graph_network *minimize(struct trial *trial, const struct graph_network *network,
                                      struct graph_relation relation)
{
    struct graph_network *result = NULL;
    MUST(trial->context, graph_minimize(trial->context, network, &relation, random_below(&trial->seed, 3), &result));
    return result;
}

static struct graph_network *minimize_for(struct trial *trial, const struct graph_network *network, size_t first,
                                          size_t count)
{
    struct graph_properties some = {trial->properties.items + first, count, count};
    struct graph_network *result = NULL;
    MUST(trial->context,
         graph_minimize_for(trial->context, network, &some, NULL, random_below(&trial->seed, 3), &result));
    return result;
}

static struct graph_network *take_step(struct trial *trial, const struct graph_network *network)
{
    switch (random_below(&trial->seed, 3)) {
    case 0:
        return hide(trial, network, (struct graph_selection){draw_pattern(trial), random_below(&trial->seed, 6) == 0});
    case 1:
        return minimize(trial, network, draw_relation(trial));
    default:
        return minimize_for(trial, network, random_below(&trial->seed, BATCH - 1), 1 + random_below(&trial->seed, 2));
    }
}

static enum graph_verdict note(struct trial *trial, enum graph_status status, enum graph_verdict verdict)
{
    trial->refused += status == GRAPH_REFUSED;
    if (status == GRAPH_REFUSED)
        return GRAPH_UNKNOWN;
    MUST(trial->context, status);
    return verdict;
}

/* Unknown if it is refused. */
static enum graph_verdict check(struct trial *trial, const struct graph_network *network, size_t index, bool flat)
{
    struct graph_relation relation = draw_relation(trial);
    struct graph_check_options options = {
        .strategy = flat ? GRAPH_STRATEGY_FLAT : GRAPH_STRATEGY_DEFAULT,
        .relation = !flat && random_below(&trial->seed, 2) ? &relation : NULL,
    };
    struct graph_properties one = {trial->properties.items + index, 1, 1};
    struct graph_outcome *outcome = NULL;
    enum graph_status status = graph_check(trial->context, network, &one, &options, &outcome);
    enum graph_verdict verdict = note(trial, status, outcome ? outcome->verdict : GRAPH_UNKNOWN);
    graph_outcomes_free(outcome, 1);
    return verdict;
}

static enum graph_verdict compare(struct trial *trial, const struct graph_network *left,
                                  const struct graph_network *right, struct graph_relation relation)
{
    bool same = false;
    enum graph_status status =
        graph_compare(trial->context, left, right, &(struct graph_compare_options){.relation = relation}, &same);
    return note(trial, status, same ? GRAPH_TRUE : GRAPH_FALSE);
}

static void expect(struct trial *trial, const char *question, enum graph_verdict found, enum graph_verdict wanted,
                   bool may_refuse)
{
    trial->admitted += found != GRAPH_UNKNOWN;
    if (wanted == GRAPH_UNKNOWN || (found != wanted && !(may_refuse && found == GRAPH_UNKNOWN)))
        fail_msg("seed %llu: %s is %s, not %s", trial->first_seed, question, graph_verdict_names[wanted],
                 graph_verdict_names[found]);
}

static void try_checks(struct trial *trial, const struct graph_network *model)
{
    for (size_t index = 0; index < BATCH; index++)
        draw_property(trial);

    struct graph_network *changed = take_step(trial, model);
    for (uint32_t steps = random_below(&trial->seed, 3); steps > 0; steps--)
        replace(&changed, take_step(trial, changed));

    /* Reduced for the first two properties, and again for the first. */
    struct graph_network *fitted = minimize_for(trial, model, 0, 2);
    replace(&fitted, minimize(trial, fitted, (struct graph_relation){.kind = GRAPH_STRONG}));
    struct graph_network *refitted = minimize_for(trial, fitted, 0, 1);

    for (size_t index = 0; index < BATCH; index++) {
        const char *text = trial->properties.items[index].text;
        enum graph_verdict wanted = check(trial, model, index, true);
        expect(trial, text, check(trial, model, index, false), wanted, false);
        expect(trial, text, check(trial, changed, index, false), wanted, true);
        expect(trial, text, check(trial, fitted, index, false), wanted, index > 1);
        expect(trial, text, check(trial, refitted, index, false), wanted, index > 0);
    }
    graph_network_free(changed);
    graph_network_free(fitted);
    graph_network_free(refitted);
    graph_properties_release(&trial->properties);
}

/* The hiding is part of the question, so both sides get it, and only one is reduced, before or after. */
static void try_comparisons(struct trial *trial, const struct graph_network *model)
{
    struct graph_selection selection = {draw_pattern(trial), false};
    struct graph_network *plain = hide(trial, model, selection);
    struct graph_network *changed = minimize(trial, model, draw_relation(trial));
    replace(&changed, hide(trial, changed, selection));
    if (random_below(&trial->seed, 2))
        replace(&changed, minimize(trial, changed, draw_relation(trial)));

    for (size_t i = 0; i < BATCH; i++)
        expect(trial, "the comparison", compare(trial, changed, plain, draw_relation(trial)), GRAPH_TRUE, true);

    struct graph_relation relation = draw_relation(trial);
    struct graph_relation weakest = {.kind = GRAPH_BRANCHING};
    expect(trial, "the weakest comparison", compare(trial, plain, changed, weakest), GRAPH_TRUE, false);
    replace(&changed, minimize(trial, plain, relation));
    expect(trial, "the same relation", compare(trial, plain, changed, relation), GRAPH_TRUE, false);
    graph_network_free(plain);
    graph_network_free(changed);
}

static void run_series(void (*run)(struct trial *trial, const struct graph_network *model), bool odd)
{
    struct trial trial = {.context = graph_context_new(&(struct graph_settings){.threads = 1}), .odd = odd};
    for (trial.first_seed = 0; trial.first_seed < SEEDS; trial.first_seed++) {
        trial.seed = trial.first_seed;
        struct graph_network *model = draw_model(&trial);
        run(&trial, model);
        graph_network_free(model);
    }

    assert_true(trial.refused > SEEDS);
    assert_true(trial.admitted > (size_t)3 * SEEDS);
    graph_context_free(trial.context);
}

static void checks(void **state)
{
    (void)state;
    run_series(try_checks, false);
}

static void checks_of_odd_labels(void **state)
{
    (void)state;
    run_series(try_checks, true);
}

static void comparisons(void **state)
{
    (void)state;
    run_series(try_comparisons, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks),
        cmocka_unit_test(checks_of_odd_labels),
        cmocka_unit_test(comparisons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
