/* A run with the cache on disk gives what one without it gives, whatever was asked before and whatever has happened to
 * its files. */
#include "base/store.h"
#include "logic/formula.h"
#include "reference/questions.h"
#include "verify/content.h"

#include <ftw.h>
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define BATCH 4
#define CHANGES 12
#define BLOCK ((size_t)4096)

static char folder[64];

static int make_folder(void **state)
{
    (void)state;
    (void)snprintf(folder, sizeof folder, "/tmp/hone-test-XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state)
{
    (void)state;
    return nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

static struct graph_context *with_cache(const char *path, size_t size)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 2});
    MUST(context, graph_context_use_cache(context, path, size));
    return context;
}

/* Truncates, overwrites, extends or swaps about half of the entries. */
static void damage(uint64_t *seed)
{
    glob_t found = {0};
    (void)glob("*/hone-entries/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        struct stat facts;
        assert_int_equal(stat(path, &facts), 0);
        uint32_t place = random_below(seed, (uint32_t)facts.st_size + 1);
        uint32_t kind = random_below(seed, 6);
        if (kind == 0) {
            assert_int_equal(truncate(path, place), 0);
        } else if (kind == 1) {
            FILE *file = fopen(path, "r+");
            assert_true(file && fseek(file, place, SEEK_SET) == 0);
            assert_true(fputc((int)random_below(seed, 3), file) != EOF && fclose(file) == 0);
        } else if (kind == 2 && i > 0) {
            const char *other = found.gl_pathv[i - 1];
            assert_true(rename(path, "spare") == 0 && rename(other, path) == 0 && rename("spare", other) == 0);
        }
    }
    globfree(&found);
}

struct trial {
    struct graph_context *plain;
    struct graph_context *cached;
    uint64_t first_seed;
    uint64_t seed;
    struct graph_network *network;
    struct graph_properties properties;
    struct graph_check_options options;
    struct graph_relation relation;
    size_t hits;
    size_t misses;
};

static void require(const struct trial *trial, bool condition, const char *what)
{
    if (!condition)
        fail_msg("seed %llu: %s", (unsigned long long)trial->first_seed, what);
}

static struct graph_digest digest_of(const struct graph_outcome *outcome)
{
    uint64_t facts[] = {outcome->verdict, outcome->method, outcome->largest_states, outcome->actions,
                        outcome->visible, outcome->strong, outcome->vacuous};
    struct graph_hasher hasher;
    graph_hasher_init(&hasher, "outcome");
    graph_hasher_bytes(&hasher, facts, sizeof facts);
    graph_hasher_text(&hasher, outcome->relation);
    graph_hasher_text(&hasher, outcome->note);
    graph_hasher_text(&hasher, outcome->explanation);
    graph_hasher_bytes(&hasher, outcome->tree, outcome->tree ? outcome->tree->size : 0);

    const struct graph_evidence *evidence = outcome->evidence;
    if (evidence) {
        uint64_t shape[] = {evidence->trace.ending, evidence->trace.cycle, evidence->partial, evidence->reduced};
        graph_hasher_bytes(&hasher, shape, sizeof shape);
        GRAPH_HASHER_VECTOR(&hasher, evidence->trace.steps);
        GRAPH_HASHER_VECTOR(&hasher, evidence->trace.moves);
        graph_hasher_bytes(&hasher, evidence->observed, outcome->actions + 1);
        if (evidence->subgraph)
            graph_hasher_lts(&hasher, evidence->subgraph);
    }
    return graph_hasher_digest(&hasher);
}

static bool same(struct graph_digest left, struct graph_digest right)
{
    return memcmp(&left, &right, sizeof left) == 0;
}

/* One property at a time, since the others of a batch have a say in its method. */
static void compare_outcomes(struct trial *trial, size_t index)
{
    struct graph_properties one = {trial->properties.items + index, 1, 1};
    struct graph_outcome *wanted = NULL;
    enum graph_status status = graph_check(trial->plain, trial->network, &one, &trial->options, &wanted);
    for (int run = 0; run < 2; run++) {
        struct graph_outcome *found = NULL;
        require(trial, graph_check(trial->cached, trial->network, &one, &trial->options, &found) == status, "status");
        if (status != GRAPH_OK)
            continue;

        require(trial, found->verdict == wanted->verdict, "a wrong verdict");
        require(trial, same(digest_of(found), digest_of(wanted)), "another outcome");
        require(trial, run == 0 || found->cached == (found->verdict != GRAPH_UNKNOWN), "what is kept");
        trial->hits += run == 0 && found->cached;
        trial->misses += run == 0 && !found->cached;
        graph_outcomes_free(found, 1);
    }
    graph_outcomes_free(wanted, 1);
}

static struct graph_digest quotient_in(struct graph_context *context, const struct trial *trial)
{
    enum graph_strategy strategy = graph_strategy_composes(trial->options.strategy) ? trial->options.strategy : 0;
    struct graph_network *quotient = NULL;
    struct graph_hasher hasher;
    MUST(context, graph_minimize(context, trial->network, &trial->relation, strategy, &quotient));
    graph_hasher_init(&hasher, "quotient");
    graph_hasher_network(&hasher, quotient);
    graph_network_free(quotient);
    return graph_hasher_digest(&hasher);
}

/* Exchanges the names of two labels. */
static void rename_labels(struct trial *trial)
{
    struct graph_labels *old = trial->network->labels;
    MUST(trial->plain, graph_labels_new(trial->plain, &trial->network->labels));
    for (uint32_t label = 1, number = 0; label < graph_labels_count(old); label++) {
        const char *text = graph_labels_text(old, label <= 2 ? 3 - label : label);
        MUST(trial->plain, graph_labels_intern(trial->plain, trial->network->labels, text, strlen(text), &number));
    }
    graph_labels_free(old);
}

static void ask_anew(struct trial *trial, size_t index)
{
    struct graph_properties fresh = {0};
    struct graph_lts *lts = random_lts(trial->plain, &trial->seed, 2, 4);
    random_question(trial->plain, &trial->seed, random_below(&trial->seed, MCF + 1), lts, &fresh);

    struct graph_property old = trial->properties.items[index];
    trial->properties.items[index] = fresh.items[0];
    fresh.items[0] = old;
    graph_properties_release(&fresh);
    graph_lts_free(lts);
}

static void change(struct trial *trial)
{
    uint64_t *seed = &trial->seed;
    struct graph_network *network = trial->network;
    struct graph_lts *lts = network->components.items[random_below(seed, (uint32_t)network->components.count)].lts;
    struct graph_property *property = &trial->properties.items[random_below(seed, BATCH)];
    uint32_t kind = random_below(seed, 13);
    if (kind <= 1 && lts->transition_count > 0) {
        uint32_t transition = random_below(seed, lts->transition_count);
        if (kind == 0)
            lts->targets[transition] = random_below(seed, lts->state_count);
        else
            graph_lts_set_label(lts, transition, random_below(seed, lts->label_count));
        lts->sorted = lts->reachable = false;
    } else if (kind == 2 && network->rules.count > 0) {
        network->rules.items[random_below(seed, (uint32_t)network->rules.count)].result =
            random_below(seed, graph_labels_count(network->labels));
    } else if (kind == 3) {
        rename_labels(trial);
    } else if (kind == 4) {
        ask_anew(trial, (size_t)(property - trial->properties.items));
    } else if (kind == 5 && property->formula->fairness.count > 0) {
        property->formula->fairness.items[0].strong ^= true;
    } else if (kind == 5 && property->logic == GRAPH_LOGIC_LTL) {
        property->traces = property->traces == GRAPH_TRACES_MAXIMAL ? GRAPH_TRACES_INFINITE : GRAPH_TRACES_MAXIMAL;
    } else if (kind == 6) {
        trial->options.strategy = random_below(seed, GRAPH_STRATEGY_LINEAR + 2);
    } else if (kind == 7) {
        trial->relation.kind = random_below(seed, GRAPH_BRANCHING + 1);
        trial->options.relation = random_below(seed, 2) ? &trial->relation : NULL;
    } else if (kind == 8) {
        trial->options.evidence = random_below(seed, GRAPH_ALL_EVIDENCE + 1);
    } else if (kind == 9) {
        trial->options.explain = random_below(seed, 2);
        trial->options.tree = random_below(seed, 2);
    } else if (kind == 10) {
        network->components.items[0].name[0] ^= 1; /* a new network, with the same pieces */
    } else if (kind == 11) {
        lts->initial = random_below(seed, lts->state_count);
        lts->reachable = false;
    } else {
        damage(seed);
    }
}

/* A ring that runs by itself makes products large enough for files. */
static void add_ring(struct trial *trial, uint32_t length)
{
    struct graph_transition steps[64];
    for (uint32_t state = 0; state < length; state++)
        steps[state] = (struct graph_transition){state, state ? 1 : 2, (state + 1) % length};

    struct graph_lts *lts = NULL;
    uint32_t component = (uint32_t)trial->network->components.count;
    MUST(trial->plain, graph_lts_from_transitions(trial->plain, length, 3, steps, length, &lts));
    lts->labels = graph_labels_share(trial->network->labels);
    MUST(trial->plain, graph_lts_resize(trial->plain, lts, length, length, graph_labels_count(lts->labels)));
    MUST(trial->plain, graph_network_add_component(trial->plain, trial->network, lts, "ring"));
    for (uint32_t label = 1; label <= 2; label++)
        MUST(trial->plain,
             graph_network_add_rule(trial->plain, trial->network, &(struct graph_move){component, label}, 1, label));
    graph_lts_free(lts);
}

/* The same parts, under other rules. */
static void rewire_ring(struct trial *trial)
{
    struct graph_network *network = trial->network;
    struct graph_rule *rule = &network->rules.items[network->rules.count - 1 - random_below(&trial->seed, 4)];
    if (random_below(&trial->seed, 2))
        rule->result = 1 + random_below(&trial->seed, 3);
    else
        network->moves.items[rule->first].label = 3 - network->moves.items[rule->first].label;
}

static void try_history(struct trial *trial, bool large)
{
    char path[32];
    (void)snprintf(path, sizeof path, "cache%llu", (unsigned long long)trial->first_seed);
    trial->cached = with_cache(path, 0);
    trial->seed = trial->first_seed;
    trial->options = (struct graph_check_options){0};
    trial->relation = (struct graph_relation){.kind = GRAPH_STRONG};
    trial->network = random_network(trial->plain, &trial->seed, large ? 2 : 4);
    for (uint32_t ring = 0; large && ring < 2; ring++)
        add_ring(trial, 37 + ring);
    for (size_t index = 0; index < BATCH; index++) {
        MUST(trial->plain, GRAPH_PUSH(trial->plain, trial->properties, (struct graph_property){0}));
        ask_anew(trial, index);
    }

    for (int step = 0; step < CHANGES; step++, change(trial)) {
        if (large && step % 4 == 3)
            rewire_ring(trial);
        for (size_t index = 0; index < BATCH; index++)
            compare_outcomes(trial, index);
        require(trial, same(quotient_in(trial->plain, trial), quotient_in(trial->cached, trial)), "another quotient");
    }
    graph_properties_release(&trial->properties);
    graph_network_free(trial->network);
    graph_context_free(trial->cached);
    assert_int_equal(nftw(path, remove_one, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static void try_histories(uint64_t seeds, bool large)
{
    struct trial trial = {.plain = graph_context_new(&(struct graph_settings){.threads = 1})};
    for (trial.first_seed = 0; trial.first_seed < seeds; trial.first_seed++)
        try_history(&trial, large);
    assert_true(trial.hits > seeds * CHANGES / 2 && trial.misses > seeds * CHANGES);
    graph_context_free(trial.plain);
}

static void small_changes_to_small_networks(void **state)
{
    (void)state;
    try_histories(200, false);
}

static void small_changes_to_networks_with_pieces(void **state)
{
    (void)state;
    try_histories(24, true);
}

static void put(struct graph_context *context, uint8_t number)
{
    struct graph_record record = {.context = context};
    GRAPH_TRANSFER(&record, number);
    graph_store_write(&record, &(struct graph_digest){{number}});
}

static bool has(struct graph_context *context, uint8_t number)
{
    uint8_t found = 0;
    struct graph_record record = graph_store_read(context, &(struct graph_digest){{number}});
    GRAPH_TRANSFER(&record, found);
    bool whole = graph_record_finish(&record);
    assert_true(!whole || found == number);
    return whole;
}

static void the_least_recently_used_go(void **state)
{
    (void)state;
    struct graph_context *context = with_cache("cache", 16 * BLOCK);
    put(context, 0);
    for (uint8_t number = 1; number < 40; number++) {
        put(context, number);
        assert_true(has(context, 0) && has(context, number));
        usleep(4000); /* the tick of the clock for files */

        glob_t found = {0};
        assert_int_equal(glob("cache/hone-entries/*", 0, NULL, &found), 0);
        assert_in_range(found.gl_pathc, number < 12 ? number + 1 : 12, 16);
        globfree(&found);
    }
    assert_false(has(context, 1));
    assert_true(has(context, 35));
    graph_context_free(context);
}

static void a_damaged_entry_is_missing_until_it_is_written(void **state)
{
    (void)state;
    struct graph_context *context = with_cache("cache", 0);
    for (uint8_t number = 0; number < 200; number++)
        put(context, number);
    damage(&(uint64_t){1});

    unsigned missing = 0;
    for (uint8_t number = 0; number < 200; number++) {
        missing += !has(context, number);
        put(context, number);
        assert_true(has(context, number));
    }
    assert_in_range(missing, 60, 160);
    graph_context_free(context);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_least_recently_used_go),
        IN_FOLDER(a_damaged_entry_is_missing_until_it_is_written),
        IN_FOLDER(small_changes_to_small_networks),
        IN_FOLDER(small_changes_to_networks_with_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
