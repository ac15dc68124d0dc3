/* A verdict depends on the nodes of a formula and on which of its actions each label satisfies, and on nothing else.
 * A symmetry takes such a reading to one with the same verdict. From each property that is not yet reached, the
 * readings of its orbit are searched breadth first, for as long as that keeps finding other properties. */
#include "symmetry/renamings.h"

#include "base/sort.h"
#include "logic/alphabet.h"
#include "lts/relabel.h"

#define READINGS_PER_FIND 32 /* that may be searched from, for each property that is reached */

static enum graph_status write_shape(struct graph_context *context, const struct graph_property *property,
                                     struct graph_numbers *key)
{
    const struct graph_formula *formula = property->formula;
    uint32_t head[] = {property->logic,
                       property->traces,
                       formula->root,
                       formula->negation,
                       (uint32_t)formula->actions.count,
                       (uint32_t)formula->nodes.count};
    key->count = 0;
    for (size_t i = 0; i < sizeof head / sizeof *head; i++)
        GRAPH_TRY(GRAPH_PUSH(context, *key, head[i]));

    size_t size = formula->nodes.count * sizeof *formula->nodes.items;
    GRAPH_TRY(GRAPH_RESERVE(context, *key, key->count + size / sizeof *head + formula->fairness.count));
    memcpy(key->items + key->count, formula->nodes.items, size);
    key->count += size / sizeof *head;
    for (size_t i = 0; i < formula->fairness.count; i++)
        key->items[key->count++] = 2 * formula->fairness.items[i].action + formula->fairness.items[i].strong;
    return GRAPH_OK;
}

static enum graph_status add_shape(struct graph_context *context, const struct graph_numbers *key,
                                   struct graph_interner *shapes, struct graph_renamings *renamings, size_t property)
{
    uint32_t *shape = &renamings->shapes[property];
    GRAPH_TRY(graph_intern(context, shapes, key->items, key->count * sizeof *key->items, shape));
    if (*shape == renamings->alike.count)
        GRAPH_TRY(GRAPH_PUSH(context, renamings->alike, 0));
    renamings->candidates += renamings->alike.items[*shape]++ > 0;
    return GRAPH_OK;
}

enum graph_status graph_renamings_init(struct graph_context *context, const struct graph_properties *properties,
                                       const bool *open, struct graph_renamings *renamings)
{
    *renamings = (struct graph_renamings){.count = properties->count};
    struct graph_interner shapes = {0};
    struct graph_numbers key = {0};
    enum graph_status status = GRAPH_NEW(context, renamings->shapes, properties->count);
    for (size_t i = 0; status == GRAPH_OK && i < properties->count; i++) {
        renamings->shapes[i] = GRAPH_NONE;
        if (open[i])
            status = write_shape(context, &properties->items[i], &key);
        if (open[i] && status == GRAPH_OK)
            status = add_shape(context, &key, &shapes, renamings, i);
    }
    graph_interner_release(&shapes);
    graph_free(key.items);
    return status;
}

void graph_renamings_release(struct graph_renamings *renamings)
{
    graph_free(renamings->shapes);
    graph_free(renamings->alike.items);
    graph_free(renamings->readings);
    graph_free(renamings->descents.items);
    *renamings = (struct graph_renamings){0};
}

/* The key of a reading is graph_pair(its shape, the meaning of a label that satisfies no atom), and then in ascending
 * order graph_pair(label, meaning) for each label with another meaning. */
struct matcher {
    struct graph_context *context;
    struct graph_renamings *renamings;
    struct graph_interner meanings;
    struct graph_interner readings;
    struct graph_words key;
    struct graph_numbers queue;
    uint32_t *left; /* by shape: the readings of properties that are not yet reached */
};

static enum graph_status add_reading(struct matcher *matcher, uint32_t *reading)
{
    GRAPH_TRY(graph_intern(matcher->context, &matcher->readings, matcher->key.items,
                           matcher->key.count * sizeof *matcher->key.items, reading));
    if (*reading < matcher->renamings->descents.count)
        return GRAPH_OK;
    return GRAPH_PUSH(matcher->context, matcher->renamings->descents, (struct graph_descent){.origin = GRAPH_NONE});
}

static enum graph_status add_meaning(struct matcher *matcher, const struct graph_alphabet *alphabet, uint32_t letter,
                                     uint32_t subject)
{
    uint32_t meaning = 0;
    GRAPH_TRY(graph_intern(matcher->context, &matcher->meanings, graph_interner_key(&alphabet->meanings, letter),
                           graph_interner_size(&alphabet->meanings, letter), &meaning));
    return GRAPH_PUSH(matcher->context, matcher->key, graph_pair(subject, meaning));
}

static enum graph_status read_property(struct matcher *matcher, const struct graph_alphabet *alphabet,
                                       uint32_t label_count, size_t property)
{
    struct graph_renamings *renamings = matcher->renamings;
    matcher->key.count = 0;
    GRAPH_TRY(add_meaning(matcher, alphabet, alphabet->idle, renamings->shapes[property]));
    for (uint32_t label = 0; label < label_count; label++)
        if (alphabet->letters[label] != alphabet->idle)
            GRAPH_TRY(add_meaning(matcher, alphabet, alphabet->letters[label], label));

    GRAPH_TRY(add_reading(matcher, &renamings->readings[property]));
    struct graph_descent *descent = &renamings->descents.items[renamings->readings[property]];
    matcher->left[renamings->shapes[property]] += !descent->stated;
    descent->stated = true;
    return GRAPH_OK;
}

/* Writes the key of a reading's image, and returns whether that may be another. */
static bool rename_reading(struct matcher *matcher, uint32_t reading, const uint32_t *image)
{
    const struct graph_points *points = &matcher->renamings->group->points;
    const uint64_t *old = graph_interner_key(&matcher->readings, reading);
    uint64_t *key = matcher->key.items;
    bool moved = false;
    matcher->key.count = graph_interner_size(&matcher->readings, reading) / sizeof *old;
    key[0] = old[0];
    for (size_t i = 1; i < matcher->key.count; i++) {
        uint32_t label = graph_pair_high(old[i]);
        if (label < points->anchors - points->components)
            label = graph_label_image(points, image, label);
        key[i] = graph_pair(label, graph_pair_low(old[i]));
        moved |= key[i] != old[i];
    }

    if (moved)
        graph_sort(key + 1, matcher->key.count - 1);
    return moved;
}

static enum graph_status reach(struct matcher *matcher, uint32_t reading, struct graph_descent way, size_t *found)
{
    struct graph_descent *descent = &matcher->renamings->descents.items[reading];
    if (descent->origin != GRAPH_NONE)
        return GRAPH_OK;

    way.stated = descent->stated;
    *descent = way;
    *found += way.stated;
    return GRAPH_PUSH(matcher->context, matcher->queue, reading);
}

static enum graph_status search_orbit(struct matcher *matcher, uint32_t origin)
{
    struct graph_renamings *renamings = matcher->renamings;
    const struct graph_group *group = renamings->group;
    uint32_t *left = &matcher->left[renamings->shapes[origin]];
    size_t found = 0;
    matcher->queue.count = 0;
    GRAPH_TRY(reach(matcher, renamings->readings[origin],
                    (struct graph_descent){.origin = origin, .parent = GRAPH_NONE}, &found));

    for (size_t next = 0; next < matcher->queue.count && found < *left && next < READINGS_PER_FIND * found; next++) {
        uint32_t parent = matcher->queue.items[next];
        GRAPH_TRY(graph_poll(matcher->context, NULL, 0));
        for (uint32_t member = 0; member < group->members.count; member++) {
            const uint32_t *image = group->members.items[member].image;
            uint32_t reading = 0;
            if (!image || !rename_reading(matcher, parent, image))
                continue;
            GRAPH_TRY(add_reading(matcher, &reading));
            GRAPH_TRY(reach(matcher, reading, (struct graph_descent){origin, parent, member, false}, &found));
        }
    }
    *left -= (uint32_t)found;
    return GRAPH_OK;
}

static enum graph_status match(struct matcher *matcher, const struct graph_properties *properties,
                               const struct graph_labels *labels)
{
    struct graph_renamings *renamings = matcher->renamings;
    GRAPH_TRY(GRAPH_NEW(matcher->context, matcher->left, renamings->alike.count));
    GRAPH_TRY(GRAPH_NEW(matcher->context, renamings->readings, renamings->count));
    for (size_t i = 0; i < renamings->count; i++) {
        renamings->readings[i] = GRAPH_NONE;
        if (renamings->shapes[i] == GRAPH_NONE || renamings->alike.items[renamings->shapes[i]] < 2)
            continue;

        struct graph_alphabet alphabet;
        enum graph_status status =
            graph_alphabet_init(matcher->context, properties->items[i].formula, labels, &alphabet);
        if (status == GRAPH_OK)
            status = read_property(matcher, &alphabet, graph_labels_count(labels), i);
        graph_alphabet_release(&alphabet);
        GRAPH_TRY(status);
    }

    for (size_t i = 0; i < renamings->count; i++)
        if (renamings->readings[i] != GRAPH_NONE)
            GRAPH_TRY(search_orbit(matcher, (uint32_t)i));
    return GRAPH_OK;
}

enum graph_status graph_renamings_find(struct graph_context *context, const struct graph_properties *properties,
                                       const struct graph_labels *labels, const struct graph_group *group,
                                       struct graph_renamings *renamings)
{
    struct matcher matcher = {.context = context, .renamings = renamings};
    renamings->group = group;
    enum graph_status status = match(&matcher, properties, labels);
    if (status != GRAPH_OK)
        renamings->group = NULL;

    graph_interner_release(&matcher.meanings);
    graph_interner_release(&matcher.readings);
    graph_free(matcher.key.items);
    graph_free(matcher.queue.items);
    graph_free(matcher.left);
    return status;
}

/* One that reads just as its origin does needs no symmetry, and is left to itself. */
size_t graph_renamings_origin(const struct graph_renamings *renamings, size_t property)
{
    if (!renamings->group || renamings->readings[property] == GRAPH_NONE)
        return property;
    const struct graph_descent *descent = &renamings->descents.items[renamings->readings[property]];
    return descent->parent == GRAPH_NONE ? property : descent->origin;
}

/* `images` has room for two permutations, and the product is returned in one of them. */
static const uint32_t *compose_descents(const struct graph_renamings *renamings, size_t property, uint32_t *images)
{
    uint32_t count = renamings->group->points.count;
    uint32_t *product = images;
    uint32_t *spare = images + count;
    for (uint32_t point = 0; point < count; point++)
        product[point] = point;

    for (const struct graph_descent *descent = &renamings->descents.items[renamings->readings[property]];
         descent->parent != GRAPH_NONE; descent = &renamings->descents.items[descent->parent]) {
        const uint32_t *earlier = renamings->group->members.items[descent->member].image;
        uint32_t *later = product;
        for (uint32_t point = 0; point < count; point++)
            spare[point] = later[earlier[point]];
        product = spare;
        spare = later;
    }
    return product;
}

static enum graph_status rename_subgraph(struct graph_context *context, const struct graph_points *points,
                                         const uint32_t *image, const struct graph_lts *subgraph,
                                         struct graph_lts **result)
{
    uint32_t count = points->anchors - points->components;
    uint32_t *labels = NULL;
    GRAPH_TRY(GRAPH_NEW(context, labels, count));
    for (uint32_t label = 0; label < count; label++)
        labels[label] = graph_label_image(points, image, label);

    enum graph_status status = graph_lts_relabel(context, subgraph, labels, count, result);
    if (status == GRAPH_OK)
        (*result)->labels = graph_labels_share(points->network->labels);
    graph_free(labels);
    return status;
}

static enum graph_status rename_evidence(struct graph_context *context, const struct graph_points *points,
                                         const uint32_t *image, const struct graph_evidence *original,
                                         struct graph_evidence *evidence)
{
    evidence->partial = original->partial;
    evidence->reduced = original->reduced;
    evidence->trace.ending = original->trace.ending;
    evidence->trace.cycle = original->trace.cycle;
    for (size_t step = 0; step < original->trace.steps.count; step++)
        GRAPH_TRY(graph_add_step_image(context, points, image, &original->trace, step, &evidence->trace));
    if (original->subgraph)
        GRAPH_TRY(rename_subgraph(context, points, image, original->subgraph, &evidence->subgraph));
    return graph_trace_verify(context, points->network, &evidence->trace);
}

enum graph_status graph_renamings_carry(struct graph_context *context, const struct graph_renamings *renamings,
                                        size_t property, const struct graph_evidence *original,
                                        struct graph_evidence **result)
{
    const struct graph_points *points = &renamings->group->points;
    struct graph_evidence *evidence = NULL;
    uint32_t *images = NULL;
    enum graph_status status = GRAPH_NEW(context, images, 2 * (size_t)points->count);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, evidence, 1);
    if (status == GRAPH_OK)
        status = rename_evidence(context, points, compose_descents(renamings, property, images), original, evidence);

    if (status == GRAPH_OK)
        *result = evidence;
    else
        graph_evidence_free(evidence);
    graph_free(images);
    return status;
}
