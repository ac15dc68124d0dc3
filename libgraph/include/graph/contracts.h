/* What a user knows about the parts of a network: interfaces that restrict a part, and obligations that a part meets.
 * None of it is taken on trust. All functions refuse a network with rates or probabilities.
 *
 * The action of a rule is the label that a trace shows for it: its result, or if that is hidden its first move. */
#ifndef GRAPH_CONTRACTS_H
#define GRAPH_CONTRACTS_H

#include "graph/verify.h"

/* The orders in which some actions of a network may happen: the traces of a graph. */
struct graph_protocol {
    const struct graph_network *graph;
    struct graph_patterns sync; /* those actions, and all else is hidden in the graph; none: all of the graph's gates */
    const char *name;           /* for messages and traces */
    bool late;                  /* as an assumption, it says nothing of the step that breaks a guarantee */
    bool quiet;                 /* a gate or pattern that matches no action draws no warning */
};

struct graph_bounded_part {
    const char *name;                       /* of the component that stands for it */
    const bool *members;                    /* by component: it is in the part; at least one is */
    const struct graph_protocol *interface; /* a guess, or NULL */
    const bool *neighbours;                 /* without a guess: the other components that the interface is made from */
};

/* A network with the same product, in which one component stands for the part: just those of its states and steps that
 * the interface allows. The whole part is never built. A guess that cuts a step which the network can take is
 * GRAPH_BAD_INPUT, with a trace; one that cannot be checked under `options` is GRAPH_TOO_LARGE. */
GRAPH_MUST_CHECK enum graph_status graph_restrict_part(struct graph_context *context,
                                                       const struct graph_network *network,
                                                       const struct graph_bounded_part *part,
                                                       const struct graph_check_options *options,
                                                       struct graph_network **result);

/* Refuses a property that may hold of a part and not of the whole, and one that graph_check would refuse.
 * It warns of actions that never happen. */
GRAPH_MUST_CHECK enum graph_status graph_admit_claim(struct graph_context *context, const struct graph_network *network,
                                                     const struct graph_properties *claim, bool as_is);

/* Refuses a protocol, as a property, that speaks of an action which was hidden since the network was a model. */
GRAPH_MUST_CHECK enum graph_status graph_admit_protocol(struct graph_context *context,
                                                        const struct graph_network *network,
                                                        const struct graph_protocol *protocol);

struct graph_obligation {
    const bool *members; /* by component: it is in the part; none need be */
    const struct graph_protocol *assumed;
    size_t assumed_count;
    const struct graph_protocol *guaranteed; /* or NULL, and then */
    const struct graph_properties *claim;    /* is one property, of a kind that graph_admit_claim accepts */
};

/* All-zero is unknown. */
struct graph_discharge {
    enum graph_verdict verdict;
    uint64_t largest_states;
    char *reason; /* why it is unknown, or else the trace, if any, that shows it false; the caller frees it */
};

/* Checks the part among components that may take any of their steps at any time, run for ever, or stop, as far as the
 * assumptions allow. If true, the guarantee holds of every run of the network that meets the assumptions. False says
 * nothing of the network. Of `options`, only the strategy and the timeout count. */
GRAPH_MUST_CHECK enum graph_status graph_check_obligation(struct graph_context *context,
                                                          const struct graph_network *network,
                                                          const struct graph_obligation *obligation,
                                                          const struct graph_check_options *options,
                                                          struct graph_discharge *discharge);

#endif
