/* A join counts the rules that it would make before it makes any, so a hopeless one is refused at once. */
#include "network/operator_par.h"

#include "lts/labels.h"
#include "lts/weight.h"

#include <assert.h>

#define POLL_INTERVAL 4096

const char *graph_par_text(const struct graph_par *par, uint32_t port)
{
    return graph_labels_text(par->operands[par->ports.items[port].operand]->labels, par->ports.items[port].label);
}

enum graph_status graph_par_derive(struct graph_par *par, uint32_t result, uint32_t port)
{
    struct graph_port origin = par->ports.items[port];
    return graph_draft_derive(&par->draft, result, par->operands[origin.operand], origin.label);
}

static enum graph_status add_ports(struct graph_par *par, uint32_t index, bool keep_labels)
{
    struct graph_context *context = par->context;
    const struct graph_network *operand = par->operands[index];
    uint32_t count = graph_labels_count(operand->labels);
    if (par->ports.count + count > GRAPH_MAX_MOVES)
        return graph_fail(context, GRAPH_TOO_LARGE, "the operands have more than %d labels", GRAPH_MAX_MOVES);

    uint32_t first = par->first_port[index] = (uint32_t)par->ports.count;
    for (uint32_t label = 0; label < count; label++)
        GRAPH_TRY(GRAPH_PUSH(context, par->ports, (struct graph_port){index, label}));

    for (uint32_t label = 1, common = 0; label < count; label++) {
        GRAPH_TRY(graph_labels_adopt(context, par->labels, operand->labels, label, &common));
        GRAPH_TRY(GRAPH_PUSH(context, par->holders.pairs, graph_pair(common, first + label)));
        if (keep_labels)
            GRAPH_TRY(graph_par_derive(par, common, first + label));
    }

    for (uint32_t rule = 0; rule < operand->rules.count; rule++)
        GRAPH_TRY(GRAPH_PUSH(context, par->rules.pairs, graph_pair(first + operand->rules.items[rule].result, rule)));
    return graph_poll(context, NULL, 0);
}

/* Interleaving a probabilistic choice with other steps has no agreed meaning. */
static enum graph_status refuse_probabilities(struct graph_context *context, const struct graph_labels *labels)
{
    for (uint32_t label = 1; label < graph_labels_count(labels); label++)
        if (graph_label_weight(graph_labels_text(labels, label)).kind == GRAPH_PROBABILITY)
            return graph_fail(context, GRAPH_BAD_INPUT,
                              "a probabilistic graph, which has \"%.80s\", cannot be composed",
                              graph_labels_text(labels, label));
    return GRAPH_OK;
}

static bool has_rate(const struct graph_labels *labels, bool with_action)
{
    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        struct graph_weighted weighted = graph_label_weight(graph_labels_text(labels, label));
        if (weighted.kind == GRAPH_RATE && (weighted.action_length > 0) == with_action)
            return true;
    }
    return false;
}

/* A lost cycle of hidden steps would have pre-empted the delays of another operand. And rules go by the text of an
 * action with a rate, which lumping changes. */
static bool disturbs_weights(const struct graph_network *const *operands, size_t count)
{
    size_t delaying = 0;
    for (size_t i = 0; i < count; i++)
        delaying += has_rate(operands[i]->labels, false);

    for (size_t i = 0; i < count; i++) {
        uint32_t relations = operands[i]->history.relations;
        if (relations & 1U << GRAPH_BRANCHING && delaying > has_rate(operands[i]->labels, false))
            return true;
        if (relations & GRAPH_WEIGHTS_LUMPED && has_rate(operands[i]->labels, true))
            return true;
    }
    return false;
}

enum graph_status graph_par_start(struct graph_context *context, struct graph_par *par,
                                  const struct graph_network *const *operands, size_t count, bool keep_labels)
{
    *par = (struct graph_par){.context = context, .operands = operands, .count = (uint32_t)count};
    if (count == 0)
        return graph_fail(context, GRAPH_BAD_INPUT, "a parallel composition needs an operand");
    for (size_t i = 0; count > 1 && i < count; i++)
        GRAPH_TRY(refuse_probabilities(context, operands[i]->labels));

    GRAPH_TRY(graph_draft_start(context, &par->draft, operands, count));

    /* Composition does not preserve tau*.a bisimulation, but it does preserve the safety equivalence above it. */
    uint32_t *relations = &par->draft.network->history.relations;
    *relations |= count > 1 && *relations & 1U << GRAPH_TAU_STAR ? 1U << GRAPH_SAFETY : 0;
    *relations |= *relations && disturbs_weights(operands, count) ? GRAPH_WEIGHTS_DISTURBED : 0;

    if (keep_labels)
        par->labels = graph_labels_share(par->draft.network->labels);
    else
        GRAPH_TRY(graph_labels_new(context, &par->labels));

    GRAPH_TRY(GRAPH_NEW(context, par->first_component, count + 1));
    GRAPH_TRY(GRAPH_NEW(context, par->first_port, count));
    for (uint32_t i = 0; i < count; i++) {
        par->first_component[i + 1] = par->first_component[i] + (uint32_t)operands[i]->components.count;
        GRAPH_TRY(add_ports(par, i, keep_labels));
    }
    GRAPH_TRY(graph_buckets_close(context, &par->rules, par->ports.count));
    GRAPH_TRY(graph_buckets_close(context, &par->holders, graph_labels_count(par->labels)));

    for (uint32_t i = 0; i < count; i++)
        GRAPH_TRY(graph_par_join(par, &par->first_port[i], 1, GRAPH_TAU));
    return GRAPH_OK;
}

enum graph_status graph_par_finish(struct graph_par *par, enum graph_status status, struct graph_network **result)
{
    graph_free(par->first_component);
    graph_free(par->first_port);
    graph_free(par->ports.items);
    graph_buckets_release(&par->rules);
    graph_labels_free(par->labels);
    graph_buckets_release(&par->holders);
    graph_free(par->choices.items);
    graph_free(par->moves.items);
    return graph_draft_finish(&par->draft, status, result);
}

enum graph_status graph_par_check_room(const struct graph_par *par, uint32_t port, double moves)
{
    if ((double)par->draft.network->moves.count + moves <= GRAPH_MAX_MOVES)
        return GRAPH_OK;
    return graph_fail(
        par->context, GRAPH_TOO_LARGE,
        "there are too many ways to synchronize on \"%.200s\": the rules of a network may have %d entries",
        graph_par_text(par, port), GRAPH_MAX_MOVES);
}

enum graph_status graph_par_check_entry(const struct graph_par *par, const char *text, bool by_label)
{
    const char *tau = par->draft.network->tau;
    bool internal = strcmp(text, graph_labels_text(par->labels, GRAPH_TAU)) == 0 || (tau && strcmp(text, tau) == 0);
    if (internal && !graph_labels_has(par->labels, text))
        return graph_fail(par->context, GRAPH_BAD_INPUT, "the internal action cannot be synchronized");
    if (!by_label && text[graph_label_gate_length(text)])
        return graph_fail(par->context, GRAPH_BAD_INPUT,
                          "\"%.200s\" is no gate; to name whole labels, synchronize by label", text);
    return GRAPH_OK;
}

static const struct graph_rule *rule_at(const struct graph_par *par, uint32_t port, size_t index)
{
    return &par->operands[par->ports.items[port].operand]->rules.items[graph_buckets_at(&par->rules, port, index)];
}

/* The moves of all the rules that joining these ports makes. */
static double count_moves(const struct graph_par *par, const uint32_t *ports, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (graph_buckets_size(&par->rules, ports[i]) == 0)
            return 0;

    double rules = 1;
    double moves = 0;
    for (size_t i = 0; i < count && moves <= GRAPH_MAX_MOVES; i++) {
        size_t size = graph_buckets_size(&par->rules, ports[i]);
        double own = 0;
        for (size_t r = 0; r < size; r++)
            own += rule_at(par, ports[i], r)->count;
        moves = moves * (double)size + rules * own;
        rules *= (double)size;
    }
    return moves;
}

static enum graph_status refuse_two_delays(const struct graph_par *par, const uint32_t *ports, size_t count)
{
    const char *delay = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *text = graph_par_text(par, ports[i]);
        if (!graph_label_is_delay(text) && graph_label_weight(text).kind != GRAPH_RATE)
            continue;
        if (delay)
            return graph_fail(par->context, GRAPH_BAD_INPUT,
                              "the delays \"%.80s\" and \"%.80s\" cannot be synchronized", delay, text);
        delay = text;
    }
    return GRAPH_OK;
}

/* After a reduction, a weight is still right only if its step passes alone and unchanged. */
static void note_weights(struct graph_par *par, const uint32_t *ports, size_t count, uint32_t result)
{
    struct graph_network *network = par->draft.network;
    const char *image = graph_labels_text(network->labels, result);
    for (size_t i = 0; i < count; i++) {
        const char *text = graph_par_text(par, ports[i]);
        uint32_t relations = par->operands[par->ports.items[ports[i]].operand]->history.relations;
        if (relations && (count > 1 || strcmp(text, image) != 0) &&
            (graph_label_weight(image).kind || (relations & GRAPH_WEIGHTS_LUMPED && graph_label_weight(text).kind)))
            network->history.relations |= GRAPH_WEIGHTS_DISTURBED;
    }
}

static enum graph_status add_choice(struct graph_par *par, const uint32_t *ports, size_t count, uint32_t result)
{
    par->moves.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t operand = par->ports.items[ports[i]].operand;
        const struct graph_rule *rule = rule_at(par, ports[i], par->choices.items[i]);
        const struct graph_move *moves = par->operands[operand]->moves.items + rule->first;
        assert(i == 0 || ports[i - 1] < par->first_port[operand]);

        GRAPH_TRY(GRAPH_RESERVE(par->context, par->moves, par->moves.count + rule->count));
        for (uint32_t m = 0; m < rule->count; m++)
            par->moves.items[par->moves.count++] =
                (struct graph_move){par->first_component[operand] + moves[m].component, moves[m].label};
    }

    struct graph_network *network = par->draft.network;
    GRAPH_TRY(graph_network_add_rule(par->context, network, par->moves.items, par->moves.count, result));
    return network->rules.count % POLL_INTERVAL ? GRAPH_OK : graph_poll(par->context, "rules", network->rules.count);
}

enum graph_status graph_par_join(struct graph_par *par, const uint32_t *ports, size_t count, uint32_t result)
{
    GRAPH_TRY(refuse_two_delays(par, ports, count));
    double moves = count_moves(par, ports, count);
    if (moves == 0)
        return GRAPH_OK;
    GRAPH_TRY(graph_par_check_room(par, ports[0], moves));
    note_weights(par, ports, count, result);

    GRAPH_TRY(GRAPH_RESERVE(par->context, par->choices, count));
    uint32_t *choices = memset(par->choices.items, 0, count * sizeof *choices);
    for (size_t turning = count; turning > 0;) {
        GRAPH_TRY(add_choice(par, ports, count, result));
        for (turning = count; turning > 0; turning--) {
            if (++choices[turning - 1] < graph_buckets_size(&par->rules, ports[turning - 1]))
                break;
            choices[turning - 1] = 0;
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_par_join_holders(struct graph_par *par, uint32_t label, uint32_t result)
{
    size_t count = graph_buckets_size(&par->holders, label);
    uint32_t *ports = NULL;
    GRAPH_TRY(GRAPH_NEW(par->context, ports, count));
    for (size_t i = 0; i < count; i++)
        ports[i] = graph_buckets_at(&par->holders, label, i);

    enum graph_status status = graph_par_join(par, ports, count, result);
    graph_free(ports);
    return status;
}
