#include "tool.h"

#include "files.h"
#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\033[K"
#define ELLIPSIS "..."
#define PROGRESS_SIZE 512
#define PROGRAM_SIZE ((size_t)5 << 20) /* its code, libraries, stacks and buffers count against --max-memory, */
#define PROGRAM_SHARE 6                /* but for no more than one part in so many */
#define MEGABYTE (1024.0 * 1024.0)

void tool_clear_progress(struct tool *tool)
{
    if (atomic_exchange(&tool->progress_is_shown, false))
        fputs(ERASE_LINE, stderr);
}

/* Only one row can be erased, so a line loses its middle where it would wrap, and its control characters. */
static void show_progress(struct tool *tool, const char *line)
{
    char text[PROGRESS_SIZE];
    (void)snprintf(text, sizeof text, "%s: %s", tool->syntax->name, line);
    size_t length = strlen(text);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ')
            text[i] = ' ';

    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    bool wraps = window.ws_col > sizeof ELLIPSIS && length >= window.ws_col;
    size_t room = wraps ? window.ws_col - sizeof ELLIPSIS : length;
    size_t tail = wraps ? room / 3 : 0;

    /* The cursor goes back, so that whatever is printed next takes the line over. */
    fprintf(stderr, "%.*s%s%s" ERASE_LINE "\r", (int)(room - tail), text, wraps ? ELLIPSIS : "", text + length - tail);
    tool->progress_is_shown = true;
}

static void listen_to(void *data, enum graph_event event, const char *line)
{
    struct tool *tool = data;
    if (event == GRAPH_EVENT_PROGRESS && tool->shows_progress) {
        show_progress(tool, line);
    } else if (event == GRAPH_EVENT_WARNING || (event == GRAPH_EVENT_STATISTIC && tool->request.stats)) {
        tool_clear_progress(tool);
        fprintf(stderr, "%s: %s%s\n", tool->syntax->name, event == GRAPH_EVENT_WARNING ? "warning: " : "", line);
    }
}

const struct graph_relation *tool_chosen_relation(const struct tool *tool)
{
    return tool->request.relation ? &tool->relation : NULL;
}

static enum graph_status settle_relation(struct tool *tool)
{
    const struct texts *strong = &tool->request.texts[WORD_STRONG];
    const char *name = tool->request.preorder ? tool->request.preorder : tool->request.relation;
    if (tool->request.preorder && tool->request.relation)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "-e and -p are two questions; ask one");
    if (name)
        GRAPH_TRY(graph_relation_parse(tool->context, name, &tool->relation.kind));
    if (tool->request.preorder && !graph_relation_is_preorder(tool->relation.kind))
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "%s is an equivalence, and no preorder: use -e",
                          graph_relation_title(tool->relation.kind, false));
    if (strong->count && tool->relation.kind != GRAPH_SHARP)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--strong needs -e sharp");

    tool->relation.strong = (struct graph_patterns){strong->items, strong->count, GRAPH_MATCH_USER};
    return GRAPH_OK;
}

void tool_replace(struct tool *tool, struct graph_network *network)
{
    graph_network_free(tool->models[0]);
    tool->models[0] = network;
}

enum graph_status tool_product(struct tool *tool)
{
    struct graph_network *product = NULL;
    GRAPH_TRY(graph_product(tool->context, tool->models[0], &product));
    tool_replace(tool, product);
    return GRAPH_OK;
}

static const char *output_path(const struct tool *tool)
{
    return tool->request.output ? tool->request.output : "-";
}

static struct graph_write_options write_options(const struct tool *tool)
{
    return (struct graph_write_options){
        .format = tool->request.format, .tau = tool->request.tau, .keep_network = tool->request.network};
}

enum graph_status tool_write(struct tool *tool)
{
    struct graph_write_options options = write_options(tool);
    tool_clear_progress(tool);
    if (strcmp(output_path(tool), "-") != 0)
        signals_catch_interrupts(tool->context);
    return graph_write(tool->context, tool->models[0], output_path(tool), &options);
}

/* A graph may replace its input, but a drawing cannot be read back. */
static enum graph_status spare_drawn_input(const struct tool *tool)
{
    const char *path = output_path(tool);
    const char *dot = strrchr(path, '.');
    const char *format = tool->request.format ? tool->request.format : dot ? dot + 1 : "";
    bool draws = strcasecmp(format, "dot") == 0 || strcasecmp(format, "gv") == 0 || strcasecmp(format, "svg") == 0;
    if (!draws || !tool_reads_file(tool, path))
        return GRAPH_OK;
    return graph_fail(tool->context, GRAPH_BAD_INPUT,
                      "%s is an input, which the drawing would replace; choose another name", path);
}

/* Finds what is wrong with the command line before any work is done. */
static enum graph_status prepare(struct tool *tool)
{
    struct graph_write_options options = write_options(tool);
    if (tool->syntax->groups & OPTIONS_OUTPUT) {
        GRAPH_TRY(graph_check_output(tool->context, output_path(tool), &options));
        GRAPH_TRY(spare_drawn_input(tool));
    }
    GRAPH_TRY(tool_check_relabelling(tool));
    GRAPH_TRY(settle_relation(tool));

    const struct request *request = &tool->request;
    if (request->cache_size && !request->cache)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--cache-size needs --cache");
    return request->cache ? graph_context_use_cache(tool->context, request->cache, request->cache_size) : GRAPH_OK;
}

static int work(struct tool *tool, enum graph_status (*run)(struct tool *tool))
{
    const struct request *request = &tool->request;
    bool times_each_property = tool->syntax->runs_script || (tool->syntax->groups & (OPTIONS_REPORT | OPTIONS_AUDIT));
    double start = graph_clock();

    size_t share = request->max_memory / PROGRAM_SHARE;
    tool->shows_progress = isatty(STDERR_FILENO);
    tool->context =
        graph_context_new(&(struct graph_settings){.threads = request->threads,
                                                   .max_memory = request->max_memory,
                                                   .timeout = times_each_property ? 0 : request->timeout,
                                                   .listener = listen_to,
                                                   .listener_data = tool,
                                                   .used_memory = share < PROGRAM_SIZE ? share : PROGRAM_SIZE});
    if (!tool->context) {
        perror(tool->syntax->name);
        return TOOL_ERROR;
    }

    signals_wake_after(times_each_property ? 0 : request->timeout);
    enum graph_status status = prepare(tool);
    if (status == GRAPH_OK)
        status = run(tool);
    signals_wake_after(0);

    tool_clear_progress(tool);
    if (status != GRAPH_OK)
        fprintf(stderr, "%s: %s\n", tool->syntax->name, graph_message(tool->context));
    graph_report(tool->context, GRAPH_EVENT_STATISTIC, "total %.3f s, peak memory %.1f MB", graph_clock() - start,
                 (double)graph_peak_memory(tool->context) / MEGABYTE);
    return status == GRAPH_OK ? tool->exit_code : TOOL_ERROR;
}

static void release(struct tool *tool)
{
    signals_forget_context();
    for (size_t i = 0; i < TOOL_MAX_MODELS; i++)
        graph_network_free(tool->models[i]);
    graph_properties_release(&tool->properties);
    graph_context_free(tool->context);
    options_release(&tool->request);
}

static bool flush_output(const char *name)
{
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    fprintf(stderr, "%s: cannot write to standard output%s%s\n", name, errno ? ": " : "", errno ? strerror(errno) : "");
    return false;
}

/* Otherwise an output file would take the number of a closed stream, and receive its text. Each is opened the wrong way
 * round, so that using it still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int tool_main(const struct syntax *syntax, enum graph_status (*run)(struct tool *tool), int argc, char **argv)
{
    struct tool tool = {.syntax = syntax};
    int code = TOOL_HOLDS;
    occupy_closed_streams();
    signals_start();

    if (!options_parse(syntax, argc, argv, &tool.request))
        code = TOOL_ERROR;
    else if (tool.request.help)
        options_print_help(syntax);
    else if (tool.request.version)
        printf("%s (Hone) %s\n", syntax->name, GRAPH_VERSION);
    else
        code = work(&tool, run);
    release(&tool);

    if (code != TOOL_ERROR && !flush_output(syntax->name))
        code = TOOL_ERROR;
    signals_finish();
    return code;
}
