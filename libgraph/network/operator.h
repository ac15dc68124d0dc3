/* What all operators do alike: they put their operands' components side by side, and carry the history along. */
#ifndef NETWORK_OPERATOR_H
#define NETWORK_OPERATOR_H

#include "graph/operators.h"

#define GRAPH_CADP_TAU "i"
#define GRAPH_CADP_EXIT "exit"

/* Whether `text` is one of two names for the internal action, either of which may be NULL. */
static inline bool graph_spells_tau(const char *const tau[2], const char *text)
{
    return (tau[0] && strcmp(text, tau[0]) == 0) || (tau[1] && strcmp(text, tau[1]) == 0);
}

/* An operator's result in the making. All-zero is empty. */
struct graph_draft {
    struct graph_context *context;
    struct graph_network *network;
    struct graph_numbers weak; /* labels of `network` */
};

/* Starts with the operands' components in order, their spelling and their history, and with no label or rule. */
GRAPH_MUST_CHECK enum graph_status graph_draft_start(struct graph_context *context, struct graph_draft *draft,
                                                     const struct graph_network *const *operands, size_t count);

/* Notes that `result` is made from `label` of `operand`, and so is weak if that is. */
GRAPH_MUST_CHECK enum graph_status graph_draft_derive(struct graph_draft *draft, uint32_t result,
                                                      const struct graph_network *operand, uint32_t label);

/* Enters a label in the history as hidden. */
GRAPH_MUST_CHECK enum graph_status graph_draft_remember(struct graph_draft *draft, const struct graph_labels *labels,
                                                        uint32_t label);

/* Declares the gates of a label, and notes that the model hides one. Neither does anything if it declares no gates. */
GRAPH_MUST_CHECK enum graph_status graph_draft_declare(struct graph_draft *draft, const char *label);
GRAPH_MUST_CHECK enum graph_status graph_draft_conceal(struct graph_draft *draft, const char *label);

/* Releases the draft, and hands its network over if `status`, which it passes on, is GRAPH_OK. */
GRAPH_MUST_CHECK enum graph_status graph_draft_finish(struct graph_draft *draft, enum graph_status status,
                                                      struct graph_network **result);

enum graph_relabelling_kind {
    GRAPH_RELABEL_HIDE,
    GRAPH_RELABEL_CUT,
    GRAPH_RELABEL_RENAME,
};

struct graph_relabelling {
    enum graph_relabelling_kind kind;
    struct graph_selection selection;
    const char *const *replacements;
    const char *tau[2]; /* what its patterns and replacements call the internal action; either may be NULL */
    bool remember;
};

/* graph_hide, graph_cut and graph_rename in one. `*culprit` is the pattern that a failure is about, or GRAPH_NONE. */
GRAPH_MUST_CHECK enum graph_status graph_apply_relabelling(struct graph_context *context,
                                                           const struct graph_network *network,
                                                           const struct graph_relabelling *relabelling,
                                                           uint32_t *culprit, struct graph_network **result);

struct graph_priorities {
    const struct graph_priority_chain *chains;
    size_t count;
    const char *tau[2]; /* what its patterns call the internal action; either may be NULL */
};

/* graph_prio with other names for the internal action. */
GRAPH_MUST_CHECK enum graph_status graph_apply_priorities(struct graph_context *context,
                                                          const struct graph_network *network,
                                                          const struct graph_priorities *priorities,
                                                          struct graph_network **result);

#endif
