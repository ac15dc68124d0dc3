#include "search/onthefly.h"

#include "search/hunt.h"

#define WINDOW (1U << 22)
#define LEAST_AUTOMATON_WORK (1U << 20)

#define DIVES 4
#define WORK_FOR_A_WORD 16 /* of a dive's table */
#define LEAST_WORDS 1024
#define MOST_WORDS (1U << 28)
#define DEEPEST_DIVE (1U << 20)
#define SHALLOW_DIVE 16U /* the least depth of the dive that stays near the start */
#define MEMORY_SHARE 8   /* of the limit, for the table and for the path */
#define ROOMY 4          /* the words for each position from which a larger table would find hardly more */

struct search {
    const struct graph_inquiry *inquiry;
    const struct graph_search_tuning *tuning;
    struct graph_finding *finding;
    struct graph_terrain terrain;
    struct graph_hunt hunt;
    struct graph_dive dive;
    uint64_t *start;
};

static enum graph_status prepare_pruning(struct search *search)
{
    struct graph_terrain *terrain = &search->terrain;
    const struct graph_observer *observer = &terrain->observer;
    const struct graph_search_tuning *tuning = search->tuning;
    for (uint32_t phase = 0; phase < observer->traits.count; phase++)
        terrain->prunes |= graph_phase_is(observer, phase, TRAIT_STEADY);
    terrain->prunes &= !tuning->unpruned;
    if (!terrain->prunes)
        return GRAPH_OK;

    struct graph_stubborn_options options = {
        .letters = tuning->omits_letters ? NULL : observer->alphabet.letters,
        .guarded = tuning->omits_guards ? 0 : observer->guarded,
        .ignores_ends = observer->ignores_ends,
    };
    terrain->proviso = observer->seeks_deadlock || tuning->omits_proviso ? PROVISO_NONE : PROVISO_EXACT;
    graph_colours_init(&terrain->stepper, &terrain->pruning.colours);
    return graph_stubborn_init(terrain->context, &terrain->stepper, &options, &terrain->pruning.stubborn);
}

static enum graph_status prepare(struct search *search)
{
    struct graph_terrain *terrain = &search->terrain;
    GRAPH_TRY(graph_stepper_init(terrain->context, search->inquiry->network, &terrain->stepper));
    GRAPH_TRY(prepare_pruning(search));
    graph_hunt_init(terrain, &search->hunt);
    GRAPH_TRY(GRAPH_NEW(terrain->context, search->start, search->hunt.size));
    search->start[0] = graph_pair(terrain->observer.initial, 0);
    graph_stepper_initial(&terrain->stepper, search->start + 1);
    return GRAPH_OK;
}

/* The greatest power of two that is at most both, but at least LEAST_WORDS. */
static size_t table_size(uint64_t wanted, size_t most)
{
    size_t size = LEAST_WORDS;
    while (2 * size <= wanted && 2 * size <= most)
        size *= 2;
    return size;
}

static void release_dive(struct graph_dive *dive)
{
    graph_free(dive->bits);
    graph_free(dive->heads);
    graph_free(dive->links.items);
    *dive = (struct graph_dive){0};
}

/* The dives differ in their hashes, and so does each budget. Every other one prefers the same rules everywhere, which
 * soon closes cycles. The others roam, one of them near the start. Only the last prunes no run away. */
static enum graph_status prepare_dive(struct search *search, unsigned turn, uint64_t work)
{
    struct graph_context *context = search->terrain.context;
    const struct graph_network *network = search->inquiry->network;
    struct graph_dive *dive = &search->dive;
    size_t room = graph_memory_limit(context) / MEMORY_SHARE / sizeof *dive->bits;
    size_t words = table_size(work / WORK_FOR_A_WORD, room < MOST_WORDS ? room : MOST_WORDS);
    size_t depth = table_size(work < DEEPEST_DIVE ? work : DEEPEST_DIVE, room / (search->hunt.size + 1));

    release_dive(dive);
    dive->seed = graph_mix(graph_mix(search->inquiry->budget) + turn);
    dive->mask = words - 1;
    dive->head_mask = depth - 1;
    dive->pivot = (uint32_t)(dive->seed % (network->rules.count + network->components.count + 1));
    dive->shuffles = turn % 2;
    search->hunt.max_depth = turn == 1 ? SHALLOW_DIVE << graph_bit_width(work) / 4 : depth;
    search->hunt.dive = dive;
    search->terrain.pruning.seed = dive->seed;
    dive->proviso = turn + 1 == DIVES ? PROVISO_STRICT : PROVISO_RANDOM;
    dive->proviso = search->terrain.proviso == PROVISO_NONE ? PROVISO_NONE : dive->proviso;
    GRAPH_TRY(GRAPH_NEW(context, dive->bits, words));
    return GRAPH_NEW(context, dive->heads, depth);
}

static enum graph_status dive_in_turn(struct search *search)
{
    struct graph_hunt *hunt = &search->hunt;
    struct graph_terrain *terrain = &search->terrain;
    struct graph_finding *finding = search->finding;
    for (unsigned turn = 0; turn < DIVES && !hunt->won && !finding->futile && terrain->work < terrain->budget; turn++) {
        uint64_t work = (terrain->budget - terrain->work) / (DIVES - turn);
        GRAPH_TRY(prepare_dive(search, turn, work));
        hunt->limit = terrain->work + work;
        hunt->cut = terrain->prunes && search->dive.proviso == PROVISO_RANDOM;
        GRAPH_TRY(graph_hunt_depth(hunt, search->start));

        hunt->most = search->dive.count > hunt->most ? search->dive.count : hunt->most;
        finding->futile =
            !hunt->won && !hunt->cut && !graph_hunt_is_spent(hunt) && search->dive.count * ROOMY <= search->dive.mask;
    }
    release_dive(&search->dive);
    hunt->dive = NULL;
    return GRAPH_OK;
}

/* If the way back was dropped, the same search goes again and keeps it. */
static enum graph_status find_run(struct search *search)
{
    struct graph_hunt *hunt = &search->hunt;
    if (hunt->path.positions.count == 0) {
        GRAPH_TRY(graph_hunt_forget(hunt));
        hunt->keeps_past = true;
        hunt->limit = UINT64_MAX;
        hunt->path.cyclic = hunt->won = false;
        GRAPH_TRY(graph_hunt_breadth(hunt, search->start, true));
    }
    return hunt->won ? graph_hunt_write_run(hunt, &search->finding->run, &search->finding->partial) : GRAPH_TOO_LARGE;
}

static enum graph_status add_run(struct search *search)
{
    enum graph_status status = find_run(search);
    search->finding->has_run = status == GRAPH_OK;
    if (!graph_lacks_room(status))
        return status;

    graph_trace_release(&search->finding->run);
    search->finding->partial = false;
    return GRAPH_OK;
}

static enum graph_status conclude(struct search *search)
{
    const struct graph_terrain *terrain = &search->terrain;
    struct graph_finding *finding = search->finding;
    enum graph_verdict sought = terrain->observer.sought;
    if (search->hunt.won)
        finding->verdict = sought;
    else if (!search->tuning->bitstate && !graph_hunt_is_spent(&search->hunt))
        finding->verdict = sought == GRAPH_TRUE ? GRAPH_FALSE : GRAPH_TRUE;

    if (finding->futile)
        return graph_give_up(terrain->context, finding, "it found no run, and cannot prove that there is none");
    if (terrain->pruned) {
        finding->remark = graph_format(terrain->context, "partial-order reduction pruned %.0f%% of the states it met",
                                       100.0 * (double)terrain->pruned / (double)terrain->expanded);
        if (!finding->remark)
            return GRAPH_OUT_OF_MEMORY;
    }
    return search->hunt.won && search->inquiry->wants_run ? add_run(search) : GRAPH_OK;
}

static enum graph_status run_search(struct search *search)
{
    const struct graph_inquiry *inquiry = search->inquiry;
    struct graph_observer *observer = &search->terrain.observer;
    GRAPH_TRY(graph_observer_init(
        search->terrain.context, inquiry->property, inquiry->labels, !inquiry->needs->strong[GRAPH_TAU],
        inquiry->budget > LEAST_AUTOMATON_WORK ? inquiry->budget : LEAST_AUTOMATON_WORK, observer));
    if (observer->obstacle)
        return graph_give_up(search->terrain.context, search->finding, observer->obstacle);

    GRAPH_TRY(prepare(search));
    search->hunt.limit = inquiry->budget;
    enum graph_status status =
        search->tuning->bitstate ? dive_in_turn(search) : graph_hunt_decide(&search->hunt, search->start);
    search->finding->states = search->terrain.pruning.colours.count;
    for (const struct graph_hunt *hunt = &search->hunt; hunt; hunt = hunt->inner)
        search->finding->states += hunt->most;
    return status == GRAPH_OK ? conclude(search) : status;
}

enum graph_status graph_search_tuned(struct graph_context *context, const struct graph_inquiry *inquiry,
                                     const struct graph_search_tuning *tuning, struct graph_finding *finding)
{
    size_t room = graph_memory_limit(context) / MEMORY_SHARE / sizeof(uint64_t);
    size_t window = tuning->window ? tuning->window : WINDOW;
    struct search search = {
        .inquiry = inquiry,
        .tuning = tuning,
        .finding = finding,
        .terrain = {.context = context, .budget = inquiry->budget, .window = window < room ? window : room},
    };
    *finding = (struct graph_finding){0};
    enum graph_status status = run_search(&search);
    if (status == GRAPH_TOO_LARGE) {
        status = graph_give_up(context, finding, graph_message(context));
        finding->futile = !graph_linear_is_spent(search.terrain.observer.linear);
    }

    graph_free(search.start);
    release_dive(&search.dive);
    graph_hunt_release(&search.hunt);
    graph_pruning_release(&search.terrain.pruning);
    graph_stepper_release(&search.terrain.stepper);
    graph_observer_release(&search.terrain.observer);
    return status;
}

enum graph_status graph_search_on_the_fly(struct graph_context *context, const struct graph_inquiry *inquiry,
                                          struct graph_finding *finding)
{
    return graph_search_tuned(context, inquiry, &(struct graph_search_tuning){0}, finding);
}

enum graph_status graph_search_bitstate(struct graph_context *context, const struct graph_inquiry *inquiry,
                                        struct graph_finding *finding)
{
    return graph_search_tuned(context, inquiry, &(struct graph_search_tuning){.bitstate = true}, finding);
}
