#include "network/users.h"

enum graph_status graph_users_init(struct graph_context *context, const struct graph_stepper *stepper,
                                   struct graph_users *users)
{
    const struct graph_network *network = stepper->network;
    *users = (struct graph_users){.rule_count = (uint32_t)(network->rules.count + network->components.count)};
    for (size_t i = 0; i < network->components.count; i++)
        users->slot_count += stepper->fields[i].lts->label_count;
    GRAPH_TRY(GRAPH_NEW(context, users->starts, users->slot_count + 1));
    GRAPH_TRY(GRAPH_NEW(context, users->rules, network->moves.count + network->components.count));

    for (uint32_t rule = 0; rule < users->rule_count; rule++)
        for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++)
            users->starts[graph_slot(stepper, graph_rule_move(stepper, rule, i))]++;
    for (size_t slot = 0; slot < users->slot_count; slot++)
        users->starts[slot + 1] += users->starts[slot];
    for (uint32_t rule = 0; rule < users->rule_count; rule++)
        for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++)
            users->rules[--users->starts[graph_slot(stepper, graph_rule_move(stepper, rule, i))]] = rule;
    return GRAPH_OK;
}

void graph_users_release(struct graph_users *users)
{
    graph_free(users->starts);
    graph_free(users->rules);
}
