/* Reading mCRL2's FSM; see fsm(5). */
#include "base/text.h"
#include "io/format.h"
#include "io/reading.h"

#define BLANKS " \t\f\v"
#define POLL_INTERVAL 4096

enum section {
    PARAMETERS,
    STATES,
    TRANSITIONS,
    INITIAL,
    FINISHED
};

struct parameter {
    size_t first; /* in `values` */
    uint32_t count;
    uint32_t variable; /* if it has values */
};

struct reader {
    struct graph_reading reading;
    struct graph_sketch sketch;
    GRAPH_VECTOR(struct parameter) parameters;
    struct graph_numbers values;
    enum section section;
    uint32_t listed; /* states */
    char *cursor;
};

#define REFUSE(reader, ...) graph_refuse(&(reader)->reading, __VA_ARGS__)

static char peek(struct reader *reader)
{
    reader->cursor += strspn(reader->cursor, BLANKS);
    return *reader->cursor;
}

static enum graph_status read_number(struct reader *reader, const char *what, uint32_t *result)
{
    char first = peek(reader);
    if (first == '[')
        return REFUSE(reader, "a distribution stands here, and probabilistic states are not supported");
    if (first < '0' || first > '9')
        return REFUSE(reader, "%s belongs here", what);

    uint64_t number = 0;
    for (; *reader->cursor >= '0' && *reader->cursor <= '9'; reader->cursor++)
        if ((number = 10 * number + (uint64_t)(*reader->cursor - '0')) > GRAPH_MAX_STATES)
            return REFUSE(reader, "the number is past the limit of %u", GRAPH_MAX_STATES);
    *result = (uint32_t)number;
    return GRAPH_OK;
}

static enum graph_status read_quoted(struct reader *reader, const char *what, char **text)
{
    char *end = peek(reader) == '"' ? strchr(reader->cursor + 1, '"') : NULL;
    if (!end)
        return REFUSE(reader, "%s in double quotes belongs here", what);
    *end = 0;
    *text = reader->cursor + 1;
    reader->cursor = end + 1;
    return GRAPH_OK;
}

static enum graph_status declare(struct reader *reader, const char *name, uint32_t *variable)
{
    struct graph_context *context = reader->reading.context;
    char *quote = strchrnul(reader->cursor, '"');
    char *sort = graph_copy_text(context, reader->cursor, (size_t)(quote - reader->cursor));
    reader->cursor = quote;
    enum graph_status status =
        sort ? graph_valuation_add_variable(context, reader->sketch.valuation, name, graph_trim(sort, BLANKS), variable)
             : GRAPH_OUT_OF_MEMORY;
    graph_free(sort);
    return status;
}

static enum graph_status read_parameter(struct reader *reader)
{
    struct graph_context *context = reader->reading.context;
    struct parameter parameter = {.first = reader->values.count};
    if (!graph_is_text(reader->cursor, strlen(reader->cursor)))
        return REFUSE(reader, "the parameter is not UTF-8 text");
    char *name = graph_trim(strsep(&reader->cursor, "("), BLANKS);
    if (!reader->cursor || !*name || strchr(name, '"'))
        return REFUSE(reader, "a parameter, as in `on(2) Bool \"false\" \"true\"`, or --- belongs here");
    GRAPH_TRY(read_number(reader, "the number of the parameter's values", &parameter.count));
    if (peek(reader) != ')')
        return REFUSE(reader, "`)` belongs after the number of the parameter's values");
    reader->cursor++;

    if (parameter.count && !reader->sketch.valuation)
        GRAPH_TRY(graph_valuation_new(context, &reader->sketch.valuation));
    if (parameter.count)
        GRAPH_TRY(declare(reader, name, &parameter.variable));
    else
        reader->cursor = strchrnul(reader->cursor, '"');

    for (uint32_t i = 0, value = GRAPH_NONE; i < parameter.count; i++, value = GRAPH_NONE) {
        char *text = NULL;
        GRAPH_TRY(read_quoted(reader, "another value of the parameter", &text));
        if (*text)
            GRAPH_TRY(graph_valuation_intern(context, reader->sketch.valuation, parameter.variable, text, strlen(text),
                                             &value));
        GRAPH_TRY(GRAPH_PUSH(context, reader->values, value));
    }
    return GRAPH_PUSH(context, reader->parameters, parameter);
}

static enum graph_status read_values(struct reader *reader)
{
    for (size_t i = 0; i < reader->parameters.count; i++) {
        const struct parameter *parameter = &reader->parameters.items[i];
        uint32_t index = 0;
        GRAPH_TRY(read_number(reader, "the index of a value for each parameter", &index));
        if (parameter->count == 0)
            continue;
        if (index >= parameter->count)
            return REFUSE(reader, "`%s` has %u values, which count from 0, and none has the index %u",
                          graph_valuation_name(reader->sketch.valuation, parameter->variable), parameter->count, index);
        GRAPH_TRY(graph_valuation_set(reader->reading.context, reader->sketch.valuation, reader->listed,
                                      parameter->variable, reader->values.items[parameter->first + index]));
    }
    reader->sketch.state_count = ++reader->listed;
    return GRAPH_OK;
}

static enum graph_status read_state(struct reader *reader, uint32_t *state)
{
    uint32_t number = 0;
    GRAPH_TRY(read_number(reader, "the number of a state", &number));
    if (number == 0)
        return REFUSE(reader, "states count from 1");
    if (reader->listed && number > reader->listed)
        return REFUSE(reader, "state %u is past the %u that the file lists", number, reader->listed);
    if (number > reader->sketch.state_count)
        reader->sketch.state_count = number;
    *state = number - 1;
    return GRAPH_OK;
}

static enum graph_status read_transition(struct reader *reader)
{
    struct graph_transition transition = {0};
    char *text = NULL;
    GRAPH_TRY(read_state(reader, &transition.source));
    GRAPH_TRY(read_state(reader, &transition.target));
    GRAPH_TRY(read_quoted(reader, "a label", &text));
    GRAPH_TRY(graph_read_label(&reader->reading, reader->sketch.labels, text, strlen(text), &transition.label));
    return GRAPH_PUSH(reader->reading.context, reader->sketch.transitions, transition);
}

static enum graph_status read_line(struct reader *reader)
{
    if (strcmp(reader->cursor, "---") == 0 && reader->section < INITIAL) {
        reader->section++;
        return GRAPH_OK;
    }

    if (reader->section == PARAMETERS) {
        GRAPH_TRY(read_parameter(reader));
    } else if (reader->section == STATES) {
        GRAPH_TRY(read_values(reader));
    } else if (reader->section == TRANSITIONS) {
        GRAPH_TRY(read_transition(reader));
    } else if (reader->section == INITIAL) {
        GRAPH_TRY(read_state(reader, &reader->sketch.initial));
        reader->section = FINISHED;
    }
    return peek(reader) ? REFUSE(reader, "nothing more belongs here, but there is `%.40s`", reader->cursor) : GRAPH_OK;
}

static enum graph_status read_lines(struct reader *reader, char *text)
{
    GRAPH_TRY(graph_labels_new(reader->reading.context, &reader->sketch.labels));
    do {
        if (reader->reading.line++ % POLL_INTERVAL == 0)
            GRAPH_TRY(graph_poll(reader->reading.context, "transitions read", reader->sketch.transitions.count));
        reader->cursor = graph_trim(strsep(&text, "\n"), BLANKS);
        if (*reader->cursor)
            GRAPH_TRY(read_line(reader));
    } while (text && *text);

    if (reader->section < TRANSITIONS)
        return REFUSE(reader, "the file ends before the second ---, which starts the transitions");
    return reader->section == INITIAL ? REFUSE(reader, "the file ends where the initial state belongs") : GRAPH_OK;
}

enum graph_status graph_fsm_read(struct graph_context *context, const char *path,
                                 const struct graph_read_options *options, struct graph_network **result)
{
    struct reader reader = {.reading = {context, path, .tau = options->tau}, .sketch.state_count = 1};
    size_t size = 0;
    char *contents = NULL;
    GRAPH_TRY(graph_read_text(context, path, &contents, &size));

    enum graph_status status = read_lines(&reader, contents);
    graph_free(contents);
    if (status == GRAPH_OK)
        status = graph_sketch_to_network(&reader.reading, &reader.sketch, result);
    graph_sketch_release(&reader.sketch);
    graph_free(reader.parameters.items);
    graph_free(reader.values.items);
    return status;
}
