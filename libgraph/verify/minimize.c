/* The quotient of a network: by a relation, or for some properties. */
#include "logic/needs.h"
#include "network/operator.h"
#include "reduce/classes.h"
#include "reduce/coarse.h"
#include "reduce/relation.h"
#include "verify/compose.h"
#include "verify/declared.h"
#include "verify/history.h"

/* `composition` has the network and the order of work. Unless `classes` is NULL, the network is just an LTS. */
static enum graph_status minimize(struct graph_context *context, struct graph_composition composition,
                                  const struct graph_equivalence *equivalence, enum graph_relation_kind kind,
                                  struct graph_network **result, uint32_t **classes)
{
    const struct graph_network *network = composition.network;
    composition.goal = (struct graph_goal){.equivalence = *equivalence, .minimal = true};
    struct graph_lts *basic = NULL;
    struct graph_lts *lts = NULL;
    if (!classes)
        GRAPH_TRY(graph_compose(context, &composition, &basic));
    enum graph_status status =
        classes ? graph_classify_states(context, graph_network_as_lts(network), equivalence, kind, &lts, classes)
                : graph_reduce_further(context, basic, kind, &lts, NULL);
    graph_lts_free(basic);

    struct graph_network *quotient = NULL;
    if (status == GRAPH_OK)
        status = graph_network_derive(context, network, lts, &quotient);
    if (status == GRAPH_OK && !graph_relation_is_basic(kind))
        quotient->history.relations |= 1U << kind;
    if (status == GRAPH_OK)
        status = graph_history_add(context, quotient, equivalence, graph_labels_count(network->labels));

    if (status == GRAPH_OK)
        *result = quotient;
    else
        graph_network_free(quotient);
    graph_lts_free(lts);
    return status;
}

static enum graph_status minimize_by(struct graph_context *context, struct graph_composition composition,
                                     const struct graph_relation *relation, struct graph_network **result,
                                     uint32_t **classes)
{
    if (relation->kind >= GRAPH_READY_SIMULATION)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s compares models, and does not reduce one",
                          graph_relation_title(relation->kind, false));
    GRAPH_TRY(graph_relation_admit_weights(context, relation->kind, composition.network->labels));
    GRAPH_TRY(graph_history_admit_lumping(context, composition.network));

    bool *strong = NULL;
    GRAPH_TRY(graph_relation_strong(context, relation, composition.network->labels, &strong));
    struct graph_equivalence equivalence = {.strong = strong, .lumps = true};
    equivalence.divergence = graph_relation_keeps_divergence(relation->kind);
    enum graph_status status = minimize(context, composition, &equivalence, relation->kind, result, classes);
    graph_free(strong);
    return status;
}

enum graph_status graph_minimize(struct graph_context *context, const struct graph_network *network,
                                 const struct graph_relation *relation, enum graph_strategy strategy,
                                 struct graph_network **result)
{
    return minimize_by(context, (struct graph_composition){.network = network, .strategy = strategy}, relation, result,
                       NULL);
}

enum graph_status graph_minimize_classes(struct graph_context *context, const struct graph_network *network,
                                         const struct graph_relation *relation, struct graph_network **result,
                                         uint32_t **classes)
{
    if (!graph_network_as_lts(network))
        return graph_fail(context, GRAPH_BAD_INPUT,
                          "the states of a network have no numbers, and so no classes: build its product first");
    if (relation->kind == GRAPH_TRACE || relation->kind == GRAPH_WEAK_TRACE)
        return graph_fail(context, GRAPH_BAD_INPUT, "%s gives no classes, since a state of its result stands for a set",
                          graph_relation_title(relation->kind, false));

    uint32_t *found = NULL;
    enum graph_status status =
        minimize_by(context, (struct graph_composition){.network = network}, relation, result, &found);
    if (status == GRAPH_OK)
        *classes = found;
    else
        graph_free(found);
    return status;
}

enum graph_status graph_minimize_nodes(struct graph_context *context, const struct graph_network *network,
                                       const struct graph_relation *relation, const struct graph_subtree *nodes,
                                       size_t count, struct graph_network **result)
{
    struct graph_composition composition = {.network = network, .nodes = nodes, .node_count = count};
    return minimize_by(context, composition, relation, result, NULL);
}

/* What some properties need together. */
struct demand {
    struct graph_context *context;
    const struct graph_network *network;
    struct graph_labels *labels; /* of graph_history_labels */
    bool *visible;               /* by label */
    bool *strong;
    bool divergence;
    struct graph_network *hidden; /* the network with the rest hidden */
    bool *kept_strong;            /* by label of that */
};

static enum graph_status add_needs(struct demand *demand, const struct graph_property *property)
{
    const struct graph_labels *labels = demand->network->labels;
    struct graph_needs needs = {0};
    enum graph_status status = graph_needs_init(demand->context, property, demand->labels, &needs);

    for (uint32_t label = 0; status == GRAPH_OK && label < graph_labels_count(labels); label++) {
        demand->visible[label] |= needs.representative[label] != GRAPH_TAU;
        demand->strong[label] |= needs.strong[label];
    }
    demand->divergence |= needs.divergence;
    if (status == GRAPH_OK && needs.absent)
        graph_report(demand->context, GRAPH_EVENT_WARNING, "%s: %s", property->place, needs.absent);
    graph_needs_release(&needs);
    return status;
}

/* Hides whole labels, where a pattern would take multi-actions apart. */
static enum graph_status draft_hidden(struct demand *demand, struct graph_draft *draft, uint32_t *image)
{
    const struct graph_network *network = demand->network;
    const struct graph_labels *labels = network->labels;
    GRAPH_TRY(graph_draft_start(demand->context, draft, &network, 1));

    demand->kept_strong[GRAPH_TAU] = demand->strong[GRAPH_TAU];
    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        if (demand->visible[label]) {
            GRAPH_TRY(graph_labels_intern(demand->context, draft->network->labels, graph_labels_text(labels, label),
                                          graph_labels_length(labels, label), &image[label]));
            demand->kept_strong[image[label]] = demand->strong[label];
        } else {
            GRAPH_TRY(graph_draft_remember(draft, labels, label));
        }
        GRAPH_TRY(graph_draft_derive(draft, image[label], network, label));
    }

    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        GRAPH_TRY(graph_network_add_rule(demand->context, draft->network, network->moves.items + rule->first,
                                         rule->count, image[rule->result]));
    }
    return GRAPH_OK;
}

static enum graph_status hide_the_rest(struct demand *demand)
{
    uint32_t *image = NULL;
    GRAPH_TRY(GRAPH_NEW(demand->context, image, graph_labels_count(demand->network->labels)));

    struct graph_draft draft = {0};
    enum graph_status status = graph_draft_finish(&draft, draft_hidden(demand, &draft, image), &demand->hidden);
    graph_free(image);
    return status;
}

static enum graph_status impose(struct demand *demand, const struct graph_relation *relation)
{
    const struct graph_labels *labels = demand->hidden->labels;
    const char *name = graph_relation_names[relation->kind];
    if (!graph_relation_is_basic(relation->kind))
        return graph_fail(demand->context, GRAPH_REFUSED, "%s is too coarse to reduce for properties",
                          graph_relation_title(relation->kind, false));
    if (demand->divergence && !graph_relation_keeps_divergence(relation->kind))
        return graph_fail(demand->context, GRAPH_REFUSED,
                          "%s bisimulation does not preserve the properties, which need the cycles of hidden steps",
                          name);
    demand->divergence = graph_relation_keeps_divergence(relation->kind);

    bool *strong = NULL;
    GRAPH_TRY(graph_relation_strong(demand->context, relation, labels, &strong));
    enum graph_status status = GRAPH_OK;
    for (uint32_t label = 0; status == GRAPH_OK && label < graph_labels_count(labels); label++)
        if (demand->kept_strong[label] && !strong[label])
            status = graph_fail(demand->context, GRAPH_REFUSED,
                                "%s bisimulation does not preserve the properties, which need \"%.200s\" to be strong",
                                name, graph_labels_text(labels, label));

    graph_free(demand->kept_strong);
    demand->kept_strong = strong;
    return status;
}

static enum graph_status find_demand(struct demand *demand, const struct graph_properties *properties,
                                     const struct graph_relation *relation)
{
    uint32_t count = graph_labels_count(demand->network->labels);
    GRAPH_TRY(graph_properties_require_expanded(demand->context, properties));
    GRAPH_TRY(graph_history_labels(demand->context, demand->network, false, &demand->labels));
    GRAPH_TRY(graph_require_declared(demand->context, demand->network, demand->labels, properties, false));
    GRAPH_TRY(GRAPH_NEW(demand->context, demand->visible, count));
    GRAPH_TRY(GRAPH_NEW(demand->context, demand->strong, count));
    GRAPH_TRY(GRAPH_NEW(demand->context, demand->kept_strong, count));

    for (size_t i = 0; i < properties->count; i++)
        GRAPH_TRY(add_needs(demand, &properties->items[i]));
    GRAPH_TRY(hide_the_rest(demand));
    return relation ? impose(demand, relation) : GRAPH_OK;
}

enum graph_status graph_minimize_for(struct graph_context *context, const struct graph_network *network,
                                     const struct graph_properties *properties, const struct graph_relation *relation,
                                     enum graph_strategy strategy, struct graph_network **result)
{
    struct demand demand = {.context = context, .network = network};
    enum graph_status status = find_demand(&demand, properties, relation);
    if (status == GRAPH_OK) {
        struct graph_equivalence equivalence = {.strong = demand.kept_strong, .divergence = demand.divergence};
        status = minimize(context, (struct graph_composition){.network = demand.hidden, .strategy = strategy},
                          &equivalence, GRAPH_SHARP, result, NULL);
    }

    graph_labels_free(demand.labels);
    graph_free(demand.visible);
    graph_free(demand.strong);
    graph_free(demand.kept_strong);
    graph_network_free(demand.hidden);
    return status;
}
