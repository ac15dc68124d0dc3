/* Verdicts in the cache on disk. A key names the network, the expanded property and the options that say how to decide
 * it. It has up to three entries, so that runs which ask for different things do not undo each other's work.
 *
 * An entry serves only if the outcome that it gives is one that this run could have come to. */
#include "verify/batch.h"

#include "base/parallel.h"
#include "verify/content.h"

enum slot {
    SLOT_RENAMING, /* its note names another property, and its key its own name */
    SLOT_BARE,
    SLOT_WITH_EVIDENCE,
    SLOT_COUNT,
};

/* What an outcome had to make do with, if its evidence or its search for vacuity was cut short. */
struct budgets {
    double timeout;
    uint64_t memory;
};

struct entry {
    struct graph_outcome outcome;
    uint32_t wish; /* that its evidence answers */
    bool explained;
    bool outlined; /* a tree was asked for */
    bool warned;
    bool curtailed;
    struct budgets budgets;
    struct graph_digest origin; /* of a renaming: the named key of the property in its note */
};

struct recall {
    struct graph_batch *batch;
    struct graph_interner named_keys; /* of all properties */
};

static struct graph_digest key_of(const struct graph_batch *batch, size_t index, enum slot slot)
{
    struct graph_hasher hasher = batch->question;
    graph_hasher_property(&hasher, &batch->properties->items[index]);
    graph_hasher_number(&hasher, slot);
    graph_hasher_text(&hasher, slot == SLOT_RENAMING ? batch->properties->items[index].name : NULL);
    return graph_hasher_digest(&hasher);
}

static struct budgets budgets_of(const struct graph_batch *batch)
{
    return (struct budgets){batch->options->timeout, graph_memory_limit(batch->context)};
}

static uint32_t transfer_choice(struct graph_record *record, uint32_t choice, uint32_t count)
{
    GRAPH_TRANSFER(record, choice);
    return graph_record_require(record, choice < count) ? choice : 0;
}

static void transfer_trace(struct graph_record *record, struct graph_trace *trace)
{
    GRAPH_TRANSFER_VECTOR(record, trace->steps);
    GRAPH_TRANSFER_VECTOR(record, trace->moves);
    trace->ending = transfer_choice(record, trace->ending, GRAPH_ENDS_IN_CYCLE + 1);
    GRAPH_TRANSFER(record, trace->cycle);
    for (size_t i = 0; !record->faulty && i < trace->steps.count; i++)
        graph_record_require(record,
                             (size_t)trace->steps.items[i].first + trace->steps.items[i].count <= trace->moves.count);
}

static void transfer_evidence(struct graph_record *record, const struct graph_network *network,
                              struct graph_evidence **place)
{
    if (!transfer_choice(record, *place != NULL, 2) ||
        (record->reading && !graph_record_require(record, GRAPH_NEW(record->context, *place, 1) == GRAPH_OK)))
        return;

    struct graph_evidence *evidence = *place;
    size_t label_count = graph_labels_count(network->labels);
    size_t observed = evidence->observed ? label_count : 0;
    transfer_trace(record, &evidence->trace);
    graph_transfer_flag(record, &evidence->partial);
    graph_transfer_flag(record, &evidence->reduced);
    graph_transfer_array(record, &evidence->observed, &observed, sizeof *evidence->observed);
    graph_record_require(record, observed == 0 || observed == label_count);

    graph_transfer_lts(record, &evidence->subgraph);
    if (evidence->subgraph && graph_record_require(record, evidence->subgraph->label_count <= label_count) &&
        record->reading)
        evidence->subgraph->labels = graph_labels_share(network->labels);
}

/* The name is one of the library's constants. */
static void transfer_relation(struct graph_record *record, const char **relation)
{
    const char *names[GRAPH_RELATION_COUNT + 2] = {NULL, graph_strategy_names[GRAPH_STRATEGY_LINEAR]};
    uint32_t count = sizeof names / sizeof *names;
    memcpy(names + 2, graph_relation_names, GRAPH_RELATION_COUNT * sizeof *names);

    uint32_t number = 0;
    while (number < count && names[number] != *relation)
        number++;
    *relation = names[transfer_choice(record, number, count)];
}

static void transfer_entry(struct graph_record *record, const struct graph_network *network, struct entry *entry)
{
    struct graph_outcome *outcome = &entry->outcome;
    GRAPH_TRANSFER(record, entry->wish);
    graph_transfer_flag(record, &entry->explained);
    graph_transfer_flag(record, &entry->outlined);
    graph_transfer_flag(record, &entry->warned);
    graph_transfer_flag(record, &entry->curtailed);
    GRAPH_TRANSFER(record, entry->budgets);
    GRAPH_TRANSFER(record, entry->origin);

    outcome->verdict = transfer_choice(record, outcome->verdict, GRAPH_TRUE + 1);
    graph_record_require(record, outcome->verdict != GRAPH_UNKNOWN);
    outcome->method = transfer_choice(record, outcome->method, GRAPH_STRATEGY_COUNT);
    GRAPH_TRANSFER(record, outcome->largest_states);
    GRAPH_TRANSFER(record, outcome->actions);
    GRAPH_TRANSFER(record, outcome->visible);
    GRAPH_TRANSFER(record, outcome->strong);
    transfer_relation(record, &outcome->relation);
    graph_transfer_flag(record, &outcome->vacuous);
    graph_transfer_text(record, &outcome->note);
    graph_transfer_text(record, &outcome->explanation);

    size_t size = outcome->tree ? outcome->tree->size : 0;
    graph_transfer_array(record, &outcome->tree, &size, 1);
    graph_record_require(record, size == 0 || graph_tree_is_sound(outcome->tree, size));
    transfer_evidence(record, network, &outcome->evidence);
}

static enum graph_evidence_wish wish_for(const struct graph_batch *batch, size_t index,
                                         const struct graph_outcome *outcome)
{
    bool wished = graph_wishes(&batch->exhibitor, &batch->properties->items[index], outcome->verdict == GRAPH_TRUE);
    return wished ? batch->options->evidence : GRAPH_NO_EVIDENCE;
}

void graph_remember_verdict(const struct graph_attempt *attempt)
{
    const struct graph_batch *batch = attempt->batch;
    const struct graph_case *progress = attempt->progress;
    if (!graph_has_store(attempt->context))
        return;

    size_t index = (size_t)(attempt->outcome - batch->outcomes);
    struct entry entry = {
        .outcome = *attempt->outcome,
        .wish = wish_for(batch, index, attempt->outcome),
        .explained = attempt->outcome->explanation != NULL,
        .outlined = attempt->outcome->tree || (batch->options->tree && progress->origin),
        .warned = progress->warned,
        .curtailed = progress->curtailed,
        .budgets = budgets_of(batch),
    };
    if (progress->origin)
        entry.origin = key_of(batch, (size_t)(progress->origin - batch->properties->items), SLOT_RENAMING);

    enum slot slot = progress->origin ? SLOT_RENAMING : entry.wish ? SLOT_WITH_EVIDENCE : SLOT_BARE;
    struct graph_digest key = key_of(batch, index, slot);
    struct graph_record record = {.context = attempt->context};
    transfer_entry(&record, batch->network, &entry);
    graph_store_write(&record, &key);
}

/* Evidence that nobody wants is dropped, and a whole run answers either wish. Where a wish gave none, the note may
 * speak of that. */
static bool answers_wish(const struct entry *entry, enum graph_evidence_wish wish)
{
    const struct graph_evidence *evidence = entry->outcome.evidence;
    if (wish == entry->wish)
        return true;
    if (wish == GRAPH_NO_EVIDENCE)
        return evidence || (entry->wish == GRAPH_COUNTEREXAMPLES && !entry->curtailed);
    return evidence && !evidence->partial;
}

static bool serves(const struct recall *recall, size_t index, const struct entry *entry, enum slot slot)
{
    const struct graph_batch *batch = recall->batch;
    struct budgets budgets = budgets_of(batch);
    if ((batch->options->explain && !entry->explained) || (batch->options->tree && !entry->outlined))
        return false;
    if (entry->curtailed && (entry->budgets.timeout != budgets.timeout || entry->budgets.memory != budgets.memory))
        return false;
    if (slot == SLOT_RENAMING &&
        graph_interner_find(&recall->named_keys, &entry->origin, sizeof entry->origin) == GRAPH_NONE)
        return false;
    return answers_wish(entry, wish_for(batch, index, &entry->outcome));
}

/* Drops what was not asked for, and replays the trace that stays. */
static bool fit(struct graph_context *context, const struct graph_batch *batch, size_t index,
                struct graph_outcome *outcome)
{
    if (!batch->options->explain) {
        graph_free(outcome->explanation);
        outcome->explanation = NULL;
    }
    if (!batch->options->tree) {
        graph_free(outcome->tree);
        outcome->tree = NULL;
    }
    if (wish_for(batch, index, outcome) == GRAPH_NO_EVIDENCE) {
        graph_evidence_free(outcome->evidence);
        outcome->evidence = NULL;
    }
    return !outcome->evidence || graph_trace_verify(context, batch->network, &outcome->evidence->trace) == GRAPH_OK;
}

static bool recall_from(struct graph_context *context, const struct recall *recall, size_t index, enum slot slot)
{
    struct graph_batch *batch = recall->batch;
    struct graph_digest key = key_of(batch, index, slot);
    struct graph_record record = graph_store_read(context, &key);
    struct entry entry = {.outcome.cached = true};
    transfer_entry(&record, batch->network, &entry);
    if (!graph_record_finish(&record) || !serves(recall, index, &entry, slot) ||
        !fit(context, batch, index, &entry.outcome)) {
        graph_outcome_release(&entry.outcome);
        return false;
    }

    batch->outcomes[index] = entry.outcome;
    batch->cases[index].warned = entry.warned;
    return true;
}

static enum graph_status recall_one(void *data, size_t index, unsigned worker)
{
    (void)worker;
    const struct recall *recall = data;
    struct graph_batch *batch = recall->batch;
    GRAPH_TRY(graph_poll(batch->context, "reading the cache, properties", index));
    if (batch->cases[index].done)
        return GRAPH_OK;

    /* A miss leaves a message, which is nobody's business. */
    struct graph_context *context = graph_context_branch(batch->context, 0);
    double start = graph_clock();
    bool found = false;
    for (enum slot slot = 0; context && !found && slot < SLOT_COUNT; slot++)
        found = recall_from(context, recall, index, slot);
    graph_context_free(context);

    if (found) {
        batch->outcomes[index].seconds = graph_clock() - start;
        graph_announce(batch, index);
    }
    return GRAPH_OK;
}

static void name_question(struct graph_batch *batch)
{
    const struct graph_check_options *options = batch->options;
    struct graph_hasher *hasher = &batch->question;
    graph_hasher_init(hasher, "verdict");
    graph_hasher_network(hasher, batch->network);
    graph_hasher_labels(hasher, batch->labels);
    graph_hasher_number(hasher, options->as_is);
    graph_hasher_number(hasher, options->strategy);
    graph_hasher_number(hasher, options->relation ? options->relation->kind : GRAPH_RELATION_COUNT);
    graph_hasher_bytes(hasher, batch->imposed, graph_labels_count(batch->network->labels));
}

enum graph_status graph_recall_verdicts(struct graph_batch *batch)
{
    if (!graph_has_store(batch->context))
        return GRAPH_OK;

    name_question(batch);
    struct recall recall = {.batch = batch};
    enum graph_status status = GRAPH_OK;
    for (size_t index = 0; status == GRAPH_OK && index < batch->properties->count; index++) {
        if (batch->cases[index].done)
            continue;

        uint32_t number = 0;
        struct graph_digest key = key_of(batch, index, SLOT_RENAMING);
        status = graph_intern(batch->context, &recall.named_keys, &key, sizeof key, &number);
    }
    if (status == GRAPH_OK)
        status = graph_parallel(batch->context, batch->properties->count, recall_one, &recall);
    graph_interner_release(&recall.named_keys);

    /* Past a budget, deciding says so for each property. */
    return graph_is_budget(status) ? GRAPH_OK : status;
}
