#include "verify/protocol.h"

#include "graph/trace.h"
#include "lts/anatomy.h"
#include "lts/weight.h"

#include <inttypes.h>

#define FAIL "fail:"
#define VARIANT " (variant "

/* Without the number that graph_add_fresh_label may have added. */
static size_t stem_length(const char *label)
{
    const char *variant = strstr(label, VARIANT);
    return variant ? (size_t)(variant - label) : strlen(label);
}

enum graph_status graph_actions_init(struct graph_context *context, const struct graph_network *network,
                                     struct graph_actions *actions)
{
    GRAPH_TRY(graph_labels_copy(context, network->labels, &actions->labels));
    GRAPH_TRY(GRAPH_NEW(context, actions->of_rule, network->rules.count));
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        const struct graph_move *move = &network->moves.items[rule->first];
        const char *text = graph_labels_text(network->components.items[move->component].lts->labels, move->label);
        actions->of_rule[i] = rule->result;
        if (rule->result == GRAPH_TAU)
            GRAPH_TRY(graph_labels_intern(context, actions->labels, text, stem_length(text), &actions->of_rule[i]));
    }

    if (graph_labels_have_weights(actions->labels))
        return graph_fail(context, GRAPH_REFUSED, "interfaces and obligations do not take rates or probabilities");
    return GRAPH_OK;
}

void graph_actions_release(struct graph_actions *actions)
{
    graph_labels_free(actions->labels);
    graph_free(actions->of_rule);
    *actions = (struct graph_actions){0};
}

/* Selects the actions that have the gate of one of the graph's labels. */
static enum graph_status watch_gates(struct graph_context *context, const struct graph_labels *actions,
                                     const struct graph_protocol *protocol, struct graph_labels *gates, bool *watched)
{
    const struct graph_labels *own = protocol->graph->labels;
    for (uint32_t label = 1, gate = 0; label < graph_labels_count(own); label++) {
        const char *text = graph_labels_text(own, label);
        GRAPH_TRY(graph_labels_intern(context, gates, text, graph_label_gate_length(text), &gate));
    }

    bool *met = NULL;
    GRAPH_TRY(GRAPH_NEW(context, met, graph_labels_count(gates)));
    for (uint32_t action = 1; action < graph_labels_count(actions); action++) {
        const char *text = graph_labels_text(actions, action);
        uint32_t gate = graph_labels_find(gates, text, graph_label_gate_length(text));
        watched[action] = gate != GRAPH_NONE;
        if (watched[action])
            met[gate] = true;
    }
    for (uint32_t gate = 1; !protocol->quiet && gate < graph_labels_count(gates); gate++)
        if (!met[gate])
            graph_report(context, GRAPH_EVENT_WARNING, "%s has the gate \"%.200s\", which the system lacks",
                         protocol->name, graph_labels_text(gates, gate));
    graph_free(met);
    return GRAPH_OK;
}

/* `synced` is by label of the protocol's graph. */
static enum graph_status select_watched(struct graph_context *context, const struct graph_labels *actions,
                                        const struct graph_protocol *protocol, bool *synced, bool *watched)
{
    const struct graph_labels *own = protocol->graph->labels;
    if (protocol->sync.count > 0) {
        GRAPH_TRY(graph_patterns_select(context, &protocol->sync, own, true, synced));
        return graph_patterns_select(context, &protocol->sync, actions, protocol->quiet, watched);
    }

    struct graph_labels *gates = NULL;
    memset(synced, true, graph_labels_count(own));
    GRAPH_TRY(graph_labels_new(context, &gates));
    enum graph_status status = watch_gates(context, actions, protocol, gates, watched);
    graph_labels_free(gates);
    return status;
}

/* The first pattern of `sync` that matches no action, or without those the first label whose gate none has. */
static enum graph_status find_lacking(struct graph_context *context, const struct graph_labels *actions,
                                      const struct graph_protocol *protocol, bool *matched, const char **lacking)
{
    uint32_t count = graph_labels_count(actions);
    for (size_t i = 0; i < protocol->sync.count && !*lacking; i++) {
        struct graph_patterns one = protocol->sync;
        one.texts += i;
        one.count = 1;
        GRAPH_TRY(graph_patterns_select(context, &one, actions, true, memset(matched, false, count)));
        *lacking = memchr(matched, true, count) ? NULL : *one.texts;
    }
    if (protocol->sync.count > 0)
        return GRAPH_OK;

    struct graph_labels *gates = NULL;
    enum graph_status status = graph_labels_new(context, &gates);
    for (uint32_t action = 1; status == GRAPH_OK && action < count; action++)
        status = graph_labels_include(context, &gates, graph_label_gate(graph_labels_span(actions, action)));
    const struct graph_labels *own = protocol->graph->labels;
    for (uint32_t label = 1; status == GRAPH_OK && label < graph_labels_count(own) && !*lacking; label++) {
        struct graph_span gate = graph_label_gate(graph_labels_span(own, label));
        *lacking = graph_labels_find(gates, gate.text, gate.length) == GRAPH_NONE ? gate.text : NULL;
    }
    graph_labels_free(gates);
    return status;
}

/* A protocol sees the steps that a model hides by their real labels, which a reduction forgets. */
static enum graph_status admit_reduction(struct graph_context *context, const struct graph_network *network,
                                         const struct graph_protocol *protocol)
{
    struct graph_actions actions = {0};
    bool *matched = NULL;
    const char *lacking = NULL;
    enum graph_status status = graph_actions_init(context, network, &actions);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, matched, graph_labels_count(actions.labels));
    if (status == GRAPH_OK)
        status = find_lacking(context, actions.labels, protocol, matched, &lacking);
    graph_free(matched);
    graph_actions_release(&actions);
    if (status != GRAPH_OK || !lacking)
        return status;
    return graph_fail(context, GRAPH_REFUSED,
                      "the verdict of %s may have been changed by a reduction, if \"%.200s\" was hidden before it; "
                      "--as-is asks about the graph as it now is",
                      protocol->name, lacking);
}

static enum graph_status admit_hiding(struct graph_context *context, const struct graph_network *network,
                                      const struct graph_protocol *protocol)
{
    const struct graph_labels *hidden = network->history.hidden;
    if (!hidden)
        return GRAPH_OK;

    struct graph_protocol quiet = *protocol;
    quiet.quiet = true;
    bool *flags = NULL;
    uint32_t count = graph_labels_count(hidden);
    GRAPH_TRY(GRAPH_NEW(context, flags, (size_t)count + graph_labels_count(protocol->graph->labels)));
    enum graph_status status = select_watched(context, hidden, &quiet, flags + count, flags);
    for (uint32_t label = 1; status == GRAPH_OK && label < count; label++)
        if (flags[label])
            status = graph_fail(context, GRAPH_REFUSED,
                                "the verdict of %s may have been changed by the hiding of \"%.200s\"; --as-is asks "
                                "about the graph as it now is",
                                protocol->name, graph_labels_text(hidden, label));
    graph_free(flags);
    return status;
}

enum graph_status graph_admit_protocol(struct graph_context *context, const struct graph_network *network,
                                       const struct graph_protocol *protocol)
{
    GRAPH_TRY(admit_hiding(context, network, protocol));
    return network->history.relations ? admit_reduction(context, network, protocol) : GRAPH_OK;
}

/* The protocol's graph with actions for its labels. A synchronized label that is no action never happens. */
static enum graph_status translate(struct graph_context *context, const struct graph_network *graph, const bool *synced,
                                   const bool *watched, struct graph_network *copy)
{
    for (size_t i = 0; i < graph->components.count; i++)
        GRAPH_TRY(graph_network_add_component(context, copy, graph->components.items[i].lts, ""));

    for (size_t i = 0; i < graph->rules.count; i++) {
        const struct graph_rule *rule = &graph->rules.items[i];
        uint32_t action = GRAPH_TAU;
        if (rule->result != GRAPH_TAU && synced[rule->result])
            action = graph_labels_find(copy->labels, graph_labels_text(graph->labels, rule->result),
                                       graph_labels_length(graph->labels, rule->result));
        if (action != GRAPH_NONE)
            GRAPH_TRY(graph_network_add_rule(context, copy, graph->moves.items + rule->first, rule->count,
                                             watched[action] ? action : GRAPH_TAU));
    }
    return GRAPH_OK;
}

enum graph_status graph_monitor_init(struct graph_context *context, const struct graph_actions *actions,
                                     const struct graph_protocol *protocol, const bool *possible,
                                     struct graph_monitor *monitor)
{
    bool *synced = NULL;
    struct graph_network *copy = NULL;
    struct graph_network *traces = NULL;
    uint32_t count = graph_labels_count(actions->labels);
    GRAPH_TRY(GRAPH_NEW(context, monitor->watched, count));
    GRAPH_TRY(GRAPH_NEW(context, synced, graph_labels_count(protocol->graph->labels)));

    enum graph_status status = select_watched(context, actions->labels, protocol, synced, monitor->watched);
    for (uint32_t action = 1; possible && action < count; action++)
        monitor->watched[action] &= possible[action];
    monitor->watched[GRAPH_TAU] = false;
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, copy, 1);
    if (status == GRAPH_OK) {
        copy->labels = graph_labels_share(actions->labels);
        status = translate(context, protocol->graph, synced, monitor->watched, copy);
    }
    if (status == GRAPH_OK)
        status = graph_minimize(context, copy, &(struct graph_relation){.kind = GRAPH_WEAK_TRACE},
                                GRAPH_STRATEGY_DEFAULT, &traces);
    if (status == GRAPH_OK)
        status = graph_lts_tidy(context, traces->components.items[0].lts, &monitor->lts);

    graph_network_free(traces);
    graph_network_free(copy);
    graph_free(synced);
    return status;
}

void graph_monitor_release(struct graph_monitor *monitor)
{
    graph_lts_free(monitor->lts);
    graph_free(monitor->watched);
    *monitor = (struct graph_monitor){0};
}

enum graph_status graph_add_fresh_label(struct graph_context *context, struct graph_labels *labels, const char *stem,
                                        uint32_t *label)
{
    uint32_t count = graph_labels_count(labels);
    GRAPH_TRY(graph_labels_intern(context, labels, stem, strlen(stem), label));
    for (uint32_t number = count; *label < count; number++) {
        char *text = graph_format(context, "%s" VARIANT "%" PRIu32 ")", stem, number);
        enum graph_status status =
            text ? graph_labels_intern(context, labels, text, strlen(text), label) : GRAPH_OUT_OF_MEMORY;
        graph_free(text);
        GRAPH_TRY(status);
    }
    return GRAPH_OK;
}

enum graph_status graph_add_refusal_label(struct graph_context *context, struct graph_labels *labels,
                                          const char *action, uint32_t *label)
{
    char *stem = graph_format(context, FAIL " %s", action);
    enum graph_status status = stem ? graph_add_fresh_label(context, labels, stem, label) : GRAPH_OUT_OF_MEMORY;
    graph_free(stem);
    return status;
}

enum graph_status graph_refusals_init(struct graph_context *context, const struct graph_labels *labels,
                                      struct graph_refusals *refusals)
{
    GRAPH_TRY(GRAPH_NEW(context, refusals->network, 1));
    GRAPH_TRY(graph_labels_copy(context, labels, &refusals->network->labels));
    return graph_add_fresh_label(context, refusals->network->labels, FAIL, &refusals->fail);
}

/* Ends the trace at its first refused step, which gets the witness's label. */
static enum graph_status name_refusal(struct graph_context *context, const struct graph_refusals *refusals,
                                      struct graph_trace *trace, uint32_t *refused)
{
    struct graph_network *network = refusals->network;
    size_t index = 0;
    while (index < trace->steps.count && trace->steps.items[index].label != refusals->fail)
        index++;
    if (index == trace->steps.count)
        return GRAPH_OK;

    struct graph_trace_step *step = &trace->steps.items[index];
    for (uint32_t i = step->first; i < step->first + step->count; i++)
        if (trace->moves.items[i].component == refusals->witness)
            *refused = trace->moves.items[i].transition.label;
    trace->steps.count = index + 1;
    trace->ending = GRAPH_ENDS_OPEN;

    const char *text = graph_labels_text(network->components.items[refusals->witness].lts->labels, *refused);
    return graph_labels_intern(context, network->labels, text, strlen(text), &step->label);
}

/* `refused` is NULL unless the claim is that nothing is refused. */
static enum graph_status seek(struct graph_context *context, const struct graph_refusals *refusals,
                              const struct graph_properties *claim, const struct graph_check_options *given,
                              struct graph_discharge *discharge, uint32_t *refused)
{
    struct graph_check_options options = {
        .evidence = GRAPH_COUNTEREXAMPLES, .strategy = given->strategy, .timeout = given->timeout, .as_is = true};
    struct graph_outcome *outcome = NULL;
    GRAPH_TRY(graph_check(context, refusals->network, claim, &options, &outcome));
    discharge->verdict = outcome->verdict;
    if (outcome->largest_states > discharge->largest_states)
        discharge->largest_states = outcome->largest_states;

    enum graph_status status = GRAPH_OK;
    struct graph_evidence *evidence = outcome->evidence;
    if (outcome->verdict == GRAPH_UNKNOWN) {
        discharge->reason = graph_format(context, "%s", outcome->note ? outcome->note : "no method decided it");
        status = discharge->reason ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
    } else if (outcome->verdict == GRAPH_FALSE && evidence) {
        if (refused)
            status = name_refusal(context, refusals, &evidence->trace, refused);
        if (status == GRAPH_OK)
            status = graph_trace_text(context, refusals->network, &evidence->trace,
                                      &(struct graph_trace_style){.partial = evidence->partial}, &discharge->reason);
    }
    graph_outcomes_free(outcome, 1);
    return status;
}

enum graph_status graph_seek_violation(struct graph_context *context, struct graph_network *network,
                                       const struct graph_properties *claim, const struct graph_check_options *options,
                                       struct graph_discharge *discharge)
{
    return seek(context, &(struct graph_refusals){.network = network}, claim, options, discharge, NULL);
}

enum graph_status graph_seek_refusal(struct graph_context *context, const struct graph_refusals *refusals,
                                     const struct graph_check_options *options, struct graph_discharge *discharge,
                                     uint32_t *refused)
{
    char *formula = graph_format(context, GRAPH_LITERAL_MARK " [ true* . \"%s\" ] false",
                                 graph_labels_text(refusals->network->labels, refusals->fail));
    if (!formula)
        return GRAPH_OUT_OF_MEMORY;

    *refused = GRAPH_NONE;
    struct graph_properties claim = {0};
    enum graph_status status = graph_properties_parse(
        context, "refusal", formula, &(struct graph_property_options){.logic = GRAPH_LOGIC_MCL}, &claim);
    if (status == GRAPH_OK)
        status = seek(context, refusals, &claim, options, discharge, refused);
    graph_properties_release(&claim);
    graph_free(formula);
    return status;
}
