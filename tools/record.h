/* What a campaign found. Every report is written from this, and a merge rebuilds it from the JSON of the shards.
 *
 * It owns all that it points at, allocated through the context, and all-zero is empty. A text is NULL where there is
 * none, and may hold any bytes: each report escapes it. */
#ifndef TOOLS_RECORD_H
#define TOOLS_RECORD_H

#include "graph/graph.h"

/* One property, with its outcome; see struct graph_property and struct graph_outcome. */
struct record {
    size_t index; /* in its job, from 0 */
    char *name;
    char *formula;
    char *place;
    enum graph_logic logic;
    enum graph_traces traces;
    enum graph_verdict expected;

    enum graph_verdict verdict;
    enum graph_strategy method;
    double seconds;
    uint64_t largest_states;
    uint32_t actions;
    uint32_t visible;
    uint32_t strong;
    char *relation;
    char *note;
    char *explanation;
    bool vacuous;
    bool cached;
    bool failed;
    bool interrupted;

    char *evidence; /* its kind, as graph_evidence_kind says */
    char *file;     /* the .aut file that holds it */
    char *trace;    /* as graph_trace_text gives it */
    /* page_capture makes these two, and JSON carries them as they are. After a merge they are a file's word. */
    char *chart;
    char *tree;
};

struct job_record {
    char *name;
    char *model;           /* its path */
    char *parameters;      /* NAME=VALUE, with spaces between them */
    char *fingerprint;     /* of the model and properties, if a shard has loaded them */
    size_t property_count; /* in all shards; 0 if that is not known */
    char *error;           /* why it could not be loaded, or did not end */
    bool interrupted;      /* before it was loaded, so it has no records */
    /* Those of this shard, by ascending index. */
    GRAPH_VECTOR(struct record) records;
};

struct results {
    bool is_campaign;  /* otherwise it is the one job of lts-check, whose name the reports need not repeat */
    char *fingerprint; /* of the jobs and options, in a shard */
    uint32_t shard;    /* from 1; 0 for the whole */
    uint32_t shard_count;
    double seconds; /* on the clock; after a merge, of the slowest shard */
    bool interrupted;
    bool saves_evidence;
    bool explains;
    GRAPH_VECTOR(struct job_record) jobs;
    GRAPH_VECTOR(char *) problems; /* errors of the whole, such as a shard that is missing */
};

/* What a record means to someone who wants all to hold. */
enum standing {
    STANDING_HOLDS,     /* it is true, or as expected */
    STANDING_FAILS,     /* it is false, or against its expectation */
    STANDING_ERROR,     /* it is refused or wrong */
    STANDING_UNDECIDED, /* it ran out of a budget, or was interrupted */
    STANDING_COUNT,
};

enum standing record_standing(const struct record *record);

/* "true", "false", "unknown" or "error". */
const char *record_verdict_name(const struct record *record);

struct tally {
    size_t verdicts[GRAPH_TRUE + 1];  /* an error or an interrupted property has none */
    size_t standings[STANDING_COUNT]; /* a job's error and a problem count as errors, an interrupted job as undecided */
    size_t stated;                    /* decided properties that have an expectation */
    size_t surprises;                 /* those that miss it */
    size_t cached;
    size_t interrupted;      /* properties */
    size_t interrupted_jobs; /* that were never loaded */
    double seconds;
};

/* Adds a job to the tally. */
void tally_job(struct tally *tally, const struct job_record *job);
struct tally results_tally(const struct results *results);

GRAPH_MUST_CHECK enum graph_status job_record_set_parameters(struct graph_context *context, struct job_record *job,
                                                             const char *const *parameters, size_t count);

void record_release(struct record *record);
void job_record_release(struct job_record *job);
void results_release(struct results *results);

/* Fills `chart` and `tree` from an outcome, where it has what they need. It is called only for HTML and JSON. */
GRAPH_MUST_CHECK enum graph_status page_capture(struct graph_context *context, const struct graph_network *network,
                                                const struct graph_outcome *outcome, struct record *record);

/* Writes one self-contained HTML page. It must work on a cancelled context too, and so never polls. */
GRAPH_MUST_CHECK enum graph_status page_write(const struct results *results, struct graph_output *output);

#endif
