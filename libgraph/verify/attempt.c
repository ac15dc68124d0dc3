/* The work on one property: what it needs, its time, and what is said of it once it has a verdict or none. */
#include "verify/batch.h"

#include "check/decide.h"
#include "reduce/relation.h"
#include "verify/explain.h"
#include "verify/vacuity.h"

#include <inttypes.h>

#define LEAST_SECONDS 1e-9 /* since a timeout of 0 is none */

/* Makes the needs those of the relation in the options, if that preserves them. */
static void impose(const struct graph_batch *batch, struct graph_needs *needs)
{
    uint32_t count = graph_labels_count(batch->network->labels);
    bool divergence = graph_relation_keeps_divergence(batch->options->relation->kind);
    bool preserves = graph_relation_is_basic(batch->options->relation->kind) && (divergence || !needs->divergence);
    for (uint32_t label = 0; label < count; label++)
        preserves &= batch->imposed[label] || !needs->strong[label] ||
                     (label != GRAPH_TAU && needs->representative[label] == GRAPH_TAU);
    if (!preserves)
        return;

    needs->divergence = divergence;
    needs->strong[GRAPH_TAU] = batch->imposed[GRAPH_TAU];
    for (uint32_t label = 1; label < count; label++)
        if (needs->representative[label] != GRAPH_TAU)
            needs->strong[needs->representative[label]] |= batch->imposed[label];
    for (uint32_t label = 1; label < count; label++)
        needs->strong[label] = needs->strong[needs->representative[label]];
}

static void describe(const struct graph_batch *batch, const struct graph_needs *needs, struct graph_outcome *outcome)
{
    uint32_t count = graph_labels_count(batch->network->labels);
    outcome->strong = needs->strong[GRAPH_TAU];
    outcome->visible = 0;
    for (uint32_t label = 1; label < count; label++) {
        outcome->visible += needs->representative[label] != GRAPH_TAU;
        outcome->strong += needs->representative[label] != GRAPH_TAU && needs->strong[label];
    }

    struct graph_equivalence equivalence = {.strong = needs->strong, .divergence = needs->divergence};
    outcome->relation = graph_relation_names[graph_equivalence_kind(&equivalence, count)];
}

enum graph_status graph_batch_needs(struct graph_context *context, const struct graph_batch *batch,
                                    const struct graph_property *property, struct graph_needs *needs)
{
    GRAPH_TRY(graph_needs_init(context, property, batch->labels, needs));
    if (batch->imposed && !batch->flat)
        impose(batch, needs);
    return GRAPH_OK;
}

/* Without memory for `longer`, the text stays as it was. */
static void extend(char **text, char *longer)
{
    if (longer) {
        graph_free(*text);
        *text = longer;
    }
}

static void add_note(struct graph_attempt *attempt, const char *prefix, const char *text)
{
    char **note = &attempt->outcome->note;
    extend(note, graph_format(attempt->context, "%s%s%s%s", *note ? *note : "", *note ? "; " : "", prefix, text));
}

void graph_note_step(struct graph_attempt *attempt, enum graph_strategy method, uint64_t states, const char *remark)
{
    struct graph_outcome *outcome = attempt->outcome;
    graph_note_states(attempt, states);
    if (outcome->explanation)
        extend(&outcome->explanation,
               graph_format(attempt->context, "%sround %u, %s: %" PRIu64 " state%s%s%s\n", outcome->explanation,
                            attempt->batch->round + 1, graph_strategy_names[method], states, states == 1 ? "" : "s",
                            remark ? ", " : "", remark ? remark : ""));
}

void graph_note_tree(struct graph_attempt *attempt, enum graph_strategy method, uint64_t states,
                     const struct graph_journal *journal)
{
    struct graph_lifting lifting = {attempt->batch->network, .journal = journal};
    if (attempt->batch->options->tree)
        graph_journal_outline(attempt->context, &lifting, graph_strategy_names[method], states,
                              &attempt->outcome->tree);
}

static void give_verdict(struct graph_attempt *attempt, enum graph_strategy method, enum graph_verdict verdict)
{
    attempt->outcome->verdict = verdict;
    attempt->outcome->method = method;
    attempt->outcome->note = attempt->needs.absent;
    attempt->needs.absent = NULL;
}

static enum graph_status mark_observed(struct graph_attempt *attempt)
{
    struct graph_evidence *evidence = attempt->outcome->evidence;
    uint32_t count = graph_labels_count(attempt->batch->network->labels);
    GRAPH_TRY(GRAPH_NEW(attempt->context, evidence->observed, count));
    for (uint32_t label = 1; label < count; label++)
        evidence->observed[label] = attempt->needs.representative[label] != GRAPH_TAU;
    return GRAPH_OK;
}

/* `status` is that of the search for evidence. The verdict stands even where that was past a budget. */
static enum graph_status finish_evidence(struct graph_attempt *attempt, enum graph_status status)
{
    if (status == GRAPH_OK && attempt->outcome->evidence)
        status = mark_observed(attempt);
    if (!graph_is_budget(status))
        return status;

    attempt->progress->curtailed = true;
    add_note(attempt, "no evidence: ", graph_message(attempt->context));
    return GRAPH_OK;
}

/* Past a budget, the verdict stands without a warning. */
static enum graph_status warn_of_vacuity(struct graph_attempt *attempt, const struct graph_ground *ground,
                                         struct graph_decision *decision)
{
    struct graph_decided decided = {attempt->property, attempt->batch->labels, ground->lts, ground->needs};
    enum graph_status status = GRAPH_OK;
    if (!decision->recalled)
        status = graph_find_vacuity(attempt->context, &decided, &decision->warning, &decision->vacuous);
    attempt->outcome->vacuous = decision->warning && decision->vacuous;
    attempt->progress->warned = decision->warning != NULL;
    attempt->progress->curtailed |= graph_is_budget(status);
    if (decision->warning)
        add_note(attempt, "", decision->warning);
    return graph_is_budget(status) ? GRAPH_OK : status;
}

static enum graph_status conclude_on(struct graph_attempt *attempt, enum graph_strategy method,
                                     const struct graph_ground *ground, struct graph_decision *decision)
{
    struct graph_batch *batch = attempt->batch;
    if (!decision->recalled)
        GRAPH_TRY(graph_decide(attempt->context, attempt->property, batch->labels, ground->lts, &decision->holds));
    bool holds = decision->holds;
    if (!holds && ground->only_proves)
        return GRAPH_OK;

    if (method == GRAPH_STRATEGY_LINEAR)
        attempt->outcome->relation = graph_strategy_names[method];
    give_verdict(attempt, method, holds ? GRAPH_TRUE : GRAPH_FALSE);
    graph_note_tree(attempt, method, decision->recalled ? decision->states : ground->lts->state_count,
                    &ground->journal);

    struct graph_lifting decided = {batch->network, &ground->journal, ground->lts,
                                    ground->needs ? ground->needs->representative : NULL, false};
    GRAPH_TRY(finish_evidence(attempt, graph_exhibit(attempt->context, &batch->exhibitor, attempt->property, holds,
                                                     &decided, &attempt->outcome->evidence)));
    return holds ? warn_of_vacuity(attempt, ground, decision) : GRAPH_OK;
}

enum graph_status graph_conclude_on(struct graph_attempt *attempt, enum graph_strategy method,
                                    const struct graph_ground *ground)
{
    struct graph_decision own = {0};
    struct graph_decision *decision = ground->decision ? ground->decision : &own;
    enum graph_status status = conclude_on(attempt, method, ground, decision);
    if (status == GRAPH_OK && !attempt->progress->curtailed)
        graph_remember_decision(decision, ground->lts);
    graph_free(own.warning);
    return status;
}

enum graph_status graph_conclude_from(struct graph_attempt *attempt, enum graph_strategy method,
                                      struct graph_finding *finding, const struct graph_journal *journal)
{
    struct graph_batch *batch = attempt->batch;
    give_verdict(attempt, method, finding->verdict);
    graph_note_tree(attempt, method, finding->states, journal);

    struct graph_lifting decided = {batch->network, journal, NULL, attempt->needs.representative, false};
    enum graph_status status = graph_exhibit_finding(attempt->context, &batch->exhibitor, attempt->property, finding,
                                                     &decided, &attempt->outcome->evidence);
    if (status == GRAPH_OK && !attempt->outcome->evidence && batch->options->evidence == GRAPH_ALL_EVIDENCE)
        add_note(attempt, "no evidence: ", "no run shows it, and no whole graph was built");
    GRAPH_TRY(finish_evidence(attempt, status));

    struct graph_ground ground = {.lts = finding->graph, .needs = &attempt->needs};
    struct graph_decision decision = {0};
    status = ground.lts && finding->verdict == GRAPH_TRUE ? warn_of_vacuity(attempt, &ground, &decision) : GRAPH_OK;
    graph_free(decision.warning);
    return status;
}

enum graph_status graph_conclude_as(struct graph_attempt *attempt, size_t origin)
{
    struct graph_batch *batch = attempt->batch;
    const struct graph_outcome *known = &batch->outcomes[origin];
    const char *name = batch->properties->items[origin].name;
    if (known->verdict == GRAPH_UNKNOWN)
        return graph_fail(attempt->context, GRAPH_TOO_LARGE, "as %s", name);

    give_verdict(attempt, GRAPH_STRATEGY_SYMMETRY, known->verdict);
    graph_free(attempt->outcome->tree);
    attempt->outcome->tree = NULL;
    attempt->progress->origin = &batch->properties->items[origin];
    attempt->progress->curtailed = batch->cases[origin].curtailed;
    add_note(attempt, "as ", name);
    if (!known->evidence)
        return GRAPH_OK;
    return finish_evidence(attempt, graph_renamings_carry(attempt->context, &batch->renamings,
                                                          (size_t)(attempt->outcome - batch->outcomes), known->evidence,
                                                          &attempt->outcome->evidence));
}

/* A property that is past a budget has its explanation too, which may show why. */
static enum graph_status prepare(struct graph_attempt *attempt)
{
    const struct graph_batch *batch = attempt->batch;
    GRAPH_TRY(graph_batch_needs(attempt->context, batch, attempt->property, &attempt->needs));
    if (!batch->flat)
        describe(batch, &attempt->needs, attempt->outcome);
    if (!batch->options->explain || attempt->outcome->explanation)
        return GRAPH_OK;

    const char *unreduced =
        batch->options->strategy == GRAPH_STRATEGY_FLAT ? "the strategy is flat" : "the model is a single graph";
    attempt->outcome->explanation = graph_explain(attempt->context, attempt->property, batch->network->labels,
                                                  &attempt->needs, batch->flat ? unreduced : NULL);
    return GRAPH_OK;
}

/* Says where it blew up, and what to try. */
static void give_up(struct graph_attempt *attempt, enum graph_status status)
{
    const struct graph_batch *batch = attempt->batch;
    struct graph_context *context = attempt->context;
    if (status == GRAPH_TIMEOUT && batch->options->timeout > 0)
        graph_set_message(context, "out of time after %g s (--timeout)", batch->options->timeout);
    if (attempt->progress->parts_left > 0)
        graph_set_message(context,
                          "%s; composition stopped with %zu parts left, and the largest graph had %" PRIu64
                          " states (--explain shows each step)",
                          graph_message(context), attempt->progress->parts_left, attempt->outcome->largest_states);
    add_note(attempt, "", graph_message(context));

    if (batch->options->strategy != GRAPH_STRATEGY_DEFAULT && batch->network->components.count > 1)
        add_note(attempt, "try ", "the default strategy");
    else if (attempt->progress->parts_left > 0)
        add_note(attempt, status == GRAPH_TIMEOUT ? "try more time, " : "try more memory, ",
                 "a smaller instance, or a script with interfaces or obligations");
}

static double time_left(double timeout, double spent)
{
    if (timeout == 0)
        return 0;
    return timeout > spent ? timeout - spent : LEAST_SECONDS;
}

enum graph_status graph_attempt_with(struct graph_batch *batch, size_t index, graph_effort *effort, void *data)
{
    struct graph_attempt attempt = {.batch = batch,
                                    .property = &batch->properties->items[index],
                                    .outcome = &batch->outcomes[index],
                                    .progress = &batch->cases[index],
                                    .start = graph_clock()};
    attempt.context =
        graph_context_branch(batch->context, time_left(batch->options->timeout, attempt.outcome->seconds));
    if (!attempt.context)
        return GRAPH_OUT_OF_MEMORY;

    if (!batch->alone)
        graph_context_spare(attempt.context);
    graph_context_watch(attempt.context, graph_watch_attempt, &attempt);
    enum graph_status status = graph_poll(attempt.context, "rounds so far", batch->round);
    if (status != GRAPH_CANCELLED)
        status = prepare(&attempt);
    if (status == GRAPH_OK)
        status = effort(&attempt, data);
    if (status == GRAPH_OK && attempt.outcome->verdict != GRAPH_UNKNOWN)
        graph_remember_verdict(&attempt);
    graph_needs_release(&attempt.needs);
    attempt.outcome->seconds += graph_clock() - attempt.start;

    attempt.progress->crowded = status == GRAPH_OUT_OF_MEMORY && !batch->alone;
    bool ends = graph_is_budget(status) && !attempt.progress->crowded;
    if (ends)
        give_up(&attempt, status);
    bool forgiven = batch->forgives && (status == GRAPH_BAD_INPUT || status == GRAPH_REFUSED);
    if (forgiven)
        graph_fail_property(attempt.context, batch, index);
    else if (ends || (status == GRAPH_OK && attempt.outcome->verdict != GRAPH_UNKNOWN))
        graph_announce(batch, index);

    return graph_context_join(batch->context, attempt.context, graph_is_budget(status) || forgiven ? GRAPH_OK : status);
}
