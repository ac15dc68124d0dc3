/* Enumeration and decision diagrams take turns, and each goes on where it stopped. Both are exact, so the clock may
 * share out the time.
 *
 * Enumeration has the first moments, and nearly all the time where it is sure to end, or while few of its states wait
 * to be expanded. The more of them wait, the more time it leaves to the diagrams. */
#include "network/product.h"
#include "symbolic/count.h"

#include <inttypes.h>

#define HEAD_START 0.02        /* seconds */
#define LEAST_SHARE (1.0 / 16) /* seconds for the diagrams, for each of enumeration */
#define GREATEST_SHARE 32.0

struct race {
    struct graph_context *context;
    const struct graph_network *network;
    struct graph_enumeration *enumeration;
    enum graph_status status; /* of that */
    double next_turn;         /* when that is due */
    bool is_bounded;          /* the sizes of the components show that enumeration can hold all */
    char *digits;
};

static void enumerate(struct race *race)
{
    uint64_t found = 0;
    uint64_t waiting = 0;
    double start = graph_clock();
    race->status = graph_enumerate(race->context, race->network, &race->enumeration, &found, &waiting);
    if (race->status == GRAPH_OK && waiting == 0) {
        race->digits = graph_format(race->context, "%" PRIu64, found);
        race->status = race->digits ? GRAPH_OK : GRAPH_OUT_OF_MEMORY;
    }

    if (race->status == GRAPH_OK) {
        double part = race->is_bounded ? 0 : (double)waiting / (double)found;
        race->next_turn += (graph_clock() - start) * (1 + LEAST_SHARE + GREATEST_SHARE * part * part * part);
    } else {
        graph_enumeration_free(race->enumeration);
        race->enumeration = NULL;
    }
}

static bool is_enumerating(const struct race *race)
{
    return race->status == GRAPH_OK && !race->digits;
}

static bool take_turn(void *data)
{
    struct race *race = data;
    while (is_enumerating(race) && graph_clock() >= race->next_turn)
        enumerate(race);
    return race->digits;
}

static enum graph_status run(struct race *race)
{
    for (double end = graph_clock() + HEAD_START; is_enumerating(race) && graph_clock() < end;)
        enumerate(race);
    if (race->digits)
        return GRAPH_OK;

    double bound = 1;
    for (size_t i = 0; i < race->network->components.count && bound <= GRAPH_MAX_STATES; i++)
        bound *= race->network->components.items[i].lts->state_count;
    race->is_bounded = bound <= GRAPH_MAX_STATES;
    race->next_turn = graph_clock();
    enum graph_status status = graph_count_symbolically(race->context, race->network, take_turn, race, &race->digits);
    if (!graph_lacks_room(status))
        return status;

    /* Each may have lacked only the memory that the other held. */
    for (race->status = GRAPH_OK; is_enumerating(race);)
        enumerate(race);
    if (!graph_lacks_room(race->status))
        return race->status;
    return graph_count_symbolically(race->context, race->network, NULL, NULL, &race->digits);
}

enum graph_status graph_count_states(struct graph_context *context, const struct graph_network *network, char **digits)
{
    struct race race = {.context = context, .network = network};
    enum graph_status status = run(&race);
    graph_enumeration_free(race.enumeration);
    if (status == GRAPH_OK)
        *digits = race.digits;
    return status;
}
