/* Random nested expressions, through the API and through EXP text, against the direct operators: flat,
 * compositionally, and after a round trip through the writer. */
#include "io/exp.h"
#include "reduce/reduce.h"
#include "reference/files.h"
#include "reference/operators.h"
#include "reference/random.h"

#include <glob.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#define ROUNDS 3000
#define LEAF_FILES 60
#define MAX_LEAVES 5
#define MAX_DEPTH 4
#define MAX_ITEMS 5
#define MAX_CHAINS 3
#define MAX_LEVELS 3
#define CLOSER_LOOK 4 /* one round in so many is also minimized and written */
#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define PICK(maker, array) ((array)[below(maker, COUNT(array))])

/* The first ones come up most. */
static const char *const labels[] = {"a",    "b",       "a !1", "a !2",   "b !1", "c(1)",
                                     "exit", "exit !1", "a|b",  "b|c(1)", "ab"};
static const char *const gates[] = {"a", "b", "a", "b", "c", "ab"};
static const char *const listable[] = {"a", "b", "a", "b", "a !1", "b !1", "c(1)", "a|b"};
static const char *const basic[] = {"a", "b", "c", "a.*", ".", "[bc]", "a !1", "1", ".* !1", "exit", "rate"};
static const char *const extended[] = {"a", "b", "c", "a.*", ".", "b|c", "a !1", "exit|ab", "[ab]+", "c\\(1\\)"};

struct maker {
    struct graph_context *context;
    uint64_t seed;
    FILE *text; /* NULL where the expression need not be EXP */
    uint64_t first_seed;
    uint32_t cycles; /* the priorities that were refused */
    uint32_t drops;  /* those that dropped a transition */
};

struct value {
    struct graph_network *network;
    struct graph_lts *twin;
};

static uint32_t below(struct maker *maker, uint32_t bound)
{
    return random_below(&maker->seed, bound);
}

GRAPH_PRINTF(2) static void say(struct maker *maker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (maker->text)
        vfprintf(maker->text, format, arguments);
    va_end(arguments);
}

static void release(struct value value)
{
    graph_network_free(value.network);
    graph_lts_free(value.twin);
}

static void write_leaves(struct maker *maker)
{
    for (int leaf = 0; leaf < LEAF_FILES; leaf++) {
        char path[32];
        snprintf(path, sizeof path, "leaf%d.aut", leaf);
        FILE *file = fopen(path, "w");
        uint32_t states = 1 + below(maker, 3);
        uint32_t count = 2 + below(maker, 7);
        fprintf(file, "des (0, %u, %u)\n", count, states);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t kind = below(maker, 12);
            const char *label = kind == 0   ? "i"
                                : kind == 1 ? "rate 2"
                                            : labels[below(maker, kind < 7 ? 4 : COUNT(labels))];
            uint32_t source = i ? below(maker, states) : 0;
            fprintf(file, "(%u, \"%s\", %u)\n", source, label, below(maker, states));
        }
        fclose(file);
    }
}

static struct value make_leaf(struct maker *maker)
{
    struct value value = {0};
    if (!maker->text && below(maker, 6) == 0) {
        value.network = random_network(maker->context, &maker->seed, 2);
    } else {
        char path[32];
        snprintf(path, sizeof path, "leaf%u.aut", below(maker, LEAF_FILES));
        say(maker, "\"%s\"", path);
        MUST(maker->context, graph_read(maker->context, path, NULL, &value.network));
    }

    struct graph_network *product = NULL;
    MUST(maker->context, graph_product(maker->context, value.network, &product));
    value.twin = graph_lts_share(graph_network_as_lts(product));
    graph_network_free(product);
    return value;
}

static struct value make(struct maker *maker, uint32_t leaves, uint32_t depth);

static void make_patterns(struct maker *maker, struct graph_patterns *patterns, const char **texts,
                          const char **replacements)
{
    bool user = patterns->match == GRAPH_MATCH_USER;
    bool inside = patterns->match == GRAPH_MATCH_PARTIAL || patterns->match == GRAPH_MATCH_MULTIPLE;
    const char *const targets[] = {"a", "b", "c", inside ? "a" : user ? "tau" : "i"};
    patterns->texts = texts;
    patterns->count = 1 + below(maker, 2);

    for (size_t i = 0; i < patterns->count; i++) {
        bool grouped = replacements && below(maker, 5) == 0;
        texts[i] = grouped ? (user ? "(a)b?" : "\\(a\\)b*") : user ? PICK(maker, extended) : PICK(maker, basic);
        say(maker, "%s\"%s\"", i ? ", " : "", texts[i]);
        if (replacements) {
            replacements[i] = grouped ? "\\1b" : PICK(maker, targets);
            say(maker, " -> \"%s\"", replacements[i]);
        }
    }
}

static struct value make_relabelling(struct maker *maker, uint32_t leaves, uint32_t depth)
{
    static const char *const keywords[] = {"hide", "cut", "rename"};
    uint32_t kind = below(maker, COUNT(keywords));
    bool renames = kind == 2;
    const char *const modes[] = {"", "gate", "total", renames ? "single" : "partial", "multiple"};
    struct graph_selection selection = {.all_but = !renames && below(maker, 4) == 0};
    selection.patterns.match = maker->text || below(maker, 2) ? 1 + below(maker, 3 + renames) : GRAPH_MATCH_USER;

    const char *texts[MAX_ITEMS];
    const char *replacements[MAX_ITEMS];
    say(maker, "%s %s %s", modes[selection.patterns.match], keywords[kind], selection.all_but ? "all but " : "");
    make_patterns(maker, &selection.patterns, texts, renames ? replacements : NULL);
    say(maker, " in\n");
    struct value operand = make(maker, leaves, depth - 1);
    say(maker, " end %s", keywords[kind]);

    struct graph_context *context = maker->context;
    struct value value = {
        .twin = reference_relabel(context, operand.twin, &selection, renames ? replacements : NULL, kind == 1)};
    MUST(context, renames ? graph_rename(context, operand.network, &selection.patterns, replacements, &value.network)
                  : kind == 1 ? graph_cut(context, operand.network, &selection, &value.network)
                              : graph_hide(context, operand.network, &selection, false, &value.network));
    release(operand);
    return value;
}

struct priorities {
    struct graph_priority_chain chains[MAX_CHAINS];
    size_t count;
    struct graph_selection levels[MAX_CHAINS][MAX_LEVELS];
    const char *texts[MAX_CHAINS][MAX_LEVELS][2];
};

static void make_chains(struct maker *maker, struct priorities *made, enum graph_match match)
{
    static const char *const words[] = {"a", "b", "c", "a !1", "a !2", "b !1", "exit", "ab", "rate", "[bc]"};
    made->count = 1 + below(maker, MAX_CHAINS);
    for (size_t c = 0; c < made->count; c++) {
        made->chains[c] = (struct graph_priority_chain){made->levels[c], 2 + below(maker, MAX_LEVELS - 1)};
        for (size_t l = 0; l < made->chains[c].count; l++) {
            struct graph_selection *level = &made->levels[c][l];
            const char **texts = made->texts[c][l];
            *level = (struct graph_selection){{texts, 1 + (below(maker, 4) == 0), match}, below(maker, 8) == 0};
            for (size_t i = 0; i < level->patterns.count; i++)
                texts[i] = below(maker, 6) ? PICK(maker, words) : match == GRAPH_MATCH_USER ? "tau" : "i";
            if (l == 1 && below(maker, 4) == 0)
                *level = (struct graph_selection){level[-1].patterns, !level[-1].all_but};

            say(maker, "%s%s", l ? " > " : "\n", level->all_but ? "all but " : "");
            for (size_t i = 0; i < level->patterns.count; i++)
                say(maker, "%s\"%s\"", i ? ", " : "", level->patterns.texts[i]);
        }
    }
}

/* After a cycle, which both must see, it goes on with the operand. */
static struct value make_prio(struct maker *maker, uint32_t leaves, uint32_t depth)
{
    static const char *const modes[] = {"", "gate", "total", "partial"};
    enum graph_match match = maker->text || below(maker, 2) ? 1 + below(maker, 3) : GRAPH_MATCH_USER;
    struct priorities made;
    say(maker, "%s prio", modes[match]);
    make_chains(maker, &made, match);
    say(maker, " in\n");
    struct value operand = make(maker, leaves, depth - 1);
    say(maker, " end prio");

    struct value value = {.twin = reference_prio(maker->context, operand.twin, made.chains, made.count)};
    enum graph_status status = graph_prio(maker->context, operand.network, made.chains, made.count, &value.network);
    if (status != (value.twin ? GRAPH_OK : GRAPH_BAD_INPUT))
        fail_msg("seed %" PRIu64 ": the twins disagree on a cycle", maker->first_seed);
    maker->cycles += !value.twin;
    if (!value.twin)
        return operand;

    maker->drops += value.twin->transition_count < operand.twin->transition_count;
    release(operand);
    return value;
}

struct composition {
    struct reference_par par;
    const struct graph_network *networks[REFERENCE_MAX_OPERANDS];
    struct graph_sync lists;
    struct graph_sync_entry entries[MAX_ITEMS * (REFERENCE_MAX_OPERANDS + 1)];
    struct graph_sync_vectors vectors;
    struct graph_sync_vector rows[MAX_ITEMS];
    const char *cells[MAX_ITEMS][REFERENCE_MAX_OPERANDS];
};

static void make_list(struct maker *maker, struct composition *composition, uint32_t operand, bool degrees)
{
    for (uint32_t i = 0, count = below(maker, 3); i < count; i++) {
        struct graph_sync_entry entry = {composition->lists.by_label ? PICK(maker, listable) : PICK(maker, gates),
                                         GRAPH_DEGREE_ALL, operand};
        say(maker, "%s\"%s\"", i ? ", " : "", entry.text);
        if (degrees && below(maker, 2)) {
            entry.degree = below(maker, 4);
            say(maker, " #%u", entry.degree);
        }
        composition->entries[composition->lists.count++] = entry;
    }
}

static void make_vectors(struct maker *maker, struct composition *composition)
{
    static const char *const results[] = {"a", "b", "c", "d", NULL};
    struct graph_sync_vectors *sync = &composition->vectors;
    sync->count = 1 + below(maker, MAX_ITEMS);
    sync->termination = maker->text || below(maker, 2) ? NULL : "exit";

    for (size_t v = 0; v < sync->count; v++) {
        uint32_t mover = below(maker, composition->par.count);
        for (uint32_t i = 0; i < composition->par.count; i++) {
            const char *entry = sync->by_label ? PICK(maker, listable) : PICK(maker, gates);
            if (below(maker, 10) == 0)
                entry = i != mover ? "exit" : sync->by_label ? "rate 2" : "rate";
            composition->cells[v][i] = i == mover || below(maker, 3) == 0 ? entry : NULL;
            say(maker, "%s", i ? " * " : v ? ",\n" : "using ");
            say(maker, composition->cells[v][i] ? "\"%s\"" : "_%.0s", entry);
        }
        composition->rows[v] = (struct graph_sync_vector){composition->cells[v], PICK(maker, results)};
        say(maker, " -> %s", composition->rows[v].result ? composition->rows[v].result : "i");
    }
    say(maker, " in\n");
}

static void add_operand(struct maker *maker, struct composition *composition, uint32_t index, uint32_t leaves,
                        uint32_t depth)
{
    uint32_t count = composition->par.count;
    struct value operand = make(maker, (leaves + count - 1 - index) / count, depth - 1);
    composition->networks[index] = operand.network;
    composition->par.operands[index] = operand.twin;
}

/* A run of one infix operator, which means what `par` with that list does. */
static void make_infix(struct maker *maker, struct composition *composition, uint32_t leaves, uint32_t depth)
{
    static const char *const operators[] = {"|[a]|", "|[a, b]|", "|||", "||"};
    uint32_t kind = below(maker, COUNT(operators));
    composition->lists.by_label = false;
    composition->lists.all = kind == 3;
    for (uint32_t i = 0; kind < 2 && i <= kind; i++)
        composition->entries[composition->lists.count++] =
            (struct graph_sync_entry){gates[i], GRAPH_DEGREE_ALL, GRAPH_NONE};

    for (uint32_t i = 0; i < composition->par.count; i++) {
        say(maker, "%s ", i ? operators[kind] : "(");
        add_operand(maker, composition, i, leaves, depth);
    }
    say(maker, ")");
}

static void make_prefix(struct maker *maker, struct composition *composition, uint32_t leaves, uint32_t depth)
{
    say(maker, "%s par ", composition->lists.by_label ? "label" : "gate");
    if (composition->par.vectors) {
        make_vectors(maker, composition);
    } else if (below(maker, 8) == 0) {
        composition->lists.all = true;
        say(maker, "all in ");
    } else if (below(maker, 2)) {
        make_list(maker, composition, GRAPH_NONE, true);
        say(maker, " in ");
    }

    bool own_lists = composition->par.lists && below(maker, 2);
    for (uint32_t i = 0; i < composition->par.count; i++) {
        say(maker, "%s", i ? "\n|| " : "");
        if (own_lists) {
            make_list(maker, composition, i, true);
            say(maker, " -> ");
        }
        add_operand(maker, composition, i, leaves, depth);
    }
    say(maker, " end par");
}

static struct value make_par(struct maker *maker, uint32_t leaves, uint32_t depth)
{
    struct graph_context *context = maker->context;
    bool by_label = below(maker, 2);
    struct composition made = {.lists = {.entries = made.entries, .by_label = by_label, .termination = "exit"},
                               .vectors = {.vectors = made.rows, .by_label = by_label}};
    uint32_t kind = below(maker, maker->text ? 4 : 6);
    uint32_t count = made.par.count =
        2 + below(maker, (leaves < REFERENCE_MAX_OPERANDS ? leaves : REFERENCE_MAX_OPERANDS) - 1);
    made.par.lists = kind < 3 ? &made.lists : NULL;
    made.par.vectors = kind == 3 ? &made.vectors : NULL;
    (kind == 0 ? make_infix : make_prefix)(maker, &made, leaves, depth);

    struct value value = {.twin = reference_par(context, &made.par)};
    MUST(context, made.par.lists     ? graph_par_lists(context, made.networks, count, &made.lists, &value.network)
                  : made.par.vectors ? graph_par_vectors(context, made.networks, count, &made.vectors, &value.network)
                                     : graph_par_shared(context, made.networks, count, &value.network));
    for (uint32_t i = 0; i < count; i++)
        release((struct value){(struct graph_network *)made.networks[i], made.par.operands[i]});
    return value;
}

static struct value make(struct maker *maker, uint32_t leaves, uint32_t depth)
{
    if (depth == 0 || (leaves == 1 && below(maker, 3)))
        return make_leaf(maker);
    if (below(maker, 6) == 0)
        return make_prio(maker, leaves, depth);
    return (leaves > 1 && below(maker, 3) ? make_par : make_relabelling)(maker, leaves, depth);
}

/* Whether the two have the same alphabet and sizes, and are strongly bisimilar. */
static bool alike(struct graph_context *context, const struct graph_lts *one, const struct graph_lts *other)
{
    if (one->state_count != other->state_count || one->transition_count != other->transition_count ||
        one->label_count != other->label_count)
        return false;
    for (uint32_t label = 1; label < other->label_count; label++)
        if (graph_labels_find(one->labels, graph_labels_text(other->labels, label),
                              graph_labels_length(other->labels, label)) == GRAPH_NONE)
            return false;

    struct graph_transition *steps = calloc(2 * one->transition_count + 1, sizeof *steps);
    size_t count = 0;
    for (uint32_t state = 0; state < 2 * one->state_count; state++) {
        uint32_t shift = state < one->state_count ? 0 : one->state_count;
        const struct graph_lts *lts = shift ? other : one;
        for (uint32_t t = lts->offsets[state - shift]; t < lts->offsets[state - shift + 1]; t++) {
            uint32_t label = graph_lts_label(lts, t);
            const char *text = graph_labels_text(lts->labels, label);
            label = label == GRAPH_TAU ? label : graph_labels_find(one->labels, text, strlen(text));
            steps[count++] = (struct graph_transition){state, label, lts->targets[t] + shift};
        }
    }

    struct graph_lts *both = NULL;
    struct graph_lts *quotient = NULL;
    uint32_t *classes = NULL;
    bool *strong = memset(malloc(one->label_count), true, one->label_count);
    MUST(context, graph_lts_from_transitions(context, 2 * one->state_count, one->label_count, steps, count, &both));
    MUST(context, graph_reduce(context, both, &(struct graph_equivalence){.strong = strong, .divergence = true},
                               &quotient, &classes));
    bool bisimilar = classes[one->initial] == classes[one->state_count + other->initial];

    graph_lts_free(both);
    graph_lts_free(quotient);
    graph_free(classes);
    free(strong);
    free(steps);
    return bisimilar;
}

static void check_product(struct graph_context *context, const struct graph_network *network,
                          const struct graph_lts *twin, uint64_t seed, const char *text)
{
    struct graph_network *product = NULL;
    MUST(context, graph_product(context, network, &product));
    if (!alike(context, graph_network_as_lts(product), twin))
        fail_msg("seed %" PRIu64 ":\n%s", seed, text);
    graph_network_free(product);
}

/* Minimal graphs of the same behaviour are alike. */
static void check_minimized(struct graph_context *context, struct value value, uint64_t seed)
{
    static const char *const strong[] = {"a.*", "tau"};
    struct graph_network *flat = NULL;
    MUST(context, graph_network_from_lts(context, value.twin, "twin", &flat));
    for (enum graph_relation_kind kind = 0; kind <= GRAPH_BRANCHING; kind++) {
        struct graph_relation relation = {
            kind, {strong, kind == GRAPH_SHARP ? 1 + seed / CLOSER_LOOK % 2 : 0, GRAPH_MATCH_USER}};
        struct graph_network *wanted = NULL;
        MUST(context, graph_minimize(context, flat, &relation, GRAPH_STRATEGY_FLAT, &wanted));
        for (enum graph_strategy strategy = 0; graph_strategy_composes(strategy); strategy++) {
            struct graph_network *found = NULL;
            MUST(context, graph_minimize(context, value.network, &relation, strategy, &found));
            if (!alike(context, graph_network_as_lts(found), graph_network_as_lts(wanted)))
                fail_msg("seed %" PRIu64 ": %s, %s", seed, graph_relation_names[kind], graph_strategy_names[strategy]);
            graph_network_free(found);
        }
        graph_network_free(wanted);
    }
    graph_network_free(flat);
}

static void check_round_trip(struct graph_context *context, const struct graph_network *network,
                             const struct graph_lts *twin, uint64_t seed)
{
    struct graph_network *back = NULL;
    enum graph_status status = graph_write(context, network, "written.exp", NULL);
    if (status == GRAPH_BAD_INPUT && strstr(graph_message(context), "cannot hold equal transitions"))
        return;
    MUST(context, status);
    MUST(context, graph_read(context, "written.exp", NULL, &back));
    assert_int_equal(back->components.count, network->components.count);
    check_product(context, back, twin, seed, "through the writer");
    graph_network_free(back);

    glob_t files;
    assert_int_equal(glob("written*", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
}

/* The text is refused exactly if it has a cycle. */
static void check_text(struct maker *maker, const char *text, const struct graph_lts *twin)
{
    struct graph_network *network = NULL;
    remove("random.exp");
    save_bytes("random.exp", text, strlen(text));
    enum graph_status status = graph_exp_read(maker->context, "random.exp", NULL, &network);
    if (maker->cycles) {
        assert_int_equal(status, GRAPH_BAD_INPUT);
        assert_non_null(strstr(graph_message(maker->context), "cycle"));
        return;
    }
    MUST(maker->context, status);
    check_product(maker->context, network, twin, maker->first_seed, text);
    graph_network_free(network);
}

static void run(struct graph_context *context, bool through_text)
{
    write_leaves(&(struct maker){.context = context, .seed = through_text});
    uint32_t lively = 0;
    uint32_t cycles = 0;
    uint32_t drops = 0;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        char *text = NULL;
        size_t size = 0;
        struct maker maker = {context, seed, through_text ? open_memstream(&text, &size) : NULL, .first_seed = seed};
        struct value value = make(&maker, 1 + below(&maker, MAX_LEAVES), MAX_DEPTH);
        check_product(context, value.network, value.twin, seed, "through the API");
        lively += value.twin->state_count > 3;
        cycles += maker.cycles;
        drops += maker.drops;
        if (seed % CLOSER_LOOK == 0) {
            check_minimized(context, value, seed);
            check_round_trip(context, value.network, value.twin, seed);
        }

        if (through_text) {
            fclose(maker.text);
            check_text(&maker, text, value.twin);
        }
        release(value);
        free(text);
    }
    assert_true(lively > ROUNDS / 8);
    assert_true(cycles > ROUNDS / 30 && drops > ROUNDS / 30);
}

static void calls_agree_with_the_definitions(void **state)
{
    run(*state, false);
}

static void text_agrees_with_the_definitions(void **state)
{
    run(*state, true);
}

static const char *const awkward[] = {"i",     "tau",    "exit",       "exit !1",  "rate 2",   "rate 3", "\"",
                                      "\"a\"", "\\",     "\\n\\t\\\"", " a ",      "a\rb",     "\t",     "\xff",
                                      "",      "_",      "alias_",     "alias__1", "alias_|i", "a|i",    "(* --",
                                      "a, 1)", "a -> b", "I",          "a"};

/* A table of as many distinct awkward labels. */
static struct graph_labels *make_awkward(struct maker *maker, uint32_t count)
{
    struct graph_labels *table = NULL;
    MUST(maker->context, graph_labels_new(maker->context, &table));
    for (uint32_t label = 0; graph_labels_count(table) < count;) {
        const char *text = PICK(maker, awkward);
        MUST(maker->context, graph_labels_intern(maker->context, table, text, strlen(text), &label));
    }
    return table;
}

static void any_labels_survive_the_writer(void **state)
{
    struct graph_context *context = *state;
    for (uint64_t seed = 0; seed < ROUNDS / 3; seed++) {
        struct maker maker = {.context = context, .seed = seed};
        struct graph_network *network = random_network(context, &maker.seed, 3);
        struct graph_labels *results = make_awkward(&maker, graph_labels_count(network->labels));
        graph_labels_free(network->labels);
        network->labels = results;
        for (size_t i = 0; i < network->components.count; i++) {
            struct graph_component *component = &network->components.items[i];
            MUST(context, graph_lts_sort(context, component->lts));
            graph_labels_free(component->lts->labels);
            component->lts->labels = make_awkward(&maker, component->lts->label_count);
            if (i > 0 && component->lts->label_count <= component[-1].lts->label_count && below(&maker, 2)) {
                graph_lts_free(component->lts);
                component->lts = graph_lts_share(component[-1].lts);
            }
        }

        struct graph_network *product = NULL;
        MUST(context, graph_product(context, network, &product));
        check_round_trip(context, network, graph_network_as_lts(product), seed);
        graph_network_free(product);
        graph_network_free(network);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_agree_with_the_definitions),
        cmocka_unit_test(text_agrees_with_the_definitions),
        cmocka_unit_test(any_labels_survive_the_writer),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
