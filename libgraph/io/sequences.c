/* Reading the labels of runs, from SEQ or from a graph that is one path or lasso.
 *
 * In SEQ any line without a mark is a comment. But to skip a label that lacks its quotes would replay another trace
 * than was meant, so a line is skipped only if it cannot be taken for a label. */
#include "graph/simulate.h"

#include "base/intern.h"
#include "graph/text.h"
#include "io/format.h"
#include "io/reading.h"
#include "io/trace_page.h"
#include "lts/labels.h"

#include <strings.h>

#define BLANKS " \t\f\v"
#define COMMENT_MARKS "#*%;"
#define ASIDE_OPENS '\001'
#define ASIDE_CLOSES '\002'

struct reader {
    struct graph_context *context;
    const char *name;
    size_t line;
    size_t cycle_line;
    const char *tau;                   /* NULL: `i` and `tau` */
    const struct graph_network *model; /* NULL if the file is read as a graph */
    struct graph_reading *reading;     /* only then */
    struct graph_interner gates;       /* of the model's labels; empty until the first comment */
    size_t first_prose;                /* the first line that was skipped without a mark; 0 if none */
    struct graph_sequences sequences;
};

void graph_sequences_release(struct graph_sequences *sequences)
{
    graph_free(sequences->list.items);
    graph_free(sequences->steps.items);
    graph_labels_free(sequences->labels);
    *sequences = (struct graph_sequences){0};
}

static struct graph_sequence *last_sequence(const struct reader *reader)
{
    return &reader->sequences.list.items[reader->sequences.list.count - 1];
}

static enum graph_status open_sequence(struct reader *reader)
{
    return GRAPH_PUSH(reader->context, reader->sequences.list,
                      (struct graph_sequence){.first = reader->sequences.steps.count});
}

static enum graph_status add_step(struct reader *reader, uint32_t label)
{
    if (++last_sequence(reader)->count > GRAPH_MAX_TRACE_STEPS)
        return graph_fail(reader->context, GRAPH_TOO_LARGE, "%s: a trace is past the limit of %d steps", reader->name,
                          GRAPH_MAX_TRACE_STEPS);
    return GRAPH_PUSH(reader->context, reader->sequences.steps, label);
}

static enum graph_status refuse(const struct reader *reader, const char *why)
{
    return graph_fail(reader->context, GRAPH_BAD_INPUT, "%s:%zu: %s", reader->name, reader->line, why);
}

static size_t gate_length(const char *text)
{
    return strcspn(text, BLANKS "(!?");
}

static enum graph_status add_gates(struct reader *reader, const struct graph_labels *labels)
{
    for (uint32_t label = 0, number = 0; label < graph_labels_count(labels); label++) {
        const char *text = graph_labels_text(labels, label);
        GRAPH_TRY(graph_intern(reader->context, &reader->gates, text, gate_length(text), &number));
    }
    return GRAPH_OK;
}

static bool is_marked(const char *line)
{
    return strchr(COMMENT_MARKS, *line) || strncmp(line, "--", 2) == 0 || strncmp(line, "//", 2) == 0 ||
           strncmp(line, GRAPH_TITLE_MARK, strlen(GRAPH_TITLE_MARK)) == 0;
}

/* Two words at least, and nothing of a label's syntax. */
static bool is_prose(const char *line)
{
    const char *rest = line + strspn(line, GRAPH_LETTERS);
    rest += rest > line && (*rest == ':' || *rest == ',');
    return rest > line && strspn(rest, BLANKS) && strspn(rest + strspn(rest, BLANKS), GRAPH_LETTERS) &&
           !strpbrk(line, "\"!");
}

static enum graph_status skip_comment(struct reader *reader, const char *line)
{
    if (reader->model && graph_interner_count(&reader->gates) == 0) {
        GRAPH_TRY(add_gates(reader, reader->model->labels));
        for (size_t i = 0; i < reader->model->components.count; i++)
            GRAPH_TRY(add_gates(reader, reader->model->components.items[i].lts->labels));
    }

    bool is_label = graph_interner_find(&reader->gates, line, gate_length(line)) != GRAPH_NONE;
    if (!is_label && strncmp(line, "des", 3) == 0 && line[3 + strspn(line + 3, BLANKS)] == '(')
        return refuse(reader, "this is a graph, and is read as one only from a file whose name ends in .aut");
    if (is_label || !(is_marked(line) || is_prose(line)))
        return refuse(reader, "a label needs double quotes around it, and a comment starts with #");

    if (!is_marked(line) && !reader->first_prose)
        reader->first_prose = reader->line;
    return GRAPH_OK;
}

static enum graph_status read_label(struct reader *reader, char *text)
{
    char *end = strchr(text, '"');
    if (!end)
        return refuse(reader, "the label lacks its closing quote");
    if (end[1])
        return refuse(reader, "text follows the label; a line holds one label, and no search pattern");

    size_t length = (size_t)(end - text);
    *end = 0;
    if (length > GRAPH_MAX_LABEL_LENGTH)
        return refuse(reader, "the label is longer than any that a model can have");
    if (!graph_is_text(text, length))
        return refuse(reader, "the label is not in UTF-8");

    uint32_t label = GRAPH_TAU;
    if (reader->reading) {
        reader->reading->line = reader->line;
        GRAPH_TRY(graph_read_label(reader->reading, reader->sequences.labels, text, length, &label));
    } else if (reader->tau ? strcmp(text, reader->tau) != 0 : !graph_is_usual_tau(text)) {
        GRAPH_TRY(graph_label_sort_parts(reader->context, text, length));
        GRAPH_TRY(graph_labels_intern(reader->context, reader->sequences.labels, text, length, &label));
    }
    return add_step(reader, label);
}

static bool is_empty(const struct graph_sequence *sequence)
{
    return sequence->count == 0 && sequence->ending == GRAPH_ENDS_OPEN;
}

static enum graph_status open_cycle(struct reader *reader)
{
    struct graph_sequence *sequence = last_sequence(reader);
    if (sequence->ending != GRAPH_ENDS_OPEN)
        return refuse(reader, "a sequence ends in one cycle or in <deadlock>");
    sequence->ending = GRAPH_ENDS_IN_CYCLE;
    sequence->cycle = sequence->count;
    reader->cycle_line = reader->line;
    return GRAPH_OK;
}

static enum graph_status check_cycle(struct reader *reader)
{
    const struct graph_sequence *sequence = last_sequence(reader);
    if (sequence->ending != GRAPH_ENDS_IN_CYCLE || sequence->cycle < sequence->count)
        return GRAPH_OK;
    reader->line = reader->cycle_line;
    return refuse(reader, "the cycle has no step");
}

static enum graph_status read_line(struct reader *reader, char *line)
{
    if (!*line)
        return GRAPH_OK;
    if (strcasecmp(line, GRAPH_CYCLE_WORDS) == 0)
        return open_cycle(reader);
    if (!strchr("[(<\"~", *line))
        return skip_comment(reader, line);
    if (strcmp(line, "[]") == 0) {
        GRAPH_TRY(check_cycle(reader));
        return is_empty(last_sequence(reader)) ? GRAPH_OK : open_sequence(reader);
    }
    if (last_sequence(reader)->ending == GRAPH_ENDS_STUCK)
        return refuse(reader, "nothing can follow <deadlock>; a line [] starts another sequence");
    if (*line == '"')
        return read_label(reader, line + 1);
    if (strcasecmp(line, "<deadlock>") != 0)
        return refuse(reader, "a label in quotes, <deadlock> or [] belongs here; search patterns are not read");
    if (last_sequence(reader)->ending == GRAPH_ENDS_IN_CYCLE)
        return refuse(reader, "a sequence ends in one cycle or in <deadlock>");

    last_sequence(reader)->ending = GRAPH_ENDS_STUCK;
    return GRAPH_OK;
}

/* Blanks out what stands between the bytes 1 and 2, but for the ends of lines. */
static enum graph_status erase_asides(struct reader *reader, char *text)
{
    bool inside = false;
    for (size_t line = 1; *text; line += *text++ == '\n') {
        if (!inside && *text == ASIDE_OPENS)
            reader->line = line;
        bool erased = inside || *text == ASIDE_OPENS;
        inside = erased && *text != ASIDE_CLOSES;
        if (erased && *text != '\n')
            *text = ' ';
    }
    return inside ? refuse(reader, "the comment that the byte 0x01 opens has no 0x02 to close it") : GRAPH_OK;
}

static enum graph_status read_lines(struct reader *reader, char *text)
{
    GRAPH_TRY(graph_labels_new(reader->context, &reader->sequences.labels));
    GRAPH_TRY(erase_asides(reader, text));
    for (reader->line = 1; text; reader->line++)
        GRAPH_TRY(read_line(reader, graph_trim(strsep(&text, "\n"), BLANKS)));
    GRAPH_TRY(check_cycle(reader));

    if (reader->sequences.list.count > 1 && is_empty(last_sequence(reader)))
        reader->sequences.list.count--;
    reader->line = reader->first_prose ? reader->first_prose : 1;
    if ((reader->first_prose || !reader->model) && is_empty(last_sequence(reader)))
        return refuse(reader, "the file has no label in double quotes");
    if (is_empty(last_sequence(reader)))
        graph_report(reader->context, GRAPH_EVENT_WARNING, "%s: the trace is empty", reader->name);
    if (reader->first_prose)
        graph_report(reader->context, GRAPH_EVENT_WARNING,
                     "%s:%zu: this line and any like it are skipped as comments; start them with # to say so",
                     reader->name, reader->line);
    return GRAPH_OK;
}

static enum graph_status read_seq(struct reader *reader, const char *path)
{
    char *text = NULL;
    size_t length = 0;
    GRAPH_TRY(graph_read_text(reader->context, path, &text, &length));
    enum graph_status status = read_lines(reader, text);
    graph_free(text);
    return status;
}

/* `visit` gets, by state, the number of the step that leaves it. */
static enum graph_status follow_graph(struct reader *reader, const struct graph_lts *lts, uint32_t *visit)
{
    struct graph_sequence *sequence = last_sequence(reader);
    reader->sequences.labels = graph_labels_share(lts->labels);

    uint32_t state = lts->initial;
    for (; !visit[state] && lts->offsets[state] < lts->offsets[state + 1]; state = lts->targets[lts->offsets[state]]) {
        if (lts->offsets[state + 1] - lts->offsets[state] > 1)
            return graph_fail(reader->context, GRAPH_BAD_INPUT,
                              "%s: state %u has several transitions, so this is neither a path nor a lasso",
                              reader->name, state);
        GRAPH_TRY(add_step(reader, graph_lts_label(lts, lts->offsets[state])));
        visit[state] = (uint32_t)sequence->count;
    }

    if (sequence->count < lts->transition_count)
        return graph_fail(reader->context, GRAPH_BAD_INPUT,
                          "%s: the trace ends in state %u, and does not reach %zu of the transitions", reader->name,
                          state, lts->transition_count - sequence->count);
    if (visit[state]) {
        sequence->ending = GRAPH_ENDS_IN_CYCLE;
        sequence->cycle = visit[state] - 1;
    }
    return GRAPH_OK;
}

static enum graph_status read_graph(struct reader *reader, const char *path)
{
    struct graph_network *network = NULL;
    GRAPH_TRY(graph_read(reader->context, path, &(struct graph_read_options){reader->tau}, &network));

    const struct graph_lts *lts = graph_network_as_lts(network);
    uint32_t *visit = NULL;
    enum graph_status status =
        lts ? GRAPH_NEW(reader->context, visit, lts->state_count)
            : graph_fail(reader->context, GRAPH_BAD_INPUT, "%s: this is a network, and not a trace", path);
    if (status == GRAPH_OK)
        status = follow_graph(reader, lts, visit);
    graph_free(visit);
    graph_network_free(network);
    return status;
}

static const char *internal_spelling(const struct graph_read_options *options, const struct graph_network *model)
{
    if (options && options->tau)
        return options->tau;
    if (model->tau && !graph_is_usual_tau(model->tau))
        return model->tau;
    if (graph_labels_has(model->labels, "i"))
        return graph_labels_has(model->labels, "tau") ? "internal" : "tau";
    return graph_labels_has(model->labels, "tau") ? "i" : NULL;
}

static enum graph_status read_sequences(struct reader *reader, const char *path, struct graph_sequences *result)
{
    enum graph_status status = open_sequence(reader);
    if (status == GRAPH_OK)
        status = graph_has_extension(path) && !graph_is_format(path, "seq") ? read_graph(reader, path)
                                                                            : read_seq(reader, path);

    graph_interner_release(&reader->gates);
    if (status == GRAPH_OK)
        *result = reader->sequences;
    else
        graph_sequences_release(&reader->sequences);
    return status;
}

enum graph_status graph_sequences_read(struct graph_context *context, const char *path,
                                       const struct graph_read_options *options, const struct graph_network *model,
                                       struct graph_sequences *result)
{
    bool standard = strcmp(path, "-") == 0;
    struct reader reader = {context, standard ? "standard input" : path, .tau = internal_spelling(options, model),
                            .model = model};

    return read_sequences(&reader, standard ? "/dev/stdin" : path, result);
}

enum graph_status graph_sequences_parse(struct graph_reading *reading, struct graph_sequences *result)
{
    return read_sequences(&(struct reader){reading->context, reading->name, .reading = reading}, reading->name, result);
}
