/* Transitions and rules are drawn once, and repeated for each client and server from a copy of the seed. */
#include "reference/replicas.h"

#define LETTERS 8
#define MOST_SERVERS 2
#define PLAIN 3 /* states, and labels with tau, that name no client; a server has one more of each for each client */
#define MOST_POINTS (PLAIN + REPLICAS_MOST_CLIENTS)

struct maker {
    struct graph_context *context;
    uint64_t *seed;
    struct graph_network *network;
    uint32_t clients;
    uint32_t servers;
    bool ring;
    uint32_t flaw;             /* counts down to the thing that is changed */
    uint32_t results[LETTERS]; /* plain ones, and then by client */
    uint32_t labels[REPLICAS_MOST_CLIENTS + MOST_SERVERS][MOST_POINTS];
};

/* The numbers from `first` on, in a random order after `kept` of them. */
static void shuffle(uint64_t *seed, uint32_t *numbers, uint32_t count, uint32_t first, uint32_t kept)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = i < kept ? i : kept + random_below(seed, i + 1 - kept);
        numbers[i] = first + i;
        numbers[i] = numbers[other];
        numbers[other] = first + i;
    }
}

static bool is_flawed(struct maker *maker)
{
    return maker->flaw > 0 && --maker->flaw == 0;
}

/* A plain state or label, or one that names the client. */
static uint32_t draw(uint64_t *seed, uint32_t client)
{
    uint32_t choice = random_below(seed, PLAIN + 2);
    return choice < PLAIN || client == GRAPH_NONE ? choice % PLAIN : PLAIN + client;
}

static void add_component(struct maker *maker, uint64_t pattern, bool server)
{
    uint32_t size = PLAIN + (server ? maker->clients : 0);
    uint32_t *labels = maker->labels[maker->network->components.count];
    uint32_t states[MOST_POINTS];
    shuffle(maker->seed, states, size, 0, 0);
    shuffle(maker->seed, labels, size, 0, 1);

    GRAPH_VECTOR(struct graph_transition) transitions = {0};
    for (uint32_t copy = 0; copy < (server ? maker->clients : 1); copy++) {
        uint64_t seed = pattern;
        uint32_t client = server ? copy : GRAPH_NONE;
        for (uint32_t i = 0, at = 0, count = 4 + random_below(&seed, 4); i < count; i++) {
            uint32_t source = random_below(&seed, 4) ? at : draw(&seed, client);
            uint32_t label = draw(&seed, client);
            at = draw(&seed, client);
            struct graph_transition transition = {states[source], labels[label],
                                                  states[(at + is_flawed(maker)) % size]};
            MUST(maker->context, GRAPH_PUSH(maker->context, transitions, transition));
        }
    }

    struct graph_lts *lts = NULL;
    MUST(maker->context,
         graph_lts_from_transitions(maker->context, size, size, transitions.items, transitions.count, &lts));
    MUST(maker->context, graph_labels_new(maker->context, &lts->labels));
    for (uint32_t i = 1, label = 0; i < size; i++)
        MUST(maker->context, graph_labels_intern(maker->context, lts->labels, &(char){(char)('m' + i)}, 1, &label));
    lts->initial = states[is_flawed(maker)];
    MUST(maker->context, graph_network_add_component(maker->context, maker->network, lts, "part"));
    graph_lts_free(lts);
    graph_free(transitions.items);
}

/* `parts` has a client, maybe another, and maybe a server; GRAPH_NONE stands for one that takes no part. */
static void add_rule(struct maker *maker, uint64_t seed, const uint32_t parts[3])
{
    struct graph_move moves[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        uint32_t label = draw(&seed, i == 2 ? parts[0] : GRAPH_NONE);
        if (parts[i] == GRAPH_NONE)
            continue;

        size_t place = count++;
        for (; place > 0 && moves[place - 1].component > parts[i]; place--)
            moves[place] = moves[place - 1];
        moves[place] = (struct graph_move){parts[i], maker->labels[parts[i]][label == GRAPH_TAU ? 1 : label]};
    }

    uint32_t result = random_below(&seed, 5) ? maker->results[draw(&seed, parts[0])] : GRAPH_TAU;
    if (is_flawed(maker))
        result = (result + 1) % LETTERS;
    MUST(maker->context, graph_network_add_rule(maker->context, maker->network, moves, count, result));
}

static void add_rules(struct maker *maker, uint64_t pattern)
{
    bool paired = random_below(&pattern, 3) == 0;
    bool served = random_below(&pattern, 2) && maker->servers > 0;
    for (uint32_t client = 0; client < maker->clients; client++)
        for (uint32_t distance = 1; distance < (paired && !maker->ring ? maker->clients : 2); distance++)
            for (uint32_t server = 0; server < (served ? maker->servers : 1); server++)
                add_rule(maker, pattern,
                         (uint32_t[]){client, paired ? (client + distance) % maker->clients : GRAPH_NONE,
                                      served ? maker->clients + server : GRAPH_NONE});
}

struct replicas random_replicas(struct graph_context *context, uint64_t *seed, enum replicas_shape shape)
{
    struct maker maker = {.context = context, .seed = seed};
    maker.ring = shape == REPLICAS_RING || (shape == REPLICAS_FLAWED && random_below(seed, 2));
    maker.servers = random_below(seed, MOST_SERVERS + 1);
    maker.clients = 2 + maker.ring + random_below(seed, maker.servers == 0 ? 3 : 2);
    maker.flaw = shape == REPLICAS_FLAWED ? 1 + random_below(seed, 10 * (maker.clients + maker.servers)) : 0;
    shuffle(seed, maker.results, LETTERS, 1, random_below(seed, PLAIN + 1));

    MUST(context, graph_network_new(context, &maker.network));
    for (uint32_t i = 0, label = 0; i < LETTERS; i++)
        MUST(context, graph_labels_intern(context, maker.network->labels, &(char){(char)('a' + i)}, 1, &label));

    uint64_t patterns[] = {random_below(seed, UINT32_MAX), random_below(seed, UINT32_MAX)};
    for (uint32_t i = 0; i < maker.clients + maker.servers; i++)
        add_component(&maker, patterns[i >= maker.clients], i >= maker.clients);
    for (uint32_t rules = 3 + random_below(seed, 5); rules > 0; rules--)
        add_rules(&maker, random_below(seed, UINT32_MAX));

    struct replicas replicas = {.network = maker.network, .clients = maker.clients};
    for (uint32_t client = 0; client < maker.clients; client++)
        replicas.letters[client] = (char)('a' + maker.results[PLAIN + client] - 1);
    return replicas;
}
