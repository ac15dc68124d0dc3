/* CADP's files of patterns: .hid, .cut, .ren and .sync; see exp(5). */
#ifndef GRAPH_RULE_FILE_H
#define GRAPH_RULE_FILE_H

#include "graph/operators.h"

enum graph_rule_file_kind {
    GRAPH_HIDE_FILE,
    GRAPH_CUT_FILE,
    GRAPH_RENAME_FILE,
    GRAPH_SYNC_FILE,
    GRAPH_ANY_RULE_FILE, /* whichever its first line says */
};

/* It owns all that it points at. */
struct graph_rule_file {
    enum graph_rule_file_kind kind;
    bool all_but;
    size_t count;
    const char **patterns;
    const char **replacements; /* by pattern; each is NULL unless it renames */
    size_t *lines;             /* by pattern */
    char *path;
    char *contents;
};

/* Fails unless the file is of that kind. The caller frees `*result`. */
GRAPH_MUST_CHECK enum graph_status graph_rule_file_read(struct graph_context *context, const char *path,
                                                        enum graph_rule_file_kind kind,
                                                        struct graph_rule_file **result);
void graph_rule_file_free(struct graph_rule_file *file);

/* Hides, cuts or renames as the file says; `remember` is as for graph_hide. A file does not say how its
 * patterns match. A failure names the line of the pattern at fault. */
GRAPH_MUST_CHECK enum graph_status graph_rule_file_apply(struct graph_context *context,
                                                         const struct graph_network *network,
                                                         const struct graph_rule_file *file, enum graph_match match,
                                                         bool remember, struct graph_network **result);

/* Parallel composition by a sync file: all operands together take the labels that it selects, and `exit`.
 * Delays and all other labels interleave. */
GRAPH_MUST_CHECK enum graph_status graph_rule_file_par(struct graph_context *context,
                                                       const struct graph_network *const *operands, size_t count,
                                                       const struct graph_rule_file *file, enum graph_match match,
                                                       struct graph_network **result);

#endif
