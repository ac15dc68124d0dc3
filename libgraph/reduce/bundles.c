/* A bundle knows neither its label nor its target: it only ever hands steps to a twin.
 *
 * A new bundle is urgent, and splits its block before the rest of the old bundle does. What is then left unstable under
 * the old one is a block whose bottom states all had a step that moved, which pays for going through them. */
#include "reduce/bundles.h"

#include <assert.h>

/* Lists. */

static void unlink_node(struct graph_link *links, uint32_t node)
{
    links[links[node].previous].next = links[node].next;
    links[links[node].next].previous = links[node].previous;
    links[node] = (struct graph_link){node, node};
}

static void link_after(struct graph_link *links, uint32_t before, uint32_t node)
{
    links[node] = (struct graph_link){before, links[before].next};
    links[links[before].next].previous = node;
    links[before].next = node;
}

static uint32_t stable_head(const struct graph_bundles *bundles, uint32_t block)
{
    return bundles->capacity + 2 + block;
}

static uint32_t pending_head(const struct graph_bundles *bundles, bool strong)
{
    return bundles->capacity + strong;
}

static void place_state(struct graph_bundles *bundles, uint32_t state)
{
    uint32_t block = bundles->partition->block[state];
    uint32_t head = graph_bundles_head(bundles, block);
    bool bottom = bundles->inert_count[state] == 0;
    link_after(bundles->state_links, bottom ? head : bundles->state_links[head].previous, state);
    bundles->blocks[block].size++;
    bundles->blocks[block].bottom_count += bottom;
}

static void open_block(struct graph_bundles *bundles, uint32_t block)
{
    uint32_t head = graph_bundles_head(bundles, block);
    bundles->state_links[head] = (struct graph_link){head, head};
    head = stable_head(bundles, block);
    bundles->bundle_links[head] = (struct graph_link){head, head};
}

/* Bundles and cells. */

static uint32_t new_bundle(struct graph_bundles *bundles, uint32_t block, bool strong)
{
    uint32_t bundle = bundles->free_bundle;
    if (bundle == GRAPH_NONE)
        bundle = bundles->bundle_count++;
    else
        bundles->free_bundle = bundles->bundles[bundle].twin;
    assert(bundle < bundles->capacity);

    bundles->bundles[bundle] =
        (struct graph_bundle){.block = block, .first = GRAPH_NONE, .strong = strong, .urgent = true};
    link_after(bundles->bundle_links, pending_head(bundles, strong), bundle);
    return bundle;
}

static void recheck(struct graph_bundles *bundles, uint32_t bundle)
{
    struct graph_link *links = bundles->bundle_links;
    if (!bundles->bundles[bundle].urgent) {
        unlink_node(links, bundle);
        link_after(links, links[pending_head(bundles, bundles->bundles[bundle].strong)].previous, bundle);
    }
}

static bool counts(const struct graph_bundles *bundles, const struct graph_cell *cell)
{
    return bundles->bundles[cell->bundle].strong || bundles->inert_count[cell->source] == 0;
}

static void attach(struct graph_bundles *bundles, uint32_t index, uint32_t bundle)
{
    struct graph_cell *cell = &bundles->cells[index];
    struct graph_bundle *owner = &bundles->bundles[bundle];
    cell->bundle = bundle;
    cell->link = (struct graph_link){GRAPH_NONE, owner->first};
    if (owner->first != GRAPH_NONE)
        bundles->cells[owner->first].link.previous = index;
    owner->first = index;
    owner->covered += counts(bundles, cell);
}

/* Frees the bundle with its last cell. */
static void detach(struct graph_bundles *bundles, uint32_t index)
{
    struct graph_cell *cell = &bundles->cells[index];
    struct graph_bundle *owner = &bundles->bundles[cell->bundle];
    owner->covered -= counts(bundles, cell);
    if (cell->link.previous == GRAPH_NONE)
        owner->first = cell->link.next;
    else
        bundles->cells[cell->link.previous].link.next = cell->link.next;
    if (cell->link.next != GRAPH_NONE)
        bundles->cells[cell->link.next].link.previous = cell->link.previous;

    if (owner->first == GRAPH_NONE) {
        unlink_node(bundles->bundle_links, cell->bundle);
        owner->twin = bundles->free_bundle;
        bundles->free_bundle = cell->bundle;
    }
    cell->bundle = GRAPH_NONE;
}

/* Puts a step into `*cell` if that is the cell of its source in the bundle, and otherwise into a new one. */
static void add_step(struct graph_bundles *bundles, uint32_t step, uint32_t bundle, uint32_t *cell)
{
    uint32_t source = bundles->sources[step];
    if (*cell >= bundles->cell_count || bundles->cells[*cell].bundle != bundle ||
        bundles->cells[*cell].source != source) {
        uint32_t fresh = bundles->free_cell;
        if (fresh == GRAPH_NONE)
            fresh = bundles->cell_count++;
        else
            bundles->free_cell = bundles->cells[fresh].link.next;
        assert(fresh < bundles->capacity);

        bundles->cells[fresh] = (struct graph_cell){.source = source, .twin = GRAPH_NONE};
        attach(bundles, fresh, bundle);
        *cell = fresh;
    }
    bundles->cells[*cell].count++;
    bundles->cell_of[step] = *cell;
}

static uint32_t twin_of(struct graph_bundles *bundles, uint32_t bundle, uint32_t block)
{
    struct graph_bundle *old = &bundles->bundles[bundle];
    if (old->stamp != bundles->stamp) {
        old->stamp = bundles->stamp;
        old->twin = new_bundle(bundles, block, old->strong);
    }
    return old->twin;
}

/* Moving states. */

/* The steps of a state into the block that it left, or out of the block that was left, are in one new bundle. */
static void expose(struct graph_bundles *bundles, uint32_t step, uint32_t *bundle)
{
    uint32_t source = bundles->sources[step];
    if (*bundle == GRAPH_NONE)
        *bundle = new_bundle(bundles, bundles->partition->block[source], false);
    add_step(bundles, step, *bundle, &bundles->exposed[source]);
    bundles->broke_unit |= bundles->member[source];

    /* The last count is taken by `sink`, which brings the bundles up to date. */
    if (bundles->inert_count[source] > 1)
        bundles->inert_count[source]--;
    else
        bundles->sunk.items[bundles->sunk.count++] = source;
}

static void move_outgoing(struct graph_bundles *bundles, uint32_t state, uint32_t *exposed)
{
    const struct graph_lts *lts = bundles->lts;
    const uint32_t *block = bundles->partition->block;

    for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++) {
        uint32_t cell = bundles->cell_of[step];
        if (cell == GRAPH_NONE) {
            if (block[lts->targets[step]] != block[state])
                expose(bundles, step, exposed);
        } else if (bundles->bundles[bundles->cells[cell].bundle].block != block[state]) {
            uint32_t twin = twin_of(bundles, bundles->cells[cell].bundle, block[state]);
            detach(bundles, cell);
            attach(bundles, cell, twin);
        }
    }
}

static void move_incoming(struct graph_bundles *bundles, uint32_t state, uint32_t *exposed)
{
    const uint32_t *block = bundles->partition->block;

    for (uint32_t i = bundles->incoming_offsets[state]; i < bundles->incoming_offsets[state + 1]; i++) {
        uint32_t step = bundles->incoming[i];
        uint32_t index = bundles->cell_of[step];
        if (index == GRAPH_NONE) {
            if (block[bundles->sources[step]] != block[state])
                expose(bundles, step, exposed);
            continue;
        }

        struct graph_cell *cell = &bundles->cells[index];
        const struct graph_bundle *old = &bundles->bundles[cell->bundle];
        if (old->stamp != bundles->stamp)
            recheck(bundles, cell->bundle);
        add_step(bundles, step, twin_of(bundles, cell->bundle, old->block), &cell->twin);
        if (--cell->count == 0) {
            detach(bundles, index);
            cell->link.next = bundles->free_cell;
            bundles->free_cell = index;
        }
    }
}

/* A new bottom state covers its own bundles, and puts all others of its block in doubt. */
static void sink(struct graph_bundles *bundles, uint32_t state)
{
    uint32_t block = bundles->partition->block[state];
    unlink_node(bundles->state_links, state);
    bundles->blocks[block].size--;
    bundles->inert_count[state] = 0;
    place_state(bundles, state);

    bundles->stamp++;
    for (uint32_t step = bundles->lts->offsets[state]; step < bundles->lts->offsets[state + 1]; step++) {
        struct graph_bundle *bundle = &bundles->bundles[bundles->cells[bundles->cell_of[step]].bundle];
        bundle->covered += !bundle->strong && bundle->stamp != bundles->stamp;
        bundle->stamp = bundles->stamp;
    }

    struct graph_link *links = bundles->bundle_links;
    uint32_t stable = stable_head(bundles, block);
    uint32_t pending = pending_head(bundles, false);
    if (links[stable].next != stable) {
        links[links[stable].next].previous = links[pending].previous;
        links[links[pending].previous].next = links[stable].next;
        links[links[stable].previous].next = pending;
        links[pending].previous = links[stable].previous;
        links[stable] = (struct graph_link){stable, stable};
    }
}

void graph_bundles_move(struct graph_bundles *bundles, const uint32_t *states, size_t count)
{
    struct graph_partition *partition = bundles->partition;
    struct graph_bundle_block *old = &bundles->blocks[partition->block[states[0]]];
    uint32_t fresh = partition->block_count++;
    open_block(bundles, fresh);
    for (size_t i = 0; i < count; i++) {
        unlink_node(bundles->state_links, states[i]);
        old->size--;
        old->bottom_count -= bundles->inert_count[states[i]] == 0;
        partition->block[states[i]] = fresh;
        place_state(bundles, states[i]);
    }

    uint32_t exposed[] = {GRAPH_NONE, GRAPH_NONE};
    bundles->stamp++;
    for (size_t i = 0; i < count; i++)
        move_outgoing(bundles, states[i], &exposed[0]);
    bundles->stamp++;
    for (size_t i = 0; i < count; i++)
        move_incoming(bundles, states[i], &exposed[1]);

    while (bundles->sunk.count > 0)
        sink(bundles, bundles->sunk.items[--bundles->sunk.count]);
}

uint32_t graph_bundles_next(struct graph_bundles *bundles)
{
    struct graph_link *links = bundles->bundle_links;
    for (;;) {
        uint32_t index = links[pending_head(bundles, true)].next;
        if (index >= bundles->capacity && !bundles->broke_unit)
            index = links[pending_head(bundles, false)].next;
        if (index >= bundles->capacity)
            return GRAPH_NONE;

        struct graph_bundle *bundle = &bundles->bundles[index];
        const struct graph_bundle_block *block = &bundles->blocks[bundle->block];
        bundle->urgent = false;
        unlink_node(links, index);
        if (!bundle->strong)
            link_after(links, stable_head(bundles, bundle->block), index);
        if (bundle->covered != (bundle->strong ? block->size : block->bottom_count))
            return index;
    }
}

/* Setting up. */

static enum graph_status allocate(struct graph_bundles *bundles)
{
    struct graph_context *context = bundles->partition->context;
    size_t states = bundles->lts->state_count;
    size_t steps = bundles->lts->transition_count;
    if (steps + states > GRAPH_MAX_TRANSITIONS)
        return graph_fail(context, GRAPH_TOO_LARGE, "a graph has more than %u states and transitions together",
                          GRAPH_MAX_TRANSITIONS);
    bundles->capacity = (uint32_t)steps + 2;

    GRAPH_TRY(GRAPH_NEW(context, bundles->incoming_offsets, states + 1));
    GRAPH_TRY(GRAPH_NEW(context, bundles->incoming, steps));
    GRAPH_TRY(GRAPH_NEW(context, bundles->sources, steps));
    GRAPH_TRY(GRAPH_NEW(context, bundles->cell_of, steps));
    GRAPH_TRY(GRAPH_NEW(context, bundles->inert_count, states));
    GRAPH_TRY(GRAPH_NEW(context, bundles->exposed, states));
    GRAPH_TRY(GRAPH_NEW(context, bundles->sunk.items, states));
    GRAPH_TRY(GRAPH_NEW(context, bundles->blocks, states));
    GRAPH_TRY(GRAPH_NEW(context, bundles->state_links, 2 * states));
    GRAPH_TRY(GRAPH_NEW(context, bundles->bundle_links, (size_t)bundles->capacity + 2 + states));
    GRAPH_TRY(GRAPH_NEW(context, bundles->bundles, bundles->capacity));
    return GRAPH_NEW(context, bundles->cells, bundles->capacity);
}

static void index_steps(struct graph_bundles *bundles)
{
    const struct graph_lts *lts = bundles->lts;
    const uint32_t *block = bundles->partition->block;
    for (uint32_t state = 0; state < lts->state_count; state++) {
        for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++) {
            bool inert = graph_lts_label(lts, step) == GRAPH_TAU && block[lts->targets[step]] == block[state];
            bundles->sources[step] = state;
            bundles->cell_of[step] = inert ? GRAPH_NONE : 0;
            bundles->inert_count[state] += inert;
            bundles->incoming_offsets[lts->targets[step]]++;
        }
    }

    for (uint32_t state = 0; state < lts->state_count; state++)
        bundles->incoming_offsets[state + 1] += bundles->incoming_offsets[state];
    for (int internal = 0; internal < 2; internal++)
        for (uint32_t step = 0; step < lts->transition_count; step++)
            if ((graph_lts_label(lts, step) == GRAPH_TAU) == internal)
                bundles->incoming[--bundles->incoming_offsets[lts->targets[step]]] = step;
}

/* One bundle for each label of the block. `latest` has, by label, the last cell that was made for it. */
static void bundle_by_label(struct graph_bundles *bundles, uint32_t block, uint32_t *latest)
{
    const struct graph_partition *partition = bundles->partition;
    const struct graph_lts *lts = bundles->lts;
    uint32_t head = graph_bundles_head(bundles, block);
    uint32_t first_cell = bundles->cell_count;

    for (uint32_t state = bundles->state_links[head].next; state != head; state = bundles->state_links[state].next) {
        for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++) {
            if (bundles->cell_of[step] == GRAPH_NONE)
                continue;

            uint32_t label = graph_lts_label(lts, step);
            uint32_t plain = partition->lts->label_count;
            bool strong = label == plain || (label != GRAPH_TAU && label < plain && graph_is_strong(partition, label));
            bool known = latest[label] != GRAPH_NONE && latest[label] >= first_cell;
            add_step(bundles, step, known ? bundles->cells[latest[label]].bundle : new_bundle(bundles, block, strong),
                     &latest[label]);
        }
    }
}

static enum graph_status make_bundles(struct graph_bundles *bundles)
{
    const struct graph_partition *partition = bundles->partition;
    uint32_t *latest = NULL;
    GRAPH_TRY(GRAPH_NEW(partition->context, latest, bundles->lts->label_count));
    memset(latest, 0xff, bundles->lts->label_count * sizeof *latest);
    for (uint32_t block = 0; block < partition->block_count; block++)
        bundle_by_label(bundles, block, latest);
    graph_free(latest);

    /* The steps into each block then leave for twins, as if it had just been split off. */
    for (uint32_t block = 0, unused = GRAPH_NONE; block < partition->block_count; block++) {
        uint32_t head = graph_bundles_head(bundles, block);
        bundles->stamp++;
        for (uint32_t state = bundles->state_links[head].next; state != head; state = bundles->state_links[state].next)
            move_incoming(bundles, state, &unused);
    }
    return GRAPH_OK;
}

enum graph_status graph_bundles_init(struct graph_partition *partition, struct graph_bundles *bundles)
{
    *bundles = (struct graph_bundles){.partition = partition, .free_cell = GRAPH_NONE, .free_bundle = GRAPH_NONE};
    GRAPH_TRY(GRAPH_NEW(partition->context, bundles->member, partition->lts->state_count));
    GRAPH_TRY(graph_unroll_units(partition, bundles->member, &bundles->lts));
    GRAPH_TRY(allocate(bundles));
    index_steps(bundles);

    for (uint32_t head = bundles->capacity; head < bundles->capacity + 2; head++)
        bundles->bundle_links[head] = (struct graph_link){head, head};
    for (uint32_t block = 0; block < partition->block_count; block++)
        open_block(bundles, block);
    for (uint32_t state = 0; state < partition->lts->state_count; state++)
        place_state(bundles, state);
    return make_bundles(bundles);
}

void graph_bundles_release(struct graph_bundles *bundles)
{
    GRAPH_FREE_ALL(bundles->member, bundles->incoming_offsets, bundles->incoming, bundles->sources, bundles->cell_of,
                   bundles->inert_count, bundles->exposed, bundles->sunk.items, bundles->blocks, bundles->state_links,
                   bundles->bundle_links, bundles->bundles, bundles->cells);
    graph_lts_free(bundles->lts);
}
