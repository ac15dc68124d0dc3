/* Refinement by splitters. An unstable bundle parts its block into the states that reach it by inert steps and those
 * that avoid it. Both sides are searched in lockstep until one is complete, so a split costs only the smaller
 * (Groote, Jansen, CONCUR 2025). The smaller side moves, which a state can do log n times. */
#include "reduce/bundles.h"

#define POLL_WORK 65536

enum side {
    UNSEEN,
    REACHES,
    AVOIDS,
};

/* The states that were found, and the place of a walk over the internal steps into them. */
struct search {
    uint32_t *found;
    size_t count;
    size_t expanded;
    uint32_t incoming;
    uint32_t incoming_end;
    uint64_t work;
};

struct split {
    struct graph_bundles bundles;
    unsigned char *side; /* by state */
    uint32_t *avoiding;  /* by state: how many of its inert steps are known to avoid the bundle */
    uint32_t *touched;   /* the states where that is not 0 */
    size_t touched_count;

    uint32_t bundle;
    bool strong;
    struct search reach;
    uint32_t cell; /* the next source */
    struct search avoid;
    uint32_t listed;    /* the last state that was taken from the block's list */
    uint32_t uncovered; /* how many of those that must have a cell, and have none, are still to come */
    uint32_t candidate; /* it avoids the bundle unless it has a cell in it; GRAPH_NONE if there is none */
};

static void find(struct split *split, struct search *search, uint32_t state, enum side side)
{
    split->side[state] = (unsigned char)side;
    search->found[search->count++] = state;
}

/* Takes one step of the walk, and gives the source of an inert step or GRAPH_NONE. Returns false at the end. */
static bool walk(const struct split *split, struct search *search, uint32_t *source)
{
    const struct graph_bundles *bundles = &split->bundles;
    *source = GRAPH_NONE;
    if (split->strong)
        return false;

    if (search->incoming == search->incoming_end) {
        if (search->expanded == search->count)
            return false;
        uint32_t state = search->found[search->expanded++];
        search->incoming = bundles->incoming_offsets[state];
        search->incoming_end = bundles->incoming_offsets[state + 1];
        return true;
    }

    uint32_t step = bundles->incoming[search->incoming++];
    if (bundles->cell_of[step] == GRAPH_NONE)
        *source = bundles->sources[step];
    else if (graph_lts_label(bundles->lts, step) != GRAPH_TAU)
        search->incoming = search->incoming_end;
    return true;
}

/* These two return false once their side is complete. */

static bool advance_reach(struct split *split)
{
    uint32_t state = GRAPH_NONE;
    if (split->cell != GRAPH_NONE) {
        state = split->bundles.cells[split->cell].source;
        split->cell = split->bundles.cells[split->cell].link.next;
    } else if (!walk(split, &split->reach, &state)) {
        return false;
    }

    if (state != GRAPH_NONE && split->side[state] == UNSEEN)
        find(split, &split->reach, state, REACHES);
    split->reach.work++;
    return true;
}

static bool has_cell(const struct split *split, uint32_t state)
{
    const struct graph_bundles *bundles = &split->bundles;
    if (split->side[state] == REACHES || split->cell == GRAPH_NONE)
        return split->side[state] == REACHES;

    for (uint32_t step = bundles->lts->offsets[state]; step < bundles->lts->offsets[state + 1]; step++)
        if (bundles->cell_of[step] != GRAPH_NONE && bundles->cells[bundles->cell_of[step]].bundle == split->bundle)
            return true;
    return false;
}

static bool advance_avoid(struct split *split)
{
    const struct graph_bundles *bundles = &split->bundles;
    uint32_t state = split->candidate;
    split->candidate = GRAPH_NONE;

    if (state != GRAPH_NONE) {
        if (!has_cell(split, state)) {
            find(split, &split->avoid, state, AVOIDS);
            split->uncovered -= split->uncovered > 0;
        }
    } else if (split->uncovered > 0) {
        split->candidate = split->listed = bundles->state_links[split->listed].next;
    } else if (!walk(split, &split->avoid, &state)) {
        return false;
    } else if (state != GRAPH_NONE) {
        if (split->avoiding[state]++ == 0)
            split->touched[split->touched_count++] = state;
        if (split->avoiding[state] == bundles->inert_count[state])
            split->candidate = state;
    }

    /* Looking through a candidate's row is paid for beforehand, so that the other side can finish first. */
    split->avoid.work++;
    state = split->candidate;
    if (state != GRAPH_NONE && split->cell != GRAPH_NONE && split->side[state] == UNSEEN)
        split->avoid.work += bundles->lts->offsets[state + 1] - bundles->lts->offsets[state];
    return true;
}

static void start(struct split *split, uint32_t index)
{
    const struct graph_bundles *bundles = &split->bundles;
    const struct graph_bundle *bundle = &bundles->bundles[index];
    const struct graph_bundle_block *block = &bundles->blocks[bundle->block];

    split->bundle = index;
    split->strong = bundle->strong;
    split->reach = (struct search){.found = split->reach.found};
    split->cell = bundle->first;
    split->avoid = (struct search){.found = split->avoid.found};
    split->listed = graph_bundles_head(bundles, bundle->block);
    split->uncovered = (bundle->strong ? block->size : block->bottom_count) - bundle->covered;
    split->candidate = GRAPH_NONE;
}

static void forget(struct split *split, struct search *search)
{
    for (size_t i = 0; i < search->count; i++)
        split->side[search->found[i]] = UNSEEN;
}

static void split_by(struct split *split, uint32_t bundle)
{
    struct graph_bundles *bundles = &split->bundles;
    start(split, bundle);

    bool reaching = true;
    do
        reaching = split->reach.work <= split->avoid.work;
    while (reaching ? advance_reach(split) : advance_avoid(split));

    struct search *complete = reaching ? &split->reach : &split->avoid;
    struct search *other = reaching ? &split->avoid : &split->reach;
    uint32_t block = bundles->bundles[bundle].block;
    forget(split, other);

    struct search *smaller = complete;
    if (2 * complete->count > bundles->blocks[block].size) {
        uint32_t head = graph_bundles_head(bundles, block);
        smaller = other;
        smaller->count = 0;
        for (uint32_t state = bundles->state_links[head].next; state != head; state = bundles->state_links[state].next)
            if (split->side[state] == UNSEEN)
                smaller->found[smaller->count++] = state;
    }

    forget(split, complete);
    while (split->touched_count > 0)
        split->avoiding[split->touched[--split->touched_count]] = 0;
    graph_bundles_move(bundles, smaller->found, smaller->count);
}

static enum graph_status run(struct graph_partition *partition, struct split *split)
{
    struct graph_context *context = partition->context;
    uint32_t states = partition->lts->state_count;
    GRAPH_TRY(graph_bundles_init(partition, &split->bundles));
    GRAPH_TRY(GRAPH_NEW(context, split->side, states));
    GRAPH_TRY(GRAPH_NEW(context, split->avoiding, states));
    GRAPH_TRY(GRAPH_NEW(context, split->touched, states));
    GRAPH_TRY(GRAPH_NEW(context, split->reach.found, states));
    GRAPH_TRY(GRAPH_NEW(context, split->avoid.found, states));

    uint64_t unpolled = POLL_WORK;
    for (uint32_t bundle; (bundle = graph_bundles_next(&split->bundles)) != GRAPH_NONE;) {
        split_by(split, bundle);
        unpolled += split->reach.work;
        if (unpolled > POLL_WORK) {
            unpolled = 0;
            GRAPH_TRY(graph_poll(context, "minimizing, blocks", partition->block_count));
        }
    }
    return GRAPH_OK;
}

enum graph_status graph_refine_by_splitters(struct graph_partition *partition, bool *stable)
{
    struct split split = {0};
    enum graph_status status = run(partition, &split);
    *stable = !split.bundles.broke_unit && !partition->weights;

    graph_bundles_release(&split.bundles);
    GRAPH_FREE_ALL(split.side, split.avoiding, split.touched, split.reach.found, split.avoid.found);
    return status;
}
