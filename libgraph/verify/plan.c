/* The labels of a product of some parts.
 *
 * A rule falls into its projection on those parts and its remainder, which includes its result. Each projection gets a
 * label of its own, except that those with the same remainders, which nothing else can tell apart, share one. Only a
 * rule that lies inside and is hidden becomes internal. A label is strong if the result of any of its rules is.
 *
 * Everything is numbered in the order of the rules, so parts that are far from a property's actions get the same plan,
 * and so the same key, for every property. */
#include "verify/assembly.h"

#include "base/bits.h"
#include "lts/weight.h"

#include <assert.h>

#define OPENING 16 /* moves */

static enum graph_status collect_rules(struct graph_assembly *assembly, struct graph_choice choice)
{
    struct graph_plan *plan = &assembly->plan;
    plan->pairs.count = 0;
    for (size_t i = 0; i < choice.count; i++) {
        const struct graph_numbers *rules = &assembly->parts[choice.parts[i]].rules;
        for (size_t j = 0; j < rules->count; j++)
            if (assembly->rules[rules->items[j]].count > 0)
                GRAPH_TRY(GRAPH_PUSH(assembly->context, plan->pairs, rules->items[j]));
    }

    size_t count = graph_sort_unique(plan->pairs.items, plan->pairs.count);
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->rules, count));
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->projections, count));
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->remainders, count));
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->bearers, count));
    for (size_t i = 0; i < count; i++)
        plan->rules.items[i] = (uint32_t)plan->pairs.items[i];
    plan->rules.count = count;
    return GRAPH_OK;
}

/* Writes the result and the first `most` moves of a rule's remainder, and returns how many words that takes. */
static size_t write_remainder(const struct graph_assembly *assembly, const struct graph_rule *rule, size_t most,
                              uint32_t *words)
{
    uint32_t *next = words;
    *next++ = rule->result;
    for (const struct graph_move *move = assembly->moves + rule->first; most > 0; move++) {
        if (assembly->position[move->component])
            continue;
        *next++ = move->component;
        *next++ = move->label;
        most--;
    }
    return (size_t)(next - words);
}

/* The first long remainder with some opening goes by that and its length, so that a wide rule is seldom read whole. */
static enum graph_status number_remainder(struct graph_assembly *assembly, size_t index, uint32_t length)
{
    struct graph_plan *plan = &assembly->plan;
    const struct graph_rule *rule = &assembly->rules[plan->rules.items[index]];
    uint32_t *number = &plan->remainders.items[index];
    uint32_t *words = plan->scratch.items;
    if (length > OPENING) {
        uint32_t known = graph_interner_count(&plan->distinct_remainders);
        size_t count = write_remainder(assembly, rule, OPENING, words);
        words[count++] = length;
        GRAPH_TRY(graph_intern(assembly->context, &plan->distinct_remainders, words, count * sizeof *words, number));
        if (*number == known) {
            plan->bearers.items[known] = plan->rules.items[index];
            return GRAPH_OK;
        }
    }

    size_t count = write_remainder(assembly, rule, length, words);
    if (length > OPENING) {
        write_remainder(assembly, &assembly->rules[plan->bearers.items[*number]], length, words + count);
        if (memcmp(words, words + count, count * sizeof *words) == 0)
            return GRAPH_OK;
    }
    return graph_intern(assembly->context, &plan->distinct_remainders, words, count * sizeof *words, number);
}

/* A remainder is its result and its moves. A projection is the result of a rule that lies inside, or else GRAPH_NONE,
 * and its moves, whose components are places among the chosen parts. */
static enum graph_status divide_rule(struct graph_assembly *assembly, struct graph_choice choice, size_t index)
{
    struct graph_plan *plan = &assembly->plan;
    const struct graph_rule *rule = &assembly->rules[plan->rules.items[index]];
    const struct graph_move *moves = assembly->moves + rule->first;
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->scratch, 2 + 4 * (size_t)rule->count));

    uint32_t *words = plan->scratch.items;
    uint32_t inside = 0;
    bool wide = rule->count > OPENING * choice.count;
    for (size_t i = 0; i < (wide ? choice.count : rule->count); i++) {
        size_t place = wide ? graph_move_place(assembly, rule, choice.parts[i]) : i;
        if (wide ? place == rule->count || moves[place].component != choice.parts[i]
                 : !assembly->position[moves[place].component])
            continue;
        words[1 + 2 * inside] = assembly->position[moves[place].component] - 1;
        words[2 + 2 * inside++] = moves[place].label;
    }
    words[0] = inside == rule->count ? rule->result : GRAPH_NONE;

    GRAPH_TRY(graph_intern(assembly->context, &plan->distinct_projections, words,
                           (1 + 2 * (size_t)inside) * sizeof *words, &plan->projections.items[index]));
    return number_remainder(assembly, index, rule->count - inside);
}

/* `uses` has the remainders of one projection. */
static enum graph_status label_projection(struct graph_assembly *assembly, const uint32_t *uses, size_t count,
                                          uint32_t *label)
{
    struct graph_plan *plan = &assembly->plan;
    GRAPH_TRY(graph_intern(assembly->context, &plan->distinct_uses, uses, count * sizeof *uses, label));
    if (++*label < plan->label_count)
        return GRAPH_OK;

    bool strong = false;
    uint32_t weighted = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *remainder = graph_interner_key(&plan->distinct_remainders, uses[i]);
        strong |= assembly->strong.items[remainder[0]];
        if (assembly->goal->equivalence.lumps &&
            graph_label_weight(graph_labels_text(assembly->labels, remainder[0])).kind)
            weighted = remainder[0];
    }
    plan->label_count++;
    GRAPH_TRY(GRAPH_PUSH(assembly->context, plan->weighted, weighted));
    return GRAPH_PUSH(assembly->context, plan->strong, strong);
}

static enum graph_status label_projections(struct graph_assembly *assembly, bool last)
{
    struct graph_plan *plan = &assembly->plan;
    for (size_t i = 0; i < plan->rules.count; i++)
        plan->pairs.items[i] = graph_pair(plan->projections.items[i], plan->remainders.items[i]);
    size_t count = graph_sort_unique(plan->pairs.items, plan->rules.count);
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->scratch, count));
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->labels, count));

    plan->label_count = last ? graph_labels_count(assembly->labels) : 1;
    plan->strong.count = plan->weighted.count = 0;
    GRAPH_TRY(GRAPH_PUSH(assembly->context, plan->weighted, 0));
    GRAPH_TRY(GRAPH_PUSH(assembly->context, plan->strong, assembly->goal->equivalence.strong[GRAPH_TAU]));

    for (uint32_t projection = 0, next = 0; next < count; projection++) {
        size_t uses = 0;
        for (; next < count && graph_pair_high(plan->pairs.items[next]) == projection; next++)
            plan->scratch.items[uses++] = graph_pair_low(plan->pairs.items[next]);

        const uint32_t *words = graph_interner_key(&plan->distinct_projections, projection);
        plan->labels.items[projection] = words[0];
        if (!last && words[0] != GRAPH_TAU)
            GRAPH_TRY(label_projection(assembly, plan->scratch.items, uses, &plan->labels.items[projection]));
    }
    return GRAPH_OK;
}

static enum graph_status wire(struct graph_assembly *assembly, struct graph_choice choice)
{
    struct graph_context *context = assembly->context;
    struct graph_plan *plan = &assembly->plan;
    plan->inside.components.count = plan->inside.rules.count = plan->inside.moves.count = 0;
    for (size_t i = 0; i < choice.count; i++)
        GRAPH_TRY(GRAPH_PUSH(context, plan->inside.components,
                             (struct graph_component){.lts = assembly->parts[choice.parts[i]].lts}));

    for (uint32_t projection = 0; projection < graph_interner_count(&plan->distinct_projections); projection++) {
        const uint32_t *words = graph_interner_key(&plan->distinct_projections, projection);
        size_t count = graph_interner_size(&plan->distinct_projections, projection) / sizeof(struct graph_move);
        GRAPH_TRY(graph_network_add_rule(context, &plan->inside, (const struct graph_move *)(words + 1), count,
                                         plan->labels.items[projection]));
    }
    return GRAPH_OK;
}

static enum graph_status write_key(struct graph_assembly *assembly, struct graph_choice choice)
{
    struct graph_plan *plan = &assembly->plan;
    const struct graph_network *inside = &plan->inside;
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->key,
                            5 + 2 * (choice.count + inside->rules.count + inside->moves.count) + plan->strong.count));

    uint32_t *next = plan->key.items;
    *next++ = 2 * assembly->goal->detail + assembly->goal->equivalence.divergence;
    next = mempcpy(next, &assembly->allowance, sizeof assembly->allowance);
    *next++ = (uint32_t)choice.count;
    assert(next == plan->key.items + GRAPH_KEY_HEAD);
    for (size_t i = 0; i < choice.count; i++)
        next = mempcpy(next, &assembly->parts[choice.parts[i]].identity, sizeof(uint64_t));

    *next++ = (uint32_t)plan->strong.count;
    for (size_t label = 0; label < plan->strong.count; label++)
        *next++ = 2 * plan->weighted.items[label] + plan->strong.items[label];

    for (size_t i = 0; i < inside->rules.count; i++) {
        const struct graph_rule *rule = &inside->rules.items[i];
        *next++ = rule->result;
        *next++ = rule->count;
        next = mempcpy(next, inside->moves.items + rule->first, rule->count * sizeof(struct graph_move));
    }
    plan->key.count = (size_t)(next - plan->key.items);
    return GRAPH_OK;
}

enum graph_status graph_plan_merge(struct graph_assembly *assembly, struct graph_choice choice, bool last)
{
    struct graph_plan *plan = &assembly->plan;
    graph_interner_clear(&plan->distinct_projections);
    graph_interner_clear(&plan->distinct_remainders);
    graph_interner_clear(&plan->distinct_uses);
    GRAPH_TRY(collect_rules(assembly, choice));

    for (size_t i = 0; i < choice.count; i++)
        assembly->position[choice.parts[i]] = (uint32_t)i + 1;
    enum graph_status status = GRAPH_OK;
    for (size_t i = 0; status == GRAPH_OK && i < plan->rules.count; i++)
        status = divide_rule(assembly, choice, i);
    for (size_t i = 0; i < choice.count; i++)
        assembly->position[choice.parts[i]] = 0;
    GRAPH_TRY(status);

    GRAPH_TRY(label_projections(assembly, last));
    GRAPH_TRY(wire(assembly, choice));
    return write_key(assembly, choice);
}

void graph_plan_release(struct graph_plan *plan)
{
    GRAPH_FREE_ALL(plan->inside.components.items, plan->inside.rules.items, plan->inside.moves.items,
                   plan->strong.items, plan->rules.items, plan->key.items, plan->projections.items,
                   plan->remainders.items, plan->bearers.items, plan->labels.items, plan->pairs.items,
                   plan->scratch.items, plan->weighted.items);
    graph_interner_release(&plan->distinct_projections);
    graph_interner_release(&plan->distinct_remainders);
    graph_interner_release(&plan->distinct_uses);
}
