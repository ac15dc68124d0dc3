/* Finding the faults and the dead parts of a design, with no property written. See lts-audit(1) for what each kind of
 * finding means. A component with a source is judged in its terms, and any other by its states and transitions. */
#ifndef GRAPH_AUDIT_H
#define GRAPH_AUDIT_H

#include "graph/verify.h"

#define GRAPH_MAX_AUDIT_TRACES 100

enum graph_fault_kind {
    GRAPH_DEADLOCK,
    GRAPH_LIVELOCK,
    GRAPH_STATE_DEADLOCK,
    GRAPH_LOCAL_DEADLOCK,
    GRAPH_CONFLICT,
    GRAPH_UNREACHABLE_STATE,
    GRAPH_UNUSED_TRANSITION, /* with a source, a command */
    GRAPH_UNUSED_ASSIGNMENT,
    GRAPH_UNUSED_LABEL,
    GRAPH_UNUSED_VARIABLE,
    GRAPH_UNUSED_PARAMETER,
    GRAPH_FAULT_KIND_COUNT,
};

enum graph_audit_method {
    GRAPH_AUDIT_DEFAULT,
    GRAPH_AUDIT_COMPOSITIONAL,
    GRAPH_AUDIT_SYMBOLIC,
    GRAPH_AUDIT_FLAT,
};

/* By value, and then NULL: "deadlock", "livelock", "state-deadlock", ...; "default", "compositional", ... */
extern const char *const graph_fault_names[];
extern const char *const graph_audit_method_names[];

/* One finding. */
struct graph_fault {
    enum graph_fault_kind kind;
    uint32_t component; /* GRAPH_NONE for the whole system */
    char *subject;      /* the state, transition, command, label, variable or parameter; NULL for the whole system */
    char *place;        /* "FILE:LINE", or NULL */
    char *text;         /* what is wrong, in a few words that name the subject but not the component */
    size_t cause;       /* the index of the first of its group, which is the cause of the others */
    bool possible;      /* it was found in an abstraction, and may not be real */
    bool harmless;      /* it is listed, and does not fail the audit */
    struct graph_evidence *evidence; /* a run to it; NULL unless that was asked for, exists and is within the budgets */
};

/* All-zero is empty. */
struct graph_audit {
    GRAPH_VECTOR(struct graph_fault) faults; /* group after group, in an order that no method changes */
    GRAPH_VECTOR(char *) open;               /* a line for each question that the budgets left undecided */
    enum graph_audit_method method;          /* the one that answered last */
};

struct graph_audit_options {
    enum graph_audit_method method;
    double timeout; /* seconds for each of finding, grouping and tracing; 0: none */
    bool as_is;     /* otherwise a network that was reduced is GRAPH_REFUSED */
    bool traces;    /* for the first finding of each group, up to GRAPH_MAX_AUDIT_TRACES */
};

/* `audit` is empty, or has findings of graph_audit_add, which then come last. */
GRAPH_MUST_CHECK enum graph_status graph_audit(struct graph_context *context, const struct graph_network *network,
                                               const struct graph_audit_options *options, struct graph_audit *audit);

/* Appends a finding that is a group by itself and has no trace, for what is known without the network. It copies the
 * texts. */
GRAPH_MUST_CHECK enum graph_status graph_audit_add(struct graph_context *context, struct graph_audit *audit,
                                                   const struct graph_fault *fault);

void graph_audit_release(struct graph_audit *audit);

#endif
