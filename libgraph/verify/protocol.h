/* What interfaces and obligations share: the actions of a network, a protocol over them, and the search for a step that
 * a protocol refuses. */
#ifndef VERIFY_PROTOCOL_H
#define VERIFY_PROTOCOL_H

#include "graph/contracts.h"

/* All-zero is empty. */
struct graph_actions {
    struct graph_labels *labels; /* those of the network, and then the hidden actions */
    uint32_t *of_rule;
};

/* On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status
graph_actions_init(struct graph_context *context, const struct graph_network *network, struct graph_actions *actions);
void graph_actions_release(struct graph_actions *actions);

/* A protocol as a component. All-zero is empty. */
struct graph_monitor {
    struct graph_lts *lts; /* deterministic, sorted, without internal steps, and labelled by actions */
    bool *watched;         /* by action */
};

/* Unless `possible` is NULL, the protocol's other actions are hidden. On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_monitor_init(struct graph_context *context,
                                                      const struct graph_actions *actions,
                                                      const struct graph_protocol *protocol, const bool *possible,
                                                      struct graph_monitor *monitor);
void graph_monitor_release(struct graph_monitor *monitor);

/* Adds a label that the table lacks: `stem`, with a number after it if need be. */
GRAPH_MUST_CHECK enum graph_status graph_add_fresh_label(struct graph_context *context, struct graph_labels *labels,
                                                         const char *stem, uint32_t *label);

/* A network in which the steps that a protocol refuses are rules with one result of their own. In those, `witness`
 * takes a label that stands for the action. */
struct graph_refusals {
    struct graph_network *network; /* its label table is unshared */
    uint32_t fail;                 /* that result */
    uint32_t witness;
};

/* Gives the network its labels, which are `labels` and the one for a failure. */
GRAPH_MUST_CHECK enum graph_status graph_refusals_init(struct graph_context *context, const struct graph_labels *labels,
                                                       struct graph_refusals *refusals);

/* Adds to the witness's table the label `fail: ACTION`. */
GRAPH_MUST_CHECK enum graph_status graph_add_refusal_label(struct graph_context *context, struct graph_labels *labels,
                                                           const char *action, uint32_t *label);

/* True if no refused step can be reached. Otherwise the reason is a trace that ends in the witness's label, and
 * `*refused` is that label, or GRAPH_NONE for want of a trace. */
GRAPH_MUST_CHECK enum graph_status graph_seek_refusal(struct graph_context *context,
                                                      const struct graph_refusals *refusals,
                                                      const struct graph_check_options *options,
                                                      struct graph_discharge *discharge, uint32_t *refused);

/* Decides one property of the network as it is. */
GRAPH_MUST_CHECK enum graph_status graph_seek_violation(struct graph_context *context, struct graph_network *network,
                                                        const struct graph_properties *claim,
                                                        const struct graph_check_options *options,
                                                        struct graph_discharge *discharge);

#endif
