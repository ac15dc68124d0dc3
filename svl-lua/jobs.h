/* What the files that list the jobs of a campaign share. */
#ifndef SVL_JOBS_H
#define SVL_JOBS_H

#include "svl.h"

/* Takes `text` over. It fails if that is NULL. */
GRAPH_MUST_CHECK enum graph_status svl_add_text(struct graph_context *context, struct svl_texts *texts, char *text);

void svl_job_release(struct svl_job *job);

/* Appends a job for each problem, with the options of `pattern`. Its name, or else the folder's, starts theirs. */
GRAPH_MUST_CHECK enum graph_status svl_find_problems(struct graph_context *context, const char *path,
                                                     const struct svl_job *pattern, struct svl_jobs *jobs);

#endif
