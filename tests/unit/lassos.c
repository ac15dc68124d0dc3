/* Counterexamples are as short as they can be on known graphs, and fairness scales to hundreds of assumptions. */
#include "check/decide.h"
#include "check/witness.h"
#include "reference/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define LEVELS 300
#define RING 20000 /* more than is stored of a product at first */

/* `holds` comes with no run. */
struct answer {
    bool holds;
    enum graph_ending ending;
    size_t length;
    size_t cycle;
};

struct model {
    struct graph_context *context;
    GRAPH_VECTOR(struct graph_transition) steps;
    struct graph_labels *labels;
    uint32_t states;
};

static int start(void **state)
{
    static struct model model;
    model = (struct model){.context = graph_context_new(&(struct graph_settings){.threads = 1})};
    *state = &model;
    return graph_labels_new(model.context, &model.labels) != GRAPH_OK;
}

static int finish(void **state)
{
    struct model *model = *state;
    graph_free(model->steps.items);
    graph_labels_free(model->labels);
    graph_context_free(model->context);
    return 0;
}

static void add(struct model *model, uint32_t source, const char *label, uint32_t target)
{
    struct graph_transition step = {source, 0, target};
    MUST(model->context, graph_labels_intern(model->context, model->labels, label, strlen(label), &step.label));
    MUST(model->context, GRAPH_PUSH(model->context, model->steps, step));
    model->states = target < model->states ? model->states : target + 1;
}

static void expect(const struct model *model, const char *formula, enum graph_traces traces, struct answer wanted)
{
    struct graph_context *context = model->context;
    struct graph_properties properties = {0};
    struct graph_lts *lts = NULL;
    struct graph_property_options options = {.logic = GRAPH_LOGIC_LTL, .traces = traces};
    MUST(context, graph_properties_parse(context, "known", formula, &options, &properties));
    MUST(context, graph_lts_from_transitions(context, model->states, graph_labels_count(model->labels),
                                             model->steps.items, model->steps.count, &lts));

    struct graph_question question = {properties.items, model->labels, lts, .holds = false};
    struct graph_witness witness = {0};
    MUST(context, graph_decide(context, properties.items, model->labels, lts, &question.holds));
    MUST(context, graph_find_witness(context, &question, false, &witness));
    const struct graph_run *run = &witness.run;
    if (question.holds != wanted.holds || witness.found == wanted.holds || run->ending != wanted.ending ||
        run->transitions.count != wanted.length || run->cycle != wanted.cycle)
        fail_msg("%.60s: holds %d, ending %d, %zu steps, cycle at %zu", formula, question.holds, run->ending,
                 run->transitions.count, run->cycle);

    graph_witness_release(&witness);
    graph_lts_free(lts);
    graph_properties_release(&properties);
}

static void near_runs_beat_those_that_come_first(void **state)
{
    struct model *model = *state;
    for (uint32_t i = 0; i < 10; i++)
        add(model, i, i == 8 ? "bad" : "far", i == 9 ? 8 : i + 1);
    add(model, 0, "put", 10);
    add(model, 10, "bad", 11);
    add(model, 10, "lose", 0);

    expect(model, "false", GRAPH_TRACES_MAXIMAL, (struct answer){false, GRAPH_ENDS_OPEN, 0, 0});
    expect(model, "G !bad", GRAPH_TRACES_MAXIMAL, (struct answer){false, GRAPH_ENDS_OPEN, 2, 0});
    expect(model, "G !bad", GRAPH_TRACES_INFINITE, (struct answer){false, GRAPH_ENDS_IN_CYCLE, 11, 9});
    expect(model, "G(bad -> F far)", GRAPH_TRACES_MAXIMAL, (struct answer){false, GRAPH_ENDS_STUCK, 2, 0});
    expect(model, "F bad", GRAPH_TRACES_MAXIMAL, (struct answer){false, GRAPH_ENDS_IN_CYCLE, 2, 0});
    expect(model, "F bad assuming weak bad", GRAPH_TRACES_MAXIMAL, (struct answer){false, GRAPH_ENDS_IN_CYCLE, 2, 0});
    expect(model, "F bad assuming strong bad", GRAPH_TRACES_MAXIMAL, (struct answer){.holds = true});
}

static void a_far_run_is_found(void **state)
{
    struct model *model = *state;
    for (uint32_t i = 0; i < RING; i++)
        add(model, i, i + 1 < RING ? "step" : "last", (i + 1) % RING);
    add(model, RING - 1, "leave", RING);

    expect(model, "G !last", GRAPH_TRACES_MAXIMAL, (struct answer){false, GRAPH_ENDS_OPEN, RING, 0});
    expect(model, "F leave assuming weak leave", GRAPH_TRACES_MAXIMAL,
           (struct answer){false, GRAPH_ENDS_IN_CYCLE, RING, 0});
    expect(model, "F leave assuming strong leave", GRAPH_TRACES_MAXIMAL, (struct answer){.holds = true});
}

/* Asks for F done under assumptions on the first `count` of up0, up1, ... */
static void expect_climb(const struct model *model, const char *kind, unsigned count, struct answer wanted)
{
    char text[LEVELS * 20] = "F done assuming strong done";
    for (unsigned i = 0; i < count; i++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), ", %s up%u", kind, i);
    expect(model, text, GRAPH_TRACES_MAXIMAL, wanted);
}

/* Each level can fall back to the ground, and only the top can finish: each decomposition takes off one level. */
static void hundreds_of_assumptions_are_decided(void **state)
{
    struct model *model = *state;
    for (uint32_t i = 0; i < LEVELS; i++) {
        char label[16];
        (void)snprintf(label, sizeof label, "up%u", i);
        add(model, i, "fall", 0);
        add(model, i, label, i + 1);
    }
    add(model, LEVELS, "fall", 0);
    add(model, LEVELS, "done", LEVELS + 1);

    expect_climb(model, "strong", LEVELS, (struct answer){.holds = true});
    expect_climb(model, "strong", LEVELS - 1, (struct answer){false, GRAPH_ENDS_IN_CYCLE, LEVELS, 0});
    expect_climb(model, "weak", LEVELS, (struct answer){false, GRAPH_ENDS_IN_CYCLE, 2, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(near_runs_beat_those_that_come_first, start, finish),
        cmocka_unit_test_setup_teardown(a_far_run_is_found, start, finish),
        cmocka_unit_test_setup_teardown(hundreds_of_assumptions_are_decided, start, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
