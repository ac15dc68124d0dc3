/* Each result is kept with the work that it took, and is given only to a budget that would have paid for it. So an
 * answer does not depend on which property came first. */
#include "verify/symmetries.h"

#include "check/decide.h"
#include "search/fragment.h"
#include "symmetry/orbits.h"
#include "verify/cache.h"

#define FULL_ORDER 64  /* this many symmetries get all of the budget */
#define START_SHARE 16 /* of the work, for the start of a graph that is too large */

struct graph_shared_orbits {
    pthread_mutex_t lock; /* for building them */
    struct graph_orbits orbits;
    size_t users;
};

void graph_symmetries_init(struct graph_symmetries *symmetries, const struct graph_network *network)
{
    *symmetries = (struct graph_symmetries){.network = network};
    pthread_mutex_init(&symmetries->group_lock, NULL);
    pthread_mutex_init(&symmetries->lock, NULL);
}

void graph_symmetries_release(struct graph_symmetries *symmetries)
{
    for (size_t i = 0; i < symmetries->graphs.count; i++) {
        if (!symmetries->graphs.items[i])
            continue;
        graph_orbits_release(&symmetries->graphs.items[i]->orbits);
        pthread_mutex_destroy(&symmetries->graphs.items[i]->lock);
        graph_free(symmetries->graphs.items[i]);
    }
    graph_free(symmetries->graphs.items);
    graph_interner_release(&symmetries->selections);
    graph_group_release(&symmetries->group);
    pthread_mutex_destroy(&symmetries->group_lock);
    pthread_mutex_destroy(&symmetries->lock);
}

static void forget(struct graph_symmetries *symmetries)
{
    for (size_t i = 0; i < symmetries->graphs.count; i++) {
        struct graph_shared_orbits *shared = symmetries->graphs.items[i];
        if (shared && shared->users == 0 && shared->orbits.lts)
            graph_orbits_release(&shared->orbits);
    }
    symmetries->bytes = 0;
}

void graph_symmetries_clear(struct graph_symmetries *symmetries)
{
    pthread_mutex_lock(&symmetries->lock);
    forget(symmetries);
    pthread_mutex_unlock(&symmetries->lock);
}

enum graph_status graph_symmetries_group(struct graph_context *context, struct graph_symmetries *symmetries,
                                         uint64_t budget, const struct graph_group **group)
{
    enum graph_status status = GRAPH_OK;
    struct graph_group *known = &symmetries->group;
    pthread_mutex_lock(&symmetries->group_lock);
    if (!symmetries->found && known->work <= budget) {
        status = graph_group_find(context, symmetries->network, budget, known);
        symmetries->found = status == GRAPH_OK && known->work <= budget;
        if (status != GRAPH_OK)
            graph_group_release(known);
    }
    *group = symmetries->found && known->work <= budget ? known : NULL;
    pthread_mutex_unlock(&symmetries->group_lock);
    return status;
}

/* The work on one property. */
struct query {
    struct graph_context *context;
    struct graph_symmetries *symmetries;
    const struct graph_inquiry *inquiry;
    struct graph_finding *finding;
    uint32_t *selection;
    uint64_t budget;                    /* for the orbits */
    struct graph_shared_orbits *shared; /* it is one of their users */
};

static size_t bytes_in(const struct graph_orbits *orbits)
{
    if (!orbits->lts)
        return 0;
    size_t words = orbits->vectors.count + orbits->lts->state_count + orbits->lts->transition_count;
    for (size_t i = 0; i < orbits->canon.stages.count; i++)
        words += orbits->canon.stages.items[i].members.count * orbits->canon.points->count;
    return words * sizeof(uint64_t);
}

static enum graph_status join(struct query *query)
{
    struct graph_symmetries *symmetries = query->symmetries;
    uint32_t number = 0;
    GRAPH_TRY(GRAPH_RESERVE(query->context, symmetries->graphs, symmetries->graphs.count + 1));
    GRAPH_TRY(graph_intern(query->context, &symmetries->selections, query->selection,
                           symmetries->group.members.count * sizeof *query->selection, &number));
    if (number == symmetries->graphs.count)
        symmetries->graphs.items[symmetries->graphs.count++] = NULL;

    struct graph_shared_orbits **shared = &symmetries->graphs.items[number];
    if (!*shared) {
        GRAPH_TRY(GRAPH_NEW(query->context, *shared, 1));
        pthread_mutex_init(&(*shared)->lock, NULL);
    }
    query->shared = *shared;
    if (query->shared->users++ == 0)
        symmetries->bytes -= bytes_in(&query->shared->orbits);
    return GRAPH_OK;
}

/* The graph that was used last stays, if anything does. */
static void leave(struct query *query)
{
    struct graph_symmetries *symmetries = query->symmetries;
    pthread_mutex_lock(&symmetries->lock);
    if (query->shared->users == 1) {
        size_t bytes = bytes_in(&query->shared->orbits);
        if (symmetries->bytes + bytes > graph_cache_room(query->context))
            forget(symmetries);
        symmetries->bytes += bytes;
    }
    query->shared->users--;
    pthread_mutex_unlock(&symmetries->lock);
}

/* Sets `*built` if the graph is there and within the budget. */
static enum graph_status build(struct query *query, bool *built)
{
    struct graph_orbits *orbits = &query->shared->orbits;
    uint64_t budget = query->budget;
    enum graph_status status = GRAPH_OK;
    pthread_mutex_lock(&query->shared->lock);
    if (!orbits->lts && orbits->work <= budget)
        status = graph_orbits_build(query->context, &query->symmetries->group, query->selection, budget, false, orbits);

    *built = status == GRAPH_OK && orbits->work <= budget;
    query->finding->states = *built ? orbits->lts->state_count : orbits->held[graph_bit_width(budget)];
    pthread_mutex_unlock(&query->shared->lock);
    return status;
}

/* The verdict stands even where its run is too long. */
static enum graph_status unwind(struct query *query, const struct graph_orbits *orbits, const struct graph_run *run)
{
    enum graph_status status = graph_orbits_unwind(query->context, orbits, run, &query->finding->run);
    query->finding->has_run = status == GRAPH_OK;
    return status == GRAPH_TOO_LARGE ? GRAPH_OK : status;
}

static enum graph_status decide_on_whole(struct query *query)
{
    const struct graph_inquiry *inquiry = query->inquiry;
    const struct graph_orbits *orbits = &query->shared->orbits;
    struct graph_question question = {.property = inquiry->property, .labels = inquiry->labels, .lts = orbits->lts};
    GRAPH_TRY(graph_decide(query->context, question.property, question.labels, question.lts, &question.holds));
    query->finding->verdict = question.holds ? GRAPH_TRUE : GRAPH_FALSE;
    query->finding->graph = graph_lts_share(orbits->lts);
    if (!inquiry->wants_run)
        return GRAPH_OK;

    struct graph_witness witness = {0};
    enum graph_status status = graph_find_witness(query->context, &question, false, &witness);
    if (status == GRAPH_OK && witness.found)
        status = unwind(query, orbits, &witness.run);
    query->finding->partial = witness.partial;
    graph_witness_release(&witness);
    return status;
}

/* The transitions keep their numbers. */
static enum graph_status list_rows(const struct graph_orbits *orbits, struct graph_fragment *fragment)
{
    const struct graph_lts *lts = orbits->lts;
    struct graph_rows *rows = &fragment->rows;
    GRAPH_TRY(GRAPH_RESERVE(fragment->context, rows->entries, (size_t)lts->transition_count + 1));
    for (uint32_t i = 0; i < lts->transition_count; i++)
        rows->entries.items[rows->entries.count++] =
            graph_pair(fragment->alphabet->letters[graph_lts_label(lts, i)],
                       lts->targets[i] < orbits->expanded ? lts->targets[i] : orbits->expanded);
    for (uint32_t state = 0; state < orbits->expanded; state++)
        GRAPH_TRY(GRAPH_PUSH(fragment->context, rows->ends, lts->offsets[state + 1]));
    return GRAPH_OK;
}

/* The orbits near the initial state often hold a counterexample, and then a short one. */
static enum graph_status decide_on_start(struct query *query)
{
    const struct graph_inquiry *inquiry = query->inquiry;
    struct graph_orbits orbits = {0};
    struct graph_alphabet alphabet;
    struct graph_fragment fragment = {.context = query->context, .inquiry = inquiry, .alphabet = &alphabet};
    enum graph_status status =
        graph_alphabet_init(query->context, inquiry->property->formula, inquiry->labels, &alphabet);
    if (status == GRAPH_OK)
        status = graph_orbits_build(query->context, &query->symmetries->group, query->selection,
                                    query->budget / START_SHARE, true, &orbits);
    if (status == GRAPH_OK)
        status = list_rows(&orbits, &fragment);
    if (status == GRAPH_OK)
        status = graph_fragment_decide(&fragment, query->finding);
    if (status == GRAPH_OK && query->finding->has_run)
        status = unwind(query, &orbits, &fragment.run);

    graph_fragment_release(&fragment);
    graph_alphabet_release(&alphabet);
    graph_orbits_release(&orbits);
    return status;
}

static enum graph_status search(struct query *query)
{
    const struct graph_inquiry *inquiry = query->inquiry;
    const struct graph_group *group = NULL;
    GRAPH_TRY(graph_symmetries_group(query->context, query->symmetries, inquiry->budget, &group));
    if (!group)
        return GRAPH_OK;
    if (group->levels.count == 0)
        return graph_give_up(query->context, query->finding, "no symmetry was found");

    double order = 1;
    GRAPH_TRY(GRAPH_NEW(query->context, query->selection, group->members.count));
    GRAPH_TRY(graph_canon_select(query->context, group, inquiry->needs->representative, query->selection, &order));
    if (order <= 1)
        return graph_give_up(query->context, query->finding, "no symmetry fixes its actions");

    /* Few symmetries gain little, so they leave most of the time to other strategies. */
    query->budget = inquiry->budget / FULL_ORDER * (order < FULL_ORDER ? (uint64_t)order : FULL_ORDER);

    pthread_mutex_lock(&query->symmetries->lock);
    enum graph_status status = join(query);
    pthread_mutex_unlock(&query->symmetries->lock);
    GRAPH_TRY(status);

    bool built = false;
    GRAPH_TRY(build(query, &built));
    return built ? decide_on_whole(query) : decide_on_start(query);
}

enum graph_status graph_search_orbits(struct graph_context *context, struct graph_symmetries *symmetries,
                                      const struct graph_inquiry *inquiry, struct graph_finding *finding)
{
    struct query query = {.context = context, .symmetries = symmetries, .inquiry = inquiry, .finding = finding};
    enum graph_status status = search(&query);
    if (query.shared)
        leave(&query);
    graph_free(query.selection);
    return status;
}
