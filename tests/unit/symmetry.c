/* On random networks of replicas, orbits give the verdicts of the slow twins on the whole product, and so do the
 * origins of renamed properties. Every run is replayed, and a counterexample is one by itself. */
#include "check/decide.h"
#include "reference/replicas.h"
#include "reference/temporal.h"
#include "symmetry/renamings.h"
#include "verify/compose.h"
#include "verify/symmetries.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define BATCH 6
#define UNLIMITED ((uint64_t)1 << 40)
#define TWIN_STATES 100 /* on a larger product, LTL is decided by the library */

struct trial {
    struct graph_context *context;
    uint64_t first_seed;
    uint64_t seed;
    struct replicas replicas;
    const struct graph_lts *product;
    struct graph_symmetries symmetries;
    struct graph_properties properties;

    size_t counts[GRAPH_TRUE + 1]; /* by verdict */
    uint64_t orbits;               /* over the properties that were decided */
    uint64_t states;
    size_t lassos;
    size_t early; /* verdicts on the start of a graph */
};

#define CHECK(trial, condition)                                                                                        \
    if (!(condition))                                                                                                  \
    fail_msg("seed %llu: %s", (unsigned long long)(trial)->first_seed, #condition)

static bool decide(const struct trial *trial, const struct graph_property *property, const struct graph_lts *lts)
{
    bool holds = false;
    MUST(trial->context, graph_decide(trial->context, property, trial->product->labels, lts, &holds));
    return holds;
}

static const struct graph_property *parse(struct trial *trial, const char *text, struct graph_property_options options)
{
    MUST(trial->context, graph_properties_parse(trial->context, "random", text, &options, &trial->properties));
    return &trial->properties.items[trial->properties.count - 1];
}

static const struct graph_property *draw_property(struct trial *trial, bool *holds)
{
    struct temporal formula;
    uint32_t kind = random_below(&trial->seed, 3);
    if (kind == 0) {
        random_ctl(&trial->seed, &formula);
        *holds = reference_ctl(trial->context, &formula, trial->product);
        return parse(trial, formula.text, (struct graph_property_options){.logic = GRAPH_LOGIC_CTL});
    }

    random_ltl(&trial->seed, &formula);
    struct temporal_fairness fairness = {.count = kind - 1, .strong = random_below(&trial->seed, kind)};
    if (fairness.count > 0) {
        uint32_t letter = random_below(&trial->seed, 6);
        size_t length = strlen(formula.text);
        fairness.labels[0] = 2U << letter;
        (void)snprintf(formula.text + length, sizeof formula.text - length, " assuming %s %c",
                       fairness.strong ? "strong" : "weak", 'a' + letter);
    }

    enum graph_traces traces = random_below(&trial->seed, 2) ? GRAPH_TRACES_INFINITE : GRAPH_TRACES_MAXIMAL;
    const struct graph_property *property =
        parse(trial, formula.text, (struct graph_property_options){.logic = GRAPH_LOGIC_LTL, .traces = traces});
    *holds = trial->product->state_count > TWIN_STATES
                 ? decide(trial, property, trial->product)
                 : reference_fair_ltl(trial->context, &formula, &fairness, trial->product, traces);
    return property;
}

/* A whole run that refutes an LTL formula does so as a graph of its own. */
static void check_run(struct trial *trial, const struct graph_property *property, const struct graph_trace *run)
{
    MUST(trial->context, graph_trace_verify(trial->context, trial->replicas.network, run));
    if (property->logic != GRAPH_LOGIC_LTL || run->ending == GRAPH_ENDS_OPEN)
        return;

    uint32_t count = (uint32_t)run->steps.count;
    struct graph_lts *lts = NULL;
    MUST(trial->context, graph_lts_new(trial->context, count + 1, count, trial->product->label_count, &lts));
    for (uint32_t i = 0; i < count; i++) {
        graph_lts_set_label(lts, i, run->steps.items[i].label);
        lts->targets[i] = i + 1 == count && run->ending == GRAPH_ENDS_IN_CYCLE ? (uint32_t)run->cycle : i + 1;
        lts->offsets[i + 1] = i + 1;
    }
    lts->offsets[count + 1] = count;
    CHECK(trial, !decide(trial, property, lts));
    trial->lassos += run->ending == GRAPH_ENDS_IN_CYCLE;
    graph_lts_free(lts);
}

static struct graph_finding search(struct trial *trial, const struct graph_property *property, uint64_t budget)
{
    struct graph_needs needs;
    struct graph_finding finding = {0};
    MUST(trial->context, graph_needs_init(trial->context, property, trial->product->labels, &needs));
    struct graph_inquiry inquiry = {
        .property = property, .labels = trial->product->labels, .needs = &needs, .budget = budget, .wants_run = true};
    MUST(trial->context, graph_search_orbits(trial->context, &trial->symmetries, &inquiry, &finding));
    graph_needs_release(&needs);
    return finding;
}

/* A small budget gets the same answer before and after a large one has built the graph. */
static void try_orbits(struct trial *trial)
{
    for (size_t i = 0; i < BATCH; i++) {
        bool holds = false;
        const struct graph_property *property = draw_property(trial, &holds);
        uint64_t budget = random_below(&trial->seed, 20000);
        struct graph_finding findings[3];
        for (size_t j = 0; j < 3; j++)
            findings[j] = search(trial, property, j == 1 ? UNLIMITED : budget);
        CHECK(trial, findings[0].verdict == findings[2].verdict && findings[0].states == findings[2].states);

        for (size_t j = 0; j < 2; j++) {
            CHECK(trial, findings[j].verdict != (holds ? GRAPH_FALSE : GRAPH_TRUE));
            CHECK(trial, findings[j].verdict != GRAPH_FALSE || findings[j].has_run);
            if (findings[j].has_run)
                check_run(trial, property, &findings[j].run);
        }

        const struct graph_finding *finding = &findings[1];
        CHECK(trial, finding->futile || finding->verdict != GRAPH_UNKNOWN);
        CHECK(trial, finding->states <= trial->product->state_count);
        trial->early += findings[0].verdict != GRAPH_UNKNOWN && !findings[0].graph;
        trial->counts[finding->verdict]++;
        trial->orbits += finding->states;
        trial->states += finding->futile ? 0 : trial->product->state_count;
        for (size_t j = 0; j < 3; j++)
            graph_finding_release(&findings[j]);
    }
}

/* The same formulas for each client and a neighbour, and for one label that names none. */
static void state_renamings(struct trial *trial)
{
    static const char *const patterns[] = {"G(x -> F y)", "!x W y", "G F x assuming weak y", "AG [x] EF <y>true",
                                           "EF <x><y>true"};
    uint32_t clients = trial->replicas.clients;
    char letters[REPLICAS_MOST_CLIENTS + 2];
    memcpy(mempcpy(letters, trial->replicas.letters, clients), (char[]){'h', 'a'}, 2);
    uint32_t first = random_below(&trial->seed, clients);
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        uint32_t distance = 1 + random_below(&trial->seed, clients);
        for (uint32_t client = first; client <= first + clients; client++) {
            char text[32];
            (void)snprintf(text, sizeof text, "%s", patterns[i]);
            *strchr(text, 'x') = letters[client == first ? clients : client % clients];
            *strchr(text, 'y') = letters[distance == clients ? clients + 1 : (client + distance) % clients];
            parse(trial, text, (struct graph_property_options){0});
        }
    }
}

static void try_renamings(struct trial *trial)
{
    struct graph_context *context = trial->context;
    state_renamings(trial);
    struct graph_outcome *outcomes = NULL;
    struct graph_check_options options = {.strategy = GRAPH_STRATEGY_FLAT, .evidence = GRAPH_ALL_EVIDENCE};
    MUST(context, graph_check(context, trial->replicas.network, &trial->properties, &options, &outcomes));

    bool open[5 * (REPLICAS_MOST_CLIENTS + 1)];
    memset(open, true, sizeof open);
    struct graph_renamings renamings;
    const struct graph_group *group = NULL;
    MUST(context, graph_symmetries_group(context, &trial->symmetries, UNLIMITED, &group));
    MUST(context, graph_renamings_init(context, &trial->properties, open, &renamings));
    MUST(context, graph_renamings_find(context, &trial->properties, trial->product->labels, group, &renamings));

    for (size_t i = 0; i < trial->properties.count; i++) {
        size_t origin = graph_renamings_origin(&renamings, i);
        CHECK(trial, origin <= i && graph_renamings_origin(&renamings, origin) == origin);
        CHECK(trial, outcomes[origin].verdict == outcomes[i].verdict);
        trial->counts[outcomes[i].verdict] += origin != i;
        if (origin == i)
            continue;

        struct graph_evidence *evidence = NULL;
        MUST(context, graph_renamings_carry(context, &renamings, i, outcomes[origin].evidence, &evidence));
        check_run(trial, &trial->properties.items[i], &evidence->trace);
        if (evidence->subgraph)
            CHECK(trial, decide(trial, &trial->properties.items[i], evidence->subgraph) ==
                             (outcomes[i].verdict == GRAPH_TRUE));
        graph_evidence_free(evidence);
    }
    graph_renamings_release(&renamings);
    graph_outcomes_free(outcomes, trial->properties.count);
}

/* The batch gives renamings the verdict and the evidence of their origins. */
static void try_batch(struct trial *trial)
{
    state_renamings(trial);
    for (unsigned named = 0; named < 2; named++) {
        struct graph_outcome *outcomes = NULL;
        struct graph_check_options options = {.strategy = named ? GRAPH_STRATEGY_SYMMETRY : GRAPH_STRATEGY_DEFAULT,
                                              .evidence = GRAPH_COUNTEREXAMPLES};
        MUST(trial->context,
             graph_check(trial->context, trial->replicas.network, &trial->properties, &options, &outcomes));
        for (size_t i = 0; i < trial->properties.count; i++) {
            const struct graph_property *property = &trial->properties.items[i];
            enum graph_verdict verdict = outcomes[i].verdict;
            if (named && verdict == GRAPH_UNKNOWN)
                continue;
            CHECK(trial, verdict == (decide(trial, property, trial->product) ? GRAPH_TRUE : GRAPH_FALSE));
            if (verdict == GRAPH_FALSE)
                check_run(trial, property, &outcomes[i].evidence->trace);
            trial->counts[verdict] += outcomes[i].note && strstr(outcomes[i].note, "as random");
        }
        graph_outcomes_free(outcomes, trial->properties.count);
    }
}

static void run_trials(struct trial *trial, enum replicas_shape shape, void (*run)(struct trial *), uint64_t seeds)
{
    *trial = (struct trial){.context = graph_context_new(&(struct graph_settings){.threads = 1})};
    for (; trial->first_seed < seeds; trial->first_seed++) {
        trial->seed = trial->first_seed;
        trial->replicas = random_replicas(trial->context, &trial->seed, shape);
        struct graph_network *product = NULL;
        MUST(trial->context, graph_product(trial->context, trial->replicas.network, &product));
        trial->product = graph_network_as_lts(product);
        graph_symmetries_init(&trial->symmetries, trial->replicas.network);

        run(trial);
        graph_symmetries_release(&trial->symmetries);
        graph_properties_release(&trial->properties);
        graph_network_free(product);
        graph_network_free(trial->replicas.network);
    }
    graph_context_free(trial->context);
}

static void orbits_keep_verdicts(void **state)
{
    enum replicas_shape shape = *(enum replicas_shape *)*state;
    struct trial trial;
    run_trials(&trial, shape, try_orbits, 350);
    assert_true(trial.counts[GRAPH_TRUE] > 200 && trial.counts[GRAPH_FALSE] > 200 && trial.lassos > 50);
    assert_true(trial.early > 10);
    assert_true(trial.orbits * (shape == REPLICAS_FLAWED ? 3 : 5) < trial.states * 2);
}

static void renamings_keep_verdicts(void **state)
{
    struct trial trial;
    run_trials(&trial, *(enum replicas_shape *)*state, try_renamings, 200);
    assert_true(trial.counts[GRAPH_TRUE] > 50 && trial.counts[GRAPH_FALSE] > 50 && trial.lassos > 20);
}

static void batches_keep_verdicts(void **state)
{
    struct trial trial;
    run_trials(&trial, *(enum replicas_shape *)*state, try_batch, 60);
    assert_true(trial.counts[GRAPH_TRUE] > 10 && trial.counts[GRAPH_FALSE] > 10);
}

/* Each copy is a graph of its own, with other names for its labels. */
static struct graph_network *separate_copies(struct graph_context *context, uint32_t count)
{
    static const struct graph_transition transitions[] = {{0, 1, 1}, {1, GRAPH_TAU, 2}, {2, 2, 0}};
    struct graph_network *network = NULL;
    MUST(context, graph_network_new(context, &network));
    for (uint32_t i = 0; i < count; i++) {
        struct graph_lts *lts = NULL;
        MUST(context, graph_lts_from_transitions(context, 3, 3, transitions, 3, &lts));
        MUST(context, graph_labels_new(context, &lts->labels));
        for (uint32_t j = 0; j < 2; j++) {
            char text[32];
            size_t length = (size_t)snprintf(text, sizeof text, "%s%u", j ? "down" : "up", i);
            struct graph_move move = {.component = i};
            uint32_t result = 0;
            MUST(context, graph_labels_intern(context, lts->labels, text, length, &move.label));
            MUST(context, graph_labels_intern(context, network->labels, text, length, &result));
            MUST(context, graph_network_add_rule(context, network, &move, 1, result));
        }
        MUST(context, graph_network_add_component(context, network, lts, "copy"));
        graph_lts_free(lts);
    }
    return network;
}

/* A symmetry is none once any two points trade their images, or one takes another's. */
static void forgeries_are_refused(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    struct graph_network *network = separate_copies(context, 2);
    struct graph_group group;
    MUST(context, graph_group_find(context, network, UNLIMITED, &group));
    assert_int_equal(group.members.count, 2);

    uint32_t *image = group.members.items[1].image;
    for (uint32_t left = 0; left < group.points.count; left++) {
        for (uint32_t right = 0; right < group.points.count; right++) {
            uint32_t images[] = {image[left], image[right]};
            bool holds[2];
            image[left] = images[1];
            MUST(context, graph_is_symmetry(context, &group.points, image, &holds[0]));
            image[right] = images[0];
            MUST(context, graph_is_symmetry(context, &group.points, image, &holds[1]));
            assert_true(holds[0] == (left == right) && holds[1] == (left == right));
            image[left] = images[0];
            image[right] = images[1];
        }
    }
    graph_group_release(&group);
    graph_network_free(network);
    graph_context_free(context);
}

static void equal_components_are_reduced_once(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    struct graph_network *network = separate_copies(context, 4);
    network->components.items[3].lts->targets[2] = 1;

    struct graph_cache cache;
    graph_cache_init(&cache);
    struct graph_goal goal = {.equivalence = {.strong = (bool[9]){0}}};
    struct graph_assembly assembly = {.context = context, .network = network, .goal = &goal, .cache = &cache};
    MUST(context, graph_assembly_init(&assembly));
    for (uint32_t part = 0; part < 4; part++)
        MUST(context, graph_assembly_merge(&assembly, (struct graph_choice){&part, 1}));

    assert_int_equal(cache.pieces.count, 2);
    assert_ptr_equal(assembly.parts[0].lts, assembly.parts[2].lts);
    assert_ptr_not_equal(assembly.parts[0].lts, assembly.parts[3].lts);
    graph_assembly_release(&assembly);
    graph_cache_release(&cache);
    graph_network_free(network);
    graph_context_free(context);
}

/* The orbits of n copies of three states are the multisets of n of them. */
static void copies_leave_one_state_for_each_orbit(void **state)
{
    (void)state;
    struct trial trial = {.context = graph_context_new(&(struct graph_settings){.threads = 1})};
    struct graph_network *network = separate_copies(trial.context, 40);
    trial.product = &(struct graph_lts){.labels = network->labels};
    graph_symmetries_init(&trial.symmetries, network);

    struct graph_finding all =
        search(&trial, parse(&trial, "AG <true>true", (struct graph_property_options){0}), UNLIMITED);
    struct graph_finding rest = search(&trial, parse(&trial, "G F up7", (struct graph_property_options){0}), UNLIMITED);
    assert_true(all.verdict == GRAPH_TRUE && rest.verdict == GRAPH_FALSE);
    assert_int_equal(all.states, 42 * 41 / 2);
    assert_int_equal(rest.states, 3 * 41 * 40 / 2);
    MUST(trial.context, graph_trace_verify(trial.context, network, &rest.run));

    graph_finding_release(&all);
    graph_finding_release(&rest);
    graph_symmetries_release(&trial.symmetries);
    graph_properties_release(&trial.properties);
    graph_network_free(network);
    graph_context_free(trial.context);
}

#define ON(test, shape)                                                                                                \
    {                                                                                                                  \
#test " " #shape, test, .initial_state = &(enum replicas_shape)                                                \
        {                                                                                                              \
            shape                                                                                                      \
        }                                                                                                              \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON(orbits_keep_verdicts, REPLICAS_CLIENTS),
        ON(orbits_keep_verdicts, REPLICAS_RING),
        ON(orbits_keep_verdicts, REPLICAS_FLAWED),
        ON(renamings_keep_verdicts, REPLICAS_CLIENTS),
        ON(renamings_keep_verdicts, REPLICAS_RING),
        ON(renamings_keep_verdicts, REPLICAS_FLAWED),
        ON(batches_keep_verdicts, REPLICAS_CLIENTS),
        ON(batches_keep_verdicts, REPLICAS_FLAWED),
        cmocka_unit_test(forgeries_are_refused),
        cmocka_unit_test(equal_components_are_reduced_once),
        cmocka_unit_test(copies_leave_one_state_for_each_orbit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
