#include "verify/journal.h"

static enum graph_status copy_merge(struct graph_context *context, const struct graph_merge *merge,
                                    struct graph_merge *copy)
{
    const struct graph_network *inside = merge->inside;
    GRAPH_TRY(GRAPH_NEW(context, copy->inside, 1));
    GRAPH_TRY(GRAPH_NEW(context, copy->nodes, inside->components.count));
    for (size_t i = 0; i < inside->components.count; i++) {
        GRAPH_TRY(graph_network_add_component(context, copy->inside, inside->components.items[i].lts, ""));
        copy->nodes[i] = merge->nodes[i];
    }

    for (size_t i = 0; i < inside->rules.count; i++) {
        const struct graph_rule *rule = &inside->rules.items[i];
        GRAPH_TRY(graph_network_add_rule(context, copy->inside, inside->moves.items + rule->first, rule->count,
                                         rule->result));
    }

    copy->reduced = graph_lts_share(merge->reduced);
    if (merge->strong) {
        GRAPH_TRY(GRAPH_NEW(context, copy->strong, merge->label_count));
        memcpy(copy->strong, merge->strong, merge->label_count * sizeof *merge->strong);
    }
    copy->states = merge->states;
    copy->reduced_states = merge->reduced_states;
    return GRAPH_OK;
}

enum graph_status graph_journal_add(struct graph_context *context, struct graph_journal *journal,
                                    const struct graph_merge *merge)
{
    GRAPH_TRY(GRAPH_PUSH(context, journal->merges, (struct graph_merge){.label_count = merge->label_count}));
    return copy_merge(context, merge, &journal->merges.items[journal->merges.count - 1]);
}

void graph_journal_release(struct graph_journal *journal)
{
    for (size_t i = 0; i < journal->merges.count; i++) {
        graph_network_free(journal->merges.items[i].inside);
        graph_free(journal->merges.items[i].nodes);
        graph_free(journal->merges.items[i].strong);
        graph_lts_free(journal->merges.items[i].reduced);
    }
    graph_free(journal->merges.items);
    graph_free(journal->vectors.items);
    *journal = (struct graph_journal){0};
}
