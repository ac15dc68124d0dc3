/* Each relation by its own method, and why it does not hold. An explanation that is past a budget leaves the answer. */
#include "verify/comparison.h"

#include "lts/weight.h"
#include "reduce/coarse.h"
#include "reduce/relation.h"
#include "verify/follow.h"

void graph_difference_free(struct graph_difference *difference)
{
    if (!difference)
        return;
    graph_free(difference->text);
    graph_trace_release(&difference->trace);
    graph_labels_free(difference->refused);
    graph_free(difference);
}

static enum graph_status excuse(struct graph_context *context, enum graph_status status,
                                struct graph_difference *difference)
{
    if (!graph_is_budget(status))
        return status;
    graph_free(difference->text);
    difference->kind = GRAPH_DIFFERS_UNEXPLAINED;
    difference->text = graph_format(context, "%s", graph_message(context));
    return GRAPH_OK;
}

static void announce_refutation(const struct graph_compare_options *options)
{
    if (options->refuted)
        options->refuted(options->refuted_data);
}

/* A run of the joint quotient, on its way to one side's network. */
struct descent {
    struct graph_transition *steps;
    uint32_t *own_label; /* by common label */
    uint32_t *classes;   /* by state of the side's product: that of the joint quotient */
    struct graph_followed followed;
};

static enum graph_status descend(const struct graph_comparison *comparison, const struct graph_excess *excess,
                                 struct descent *descent, struct graph_difference *difference)
{
    struct graph_context *context = comparison->context;
    const struct graph_side *side = &comparison->sides[difference->side];
    const struct graph_run *run = &excess->run;
    GRAPH_TRY(GRAPH_NEW(context, descent->steps, run->transitions.count));
    GRAPH_TRY(GRAPH_NEW(context, descent->own_label, comparison->joint->label_count));
    GRAPH_TRY(GRAPH_NEW(context, descent->classes, side->product->state_count));

    for (uint32_t label = 0; label < side->product->label_count; label++)
        descent->own_label[side->common[label]] = label;
    for (size_t i = 0; i < run->transitions.count; i++) {
        descent->steps[i].label = descent->own_label[graph_lts_label(comparison->joint, run->transitions.items[i])];
        descent->steps[i].target = comparison->joint->targets[run->transitions.items[i]];
    }
    const uint32_t *joint = comparison->classes + (difference->side ? comparison->sides[0].quotient->state_count : 0);
    for (uint32_t state = 0; state < side->product->state_count; state++)
        descent->classes[state] = joint[side->classes[state]];

    bool loops = run->ending == GRAPH_ENDS_IN_CYCLE;
    struct graph_following following = {
        .lts = side->product,
        .classes = descent->classes,
        .steps = descent->steps,
        .count = run->transitions.count,
        .cycle = loops ? run->cycle : run->transitions.count,
        .strong = side->strong,
        .sinks = excess->kind == GRAPH_DIFFERS_IN_REFUSAL && !side->strong[GRAPH_TAU],
    };
    GRAPH_TRY(graph_follow(context, &following, &descent->followed));

    /* The cycle of a divergence is one step, so each round is one match. */
    size_t before_cycle = following.cycle + descent->followed.first_round;
    struct graph_run own = {descent->followed.transitions, run->ending,
                            loops && before_cycle ? descent->followed.ends.items[before_cycle - 1] : 0};
    struct graph_lifting lifting = {side->network, &side->journal, side->product, NULL, following.sinks};
    return graph_lift(context, &lifting, &own, &difference->trace);
}

static enum graph_status show_excess(const struct graph_comparison *comparison, const struct graph_excess *excess,
                                     struct graph_difference *difference)
{
    difference->kind = excess->kind;
    if (excess->kind == GRAPH_DIFFERS_IN_REFUSAL)
        GRAPH_TRY(graph_labels_new(comparison->context, &difference->refused));
    for (uint32_t i = 0, number = 0; i < excess->refused.count; i++) {
        const char *text = graph_labels_text(comparison->labels, excess->refused.items[i]);
        GRAPH_TRY(graph_labels_intern(comparison->context, difference->refused, text, strlen(text), &number));
    }

    struct descent descent = {0};
    enum graph_status status = descend(comparison, excess, &descent, difference);
    graph_free(descent.steps);
    graph_free(descent.own_label);
    graph_free(descent.classes);
    graph_followed_release(&descent.followed);
    return status;
}

static enum graph_status relate_linear(const struct graph_comparison *comparison, bool *related,
                                       struct graph_difference *difference)
{
    struct graph_context *context = comparison->context;
    struct graph_pairing pairings[] = {graph_pair_sides(comparison, 0), graph_pair_sides(comparison, 1)};
    struct graph_excess excess[2] = {0};
    enum graph_status status = graph_find_excess(context, &pairings[0], &excess[0]);

    if (status == GRAPH_OK && excess[0].kind)
        announce_refutation(comparison->options);

    /* Once one way fails, the other is only a search for a shorter trace. */
    if (status == GRAPH_OK && !comparison->options->preorder && (!excess[0].kind || difference)) {
        pairings[1].fewer_than = excess[0].kind ? excess[0].actions + 1 : 0;
        enum graph_status other = graph_find_excess(context, &pairings[1], &excess[1]);
        if (other != GRAPH_OK)
            graph_excess_release(&excess[1]);
        status = excess[0].kind && other != GRAPH_CANCELLED ? GRAPH_OK : other;
    }

    *related = !excess[0].kind && !excess[1].kind;
    if (status == GRAPH_OK && !*related && difference) {
        difference->side = !excess[0].kind || (excess[1].kind && excess[1].actions < excess[0].actions);
        status = excuse(context, show_excess(comparison, &excess[difference->side], difference), difference);
    }
    graph_excess_release(&excess[0]);
    graph_excess_release(&excess[1]);
    return status;
}

static enum graph_status relate_by_simulation(const struct graph_comparison *comparison, bool *related,
                                              struct graph_difference *difference)
{
    *related = true;
    for (unsigned side = 0; *related && side < (comparison->options->preorder ? 1U : 2U); side++) {
        struct graph_pairing pairing = graph_pair_sides(comparison, side);
        GRAPH_TRY(graph_simulates(comparison->context, &pairing, related, difference ? &difference->text : NULL));
        if (difference)
            *difference = (struct graph_difference){GRAPH_DIFFERS_IN_FORMULA, side, .text = difference->text};
    }
    return !*related && difference && !difference->text ? excuse(comparison->context, GRAPH_TOO_LARGE, difference)
                                                        : GRAPH_OK;
}

static enum graph_status relate_by_classes(const struct graph_comparison *comparison, bool *related,
                                           struct graph_difference *difference)
{
    struct graph_context *context = comparison->context;
    struct graph_pairing pairing = graph_pair_sides(comparison, 0);
    struct graph_lts *quotient = NULL;
    uint32_t *classes = NULL;
    GRAPH_TRY(graph_reduce_further(context, pairing.lts, pairing.kind, &quotient, &classes));
    *related = classes[pairing.left] == classes[pairing.right];
    graph_lts_free(quotient);
    graph_free(classes);
    if (*related || !difference)
        return GRAPH_OK;

    announce_refutation(comparison->options);
    difference->kind = GRAPH_DIFFERS_IN_FORMULA;
    enum graph_status status = graph_labels_have_weights(comparison->labels)
                                   ? graph_fail(context, GRAPH_TOO_LARGE, "no formula speaks of the sums of weights")
                                   : graph_distinguish(context, &pairing, &difference->text);
    return excuse(context, status, difference);
}

enum graph_status graph_relate(const struct graph_comparison *comparison, bool *related,
                               struct graph_difference *difference)
{
    struct graph_pairing pairing = graph_pair_sides(comparison, 0);
    *related = pairing.left == pairing.right;
    if (*related)
        return GRAPH_OK;

    if (!graph_relation_is_preorder(pairing.kind))
        return relate_by_classes(comparison, related, difference);
    if (graph_relation_is_linear(pairing.kind))
        return relate_linear(comparison, related, difference);
    return relate_by_simulation(comparison, related, difference);
}
