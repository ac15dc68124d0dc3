/* The findings of an audit by their definitions, on a product that is listed state by state. */
#ifndef REFERENCE_AUDIT_H
#define REFERENCE_AUDIT_H

#include "base/intern.h"
#include "reference/random.h"

#define AUDIT_MAX_COMPONENTS 6

struct audit_step {
    uint32_t source;
    uint32_t target;
    bool hidden;
    struct graph_transition parts[AUDIT_MAX_COMPONENTS]; /* the source is GRAPH_NONE for a component that stays */
};

struct reference_audit {
    struct graph_context *context;
    const struct graph_network *network;
    struct graph_interner states; /* each has AUDIT_MAX_COMPONENTS numbers */
    GRAPH_VECTOR(struct audit_step) steps;
    struct graph_interner findings; /* "KIND COMPONENT SUBJECT", with -1 and no subject for the whole system */
};

/* The caller sets the first two fields, and the rest to zero. Every passage of a source must have a name. */
void reference_audit(struct reference_audit *audit);
void reference_audit_release(struct reference_audit *audit);

/* Whether a component never moves again from a state of the product, and the system does not end either. */
bool reference_is_trapped(const struct reference_audit *audit, uint32_t state, uint32_t component);

/* Gives the component a source of random modes and passages. */
void random_source(struct graph_context *context, uint64_t *seed, struct graph_lts *lts);

#endif
