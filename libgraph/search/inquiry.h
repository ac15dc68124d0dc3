/* What the methods that decide a property without its whole graph are asked, and what they answer.
 *
 * Each may give up, and none guesses. A method keeps nothing between calls: it is called again with a larger budget,
 * and its answer depends on its inquiry alone, whatever the threads and the clock. */
#ifndef SEARCH_INQUIRY_H
#define SEARCH_INQUIRY_H

#include "graph/evidence.h"
#include "logic/needs.h"

struct graph_inquiry {
    const struct graph_property *property;
    const struct graph_labels *labels; /* what the formula is read against; the results of the rules are among them */
    const struct graph_needs *needs;
    /* Only its components, rules and moves are there. It may be partly reduced, as far as the needs allow, so its
     * components have no label tables, and the results of its rules are representatives. */
    const struct graph_network *network;
    uint64_t budget; /* work, of which visiting one state or one transition is a unit */
    bool wants_run;  /* it changes no verdict */
};

/* All-zero is no answer. */
struct graph_finding {
    enum graph_verdict verdict;
    bool futile;     /* a larger budget would not help: the method does not apply, or has done all that it can */
    uint64_t states; /* the most that it held at once, or visited if it holds none */
    char *remark;    /* a few words on what it did, or on why it is futile; may be NULL */

    bool has_run;           /* only if one was wanted */
    bool partial;           /* as in struct graph_evidence */
    struct graph_trace run; /* of the inquiry's network */

    struct graph_lts *graph; /* may be NULL: what it decided on, if that preserves all of the needs */
};

/* On failure the finding still needs its release. */
typedef enum graph_status graph_method(struct graph_context *context, const struct graph_inquiry *inquiry,
                                       struct graph_finding *finding);

/* Makes the finding futile, for that reason. */
GRAPH_MUST_CHECK static inline enum graph_status graph_give_up(struct graph_context *context,
                                                               struct graph_finding *finding, const char *reason)
{
    finding->futile = true;
    finding->remark = graph_format(context, "%s", reason);
    return finding->remark ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
}

static inline void graph_finding_release(struct graph_finding *finding)
{
    graph_free(finding->remark);
    graph_trace_release(&finding->run);
    graph_lts_free(finding->graph);
    *finding = (struct graph_finding){0};
}

#endif
