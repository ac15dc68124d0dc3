/* The strategies for one property, and the order and the shares in which the default tries them. */
#include "verify/batch.h"

#include "logic/universal.h"
#include "search/confluence.h"
#include "search/onthefly.h"
#include "search/walk.h"
#include "symbolic/decide.h"
#include "verify/assume.h"

#include <stdio.h>

#define WHOLE_SHARE 16
#define UNREDUCED_START (1U << 21) /* of work: up to this, a quarter of a budget goes to the unreduced network */
#define LEAST_REDUCTION 1          /* a budget within which only small products are built */
#define WORK_PER_BYTE 16           /* of the memory limit; it fills the largest table of bits that there is room for */

struct tactic;
typedef enum graph_status trial(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget);

struct tactic {
    trial *run;
    graph_method *method; /* for `search` */
    enum graph_strategy strategy;
    unsigned share;       /* of a round's budget, in parts of WHOLE_SHARE; with 0 it runs only by name */
    unsigned first_round; /* in the default */
    bool is_glance;   /* it runs only in the first round of the default, and leaves proofs to those that see vacuity */
    bool reduces_far; /* its network is reduced with the budget of the round, and not just by small products */
};

static void retire(struct graph_attempt *attempt, enum graph_strategy strategy, const char *reason)
{
    struct graph_case *progress = attempt->progress;
    progress->retired |= 1U << strategy;
    graph_free(progress->obstacle);
    progress->obstacle = graph_format(attempt->context, "%s", reason);
}

/* By name it has no budget. */
static enum graph_status build(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget,
                               struct graph_composition composition, bool only_proves)
{
    struct graph_batch *batch = attempt->batch;
    struct graph_decision decision = {.attempt = attempt};
    struct graph_ground ground = {.needs = &attempt->needs, .decision = &decision, .only_proves = only_proves};
    composition.decision = &decision;
    composition.journal = batch->options->evidence || batch->options->tree ? &ground.journal : NULL;
    composition.budget = batch->options->strategy == GRAPH_STRATEGY_DEFAULT ? budget : 0;
    enum graph_status status = graph_compose(attempt->context, &composition, &ground.lts);

    char remark[64];
    (void)snprintf(remark, sizeof remark, "stopped with %zu parts left", composition.parts_left);
    graph_note_step(attempt, tactic->strategy, composition.largest_states, ground.lts ? NULL : remark);
    attempt->progress->parts_left = composition.parts_left;
    if (!ground.lts && (ground.journal.merges.count > 0 || !attempt->outcome->tree))
        graph_note_tree(attempt, tactic->strategy, 0, &ground.journal);
    if (status == GRAPH_OK && ground.lts)
        status = graph_conclude_on(attempt, tactic->strategy, &ground);
    if (status == GRAPH_OK && ground.lts && attempt->outcome->verdict == GRAPH_UNKNOWN)
        retire(attempt, tactic->strategy, "the verdict may depend on where the runs branch");

    graph_free(decision.warning);
    graph_lts_free(ground.lts);
    graph_journal_release(&ground.journal);
    return status;
}

static enum graph_status compose(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget)
{
    struct graph_composition composition = graph_composition_for(attempt->batch, &attempt->needs);
    composition.strategy = tactic->strategy;
    return build(attempt, tactic, budget, composition, false);
}

/* Keeps of each part only its runs. */
static enum graph_status compose_runs(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget)
{
    struct graph_universality claim = {0};
    enum graph_status status =
        graph_find_universality(attempt->context, attempt->property, attempt->batch->labels, &attempt->needs, &claim);
    if (status == GRAPH_OK && !claim.universal) {
        retire(attempt, tactic->strategy, "the property does not speak of all runs alone, or counts hidden steps");
    } else if (status == GRAPH_OK && attempt->batch->imposed && attempt->batch->options->strategy != tactic->strategy) {
        retire(attempt, tactic->strategy, "another relation was asked for");
    } else if (status == GRAPH_OK) {
        struct graph_composition composition = graph_composition_for(attempt->batch, &attempt->needs);
        composition.strategy = GRAPH_STRATEGY_INTERFACES;
        composition.goal.equivalence =
            (struct graph_equivalence){.strong = claim.observed, .divergence = claim.stuck || claim.endless};
        composition.goal.detail = claim.stuck     ? GRAPH_DETAIL_REFUSALS
                                  : claim.endless ? GRAPH_DETAIL_DIVERGENCES
                                                  : GRAPH_DETAIL_TRACES;
        status = build(attempt, tactic, budget, composition, !claim.linear);
    }
    graph_free(claim.observed);
    return status;
}

static struct graph_inquiry inquiry_for(const struct graph_attempt *attempt, const struct graph_network *network,
                                        uint64_t budget)
{
    return (struct graph_inquiry){
        .property = attempt->property,
        .labels = attempt->batch->labels,
        .needs = &attempt->needs,
        .network = network,
        .budget = budget,
        .wants_run = attempt->batch->options->evidence != GRAPH_NO_EVIDENCE,
    };
}

/* `status` is that of the method. */
static enum graph_status heed(struct graph_attempt *attempt, const struct tactic *tactic, enum graph_status status,
                              struct graph_finding *finding, const struct graph_journal *journal)
{
    graph_note_step(attempt, tactic->strategy, finding->states, finding->remark);
    GRAPH_TRY(status);

    if (tactic->is_glance && finding->verdict != GRAPH_FALSE)
        return GRAPH_OK;
    if (finding->verdict != GRAPH_UNKNOWN)
        return graph_conclude_from(attempt, tactic->strategy, finding, journal);
    if (finding->futile)
        retire(attempt, tactic->strategy, finding->remark ? finding->remark : "the strategy cannot decide this");
    return GRAPH_OK;
}

static enum graph_status inquire(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget,
                                 struct graph_journal *journal, struct graph_finding *finding)
{
    struct graph_batch *batch = attempt->batch;
    struct graph_composition composition = graph_composition_for(batch, &attempt->needs);
    composition.journal = journal;
    composition.budget = tactic->reduces_far ? batch->budget : LEAST_REDUCTION;
    composition.partly = true;
    struct graph_lts *none = NULL;
    enum graph_status status = graph_compose(attempt->context, &composition, &none);
    if (status != GRAPH_OK)
        graph_note_step(attempt, tactic->strategy, composition.largest_states, "stopped while reducing the parts");
    GRAPH_TRY(status);
    graph_note_states(attempt, composition.largest_states);

    struct graph_inquiry inquiry =
        inquiry_for(attempt, journal->merges.items[journal->merges.count - 1].inside, budget);
    return heed(attempt, tactic, tactic->method(attempt->context, &inquiry, finding), finding, journal);
}

/* Asks a method about the partly reduced network. */
static enum graph_status search(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget)
{
    struct graph_journal journal = {0};
    struct graph_finding finding = {0};
    enum graph_status status = inquire(attempt, tactic, budget, &journal, &finding);
    graph_finding_release(&finding);
    graph_journal_release(&journal);
    return status;
}

/* A table of bits never runs out of memory, so nothing else would end the rounds. */
static enum graph_status search_bits(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget)
{
    GRAPH_TRY(search(attempt, tactic, budget));
    if (attempt->outcome->verdict == GRAPH_UNKNOWN && budget / WORK_PER_BYTE >= graph_memory_limit(attempt->context))
        retire(attempt, tactic->strategy, "out of memory: a full table of bits showed no run (--max-memory)");
    return GRAPH_OK;
}

/* For a search of the original network, where there is no merge to undo. It releases the finding. */
static enum graph_status heed_unreduced(struct graph_attempt *attempt, const struct tactic *tactic,
                                        enum graph_status status, struct graph_finding *finding)
{
    for (size_t i = 0; i < finding->run.steps.count; i++)
        finding->run.steps.items[i].label = attempt->needs.representative[finding->run.steps.items[i].label];

    status = heed(attempt, tactic, status, finding, &(struct graph_journal){0});
    graph_finding_release(finding);
    return status;
}

/* Reduction would break the symmetry. */
static enum graph_status search_orbits(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget)
{
    struct graph_inquiry inquiry = inquiry_for(attempt, NULL, budget);
    struct graph_finding finding = {0};
    enum graph_status status = graph_search_orbits(attempt->context, &attempt->batch->symmetries, &inquiry, &finding);
    return heed_unreduced(attempt, tactic, status, &finding);
}

/* Hiding and merging blur which steps are independent, so partial-order reduction may do far better without them.
 * Where it does not, the search of the reduced network is still to come. */
static enum graph_status search_unreduced(struct graph_attempt *attempt, const struct tactic *tactic, uint64_t budget)
{
    uint64_t start = budget / 4 < UNREDUCED_START ? budget / 4 : UNREDUCED_START;
    struct graph_inquiry inquiry = inquiry_for(attempt, attempt->batch->network, start + budget / WHOLE_SHARE);
    struct graph_finding finding = {0};
    enum graph_status status = tactic->method(attempt->context, &inquiry, &finding);
    return heed_unreduced(attempt, tactic, status == GRAPH_OUT_OF_MEMORY ? GRAPH_OK : status, &finding);
}

static const struct tactic tactics[] = {
    {compose, NULL, GRAPH_STRATEGY_MEASURED, .share = 1, .is_glance = true},
    {search, graph_walk, GRAPH_STRATEGY_WALK, .share = 1, .is_glance = true},
    {compose, NULL, GRAPH_STRATEGY_MEASURED, .share = WHOLE_SHARE},
    {search_orbits, NULL, GRAPH_STRATEGY_SYMMETRY, .share = 4 * WHOLE_SHARE},
    {search, graph_walk, GRAPH_STRATEGY_WALK, .share = WHOLE_SHARE / 2},
    {search_unreduced, graph_search_on_the_fly, GRAPH_STRATEGY_ON_THE_FLY, .share = WHOLE_SHARE},
    {search, graph_assume, GRAPH_STRATEGY_ASSUME, .share = WHOLE_SHARE},
    {compose_runs, NULL, GRAPH_STRATEGY_LINEAR, .share = WHOLE_SHARE},
    {search, graph_decide_symbolically, GRAPH_STRATEGY_SYMBOLIC, .share = WHOLE_SHARE, .first_round = 1,
     .reduces_far = true},
    {search, graph_search_confluence, GRAPH_STRATEGY_CONFLUENCE, .share = 2 * WHOLE_SHARE, .first_round = 1},
    {search, graph_search_on_the_fly, GRAPH_STRATEGY_ON_THE_FLY, .share = WHOLE_SHARE, .first_round = 1,
     .reduces_far = true},
    {search_bits, graph_search_bitstate, GRAPH_STRATEGY_BITSTATE, .share = WHOLE_SHARE / 4, .first_round = 1},
    {compose, NULL, GRAPH_STRATEGY_INTERFACES, .share = 0},
    {compose, NULL, GRAPH_STRATEGY_SMART, .share = 0},
};

static bool is_allowed(const struct graph_attempt *attempt, const struct tactic *tactic)
{
    enum graph_strategy asked = attempt->batch->options->strategy;
    if (attempt->progress->retired & 1U << tactic->strategy)
        return false;
    return asked == GRAPH_STRATEGY_DEFAULT ? tactic->share > 0 : asked == tactic->strategy;
}

/* A strategy that is past the memory alone, or past a limit, retires. */
static enum graph_status try_tactic(struct graph_attempt *attempt, const struct tactic *tactic)
{
    const struct graph_batch *batch = attempt->batch;
    bool named = batch->options->strategy != GRAPH_STRATEGY_DEFAULT;
    if (tactic->is_glance ? named || batch->round > 0 : !named && batch->round < tactic->first_round)
        return GRAPH_OK;

    attempt->running = tactic->strategy;
    enum graph_status status =
        tactic->run(attempt, tactic, named ? batch->budget : batch->budget / WHOLE_SHARE * tactic->share);
    if (status != GRAPH_TOO_LARGE && (status != GRAPH_OUT_OF_MEMORY || !batch->alone))
        return status;

    retire(attempt, tactic->strategy, graph_message(attempt->context));
    return GRAPH_OK;
}

enum graph_status graph_try_strategies(struct graph_attempt *attempt, void *data)
{
    (void)data;
    bool hope = false;
    for (const struct tactic *tactic = tactics; tactic < tactics + sizeof tactics / sizeof *tactics; tactic++) {
        if (is_allowed(attempt, tactic))
            GRAPH_TRY(try_tactic(attempt, tactic));
        if (attempt->outcome->verdict != GRAPH_UNKNOWN)
            return GRAPH_OK;
        hope |= is_allowed(attempt, tactic);
    }

    const char *obstacle = attempt->progress->obstacle;
    return hope ? GRAPH_OK : graph_fail(attempt->context, GRAPH_TOO_LARGE, "%s", obstacle ? obstacle : "out of memory");
}
