#include "reference/questions.h"

#include "check/decide.h"
#include "logic/formula.h"
#include "reference/modal.h"
#include "reference/temporal.h"

#include <stdio.h>

struct asker {
    struct graph_context *context;
    uint64_t *seed;
    enum family family;
    const struct graph_lts *lts;
    struct graph_properties *properties;
};

static struct graph_property *add(const struct asker *asker, const char *text, struct graph_property_options options)
{
    MUST(asker->context, graph_properties_parse(asker->context, "random", text, &options, asker->properties));
    return &asker->properties->items[asker->properties->count - 1];
}

static bool add_untwinned(const struct asker *asker)
{
    static const char *const actions[] = {"a", "b", "c", "a | c", "tau", "!a"};
    struct graph_property_options options = {.logic = asker->family == MCL ? GRAPH_LOGIC_MCL : GRAPH_LOGIC_MCF};
    struct temporal formula;
    if (asker->family == LTL_FAIR) {
        options.logic = GRAPH_LOGIC_LTL;
        random_ltl(asker->seed, &formula);
        size_t length = strlen(formula.text);
        const char *strength = random_below(asker->seed, 2) ? "weak" : "strong";
        (void)snprintf(formula.text + length, sizeof formula.text - length, " assuming %s (%s)", strength,
                       actions[random_below(asker->seed, sizeof actions / sizeof *actions)]);
    } else {
        random_spelling(asker->seed, options.logic, formula.text);
    }

    bool holds = false;
    MUST(asker->context,
         graph_decide(asker->context, add(asker, formula.text, options), asker->lts->labels, asker->lts, &holds));
    return holds;
}

static bool add_modal(const struct asker *asker)
{
    enum graph_logic logic = asker->family == REGULAR_MCL ? GRAPH_LOGIC_MCL : GRAPH_LOGIC_MCF;
    struct modal formula;
    random_modal(asker->seed, logic, &formula);
    add(asker, formula.text, (struct graph_property_options){.logic = logic});
    return reference_modal(asker->context, &formula, asker->lts);
}

static bool add_branching(const struct asker *asker)
{
    struct temporal formula;
    random_ctl(asker->seed, &formula);
    struct graph_property *property = add(asker, asker->family == CTL ? formula.text : "true",
                                          (struct graph_property_options){.logic = GRAPH_LOGIC_CTL});
    if (asker->family == CTL)
        return reference_ctl(asker->context, &formula, asker->lts);

    graph_formula_free(property->formula);
    property->formula = random_fixpoints(asker->context, asker->seed);
    return reference_fixpoints(asker->context, property->formula, asker->lts);
}

static bool add_linear(const struct asker *asker)
{
    enum graph_traces traces = asker->family == LTL_INFINITE ? GRAPH_TRACES_INFINITE : GRAPH_TRACES_MAXIMAL;
    struct temporal formula;
    random_ltl(asker->seed, &formula);
    add(asker, formula.text, (struct graph_property_options){.logic = GRAPH_LOGIC_LTL, .traces = traces});
    return reference_ltl(asker->context, &formula, asker->lts, traces);
}

void random_question(struct graph_context *context, uint64_t *seed, enum family family, const struct graph_lts *lts,
                     struct graph_properties *properties)
{
    static bool (*const adders[])(const struct asker *) = {
        [CTL] = add_branching,       [LTL_INFINITE] = add_linear, [LTL_MAXIMAL] = add_linear,
        [FIXPOINTS] = add_branching, [REGULAR_MCL] = add_modal,   [REGULAR_MCF] = add_modal,
        [LTL_FAIR] = add_untwinned,  [MCL] = add_untwinned,       [MCF] = add_untwinned,
    };
    bool holds = adders[family](&(struct asker){context, seed, family, lts, properties});
    properties->items[properties->count - 1].expected = holds ? GRAPH_TRUE : GRAPH_FALSE;
}
