/* From a winning path to a short run. Nothing is pruned here, since pruning adds steps that the verdict does not need.
 *
 * Searches of bounded depth look for a shorter lasso. Then the path is cut short by hops: a small breadth-first search
 * from one of its positions goes to the later one that saves most. The first hop is given the most work, so a small
 * product gets a shortest path. A cycle is cut short first, and then the way to any of its positions. */
#include "network/states.h"
#include "network/trace.h"
#include "search/hunt.h"

#include <assert.h>

#define FIRST_HOP (1U << 17)
#define OTHER_HOPS (1U << 20) /* together, but for their least */
#define LEAST_HOP 64
#define RETRY (1U << 15)
#define DEEPEST_RETRY 4096

/* Positions are keys here. On a cycle, the number of each is 1 once an accepting phase was passed, and otherwise 0. */
struct shortcut {
    struct graph_hunt *hunt;
    bool on_cycle;
    struct graph_states marks;   /* the positions of the old path */
    struct graph_numbers places; /* by mark: its last place on that path */
    size_t goal;                 /* every place from here on is as good as the last */
    bool wins;                   /* so is a win */

    struct graph_states seen;
    struct graph_words queue; /* as `seen`, but the number of each is that of its parent */
    struct graph_words moves;
};

struct hop {
    uint32_t entry;
    size_t place;
    int64_t saving;
};

static uint64_t key_after(const struct shortcut *shortcut, uint64_t before, const uint64_t *position)
{
    uint32_t phase = graph_phase_of(position);
    return graph_pair(phase, shortcut->on_cycle && (graph_pair_low(before) || graph_is_accepting(phase)));
}

static enum graph_status mark_path(struct shortcut *shortcut, struct graph_words *path)
{
    struct graph_context *context = shortcut->hunt->terrain->context;
    size_t size = shortcut->hunt->size;
    path->items[0] = graph_pair(graph_phase_of(path->items), 0);
    for (size_t place = 0; place * size < path->count; place++) {
        uint64_t *key = path->items + place * size;
        uint32_t mark = 0;
        if (place > 0)
            key[0] = key_after(shortcut, (key - size)[0], key);
        GRAPH_TRY(graph_states_intern(context, &shortcut->marks, key, &mark));
        GRAPH_TRY(GRAPH_RESERVE(context, shortcut->places, (size_t)mark + 1));
        shortcut->places.items[mark] = (uint32_t)place;
    }
    return GRAPH_OK;
}

static void consider(const struct shortcut *shortcut, struct hop *best, struct hop hop)
{
    hop.place = hop.place < shortcut->goal ? hop.place : shortcut->goal;
    hop.saving += (int64_t)hop.place;
    if (hop.saving > best->saving || (hop.saving == best->saving && hop.place > best->place))
        *best = hop;
}

static enum graph_status reach(struct shortcut *shortcut, uint64_t *key, uint32_t parent, int64_t depth,
                               struct hop *best)
{
    struct graph_context *context = shortcut->hunt->terrain->context;
    size_t size = shortcut->hunt->size;
    uint32_t entry = 0;
    GRAPH_TRY(graph_states_intern(context, &shortcut->seen, key, &entry));
    if (entry * size < shortcut->queue.count)
        return GRAPH_OK;

    uint32_t mark = graph_states_find(&shortcut->marks, key, graph_states_hash(&shortcut->marks, key));
    if (mark != GRAPH_NONE)
        consider(shortcut, best, (struct hop){entry, shortcut->places.items[mark], -depth});
    GRAPH_TRY(graph_words_append(context, &shortcut->queue, key, size));
    shortcut->queue.items[entry * size] = graph_pair(graph_phase_of(key), parent);
    return GRAPH_OK;
}

/* The start is always expanded, so the next position of the old path is always found. */
static enum graph_status find_hop(struct shortcut *shortcut, uint64_t *start, uint64_t work, struct hop *best)
{
    struct graph_hunt *hunt = shortcut->hunt;
    size_t size = hunt->size;
    graph_states_clear(&shortcut->seen);
    shortcut->queue.count = 0;
    hunt->limit = hunt->terrain->work + work;
    *best = (struct hop){.saving = INT64_MIN};
    GRAPH_TRY(reach(shortcut, start, 0, 0, best));

    int64_t depth = 0;
    for (uint32_t entry = 0, level_end = 1; entry < shortcut->seen.count && !graph_hunt_is_spent(hunt); entry++) {
        if (entry == level_end) {
            depth++;
            level_end = shortcut->seen.count;
        }
        if (best->place == shortcut->goal && (int64_t)shortcut->goal - depth <= best->saving)
            break;

        uint64_t before = graph_states_vector(&shortcut->seen, entry)[0];
        shortcut->moves.count = 0;
        GRAPH_TRY(graph_hunt_expand(hunt, shortcut->queue.items + entry * size, &shortcut->moves));
        if (hunt->menu.wins && shortcut->wins)
            consider(shortcut, best, (struct hop){entry, shortcut->goal, -depth});
        for (size_t i = 0; i < shortcut->moves.count; i += size + 1) {
            uint64_t *key = shortcut->moves.items + i + 1;
            key[0] = key_after(shortcut, before, key);
            GRAPH_TRY(reach(shortcut, key, entry, depth + 1, best));
        }
    }
    return GRAPH_OK;
}

static enum graph_status hop_along(struct shortcut *shortcut, struct graph_words *old, struct graph_path *way,
                                   struct graph_words *result)
{
    struct graph_hunt *hunt = shortcut->hunt;
    struct graph_context *context = hunt->terrain->context;
    size_t size = hunt->size;
    GRAPH_TRY(mark_path(shortcut, old));
    GRAPH_TRY(graph_words_append(context, result, old->items, size));

    for (struct hop hop = {0}; hop.place < shortcut->goal;) {
        size_t from = hop.place;
        uint64_t work = from == 0 ? FIRST_HOP : LEAST_HOP + OTHER_HOPS / shortcut->goal;
        GRAPH_TRY(find_hop(shortcut, old->items + from * size, work < FIRST_HOP ? work : FIRST_HOP, &hop));
        assert(hop.place > from);

        way->positions.count = 0;
        GRAPH_TRY(graph_prepend_way(hunt, shortcut->queue.items, hop.entry, way));
        GRAPH_TRY(graph_words_append(context, result, way->positions.items + size, way->positions.count - size));
    }
    return GRAPH_OK;
}

/* Appends to `result` a short way from the start of `old` to the goal. */
static enum graph_status shorten(struct shortcut shortcut, struct graph_words old, struct graph_words *result)
{
    struct graph_path way = {0};
    shortcut.marks.words = shortcut.seen.words = shortcut.hunt->size;
    enum graph_status status = hop_along(&shortcut, &old, &way, result);
    graph_free(way.positions.items);
    graph_states_release(&shortcut.marks);
    graph_states_release(&shortcut.seen);
    graph_free(shortcut.places.items);
    graph_free(shortcut.queue.items);
    graph_free(shortcut.moves.items);
    return status;
}

/* Gives the hunt's path a short cycle, and puts into `result` a short way to it, and that cycle from there. */
static enum graph_status shorten_lasso(struct graph_hunt *hunt, struct graph_words *cycle, struct graph_path *result)
{
    struct graph_context *context = hunt->terrain->context;
    struct graph_words *old = &hunt->path.positions;
    size_t size = hunt->size;
    size_t knot = hunt->path.cycle * size;
    struct graph_words round = {.items = old->items + knot, .count = old->count - knot};
    GRAPH_TRY(shorten((struct shortcut){.hunt = hunt, .on_cycle = true, .goal = round.count / size - 1}, round, cycle));

    old->count = knot;
    GRAPH_TRY(graph_words_append(context, old, cycle->items, cycle->count));
    GRAPH_TRY(shorten((struct shortcut){.hunt = hunt, .goal = hunt->path.cycle}, *old, &result->positions));

    size_t entry = 0;
    while (!graph_same_position(cycle->items + entry, result->positions.items + result->positions.count - size, size))
        entry += size;
    result->cyclic = true;
    result->cycle = result->positions.count / size - 1;
    GRAPH_TRY(
        graph_words_append(context, &result->positions, cycle->items + entry + size, cycle->count - entry - size));
    return graph_words_append(context, &result->positions, cycle->items + size, entry);
}

/* A path that a search of bounded depth finds takes the place of the hunt's. */
static enum graph_status retry(struct graph_hunt *hunt, struct graph_path *first)
{
    *first = hunt->path;
    hunt->path = (struct graph_path){0};
    hunt->won = false;
    size_t length = first->positions.count / hunt->size;
    for (size_t depth = 1; !hunt->won && depth + 1 < length && depth <= DEEPEST_RETRY; depth += depth / 2 + 1) {
        hunt->max_depth = depth;
        hunt->limit = hunt->terrain->work + RETRY;
        GRAPH_TRY(graph_hunt_forget(hunt));
        GRAPH_TRY(graph_hunt_depth(hunt, first->positions.items));
    }
    if (!hunt->won) {
        hunt->path = *first;
        *first = (struct graph_path){0};
    }
    return GRAPH_OK;
}

/* The number of a move from a position to the next; one that leans on no question if there is one. */
static enum graph_status find_move(struct graph_hunt *hunt, const uint64_t *position, uint32_t *number)
{
    struct graph_words *moves = &hunt->waiting;
    moves->count = 0;
    GRAPH_TRY(graph_hunt_expand(hunt, position, moves));
    *number = GRAPH_NONE;
    for (size_t i = 0; i < moves->count && *number & GRAPH_MOVE_LEANS; i += hunt->size + 1)
        if (graph_same_position(moves->items + i + 1, position + hunt->size, hunt->size))
            *number = graph_pair_low(moves->items[i + 1]);
    return GRAPH_OK;
}

static bool has_period(const struct graph_trace *run, size_t period)
{
    if ((run->steps.count - run->cycle) % period != 0)
        return false;
    for (size_t step = run->cycle + period; step < run->steps.count; step++)
        if (!graph_trace_same_step(run, step, step - period))
            return false;
    return true;
}

/* The network may be in its cycle before the observer is, and go round it several times for each of its turns. */
static void tighten_lasso(struct graph_trace *run)
{
    size_t period = 1;
    while (!has_period(run, period))
        period++;

    run->steps.count = run->cycle + period;
    struct graph_trace_step last = run->steps.items[run->steps.count - 1];
    run->moves.count = last.first + last.count;
    graph_trace_roll_back(run);
}

static enum graph_status write_steps(struct graph_hunt *hunt, const struct graph_path *path, struct graph_trace *run,
                                     bool *partial)
{
    struct graph_terrain *terrain = hunt->terrain;
    const uint64_t *last = path->positions.items + path->positions.count - hunt->size;
    for (const uint64_t *position = path->positions.items; position < last; position += hunt->size) {
        uint32_t number = 0;
        GRAPH_TRY(find_move(hunt, position, &number));
        assert(number != GRAPH_NONE);
        *partial = number & GRAPH_MOVE_LEANS;
        run->ending = !*partial && number & GRAPH_MOVE_IDLES ? GRAPH_ENDS_STUCK : GRAPH_ENDS_OPEN;
        if (*partial || run->ending == GRAPH_ENDS_STUCK)
            return GRAPH_OK;

        const uint64_t *step = hunt->steps.items + number / GRAPH_MOVE_STEP * hunt->size;
        GRAPH_TRY(graph_trace_add_successor(terrain->context, run, &terrain->stepper, position + 1, step));
    }
    if (path->cyclic) {
        run->ending = GRAPH_ENDS_IN_CYCLE;
        run->cycle = path->cycle;
        tighten_lasso(run);
        return GRAPH_OK;
    }

    GRAPH_TRY(graph_hunt_expand(hunt, last, &hunt->waiting));
    *partial = hunt->menu.leans;
    if (hunt->steps.count == 0 && !graph_phase_is(&terrain->observer, graph_phase_of(last), TRAIT_SETTLED))
        run->ending = GRAPH_ENDS_STUCK;
    return GRAPH_OK;
}

enum graph_status graph_hunt_write_run(struct graph_hunt *hunt, struct graph_trace *run, bool *partial)
{
    struct graph_path first = {0};
    struct graph_path path = {0};
    struct graph_words cycle = {0};
    hunt->terrain->prunes = false;
    hunt->terrain->frozen = true;
    hunt->dive = NULL;
    enum graph_status status = hunt->path.cyclic ? retry(hunt, &first) : GRAPH_OK;
    graph_colours_release(&hunt->colours);

    struct shortcut whole = {.hunt = hunt, .goal = hunt->path.positions.count / hunt->size - 1, .wins = true};
    if (status == GRAPH_OK)
        status = hunt->path.cyclic ? shorten_lasso(hunt, &cycle, &path)
                                   : shorten(whole, hunt->path.positions, &path.positions);
    if (status == GRAPH_OK)
        status = write_steps(hunt, &path, run, partial);
    graph_free(first.positions.items);
    graph_free(path.positions.items);
    graph_free(cycle.items);
    return status;
}
