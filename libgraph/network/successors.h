/* The one successor function of networks. A state is the states of all components, packed into 64-bit words. */
#ifndef NETWORK_SUCCESSORS_H
#define NETWORK_SUCCESSORS_H

#include "base/bits.h"
#include "base/sort.h"
#include "graph/network.h"

struct graph_field {
    struct graph_lts *lts;     /* sorted */
    struct graph_lts *leading; /* only its transitions that are internal or lead a rule */
    uint32_t word;
    uint32_t shift;
    uint64_t mask;
    uint32_t *leads;  /* by label: where the rules that it leads start in `led` */
    uint32_t *starts; /* by state and label: its first transition; NULL where that table would be too sparse */
};

struct graph_stepper {
    const struct graph_network *network;
    size_t words; /* in a state */
    struct graph_field *fields;
    struct graph_move *moves; /* those of the network, with the leader of each rule first */
    struct graph_rule *led;   /* the rules by leader; an internal step has no moves, and its component is `first` */
    uint32_t *leads;
};

/* Reads only the components, rules and moves of `network`, which must outlive the stepper. */
GRAPH_MUST_CHECK enum graph_status
graph_stepper_init(struct graph_context *context, const struct graph_network *network, struct graph_stepper *stepper);
void graph_stepper_release(struct graph_stepper *stepper);

/* The moves of a rule in `led`, of which an internal step has one. */
static inline uint32_t graph_rule_width(const struct graph_stepper *stepper, uint32_t rule)
{
    return stepper->led[rule].count ? stepper->led[rule].count : 1;
}

static inline struct graph_move graph_rule_move(const struct graph_stepper *stepper, uint32_t rule, uint32_t index)
{
    const struct graph_rule *led = &stepper->led[rule];
    return led->count ? stepper->moves[led->first + index] : (struct graph_move){led->first, GRAPH_TAU};
}

/* The state of one component, as its own LTS numbers it. */
uint32_t graph_stepper_local(const struct graph_stepper *stepper, const uint64_t *state, uint32_t component);

void graph_stepper_initial(const struct graph_stepper *stepper, uint64_t *state);

/* Appends each step from `state` as 1 + `words` words: graph_pair(its rule in `led`, its label), and then its target.
 * Their order is fixed, and there may be duplicates. Several threads may call this at once. */
GRAPH_MUST_CHECK enum graph_status graph_successors(struct graph_context *context, const struct graph_stepper *stepper,
                                                    const uint64_t *state, struct graph_words *steps);

#endif
