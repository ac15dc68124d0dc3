/* Finding the libraries that a formula includes. The standard ones are embedded from the folder mcl. */
#include "logic/mcl_tokens.h"

#include "base/text.h"
#include "graph/embed.h"

#include <sys/stat.h>

#define LIBRARIES(X)                                                                                                   \
    X(standard) X(ctl) X(actl) X(actl_x) X(divbranching) X(deadlock) X(livelock) X(dwyer) X(mcl_pattern) X(actl_pattern)

#define EMBED(name) GRAPH_EMBED(graph_mcl_##name, "libgraph/logic/mcl/" #name ".mcl")
LIBRARIES(EMBED)

#define ROW(name) {#name ".mcl", "<built-in>/" #name ".mcl", graph_mcl_##name},
static const struct library {
    const char *name;
    const char *path;
    const char *text;
} libraries[] = {LIBRARIES(ROW)};

static void release_file(struct graph_mcl_file *file)
{
    graph_free(file->path);
    graph_free(file->text);
    graph_free(file->identity);
}

void graph_mcl_release(struct graph_mcl_input *input)
{
    for (size_t i = 0; i < input->files.count; i++)
        release_file(&input->files.items[i]);
    graph_free(input->files.items);
    graph_free(input->tokens.items);
}

/* Looks in the folder of the file `neighbour`. Leaves `file` without an identity if the library is not there. */
static enum graph_status look_beside(const struct graph_mcl_input *input, const char *neighbour,
                                     const struct graph_mcl_token *name, struct graph_mcl_file *file)
{
    struct graph_context *context = input->context;
    int folder = *name->start == '/' ? 0 : graph_folder_length(neighbour);
    graph_free(file->path);
    file->path = graph_format(context, "%.*s%.*s", folder, neighbour, (int)name->length, name->start);
    if (!file->path)
        return GRAPH_OUT_OF_MEMORY;

    /* A formula in a file named ctl.mcl does not mean itself by that name. */
    struct stat facts;
    struct stat own;
    if (stat(file->path, &facts) != 0 ||
        (stat(input->files.items->source.file, &own) == 0 && own.st_dev == facts.st_dev && own.st_ino == facts.st_ino))
        return GRAPH_OK;
    file->source.file = file->path;
    file->identity = graph_format(context, "%ju:%ju", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino);
    return file->identity ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

/* A standard library includes only its own kind, so that no stray file changes what its macros mean. */
static enum graph_status find(struct graph_mcl_input *input, const struct graph_mcl_token *name,
                              struct graph_mcl_file *file)
{
    const char *neighbours[] = {graph_mcl_file_at(input, name->start)->source.file, input->files.items->source.file,
                                ""};
    for (size_t i = 0; !name->built_in && !file->identity && i < sizeof neighbours / sizeof *neighbours; i++)
        GRAPH_TRY(look_beside(input, neighbours[i], name, file));
    if (file->identity)
        return GRAPH_OK;

    for (const struct library *library = libraries; library < libraries + sizeof libraries / sizeof *libraries;
         library++) {
        if (graph_mcl_is(name, library->name)) {
            const char *text = library->text;
            file->source = (struct graph_formula_text){library->path, text, text, text + strlen(text)};
            file->built_in = true;
            file->identity = graph_copy_text(input->context, library->name, name->length);
            return file->identity ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
        }
    }
    return graph_mcl_fail(input, GRAPH_BAD_INPUT, name,
                          "there is no library %.*s beside the formula, in the current directory, or built in",
                          graph_mcl_shown(name), name->start);
}

static enum graph_status load(struct graph_mcl_input *input, const struct graph_mcl_token *name,
                              struct graph_mcl_file *file)
{
    GRAPH_TRY(find(input, name, file));
    for (size_t i = 1; i < input->files.count; i++)
        if (strcmp(input->files.items[i].identity, file->identity) == 0)
            return GRAPH_OK;
    if (input->files.count > GRAPH_MCL_MAX_FILES)
        return graph_mcl_fail(input, GRAPH_TOO_LARGE, name, "a formula includes at most %d libraries",
                              GRAPH_MCL_MAX_FILES);

    if (!file->built_in) {
        size_t length = 0;
        enum graph_status status = graph_read_text(input->context, file->path, &file->text, &length);
        if (status != GRAPH_OK)
            return graph_mcl_fail(input, status, name, "%s", graph_message(input->context));
        file->source = (struct graph_formula_text){file->path, file->text, file->text, file->text + length};
    }
    GRAPH_TRY(GRAPH_PUSH(input->context, input->files, *file));
    *file = (struct graph_mcl_file){0};
    return GRAPH_OK;
}

enum graph_status graph_mcl_open_library(struct graph_mcl_input *input, const struct graph_mcl_token *name)
{
    struct graph_mcl_file file = {0};
    enum graph_status status = load(input, name, &file);
    release_file(&file);
    return status;
}
