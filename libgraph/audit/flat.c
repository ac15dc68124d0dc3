/* The facts from the whole product. Its strongly connected components are visited from the last to the first, and each
 * gathers the components of the network that can still move from there. */
#include "audit/facts.h"

#include "lts/cycles.h"
#include "lts/relabel.h"
#include "network/product.h"

#define POLL_PERIOD 4096

struct survey {
    struct graph_context *context;
    struct graph_facts *facts;
    struct graph_stepper stepper;
    struct graph_lts *product;
    struct graph_words vectors;
    struct graph_words steps;
    struct graph_cycles cycles;
    uint32_t *order;
    size_t words;     /* in a set of components */
    uint64_t *movers; /* by state; those of a state that is not judged yet are none */
};

static const uint64_t *vector_of(const struct survey *survey, uint32_t state)
{
    return survey->vectors.items + state * survey->stepper.words;
}

static enum graph_status find_livelock(struct survey *survey)
{
    const struct graph_lts *product = survey->product;
    survey->cycles.lts = product;
    GRAPH_TRY(graph_order_cycles(survey->context, &survey->cycles, NULL, product->state_count, survey->order));

    bool cyclic = false;
    for (uint32_t state = 0; state < product->state_count && !cyclic; state++) {
        cyclic = survey->order[state] & GRAPH_MORE;
        for (uint32_t i = product->offsets[state]; i < product->offsets[state + 1]; i++)
            cyclic |= product->targets[i] == state && graph_lts_label(product, i) == GRAPH_TAU;
    }
    survey->facts->livelock = cyclic ? GRAPH_TRUE : GRAPH_FALSE;
    return GRAPH_OK;
}

static enum graph_status order_all_steps(struct survey *survey)
{
    uint32_t *image = NULL;
    struct graph_lts *plain = NULL;
    GRAPH_TRY(GRAPH_NEW(survey->context, image, survey->product->label_count));
    enum graph_status status = graph_lts_relabel(survey->context, survey->product, image, 1, &plain);
    survey->cycles.lts = plain;
    if (status == GRAPH_OK)
        status = graph_order_cycles(survey->context, &survey->cycles, NULL, plain->state_count, survey->order);
    graph_lts_free(plain);
    graph_free(image);
    return status;
}

static enum graph_status gather(struct survey *survey, uint32_t state, uint64_t *movers)
{
    const struct graph_lts *product = survey->product;
    const uint64_t *vector = vector_of(survey, state);
    survey->steps.count = 0;
    GRAPH_TRY(graph_successors(survey->context, &survey->stepper, vector, &survey->steps));
    for (size_t i = 0; i < survey->steps.count; i += survey->stepper.words + 1)
        graph_note_taken(survey->facts, &survey->stepper, vector, survey->steps.items + i, movers);
    for (uint32_t i = product->offsets[state]; i < product->offsets[state + 1]; i++)
        for (size_t word = 0; word < survey->words; word++)
            movers[word] |= survey->movers[product->targets[i] * survey->words + word];

    if (survey->steps.count == 0 && graph_has_ended(survey->facts, &survey->stepper, vector))
        memset(movers, 0xff, survey->words * sizeof *movers);
    else if (survey->steps.count == 0)
        survey->facts->deadlock = GRAPH_TRUE;
    return GRAPH_OK;
}

static enum graph_status judge_components(struct survey *survey)
{
    for (uint32_t first = 0, last = 0; last < survey->product->state_count; last++) {
        uint64_t *movers = survey->movers + graph_order_state(survey->order[first]) * survey->words;
        if (last % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(survey->context, "auditing, states", last));
        GRAPH_TRY(gather(survey, graph_order_state(survey->order[last]), movers));

        for (; !(survey->order[last] & GRAPH_MORE) && first <= last; first++) {
            uint32_t state = graph_order_state(survey->order[first]);
            memmove(survey->movers + state * survey->words, movers, survey->words * sizeof *movers);
            graph_note_trapped(survey->facts, &survey->stepper, vector_of(survey, state), movers);
        }
    }
    return GRAPH_OK;
}

static enum graph_status run(struct survey *survey, uint64_t budget)
{
    struct graph_context *context = survey->context;
    struct graph_facts *facts = survey->facts;
    GRAPH_TRY(graph_stepper_init(context, facts->network, &survey->stepper));
    struct graph_expansion expansion = {.label_count = graph_labels_count(facts->network->labels),
                                        .cap = budget ? budget / survey->stepper.words : GRAPH_NO_CAP,
                                        .vectors = &survey->vectors};
    GRAPH_TRY(graph_expand(context, facts->network, &expansion, &survey->product));
    if (!survey->product)
        return GRAPH_OK;

    uint32_t count = survey->product->state_count;
    survey->words = graph_bit_words(facts->network->components.count);
    GRAPH_TRY(GRAPH_NEW(context, survey->order, count));
    GRAPH_TRY(GRAPH_NEW(context, survey->cycles.mark, count));
    GRAPH_TRY(find_livelock(survey));
    GRAPH_TRY(order_all_steps(survey));
    GRAPH_TRY(GRAPH_NEW(context, survey->movers, count * survey->words));
    GRAPH_TRY(judge_components(survey));

    facts->deadlock = facts->deadlock == GRAPH_TRUE ? GRAPH_TRUE : GRAPH_FALSE;
    for (size_t i = 0; i < facts->network->components.count; i++)
        facts->parts[i].taken_complete = facts->parts[i].trapped_complete = true;
    return GRAPH_OK;
}

enum graph_status graph_audit_flat(struct graph_context *context, struct graph_facts *facts, uint64_t budget)
{
    struct survey survey = {.context = context, .facts = facts};
    enum graph_status status = run(&survey, budget);
    graph_stepper_release(&survey.stepper);
    graph_lts_free(survey.product);
    GRAPH_FREE_ALL(survey.vectors.items, survey.steps.items, survey.cycles.mark, survey.cycles.stack.items,
                   survey.order, survey.movers);
    return status;
}
