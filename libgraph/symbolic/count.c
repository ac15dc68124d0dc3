/* The number of reachable states, with every digit.
 *
 * The number of ways to each node flows down the diagram one variable at a time, so only the numbers of one cut are
 * held at once. */
#include "symbolic/count.h"

#include "symbolic/space.h"

#define LIMB_BITS 32
#define DIGITS_PER_GROUP 9
#define GROUP 1000000000U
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
    return bits / LIMB_BITS + 1;
}

/* Adds a number of ways through the first `bits`, which the bits from there to the node multiply. */
static void add_ways(struct tally *tally, int node, const uint32_t *ways, size_t limbs, size_t bits)
{
    if (node == GRAPH_EMPTY)
        return;

    size_t above = bits_above(tally, node);
    if (!tally->ways[node]) {
        graph_diagrams_must(tally->diagrams, GRAPH_NEW(tally->context, tally->ways[node], limbs_for(above)));
        tally->nexts[node] = tally->firsts[above];
        tally->firsts[above] = node;
    }

    uint64_t carry = 0;
    size_t skipped = above - bits;
    for (size_t i = 0, limb = skipped / LIMB_BITS; limb < limbs_for(above); i++, limb++) {
        carry += tally->ways[node][limb] + (i < limbs ? (uint64_t)ways[i] << skipped % LIMB_BITS : 0);
        tally->ways[node][limb] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
    graph_diagrams_work(tally->diagrams, 1 + limbs / LIMBS_PER_STEP);
}

/* It uses the number up. */
static char *spell(struct tally *tally, uint32_t *number, size_t limbs)
{
    size_t room = (limbs + 1) * (DIGITS_PER_GROUP + 1);
    char *text = (char *)graph_diagrams_allocate(tally->diagrams, room + 1, 1) + room;
    while (limbs > 0) {
        uint64_t rest = 0;
        for (size_t i = limbs; i-- > 0; rest %= GROUP) {
            rest = rest << LIMB_BITS | number[i];
            number[i] = (uint32_t)(rest / GROUP);
        }
        while (limbs > 0 && number[limbs - 1] == 0)
            limbs--;
        for (int i = 0; i < DIGITS_PER_GROUP && (limbs || rest); i++, rest /= 10)
            *--text = (char)('0' + rest % 10);
        graph_diagrams_work(tally->diagrams, limbs / LIMBS_PER_STEP);
    }
    return text;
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

    add_ways(tally, reachable, &(uint32_t){1}, 1, 0);
    for (size_t bit = 0; bit < bits; bit++) {
        for (int node = tally->firsts[bit]; node; node = tally->nexts[node]) {
            for (int value = 0; value < 2; value++)
                add_ways(tally, graph_cofactor(node, 2 * (int)bit, value), tally->ways[node], limbs_for(bit), bit + 1);
            graph_free(tally->ways[node]);
            tally->ways[node] = NULL;
        }
    }

    const char *digits = spell(tally, tally->ways[GRAPH_FULL], limbs_for(bits));
    tally->digits = graph_copy_text(tally->context, digits, strlen(digits));
    graph_diagrams_must(diagrams, tally->digits ? GRAPH_OK : GRAPH_OUT_OF_MEMORY);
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
