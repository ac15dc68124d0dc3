/* Putting values in place of parameters. A value that comes from the model is quoted, escaped or checked, so that it
 * never turns into an operator. */
#include "logic/outline.h"
#include "logic/parameters.h"
#include "logic/shapes.h"
#include "logic/statement.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DIGITS 9

struct writer {
    struct graph_bindings *bindings;
    struct graph_text *text;
    bool is_mcf;
    bool has_indices;      /* its logic has atoms such as link[2] */
    size_t arguments;      /* the parentheses that are open since those of a call, or an index's bracket */
    const char *index_end; /* of the last index */
    bool in_index;
    bool in_offers; /* between the braces of MCL */
};

struct graph_parameter *graph_find_parameter(struct graph_bindings *bindings, const char *place)
{
    size_t length = (size_t)(graph_word_end(place) - place);
    for (struct graph_parameter *item = bindings->items; item < bindings->items + bindings->count; item++) {
        if (item->name.length == length && memcmp(item->name.text, place, length) == 0) {
            item->used = true;
            return item;
        }
    }
    return NULL;
}

void graph_set_number(struct graph_value *value, int64_t number)
{
    *value = (struct graph_value){.kind = VALUE_DATA, .is_number = true, .number = number};
    int length = snprintf(value->digits, sizeof value->digits, "%" PRId64, number);
    value->text = (struct graph_span){value->digits, (size_t)length};
}

/* False if there is neither a parameter nor a number. */
static bool read_operand(struct graph_bindings *bindings, const char **place, struct graph_value *value)
{
    const struct graph_parameter *parameter = graph_find_parameter(bindings, *place);
    const char *end = graph_word_end(*place + (**place == '-'));
    *value = (struct graph_value){.text = {*place, (size_t)(end - *place)}, .kind = VALUE_DATA};
    if (parameter)
        *value = (struct graph_value){.text = parameter->value, .kind = parameter->kind};

    size_t sign = *value->text.text == '-';
    size_t digits = strspn(value->text.text + sign, GRAPH_DIGITS);
    value->is_number = digits > 0 && digits <= MAX_DIGITS && sign + digits == value->text.length;
    value->number = value->is_number ? strtoll(value->text.text, NULL, 10) : 0;
    *place = end;
    return parameter || value->is_number;
}

enum graph_status graph_evaluate(struct graph_bindings *bindings, const char **place, struct graph_value *value)
{
    const char *start = *place;
    if (!read_operand(bindings, place, value))
        return graph_fail_at(&bindings->scanner, GRAPH_BAD_INPUT, start,
                             "expected an earlier parameter, or a number of at most %d digits", MAX_DIGITS);

    for (struct graph_value right; value->kind != VALUE_LABEL;) {
        const char *sign = graph_after_blanks(*place);
        bool is_mod = strncmp(sign, "mod", 3) == 0 && graph_word_end(sign) == sign + 3;
        if (!is_mod && ((*sign != '+' && *sign != '-') || graph_at_dashes(sign)))
            break;

        /* Between two actions, `+` is a choice. */
        const char *next = graph_after_blanks(sign + (is_mod ? 3 : 1));
        if (!read_operand(bindings, &next, &right) || (!value->is_number && !right.is_number))
            break;
        if (!value->is_number || !right.is_number || (is_mod && right.number <= 0)) {
            struct graph_span wrong = value->is_number ? right.text : value->text;
            return graph_fail_at(&bindings->scanner, GRAPH_BAD_INPUT, sign, "this cannot be computed with \"%.*s\"",
                                 (int)wrong.length, wrong.text);
        }

        int64_t sum = value->number + (*sign == '-' ? -right.number : right.number);
        graph_set_number(value, is_mod ? (value->number % right.number + right.number) % right.number : sum);
        *place = next;
    }
    return GRAPH_OK;
}

/* Whether a parameter is at `place`, or after numbers that are added to it. */
static bool starts_sum(struct graph_bindings *bindings, const char *place)
{
    for (int terms = 0; terms < GRAPH_MAX_CLAUSES && *place >= '0' && *place <= '9'; terms++) {
        const char *sign = graph_after_blanks(graph_word_end(place));
        size_t length = strncmp(sign, "mod ", 4) == 0 ? 3 : *sign == '+' || *sign == '-';
        if (length == 0)
            return false;
        place = graph_after_blanks(sign + length);
    }
    return graph_find_parameter(bindings, place) != NULL;
}

static enum graph_status put(const struct writer *writer, const char *bytes, size_t length)
{
    return graph_text_append(writer->bindings->scanner.context, writer->text, bytes, length);
}

/* Brackets make a byte literal in both kinds of regular expression. */
static enum graph_status put_escaped(const struct writer *writer, struct graph_span value, char quote)
{
    for (const char *byte = value.text; byte < value.text + value.length; byte++) {
        if (*byte == quote || *byte == (quote == '"' ? '\\' : '^'))
            GRAPH_TRY(put(writer, (char[]){'\\', *byte}, 2));
        else if (quote == '\'' && (strchr(".[]\\*$()+?{}|", *byte) || graph_span_is(value, "tau")))
            GRAPH_TRY(put(writer, (char[]){'[', *byte, ']'}, 3));
        else
            GRAPH_TRY(put(writer, byte, 1));
    }
    return GRAPH_OK;
}

/* Whether it is one name, number, list or call, with nothing inside but more of those. */
static bool is_plain(struct graph_span value)
{
    size_t depth = 0;
    for (const char *byte = value.text; byte < value.text + value.length; byte++) {
        if (*byte == '(' || *byte == '[')
            depth++;
        else if (depth > 0 && (*byte == ')' || *byte == ']'))
            depth--;
        else if (!graph_is_word_byte(*byte) && !(depth > 0 && strchr(", \t", *byte)) &&
                 !(strchr(".-", *byte) && byte[1] >= '0' && byte[1] <= '9'))
            return false;
    }
    return depth == 0 && value.length > 0;
}

/* Whether mCRL2's logic, which has no quotes, reads the label as just that action. */
static bool is_plain_action(struct graph_span label)
{
    if (graph_span_is(label, "true") || graph_span_is(label, "false") || graph_span_is(label, "tau"))
        return false;

    for (struct graph_span part; graph_label_next_part(&label, &part);)
        if (!is_plain(part))
            return false;
    return label.length == 0;
}

static enum graph_status put_value(const struct writer *writer, const char *place, const struct graph_value *value)
{
    struct graph_span text = value->text;
    bool is_data = value->kind == VALUE_DATA;
    bool is_word = value->is_number || (text.length > 0 && graph_word_end(text.text) == text.text + text.length);
    bool stays_text = is_plain(text) && (writer->is_mcf || !graph_has_wildcard(text));
    if (is_data && writer->arguments > 0 && !writer->in_offers && !stays_text)
        return graph_fail_at(&writer->bindings->scanner, GRAPH_BAD_INPUT, place,
                             "the value \"%.*s\" is no plain argument; quote the label, as in \"put({d})\"",
                             (int)text.length, text.text);

    bool is_argument = writer->in_offers ? is_word && !graph_span_is(text, "any") : writer->arguments > 0;
    if (value->kind == VALUE_TYPED || (is_data && is_argument) || (writer->is_mcf && is_plain_action(text)))
        return put(writer, text.text, text.length);

    GRAPH_TRY(put(writer, "\"", 1));
    GRAPH_TRY(put_escaped(writer, text, '"'));
    return put(writer, "\"", 1);
}

static enum graph_status put_quoted(const struct writer *writer, const char *start, const char *end)
{
    for (const char *place = start; place < end; place++) {
        const char *inside = *place == '{' ? graph_after_blanks(place + 1) : NULL;
        if (!inside || !starts_sum(writer->bindings, inside)) {
            GRAPH_TRY(put(writer, place, 1));
            continue;
        }

        struct graph_value value;
        GRAPH_TRY(graph_evaluate(writer->bindings, &inside, &value));
        place = graph_after_blanks(inside);
        if (*place != '}')
            return graph_fail_at(&writer->bindings->scanner, GRAPH_BAD_INPUT, place, "expected `}`");
        GRAPH_TRY(put_escaped(writer, value.text, *start));
    }
    return GRAPH_OK;
}

/* Whether the word is an operator, so that a parenthesis after it holds no arguments. */
static bool is_operator(const struct graph_outline *word)
{
    static const char *const words[] = {"not", "and",  "or",     "implies", "iff", "equ",
                                        "xor", "weak", "strong", "each",    NULL};
    struct graph_scanner scanner = {.token = {.kind = TOKEN_WORD, .start = word->start, .end = word->end}};
    for (const char *const *known = words; *known; known++)
        if (graph_scanner_at(&scanner, *known))
            return true;
    return word->start + strspn(word->start, "AEGFX") == word->end ||
           (word->end == word->start + 1 && strchr("UWR", *word->start));
}

static void follow_brackets(struct writer *writer, const struct graph_outline *before, const char *place)
{
    char byte = *place;
    bool after_name = (before->piece == PIECE_WORD && !is_operator(before)) || place == writer->index_end;
    if (byte == '(' && (writer->arguments > 0 || after_name))
        writer->arguments++;
    if (byte == '[' && writer->has_indices && writer->arguments == 0 && after_name && before->end == place) {
        writer->in_index = true;
        writer->arguments = 1;
    }
    if (byte == ']' && writer->in_index) {
        writer->in_index = false;
        writer->arguments = 0;
        writer->index_end = place + 1;
    }
    if (byte == ')' && writer->arguments > 0)
        writer->arguments--;
    if (byte == '{' || byte == '}')
        writer->in_offers = byte == '{';
}

enum graph_status graph_substitute(struct graph_bindings *bindings, const struct graph_template *template,
                                   struct graph_text *text)
{
    struct graph_scanner first = {.token.start = template->start};
    enum graph_logic marker = graph_marker(&first);
    enum graph_logic logic = marker ? marker : template->setting.logic;
    struct writer writer = {bindings, text, .is_mcf = logic == GRAPH_LOGIC_MCF,
                            .has_indices = logic != GRAPH_LOGIC_MCF && logic != GRAPH_LOGIC_MCL};

    struct graph_outline outline = {.end = template->start};
    for (struct graph_outline before = outline; outline.end < template->end; before = outline) {
        enum graph_piece piece = graph_outline_next(&outline);
        if (piece == PIECE_BYTE)
            follow_brackets(&writer, &before, outline.start);

        if (piece == PIECE_QUOTED) {
            GRAPH_TRY(put_quoted(&writer, outline.start, outline.end));
        } else if (piece == PIECE_WORD && starts_sum(bindings, outline.start)) {
            struct graph_value value;
            outline.end = outline.start;
            GRAPH_TRY(graph_evaluate(bindings, &outline.end, &value));
            GRAPH_TRY(put_value(&writer, outline.start, &value));
        } else {
            const char *end = outline.end < template->end ? outline.end : template->end;
            GRAPH_TRY(put(&writer, outline.start, (size_t)(end - outline.start)));
        }
    }
    return GRAPH_OK;
}
