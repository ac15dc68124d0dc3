/* The breadth-first search expands a batch of positions before it looks up their moves, which are prefetched by then.
 * Once its queue is long it drops the part that is past, and with it the way back. */
#include "search/hunt.h"

#define BATCH_WORDS 384

struct sweep {
    struct graph_hunt *hunt;
    bool cycles;
    struct graph_words queue; /* the number of each position is that of its parent */
    size_t head;              /* in words */
    bool dropped;
    struct graph_words moves;
};

enum graph_status graph_prepend_way(const struct graph_hunt *hunt, const uint64_t *queue, uint32_t last,
                                    struct graph_path *path)
{
    size_t size = hunt->size;
    size_t length = 1;
    for (size_t entry = last; entry != 0; entry = graph_pair_low(queue[entry * size]))
        length++;

    struct graph_words *positions = &path->positions;
    GRAPH_TRY(GRAPH_RESERVE(hunt->terrain->context, *positions, positions->count + length * size));
    memmove(positions->items + length * size, positions->items, positions->count * sizeof *queue);
    positions->count += length * size;
    path->cycle += length;
    for (size_t entry = last; length-- > 0; entry = graph_pair_low(queue[entry * size]))
        memcpy(positions->items + length * size, queue + entry * size, size * sizeof *queue);
    return GRAPH_OK;
}

static enum graph_status win(struct sweep *sweep, uint32_t entry)
{
    struct graph_hunt *hunt = sweep->hunt;
    hunt->won = true;
    if (!sweep->dropped)
        return graph_prepend_way(hunt, sweep->queue.items, entry, &hunt->path);
    hunt->path.positions.count = 0;
    return GRAPH_OK;
}

static enum graph_status expand_batch(struct sweep *sweep)
{
    struct graph_hunt *hunt = sweep->hunt;
    size_t size = hunt->size;
    sweep->moves.count = 0;
    for (size_t entry = sweep->head / size; sweep->head < sweep->queue.count; sweep->head += size, entry++) {
        size_t first = sweep->moves.count;
        if (first >= BATCH_WORDS || graph_hunt_is_spent(hunt))
            break;

        GRAPH_TRY(graph_hunt_expand(hunt, sweep->queue.items + sweep->head, &sweep->moves));
        if (hunt->menu.wins)
            return win(sweep, (uint32_t)entry);
        for (uint64_t *move = sweep->moves.items; first < sweep->moves.count; first += size + 1)
            move[first + 1] = graph_pair(graph_phase_of(move + first + 1), (uint32_t)entry);
    }
    return GRAPH_OK;
}

static enum graph_status enqueue(struct sweep *sweep, const uint64_t *position)
{
    struct graph_hunt *hunt = sweep->hunt;
    GRAPH_TRY(graph_hunt_paint(hunt, position, COLOUR_RED));
    return graph_words_append(hunt->terrain->context, &sweep->queue, position, hunt->size);
}

static enum graph_status follow_batch(struct sweep *sweep)
{
    struct graph_hunt *hunt = sweep->hunt;
    for (size_t i = 0; i < sweep->moves.count && !hunt->won; i += hunt->size + 1) {
        const uint64_t *position = sweep->moves.items + i + 1;
        uint32_t phase = graph_phase_of(position);
        enum graph_colour colour = graph_colour_of(&hunt->colours, phase, position + 1, position[-1]);
        if (colour == COLOUR_WON)
            return win(sweep, graph_pair_low(position[0]));
        if (colour != COLOUR_WHITE)
            continue;

        bool deep = graph_phase_is(&hunt->terrain->observer, phase, TRAIT_DEEP);
        hunt->cut |= deep && !sweep->cycles;
        GRAPH_TRY(deep && sweep->cycles ? graph_hunt_depth(hunt, position) : enqueue(sweep, position));
        if (hunt->won)
            return win(sweep, graph_pair_low(position[0]));
    }
    return GRAPH_OK;
}

static enum graph_status sweep_all(struct sweep *sweep, const uint64_t *start)
{
    struct graph_hunt *hunt = sweep->hunt;
    struct graph_words *queue = &sweep->queue;
    hunt->cut |= graph_phase_is(&hunt->terrain->observer, graph_phase_of(start), TRAIT_DEEP);
    GRAPH_TRY(enqueue(sweep, start));
    while (sweep->head < queue->count && !hunt->won && !graph_hunt_is_spent(hunt)) {
        if (sweep->cycles && !hunt->keeps_past && sweep->head > hunt->terrain->window &&
            sweep->head > queue->count / 4) {
            queue->count -= sweep->head;
            memmove(queue->items, queue->items + sweep->head, queue->count * sizeof *queue->items);
            sweep->head = 0;
            sweep->dropped = true;
        }
        if (queue->count / hunt->size > GRAPH_MAX_STATES)
            return graph_fail(hunt->terrain->context, GRAPH_TOO_LARGE, "the search has too many states");

        GRAPH_TRY(expand_batch(sweep));
        GRAPH_TRY(follow_batch(sweep));
    }
    return GRAPH_OK;
}

enum graph_status graph_hunt_breadth(struct graph_hunt *hunt, const uint64_t *start, bool cycles)
{
    struct sweep sweep = {.hunt = hunt, .cycles = cycles};
    enum graph_status status = sweep_all(&sweep, start);
    graph_free(sweep.queue.items);
    graph_free(sweep.moves.items);
    return status;
}
