/* The number of reachable states, with every digit.
 *
 * The number of ways to each node flows down the diagram one variable at a time, so only the numbers of one cut are
 * held at once. */
#include "symbolic/count.h"

#include "symbolic/numeral.h"
#include "symbolic/space.h"

#define LIMBS_PER_STEP 16 /* of work */

struct tally {
    struct graph_context *context;
    const struct graph_network *network;
    bool (*pause)(void *data);
    void *data;

    struct graph_diagrams *diagrams;
    int end;         /* of the variables */
    uint32_t **ways; /* by node: a number for the bits above it, lowest limb first */
    size_t node_count;
    int *firsts; /* by bit: a list of its nodes that have a number */
    int *nexts;  /* by node */
    char *digits;
};

static size_t bits_above(const struct tally *tally, int node)
{
    return (size_t)(node == GRAPH_FULL ? tally->end : graph_top_variable(node)) / 2;
}

static size_t limbs_for(size_t bits)
{
    return bits / GRAPH_LIMB_BITS + 1;
}

/* Adds a number of ways through the first `bits`, which the bits from there to the node multiply. */
static void add_ways(struct tally *tally, int node, struct graph_numeral ways, size_t bits)
{
    if (node == GRAPH_EMPTY)
        return;

    size_t above = bits_above(tally, node);
    if (!tally->ways[node]) {
        graph_diagrams_must(tally->diagrams, GRAPH_NEW(tally->context, tally->ways[node], limbs_for(above)));
        tally->nexts[node] = tally->firsts[above];
        tally->firsts[above] = node;
    }

    size_t shift = (above - bits) / GRAPH_LIMB_BITS;
    uint32_t factor = 1U << (above - bits) % GRAPH_LIMB_BITS;
    graph_add_product((struct graph_numeral){tally->ways[node] + shift, limbs_for(above) - shift},
                      (struct graph_numeral){&factor, 1}, ways);
    graph_diagrams_work(tally->diagrams, 1 + ways.count / LIMBS_PER_STEP);
}

static void count(struct graph_diagrams *diagrams, void *data)
{
    struct tally *tally = data;
    struct graph_space space;
    graph_space_init(diagrams, tally->network, &space);
    int reachable = graph_space_reachable(&space);

    size_t bits = (size_t)space.end / 2;
    tally->diagrams = diagrams;
    tally->end = space.end;
    tally->firsts = graph_diagrams_allocate(diagrams, bits + 1, sizeof *tally->firsts);
    tally->nexts = graph_diagrams_allocate(diagrams, graph_diagrams_bound(), sizeof *tally->nexts);
    graph_diagrams_must(diagrams, GRAPH_NEW(tally->context, tally->ways, graph_diagrams_bound()));
    tally->node_count = graph_diagrams_bound();

    add_ways(tally, reachable, (struct graph_numeral){&(uint32_t){1}, 1}, 0);
    for (size_t bit = 0; bit < bits; bit++) {
        for (int node = tally->firsts[bit]; node; node = tally->nexts[node]) {
            for (int value = 0; value < 2; value++)
                add_ways(tally, graph_cofactor(node, 2 * (int)bit, value),
                         (struct graph_numeral){tally->ways[node], limbs_for(bit)}, bit + 1);
            graph_free(tally->ways[node]);
            tally->ways[node] = NULL;
        }
    }

    struct graph_numeral all = {tally->ways[GRAPH_FULL], limbs_for(bits)};
    graph_diagrams_must(diagrams, graph_numeral_spell(tally->context, all, &tally->digits));
}

static bool pause_count(void *data)
{
    struct tally *tally = data;
    return tally->pause && tally->pause(tally->data);
}

enum graph_status graph_count_symbolically(struct graph_context *context, const struct graph_network *network,
                                           bool (*pause)(void *data), void *data, char **digits)
{
    struct tally tally = {.context = context, .network = network, .pause = pause, .data = data};
    struct graph_job job = {
        .run = count, .pause = pause_count, .data = &tally, .variables = graph_space_variables(network)};
    enum graph_status status = graph_diagrams_run(context, &job);
    for (size_t node = 0; node < tally.node_count; node++)
        graph_free(tally.ways[node]);
    graph_free(tally.ways);
    if (job.finished)
        *digits = tally.digits;
    return status;
}
