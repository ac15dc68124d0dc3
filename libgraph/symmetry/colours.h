/* Colourings of the points of a network, and the search for a symmetry that takes one point to another. */
#ifndef SYMMETRY_COLOURS_H
#define SYMMETRY_COLOURS_H

#include "symmetry/points.h"

/* The first three fields are the caller's to set, and the rest zero. */
struct graph_painter {
    struct graph_context *context;
    const struct graph_points *points;
    uint64_t limit; /* once the work is past it, nothing more is refined or found */
    uint64_t work;  /* as in struct graph_inquiry */

    uint64_t *colours; /* by point: a symmetry that fixes the pinned points keeps them */
    uint32_t *cells;   /* by anchor, after graph_painter_settle: the least point of its colour */

    uint64_t round_work;
    uint64_t *sides[2]; /* the colours before and after the symmetry that is sought */
    uint64_t *moved[2]; /* the points that differ between those, by colour */
    uint64_t *sums;
    uint32_t *slots;
    size_t slot_count;
};

/* On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_painter_init(struct graph_painter *painter);
void graph_painter_release(struct graph_painter *painter);

/* The work of one pass over a network of that size. */
uint64_t graph_round_work(uint64_t size);

/* Gives a point a colour of its own, so that later symmetries fix it. */
void graph_painter_pin(struct graph_painter *painter, uint32_t point);

/* Refines the colours until they are stable or tell all anchors apart. */
GRAPH_MUST_CHECK enum graph_status graph_painter_settle(struct graph_painter *painter);

struct graph_wish {
    uint32_t from;
    uint32_t onto;
    bool swaps; /* `onto` goes to `from` too, and as little else as can be moves */
};

/* Fills `image` with a verified symmetry that keeps the colours. It may miss one. */
GRAPH_MUST_CHECK enum graph_status graph_painter_match(struct graph_painter *painter, struct graph_wish wish,
                                                       uint32_t *image, bool *found);

#endif
