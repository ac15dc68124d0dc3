/* Sharp bisimulation is a congruence for rules when a part's label is strong wherever a rule gives it a strong result
 * (Lang, Mateescu, Mazzanti, TACAS 2020), so any parts may be replaced by the quotient of their product. */
#include "verify/assembly.h"

#include "base/bits.h"
#include "network/product.h"
#include "verify/decisions.h"
#include "verify/lumping.h"

#define NARROW_RULE 4
#define MANY_PARTS 64 /* the chores of fewer do not add up */
#define LEAST_GLANCE 16384
#define GLANCE_GROWTH 4
#define CHORES_PER_GLANCE 16 /* for each state or transition of its cap */

enum graph_status graph_assembly_init(struct graph_assembly *assembly)
{
    struct graph_context *context = assembly->context;
    const struct graph_network *network = assembly->network;
    GRAPH_TRY(GRAPH_NEW(context, assembly->parts, network->components.count));
    GRAPH_TRY(GRAPH_NEW(context, assembly->position, network->components.count));
    GRAPH_TRY(GRAPH_RESERVE(context, assembly->wiring.rules, network->rules.count));
    GRAPH_TRY(GRAPH_RESERVE(context, assembly->wiring.moves, network->moves.count));
    assembly->wiring.rules.count = network->rules.count;
    assembly->wiring.moves.count = network->moves.count;
    assembly->rules = assembly->wiring.rules.items;
    assembly->moves = assembly->wiring.moves.items;

    if (assembly->goal->equivalence.lumps)
        GRAPH_TRY(graph_labels_copy(context, network->labels, &assembly->labels));
    else
        assembly->labels = graph_labels_share(network->labels);
    for (uint32_t label = 0; label < graph_labels_count(network->labels); label++)
        GRAPH_TRY(GRAPH_PUSH(context, assembly->strong, assembly->goal->equivalence.strong[label]));

    assembly->part_count = assembly->live_count = network->components.count;
    for (size_t i = 0; i < assembly->part_count; i++) {
        struct graph_lts *lts = graph_lts_share(network->components.items[i].lts);
        assembly->parts[i] = (struct graph_part){.lts = lts, .node = (uint32_t)i, .tried = GRAPH_NO_CAP};
        GRAPH_TRY(graph_cache_identify(context, assembly->cache, lts, &assembly->parts[i].identity));
    }

    for (uint32_t index = 0; index < network->rules.count; index++) {
        struct graph_rule *rule = &assembly->rules[index];
        *rule = network->rules.items[index];
        rule->result = assembly->goal->image ? assembly->goal->image[rule->result] : rule->result;
        for (uint32_t i = rule->first; i < rule->first + rule->count; i++) {
            assembly->moves[i] = network->moves.items[i];
            GRAPH_TRY(GRAPH_PUSH(context, assembly->parts[assembly->moves[i].component].rules, index));
        }
    }
    return GRAPH_OK;
}

void graph_assembly_release(struct graph_assembly *assembly)
{
    for (size_t i = 0; i < assembly->part_count; i++) {
        graph_lts_free(assembly->parts[i].lts);
        graph_free(assembly->parts[i].rules.items);
    }
    graph_free(assembly->parts);
    graph_free(assembly->position);
    graph_free(assembly->wiring.rules.items);
    graph_free(assembly->wiring.moves.items);
    graph_free(assembly->strong.items);
    graph_labels_free(assembly->labels);
    graph_plan_release(&assembly->plan);
}

static enum graph_status build_piece(struct graph_assembly *assembly, uint64_t cap, struct graph_piece *piece)
{
    const struct graph_plan *plan = &assembly->plan;
    struct graph_lts *product = NULL;
    GRAPH_TRY(graph_expand(assembly->context, &plan->inside,
                           &(struct graph_expansion){.label_count = plan->label_count, .cap = cap}, &product));
    *piece = (struct graph_piece){.size = cap + 1};

    enum graph_status status = GRAPH_OK;
    if (product) {
        struct graph_equivalence equivalence = assembly->goal->equivalence;
        equivalence.strong = plan->strong.items;
        *piece = (struct graph_piece){.size = graph_lts_size(product), .states = product->state_count};

        /* A cycle of hidden steps pre-empts the delays of other parts, so it must stay. */
        equivalence.divergence |= equivalence.lumps;
        status = equivalence.lumps ? graph_name_product(assembly, product) : GRAPH_OK;
        struct graph_viewpoint viewpoint = {assembly->goal->detail, plan->strong.items, assembly->allowance};
        if (status == GRAPH_OK && viewpoint.detail != GRAPH_DETAIL_BRANCHING)
            status = graph_reduce_linear(assembly->context, product, viewpoint, &piece->exertion, &piece->lts);
        else if (status == GRAPH_OK)
            status = graph_reduce(assembly->context, product, &equivalence, &piece->lts, NULL);
        graph_lts_free(product);
    }
    return status;
}

/* For a piece that is not in memory. */
static enum graph_status obtain_piece(struct graph_assembly *assembly, uint64_t cap, struct graph_piece *piece)
{
    struct graph_shelf shelf = graph_shelf_of_plan(assembly, GRAPH_PIECE_MERGE, cap);
    *piece = graph_shelf_take(assembly->context, &shelf);
    if (!piece->lts && piece->size <= cap) {
        GRAPH_TRY(build_piece(assembly, cap, piece));
        graph_shelf_put(assembly->context, &shelf, *piece);
    }
    return graph_cache_store(assembly->context, assembly->cache, &assembly->plan.key, piece);
}

static void note_states(struct graph_assembly *assembly, uint32_t states)
{
    assembly->largest_states = states > assembly->largest_states ? states : assembly->largest_states;
}

enum graph_status graph_assembly_try(struct graph_assembly *assembly, struct graph_choice choice, uint64_t cap,
                                     struct graph_piece *piece)
{
    GRAPH_TRY(graph_poll(assembly->context, "composing, parts left", assembly->live_count));
    GRAPH_TRY(graph_plan_merge(assembly, choice, false));

    struct graph_piece found = graph_cache_find(assembly->cache, &assembly->plan.key);
    enum graph_status status = GRAPH_OK;
    if (!found.lts && found.size <= cap)
        status = obtain_piece(assembly, cap, &found);

    /* A piece past the cap is withheld even if it is at hand, so that the cache cannot change the order. */
    if (status != GRAPH_OK || found.size > cap) {
        graph_lts_free(found.lts);
        found = (struct graph_piece){0};
    }
    note_states(assembly, found.states);
    *piece = found;
    return status;
}

/* Gives a rule `move` in place of its projection. */
static void rewrite_rule(struct graph_assembly *assembly, struct graph_choice choice, size_t index,
                         struct graph_move move)
{
    const struct graph_plan *plan = &assembly->plan;
    struct graph_rule *rule = &assembly->rules[plan->rules.items[index]];
    struct graph_move *moves = assembly->moves + rule->first;
    const struct graph_rule *inside = &plan->inside.rules.items[plan->projections.items[index]];
    const struct graph_move *projection = plan->inside.moves.items + inside->first;

    for (uint32_t i = inside->count; i-- > 1;) {
        size_t place = graph_move_place(assembly, rule, choice.parts[projection[i].component]);
        memmove(moves + place, moves + place + 1, (--rule->count - place) * sizeof *moves);
    }
    size_t place = graph_move_place(assembly, rule, choice.parts[projection->component]);
    for (; place > 0 && moves[place - 1].component > move.component; place--)
        moves[place] = moves[place - 1];
    moves[place] = move;
}

/* A rule dies if it became internal, if it repeats another, or if its label vanished. That blocks its partners. */
static enum graph_status rewrite_rules(struct graph_assembly *assembly, struct graph_choice choice)
{
    uint32_t heir = choice.parts[0];
    struct graph_plan *plan = &assembly->plan;
    struct graph_part *part = &assembly->parts[heir];
    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->scratch, part->lts->label_count));
    uint32_t *owner = plan->scratch.items; /* by label: the one projection whose rules stay */
    memset(owner, 0, plan->label_count * sizeof *owner);
    for (uint32_t i = 0; i < part->lts->transition_count; i++)
        owner[graph_lts_label(part->lts, i)] = GRAPH_NONE;
    owner[GRAPH_TAU] = 0;

    part->rules.count = 0;
    for (size_t i = 0; i < plan->rules.count; i++) {
        uint32_t projection = plan->projections.items[i];
        uint32_t label = plan->labels.items[projection];
        owner[label] = owner[label] == GRAPH_NONE ? projection + 1 : owner[label];
        if (owner[label] == projection + 1) {
            rewrite_rule(assembly, choice, i, (struct graph_move){heir, label});
            GRAPH_TRY(GRAPH_PUSH(assembly->context, part->rules, plan->rules.items[i]));
        } else {
            assembly->rules[plan->rules.items[i]].count = 0;
        }
    }
    return graph_add_sum_rules(assembly, heir);
}

/* Enters the planned merge in the journal. The last one has no `piece`. */
static enum graph_status record(struct graph_assembly *assembly, struct graph_choice choice,
                                const struct graph_piece *piece)
{
    struct graph_plan *plan = &assembly->plan;
    struct graph_journal *journal = assembly->journal;
    if (!journal)
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_RESERVE(assembly->context, plan->scratch, choice.count));
    for (size_t i = 0; i < choice.count; i++)
        plan->scratch.items[i] = assembly->parts[choice.parts[i]].node;
    assembly->parts[choice.parts[0]].node = (uint32_t)(assembly->part_count + journal->merges.count);
    journal->divergence = assembly->goal->equivalence.divergence;
    journal->linear = assembly->goal->detail != GRAPH_DETAIL_BRANCHING;

    struct graph_merge merge = {&plan->inside, plan->label_count, .nodes = plan->scratch.items};
    if (piece) {
        merge.strong = plan->strong.items;
        merge.reduced = journal->linear ? piece->lts : NULL;
        merge.states = piece->states;
        merge.reduced_states = piece->lts->state_count;
    }
    return graph_journal_add(assembly->context, journal, &merge);
}

enum graph_status graph_assembly_merge(struct graph_assembly *assembly, struct graph_choice choice)
{
    struct graph_piece piece = {0};
    GRAPH_TRY(graph_assembly_try(assembly, choice, GRAPH_NO_CAP, &piece));
    enum graph_status status = record(assembly, choice, &piece);

    for (size_t i = 0; i < choice.count; i++) {
        struct graph_part *part = &assembly->parts[choice.parts[i]];
        graph_lts_free(part->lts);
        part->lts = i == 0 ? piece.lts : NULL;
        part->identity = piece.identity;
        part->tried = piece.exertion.unfinished ? 0 : GRAPH_NO_CAP;
        part->heir = choice.parts[0];
        part->version++;
    }
    assembly->live_count -= choice.count - 1;
    return status == GRAPH_OK ? rewrite_rules(assembly, choice) : status;
}

enum graph_status graph_assembly_polish(struct graph_assembly *assembly, uint32_t part, uint64_t allowance)
{
    if (assembly->parts[part].tried >= allowance / 2)
        return GRAPH_OK;

    struct graph_choice choice = {&part, 1};
    struct graph_piece piece = {0};
    assembly->parts[part].tried = assembly->allowance = allowance;
    enum graph_status status = graph_assembly_try(assembly, choice, GRAPH_NO_CAP, &piece);
    assembly->work += piece.size + piece.exertion.work;
    if (status == GRAPH_OK && !piece.exertion.unfinished)
        status = graph_assembly_merge(assembly, choice);
    assembly->allowance = 0;
    graph_lts_free(piece.lts);
    return status;
}

static enum graph_status merge_all(struct graph_assembly *assembly, struct graph_choice all, uint64_t cap,
                                   struct graph_lts **result)
{
    GRAPH_TRY(graph_plan_merge(assembly, all, true));
    if (assembly->partly)
        return record(assembly, all, NULL);

    struct graph_shelf shelf = {0};
    if (cap != GRAPH_NO_CAP || assembly->decision)
        shelf = graph_shelf_of_plan(assembly, GRAPH_PIECE_LAST, cap);
    if (assembly->decision && graph_recall_decision(assembly->decision, &shelf, cap)) {
        note_states(assembly, assembly->decision->states);
        GRAPH_TRY(graph_lts_from_transitions(assembly->context, 1, 1, NULL, 0, result));
        return record(assembly, all, NULL);
    }
    if (graph_shelf_take(assembly->context, &shelf).size > cap)
        return GRAPH_OK;

    struct graph_expansion expansion = {.label_count = assembly->plan.label_count,
                                        .cap = cap,
                                        .vectors = assembly->journal ? &assembly->journal->vectors : NULL};
    GRAPH_TRY(graph_expand(assembly->context, &assembly->plan.inside, &expansion, result));
    if (!*result) {
        graph_shelf_put(assembly->context, &shelf, (struct graph_piece){.size = cap + 1});
        return GRAPH_OK;
    }

    (*result)->labels = graph_labels_share(assembly->labels);
    note_states(assembly, (*result)->state_count);
    return record(assembly, all, NULL);
}

/* The caller frees `*parts`. */
static enum graph_status list_live(const struct graph_assembly *assembly, uint32_t **parts)
{
    GRAPH_TRY(GRAPH_NEW(assembly->context, *parts, assembly->live_count));
    for (uint32_t part = 0, count = 0; part < assembly->part_count; part++)
        if (assembly->parts[part].lts)
            (*parts)[count++] = part;
    return GRAPH_OK;
}

enum graph_status graph_assembly_finish(struct graph_assembly *assembly, uint64_t cap, struct graph_lts **result)
{
    uint32_t *parts = NULL;
    GRAPH_TRY(list_live(assembly, &parts));

    struct graph_lts *product = NULL;
    enum graph_status status = merge_all(assembly, (struct graph_choice){parts, assembly->live_count}, cap, &product);
    if (status == GRAPH_OK)
        *result = product;
    else
        graph_lts_free(product);
    graph_free(parts);
    return status;
}

static enum graph_status fuse(struct graph_assembly *assembly, uint64_t cap)
{
    uint32_t *parts = NULL;
    GRAPH_TRY(list_live(assembly, &parts));

    struct graph_choice all = {parts, assembly->live_count};
    struct graph_piece piece = {0};
    enum graph_status status = graph_assembly_try(assembly, all, cap, &piece);
    if (piece.lts)
        status = graph_assembly_merge(assembly, all);
    graph_lts_free(piece.lts);
    graph_free(parts);
    return status;
}

/* A search has no use for parts whose whole is smaller than they are, and may have no budget for any chores. */
static uint64_t first_glance_cap(const struct graph_assembly *assembly)
{
    uint64_t size = 0;
    for (size_t part = 0; part < assembly->part_count; part++)
        size += assembly->parts[part].lts ? graph_lts_size(assembly->parts[part].lts) : 0;
    return size < LEAST_GLANCE ? size : LEAST_GLANCE;
}

enum graph_status graph_assembly_glance(struct graph_assembly *assembly, struct graph_lts **result)
{
    uint64_t cap = assembly->chores / CHORES_PER_GLANCE;
    if (assembly->part_count < MANY_PARTS)
        return GRAPH_OK;
    if (assembly->partly && assembly->glance_cap == 0)
        cap = first_glance_cap(assembly);
    else if (cap < LEAST_GLANCE || cap < GLANCE_GROWTH * assembly->glance_cap)
        return GRAPH_OK;

    assembly->glance_cap = cap;
    if (assembly->partly)
        return fuse(assembly, cap);
    return graph_assembly_finish(assembly, cap < assembly->budget ? cap : assembly->budget, result);
}

enum graph_status graph_assembly_neighbours(const struct graph_assembly *assembly, uint32_t part,
                                            struct graph_words *neighbours)
{
    const struct graph_numbers *rules = &assembly->parts[part].rules;
    neighbours->count = 0;
    for (size_t i = 0; i < rules->count; i++) {
        const struct graph_rule *rule = &assembly->rules[rules->items[i]];
        const struct graph_move *moves = assembly->moves + rule->first;
        size_t place = graph_move_place(assembly, rule, part);
        size_t reach = rule->count <= NARROW_RULE ? NARROW_RULE : 1;
        for (size_t j = place > reach ? place - reach : 0; j < rule->count && j <= place + reach; j++)
            if (j != place)
                GRAPH_TRY(GRAPH_PUSH(assembly->context, *neighbours, moves[j].component));
    }
    neighbours->count = graph_sort_unique(neighbours->items, neighbours->count);
    return GRAPH_OK;
}
