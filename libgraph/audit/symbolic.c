/* Each fact is read off a set of reachable states: those in which an act is possible, those that are stuck, those from
 * which hidden steps go on for ever, and those from which no run comes to a move of a component. */
#include "audit/facts.h"

#include "lts/steps.h"
#include "symbolic/space.h"

#define STEP_COST 4   /* a step on diagrams, in the units of the other methods */
#define HOME_TRIALS 8 /* states that are tried as one to which every run can come */

struct survey {
    struct graph_facts *facts;
    struct graph_diagrams *diagrams;
    struct graph_space space;
    struct graph_steps back;
    uint32_t reachable;
    uint32_t stuck;
    uint32_t ended;
};

/* An act, and what is asked of it. */
struct probe {
    struct survey *survey;
    const struct graph_act *act;
    uint32_t mover;     /* unless GRAPH_NONE, a level at which passive transitions do not count */
    bool *moved;        /* by level */
    uint32_t operation; /* and the next */
};

static struct graph_part_facts *part_at(const struct survey *survey, uint32_t level)
{
    return &survey->facts->parts[survey->space.floors[level].component];
}

/* Whether the move has a transition from the state, or with `active` one that is not passive. */
static bool offers(const struct survey *survey, uint64_t move, uint32_t state, bool active)
{
    const struct graph_lts *lts = survey->space.floors[graph_pair_high(move)].lts;
    const uint64_t *passive = active ? part_at(survey, graph_pair_high(move))->passive : NULL;
    uint32_t label = graph_pair_low(move);
    GRAPH_EACH_STEP (lts, step, state, label)
        if (!passive || !graph_bit(passive, step))
            return true;
    return false;
}

/* The states of the set in which the moves from `move` on are possible. */
static uint32_t enabled(const struct probe *probe, uint32_t move, uint32_t set)
{
    struct graph_diagrams *diagrams = probe->survey->diagrams;
    struct graph_call call = {.operation = probe->operation, .left = set};
    if (move == probe->act->count)
        return set;
    if (graph_recall(diagrams, &call))
        return call.result;

    uint32_t level = graph_node_level(diagrams, set);
    bool moves = graph_pair_high(probe->act->moves[move]) == level;
    size_t first = diagrams->edges.count;
    for (uint32_t edge = 0; edge < graph_edge_count(diagrams, set); edge++) {
        uint32_t state = graph_edge_value(diagrams, set, edge);
        if (!moves || offers(probe->survey, probe->act->moves[move], state, level == probe->mover))
            graph_add_edge(diagrams, state, enabled(probe, move + moves, graph_edge_child(diagrams, set, edge)));
    }
    return graph_remember(diagrams, call, graph_finish_node(diagrams, level, first));
}

static void take(const struct probe *probe, uint64_t move, uint32_t state)
{
    uint32_t level = graph_pair_high(move);
    const struct graph_lts *lts = probe->survey->space.floors[level].lts;
    probe->moved[level] |= offers(probe->survey, move, state, true);
    GRAPH_EACH_STEP (lts, step, state, graph_pair_low(move))
        graph_set_bit(part_at(probe->survey, level)->taken, step);
}

/* The act is possible in all of the set. */
static void note_taken(const struct probe *probe, uint32_t move, uint32_t set)
{
    struct graph_diagrams *diagrams = probe->survey->diagrams;
    struct graph_call call = {.operation = probe->operation + 1, .left = set};
    if (move == probe->act->count || set == GRAPH_EMPTY || graph_recall(diagrams, &call))
        return;

    bool moves = graph_pair_high(probe->act->moves[move]) == graph_node_level(diagrams, set);
    for (uint32_t edge = 0; edge < graph_edge_count(diagrams, set); edge++) {
        if (moves)
            take(probe, probe->act->moves[move], graph_edge_value(diagrams, set, edge));
        note_taken(probe, move + moves, graph_edge_child(diagrams, set, edge));
    }
    graph_remember(diagrams, call, set);
}

/* Notes the transitions that are taken from a set of reachable states, and gives by level whether one is a move. */
static const bool *find_taken(struct survey *survey, uint32_t set)
{
    const struct graph_space *space = &survey->space;
    const struct graph_layer *layers = graph_layers(survey->diagrams, set);
    bool *moved = graph_diagrams_allocate(survey->diagrams, space->level_count, sizeof *moved);
    for (const struct graph_act *act = space->acts; act < space->acts + space->act_count; act++) {
        struct probe probe = {survey, act, GRAPH_NONE, moved, graph_new_operations(survey->diagrams, 2)};
        const struct graph_layer *layer = &layers[graph_pair_high(act->moves[0])];
        for (size_t i = 0; i < layer->count; i++)
            note_taken(&probe, 0, enabled(&probe, 0, (uint32_t)layer->nodes[i]));
    }
    return moved;
}

/* The states of the set in which each component that has final states is in one. */
static uint32_t keep_final(const struct survey *survey, uint32_t operation, uint32_t set)
{
    struct graph_diagrams *diagrams = survey->diagrams;
    struct graph_call call = {.operation = operation, .left = set};
    if (set <= GRAPH_FULL)
        return set;
    if (graph_recall(diagrams, &call))
        return call.result;

    const uint64_t *final = part_at(survey, graph_node_level(diagrams, set))->final;
    size_t first = diagrams->edges.count;
    for (uint32_t edge = 0; edge < graph_edge_count(diagrams, set); edge++)
        if (!final || graph_bit(final, graph_edge_value(diagrams, set, edge)))
            graph_add_edge(diagrams, graph_edge_value(diagrams, set, edge),
                           keep_final(survey, operation, graph_edge_child(diagrams, set, edge)));
    return graph_remember(diagrams, call, graph_finish_node(diagrams, graph_node_level(diagrams, set), first));
}

static void find_ends(struct survey *survey)
{

    uint32_t moving = graph_step(&survey->back, survey->reachable, survey->reachable);
    uint32_t stuck = survey->stuck = graph_without(survey->diagrams, survey->reachable, moving);
    survey->ended = graph_can_end(survey->facts) ? keep_final(survey, graph_new_operations(survey->diagrams, 1), stuck)
                                                 : GRAPH_EMPTY;
    survey->facts->deadlock = stuck != survey->ended ? GRAPH_TRUE : GRAPH_FALSE;
}

static void find_livelock(struct survey *survey)
{
    const struct graph_space *space = &survey->space;
    uint32_t last = GRAPH_TAU;
    for (size_t i = 0; i < space->act_count; i++)
        last = space->acts[i].result > last ? space->acts[i].result : last;
    bool *chosen = graph_diagrams_allocate(space->diagrams, (size_t)last + 1, sizeof *chosen);
    chosen[GRAPH_TAU] = true;

    struct graph_steps hidden = graph_steps_of(space, chosen, true);
    uint32_t endless = survey->reachable;
    for (uint32_t fewer; (fewer = graph_step(&hidden, endless, endless)) != endless;)
        endless = fewer;
    survey->facts->livelock = endless != GRAPH_EMPTY ? GRAPH_TRUE : GRAPH_FALSE;
}

/* One state of a set. Late numbers tend to lie far from the start. */
static uint32_t pick(struct graph_diagrams *diagrams, uint32_t set)
{
    if (set == GRAPH_FULL)
        return set;
    size_t first = diagrams->edges.count;
    uint32_t last = graph_edge_count(diagrams, set) - 1;
    graph_add_edge(diagrams, graph_edge_value(diagrams, set, last),
                   pick(diagrams, graph_edge_child(diagrams, set, last)));
    return graph_finish_node(diagrams, graph_node_level(diagrams, set), first);
}

/* If every run can come to one state, no component that can move after that is ever trapped. This spares most systems a
 * search for each component. */
static void clear_by_home(struct survey *survey)
{
    struct graph_steps forth = graph_steps_of(&survey->space, NULL, false);
    uint32_t after = survey->reachable;
    for (int trial = 0; trial < HOME_TRIALS && after != GRAPH_EMPTY; trial++) {
        uint32_t home = pick(survey->diagrams, after);
        uint32_t before = graph_saturate(&survey->back, home, survey->reachable);
        after = graph_saturate(&forth, home, survey->reachable);
        if (before == survey->reachable) {
            const bool *moved = find_taken(survey, after);
            for (uint32_t level = 0; level < survey->space.level_count; level++)
                part_at(survey, level)->trapped_complete |= moved[level];
            return;
        }
        after = graph_without(survey->diagrams, after, before);
    }
}

static void note_trapped(struct graph_diagrams *diagrams, struct graph_layer layer, struct graph_part_facts *part)
{
    for (size_t i = 0; i < layer.count; i++) {
        for (uint32_t edge = 0; edge < graph_edge_count(diagrams, (uint32_t)layer.nodes[i]); edge++) {
            uint32_t state = graph_edge_value(diagrams, (uint32_t)layer.nodes[i], edge);
            if (!graph_is_final(part, state))
                graph_set_bit(part->trapped, state);
        }
    }
}

/* A trapped component keeps its state, so where a run can come to a stop, the stop shows the trap. That leaves only the
 * states from which no run stops, and no step leads out of those. */
static void settle_by_stops(struct survey *survey)
{
    struct graph_diagrams *diagrams = survey->diagrams;
    uint32_t deadlocks = graph_without(diagrams, survey->stuck, survey->ended);
    const struct graph_layer *layers = deadlocks != GRAPH_EMPTY ? graph_layers(diagrams, deadlocks) : NULL;
    for (uint32_t level = 0; layers && level < survey->space.level_count; level++)
        note_trapped(diagrams, layers[level], part_at(survey, level));

    survey->reachable =
        graph_without(diagrams, survey->reachable, graph_saturate(&survey->back, survey->stuck, survey->reachable));
    for (uint32_t level = 0; level < survey->space.level_count; level++)
        part_at(survey, level)->trapped_complete |= survey->reachable == GRAPH_EMPTY;
}

static void find_trapped(struct survey *survey, uint32_t level)
{
    struct graph_diagrams *diagrams = survey->diagrams;
    const struct graph_space *space = &survey->space;
    uint32_t hopeful = GRAPH_EMPTY;
    for (const struct graph_act *act = space->acts; act < space->acts + space->act_count; act++) {
        size_t move = graph_words_below(act->moves, act->count, graph_pair(level, 0));
        if (move < act->count && graph_pair_high(act->moves[move]) == level) {
            struct probe probe = {survey, act, level, NULL, graph_new_operations(diagrams, 1)};
            hopeful = graph_either(diagrams, hopeful, enabled(&probe, 0, survey->reachable));
        }
    }

    struct graph_part_facts *part = part_at(survey, level);
    uint32_t trapped =
        graph_without(diagrams, survey->reachable, graph_saturate(&survey->back, hopeful, survey->reachable));
    struct graph_layer layer =
        trapped != GRAPH_EMPTY ? graph_layers(diagrams, trapped)[level] : (struct graph_layer){0};
    note_trapped(diagrams, layer, part);
    part->trapped_complete = true;
}

static void establish(struct graph_diagrams *diagrams, void *data)
{
    struct survey survey = {.facts = data, .diagrams = diagrams};
    graph_space_init(diagrams, survey.facts->network, &survey.space);
    survey.back = graph_steps_of(&survey.space, NULL, true);
    survey.reachable = graph_space_reachable(&survey.space);

    bool trapped_complete = true;
    find_taken(&survey, survey.reachable);
    for (uint32_t level = 0; level < survey.space.level_count; level++) {
        part_at(&survey, level)->taken_complete = true;
        trapped_complete &= part_at(&survey, level)->trapped_complete;
    }
    find_ends(&survey);
    if (survey.facts->livelock == GRAPH_UNKNOWN)
        find_livelock(&survey);

    if (trapped_complete)
        return;
    settle_by_stops(&survey);
    clear_by_home(&survey);
    for (uint32_t level = 0; level < survey.space.level_count; level++)
        if (!part_at(&survey, level)->trapped_complete)
            find_trapped(&survey, level);
}

enum graph_status graph_audit_symbolically(struct graph_context *context, struct graph_facts *facts, uint64_t budget)
{
    struct graph_diagram_job job = {.run = establish,
                                    .data = facts,
                                    .levels = facts->network->components.count,
                                    .budget = budget / STEP_COST + (budget > 0)};
    return graph_diagrams_run(context, &job);
}
