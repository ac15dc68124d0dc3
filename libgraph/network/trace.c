#include "network/trace.h"

void graph_trace_release(struct graph_trace *trace)
{
    graph_free(trace->steps.items);
    graph_free(trace->moves.items);
    *trace = (struct graph_trace){0};
}

void graph_evidence_free(struct graph_evidence *evidence)
{
    if (!evidence)
        return;
    graph_trace_release(&evidence->trace);
    graph_lts_free(evidence->subgraph);
    graph_free(evidence->observed);
    graph_free(evidence);
}

enum graph_status graph_trace_reserve(struct graph_context *context, struct graph_trace *trace, size_t steps,
                                      size_t moves)
{
    if (trace->steps.count + steps > GRAPH_MAX_TRACE_STEPS ||
        trace->moves.count + moves > UINT32_MAX - GRAPH_MAX_COMPONENTS)
        return graph_fail(context, GRAPH_TOO_LARGE, "a trace is past the limit of %d steps", GRAPH_MAX_TRACE_STEPS);
    GRAPH_TRY(GRAPH_RESERVE(context, trace->steps, trace->steps.count + steps));
    return GRAPH_RESERVE(context, trace->moves, trace->moves.count + moves);
}

enum graph_status graph_trace_add_step(struct graph_context *context, struct graph_trace *trace, uint32_t label)
{
    GRAPH_TRY(graph_trace_reserve(context, trace, 1, 0));
    trace->steps.items[trace->steps.count++] = (struct graph_trace_step){label, (uint32_t)trace->moves.count, 0};
    return GRAPH_OK;
}

enum graph_status graph_trace_add_move(struct graph_context *context, struct graph_trace *trace,
                                       struct graph_trace_move move)
{
    GRAPH_TRY(GRAPH_PUSH(context, trace->moves, move));
    struct graph_trace_step *step = &trace->steps.items[trace->steps.count - 1];
    struct graph_trace_move *moves = trace->moves.items + step->first;

    uint32_t place = step->count++;
    for (; place > 0 && moves[place - 1].component > move.component; place--)
        moves[place] = moves[place - 1];
    moves[place] = move;
    return GRAPH_OK;
}

enum graph_status graph_trace_add_moves(struct graph_context *context, struct graph_trace *trace,
                                        const struct graph_stepper *stepper, const uint64_t *state,
                                        const uint64_t *step, const uint32_t *names)
{
    uint32_t rule = graph_pair_high(step[0]);
    for (uint32_t i = 0; i < graph_rule_width(stepper, rule); i++) {
        struct graph_move move = graph_rule_move(stepper, rule, i);
        struct graph_transition transition = {graph_stepper_local(stepper, state, move.component), move.label,
                                              graph_stepper_local(stepper, step + 1, move.component)};
        GRAPH_TRY(graph_trace_add_move(
            context, trace, (struct graph_trace_move){names ? names[move.component] : move.component, transition}));
    }
    return GRAPH_OK;
}

enum graph_status graph_trace_add_successor(struct graph_context *context, struct graph_trace *trace,
                                            const struct graph_stepper *stepper, const uint64_t *state,
                                            const uint64_t *step)
{
    GRAPH_TRY(graph_trace_add_step(context, trace, graph_pair_low(step[0])));
    return graph_trace_add_moves(context, trace, stepper, state, step, NULL);
}

bool graph_trace_same_step(const struct graph_trace *trace, size_t one, size_t other)
{
    struct graph_trace_step first = trace->steps.items[one];
    struct graph_trace_step second = trace->steps.items[other];
    return first.label == second.label && first.count == second.count &&
           memcmp(trace->moves.items + first.first, trace->moves.items + second.first,
                  first.count * sizeof *trace->moves.items) == 0;
}

void graph_trace_roll_back(struct graph_trace *trace)
{
    while (trace->ending == GRAPH_ENDS_IN_CYCLE && trace->cycle > 0 &&
           graph_trace_same_step(trace, trace->cycle - 1, trace->steps.count - 1)) {
        trace->cycle--;
        trace->moves.count = trace->steps.items[--trace->steps.count].first;
    }
}

const char *graph_trace_label(const struct graph_network *network, const struct graph_trace *trace, size_t step)
{
    const struct graph_trace_step *taken = &trace->steps.items[step];
    if (taken->label != GRAPH_TAU)
        return graph_labels_text(network->labels, taken->label);

    const struct graph_trace_move *move = &trace->moves.items[taken->first];
    if (move->transition.label == GRAPH_TAU)
        return NULL;
    return graph_labels_text(network->components.items[move->component].lts->labels, move->transition.label);
}
