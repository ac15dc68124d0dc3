/* The product of an LTS and the automaton of a negated LTL formula, and the search for a fair accepted cycle in it. */
#ifndef CHECK_LTL_PRODUCT_H
#define CHECK_LTL_PRODUCT_H

#include "check/witness.h"
#include "logic/emptiness.h"

struct graph_ltl_node {
    struct graph_position position;
    uint32_t parent; /* where the search came from, on a shortest way */
    uint32_t first;  /* of its arcs, once it is expanded */
};

struct graph_ltl_arc {
    uint32_t target;
    uint32_t transition; /* of the LTS; GRAPH_NONE where it idles */
    uint32_t promises;
};

struct graph_ltl_product {
    struct graph_context *context;
    const struct graph_lts *lts;
    struct graph_automaton automaton;
    bool can_idle;
    uint32_t open_end;   /* a state without steps that does not idle, or GRAPH_NONE */
    uint32_t transition; /* of the step that was listed last */

    /* The part that is stored, in breadth-first order. */
    GRAPH_VECTOR(uint32_t *) numbers; /* by automaton, then system state: the node plus one */
    GRAPH_VECTOR(struct graph_ltl_node) nodes;
    GRAPH_VECTOR(struct graph_ltl_arc) arcs;
    uint32_t expanded; /* the nodes below this have their arcs */

    bool seeks_prefix;
    uint32_t prefix_node; /* a bad prefix leads to this node, and ends with this transition; GRAPH_NONE if unknown */
    uint32_t prefix_transition;
};

/* On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_ltl_product_init(struct graph_context *context,
                                                          const struct graph_property *property,
                                                          const struct graph_alphabet *alphabet,
                                                          const struct graph_lts *lts,
                                                          struct graph_ltl_product *product);
void graph_ltl_product_release(struct graph_ltl_product *product);

/* The product for a search on the fly, which stores none of it. */
struct graph_runs graph_ltl_runs(struct graph_ltl_product *product);

/* Expands nodes until there are `arcs` arcs, none is left, or a bad prefix is sought and found. */
GRAPH_MUST_CHECK enum graph_status graph_ltl_expand(struct graph_ltl_product *product, size_t arcs);

static inline struct graph_range graph_ltl_arcs(const struct graph_ltl_product *product, uint32_t node)
{
    if (node >= product->expanded)
        return (struct graph_range){(uint32_t)product->arcs.count, 0};

    uint32_t first = product->nodes.items[node].first;
    uint32_t end = node + 1 < product->expanded ? product->nodes.items[node + 1].first : (uint32_t)product->arcs.count;
    return (struct graph_range){first, end - first};
}

/* What a cycle through some nodes and arcs still lacks to be accepted and fair. */
struct graph_ltl_tally {
    const struct graph_ltl_product *product;
    size_t words;       /* in a set of assumptions */
    uint64_t *assumed;  /* by letter: the assumptions on it */
    uint64_t *strong;   /* the assumptions that are */
    uint64_t *enabled;  /* scratch: at one node */
    uint64_t *owed;     /* weak ones that each node enables, and strong ones that some does, unless they are taken */
    uint64_t *taken;    /* by some arc */
    uint64_t *promised; /* by each arc */
};

/* On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_ltl_tally_init(const struct graph_ltl_product *product,
                                                        struct graph_ltl_tally *tally);
void graph_ltl_tally_release(struct graph_ltl_tally *tally);

void graph_ltl_tally_clear(struct graph_ltl_tally *tally);
void graph_ltl_tally_node(struct graph_ltl_tally *tally, uint32_t node);
void graph_ltl_tally_arc(struct graph_ltl_tally *tally, const struct graph_ltl_arc *arc);

/* Whether no cycle among the tallied nodes and arcs can be accepted and fair. */
bool graph_ltl_hopeless(const struct graph_ltl_tally *tally);

/* Whether a cycle through all of them is. */
bool graph_ltl_settled(const struct graph_ltl_tally *tally);

/* Whether the node enables a strong assumption that is owed. */
bool graph_ltl_tempts(struct graph_ltl_tally *tally, uint32_t node);

/* Whether the arc or its target would settle something. */
bool graph_ltl_helps(struct graph_ltl_tally *tally, const struct graph_ltl_arc *arc);

/* Strongly connected nodes, such that a cycle through all the arcs among them is accepted and fair. */
struct graph_ltl_component {
    uint32_t entry;  /* the least of them, or GRAPH_NONE if there is no such component */
    uint32_t *block; /* by node: the same as that of the entry for just these */
};

/* Finds the nearest in the stored part. The caller frees `block`, on failure too. */
GRAPH_MUST_CHECK enum graph_status graph_ltl_find_component(struct graph_ltl_tally *tally,
                                                            struct graph_ltl_component *component);

/* Both fill an empty run. */
GRAPH_MUST_CHECK enum graph_status graph_ltl_path(const struct graph_ltl_product *product, uint32_t node,
                                                  struct graph_run *run);
GRAPH_MUST_CHECK enum graph_status graph_ltl_lasso(struct graph_ltl_tally *tally,
                                                   const struct graph_ltl_component *component, struct graph_run *run);

#endif
