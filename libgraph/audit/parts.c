/* The facts component by component, each question on as little of the network as the strategies for properties need.
 *
 * Few are asked. A transition is asked about only once its source is known to be reached, so a dead region costs only
 * its entrances; and not at all if each of its rules has a partner that is known never to take its part. The run that
 * answers one question answers others on its way. Traps are sought state by state only where there is one at all. */
#include "audit/watch.h"

#include "network/restless.h"
#include "network/users.h"

#define WALK_SHARE 4
#define WALK_PASSES 64 /* over the transitions, at most */

struct auditor {
    struct graph_context *context;
    struct graph_facts *facts;
    uint64_t budget;
    struct graph_stepper stepper;
    struct graph_users users;
    bool *dead; /* by slot: it is known never to be taken */

    /* For the present component. */
    uint32_t component;
    const struct graph_lts *lts;
    struct graph_part_facts *part;
    uint32_t *marks;
    uint64_t *reached;
    uint64_t *asked;               /* by transition */
    struct graph_numbers subjects; /* by claim: its transition or state */
};

static struct graph_watch start_watch(struct auditor *auditor, bool wants_runs)
{
    auditor->subjects.count = 0;
    memset(auditor->marks, 0, auditor->lts->transition_count * sizeof *auditor->marks);
    return (struct graph_watch){auditor->context, auditor->facts, auditor->component, auditor->marks,
                                .wants_runs = wants_runs};
}

static bool is_blocked(const struct auditor *auditor, uint32_t label)
{
    size_t slot = graph_slot(&auditor->stepper, (struct graph_move){auditor->component, label});
    for (uint32_t user = auditor->users.starts[slot]; user < auditor->users.starts[slot + 1]; user++) {
        uint32_t rule = auditor->users.rules[user];
        bool dead = false;
        for (uint32_t i = 0; i < graph_rule_width(&auditor->stepper, rule); i++)
            dead |= auditor->dead[graph_slot(&auditor->stepper, graph_rule_move(&auditor->stepper, rule, i))];
        if (!dead)
            return false;
    }
    return true;
}

static enum graph_status find_reached(struct auditor *auditor)
{
    graph_free(auditor->reached);
    return graph_find_reached(auditor->context, auditor->facts, auditor->component, &auditor->reached);
}

/* Sets `*open` if some transition of a reached state is not settled, whether or not it was asked about before. */
static enum graph_status claim_entrances(struct auditor *auditor, struct graph_watch *watch, bool *open)
{
    const struct graph_lts *lts = auditor->lts;
    GRAPH_TRY(find_reached(auditor));
    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; graph_bit(auditor->reached, state) && i < lts->offsets[state + 1]; i++) {
            if (graph_bit(auditor->part->taken, i) || graph_bit(auditor->part->untaken, i) ||
                is_blocked(auditor, graph_lts_label(lts, i)))
                continue;

            *open = true;
            if (graph_bit(auditor->asked, i))
                continue;
            graph_set_bit(auditor->asked, i);
            GRAPH_TRY(GRAPH_PUSH(auditor->context, auditor->subjects, i));
            auditor->marks[i] = (uint32_t)auditor->subjects.count;
            GRAPH_TRY(graph_watch_claim(watch, CLAIM_NOT_TAKEN, false));
        }
    }
    return GRAPH_OK;
}

static enum graph_status learn_from_run(struct auditor *auditor, struct graph_watch *watch, size_t claim)
{
    struct graph_evidence *evidence = NULL;
    GRAPH_TRY(graph_watch_take_run(watch, claim, &evidence));
    for (size_t i = 0; evidence && i < evidence->trace.moves.count; i++) {
        struct graph_trace_move move = evidence->trace.moves.items[i];
        const struct graph_lts *lts = auditor->facts->network->components.items[move.component].lts;
        graph_set_bit(auditor->facts->parts[move.component].taken, graph_lts_find(lts, move.transition));
    }
    graph_evidence_free(evidence);
    return GRAPH_OK;
}

static enum graph_status ask_entrances(struct auditor *auditor, struct graph_watch *watch)
{
    bool open = false;
    GRAPH_TRY(claim_entrances(auditor, watch, &open));
    auditor->part->taken_complete = !open;
    GRAPH_TRY(graph_watch_decide(watch, auditor->budget));
    for (size_t claim = 0; claim < auditor->subjects.count; claim++) {
        enum graph_verdict verdict = watch->outcomes[claim].verdict;
        if (verdict != GRAPH_UNKNOWN)
            graph_set_bit(verdict == GRAPH_TRUE ? auditor->part->untaken : auditor->part->taken,
                          auditor->subjects.items[claim]);
        GRAPH_TRY(learn_from_run(auditor, watch, claim));
    }
    return GRAPH_OK;
}

static enum graph_status find_taken(struct auditor *auditor)
{
    for (size_t claims = 1; claims > 0 && !auditor->part->taken_complete;) {
        struct graph_watch watch = start_watch(auditor, true);
        enum graph_status status = ask_entrances(auditor, &watch);
        claims = watch.claims.count;
        graph_watch_release(&watch);
        GRAPH_TRY(status);
    }
    if (!auditor->part->taken_complete)
        return GRAPH_OK;

    bool *dead = auditor->dead + graph_slot(&auditor->stepper, (struct graph_move){auditor->component, 0});
    memset(dead, true, auditor->lts->label_count);
    for (uint32_t i = 0; i < auditor->lts->transition_count; i++)
        dead[graph_lts_label(auditor->lts, i)] &= !graph_bit(auditor->part->taken, i);
    return GRAPH_OK;
}

static bool may_trap(const struct auditor *auditor, uint32_t state)
{
    const struct graph_part_facts *part = auditor->part;
    return (graph_bit(auditor->reached, state) || !part->taken_complete) && !graph_is_final(part, state) &&
           !graph_bit(part->trapped, state) && !graph_bit(part->untrapped, state);
}

/* One claim for all states that may be traps, or one for each. `numbers` is by state, and zero. */
static enum graph_status ask_traps(struct auditor *auditor, struct graph_watch *watch, bool each, uint32_t *numbers)
{
    const struct graph_lts *lts = auditor->lts;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        if (!may_trap(auditor, state))
            continue;
        if (each || watch->claims.count == 0)
            GRAPH_TRY(graph_watch_claim(watch, CLAIM_NOT_TRAPPED,
                                        each ? state == lts->initial : may_trap(auditor, lts->initial)));
        numbers[state] = (uint32_t)watch->claims.count;
    }
    for (uint32_t i = 0; i < lts->transition_count; i++)
        auditor->marks[i] = numbers[lts->targets[i]];
    GRAPH_TRY(graph_watch_decide(watch, auditor->budget));

    auditor->part->trapped_complete = true;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        enum graph_verdict verdict = numbers[state] ? watch->outcomes[numbers[state] - 1].verdict : GRAPH_UNKNOWN;
        if (verdict == GRAPH_TRUE || (verdict == GRAPH_FALSE && each))
            graph_set_bit(verdict == GRAPH_TRUE ? auditor->part->untrapped : auditor->part->trapped, state);
        auditor->part->trapped_complete &= !may_trap(auditor, state);
    }
    return GRAPH_OK;
}

static enum graph_status find_trapped(struct auditor *auditor)
{
    GRAPH_TRY(find_reached(auditor));
    bool refuted = true;
    for (int each = 0; each < 2 && refuted && !auditor->part->trapped_complete; each++) {
        uint32_t *numbers = NULL;
        GRAPH_TRY(GRAPH_NEW(auditor->context, numbers, auditor->lts->state_count));
        struct graph_watch watch = start_watch(auditor, false);
        enum graph_status status = ask_traps(auditor, &watch, each, numbers);
        refuted = watch.outcomes && watch.outcomes[0].verdict == GRAPH_FALSE;
        graph_watch_release(&watch);
        graph_free(numbers);
        GRAPH_TRY(status);
    }
    return GRAPH_OK;
}

static enum graph_status ask_system(struct auditor *auditor, enum graph_claim_kind kind, enum graph_verdict *fault)
{
    if (*fault != GRAPH_UNKNOWN)
        return GRAPH_OK;

    struct graph_watch watch = {auditor->context, auditor->facts, .component = GRAPH_NONE};
    enum graph_status status = graph_watch_claim(&watch, kind, false);
    if (status == GRAPH_OK)
        status = graph_watch_decide(&watch, auditor->budget);
    if (status == GRAPH_OK && watch.outcomes->verdict != GRAPH_UNKNOWN)
        *fault = watch.outcomes->verdict == GRAPH_FALSE ? GRAPH_TRUE : GRAPH_FALSE;
    graph_watch_release(&watch);
    return status;
}

/* Composition could hide nothing for this question, so a look at the components' cycles comes first. */
static enum graph_status rule_out_livelock(struct auditor *auditor)
{
    const struct graph_network *network = auditor->facts->network;
    bool *struck = NULL;
    bool possible = true;
    GRAPH_TRY(GRAPH_NEW(auditor->context, struck, network->rules.count + network->components.count));
    bool *restless = memset(struck + network->rules.count, true, network->components.count);
    for (size_t i = 0; i < network->rules.count; i++)
        struck[i] = network->rules.items[i].result != GRAPH_TAU;

    enum graph_status status = graph_find_restless(auditor->context, network, struck, restless, &possible);
    if (status == GRAPH_OK && !possible)
        auditor->facts->livelock = GRAPH_FALSE;
    graph_free(struck);
    return status;
}

static enum graph_status ask_each(struct auditor *auditor, enum graph_status (*find)(struct auditor *auditor))
{
    const struct graph_network *network = auditor->facts->network;
    for (auditor->component = 0; auditor->component < network->components.count; auditor->component++) {
        auditor->lts = network->components.items[auditor->component].lts;
        auditor->part = &auditor->facts->parts[auditor->component];
        graph_free(auditor->marks);
        graph_free(auditor->asked);
        auditor->asked = NULL;
        GRAPH_TRY(GRAPH_NEW(auditor->context, auditor->marks, auditor->lts->transition_count));
        GRAPH_TRY(GRAPH_NEW(auditor->context, auditor->asked, graph_bit_words(auditor->lts->transition_count)));
        GRAPH_TRY(graph_poll(auditor->context, "auditing, components", auditor->component));
        GRAPH_TRY(find(auditor));
    }
    return GRAPH_OK;
}

static enum graph_status run(struct auditor *auditor)
{
    const struct graph_network *network = auditor->facts->network;
    uint64_t walking = 0;
    for (size_t i = 0; i < network->components.count; i++)
        walking +=
            (uint64_t)WALK_PASSES * network->components.count * network->components.items[i].lts->transition_count;
    if (auditor->budget && walking > WALK_SHARE * auditor->budget)
        walking = WALK_SHARE * auditor->budget;
    GRAPH_TRY(graph_audit_by_walks(auditor->context, auditor->facts, walking));

    GRAPH_TRY(graph_stepper_init(auditor->context, network, &auditor->stepper));
    GRAPH_TRY(graph_users_init(auditor->context, &auditor->stepper, &auditor->users));
    GRAPH_TRY(GRAPH_NEW(auditor->context, auditor->dead, auditor->users.slot_count));
    GRAPH_TRY(rule_out_livelock(auditor));
    GRAPH_TRY(ask_system(auditor, CLAIM_NO_DEADLOCK, &auditor->facts->deadlock));
    GRAPH_TRY(ask_each(auditor, find_taken));
    GRAPH_TRY(ask_each(auditor, find_trapped));
    return ask_system(auditor, CLAIM_NO_LIVELOCK, &auditor->facts->livelock);
}

enum graph_status graph_audit_by_parts(struct graph_context *context, struct graph_facts *facts, uint64_t budget)
{
    struct auditor auditor = {.context = context, .facts = facts, .budget = budget};
    enum graph_status status = run(&auditor);
    graph_stepper_release(&auditor.stepper);
    graph_users_release(&auditor.users);
    GRAPH_FREE_ALL(auditor.dead, auditor.marks, auditor.reached, auditor.asked, auditor.subjects.items);
    return status;
}
