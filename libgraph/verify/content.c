#include "verify/content.h"

#include "graph/campaign.h"
#include "logic/formula.h"

void graph_hasher_labels(struct graph_hasher *hasher, const struct graph_labels *labels)
{
    uint32_t count = labels ? graph_labels_count(labels) : 0;
    graph_hasher_number(hasher, count);
    for (uint32_t label = 1; label < count; label++)
        graph_hasher_bytes(hasher, graph_labels_text(labels, label), graph_labels_length(labels, label));
}

void graph_hasher_lts(struct graph_hasher *hasher, const struct graph_lts *lts)
{
    uint32_t facts[] = {lts->label_count, lts->initial, lts->reachable, lts->sorted};
    graph_hasher_bytes(hasher, facts, sizeof facts);
    graph_hasher_bytes(hasher, lts->offsets, ((size_t)lts->state_count + 1) * sizeof *lts->offsets);
    graph_hasher_bytes(hasher, lts->targets, lts->transition_count * sizeof *lts->targets);
    graph_hasher_bytes(hasher, lts->packed_labels, (size_t)lts->transition_count << lts->label_shift);
}

void graph_hasher_network(struct graph_hasher *hasher, const struct graph_network *network)
{
    graph_hasher_number(hasher, network->components.count);
    for (size_t i = 0; i < network->components.count; i++) {
        const struct graph_component *component = &network->components.items[i];
        graph_hasher_text(hasher, component->name);
        graph_hasher_lts(hasher, component->lts);
        graph_hasher_labels(hasher, component->lts->labels);
    }

    GRAPH_HASHER_VECTOR(hasher, network->rules);
    GRAPH_HASHER_VECTOR(hasher, network->moves);
    graph_hasher_labels(hasher, network->labels);
    graph_hasher_text(hasher, network->tau);
    graph_hasher_labels(hasher, network->history.hidden);
    graph_hasher_bytes(hasher, network->history.weak, graph_labels_count(network->labels));
    graph_hasher_number(hasher, network->history.relations);
    graph_hasher_labels(hasher, network->gates.declared);
    graph_hasher_labels(hasher, network->gates.concealed);
}

static void add_keys(struct graph_hasher *hasher, const struct graph_interner *interner)
{
    graph_hasher_number(hasher, graph_interner_count(interner));
    for (uint32_t i = 0; i < graph_interner_count(interner); i++)
        graph_hasher_bytes(hasher, graph_interner_key(interner, i), graph_interner_size(interner, i));
}

void graph_hasher_property(struct graph_hasher *hasher, const struct graph_property *property)
{
    const struct graph_formula *formula = property->formula;
    uint32_t facts[] = {property->logic, property->traces, graph_property_is_literal(property), formula->root,
                        formula->negation};
    graph_hasher_bytes(hasher, facts, sizeof facts);
    add_keys(hasher, &formula->texts);
    add_keys(hasher, &formula->terms);
    GRAPH_HASHER_VECTOR(hasher, formula->actions);
    GRAPH_HASHER_VECTOR(hasher, formula->nodes);
    GRAPH_HASHER_VECTOR(hasher, formula->parts);

    graph_hasher_number(hasher, formula->fairness.count);
    for (size_t i = 0; i < formula->fairness.count; i++)
        graph_hasher_number(hasher,
                            2 * (uint64_t)formula->fairness.items[i].action + formula->fairness.items[i].strong);
}

struct graph_fingerprint graph_fingerprint(const struct graph_network *network,
                                           const struct graph_properties *properties)
{
    struct graph_hasher hasher;
    graph_hasher_init(&hasher, "fingerprint");
    if (network)
        graph_hasher_network(&hasher, network);
    for (size_t i = 0; i < properties->count; i++)
        if (properties->items[i].formula)
            graph_hasher_property(&hasher, &properties->items[i]);

    struct graph_fingerprint fingerprint;
    memcpy(fingerprint.bytes, graph_hasher_digest(&hasher).bytes, sizeof fingerprint.bytes);
    return fingerprint;
}

static bool is_well_formed(const struct graph_lts *lts)
{
    bool sound = lts->initial < lts->state_count && lts->offsets[0] == 0 &&
                 lts->offsets[lts->state_count] == lts->transition_count;
    for (uint32_t state = 0; state < lts->state_count; state++)
        sound &= lts->offsets[state] <= lts->offsets[state + 1];
    for (uint32_t i = 0; i < lts->transition_count; i++)
        sound &= lts->targets[i] < lts->state_count && graph_lts_label(lts, i) < lts->label_count;
    return sound;
}

struct shape {
    uint32_t states; /* 0 if there is no LTS */
    uint32_t transitions;
    uint32_t labels;
    uint32_t label_mask; /* labels may be wider than their count needs */
};

static bool make_lts(struct graph_record *record, struct shape shape, struct graph_lts **lts)
{
    uint64_t words = (uint64_t)shape.states + shape.transitions;
    if (words > record->bytes.count / sizeof(uint32_t) || shape.labels - 1 > shape.label_mask ||
        graph_lts_new(record->context, shape.states, shape.transitions, shape.label_mask, lts) != GRAPH_OK)
        return false;
    (*lts)->label_count = shape.labels;
    return true;
}

void graph_transfer_lts(struct graph_record *record, struct graph_lts **lts)
{
    struct shape shape = {0};
    if (*lts)
        shape = (struct shape){(*lts)->state_count, (*lts)->transition_count, (*lts)->label_count, (*lts)->label_mask};
    GRAPH_TRANSFER(record, shape);
    if (record->faulty || shape.states == 0 ||
        !graph_record_require(record, record->reading ? make_lts(record, shape, lts) : *lts && !(*lts)->valuation))
        return;

    struct graph_lts *graph = *lts;
    GRAPH_TRANSFER(record, graph->initial);
    graph_transfer_flag(record, &graph->reachable);
    graph_transfer_flag(record, &graph->sorted);
    graph_transfer(record, graph->offsets, ((size_t)shape.states + 1) * sizeof *graph->offsets);
    graph_transfer(record, graph->targets, shape.transitions * sizeof *graph->targets);
    graph_transfer(record, graph->packed_labels, (size_t)shape.transitions << graph->label_shift);
    if (record->reading && !record->faulty)
        graph_record_require(record, is_well_formed(graph));
}
