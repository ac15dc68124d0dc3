/* The values that a parameter takes in the labels of a model: the parts that fit a shape such as put(d, _) or
 * "PUT !{d}", or else the whole labels that an action formula matches. A shape is matched without backtracking. */
#include "logic/shapes.h"

#include "logic/parameters.h"
#include "lts/labels.h"

#include <string.h>

#define POLL_PERIOD 1024

struct shape {
    struct graph_bindings *bindings;
    struct graph_parameter *sought;
    const char *start; /* inside the quotes, if it has them */
    const char *end;
    bool quoted;
};

/* The name in the hole at `place`, which is `_` or a parameter, or NULL if there is no hole. */
static const char *find_hole(const struct shape *shape, const char *place, const char **after)
{
    const char *name = place + shape->quoted;
    const char *end = graph_word_end(name);
    bool in_word = place > shape->start && graph_is_word_byte(place[-1]);
    if (shape->quoted ? *place != '{' || *end != '}' : in_word || *end == '(' || *end == '[')
        return NULL;

    *after = end + shape->quoted;
    return (*name == '_' && end == name + 1) || graph_find_parameter(shape->bindings, name) ? name : NULL;
}

/* Takes balanced text, up to `stop`, or to the end of the argument or offer. */
static struct graph_span take_value(const struct shape *shape, const char *start, const char *end, char stop)
{
    const char *place = start;
    for (size_t depth = 0; place < end; place++) {
        bool ends_offer = shape->quoted && *place == ' ' && place[1] == '!';
        bool ends_argument = *place == ',' && (!shape->quoted || stop == ')');
        if (depth == 0 && (ends_offer || ends_argument || *place == stop || strchr(")]}", *place)))
            break;

        const char *closed = *place == '"' ? graph_quoted_end(place) : NULL;
        depth += strchr("([{", *place) != NULL;
        depth -= strchr(")]}", *place) != NULL;
        place = closed && closed <= end ? closed - 1 : place;
    }
    while (!shape->quoted && place > start && (place[-1] == ' ' || place[-1] == '\t'))
        place--;
    return (struct graph_span){start, (size_t)(place - start)};
}

/* On success, the sought parameter has its value. */
static bool fits(const struct shape *shape, struct graph_span label)
{
    const char *text = label.text;
    const char *end = text + label.length;
    shape->sought->value = (struct graph_span){0};
    for (const char *place = shape->start; place < shape->end;) {
        place = shape->quoted ? place : graph_after_blanks(place);
        text = shape->quoted ? text : graph_after_blanks(text);
        const char *after = NULL;
        const char *name = find_hole(shape, place, &after);
        if (!name) {
            place += shape->quoted && *place == '\\' && (place[1] == '"' || place[1] == '\\');
            if (text >= end || *text++ != *place++)
                return false;
            continue;
        }

        /* Before another offer, a value may hold blanks. */
        bool stops = shape->quoted && after < shape->end && strncmp(after, " !", 2) != 0;
        struct graph_span value = take_value(shape, text, end, (char)(stops ? after[*after == '\\'] : '\0'));
        struct graph_parameter *parameter = graph_find_parameter(shape->bindings, name);
        if (parameter && !parameter->value.text)
            parameter->value = value;
        if (value.length == 0 || (parameter && !graph_spans_equal(parameter->value, value)))
            return false;
        text += value.length;
        place = after;
    }
    return text == end;
}

bool graph_has_wildcard(struct graph_span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] == '_' && (i == 0 || !graph_is_word_byte(text.text[i - 1])) &&
            (i + 1 == text.length || !graph_is_word_byte(text.text[i + 1])))
            return true;
    return false;
}

bool graph_fits_wildcards(const char *atom, struct graph_span label)
{
    struct graph_bindings none;
    none.count = 0;
    struct shape shape = {&none, none.items, atom, atom + strlen(atom), false};
    return fits(&shape, label);
}

static enum graph_status add_if_fit(const struct shape *shape, struct graph_span label, struct graph_interner *values)
{
    uint32_t number = 0;
    const struct graph_span *value = &shape->sought->value;
    if (!fits(shape, label))
        return GRAPH_OK;
    return graph_intern(shape->bindings->scanner.context, values, value->text, value->length, &number);
}

static enum graph_status match_shape(const struct shape *shape, const struct graph_labels *labels,
                                     struct graph_interner *values)
{
    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        if (label % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(shape->bindings->scanner.context, NULL, 0));
        struct graph_span text = graph_labels_span(labels, label);
        struct graph_parts parts = shape->quoted ? (struct graph_parts){text, .whole = true} : graph_label_parts(text);
        for (struct graph_span part; graph_parts_next(&parts, &part);)
            GRAPH_TRY(add_if_fit(shape, part, values));
    }
    return GRAPH_OK;
}

static enum graph_status match_action(const struct graph_bindings *bindings, const char *start, const char *end,
                                      const struct graph_labels *labels, struct graph_interner *values)
{
    struct graph_scanner scanner = bindings->scanner;
    struct graph_numbers found = {0};
    struct graph_maker maker;
    graph_scan_from(&scanner, start);
    enum graph_status status = graph_maker_init(scanner.context, &maker);
    if (status == GRAPH_OK)
        status = graph_find_labels(&maker, graph_parse_action(&scanner, &maker), labels, &found);
    if (status == GRAPH_OK && scanner.previous_end != end)
        status = graph_fail_expected(&scanner, "`,` or `)`");

    for (uint32_t i = 0, number = 0; status == GRAPH_OK && i < found.count; i++)
        if (found.items[i] != GRAPH_TAU)
            status = graph_intern(scanner.context, values, graph_labels_text(labels, found.items[i]),
                                  graph_labels_length(labels, found.items[i]), &number);
    graph_free(found.items);
    graph_maker_release(&maker);
    return status;
}

/* An action formula would take a hole for mere text. */
static enum graph_status refuse_holes(const struct shape *shape, const char *start, const char *end)
{
    for (const char *place = start; place < end; place++) {
        struct shape either = *shape;
        const char *after = NULL;
        either.quoted = *place == '{';
        if (find_hole(&either, place, &after) && (either.quoted || strchr("(,", place[-1]) || strchr(",)", *after)))
            return graph_fail_at(
                &shape->bindings->scanner, GRAPH_BAD_INPUT, place,
                "a parameter or `_` can stand here only in a shape that holds %.*s, such as put(%.*s, _)",
                (int)shape->sought->name.length, shape->sought->name.text, (int)shape->sought->name.length,
                shape->sought->name.text);
    }
    return GRAPH_OK;
}

enum graph_status graph_match_domain(struct graph_bindings *bindings, const char *start, const char *end,
                                     const struct graph_labels *labels, struct graph_interner *values)
{
    bool quoted = *start == '"' && graph_quoted_end(start) == end;
    struct graph_parameter *sought = &bindings->items[bindings->count - 1];
    struct shape shape = {bindings, sought, start + quoted, end - quoted, quoted};
    const char *name_end = graph_word_end(start);
    bool is_call = name_end > start && (*name_end == '(' || *name_end == '[') && (end[-1] == ')' || end[-1] == ']');

    bool used = sought->used;
    sought->kind = VALUE_LABEL;
    for (const char *place = shape.start, *after = NULL; (quoted || is_call) && place < shape.end; place++) {
        const char *name = find_hole(&shape, place, &after);
        if (name && graph_find_parameter(bindings, name) == sought)
            sought->kind = VALUE_DATA;
    }

    enum graph_status status =
        sought->kind == VALUE_DATA ? match_shape(&shape, labels, values) : refuse_holes(&shape, start, end);
    if (status == GRAPH_OK && sought->kind == VALUE_LABEL)
        status = match_action(bindings, start, end, labels, values);
    sought->used = used;
    return status;
}
