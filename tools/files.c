#include "files.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool is_operand(const struct tool *tool, const struct stat *file)
{
    const struct texts *operands = &tool->request.texts[WORD_OPERAND];
    for (size_t i = 0; i == 0 || i < operands->count; i++) {
        const char *path =
            i < operands->count && strcmp(operands->items[i], "-") != 0 ? operands->items[i] : "/dev/stdin";
        struct stat operand;
        if (stat(path, &operand) == 0 && operand.st_dev == file->st_dev && operand.st_ino == file->st_ino)
            return true;
    }
    return false;
}

static int compare_identities(const void *left, const void *right)
{
    const struct file_identity *one = left;
    const struct file_identity *other = right;
    if (one->device != other->device)
        return one->device < other->device ? -1 : 1;
    return (one->inode > other->inode) - (one->inode < other->inode);
}

static enum graph_status add_input(struct graph_context *context, const char *path, struct input_files *inputs)
{
    struct stat file;
    if (!path || stat(path, &file) != 0)
        return GRAPH_OK;
    return GRAPH_PUSH(context, *inputs, (struct file_identity){file.st_dev, file.st_ino});
}

enum graph_status input_files_list(struct graph_context *context, const struct svl_jobs *jobs,
                                   struct input_files *inputs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        const struct svl_job *job = &jobs->items[i];
        GRAPH_TRY(add_input(context, job->model, inputs));
        for (size_t file = 0; file < job->files.count; file++)
            GRAPH_TRY(add_input(context, job->files.items[file], inputs));
    }
    if (inputs->count)
        qsort(inputs->items, inputs->count, sizeof *inputs->items, compare_identities);
    return GRAPH_OK;
}

bool input_files_have(const struct tool *tool, const struct input_files *inputs, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;

    struct file_identity identity = {file.st_dev, file.st_ino};
    return is_operand(tool, &file) ||
           (inputs && inputs->count &&
            bsearch(&identity, inputs->items, inputs->count, sizeof identity, compare_identities));
}

bool tool_reads_file(const struct tool *tool, const char *path)
{
    return input_files_have(tool, NULL, path);
}

FILE *open_regular_file(const char *path)
{
    struct stat file;
    return path && stat(path, &file) == 0 && S_ISREG(file.st_mode) ? fopen(path, "rbe") : NULL;
}

void read_head(const char *path, char *head, size_t size)
{
    FILE *file = open_regular_file(path);
    head[file ? fread(head, 1, size - 1, file) : 0] = '\0';
    if (file)
        (void)fclose(file);
}
