/* The refinement against its slow twin, down each of its paths. */
#include "reduce/reduce.h"
#include "base/sort.h"
#include "reference/bisimulation.h"
#include "reference/random.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define VISIBLE 3

static const struct graph_tuning tunings[] = {
    {0},
    {.lists = true},
    {.scalar = true},
    {.sweeps = true, .slice = 2},
    {.lists = true, .slice = 3, .lost_bits = 62},
    {.sweeps = true, .scalar = true, .lost_bits = 63},
    {.tail_rounds = 1},
    {.tail_rounds = 2},
    {.lists = true, .tail_rounds = 4},
};

static struct reference_relation random_relation(uint64_t *seed, bool *strong)
{
    uint32_t kind = random_below(seed, 6);
    for (uint32_t label = 0; label <= VISIBLE; label++)
        strong[label] = kind == 0 || (kind > 2 && random_below(seed, label == GRAPH_TAU ? 5 : 2) == 0);
    return (struct reference_relation){strong, kind != 1};
}

static bool has_transition(const struct graph_lts *lts, struct graph_transition transition)
{
    for (uint32_t i = lts->offsets[transition.source]; i < lts->offsets[transition.source + 1]; i++)
        if (graph_lts_label(lts, i) == transition.label && lts->targets[i] == transition.target)
            return true;
    return false;
}

static bool is_the_quotient(struct graph_context *context, const struct graph_lts *lts, const uint32_t *least,
                            struct reference_relation relation, const struct graph_lts *quotient,
                            const uint32_t *classes)
{
    uint32_t states = 0;
    uint32_t transitions = 0;
    bool same = classes[lts->initial] == quotient->initial;

    for (uint32_t source = 0; source < lts->state_count; source++) {
        states += least[source] == source;
        for (uint32_t target = 0; target < lts->state_count; target++) {
            same &= (least[source] == least[target]) == (classes[source] == classes[target]);
            for (uint32_t label = 0; least[source] == source && least[target] == target && label <= VISIBLE; label++) {
                bool wanted = reference_quotient_has(context, lts, least, relation,
                                                     (struct graph_transition){source, label, target});
                same &= wanted ==
                        has_transition(quotient, (struct graph_transition){classes[source], label, classes[target]});
                transitions += wanted;
            }
        }
    }
    return same && states == quotient->state_count && transitions == quotient->transition_count;
}

static bool identical(const struct graph_lts *left, const struct graph_lts *right)
{
    return left->state_count == right->state_count && left->transition_count == right->transition_count &&
           memcmp(left->offsets, right->offsets, (left->state_count + 1) * sizeof(uint32_t)) == 0 &&
           memcmp(left->targets, right->targets, left->transition_count * sizeof(uint32_t)) == 0 &&
           memcmp(left->packed_labels, right->packed_labels, left->transition_count) == 0;
}

/* The first path is held against the twin if the graph is small, and the others against the first. */
static void check_seed(struct graph_context *context, uint64_t first_seed, uint32_t max_states, bool with_twin)
{
    uint64_t seed = first_seed;
    bool strong[VISIBLE + 1];
    struct reference_relation relation = random_relation(&seed, strong);
    struct graph_lts *lts = random_lts(context, &seed, max_states, 1 + random_below(&seed, VISIBLE));
    struct graph_lts *first = NULL;

    for (size_t i = 0; i < sizeof tunings / sizeof *tunings; i++) {
        struct graph_equivalence equivalence = {strong, relation.divergence, false, tunings[i]};
        struct graph_lts *quotient = NULL;
        uint32_t *classes = NULL;
        MUST(context, graph_reduce(context, lts, &equivalence, &quotient, &classes));

        uint32_t *least = with_twin && !first ? reference_classes(context, lts, relation) : NULL;
        if (least ? !is_the_quotient(context, lts, least, relation, quotient, classes)
                  : first && !identical(first, quotient))
            fail_msg("seed %" PRIu64 ", up to %u states, tuning %zu", first_seed, max_states, i);

        first = first ? first : graph_lts_share(quotient);
        graph_lts_free(quotient);
        graph_free(classes);
        graph_free(least);
    }
    graph_lts_free(first);
    graph_lts_free(lts);
}

static void quotients_are_those_of_the_definition(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    for (uint64_t seed = 0; seed < 12000; seed++)
        check_seed(context, seed, seed % 4 ? 9 : 28, true);
    graph_context_free(context);
}

static void paths_agree_on_larger_graphs_with_threads(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 3});
    for (uint64_t seed = 0; seed < 300; seed++)
        check_seed(context, seed, seed % 30 ? 400 : 20000, false);
    graph_context_free(context);
}

static void states_of_an_internal_cycle_part_by_their_strong_steps(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){0});
    const struct graph_transition steps[] = {{0, GRAPH_TAU, 1}, {1, GRAPH_TAU, 2}, {2, GRAPH_TAU, 0}, {0, 1, 0}};
    struct graph_lts *lts = NULL;
    struct graph_lts *quotient = NULL;
    MUST(context, graph_lts_from_transitions(context, 3, 2, steps, 4, &lts));
    struct graph_equivalence sharp = {.strong = (bool[]){false, true}, .divergence = true};
    MUST(context, graph_reduce(context, lts, &sharp, &quotient, NULL));

    assert_int_equal(quotient->state_count, 2);
    assert_int_equal(quotient->transition_count, 3);
    graph_lts_free(quotient);
    graph_lts_free(lts);
    graph_context_free(context);
}

/* The rows are wider than the filter that drops their duplicates, and each has other ones. */
static void repeated_steps_do_not_part_wide_states(void **state)
{
    (void)state;
    enum {
        WIDE = 4,
        LABELS = 5000,
        ROW = 2 * LABELS
    };
    static struct graph_transition steps[WIDE * ROW];
    static bool strong[LABELS + 1];
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    uint64_t seed = 0;
    for (uint32_t i = 0; i < WIDE * ROW; i++) {
        uint32_t label = i % ROW < LABELS ? i % ROW : random_below(&seed, LABELS);
        steps[i] = (struct graph_transition){i / ROW, 1 + label, WIDE + random_below(&seed, WIDE)};
    }

    struct graph_lts *lts = NULL;
    MUST(context, graph_lts_from_transitions(context, 2 * WIDE, LABELS + 1, steps, (size_t)WIDE * ROW, &lts));
    for (size_t i = 0; i < 2 * sizeof tunings / sizeof *tunings; i++) {
        struct graph_lts *quotient = NULL;
        uint32_t *classes = NULL;
        memset(strong, (int)(i % 2), sizeof strong);
        struct graph_equivalence equivalence = {strong, true, false, tunings[i / 2]};
        MUST(context, graph_reduce(context, lts, &equivalence, &quotient, &classes));
        assert_int_equal(quotient->state_count, 2);
        assert_int_equal(quotient->transition_count, LABELS);
        graph_lts_free(quotient);
        graph_free(classes);
    }
    graph_lts_free(lts);
    graph_context_free(context);
}

static int compare_words(const void *left, const void *right)
{
    uint64_t one = *(const uint64_t *)left;
    uint64_t other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

static void words_sort_as_by_qsort(void **state)
{
    (void)state;
    static uint64_t words[3000];
    static uint64_t wanted[3000];
    for (uint64_t round = 0, seed = 0; round < 2000; round++) {
        size_t count = random_below(&seed, round % 10 ? 70 : 3000);
        uint32_t range = 1U << random_below(&seed, 31);
        for (size_t i = 0; i < count; i++)
            wanted[i] = words[i] = (uint64_t)random_below(&seed, 3) << 62 | random_below(&seed, range);
        qsort(wanted, count, sizeof *wanted, compare_words);

        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (i == 0 || wanted[i] != wanted[i - 1])
                wanted[kept++] = wanted[i];
        assert_int_equal(graph_sort_unique(words, count), kept);
        assert_memory_equal(words, wanted, kept * sizeof *words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotients_are_those_of_the_definition),
        cmocka_unit_test(paths_agree_on_larger_graphs_with_threads),
        cmocka_unit_test(states_of_an_internal_cycle_part_by_their_strong_steps),
        cmocka_unit_test(repeated_steps_do_not_part_wide_states),
        cmocka_unit_test(words_sort_as_by_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
