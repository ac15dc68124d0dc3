/* Choosing one state for each orbit, or nearly one: any state of the orbit is a sound choice.
 * Here a state is an array with the point of each component's state. */
#ifndef SYMMETRY_CANON_H
#define SYMMETRY_CANON_H

#include "symmetry/group.h"

/* A symmetry, with what it changes. */
struct graph_turn {
    uint32_t *image;
    struct graph_numbers moved;      /* the points */
    struct graph_numbers components; /* those with a state among them */
};

/* What the state of a component adds to the signature of a member. */
struct graph_mention {
    uint32_t member;
    int32_t weight;
};

/* Some members of one level. In a family, turn i swaps members i and i + 1. Otherwise it takes member i + 1 to 0. */
struct graph_stage {
    bool family;
    struct graph_numbers members; /* their points */
    struct graph_turn *turns;
    uint32_t *starts; /* by point: where its mentions start */
    struct graph_mention *mentions;
};

/* It does not change once it is made. */
struct graph_canon {
    const struct graph_points *points;
    GRAPH_VECTOR(struct graph_stage) stages;
};

/* Which symmetries of the group keep each label's entry in `letters`: `*selection` gets, by member of the group, the
 * least member that they exchange it with. `*order` is about how many of them move a state, and 1 if none does. */
GRAPH_MUST_CHECK enum graph_status graph_canon_select(struct graph_context *context, const struct graph_group *group,
                                                      const uint32_t *letters, uint32_t *selection, double *order);

/* The group must outlive it. On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_canon_init(struct graph_context *context, const struct graph_group *group,
                                                    const uint32_t *selection, struct graph_canon *canon);
void graph_canon_release(struct graph_canon *canon);

/* What one thread needs to use a canon. */
struct graph_canon_room {
    int64_t *signatures; /* for each anchor */
    uint32_t *scratch;   /* for each point */
    /* Unless NULL, a symmetry that is kept up so that the state has the same image under it, before and after. */
    uint32_t *back;
};

void graph_canonicalize(const struct graph_canon *canon, struct graph_canon_room *room, uint32_t *state);

/* Gives each component the one before it in its family, if swapping them leaves the state as it is, or GRAPH_NONE. */
void graph_find_twins(const struct graph_canon *canon, const uint32_t *state, uint32_t *twins);

#endif
