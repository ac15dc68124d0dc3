/* The things that a symmetry of a network permutes, in one numbering: its components, then its labels, then the states
 * of each component, and then the labels of each. A permutation is an array that gives each point its image. */
#ifndef SYMMETRY_POINTS_H
#define SYMMETRY_POINTS_H

#include "base/intern.h"
#include "graph/evidence.h"

/* The points of one component. */
struct graph_place {
    struct graph_lts *lts; /* sorted */
    uint32_t states;       /* that of its state 0 */
    uint32_t labels;
};

struct graph_points {
    const struct graph_network *network;
    uint32_t components;
    uint32_t anchors; /* the components and the labels of the network are below this */
    uint32_t locals;  /* the states are below this */
    uint32_t count;
    struct graph_place *places;
    struct graph_interner rules; /* the point of the result, then those of the moves in ascending order */
};

/* The points, transitions and moves together. */
uint64_t graph_points_size(const struct graph_network *network);

/* The network must outlive them, and its size fit 32 bits. On failure they still need their release. */
GRAPH_MUST_CHECK enum graph_status graph_points_init(struct graph_context *context, const struct graph_network *network,
                                                     struct graph_points *points);
void graph_points_release(struct graph_points *points);

/* Whether `image`, which may be any array of points, is a symmetry. It takes time about linear in the size. */
GRAPH_MUST_CHECK enum graph_status graph_is_symmetry(struct graph_context *context, const struct graph_points *points,
                                                     const uint32_t *image, bool *holds);

static inline uint32_t graph_label_image(const struct graph_points *points, const uint32_t *image, uint32_t label)
{
    return image[points->components + label] - points->components;
}

/* Appends to `trace` the image of a step of `from` under a symmetry. */
GRAPH_MUST_CHECK enum graph_status graph_add_step_image(struct graph_context *context,
                                                        const struct graph_points *points, const uint32_t *image,
                                                        const struct graph_trace *from, size_t step,
                                                        struct graph_trace *trace);

#endif
