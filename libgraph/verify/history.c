#include "verify/history.h"

#include "logic/formula.h"
#include "logic/needs.h"
#include "logic/parameters.h"
#include "lts/anatomy.h"
#include "lts/weight.h"
#include "reduce/relation.h"

#define REMEDY "; --as-is asks about the graph as it now is"

enum graph_status graph_history_add(struct graph_context *context, struct graph_network *network,
                                    const struct graph_equivalence *equivalence, uint32_t count)
{
    struct graph_history *history = &network->history;
    if (graph_labels_have_weights(network->labels))
        history->relations |= equivalence->lumps ? GRAPH_WEIGHTS_LUMPED : GRAPH_WEIGHTS_AS_TEXT;

    enum graph_relation_kind kind = graph_equivalence_kind(equivalence, count);
    history->relations |= 1U << kind;
    if (kind == GRAPH_STRONG)
        return GRAPH_OK;

    if (!history->weak)
        GRAPH_TRY(GRAPH_NEW(context, history->weak, graph_labels_count(network->labels)));
    for (uint32_t label = 0; label < graph_labels_count(network->labels); label++)
        history->weak[label] |= label >= count || !equivalence->strong[label];
    return GRAPH_OK;
}

enum graph_status graph_history_admit_lumping(struct graph_context *context, const struct graph_network *network)
{
    if (network->history.relations & GRAPH_WEIGHTS_DISTURBED)
        return graph_fail(context, GRAPH_REFUSED,
                          "the weights may be wrong, since they were relabelled or synchronized after a reduction, or "
                          "composed with a graph that lost its cycles of hidden steps; reduce last, or reduce the "
                          "parts modulo divbranching bisimulation");
    if (!(network->history.relations & GRAPH_WEIGHTS_AS_TEXT) || !graph_labels_have_weights(network->labels))
        return GRAPH_OK;
    return graph_fail(context, GRAPH_REFUSED,
                      "the rates and probabilities cannot be lumped, since a reduction for properties took them for "
                      "plain labels; start from the model");
}

/* On refusal the message names the step, for the caller to complete. */
static enum graph_status admit_equivalence(struct graph_context *context, const struct graph_network *network,
                                           const struct graph_equivalence *equivalence)
{
    const struct graph_history *history = &network->history;
    enum graph_relation_kind coarsest = GRAPH_BRANCHING;
    while (coarsest > GRAPH_SHARP && !(history->relations & 1U << coarsest))
        coarsest--;

    for (uint32_t label = 0; history->weak && label < graph_labels_count(network->labels); label++)
        if (history->weak[label] && equivalence->strong[label])
            return graph_fail(context, GRAPH_REFUSED,
                              "the reduction modulo %s bisimulation, which did not keep \"%.200s\" step for step",
                              graph_relation_names[coarsest], graph_labels_text(network->labels, label));

    if (equivalence->divergence && coarsest == GRAPH_BRANCHING)
        return graph_fail(context, GRAPH_REFUSED,
                          "the reduction modulo branching bisimulation, which lost the cycles of hidden steps");
    return GRAPH_OK;
}

/* A reduction by more than a basic bisimulation preserves the relations above it.
 * On refusal the message names the step. */
static enum graph_status admit_relation(struct graph_context *context, const struct graph_network *network,
                                        enum graph_relation_kind kind)
{
    for (enum graph_relation_kind done = GRAPH_BRANCHING + 1; done < GRAPH_RELATION_COUNT; done++) {
        bool preserved = graph_relation_refines(done, kind);
        if (network->history.relations >> done & 1 && !preserved)
            return graph_fail(context, GRAPH_REFUSED, "the reduction modulo %s", graph_relation_title(done, false));
    }
    return GRAPH_OK;
}

static enum graph_status admit_needs(struct graph_context *context, const struct graph_network *network,
                                     const struct graph_labels *labels, const struct graph_labels *hidden,
                                     const struct graph_needs *needs)
{
    GRAPH_TRY(admit_relation(context, network, GRAPH_BRANCHING));
    if (network->history.relations & GRAPH_WEIGHTS_LUMPED)
        return graph_fail(context, GRAPH_REFUSED, "lumping, which adds up weights and drops pre-empted delays");

    for (uint32_t label = 1; hidden && label < graph_labels_count(hidden); label++) {
        const char *text = graph_labels_text(hidden, label);
        if (needs->representative[graph_labels_find(labels, text, graph_labels_length(hidden, label))] != GRAPH_TAU)
            return graph_fail(context, GRAPH_REFUSED, "the hiding of \"%.200s\"", text);
    }
    return admit_equivalence(context, network,
                             &(struct graph_equivalence){.strong = needs->strong, .divergence = needs->divergence});
}

/* Whether hiding some parts of `whole` leaves `rest`. The parts of both are sorted. */
static bool can_leave(struct graph_span whole, struct graph_span rest)
{
    if (whole.length <= rest.length || !graph_label_is_multiple(whole.text, whole.length))
        return false;

    struct graph_span part;
    for (struct graph_span wanted; graph_label_next_part(&rest, &wanted);)
        do {
            if (!graph_label_next_part(&whole, &part))
                return false;
        } while (part.length != wanted.length || memcmp(part.text, wanted.text, part.length) != 0);
    return true;
}

/* A pattern that spells out what is left of a multi-action may have been a regular expression before. */
static enum graph_status admit_pattern(struct graph_context *context, const struct graph_labels *hidden,
                                       const char *pattern)
{
    size_t length = strlen(pattern);
    char *sorted = graph_copy_text(context, pattern, length);
    enum graph_status status = sorted ? graph_label_sort_parts(context, sorted, length) : GRAPH_OUT_OF_MEMORY;
    bool spelt = status == GRAPH_OK && graph_labels_find(hidden, sorted, length) != GRAPH_NONE;

    for (uint32_t label = 1; spelt && status == GRAPH_OK && label < graph_labels_count(hidden); label++) {
        struct graph_span whole = {graph_labels_text(hidden, label), graph_labels_length(hidden, label)};
        if (can_leave(whole, (struct graph_span){sorted, length}))
            status = graph_fail(context, GRAPH_REFUSED, "the hiding of \"%.200s\"", whole.text);
    }
    graph_free(sorted);
    return status;
}

static enum graph_status admit_patterns(struct graph_context *context, const struct graph_labels *hidden,
                                        const struct graph_formula *formula)
{
    for (uint32_t number = 0; hidden && number < graph_interner_count(&formula->terms); number++) {
        const struct graph_term *term = graph_term(formula, number);
        if (term->kind == TERM_PATTERN)
            GRAPH_TRY(admit_pattern(context, hidden, graph_interner_key(&formula->texts, term->left)));
    }
    return GRAPH_OK;
}

static enum graph_status admit_property(struct graph_context *context, const struct graph_network *network,
                                        const struct graph_labels *labels, const struct graph_property *property)
{
    /* Literal labels are those that the graph has now, so only a reduction can have changed the verdict. */
    const struct graph_labels *hidden = graph_property_is_literal(property) ? NULL : network->history.hidden;
    struct graph_needs needs = {0};
    enum graph_status status = graph_needs_init(context, property, labels, &needs);
    if (status == GRAPH_OK)
        status = admit_needs(context, network, labels, hidden, &needs);
    if (status == GRAPH_OK)
        status = admit_patterns(context, hidden, property->formula);
    graph_needs_release(&needs);

    if (status == GRAPH_REFUSED)
        graph_set_message(context, "%s: the verdict of property %s may have been changed by %s" REMEDY, property->place,
                          property->name, graph_message(context));
    return status;
}

enum graph_status graph_history_labels(struct graph_context *context, const struct graph_network *network, bool as_is,
                                       struct graph_labels **result)
{
    if (as_is || !network->history.hidden) {
        *result = graph_labels_share(network->labels);
        return GRAPH_OK;
    }

    struct graph_labels *labels = NULL;
    GRAPH_TRY(graph_labels_copy(context, network->labels, &labels));
    enum graph_status status = graph_labels_add_all(context, labels, network->history.hidden, NULL);
    if (status == GRAPH_OK)
        *result = labels;
    else
        graph_labels_free(labels);
    return status;
}

enum graph_status graph_properties_expand(struct graph_context *context, const struct graph_network *network,
                                          bool as_is, struct graph_properties *properties)
{
    struct graph_labels *labels = NULL;
    GRAPH_TRY(graph_history_labels(context, network, as_is, &labels));
    enum graph_status status = graph_expand_over(context, labels, properties);
    graph_labels_free(labels);
    return status;
}

enum graph_status graph_history_admit_properties(struct graph_context *context, const struct graph_network *network,
                                                 const struct graph_labels *labels,
                                                 const struct graph_properties *properties)
{
    const struct graph_history *history = &network->history;
    bool changed = history->hidden || history->weak || history->relations >> (GRAPH_BRANCHING + 1);
    for (size_t i = 0; changed && i < properties->count; i++)
        GRAPH_TRY(admit_property(context, network, labels, &properties->items[i]));
    return GRAPH_OK;
}

enum graph_status graph_history_admit_comparison(struct graph_context *context, const struct graph_network *network,
                                                 const struct graph_network *other, const char *side,
                                                 enum graph_relation_kind kind,
                                                 const struct graph_equivalence *equivalence)
{
    const struct graph_labels *hidden = network->history.hidden;
    for (uint32_t label = 1; hidden && label < graph_labels_count(hidden); label++) {
        const char *text = graph_labels_text(hidden, label);
        size_t length = graph_labels_length(hidden, label);
        if (graph_labels_find(other->labels, text, length) != GRAPH_NONE &&
            graph_labels_find(network->labels, text, length) == GRAPH_NONE)
            return graph_fail(context, GRAPH_REFUSED,
                              "the verdict may have been changed by the hiding of \"%.200s\" in the %s graph, "
                              "since the other one shows it" REMEDY,
                              text, side);
    }

    if (admit_relation(context, network, kind) == GRAPH_OK &&
        admit_equivalence(context, network, equivalence) == GRAPH_OK)
        return GRAPH_OK;
    return graph_fail(context, GRAPH_REFUSED, "the verdict may have been changed in the %s graph by %s" REMEDY, side,
                      graph_message(context));
}
