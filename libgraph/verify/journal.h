/* How a graph was composed from a network, so that a run of it can be lifted to a run of the network. */
#ifndef VERIFY_JOURNAL_H
#define VERIFY_JOURNAL_H

#include "base/sort.h"
#include "check/witness.h"
#include "graph/evidence.h"
#include "graph/tree.h"

/* One product. Nodes number the components of the network first, and then these. */
struct graph_merge {
    struct graph_network *inside; /* its parts, and rules whose results are below `label_count` */
    uint32_t label_count;
    uint32_t *nodes;           /* by part */
    bool *strong;              /* by label; NULL for the last product, which was not reduced */
    struct graph_lts *reduced; /* what became of the product, if the journal is linear */
    uint32_t states;           /* of the product, if it was reduced */
    uint32_t reduced_states;   /* 0 if it was not */
};

/* All-zero is empty. */
struct graph_journal {
    GRAPH_VECTOR(struct graph_merge) merges; /* each after its parts; none if the graph is the plain product */
    bool divergence;
    bool linear; /* products were reduced for an observer of the strong labels, and not by a bisimulation */
    struct graph_words vectors; /* by state of the last product: the packed states of its parts */
};

/* Copies what it needs. `strong` is as in struct graph_merge. */
GRAPH_MUST_CHECK enum graph_status graph_journal_add(struct graph_context *context, struct graph_journal *journal,
                                                     const struct graph_merge *merge);
void graph_journal_release(struct graph_journal *journal);

struct graph_lifting {
    const struct graph_network *network;
    const struct graph_journal *journal;
    const struct graph_lts *lts; /* the last product, as it was built */
    const uint32_t *image;       /* by label of the network: its label in `lts`; NULL if they are the same */
    bool settles;                /* the run is to end where no part can take an internal step */
};

/* Replaces `*tree` by the parts that the journal leaves, under a root with that method and those states, or by NULL for
 * want of memory. It needs only the network and the journal, which may have been cut short by a failure. */
void graph_journal_outline(struct graph_context *context, const struct graph_lifting *lifting, const char *method,
                           uint64_t states, struct graph_tree **tree);

/* Makes a run of the network that passes through states equivalent to those of `run`, with the same steps but for
 * inert ones between them, and replays it. A cycle may come out several times as long. A run that is stuck only because
 * divergence was not preserved comes out open. It rebuilds the products of those merges alone whose parts move. */
GRAPH_MUST_CHECK enum graph_status graph_lift(struct graph_context *context, const struct graph_lifting *lifting,
                                              const struct graph_run *run, struct graph_trace *trace);

/* The same in place, for a run of the network that is the last merge. It needs no `lts`. After a failure the trace is
 * fit only for its release. */
GRAPH_MUST_CHECK enum graph_status graph_lift_trace(struct graph_context *context, const struct graph_lifting *lifting,
                                                    struct graph_trace *trace);

#endif
