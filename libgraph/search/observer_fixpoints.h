/* The observer of a fixpoint formula plays one side of its game. A side is true if it argues that a node holds. */
#ifndef SEARCH_OBSERVER_FIXPOINTS_H
#define SEARCH_OBSERVER_FIXPOINTS_H

#include "search/observer.h"

/* The arrays are by side. */
struct graph_node_facts {
    uint64_t letters; /* of a modality */
    bool local;       /* it looks no further than what a state offers */
    bool value;       /* if it is local: where `offered` is offered */
    bool side;        /* the one that a search for its value plays */
    bool able[2];     /* on the cycles through it, the other side has no choice but for guards */
    bool pure[2];     /* from here on, no question is asked */
    bool deep[2];     /* a cycle through it has a favourable fixpoint */
    bool played[2];   /* a play of that side may come here */
    bool guards[2];   /* it is local, and a play of that side may ask for its value */
    bool starts[2];   /* it has a phase */
};

struct graph_branching {
    const struct graph_node *nodes;
    uint32_t count;
    struct graph_node_facts *facts;
    size_t words;    /* in a set of nodes */
    uint64_t *below; /* by node: those that one or more operands lead to */
    uint64_t offered;
};

static inline bool graph_is_below(const struct graph_branching *branching, uint32_t upper, uint32_t lower)
{
    return upper == lower || graph_bit(branching->below + upper * branching->words, lower);
}

/* The phase that plays a side from a node, and is not accepting. */
static inline uint32_t graph_node_phase(uint32_t node, bool side)
{
    return 4 * node + 2 * side;
}

GRAPH_MUST_CHECK enum graph_status graph_branching_init(struct graph_observer *observer);
GRAPH_MUST_CHECK enum graph_status graph_branching_observe(struct graph_observer *observer, uint32_t phase,
                                                           uint64_t offered, const struct graph_oracle *oracle,
                                                           struct graph_menu *menu);
void graph_branching_free(struct graph_branching *branching);

/* Gives phases TRAIT_STEADY, and sets `guarded` and `seeks_deadlock`. */
GRAPH_MUST_CHECK enum graph_status graph_find_steady(struct graph_observer *observer);

#endif
