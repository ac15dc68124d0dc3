#include "audit/terms.h"

static enum graph_status index_uses(struct graph_context *context, struct graph_terms *terms)
{
    const struct graph_source *source = terms->source;
    GRAPH_TRY(GRAPH_NEW(context, terms->first_use, (size_t)terms->lts->transition_count + 1));
    for (const struct graph_use *use = source->uses.items; use < source->uses.items + source->uses.count; use++) {
        uint32_t transition = graph_lts_find(terms->lts, use->transition);
        if (transition != GRAPH_NONE)
            GRAPH_TRY(GRAPH_PUSH(context, terms->uses, graph_pair(transition, use->passage)));
    }

    terms->uses.count = graph_sort_unique(terms->uses.items, terms->uses.count);
    for (size_t use = 0; use < terms->uses.count; use++)
        terms->first_use[graph_pair_high(terms->uses.items[use]) + 1]++;
    for (uint32_t i = 0; i < terms->lts->transition_count; i++)
        terms->first_use[i + 1] += terms->first_use[i];
    return GRAPH_OK;
}

enum graph_status graph_terms_init(struct graph_context *context, const struct graph_facts *facts, uint32_t component,
                                   struct graph_terms *terms)
{
    const struct graph_lts *lts = facts->network->components.items[component].lts;
    const struct graph_source *source = lts->source;
    *terms = (struct graph_terms){lts, source, &facts->parts[component], .of_trap = GRAPH_NONE};
    terms->mode_count = source ? (uint32_t)source->modes.count : lts->state_count;
    terms->passage_count = source ? (uint32_t)source->passages.count : lts->transition_count;

    size_t count = (size_t)terms->mode_count + terms->passage_count + lts->label_count;
    GRAPH_TRY(GRAPH_NEW(context, terms->of_mode, count));
    memset(terms->of_mode, 0xff, count * sizeof *terms->of_mode);
    terms->of_passage = terms->of_mode + terms->mode_count;
    terms->of_label = terms->of_passage + terms->passage_count;
    GRAPH_TRY(graph_find_reached(context, facts, component, &terms->reached));
    return source ? index_uses(context, terms) : GRAPH_OK;
}

void graph_terms_release(struct graph_terms *terms)
{
    graph_free(terms->first_use);
    graph_free(terms->uses.items);
    graph_free(terms->reached);
    graph_free(terms->of_mode);
}
