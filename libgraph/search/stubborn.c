/* Stubborn sets of rules, where the internal steps of a component are one rule. With an enabled rule, a set has the
 * rules in conflict with it in each of its components; with a disabled one, those in one component that refuses it. So
 * the first step of a run that belongs to the set can be taken at once, and no other step disables one of the set.
 *
 * Two kinds of set keep the order of the steps that are not quiet:
 * - one that has all the rules with such steps; to keep deadlocks and divergence, it needs a quiet step or every step;
 * - an ample one, whose steps are all quiet. */
#include "search/stubborn.h"

#include "search/conflicts.h"

#define LEAST_ALLOWANCE 1024 /* the rules that may join the sets of one state */
#define ALLOWANCE_FOR_A_STEP 16
#define EFFORT_FOR_WORK 4
#define SLOTS (GRAPH_CONFLICT_LOUD - 1)

struct graph_stubborn_part {
    struct graph_conflicts conflicts;
    const uint32_t *starts; /* by label: where its rules start among the users */

    uint64_t set_stamp;
    uint64_t taken; /* the slots whose rules are in that set */
    uint64_t state_stamp;
    uint64_t firing; /* the slots with an enabled rule in that state */
};

struct graph_stubborn_rule {
    const struct graph_move *moves;
    uint32_t count;
    struct graph_move internal;
    bool visible;

    uint64_t set_stamp;   /* of the last set that it joined */
    uint64_t state_stamp; /* of the last state that enabled it; the rest is about that state */
    uint32_t steps;
    bool quiet;
    bool barred; /* no ample set has it */
    bool chosen;
};

static void describe_rule(struct graph_stubborn *stubborn, const struct graph_stubborn_options *options, size_t index)
{
    const struct graph_rule *led = &stubborn->stepper->led[index];
    struct graph_stubborn_rule *rule = &stubborn->rules[index];
    uint32_t letter = options->letters ? options->letters[led->result] : GRAPH_TAU;
    rule->internal = (struct graph_move){led->first, GRAPH_TAU};
    rule->moves = led->count ? stubborn->stepper->moves + led->first : &rule->internal;
    rule->count = led->count ? led->count : 1;
    rule->visible = letter != GRAPH_TAU;

    uint8_t roles = options->guarded >> letter & 1 ? ROLE_USED | ROLE_GUARDED : ROLE_USED;
    for (const struct graph_move *move = rule->moves; move < rule->moves + rule->count; move++)
        stubborn->parts[move->component].conflicts.roles[move->label] |= roles;
}

static bool is_loud(const struct graph_stubborn *stubborn, const struct graph_stubborn_rule *rule)
{
    bool loud = rule->visible;
    for (const struct graph_move *move = rule->moves; move < rule->moves + rule->count; move++)
        loud |= (stubborn->parts[move->component].conflicts.roles[move->label] & ROLE_LOUD) != 0;
    return loud;
}

enum graph_status graph_stubborn_init(struct graph_context *context, const struct graph_stepper *stepper,
                                      const struct graph_stubborn_options *options, struct graph_stubborn *stubborn)
{
    size_t count = stepper->network->components.count;
    *stubborn = (struct graph_stubborn){.stepper = stepper, .ignores_ends = options->ignores_ends};
    GRAPH_TRY(graph_users_init(context, stepper, &stubborn->users));
    GRAPH_TRY(GRAPH_NEW(context, stubborn->parts, count));
    GRAPH_TRY(GRAPH_NEW(context, stubborn->rules, stubborn->users.rule_count));
    GRAPH_TRY(GRAPH_NEW(context, stubborn->members, stubborn->users.rule_count));
    for (uint32_t i = 0; i < count; i++) {
        const struct graph_lts *lts = stubborn->parts[i].conflicts.lts = stepper->fields[i].lts;
        stubborn->parts[i].starts = stubborn->users.starts + graph_slot(stepper, (struct graph_move){i, GRAPH_TAU});
        GRAPH_TRY(GRAPH_NEW(context, stubborn->parts[i].conflicts.roles, lts->label_count));
    }

    for (size_t index = 0; index < stubborn->users.rule_count; index++)
        describe_rule(stubborn, options, index);
    for (size_t i = 0; i < count; i++)
        GRAPH_TRY(graph_conflicts_prepare(context, &stubborn->parts[i].conflicts));
    for (uint32_t index = 0; index < stubborn->users.rule_count; index++)
        if (is_loud(stubborn, &stubborn->rules[index]))
            GRAPH_TRY(GRAPH_PUSH(context, stubborn->loud, index));
    return GRAPH_OK;
}

void graph_stubborn_release(struct graph_stubborn *stubborn)
{
    for (size_t i = 0; stubborn->parts && i < stubborn->stepper->network->components.count; i++)
        graph_conflicts_release(&stubborn->parts[i].conflicts);
    graph_users_release(&stubborn->users);
    graph_free(stubborn->parts);
    graph_free(stubborn->rules);
    graph_free(stubborn->members);
    graph_free(stubborn->loud.items);
}

/* The search for the smallest set of one state. */
struct choice {
    struct graph_stubborn *stubborn;
    const uint64_t *state;
    const struct graph_words *steps;
    uint64_t state_stamp;
    int64_t allowance;
    size_t fewest; /* the steps of the best set so far */

    /* The set that is being closed. */
    uint64_t set_stamp;
    bool ample;
    bool failed;
    bool has_quiet;
    size_t members;
    size_t closed;
    size_t size; /* its steps */
};

static uint32_t local_state(const struct graph_stubborn *stubborn, const uint64_t *state, uint32_t component)
{
    const struct graph_field *field = &stubborn->stepper->fields[component];
    return (uint32_t)(state[field->word] >> field->shift & field->mask);
}

static uint64_t slot_of(const struct graph_stubborn_part *part, uint32_t label)
{
    return part->conflicts.known ? (uint64_t)1 << part->conflicts.slots[label] : 1;
}

static void note_step(struct choice *choice, const uint64_t *step)
{
    struct graph_stubborn *stubborn = choice->stubborn;
    struct graph_stubborn_rule *rule = &stubborn->rules[graph_pair_high(step[0])];
    if (rule->state_stamp != choice->state_stamp) {
        rule->state_stamp = choice->state_stamp;
        rule->steps = 0;
        rule->quiet = !rule->visible;
        for (const struct graph_move *move = rule->moves; move < rule->moves + rule->count; move++) {
            struct graph_stubborn_part *part = &stubborn->parts[move->component];
            uint32_t local = local_state(stubborn, choice->state, move->component);
            part->firing = (part->state_stamp == choice->state_stamp ? part->firing : 0) | slot_of(part, move->label);
            part->state_stamp = choice->state_stamp;
            if (rule->quiet && part->conflicts.roles[move->label] & ROLE_LOUD)
                rule->quiet = !(graph_conflict(&part->conflicts, local, move->label) & GRAPH_CONFLICT_LOUD);
        }
    }

    rule->steps++;
    rule->barred = !rule->quiet;
}

static inline void add_rule(struct choice *choice, uint32_t index)
{
    struct graph_stubborn_rule *rule = &choice->stubborn->rules[index];
    choice->failed |= --choice->allowance < 0;
    if (rule->set_stamp == choice->set_stamp)
        return;

    rule->set_stamp = choice->set_stamp;
    choice->stubborn->members[choice->members++] = index;
    if (rule->state_stamp == choice->state_stamp) {
        choice->size += rule->steps;
        choice->has_quiet |= rule->quiet;
        choice->failed |= choice->size >= choice->fewest || (choice->ample && rule->barred);
    }
}

static void add_label(struct choice *choice, const struct graph_stubborn_part *part, uint32_t label)
{
    const uint32_t *users = choice->stubborn->users.rules;
    for (uint32_t use = part->starts[label]; use < part->starts[label + 1] && !choice->failed; use++)
        add_rule(choice, users[use]);
}

/* The slots in conflict with a move that are not yet in the set. */
static inline uint64_t lacking(const struct choice *choice, struct graph_move move, uint32_t local)
{
    struct graph_stubborn_part *part = &choice->stubborn->parts[move.component];
    uint64_t taken = part->set_stamp == choice->set_stamp ? part->taken : 0;
    return graph_conflict(&part->conflicts, local, move.label) & SLOTS & ~taken;
}

static void add_slots(struct choice *choice, uint32_t component, uint64_t slots)
{
    struct graph_stubborn_part *part = &choice->stubborn->parts[component];
    part->taken = (part->set_stamp == choice->set_stamp ? part->taken : 0) | slots;
    part->set_stamp = choice->set_stamp;
    if (part->conflicts.known || !slots) {
        for (; slots; slots &= slots - 1)
            add_label(choice, part, part->conflicts.labels[__builtin_ctzll(slots)]);
        return;
    }

    const struct graph_lts *lts = part->conflicts.lts;
    uint32_t local = local_state(choice->stubborn, choice->state, component);
    for (uint32_t i = lts->offsets[local]; i < lts->offsets[local + 1] && !choice->failed; i++)
        if (i == lts->offsets[local] || graph_lts_label(lts, i) != graph_lts_label(lts, i - 1))
            add_label(choice, part, graph_lts_label(lts, i));
}

static bool refuses(const struct graph_field *field, uint32_t state, uint32_t label)
{
    size_t slot = (size_t)state * field->lts->label_count + label;
    return field->starts ? field->starts[slot] == field->starts[slot + 1] : !graph_lts_offers(field->lts, state, label);
}

/* The number of slots, up to two. */
static unsigned few(uint64_t slots)
{
    return slots & (slots - 1) ? 2 : slots != 0;
}

/* Of the components that refuse a rule, the one is blamed that brings nothing in, or else no step. */
static void keep_disabled(struct choice *choice, const struct graph_stubborn_rule *rule)
{
    const struct graph_stubborn *stubborn = choice->stubborn;
    uint32_t blamed = 0;
    uint64_t best = 0;
    unsigned least = UINT32_MAX;
    for (const struct graph_move *move = rule->moves; move < rule->moves + rule->count && least > 0; move++) {
        const struct graph_stubborn_part *part = &stubborn->parts[move->component];
        uint32_t local = local_state(stubborn, choice->state, move->component);
        if (!refuses(&stubborn->stepper->fields[move->component], local, move->label))
            continue;

        uint64_t slots = lacking(choice, *move, local);
        uint64_t firing = part->state_stamp == choice->state_stamp ? slots & part->firing : 0;
        unsigned cost = few(slots) + 2 * few(firing);
        if (cost < least) {
            least = cost;
            best = slots;
            blamed = move->component;
        }
    }
    add_slots(choice, blamed, best);
}

static void close_set(struct choice *choice)
{
    const struct graph_stubborn *stubborn = choice->stubborn;
    while (choice->closed < choice->members && !choice->failed) {
        const struct graph_stubborn_rule *rule = &stubborn->rules[stubborn->members[choice->closed++]];
        if (rule->state_stamp != choice->state_stamp) {
            keep_disabled(choice, rule);
            continue;
        }
        for (const struct graph_move *move = rule->moves; move < rule->moves + rule->count; move++)
            add_slots(choice, move->component,
                      lacking(choice, *move, local_state(stubborn, choice->state, move->component)));
    }
}

static void begin_set(struct choice *choice, bool ample)
{
    choice->set_stamp = ++choice->stubborn->clock;
    choice->ample = ample;
    choice->failed = choice->has_quiet = false;
    choice->members = choice->closed = choice->size = 0;
}

static struct graph_stubborn_rule *rule_at(const struct choice *choice, size_t word)
{
    return &choice->stubborn->rules[graph_pair_high(choice->steps->items[word])];
}

static void choose_set(struct choice *choice)
{
    choice->fewest = choice->size;
    for (size_t i = 0; i < choice->steps->count; i += choice->stubborn->stepper->words + 1)
        rule_at(choice, i)->chosen = rule_at(choice, i)->set_stamp == choice->set_stamp;
}

/* A rule whose set fails, or is no better, is not expected to do better in that of another. */
static void try_ample_sets(struct choice *choice)
{
    size_t stride = choice->stubborn->stepper->words + 1;
    for (size_t i = 0; i < choice->steps->count && choice->fewest > 1; i += stride) {
        if (rule_at(choice, i)->barred)
            continue;
        begin_set(choice, true);
        add_rule(choice, graph_pair_high(choice->steps->items[i]));
        close_set(choice);
        if (!choice->failed)
            choose_set(choice);
        rule_at(choice, i)->barred = true;
    }
}

static void try_loud_set(struct choice *choice)
{
    const struct graph_stubborn *stubborn = choice->stubborn;
    begin_set(choice, false);
    for (size_t i = 0; i < stubborn->loud.count && !choice->failed; i++)
        add_rule(choice, stubborn->loud.items[i]);
    close_set(choice);

    choice->has_quiet |= stubborn->ignores_ends;
    for (size_t i = 0; i < choice->steps->count && !choice->has_quiet; i += stubborn->stepper->words + 1)
        if (rule_at(choice, i)->set_stamp != choice->set_stamp)
            add_rule(choice, graph_pair_high(choice->steps->items[i]));
    close_set(choice);
    if (!choice->failed)
        choose_set(choice);
}

bool graph_stubborn_prune(struct graph_stubborn *stubborn, const uint64_t *state, bool may_be_ample,
                          struct graph_words *steps, uint64_t *work)
{
    size_t stride = stubborn->stepper->words + 1;
    size_t count = steps->count / stride;
    int64_t allowance = LEAST_ALLOWANCE + ALLOWANCE_FOR_A_STEP * (int64_t)count;
    struct choice choice = {stubborn, state, steps, ++stubborn->clock, allowance, .fewest = count};
    for (size_t i = 0; i < steps->count; i += stride)
        note_step(&choice, steps->items + i);

    if (may_be_ample)
        try_ample_sets(&choice);
    size_t ample = choice.fewest;
    if (choice.fewest > 1)
        try_loud_set(&choice);
    if (choice.fewest < count) {
        steps->count = 0;
        for (const uint64_t *step = steps->items; steps->count < choice.fewest * stride; step += stride)
            if (stubborn->rules[graph_pair_high(step[0])].chosen)
                for (size_t i = 0; i < stride; i++)
                    steps->items[steps->count++] = step[i];
    }
    *work += (uint64_t)(allowance - choice.allowance) / EFFORT_FOR_WORK;
    return ample < count && ample == choice.fewest;
}
