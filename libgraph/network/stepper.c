/* The tables behind the successor function.
 *
 * A rule is led by the move whose label stands in the shortest rows. So the one value that a sender offers is looked
 * up in the receiver, and not every value that the receiver would take in the sender. */
#include "network/successors.h"

#include "base/bits.h"
#include "lts/relabel.h"
#include "lts/tidy.h"

#define DENSE_SLOTS_PER_TRANSITION 16
#define MOST_DENSE_SLOTS (1U << 18)

static enum graph_status index_labels(struct graph_context *context, struct graph_field *field)
{
    const struct graph_lts *lts = field->lts;
    size_t slots = (size_t)lts->state_count * lts->label_count;
    if (slots > (size_t)DENSE_SLOTS_PER_TRANSITION * lts->transition_count || slots > MOST_DENSE_SLOTS)
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_NEW(context, field->starts, slots + 1));
    for (size_t state = 0; state < lts->state_count; state++)
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++)
            field->starts[state * lts->label_count + graph_lts_label(lts, i) + 1]++;
    for (size_t slot = 0; slot < slots; slot++)
        field->starts[slot + 1] += field->starts[slot];
    return GRAPH_OK;
}

static enum graph_status lay_out_fields(struct graph_context *context, struct graph_stepper *stepper)
{
    const struct graph_network *network = stepper->network;
    GRAPH_TRY(GRAPH_NEW(context, stepper->fields, network->components.count));

    stepper->words = 1;
    for (uint32_t i = 0, used = 0; i < network->components.count; i++) {
        struct graph_field *field = &stepper->fields[i];
        GRAPH_TRY(graph_lts_sorted(context, network->components.items[i].lts, &field->lts));
        GRAPH_TRY(index_labels(context, field));

        unsigned bits = graph_bit_width(field->lts->state_count);
        if (used + bits >= 64) {
            stepper->words++;
            used = 0;
        }
        field->word = (uint32_t)stepper->words - 1;
        field->shift = used;
        field->mask = ((uint64_t)1 << bits) - 1;
        used += bits;
    }
    return GRAPH_OK;
}

static uint32_t *lead_of(const struct graph_stepper *stepper, const struct graph_rule *rule)
{
    const struct graph_move *move = &stepper->moves[rule->first];
    return &stepper->fields[move->component].leads[move->label];
}

/* Until the rules are sorted, `leads` holds by label the longest row that it stands in. */
static enum graph_status choose_leaders(struct graph_context *context, struct graph_stepper *stepper)
{
    const struct graph_network *network = stepper->network;
    GRAPH_TRY(GRAPH_NEW(context, stepper->moves, network->moves.count));
    for (const struct graph_field *field = stepper->fields; field < stepper->fields + network->components.count;
         field++) {
        const struct graph_lts *lts = field->lts;
        for (uint32_t state = 0; state < lts->state_count; state++) {
            uint32_t length = lts->offsets[state + 1] - lts->offsets[state];
            for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
                uint32_t *longest = &field->leads[graph_lts_label(lts, i)];
                *longest = length > *longest ? length : *longest;
            }
        }
    }

    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        struct graph_move *moves = stepper->moves + rule->first;
        for (uint32_t j = 0; j < rule->count; j++) {
            struct graph_move move = network->moves.items[rule->first + j];
            bool better = j == 0 || stepper->fields[move.component].leads[move.label] < *lead_of(stepper, rule);
            moves[j] = moves[0];
            moves[better ? 0 : j] = move;
        }
    }
    return GRAPH_OK;
}

static enum graph_status keep_leading(struct graph_context *context, struct graph_field *field)
{
    uint32_t count = field->lts->label_count;
    uint32_t *image = NULL;
    GRAPH_TRY(GRAPH_NEW(context, image, count));
    bool all = true;
    for (uint32_t label = 0; label < count; label++) {
        image[label] = field->leads[label] < field->leads[label + 1] ? label : GRAPH_NONE;
        all &= image[label] == label;
    }

    enum graph_status status = GRAPH_OK;
    if (all)
        field->leading = graph_lts_share(field->lts);
    else
        status = graph_lts_relabel(context, field->lts, image, count, &field->leading);
    graph_free(image);
    return status;
}

static enum graph_status sort_rules(struct graph_context *context, struct graph_stepper *stepper)
{
    const struct graph_network *network = stepper->network;
    size_t labels = 0;
    for (size_t i = 0; i < network->components.count; i++)
        labels += stepper->fields[i].lts->label_count;
    GRAPH_TRY(GRAPH_NEW(context, stepper->leads, labels + 1));
    GRAPH_TRY(GRAPH_NEW(context, stepper->led, network->rules.count + network->components.count));

    for (size_t i = 0, first = 0; i < network->components.count; first += stepper->fields[i++].lts->label_count)
        stepper->fields[i].leads = stepper->leads + first;
    GRAPH_TRY(choose_leaders(context, stepper));

    memset(stepper->leads, 0, labels * sizeof *stepper->leads);
    for (size_t i = 0; i < network->components.count; i++)
        stepper->fields[i].leads[GRAPH_TAU] = 1;
    for (size_t i = 0; i < network->rules.count; i++)
        ++*lead_of(stepper, &network->rules.items[i]);
    for (size_t i = 0; i < labels; i++)
        stepper->leads[i + 1] += stepper->leads[i];

    for (size_t i = network->rules.count; i-- > 0;)
        stepper->led[--*lead_of(stepper, &network->rules.items[i])] = network->rules.items[i];
    for (uint32_t i = 0; i < network->components.count; i++)
        stepper->led[--stepper->fields[i].leads[GRAPH_TAU]].first = i;
    return GRAPH_OK;
}

enum graph_status graph_stepper_init(struct graph_context *context, const struct graph_network *network,
                                     struct graph_stepper *stepper)
{
    *stepper = (struct graph_stepper){.network = network};
    GRAPH_TRY(lay_out_fields(context, stepper));
    GRAPH_TRY(sort_rules(context, stepper));
    for (size_t i = 0; i < network->components.count; i++)
        GRAPH_TRY(keep_leading(context, &stepper->fields[i]));
    return GRAPH_OK;
}

void graph_stepper_release(struct graph_stepper *stepper)
{
    for (size_t i = 0; stepper->fields && i < stepper->network->components.count; i++) {
        graph_lts_free(stepper->fields[i].lts);
        graph_lts_free(stepper->fields[i].leading);
        graph_free(stepper->fields[i].starts);
    }
    GRAPH_FREE_ALL(stepper->fields, stepper->moves, stepper->led, stepper->leads);
}
