#include "report.h"

#include "escape.h"
#include "report_json.h"
#include "signals.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAVING_SECONDS 20
#define PRINTING_SECONDS 1

static const char *const extensions[REPORT_FORMAT_COUNT] = {".txt", ".csv", ".json", ".xml", ".html"};

/* REPORT_FORMAT_COUNT if there is none. */
static enum report_format format_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    enum report_format format = 0;
    while (format < REPORT_FORMAT_COUNT && !(extension && strcasecmp(extension, extensions[format]) == 0))
        format++;
    return format;
}

static enum graph_status check_files(const struct tool *tool, const struct input_files *inputs, bool *formats)
{
    const struct texts *paths = &tool->request.texts[WORD_REPORT];
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        enum report_format format = format_of(path);
        if (format == REPORT_FORMAT_COUNT)
            return graph_fail(tool->context, GRAPH_BAD_INPUT,
                              "%s: the name of a report ends in .txt, .csv, .json, .xml or .html", path);
        if (input_files_have(tool, inputs, path))
            return graph_fail(tool->context, GRAPH_BAD_INPUT,
                              "%s is an input, which the report would replace; choose another name", path);
        formats[format] = true;

        /* Opening a pipe would end the input of its reader. */
        struct stat file;
        if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))
            continue;
        struct graph_output *trial = NULL;
        GRAPH_TRY(graph_output_open(tool->context, path, &trial));
        (void)!graph_output_close(trial, GRAPH_CANCELLED);
    }
    return GRAPH_OK;
}

enum graph_status report_find_needs(const struct tool *tool, const struct input_files *inputs,
                                    struct report_needs *needs)
{
    const struct request *request = &tool->request;
    bool formats[REPORT_FORMAT_COUNT] = {false};
    GRAPH_TRY(check_files(tool, inputs, formats));
    if (request->report != REPORT_TEXT)
        formats[request->report] = true;

    needs->pictures = formats[REPORT_JSON] || formats[REPORT_HTML];
    needs->traces = needs->pictures || formats[REPORT_JUNIT] || formats[REPORT_TEXT];
    if (request->report == REPORT_CSV && request->show > SHOW_NONE && !needs->traces)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "CSV has no room for traces; save them with --evidence");
    needs->traces &= request->show != SHOW_NONE;
    return GRAPH_OK;
}

/* What lies behind a stream. It keeps its first failure. */
struct sink {
    struct graph_output *output;
    enum graph_status status;
};

static ssize_t write_to_sink(void *data, const char *bytes, size_t size)
{
    struct sink *sink = data;
    if (sink->status == GRAPH_OK)
        sink->status = graph_output_write(sink->output, bytes, size);
    return (ssize_t)size;
}

static void print_results(FILE *stream, const void *results, enum report_format format, enum report_show show)
{
    if (format == REPORT_TEXT)
        text_write(stream, results, show);
    else if (format == REPORT_CSV)
        csv_write(stream, results);
    else if (format == REPORT_JSON)
        results_write_json(stream, results);
    else
        junit_write(stream, results);
}

static enum graph_status draw_results(const void *results, struct graph_output *output)
{
    return page_write(results, output);
}

struct document results_document(const struct results *results)
{
    return (struct document){results, print_results, draw_results};
}

static enum graph_status write_report(struct graph_context *context, struct document document,
                                      enum report_format format, enum report_show show, struct graph_output *output)
{
    if (format == REPORT_HTML)
        return document.draw(document.subject, output);

    struct sink sink = {output, GRAPH_OK};
    FILE *stream = fopencookie(&sink, "w", (cookie_io_functions_t){.write = write_to_sink});
    if (!stream)
        return graph_fail(context, GRAPH_OUT_OF_MEMORY, "%s: %s", graph_output_name(output), strerror(errno));

    document.print(stream, document.subject, format, show);
    (void)fclose(stream);
    return sink.status;
}

/* In a context of its own, which no interrupt cancels. */
static bool deliver(const struct tool *tool, struct document document, enum report_format format, enum report_show show,
                    const char *path)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = 1});
    if (!context) {
        perror(tool->syntax->name);
        return false;
    }

    struct graph_output *output = NULL;
    enum graph_status status = graph_output_open(context, path, &output);
    if (status == GRAPH_OK)
        status = graph_output_close(output, write_report(context, document, format, show, output));
    if (status != GRAPH_OK)
        fprintf(stderr, "%s: %s\n", tool->syntax->name, graph_message(context));
    graph_context_free(context);
    return status == GRAPH_OK;
}

bool report_write_files(const struct tool *tool, struct document document)
{
    const struct texts *paths = &tool->request.texts[WORD_REPORT];
    enum report_show show = tool->request.show == SHOW_AUTO ? SHOW_FALSE : (enum report_show)tool->request.show;
    bool written = true;
    signals_extend_grace(SAVING_SECONDS);
    for (size_t i = 0; i < paths->count; i++)
        written &= deliver(tool, document, format_of(paths->items[i]), show, paths->items[i]);
    signals_extend_grace(PRINTING_SECONDS);
    return written;
}

bool report_print(const struct tool *tool, struct document document)
{
    return deliver(tool, document, (enum report_format)tool->request.report, (enum report_show)tool->request.show, "-");
}

static bool outputs_are_one(void)
{
    struct stat output;
    struct stat errors;
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 && output.st_dev == errors.st_dev &&
           output.st_ino == errors.st_ino;
}

void report_complain(const struct tool *tool, const char *job, const char *property, const char *message)
{
    if (tool->request.report == REPORT_TEXT && outputs_are_one())
        return;

    const char *names[] = {tool->syntax->name, job, property};
    flockfile(stderr);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        escape_print(stderr, ESCAPE_NAME, names[i]);
        fputs(names[i] ? ": " : "", stderr);
    }
    escape_print(stderr, ESCAPE_INDENTED, message);
    fputc('\n', stderr);
    funlockfile(stderr);
}

enum tool_exit report_exit_code(const struct tally *tally)
{
    if (tally->standings[STANDING_ERROR])
        return TOOL_ERROR;
    if (tally->standings[STANDING_FAILS])
        return TOOL_DOES_NOT_HOLD;
    return tally->standings[STANDING_UNDECIDED] ? TOOL_UNDECIDED : TOOL_HOLDS;
}
