/* Evidence for the verdicts of a batch. */
#ifndef VERIFY_EVIDENCE_H
#define VERIFY_EVIDENCE_H

#include "graph/verify.h"
#include "search/inquiry.h"
#include "verify/journal.h"

#include <pthread.h>

/* What the properties of a batch share. It is safe from several threads. */
struct graph_exhibitor {
    const struct graph_network *network;
    const struct graph_labels *labels; /* what the formulas are read against */
    const struct graph_check_options *options;

    pthread_mutex_t lock;
    bool tried;
    struct graph_lts *product; /* if it is small */
    struct graph_journal journal;
};

/* The first three fields are the caller's to set, and the rest zero. */
void graph_exhibitor_init(struct graph_exhibitor *exhibitor);
void graph_exhibitor_release(struct graph_exhibitor *exhibitor);

/* Whether the wish covers the verdict. */
static inline bool graph_wishes(const struct graph_exhibitor *exhibitor, const struct graph_property *property,
                                bool holds)
{
    const struct graph_check_options *options = exhibitor->options;
    if (options->evidence != GRAPH_COUNTEREXAMPLES)
        return options->evidence == GRAPH_ALL_EVIDENCE;
    return !holds && !(options->spares_expected && property->expected == GRAPH_FALSE);
}

/* As below, for the verdict of a finding, whose run it takes. `decided` has no graph. `*result` stays NULL too if the
 * finding has no run and the product is not small. */
GRAPH_MUST_CHECK enum graph_status
graph_exhibit_finding(struct graph_context *context, struct graph_exhibitor *exhibitor,
                      const struct graph_property *property, struct graph_finding *finding,
                      const struct graph_lifting *decided, struct graph_evidence **result);

/* `decided` is the graph that gave the verdict `holds`. `*result` stays NULL if the wish does not cover the case. */
GRAPH_MUST_CHECK enum graph_status graph_exhibit(struct graph_context *context, struct graph_exhibitor *exhibitor,
                                                 const struct graph_property *property, bool holds,
                                                 const struct graph_lifting *decided, struct graph_evidence **result);

#endif
