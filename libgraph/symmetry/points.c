/* A symmetry is a bijection of the points that takes the states and labels of each component to those of its image,
 * keeps initial states and internal actions, and takes transitions to transitions and rules to rules. Those are finite
 * sets, so it maps them onto themselves, and the product has it for an automorphism that renames its labels. */
#include "symmetry/points.h"

#include "lts/tidy.h"
#include "network/trace.h"

uint64_t graph_points_size(const struct graph_network *network)
{
    uint64_t size = graph_labels_count(network->labels) + network->rules.count + network->moves.count;
    for (size_t i = 0; i < network->components.count; i++) {
        const struct graph_lts *lts = network->components.items[i].lts;
        size += 1 + (uint64_t)lts->state_count + lts->label_count + lts->transition_count;
    }
    return size;
}

static enum graph_status index_rules(struct graph_context *context, struct graph_points *points, uint64_t *key)
{
    const struct graph_network *network = points->network;
    for (size_t i = 0; i < network->rules.count; i++) {
        const struct graph_rule *rule = &network->rules.items[i];
        const struct graph_move *moves = network->moves.items + rule->first;
        key[0] = points->components + rule->result;
        for (uint32_t j = 0; j < rule->count; j++)
            key[1 + j] = points->places[moves[j].component].labels + moves[j].label;

        uint32_t number = 0;
        GRAPH_TRY(graph_intern(context, &points->rules, key, (1 + (size_t)rule->count) * sizeof *key, &number));
    }
    return GRAPH_OK;
}

enum graph_status graph_points_init(struct graph_context *context, const struct graph_network *network,
                                    struct graph_points *points)
{
    *points = (struct graph_points){.network = network, .components = (uint32_t)network->components.count};
    points->count = points->anchors = points->components + graph_labels_count(network->labels);
    GRAPH_TRY(GRAPH_NEW(context, points->places, points->components));
    for (uint32_t i = 0; i < points->components; i++) {
        GRAPH_TRY(graph_lts_sorted(context, network->components.items[i].lts, &points->places[i].lts));
        points->places[i].states = points->count;
        points->count += points->places[i].lts->state_count;
    }

    points->locals = points->count;
    for (uint32_t i = 0; i < points->components; i++) {
        points->places[i].labels = points->count;
        points->count += points->places[i].lts->label_count;
    }

    uint64_t *key = NULL;
    GRAPH_TRY(GRAPH_NEW(context, key, 1 + (size_t)points->components));
    enum graph_status status = index_rules(context, points, key);
    graph_free(key);
    return status;
}

void graph_points_release(struct graph_points *points)
{
    for (uint32_t i = 0; points->places && i < points->components; i++)
        graph_lts_free(points->places[i].lts);
    graph_free(points->places);
    graph_interner_release(&points->rules);
    *points = (struct graph_points){0};
}

/* Whether the `count` points from `first` all go among the `count` from `target`. */
static bool maps_into(const uint32_t *image, uint32_t first, uint32_t count, uint32_t target)
{
    for (uint32_t point = first; point < first + count; point++)
        if (image[point] - target >= count)
            return false;
    return true;
}

static bool is_bijection(const struct graph_points *points, const uint32_t *image, uint64_t *seen)
{
    for (uint32_t point = 0; point < points->count; point++) {
        if (graph_bit(seen, image[point]))
            return false;
        graph_set_bit(seen, image[point]);
    }
    return true;
}

static struct graph_trace_move move_image(const struct graph_points *points, const uint32_t *image,
                                          struct graph_trace_move move)
{
    const struct graph_place *from = &points->places[move.component];
    const struct graph_place *onto = &points->places[image[move.component]];
    return (struct graph_trace_move){image[move.component],
                                     {image[from->states + move.transition.source] - onto->states,
                                      image[from->labels + move.transition.label] - onto->labels,
                                      image[from->states + move.transition.target] - onto->states}};
}

static bool keeps_component(const struct graph_points *points, const uint32_t *image, uint32_t component)
{
    const struct graph_place *from = &points->places[component];
    const struct graph_place *onto = &points->places[image[component]];
    const struct graph_lts *lts = from->lts;
    if (lts->state_count != onto->lts->state_count || lts->label_count != onto->lts->label_count ||
        !maps_into(image, from->states, lts->state_count, onto->states) ||
        !maps_into(image, from->labels, lts->label_count, onto->labels) ||
        image[from->states + lts->initial] != onto->states + onto->lts->initial || image[from->labels] != onto->labels)
        return false;

    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            struct graph_trace_move move = {component, {state, graph_lts_label(lts, i), lts->targets[i]}};
            if (graph_lts_find(onto->lts, move_image(points, image, move).transition) == GRAPH_NONE)
                return false;
        }
    }
    return true;
}

static bool keeps_rules(const struct graph_points *points, const uint32_t *image, uint64_t *key)
{
    for (uint32_t rule = 0; rule < graph_interner_count(&points->rules); rule++) {
        const uint64_t *old = graph_interner_key(&points->rules, rule);
        size_t size = graph_interner_size(&points->rules, rule);
        for (size_t i = 0; i < size / sizeof *key; i++)
            key[i] = image[old[i]];
        if (memcmp(key, old, size) == 0)
            continue;

        graph_sort(key, size / sizeof *key);
        if (graph_interner_find(&points->rules, key, size) == GRAPH_NONE)
            return false;
    }
    return true;
}

enum graph_status graph_is_symmetry(struct graph_context *context, const struct graph_points *points,
                                    const uint32_t *image, bool *holds)
{
    uint32_t components = points->components;
    uint64_t *scratch = NULL;
    GRAPH_TRY(GRAPH_NEW(context, scratch, graph_bit_words(points->count) + components));

    *holds = is_bijection(points, image, scratch) && maps_into(image, 0, components, 0) &&
             maps_into(image, components, points->anchors - components, components) &&
             graph_label_image(points, image, GRAPH_TAU) == GRAPH_TAU;
    for (uint32_t component = 0; *holds && component < components; component++)
        *holds = keeps_component(points, image, component);
    *holds = *holds && keeps_rules(points, image, scratch);
    graph_free(scratch);
    return GRAPH_OK;
}

enum graph_status graph_add_step_image(struct graph_context *context, const struct graph_points *points,
                                       const uint32_t *image, const struct graph_trace *from, size_t step,
                                       struct graph_trace *trace)
{
    const struct graph_trace_step *old = &from->steps.items[step];
    GRAPH_TRY(graph_trace_add_step(context, trace, graph_label_image(points, image, old->label)));
    for (uint32_t i = old->first; i < old->first + old->count; i++)
        GRAPH_TRY(graph_trace_add_move(context, trace, move_image(points, image, from->moves.items[i])));
    return GRAPH_OK;
}
