/* The folder of --evidence: under a property's name it holds the evidence of this run, or nothing. */
#ifndef TOOLS_FOLDER_H
#define TOOLS_FOLDER_H

#include "files.h"

struct evidence_folder {
    const struct tool *tool;
    const char *path; /* NULL: there is none */
    bool formats[GRAPH_TRACE_FORMAT_COUNT];
    /* Those of the job whose evidence it holds; NULL in a comparison. */
    const struct graph_network *network;
    const struct input_files *inputs;
};

/* Takes the options, before any work. */
GRAPH_MUST_CHECK enum graph_status folder_choose(const struct tool *tool, struct evidence_folder *folder);

/* Makes the folder, once the model is loaded. Fails if it cannot be written, or evidence would replace an input. */
GRAPH_MUST_CHECK enum graph_status folder_prepare(struct graph_context *context, const struct evidence_folder *folder,
                                                  const struct graph_properties *properties);

/* The path of a job's folder within that of a campaign, for graph_free; NULL without memory. */
char *folder_of_job(struct graph_context *context, const struct evidence_folder *folder, const char *name);

/* The path of a property's file, for graph_free; NULL without memory. */
char *folder_file(struct graph_context *context, const struct evidence_folder *folder, const char *name,
                  enum graph_trace_format format);

/* Writes the outcome's evidence, if it has any, and removes what an earlier run left. After a failure it still tries
 * the other formats. `saved` says by format which were written. */
GRAPH_MUST_CHECK enum graph_status folder_save(struct graph_context *context, const struct evidence_folder *folder,
                                               const struct graph_property *property,
                                               const struct graph_outcome *outcome, bool *saved);

/* Two steps of those, for evidence of any kind, which may be NULL. */
GRAPH_MUST_CHECK enum graph_status folder_spare_inputs(struct graph_context *context,
                                                       const struct evidence_folder *folder, const char *name);
GRAPH_MUST_CHECK enum graph_status folder_put(struct graph_context *context, const struct evidence_folder *folder,
                                              const char *name, const char *title,
                                              const struct graph_evidence *evidence, bool *saved);

/* For a comparison: makes the folder as folder_prepare does, and removes the difference of an earlier run. */
GRAPH_MUST_CHECK enum graph_status folder_clear_difference(const struct evidence_folder *folder);

/* The path of the difference's formula or trace, for graph_free; NULL without memory. */
char *folder_difference_file(const struct evidence_folder *folder, bool formula);

#endif
