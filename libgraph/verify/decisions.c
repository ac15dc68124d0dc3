#include "verify/decisions.h"

#include "verify/batch.h"
#include "verify/content.h"

static struct graph_digest key_of(const struct graph_attempt *attempt, const struct graph_shelf *product)
{
    const struct graph_needs *needs = &attempt->needs;
    size_t label_count = graph_labels_count(attempt->batch->labels);
    struct graph_hasher hasher;
    graph_hasher_init(&hasher, "decision");
    graph_hasher_bytes(&hasher, &product->key, sizeof product->key);
    graph_hasher_labels(&hasher, attempt->batch->labels);
    graph_hasher_property(&hasher, attempt->property);
    graph_hasher_bytes(&hasher, needs->representative, label_count * sizeof *needs->representative);
    graph_hasher_bytes(&hasher, needs->strong, label_count);
    graph_hasher_number(&hasher, needs->divergence);
    return graph_hasher_digest(&hasher);
}

static void transfer_decision(struct graph_record *record, struct graph_decision *decision)
{
    GRAPH_TRANSFER(record, decision->size);
    GRAPH_TRANSFER(record, decision->states);
    graph_transfer_flag(record, &decision->holds);
    graph_transfer_flag(record, &decision->vacuous);
    graph_transfer_text(record, &decision->warning);
}

bool graph_recall_decision(struct graph_decision *decision, const struct graph_shelf *product, uint64_t cap)
{
    const struct graph_attempt *attempt = decision->attempt;
    decision->shelf.exists = product->exists;
    if (!product->exists)
        return false;

    decision->shelf.key = key_of(attempt, product);
    struct graph_decision found = {attempt, decision->shelf, .recalled = true};
    struct graph_record record = graph_store_read(attempt->context, &decision->shelf.key);
    transfer_decision(&record, &found);
    if (graph_record_finish(&record) && found.size <= cap &&
        !graph_wishes(&attempt->batch->exhibitor, attempt->property, found.holds))
        *decision = found;
    else
        graph_free(found.warning);
    return decision->recalled;
}

void graph_remember_decision(struct graph_decision *decision, const struct graph_lts *product)
{
    decision->size = graph_lts_size(product);
    decision->states = product->state_count;
    if (!decision->shelf.exists || decision->recalled || decision->size < GRAPH_WORTH_A_FILE)
        return;

    struct graph_record record = {.context = decision->attempt->context};
    transfer_decision(&record, decision);
    graph_store_write(&record, &decision->shelf.key);
}
