/* Which steps of a state bring an action nearer. It only steers a search, and decides nothing. */
#ifndef SEARCH_AIM_H
#define SEARCH_AIM_H

#include "lts/reverse.h"
#include "network/users.h"
#include "search/sample.h"

/* Why a rule is wanted. */
struct graph_want {
    uint64_t stamp;
    uint32_t rank;
    uint32_t component;        /* it is to bring this one nearer; GRAPH_NONE for a rule of the action itself */
    const uint32_t *distances; /* by state of that component */
};

struct graph_aim {
    struct graph_sample *sample;
    struct graph_users users;
    uint32_t **distances; /* by slot, then state: the steps to one that offers the label; NULL until it is needed */
    struct graph_reverse *backwards; /* by component; likewise */

    struct graph_want *wants; /* by rule */
    uint32_t *queue;
    uint32_t queued;
    uint64_t stamp;
};

/* The caller sets the sample, and releases it after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_aim_init(struct graph_aim *aim);
void graph_aim_release(struct graph_aim *aim);

/* Works backwards from the rules of a letter in this state. `salt` decides among equals. */
GRAPH_MUST_CHECK enum graph_status graph_aim_at(struct graph_aim *aim, const uint64_t *state, uint32_t letter,
                                                uint64_t salt);

/* For a step of that state: 0 if it has the letter, more the less directly it helps, and GRAPH_NONE if it does not. */
uint32_t graph_aim_rank(const struct graph_aim *aim, const uint64_t *state, const uint64_t *step);

#endif
