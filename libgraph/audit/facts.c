#include "audit/facts.h"

#include "graph/source.h"
#include "lts/tidy.h"
#include "network/users.h"

static enum graph_status mark_final(struct graph_context *context, const struct graph_source *source,
                                    struct graph_part_facts *part)
{
    bool any = false;
    for (size_t mode = 0; mode < source->modes.count; mode++)
        any |= source->modes.items[mode].final;
    if (any)
        GRAPH_TRY(GRAPH_NEW(context, part->final, graph_bit_words(source->mode_of.count)));
    for (size_t state = 0; any && state < source->mode_of.count; state++)
        if (source->modes.items[source->mode_of.items[state]].final)
            graph_set_bit(part->final, state);
    for (size_t i = 0; any && i < source->restless.count; i++)
        graph_clear_bit(part->final, source->restless.items[i]);
    return GRAPH_OK;
}

/* A loop is passive if a passive command makes it, and no other. */
static enum graph_status mark_passive(struct graph_context *context, const struct graph_source *source,
                                      const struct graph_lts *lts, struct graph_part_facts *part)
{
    GRAPH_TRY(GRAPH_NEW(context, part->passive, graph_bit_words(lts->transition_count)));
    for (int clears = 0; clears < 2; clears++) {
        for (const struct graph_use *use = source->uses.items; use < source->uses.items + source->uses.count; use++) {
            const struct graph_passage *passage = &source->passages.items[use->passage];
            bool loops = use->transition.source == use->transition.target;
            uint32_t transition = loops ? graph_lts_find(lts, use->transition) : GRAPH_NONE;
            if (transition != GRAPH_NONE && passage->kind == GRAPH_COMMAND && passage->passive != clears)
                (clears ? graph_clear_bit : graph_set_bit)(part->passive, transition);
        }
    }
    return GRAPH_OK;
}

static enum graph_status add_part(struct graph_context *context, const struct graph_component *component,
                                  struct graph_network *network, struct graph_part_facts *part)
{
    struct graph_lts *lts = NULL;
    GRAPH_TRY(graph_lts_sorted(context, component->lts, &lts));
    if (lts != component->lts && !lts->source)
        lts->source = graph_source_share(component->lts->source);
    enum graph_status status = graph_network_add_component(context, network, lts, component->name);
    graph_lts_free(lts);
    GRAPH_TRY(status);

    lts = network->components.items[network->components.count - 1].lts;
    GRAPH_TRY(GRAPH_NEW(context, part->taken, graph_bit_words(lts->transition_count)));
    GRAPH_TRY(GRAPH_NEW(context, part->untaken, graph_bit_words(lts->transition_count)));
    GRAPH_TRY(GRAPH_NEW(context, part->trapped, graph_bit_words(lts->state_count)));
    GRAPH_TRY(GRAPH_NEW(context, part->untrapped, graph_bit_words(lts->state_count)));
    if (!lts->source)
        return GRAPH_OK;
    GRAPH_TRY(mark_final(context, lts->source, part));
    return mark_passive(context, lts->source, lts, part);
}

enum graph_status graph_facts_init(struct graph_context *context, const struct graph_network *network,
                                   struct graph_facts *facts)
{
    struct graph_network *own = NULL;
    *facts = (struct graph_facts){0};
    GRAPH_TRY(GRAPH_NEW(context, own, 1));
    facts->network = own;
    own->labels = graph_labels_share(network->labels);

    GRAPH_TRY(GRAPH_NEW(context, facts->parts, network->components.count));
    for (size_t i = 0; i < network->components.count; i++)
        GRAPH_TRY(add_part(context, &network->components.items[i], own, &facts->parts[i]));
    for (const struct graph_rule *rule = network->rules.items; rule < network->rules.items + network->rules.count;
         rule++)
        GRAPH_TRY(graph_network_add_rule(context, own, network->moves.items + rule->first, rule->count, rule->result));
    return GRAPH_OK;
}

void graph_facts_release(struct graph_facts *facts)
{
    for (size_t i = 0; facts->parts && i < facts->network->components.count; i++) {
        const struct graph_part_facts *part = &facts->parts[i];
        GRAPH_FREE_ALL(part->final, part->passive, part->taken, part->trapped, part->untaken, part->untrapped);
    }
    graph_free(facts->parts);
    graph_network_free((struct graph_network *)facts->network);
}

bool graph_facts_are_complete(const struct graph_facts *facts)
{
    for (size_t i = 0; i < facts->network->components.count; i++)
        if (!facts->parts[i].taken_complete || !facts->parts[i].trapped_complete)
            return false;
    return facts->deadlock != GRAPH_UNKNOWN && facts->livelock != GRAPH_UNKNOWN;
}

bool graph_can_end(const struct graph_facts *facts)
{
    for (size_t i = 0; i < facts->network->components.count; i++)
        if (facts->parts[i].final)
            return true;
    return false;
}

uint32_t graph_transition_made(const struct graph_facts *facts, const struct graph_stepper *stepper,
                               const uint64_t *state, const uint64_t *step, struct graph_move move)
{
    struct graph_transition made = {graph_stepper_local(stepper, state, move.component), move.label,
                                    graph_stepper_local(stepper, step + 1, move.component)};
    return graph_lts_find(facts->network->components.items[move.component].lts, made);
}

void graph_note_taken(struct graph_facts *facts, const struct graph_stepper *stepper, const uint64_t *state,
                      const uint64_t *step, uint64_t *movers)
{
    uint32_t rule = graph_pair_high(step[0]);
    for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++) {
        struct graph_move move = graph_rule_move(stepper, rule, i);
        uint32_t transition = graph_transition_made(facts, stepper, state, step, move);
        graph_set_bit(facts->parts[move.component].taken, transition);
        if (movers && !graph_is_passive(&facts->parts[move.component], transition))
            graph_set_bit(movers, move.component);
    }
}

bool graph_has_ended(const struct graph_facts *facts, const struct graph_stepper *stepper, const uint64_t *state)
{
    for (uint32_t i = 0; i < facts->network->components.count; i++)
        if (facts->parts[i].final && !graph_bit(facts->parts[i].final, graph_stepper_local(stepper, state, i)))
            return false;
    return graph_can_end(facts);
}

void graph_note_trapped(struct graph_facts *facts, const struct graph_stepper *stepper, const uint64_t *state,
                        const uint64_t *movers)
{
    for (uint32_t i = 0; i < facts->network->components.count; i++)
        if (!(movers && graph_bit(movers, i)) &&
            !graph_is_final(&facts->parts[i], graph_stepper_local(stepper, state, i)))
            graph_set_bit(facts->parts[i].trapped, graph_stepper_local(stepper, state, i));
}

enum graph_status graph_find_reached(struct graph_context *context, const struct graph_facts *facts, uint32_t component,
                                     uint64_t **reached)
{
    const struct graph_lts *lts = facts->network->components.items[component].lts;
    GRAPH_TRY(GRAPH_NEW(context, *reached, graph_bit_words(lts->state_count)));
    graph_set_bit(*reached, lts->initial);
    for (uint32_t transition = 0; transition < lts->transition_count; transition++)
        if (graph_bit(facts->parts[component].taken, transition))
            graph_set_bit(*reached, lts->targets[transition]);
    return GRAPH_OK;
}
