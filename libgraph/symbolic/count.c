/* The number of reachable states, with every digit.
 *
 * The number of ways to each node flows down the diagram, so only the numbers of two levels are held at once. Each has
 * `width` limbs of 32 bits, the lowest first. */
#include "symbolic/count.h"

#include "symbolic/space.h"

#define LIMB_BITS 32
#define DIGITS_PER_GROUP 9
#define GROUP 1000000000U
#define LIMBS_PER_STEP 32 /* of work */

struct ways {
    uint32_t *limbs; /* by node of a layer */
    size_t width;
};

struct tally {
    const struct graph_network *network;
    bool (*pause)(void *data);
    void *data;
    struct ways above;
    struct ways below;
    char *digits;
};

static void add(uint32_t *sum, const uint32_t *number, size_t width)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < width || carry; i++, carry >>= LIMB_BITS) {
        carry += (uint64_t)sum[i] + (i < width ? number[i] : 0);
        sum[i] = (uint32_t)carry;
    }
}

static size_t trim(const uint32_t *number, size_t width)
{
    while (width > 0 && number[width - 1] == 0)
        width--;
    return width;
}

/* A layer has fewer edges than a limb can count, so the sums need one more. */
static void flow(struct graph_diagrams *diagrams, struct tally *tally, const struct graph_layer *layer)
{
    const struct graph_layer *next = layer + 1;
    size_t width = 0;
    for (size_t i = 0; i < layer->count; i++) {
        size_t needed = trim(tally->above.limbs + i * tally->above.width, tally->above.width);
        width = needed > width ? needed : width;
    }

    tally->below.width = width + 1;
    graph_diagrams_must(diagrams, GRAPH_NEW(diagrams->context, tally->below.limbs, next->count * tally->below.width));
    for (size_t i = 0; i < layer->count; i++) {
        uint32_t node = (uint32_t)layer->nodes[i];
        graph_diagrams_work(diagrams, 1 + width / LIMBS_PER_STEP);
        for (uint32_t edge = 0; edge < graph_edge_count(diagrams, node); edge++) {
            size_t child = graph_words_below(next->nodes, next->count, graph_edge_child(diagrams, node, edge));
            add(tally->below.limbs + child * tally->below.width, tally->above.limbs + i * tally->above.width, width);
        }
    }
    graph_free(tally->above.limbs);
    tally->above = tally->below;
}

/* It uses the number up. */
static char *spell(struct graph_diagrams *diagrams, uint32_t *number, size_t width)
{
    size_t room = (width + 1) * (DIGITS_PER_GROUP + 1);
    char *end = (char *)graph_diagrams_allocate(diagrams, room + 1, 1) + room;
    char *first = end;
    while (width > 0) {
        uint64_t rest = 0;
        for (size_t i = width; i-- > 0; rest %= GROUP) {
            rest = rest << LIMB_BITS | number[i];
            number[i] = (uint32_t)(rest / GROUP);
        }
        width = trim(number, width);
        for (int i = 0; i < DIGITS_PER_GROUP && (width || rest); i++, rest /= 10)
            *--first = (char)('0' + rest % 10);
        graph_diagrams_work(diagrams, width / LIMBS_PER_STEP);
    }
    return graph_copy_text(diagrams->context, first, (size_t)(end - first));
}

static void count(struct graph_diagrams *diagrams, void *data)
{
    struct tally *tally = data;
    struct graph_space space;
    graph_space_init(diagrams, tally->network, &space);
    const struct graph_layer *layers = graph_layers(diagrams, graph_space_reachable(&space));

    graph_diagrams_must(diagrams, GRAPH_NEW(diagrams->context, tally->above.limbs, 1));
    tally->above.width = tally->above.limbs[0] = 1;
    for (uint32_t level = 0; level < space.level_count; level++)
        flow(diagrams, tally, &layers[level]);
    tally->digits = spell(diagrams, tally->above.limbs, tally->above.width);
    graph_diagrams_must(diagrams, tally->digits ? GRAPH_OK : GRAPH_OUT_OF_MEMORY);
}

static bool pause_count(void *data)
{
    struct tally *tally = data;
    return tally->pause && tally->pause(tally->data);
}

enum graph_status graph_count_symbolically(struct graph_context *context, const struct graph_network *network,
                                           bool (*pause)(void *data), void *data, char **digits)
{
    struct tally tally = {.network = network, .pause = pause, .data = data};
    struct graph_diagram_job job = {
        .run = count, .pause = pause_count, .data = &tally, .levels = network->components.count};
    enum graph_status status = graph_diagrams_run(context, &job);
    if (tally.below.limbs != tally.above.limbs)
        graph_free(tally.below.limbs);
    graph_free(tally.above.limbs);
    if (job.finished)
        *digits = tally.digits;
    return status;
}
