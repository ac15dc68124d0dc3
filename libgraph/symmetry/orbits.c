/* Breadth-first search in which each target is replaced by a state of its orbit. Lying in one orbit is a strong
 * bisimulation up to the renaming of labels, so every logic is preserved, and so is which actions a state offers.
 *
 * A step of a component without its twin is skipped. The swap of the two fixes the state and the members of earlier
 * stages, and gives a step into the same orbit whose components come earlier. So the earliest such step is kept. */
#include "symmetry/orbits.h"

#include "lts/rows.h"
#include "network/states.h"
#include "network/trace.h"

#include <assert.h>

#define POLL_PERIOD 256
#define COMPONENTS_PER_UNIT 16 /* choosing a state among this many costs about as much as looking it up */

/* What one search or unwinding writes. */
struct walker {
    struct graph_context *context;
    const struct graph_orbits *orbits;
    struct graph_canon_room room;
    uint32_t *state;
    uint32_t *twins;
    uint64_t *packed;
    struct graph_words steps;
};

static enum graph_status walker_init(struct walker *walker)
{
    const struct graph_points *points = walker->orbits->canon.points;
    GRAPH_TRY(GRAPH_NEW(walker->context, walker->room.signatures, points->anchors));
    GRAPH_TRY(GRAPH_NEW(walker->context, walker->room.scratch, points->count));
    GRAPH_TRY(GRAPH_NEW(walker->context, walker->state, points->components));
    GRAPH_TRY(GRAPH_NEW(walker->context, walker->twins, points->components));
    return GRAPH_NEW(walker->context, walker->packed, walker->orbits->stepper.words);
}

static void walker_release(struct walker *walker)
{
    GRAPH_FREE_ALL(walker->room.signatures, walker->room.scratch, walker->state, walker->twins, walker->packed,
                   walker->steps.items);
}

static void unpack(const struct walker *walker, const uint64_t *packed)
{
    const struct graph_points *points = walker->orbits->canon.points;
    const struct graph_field *fields = walker->orbits->stepper.fields;
    for (uint32_t i = 0; i < points->components; i++)
        walker->state[i] =
            points->places[i].states + (uint32_t)(packed[fields[i].word] >> fields[i].shift & fields[i].mask);
}

/* Puts the chosen state of the target's orbit in `walker->packed`. */
static void choose(struct walker *walker, const uint64_t *target)
{
    const struct graph_points *points = walker->orbits->canon.points;
    const struct graph_field *fields = walker->orbits->stepper.fields;
    unpack(walker, target);
    graph_canonicalize(&walker->orbits->canon, &walker->room, walker->state);

    memset(walker->packed, 0, walker->orbits->stepper.words * sizeof *walker->packed);
    for (uint32_t i = 0; i < points->components; i++)
        walker->packed[fields[i].word] |= (uint64_t)(walker->state[i] - points->places[i].states) << fields[i].shift;
}

static bool is_redundant(const struct walker *walker, uint64_t step)
{
    const struct graph_stepper *stepper = &walker->orbits->stepper;
    const struct graph_rule *rule = &stepper->led[graph_pair_high(step)];
    if (rule->count == 0)
        return walker->twins[rule->first] != GRAPH_NONE;

    const struct graph_move *moves = stepper->moves + rule->first;
    for (uint32_t i = 0; i < rule->count; i++) {
        uint32_t twin = walker->twins[moves[i].component];
        bool without = twin != GRAPH_NONE;
        for (uint32_t j = 0; without && j < rule->count; j++)
            without = moves[j].component != twin;
        if (without)
            return true;
    }
    return false;
}

struct search {
    struct walker walker;
    struct graph_states states;
    struct graph_rows row;
    struct graph_builder builder;
    uint64_t work;
    uint32_t *held;
    uint32_t expanded;
    bool keeps_start;
};

static enum graph_status expand(struct search *search, uint32_t number)
{
    struct walker *walker = &search->walker;
    struct graph_context *context = walker->context;
    const struct graph_orbits *orbits = walker->orbits;
    const uint64_t *source = graph_states_vector(&search->states, number);
    walker->steps.count = 0;
    GRAPH_TRY(graph_successors(context, &orbits->stepper, source, &walker->steps));
    unpack(walker, source);
    graph_find_twins(&orbits->canon, walker->state, walker->twins);

    size_t stride = 1 + orbits->stepper.words;
    struct graph_words *entries = &search->row.entries;
    entries->count = search->row.ends.count = 0;
    GRAPH_TRY(GRAPH_RESERVE(context, *entries, walker->steps.count / stride + 1));
    GRAPH_TRY(graph_states_reserve(context, &search->states, walker->steps.count / stride));
    for (size_t i = 0; i < walker->steps.count; i += stride) {
        const uint64_t *step = walker->steps.items + i;
        if (is_redundant(walker, *step))
            continue;

        choose(walker, step + 1);
        uint32_t hash = graph_states_hash(&search->states, walker->packed);
        entries->items[entries->count++] =
            graph_pair(graph_pair_low(*step), graph_states_add(&search->states, walker->packed, hash));
    }

    search->work += (1 + entries->count) * (1 + orbits->canon.points->components / COMPONENTS_PER_UNIT);
    entries->count = graph_sort_unique(entries->items, entries->count);
    GRAPH_TRY(GRAPH_PUSH(context, search->row.ends, (uint32_t)entries->count));
    return graph_builder_append(context, &search->builder, &search->row);
}

/* Every symmetry fixes the initial state. */
static enum graph_status explore(struct search *search, uint64_t budget)
{
    struct walker *walker = &search->walker;
    struct graph_context *context = walker->context;
    const struct graph_stepper *stepper = &walker->orbits->stepper;
    GRAPH_TRY(walker_init(walker));
    GRAPH_TRY(graph_builder_init(context, &search->builder, graph_labels_count(stepper->network->labels)));

    search->states.words = stepper->words;
    uint32_t initial = 0;
    graph_stepper_initial(stepper, walker->packed);
    GRAPH_TRY(graph_states_intern(context, &search->states, walker->packed, &initial));

    for (uint32_t number = 0, width = 0; number < search->states.count && search->work <= budget; number++) {
        if (number % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(context, "searching, orbits", search->states.count));
        GRAPH_TRY(expand(search, number));
        while (width <= graph_bit_width(search->work))
            search->held[width++] = search->states.count;
    }
    if (search->work > budget && !search->keeps_start)
        return GRAPH_OK;

    search->expanded = (uint32_t)search->builder.state_count;
    search->row.entries.count = search->row.ends.count = 0;
    for (uint32_t number = search->expanded; number < search->states.count; number++)
        GRAPH_TRY(GRAPH_PUSH(context, search->row.ends, 0));
    GRAPH_TRY(graph_builder_append(context, &search->builder, &search->row));
    return graph_builder_finish(context, &search->builder);
}

enum graph_status graph_orbits_build(struct graph_context *context, const struct graph_group *group,
                                     const uint32_t *selection, uint64_t budget, bool keeps_start,
                                     struct graph_orbits *orbits)
{
    const struct graph_network *network = group->points.network;
    *orbits = (struct graph_orbits){0};
    struct search search = {
        .walker = {.context = context, .orbits = orbits}, .held = orbits->held, .keeps_start = keeps_start};
    enum graph_status status = graph_canon_init(context, group, selection, &orbits->canon);
    if (status == GRAPH_OK)
        status = graph_stepper_init(context, network, &orbits->stepper);
    if (status == GRAPH_OK)
        status = explore(&search, budget);

    orbits->work = status == GRAPH_OK ? search.work : 0;
    orbits->expanded = search.expanded;
    if (status == GRAPH_OK && search.expanded > 0) {
        search.builder.lts->reachable = search.builder.lts->sorted = true;
        search.builder.lts->labels = graph_labels_share(network->labels);
        orbits->lts = graph_lts_share(search.builder.lts);
        orbits->vectors = search.states.vectors;
        search.states.vectors = (struct graph_words){0};
    } else {
        graph_canon_release(&orbits->canon);
        graph_stepper_release(&orbits->stepper);
        orbits->stepper = (struct graph_stepper){0};
    }

    walker_release(&search.walker);
    graph_states_release(&search.states);
    graph_rows_release(&search.row);
    graph_lts_free(search.builder.lts);
    return status;
}

void graph_orbits_release(struct graph_orbits *orbits)
{
    graph_canon_release(&orbits->canon);
    graph_stepper_release(&orbits->stepper);
    graph_lts_free(orbits->lts);
    graph_free(orbits->vectors.items);
    *orbits = (struct graph_orbits){0};
}

struct unwinding {
    struct walker walker;
    uint32_t orbit;  /* where the run is */
    uint32_t *back;  /* the symmetry that takes the state of that orbit to the real one */
    uint32_t *start; /* the real state at which the cycle started */
    struct graph_trace step;
    struct graph_trace *trace;
};

static const uint64_t *state_of(const struct graph_orbits *orbits, uint32_t orbit)
{
    return orbits->vectors.items + orbit * orbits->stepper.words;
}

static enum graph_status take(struct unwinding *unwinding, const uint64_t *step)
{
    struct walker *walker = &unwinding->walker;
    const struct graph_orbits *orbits = walker->orbits;
    unwinding->step.steps.count = unwinding->step.moves.count = 0;
    GRAPH_TRY(graph_trace_add_successor(walker->context, &unwinding->step, &orbits->stepper,
                                        state_of(orbits, unwinding->orbit), step));
    GRAPH_TRY(graph_add_step_image(walker->context, orbits->canon.points, unwinding->back, &unwinding->step, 0,
                                   unwinding->trace));

    walker->room.back = unwinding->back;
    choose(walker, step + 1);
    walker->room.back = NULL;
    return GRAPH_OK;
}

static enum graph_status follow(struct unwinding *unwinding, const struct graph_run *run, size_t first, size_t end)
{
    struct walker *walker = &unwinding->walker;
    const struct graph_orbits *orbits = walker->orbits;
    size_t words = orbits->stepper.words;
    for (size_t i = first; i < end; i++) {
        uint32_t label = graph_lts_label(orbits->lts, run->transitions.items[i]);
        uint32_t target = orbits->lts->targets[run->transitions.items[i]];
        walker->steps.count = 0;
        GRAPH_TRY(graph_poll(walker->context, NULL, 0));
        GRAPH_TRY(
            graph_successors(walker->context, &orbits->stepper, state_of(orbits, unwinding->orbit), &walker->steps));

        const uint64_t *step = walker->steps.items;
        for (;; step += 1 + words) {
            assert(step < walker->steps.items + walker->steps.count);
            if (graph_pair_low(*step) != label)
                continue;
            choose(walker, step + 1);
            if (memcmp(walker->packed, state_of(orbits, target), words * sizeof *step) == 0)
                break;
        }
        GRAPH_TRY(take(unwinding, step));
        unwinding->orbit = target;
    }
    return GRAPH_OK;
}

static uint32_t *real_state(struct unwinding *unwinding, uint32_t *real)
{
    struct walker *walker = &unwinding->walker;
    unpack(walker, state_of(walker->orbits, unwinding->orbit));
    for (uint32_t i = 0; i < walker->orbits->canon.points->components; i++)
        real[unwinding->back[i]] = unwinding->back[walker->state[i]];
    return real;
}

/* Each round of the cycle applies the same permutation, so some round comes back to the start. */
static enum graph_status unwind(struct unwinding *unwinding, const struct graph_run *run)
{
    struct walker *walker = &unwinding->walker;
    const struct graph_points *points = walker->orbits->canon.points;
    GRAPH_TRY(walker_init(walker));
    GRAPH_TRY(GRAPH_NEW(walker->context, unwinding->back, points->count));
    GRAPH_TRY(GRAPH_NEW(walker->context, unwinding->start, points->components));
    for (uint32_t point = 0; point < points->count; point++)
        unwinding->back[point] = point;

    bool cycles = run->ending == GRAPH_ENDS_IN_CYCLE;
    unwinding->trace->ending = run->ending;
    unwinding->trace->cycle = run->cycle;
    GRAPH_TRY(follow(unwinding, run, 0, cycles ? run->cycle : run->transitions.count));

    real_state(unwinding, unwinding->start);
    while (cycles) {
        GRAPH_TRY(follow(unwinding, run, run->cycle, run->transitions.count));
        cycles = memcmp(real_state(unwinding, walker->room.scratch), unwinding->start,
                        points->components * sizeof *unwinding->start) != 0;
    }
    return graph_trace_verify(walker->context, points->network, unwinding->trace);
}

enum graph_status graph_orbits_unwind(struct graph_context *context, const struct graph_orbits *orbits,
                                      const struct graph_run *run, struct graph_trace *trace)
{
    struct unwinding unwinding = {.walker = {.context = context, .orbits = orbits}, .trace = trace};
    enum graph_status status = unwind(&unwinding, run);
    walker_release(&unwinding.walker);
    graph_trace_release(&unwinding.step);
    graph_free(unwinding.back);
    graph_free(unwinding.start);
    return status;
}
