/* Smart reduction (Crouzen, Lang, FASE 2011): merge the connected set of up to four parts whose estimated share of
 * hidden transitions is high, and whose estimated share of interleaved ones is low. It is the baseline.
 *
 * Among few parts, all sets are weighed before each merge. Among more, a set grows only by the first few neighbours of
 * each member, and keeps its score until one of its members is merged. */
#include "verify/assembly.h"

#define MOST_PARTS 4
#define FEW_PARTS 32
#define FEW_NEIGHBOURS 8

struct set {
    uint32_t count;
    uint32_t parts[MOST_PARTS]; /* ascending, then zero */
};

struct candidate {
    struct set set;
    double score;
};

/* Estimated transitions of a set's product, for each of its states. */
struct estimate {
    double hidden;
    double all;
    double interleaved;
};

/* What one round of weighing knows of a part. */
struct profile {
    size_t round;
    uint32_t *frequency; /* by label: its transitions */
    struct estimate alone;
    struct graph_words neighbours;
};

struct smart {
    struct graph_assembly *assembly;
    struct profile *profiles; /* by part */
    size_t round;
    struct graph_interner sets; /* of this round */
    GRAPH_VECTOR(struct candidate) candidates;
};

static double share_of(const struct smart *smart, uint32_t part, uint32_t label)
{
    return (double)smart->profiles[part].frequency[label] / smart->assembly->parts[part].lts->state_count;
}

/* The label that a part has in a rule, or GRAPH_NONE. */
static uint32_t label_in(const struct graph_assembly *assembly, const struct graph_rule *rule, uint32_t part)
{
    size_t place = graph_move_place(assembly, rule, part);
    const struct graph_move *moves = assembly->moves + rule->first;
    return place < rule->count && moves[place].component == part ? moves[place].label : GRAPH_NONE;
}

/* Turns the estimate for the first `count` parts into that for one more. It reads the rules of that one only. */
static void add_part(const struct smart *smart, const uint32_t *parts, uint32_t count, struct estimate *estimate)
{
    const struct graph_assembly *assembly = smart->assembly;
    const struct graph_numbers *rules = &assembly->parts[parts[count]].rules;
    double internal = share_of(smart, parts[count], GRAPH_TAU);
    *estimate =
        (struct estimate){estimate->hidden + internal, estimate->all + internal, estimate->interleaved + internal};

    for (size_t i = 0; i < rules->count; i++) {
        const struct graph_rule *rule = &assembly->rules[rules->items[i]];
        if (rule->count == 0)
            continue;

        double before = 1;
        uint32_t active = 0;
        for (uint32_t j = 0; j < count; j++) {
            uint32_t label = label_in(assembly, rule, parts[j]);
            before *= label == GRAPH_NONE ? 1 : share_of(smart, parts[j], label);
            active += label != GRAPH_NONE;
        }

        double share = share_of(smart, parts[count], label_in(assembly, rule, parts[count]));
        estimate->all += before * share - (active ? before : 0);
        estimate->interleaved += share;
        estimate->hidden += active + 1 == rule->count && rule->result == GRAPH_TAU ? before * share : 0;
    }
}

static enum graph_status update_profile(struct smart *smart, uint32_t part)
{
    struct graph_assembly *assembly = smart->assembly;
    const struct graph_lts *lts = assembly->parts[part].lts;
    struct profile *profile = &smart->profiles[part];
    if (profile->round == smart->round)
        return GRAPH_OK;

    if (!profile->frequency) {
        GRAPH_TRY(GRAPH_NEW(assembly->context, profile->frequency, lts->label_count));
        for (uint32_t i = 0; i < lts->transition_count; i++)
            profile->frequency[graph_lts_label(lts, i)]++;
    }
    profile->round = smart->round;
    profile->alone = (struct estimate){0};
    add_part(smart, &part, 0, &profile->alone);

    GRAPH_TRY(graph_assembly_neighbours(assembly, part, &profile->neighbours));
    if (assembly->live_count > FEW_PARTS && profile->neighbours.count > FEW_NEIGHBOURS)
        profile->neighbours.count = FEW_NEIGHBOURS;
    return GRAPH_OK;
}

/* It starts from the part with most rules, so that those are not read again. */
static double score(const struct smart *smart, struct set set)
{
    const struct graph_part *parts = smart->assembly->parts;
    double states = 1;
    for (uint32_t i = 0; i < set.count; i++) {
        uint32_t part = set.parts[i];
        states *= parts[part].lts->state_count;
        if (parts[part].rules.count > parts[set.parts[0]].rules.count) {
            set.parts[i] = set.parts[0];
            set.parts[0] = part;
        }
    }

    struct estimate estimate = smart->profiles[set.parts[0]].alone;
    for (uint32_t i = 1; i < set.count; i++)
        add_part(smart, set.parts, i, &estimate);

    double hiding = estimate.hidden / (1 / states + estimate.all);
    double interleaving = estimate.all / (1 / states + estimate.interleaved);
    return (hiding + 1 - interleaving) / set.count;
}

static enum graph_status add_set(struct smart *smart, struct set set, uint32_t part)
{
    uint32_t place = set.count++;
    for (; place > 0 && set.parts[place - 1] >= part; place--) {
        if (set.parts[place - 1] == part)
            return GRAPH_OK;
        set.parts[place] = set.parts[place - 1];
    }
    set.parts[place] = part;
    return graph_intern(smart->assembly->context, &smart->sets, &set, sizeof set, &place);
}

static enum graph_status weigh_set(struct smart *smart, struct set set)
{
    for (uint32_t i = 0; i < set.count; i++) {
        const struct graph_words *neighbours = &smart->profiles[set.parts[i]].neighbours;
        GRAPH_TRY(update_profile(smart, set.parts[i]));
        for (size_t j = 0; set.count < MOST_PARTS && j < neighbours->count; j++)
            GRAPH_TRY(add_set(smart, set, (uint32_t)neighbours->items[j]));
    }
    if (set.count == 1)
        return GRAPH_OK;
    return GRAPH_PUSH(smart->assembly->context, smart->candidates, (struct candidate){set, score(smart, set)});
}

/* Adds the sets that grow from the parts `first` .. `end` to the candidates. */
static enum graph_status weigh(struct smart *smart, uint32_t first, size_t end)
{
    smart->round++;
    graph_interner_clear(&smart->sets);
    for (uint32_t part = first; part < end; part++)
        if (smart->assembly->parts[part].lts)
            GRAPH_TRY(add_set(smart, (struct set){0}, part));

    for (uint32_t number = 0; number < graph_interner_count(&smart->sets); number++) {
        GRAPH_TRY(weigh_set(smart, *(const struct set *)graph_interner_key(&smart->sets, number)));
        if (number % 1024 == 0)
            GRAPH_TRY(graph_poll(smart->assembly->context, NULL, 0));
    }
    return GRAPH_OK;
}

/* If no two parts share a rule, it takes the first two. */
static struct set choose(const struct smart *smart)
{
    const struct candidate *best = smart->candidates.items;
    for (size_t i = 1; i < smart->candidates.count; i++)
        if (smart->candidates.items[i].score > best->score)
            best = &smart->candidates.items[i];
    if (smart->candidates.count > 0)
        return best->set;

    struct set pair = {.count = 2};
    while (++pair.parts[1] < smart->assembly->part_count && !smart->assembly->parts[pair.parts[1]].lts)
        continue;
    return pair;
}

/* Drops what is known of the parts that were merged into `heir`, and of that one. */
static void forget(struct smart *smart, uint32_t heir)
{
    graph_free(smart->profiles[heir].frequency);
    smart->profiles[heir].frequency = NULL;

    size_t kept = 0;
    for (size_t i = 0; smart->assembly->live_count > FEW_PARTS && i < smart->candidates.count; i++) {
        const struct set *set = &smart->candidates.items[i].set;
        bool intact = true;
        for (uint32_t j = 0; j < set->count; j++)
            intact &= set->parts[j] != heir && smart->assembly->parts[set->parts[j]].lts;
        if (intact)
            smart->candidates.items[kept++] = smart->candidates.items[i];
    }
    smart->candidates.count = kept;
}

static enum graph_status run(struct smart *smart, struct graph_lts **result)
{
    struct graph_assembly *assembly = smart->assembly;
    GRAPH_TRY(GRAPH_NEW(assembly->context, smart->profiles, assembly->part_count));
    while (!*result) {
        if (smart->candidates.count == 0)
            GRAPH_TRY(weigh(smart, 0, assembly->part_count));
        struct set best = choose(smart);
        if (best.count >= assembly->live_count)
            return GRAPH_OK;

        GRAPH_TRY(graph_assembly_merge(assembly, (struct graph_choice){best.parts, best.count}));
        forget(smart, best.parts[0]);
        if (assembly->live_count > FEW_PARTS)
            GRAPH_TRY(weigh(smart, best.parts[0], (size_t)best.parts[0] + 1));

        assembly->chores += graph_lts_size(assembly->parts[best.parts[0]].lts) + assembly->plan.rules.count;
        GRAPH_TRY(graph_assembly_glance(assembly, result));
    }
    return GRAPH_OK;
}

enum graph_status graph_merge_by_estimates(struct graph_assembly *assembly, struct graph_lts **result)
{
    struct smart smart = {.assembly = assembly};
    enum graph_status status = run(&smart, result);

    for (size_t part = 0; smart.profiles && part < assembly->part_count; part++)
        GRAPH_FREE_ALL(smart.profiles[part].frequency, smart.profiles[part].neighbours.items);
    GRAPH_FREE_ALL(smart.profiles, smart.candidates.items);
    graph_interner_release(&smart.sets);
    return status;
}
