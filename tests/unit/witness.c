/* The evidence for random fixpoint formulas is evidence: it gives the same verdict by the slow twin. */
#include "check/witness.h"
#include "logic/formula.h"
#include "reference/temporal.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The run alone, where each state keeps the labels of its other steps. They lead to a state that is dead, or else can
 * do anything. Gives NULL if it is no run. */
static struct graph_lts *lay_out(struct graph_context *context, const struct graph_lts *lts,
                                 const struct graph_run *run, bool lively)
{
    uint32_t length = (uint32_t)run->transitions.count;
    uint32_t elsewhere = length + 1;
    uint32_t state = lts->initial;
    uint32_t knot = GRAPH_NONE;
    bool valid = true;
    GRAPH_VECTOR(struct graph_transition) steps = {0};

    for (uint32_t position = 0; position <= length && valid; position++) {
        uint32_t taken = position < length ? run->transitions.items[position] : GRAPH_NONE;
        uint32_t next =
            position + 1 == length && run->ending == GRAPH_ENDS_IN_CYCLE ? (uint32_t)run->cycle : position + 1;
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            struct graph_transition step = {position, graph_lts_label(lts, i), i == taken ? next : elsewhere};
            MUST(context, GRAPH_PUSH(context, steps, step));
        }
        knot = position == run->cycle ? state : knot;
        valid = taken == GRAPH_NONE || (taken >= lts->offsets[state] && taken < lts->offsets[state + 1]);
        state = taken == GRAPH_NONE ? state : lts->targets[taken];
    }
    for (uint32_t label = 0; lively && label < lts->label_count; label++)
        MUST(context, GRAPH_PUSH(context, steps, (struct graph_transition){elsewhere, label, elsewhere}));
    valid &= run->ending != GRAPH_ENDS_IN_CYCLE || state == knot;
    valid &= run->ending != GRAPH_ENDS_STUCK || lts->offsets[state] == lts->offsets[state + 1];

    struct graph_lts *result = NULL;
    if (valid) {
        MUST(context,
             graph_lts_from_transitions(context, elsewhere + 1, lts->label_count, steps.items, steps.count, &result));
        result->labels = graph_labels_share(lts->labels);
    }
    graph_free(steps.items);
    return result;
}

/* `ctl` is NULL for a formula of the core. */
static bool holds_on(struct graph_context *context, const struct graph_property *property, const struct temporal *ctl,
                     const struct graph_lts *lts)
{
    return ctl ? reference_ctl(context, ctl, lts) : reference_fixpoints(context, property->formula, lts);
}

static bool shows(struct graph_context *context, const struct graph_question *question, const struct temporal *ctl,
                  const struct graph_witness *witness)
{
    bool good = witness->found && witness->partial == (witness->subgraph != NULL);
    if (witness->subgraph)
        good &= holds_on(context, question->property, ctl, witness->subgraph) == question->holds;

    for (int lively = 0; lively < 2; lively++) {
        struct graph_lts *alone = lay_out(context, question->lts, &witness->run, lively);
        good &= alone && (witness->partial || holds_on(context, question->property, ctl, alone) == question->holds);
        graph_lts_free(alone);
    }
    return good;
}

static void runs_and_subgraphs_have_the_verdict(void **state)
{
    (void)state;
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    unsigned kinds[4] = {0};

    for (uint64_t round = 0; round < 30000; round++) {
        uint64_t seed = round;
        struct temporal text;
        struct graph_properties properties = {0};
        random_ctl(&seed, &text);
        MUST(context, graph_properties_parse(context, "random", text.text,
                                             &(struct graph_property_options){.logic = GRAPH_LOGIC_CTL}, &properties));
        const struct temporal *ctl = round % 2 ? NULL : &text;
        if (!ctl) {
            graph_formula_free(properties.items->formula);
            properties.items->formula = random_fixpoints(context, &seed);
        }

        struct graph_lts *lts = random_lts(context, &seed, 10, 4);
        struct graph_question question = {properties.items, lts->labels, lts,
                                          .holds = holds_on(context, properties.items, ctl, lts)};
        struct graph_witness witness = {0};
        MUST(context, graph_find_witness(context, &question, true, &witness));
        if (!shows(context, &question, ctl, &witness))
            fail_msg("seed %" PRIu64, round);
        kinds[witness.partial ? 3 : witness.run.ending]++;

        graph_witness_release(&witness);
        graph_lts_free(lts);
        graph_properties_release(&properties);
    }
    for (size_t kind = 0; kind < 4; kind++)
        assert_true(kinds[kind] > 200);
    graph_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_and_subgraphs_have_the_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
