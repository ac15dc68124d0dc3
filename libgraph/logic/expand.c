/* The clauses of a heading are nested loops and tests. They are read anew on each round, since one may depend on the
 * parameters before it. */
#include "logic/outline.h"
#include "logic/parameters.h"
#include "logic/properties.h"
#include "logic/statement.h"

#include <stdlib.h>
#include <string.h>

#define MAX_INSTANCES 10000
#define MAX_ROUNDS 1000000

struct expander {
    struct graph_context *context;
    const struct graph_labels *labels;
    const struct graph_property *property;
    struct graph_properties *instances;
    struct graph_bindings bindings;
    struct graph_text text;
    size_t depth;
    size_t rounds;
    size_t count;
};

static enum graph_status fail_at(const struct expander *expander, const char *place, const char *complaint)
{
    return graph_fail_at(&expander->bindings.scanner, GRAPH_BAD_INPUT, place, "%s", complaint);
}

static enum graph_status check_limit(const struct expander *expander, size_t count, int limit, const char *what)
{
    if (count <= (size_t)limit)
        return GRAPH_OK;
    return graph_fail_at(&expander->bindings.scanner, GRAPH_TOO_LARGE, expander->property->template->clauses,
                         "a property has at most %d %s", limit, what);
}

/* With `in_place`, the instance comes after all that precedes it in its file, so that a message has the right line. */
static enum graph_status parse_instance(struct expander *expander, bool in_place, struct graph_property *instance)
{
    const struct graph_template *template = expander->property->template;
    size_t offset = in_place ? (size_t)(template->start - template->origin->text) : 0;
    expander->text.count = 0;
    GRAPH_TRY(graph_text_append(expander->context, &expander->text, template->origin->text, offset));
    GRAPH_TRY(graph_substitute(&expander->bindings, template, &expander->text));

    struct graph_setting setting = template->setting;
    struct graph_scanner scanner = expander->bindings.scanner;
    setting.labels = expander->labels;
    setting.by_lines = false;
    scanner.text = expander->text.items;
    scanner.is_excerpt = !in_place;
    graph_scan_from(&scanner, scanner.text + offset);
    GRAPH_TRY(graph_parse_statement(&scanner, &setting, instance));
    if (scanner.token.kind == TOKEN_END)
        return GRAPH_OK;

    graph_formula_free(instance->formula);
    instance->formula = NULL;
    return graph_fail_expected(&scanner, "an operator, or the end of the formula");
}

static enum graph_status name_instance(struct expander *expander, struct graph_property *instance)
{
    const struct graph_bindings *bindings = &expander->bindings;
    struct graph_text *name = &expander->text;
    name->count = 0;
    for (size_t i = 0; i < bindings->count; i++) {
        const struct graph_parameter *parameter = &bindings->items[i];
        if (!parameter->used)
            return fail_at(expander, parameter->name.text,
                           "this parameter is never used; inside quotes it needs braces, as in \"put !{d}\"");
        GRAPH_TRY(graph_text_append(expander->context, name, i ? "," : "(", 1));
        GRAPH_TRY(graph_text_append(expander->context, name, parameter->value.text, parameter->value.length));
    }
    GRAPH_TRY(graph_text_append(expander->context, name, ")", bindings->count > 0));
    instance->name = graph_format(expander->context, "%s%s", expander->property->name, name->items);
    return instance->name ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

static enum graph_status fill_instance(struct expander *expander, struct graph_property *instance)
{
    struct graph_context *context = expander->context;
    const struct graph_property *property = expander->property;
    enum graph_status status = parse_instance(expander, false, instance);
    if (status == GRAPH_BAD_INPUT || status == GRAPH_TOO_LARGE)
        status = parse_instance(expander, true, instance);
    GRAPH_TRY(status);

    graph_formula_trim(context, instance->formula);
    instance->traces = instance->logic == GRAPH_LOGIC_LTL ? property->template->traces : GRAPH_TRACES_DEFAULT;
    instance->text = graph_copy_string(context, expander->text.items);
    instance->place = graph_copy_string(context, property->place);
    instance->stem = property->stem ? graph_copy_string(context, property->stem) : NULL;
    if (!instance->text || !instance->place || (property->stem && !instance->stem))
        return GRAPH_OUT_OF_MEMORY;
    return name_instance(expander, instance);
}

static enum graph_status add_instance(struct expander *expander)
{
    struct graph_properties *instances = expander->instances;
    GRAPH_TRY(check_limit(expander, ++expander->count, MAX_INSTANCES, "instances"));
    struct graph_property instance = {.expected = expander->property->expected,
                                      .is_forgiven = expander->property->is_forgiven};
    GRAPH_TRY(GRAPH_PUSH(expander->context, *instances, instance));
    return fill_instance(expander, &instances->items[instances->count - 1]);
}

static enum graph_status run_clause(struct expander *expander, const char *place);

/* Goes on from the end of a clause. */
static enum graph_status run_rest(struct expander *expander, const char *place)
{
    place = graph_after_blanks(place);
    if (*place == ')')
        return add_instance(expander);
    if (*place != ',')
        return fail_at(expander, place, "expected `,` or `)`");
    return run_clause(expander, graph_after_blanks(place + 1));
}

static enum graph_status run_with(struct expander *expander, struct graph_span value, const char *rest)
{
    GRAPH_TRY(check_limit(expander, ++expander->rounds, MAX_ROUNDS, "combinations of values to try"));
    GRAPH_TRY(graph_poll(expander->context, NULL, 0));
    expander->bindings.items[expander->bindings.count - 1].value = value;
    return run_rest(expander, rest);
}

/* Reads a sum, or a text in double quotes without a backslash. It cannot name the parameter that is being bound. */
static enum graph_status read_value(struct expander *expander, bool binding, const char **place,
                                    struct graph_value *value)
{
    const char *start = *place = graph_after_blanks(*place);
    const char *end = *start == '"' ? graph_quoted_end(start) : NULL;
    if (end && memchr(start, '\\', (size_t)(end - start)))
        return fail_at(expander, start, "a value in a heading cannot hold a backslash");
    if (end) {
        *value = (struct graph_value){.text = {start + 1, (size_t)(end - start - 2)}, .kind = VALUE_DATA};
        *place = graph_after_blanks(end);
        return GRAPH_OK;
    }

    expander->bindings.count -= binding;
    enum graph_status status = graph_evaluate(&expander->bindings, place, value);
    expander->bindings.count += binding;
    *place = graph_after_blanks(*place);
    return status;
}

static enum graph_status run_condition(struct expander *expander, const char *place)
{
    static const struct comparison {
        const char *text;
        bool holds[3]; /* if the left is less, equal, greater */
    } comparisons[] = {{"==", {0, 1, 0}}, {"!=", {1, 0, 1}}, {"<=", {1, 1, 0}}, {">=", {0, 1, 1}},
                       {"=", {0, 1, 0}},  {"<", {1, 0, 0}},  {">", {0, 0, 1}},  {NULL, {0}}};
    struct graph_value left;
    struct graph_value right;
    GRAPH_TRY(read_value(expander, false, &place, &left));

    const char *sign = place;
    const struct comparison *comparison = comparisons;
    while (comparison->text && strncmp(sign, comparison->text, strlen(comparison->text)) != 0)
        comparison++;
    if (!comparison->text)
        return fail_at(expander, sign, "expected one of == != < <= > >=");
    place += strlen(comparison->text);
    GRAPH_TRY(read_value(expander, false, &place, &right));

    int order = !graph_spans_equal(left.text, right.text);
    if (left.is_number && right.is_number)
        order = (left.number > right.number) - (left.number < right.number);
    else if (comparison->holds[0] != comparison->holds[2])
        return fail_at(expander, sign, "only numbers have an order");
    return comparison->holds[order + 1] ? run_rest(expander, place) : GRAPH_OK;
}

static enum graph_status run_range(struct expander *expander, const char *place)
{
    const char *start = place;
    struct graph_value first;
    struct graph_value last;
    GRAPH_TRY(read_value(expander, true, &place, &first));
    if (strncmp(place, "..", 2) != 0)
        return fail_at(expander, place, "expected `..`; a list stands in braces");
    place += 2;
    GRAPH_TRY(read_value(expander, true, &place, &last));
    if (!first.is_number || !last.is_number)
        return fail_at(expander, start, "a range runs from a number to a number");

    for (int64_t number = first.number; number <= last.number; number++) {
        struct graph_value value;
        graph_set_number(&value, number);
        GRAPH_TRY(run_with(expander, value.text, place));
    }
    return GRAPH_OK;
}

/* The end of the last piece before a comma or closing bracket that is not nested. */
static const char *item_end(const char *start)
{
    const char *end = start;
    size_t depth = 0;
    for (struct graph_outline outline = {.end = start}; graph_outline_next(&outline) && *outline.start != '\n';) {
        if (depth == 0 && strchr(",)}", *outline.start))
            break;
        depth += strchr("({[", *outline.start) != NULL;
        depth -= depth > 0 && strchr(")}]", *outline.start);
        end = outline.piece == PIECE_BLANK ? end : outline.end;
    }
    return end;
}

static enum graph_status run_list(struct expander *expander, const char *place)
{
    const char *rest = item_end(place);
    struct graph_parameter *parameter = &expander->bindings.items[expander->bindings.count - 1];
    do {
        const char *start = graph_after_blanks(place + 1);
        const char *word = graph_word_end(start);
        struct graph_value value = {.text = {start, (size_t)(item_end(start) - start)}, .kind = VALUE_TYPED};
        place = graph_after_blanks(start + value.text.length);
        bool is_typed = word > start && *start > '9' && (word == start + value.text.length || *word == '(');
        if (!is_typed || graph_find_parameter(&expander->bindings, start)) {
            place = start;
            GRAPH_TRY(read_value(expander, true, &place, &value));
        }
        if (*place != ',' && place != rest - 1)
            return fail_at(expander, place, "expected `,` or `}`");

        parameter->kind = value.kind;
        GRAPH_TRY(run_with(expander, value.text, rest));
    } while (*place == ',');
    return GRAPH_OK;
}

static int compare_texts(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static enum graph_status run_labels(struct expander *expander, const char *place)
{
    const char *rest = item_end(place);
    struct graph_interner values = {0};
    const char **texts = NULL;
    enum graph_status status = graph_match_domain(&expander->bindings, place, rest, expander->labels, &values);
    uint32_t count = graph_interner_count(&values);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(expander->context, texts, count);
    if (status == GRAPH_OK) {
        for (uint32_t i = 0; i < count; i++)
            texts[i] = graph_interner_key(&values, i);
        qsort((void *)texts, count, sizeof *texts, compare_texts);
    }

    for (uint32_t i = 0; status == GRAPH_OK && i < count; i++)
        status = run_with(expander, graph_span_of(texts[i]), rest);
    graph_free((void *)texts);
    graph_interner_release(&values);
    return status;
}

static enum graph_status run_loop(struct expander *expander, struct graph_span name, const char *domain)
{
    struct graph_bindings *bindings = &expander->bindings;
    if (*name.text <= '9' || (*name.text == '_' && name.length == 1) || graph_find_parameter(bindings, name.text))
        return fail_at(expander, name.text, "a parameter needs a name of its own");

    bool is_range = *domain == '-' || (*domain >= '0' && *domain <= '9') || graph_find_parameter(bindings, domain);
    bindings->items[bindings->count++] = (struct graph_parameter){.name = name, .kind = VALUE_DATA};
    enum graph_status status = is_range         ? run_range(expander, domain)
                               : *domain == '{' ? run_list(expander, domain)
                                                : run_labels(expander, domain);
    bindings->count--;
    return status;
}

static enum graph_status run_clause(struct expander *expander, const char *place)
{
    struct graph_span name = {place, (size_t)(graph_word_end(place) - place)};
    const char *word = graph_after_blanks(place + name.length);
    bool is_loop = name.length > 0 && strncmp(word, "in", 2) == 0 && graph_word_end(word) == word + 2;
    if (!is_loop && expander->depth == 0)
        return fail_at(expander, place, "expected a parameter and its values, as in `i in 1..4`");

    GRAPH_TRY(check_limit(expander, ++expander->depth, GRAPH_MAX_CLAUSES, "parameters and conditions"));
    enum graph_status status =
        is_loop ? run_loop(expander, name, graph_after_blanks(word + 2)) : run_condition(expander, place);
    expander->depth--;
    return status;
}

static enum graph_status expand(struct graph_context *context, const struct graph_labels *labels,
                                const struct graph_property *property, struct graph_properties *instances)
{
    const struct graph_template *template = property->template;
    struct expander expander = {.context = context, .labels = labels, .property = property, .instances = instances};
    expander.bindings.scanner = template->setting.top;
    expander.bindings.scanner.context = context;

    size_t count = instances->count;
    const char *clauses = template->clauses;
    enum graph_status status =
        clauses ? run_clause(&expander, graph_after_blanks(clauses + 1)) : add_instance(&expander);
    if (status == GRAPH_OK && expander.count == 0)
        status = fail_at(&expander, clauses,
                         "no values or labels of the model fit these parameters, so nothing would be checked");
    graph_free(expander.text.items);
    if (!property->is_forgiven || !graph_is_forgivable(status))
        return status;

    graph_properties_truncate(instances, count);
    struct graph_property wrong = {.name = graph_copy_string(context, property->name),
                                   .place = graph_copy_string(context, property->place),
                                   .text = graph_copy_string(context, property->text)};
    return graph_append_fault(context, wrong, instances);
}

/* Moves the instances into the batch, each in the place of its template. `ends` has their count after each property. */
static void splice(struct graph_properties *properties, struct graph_properties *instances, const size_t *ends,
                   size_t total)
{
    size_t index = properties->count;
    for (properties->count = total; index-- > 0;) {
        struct graph_property property = properties->items[index];
        if (!property.template) {
            properties->items[--total] = property;
            continue;
        }
        while (instances->count > (index ? ends[index - 1] : 0))
            properties->items[--total] = instances->items[--instances->count];
        graph_property_release(&property);
    }
}

enum graph_status graph_expand_over(struct graph_context *context, const struct graph_labels *labels,
                                    struct graph_properties *properties)
{
    struct graph_properties instances = {0};
    size_t *ends = NULL;
    size_t kept = 0;
    enum graph_status status = GRAPH_NEW(context, ends, properties->count);
    for (size_t i = 0; status == GRAPH_OK && i < properties->count; i++) {
        if (properties->items[i].template)
            status = expand(context, labels, &properties->items[i], &instances);
        else
            kept++;
        ends[i] = instances.count;
    }

    if (status == GRAPH_OK)
        status = graph_properties_settle_names(context, &instances, false);
    if (status == GRAPH_OK)
        status = GRAPH_RESERVE(context, *properties, kept + instances.count);
    if (status == GRAPH_OK)
        splice(properties, &instances, ends, kept + instances.count);
    graph_properties_release(&instances);
    graph_free(ends);
    return status;
}
