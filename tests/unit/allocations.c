/* Each allocation of a small run fails in turn: alone, and with all after it. The run must end out of memory, unknown
 * or right, give back every byte, and leave no part of a file.
 *
 * `allocations FIRST AFTER THREADS [TEST]` tries that range of seeds. */
#include "graph/audit.h"
#include "graph/campaign.h"
#include "graph/simulate.h"
#include "graph/trace.h"
#include "reference/audit.h"
#include "reference/files.h"
#include "reference/product.h"
#include "reference/questions.h"
#include "reference/replicas.h"
#include "reference/shortage.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include <cmocka.h>

#define BATCH 3
#define LARGE_STATES 400000 /* the arrays of such a graph are mapped, and grow while they are */
#define MOST_STATES 30      /* sets of traces grow exponentially */

static uint64_t first_seed = 0;
static uint64_t after_seed = 2;
static unsigned threads = 1;

static void start_trial(struct trial *trial, struct graph_context *ample, uint64_t seed)
{
    *trial = (struct trial){.ample = ample, .threads = threads, .seed = seed};
    do {
        graph_lts_free(trial->product);
        graph_network_free(trial->network);
        trial->network = trial->seed % 2 ? random_replicas(ample, &seed, trial->seed / 2 % 2).network
                                         : random_network(ample, &seed, 4);
        trial->product = reference_product(ample, trial->network);
    } while (trial->product->state_count > MOST_STATES);
    trial->other = random_network(ample, &seed, 2);
    for (size_t i = 0; i < BATCH; i++)
        random_question(ample, &seed, (trial->seed * BATCH + i) % (MCF + 1), trial->product, &trial->properties);
}

static void end_trial(struct trial *trial)
{
    graph_properties_release(&trial->properties);
    graph_audit_release(&trial->audit);
    graph_lts_free(trial->product);
    graph_network_free(trial->other);
    graph_network_free(trial->network);
}

static void fail_variants(void **state, runner *run, unsigned count)
{
    for (uint64_t seed = first_seed; seed < after_seed; seed++) {
        struct trial trial;
        start_trial(&trial, *state, seed);
        for (trial.variant = 0; trial.variant < count; trial.variant++)
            fail_each(&trial, run);
        end_trial(&trial);
    }
}

/* Properties. */

static void judge(void *data, const struct graph_property *property, const struct graph_outcome *outcome)
{
    struct trial *trial = data;
    if (outcome->verdict != GRAPH_UNKNOWN)
        require(trial, outcome->verdict == property->expected, "a wrong verdict");
    require(trial, !outcome->failed && !outcome->interrupted, "the property is blamed");
    require(trial, !outcome->tree || graph_tree_is_sound(outcome->tree, outcome->tree->size), "a broken tree");
}

static enum graph_status check_with(struct trial *trial, enum graph_strategy strategy)
{
    struct graph_check_options options = {GRAPH_ALL_EVIDENCE, strategy, .explain = true, .tree = true};
    struct graph_outcome *outcomes = NULL;
    bool must_decide = !is_shortage();
    GRAPH_TRY(graph_check(trial->context, trial->network, &trial->properties, &options, &outcomes));
    end_shortage();

    for (size_t i = 0; i < BATCH; i++) {
        const struct graph_evidence *evidence = outcomes[i].evidence;
        judge(trial, &trial->properties.items[i], &outcomes[i]);
        require(trial, !must_decide || outcomes[i].verdict != GRAPH_UNKNOWN, "unknown with enough memory");
        require(trial, !evidence || graph_trace_verify(trial->ample, trial->network, &evidence->trace) == GRAPH_OK,
                "the evidence is no run");
    }
    graph_outcomes_free(outcomes, BATCH);
    return GRAPH_OK;
}

static enum graph_status run_check(struct trial *trial)
{
    return check_with(trial, trial->variant);
}

static void checking(void **state)
{
    fail_variants(state, run_check, GRAPH_STRATEGY_COUNT);
}

/* Variant 0 fills an empty cache, and variant 1 reads a full one. What is left there must serve the next run. */
static enum graph_status run_cached(struct trial *trial)
{
    if (trial->variant == 0)
        remove_tree("cache");
    GRAPH_TRY(graph_context_use_cache(trial->context, "cache", 0));
    enum graph_status status = check_with(trial, GRAPH_STRATEGY_MEASURED);
    end_shortage();
    MUST(trial->context, check_with(trial, GRAPH_STRATEGY_MEASURED));
    return status;
}

static void caching(void **state)
{
    fail_variants(state, run_cached, 2);
}

static enum graph_status open_job(void *data, size_t index, struct graph_context *context, struct graph_job *job)
{
    struct trial *trial = data;
    (void)index;
    (void)context;
    struct graph_check_options options = {GRAPH_COUNTEREXAMPLES, .tree = true, .decided = judge, .decided_data = data};
    *job = (struct graph_job){"job", trial->network, &trial->properties, options, true};
    return GRAPH_OK;
}

static void close_job(void *data, size_t index, enum graph_status status, const char *message)
{
    struct trial *trial = data;
    trial->closed[index]++;
    require(trial, status == GRAPH_OK || (status == GRAPH_OUT_OF_MEMORY && strstr(message, "out of memory")),
            "a job is blamed");
}

static enum graph_status run_campaign(struct trial *trial)
{
    memset(trial->closed, 0, sizeof trial->closed);
    enum graph_status status =
        graph_run_campaign(trial->context, &(struct graph_campaign){JOBS, open_job, close_job, trial});
    for (size_t i = 0; i < JOBS; i++)
        require(trial, trial->closed[i] == 1, "a job is not closed once");
    return status;
}

static void campaigning(void **state)
{
    fail_variants(state, run_campaign, 1);
}

/* Graphs. */

static enum graph_status run_count(struct trial *trial)
{
    char *digits = NULL;
    GRAPH_TRY(graph_count_states(trial->context, trial->network, &digits));
    require(trial, strtoull(digits, NULL, 10) == trial->product->state_count, "a wrong count");
    graph_free(digits);
    return GRAPH_OK;
}

static void counting(void **state)
{
    fail_variants(state, run_count, 1);
}

static enum graph_strategy composing_strategy(const struct trial *trial)
{
    return (trial->seed + trial->variant) % (GRAPH_STRATEGY_FLAT + 1);
}

static enum graph_status run_minimize(struct trial *trial)
{
    struct graph_relation relation = {.kind = trial->variant};
    struct graph_network *result = NULL;
    GRAPH_TRY(graph_minimize(trial->context, trial->network, &relation, composing_strategy(trial), &result));

    const struct graph_lts *lts = graph_network_as_lts(result);
    agree(trial, (uint32_t[]){lts->state_count, lts->transition_count}, 2 * sizeof(uint32_t));
    bool related = false;
    struct graph_compare_options options = {relation, GRAPH_STRATEGY_FLAT, .as_is = true};
    MUST(trial->ample, graph_compare(trial->ample, trial->network, result, &options, &related));
    require(trial, related, "a wrong quotient");
    graph_network_free(result);
    return GRAPH_OK;
}

static void minimizing(void **state)
{
    fail_variants(state, run_minimize, GRAPH_READY_SIMULATION);
}

/* Whatever is kept of a network, the properties keep their verdicts on it. */
static enum graph_status run_reduce(struct trial *trial)
{
    struct graph_context *context = trial->context;
    const struct graph_network *network = trial->network;
    struct graph_network *result = NULL;
    struct graph_subtree whole = {0, (uint32_t)network->components.count};
    if (trial->variant == 0)
        GRAPH_TRY(graph_minimize_for(context, network, &trial->properties, NULL, GRAPH_STRATEGY_DEFAULT, &result));
    else if (trial->variant == 1)
        GRAPH_TRY(graph_minimize_leaves(context, network, GRAPH_STRONG, &result));
    else if (trial->variant == 2)
        GRAPH_TRY(
            graph_minimize_nodes(context, network, &(struct graph_relation){GRAPH_STRONG, {0}}, &whole, 1, &result));
    else
        GRAPH_TRY(graph_product(context, network, &result));
    end_shortage();

    struct graph_outcome *outcomes = NULL;
    MUST(trial->ample, graph_check(trial->ample, result, &trial->properties,
                                   &(struct graph_check_options){.as_is = true}, &outcomes));
    for (size_t i = 0; i < BATCH; i++)
        judge(trial, &trial->properties.items[i], &outcomes[i]);
    graph_outcomes_free(outcomes, BATCH);
    graph_network_free(result);
    return GRAPH_OK;
}

static void reducing_in_other_ways(void **state)
{
    fail_variants(state, run_reduce, 4);
}

static enum graph_status run_compare(struct trial *trial)
{
    enum graph_relation_kind kind = trial->variant / 2;
    struct graph_difference *difference = NULL;
    struct graph_compare_options options = {.relation.kind = kind,
                                            .strategy = composing_strategy(trial),
                                            .preorder = graph_relation_is_preorder(kind) && trial->seed % 3,
                                            .difference = &difference};
    struct graph_operands operands = {{trial->network, trial->variant % 2 ? trial->network : trial->other}, {"a", "b"}};
    bool related = false;
    GRAPH_TRY(graph_compare(trial->context, operands.networks[0], operands.networks[1], &options, &related));

    char *text = NULL;
    enum graph_status status = GRAPH_OK;
    if (difference)
        status = graph_difference_text(trial->context, difference, &operands, true, &text);
    agree(trial, &related, sizeof related);
    graph_free(text);
    graph_difference_free(difference);
    return status;
}

static void comparing(void **state)
{
    fail_variants(state, run_compare, 2 * GRAPH_RELATION_COUNT);
}

static bool has_finding(const struct graph_audit *audit, const struct graph_fault *wanted)
{
    for (const struct graph_fault *fault = audit->faults.items; fault < audit->faults.items + audit->faults.count;
         fault++)
        if (fault->kind == wanted->kind && fault->component == wanted->component &&
            (!fault->subject || strcmp(fault->subject, wanted->subject) == 0))
            return true;
    return false;
}

/* What it is sure of is real, and if it leaves no question open, it misses nothing. */
static enum graph_status run_audit(struct trial *trial)
{
    struct graph_audit audit = {0};
    struct graph_audit_options options = {trial->variant, .traces = true};
    GRAPH_TRY(graph_audit(trial->context, trial->network, &options, &audit));
    end_shortage();

    for (size_t i = 0; i < audit.faults.count; i++) {
        const struct graph_fault *fault = &audit.faults.items[i];
        require(trial, fault->possible || has_finding(&trial->audit, fault), "a false finding");
        if (fault->evidence)
            MUST(trial->ample, graph_trace_verify(trial->ample, trial->network, &fault->evidence->trace));
    }
    for (size_t i = 0; audit.open.count == 0 && i < trial->audit.faults.count; i++)
        require(trial, has_finding(&audit, &trial->audit.faults.items[i]), "a missed finding");
    graph_audit_release(&audit);
    return GRAPH_OK;
}

static void auditing(void **state)
{
    for (uint64_t seed = first_seed; seed < after_seed; seed++) {
        struct trial trial;
        start_trial(&trial, *state, seed);
        uint64_t drawn = seed;
        if (seed % 2 == 0)
            random_source(trial.ample, &drawn, trial.network->components.items[0].lts);
        MUST(trial.ample, graph_audit(trial.ample, trial.network, &(struct graph_audit_options){0}, &trial.audit));
        for (trial.variant = 0; graph_audit_method_names[trial.variant]; trial.variant++)
            fail_each(&trial, run_audit);
        end_trial(&trial);
    }
}

/* Files. */

static void agree_on_file(struct trial *trial, const char *path)
{
    size_t size = 0;
    end_shortage();
    char *bytes = load_bytes(path, &size);
    agree(trial, bytes, size);
    free(bytes);
}

static enum graph_status write_trace(struct graph_context *context, const struct trial *trial)
{
    return graph_evidence_write(context, trial->network, &(struct graph_evidence){.trace = *trial->trace},
                                &(struct graph_evidence_file){.path = trial->path, .format = trial->variant});
}

static enum graph_status run_write(struct trial *trial)
{
    save_bytes(trial->path, "old", 3);
    size_t count = scratch_count();
    enum graph_status status = trial->trace ? write_trace(trial->context, trial)
                                            : graph_write(trial->context, trial->other, trial->path, NULL);
    end_shortage();
    if (status == GRAPH_OK) {
        agree_on_file(trial, trial->path);
        return status;
    }

    size_t size = 0;
    char *bytes = load_bytes(trial->path, &size);
    require(trial, strcmp(bytes, "old") == 0 && scratch_count() == count, "a failure changed the folder");
    free(bytes);
    return status;
}

static enum graph_status run_read(struct trial *trial)
{
    struct graph_network *network = NULL;
    GRAPH_TRY(graph_read(trial->context, trial->path, NULL, &network));
    end_shortage();
    MUST(trial->ample, graph_write(trial->ample, network, "seen.ltz", NULL));
    agree_on_file(trial, "seen.ltz");
    graph_network_free(network);
    return GRAPH_OK;
}

static void writing_and_reading(void **state)
{
    static const char *const paths[] = {"x.aut", "x.aut.gz", "x.ltz", "x.exp", "x.fsm", "x.dot", "x.svg"};
    for (uint64_t seed = first_seed; seed < after_seed; seed++) {
        struct trial trial;
        start_trial(&trial, *state, seed);
        for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
            trial.path = paths[i];
            fail_each(&trial, run_write);
            MUST(trial.ample, graph_write(trial.ample, trial.other, trial.path, NULL));
            if (!strstr(".dot .svg", trial.path + 1))
                fail_each(&trial, run_read);
        }
        end_trial(&trial);
    }
}

static enum graph_status run_large(struct trial *trial)
{
    struct graph_network *network = NULL;
    struct graph_network *quotient = NULL;
    GRAPH_TRY(graph_read(trial->context, trial->path, NULL, &network));
    enum graph_status status = graph_minimize(trial->context, network, &(struct graph_relation){GRAPH_STRONG, {0}},
                                              GRAPH_STRATEGY_DEFAULT, &quotient);
    graph_network_free(network);
    GRAPH_TRY(status);
    require(trial, graph_network_as_lts(quotient)->state_count == 2, "a wrong quotient");
    graph_network_free(quotient);
    return GRAPH_OK;
}

static void mapping_and_starting_threads(void **state)
{
    struct trial trial = {.ample = *state, .threads = 3, .spares_heap = true, .path = "ring.aut.gz"};
    gzFile file = gzopen(trial.path, "w1");
    gzprintf(file, "des (0,%d,%d)\n", LARGE_STATES, LARGE_STATES);
    for (int source = 0; source < LARGE_STATES; source++)
        gzprintf(file, "(%d,%s,%d)\n", source, source % 2 ? "get" : "put", (source + 1) % LARGE_STATES);
    assert_int_equal(gzclose(file), Z_OK);
    fail_each(&trial, run_large);
}

static enum graph_status run_replay(struct trial *trial)
{
    struct graph_sequences sequences = {0};
    struct graph_replay replay = {0};
    enum graph_status status = graph_sequences_read(trial->context, trial->path, NULL, trial->network, &sequences);
    if (status == GRAPH_OK)
        status = graph_replay(trial->context, trial->network, &sequences, 0, false, &replay);
    require(trial, status != GRAPH_OK || replay.possible, "a run is denied");
    graph_replay_release(&replay);
    graph_sequences_release(&sequences);
    return status;
}

static void writing_and_replaying_traces(void **state)
{
    static const char *const paths[GRAPH_TRACE_FORMAT_COUNT] = {"run.aut", "run.txt", "run.seq", "run.svg"};
    for (uint64_t seed = first_seed; seed < after_seed; seed++) {
        struct trial trial;
        struct graph_simulator *simulator = NULL;
        start_trial(&trial, *state, seed);
        MUST(trial.ample, graph_simulator_new(trial.ample, trial.network, &simulator));
        MUST(trial.ample, graph_simulator_walk(simulator, 8, &(uint64_t){seed}));
        trial.trace = graph_simulator_trace(simulator);
        for (trial.variant = 0; trial.variant < GRAPH_TRACE_FORMAT_COUNT; trial.variant++) {
            trial.path = paths[trial.variant];
            fail_each(&trial, run_write);
            MUST(trial.ample, write_trace(trial.ample, &trial));
            if (trial.variant == GRAPH_TRACE_AUT || trial.variant == GRAPH_TRACE_SEQ)
                fail_each(&trial, run_replay);
        }
        graph_simulator_free(simulator);
        end_trial(&trial);
    }
}

/* Variant 1 forgives, and must not blame a property for the want of memory. */
static enum graph_status run_properties(struct trial *trial)
{
    struct graph_properties properties = {0};
    struct graph_property_options options = {.forgives = trial->variant};
    enum graph_status status = graph_properties_read(trial->context, trial->path, &options, &properties);
    if (status == GRAPH_OK)
        status = graph_properties_settle_names(trial->context, &properties, true);
    if (status == GRAPH_OK)
        status = graph_properties_expand(trial->context, trial->network, false, &properties);
    if (status == GRAPH_OK) {
        struct graph_fingerprint fingerprint = graph_fingerprint(NULL, &properties);
        agree(trial, &fingerprint, sizeof fingerprint);
    }
    graph_properties_release(&properties);
    return status;
}

static void reading_what_people_write(void **state)
{
    static const struct {
        const char *path;
        runner *run;
        const char *text;
    } files[] = {
        {"cell.aut", run_read, "des (0,4,3)\n(0,\"put !1\",1)\n(0,\"put !2\",1)\n(1,i,2)\n(2,get,0)\n"},
        {"states.fsm", run_read, "on(2) Bool \"no\" \"yes\"\n---\n0\n1\n---\n1 2 \"a|b\"\n2 1 \"rate 2\"\n"},
        {"rers.dot", run_read,
         "digraph { subgraph l { s -> 0; 0 -> 1 [label=a]; 1 -> 0 [label=b] } subgraph r { s -> 0; 0 -> 0 [label=b] } "
         "}"},
        {"net.pnml", run_read,
         "<pnml><net id='n' type='http://www.pnml.org/version-2009/grammar/ptnet'><page id='g'><place id='p'>"
         "<initialMarking><text>1</text></initialMarking></place><place id='q'/><transition id='t'/>"
         "<arc id='a' source='p' target='t'/><arc id='b' source='t' target='q'/><toolspecific tool='nupn' "
         "version='1.1'>"
         "<structure units='1' root='u' safe='true'><unit id='u'><places>p q</places><subunits/></unit></structure>"
         "</toolspecific></page></net></pnml>"},
        {"some.hid", NULL, "hide\n\"put.*\"\n"},
        {"part.exp", run_read, "par get#2 in \"cell.aut\" || \"cell.aut\" || \"cell.aut\" end par"},
        {"whole.exp", run_read,
         "total hide using \"some.hid\" in prio get > put in cut b in total rename \"g\\(.*\\)x\" -> \"h\\1\" in\n"
         "par using get * get -> get, put * _ -> put in \"part.exp\" || \"cell.aut\" end par\n"
         "end rename end cut end prio end hide"},
        {"some.props", run_properties,
         "live: AG <true>true\nfair: G(put -> F get) assuming weak (get) expect true\n"
         "each(i in 1..2, j in 1..2, i != j): [true* . \"put !{i}\" . \"put !{j}\"] false\n"},
        {"rers.txt", run_properties, "#1:\nG (put -> F get)\n"},
        {"some.mcl", run_properties,
         "library standard.mcl end_library macro M (A) = <A{1 ... 2}> true end_macro\n"
         "M ('put.*') and AFTER_1_FAIRLY_2 ({put ...}, {get ...}) and <true*> @"},
        {"some.mcf", run_properties, "[true*.put] mu X. ([!get]X && <true+>true)"},
    };
    struct trial trial = {.ample = *state, .threads = threads};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        trial.path = files[i].path;
        save_bytes(trial.path, files[i].text, strlen(files[i].text));
        if (!trial.network)
            MUST(trial.ample, graph_read(trial.ample, trial.path, NULL, &trial.network));
        for (trial.variant = 0; files[i].run && trial.variant <= (files[i].run == run_properties); trial.variant++)
            fail_each(&trial, files[i].run);
    }
    graph_network_free(trial.network);
}

int main(int count, char **arguments)
{
    if (count >= 4) {
        first_seed = strtoull(arguments[1], NULL, 10);
        after_seed = strtoull(arguments[2], NULL, 10);
        threads = (unsigned)strtoul(arguments[3], NULL, 10);
    }
    if (count == 5)
        cmocka_set_test_filter(arguments[4]);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checking),
        cmocka_unit_test(caching),
        cmocka_unit_test(campaigning),
        cmocka_unit_test(counting),
        cmocka_unit_test(minimizing),
        cmocka_unit_test(reducing_in_other_ways),
        cmocka_unit_test(comparing),
        cmocka_unit_test(auditing),
        cmocka_unit_test(writing_and_reading),
        cmocka_unit_test(mapping_and_starting_threads),
        cmocka_unit_test(writing_and_replaying_traces),
        cmocka_unit_test(reading_what_people_write),
    };
    int failures = cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
    printf("# %zu runs had an allocation fail\n", shortage_count());
    return failures;
}
