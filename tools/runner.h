/* A run of lts-check or lts-campaign: its jobs go through graph_run_campaign, and their outcomes into the reports. */
#ifndef TOOLS_RUNNER_H
#define TOOLS_RUNNER_H

#include "report.h"

#include <pthread.h>

/* Checks the jobs and sets the exit code. With NULL, the one job is that of the operands of lts-check: it is loaded
 * before all else, and its failure is that of the run. */
GRAPH_MUST_CHECK enum graph_status runner_run(struct tool *tool, struct svl_jobs *jobs);

/* What a job needs while it runs. */
struct slot {
    struct runner *runner;
    struct svl_job *source; /* NULL in lts-check */
    struct job_record *record;

    size_t first;    /* the properties of the jobs before it, as far as the split into shards counts them */
    bool is_skipped; /* the shard has nothing of it */
    struct graph_network *network;
    struct graph_properties properties;
    struct graph_properties share; /* those of the shard; it owns only its array */
    char *folder_path;
    struct evidence_folder folder;

    /* Under the runner's lock. */
    bool *decided; /* by record */
    bool has_outcomes;
    bool is_closed;
    struct text_layout layout;
};

struct runner {
    struct tool *tool;
    struct results results;
    struct slot *slots;
    struct input_files inputs;
    struct evidence_folder folder;
    /* For notes and messages, which must be kept just when the budget is spent. */
    struct graph_context *reserve;

    enum report_show show; /* on standard output */
    enum graph_evidence_wish wish;
    bool keeps_traces;
    bool keeps_pictures;

    pthread_mutex_t lock; /* over all that follows, and standard output */
    size_t room;          /* bytes left for traces; page_capture bounds the pictures */
    bool has_room;        /* it was measured */
    size_t left_out;      /* properties for which that was too few */
    struct text_layout layout;
    bool has_header;
    size_t next_job; /* the next row of CSV */
    size_t next_record;
    const struct record *last_printed;
    const struct record *refuted; /* the first that was false against expectation */
    char *refuted_trace;
    size_t refutations;
    size_t troubles; /* properties whose evidence could not be printed or saved */
};

/* runner_jobs.c */

/* Names the job in its record. */
GRAPH_MUST_CHECK enum graph_status slot_describe(struct graph_context *context, struct slot *slot);

/* Appends the properties of a campaign's job, not yet expanded. */
GRAPH_MUST_CHECK enum graph_status slot_read_properties(struct graph_context *context, const struct slot *slot,
                                                        struct graph_properties *properties);

/* Loads the job, and makes the records of the shard's properties. After a failure it is as before. */
GRAPH_MUST_CHECK enum graph_status slot_load(struct graph_context *context, struct slot *slot);
void slot_unload(struct slot *slot);

struct graph_job slot_job(struct slot *slot);

/* runner_shards.c */

/* Finds the jobs of which the shard has nothing, and the fingerprint of the campaign. It loads no model. */
GRAPH_MUST_CHECK enum graph_status shards_plan(struct runner *runner);

bool shards_include(const struct slot *slot, size_t property);

/* Sets the fingerprint of a job that is loaded. */
GRAPH_MUST_CHECK enum graph_status shards_mark_job(struct graph_context *context, struct slot *slot);

/* runner_outcomes.c */

/* The `decided` of a job; `data` is its slot. */
void outcomes_take(void *data, const struct graph_property *property, const struct graph_outcome *outcome);

/* The `close` of the campaign; `data` is the runner. */
void outcomes_close_job(void *data, size_t index, enum graph_status status, const char *message);

/* Prints the trace of the one false property of a batch, if it is still to be shown. */
GRAPH_MUST_CHECK enum graph_status outcomes_show_lone_refutation(struct runner *runner);

#endif
