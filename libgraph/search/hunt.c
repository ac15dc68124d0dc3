/* The moves of a position, the questions that they depend on, and the order in which the searches are tried.
 *
 * A question is answered by an inner hunt, whose colours last. If it loses, all that it saw is lost. If it wins, its
 * path is won, and the rest is white again. */
#include "search/hunt.h"

#define POLL_PERIOD 4096
#define OPENING_SHARE 32 /* of the budget, for each of the two short searches */
#define FAIR_TRIAL 4096  /* the states after which pruning must pay */
#define PRUNING_ODDS 8   /* it does if it touches one state in so many */
#define LONGEST_OPENING (1U << 23)

void graph_hunt_init(struct graph_terrain *terrain, struct graph_hunt *hunt)
{
    *hunt = (struct graph_hunt){.terrain = terrain, .size = terrain->stepper.words + 1};
    graph_colours_init(&terrain->stepper, &hunt->colours);
}

void graph_hunt_release(struct graph_hunt *hunt)
{
    if (hunt->inner)
        graph_hunt_release(hunt->inner);
    graph_free(hunt->inner);
    graph_colours_release(&hunt->colours);
    graph_menu_release(&hunt->menu);
    graph_free(hunt->path.positions.items);
    graph_free(hunt->steps.items);
    graph_free(hunt->frames.items);
    graph_free(hunt->waiting.items);
    graph_free(hunt->painted.items);
}

enum graph_status graph_hunt_paint(struct graph_hunt *hunt, const uint64_t *position, enum graph_colour colour)
{
    uint64_t hash = graph_hash_state(position + 1, hunt->size - 1);
    if (hunt->answers && graph_colour_of(&hunt->colours, graph_phase_of(position), position + 1, hash) == COLOUR_WHITE)
        GRAPH_TRY(graph_words_append(hunt->terrain->context, &hunt->painted, position, hunt->size));
    GRAPH_TRY(graph_paint(hunt->terrain->context, &hunt->colours, graph_phase_of(position), position + 1, colour));
    hunt->most = hunt->colours.count > hunt->most ? hunt->colours.count : hunt->most;
    return GRAPH_OK;
}

static enum graph_status paint_all(struct graph_hunt *hunt, const struct graph_words *positions,
                                   enum graph_colour colour)
{
    for (size_t i = 0; i < positions->count; i += hunt->size) {
        const uint64_t *position = positions->items + i;
        GRAPH_TRY(graph_paint(hunt->terrain->context, &hunt->colours, graph_phase_of(position), position + 1, colour));
    }
    return GRAPH_OK;
}

enum graph_status graph_hunt_forget(struct graph_hunt *hunt)
{
    if (!hunt->answers)
        graph_colours_release(&hunt->colours);
    GRAPH_TRY(paint_all(hunt, &hunt->painted, COLOUR_WHITE));
    hunt->painted.count = 0;
    return GRAPH_OK;
}

static enum graph_status answer_anew(struct graph_hunt *inner, const uint64_t *start, enum graph_verdict *answer)
{
    inner->painted.count = 0;
    GRAPH_TRY(graph_hunt_decide(inner, start));
    if (!inner->won && !graph_hunt_is_spent(inner)) {
        *answer = GRAPH_FALSE;
        return GRAPH_OK;
    }

    *answer = inner->won ? GRAPH_TRUE : GRAPH_UNKNOWN;
    GRAPH_TRY(graph_hunt_forget(inner));
    return paint_all(inner, &inner->path.positions, COLOUR_WON);
}

static enum graph_status ask(void *data, uint32_t phase, enum graph_verdict *answer)
{
    struct graph_hunt *hunt = data;
    struct graph_context *context = hunt->terrain->context;
    if (!hunt->inner) {
        GRAPH_TRY(GRAPH_NEW(context, hunt->inner, 1));
        graph_hunt_init(hunt->terrain, hunt->inner);
        hunt->inner->answers = hunt->inner->keeps_past = true;
    }

    size_t words = hunt->size - 1;
    enum graph_colour colour =
        graph_colour_of(&hunt->inner->colours, phase, hunt->state, graph_hash_state(hunt->state, words));
    *answer = colour == COLOUR_WHITE ? GRAPH_UNKNOWN : colour == COLOUR_WON ? GRAPH_TRUE : GRAPH_FALSE;
    if (colour != COLOUR_WHITE || graph_hunt_is_spent(hunt) || hunt->terrain->frozen)
        return GRAPH_OK;

    uint64_t *start = NULL;
    GRAPH_TRY(GRAPH_NEW(context, start, hunt->size));
    start[0] = graph_pair(phase, 0);
    memcpy(start + 1, hunt->state, words * sizeof *start);
    hunt->inner->limit = hunt->limit;
    enum graph_status status = answer_anew(hunt->inner, start, answer);
    graph_free(start);
    return status;
}

/* The index of the step that is tried first. */
static size_t first_step(const struct graph_hunt *hunt, size_t count)
{
    const struct graph_dive *dive = hunt->dive;
    if (!dive || count == 0)
        return 0;
    if (dive->shuffles)
        return graph_dive_hash(dive, 0, graph_hash_state(hunt->state, hunt->size - 1)) % count;

    size_t first = 0;
    while (first < count && graph_pair_high(hunt->steps.items[first * hunt->size]) < dive->pivot)
        first++;
    return first % count;
}

static inline void add_move(const struct graph_hunt *hunt, uint64_t head, const uint64_t *state,
                            struct graph_words *moves)
{
    size_t words = hunt->size - 1;
    uint64_t *move = moves->items + moves->count;
    uint64_t hash = graph_hash_state(state, words);
    move[0] = hash;
    move[1] = head;
    for (size_t i = 0; i < words; i++)
        move[2 + i] = state[i];
    moves->count += words + 2;

    if (hunt->dive)
        __builtin_prefetch(
            &hunt->dive->bits[graph_dive_hash(hunt->dive, graph_pair_high(head), hash) & hunt->dive->mask]);
    else
        graph_colours_prefetch(&hunt->colours, graph_pair_high(head), hash);
}

static enum graph_status add_moves(struct graph_hunt *hunt, struct graph_words *moves)
{
    const struct graph_observer *observer = &hunt->terrain->observer;
    size_t size = hunt->size;
    size_t count = hunt->steps.count / size;
    size_t first = first_step(hunt, count);
    for (size_t i = 0; i < hunt->menu.options.count; i++) {
        struct graph_option option = hunt->menu.options.items[i];
        uint64_t head = graph_pair(option.phase, option.leans ? GRAPH_MOVE_LEANS : 0);
        GRAPH_TRY(GRAPH_RESERVE(hunt->terrain->context, *moves, moves->count + (count + 1) * (size + 1)));
        if (count == 0 && observer->can_idle && option.letters >> observer->alphabet.idle & 1)
            add_move(hunt, head + GRAPH_MOVE_IDLES, hunt->state, moves);

        for (size_t left = count, index = first; left > 0; left--, index = index + 1 == count ? 0 : index + 1) {
            const uint64_t *step = hunt->steps.items + index * size;
            if (option.letters >> observer->alphabet.letters[graph_pair_low(step[0])] & 1)
                add_move(hunt, head + (uint32_t)(index * GRAPH_MOVE_STEP), step + 1, moves);
        }
        hunt->terrain->work += i > 0 ? count : 0;
    }
    return GRAPH_OK;
}

enum graph_status graph_hunt_expand(struct graph_hunt *hunt, const uint64_t *position, struct graph_words *moves)
{
    struct graph_terrain *terrain = hunt->terrain;
    uint32_t phase = graph_phase_of(position);
    if (++terrain->expanded % POLL_PERIOD == 0)
        GRAPH_TRY(graph_poll(terrain->context, "searching", terrain->expanded));

    hunt->state = position + 1;
    hunt->steps.count = 0;
    GRAPH_TRY(graph_successors(terrain->context, &terrain->stepper, hunt->state, &hunt->steps));
    uint64_t offered = 0;
    size_t count = 0;
    for (size_t i = 0; i < hunt->steps.count; i += hunt->size, count++)
        offered |= (uint64_t)1 << terrain->observer.alphabet.letters[graph_pair_low(hunt->steps.items[i])];
    terrain->work += 1 + count;

    GRAPH_TRY(graph_observe(&terrain->observer, phase, offered, &(struct graph_oracle){ask, hunt}, &hunt->menu));
    if (hunt->menu.wins || hunt->menu.options.count == 0)
        return GRAPH_OK;

    if (terrain->prunes && count > 1 && graph_phase_is(&terrain->observer, phase, TRAIT_STEADY)) {
        enum graph_proviso proviso = hunt->dive ? hunt->dive->proviso : terrain->proviso;
        GRAPH_TRY(graph_prune(terrain->context, &terrain->pruning, proviso, hunt->state, &hunt->steps, &terrain->work));
        terrain->pruned += hunt->steps.count < count * hunt->size;
    }
    return add_moves(hunt, moves);
}

enum search {
    NEAR, /* breadth first, for a finite run */
    FAR,  /* depth first */
    WHOLE,
};

/* A short search of each kind comes before the one that goes on to the limit, and has least to hold. They
 * also show whether pruning is worth its time. */
enum graph_status graph_hunt_decide(struct graph_hunt *hunt, const uint64_t *start)
{
    struct graph_terrain *terrain = hunt->terrain;
    bool deep = graph_phase_is(&terrain->observer, graph_phase_of(start), TRAIT_DEEP);
    bool judges_pruning = terrain->prunes && !hunt->answers;
    uint64_t limit = hunt->limit;
    uint64_t opening =
        terrain->budget / OPENING_SHARE < LONGEST_OPENING ? terrain->budget / OPENING_SHARE : LONGEST_OPENING;
    hunt->path.positions.count = 0;
    hunt->path.cyclic = hunt->won = false;

    for (enum search search = NEAR; search < WHOLE && !graph_hunt_is_spent(hunt); search++) {
        if (search == NEAR ? !terrain->observer.can_win || (deep && hunt->answers) : deep && !judges_pruning)
            continue;

        hunt->limit = limit - terrain->work > opening ? terrain->work + opening : limit;
        hunt->cut = false;
        GRAPH_TRY(search == NEAR ? graph_hunt_breadth(hunt, start, false) : graph_hunt_depth(hunt, start));
        bool decided = hunt->won || !(graph_hunt_is_spent(hunt) || hunt->cut);
        hunt->limit = limit;
        if (decided)
            return GRAPH_OK;
        GRAPH_TRY(graph_hunt_forget(hunt));
    }
    if (judges_pruning && terrain->expanded >= FAIR_TRIAL && terrain->pruned < terrain->expanded / PRUNING_ODDS)
        terrain->prunes = false;
    return deep ? graph_hunt_depth(hunt, start) : graph_hunt_breadth(hunt, start, true);
}
