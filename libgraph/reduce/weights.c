/* A family is the labels with one action and one kind of weight. Each sum of a family gets a label of its own when it
 * first turns up, so the refinement compares sums as it does any labels. They get their texts only in the quotient. */
#include "reduce/weights.h"

#include "base/bits.h"
#include "base/sort.h"
#include "lts/relabel.h"

#include <limits.h>
#include <stdlib.h>

#define SHORT_ROW 32

/* As a key, it has no padding and needs no more than the interner's alignment. */
struct sum {
    uint64_t family;
    uint64_t high;
    uint64_t low;
};

static enum graph_status label_sum(struct graph_weights *weights, uint32_t family, graph_units units, uint32_t *label)
{
    struct sum sum = {family, (uint64_t)(units >> 64), (uint64_t)units};
    uint32_t number = 0;
    pthread_mutex_lock(&weights->lock);
    enum graph_status status = graph_intern(weights->context, &weights->sums, &sum, sizeof sum, &number);
    pthread_mutex_unlock(&weights->lock);
    *label = weights->label_count + 2 * number + weights->strong[family];
    return status;
}

/* `firsts` has, for each action, the first label of each kind. */
static enum graph_status read_weight(struct graph_weights *weights, uint32_t label, struct graph_interner *actions,
                                     struct graph_numbers *firsts)
{
    const char *text = graph_labels_text(weights->labels, label);
    struct graph_weighted weighted = graph_label_weight(text);
    struct graph_decimal decimal;
    if (weighted.kind == GRAPH_NO_WEIGHT)
        return GRAPH_OK;
    if (!graph_decimal_parse(weighted.number, &decimal))
        return graph_fail(weights->context, GRAPH_BAD_INPUT,
                          "the weight of \"%.200s\" is not a decimal number from 0 up, of at most 38 digits", text);
    if (decimal.units && decimal.exponent < weights->exponent)
        weights->exponent = decimal.exponent;

    uint32_t action = 0;
    GRAPH_TRY(graph_intern(weights->context, actions, text, weighted.action_length, &action));
    while (firsts->count < 2 * (size_t)action + 2)
        GRAPH_TRY(GRAPH_PUSH(weights->context, *firsts, 0));
    uint32_t *first = &firsts->items[2 * action + (weighted.kind == GRAPH_RATE)];
    weights->of[label].family = *first = *first ? *first : label;
    weights->of[label].delay = weighted.kind == GRAPH_RATE && weighted.action_length == 0;
    return GRAPH_OK;
}

static enum graph_status scale_weight(struct graph_weights *weights, uint32_t label)
{
    struct graph_weight *weight = &weights->of[label];
    const char *text = graph_labels_text(weights->labels, label);
    struct graph_decimal decimal;
    if (!graph_decimal_parse(graph_label_weight(text).number, &decimal) ||
        (decimal.units && !graph_decimal_rescale(&decimal, weights->exponent)))
        return graph_fail(weights->context, GRAPH_TOO_LARGE,
                          "the weight of \"%.200s\" and the finest of the others span more than 38 digits", text);
    weight->units = decimal.units;
    weights->strong[label] = weights->strong[weight->family];
    return label_sum(weights, weight->family, weight->units, &weight->lumped);
}

enum graph_status graph_weights_init(struct graph_context *context, const struct graph_labels *labels,
                                     const bool *strong, struct graph_weights *weights)
{
    uint32_t count = graph_labels_count(labels);
    *weights = (struct graph_weights){.context = context, .labels = labels, .label_count = count, .exponent = INT_MAX};
    pthread_mutex_init(&weights->lock, NULL);
    GRAPH_TRY(GRAPH_NEW(context, weights->of, count));
    GRAPH_TRY(GRAPH_NEW(context, weights->strong, count));
    weights->strong[GRAPH_TAU] = strong[GRAPH_TAU];

    struct graph_interner actions = {0};
    struct graph_numbers firsts = {0};
    enum graph_status status = GRAPH_OK;
    for (uint32_t label = 1; status == GRAPH_OK && label < count; label++) {
        status = read_weight(weights, label, &actions, &firsts);
        weights->strong[weights->of[label].family ? weights->of[label].family : label] |= strong[label];
    }
    graph_interner_release(&actions);
    graph_free(firsts.items);

    for (uint32_t label = 1; status == GRAPH_OK && label < count; label++)
        if (weights->of[label].family)
            status = scale_weight(weights, label);
    return status;
}

void graph_weights_release(struct graph_weights *weights)
{
    pthread_mutex_destroy(&weights->lock);
    graph_interner_release(&weights->sums);
    graph_free(weights->of);
    graph_free(weights->strong);
}

enum graph_status graph_weights_preempt(const struct graph_weights *weights, const struct graph_lts *lts,
                                        struct graph_lts **result)
{
    struct graph_lts *copy = NULL;
    GRAPH_TRY(graph_lts_new(weights->context, lts->state_count, lts->transition_count, lts->label_count, &copy));

    uint32_t place = 0;
    for (uint32_t state = 0; state < lts->state_count; copy->offsets[++state] = place) {
        bool urgent = false;
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            urgent |= graph_lts_label(lts, i) == GRAPH_TAU;
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            const struct graph_weight *weight = &weights->of[graph_lts_label(lts, i)];
            copy->targets[place] = lts->targets[i];
            graph_lts_set_label(copy, place, graph_lts_label(lts, i));
            place += !weight->family || (weight->units && !(urgent && weight->delay));
        }
    }

    copy->transition_count = place;
    copy->initial = lts->initial;
    *result = copy;
    return GRAPH_OK;
}

struct tally {
    graph_units units;
    uint32_t lumped; /* of its only transition; GRAPH_NONE once it has more */
};

static enum graph_status add_up(struct graph_weights *weights, const struct graph_lts *lts, const uint32_t *block,
                                uint32_t state, struct graph_words keys, struct tally *tallies)
{
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
        const struct graph_weight *weight = &weights->of[graph_lts_label(lts, i)];
        if (!weight->family)
            continue;

        uint64_t key = graph_pair(weight->family, block[lts->targets[i]]);
        struct tally *tally = &tallies[graph_words_below(keys.items, keys.count, key)];
        tally->lumped = tally->lumped ? GRAPH_NONE : weight->lumped;
        if (__builtin_add_overflow(tally->units, weight->units, &tally->units))
            return graph_fail(weights->context, GRAPH_TOO_LARGE, "a sum of weights has more than 38 digits");
    }

    for (size_t i = 0; i < keys.count; i++) {
        if (tallies[i].lumped == GRAPH_NONE)
            GRAPH_TRY(label_sum(weights, graph_pair_high(keys.items[i]), tallies[i].units, &tallies[i].lumped));
        keys.items[i] = graph_pair(tallies[i].lumped, graph_pair_low(keys.items[i]));
    }
    return GRAPH_OK;
}

enum graph_status graph_lump(struct graph_weights *weights, const struct graph_lts *lts, const uint32_t *block,
                             uint32_t state, uint64_t *entries, uint32_t *count)
{
    struct graph_words keys = {0};
    keys.items = entries;
    for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
        if (weights->of[graph_lts_label(lts, i)].family)
            entries[keys.count++] = graph_pair(weights->of[graph_lts_label(lts, i)].family, block[lts->targets[i]]);
    keys.count = graph_sort_unique(entries, keys.count);
    *count += (uint32_t)keys.count;

    struct tally few[SHORT_ROW];
    if (keys.count <= SHORT_ROW)
        return add_up(weights, lts, block, state, keys, memset(few, 0, keys.count * sizeof *few));

    struct tally *many = NULL;
    GRAPH_TRY(GRAPH_NEW(weights->context, many, keys.count));
    enum graph_status status = add_up(weights, lts, block, state, keys, many);
    graph_free(many);
    return status;
}

struct spelling {
    const struct graph_weights *weights;
    uint32_t *image;              /* by label of the quotient */
    struct graph_numbers unnamed; /* its sums that no label has yet */
    struct graph_labels *labels;
};

static const struct sum *sum_of(const struct graph_weights *weights, uint32_t lumped)
{
    return graph_interner_key(&weights->sums, (lumped - weights->label_count) / 2);
}

static graph_units units_of(const struct sum *sum)
{
    return (graph_units)sum->high << 64 | sum->low;
}

static int compare_sums(const void *left, const void *right, void *weights)
{
    const struct sum *one = sum_of(weights, *(const uint32_t *)left);
    const struct sum *other = sum_of(weights, *(const uint32_t *)right);
    if (one->family != other->family)
        return one->family < other->family ? -1 : 1;
    return (units_of(one) > units_of(other)) - (units_of(one) < units_of(other));
}

/* A sum is spelt like the first label of its family. */
static enum graph_status name_sum(struct spelling *spelling, uint32_t lumped)
{
    const struct graph_weights *weights = spelling->weights;
    const struct sum *sum = sum_of(weights, lumped);
    const char *first = graph_labels_text(weights->labels, (uint32_t)sum->family);
    char number[GRAPH_DECIMAL_SIZE];
    graph_decimal_print((struct graph_decimal){units_of(sum), weights->exponent}, number);

    char *text =
        graph_format(weights->context, "%.*s%s", (int)(graph_label_weight(first).number - first), first, number);
    enum graph_status status =
        text ? graph_labels_intern(weights->context, spelling->labels, text, strlen(text), &spelling->image[lumped])
             : GRAPH_OUT_OF_MEMORY;
    graph_free(text);
    return status;
}

static enum graph_status spell(struct spelling *spelling, const struct graph_lts *quotient, struct graph_lts **result)
{
    const struct graph_weights *weights = spelling->weights;
    struct graph_context *context = weights->context;
    GRAPH_TRY(GRAPH_NEW(context, spelling->image, weights->label_count + 2 * weights->sums.entries.count));
    GRAPH_TRY(graph_labels_copy(context, weights->labels, &spelling->labels));
    for (uint32_t label = weights->label_count; label-- > 1;)
        spelling->image[weights->of[label].family ? weights->of[label].lumped : label] = label;

    for (uint32_t i = 0; i < quotient->transition_count; i++) {
        uint32_t label = graph_lts_label(quotient, i);
        if (label != GRAPH_TAU && !spelling->image[label]) {
            spelling->image[label] = GRAPH_NONE;
            GRAPH_TRY(GRAPH_PUSH(context, spelling->unnamed, label));
        }
    }
    if (spelling->unnamed.count > 1)
        qsort_r(spelling->unnamed.items, spelling->unnamed.count, sizeof(uint32_t), compare_sums, (void *)weights);
    for (size_t i = 0; i < spelling->unnamed.count; i++)
        GRAPH_TRY(name_sum(spelling, spelling->unnamed.items[i]));

    GRAPH_TRY(graph_lts_relabel(context, quotient, spelling->image, graph_labels_count(spelling->labels), result));
    (*result)->labels = graph_labels_share(spelling->labels);
    return graph_lts_sort(context, *result);
}

enum graph_status graph_weights_spell(const struct graph_weights *weights, const struct graph_lts *quotient,
                                      struct graph_lts **result)
{
    struct spelling spelling = {.weights = weights};
    struct graph_lts *spelt = NULL;
    enum graph_status status = spell(&spelling, quotient, &spelt);
    if (status == GRAPH_OK)
        *result = spelt;
    else
        graph_lts_free(spelt);

    graph_free(spelling.image);
    graph_free(spelling.unnamed.items);
    graph_labels_free(spelling.labels);
    return status;
}
