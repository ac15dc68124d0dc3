/* The EXP language: its syntax, its files, its messages and its limits. */
#include "io/exp.h"
#include "reference/files.h"
#include "reference/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define TEXT_SIZE 4096
#define CHAIN 10
#define GATES 12

static void save(const char *path, const char *text)
{
    save_bytes(path, text, strlen(text));
}

/* The product as "STATES/TRANSITIONS" and the labels that occur in it, or else the message. */
static const char *outcome(struct graph_context *context, const char *path)
{
    struct graph_network *network = NULL;
    struct graph_network *product = NULL;
    if (graph_exp_read(context, path, NULL, &network) != GRAPH_OK)
        return graph_message(context);
    MUST(context, graph_product(context, network, &product));

    static char text[TEXT_SIZE];
    const struct graph_lts *lts = graph_network_as_lts(product);
    int length = sprintf(text, "%u/%u", lts->state_count, lts->transition_count);
    for (uint32_t label = 0; label < lts->label_count; label++) {
        uint32_t t = 0;
        while (t < lts->transition_count && graph_lts_label(lts, t) != label)
            t++;
        if (t < lts->transition_count)
            length += sprintf(text + length, " <%s>", graph_labels_text(lts->labels, label));
    }

    assert_null(network->history.hidden);
    graph_network_free(network);
    graph_network_free(product);
    return text;
}

static void gives(void **state, const char *text, const char *wanted)
{
    save("x.exp", text);
    const char *found = outcome(*state, "x.exp");
    if (strcmp(found, wanted) != 0)
        fail_msg("%.200s\ngives: %s\nwanted: %s", text, found, wanted);
}

/* `count` times `before`, then `middle`, then as many times `after`; the caller frees it. */
static char *repeat(const char *before, size_t count, const char *middle, const char *after)
{
    char *text = malloc(count * (strlen(before) + strlen(after)) + strlen(middle) + 1);
    char *end = text;
    for (size_t i = 0; i <= 2 * count; i++)
        end = stpcpy(end, i < count ? before : i == count ? middle : after);
    return text;
}

static void repeated_gives(void **state, char *text, const char *wanted)
{
    gives(state, text, wanted);
    free(text);
}

static int start(void **state)
{
    int fault = scratch_enter(state);
    save("a.aut", "des (0, 1, 2)\n(0, a, 1)\n");
    save("b.aut", "des (0, 1, 2)\n(0, b, 1)\n");
    save("loop.aut", "des (0, 1, 1)\n(0, a, 0)\n");
    save("ends.aut", "des (0, 1, 2)\n(0, exit, 1)\n");
    save("delay.aut", "des (0, 1, 2)\n(0, \"rate 2\", 1)\n");
    save("data.aut", "des (0, 3, 1)\n(0, \"PUT !1\", 0)\n(0, \"PUT !11\", 0)\n(0, \"GET\", 0)\n");
    return fault;
}

static void infix_operators_associate_to_the_right(void **state)
{
    gives(state, "a |[a]| a ||| a", "3/2 <a>");
    gives(state, "(a |[a]| a) ||| a", "4/4 <a>");
    gives(state, "a || b", "1/0");
    gives(state, "a |[]| b.aut", "4/4 <a> <b>");
    gives(state, "hide a in a |[a]| a", "2/1 <tau>");
    gives(state, "hide a in a end hide |[a]| a", "2/1 <tau>");
    gives(state, "ends ||| ends", "2/1 <exit>");
    gives(state, "delay || delay", "4/4 <rate 2>");
}

/* Mostly it lists the gates that the operand shares with those after it. Sets of gates are bits. */
static char *write_operator(uint64_t *seed, char *end, unsigned shared)
{
    unsigned listed = shared ^ (random_below(seed, 16) ? 0 : 1U << random_below(seed, GATES));
    if (random_below(seed, 100) == 0)
        return stpcpy(end, " || ");

    end = stpcpy(end, " |[");
    for (unsigned gate = 0; gate < GATES; gate++)
        if (listed >> gate & 1)
            end += sprintf(end, "g%u%s%s", gate, random_below(seed, 200) ? "" : "#1", listed >> gate > 1 ? "," : "");
    return stpcpy(end, "]| ");
}

static void long_chains_mean_what_their_parentheses_do(void **state)
{
    save("cell.aut", "des (0, 4, 2)\n(0, \"a(1)\", 1)\n(1, \"b(1)\", 0)\n(0, \"b(2)\", 0)\n(1, exit, 1)\n");
    for (uint64_t round = 0; round < 300; round++) {
        uint64_t seed = round;
        uint32_t gates[CHAIN][2];
        unsigned later[CHAIN + 1] = {0};
        for (size_t i = CHAIN; i-- > 0;) {
            gates[i][0] = random_below(&seed, GATES);
            gates[i][1] = random_below(&seed, GATES);
            later[i] = later[i + 1] | 1U << gates[i][0] | 1U << gates[i][1];
        }

        char texts[2][TEXT_SIZE];
        for (unsigned nested = 0; nested < 2; nested++) {
            uint64_t slips = seed;
            char *end = texts[nested];
            for (size_t i = 0; i < CHAIN; i++) {
                end += sprintf(end, "%srename a -> g%u, b -> g%u in cell end rename", nested ? "(" : "", gates[i][0],
                               gates[i][1]);
                unsigned shared = (1U << gates[i][0] | 1U << gates[i][1]) & later[i + 1];
                if (i + 1 < CHAIN)
                    end = write_operator(&slips, end, shared & ~1U); /* g0 interleaves */
            }
            for (size_t i = 0; nested && i < CHAIN; i++)
                end = stpcpy(end, ")");
        }

        save("x.exp", texts[true]);
        (void)snprintf(texts[true], TEXT_SIZE, "%s", outcome(*state, "x.exp"));
        gives(state, texts[false], texts[true]);
    }
    repeated_gives(state, repeat("a |[a]| b |[b]| ", 2000, "a |[a]| a |[]| b", ""), "4/4 <a> <b>");
}

static void par_takes_lists_degrees_and_vectors(void **state)
{
    gives(state, "par a#2 in a || a || a end par", "4/3 <a>");
    gives(state, "par a#2, a#3, a#2 in a || a || a end par", "5/4 <a>");
    gives(state, "par a -> a || a -> a || a end par", "4/4 <a>");
    gives(state, "par a#0 -> a || a end par", "2/1 <a>");
    gives(state, "par using PUT || PUT -> c in data || data end par", "1/2 <c !1> <c !11>");
    gives(state, "label par using \"PUT !1\" * a -> i, _ * a -> d in data || a end par", "2/2 <tau> <d>");
    gives(state, "par using a * _ -> a in a || delay end par", "4/4 <a> <rate 2>");
}

static void nested_hiding_keeps_its_scope(void **state)
{
    gives(state, "total hide all but \"PUT.*\" in total hide \".*11\" in data end hide end hide", "1/2 <tau> <PUT !1>");
    gives(state, "total hide \".*1\" in total hide all but \".*11\", GET in data end hide end hide", "1/2 <tau> <GET>");
    gives(state, "hide a in par a#2 in a || a || a end par end hide", "4/3 <tau>");
    gives(state, "par a#2 in hide a in a end hide || a || a end par", "4/4 <tau> <a>");
    gives(state, "cut a in a end cut |[a]| a", "1/0");
}

static void renaming_has_modes(void **state)
{
    gives(state, "rename PUT -> GET, GET -> PUT in data end rename", "1/3 <GET !1> <GET !11> <PUT>");
    gives(state, "total rename \"\\(.*\\) !\\(.*\\)\" -> \"\\2&\\1\" in data end rename", "1/3 <1&PUT> <11&PUT> <GET>");
    gives(state, "single rename \"1\" -> \"2\" in data end rename", "1/3 <PUT !2> <PUT !21> <GET>");
    gives(state, "multiple rename \"1\" -> \"2\" in data end rename", "1/3 <PUT !2> <PUT !22> <GET>");
    gives(state, "multiple rename \"^.\" -> \"\" in data end rename", "1/3 <UT !1> <UT !11> <ET>");
    gives(state, "multiple rename \"a*\" -> \"-\" in a ||| b end rename", "4/4 <-> <-b->");
    gives(state, "rename PUT -> i, GET -> \"\\\"q\\\"\" in data end rename", "1/2 <tau> <\"q\">");
}

static void headers_settle_the_case(void **state)
{
    gives(state, "behaviour hide put in data", "1/2 <tau> <GET>");
    gives(state, "lotos behavior rename \"[[:upper:]]et\" -> i, put -> x in data end rename",
          "1/3 <tau> <X !1> <X !11>");
    gives(state, "elotos behaviour hide put in data", "1/3 <PUT !1> <PUT !11> <GET>");
    gives(state, "\xef\xbb\xbf-- one\r\n(* two\r\n*)\ta\r|||\r\nb -- three", "4/4 <a> <b>");
}

static void patterns_come_from_files(void **state)
{
    save("keep.hid", "\r\n hide  all but \r\n\r\n \"PUT\" \r\n");
    save("some.cut", "cut\nPUT !1");
    save("new.ren", "rename\n\"PUT.*11\" -> \"DENY->\"\nGET->got\n");
    save("bad.ren", "rename\nGET -> got\n\n\\(a -> b\n");
    gives(state, "hide using keep in data end hide", "1/3 <tau> <PUT !1> <PUT !11>");
    gives(state, "total cut using some.cut in data end cut", "1/2 <PUT !11> <GET>");
    gives(state, "total rename using \"new.ren\" in data end rename", "1/3 <PUT !1> <DENY->> <got>");
    gives(state, "cut using keep.hid in data end cut",
          "keep.hid:2: expected the line `cut`, with or without `all but`");

    save("x.exp", "rename using bad in data end rename");
    assert_non_null(strstr(outcome(*state, "x.exp"), "bad.ren:4: the pattern"));
}

static void expressions_are_included_as_text(void **state)
{
    save("two.exp", "a ||| a");
    save("pair.EXP", "a || a");
    save("back.exp", "\n\"x.exp\"");
    gives(state, "\"two.exp\" |[a]| a", "4/4 <a>");
    gives(state, "(two.exp) |[a]| a", "3/2 <a>");
    gives(state, "par a#2 in pair.EXP || pair.EXP end par", "8/12 <a>");
    gives(state, "back.exp", "back.exp:2: x.exp includes itself");

    assert_int_equal(mkdir("sub", 0700), 0);
    save("sub/a.aut", "des (0, 1, 2)\n(0, inner, 1)\n");
    save("sub/y.exp", "a ||| b");
    gives(state, "\"sub/y.exp\" ||| a", "8/12 <inner> <b> <a>");
    assert_int_equal(unlink("sub/a.aut") | unlink("sub/y.exp") | rmdir("sub"), 0);
}

static void a_file_is_read_once_and_named_apart(void **state)
{
    save("a_2.aut", "des (0, 0, 1)\n");
    save("x.exp", "a ||| \"./a.aut\" ||| a_2 ||| a.aut");
    struct graph_network *network = NULL;
    MUST(*state, graph_exp_read(*state, "x.exp", NULL, &network));

    const char *const names[] = {"a", "a_3", "a_2", "a_4"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_string_equal(network->components.items[i].name, names[i]);
    assert_ptr_equal(network->components.items[0].lts, network->components.items[1].lts);
    graph_network_free(network);
}

static void faults_have_a_file_and_line(void **state)
{
    static const char *const cases[][2] = {
        {"", "x.exp:1: expected a behaviour, and found the end of the file"},
        {"a\nb", "x.exp:2: expected an infix operator or the end of the file, and found `b`"},
        {"a\n(* b", "x.exp:2: this comment is never closed"},
        {"\n\"a\n\"", "x.exp:2: this string is not closed on its line"},
        {"\xff\xfe", "x.exp:1: the file is in UTF-16; save it as UTF-8"},
        {"a |||\nnone", "x.exp:2: there is no file \"none.aut\" beside this one or in the working directory"},
        {"ccs behaviour a", "x.exp:1: the dialect `ccs` is not supported; the dialects are lotos and elotos"},
        {"cut a,\ni in a end cut", "x.exp:2: the internal action cannot be cut"},
        {"rename i -> a in a end rename", "x.exp:1: the internal action cannot be renamed"},
        {"a |[i]| a", "x.exp:1: the internal action cannot be synchronized"},
        {"a |[exit]| a", "x.exp:1: \"exit\" cannot be listed: all operands always synchronize on it"},
        {"delay |[rate]| delay", "x.exp:1: the delays \"rate 2\" and \"rate 2\" cannot be synchronized"},
        {"a |[\"a !1\"]| a", "x.exp:1: \"a !1\" is no gate; to name whole labels, synchronize by label"},
        {"par a ||| b end par", "x.exp:1: directly inside `par`, an infix operator needs parentheses"},
        {"par hide a in a || b end par",
         "x.exp:1: it is unclear how far this `hide` reaches inside `par`; close it with `end hide`"},
        {"par using a * a -> a,\na -> a in a || a end par",
         "x.exp:2: this vector has length 1, and the first has length 2"},
        {"par using a -> a in a || a end par",
         "x.exp:1: the vectors of this `par` have length 1, and its number of operands is 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        gives(state, cases[i][0], cases[i][1]);
}

static void large_expressions_load_or_are_refused(void **state)
{
    const char *explosion = "x.exp:1: there are too many ways to synchronize on \"a\": the rules of a network may have "
                            "100000000 entries";
    repeated_gives(state, repeat("a |[a]| ", 5000, "a", ""), "2/1 <a>");
    repeated_gives(state, repeat("hide b in par a in a || ", 400, "a", " end par end hide"), "2/1 <a>");
    repeated_gives(state, repeat("(", 100000, "a", ")"), "x.exp:1: the expression is nested more than 1000 deep");
    repeated_gives(state, repeat("(a ||| a) || ", 70, "a", ""), explosion);

    char *operands = repeat("loop || ", 99, "loop end par", "");
    repeated_gives(state, repeat("par a#50 in ", 1, operands, ""), explosion);
    repeated_gives(state, repeat("par a#99 in ", 1, operands, ""), "1/1 <a>");
    free(operands);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(infix_operators_associate_to_the_right),
        cmocka_unit_test(long_chains_mean_what_their_parentheses_do),
        cmocka_unit_test(par_takes_lists_degrees_and_vectors),
        cmocka_unit_test(nested_hiding_keeps_its_scope),
        cmocka_unit_test(renaming_has_modes),
        cmocka_unit_test(headers_settle_the_case),
        cmocka_unit_test(patterns_come_from_files),
        cmocka_unit_test(expressions_are_included_as_text),
        cmocka_unit_test(a_file_is_read_once_and_named_apart),
        cmocka_unit_test(faults_have_a_file_and_line),
        cmocka_unit_test(large_expressions_load_or_are_refused),
    };
    return cmocka_run_group_tests(tests, start, scratch_leave);
}
