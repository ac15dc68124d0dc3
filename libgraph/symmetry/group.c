/* Each level starts from the smallest cell of components that share a colour, so that an outer structure comes before
 * what it holds. Its members are then pinned. Cells of labels come last: they stand for symmetric data. */
#include "symmetry/group.h"

#include "symmetry/colours.h"

/* Past these, the levels so far are the group. */
#define MOST_WORK ((uint64_t)1 << 26)
#define DATA_WORK ((uint64_t)1 << 17) /* for labels, on top of as much as the components took */

#define SETUP_ROUNDS 8 /* what numbering the points costs */

struct finder {
    struct graph_painter painter;
    struct graph_group *group;
    struct graph_numbers cell;
    uint32_t *sizes;   /* by anchor */
    uint32_t *members; /* by anchor: its index in the group's members, plus one */
    uint32_t *image;   /* room for the next symmetry */
};

/* The least point of the smallest cell with several of the points from `first` to `end`, or GRAPH_NONE. */
static uint32_t smallest_cell(struct finder *finder, uint32_t first, uint32_t end)
{
    memset(finder->sizes, 0, end * sizeof *finder->sizes);
    for (uint32_t point = first; point < end; point++)
        finder->sizes[finder->painter.cells[point]]++;

    uint32_t best = GRAPH_NONE;
    for (uint32_t point = first; point < end; point++)
        if (finder->sizes[point] > 1 && (best == GRAPH_NONE || finder->sizes[point] < finder->sizes[best]))
            best = point;
    return best;
}

/* Takes `finder->image` for the symmetry of a new member. */
static enum graph_status add_member(struct finder *finder, uint32_t point)
{
    struct graph_group *group = finder->group;
    GRAPH_TRY(GRAPH_PUSH(finder->painter.context, group->members, (struct graph_member){point, finder->image}));
    finder->members[point] = (uint32_t)group->members.count;
    finder->painter.work += finder->painter.round_work;
    return GRAPH_NEW(finder->painter.context, finder->image, group->points.count);
}

/* The colours see to this, unless hashes collide. */
static bool fixes_families(const struct graph_group *group, const uint32_t *image)
{
    for (size_t index = 0; index < group->levels.count; index++) {
        const struct graph_level *level = &group->levels.items[index];
        for (size_t i = level->first; level->family && i < level->first + level->count; i++)
            if (image[group->members.items[i].point] != group->members.items[i].point)
                return false;
    }
    return true;
}

static enum graph_status try_swap(struct finder *finder, uint32_t point, bool *found)
{
    const struct graph_numbers *cell = &finder->cell;
    GRAPH_TRY(
        graph_painter_match(&finder->painter, (struct graph_wish){point, cell->items[0], true}, finder->image, found));
    for (size_t i = 0; *found && i < cell->count; i++) {
        uint32_t other = cell->items[i];
        *found = finder->image[other] == (i == 0 ? point : other == point ? cell->items[0] : other);
    }
    *found = *found && fixes_families(finder->group, finder->image);
    return *found ? add_member(finder, point) : GRAPH_OK;
}

/* Adds the points that `turn` takes to a member, and so on, with the products for their symmetries. */
static enum graph_status add_powers(struct finder *finder, const uint32_t *turn)
{
    struct graph_group *group = finder->group;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < finder->cell.count && finder->painter.work <= finder->painter.limit; i++) {
            uint32_t point = finder->cell.items[i];
            uint32_t next = finder->members[turn[point]];
            if (finder->members[point] || !next)
                continue;

            const uint32_t *rest = group->members.items[next - 1].image;
            for (uint32_t other = 0; other < group->points.count; other++)
                finder->image[other] = rest ? rest[turn[other]] : turn[other];
            GRAPH_TRY(add_member(finder, point));
            grew = true;
        }
    }
    return GRAPH_OK;
}

static enum graph_status try_turn(struct finder *finder, uint32_t point)
{
    bool found = false;
    uint32_t *turn = finder->image;
    GRAPH_TRY(
        graph_painter_match(&finder->painter, (struct graph_wish){point, finder->cell.items[0], false}, turn, &found));
    if (!found || turn[point] != finder->cell.items[0])
        return GRAPH_OK;
    GRAPH_TRY(add_member(finder, point));
    return add_powers(finder, turn);
}

/* The first symmetry that is found settles whether the level is a family. */
static enum graph_status find_level(struct finder *finder)
{
    struct graph_group *group = finder->group;
    struct graph_painter *painter = &finder->painter;
    struct graph_level level = {.first = group->members.count};
    GRAPH_TRY(GRAPH_PUSH(painter->context, group->members, (struct graph_member){finder->cell.items[0], NULL}));
    finder->members[finder->cell.items[0]] = (uint32_t)group->members.count;

    for (size_t i = 1; i < finder->cell.count && painter->work <= painter->limit; i++) {
        uint32_t point = finder->cell.items[i];
        bool swapped = false;
        if (level.family || group->members.count == level.first + 1)
            GRAPH_TRY(try_swap(finder, point, &swapped));
        level.family |= swapped;
        if (!level.family && !finder->members[point])
            GRAPH_TRY(try_turn(finder, point));
    }

    level.count = group->members.count - level.first;
    for (size_t i = 0; i < level.count; i++) {
        uint32_t point = group->members.items[level.first + i].point;
        finder->members[point] = 0;
        if (i == 0 || level.family)
            graph_painter_pin(painter, point);
    }
    if (level.count > 1)
        return GRAPH_PUSH(painter->context, group->levels, level);
    group->members.count--;
    return GRAPH_OK;
}

static enum graph_status find_levels(struct finder *finder, uint32_t first, uint32_t end)
{
    struct graph_painter *painter = &finder->painter;
    while (painter->work <= painter->limit) {
        GRAPH_TRY(graph_painter_settle(painter));
        uint32_t least = smallest_cell(finder, first, end);
        if (least == GRAPH_NONE)
            break;

        finder->cell.count = 0;
        for (uint32_t point = least; point < end; point++)
            if (painter->cells[point] == least)
                GRAPH_TRY(GRAPH_PUSH(painter->context, finder->cell, point));
        GRAPH_TRY(find_level(finder));
    }
    return GRAPH_OK;
}

static enum graph_status find(struct finder *finder)
{
    struct graph_painter *painter = &finder->painter;
    const struct graph_points *points = painter->points;
    GRAPH_TRY(graph_painter_init(painter));
    GRAPH_TRY(GRAPH_NEW(painter->context, finder->sizes, points->anchors));
    GRAPH_TRY(GRAPH_NEW(painter->context, finder->members, points->anchors));
    GRAPH_TRY(GRAPH_NEW(painter->context, finder->image, points->count));
    GRAPH_TRY(find_levels(finder, 0, points->components));

    if (painter->limit > 2 * painter->work + DATA_WORK)
        painter->limit = 2 * painter->work + DATA_WORK;
    return find_levels(finder, points->components, points->anchors);
}

enum graph_status graph_group_find(struct graph_context *context, const struct graph_network *network, uint64_t budget,
                                   struct graph_group *group)
{
    uint64_t setup = SETUP_ROUNDS * graph_round_work(graph_points_size(network));
    *group = (struct graph_group){.work = setup > MOST_WORK ? 0 : setup};
    if (setup > budget || setup > MOST_WORK)
        return GRAPH_OK;

    GRAPH_TRY(graph_points_init(context, network, &group->points));
    struct finder finder = {
        .painter = {context, &group->points, budget < MOST_WORK ? budget : MOST_WORK, .work = setup},
        .group = group,
    };
    enum graph_status status = find(&finder);
    if (finder.painter.work > budget || group->levels.count == 0)
        graph_group_release(group);
    group->work = finder.painter.work;

    graph_painter_release(&finder.painter);
    graph_free(finder.cell.items);
    graph_free(finder.sizes);
    graph_free(finder.members);
    graph_free(finder.image);
    return status;
}

void graph_group_release(struct graph_group *group)
{
    for (size_t i = 0; i < group->members.count; i++)
        graph_free(group->members.items[i].image);
    graph_free(group->members.items);
    graph_free(group->levels.items);
    graph_points_release(&group->points);
    *group = (struct graph_group){0};
}
