/* The questions that users ask of a network. Each is answered compositionally, and none depends on the threads. */
#ifndef GRAPH_VERIFY_H
#define GRAPH_VERIFY_H

#include "graph/evidence.h"
#include "graph/logic.h"
#include "graph/network.h"
#include "graph/tree.h"

enum graph_strategy {
    GRAPH_STRATEGY_DEFAULT,    /* all that serve the question, under growing budgets */
    GRAPH_STRATEGY_MEASURED,   /* try the merges of neighbours, and take the one that grows least */
    GRAPH_STRATEGY_INTERFACES, /* the same, with each part cut down to what its neighbours allow */
    GRAPH_STRATEGY_SMART,      /* merge in the order that smart reduction estimates */
    GRAPH_STRATEGY_FLAT,       /* build the whole product, with no reduction on the way */
    /* These only decide properties, and may leave one unknown. */
    GRAPH_STRATEGY_LINEAR,     /* compose, keeping of each part only its runs, for a property of all runs */
    GRAPH_STRATEGY_SHARED,     /* compose one graph for all properties of a batch */
    GRAPH_STRATEGY_WALK,       /* decide on the states that short searches and random walks meet */
    GRAPH_STRATEGY_ASSUME,     /* prove on a few components, whatever the others do */
    GRAPH_STRATEGY_SYMMETRY,   /* keep one state for each orbit, and decide one of the properties that are renamings */
    GRAPH_STRATEGY_CONFLUENCE, /* skip the states from which a hidden step commutes with all others */
    GRAPH_STRATEGY_ON_THE_FLY, /* search all states that partial-order reduction leaves, and store no transition */
    GRAPH_STRATEGY_BITSTATE,   /* seek a run with a few bits for each state */
    GRAPH_STRATEGY_SYMBOLIC,   /* solve a formula that is not LTL on sets of states, as decision diagrams */
    GRAPH_STRATEGY_COUNT,
};

/* By value, and then NULL. */
extern const char *const graph_strategy_names[];

/* Whether it can serve to minimize and compare too. */
static inline bool graph_strategy_composes(enum graph_strategy strategy)
{
    return strategy <= GRAPH_STRATEGY_FLAT;
}

/* Builds the smallest LTS that is equivalent to the network, as a network of one LTS that remembers the reduction.
 * For one LTS it takes O(m log n) time, but see hone-performance(7) on sharp bisimulation, and linear memory. */
GRAPH_MUST_CHECK enum graph_status graph_minimize(struct graph_context *context, const struct graph_network *network,
                                                  const struct graph_relation *relation, enum graph_strategy strategy,
                                                  struct graph_network **result);

/* As graph_minimize, for a network that is just an LTS (graph_network_as_lts) and a relation other than those of
 * traces. `*classes`, which the caller frees, gets for each state its number in the result; GRAPH_NONE if it is
 * unreachable; or, if the result needs no state for its class, a later number that just its class has. */
GRAPH_MUST_CHECK enum graph_status graph_minimize_classes(struct graph_context *context,
                                                          const struct graph_network *network,
                                                          const struct graph_relation *relation,
                                                          struct graph_network **result, uint32_t **classes);

/* The components under one parallel operator. */
struct graph_subtree {
    uint32_t first;
    uint32_t after;
};

/* As graph_minimize, but it composes and minimizes the nodes in their order, each with all hidden and cut that the rest
 * allows. Two nodes are disjoint, or the earlier one lies within the later. */
GRAPH_MUST_CHECK enum graph_status graph_minimize_nodes(struct graph_context *context,
                                                        const struct graph_network *network,
                                                        const struct graph_relation *relation,
                                                        const struct graph_subtree *nodes, size_t count,
                                                        struct graph_network **result);

/* The same network with each component minimized, after hiding and cutting what concerns that one alone. The strong
 * actions of sharp bisimulation are labels of the whole, so for that relation it uses strong bisimulation. */
GRAPH_MUST_CHECK enum graph_status graph_minimize_leaves(struct graph_context *context,
                                                         const struct graph_network *network,
                                                         enum graph_relation_kind kind, struct graph_network **result);

/* As graph_minimize, after hiding all that the properties cannot see, by the coarsest relation that preserves them all.
 * `relation`, unless NULL, is used instead, and is refused unless it preserves them. */
GRAPH_MUST_CHECK enum graph_status graph_minimize_for(struct graph_context *context,
                                                      const struct graph_network *network,
                                                      const struct graph_properties *properties,
                                                      const struct graph_relation *relation,
                                                      enum graph_strategy strategy, struct graph_network **result);

enum graph_difference_kind {
    GRAPH_DIFFERS_UNEXPLAINED, /* the text says why there is no more */
    GRAPH_DIFFERS_IN_FORMULA,  /* the text is an MCL formula that holds of the side, and not of the other */
    /* The side has a run, with as few actions as can be, that the other cannot match: */
    GRAPH_DIFFERS_IN_TRACE,      /* it cannot take the last step */
    GRAPH_DIFFERS_IN_REFUSAL,    /* it cannot then refuse all of `refused` */
    GRAPH_DIFFERS_IN_DIVERGENCE, /* it cannot then take hidden steps for ever, as the run's cycle does */
};

struct graph_difference {
    enum graph_difference_kind kind;
    unsigned side; /* 0 for the left network, 1 for the right */
    char *text;
    struct graph_trace trace;
    struct graph_labels *refused; /* a strong refusal has the internal action in it as "tau" */
};

/* Takes NULL. */
void graph_difference_free(struct graph_difference *difference);

/* The two networks of a comparison, and what to call them. */
struct graph_operands {
    const struct graph_network *networks[2];
    const char *names[2];
};

/* Indented lines that say which side has what. `folds` is that of graph_trace_style. The caller frees `*text`. */
GRAPH_MUST_CHECK enum graph_status graph_difference_text(struct graph_context *context,
                                                         const struct graph_difference *difference,
                                                         const struct graph_operands *operands, bool folds,
                                                         char **text);

/* Writes the formula of a difference as an MCL file that can be checked on both sides. */
GRAPH_MUST_CHECK enum graph_status graph_difference_write_formula(struct graph_context *context,
                                                                  const struct graph_difference *difference,
                                                                  const char *path);

struct graph_compare_options {
    struct graph_relation relation;
    enum graph_strategy strategy;
    bool as_is;    /* ignore the history; otherwise a question that it does not preserve is GRAPH_REFUSED */
    bool preorder; /* whether the left network is below the right one: all that it does, the right one can */
    /* Unless NULL, it gets why the answer is no, and otherwise NULL. Asking changes no answer. */
    struct graph_difference **difference;
    /* Unless NULL, it may be called once when the answer is known to be no, before a long search for the reason. */
    void (*refuted)(void *data);
    void *refuted_data;
};

/* Decides whether the networks are equivalent, or with `preorder` whether the left is below the right. Labels are
 * matched by their texts. Running out of a budget is a failure, and never an answer. */
GRAPH_MUST_CHECK enum graph_status graph_compare(struct graph_context *context, const struct graph_network *left,
                                                 const struct graph_network *right,
                                                 const struct graph_compare_options *options, bool *related);

/* The answer for one property. */
struct graph_outcome {
    enum graph_verdict verdict;
    enum graph_strategy method; /* the one that decided; the default if none did */
    double seconds;
    uint64_t largest_states; /* of the graphs that were built for it, before their reduction */
    uint32_t actions;        /* the visible labels of the network */
    uint32_t visible;        /* those that were not hidden */
    uint32_t strong;         /* those of the visible that were strong, and one more if the internal action was */
    const char *relation;    /* the name of the relation that it was reduced by; NULL if by none */
    char *note;              /* why it is unknown, or what it names in vain, or that it holds vacuously; or NULL */
    bool vacuous;            /* all of it is true for want of a trigger, which the note names */
    bool cached;             /* it comes from the cache on disk */
    bool failed;             /* it is unknown because the property is refused or wrong, as the note says */
    bool interrupted;        /* it is unknown because the work was cancelled */
    char *explanation;       /* NULL unless it was asked for: lines on what was kept and what was tried */
    struct graph_evidence *evidence; /* NULL unless it was asked for; if it was past a budget, the note says so */
    struct graph_tree *tree; /* likewise; without a verdict it is of the last composition that was tried, if any */
};

enum graph_evidence_wish {
    GRAPH_NO_EVIDENCE,
    GRAPH_COUNTEREXAMPLES, /* a path or lasso for each false property that has one */
    GRAPH_ALL_EVIDENCE,    /* for every verdict, and a subgraph where no run shows it */
};

struct graph_check_options {
    enum graph_evidence_wish evidence; /* it changes no verdict */
    bool spares_expected;              /* a property that is expected to be false need not get a counterexample */
    enum graph_strategy strategy;
    const struct graph_relation *relation; /* used where it preserves the property; NULL: the coarsest that does */
    double timeout;                        /* seconds for each property; 0: none */
    bool as_is;                            /* as for graph_compare */
    bool explain;                          /* give each outcome its explanation */
    bool tree;                             /* give each outcome its composition tree, but for a renaming */
    /* Unless NULL, called for each outcome in the order of the batch, as soon as it and those before it are known.
     * It is called from any thread, but never from two at once. */
    void (*decided)(void *data, const struct graph_property *property, const struct graph_outcome *outcome);
    void *decided_data;
};

/* Decides a batch in parallel. A property that runs out of time or memory is unknown, and the others go on.
 * A refusal comes before any outcome. `*outcomes` has one entry for each property. */
GRAPH_MUST_CHECK enum graph_status graph_check(struct graph_context *context, const struct graph_network *network,
                                               const struct graph_properties *properties,
                                               const struct graph_check_options *options,
                                               struct graph_outcome **outcomes);

void graph_outcomes_free(struct graph_outcome *outcomes, size_t count);

#endif
