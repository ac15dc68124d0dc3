/* Stage after stage, each member gets a signature of its part in the state, which includes what other components
 * remember of it. A family is sorted by signature, and a ring is turned so that the least comes first.
 *
 * The role of a point for the first member is its orbit under the symmetries that are still to be chosen and fix that
 * member. For another member it is the role of its image. A signature sums a hash of the roles of the state's points.
 * Most points have one role for nearly all members, which is taken off, so that only a few mentions are left. */
#include "symmetry/canon.h"

#include "base/bits.h"

#define WEIGHT_BITS 30

/* The image of a point under the symmetry that exchanges two members of a level, of which `early` comes first. */
static uint32_t exchanged(const struct graph_member *early, const struct graph_member *late, uint32_t point)
{
    return early->image ? early->image[late->image[early->image[point]]] : late->image[point];
}

/* A bijection that keeps the letters of the `named` labels keeps those of the others too. */
static bool keeps_letters(const struct graph_group *group, const uint32_t *letters, const struct graph_numbers *named,
                          size_t early, size_t late)
{
    uint32_t base = group->points.components;
    for (size_t i = 0; i < named->count; i++) {
        uint32_t image = exchanged(&group->members.items[early], &group->members.items[late], base + named->items[i]);
        if (letters[image - base] != letters[named->items[i]])
            return false;
    }
    return true;
}

static bool moves_a_state(const struct graph_group *group, size_t early, size_t late)
{
    for (uint32_t point = group->points.anchors; point < group->points.locals; point++)
        if (exchanged(&group->members.items[early], &group->members.items[late], point) != point)
            return true;
    return false;
}

/* The order with one more member in the class of the first of `count` members. */
static double grow_order(double order, const uint32_t *selection, size_t count, bool family)
{
    double before = 0;
    for (size_t i = 0; i < count; i++)
        before += selection[i] == selection[0];
    return order * (before + 1) / (family ? 1 : before);
}

enum graph_status graph_canon_select(struct graph_context *context, const struct graph_group *group,
                                     const uint32_t *letters, uint32_t *selection, double *order)
{
    struct graph_numbers named = {0};
    uint32_t label_count = group->points.anchors - group->points.components;
    GRAPH_TRY(GRAPH_RESERVE(context, named, label_count));
    for (uint32_t label = 0; label < label_count; label++)
        if (letters[label] != letters[GRAPH_TAU])
            named.items[named.count++] = label;

    *order = 1;
    for (size_t i = 0; i < group->levels.count; i++) {
        const struct graph_level *level = &group->levels.items[i];
        for (size_t late = level->first; late < level->first + level->count; late++) {
            size_t early = level->first;
            while (early < late && (selection[early] != early || !keeps_letters(group, letters, &named, early, late)))
                early = level->family ? early + 1 : late;

            bool useful = early < late && (group->members.items[late].point < group->points.components ||
                                           moves_a_state(group, early, late));
            selection[late] = (uint32_t)(useful ? early : late);
            if (useful)
                *order = grow_order(*order, selection + early, late - early, level->family);
        }
    }
    graph_free(named.items);
    return GRAPH_OK;
}

/* Lists what the image of a turn moves. */
static enum graph_status describe_turn(struct graph_context *context, const struct graph_points *points,
                                       struct graph_turn *turn)
{
    for (uint32_t point = 0; point < points->count; point++)
        if (turn->image[point] != point)
            GRAPH_TRY(GRAPH_PUSH(context, turn->moved, point));

    for (uint32_t component = 0; component < points->components; component++) {
        const struct graph_place *place = &points->places[component];
        bool moves = false;
        for (uint32_t point = place->states; !moves && point < place->states + place->lts->state_count; point++)
            moves = turn->image[point] != point;
        if (moves)
            GRAPH_TRY(GRAPH_PUSH(context, turn->components, component));
    }
    return graph_poll(context, NULL, 0);
}

/* Every turn is a product of the exchanges with the `leader`, which were seen to keep the letters. */
static enum graph_status make_turns(struct graph_context *context, const struct graph_group *group,
                                    const uint32_t *selection, size_t leader, struct graph_stage *stage)
{
    const struct graph_member *members = group->members.items;
    GRAPH_TRY(GRAPH_NEW(context, stage->turns, stage->members.count - 1));
    struct graph_turn *turn = stage->turns;
    for (size_t late = leader + 1, previous = leader; turn < stage->turns + stage->members.count - 1; late++) {
        if (selection[late] != leader)
            continue;

        GRAPH_TRY(GRAPH_NEW(context, turn->image, group->points.count));
        bool direct = !stage->family || previous == leader;
        for (uint32_t point = 0; point < group->points.count; point++) {
            uint32_t image = direct ? point : exchanged(&members[leader], &members[previous], point);
            image = exchanged(&members[leader], &members[late], image);
            turn->image[point] = direct ? image : exchanged(&members[leader], &members[previous], image);
        }
        GRAPH_TRY(describe_turn(context, &group->points, turn++));
        previous = late;
    }
    return GRAPH_OK;
}

static enum graph_status add_stages(struct graph_context *context, const struct graph_group *group,
                                    const uint32_t *selection, const struct graph_level *level,
                                    struct graph_canon *canon)
{
    size_t end = level->first + level->count;
    for (size_t leader = level->first; leader < end; leader++) {
        size_t count = 0;
        for (size_t member = leader; selection[leader] == leader && member < end; member++)
            count += selection[member] == leader;
        if (count < 2)
            continue;

        GRAPH_TRY(GRAPH_PUSH(context, canon->stages, (struct graph_stage){.family = level->family}));
        struct graph_stage *stage = &canon->stages.items[canon->stages.count - 1];
        for (size_t member = leader; member < end; member++)
            if (selection[member] == leader)
                GRAPH_TRY(GRAPH_PUSH(context, stage->members, group->members.items[member].point));
        GRAPH_TRY(make_turns(context, group, selection, leader, stage));
    }
    return GRAPH_OK;
}

static uint32_t root_of(uint32_t *parents, uint32_t point)
{
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

/* Joins the orbits of states under the turns from `first` on. */
static void join_orbits(const struct graph_points *points, const struct graph_stage *stage, size_t first,
                        uint32_t *parents)
{
    for (const struct graph_turn *turn = stage->turns + first; turn < stage->turns + stage->members.count - 1; turn++) {
        for (size_t i = 0; i < turn->moved.count && turn->moved.items[i] < points->locals; i++) {
            uint32_t root = root_of(parents, turn->moved.items[i]);
            parents[root] = root_of(parents, turn->image[turn->moved.items[i]]);
        }
    }
}

/* The weight that most members have for the point, if there is one (Boyer and Moore's vote). */
static int32_t usual_weight(const int32_t *weights, size_t count)
{
    int32_t usual = 0;
    size_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        usual = lead == 0 ? weights[i] : usual;
        lead = weights[i] == usual ? lead + 1 : lead - 1;
    }
    return usual;
}

/* `weights` has room for each state point and member. */
static enum graph_status list_mentions(struct graph_context *context, const struct graph_points *points,
                                       uint32_t *parents, int32_t *weights, struct graph_stage *stage)
{
    size_t count = stage->members.count;
    for (uint32_t point = points->anchors; point < points->locals; point++)
        weights[point * count] = (int32_t)(graph_mix(root_of(parents, point)) >> (64 - WEIGHT_BITS));
    for (size_t member = 1; member < count; member++)
        for (uint32_t point = points->anchors; point < points->locals; point++)
            weights[point * count + member] =
                weights[stage->turns[member - 1].image[point] * count + (stage->family ? member - 1 : 0)];

    GRAPH_TRY(GRAPH_NEW(context, stage->starts, (size_t)points->locals + 1));
    for (uint32_t point = points->anchors; point < points->locals; point++) {
        int32_t *row = weights + point * count;
        int32_t usual = usual_weight(row, count);
        stage->starts[point + 1] = stage->starts[point];
        for (size_t member = 0; member < count; member++) {
            row[member] -= usual;
            stage->starts[point + 1] += row[member] != 0;
        }
    }

    GRAPH_TRY(GRAPH_NEW(context, stage->mentions, stage->starts[points->locals]));
    struct graph_mention *next = stage->mentions;
    for (size_t i = points->anchors * count; i < points->locals * count; i++)
        if (weights[i] != 0)
            *next++ = (struct graph_mention){(uint32_t)(i % count), weights[i]};
    return GRAPH_OK;
}

/* From the last stage to the first, so that `parents` holds the orbits under all that come later. */
static enum graph_status weigh_stages(struct graph_context *context, struct graph_canon *canon, uint32_t *parents)
{
    const struct graph_points *points = canon->points;
    for (uint32_t point = 0; point < points->locals; point++)
        parents[point] = point;

    for (size_t i = canon->stages.count; i-- > 0;) {
        struct graph_stage *stage = &canon->stages.items[i];
        if (stage->family)
            join_orbits(points, stage, 1, parents);

        int32_t *weights = NULL;
        GRAPH_TRY(GRAPH_NEW(context, weights, points->locals * stage->members.count));
        enum graph_status status = list_mentions(context, points, parents, weights, stage);
        graph_free(weights);
        GRAPH_TRY(status);
        join_orbits(points, stage, 0, parents);
    }
    return GRAPH_OK;
}

enum graph_status graph_canon_init(struct graph_context *context, const struct graph_group *group,
                                   const uint32_t *selection, struct graph_canon *canon)
{
    *canon = (struct graph_canon){.points = &group->points};
    for (size_t i = 0; i < group->levels.count; i++)
        GRAPH_TRY(add_stages(context, group, selection, &group->levels.items[i], canon));

    uint32_t *parents = NULL;
    GRAPH_TRY(GRAPH_NEW(context, parents, group->points.locals));
    enum graph_status status = weigh_stages(context, canon, parents);
    graph_free(parents);
    return status;
}

void graph_canon_release(struct graph_canon *canon)
{
    for (size_t i = 0; i < canon->stages.count; i++) {
        struct graph_stage *stage = &canon->stages.items[i];
        for (size_t j = 0; stage->turns && j + 1 < stage->members.count; j++) {
            graph_free(stage->turns[j].image);
            graph_free(stage->turns[j].moved.items);
            graph_free(stage->turns[j].components.items);
        }
        graph_free(stage->turns);
        graph_free(stage->members.items);
        graph_free(stage->starts);
        graph_free(stage->mentions);
    }
    graph_free(canon->stages.items);
    *canon = (struct graph_canon){0};
}

static inline void apply(const struct graph_turn *turn, struct graph_canon_room *room, uint32_t *state)
{
    const uint32_t *image = turn->image;
    const uint32_t *components = turn->components.items;
    uint32_t *scratch = room->scratch;
    for (size_t i = 0; i < turn->components.count; i++)
        scratch[i] = image[state[components[i]]];
    for (size_t i = 0; i < turn->components.count; i++)
        state[image[components[i]]] = scratch[i];
    if (!room->back)
        return;

    for (size_t i = 0; i < turn->moved.count; i++)
        scratch[i] = room->back[turn->moved.items[i]];
    for (size_t i = 0; i < turn->moved.count; i++)
        room->back[image[turn->moved.items[i]]] = scratch[i];
}

/* By insertion, since a step from a sorted state displaces few members. */
static void sort_family(const struct graph_stage *stage, struct graph_canon_room *room, uint32_t *state)
{
    int64_t *signatures = room->signatures;
    for (size_t next = 1; next < stage->members.count; next++) {
        int64_t signature = signatures[next];
        size_t place = next;
        for (; place > 0 && signatures[place - 1] > signature; place--) {
            signatures[place] = signatures[place - 1];
            apply(&stage->turns[place - 1], room, state);
        }
        signatures[place] = signature;
    }
}

static void turn_ring(const struct graph_stage *stage, struct graph_canon_room *room, uint32_t *state)
{
    size_t least = 0;
    for (size_t member = 1; member < stage->members.count; member++)
        least = room->signatures[member] < room->signatures[least] ? member : least;
    if (least > 0)
        apply(&stage->turns[least - 1], room, state);
}

void graph_canonicalize(const struct graph_canon *canon, struct graph_canon_room *room, uint32_t *state)
{
    for (size_t i = 0; i < canon->stages.count; i++) {
        const struct graph_stage *stage = &canon->stages.items[i];
        int64_t *signatures = memset(room->signatures, 0, stage->members.count * sizeof *signatures);
        for (uint32_t component = 0; component < canon->points->components; component++) {
            const uint32_t *start = &stage->starts[state[component]];
            for (uint32_t j = start[0]; j < start[1]; j++)
                signatures[stage->mentions[j].member] += stage->mentions[j].weight;
        }
        (stage->family ? sort_family : turn_ring)(stage, room, state);
    }
}

static bool fixes(const struct graph_turn *turn, const uint32_t *state)
{
    for (size_t i = 0; i < turn->components.count; i++) {
        uint32_t component = turn->components.items[i];
        if (state[turn->image[component]] != turn->image[state[component]])
            return false;
    }
    return true;
}

void graph_find_twins(const struct graph_canon *canon, const uint32_t *state, uint32_t *twins)
{
    memset(twins, 0xff, canon->points->components * sizeof *twins);
    for (size_t i = 0; i < canon->stages.count; i++) {
        const struct graph_stage *stage = &canon->stages.items[i];
        const uint32_t *members = stage->members.items;
        if (!stage->family || members[0] >= canon->points->components)
            continue;
        for (size_t member = 1; member < stage->members.count; member++)
            if (fixes(&stage->turns[member - 1], state))
                twins[members[member]] = members[member - 1];
    }
}
