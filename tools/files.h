/* The files that a run reads, so that it writes over none of them. */
#ifndef TOOLS_FILES_H
#define TOOLS_FILES_H

#include "svl.h"
#include "tool.h"

#include <stdio.h>
#include <sys/types.h>

struct file_identity {
    dev_t device;
    ino_t inode;
};

/* The files that the jobs of a campaign name, sorted. graph_free(items) releases it. */
struct input_files {
    struct file_identity *items;
    size_t count;
    size_t capacity;
};

GRAPH_MUST_CHECK enum graph_status input_files_list(struct graph_context *context, const struct svl_jobs *jobs,
                                                    struct input_files *inputs);

/* Whether the file is one of them, or an operand. */
bool input_files_have(const struct tool *tool, const struct input_files *inputs, const char *path);

/* Whether the file is an operand. */
bool tool_reads_file(const struct tool *tool, const char *path);

/* NULL for NULL, and for a pipe or a device, which a look would use up. */
FILE *open_regular_file(const char *path);

/* The start of such a file, terminated, in `size` bytes; empty if it cannot be read. */
void read_head(const char *path, char *head, size_t size);

#endif
