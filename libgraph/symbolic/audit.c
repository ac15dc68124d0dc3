/* Each fact is a projection of a set of reachable states: those in which an act is possible, those that are stuck,
 * those from which hidden steps go on for ever, and those from which no run comes to a move of a component. */
#include "symbolic/audit.h"

#include "base/bits.h"
#include "symbolic/space.h"

#define STEP_COST 8 /* a step on diagrams, in the units of the other methods */

struct survey {
    struct graph_facts *facts;
    struct graph_space space;
    struct graph_steps back;
    int reachable;
    int ended;
};

static const struct graph_lts *lts_of(const struct survey *survey, uint32_t component)
{
    return survey->facts->network->components.items[component].lts;
}

/* `from` has, by label, the states of the component in which some act takes it. */
static void note_taken(struct survey *survey, uint32_t component, const int *from)
{
    const struct graph_lts *lts = lts_of(survey, component);
    for (uint32_t state = 0; state < lts->state_count; state++) {
        graph_diagrams_work(survey->space.diagrams, 1);
        for (uint32_t step = lts->offsets[state]; step < lts->offsets[state + 1]; step++)
            if (graph_space_follow(&survey->space, from[graph_lts_label(lts, step)], component, state) != GRAPH_EMPTY)
                graph_set_bit(survey->facts->parts[component].taken, step);
    }
    survey->facts->parts[component].taken_complete = true;
}

/* Goes down the order, and forgets the variables that it has passed, since no later act has them. */
static void find_taken(struct survey *survey)
{
    struct graph_space *space = &survey->space;
    size_t count = space->network->components.count;
    int **from = graph_diagrams_allocate(space->diagrams, count, sizeof *from);
    for (uint32_t component = 0; component < count; component++)
        from[component] = graph_diagrams_allocate(space->diagrams, lts_of(survey, component)->label_count, sizeof(int));

    int rest = graph_hold(survey->reachable);
    for (const struct graph_act *act = space->acts; act < space->acts + space->act_count; act++) {
        for (int top; (top = graph_top_variable(rest)) < graph_top_variable(act->variables);)
            graph_replace(&rest, graph_either(graph_cofactor(rest, top, false), graph_cofactor(rest, top, true)));

        int possible = graph_step_by(&survey->back, act, GRAPH_FULL, rest);
        for (const struct graph_move *move = act->moves; move < act->moves + act->count; move++)
            graph_absorb(&from[move->component][move->label], graph_space_project(space, possible, move->component));
        graph_drop(possible);
    }
    graph_drop(rest);

    for (uint32_t component = 0; component < count; component++)
        note_taken(survey, component, from[component]);
}

static void find_ends(struct survey *survey)
{
    struct graph_space *space = &survey->space;
    int final = GRAPH_FULL;
    bool can_end = false;
    for (size_t place = space->network->components.count; place-- > 0;) {
        const uint64_t *states = survey->facts->parts[space->order[place]].final;
        int own = states ? graph_space_states(space, space->order[place], states) : GRAPH_FULL;
        graph_replace(&final, graph_both(own, final));
        graph_drop(own);
        can_end |= states != NULL;
    }

    int moving = graph_step(&survey->back, GRAPH_FULL, survey->reachable);
    int stuck = graph_without(survey->reachable, moving);
    survey->ended = can_end ? graph_both(stuck, final) : GRAPH_EMPTY;
    survey->facts->deadlock = stuck != survey->ended ? GRAPH_TRUE : GRAPH_FALSE;
    graph_drop(moving);
    graph_drop(stuck);
    graph_drop(final);
}

static void find_livelock(struct survey *survey)
{
    const struct graph_space *space = &survey->space;
    uint32_t last = GRAPH_TAU;
    for (size_t i = 0; i < space->act_count; i++)
        last = space->acts[i].result > last ? space->acts[i].result : last;
    bool *chosen = graph_diagrams_allocate(space->diagrams, (size_t)last + 1, sizeof *chosen);
    chosen[GRAPH_TAU] = true;

    struct graph_steps hidden;
    graph_steps_init(space, chosen, true, &hidden);
    int endless = graph_hold(survey->reachable);
    while (graph_replace(&endless, graph_step(&hidden, endless, endless)))
        continue;
    survey->facts->livelock = endless != GRAPH_EMPTY ? GRAPH_TRUE : GRAPH_FALSE;
    graph_drop(endless);
}

/* The states of the component in which taking the label can be a move. */
static int active_states(struct survey *survey, struct graph_move move, uint64_t *scratch)
{
    const struct graph_lts *lts = lts_of(survey, move.component);
    const uint64_t *passive = survey->facts->parts[move.component].passive;
    if (!passive)
        return GRAPH_FULL;

    memset(scratch, 0, graph_bit_words(lts->state_count) * sizeof *scratch);
    for (uint32_t state = 0; state < lts->state_count; state++)
        for (uint32_t step = graph_lts_first_step(lts, state, move.label);
             step < lts->offsets[state + 1] && graph_lts_label(lts, step) == move.label; step++)
            if (!graph_bit(passive, step))
                graph_set_bit(scratch, state);
    return graph_space_states(&survey->space, move.component, scratch);
}

/* By component: the states, reachable or not, in which it can move. */
static int *find_moves(struct survey *survey)
{
    struct graph_space *space = &survey->space;
    uint32_t most = 0;
    for (uint32_t component = 0; component < space->network->components.count; component++)
        most = lts_of(survey, component)->state_count > most ? lts_of(survey, component)->state_count : most;
    uint64_t *scratch = graph_diagrams_allocate(space->diagrams, graph_bit_words(most), sizeof *scratch);
    int *moves = graph_diagrams_allocate(space->diagrams, space->network->components.count, sizeof *moves);

    for (const struct graph_act *act = space->acts; act < space->acts + space->act_count; act++) {
        for (const struct graph_move *move = act->moves; move < act->moves + act->count; move++) {
            if (survey->facts->parts[move->component].trapped_complete)
                continue;
            int active = active_states(survey, *move, scratch);
            graph_absorb(&moves[move->component], graph_step_by(&survey->back, act, GRAPH_FULL, active));
            graph_drop(active);
        }
    }
    return moves;
}

static void find_trapped(struct survey *survey, uint32_t component, int moves)
{
    struct graph_part_facts *part = &survey->facts->parts[component];
    int free = graph_both(moves, survey->reachable);
    graph_absorb(&free, graph_hold(survey->ended));
    graph_replace(&free, graph_saturate(&survey->back, free, survey->reachable));

    int trapped = graph_without(survey->reachable, free);
    graph_replace(&trapped, graph_space_project(&survey->space, trapped, component));
    for (uint32_t state = 0; state < lts_of(survey, component)->state_count; state++)
        if (graph_space_follow(&survey->space, trapped, component, state) != GRAPH_EMPTY &&
            !(part->final && graph_bit(part->final, state)))
            graph_set_bit(part->trapped, state);
    part->trapped_complete = true;
    graph_drop(trapped);
    graph_drop(free);
}

static void establish(struct graph_diagrams *diagrams, void *data)
{
    struct survey survey = {.facts = data};
    const struct graph_facts *facts = survey.facts;
    size_t count = facts->network->components.count;
    graph_space_init(diagrams, facts->network, &survey.space);
    graph_steps_init(&survey.space, NULL, true, &survey.back);
    survey.reachable = graph_space_reachable(&survey.space);

    bool taken_complete = true;
    for (size_t component = 0; component < count; component++)
        taken_complete &= facts->parts[component].taken_complete;
    if (!taken_complete)
        find_taken(&survey);
    find_ends(&survey);
    if (facts->livelock == GRAPH_UNKNOWN)
        find_livelock(&survey);

    const int *moves = find_moves(&survey);
    for (size_t place = 0; place < count; place++)
        if (!facts->parts[survey.space.order[place]].trapped_complete)
            find_trapped(&survey, survey.space.order[place], moves[survey.space.order[place]]);
}

enum graph_status graph_audit_symbolically(struct graph_context *context, struct graph_facts *facts, uint64_t budget)
{
    struct graph_job job = {.run = establish,
                            .data = facts,
                            .variables = graph_space_variables(facts->network),
                            .budget = budget / STEP_COST + (budget > 0)};
    return graph_diagrams_run(context, &job);
}
