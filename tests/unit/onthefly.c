/* The exhaustive search gets the verdicts of the slow twins on random networks, the bit-state search gets no others,
 * and each run shows its verdict. A partial-order reduction that lacks one of its conditions is caught. */
#include "search/onthefly.h"
#include "check/decide.h"
#include "logic/formula.h"
#include "network/successors.h"
#include "reference/modal.h"
#include "reference/temporal.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define LABELS 5 /* tau, a, b, c, d */
#define OWN_LABELS 4
#define MOST_STATES 150
#define BYSTANDERS 70    /* components that never move, and fill several words */
#define HUGE_STATES 1100 /* too many for a component to be analysed */
#define FORMULAS 10
#define SCALE 1UL /* of the number of seeds */
#define AMPLE (1U << 22)

enum family {
    CTL,
    PATTERNS,
    LTL_INFINITE,
    LTL_MAXIMAL,
    LTL_FAIR,
    FIXPOINTS,
    REGULAR,
};

enum fault {
    PROVISO,
    LETTERS,
    GUARDS,
    FAULT_COUNT,
};

struct trial {
    struct graph_context *context;
    enum family family;
    uint64_t first_seed;
    uint64_t seed;
    struct graph_network *network;
    const struct graph_lts *product;
    struct graph_properties properties;
    enum graph_verdict expected;
    struct graph_inquiry inquiry;

    unsigned asked;
    unsigned verdicts[GRAPH_TRUE + 1];
    unsigned endings[GRAPH_ENDS_IN_CYCLE + 1];
    unsigned shown;   /* verdicts of the exhaustive search that a run shows */
    unsigned found;   /* verdicts of the bit-state search */
    unsigned smaller; /* searches that pruning made smaller */
    unsigned caught[FAULT_COUNT];
};

static void require(const struct trial *trial, bool condition, const char *what)
{
    if (!condition)
        fail_msg("seed %" PRIu64 ", %s: %s", trial->first_seed, trial->properties.items->text, what);
}

static struct graph_network *empty_network(struct graph_context *context)
{
    struct graph_network *network = NULL;
    MUST(context, graph_network_new(context, &network));
    for (uint32_t i = 1, label = 0; i < LABELS; i++)
        MUST(context, graph_labels_intern(context, network->labels, &"_abcd"[i], 1, &label));
    return network;
}

static uint32_t add_part(struct graph_context *context, struct graph_network *network, uint32_t states,
                         const struct graph_transition *transitions, size_t count)
{
    struct graph_lts *lts = NULL;
    MUST(context, graph_lts_from_transitions(context, states, LABELS, transitions, count, &lts));
    lts->labels = graph_labels_share(network->labels);
    MUST(context, graph_network_add_component(context, network, lts, "part"));
    graph_lts_free(lts);
    return (uint32_t)network->components.count - 1;
}

/* Gives the number of transitions. */
static uint32_t draw_transitions(uint64_t *seed, uint32_t states, struct graph_transition *transitions)
{
    uint32_t count = states - 1 + random_below(seed, 4);
    for (uint32_t i = 0; i < count; i++) {
        transitions[i].source = i < states ? i : random_below(seed, states);
        transitions[i].label = random_below(seed, OWN_LABELS + 1);
        transitions[i].target = i + 1 < states ? i + 1 : random_below(seed, states);
    }
    return count;
}

/* Two small graphs side by side, which is sometimes spoilt in one transition. */
static uint32_t add_concurrent_part(struct trial *trial, struct graph_network *network)
{
    struct graph_transition halves[2][8];
    struct graph_transition transitions[32];
    uint32_t states[2] = {2, 2 + random_below(&trial->seed, 2)};
    uint32_t count = 0;
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t scale = half ? states[0] : 1;
        for (uint32_t i = draw_transitions(&trial->seed, states[half], halves[half]); i-- > 0;) {
            struct graph_transition own = halves[half][i];
            uint32_t label = own.label ? 1 + 2 * half + own.label % 2 : GRAPH_TAU;
            for (uint32_t other = 0, rest = 0; other < states[!half]; other++, rest += half ? 1 : states[0])
                transitions[count++] =
                    (struct graph_transition){own.source * scale + rest, label, own.target * scale + rest};
        }
    }
    if (random_below(&trial->seed, 2))
        transitions[random_below(&trial->seed, count)].target = random_below(&trial->seed, states[0] * states[1]);
    return add_part(trial->context, network, states[0] * states[1], transitions, count);
}

static uint32_t add_random_part(struct trial *trial, struct graph_network *network)
{
    if (random_below(&trial->seed, 3) == 0)
        return add_concurrent_part(trial, network);

    struct graph_transition transitions[8];
    uint32_t states = 2 + random_below(&trial->seed, 3);
    uint32_t count = draw_transitions(&trial->seed, states, transitions);
    return add_part(trial->context, network, random_below(&trial->seed, 8) ? states : HUGE_STATES, transitions, count);
}

/* Most rules are hidden, and have one or two components. */
static struct graph_network *loose_network(struct trial *trial)
{
    struct graph_network *network = empty_network(trial->context);
    uint32_t parts[5];
    uint32_t count = 2 + random_below(&trial->seed, 4);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = add_random_part(trial, network);
        for (uint32_t j = 0; trial->first_seed % 16 == 1 && j <= BYSTANDERS / count; j++)
            add_part(trial->context, network, 3, NULL, 0);
    }

    for (uint32_t i = 0; i < count * OWN_LABELS; i++) {
        struct graph_move moves[3] = {{parts[i / OWN_LABELS], 1 + i % OWN_LABELS}};
        size_t size = 1;
        for (uint32_t other = i / OWN_LABELS + 1; other < count && size < 3; other++)
            if (random_below(&trial->seed, 6) == 0)
                moves[size++] = (struct graph_move){parts[other], 1 + random_below(&trial->seed, OWN_LABELS)};
        uint32_t result = random_below(&trial->seed, 2) ? random_below(&trial->seed, LABELS) : GRAPH_TAU;
        MUST(trial->context, graph_network_add_rule(trial->context, network, moves, size, result));
    }
    return network;
}

static void parse(struct trial *trial, const char *text, enum graph_logic logic, enum graph_traces traces)
{
    struct graph_property_options options = {.logic = logic, .traces = traces};
    MUST(trial->context, graph_properties_parse(trial->context, "random", text, &options, &trial->properties));
}

static bool draw_ltl(struct trial *trial)
{
    struct temporal formula;
    struct temporal_fairness fairness = {0};
    random_ltl(&trial->seed, &formula);
    bool infinite = trial->family == LTL_FAIR ? random_below(&trial->seed, 2) : trial->family == LTL_INFINITE;
    for (; trial->family == LTL_FAIR && fairness.count <= trial->first_seed % 3; fairness.count++) {
        uint32_t label = random_below(&trial->seed, LABELS);
        uint32_t strong = random_below(&trial->seed, 2);
        size_t length = strlen(formula.text);
        (void)snprintf(formula.text + length, sizeof formula.text - length, "%s %s %s",
                       fairness.count ? "," : " assuming", strong ? "strong" : "weak",
                       label ? graph_labels_text(trial->network->labels, label) : "tau");
        fairness.labels[fairness.count] = 1U << label;
        fairness.strong |= strong << fairness.count;
    }

    enum graph_traces traces = infinite ? GRAPH_TRACES_INFINITE : GRAPH_TRACES_MAXIMAL;
    parse(trial, formula.text, GRAPH_LOGIC_LTL, traces);
    return reference_fair_ltl(trial->context, &formula, &fairness, trial->product, traces);
}

/* The shapes that can be pruned for, and some that just cannot. Each of x, y and z stands for a random action. */
static bool draw_pattern(struct trial *trial)
{
    static const char *const patterns[] = {
        "AG <true> true",
        "AG [x] false",
        "AF <x> true",
        "A([x] false W <y> true)",
        "A([x] false U <y> true)",
        "AG(<x> true => AF <y> true)",
        "AG(<x> true => AG [y] false)",
        "AG(<x> true => A([y] false U <z> true))",
        "A((<x> true => A([y] false W <z> true)) W <y> true)",
        "AF A([x] false W <y> true)",
        "AF(<x> true & AF <y> true)",
        "EF(<x> true & <y> true)",
        "EF(<true> true & [x] false & [y] false)",
        "E(<x> true U [true] false)",
        "E([x] false U <true> [true] false)",
        "EF(<x> true & [tau] false)",
        "EF <x> <y> true",
        "EF <x> EG [y] false",
        "EG(<true> true & [x] false)",
        "AG EF <x> true",
        "EF <x> [true] false",
        "EF <x> E([y] false U [true] false)",
    };
    char text[80];
    (void)snprintf(text, sizeof text, "%s", patterns[random_below(&trial->seed, sizeof patterns / sizeof *patterns)]);
    char actions[3];
    for (size_t i = 0; i < sizeof actions; i++)
        actions[i] = "abcd"[random_below(&trial->seed, LABELS - 1)];
    for (char *place = text; (place = strpbrk(place, "xyz"));)
        *place = actions[*place - 'x'];

    parse(trial, text, GRAPH_LOGIC_CTL, GRAPH_TRACES_DEFAULT);
    bool holds = false;
    MUST(trial->context,
         graph_decide(trial->context, trial->properties.items, trial->network->labels, trial->product, &holds));
    return holds;
}

/* Adds a property, and gives whether it holds. */
static bool draw(struct trial *trial)
{
    if (trial->family == CTL) {
        struct temporal formula;
        random_ctl(&trial->seed, &formula);
        parse(trial, formula.text, GRAPH_LOGIC_CTL, GRAPH_TRACES_DEFAULT);
        return reference_ctl(trial->context, &formula, trial->product);
    }
    if (trial->family == REGULAR) {
        struct modal formula;
        random_modal(&trial->seed, GRAPH_LOGIC_MCF, &formula);
        parse(trial, formula.text, GRAPH_LOGIC_MCF, GRAPH_TRACES_DEFAULT);
        return reference_modal(trial->context, &formula, trial->product);
    }
    if (trial->family != FIXPOINTS)
        return trial->family == PATTERNS ? draw_pattern(trial) : draw_ltl(trial);

    parse(trial, "true", GRAPH_LOGIC_CTL, GRAPH_TRACES_DEFAULT);
    graph_formula_free(trial->properties.items->formula);
    trial->properties.items->formula = random_fixpoints(trial->context, &trial->seed);
    return reference_fixpoints(trial->context, trial->properties.items->formula, trial->product);
}

/* By place in the run: the labels that its state offers. */
static void list_offers(const struct trial *trial, const struct graph_trace *run, uint32_t *offers)
{
    struct graph_stepper stepper;
    struct graph_words steps = {0};
    uint64_t state[8];
    MUST(trial->context, graph_stepper_init(trial->context, trial->network, &stepper));
    graph_stepper_initial(&stepper, state);
    for (size_t place = 0; place <= run->steps.count; place++, steps.count = 0) {
        MUST(trial->context, graph_successors(trial->context, &stepper, state, &steps));
        for (size_t i = 0; i < steps.count; i += stepper.words + 1)
            offers[place] |= 1U << graph_pair_low(steps.items[i]);
        for (uint32_t i = 0; place < run->steps.count && i < run->steps.items[place].count; i++) {
            const struct graph_trace_move *move = &run->moves.items[run->steps.items[place].first + i];
            const struct graph_field *field = &stepper.fields[move->component];
            state[field->word] ^= (uint64_t)(move->transition.source ^ move->transition.target) << field->shift;
        }
    }
    graph_free(steps.items);
    graph_stepper_release(&stepper);
}

/* Whether the property holds on the run alone, if each step off it leads to a state with loops on `beyond`. For LTL,
 * only the steps off the end of a path count, and those that fairness looks at. */
static bool holds_along(const struct trial *trial, const struct graph_trace *run, const uint32_t *offers,
                        uint32_t beyond)
{
    struct graph_property property = *trial->properties.items;
    bool linear = property.logic == GRAPH_LOGIC_LTL;
    bool lasso = run->ending == GRAPH_ENDS_IN_CYCLE;
    uint32_t end = (uint32_t)run->steps.count;
    property.traces = linear && lasso ? GRAPH_TRACES_INFINITE : property.traces;

    GRAPH_VECTOR(struct graph_transition) steps = {0};
    for (uint32_t place = 0; place <= end + 1; place++) {
        uint32_t labels = place > end ? (linear && lasso ? 0 : beyond) : offers[place];
        labels = linear && !lasso && place <= end ? (place == end && offers[end] ? beyond : 0) : labels;
        for (uint32_t label = 0; label < LABELS; label++)
            if (labels >> label & 1)
                MUST(trial->context,
                     GRAPH_PUSH(trial->context, steps, (struct graph_transition){place, label, end + 1}));
        uint32_t next = lasso && place + 1 == end ? (uint32_t)run->cycle : place + 1;
        if (place < end)
            MUST(trial->context, GRAPH_PUSH(trial->context, steps,
                                            (struct graph_transition){place, run->steps.items[place].label, next}));
    }

    struct graph_lts *lts = NULL;
    bool holds = false;
    MUST(trial->context, graph_lts_from_transitions(trial->context, end + 2, LABELS, steps.items, steps.count, &lts));
    MUST(trial->context, graph_decide(trial->context, &property, trial->network->labels, lts, &holds));
    graph_lts_free(lts);
    graph_free(steps.items);
    return holds;
}

static void judge_run(struct trial *trial, const struct graph_finding *finding)
{
    static const uint32_t beyond[] = {0, 1, 2, 4, 8, (1U << LABELS) - 1};
    const struct graph_trace *run = &finding->run;
    const struct graph_property *property = trial->properties.items;
    require(trial, graph_trace_verify(trial->context, trial->network, run) == GRAPH_OK, "no run");
    require(trial, !finding->partial || property->logic != GRAPH_LOGIC_LTL, "a partial run");
    require(trial, run->ending == GRAPH_ENDS_IN_CYCLE || property->traces != GRAPH_TRACES_INFINITE, "no lasso");
    if (finding->partial)
        return;

    uint32_t *offers = NULL;
    MUST(trial->context, GRAPH_NEW(trial->context, offers, run->steps.count + 1));
    list_offers(trial, run, offers);
    for (size_t i = 0; i < (run->ending == GRAPH_ENDS_OPEN ? sizeof beyond / sizeof *beyond : 2); i++)
        require(trial, holds_along(trial, run, offers, beyond[i]) == (trial->expected == GRAPH_TRUE),
                "the run does not show the verdict");
    trial->endings[run->ending]++;
    graph_free(offers);
}

/* Gives the finding without its run and remark. */
static struct graph_finding search(struct trial *trial, struct graph_search_tuning tuning, uint64_t budget, bool run)
{
    struct graph_finding finding;
    trial->inquiry.budget = budget;
    trial->inquiry.wants_run = run;
    MUST(trial->context, graph_search_tuned(trial->context, &trial->inquiry, &tuning, &finding));
    if (!tuning.omits_proviso && !tuning.omits_letters && !tuning.omits_guards)
        require(trial, finding.verdict == GRAPH_UNKNOWN || finding.verdict == trial->expected, "the verdict is wrong");
    if (finding.has_run)
        judge_run(trial, &finding);

    struct graph_finding summary = {
        .verdict = finding.verdict, .states = finding.states, .futile = finding.futile, .has_run = finding.has_run};
    graph_finding_release(&finding);
    return summary;
}

static void try_faults(struct trial *trial)
{
    for (enum fault fault = PROVISO; fault < FAULT_COUNT; fault++) {
        struct graph_search_tuning tuning = {
            .omits_proviso = fault == PROVISO, .omits_letters = fault == LETTERS, .omits_guards = fault == GUARDS};
        if (!trial->caught[fault])
            trial->caught[fault] += search(trial, tuning, AMPLE, false).verdict != trial->expected;
    }
}

static void try_searches(struct trial *trial)
{
    struct graph_finding pruned = search(trial, (struct graph_search_tuning){0}, AMPLE, true);
    trial->asked++;
    trial->verdicts[pruned.verdict]++;
    require(trial, pruned.verdict != GRAPH_UNKNOWN || (pruned.futile && trial->family >= FIXPOINTS), "no verdict");
    if (pruned.futile)
        return;

    struct graph_finding whole = search(trial, (struct graph_search_tuning){.unpruned = true}, AMPLE, false);
    trial->smaller += !pruned.has_run && pruned.states < whole.states;
    try_faults(trial);

    /* Small budgets end each search at any point, and leave the work to the last one. */
    struct graph_search_tuning cramped = {.window = 1 + random_below(&trial->seed, 12)};
    for (uint64_t budget = 1 + random_below(&trial->seed, 30);; budget *= 3) {
        struct graph_finding finding = search(trial, cramped, budget, true);
        require(trial, !finding.futile && budget < AMPLE, "it gave up");
        require(trial, finding.verdict == GRAPH_UNKNOWN || finding.has_run == pruned.has_run, "a run is missing");
        if (finding.verdict != GRAPH_UNKNOWN)
            break;
    }

    cramped.bitstate = true;
    struct graph_finding bits = search(trial, cramped, 100U << random_below(&trial->seed, 10), true);
    require(trial, bits.has_run == (bits.verdict != GRAPH_UNKNOWN), "a bit-state verdict has no run");
    require(trial, !bits.has_run || pruned.has_run, "the bit-state search claims a proof");
    trial->shown += pruned.has_run;
    trial->found += bits.has_run;
}

static void try_network(struct trial *trial)
{
    struct graph_network *product = NULL;
    MUST(trial->context, graph_product(trial->context, trial->network, &product));
    trial->product = graph_network_as_lts(product);
    for (unsigned i = 0; i < FORMULAS && trial->product->state_count <= MOST_STATES; i++) {
        struct graph_needs needs;
        trial->expected = draw(trial) ? GRAPH_TRUE : GRAPH_FALSE;
        MUST(trial->context, graph_needs_init(trial->context, trial->properties.items, trial->network->labels, &needs));
        trial->inquiry =
            (struct graph_inquiry){trial->properties.items, trial->network->labels, &needs, .network = trial->network};
        try_searches(trial);
        graph_needs_release(&needs);
        graph_properties_release(&trial->properties);
    }
    graph_network_free(product);
}

static struct trial run_trials(enum family family, uint64_t seeds)
{
    struct trial trial = {.context = graph_context_new(&(struct graph_settings){.threads = 1}), .family = family};
    for (; trial.first_seed < seeds; trial.first_seed++) {
        trial.seed = trial.first_seed;
        trial.network = trial.first_seed % 4 ? loose_network(&trial) : random_network(trial.context, &trial.seed, 4);
        try_network(&trial);
        graph_network_free(trial.network);
    }
    graph_context_free(trial.context);

    assert_true(trial.verdicts[GRAPH_TRUE] > trial.asked / 10 && trial.verdicts[GRAPH_FALSE] > trial.asked / 10);
    assert_true(trial.found > trial.shown * 9 / 10);
    assert_true(trial.endings[GRAPH_ENDS_IN_CYCLE] > 0);
    assert_true(family == LTL_INFINITE || trial.endings[GRAPH_ENDS_STUCK] > 0);
    assert_true(family == LTL_FAIR ? trial.smaller == 0 : trial.smaller > 0);
    return trial;
}

static void decides_ctl(void **state)
{
    (void)state;
    run_trials(CTL, SCALE * 400);
    struct trial trial = run_trials(PATTERNS, SCALE * 600);
    assert_true(trial.smaller > trial.asked / 25);
    assert_true(trial.caught[PROVISO] && trial.caught[LETTERS] && trial.caught[GUARDS]);
}

static void decides_ltl(void **state)
{
    (void)state;
    for (enum family family = LTL_INFINITE; family <= LTL_MAXIMAL; family++) {
        struct trial trial = run_trials(family, SCALE * 250);
        assert_true(trial.smaller > trial.asked / 25);
        assert_true(trial.caught[PROVISO] && trial.caught[LETTERS]);
    }
    run_trials(LTL_FAIR, SCALE * 150);
}

static void decides_fixpoints(void **state)
{
    (void)state;
    run_trials(FIXPOINTS, SCALE * 400);
    run_trials(REGULAR, SCALE * 200);
}

static struct graph_finding search_for(struct trial *trial, const char *text, struct graph_search_tuning tuning)
{
    const struct graph_network *network = trial->network;
    struct graph_needs needs;
    struct graph_finding finding;
    parse(trial, text, GRAPH_LOGIC_AUTO, GRAPH_TRACES_DEFAULT);
    MUST(trial->context, graph_needs_init(trial->context, trial->properties.items, network->labels, &needs));
    struct graph_inquiry inquiry = {trial->properties.items, network->labels, &needs, network, 1U << 24, true};
    MUST(trial->context, graph_search_tuned(trial->context, &inquiry, &tuning, &finding));
    graph_needs_release(&needs);
    graph_properties_release(&trial->properties);
    return finding;
}

/* Rings of `length` states that step on their own, by a hidden rule but for the last step of the last, which is a. */
static struct graph_finding search_rings(struct graph_context *context, uint32_t rings, uint32_t length,
                                         const char *text, struct graph_search_tuning tuning)
{
    struct trial trial = {.context = context, .network = empty_network(context)};
    struct graph_transition transitions[16];
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t i = 0; i < length; i++)
            transitions[i] = (struct graph_transition){i, ring + 1 == rings && i + 1 == length, (i + 1) % length};
        add_part(context, trial.network, length, transitions, length);
    }
    MUST(context, graph_network_add_rule(context, trial.network, &(struct graph_move){rings - 1, 1}, 1, 1));

    struct graph_finding finding = search_for(&trial, text, tuning);
    graph_network_free(trial.network);
    return finding;
}

static void expect_rings(const char *text, struct graph_search_tuning tuning, enum graph_verdict verdict, size_t steps)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    struct graph_finding finding = search_rings(context, 4, 9, text, tuning);
    assert_int_equal(finding.verdict, verdict);
    assert_int_equal(finding.run.steps.count, steps);
    graph_finding_release(&finding);
    graph_context_free(context);
}

static void runs_are_short(void **state)
{
    (void)state;
    for (int bitstate = 0; bitstate <= 1; bitstate++) {
        struct graph_search_tuning tuning = {.bitstate = bitstate};
        expect_rings("AG [a] false", tuning, GRAPH_FALSE, 9);
        expect_rings("EF <a> true", tuning, GRAPH_TRUE, 9);
        expect_rings("F a", tuning, GRAPH_FALSE, 9);
        expect_rings("AG <true> true", tuning, bitstate ? GRAPH_UNKNOWN : GRAPH_TRUE, 0);
    }
}

/* One component chooses between a hidden step and a, and the other does b. Neither order of a and b may be pruned. */
static void keeps_the_order_of_visible_steps(void **state)
{
    (void)state;
    static const char *const formulas[] = {"G(a -> G !b)", "G(b -> G !a)", "AG [a] AG [b] false",
                                           "AG [b] AG [a] false"};
    struct trial trial = {.context = graph_context_new(&(struct graph_settings){.threads = 1})};
    trial.network = empty_network(trial.context);
    add_part(trial.context, trial.network, 2, (struct graph_transition[]){{0, GRAPH_TAU, 1}, {0, 1, 1}}, 2);
    add_part(trial.context, trial.network, 2, (struct graph_transition[]){{0, 2, 1}}, 1);
    for (uint32_t part = 0; part < 2; part++)
        MUST(trial.context,
             graph_network_add_rule(trial.context, trial.network, &(struct graph_move){part, part + 1}, 1, part + 1));

    for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++) {
        struct graph_finding finding = search_for(&trial, formulas[i], (struct graph_search_tuning){0});
        assert_int_equal(finding.verdict, GRAPH_FALSE);
        graph_finding_release(&finding);
    }
    graph_network_free(trial.network);
    graph_context_free(trial.context);
}

static void holds_little(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    struct graph_finding finding =
        search_rings(context, 5, 13, "AG <true> true", (struct graph_search_tuning){.unpruned = true, .window = 1024});
    assert_int_equal(finding.verdict, GRAPH_TRUE);
    assert_in_range(finding.states, 371293, 371294);
    assert_in_range(graph_peak_memory(context), 0, 14 * finding.states);
    graph_finding_release(&finding);

    finding = search_rings(context, 100, 13, "AG <true> true", (struct graph_search_tuning){0});
    assert_int_equal(finding.verdict, GRAPH_TRUE);
    assert_true(finding.states < 1000);
    graph_finding_release(&finding);
    graph_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decides_ctl),       cmocka_unit_test(decides_ltl),
        cmocka_unit_test(decides_fixpoints), cmocka_unit_test(runs_are_short),
        cmocka_unit_test(holds_little),      cmocka_unit_test(keeps_the_order_of_visible_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
