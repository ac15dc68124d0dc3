/* Each finding takes the first cause that it is offered, unless that would close a circle. The offers come from the
 * surest to the loosest: a dead part within a component, a partner's dead part, and neighbours that stop together. */
#include "audit/findings.h"

#include "base/intern.h"

struct grouper {
    struct graph_findings *findings;
    struct graph_fault *faults;
    /* By component, then label, if no transition with it is taken: a finding of a command that has the label, or of the
     * state that others look for by it. */
    uint32_t **silent;
};

static size_t find_first(struct graph_fault *faults, size_t index)
{
    while (faults[index].cause != index)
        index = faults[index].cause = faults[faults[index].cause].cause;
    return index;
}

/* Either may be GRAPH_NONE. */
static void offer(struct grouper *grouper, uint32_t effect, uint32_t cause)
{
    if (effect != GRAPH_NONE && cause != GRAPH_NONE && grouper->faults[effect].cause == effect)
        grouper->faults[effect].cause = find_first(grouper->faults, cause);
}

/* The finding of a command that makes the transition, or GRAPH_NONE. */
static uint32_t dead_command(const struct graph_terms *terms, uint32_t transition)
{
    for (uint32_t use = graph_first_use(terms, transition); use < graph_first_use(terms, transition + 1); use++) {
        uint32_t passage = graph_passage_of(terms, use);
        if (graph_passage(terms, passage)->kind == GRAPH_COMMAND && terms->of_passage[passage] != GRAPH_NONE)
            return terms->of_passage[passage];
    }
    return GRAPH_NONE;
}

static bool is_unreachable(const struct grouper *grouper, uint32_t finding)
{
    return finding != GRAPH_NONE && grouper->faults[finding].kind == GRAPH_UNREACHABLE_STATE;
}

static void explain_transition(struct grouper *grouper, const struct graph_terms *terms, uint32_t state,
                               uint32_t transition)
{
    uint32_t command = dead_command(terms, transition);
    uint32_t target = terms->of_mode[graph_mode_of(terms, terms->lts->targets[transition])];
    if (!terms->source)
        offer(grouper, command, terms->of_mode[state]);
    if (is_unreachable(grouper, target))
        offer(grouper, target, command != GRAPH_NONE ? command : terms->of_mode[graph_mode_of(terms, state)]);
    uint32_t source = terms->of_mode[graph_mode_of(terms, state)];
    uint32_t label = terms->of_label[graph_lts_label(terms->lts, transition)];
    offer(grouper, label, command);
    offer(grouper, label,
          is_unreachable(grouper, target)   ? target
          : is_unreachable(grouper, source) ? source
                                            : GRAPH_NONE);
    for (uint32_t use = graph_first_use(terms, transition); use < graph_first_use(terms, transition + 1); use++)
        if (graph_passage(terms, graph_passage_of(terms, use))->kind != GRAPH_COMMAND)
            offer(grouper, terms->of_passage[graph_passage_of(terms, use)], command);
}

/* The transitions out of reached states come first, as they are the entrances to all else. */
static void explain_within(struct grouper *grouper, const struct graph_terms *terms)
{
    for (uint32_t number = 0; terms->source && number < terms->passage_count; number++) {
        const struct graph_passage *passage = graph_passage(terms, number);
        if (passage->command != GRAPH_NONE)
            offer(grouper, terms->of_passage[number], terms->of_passage[passage->command]);
        else if (passage->mode != GRAPH_NONE)
            offer(grouper, terms->of_passage[number], terms->of_mode[passage->mode]);
    }

    const struct graph_lts *lts = terms->lts;
    for (int reached = 1; reached >= 0; reached--)
        for (uint32_t state = 0; state < lts->state_count; state++)
            for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
                if (graph_bit(terms->reached, state) == reached && !graph_bit(terms->facts->taken, i))
                    explain_transition(grouper, terms, state, i);

    for (uint32_t mode = 0; mode < terms->mode_count; mode++)
        if (terms->of_mode[mode] != GRAPH_NONE && grouper->faults[terms->of_mode[mode]].kind == GRAPH_STATE_DEADLOCK)
            offer(grouper, terms->of_trap, terms->of_mode[mode]);
}

static enum graph_status find_silent(struct graph_context *context, const struct graph_terms *terms, uint32_t **result)
{
    const struct graph_lts *lts = terms->lts;
    GRAPH_TRY(GRAPH_NEW(context, *result, lts->label_count));
    uint32_t *silent = memset(*result, 0xff, lts->label_count * sizeof **result);
    for (int reached = 0; terms->source && reached < 2; reached++)
        for (uint32_t state = 0; state < lts->state_count; state++)
            for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
                if (graph_bit(terms->reached, state) == reached && graph_is_passive(terms->facts, i))
                    silent[graph_lts_label(lts, i)] =
                        reached ? GRAPH_NONE : terms->of_mode[graph_mode_of(terms, state)];
    for (uint32_t i = lts->transition_count; i-- > 0;)
        if (dead_command(terms, i) != GRAPH_NONE)
            silent[graph_lts_label(lts, i)] = dead_command(terms, i);
    for (uint32_t i = 0; i < lts->transition_count; i++)
        if (graph_bit(terms->facts->taken, i))
            silent[graph_lts_label(lts, i)] = GRAPH_NONE;
    return GRAPH_OK;
}

/* Of two causes that a rule joins, a command that only waits for its partner follows from the other. */
static void join(struct grouper *grouper, uint32_t one, uint32_t other, enum graph_fault_kind kind)
{
    if (one == GRAPH_NONE || other == GRAPH_NONE)
        return;

    uint32_t firsts[] = {(uint32_t)find_first(grouper->faults, one), (uint32_t)find_first(grouper->faults, other)};
    if (firsts[1] == other && grouper->faults[other].kind == kind)
        offer(grouper, other, one);
    else if (firsts[0] == one && grouper->faults[one].kind == kind)
        offer(grouper, one, other);
    else if (kind == GRAPH_LOCAL_DEADLOCK && grouper->faults[firsts[1]].kind == kind)
        offer(grouper, firsts[1], one);
    else if (kind == GRAPH_LOCAL_DEADLOCK && grouper->faults[firsts[0]].kind == kind)
        offer(grouper, firsts[0], other);
}

/* A resource has no findings. One that can stop takes that of a user, so that those who wait for it come together. */
static void lend_trap(const struct graph_terms *user, struct graph_terms *resource)
{
    if (user->of_trap == GRAPH_NONE || !resource->source || !resource->source->library)
        return;
    for (size_t word = 0; resource->of_trap == GRAPH_NONE && word < graph_bit_words(resource->lts->state_count); word++)
        if (resource->facts->trapped[word]) {
            resource->of_trap = user->of_trap;
            resource->stops_alone = user->stops_alone;
        }
}

static void explain_pair(struct grouper *grouper, struct graph_move one, struct graph_move other)
{
    struct graph_terms *terms[] = {&grouper->findings->terms[one.component],
                                   &grouper->findings->terms[other.component]};
    uint32_t silent[] = {grouper->silent[one.component][one.label], grouper->silent[other.component][other.label]};
    join(grouper, silent[0], silent[1], GRAPH_UNUSED_TRANSITION);
    offer(grouper, terms[0]->of_label[one.label], silent[1]);
    offer(grouper, terms[1]->of_label[other.label], silent[0]);

    lend_trap(terms[0], terms[1]);
    lend_trap(terms[1], terms[0]);
    if (terms[0]->stops_alone == terms[1]->stops_alone)
        join(grouper, terms[0]->of_trap, terms[1]->of_trap, GRAPH_LOCAL_DEADLOCK);
}

static void explain_between(struct grouper *grouper)
{
    const struct graph_network *network = grouper->findings->facts->network;
    const struct graph_terms *terms = grouper->findings->terms;
    bool lone = network->components.count == 1; /* its state-deadlock is the deadlock */
    for (size_t i = 0; grouper->findings->facts->deadlock == GRAPH_TRUE && i < network->components.count; i++)
        if (terms[i].of_trap != GRAPH_NONE && !terms[i].stops_alone)
            offer(grouper, lone ? (uint32_t)find_first(grouper->faults, terms[i].of_trap) : terms[i].of_trap, 0);

    for (const struct graph_rule *rule = network->rules.items; rule < network->rules.items + network->rules.count;
         rule++) {
        const struct graph_move *moves = network->moves.items + rule->first;
        for (uint32_t i = 1; i < rule->count; i++)
            explain_pair(grouper, moves[i - 1], moves[i]);
    }
}

/* The instances of one machine have the same causes at the same places. */
static enum graph_status explain_by_place(struct grouper *grouper, struct graph_interner *keys,
                                          struct graph_numbers *firsts)
{
    struct graph_context *context = grouper->findings->context;
    for (uint32_t index = 0; index < grouper->findings->audit->faults.count; index++) {
        const struct graph_fault *fault = &grouper->faults[index];
        if (fault->cause != index || !fault->place)
            continue;

        uint32_t number = 0;
        char *key = graph_format(context, "%d %s\n%s", (int)fault->kind, fault->place, fault->subject);
        enum graph_status status = key ? graph_intern(context, keys, key, strlen(key), &number) : GRAPH_OUT_OF_MEMORY;
        graph_free(key);
        GRAPH_TRY(status);
        if (number == firsts->count)
            GRAPH_TRY(GRAPH_PUSH(context, *firsts, index));
        else if (grouper->faults[firsts->items[number]].component != fault->component)
            offer(grouper, index, firsts->items[number]);
    }
    return GRAPH_OK;
}

/* Groups go by the kinds of their causes. `keys` has room for each finding. */
static enum graph_status put_in_order(struct graph_findings *findings, uint64_t *keys)
{
    enum {
        KIND_SHIFT = 60,
        FIRST_SHIFT = 30,
        INDEX_MASK = (1 << 29) - 1
    };
    struct graph_fault *faults = findings->audit->faults.items;
    size_t count = findings->audit->faults.count;
    if (count > INDEX_MASK)
        return graph_fail(findings->context, GRAPH_TOO_LARGE, "an audit is past %d findings", INDEX_MASK);

    for (size_t index = 0; index < count; index++) {
        uint64_t first = find_first(faults, index);
        uint64_t rank = faults[first].harmless ? GRAPH_FAULT_KIND_COUNT : faults[first].kind;
        keys[index] = rank << KIND_SHIFT | first << FIRST_SHIFT | (first == index ? 0 : INDEX_MASK + 1) | index;
    }
    graph_sort(keys, count);

    struct graph_fault *sorted = NULL;
    GRAPH_TRY(GRAPH_NEW(findings->context, sorted, count));
    for (size_t index = 0; index < count; index++) {
        sorted[index] = faults[keys[index] & INDEX_MASK];
        sorted[index].cause = keys[index] & (INDEX_MASK + 1) ? sorted[index - 1].cause : index;
        keys[index] = findings->anchors.items[keys[index] & INDEX_MASK];
    }
    for (size_t index = 0; index < count; index++) {
        faults[index] = sorted[index];
        findings->anchors.items[index] = (uint32_t)keys[index];
    }
    graph_free(sorted);
    return GRAPH_OK;
}

enum graph_status graph_group_findings(struct graph_findings *findings)
{
    size_t count = findings->facts->network->components.count;
    struct graph_words keys = {0};
    struct graph_interner places = {0};
    struct graph_numbers firsts = {0};
    struct grouper grouper = {findings, findings->audit->faults.items, NULL};
    GRAPH_TRY(GRAPH_NEW(findings->context, grouper.silent, count));

    enum graph_status status = GRAPH_RESERVE(findings->context, keys, findings->audit->faults.count);
    for (size_t i = 0; status == GRAPH_OK && i < count; i++) {
        explain_within(&grouper, &findings->terms[i]);
        status = find_silent(findings->context, &findings->terms[i], &grouper.silent[i]);
    }
    if (status == GRAPH_OK) {
        explain_between(&grouper);
        status = explain_by_place(&grouper, &places, &firsts);
    }
    if (status == GRAPH_OK)
        status = put_in_order(findings, keys.items);
    graph_interner_release(&places);
    graph_free(firsts.items);

    for (size_t i = 0; i < count; i++)
        graph_free(grouper.silent[i]);
    graph_free((void *)grouper.silent);
    graph_free(keys.items);
    return status;
}
