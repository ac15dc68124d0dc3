/* A stubborn set is here a set of components that the others cannot disturb. Each rule that a member offers to take is
 * either enabled and has only members, or is refused by a member. So no member moves before one of the steps that the
 * set has now is taken, and these commute with all that the others do. They are enough, if all of them are quiet.
 *
 * The cycle proviso is static. Take a cycle of quiet steps, and the first component that moves in it. That component
 * goes round a cycle of its own, so in some step it does not advance in a depth-first order of its states. Such a step
 * is treated as if it were not quiet, and so each cycle has a state where nothing is dropped.
 *
 * Sets are words. Past 64 components, neighbours share a bit, and join a set together. */
#include "search/stubborn.h"

#define GROUPS 64
#define ONE ((uint64_t)1)

struct graph_stubborn_part {
    uint32_t *starts;    /* by label: where its rules start in `uses` */
    uint32_t *uses;      /* the rules with partners, by label */
    uint64_t *signature; /* by state: equal only where the same labels of guarded rules are offered; NULL if all are */
    uint32_t *finish;    /* by state: when the depth-first search left it; NULL without the proviso */
    uint8_t *roles;      /* by label */
};

enum role {
    ROLE_GUARDED = 1, /* it is in a rule with a guarded letter */
    ROLE_FIRST = 2,   /* its component is the first in a rule with the internal letter */
};

struct graph_stubborn_rule {
    uint64_t groups;
    uint32_t first; /* its first component */
    bool visible;
};

static uint64_t group_of(const struct graph_stubborn *stubborn, uint32_t component)
{
    return ONE << (stubborn->group_size == 1 ? component : component / stubborn->group_size);
}

static bool offers(const struct graph_field *field, uint32_t state, uint32_t label)
{
    const struct graph_lts *lts = field->lts;
    size_t slot = (size_t)state * lts->label_count + label;
    if (field->starts)
        return field->starts[slot] < field->starts[slot + 1];

    uint32_t first = graph_lts_first_step(lts, state, label);
    return first < lts->offsets[state + 1] && graph_lts_label(lts, first) == label;
}

static size_t rule_count(const struct graph_stepper *stepper)
{
    return stepper->network->rules.count + stepper->network->components.count;
}

static void describe_rule(struct graph_stubborn *stubborn, const struct graph_stubborn_options *options, size_t index)
{
    const struct graph_rule *rule = &stubborn->stepper->led[index];
    const struct graph_move *moves = rule->count ? stubborn->stepper->moves + rule->first : NULL;
    uint32_t letter = options->letters ? options->letters[rule->result] : GRAPH_TAU;
    struct graph_move first = moves ? moves[0] : (struct graph_move){rule->first, GRAPH_TAU};
    uint64_t groups = group_of(stubborn, first.component);

    for (uint32_t i = 0; i < rule->count; i++) {
        struct graph_stubborn_part *part = &stubborn->parts[moves[i].component];
        groups |= group_of(stubborn, moves[i].component);
        first = moves[i].component < first.component ? moves[i] : first;
        part->starts[moves[i].label] += rule->count > 1;
        if (options->guarded >> letter & 1)
            part->roles[moves[i].label] |= ROLE_GUARDED;
    }
    if (letter == GRAPH_TAU)
        stubborn->parts[first.component].roles[first.label] |= ROLE_FIRST;
    stubborn->rules[index] = (struct graph_stubborn_rule){groups, first.component, letter != GRAPH_TAU};
}

static enum graph_status index_uses(struct graph_context *context, struct graph_stubborn *stubborn)
{
    const struct graph_stepper *stepper = stubborn->stepper;
    for (size_t component = 0; component < stepper->network->components.count; component++) {
        struct graph_stubborn_part *part = &stubborn->parts[component];
        uint32_t labels = stepper->fields[component].lts->label_count;
        for (uint32_t label = 0; label < labels; label++)
            part->starts[label + 1] += part->starts[label];
        GRAPH_TRY(GRAPH_NEW(context, part->uses, part->starts[labels]));
    }

    for (uint32_t index = 0; index < rule_count(stepper); index++) {
        const struct graph_rule *rule = &stepper->led[index];
        for (uint32_t i = 0; rule->count > 1 && i < rule->count; i++) {
            struct graph_move move = stepper->moves[rule->first + i];
            struct graph_stubborn_part *part = &stubborn->parts[move.component];
            part->uses[--part->starts[move.label]] = index;
        }
    }
    return GRAPH_OK;
}

/* A signature has a bit for each guarded label. If they are too many, no two states have the same. */
static enum graph_status sign_states(struct graph_context *context, const struct graph_field *field,
                                     struct graph_stubborn_part *part)
{
    const struct graph_lts *lts = field->lts;
    uint32_t count = 0;
    for (uint32_t label = 0; label < lts->label_count; label++) {
        if (!(part->roles[label] & ROLE_GUARDED) || count > GROUPS)
            continue;
        if (count++ == 0)
            GRAPH_TRY(GRAPH_NEW(context, part->signature, lts->state_count));
        for (uint32_t state = 0; state < lts->state_count; state++)
            part->signature[state] = count > GROUPS ? state : 2 * part->signature[state] + offers(field, state, label);
    }
    return GRAPH_OK;
}

static bool keeps_signature(const struct graph_stubborn_part *part, uint32_t source, uint32_t target)
{
    return !part->signature || part->signature[source] == part->signature[target];
}

/* `next` is by state: one more than the transitions that were tried, or 0 if it was not entered. */
static void finish_states(const struct graph_lts *lts, struct graph_stubborn_part *part, uint32_t *next, uint32_t *path)
{
    for (uint32_t i = 0, clock = 0; i < lts->state_count; i++) {
        path[0] = (lts->initial + i) % lts->state_count;
        for (size_t depth = next[path[0]] ? 0 : ++next[path[0]]; depth > 0;) {
            uint32_t state = path[depth - 1];
            uint32_t transition = lts->offsets[state] + next[state]++ - 1;
            if (transition == lts->offsets[state + 1]) {
                part->finish[path[--depth]] = clock++;
                continue;
            }

            uint32_t target = lts->targets[transition];
            if (!next[target] && part->roles[graph_lts_label(lts, transition)] & ROLE_FIRST &&
                keeps_signature(part, state, target)) {
                next[target] = 1;
                path[depth++] = target;
            }
        }
    }
}

static enum graph_status order_states(struct graph_context *context, const struct graph_lts *lts,
                                      struct graph_stubborn_part *part)
{
    uint32_t *scratch = NULL;
    GRAPH_TRY(GRAPH_NEW(context, part->finish, lts->state_count));
    GRAPH_TRY(GRAPH_NEW(context, scratch, 2 * (size_t)lts->state_count));
    finish_states(lts, part, scratch, scratch + lts->state_count);
    graph_free(scratch);
    return GRAPH_OK;
}

enum graph_status graph_stubborn_init(struct graph_context *context, const struct graph_stepper *stepper,
                                      const struct graph_stubborn_options *options, struct graph_stubborn *stubborn)
{
    size_t count = stepper->network->components.count;
    *stubborn = (struct graph_stubborn){.stepper = stepper, .group_size = (uint32_t)((count + GROUPS - 1) / GROUPS)};
    GRAPH_TRY(GRAPH_NEW(context, stubborn->parts, count));
    GRAPH_TRY(GRAPH_NEW(context, stubborn->rules, rule_count(stepper)));
    for (size_t i = 0; i < count; i++) {
        GRAPH_TRY(GRAPH_NEW(context, stubborn->parts[i].starts, (size_t)stepper->fields[i].lts->label_count + 1));
        GRAPH_TRY(GRAPH_NEW(context, stubborn->parts[i].roles, stepper->fields[i].lts->label_count));
    }

    for (size_t index = 0; index < rule_count(stepper); index++)
        describe_rule(stubborn, options, index);
    GRAPH_TRY(index_uses(context, stubborn));
    for (size_t i = 0; i < count; i++) {
        GRAPH_TRY(sign_states(context, &stepper->fields[i], &stubborn->parts[i]));
        if (options->proviso)
            GRAPH_TRY(order_states(context, stepper->fields[i].lts, &stubborn->parts[i]));
    }
    return GRAPH_OK;
}

void graph_stubborn_release(struct graph_stubborn *stubborn)
{
    for (size_t i = 0; stubborn->parts && i < stubborn->stepper->network->components.count; i++) {
        graph_free(stubborn->parts[i].starts);
        graph_free(stubborn->parts[i].uses);
        graph_free(stubborn->parts[i].signature);
        graph_free(stubborn->parts[i].finish);
        graph_free(stubborn->parts[i].roles);
    }
    graph_free(stubborn->parts);
    graph_free(stubborn->rules);
}

static uint32_t local_state(const struct graph_stubborn *stubborn, const uint64_t *state, uint32_t component)
{
    const struct graph_field *field = &stubborn->stepper->fields[component];
    return (uint32_t)(state[field->word] >> field->shift & field->mask);
}

static bool is_harmless(const struct graph_stubborn *stubborn, const uint64_t *state, const uint64_t *step)
{
    const struct graph_rule *rule = &stubborn->stepper->led[graph_pair_high(step[0])];
    const struct graph_stubborn_rule *facts = &stubborn->rules[graph_pair_high(step[0])];
    if (facts->visible)
        return false;

    for (uint32_t i = 0; i == 0 || i < rule->count; i++) {
        uint32_t component = rule->count ? stubborn->stepper->moves[rule->first + i].component : rule->first;
        const struct graph_stubborn_part *part = &stubborn->parts[component];
        uint32_t source = local_state(stubborn, state, component);
        uint32_t target = local_state(stubborn, step + 1, component);
        if (!keeps_signature(part, source, target) ||
            (component == facts->first && part->finish && part->finish[target] >= part->finish[source]))
            return false;
    }
    return true;
}

struct choice {
    const struct graph_stubborn *stubborn;
    const uint64_t *state;
    uint64_t barred; /* no set with one of these will do */
    uint64_t active; /* they have a step */
};

/* What must join `set` for a rule that a member offers: all if it is enabled, and otherwise one that refuses it. */
static uint64_t needed_for(const struct choice *choice, uint32_t index, uint64_t set)
{
    const struct graph_stubborn *stubborn = choice->stubborn;
    const struct graph_rule *rule = &stubborn->stepper->led[index];
    uint64_t refusing = 0;
    for (uint32_t i = 0; i < rule->count; i++) {
        struct graph_move move = stubborn->stepper->moves[rule->first + i];
        uint32_t local = local_state(stubborn, choice->state, move.component);
        if (!offers(&stubborn->stepper->fields[move.component], local, move.label))
            refusing |= group_of(stubborn, move.component);
    }

    if (!refusing)
        return stubborn->rules[index].groups;
    if (refusing & set)
        return 0;
    refusing = refusing & ~choice->barred ? refusing & ~choice->barred : refusing;
    return refusing & -refusing;
}

static uint64_t widen(const struct choice *choice, uint32_t component, uint64_t set)
{
    const struct graph_stubborn *stubborn = choice->stubborn;
    const struct graph_stubborn_part *part = &stubborn->parts[component];
    const struct graph_lts *lts = stubborn->stepper->fields[component].lts;
    uint32_t local = local_state(stubborn, choice->state, component);
    uint32_t last = GRAPH_TAU;
    for (uint32_t i = lts->offsets[local]; i < lts->offsets[local + 1] && !(set & choice->barred); i++) {
        uint32_t label = graph_lts_label(lts, i);
        for (uint32_t use = part->starts[label]; label != last && use < part->starts[label + 1]; use++)
            if (stubborn->rules[part->uses[use]].groups & ~set)
                set |= needed_for(choice, part->uses[use], set);
        last = label;
    }
    return set;
}

/* The stubborn set that grows from one group, or 0 if it will not do. */
static uint64_t close_set(const struct choice *choice, uint64_t set)
{
    size_t size = choice->stubborn->group_size;
    size_t count = choice->stubborn->stepper->network->components.count;
    for (uint64_t done = 0; set != done && !(set & choice->barred);) {
        size_t group = (size_t)__builtin_ctzll(set & ~done);
        done |= ONE << group;
        for (size_t component = group * size; component < (group + 1) * size && component < count; component++)
            set = widen(choice, (uint32_t)component, set);
    }
    return set & choice->barred ? 0 : set;
}

void graph_stubborn_prune(const struct graph_stubborn *stubborn, const uint64_t *state, struct graph_words *steps)
{
    size_t stride = stubborn->stepper->words + 1;
    struct choice choice = {.stubborn = stubborn, .state = state};
    for (const uint64_t *step = steps->items; step < steps->items + steps->count; step += stride) {
        uint64_t groups = stubborn->rules[graph_pair_high(step[0])].groups;
        choice.active |= groups;
        if (groups & ~choice.barred && (groups & choice.barred || !is_harmless(stubborn, state, step)))
            choice.barred |= groups;
    }

    uint64_t best = 0;
    size_t fewest = steps->count;
    for (uint64_t seeds = choice.active & ~choice.barred; seeds && fewest > stride; seeds &= seeds - 1) {
        uint64_t set = close_set(&choice, seeds & -seeds);
        size_t count = 0;
        for (size_t i = 0; set && i < steps->count; i += stride)
            count += stubborn->rules[graph_pair_high(steps->items[i])].groups & set ? stride : 0;
        if (!set) {
            choice.barred |= seeds & -seeds;
        } else if (count < fewest) {
            best = set;
            fewest = count;
        }
    }
    if (!best)
        return;

    steps->count = 0;
    for (const uint64_t *step = steps->items; steps->count < fewest; step += stride)
        if (stubborn->rules[graph_pair_high(step[0])].groups & best)
            for (size_t i = 0; i < stride; i++)
                steps->items[steps->count++] = step[i];
}
