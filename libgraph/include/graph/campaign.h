/* Many batches under one scheduler, which shares the threads and the memory among them.
 *
 * It works in rounds of growing budgets, so the cheap properties of all jobs come before the hard ones of any. What
 * runs out of memory beside others is tried again alone. A job is held only while it has an open property. */
#ifndef GRAPH_CAMPAIGN_H
#define GRAPH_CAMPAIGN_H

#include "graph/verify.h"

/* All of it is borrowed until the job is closed. */
struct graph_job {
    const char *name;                    /* for the progress line; may be NULL */
    const struct graph_network *network; /* may be NULL if there are no properties */
    const struct graph_properties *properties;
    /* Its `decided` gets each outcome once, and never runs beside that of another job or `close`. Outcomes come as they
     * are known, but for the campaign's first second in the order of the batch, within each round if there are other
     * jobs. An outcome does not outlast the call. */
    struct graph_check_options options;
    bool forgives; /* a property that is refused or wrong for the model gets a `failed` outcome, and the others go on */
};

struct graph_campaign {
    size_t job_count;
    /* Loads a job through `context`. It is called from any thread, for several jobs at once. After a failure it leaves
     * nothing behind, and if that was for want of memory it may be called again. */
    enum graph_status (*open)(void *data, size_t index, struct graph_context *context, struct graph_job *job);
    /* Called once for each job, whether it was opened or not. Unless `status` is GRAPH_OK, `message` says why, and some
     * properties may have had no outcome. */
    void (*close)(void *data, size_t index, enum graph_status status, const char *message);
    void *data;
};

/* A job that fails does not stop the others. After graph_cancel, each open property gets an `interrupted` outcome, all
 * jobs are closed, those that were never opened with GRAPH_CANCELLED, and so does this fail. */
GRAPH_MUST_CHECK enum graph_status graph_run_campaign(struct graph_context *context,
                                                      const struct graph_campaign *campaign);

#define GRAPH_FINGERPRINT_SIZE 32

struct graph_fingerprint {
    uint8_t bytes[GRAPH_FINGERPRINT_SIZE];
};

/* A hash of all in a network, which may be NULL, and in the formulas of properties that a verdict depends on. */
struct graph_fingerprint graph_fingerprint(const struct graph_network *network,
                                           const struct graph_properties *properties);

#endif
