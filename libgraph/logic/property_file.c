/* Reading property files and inline properties: see hone-properties(5). */
#include "graph/text.h"
#include "logic/outline.h"
#include "logic/parameters.h"
#include "logic/properties.h"
#include "logic/statement.h"

#include <string.h>
#include <strings.h>

struct reader {
    struct graph_origin *origin;
    struct graph_scanner scanner;
    struct graph_property_options options;
    struct graph_setting setting;
    const char *stem; /* NULL for an inline property */
    size_t stem_length;
};

static enum graph_status read_expectation(struct graph_scanner *scanner, enum graph_verdict *expected)
{
    if (!graph_scanner_at(scanner, "expect"))
        return GRAPH_OK;

    graph_scan(scanner);
    if (!graph_scanner_at(scanner, "true") && !graph_scanner_at(scanner, "false"))
        return graph_fail_expected(scanner, "true or false");
    *expected = graph_scanner_at(scanner, "true") ? GRAPH_TRUE : GRAPH_FALSE;
    graph_scan(scanner);
    return GRAPH_OK;
}

/* Reads a formula, or just finds its end if it has to wait for the model. `start` is where the property began. */
static enum graph_status read_formula(struct reader *reader, const char *start, struct graph_property *property)
{
    struct graph_scanner *scanner = &reader->scanner;
    const char *text = scanner->token.start;
    const char *clauses =
        scanner->previous_end > start ? memchr(start, '(', (size_t)(scanner->previous_end - start)) : NULL;
    enum graph_traces traces = reader->options.traces ? reader->options.traces : GRAPH_TRACES_MAXIMAL;

    reader->setting.lacks_labels = false;
    if (!clauses)
        GRAPH_TRY(graph_parse_statement(scanner, &reader->setting, property));
    else if (scanner->token.kind == TOKEN_END || (scanner->token.kind == TOKEN_NAME && !graph_marker(scanner)))
        return graph_fail_expected(scanner, "a formula");
    else
        graph_scan_from(scanner, graph_formula_end(text, false));

    if (property->logic == GRAPH_LOGIC_LTL)
        property->traces = traces;
    if (!clauses && !reader->setting.lacks_labels)
        return GRAPH_OK;

    graph_formula_free(property->formula);
    property->formula = NULL;
    GRAPH_TRY(GRAPH_NEW(scanner->context, property->template, 1));
    *property->template =
        (struct graph_template){reader->origin, reader->setting, traces, clauses, text, scanner->previous_end};
    reader->origin->references++;
    return GRAPH_OK;
}

/* Sets the place, text and stem of a property from `start` to the present token. Its formula begins at `text`. */
static enum graph_status describe(struct reader *reader, const char *start, const char *text,
                                  struct graph_property *property)
{
    struct graph_scanner *scanner = &reader->scanner;
    struct graph_context *context = scanner->context;
    property->place = graph_format(context, "%s:%zu", scanner->file, graph_line_at(scanner, start));
    property->text = graph_copy_text(context, text, (size_t)(scanner->previous_end - text));
    property->stem = reader->stem ? graph_copy_text(context, reader->stem, reader->stem_length) : NULL;
    if (!property->name || !property->place || !property->text || (reader->stem && !property->stem))
        return GRAPH_OUT_OF_MEMORY;
    return GRAPH_OK;
}

/* Reads a formula and its expectation. `start` is where the property began. */
static enum graph_status read_body(struct reader *reader, const char *start, struct graph_property *property)
{
    struct graph_scanner *scanner = &reader->scanner;
    const char *text = scanner->token.start;
    GRAPH_TRY(read_formula(reader, start, property));
    GRAPH_TRY(describe(reader, start, text, property));
    GRAPH_TRY(read_expectation(scanner, &property->expected));
    if (scanner->token.kind != TOKEN_END && !(reader->stem && scanner->token.starts_line))
        return graph_fail_expected(scanner, "an operator, or the end of the formula");
    return GRAPH_OK;
}

/* Takes `name`, which is NULL if there was no memory for it. */
static enum graph_status append_property(struct reader *reader, const char *start, char *name,
                                         struct graph_properties *properties)
{
    struct graph_property property = {.is_forgiven = reader->options.forgives};
    property.name = name;
    enum graph_status status = read_body(reader, start, &property);
    if (status == GRAPH_OK && property.formula)
        graph_formula_trim(reader->scanner.context, property.formula);
    if (status == GRAPH_OK)
        status = GRAPH_PUSH(reader->scanner.context, *properties, property);
    if (status != GRAPH_OK)
        graph_property_release(&property);
    return status;
}

/* TOKEN_NAME, TOKEN_NUMBER, or TOKEN_END for no heading. */
static enum graph_token_kind heading_kind(const struct graph_token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER ? token->kind : TOKEN_END;
}

static char *read_heading(struct graph_scanner *scanner, size_t ordinal)
{
    if (heading_kind(&scanner->token) == TOKEN_END)
        return graph_format(scanner->context, "%zu", ordinal);

    const char *name = scanner->token.start + strspn(scanner->token.start, "# \t");
    graph_scan(scanner);
    return graph_copy_text(scanner->context, name, strcspn(name, "(: \t"));
}

/* Reads the definitions or assumptions that serve all the properties. */
static enum graph_status read_top(struct reader *reader)
{
    struct graph_scanner *scanner = &reader->scanner;
    struct graph_setting *setting = &reader->setting;
    *setting = (struct graph_setting){.logic = reader->options.logic, .top = *scanner};

    const char *end = graph_definitions_end(scanner->token.start);
    if (end > scanner->token.start) {
        setting->definitions_end = end;
        graph_scan_from(scanner, end);
        return GRAPH_OK;
    }

    setting->assumes = reader->stem && graph_scanner_at(scanner, "assuming");
    if (!setting->assumes)
        return GRAPH_OK;

    struct graph_maker maker;
    if (graph_maker_init(scanner->context, &maker) == GRAPH_OK)
        graph_parse_fairness(scanner, setting, &maker);
    graph_maker_release(&maker);
    if (maker.status == GRAPH_OK && scanner->token.kind != TOKEN_END && !scanner->token.starts_line)
        return graph_fail_expected(scanner, "a comma, or the end of the line");
    return maker.status;
}

/* All the properties of a file are headed alike, so a forgotten operator cannot split a named one in two. */
static enum graph_status read_next(struct reader *reader, enum graph_token_kind heading, size_t ordinal,
                                   struct graph_properties *properties)
{
    struct graph_scanner *scanner = &reader->scanner;
    const char *start = scanner->token.start;
    if (heading_kind(&scanner->token) == heading)
        return append_property(reader, start, read_heading(scanner, ordinal), properties);

    if (heading == TOKEN_END)
        graph_point_at(scanner, start, "this property has a heading, but the first one of the file has none");
    else
        graph_point_at(scanner, start, "expected %s", reader->setting.heading);
    return GRAPH_BAD_INPUT;
}

/* Goes from the start of a property that could not be read to the next heading. */
static enum graph_status pass_over(struct reader *reader, size_t ordinal, struct graph_properties *properties)
{
    struct graph_scanner *scanner = &reader->scanner;
    const char *start = scanner->token.start;
    struct graph_property property = {.name = read_heading(scanner, ordinal)};
    const char *text = scanner->token.start;
    if (heading_kind(&scanner->token) != TOKEN_END && graph_marker(scanner) == GRAPH_LOGIC_AUTO)
        text = scanner->previous_end;
    graph_scan_from(scanner, graph_section_end(text));

    enum graph_status status = describe(reader, start, text, &property);
    if (status == GRAPH_OK)
        return graph_append_fault(scanner->context, property, properties);
    graph_property_release(&property);
    return status;
}

/* Without headings, nothing tells where a wrong formula ends, or that it is no part of the one before. */
static enum graph_status read_properties(struct reader *reader, struct graph_properties *properties)
{
    static const char *const headings[] = {
        [TOKEN_NAME] = "an operator, or the next property's `name:`",
        [TOKEN_NUMBER] = "an operator, or the next property's `#number:`",
    };
    struct graph_scanner *scanner = &reader->scanner;
    GRAPH_TRY(read_top(reader));
    enum graph_token_kind heading = heading_kind(&scanner->token);
    reader->setting.heading = headings[heading];
    reader->setting.by_lines = heading == TOKEN_END;
    if (scanner->token.kind == TOKEN_END)
        return graph_fail(scanner->context, GRAPH_BAD_INPUT, "%s:1: the file holds no property", scanner->file);
    if (heading == TOKEN_NUMBER && reader->options.traces == GRAPH_TRACES_DEFAULT)
        reader->options.traces = GRAPH_TRACES_INFINITE;

    for (size_t ordinal = 1; scanner->token.kind != TOKEN_END; ordinal++) {
        GRAPH_TRY(graph_poll(scanner->context, NULL, 0));
        const struct graph_scanner first = *scanner;
        enum graph_status status = read_next(reader, heading, ordinal, properties);
        if (reader->options.forgives && heading != TOKEN_END && graph_is_forgivable(status)) {
            *scanner = first;
            status = pass_over(reader, ordinal, properties);
        }
        GRAPH_TRY(status);
    }
    return GRAPH_OK;
}

/* Takes `text`, which is NULL if there was no memory for it. Even after a failure, the origin is to be freed. */
static enum graph_status start_reader(struct graph_context *context, const char *file, char *text,
                                      const struct graph_property_options *options, struct reader *reader)
{
    *reader = (struct reader){0};
    if (options)
        reader->options = *options;
    if (!text || GRAPH_NEW(context, reader->origin, 1) != GRAPH_OK) {
        graph_free(text);
        return GRAPH_OUT_OF_MEMORY;
    }

    *reader->origin = (struct graph_origin){1, graph_copy_string(context, file), text};
    reader->scanner = (struct graph_scanner){.context = context, .file = reader->origin->file, .text = text};
    graph_scan_from(&reader->scanner, text);
    return reader->origin->file ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

/* A file in the syntax of another toolset. */
static enum graph_status read_whole(struct reader *reader, size_t length, struct graph_properties *properties)
{
    struct graph_context *context = reader->scanner.context;
    const char *text = reader->scanner.text;
    struct graph_formula_text source = {reader->scanner.file, text, text, text + length};
    struct graph_property property = {.logic = reader->options.logic, .is_forgiven = reader->options.forgives};
    GRAPH_TRY(graph_parse_dialect(context, property.logic, &source, &property.formula));

    while (length > 0 && strchr(" \t\n", text[length - 1]))
        length--;
    size_t blanks = strspn(text, " \t\n");
    property.name = graph_copy_text(context, reader->stem, reader->stem_length);
    property.place = graph_format(context, "%s:1", source.file);
    property.text = graph_copy_text(context, text + blanks, length - blanks);
    enum graph_status status = GRAPH_OUT_OF_MEMORY;
    if (property.name && property.place && property.text)
        status = GRAPH_PUSH(context, *properties, property);
    if (status != GRAPH_OK)
        graph_property_release(&property);
    return status;
}

/* Takes the stem from the path, and gives the logic of its extension. */
static enum graph_logic apply_path(struct reader *reader, const char *path)
{
    reader->stem = basename(path);
    const char *dot = strrchr(reader->stem, '.');
    reader->stem_length = dot && dot > reader->stem ? (size_t)(dot - reader->stem) : strlen(reader->stem);
    for (enum graph_logic logic = GRAPH_LOGIC_CTL; dot && graph_logic_names[logic]; logic++)
        if (strcasecmp(dot + 1, graph_logic_names[logic]) == 0)
            return logic;
    return GRAPH_LOGIC_AUTO;
}

static enum graph_status read_file(struct graph_context *context, const char *path,
                                   const struct graph_property_options *options, struct graph_properties *properties)
{
    size_t count = properties->count;
    char *text = NULL;
    size_t length = 0;
    GRAPH_TRY(graph_read_text(context, strcmp(path, "-") == 0 ? "/dev/stdin" : path, &text, &length));

    struct reader reader;
    enum graph_status status = start_reader(context, path, text, options, &reader);
    enum graph_logic extension = apply_path(&reader, path);
    if (reader.options.logic == GRAPH_LOGIC_AUTO)
        reader.options.logic = extension;

    bool is_whole = extension >= GRAPH_LOGIC_MCL && reader.options.logic >= GRAPH_LOGIC_MCL;
    if (status == GRAPH_OK)
        status = is_whole ? read_whole(&reader, length, properties) : read_properties(&reader, properties);
    if (status != GRAPH_OK)
        graph_properties_truncate(properties, count);
    graph_origin_free(reader.origin);
    return status;
}

enum graph_status graph_properties_read(struct graph_context *context, const char *path,
                                        const struct graph_property_options *options,
                                        struct graph_properties *properties)
{
    enum graph_status status = read_file(context, path, options, properties);
    if (!options || !options->forgives || !graph_is_forgivable(status))
        return status;

    struct graph_property file = {.name = graph_copy_string(context, basename(path)),
                                  .place = graph_copy_string(context, path)};
    return graph_append_fault(context, file, properties);
}

static enum graph_status read_inline(struct reader *reader, const char *name, struct graph_properties *properties)
{
    struct graph_scanner *scanner = &reader->scanner;
    GRAPH_TRY(read_top(reader));
    /* With nothing after them, the definitions are the formula: a library may be one. */
    if (reader->setting.definitions_end && (scanner->token.kind == TOKEN_END || graph_scanner_at(scanner, "expect"))) {
        *scanner = reader->setting.top;
        reader->setting = (struct graph_setting){.logic = GRAPH_LOGIC_MCL, .top = *scanner};
    }

    const char *start = scanner->token.start;
    if (heading_kind(&scanner->token) == TOKEN_END || graph_marker(scanner) != GRAPH_LOGIC_AUTO)
        return append_property(reader, start, graph_copy_string(scanner->context, name), properties);
    if (scanner->token.kind == TOKEN_NAME)
        return append_property(reader, start, read_heading(scanner, 0), properties);

    return graph_fail_at(scanner, GRAPH_BAD_INPUT, start, "only a property in a file has a number");
}

enum graph_status graph_properties_parse(struct graph_context *context, const char *name, const char *text,
                                         const struct graph_property_options *options,
                                         struct graph_properties *properties)
{
    struct reader reader;
    enum graph_status status = start_reader(context, "formula", graph_copy_string(context, text), options, &reader);
    if (status == GRAPH_OK)
        status = read_inline(&reader, name, properties);
    graph_origin_free(reader.origin);
    if (!reader.options.forgives || !graph_is_forgivable(status))
        return status;

    struct graph_property wrong = {.name = graph_copy_string(context, name),
                                   .place = graph_format(context, "formula:1"),
                                   .text = graph_copy_string(context, text)};
    return graph_append_fault(context, wrong, properties);
}
