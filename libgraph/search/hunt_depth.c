/* A nested depth-first search for an accepting cycle, with four colours.
 *
 * A position is cyan while it is on the path, and then blue. When an accepting one is left, a red search goes from it
 * through the blue ones, and a cyan one that it meets closes a cycle. A position is red at once if all its moves lead
 * to red ones, or if it is on no accepting cycle.
 *
 * The path holds only positions. The moves that they have yet to try wait on a stack, which is dropped when it grows
 * past the window; a position whose moves were dropped is expanded again. */
#include "search/hunt.h"

/* The number of a position on the path. */
#define REDDENS 1U /* it is part of a red search */
#define SEEDS 2U   /* it started that search, and is still cyan */
#define SEES_BLUE 4U
#define WAITING 8U /* times the number of its moves that wait */

#define BITS_OF_A_COLOUR 3
#define FIRST_BIT 28 /* of a hash: those from here on choose the bits within a word */

struct descent {
    struct graph_hunt *hunt;
    struct graph_context *context;
    size_t size;
    size_t kept; /* the positions from this word of the path on have their moves on the stack */
};

static uint64_t dive_bits(uint64_t hash, enum graph_colour colour)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < (colour == COLOUR_RED ? 2 : 1) * BITS_OF_A_COLOUR; i++)
        bits |= (uint64_t)1 << (hash >> (FIRST_BIT + 6 * i) & 63);
    return bits;
}

/* The path is known exactly, so every cycle is real. */
static enum graph_colour dive_colour(const struct graph_hunt *hunt, const uint64_t *move)
{
    const struct graph_dive *dive = hunt->dive;
    uint64_t hash = graph_dive_hash(dive, graph_phase_of(move + 1), move[0]);
    uint64_t missing = ~dive->bits[hash & dive->mask];
    if (missing & dive_bits(hash, COLOUR_BLUE))
        return COLOUR_WHITE;
    if (!graph_phase_is(&hunt->terrain->observer, graph_phase_of(move + 1), TRAIT_DEEP))
        return COLOUR_RED;

    for (size_t place = dive->heads[hash & dive->head_mask]; place; place = dive->links.items[place - 1])
        if (graph_same_position(hunt->frames.items + (place - 1) * hunt->size, move + 1, hunt->size))
            return COLOUR_CYAN;
    return missing & dive_bits(hash, COLOUR_RED) ? COLOUR_BLUE : COLOUR_RED;
}

static inline enum graph_colour colour_of(const struct graph_hunt *hunt, const uint64_t *move)
{
    return hunt->dive ? dive_colour(hunt, move)
                      : graph_colour_of(&hunt->colours, graph_phase_of(move + 1), move + 2, move[0]);
}

static uint64_t *top(const struct descent *descent)
{
    return descent->hunt->frames.items + descent->hunt->frames.count - descent->size;
}

/* Paints the last position of the path. */
static enum graph_status paint(const struct descent *descent, enum graph_colour colour)
{
    struct graph_dive *dive = descent->hunt->dive;
    const uint64_t *position = top(descent);
    if (!dive)
        return graph_hunt_paint(descent->hunt, position, colour);

    uint64_t hash = graph_dive_hash(dive, graph_phase_of(position), graph_hash_state(position + 1, descent->size - 1));
    uint32_t *head = &dive->heads[hash & dive->head_mask];
    dive->bits[hash & dive->mask] |= dive_bits(hash, colour);
    if (colour == COLOUR_CYAN) {
        GRAPH_TRY(GRAPH_PUSH(descent->context, dive->links, *head));
        *head = (uint32_t)dive->links.count;
        dive->count++;
    } else if (dive->links.count * descent->size == descent->hunt->frames.count) {
        *head = dive->links.items[--dive->links.count];
    }
    return GRAPH_OK;
}

/* The path becomes the hunt's. `knot` is the position on it that its last leads back to, or NULL. */
static enum graph_status win(const struct descent *descent, const uint64_t *knot)
{
    struct graph_hunt *hunt = descent->hunt;
    struct graph_words spare = hunt->path.positions;
    hunt->won = true;
    hunt->path = (struct graph_path){.positions = hunt->frames, .cyclic = knot != NULL};
    hunt->frames = spare;
    if (!knot)
        return GRAPH_OK;

    while (!graph_same_position(hunt->path.positions.items + hunt->path.cycle * descent->size, knot, descent->size))
        hunt->path.cycle++;
    return graph_words_append(descent->context, &hunt->path.positions, knot, descent->size);
}

static void reverse_moves(uint64_t *moves, size_t count, size_t stride)
{
    for (size_t low = 0, high = count; low + 1 < high; low++, high--) {
        for (size_t i = 0; i < stride; i++) {
            uint64_t word = moves[low * stride + i];
            moves[low * stride + i] = moves[(high - 1) * stride + i];
            moves[(high - 1) * stride + i] = word;
        }
    }
}

/* Expands the last position, and keeps the moves that it may have to follow, with the first on top. */
static enum graph_status look_around(struct descent *descent)
{
    struct graph_hunt *hunt = descent->hunt;
    struct graph_words *waiting = &hunt->waiting;
    uint64_t *position = top(descent);
    size_t stride = descent->size + 1;
    if (waiting->count > hunt->terrain->window || descent->kept >= hunt->frames.count) {
        waiting->count = 0;
        descent->kept = hunt->frames.count - descent->size;
    }

    size_t first = waiting->count;
    GRAPH_TRY(graph_hunt_expand(hunt, position, waiting));
    if (hunt->menu.wins)
        return win(descent, NULL);

    bool reddens = position[0] & REDDENS;
    bool accepting = reddens || graph_is_accepting(graph_phase_of(position));
    size_t count = 0;
    for (size_t i = first; i < waiting->count; i += stride) {
        const uint64_t *move = waiting->items + i;
        enum graph_colour colour = colour_of(hunt, move);
        if (colour == COLOUR_WON)
            return win(descent, NULL);
        if (colour == COLOUR_CYAN && (accepting || graph_is_accepting(graph_phase_of(move + 1))))
            return win(descent, move + 1);

        position[0] |= colour == COLOUR_CYAN || colour == COLOUR_BLUE ? SEES_BLUE : 0;
        if (colour != (reddens ? COLOUR_BLUE : COLOUR_WHITE))
            continue;
        for (size_t word = 0, to = first + count++ * stride; word < stride; word++)
            waiting->items[to + word] = move[word];
    }
    if (count > UINT32_MAX / WAITING)
        return graph_fail(descent->context, GRAPH_TOO_LARGE, "a state has too many steps");

    waiting->count = first + count * stride;
    reverse_moves(waiting->items + first, count, stride);
    position[0] = graph_pair(graph_phase_of(position), (uint32_t)(position[0] % WAITING + count * WAITING));
    return GRAPH_OK;
}

static enum graph_status enter(struct descent *descent, const uint64_t *position, bool reddens)
{
    struct graph_hunt *hunt = descent->hunt;
    if (hunt->max_depth && hunt->frames.count >= hunt->max_depth * descent->size) {
        hunt->cut = true;
        return GRAPH_OK;
    }

    GRAPH_TRY(graph_words_append(descent->context, &hunt->frames, position, descent->size));
    top(descent)[0] = graph_pair(graph_phase_of(position), reddens ? REDDENS : 0);
    GRAPH_TRY(paint(descent, reddens ? COLOUR_RED : COLOUR_CYAN));
    return look_around(descent);
}

static enum graph_status leave(struct descent *descent)
{
    struct graph_hunt *hunt = descent->hunt;
    uint64_t *position = top(descent);
    uint32_t phase = graph_phase_of(position);
    bool blue = (position[0] & (SEES_BLUE | REDDENS)) == SEES_BLUE &&
                graph_phase_is(&hunt->terrain->observer, phase, TRAIT_DEEP);
    if (blue && graph_is_accepting(phase)) {
        position[0] |= REDDENS | SEEDS;
        return look_around(descent);
    }

    if ((position[0] & (REDDENS | SEEDS)) != REDDENS)
        GRAPH_TRY(paint(descent, blue ? COLOUR_BLUE : COLOUR_RED));
    hunt->frames.count -= descent->size;
    if (blue && hunt->frames.count > 0)
        top(descent)[0] |= SEES_BLUE;
    return GRAPH_OK;
}

static enum graph_status advance(struct descent *descent)
{
    struct graph_hunt *hunt = descent->hunt;
    uint64_t *position = top(descent);
    if (graph_pair_low(position[0]) < WAITING)
        return leave(descent);
    if (descent->kept >= hunt->frames.count)
        return look_around(descent);

    position[0] -= WAITING;
    hunt->waiting.count -= descent->size + 1;
    const uint64_t *move = hunt->waiting.items + hunt->waiting.count;
    enum graph_colour colour = colour_of(hunt, move);
    bool reddens = position[0] & REDDENS;
    position[0] |= colour == COLOUR_BLUE ? SEES_BLUE : 0;
    return colour == (reddens ? COLOUR_BLUE : COLOUR_WHITE) ? enter(descent, move + 1, reddens) : GRAPH_OK;
}

enum graph_status graph_hunt_depth(struct graph_hunt *hunt, const uint64_t *start)
{
    struct descent descent = {hunt, hunt->terrain->context, hunt->size, 0};
    hunt->frames.count = hunt->waiting.count = 0;
    if (!graph_hunt_is_spent(hunt))
        GRAPH_TRY(enter(&descent, start, false));
    while (!hunt->won && hunt->frames.count > 0 && !graph_hunt_is_spent(hunt))
        GRAPH_TRY(advance(&descent));
    return GRAPH_OK;
}
