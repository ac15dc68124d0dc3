/* A formula may name an action that never happens. But where no label could be written as the atom is, a verdict
 * would be about another formula than the one that was meant. */
#include "logic/slips.h"

#include "lts/anatomy.h"

#include <string.h>

#define PUNCTUATION " \t!(),"

struct suspect {
    struct graph_context *context;
    const struct graph_property *property;
    const struct graph_labels *labels;
    enum graph_term_kind kind;
    struct graph_span part; /* of the atom */
    size_t gate;            /* its length */
};

/* Goes through the labels, and the parts of multi-actions, that have the suspect's gate. */
struct kin {
    uint32_t label;
    struct graph_parts parts;
    struct graph_span part;
};

static bool next_kin(const struct suspect *suspect, struct kin *kin)
{
    do {
        while (!graph_parts_next(&kin->parts, &kin->part)) {
            if (++kin->label >= graph_labels_count(suspect->labels))
                return false;
            kin->parts = graph_label_parts(graph_labels_span(suspect->labels, kin->label));
        }
    } while (!graph_spans_equal(graph_label_gate(kin->part), (struct graph_span){suspect->part.text, suspect->gate}));
    return true;
}

/* Takes the next run of bytes that are not punctuation, which is empty at the end. */
static struct graph_span take_word(struct graph_span *rest)
{
    const char *end = rest->text + rest->length;
    const char *start = rest->text;
    while (start < end && strchr(PUNCTUATION, *start))
        start++;
    const char *stop = start;
    while (stop < end && !strchr(PUNCTUATION, *stop))
        stop++;
    *rest = (struct graph_span){stop, (size_t)(end - stop)};
    return (struct graph_span){start, (size_t)(stop - start)};
}

static bool same_words(const struct suspect *suspect, struct graph_span label)
{
    for (struct graph_span rest = suspect->part;;) {
        struct graph_span word = take_word(&label);
        struct graph_span written = take_word(&rest);
        if (word.length == 0)
            return written.length == 0;
        if (!graph_spans_equal(word, written) && !(suspect->kind == TERM_CALL && graph_span_is(written, "_")))
            return false;
    }
}

/* A gate alone, where each label of that gate has values. */
static enum graph_status refuse_bare(const struct suspect *suspect)
{
    struct graph_span example = {0};
    for (struct kin kin = {0}; next_kin(suspect, &kin);) {
        if (kin.part.length == suspect->gate)
            return GRAPH_OK;
        example = example.text ? example : kin.part;
    }
    if (!example.text)
        return GRAPH_OK;

    static const char *const remedies[][2] = {
        [GRAPH_LOGIC_CTL] = {"", " without quotes"},
        [GRAPH_LOGIC_LTL] = {"", " without quotes"},
        [GRAPH_LOGIC_MCL] = {"{", " ...}"},
        [GRAPH_LOGIC_MCF] = {"{", " ...} in MCL, or join the labels with ||"},
    };
    const char *const *remedy = remedies[suspect->property->logic];
    int gate = (int)suspect->gate;
    return graph_fail(suspect->context, GRAPH_BAD_INPUT,
                      "%s: no label is just \"%.*s\": that gate has values, as in \"%.*s\"; "
                      "for any values, write %s%.*s%s",
                      suspect->property->place, gate, example.text, (int)example.length, example.text, remedy[0], gate,
                      example.text, remedy[1]);
}

/* "put(1,2)" for "put(1, 2)", or put(1) for "put !1". */
static enum graph_status refuse_punctuation(const struct suspect *suspect)
{
    for (struct kin kin = {0}; next_kin(suspect, &kin);)
        if (kin.part.length == graph_labels_length(suspect->labels, kin.label) && same_words(suspect, kin.part))
            return graph_fail(suspect->context, GRAPH_BAD_INPUT,
                              "%s: no label is \"%s\"; the model spells it \"%s\", so write that%s",
                              suspect->property->place, suspect->part.text, kin.part.text,
                              suspect->kind == TERM_WHOLE ? " in MCL, CTL or LTL" : "");
    return GRAPH_OK;
}

static bool is_number(struct graph_span word)
{
    size_t sign = word.length > 1 && *word.text == '-';
    return word.length > 0 && strspn(word.text + sign, GRAPH_DIGITS) >= word.length - sign;
}

static bool is_basic(struct graph_span word)
{
    return is_number(word) || graph_span_is(word, "true") || graph_span_is(word, "false");
}

static bool is_function(struct graph_span word)
{
    static const char *const functions[] = {
        "succ",     "pred",     "abs",      "min",      "max",     "exp",      "sqrt",    "floor",
        "ceil",     "round",    "if",       "head",     "tail",    "rhead",    "rtail",   "count",
        "Pos2Nat",  "Pos2Int",  "Pos2Real", "Nat2Pos",  "Nat2Int", "Nat2Real", "Int2Pos", "Int2Nat",
        "Int2Real", "Real2Pos", "Real2Nat", "Real2Int", "Set2Bag", "Bag2Set",  NULL};
    const char *const *name = functions;
    while (*name && !graph_span_is(word, *name))
        name++;
    return *name && word.text[word.length] == '(';
}

/* The argument of that index, counted from 0; empty if there is none. */
static struct graph_span argument(struct graph_span part, size_t index)
{
    size_t depth = 0;
    struct graph_span found = {part.text, 0};
    for (const char *byte = part.text; byte < part.text + part.length; byte++) {
        depth -= depth > 0 && strchr(")]}", *byte);
        bool ends = depth == 0 ? *byte == ')' : depth == 1 && *byte == ',';
        if (ends && index-- == 0)
            return found;
        if (ends)
            found.length = 0;
        else if (depth > 0 && found.length > 0)
            found.length++;
        else if (depth > 0 && *byte != ' ')
            found = (struct graph_span){byte, 1};
        depth += strchr("([{", *byte) != NULL;
    }
    return (struct graph_span){part.text, 0};
}

static size_t count_arguments(struct graph_span part)
{
    size_t depth = 0;
    size_t count = 1;
    for (const char *byte = part.text; byte < part.text + part.length; byte++) {
        depth += strchr("([{", *byte) != NULL;
        depth -= depth > 0 && strchr(")]}", *byte);
        count += depth == 1 && *byte == ',';
    }
    return argument(part, 0).length > 0 ? count : 0;
}

/* put(1), where each label of that gate is like put(1, true). */
static enum graph_status refuse_arity(const struct suspect *suspect)
{
    size_t count = count_arguments(suspect->part);
    struct graph_span example = {0};
    for (struct kin kin = {0}; next_kin(suspect, &kin);) {
        size_t arity = count_arguments(kin.part);
        if (arity == count || arity == 0)
            return GRAPH_OK;
        example = example.text ? example : kin.part;
    }
    if (!example.text)
        return GRAPH_OK;
    return graph_fail(suspect->context, GRAPH_BAD_INPUT,
                      "%s: no label of its gate has as many values as %.*s; they are like \"%.*s\"",
                      suspect->property->place, (int)suspect->part.length, suspect->part.text, (int)example.length,
                      example.text);
}

/* Whether mCRL2 would compute the argument: it calls a function of the language that no label has, or it is a name
 * where each label has a number or a truth value. */
static bool is_computed(const struct suspect *suspect, struct graph_span value, size_t index)
{
    struct graph_span function = {value.text, 0};
    for (struct graph_span rest = value; rest.length > 0 && !is_function(function);)
        function = take_word(&rest);
    bool calls = is_function(function);

    bool has_basic = false;
    bool has_other = false;
    for (struct kin kin = {0}; !is_basic(value) && next_kin(suspect, &kin);) {
        struct graph_span rest = argument(kin.part, index);
        has_basic |= is_basic(rest);
        has_other |= !is_basic(rest);
        while (calls && rest.length > 0)
            calls = !graph_spans_equal(take_word(&rest), function);
    }
    return calls || (has_basic && !has_other);
}

static enum graph_status refuse_computed(const struct suspect *suspect)
{
    struct graph_span value;
    for (size_t index = 0; (value = argument(suspect->part, index)).length > 0; index++) {
        GRAPH_TRY(graph_poll(suspect->context, NULL, 0));
        if (is_computed(suspect, value, index))
            return graph_fail(suspect->context, GRAPH_BAD_INPUT,
                              "%s: `%.*s` in %.*s is no constant of the labels, and arguments are never computed; "
                              "write its value, or quote the label in MCL",
                              suspect->property->place, (int)value.length, value.text, (int)suspect->part.length,
                              suspect->part.text);
    }
    return GRAPH_OK;
}

enum graph_status graph_refuse_slip(struct graph_context *context, const struct graph_property *property,
                                    const struct graph_labels *labels, uint32_t atom)
{
    const struct graph_term *term = graph_term(property->formula, atom);
    const char *text = graph_interner_key(&property->formula->texts, term->left);
    if (term->kind == TERM_GATE || term->kind == TERM_PATTERN || !*text)
        return GRAPH_OK;

    size_t length = strlen(text);
    if (term->kind == TERM_OFFERS) {
        /* Only a gate alone, {!PUT}, is examined. */
        if (text[1] != '!' || strchr(text, ' '))
            return GRAPH_OK;
        text += strlen("{!");
        length -= strlen("{!}");
    }

    struct suspect suspect = {.context = context, .property = property, .labels = labels, .kind = term->kind};
    for (struct graph_parts parts = graph_label_parts((struct graph_span){text, length});
         graph_parts_next(&parts, &suspect.part);) {
        GRAPH_TRY(graph_poll(context, NULL, 0));
        suspect.gate = graph_label_gate(suspect.part).length;
        if (suspect.gate == suspect.part.length)
            GRAPH_TRY(refuse_bare(&suspect));
        else if (suspect.part.length == length)
            GRAPH_TRY(refuse_punctuation(&suspect));
        if (term->kind == TERM_WHOLE || term->kind == TERM_CALL)
            GRAPH_TRY(refuse_arity(&suspect));
        if (term->kind == TERM_WHOLE)
            GRAPH_TRY(refuse_computed(&suspect));
    }
    return GRAPH_OK;
}
