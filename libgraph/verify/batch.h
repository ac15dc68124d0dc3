/* A batch of properties while it is being decided, for the files that do that. */
#ifndef VERIFY_BATCH_H
#define VERIFY_BATCH_H

#include "base/digest.h"
#include "search/inquiry.h"
#include "symmetry/renamings.h"
#include "verify/compose.h"
#include "verify/decisions.h"
#include "verify/evidence.h"
#include "verify/symmetries.h"

/* What is kept of a property from one round to the next. */
struct graph_case {
    bool done;
    bool told;                           /* to the caller */
    bool waits;                          /* it is a renaming of a property that is not done */
    bool warned;                         /* of vacuity */
    bool curtailed;                      /* its evidence, or the search for vacuity, was past a budget */
    bool crowded;                        /* it ran out of memory beside others, and is to be tried alone */
    uint32_t retired;                    /* bit 1 << strategy for each that has nothing more to give */
    size_t parts_left;                   /* when composition last stopped */
    char *obstacle;                      /* why the last strategy retired */
    const struct graph_property *origin; /* the one whose verdict it took as a renaming, or NULL */
};

/* What the batches of a campaign share: their count of outcomes, and the turn to tell one. */
struct graph_board {
    pthread_mutex_t lock;
    double start;
    bool streams; /* after the first second outcomes come in any order, and none is kept once it is told */
    size_t verdicts[GRAPH_TRUE + 1];
    size_t open;      /* properties of the batches that are there */
    size_t jobs_left; /* that were not opened yet */
};

struct graph_batch {
    struct graph_context *context;
    const struct graph_network *network;
    const struct graph_properties *properties;
    const struct graph_check_options *options;
    struct graph_board *board;
    const char *name; /* this and the next as in struct graph_job */
    bool forgives;

    struct graph_labels *labels; /* what the formulas are read against: the network's, and maybe more */
    bool *imposed;               /* by label: the strong ones of the relation in the options */
    struct graph_cache cache;
    struct graph_hasher question; /* with a cache on disk: how the keys of all its verdicts start */
    struct graph_exhibitor exhibitor;
    struct graph_symmetries symmetries;
    struct graph_renamings renamings;

    bool flat;       /* nothing is hidden or reduced */
    unsigned round;  /* from 0 */
    uint64_t budget; /* of work, for each strategy and property in this round */
    bool alone;      /* no other property is being decided */
    bool in_company; /* other batches are being decided, so the crowded properties must wait */
    bool retrying;   /* only the crowded ones are tried */
    bool unshared;   /* the graph for all properties was past the time or the memory */

    struct graph_outcome *outcomes;
    struct graph_case *cases;
    size_t announced; /* all before this are told; the board's lock guards it, `done`, `told` and these: */
    size_t held;      /* done, and not told */
};

/* The work on one property in one round. */
struct graph_attempt {
    struct graph_context *context; /* ends with the property's time */
    struct graph_batch *batch;
    const struct graph_property *property;
    struct graph_outcome *outcome;
    struct graph_case *progress;
    struct graph_needs needs;
    double start;
    _Atomic enum graph_strategy running;
};

/* A graph that answers a property as the network does. */
struct graph_ground {
    struct graph_lts *lts;
    struct graph_journal journal;
    const struct graph_needs *needs; /* what it preserves; NULL if it is the product */
    struct graph_decision *decision; /* of its composition, or NULL; once recalled, it answers in place of `lts` */
    bool only_proves; /* it may refute a property that the network satisfies, which then gets no verdict */
};

static inline bool graph_is_open(const struct graph_case *progress)
{
    return !progress->done && !progress->waits;
}

/* By the default strategy and with no budget, for its caller to add to. */
static inline struct graph_composition graph_composition_for(struct graph_batch *batch, const struct graph_needs *needs)
{
    return (struct graph_composition){
        .network = batch->network,
        .cache = &batch->cache,
        .goal = {.image = needs->representative,
                 .equivalence = {.strong = needs->strong, .divergence = needs->divergence}},
    };
}

/* attempt.c */

typedef enum graph_status graph_effort(struct graph_attempt *attempt, void *data);

/* Makes an effort for one property that is not done, on its time, and announces it if that ends it. An effort that runs
 * out of memory beside others leaves it crowded, and one that is past any other budget leaves it unknown. */
GRAPH_MUST_CHECK enum graph_status graph_attempt_with(struct graph_batch *batch, size_t index, graph_effort *effort,
                                                      void *data);

/* The needs of a property, or those of the relation in the options if that preserves it. */
GRAPH_MUST_CHECK enum graph_status graph_batch_needs(struct graph_context *context, const struct graph_batch *batch,
                                                     const struct graph_property *property, struct graph_needs *needs);

/* Both give the outcome its verdict, evidence and notes. `journal` leads to the network of the inquiry. */
GRAPH_MUST_CHECK enum graph_status graph_conclude_on(struct graph_attempt *attempt, enum graph_strategy method,
                                                     const struct graph_ground *ground);
GRAPH_MUST_CHECK enum graph_status graph_conclude_from(struct graph_attempt *attempt, enum graph_strategy method,
                                                       struct graph_finding *finding,
                                                       const struct graph_journal *journal);

/* The same for a renaming, from the outcome of its origin. */
GRAPH_MUST_CHECK enum graph_status graph_conclude_as(struct graph_attempt *attempt, size_t origin);

static inline void graph_note_states(struct graph_attempt *attempt, uint64_t states)
{
    if (states > attempt->outcome->largest_states)
        attempt->outcome->largest_states = states;
}

/* Does that, and adds a line to the explanation if there is one, and memory for it. `remark` may be NULL. */
void graph_note_step(struct graph_attempt *attempt, enum graph_strategy method, uint64_t states, const char *remark);

/* Replaces the tree of the outcome, if one was asked for. `states` are those of its root. */
void graph_note_tree(struct graph_attempt *attempt, enum graph_strategy method, uint64_t states,
                     const struct graph_journal *journal);

/* portfolio.c: an effort that gives each strategy which the options allow the budget of the round. It fails with
 * GRAPH_TOO_LARGE once all have retired. */
graph_effort graph_try_strategies;

/* sharing.c: decides all properties that are not done on one graph, unless that takes more than `budget` for each.
 * With no budget, 0, it ends them all. */
GRAPH_MUST_CHECK enum graph_status graph_share(struct graph_batch *batch, uint64_t budget);

/* renamed.c: before a round, sets aside the properties that are renamings of others, if they can be found at a small
 * part of its cost. After it, ends those whose origins are done. */
GRAPH_MUST_CHECK enum graph_status graph_defer_renamings(struct graph_batch *batch);
GRAPH_MUST_CHECK enum graph_status graph_end_renamings(struct graph_batch *batch);

/* verdicts.c: with a cache on disk, ends the properties whose outcomes it has, and keeps one that has a verdict. */
GRAPH_MUST_CHECK enum graph_status graph_recall_verdicts(struct graph_batch *batch);
void graph_remember_verdict(const struct graph_attempt *attempt);

/* board.c */

void graph_board_init(struct graph_board *board, bool streams);
void graph_board_release(struct graph_board *board);

/* Ends a property with the outcome that it has, and tells those whose turn has come. */
void graph_announce(struct graph_batch *batch, size_t index);

/* Ends it as failed, for the reason that `context` has. */
void graph_fail_property(struct graph_context *context, struct graph_batch *batch, size_t index);

/* Ends all that are not done as interrupted, and tells all. */
void graph_salvage(struct graph_batch *batch);

/* Tells the outcomes that have waited long enough, or all that there are. */
void graph_tell_due(struct graph_batch *batch, bool all);

/* For an attempt, and for a batch. They do that too. */
graph_watcher graph_watch_attempt;
graph_watcher graph_watch_batch;

/* batch.c */

/* The caller sets the fields down to `forgives`, and the rest to zero. On failure it still needs its release, which
 * frees the outcomes unless the caller took them and left NULL. */
GRAPH_MUST_CHECK enum graph_status graph_batch_init(struct graph_batch *batch);
void graph_batch_release(struct graph_batch *batch);

static inline bool graph_batch_is_done(const struct graph_batch *batch)
{
    return batch->announced == batch->properties->count;
}

/* Gives each open property the budget of a round. */
GRAPH_MUST_CHECK enum graph_status graph_batch_play(struct graph_batch *batch, unsigned round, bool in_company);

/* After a round in company: tries the crowded properties alone. */
GRAPH_MUST_CHECK enum graph_status graph_batch_retry(struct graph_batch *batch);

/* As graph_check, but unless `budget` is 0, it ends with the first round that has so much. */
GRAPH_MUST_CHECK enum graph_status graph_check_within(struct graph_context *context,
                                                      const struct graph_network *network,
                                                      const struct graph_properties *properties,
                                                      const struct graph_check_options *options, uint64_t budget,
                                                      struct graph_outcome **outcomes);

/* Leaves only its verdict. */
void graph_outcome_release(struct graph_outcome *outcome);

/* Frees what it keeps only to save time. */
void graph_batch_shed(struct graph_batch *batch);

/* Makes the effort for all open properties, in parallel, and unless the batch is in company, then alone for the crowded
 * ones. */
GRAPH_MUST_CHECK enum graph_status graph_attempt_all(struct graph_batch *batch, graph_effort *effort, void *data);

#endif
