/* The table of formats, and the choice among them. */
#include "io/companions.h"
#include "io/exp.h"
#include "io/format.h"
#include "io/reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define BCG_ADVICE "BCG is CADP's closed format: convert between it and .aut with CADP's `bcg_io FILE.bcg FILE.aut`"
#define FC2_ADVICE "FC2 is not supported: convert it to .aut with CADP's `bcg_io FILE.fc2 FILE.aut`"
#define LUA_ADVICE "a Lua model cannot be written, or named in an .exp file; lts-generate converts it"

struct format {
    const char *name; /* also its extension */
    graph_format_reader *read;
    enum graph_status (*write)(const struct graph_writing *writing);
    bool holds_networks;
    bool has_companions; /* it writes further files beside its own */
    bool draws_networks;
    bool gzip;
    const char *advice; /* for one who asks what it cannot do */
};

static graph_format_reader read_by_content;

static const struct format formats[] = {
    {"aut", .read = read_by_content, .write = graph_aut_write},
    {"aut.gz", .read = read_by_content, .write = graph_aut_write, .gzip = true},
    {"ltz", .read = read_by_content, .write = graph_ltz_write, .holds_networks = true},
    {"exp", .read = graph_exp_read, .write = graph_exp_write, .holds_networks = true, .has_companions = true},
    {"pnml", .read = graph_pnml_read},
    {"fsm", .read = graph_fsm_read, .write = graph_fsm_write},
    {"seq", .read = graph_seq_read, .write = graph_seq_write},
    {"dot", .read = graph_dot_read, .write = graph_dot_write, .draws_networks = true},
    {"gv", .read = graph_dot_read, .write = graph_dot_write, .draws_networks = true},
    {"svg", .write = graph_svg_write, .draws_networks = true},
    {"bcg", .advice = BCG_ADVICE},
    {"fc2", .advice = FC2_ADVICE},
    {"lua", .advice = LUA_ADVICE},
    {0},
};

const char *const graph_format_names[] = {"aut", "aut.gz", "ltz", "exp", "fsm", "seq", "dot", "gv", "svg", NULL};

static const struct format *format_named(const char *name)
{
    for (const struct format *format = formats; format->name; format++)
        if (strcasecmp(name, format->name) == 0)
            return format;
    return NULL;
}

/* The dot that starts a known extension, or NULL. */
static const char *find_extension(const char *path)
{
    const char *dot = strchr(path, '.');
    while (dot && !format_named(dot + 1))
        dot = strchr(dot + 1, '.');
    return dot;
}

static const struct format *format_of(const char *path)
{
    const char *dot = find_extension(path);
    return dot ? format_named(dot + 1) : NULL;
}

bool graph_has_extension(const char *path)
{
    return find_extension(path) != NULL;
}

bool graph_is_format(const char *path, const char *format)
{
    return format_of(path) == format_named(format);
}

char *graph_file_stem(struct graph_context *context, const char *path)
{
    const char *base = basename(path);
    const char *dot = find_extension(base);
    return graph_copy_text(context, base, dot ? (size_t)(dot - base) : strlen(base));
}

static void report(struct graph_context *context, const char *step, double start, const struct graph_network *network)
{
    uint64_t states = 0;
    uint64_t transitions = 0;
    for (size_t i = 0; i < network->components.count; i++) {
        states += network->components.items[i].lts->state_count;
        transitions += network->components.items[i].lts->transition_count;
    }

    char parts[sizeof " in 18446744073709551615 components"] = "";
    if (network->components.count != 1)
        (void)snprintf(parts, sizeof parts, " in %zu components", network->components.count);
    graph_report(context, GRAPH_EVENT_STATISTIC, "%s: %.3f s, %" PRIu64 " states, %" PRIu64 " transitions%s", step,
                 graph_clock() - start, states, transitions, parts);
}

/* The component takes the file's name, without folder or extension. */
static enum graph_status read_aut(struct graph_input *input, const struct graph_read_options *options,
                                  struct graph_network **result)
{
    char *name = graph_file_stem(input->context, input->name);
    enum graph_status status = name ? graph_aut_read(input, name, options, result) : GRAPH_OUT_OF_MEMORY;
    graph_free(name);
    return status;
}

/* The content decides, since `lts-minimize > small.aut` writes .ltz. */
static enum graph_status read_by_content(struct graph_context *context, const char *path,
                                         const struct graph_read_options *options, struct graph_network **result)
{
    struct graph_input input;
    enum graph_status status = graph_input_open(context, path, &input);
    if (status == GRAPH_OK)
        status = input.first_byte == GRAPH_LTZ_FIRST_BYTE ? graph_ltz_read(&input, options, result)
                                                          : read_aut(&input, options, result);
    graph_input_close(&input);
    return status;
}

enum graph_status graph_read_operand(struct graph_context *context, const char *path,
                                     const struct graph_read_options *options, struct graph_network **result)
{
    const struct format *format = format_of(path);
    if (format && format->advice && !format->read)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s: %s", path, format->advice);
    if (format && !format->read)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s: .%s files are written, and not read", path, format->name);
    return (format ? format->read : read_by_content)(context, path, options ? options : &(struct graph_read_options){0},
                                                     result);
}

enum graph_status graph_read(struct graph_context *context, const char *path, const struct graph_read_options *options,
                             struct graph_network **result)
{
    double start = graph_clock();
    GRAPH_TRY(graph_read_operand(context, path, options, result));
    report(context, "read", start, *result);
    return GRAPH_OK;
}

/* Standard output, a device or a pipe has no extension to go by. */
static const struct format *default_format(const char *path)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return format_named(isatty(STDOUT_FILENO) ? "aut" : "ltz");
    if (stat(path, &file) == 0 && (S_ISCHR(file.st_mode) || S_ISFIFO(file.st_mode)))
        return format_named(S_ISCHR(file.st_mode) && strcmp(path, "/dev/null") != 0 ? "aut" : "ltz");
    return NULL;
}

static enum graph_status choose_output(struct graph_context *context, const char *path,
                                       const struct graph_write_options *options, const struct format **result)
{
    const char *name = options ? options->format : NULL;
    const struct format *format = name ? format_named(name) : format_of(path);
    *result = format || name ? format : default_format(path);
    if (*result && (*result)->write) {
        if (options && options->keep_network && !(*result)->holds_networks && !(*result)->draws_networks)
            return graph_fail(context, GRAPH_BAD_INPUT,
                              "--network writes .ltz or .exp: use a pipe, -o FILE.ltz or -o FILE.exp");
        if ((*result)->has_companions && default_format(path))
            return graph_fail(context, GRAPH_BAD_INPUT,
                              "an .%s has its components in files beside it, so it cannot go to standard output, a "
                              "pipe or a device: use -o FILE.%s, or write .ltz",
                              (*result)->name, (*result)->name);
        if (((*result)->holds_networks || (*result)->gzip) && strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
            return graph_fail(context, GRAPH_BAD_INPUT, ".%s is binary, and standard output is a terminal",
                              (*result)->name);
        return GRAPH_OK;
    }
    if (format && format->advice)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s: %s", path, format->advice);

    if (name || format)
        graph_set_message(context, "cannot write the format `%s`; the formats are", name ? name : format->name);
    else
        graph_set_message(context, "%s: the extension names no format; use --to, or one of", path);
    for (size_t i = 0; graph_format_names[i]; i++)
        graph_set_message(context, "%s%s %s", graph_message(context), i ? "," : "", graph_format_names[i]);
    return GRAPH_BAD_INPUT;
}

enum graph_status graph_check_output(struct graph_context *context, const char *path,
                                     const struct graph_write_options *options)
{
    const struct format *format = NULL;
    GRAPH_TRY(choose_output(context, path, options, &format));
    if (default_format(path))
        return GRAPH_OK; /* the reader of a pipe would take its closing for the end */

    struct graph_output *trial = NULL;
    GRAPH_TRY(graph_output_open(context, path, &trial));
    (void)!graph_output_close(trial, GRAPH_CANCELLED);
    return GRAPH_OK;
}

enum graph_status graph_write(struct graph_context *context, const struct graph_network *network, const char *path,
                              const struct graph_write_options *options)
{
    const struct format *format = NULL;
    GRAPH_TRY(choose_output(context, path, options, &format));
    struct graph_writing writing = {.context = context, .gzip = format->gzip, .tau_is_chosen = options && options->tau};
    writing.tau = writing.tau_is_chosen ? options->tau : network->tau;
    struct graph_companions companions = {0};
    writing.companions = &companions;
    GRAPH_TRY(graph_output_open(context, path, &writing.output));

    struct graph_network *product = NULL;
    enum graph_status status = GRAPH_OK;
    bool draws_network = format->draws_networks && network->components.count > 1;
    if (!format->holds_networks && !draws_network && !graph_network_as_lts(network))
        status = graph_product(context, network, &product);

    double start = graph_clock();
    writing.network = product ? product : network;
    if (status == GRAPH_OK)
        status = format->write(&writing);
    status = graph_output_close(writing.output, status);
    graph_companions_close(&companions, status);
    if (status == GRAPH_OK)
        report(context, "write", start, writing.network);
    graph_network_free(product);
    return status;
}
