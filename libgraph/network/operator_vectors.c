/* Parallel composition by vectors. A vector of gates stands for one vector of labels for each list of offers that its
 * first participant has. Its result is in the alphabet with the offers of every participant, fit or not. */
#include "base/intern.h"
#include "lts/anatomy.h"
#include "network/operator_par.h"

struct vectors {
    struct graph_par par;
    const struct graph_sync_vectors *sync;
    struct graph_interner gates; /* an operand's number, followed by a gate of it */
    struct graph_buckets ports;  /* by one of `gates` */
    bool *named;                 /* by port: some vector has it */
    struct graph_numbers movers; /* the operands of the vector at hand */
    struct graph_numbers joined;
    struct graph_text text;
};

static enum graph_status spell_gate(struct vectors *vectors, uint32_t operand, const char *label)
{
    vectors->text.count = 0;
    GRAPH_TRY(graph_text_append(vectors->par.context, &vectors->text, (const char *)&operand, sizeof operand));
    return graph_text_append(vectors->par.context, &vectors->text, label, graph_label_gate_length(label));
}

static enum graph_status spell_label(struct vectors *vectors, const char *start, const char *offers)
{
    struct graph_context *context = vectors->par.context;
    vectors->text.count = 0;
    GRAPH_TRY(graph_text_append(context, &vectors->text, start, strlen(start)));
    GRAPH_TRY(graph_text_append(context, &vectors->text, offers, strlen(offers)));
    return graph_label_sort_parts(context, vectors->text.items, vectors->text.count);
}

static enum graph_status index_gates(struct vectors *vectors)
{
    const struct graph_par *par = &vectors->par;
    for (uint32_t port = 0, gate = 0; port < par->ports.count; port++) {
        if (par->ports.items[port].label == GRAPH_TAU)
            continue;
        GRAPH_TRY(spell_gate(vectors, par->ports.items[port].operand, graph_par_text(par, port)));
        GRAPH_TRY(graph_intern(par->context, &vectors->gates, vectors->text.items, vectors->text.count, &gate));
        GRAPH_TRY(GRAPH_PUSH(par->context, vectors->ports.pairs, graph_pair(gate, port)));
    }
    return graph_buckets_close(par->context, &vectors->ports, graph_interner_count(&vectors->gates));
}

/* The internal action if `start` is NULL. */
static enum graph_status add_result(struct vectors *vectors, const char *start, const char *offers, uint32_t *result)
{
    *result = GRAPH_TAU;
    if (!start)
        return GRAPH_OK;
    GRAPH_TRY(spell_label(vectors, start, offers));
    return graph_labels_intern(vectors->par.context, vectors->par.draft.network->labels, vectors->text.items,
                               vectors->text.count, result);
}

/* Takes the vector with these offers after each entry. */
static enum graph_status take_labels(struct vectors *vectors, const struct graph_sync_vector *vector,
                                     const char *offers)
{
    struct graph_par *par = &vectors->par;
    uint32_t result = GRAPH_TAU;
    GRAPH_TRY(add_result(vectors, vector->result, offers, &result));

    vectors->joined.count = 0;
    for (size_t i = 0; i < vectors->movers.count; i++) {
        uint32_t operand = vectors->movers.items[i];
        GRAPH_TRY(spell_label(vectors, vector->entries[operand], offers));
        uint32_t label = graph_labels_find(par->operands[operand]->labels, vectors->text.items, vectors->text.count);
        if (label == GRAPH_NONE)
            continue;

        uint32_t port = par->first_port[operand] + label;
        vectors->named[port] = true;
        GRAPH_TRY(graph_par_derive(par, result, port));
        GRAPH_TRY(GRAPH_PUSH(par->context, vectors->joined, port));
    }

    if (vectors->joined.count < vectors->movers.count)
        return GRAPH_OK;
    return graph_par_join(par, vectors->joined.items, vectors->joined.count, result);
}

static enum graph_status take_gates(struct vectors *vectors, const struct graph_sync_vector *vector)
{
    for (size_t i = 0; i < vectors->movers.count; i++) {
        const char *entry = vector->entries[vectors->movers.items[i]];
        GRAPH_TRY(spell_gate(vectors, vectors->movers.items[i], entry));
        uint32_t gate = graph_interner_find(&vectors->gates, vectors->text.items, vectors->text.count);

        for (size_t p = 0; gate != GRAPH_NONE && p < graph_buckets_size(&vectors->ports, gate); p++) {
            uint32_t port = graph_buckets_at(&vectors->ports, gate, p);
            const char *offers = graph_par_text(&vectors->par, port) + strlen(entry);
            uint32_t result = GRAPH_TAU;
            GRAPH_TRY(add_result(vectors, vector->result, offers, &result));
            GRAPH_TRY(graph_par_derive(&vectors->par, result, port));
            vectors->named[port] = true;
            if (i == 0)
                GRAPH_TRY(take_labels(vectors, vector, offers));
        }
    }
    return GRAPH_OK;
}

static enum graph_status take_vector(struct vectors *vectors, size_t index)
{
    struct graph_par *par = &vectors->par;
    const struct graph_sync_vector *vector = &vectors->sync->vectors[index];
    GRAPH_TRY(graph_poll(par->context, "vectors", index));

    vectors->movers.count = 0;
    for (uint32_t operand = 0; operand < par->count; operand++) {
        if (!vector->entries[operand])
            continue;
        GRAPH_TRY(graph_par_check_entry(par, vector->entries[operand], vectors->sync->by_label));
        GRAPH_TRY(GRAPH_PUSH(par->context, vectors->movers, operand));
    }

    if (vectors->movers.count == 0)
        return graph_fail(par->context, GRAPH_BAD_INPUT, "no operand moves in vector %zu", index + 1);
    return vectors->sync->by_label ? take_labels(vectors, vector, "") : take_gates(vectors, vector);
}

/* Delays and termination need no vector. */
static enum graph_status take_unnamed(struct vectors *vectors, uint32_t label)
{
    struct graph_par *par = &vectors->par;
    const char *text = graph_labels_text(par->labels, label);
    bool delay = graph_label_is_delay(text);
    if (!delay && !graph_label_has_gate(text, vectors->sync->termination))
        return GRAPH_OK;

    uint32_t result = GRAPH_TAU;
    uint32_t unnamed = 0;
    for (size_t i = 0; i < graph_buckets_size(&par->holders, label); i++) {
        uint32_t port = graph_buckets_at(&par->holders, label, i);
        if (vectors->named[port])
            continue;

        unnamed++;
        GRAPH_TRY(add_result(vectors, text, "", &result));
        GRAPH_TRY(graph_par_derive(par, result, port));
        if (delay)
            GRAPH_TRY(graph_par_join(par, &port, 1, result));
    }
    return !delay && unnamed == par->count ? graph_par_join_holders(par, label, result) : GRAPH_OK;
}

static enum graph_status take_vectors(struct vectors *vectors)
{
    GRAPH_TRY(GRAPH_NEW(vectors->par.context, vectors->named, vectors->par.ports.count));
    if (!vectors->sync->by_label)
        GRAPH_TRY(index_gates(vectors));

    for (size_t i = 0; i < vectors->sync->count; i++)
        GRAPH_TRY(take_vector(vectors, i));
    for (uint32_t label = 1; label < graph_labels_count(vectors->par.labels); label++)
        GRAPH_TRY(take_unnamed(vectors, label));
    return GRAPH_OK;
}

enum graph_status graph_par_vectors(struct graph_context *context, const struct graph_network *const *operands,
                                    size_t count, const struct graph_sync_vectors *sync, struct graph_network **result)
{
    struct vectors vectors = {.sync = sync};
    enum graph_status status = graph_par_start(context, &vectors.par, operands, count, false);
    if (status == GRAPH_OK)
        status = take_vectors(&vectors);

    graph_interner_release(&vectors.gates);
    graph_buckets_release(&vectors.ports);
    GRAPH_FREE_ALL(vectors.named, vectors.movers.items, vectors.joined.items, vectors.text.items);
    return graph_par_finish(&vectors.par, status, result);
}
