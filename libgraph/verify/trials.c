/* The measured order of composition: try the merges of neighbours, and take the one that grows least.
 *
 * Candidates wait in a heap by their growth. One that is not measured yet stands there with the least growth that it
 * can hope for, given the cap that its product is known to be past; when it comes first it is tried under a larger
 * cap. So no product is built that is far larger than the merge which is taken. Once caps are large the product of all
 * parts is tried under them too, since a part out of its context can outgrow the whole. That is not worth it
 * for a linear reduction, where larger caps go to making the parts deterministic instead.
 *
 * Small trials are chores, which count as no work, but lead to a glance at the whole once they add up. */
#include "verify/assembly.h"

#include "base/bits.h"
#include "network/product.h"

#define LEAST_CAP 256
#define CAP_GROWTH 4
#define HOPED_REDUCTION 4
#define POLISH_SHARE 4 /* a part may take this fraction of the work that its product is about to get */
#define RESTRICTING_PASSES 4
#define LEAST_WHOLE_CAP 65536
#define SMALL_PRODUCT 8192 /* these are as many as the parts, and count as no work */
/* A part with more neighbours keeps its old candidates, which are measured again when they come up. */
#define EAGER_NEIGHBOURS 16

struct candidate {
    int64_t growth; /* in states and transitions */
    uint64_t cap;   /* of the last trial */
    uint64_t bulk;  /* among equal growths, the least goes first */
    uint32_t parts[2];
    uint32_t versions[2];
    bool measured;
};

struct trials {
    struct graph_assembly *assembly;
    struct graph_lts **whole; /* once it is there, all is done */
    GRAPH_VECTOR(struct candidate) heap;
    struct graph_interner offered; /* parts and versions */
    struct graph_words neighbours;
    uint64_t whole_cap;
    struct graph_numbers pending; /* the parts to restrict */
    bool *is_pending;             /* by part */
};

static bool precedes(const struct candidate *left, const struct candidate *right)
{
    if (left->growth != right->growth)
        return left->growth < right->growth;
    if (left->bulk != right->bulk)
        return left->bulk < right->bulk;
    return graph_pair(left->parts[0], left->parts[1]) < graph_pair(right->parts[0], right->parts[1]);
}

static enum graph_status push(struct trials *trials, struct candidate candidate)
{
    GRAPH_TRY(GRAPH_PUSH(trials->assembly->context, trials->heap, candidate));
    struct candidate *heap = trials->heap.items;
    size_t place = trials->heap.count - 1;
    for (; place > 0 && precedes(&candidate, &heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = candidate;
    return GRAPH_OK;
}

static struct candidate pop(struct trials *trials)
{
    struct candidate *heap = trials->heap.items;
    struct candidate first = heap[0];
    size_t count = --trials->heap.count;
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &heap[count]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = heap[count];
    return first;
}

static uint64_t size_of(const struct trials *trials, const struct candidate *candidate)
{
    const struct graph_part *parts = trials->assembly->parts;
    return graph_lts_size(parts[candidate->parts[0]].lts) + graph_lts_size(parts[candidate->parts[1]].lts);
}

static int64_t growth_to(const struct trials *trials, const struct candidate *candidate, uint64_t size)
{
    return (int64_t)size - (int64_t)size_of(trials, candidate);
}

static enum graph_status offer(struct trials *trials, uint32_t one, uint32_t other)
{
    const struct graph_part *parts = trials->assembly->parts;
    while (!parts[one].lts)
        one = parts[one].heir;
    while (!parts[other].lts)
        other = parts[other].heir;
    if (one == other)
        return GRAPH_OK;

    uint32_t low = one < other ? one : other;
    uint32_t high = one < other ? other : one;
    uint32_t key[] = {low, high, parts[low].version, parts[high].version};
    uint32_t known = graph_interner_count(&trials->offered);
    uint32_t number = 0;
    GRAPH_TRY(graph_intern(trials->assembly->context, &trials->offered, key, sizeof key, &number));
    if (number < known)
        return GRAPH_OK;

    struct candidate candidate = {.parts = {low, high}, .versions = {key[2], key[3]}};
    /* One part that swallows all others is reduced again for each. That pays only on the way to the whole. */
    candidate.bulk = trials->assembly->partly ? size_of(trials, &candidate) / LEAST_CAP : 0;
    candidate.growth = growth_to(trials, &candidate, size_of(trials, &candidate) / HOPED_REDUCTION);
    return push(trials, candidate);
}

static enum graph_status offer_neighbours(struct trials *trials, uint32_t part, size_t most)
{
    GRAPH_TRY(graph_assembly_neighbours(trials->assembly, part, &trials->neighbours));
    for (size_t i = 0; trials->neighbours.count <= most && i < trials->neighbours.count; i++)
        GRAPH_TRY(offer(trials, part, (uint32_t)trials->neighbours.items[i]));
    return GRAPH_OK;
}

/* For parts that share no rule. */
static enum graph_status offer_in_a_row(struct trials *trials)
{
    for (uint32_t part = 1, previous = 0; part < trials->assembly->part_count; part++) {
        if (trials->assembly->parts[part].lts) {
            GRAPH_TRY(offer(trials, previous, part));
            previous = part;
        }
    }
    return GRAPH_OK;
}

static enum graph_status measure(struct trials *trials, struct candidate candidate)
{
    uint64_t least = LEAST_CAP + size_of(trials, &candidate);
    candidate.cap = CAP_GROWTH * (candidate.cap ? candidate.cap : least);
    struct graph_assembly *assembly = trials->assembly;
    if (candidate.cap > SMALL_PRODUCT && candidate.cap > assembly->budget) {
        assembly->work += candidate.cap;
        return GRAPH_OK;
    }

    /* A candidate whose part changes is stale. */
    for (size_t i = 0; i < 2; i++) {
        GRAPH_TRY(graph_assembly_polish(assembly, candidate.parts[i], candidate.cap / POLISH_SHARE));
        if (assembly->parts[candidate.parts[i]].version != candidate.versions[i])
            return push(trials, candidate);
    }

    if (candidate.cap >= CAP_GROWTH * trials->whole_cap && !assembly->partly &&
        assembly->goal->detail == GRAPH_DETAIL_BRANCHING) {
        trials->whole_cap = candidate.cap;
        assembly->work += candidate.cap;
        GRAPH_TRY(graph_assembly_finish(trials->assembly, candidate.cap, trials->whole));
        if (*trials->whole)
            return GRAPH_OK;
    }

    struct graph_piece piece = {0};
    GRAPH_TRY(graph_assembly_try(trials->assembly, (struct graph_choice){candidate.parts, 2}, candidate.cap, &piece));
    candidate.measured = piece.lts != NULL;
    uint64_t work = piece.lts ? piece.size + piece.exertion.work : candidate.cap;
    assembly->work += work > SMALL_PRODUCT ? work : 0;
    assembly->chores += (work > SMALL_PRODUCT ? 0 : work) + assembly->plan.rules.count;
    uint64_t size = piece.lts ? graph_lts_size(piece.lts) : candidate.cap / HOPED_REDUCTION;
    candidate.growth = growth_to(trials, &candidate, size);
    graph_lts_free(piece.lts);
    GRAPH_TRY(push(trials, candidate));
    return graph_assembly_glance(assembly, trials->whole);
}

static enum graph_status add_pending(struct trials *trials, uint32_t part)
{
    if (trials->is_pending[part])
        return GRAPH_OK;
    trials->is_pending[part] = true;
    return GRAPH_PUSH(trials->assembly->context, trials->pending, part);
}

/* Restricts the pending parts, and the neighbours of those that shrink, for a few passes. */
static enum graph_status restrict_pending(struct trials *trials)
{
    struct graph_assembly *assembly = trials->assembly;
    size_t most = RESTRICTING_PASSES * trials->pending.count;
    for (size_t next = 0; next < trials->pending.count && !*trials->whole; next++) {
        uint32_t part = trials->pending.items[next];
        bool shrunk = false;
        trials->is_pending[part] = false;
        if (next < most && assembly->work <= assembly->budget)
            GRAPH_TRY(graph_assembly_restrict(assembly, part, &trials->neighbours, &shrunk));
        for (size_t i = 0; shrunk && i < trials->neighbours.count; i++)
            GRAPH_TRY(add_pending(trials, (uint32_t)trials->neighbours.items[i]));
        GRAPH_TRY(graph_assembly_glance(assembly, trials->whole));
    }
    trials->pending.count = 0;
    return GRAPH_OK;
}

static enum graph_status restrict_all(struct trials *trials)
{
    struct graph_assembly *assembly = trials->assembly;
    GRAPH_TRY(GRAPH_NEW(assembly->context, trials->is_pending, assembly->part_count));
    for (uint32_t part = 0; assembly->live_count > 1 && part < assembly->part_count; part++)
        if (assembly->parts[part].lts)
            GRAPH_TRY(add_pending(trials, part));
    return restrict_pending(trials);
}

/* A new part has new interfaces on both sides. */
static enum graph_status restrict_around(struct trials *trials, uint32_t part)
{
    GRAPH_TRY(add_pending(trials, part));
    GRAPH_TRY(graph_assembly_neighbours(trials->assembly, part, &trials->neighbours));
    for (size_t i = 0; trials->neighbours.count <= EAGER_NEIGHBOURS && i < trials->neighbours.count; i++)
        GRAPH_TRY(add_pending(trials, (uint32_t)trials->neighbours.items[i]));
    return restrict_pending(trials);
}

/* The last product is tried under growing caps too, as long as polishing a part may yet make it smaller. */
static enum graph_status finish_by_trials(struct graph_assembly *assembly, struct graph_lts **result)
{
    for (uint64_t cap = LEAST_WHOLE_CAP; !*result && assembly->work <= assembly->budget; cap *= CAP_GROWTH) {
        bool rough = false;
        for (uint32_t part = 0; part < assembly->part_count; part++) {
            if (assembly->parts[part].lts)
                GRAPH_TRY(graph_assembly_polish(assembly, part, cap / POLISH_SHARE));
            rough |= assembly->parts[part].lts && assembly->parts[part].tried != GRAPH_NO_CAP;
        }
        if (!rough)
            break;

        GRAPH_TRY(graph_assembly_finish(assembly, cap, result));
        assembly->work += *result ? 0 : cap;
    }
    return GRAPH_OK;
}

static enum graph_status run(struct trials *trials)
{
    struct graph_assembly *assembly = trials->assembly;
    GRAPH_TRY(graph_assembly_glance(assembly, trials->whole));
    if (assembly->restricts)
        GRAPH_TRY(restrict_all(trials));
    for (uint32_t part = 0; assembly->live_count > 2 && part < assembly->part_count; part++)
        GRAPH_TRY(offer_neighbours(trials, part, SIZE_MAX));

    while (assembly->live_count > 2 && !*trials->whole && assembly->work <= assembly->budget) {
        if (trials->heap.count == 0)
            GRAPH_TRY(offer_in_a_row(trials));

        struct candidate best = pop(trials);
        if (assembly->parts[best.parts[0]].version != best.versions[0] ||
            assembly->parts[best.parts[1]].version != best.versions[1]) {
            GRAPH_TRY(offer(trials, best.parts[0], best.parts[1]));
        } else if (!best.measured) {
            GRAPH_TRY(measure(trials, best));
        } else {
            GRAPH_TRY(graph_assembly_merge(assembly, (struct graph_choice){best.parts, 2}));
            if (assembly->restricts)
                GRAPH_TRY(restrict_around(trials, best.parts[0]));
            GRAPH_TRY(offer_neighbours(trials, best.parts[0], EAGER_NEIGHBOURS));
        }
    }
    return finish_by_trials(assembly, trials->whole);
}

enum graph_status graph_merge_by_trials(struct graph_assembly *assembly, struct graph_lts **result)
{
    struct trials trials = {.assembly = assembly, .whole = result, .whole_cap = LEAST_WHOLE_CAP / CAP_GROWTH};
    enum graph_status status = run(&trials);
    graph_free(trials.heap.items);
    graph_free(trials.pending.items);
    graph_free(trials.is_pending);
    graph_free(trials.neighbours.items);
    graph_interner_release(&trials.offered);
    return status;
}
