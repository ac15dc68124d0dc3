/* The properties of a batch that a symmetry of the network turns into each other, and so have one verdict. */
#ifndef SYMMETRY_RENAMINGS_H
#define SYMMETRY_RENAMINGS_H

#include "graph/logic.h"
#include "symmetry/group.h"

/* How a reading came from another. */
struct graph_descent {
    uint32_t origin; /* the property that it is a renaming of; GRAPH_NONE if it was not reached */
    uint32_t parent; /* GRAPH_NONE for the origin's own */
    uint32_t member; /* of the group: its symmetry renames the parent to this */
    bool stated;     /* some property has it */
};

/* A reading is the shape of a formula, with which of its actions each label satisfies. All-zero is empty. */
struct graph_renamings {
    size_t count;
    uint32_t *shapes;           /* by property; GRAPH_NONE if it is left out */
    struct graph_numbers alike; /* by shape: how many properties have it */
    size_t candidates;          /* the properties that share their shape with an earlier one */

    const struct graph_group *group;
    uint32_t *readings;                          /* by property; GRAPH_NONE if it has no candidate */
    GRAPH_VECTOR(struct graph_descent) descents; /* by reading */
};

/* Compares just the shapes of the properties that `open` marks, in time linear in their formulas.
 * On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_renamings_init(struct graph_context *context,
                                                        const struct graph_properties *properties, const bool *open,
                                                        struct graph_renamings *renamings);
void graph_renamings_release(struct graph_renamings *renamings);

/* Finds the renamings, in time linear in the candidates. The formulas are read against `labels`, which start with the
 * network's. The group must outlive the renamings. */
GRAPH_MUST_CHECK enum graph_status graph_renamings_find(struct graph_context *context,
                                                        const struct graph_properties *properties,
                                                        const struct graph_labels *labels,
                                                        const struct graph_group *group,
                                                        struct graph_renamings *renamings);

/* The earlier property that this one is a renaming of, which is no renaming itself; or else `property`. */
size_t graph_renamings_origin(const struct graph_renamings *renamings, size_t property);

/* Turns the evidence of a renaming's origin into its own, without `observed`. The run is replayed. */
GRAPH_MUST_CHECK enum graph_status graph_renamings_carry(struct graph_context *context,
                                                         const struct graph_renamings *renamings, size_t property,
                                                         const struct graph_evidence *original,
                                                         struct graph_evidence **result);

#endif
