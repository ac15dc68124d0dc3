#include "folder.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define LONGEST_STEM 200 /* with two checksums and an extension, a file name stays within 255 bytes */
#define FOLDER_MODE 0777
#define DIFFERENCE "difference"

enum graph_status folder_choose(const struct tool *tool, struct evidence_folder *folder)
{
    const struct texts *names = &tool->request.texts[WORD_EVIDENCE_FORMAT];
    *folder = (struct evidence_folder){.tool = tool, .path = tool->request.evidence, .formats[GRAPH_TRACE_AUT] = true};
    if (names->count && !folder->path)
        return graph_fail(tool->context, GRAPH_BAD_INPUT, "--also needs --evidence");

    for (size_t i = 0; i < names->count; i++) {
        enum graph_trace_format format = GRAPH_TRACE_AUT;
        GRAPH_TRY(graph_trace_find_format(tool->context, names->items[i], NULL, &format));
        folder->formats[format] = true;
    }
    return GRAPH_OK;
}

/* Different names give different files: `%` starts an escape, and `%%` the checksums of a name that was cut. */
char *folder_file(struct graph_context *context, const struct evidence_folder *folder, const char *name,
                  enum graph_trace_format format)
{
    char stem[LONGEST_STEM + sizeof "%NN%%0123456789abcdef"];
    size_t length = 0;
    const char *rest = name;
    for (; *rest && length < LONGEST_STEM; rest++) {
        unsigned char byte = (unsigned char)*rest;
        if (byte < ' ' || strchr("/%\x7f", byte) || (byte == '.' && rest == name))
            length += (size_t)sprintf(stem + length, "%%%02X", byte);
        else
            stem[length++] = *rest;
    }

    /* The cut leaves no part of a character. */
    while (length > 0 && ((unsigned char)*rest & 0xc0) == 0x80) {
        rest--;
        length--;
    }
    stem[length] = 0;
    if (*rest)
        (void)sprintf(stem + length, "%%%%%08lx%08lx", crc32_z(0, (const Bytef *)name, strlen(name)),
                      adler32_z(1, (const Bytef *)name, strlen(name)));

    const char *slash = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
    return graph_format(context, "%s%s%s.%s", folder->path, slash, stem, graph_trace_format_names[format]);
}

char *folder_of_job(struct graph_context *context, const struct evidence_folder *folder, const char *name)
{
    char *path = folder_file(context, folder, name, GRAPH_TRACE_AUT);
    if (path)
        *strrchr(path, '.') = 0;
    return path;
}

static enum graph_status make_folders(struct graph_context *context, const char *wanted)
{
    char *path = graph_format(context, "%s/", wanted);
    if (!path)
        return GRAPH_OUT_OF_MEMORY;

    bool made = true;
    for (char *slash = strchr(path + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        made = mkdir(path, FOLDER_MODE) == 0 || errno == EEXIST;
        *slash = '/';
    }

    enum graph_status status = GRAPH_OK;
    if (!made || access(path, W_OK | X_OK) != 0)
        status = graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: cannot save evidence there: %s", wanted, strerror(errno));
    graph_free(path);
    return status;
}

/* A network keeps the names of its components' files, but not their paths. So a file is taken for a component if it has
 * the name and the size of one. */
static bool is_component(struct graph_context *context, const struct tool *tool, const struct graph_network *network,
                         const char *name, const char *path)
{
    struct graph_network *file = NULL;
    bool found = false;
    for (size_t i = 0; network && i < network->components.count && !found; i++) {
        const struct graph_component *component = &network->components.items[i];
        if (strcmp(component->name, name) != 0)
            continue;
        if (!file && graph_read(context, path, &(struct graph_read_options){tool->request.tau}, &file) != GRAPH_OK)
            break;

        const struct graph_lts *lts = file->components.items[0].lts;
        found = lts->state_count == component->lts->state_count &&
                lts->transition_count == component->lts->transition_count;
    }
    graph_network_free(file);
    return found;
}

static enum graph_status spare_inputs(struct graph_context *context, const struct evidence_folder *folder,
                                      const char *name, enum graph_trace_format format)
{
    const struct tool *tool = folder->tool;
    char *path = folder_file(context, folder, name, format);
    if (!path)
        return GRAPH_OUT_OF_MEMORY;

    struct stat file;
    bool found = input_files_have(tool, folder->inputs, path);
    if (!found && format == GRAPH_TRACE_AUT && stat(path, &file) == 0 && S_ISREG(file.st_mode))
        found = is_component(context, tool, folder->network ? folder->network : tool->models[0], name, path) ||
                is_component(context, tool, tool->models[1], name, path);

    enum graph_status status = GRAPH_OK;
    if (found)
        status =
            graph_fail(context, GRAPH_BAD_INPUT,
                       "%s is an input, which the evidence of %s would replace; choose another folder", path, name);
    graph_free(path);
    return status;
}

enum graph_status folder_spare_inputs(struct graph_context *context, const struct evidence_folder *folder,
                                      const char *name)
{
    for (enum graph_trace_format format = 0; format < GRAPH_TRACE_FORMAT_COUNT; format++)
        if (folder->formats[format])
            GRAPH_TRY(spare_inputs(context, folder, name, format));
    return GRAPH_OK;
}

enum graph_status folder_prepare(struct graph_context *context, const struct evidence_folder *folder,
                                 const struct graph_properties *properties)
{
    if (!folder->path)
        return GRAPH_OK;

    for (size_t i = 0; i < properties->count; i++)
        GRAPH_TRY(folder_spare_inputs(context, folder, properties->items[i].name));
    return make_folders(context, folder->path);
}

static bool has_title(const char *path)
{
    char start[GRAPH_TITLE_REACH + 1];
    read_head(path, start, sizeof start);
    return strncmp(start, GRAPH_TITLE_MARK, strlen(GRAPH_TITLE_MARK)) == 0 || strstr(start, "<title>" GRAPH_TITLE_MARK);
}

/* A file of a format that was not asked for may be the user's own, and stays unless it says that it is evidence. */
static enum graph_status remove_stale(struct graph_context *context, const char *path, bool asked_for)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || !(asked_for || has_title(path)) || unlink(path) == 0)
        return GRAPH_OK;
    return graph_fail(context, GRAPH_SYSTEM_ERROR, "%s: cannot remove the evidence of an earlier run: %s", path,
                      strerror(errno));
}

enum graph_status folder_put(struct graph_context *context, const struct evidence_folder *folder, const char *name,
                             const char *title, const struct graph_evidence *evidence, bool *saved)
{
    const struct tool *tool = folder->tool;
    enum graph_status last_failure = GRAPH_OK;

    for (enum graph_trace_format format = 0; format < GRAPH_TRACE_FORMAT_COUNT; format++) {
        char *path = folder_file(context, folder, name, format);
        enum graph_status status = path ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
        if (status == GRAPH_OK && evidence && folder->formats[format]) {
            struct graph_evidence_file file = {path, format, tool->request.tau, title};
            status = graph_evidence_write(context, folder->network, evidence, &file);
            saved[format] = status == GRAPH_OK;
        }

        bool is_stale = path && !saved[format] && !input_files_have(tool, folder->inputs, path);
        enum graph_status removal = is_stale ? remove_stale(context, path, folder->formats[format]) : status;
        if (status != GRAPH_OK || removal != GRAPH_OK)
            last_failure = removal != GRAPH_OK ? removal : status;
        graph_free(path);
    }
    return last_failure;
}

enum graph_status folder_save(struct graph_context *context, const struct evidence_folder *folder,
                              const struct graph_property *property, const struct graph_outcome *outcome, bool *saved)
{
    char *title = graph_format(context, "%s is %s", property->name, graph_verdict_names[outcome->verdict]);
    enum graph_status status =
        folder_put(context, folder, property->name, title, title ? outcome->evidence : NULL, saved);
    graph_free(title);
    return title ? status : GRAPH_OUT_OF_MEMORY;
}

char *folder_difference_file(const struct evidence_folder *folder, bool formula)
{
    char *path = folder_file(folder->tool->context, folder, DIFFERENCE, GRAPH_TRACE_AUT);
    if (path && formula)
        memcpy(strrchr(path, '.'), ".mcl", sizeof ".mcl");
    return path;
}

enum graph_status folder_clear_difference(const struct evidence_folder *folder)
{
    struct graph_context *context = folder->tool->context;
    GRAPH_TRY(spare_inputs(context, folder, DIFFERENCE, GRAPH_TRACE_AUT));
    enum graph_status status = make_folders(context, folder->path);
    for (int formula = 0; status == GRAPH_OK && formula < 2; formula++) {
        char *path = folder_difference_file(folder, formula);
        status = path ? remove_stale(context, path, true) : GRAPH_OUT_OF_MEMORY;
        graph_free(path);
    }
    return status;
}
