/* The libFuzzer targets: one for each reader and parser. What a reader accepts is also put to some use.
 *
 * FUZZ_TARGET names the target, and FUZZ_FOLDER its scratch folder, which holds the files that tests/fuzz/run makes. */
#include "graph/graph.h"
#include "io/ltz_frame.h"
#include "report_json.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define MAX_MEMORY ((size_t)16 << 20)
#define SECONDS 0.2
#define MODEL "model.aut"
#define COUNT(array) (sizeof(array) / sizeof *(array))

struct trial {
    struct graph_context *context;
    const char *path;
    const uint8_t *bytes;
    size_t size;
};

struct target {
    const char *name;
    const char *path;
    enum graph_status (*use)(const struct trial *trial);
    enum graph_status (*save)(const struct trial *trial); /* NULL: the bytes as they are */
};

static const struct target *target;
static struct graph_context *lasting;
static struct graph_network *model;
static bool is_confined;

static void require(bool holds, const char *fault)
{
    if (holds)
        return;
    fprintf(stderr, "ERROR: %s\n", fault);
    abort();
}

/* The linker sends stat here. An .exp or a formula looks up each file that it names, so it finds none elsewhere. */
int __wrap_stat(const char *path, struct stat *facts);
int __wrap_stat(const char *path, struct stat *facts)
{
    if (!is_confined || !strchr(path, '/'))
        return fstatat(AT_FDCWD, path, facts, 0);
    errno = ENOENT;
    return -1;
}

static void save_as(const struct trial *trial, const char *mode)
{
    (void)unlink(trial->path); /* a file system may flush a file that is truncated and written again */
    gzFile file = gzopen(trial->path, mode);
    require(file && gzfwrite(trial->bytes, 1, trial->size, file) == trial->size && gzclose(file) == Z_OK,
            "the input cannot be saved");
}

/* What starts as gzip does stays as it is, so that the container gets damaged too. */
static enum graph_status save_gzip(const struct trial *trial)
{
    save_as(trial, trial->size && trial->bytes[0] == '\x1f' ? "wT" : "w1");
    return GRAPH_OK;
}

static enum graph_status write_sections(const struct trial *trial, struct ltz_sink *sink)
{
    GRAPH_TRY(graph_ltz_start(sink));
    for (size_t at = 0; at + LTZ_TAG_SIZE + 2 <= trial->size;) {
        const uint8_t *tag = trial->bytes + at;
        size_t size = tag[LTZ_TAG_SIZE] | (size_t)tag[LTZ_TAG_SIZE + 1] << 8;
        at += LTZ_TAG_SIZE + 2;
        size = size < trial->size - at ? size : trial->size - at;

        GRAPH_TRY(GRAPH_RESERVE(trial->context, sink->section, size + 1));
        graph_append(&sink->section, trial->bytes + at, size);
        GRAPH_TRY(graph_ltz_write_section(sink, (const char *)tag));
        at += size;
    }
    return GRAPH_OK;
}

/* The input is a row of sections, each a tag, a size of two bytes and plain bytes. They get right checksums here. */
static enum graph_status save_ltz(const struct trial *trial)
{
    struct ltz_sink sink = {.context = trial->context};
    (void)unlink(trial->path);
    GRAPH_TRY(graph_output_open(trial->context, trial->path, &sink.output));
    enum graph_status status = graph_output_close(sink.output, write_sections(trial, &sink));
    graph_ltz_sink_release(&sink);
    return status;
}

/* An .exp has files beside it. */
static void remove_written(void)
{
    glob_t found = {0};
    if (glob("back*", 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            (void)unlink(found.gl_pathv[i]);
    globfree(&found);
}

/* A writer may refuse a graph, but what it writes must be read again, unless that is a drawing. */
static enum graph_status write_back(const struct trial *trial, const struct graph_network *network)
{
    static const char *const paths[] = {"back.ltz", "back.aut", "back.fsm", "back.exp", "back.seq", "back.dot"};
    const char *path = paths[trial->size % COUNT(paths)];
    remove_written();
    GRAPH_TRY(graph_write(trial->context, network, path, NULL));
    if (strcmp(path, "back.dot") == 0)
        return GRAPH_OK;

    struct graph_network *again = NULL;
    enum graph_status status = graph_read(trial->context, path, &(struct graph_read_options){network->tau}, &again);
    require(status != GRAPH_BAD_INPUT, graph_message(trial->context));
    graph_network_free(again);
    return status;
}

static enum graph_status use_network(const struct trial *trial)
{
    struct graph_network *network = NULL;
    struct graph_network *product = NULL;
    GRAPH_TRY(graph_read(trial->context, trial->path, NULL, &network));

    enum graph_status status = write_back(trial, network);
    if (status == GRAPH_OK)
        status = graph_product(trial->context, network, &product);
    graph_network_free(product);
    graph_network_free(network);
    return status;
}

static enum graph_status use_rules(const struct trial *trial)
{
    struct graph_rule_file *file = NULL;
    GRAPH_TRY(graph_rule_file_read(trial->context, trial->path, GRAPH_ANY_RULE_FILE, &file));

    enum graph_status status = GRAPH_OK;
    const struct graph_network *operands[] = {model, model};
    for (enum graph_match match = GRAPH_MATCH_GATE; status == GRAPH_OK && match <= GRAPH_MATCH_MULTIPLE; match++) {
        struct graph_network *result = NULL;
        status = file->kind == GRAPH_SYNC_FILE
                     ? graph_rule_file_par(trial->context, operands, COUNT(operands), file, match, &result)
                     : graph_rule_file_apply(trial->context, model, file, match, true, &result);
        graph_network_free(result);
    }
    graph_rule_file_free(file);
    return status;
}

/* A pattern hides. With a second line, it renames to that. */
static enum graph_status use_pattern(const struct trial *trial)
{
    char *text = graph_copy_text(trial->context, (const char *)trial->bytes, trial->size);
    if (!text)
        return GRAPH_OUT_OF_MEMORY;

    char *rest = text;
    const char *pattern = strsep(&rest, "\n");
    const char *replacement = rest;
    struct graph_selection selection = {.patterns = {&pattern, 1, GRAPH_MATCH_USER}};
    struct graph_network *result = NULL;
    enum graph_status status = replacement
                                   ? graph_rename(trial->context, model, &selection.patterns, &replacement, &result)
                                   : graph_hide(trial->context, model, &selection, true, &result);
    graph_network_free(result);
    graph_free(text);
    return status;
}

static enum graph_status decide(const struct trial *trial, struct graph_properties *properties)
{
    struct graph_context *context = trial->context;
    GRAPH_TRY(graph_properties_read(context, trial->path, &(struct graph_property_options){0}, properties));
    GRAPH_TRY(graph_properties_settle_names(context, properties, false));
    GRAPH_TRY(graph_properties_expand(context, model, false, properties));

    struct graph_outcome *outcomes = NULL;
    struct graph_check_options options = {.evidence = GRAPH_ALL_EVIDENCE};
    GRAPH_TRY(graph_check(context, model, properties, &options, &outcomes));
    graph_outcomes_free(outcomes, properties->count);
    return GRAPH_OK;
}

static enum graph_status use_properties(const struct trial *trial)
{
    struct graph_properties properties = {0};
    enum graph_status status = decide(trial, &properties);
    graph_properties_release(&properties);
    return status;
}

static enum graph_status use_shard(const struct trial *trial)
{
    struct results results = {0};
    enum graph_status status = results_read_json(trial->context, trial->path, &results);
    if (status == GRAPH_OK) {
        FILE *stream = fopen("/dev/null", "we");
        require(stream, "the report cannot be written");
        results_write_json(stream, &results);
        fclose(stream);
    }
    results_release(&results);
    return status;
}

static const struct target targets[] = {
    {"aut", "input.aut", .use = use_network},
    {"aut.gz", "input.aut.gz", .use = use_network, .save = save_gzip},
    {"ltz", "input.ltz", .use = use_network, .save = save_ltz},
    {"exp", "input.exp", .use = use_network},
    {"fsm", "input.fsm", .use = use_network},
    {"seq", "input.seq", .use = use_network},
    {"dot", "input.dot", .use = use_network},
    {"pnml", "input.pnml", .use = use_network},
    {"rules", "input.rules", .use = use_rules},
    {"pattern", "input.pattern", .use = use_pattern},
    {"ctl", "input.ctl", .use = use_properties},
    {"ltl", "input.ltl", .use = use_properties},
    {"props", "input.props", .use = use_properties},
    {"mcl", "input.mcl", .use = use_properties},
    {"mcf", "input.mcf", .use = use_properties},
    {"json", "input.json", .use = use_shard},
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Between inputs the working folder is libFuzzer's again. */
static int enter_folder(void)
{
    const char *folder = getenv("FUZZ_FOLDER");
    int home = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    require(home >= 0 && folder && chdir(folder) == 0, "FUZZ_FOLDER names no folder");
    return home;
}

static void prepare(void)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            target = &targets[i];
    require(target, "FUZZ_TARGET names no target");

    lasting = graph_context_new(&(struct graph_settings){.threads = 1});
    require(lasting && graph_read(lasting, MODEL, NULL, &model) == GRAPH_OK, MODEL " cannot be read");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int home = enter_folder();
    if (!target)
        prepare();

    struct graph_settings settings = {.threads = 1, .max_memory = MAX_MEMORY, .timeout = SECONDS};
    struct trial trial = {graph_context_new(&settings), target->path, bytes, size};
    require(trial.context, "there is no memory for a context");
    if (!target->save)
        save_as(&trial, "wT");

    if (!target->save || target->save(&trial) == GRAPH_OK) {
        is_confined = true;
        enum graph_status status = target->use(&trial);
        is_confined = false;
        require(status == GRAPH_OK || *graph_message(trial.context), "a failure has no message");
    }

    graph_context_free(trial.context);
    require(fchdir(home) == 0 && close(home) == 0, "the working folder is gone");
    return 0;
}
