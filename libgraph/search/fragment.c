/* The steps that leave a fragment lead to one more state, which stands for any: it possibly does everything, and
 * certainly nothing (Bruns, Godefroid, CAV 1999). */
#include "search/fragment.h"

#include "check/ltl.h"
#include "check/solver.h"
#include "search/view.h"

static enum graph_status build(struct graph_fragment *fragment, struct graph_builder *builder)
{
    struct graph_context *context = fragment->context;
    const struct graph_alphabet *alphabet = fragment->alphabet;
    struct graph_rows *rows = &fragment->rows;
    uint32_t outside = (uint32_t)rows->ends.count;
    bool linear = fragment->inquiry->property->logic == GRAPH_LOGIC_LTL;
    for (uint32_t letter = 0; !linear && letter < alphabet->occurring; letter++)
        GRAPH_TRY(GRAPH_PUSH(context, rows->entries, graph_pair(graph_possible(alphabet, letter), outside)));
    GRAPH_TRY(GRAPH_PUSH(context, rows->ends, (uint32_t)rows->entries.count));

    GRAPH_TRY(graph_builder_init(context, builder, 2 * alphabet->count));
    GRAPH_TRY(graph_builder_append(context, builder, rows));
    graph_rows_release(rows);
    *rows = (struct graph_rows){0};
    GRAPH_TRY(graph_builder_finish(context, builder));
    fragment->lts = graph_lts_share(builder->lts);
    return GRAPH_OK;
}

/* How a run goes on outside the fragment does not matter. */
static void cut(const struct graph_lts *lts, struct graph_run *run)
{
    for (size_t i = 0; i < run->transitions.count; i++) {
        if (lts->targets[run->transitions.items[i]] + 1 == lts->state_count) {
            run->transitions.count = i + 1;
            run->ending = GRAPH_ENDS_OPEN;
        }
    }
    run->cycle = run->ending == GRAPH_ENDS_IN_CYCLE ? run->cycle : 0;
}

static enum graph_status judge(struct graph_fragment *fragment, const struct graph_question *question,
                               struct graph_witness *witness, struct graph_finding *finding)
{
    const struct graph_property *property = question->property;
    if (property->logic == GRAPH_LOGIC_LTL) {
        GRAPH_TRY(graph_ltl_refute(fragment->context, question, witness));
        finding->verdict = witness->found ? GRAPH_FALSE : witness->escapes ? GRAPH_UNKNOWN : GRAPH_TRUE;
    } else {
        bool holds = false;
        GRAPH_TRY(graph_solve(fragment->context, property->formula, question->alphabet, question->lts, &holds));
        if (holds != question->holds)
            return GRAPH_OK;
        finding->verdict = holds ? GRAPH_TRUE : GRAPH_FALSE;
        if (fragment->inquiry->wants_run)
            GRAPH_TRY(graph_find_witness(fragment->context, question, false, witness));
    }

    finding->has_run = witness->found && fragment->inquiry->wants_run;
    finding->partial = witness->partial;
    if (finding->has_run) {
        fragment->run = witness->run;
        witness->run = (struct graph_run){0};
        cut(fragment->lts, &fragment->run);
    }
    return GRAPH_OK;
}

/* Tries to show that the property holds, or that it does not. */
static enum graph_status argue(struct graph_fragment *fragment, bool holds, struct graph_finding *finding)
{
    struct graph_view view;
    struct graph_witness witness = {0};
    struct graph_question question = {.property = &view.property,
                                      .lts = fragment->lts,
                                      .holds = holds,
                                      .alphabet = &view.alphabet,
                                      .open_ended = true};
    enum graph_status status =
        graph_view_init(fragment->context, fragment->inquiry->property, fragment->alphabet, !holds, &view);
    if (status == GRAPH_OK)
        status = judge(fragment, &question, &witness, finding);
    graph_witness_release(&witness);
    graph_view_release(&view);
    return status;
}

enum graph_status graph_fragment_decide(struct graph_fragment *fragment, struct graph_finding *finding)
{
    struct graph_builder builder = {0};
    enum graph_status status = build(fragment, &builder);
    graph_lts_free(builder.lts);
    GRAPH_TRY(status);

    GRAPH_TRY(argue(fragment, false, finding));
    if (finding->verdict == GRAPH_UNKNOWN && fragment->inquiry->property->logic != GRAPH_LOGIC_LTL)
        return argue(fragment, true, finding);
    return GRAPH_OK;
}

void graph_fragment_release(struct graph_fragment *fragment)
{
    graph_rows_release(&fragment->rows);
    graph_lts_free(fragment->lts);
    graph_free(fragment->run.transitions.items);
}
