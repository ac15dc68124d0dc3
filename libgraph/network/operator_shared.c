/* Parallel composition on shared gates: a label fires if every operand that has its gate holds it. */
#include "base/intern.h"
#include "network/operator_par.h"

/* Which operands have which gate. */
struct owners {
    struct graph_interner gates;
    uint32_t *gate_of; /* by label */
    struct graph_buckets operands;
};

static enum graph_status find_owners(const struct graph_par *par, struct owners *owners)
{
    struct graph_context *context = par->context;
    GRAPH_TRY(GRAPH_NEW(context, owners->gate_of, graph_labels_count(par->labels)));
    for (uint32_t label = 1; label < graph_labels_count(par->labels); label++) {
        const char *text = graph_labels_text(par->labels, label);
        if (graph_label_is_delay(text))
            continue;

        GRAPH_TRY(graph_intern(context, &owners->gates, text, graph_label_gate_length(text), &owners->gate_of[label]));
        for (size_t i = 0; i < graph_buckets_size(&par->holders, label); i++) {
            uint32_t operand = par->ports.items[graph_buckets_at(&par->holders, label, i)].operand;
            GRAPH_TRY(GRAPH_PUSH(context, owners->operands.pairs, graph_pair(owners->gate_of[label], operand)));
        }
    }
    return graph_buckets_close(context, &owners->operands, graph_interner_count(&owners->gates));
}

static enum graph_status join_owners(struct graph_par *par, struct owners *owners)
{
    GRAPH_TRY(find_owners(par, owners));
    for (uint32_t label = 1; label < graph_labels_count(par->labels); label++) {
        size_t count = graph_buckets_size(&par->holders, label);
        if (graph_label_is_delay(graph_labels_text(par->labels, label))) {
            for (size_t i = 0; i < count; i++)
                GRAPH_TRY(graph_par_join(par, &(uint32_t){graph_buckets_at(&par->holders, label, i)}, 1, label));
        } else if (count == graph_buckets_size(&owners->operands, owners->gate_of[label])) {
            GRAPH_TRY(graph_par_join_holders(par, label, label));
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_par_shared(struct graph_context *context, const struct graph_network *const *operands,
                                   size_t count, struct graph_network **result)
{
    struct graph_par par;
    struct owners owners = {0};
    enum graph_status status = graph_par_start(context, &par, operands, count, true);
    if (status == GRAPH_OK)
        status = join_owners(&par, &owners);

    graph_interner_release(&owners.gates);
    graph_free(owners.gate_of);
    graph_buckets_release(&owners.operands);
    return graph_par_finish(&par, status, result);
}
