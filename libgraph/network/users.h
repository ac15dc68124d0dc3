/* The rules that use each label of each component. Rules are numbered as a stepper leads them, so the internal step of
 * a component is one too. A slot is a label of a component. */
#ifndef NETWORK_USERS_H
#define NETWORK_USERS_H

#include "network/successors.h"

struct graph_users {
    uint32_t rule_count;
    size_t slot_count;
    uint32_t *starts; /* by slot */
    uint32_t *rules;
};

/* On failure it still needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_users_init(struct graph_context *context, const struct graph_stepper *stepper,
                                                    struct graph_users *users);
void graph_users_release(struct graph_users *users);

static inline size_t graph_slot(const struct graph_stepper *stepper, struct graph_move move)
{
    return (size_t)(stepper->fields[move.component].leads - stepper->leads) + move.label;
}

#endif
