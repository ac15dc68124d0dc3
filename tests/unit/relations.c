/* Every relation against its slow twin and the lattice, on random pairs of graphs and of networks. */
#include "reference/relations.h"
#include "reduce/relation.h"
#include "reference/product.h"
#include "reference/random.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MOST_STATES 24
#define FAN 14
#define FAN_STATES 22
#define LADDER_STATES 48

enum shape {
    ANY_SHAPE,
    FANS,
    LADDERS
};

struct trial {
    struct graph_context *context;
    enum shape shape;
    uint64_t seed;
    struct graph_network *sides[2];
    struct graph_lts *products[2];
    struct reference_graph graph;
};

/* The second side is the first with one change. */
static struct graph_network *random_side(struct graph_context *context, uint64_t seed, bool changed)
{
    struct graph_network *network = NULL;
    struct graph_lts *lts = NULL;
    if (seed % 3 == 0) {
        network = random_network(context, &seed, 3);
        lts = graph_lts_share(network->components.items[0].lts);
    } else {
        lts = random_lts(context, &seed, 9, 4);
        for (uint32_t i = 0; i < lts->transition_count; i++)
            graph_lts_set_label(lts, i, (graph_lts_label(lts, i) + 1) / 2);
        MUST(context, graph_network_from_lts(context, lts, "random", &network));
    }

    if (changed && lts->transition_count > 0)
        lts->targets[random_below(&seed, lts->transition_count)] = random_below(&seed, lts->state_count);
    graph_lts_free(lts);
    return network;
}

/* Many states follow one step, so that many pairs in a row have one set. */
static size_t fan(uint64_t *seed, struct graph_transition *steps)
{
    size_t count = 0;
    for (uint32_t state = 1; state < FAN_STATES; state++) {
        if (state <= FAN)
            steps[count++] = (struct graph_transition){0, 1, state};
        for (uint32_t left = random_below(seed, 3) + (random_below(seed, 30) > 0); left > 0; left--) {
            uint32_t label = random_below(seed, 16) ? 1 + random_below(seed, REFERENCE_LABELS - 1) : GRAPH_TAU;
            steps[count++] =
                (struct graph_transition){state, label, FAN + 1 + random_below(seed, FAN_STATES - FAN - 1)};
        }
    }
    return count;
}

/* States differ only by what lies far ahead, so that few move at each level of the search for a difference. */
static size_t ladder(uint64_t *seed, struct graph_transition *steps)
{
    size_t count = 0;
    for (uint32_t state = 1; state < LADDER_STATES; state++) {
        steps[count++] = (struct graph_transition){state - 1, random_below(seed, 4) > 0, state};
        if (state > 2 && !random_below(seed, 5))
            steps[count++] = (struct graph_transition){state - 1, random_below(seed, 3), state - random_below(seed, 3)};
    }
    return count;
}

/* The second side has other labels on some steps among the last. */
static struct graph_network *shaped_side(struct graph_context *context, uint64_t seed, bool changed, bool deep)
{
    struct graph_transition steps[4 * LADDER_STATES];
    size_t count = deep ? ladder(&seed, steps) : fan(&seed, steps);
    for (uint32_t left = changed ? 1 + random_below(&seed, 3) : 0; left > 0; left--)
        steps[count - 1 - random_below(&seed, deep ? 8 : 30)].label = random_below(&seed, REFERENCE_LABELS);

    struct graph_lts *lts = NULL;
    struct graph_network *network = NULL;
    MUST(context,
         graph_lts_from_transitions(context, deep ? LADDER_STATES : FAN_STATES, REFERENCE_LABELS, steps, count, &lts));
    MUST(context, graph_labels_new(context, &lts->labels));
    for (uint32_t label = 1, number = 0; label < REFERENCE_LABELS; label++)
        MUST(context, graph_labels_intern(context, lts->labels, &"?abcd"[label], 1, &number));
    MUST(context, graph_network_from_lts(context, lts, "shaped", &network));
    graph_lts_free(lts);
    return network;
}

/* Tells whether the sides are small enough for the twin. */
static bool start(struct trial *trial)
{
    for (int i = 0; i < 2; i++) {
        trial->sides[i] = trial->shape == ANY_SHAPE
                              ? random_side(trial->context, trial->seed, i)
                              : shaped_side(trial->context, trial->seed, i, trial->shape == LADDERS);
        trial->products[i] = reference_product(trial->context, trial->sides[i]);
    }
    if (trial->products[0]->state_count > MOST_STATES || trial->products[1]->state_count > MOST_STATES)
        return false;
    trial->graph = reference_join(trial->products[0], trial->products[1]);
    return true;
}

static void finish(struct trial *trial)
{
    for (int i = 0; i < 2; i++) {
        graph_network_free(trial->sides[i]);
        graph_lts_free(trial->products[i]);
    }
}

static bool twin(const struct reference_graph *graph, enum graph_relation_kind kind, bool preorder, size_t *length)
{
    size_t lengths[2] = {0};
    bool below = reference_below(graph, kind, graph->initial[0], graph->initial[1], &lengths[0]);
    bool above = preorder || reference_below(graph, kind, graph->initial[1], graph->initial[0], &lengths[1]);
    *length = below || (!above && lengths[1] < lengths[0]) ? lengths[1] : lengths[0];
    return below && above;
}

/* The trace is a run of its side with `length` actions, and the other side cannot match it as it says. */
static bool separates(const struct trial *trial, enum graph_relation_kind kind,
                      const struct graph_difference *difference, size_t length)
{
    const struct graph_trace *trace = &difference->trace;
    const struct graph_network *network = trial->sides[difference->side];
    bool weak = graph_relation_base(kind) != GRAPH_STRONG;
    uint64_t others = (uint64_t)1 << trial->graph.initial[!difference->side];
    others = weak ? reference_after(&trial->graph, others, GRAPH_TAU, true) : others;
    for (size_t i = 0; i < trace->steps.count; i++) {
        others = reference_after(&trial->graph, others, trace->steps.items[i].label, weak);
        length -= !weak || trace->steps.items[i].label != GRAPH_TAU;
    }

    bool good = length == 0 && graph_trace_verify(trial->context, network, trace) == GRAPH_OK &&
                (trace->ending == GRAPH_ENDS_IN_CYCLE) == (difference->kind == GRAPH_DIFFERS_IN_DIVERGENCE);
    for (uint32_t state = 0; difference->kind == GRAPH_DIFFERS_IN_REFUSAL && state < trial->graph.count; state++) {
        bool offers = weak && trial->graph.steps[GRAPH_TAU][state];
        for (uint32_t label = 0; label < REFERENCE_LABELS; label++) {
            const char *text = graph_labels_text(network->labels, label);
            offers |= trial->graph.steps[label][state] &&
                      graph_labels_find(difference->refused, text, strlen(text)) != GRAPH_NONE;
        }
        good &= offers || !(others >> state & 1);
    }
    return good && (difference->kind != GRAPH_DIFFERS_IN_TRACE || others == 0);
}

/* The formula holds of its side alone, under the checker. */
static bool tells_apart(const struct trial *trial, const struct graph_difference *difference)
{
    struct graph_properties properties = {0};
    struct graph_property_options options = {.logic = GRAPH_LOGIC_MCL};
    MUST(trial->context, graph_properties_parse(trial->context, "difference", difference->text, &options, &properties));

    bool good = true;
    for (unsigned side = 0; side < 2; side++) {
        struct graph_outcome *outcomes = NULL;
        MUST(trial->context,
             graph_check(trial->context, trial->sides[side], &properties, &(struct graph_check_options){0}, &outcomes));
        good &= outcomes->verdict == (side == difference->side ? GRAPH_TRUE : GRAPH_FALSE);
        graph_outcomes_free(outcomes, 1);
    }
    graph_properties_release(&properties);
    return good;
}

static bool compare(const struct trial *trial, enum graph_relation_kind kind, bool preorder)
{
    struct graph_difference *difference = NULL;
    struct graph_compare_options options = {.relation.kind = kind, .preorder = preorder};
    static const char *const strong[] = {"a", "b", "tau"};
    options.relation.strong = (struct graph_patterns){.texts = strong + trial->seed / 3 % 3, .count = 1};
    bool related[2] = {0};
    MUST(trial->context, graph_compare(trial->context, trial->sides[0], trial->sides[1], &options, &related[0]));
    options.difference = &difference;
    MUST(trial->context, graph_compare(trial->context, trial->sides[0], trial->sides[1], &options, &related[1]));

    size_t length = 0;
    bool good = related[0] == related[1] && related[0] == !difference;
    bool has_twin = !graph_relation_is_basic(kind) && trial->shape != LADDERS;
    good &= !has_twin || related[0] == twin(&trial->graph, kind, preorder, &length);
    if (good && difference && graph_relation_is_linear(kind))
        good = difference->kind >= GRAPH_DIFFERS_IN_TRACE && separates(trial, kind, difference, length);
    else if (good && difference)
        good = difference->kind == GRAPH_DIFFERS_IN_FORMULA && tells_apart(trial, difference);
    if (!good)
        fail_msg("seed %" PRIu64 ", %s", trial->seed, graph_relation_title(kind, preorder));
    graph_difference_free(difference);
    return related[0];
}

static void comparisons_agree_with_the_twin_and_the_lattice(void **state)
{
    unsigned counts[GRAPH_RELATION_COUNT][2] = {0};
    for (struct trial trial = {.context = *state}; trial.seed < TRIALS(2000); trial.seed++) {
        bool related[GRAPH_RELATION_COUNT];
        bool small = start(&trial);
        for (enum graph_relation_kind kind = 0; small && kind < GRAPH_RELATION_COUNT; kind++) {
            counts[kind][related[kind] = compare(&trial, kind, false)]++;
            if (graph_relation_is_preorder(kind))
                assert_true(compare(&trial, kind, true) || !related[kind]);
        }
        for (unsigned pair = 0; small && pair < GRAPH_RELATION_COUNT * GRAPH_RELATION_COUNT; pair++) {
            enum graph_relation_kind finer = pair / GRAPH_RELATION_COUNT;
            enum graph_relation_kind coarser = pair % GRAPH_RELATION_COUNT;
            if (graph_relation_refines(finer, coarser) && related[finer] && !related[coarser])
                fail_msg("seed %" PRIu64 ": %s, but not %s", trial.seed, graph_relation_names[finer],
                         graph_relation_names[coarser]);
        }
        finish(&trial);
    }
    for (enum graph_relation_kind kind = 0; kind < GRAPH_RELATION_COUNT; kind++)
        assert_true(counts[kind][false] > TRIALS(200) && counts[kind][true] > TRIALS(200));
}

static void inclusions_of_fans_agree_with_the_twin(void **state)
{
    unsigned counts[2] = {0};
    for (struct trial trial = {.context = *state, .shape = FANS}; trial.seed < TRIALS(400); trial.seed++) {
        assert_true(start(&trial));
        for (enum graph_relation_kind kind = 0; kind < GRAPH_RELATION_COUNT; kind++)
            if (graph_relation_is_linear(kind))
                counts[compare(&trial, kind, trial.seed % 4 > 0)]++;
        finish(&trial);
    }
    assert_true(counts[false] > TRIALS(200) && counts[true] > TRIALS(200));
}

static void deep_differences_hold_of_one_side(void **state)
{
    unsigned differences = 0;
    for (struct trial trial = {.context = *state, .shape = LADDERS}; trial.seed < TRIALS(100); trial.seed++) {
        start(&trial);
        for (enum graph_relation_kind kind = 0; kind <= GRAPH_TAU_STAR; kind++)
            differences += !compare(&trial, kind, false);
        finish(&trial);
    }
    assert_true(differences > TRIALS(400));
}

static void check_quotient(const struct trial *trial, enum graph_relation_kind kind)
{
    struct graph_network *result = NULL;
    MUST(trial->context, graph_minimize(trial->context, trial->sides[0], &(struct graph_relation){.kind = kind},
                                        GRAPH_STRATEGY_DEFAULT, &result));
    const struct graph_lts *quotient = graph_network_as_lts(result);
    size_t length = 0;
    bool good = true;
    if (quotient->state_count <= MOST_STATES / 2) {
        struct reference_graph graph = reference_join(quotient, trial->products[0]);
        good = twin(&graph, kind, false, &length);
        for (graph.initial[0] = 0; graph.initial[0] < quotient->state_count; graph.initial[0]++)
            for (graph.initial[1] = 0; graph.initial[1] < graph.initial[0]; graph.initial[1]++)
                good &= !twin(&graph, kind, false, &length);
    }
    if (kind == GRAPH_WEAK || kind == GRAPH_DIVWEAK || kind == GRAPH_SIMULATION)
        good &= quotient->transition_count <= trial->products[0]->transition_count;
    if (!good)
        fail_msg("seed %" PRIu64 ", %s", trial->seed, graph_relation_names[kind]);
    graph_network_free(result);
}

static void quotients_are_equivalent_and_minimal(void **state)
{
    for (struct trial trial = {.context = *state}; trial.seed < TRIALS(2000); trial.seed++) {
        bool small = start(&trial);
        for (enum graph_relation_kind kind = GRAPH_WEAK; small && kind < GRAPH_READY_SIMULATION; kind++)
            check_quotient(&trial, kind);
        finish(&trial);
    }
}

int main(void)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(quotients_are_equivalent_and_minimal, context),
        cmocka_unit_test_prestate(comparisons_agree_with_the_twin_and_the_lattice, context),
        cmocka_unit_test_prestate(inclusions_of_fans_agree_with_the_twin, context),
        cmocka_unit_test_prestate(deep_differences_hold_of_one_side, context),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    graph_context_free(context);
    return failures;
}
