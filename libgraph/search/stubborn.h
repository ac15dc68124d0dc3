/* Partial-order reduction: a subset of a state's steps that loses no run, but for the places of its quiet steps.
 *
 * A step is quiet if its letter is the internal action's and it cannot change whether a guarded letter is offered. The
 * subset depends on the state alone. It is ample if it puts off steps that are not quiet, and that needs a proviso. */
#ifndef SEARCH_STUBBORN_H
#define SEARCH_STUBBORN_H

#include "network/users.h"

struct graph_stubborn_options {
    const uint32_t *letters; /* by label of the network; NULL gives every step the internal letter */
    uint64_t guarded;        /* a set of letters */
    bool ignores_ends;       /* the quiet steps after the last other one may be lost */
};

struct graph_stubborn {
    const struct graph_stepper *stepper;
    struct graph_users users;
    struct graph_stubborn_part *parts; /* by component */
    struct graph_stubborn_rule *rules; /* as the stepper's `led` */
    struct graph_numbers loud;         /* the rules that have a step that is not quiet */
    bool ignores_ends;
    uint32_t *members; /* the rules of the set that is being closed */
    uint64_t clock;    /* for stamps */
};

/* Takes time linear in the network. On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_stubborn_init(struct graph_context *context,
                                                       const struct graph_stepper *stepper,
                                                       const struct graph_stubborn_options *options,
                                                       struct graph_stubborn *stubborn);
void graph_stubborn_release(struct graph_stubborn *stubborn);

/* Drops some of `steps`, which are all those of `state`, keeps the order of the others, and adds to `*work`.
 * Gives whether the rest is ample, which `may_be_ample` allows. */
bool graph_stubborn_prune(struct graph_stubborn *stubborn, const uint64_t *state, bool may_be_ample,
                          struct graph_words *steps, uint64_t *work);

#endif
