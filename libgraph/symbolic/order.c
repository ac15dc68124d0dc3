/* A diagram is as wide, at some point of the order, as what the components above must tell those below.
 *
 * The rules with the same components are one link, and the load of a point is the weight of the links that pass over
 * it. The order seeks the least sum of the squares of the loads. It starts from the best of the given order and two
 * searches along the links, and then moves and turns stretches at random, allowing ever smaller setbacks. */
#include "symbolic/space.h"

#include "base/bits.h"
#include "base/sort.h"

#include <math.h>

#define WEIGHT_UNIT 4
#define TRIALS_PER_PAIR 12   /* of components */
#define MOST_VISITS 60000000 /* of a component or a member of a link, in all trials */
#define VISITS_PER_STEP 64   /* of work */
#define FIRST_SETBACK 2.0    /* in mean costs of a point */

struct link {
    const struct graph_move *moves;
    uint32_t count;
    uint32_t weight;
};

struct layout {
    struct graph_diagrams *diagrams;
    uint32_t count; /* of components */
    struct link *links;
    size_t link_count;
    size_t member_count;
    uint32_t *starts; /* by component, into `uses` */
    uint32_t *uses;   /* links */

    uint32_t *best;
    double least_cost;
    uint32_t *places; /* scratch, by component */
    int64_t *changes; /* scratch, by place: of the load */
    uint64_t seed;
};

static void *allocate_numbers(struct layout *layout, size_t count)
{
    return graph_diagrams_allocate(layout->diagrams, count, sizeof(uint32_t));
}

/* Two links with one hash count as one, which can only make the order worse. */
static void find_links(struct layout *layout, const struct graph_network *network)
{
    uint64_t *keys = graph_diagrams_allocate(layout->diagrams, network->rules.count, sizeof *keys);
    size_t count = 0;
    for (uint32_t i = 0; i < network->rules.count; i++) {
        struct graph_rule rule = network->rules.items[i];
        uint64_t hash = 0;
        for (uint32_t move = rule.first; move < rule.first + rule.count; move++)
            hash = graph_mix(hash + network->moves.items[move].component);
        if (rule.count > 1)
            keys[count++] = graph_pair((uint32_t)hash, i);
    }
    graph_sort(keys, count);

    layout->links = graph_diagrams_allocate(layout->diagrams, count, sizeof *layout->links);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && graph_pair_high(keys[end]) == graph_pair_high(keys[first]))
            end++;
        struct graph_rule rule = network->rules.items[graph_pair_low(keys[first])];
        uint32_t weight = (uint32_t)(WEIGHT_UNIT * log2((double)(1 + end - first)));
        layout->links[layout->link_count++] = (struct link){network->moves.items + rule.first, rule.count, weight};
        layout->member_count += rule.count;
    }
}

static void index_links(struct layout *layout)
{
    layout->starts = allocate_numbers(layout, (size_t)layout->count + 1);
    layout->uses = allocate_numbers(layout, layout->member_count);
    for (size_t link = 0; link < layout->link_count; link++)
        for (uint32_t i = 0; i < layout->links[link].count; i++)
            layout->starts[layout->links[link].moves[i].component]++;
    for (uint32_t component = 0; component < layout->count; component++)
        layout->starts[component + 1] += layout->starts[component];
    for (uint32_t link = 0; link < layout->link_count; link++)
        for (uint32_t i = 0; i < layout->links[link].count; i++)
            layout->uses[--layout->starts[layout->links[link].moves[i].component]] = link;
}

/* Gives the cost of the order, and keeps it if it is the best so far. */
static double consider(struct layout *layout, const uint32_t *order)
{
    graph_diagrams_work(layout->diagrams, 1 + (layout->count + layout->member_count) / VISITS_PER_STEP);
    for (uint32_t place = 0; place < layout->count; place++) {
        layout->places[order[place]] = place;
        layout->changes[place] = 0;
    }
    for (const struct link *link = layout->links; link < layout->links + layout->link_count; link++) {
        uint32_t first = UINT32_MAX;
        uint32_t last = 0;
        for (uint32_t i = 0; i < link->count; i++) {
            uint32_t place = layout->places[link->moves[i].component];
            first = place < first ? place : first;
            last = place > last ? place : last;
        }
        layout->changes[first] += link->weight;
        layout->changes[last] -= link->weight;
    }

    double cost = 0;
    int64_t load = 0;
    for (uint32_t place = 0; place < layout->count; place++) {
        load += layout->changes[place];
        cost += (double)load * (double)load;
    }
    if (cost < layout->least_cost) {
        layout->least_cost = cost;
        memcpy(layout->best, order, layout->count * sizeof *order);
    }
    return cost;
}

/* Lists the components as a search from `root` leaves them, breadth first or depth first. */
static void search(struct layout *layout, uint32_t root, bool deep, uint32_t *order)
{
    uint32_t *pending = allocate_numbers(layout, layout->count);
    bool *met = graph_diagrams_allocate(layout->diagrams, layout->count + layout->link_count, sizeof *met);
    bool *followed = met + layout->count;
    for (uint32_t place = 0, first = 0, end = 0; place < layout->count; place++) {
        while (first == end && met[root])
            root = (root + 1) % layout->count;
        if (first == end) {
            met[root] = true;
            pending[end++] = root;
        }

        order[place] = deep ? pending[--end] : pending[first++];
        for (uint32_t use = layout->starts[order[place]]; use < layout->starts[order[place] + 1]; use++) {
            const struct link *link = &layout->links[layout->uses[use]];
            for (uint32_t i = 0; !followed[layout->uses[use]] && i < link->count; i++) {
                if (!met[link->moves[i].component])
                    pending[end++] = link->moves[i].component;
                met[link->moves[i].component] = true;
            }
            followed[layout->uses[use]] = true;
        }
    }
}

static uint32_t random_below(struct layout *layout, uint32_t bound)
{
    return (uint32_t)(graph_mix(layout->seed++) % bound);
}

/* Swaps two neighbouring stretches, mostly short ones, and turns each around or not. */
static void disturb(struct layout *layout, uint32_t *order)
{
    uint32_t length = 2 + random_below(layout, 1 + random_below(layout, layout->count - 1));
    uint32_t first = random_below(layout, layout->count - length + 1);
    uint32_t part = 1 + random_below(layout, 1 + random_below(layout, length - 1));
    uint32_t middle = first + (random_below(layout, 2) ? part : length - part);
    if (random_below(layout, 3))
        graph_reverse_numbers(order, first, middle);
    if (random_below(layout, 3))
        graph_reverse_numbers(order, middle, first + length);
    graph_reverse_numbers(order, first, first + length);
}

static void improve(struct layout *layout, uint32_t *order)
{
    size_t bytes = layout->count * sizeof *order;
    uint32_t *trial = allocate_numbers(layout, layout->count);
    uint64_t trials = (uint64_t)TRIALS_PER_PAIR * layout->count * layout->count;
    uint64_t most = MOST_VISITS / (layout->count + layout->member_count);
    double setback = trials <= most * TRIALS_PER_PAIR ? FIRST_SETBACK : 0;
    trials = trials < most ? trials : most;

    memcpy(order, layout->best, bytes);
    double cost = layout->least_cost;
    for (uint64_t left = trials; left > 0; left--) {
        memcpy(trial, order, bytes);
        disturb(layout, trial);
        double next = consider(layout, trial);
        if (next <= cost + setback * layout->least_cost / layout->count * (double)left / (double)trials) {
            memcpy(order, trial, bytes);
            cost = next;
        }
    }
}

uint32_t *graph_order_components(struct graph_diagrams *diagrams, const struct graph_network *network)
{
    struct layout layout = {.diagrams = diagrams, .count = (uint32_t)network->components.count, .least_cost = HUGE_VAL};
    uint32_t *order = allocate_numbers(&layout, layout.count);
    for (uint32_t place = 0; place < layout.count; place++)
        order[place] = place;
    find_links(&layout, network);
    if (layout.link_count < 2)
        return order;

    index_links(&layout);
    layout.best = allocate_numbers(&layout, layout.count);
    layout.places = allocate_numbers(&layout, layout.count);
    layout.changes = graph_diagrams_allocate(diagrams, layout.count, sizeof *layout.changes);
    consider(&layout, order);

    /* A search ends far from where it starts, which makes a good start for the next. */
    for (int round = 0; round < 3; round++) {
        search(&layout, order[layout.count - 1], round == 2, order);
        consider(&layout, order);
    }
    improve(&layout, order);
    return layout.best;
}
