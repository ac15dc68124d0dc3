/* Each label looks up the atoms that it satisfies, by its gate and its text. The action formulas are then evaluated
 * once for each set of atoms that occurs. */
#include "logic/alphabet.h"

#include "logic/offers.h"
#include "logic/scan.h"
#include "logic/shapes.h"
#include "lts/anatomy.h"

#include <string.h>

#define POLL_PERIOD 256

struct selection {
    uint32_t term;
    bool *labels;
};

struct classifier {
    struct graph_context *context;
    const struct graph_formula *formula;
    const struct graph_labels *labels;
    struct graph_alphabet *alphabet;
    GRAPH_VECTOR(struct selection) patterns;
    struct graph_numbers wildcards; /* the terms that have one */
    bool has_calls;
    bool has_wholes;
    GRAPH_VECTOR(char) packed;    /* a part of the present label, without its blanks */
    struct graph_numbers atoms;   /* those that the present label satisfies */
    struct graph_interner sets;   /* of atoms */
    struct graph_numbers letters; /* by set */
    bool *values;                 /* by term */
    uint64_t *meaning;
};

/* A gate that is named `_` is just that. */
static bool has_wildcard(const struct graph_formula *formula, const struct graph_term *term)
{
    if (term->kind != TERM_GATE && term->kind != TERM_CALL)
        return false;
    const char *rest = graph_word_end(graph_interner_key(&formula->texts, term->left));
    return graph_has_wildcard(graph_span_of(rest));
}

static enum graph_status select_patterns(struct classifier *classifier)
{
    const struct graph_formula *formula = classifier->formula;
    for (uint32_t number = 0; number < graph_interner_count(&formula->terms); number++) {
        const struct graph_term *term = graph_term(formula, number);
        classifier->has_calls |= term->kind == TERM_CALL;
        classifier->has_wholes |= term->kind == TERM_WHOLE;
        if (has_wildcard(formula, term))
            GRAPH_TRY(GRAPH_PUSH(classifier->context, classifier->wildcards, number));
        if (term->kind != TERM_PATTERN && term->kind != TERM_REGEXP && term->kind != TERM_OFFERS)
            continue;

        const char *text = graph_interner_key(&formula->texts, term->left);
        struct graph_patterns patterns = {&text, 1, GRAPH_MATCH_USER};
        GRAPH_TRY(GRAPH_PUSH(classifier->context, classifier->patterns, (struct selection){.term = number}));
        struct selection *selection = &classifier->patterns.items[classifier->patterns.count - 1];
        GRAPH_TRY(GRAPH_NEW(classifier->context, selection->labels, graph_labels_count(classifier->labels)));
        if (term->kind == TERM_REGEXP)
            GRAPH_TRY(graph_select_by_regexp(classifier->context, text, classifier->labels, selection->labels));
        else if (term->kind == TERM_OFFERS)
            GRAPH_TRY(graph_select_by_offers(classifier->context, text, classifier->labels, selection->labels));
        else
            GRAPH_TRY(
                graph_patterns_select(classifier->context, &patterns, classifier->labels, true, selection->labels));
    }
    return GRAPH_OK;
}

static enum graph_status add_atom(struct classifier *classifier, enum graph_term_kind kind, uint32_t text)
{
    struct graph_term atom = {.kind = kind, .left = text};
    uint32_t term = text == GRAPH_NONE ? text : graph_interner_find(&classifier->formula->terms, &atom, sizeof atom);
    return term == GRAPH_NONE ? GRAPH_OK : GRAPH_PUSH(classifier->context, classifier->atoms, term);
}

static enum graph_status add_named(struct classifier *classifier, enum graph_term_kind kind, const char *text,
                                   size_t length)
{
    return add_atom(classifier, kind, graph_interner_find(&classifier->formula->texts, text, length));
}

/* A gate, or with offers a call. */
static enum graph_status match_action(struct classifier *classifier, struct graph_span name, struct graph_span offers)
{
    size_t count = name.length;
    GRAPH_TRY(GRAPH_RESERVE(classifier->context, classifier->packed, name.length + offers.length + 1));
    memcpy(classifier->packed.items, name.text, name.length);
    for (size_t i = 0; i < offers.length; i++)
        if (offers.text[i] != ' ' && offers.text[i] != '\t')
            classifier->packed.items[count++] = offers.text[i];
    classifier->packed.items[count] = '\0';

    enum graph_term_kind kind = offers.length > 0 ? TERM_CALL : TERM_GATE;
    for (size_t i = 0; i < classifier->wildcards.count; i++) {
        const struct graph_term *term = graph_term(classifier->formula, classifier->wildcards.items[i]);
        const char *atom = graph_interner_key(&classifier->formula->texts, term->left);
        if (term->kind == kind && graph_fits_wildcards(atom, (struct graph_span){classifier->packed.items, count}))
            GRAPH_TRY(GRAPH_PUSH(classifier->context, classifier->atoms, classifier->wildcards.items[i]));
    }
    return add_named(classifier, kind, classifier->packed.items, count);
}

/* The gate `link[2]` also goes by the name `link`. */
static enum graph_status match_part(struct classifier *classifier, struct graph_span part)
{
    struct graph_span name = graph_label_gate(part);
    struct graph_span offers = {part.text + name.length, part.length - name.length};
    for (; name.length > 0; name.length = graph_gate_family_length(part.text, name.length)) {
        GRAPH_TRY(match_action(classifier, name, (struct graph_span){0}));
        if (classifier->has_calls && offers.length > 0)
            GRAPH_TRY(match_action(classifier, name, offers));
    }
    return GRAPH_OK;
}

/* A blank between two words stays, lest `a b` pass for `ab`. */
static enum graph_status match_whole(struct classifier *classifier, struct graph_span label)
{
    GRAPH_TRY(GRAPH_RESERVE(classifier->context, classifier->packed, label.length + 1));
    char *packed = classifier->packed.items;
    size_t count = 0;
    for (size_t i = 0; i < label.length; i++)
        if (!strchr(" \t", label.text[i]) ||
            (count > 0 && graph_is_word_byte(packed[count - 1]) && graph_is_word_byte(label.text[i + 1])))
            packed[count++] = label.text[i];

    GRAPH_TRY(graph_label_sort_parts(classifier->context, packed, count));
    return add_named(classifier, TERM_WHOLE, packed, count);
}

static enum graph_status match_label(struct classifier *classifier, uint32_t label)
{
    for (size_t i = 0; i < classifier->patterns.count; i++)
        if (classifier->patterns.items[i].labels[label])
            GRAPH_TRY(GRAPH_PUSH(classifier->context, classifier->atoms, classifier->patterns.items[i].term));
    if (label == GRAPH_TAU)
        return add_atom(classifier, TERM_TAU, 0);

    struct graph_span text = graph_labels_span(classifier->labels, label);
    GRAPH_TRY(add_named(classifier, TERM_LABEL, text.text, text.length));
    if (classifier->has_wholes)
        GRAPH_TRY(match_whole(classifier, text));

    struct graph_parts parts = graph_label_parts(text);
    for (struct graph_span part; graph_parts_next(&parts, &part);)
        GRAPH_TRY(match_part(classifier, part));
    return GRAPH_OK;
}

/* Fills in `meaning` from `atoms`. */
static void evaluate(struct classifier *classifier)
{
    const struct graph_formula *formula = classifier->formula;
    uint32_t count = graph_interner_count(&formula->terms);
    bool *values = classifier->values;
    memset(values, 0, count * sizeof *values);
    values[TERM_TRUE] = true;
    for (size_t i = 0; i < classifier->atoms.count; i++)
        values[classifier->atoms.items[i]] = classifier->alphabet->matched[classifier->atoms.items[i]] = true;

    for (uint32_t number = 0; number < count; number++) {
        const struct graph_term *term = graph_term(formula, number);
        if (term->kind == TERM_NOT)
            values[number] = !values[term->left];
        else if (term->kind == TERM_AND)
            values[number] = values[term->left] && values[term->right];
        else if (term->kind == TERM_OR)
            values[number] = values[term->left] || values[term->right];
        else if (term->kind == TERM_IFF)
            values[number] = values[term->left] == values[term->right];
    }

    memset(classifier->meaning, 0, graph_bit_words(formula->actions.count) * sizeof *classifier->meaning);
    for (size_t action = 0; action < formula->actions.count; action++)
        if (values[formula->actions.items[action]])
            graph_set_bit(classifier->meaning, action);
}

/* The letter of whatever satisfies just `atoms`, which it empties. */
static enum graph_status find_letter(struct classifier *classifier, uint32_t *letter)
{
    struct graph_context *context = classifier->context;
    uint32_t set = 0;
    GRAPH_TRY(graph_intern(context, &classifier->sets, classifier->atoms.items,
                           classifier->atoms.count * sizeof *classifier->atoms.items, &set));
    if (set == classifier->letters.count) {
        evaluate(classifier);
        size_t size = graph_bit_words(classifier->formula->actions.count) * sizeof *classifier->meaning;
        GRAPH_TRY(graph_intern(context, &classifier->alphabet->meanings, classifier->meaning, size, letter));
        GRAPH_TRY(GRAPH_PUSH(context, classifier->letters, *letter));
    }

    *letter = classifier->letters.items[set];
    classifier->atoms.count = 0;
    return GRAPH_OK;
}

static enum graph_status classify(struct classifier *classifier)
{
    struct graph_context *context = classifier->context;
    struct graph_alphabet *alphabet = classifier->alphabet;
    uint32_t label_count = graph_labels_count(classifier->labels);
    uint32_t term_count = graph_interner_count(&classifier->formula->terms);
    GRAPH_TRY(GRAPH_NEW(context, alphabet->letters, label_count));
    GRAPH_TRY(GRAPH_NEW(context, alphabet->matched, term_count));
    GRAPH_TRY(GRAPH_NEW(context, classifier->values, term_count));
    GRAPH_TRY(GRAPH_NEW(context, classifier->meaning, graph_bit_words(classifier->formula->actions.count)));
    GRAPH_TRY(GRAPH_RESERVE(context, classifier->atoms, 1));
    GRAPH_TRY(select_patterns(classifier));

    for (uint32_t label = 0; label < label_count; label++) {
        if (label % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(context, NULL, 0));
        GRAPH_TRY(match_label(classifier, label));
        GRAPH_TRY(find_letter(classifier, &alphabet->letters[label]));
    }

    alphabet->occurring = graph_interner_count(&alphabet->meanings);
    GRAPH_TRY(find_letter(classifier, &alphabet->idle));
    alphabet->count = graph_interner_count(&alphabet->meanings);
    return GRAPH_OK;
}

enum graph_status graph_alphabet_init(struct graph_context *context, const struct graph_formula *formula,
                                      const struct graph_labels *labels, struct graph_alphabet *alphabet)
{
    *alphabet = (struct graph_alphabet){0};
    struct classifier classifier = {.context = context, .formula = formula, .labels = labels, .alphabet = alphabet};
    enum graph_status status = classify(&classifier);

    for (size_t i = 0; i < classifier.patterns.count; i++)
        graph_free(classifier.patterns.items[i].labels);
    GRAPH_FREE_ALL(classifier.patterns.items, classifier.wildcards.items, classifier.packed.items,
                   classifier.atoms.items);
    graph_interner_release(&classifier.sets);
    graph_free(classifier.letters.items);
    graph_free(classifier.values);
    graph_free(classifier.meaning);
    return status;
}

void graph_alphabet_release(struct graph_alphabet *alphabet)
{
    graph_free(alphabet->letters);
    graph_free(alphabet->matched);
    graph_interner_release(&alphabet->meanings);
    *alphabet = (struct graph_alphabet){0};
}
