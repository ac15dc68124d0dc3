/* Maximal hiding (Mateescu, Wijs): the labels of one letter are merged, and those of the internal action's are hidden.
 */
#include "logic/needs.h"

#include "graph/pattern.h"
#include "logic/analysis.h"
#include "logic/slips.h"
#include "lts/labels.h"

#define MAX_NOTED 3      /* the absent actions that a note names */
#define MAX_EXAMINED 100 /* those that are examined for slips, at a pass over the labels each */

static bool is_absent(const struct graph_analysis *analysis, uint32_t number)
{
    enum graph_term_kind kind = graph_term(analysis->formula, number)->kind;
    return kind >= TERM_GATE && kind <= TERM_PATTERN && !analysis->alphabet->matched[number];
}

/* Replaces `*note` by `longer`, which is NULL if there was no memory for it. */
static enum graph_status extend(char **note, char *longer)
{
    graph_free(*note);
    *note = longer;
    return longer ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

static enum graph_status note_one(struct graph_context *context, const struct graph_labels *labels, const char *text,
                                  char **note)
{
    GRAPH_TRY(extend(
        note, graph_format(context, "%s%s \"%s\"", *note ? *note : "no action matches", *note ? "," : "", text)));

    uint32_t nearest = graph_labels_nearest(labels, text);
    if (nearest == GRAPH_NONE)
        return GRAPH_OK;
    return extend(note, graph_format(context, "%s (nearest: \"%s\")", *note, graph_labels_text(labels, nearest)));
}

/* `i` and "tau" name visible actions, which some models have. Where there is none the writer surely meant the internal
 * action, and a verdict on an action that never happens would mislead. */
static enum graph_status note_absent(const struct graph_analysis *analysis, const struct graph_property *property,
                                     const struct graph_labels *labels, char **note)
{
    struct graph_context *context = analysis->context;
    const struct graph_formula *formula = analysis->formula;
    size_t count = 0;
    for (uint32_t number = 0; number < graph_interner_count(&formula->terms); number++) {
        if (!is_absent(analysis, number))
            continue;

        const struct graph_term *term = graph_term(formula, number);
        const char *text = graph_interner_key(&formula->texts, term->left);
        bool suspect = !graph_property_is_literal(property);
        if (suspect && term->kind != TERM_PATTERN && graph_is_usual_tau(text))
            return graph_fail(context, GRAPH_BAD_INPUT,
                              "%s: the model has no visible action \"%s\"; in a formula, the internal action is tau, "
                              "without quotes",
                              property->place, text);
        if (suspect && count < MAX_EXAMINED)
            GRAPH_TRY(graph_refuse_slip(context, property, labels, number));
        if (++count <= MAX_NOTED)
            GRAPH_TRY(note_one(context, labels, text, note));
    }
    return count > MAX_NOTED ? extend(note, graph_format(context, "%s, or %zu more", *note, count - MAX_NOTED))
                             : GRAPH_OK;
}

static enum graph_status fill_in(const struct graph_analysis *analysis, const struct graph_labels *labels,
                                 struct graph_needs *needs)
{
    uint32_t count = graph_labels_count(labels);
    uint32_t *least = NULL; /* by letter */
    GRAPH_TRY(GRAPH_NEW(analysis->context, needs->representative, count));
    GRAPH_TRY(GRAPH_NEW(analysis->context, needs->strong, count));
    GRAPH_TRY(GRAPH_NEW(analysis->context, needs->why_strong, count));
    GRAPH_TRY(GRAPH_NEW(analysis->context, least, analysis->alphabet->count));

    needs->why_divergence = analysis->divergence;
    needs->divergence = analysis->divergence.kind != REASON_NONE;
    for (uint32_t label = 0; label < count; label++) {
        uint32_t letter = analysis->alphabet->letters[label];
        bool delay = graph_label_is_delay(graph_labels_text(labels, label));
        if (!delay && letter != GRAPH_TAU && !least[letter])
            least[letter] = label;
        needs->representative[label] = delay ? label : least[letter];
        needs->why_strong[label] = analysis->strong[letter];
        needs->strong[label] = analysis->strong[letter].kind != REASON_NONE;
        needs->divergence |= needs->strong[label];
    }
    graph_free(least);
    return GRAPH_OK;
}

static enum graph_status analyse(struct graph_analysis *analysis, const struct graph_property *property,
                                 const struct graph_labels *labels, struct graph_needs *needs)
{
    GRAPH_TRY(note_absent(analysis, property, labels, &needs->absent));
    GRAPH_TRY(GRAPH_NEW(analysis->context, analysis->strong, analysis->alphabet->count));
    if (property->logic == GRAPH_LOGIC_LTL)
        GRAPH_TRY(graph_analyse_ltl(analysis, property->traces));
    else
        GRAPH_TRY(graph_analyse_fixpoints(analysis));
    return fill_in(analysis, labels, needs);
}

enum graph_status graph_needs_init(struct graph_context *context, const struct graph_property *property,
                                   const struct graph_labels *labels, struct graph_needs *needs)
{
    struct graph_alphabet alphabet;
    struct graph_analysis analysis = {.context = context, .formula = property->formula, .alphabet = &alphabet};
    *needs = (struct graph_needs){0};
    enum graph_status status = graph_alphabet_init(context, property->formula, labels, &alphabet);
    if (status == GRAPH_OK)
        status = analyse(&analysis, property, labels, needs);

    if (status != GRAPH_OK)
        graph_needs_release(needs);
    graph_free(analysis.strong);
    graph_alphabet_release(&alphabet);
    return status;
}

void graph_needs_release(struct graph_needs *needs)
{
    GRAPH_FREE_ALL(needs->representative, needs->strong, needs->why_strong, needs->absent);
    *needs = (struct graph_needs){0};
}
