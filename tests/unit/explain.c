/* Explanations, and warnings of vacuity, on a network and on its flat product. */
#include "reference/files.h"
#include "reference/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define NEVER(trigger) "holds vacuously: the trigger " trigger " never happens"
#define NOT_THERE(trigger) NEVER(trigger) " where it would matter"
#define IN_PART(warning) "a part of it " warning

static void save(const char *path, const char *text)
{
    save_bytes(path, text, strlen(text));
}

/* After `init`, requests and grants take turns. The two sides never agree on `reset`, so `error` never follows. */
static struct graph_outcome *check(struct graph_context *context, enum graph_logic logic, const char *formula,
                                   enum graph_strategy strategy)
{
    save("left.aut",
         "des (0, 6, 5)\n(0,init,1)\n(1,\"req(1)\",2)\n(1,\"req(2)\",2)\n(2,link,1)\n(2,reset,3)\n(3,error,4)\n");
    save("right.aut", "des (0, 3, 3)\n(0,link,1)\n(1,grant,0)\n(2,reset,0)\n");
    save("both.exp", "par link, reset in \"left.aut\" || \"right.aut\" end par\n");

    struct graph_network *network = NULL;
    struct graph_properties properties = {0};
    struct graph_outcome *outcome = NULL;
    MUST(context, graph_read(context, "both.exp", &(struct graph_read_options){0}, &network));
    MUST(context,
         graph_properties_parse(context, "1", formula, &(struct graph_property_options){.logic = logic}, &properties));
    MUST(context, graph_check(context, network, &properties,
                              &(struct graph_check_options){.strategy = strategy, .explain = true}, &outcome));
    graph_properties_release(&properties);
    graph_network_free(network);
    return outcome;
}

struct row {
    enum graph_logic logic;
    const char *formula;
    const char *wanted;
};

static void triggers_that_never_happen_are_named(void **state)
{
    static const struct row rows[] = {
        {GRAPH_LOGIC_LTL, "G(reset -> F grant)", NEVER("reset")},
        {GRAPH_LOGIC_LTL, "G(F grant | !reset)", NEVER("reset")},
        {GRAPH_LOGIC_LTL, "G(req -> G(error -> F init))", NEVER("error")},
        {GRAPH_LOGIC_LTL, "G(req -> G(init -> F error))", NOT_THERE("init")},
        {GRAPH_LOGIC_LTL, "(grant -> F error) W req", NOT_THERE("grant")},
        {GRAPH_LOGIC_CTL, "AG(<reset>true -> AF <grant>true)", NEVER("reset")},
        {GRAPH_LOGIC_CTL, "AG [reset] EF <grant>true", NEVER("reset")},
        {GRAPH_LOGIC_CTL, "A((<grant>true -> EF <error>true) W <req>true)", NOT_THERE("grant")},
        {GRAPH_LOGIC_MCL, "[true* . \"reset\" . (not \"init\")* . \"grant\"] false", NEVER("\"reset\"")},
        {GRAPH_LOGIC_MCF, "[true* . grant . true* . init] <true* . error>true", NOT_THERE("init")},
        {GRAPH_LOGIC_LTL, "G(reset -> F grant) & G(error -> F init)", NEVER("reset")},
        {GRAPH_LOGIC_LTL, "G(reset -> F grant) & G(req -> F grant)", IN_PART(NEVER("reset"))},
        {GRAPH_LOGIC_LTL, "G(reset -> F grant) & G !error", IN_PART(NEVER("reset"))},
        {GRAPH_LOGIC_LTL, "G(req -> F grant & G(init -> F error))", IN_PART(NOT_THERE("init"))},
        {GRAPH_LOGIC_CTL, "AG([reset] EF <init>true & [req] EF <grant>true)", IN_PART(NEVER("reset"))},
        {GRAPH_LOGIC_MCF, "[true* . reset]<init>true && mu X. [!grant]X", IN_PART(NEVER("reset"))},
        {GRAPH_LOGIC_LTL, "G(req -> F grant)", ""},
        {GRAPH_LOGIC_LTL, "G !error", ""},
        {GRAPH_LOGIC_LTL, "!error W grant", ""},
        {GRAPH_LOGIC_LTL, "G(req -> G !error)", ""},
        {GRAPH_LOGIC_LTL, "G(zzzzzzzz -> F grant)", ""},
        {GRAPH_LOGIC_CTL, "AG [error]false", ""},
        {GRAPH_LOGIC_CTL, "AG(<req>true -> [error]false)", ""},
        {GRAPH_LOGIC_CTL, "A([error]false W [reset]false)", ""},
        {GRAPH_LOGIC_MCF, "[true* . error]false", ""},
        {GRAPH_LOGIC_MCF, "[true* . grant . true* . error]false", ""},
        {GRAPH_LOGIC_MCF, "[true* . reset* . error]false", ""},
    };
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++)
        for (enum graph_strategy strategy = 0; graph_strategy_composes(strategy); strategy++) {
            struct graph_outcome *outcome = check(*state, row->logic, row->formula, strategy);
            const char *found = outcome->note && strstr(outcome->note, "vacuously") ? outcome->note : "";
            assert_int_equal(outcome->vacuous, strncmp(found, "holds", strlen("holds")) == 0);
            if (outcome->verdict != GRAPH_TRUE || strcmp(found, row->wanted) != 0)
                fail_msg("%s is %s, with \"%s\"", row->formula, graph_verdict_names[outcome->verdict], found);
            graph_outcomes_free(outcome, 1);
        }
}

static void explanations_name_the_subformula(void **state)
{
    static const struct row rows[] = {
        {GRAPH_LOGIC_CTL, "AG(<req>true -> AF <grant>true)",
         "visible: \"req(1)\", \"req(2)\", \"grant\" (3 of 7 actions)\n"
         "merged: \"req(1)\", \"req(2)\"\n"
         "strong: \"grant\", because `<grant>true` in `AF <grant>true` looks exactly one step ahead\n"
         "divergence: kept, because `AF <grant>true` may be decided by an endless run of hidden steps\n"
         "relation: sharp bisimulation\n"},
        {GRAPH_LOGIC_CTL, "A([init]false W <grant>true)", "in `A([init]false W <grant>true)`"},
        {GRAPH_LOGIC_CTL, "E(<init>true U <grant>true)", "in `E(<init>true U <grant>true)`"},
        {GRAPH_LOGIC_CTL, "EG [init]false", "in `EG [init]false`"},
        {GRAPH_LOGIC_CTL, "AG <true>true", "`<true>true` in `AG <true>true` tells a deadlock"},
        {GRAPH_LOGIC_LTL, "G !error", "strong: none\ndivergence: does not matter\nrelation: branching bisimulation\n"},
        {GRAPH_LOGIC_LTL, "G !error & G(init -> X(req W grant))", "because `G (!init || X (req W grant))` may change"},
        {GRAPH_LOGIC_LTL, "F grant assuming weak link", "\"link\", because runs are assumed weakly fair to link"},
        {GRAPH_LOGIC_MCL, "<(not \"init\")*> [\"grant\"] false", "in `<(not \"init\")*>[\"grant\"]false`"},
        {GRAPH_LOGIC_MCF, "nu Z . <link>Z || <init>true", "in `nu X1 . (<link>X1 || <init>true)`"},
    };
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        struct graph_outcome *outcome = check(*state, row->logic, row->formula, GRAPH_STRATEGY_DEFAULT);
        if (!strstr(outcome->explanation, row->wanted))
            fail_msg("%s is explained by\n%s", row->formula, outcome->explanation);
        graph_outcomes_free(outcome, 1);
    }

    struct graph_outcome *outcome = check(*state, GRAPH_LOGIC_LTL, "G !error", GRAPH_STRATEGY_FLAT);
    assert_non_null(strstr(outcome->explanation, "nothing was hidden or reduced, because the strategy is flat\n"));
    graph_outcomes_free(outcome, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triggers_that_never_happen_are_named),
        cmocka_unit_test(explanations_name_the_subformula),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
