/* A piece is named as in memory, but by the contents of its parts instead of their identities. So after a change to a
 * component, only the pieces that it really changes are built again.
 *
 * Lumped pieces are not kept, since their labels have texts that no plan names. */
#include "verify/pieces.h"

#include "verify/content.h"

/* A bound on the size of the product, unless several rules share a move. */
static double most_size(const struct graph_network *network)
{
    double states = 1;
    double degree = 1;
    for (size_t i = 0; i < network->components.count && states < GRAPH_WORTH_A_FILE; i++) {
        const struct graph_lts *lts = network->components.items[i].lts;
        states *= lts->state_count;
        degree += (double)lts->transition_count / lts->state_count;
    }
    return states * degree;
}

static bool is_kept(const struct graph_context *context, const struct graph_network *network,
                    const struct graph_goal *goal)
{
    return graph_has_store(context) && !goal->equivalence.lumps && most_size(network) >= GRAPH_WORTH_A_FILE;
}

struct graph_shelf graph_shelf_of_plan(const struct graph_assembly *assembly, enum graph_piece_kind kind, uint64_t cap)
{
    const struct graph_plan *plan = &assembly->plan;
    if (cap < GRAPH_WORTH_A_FILE || !is_kept(assembly->context, &plan->inside, assembly->goal))
        return (struct graph_shelf){0};

    struct graph_hasher hasher;
    size_t rest = GRAPH_KEY_HEAD + 2 * plan->inside.components.count;
    graph_hasher_init(&hasher, "piece");
    graph_hasher_number(&hasher, kind);
    graph_hasher_number(&hasher, plan->label_count);
    graph_hasher_bytes(&hasher, plan->key.items, GRAPH_KEY_HEAD * sizeof *plan->key.items);
    graph_hasher_bytes(&hasher, plan->key.items + rest, (plan->key.count - rest) * sizeof *plan->key.items);
    for (size_t i = 0; i < plan->inside.components.count; i++)
        graph_hasher_lts(&hasher, plan->inside.components.items[i].lts);
    return (struct graph_shelf){true, graph_hasher_digest(&hasher)};
}

struct graph_shelf graph_shelf_of_whole(const struct graph_context *context,
                                        const struct graph_composition *composition)
{
    const struct graph_goal *goal = &composition->goal;
    if (!goal->minimal || composition->journal || composition->budget || composition->partly ||
        !is_kept(context, composition->network, goal))
        return (struct graph_shelf){0};

    struct graph_hasher hasher;
    size_t label_count = graph_labels_count(composition->network->labels);
    graph_hasher_init(&hasher, "quotient");
    graph_hasher_network(&hasher, composition->network);
    graph_hasher_number(&hasher, composition->strategy);
    graph_hasher_bytes(&hasher, composition->nodes, composition->node_count * sizeof *composition->nodes);
    graph_hasher_bytes(&hasher, goal->image, label_count * sizeof *goal->image);
    graph_hasher_bytes(&hasher, goal->equivalence.strong, label_count);
    graph_hasher_number(&hasher, goal->equivalence.divergence);
    graph_hasher_number(&hasher, goal->detail);
    return (struct graph_shelf){true, graph_hasher_digest(&hasher)};
}

static void transfer_piece(struct graph_record *record, struct graph_piece *piece)
{
    GRAPH_TRANSFER(record, piece->size);
    GRAPH_TRANSFER(record, piece->states);
    GRAPH_TRANSFER(record, piece->exertion.work);
    graph_transfer_flag(record, &piece->exertion.unfinished);
    graph_transfer_lts(record, &piece->lts);
}

struct graph_piece graph_shelf_take(struct graph_context *context, const struct graph_shelf *shelf)
{
    struct graph_piece piece = {0};
    if (!shelf->exists)
        return piece;

    struct graph_record record = graph_store_read(context, &shelf->key);
    transfer_piece(&record, &piece);
    if (graph_record_finish(&record))
        return piece;

    graph_lts_free(piece.lts);
    return (struct graph_piece){0};
}

void graph_shelf_put(struct graph_context *context, const struct graph_shelf *shelf, struct graph_piece piece)
{
    if (!shelf->exists || piece.size + piece.exertion.work < GRAPH_WORTH_A_FILE)
        return;

    struct graph_record record = {.context = context};
    transfer_piece(&record, &piece);
    graph_store_write(&record, &shelf->key);
}
