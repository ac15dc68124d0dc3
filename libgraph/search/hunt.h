/* The search for a run that an observer wins, in the product of the observer and a network. It stores no transitions.
 *
 * A position is `1 + words` words: graph_pair(its phase, a number that its holder chooses), and then its state.
 * A move is the hash of the state that it leads to, and then that position. */
#ifndef SEARCH_HUNT_H
#define SEARCH_HUNT_H

#include "graph/evidence.h"
#include "search/colours.h"
#include "search/observer.h"
#include "search/pruning.h"

/* What all the searches for one property share. */
struct graph_terrain {
    struct graph_context *context;
    struct graph_stepper stepper;
    struct graph_observer observer;
    struct graph_pruning pruning;
    enum graph_proviso proviso; /* of all but dives; it loses no run that is sought */
    bool prunes;
    bool frozen;   /* no new question is answered, so that a position keeps its moves */
    size_t window; /* the words of waiting moves, or of a queue's past, that are kept to save work */

    uint64_t budget;
    uint64_t work;
    uint64_t expanded;
    uint64_t pruned; /* the states of which some steps were dropped */
};

/* A search that may miss positions. It holds a few bits for each, and its path. */
struct graph_dive {
    uint64_t seed;
    uint64_t *bits;
    size_t mask; /* of an index of `bits` */
    uint64_t count;
    uint32_t *heads; /* by hash: the last place on the path, plus one */
    size_t head_mask;
    struct graph_numbers links; /* by place: the one before with the same head, plus one */

    enum graph_proviso proviso;
    uint32_t pivot; /* the steps of this rule, or of the next, are tried first */
    bool shuffles;  /* each state has a pivot of its own */
};

/* All-zero is none. */
struct graph_path {
    struct graph_words positions;
    bool cyclic; /* the last position is that at `cycle` again; otherwise it wins */
    size_t cycle;
};

struct graph_hunt {
    struct graph_terrain *terrain;
    size_t size; /* the words of a position */
    struct graph_colours colours;
    struct graph_dive *dive;  /* in place of the colours, unless it is NULL */
    struct graph_hunt *inner; /* answers the observer's questions; NULL until there is one */
    bool answers;             /* it is an inner one */

    uint64_t limit;   /* of the terrain's work */
    size_t max_depth; /* of a depth-first search; 0: none */
    bool cut;         /* a search met that limit, or passed by a position where it should have sought cycles */
    bool keeps_past;  /* a breadth-first search keeps all its queue */
    uint64_t most;    /* positions that the colours held at once */

    bool won;
    struct graph_path path; /* if it won; empty if a breadth-first search had dropped its start */

    struct graph_words steps; /* of the state that was expanded last */
    struct graph_menu menu;   /* likewise */
    const uint64_t *state;    /* likewise */
    struct graph_words frames;
    struct graph_words waiting;
    struct graph_words painted; /* by an inner one, since the question was asked */
};

void graph_hunt_init(struct graph_terrain *terrain, struct graph_hunt *hunt);
void graph_hunt_release(struct graph_hunt *hunt);

/* The number of a move's position is four times the index of its step, plus these. */
#define GRAPH_MOVE_LEANS 1U
#define GRAPH_MOVE_IDLES 2U
#define GRAPH_MOVE_STEP 4U

/* Appends the moves of a position, which is not in `moves`, unless `hunt->menu.wins`. At the limit, some may be
 * missing. */
GRAPH_MUST_CHECK enum graph_status graph_hunt_expand(struct graph_hunt *hunt, const uint64_t *position,
                                                     struct graph_words *moves);

/* For the colours, and not for a dive. */
GRAPH_MUST_CHECK enum graph_status graph_hunt_paint(struct graph_hunt *hunt, const uint64_t *position,
                                                    enum graph_colour colour);

/* Makes every position white again, but for those of earlier questions. */
GRAPH_MUST_CHECK enum graph_status graph_hunt_forget(struct graph_hunt *hunt);

/* These three search from a white position, and set `won`. Unless they win or spend the limit, there is no winning run.
 * The first tries the others in turn, and starts with an empty path. */
GRAPH_MUST_CHECK enum graph_status graph_hunt_decide(struct graph_hunt *hunt, const uint64_t *start);
GRAPH_MUST_CHECK enum graph_status graph_hunt_depth(struct graph_hunt *hunt, const uint64_t *start);

/* With `cycles`, it starts a depth-first search at each deep position; without, it finds finite runs only. */
GRAPH_MUST_CHECK enum graph_status graph_hunt_breadth(struct graph_hunt *hunt, const uint64_t *start, bool cycles);

/* Shortens the path of a hunt that won, within work that is linear in it, and writes its run. */
GRAPH_MUST_CHECK enum graph_status graph_hunt_write_run(struct graph_hunt *hunt, struct graph_trace *run,
                                                        bool *partial);

static inline bool graph_hunt_is_spent(const struct graph_hunt *hunt)
{
    return hunt->terrain->work >= hunt->limit;
}

static inline uint32_t graph_phase_of(const uint64_t *position)
{
    return graph_pair_high(position[0]);
}

static inline bool graph_same_position(const uint64_t *one, const uint64_t *other, size_t size)
{
    return graph_phase_of(one) == graph_phase_of(other) && memcmp(one + 1, other + 1, (size - 1) * sizeof *one) == 0;
}

/* Puts before `path` the way to entry `last` of `queue`, whose numbers name their parents. Entry 0 is the start. */
GRAPH_MUST_CHECK enum graph_status graph_prepend_way(const struct graph_hunt *hunt, const uint64_t *queue,
                                                     uint32_t last, struct graph_path *path);

/* The word of a dive's table for a position, from which its bits are chosen too. */
static inline uint64_t graph_dive_hash(const struct graph_dive *dive, uint32_t phase, uint64_t hash)
{
    return graph_mix(hash ^ (dive->seed + phase));
}

#endif
