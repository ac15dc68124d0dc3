/* Colour refinement: in each round, a point's colour becomes a hash of the transitions and rules that it is in.
 *
 * To take one point to another, two copies of the colours mark one each and are refined alike. Points that have the
 * same colour in both are guessed to stay, and the others are paired by colour. If that is no symmetry, one more pair
 * is marked. There is no backtracking, and a collision of hashes can only lose a symmetry, as each is verified. */
#include "symmetry/colours.h"

#include "base/bits.h"
#include "base/sort.h"

#define VISITS_PER_UNIT 16 /* a visit here is that much cheaper than one in a search */
#define CHECK_ROUNDS 4     /* what a guess and its verification cost */
#define MOST_GUESSES 64

enum first_colour {
    COMPONENT,
    RESULT,
    HIDDEN_RESULT,
    STATE,
    INITIAL_STATE,
    LABEL,
    INTERNAL_LABEL,
};

uint64_t graph_round_work(uint64_t size)
{
    return 1 + size / VISITS_PER_UNIT;
}

static uint64_t marked(uint64_t colour, uint32_t mark)
{
    return graph_mix(colour + graph_mix(~(uint64_t)mark));
}

void graph_painter_pin(struct graph_painter *painter, uint32_t point)
{
    painter->colours[point] = marked(painter->colours[point], point);
}

/* A label that no rule gives is pinned, since nothing is gained by moving it. */
static void paint_kinds(struct graph_painter *painter)
{
    const struct graph_points *points = painter->points;
    uint64_t *colours = painter->colours;
    for (uint32_t point = 0; point < points->count; point++)
        colours[point] = graph_mix(point < points->components ? COMPONENT : point < points->locals ? STATE : LABEL);
    for (uint32_t point = points->components; point < points->anchors; point++)
        graph_painter_pin(painter, point);
    for (size_t i = 0; i < points->network->rules.count; i++)
        colours[points->components + points->network->rules.items[i].result] = graph_mix(RESULT);
    colours[points->components + GRAPH_TAU] = graph_mix(HIDDEN_RESULT);

    for (const struct graph_place *place = points->places; place < points->places + points->components; place++) {
        colours[place->states + place->lts->initial] = graph_mix(INITIAL_STATE);
        colours[place->labels + GRAPH_TAU] = graph_mix(INTERNAL_LABEL);
    }
}

enum graph_status graph_painter_init(struct graph_painter *painter)
{
    struct graph_context *context = painter->context;
    uint32_t count = painter->points->count;
    painter->round_work = graph_round_work(graph_points_size(painter->points->network));
    painter->slot_count = (size_t)2 << graph_bit_width(count);
    GRAPH_TRY(GRAPH_NEW(context, painter->colours, count));
    GRAPH_TRY(GRAPH_NEW(context, painter->cells, count));
    GRAPH_TRY(GRAPH_NEW(context, painter->sums, count));
    GRAPH_TRY(GRAPH_NEW(context, painter->slots, painter->slot_count));
    for (unsigned side = 0; side < 2; side++) {
        GRAPH_TRY(GRAPH_NEW(context, painter->sides[side], count));
        GRAPH_TRY(GRAPH_NEW(context, painter->moved[side], count));
    }
    paint_kinds(painter);
    return GRAPH_OK;
}

void graph_painter_release(struct graph_painter *painter)
{
    GRAPH_FREE_ALL(painter->colours, painter->cells, painter->sums, painter->slots, painter->sides[0],
                   painter->sides[1], painter->moved[0], painter->moved[1]);
}

/* Odd factors tell the roles in a transition or a rule apart. */
static void sum_component(const struct graph_points *points, uint32_t component, const uint64_t *colours,
                          uint64_t *sums)
{
    const struct graph_place *place = &points->places[component];
    const struct graph_lts *lts = place->lts;
    for (uint32_t label = place->labels; label < place->labels + lts->label_count; label++) {
        sums[label] += colours[component];
        sums[component] += colours[label];
    }

    for (uint32_t state = 0, source = place->states; state < lts->state_count; state++, source++) {
        sums[source] += colours[component];
        sums[component] += colours[source];
        for (uint32_t i = lts->offsets[state]; i < lts->offsets[state + 1]; i++) {
            uint32_t label = place->labels + graph_lts_label(lts, i);
            uint32_t target = place->states + lts->targets[i];
            uint64_t hash = graph_mix(colours[source] + 3 * colours[label] + 5 * colours[target]);
            sums[source] += hash;
            sums[label] += hash;
            sums[target] += 0x9e3779b97f4a7c15U * hash;
        }
    }
}

static enum graph_status refine_once(struct graph_painter *painter, uint64_t *colours)
{
    const struct graph_points *points = painter->points;
    uint64_t *sums = memset(painter->sums, 0, points->count * sizeof *sums);
    for (uint32_t component = 0; component < points->components; component++)
        sum_component(points, component, colours, sums);

    for (uint32_t rule = 0; rule < graph_interner_count(&points->rules); rule++) {
        const uint64_t *members = graph_interner_key(&points->rules, rule);
        size_t count = graph_interner_size(&points->rules, rule) / sizeof *members;
        uint64_t hash = 0;
        for (size_t i = 0; i < count; i++)
            hash += colours[members[i]];
        hash = graph_mix(hash);
        for (size_t i = 0; i < count; i++)
            sums[members[i]] += hash;
    }

    for (uint32_t point = 0; point < points->count; point++)
        colours[point] = graph_mix(0xd1342543de82ef95U * colours[point] + sums[point]);
    painter->work += painter->round_work;
    return graph_poll(painter->context, NULL, 0);
}

/* Fills in the cells of the points below `end`, and returns how many there are. */
static uint32_t count_cells(struct graph_painter *painter, const uint64_t *colours, uint32_t end)
{
    size_t mask = ((size_t)2 << graph_bit_width(end)) - 1;
    uint32_t *slots = memset(painter->slots, 0xff, (mask + 1) * sizeof *slots);
    uint32_t count = 0;
    for (uint32_t point = 0; point < end; point++) {
        size_t index = colours[point] & mask;
        while (slots[index] != GRAPH_NONE && colours[slots[index]] != colours[point])
            index = (index + 1) & mask;
        if (slots[index] == GRAPH_NONE) {
            slots[index] = point;
            count++;
        }
        painter->cells[point] = slots[index];
    }
    return count;
}

enum graph_status graph_painter_settle(struct graph_painter *painter)
{
    const struct graph_points *points = painter->points;
    for (uint32_t before = 0; count_cells(painter, painter->colours, points->anchors) < points->anchors;) {
        uint32_t now = count_cells(painter, painter->colours, points->count);
        if (now <= before || painter->work > painter->limit)
            break;
        before = now;
        GRAPH_TRY(refine_once(painter, painter->colours));
    }
    return GRAPH_OK;
}

/* Leaves the cells of the first side. */
static enum graph_status refine_sides(struct graph_painter *painter)
{
    for (uint32_t before = 0;;) {
        uint32_t now = count_cells(painter, painter->sides[0], painter->points->count);
        if (now <= before || painter->work > painter->limit)
            return GRAPH_OK;
        before = now;
        GRAPH_TRY(refine_once(painter, painter->sides[0]));
        GRAPH_TRY(refine_once(painter, painter->sides[1]));
    }
}

/* Returns false if the sides have different colours, so that nothing maps one to the other. */
static bool guess(struct graph_painter *painter, uint32_t *image)
{
    uint64_t mask = ((uint64_t)1 << graph_bit_width(painter->points->count)) - 1;
    size_t count = 0;
    for (uint32_t point = 0; point < painter->points->count; point++) {
        image[point] = point;
        for (unsigned side = 0; side < 2; side++)
            painter->moved[side][count] = (painter->sides[side][point] & ~mask) | point;
        count += painter->sides[0][point] != painter->sides[1][point];
    }

    graph_sort(painter->moved[0], count);
    graph_sort(painter->moved[1], count);
    for (size_t i = 0; i < count; i++) {
        if ((painter->moved[0][i] ^ painter->moved[1][i]) & ~mask)
            return false;
        image[painter->moved[0][i] & mask] = (uint32_t)(painter->moved[1][i] & mask);
    }
    return true;
}

static void mark_pair(struct graph_painter *painter, uint32_t from, uint32_t onto)
{
    painter->sides[0][from] = marked(painter->sides[0][from], from);
    painter->sides[1][onto] = marked(painter->sides[1][onto], from);
}

static void hold_unmoved(struct graph_painter *painter, const uint32_t *image)
{
    for (uint32_t point = 0; point < painter->points->count; point++)
        if (image[point] == point)
            mark_pair(painter, point, point);
}

/* Commits to the guess for one point that shares its colour. Returns false if there is none. */
static bool commit_one(struct graph_painter *painter, const uint32_t *image)
{
    for (uint32_t point = 0; point < painter->points->count; point++) {
        uint32_t first = painter->cells[point];
        uint32_t chosen = image[first] != first ? first : point;
        if (first != point && image[chosen] != chosen) {
            mark_pair(painter, chosen, image[chosen]);
            return true;
        }
    }
    return false;
}

enum graph_status graph_painter_match(struct graph_painter *painter, struct graph_wish wish, uint32_t *image,
                                      bool *found)
{
    for (unsigned side = 0; side < 2; side++)
        memcpy(painter->sides[side], painter->colours, painter->points->count * sizeof *painter->colours);
    mark_pair(painter, wish.from, wish.onto);
    if (wish.swaps)
        mark_pair(painter, wish.onto, wish.from);

    *found = false;
    for (unsigned guesses = 0; guesses < MOST_GUESSES; guesses++) {
        GRAPH_TRY(refine_sides(painter));
        painter->work += CHECK_ROUNDS * painter->round_work;
        if (painter->work > painter->limit || !guess(painter, image))
            break;

        GRAPH_TRY(graph_is_symmetry(painter->context, painter->points, image, found));
        if (*found)
            break;
        if (wish.swaps && guesses == 0)
            hold_unmoved(painter, image);
        else if (!commit_one(painter, image))
            break;
    }
    return GRAPH_OK;
}
