/* What states can do across internal steps, in terms of classes, as shared sorted sets of graph_pair(label, class). */
#ifndef REDUCE_CLOSURE_H
#define REDUCE_CLOSURE_H

#include "base/intern.h"
#include "base/sort.h"
#include "graph/lts.h"

/* The caller sets the first three fields, and the rest to zero. */
struct graph_closure {
    struct graph_context *context;
    const struct graph_lts *lts; /* sorted, and with no internal cycle but loops */
    bool trailing;               /* internal steps may follow an action too, and a loop is the action `label_count` */

    uint32_t *silent; /* by state, if `trailing`: the set of its internal steps, any number of them */
    uint32_t *active; /* by state: the set of its actions */
    struct graph_interner sets;
    uint32_t *order;
    struct graph_words sum;
    struct graph_words spare;
    uint64_t work;
};

/* Computes all sets anew. `classes` is by state; NULL gives each its own. It stops, with `*fits` false, once it has
 * handled more than `cap` entries. */
GRAPH_MUST_CHECK enum graph_status graph_close(struct graph_closure *closure, const uint32_t *classes, uint64_t cap,
                                               bool *fits);

/* Computes the sets of some states again, and keeps the others with their numbers. Each state must come after those
 * that it reaches by internal steps. */
GRAPH_MUST_CHECK enum graph_status graph_close_again(struct graph_closure *closure, const uint32_t *classes,
                                                     const uint32_t *states, size_t count);
void graph_closure_release(struct graph_closure *closure);

static inline struct graph_words graph_closure_set(const struct graph_closure *closure, uint32_t set)
{
    return (struct graph_words){(uint64_t *)graph_interner_key(&closure->sets, set),
                                graph_interner_size(&closure->sets, set) / sizeof(uint64_t), 0};
}

#endif
