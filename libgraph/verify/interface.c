/* Cutting a part down to what its neighbours allow (Lang, FORTE 2006).
 *
 * The interface of a neighbour is its traces over the labels that it takes together with the part. A label that some
 * rule also lets it take without the part stays free, and a rule in which the part moves without it is not held up by
 * it. The part then loses the transitions that it never takes beside all these interfaces. It could not take them in
 * the whole network either, so the reachable product stays exactly what it was. Its states keep their numbers, and so a
 * run through it needs no entry in the journal. */
#include "verify/assembly.h"

#include "lts/relabel.h"
#include "network/product.h"
#include "network/restrict.h"
#include "verify/pieces.h"

#define MOST_NEIGHBOURS 16
#define LEAST_CAP 16384
#define CAP_FACTOR 64 /* of the product with the interfaces, over the size of the part */

enum use {
    UNUSED,
    WITHOUT = 1, /* in a rule without the part */
    WITH = 2,
};

/* The part and its neighbours are those of the plan. */
struct restrictor {
    struct graph_assembly *assembly;
    const struct graph_network *inside;
    uint32_t place;               /* of the part among them */
    struct graph_network network; /* the part, and then the interfaces */
    struct graph_numbers image;   /* by label of a neighbour */
    GRAPH_VECTOR(bool) observed;  /* likewise, all false */
    GRAPH_VECTOR(struct graph_move) moves;
    struct graph_lts *hidden;
    struct graph_exertion exertion;
};

/* The label of a component in a rule, or GRAPH_TAU if it does not move. */
static uint32_t label_in(const struct graph_network *network, const struct graph_rule *rule, uint32_t component)
{
    for (uint32_t i = rule->first; i < rule->first + rule->count; i++)
        if (network->moves.items[i].component == component)
            return network->moves.items[i].label;
    return GRAPH_TAU;
}

/* Fills the image, and adds a rule for each free label. */
static enum graph_status sort_labels(struct restrictor *restrictor, uint32_t neighbour, uint32_t count)
{
    struct graph_context *context = restrictor->assembly->context;
    const struct graph_network *inside = restrictor->inside;
    GRAPH_TRY(GRAPH_RESERVE(context, restrictor->image, count));
    uint32_t *image = memset(restrictor->image.items, UNUSED, count * sizeof *image);
    for (const struct graph_rule *rule = inside->rules.items; rule < inside->rules.items + inside->rules.count; rule++)
        image[label_in(inside, rule, neighbour)] |= label_in(inside, rule, restrictor->place) ? WITH : WITHOUT;

    image[GRAPH_TAU] = GRAPH_TAU;
    for (uint32_t label = 1; label < count; label++) {
        struct graph_move move = {(uint32_t)restrictor->network.components.count, label};
        if (image[label] == (WITH | WITHOUT))
            GRAPH_TRY(graph_network_add_rule(context, &restrictor->network, &move, 1, GRAPH_TAU));
        image[label] = image[label] & WITH ? label : image[label] == WITHOUT ? GRAPH_TAU : GRAPH_NONE;
    }
    return GRAPH_OK;
}

static enum graph_status add_interface(struct restrictor *restrictor, uint32_t neighbour)
{
    struct graph_context *context = restrictor->assembly->context;
    const struct graph_lts *lts = restrictor->inside->components.items[neighbour].lts;
    GRAPH_TRY(sort_labels(restrictor, neighbour, lts->label_count));
    GRAPH_TRY(GRAPH_RESERVE(context, restrictor->observed, lts->label_count));
    memset(restrictor->observed.items, false, lts->label_count);

    graph_lts_free(restrictor->hidden);
    restrictor->hidden = NULL;
    GRAPH_TRY(graph_lts_relabel(context, lts, restrictor->image.items, lts->label_count, &restrictor->hidden));
    GRAPH_TRY(GRAPH_PUSH(context, restrictor->network.components, (struct graph_component){0}));

    struct graph_viewpoint viewpoint = {GRAPH_DETAIL_TRACES, restrictor->observed.items, 0};
    restrictor->exertion.work += graph_lts_size(lts);
    return graph_reduce_linear(context, restrictor->hidden, viewpoint, &restrictor->exertion,
                               &restrictor->network.components.items[restrictor->network.components.count - 1].lts);
}

/* The result of each is the part's own label. */
static enum graph_status add_rule(struct restrictor *restrictor, const struct graph_rule *rule)
{
    struct graph_context *context = restrictor->assembly->context;
    uint32_t label = label_in(restrictor->inside, rule, restrictor->place);
    if (label == GRAPH_TAU)
        return GRAPH_OK;

    restrictor->moves.count = 0;
    GRAPH_TRY(GRAPH_PUSH(context, restrictor->moves, (struct graph_move){0, label}));
    for (uint32_t i = rule->first; i < rule->first + rule->count; i++) {
        struct graph_move move = restrictor->inside->moves.items[i];
        if (move.component == restrictor->place)
            continue;
        move.component += move.component < restrictor->place;
        GRAPH_TRY(GRAPH_PUSH(context, restrictor->moves, move));
    }
    return graph_network_add_rule(context, &restrictor->network, restrictor->moves.items, restrictor->moves.count,
                                  label);
}

static enum graph_status semi_compose(struct restrictor *restrictor, struct graph_piece *piece)
{
    struct graph_context *context = restrictor->assembly->context;
    const struct graph_network *inside = restrictor->inside;
    const struct graph_lts *lts = inside->components.items[restrictor->place].lts;
    GRAPH_TRY(GRAPH_RESERVE(context, restrictor->network.components, inside->components.count));
    restrictor->network.components.items[restrictor->network.components.count++] =
        (struct graph_component){.lts = graph_lts_share(lts)};

    for (uint32_t neighbour = 0; neighbour < inside->components.count; neighbour++)
        if (neighbour != restrictor->place)
            GRAPH_TRY(add_interface(restrictor, neighbour));
    for (size_t i = 0; i < inside->rules.count; i++)
        GRAPH_TRY(add_rule(restrictor, &inside->rules.items[i]));

    struct graph_restriction restriction = {
        .kept = 1, .label_count = lts->label_count, .cap = LEAST_CAP + CAP_FACTOR * graph_lts_size(lts)};
    GRAPH_TRY(graph_semi_compose(context, &restrictor->network, &restriction, &piece->lts));
    piece->lts = piece->lts ? piece->lts : graph_lts_share(lts);
    piece->exertion.work = restrictor->exertion.work + restriction.work;
    return GRAPH_OK;
}

static enum graph_status build_piece(struct graph_assembly *assembly, uint32_t place, struct graph_piece *piece)
{
    struct restrictor restrictor = {.assembly = assembly, .inside = &assembly->plan.inside, .place = place};
    enum graph_status status = semi_compose(&restrictor, piece);

    for (size_t i = 0; i < restrictor.network.components.count; i++)
        graph_lts_free(restrictor.network.components.items[i].lts);
    graph_free(restrictor.network.components.items);
    graph_free(restrictor.network.rules.items);
    graph_free(restrictor.network.moves.items);
    graph_free(restrictor.image.items);
    graph_free(restrictor.observed.items);
    graph_free(restrictor.moves.items);
    graph_lts_free(restrictor.hidden);
    return status;
}

/* For a piece that is not in memory. */
static enum graph_status obtain_piece(struct graph_assembly *assembly, uint32_t place, struct graph_piece *piece)
{
    struct graph_shelf shelf = graph_shelf_of_plan(assembly, GRAPH_PIECE_RESTRICTION, GRAPH_NO_CAP);
    *piece = graph_shelf_take(assembly->context, &shelf);
    if (!piece->lts) {
        GRAPH_TRY(build_piece(assembly, place, piece));
        graph_shelf_put(assembly->context, &shelf, *piece);
    }
    return graph_cache_store(assembly->context, assembly->cache, &assembly->plan.key, piece);
}

/* Plans the part with its first neighbours, and tells its place among them. */
static enum graph_status plan(struct graph_assembly *assembly, uint32_t part, struct graph_words *neighbours,
                              uint32_t *place)
{
    GRAPH_TRY(graph_assembly_neighbours(assembly, part, neighbours));
    size_t count = neighbours->count < MOST_NEIGHBOURS ? neighbours->count : MOST_NEIGHBOURS;
    uint32_t parts[MOST_NEIGHBOURS + 1];
    *place = 0;
    for (size_t i = 0; i < count; i++) {
        *place += neighbours->items[i] < part;
        parts[i + (neighbours->items[i] > part)] = (uint32_t)neighbours->items[i];
    }
    parts[*place] = part;

    GRAPH_TRY(graph_plan_merge(assembly, (struct graph_choice){parts, count + 1}, false));
    assembly->plan.key.items[0] = GRAPH_NONE - *place;
    return GRAPH_OK;
}

enum graph_status graph_assembly_restrict(struct graph_assembly *assembly, uint32_t part,
                                          struct graph_words *neighbours, bool *shrunk)
{
    uint32_t place = 0;
    GRAPH_TRY(graph_poll(assembly->context, "restricting, parts left", assembly->live_count));
    GRAPH_TRY(plan(assembly, part, neighbours, &place));

    struct graph_piece piece = graph_cache_find(assembly->cache, &assembly->plan.key);
    enum graph_status status = piece.lts ? GRAPH_OK : obtain_piece(assembly, place, &piece);
    struct graph_part *old = &assembly->parts[part];
    assembly->work += piece.exertion.work + assembly->plan.key.count;
    assembly->chores += piece.exertion.work + assembly->plan.key.count;
    *shrunk = status == GRAPH_OK && piece.lts->transition_count < old->lts->transition_count;
    if (!*shrunk) {
        graph_lts_free(piece.lts);
        return status;
    }

    graph_lts_free(old->lts);
    old->lts = piece.lts;
    old->identity = piece.identity;
    assembly->restrictions++;
    return graph_assembly_merge(assembly, (struct graph_choice){&part, 1});
}
