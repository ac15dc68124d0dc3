/* Where the whole product is small, evidence is sought in it: a run is then as short as it can be, and a subgraph has
 * the real states. Otherwise it is sought in the graph that gave the verdict, and a run is lifted from there. */
#include "verify/evidence.h"

#include "network/product.h"

#define SMALL_PRODUCT 20000 /* states and transitions */

void graph_exhibitor_init(struct graph_exhibitor *exhibitor)
{
    pthread_mutex_init(&exhibitor->lock, NULL);
}

void graph_exhibitor_release(struct graph_exhibitor *exhibitor)
{
    pthread_mutex_destroy(&exhibitor->lock);
    graph_lts_free(exhibitor->product);
    graph_journal_release(&exhibitor->journal);
}

static enum graph_status try_product(struct graph_context *context, struct graph_exhibitor *exhibitor)
{
    enum graph_status status = GRAPH_OK;
    pthread_mutex_lock(&exhibitor->lock);
    if (!exhibitor->tried)
        status =
            graph_flatten(context, exhibitor->network, SMALL_PRODUCT, &exhibitor->journal.vectors, &exhibitor->product);
    exhibitor->tried = status == GRAPH_OK;
    pthread_mutex_unlock(&exhibitor->lock);
    return status;
}

static enum graph_status present(struct graph_context *context, const struct graph_lifting *lifting,
                                 const struct graph_witness *witness, struct graph_evidence **result)
{
    struct graph_evidence *evidence = NULL;
    GRAPH_TRY(GRAPH_NEW(context, evidence, 1));
    evidence->partial = witness->partial;
    evidence->subgraph = graph_lts_share(witness->subgraph);
    evidence->reduced = witness->subgraph && lifting->journal->merges.count > 0;

    /* Of the states that a run of a linear reduction stands for, not each has all the runs that show the rest. */
    const struct graph_run *run = witness->partial && lifting->journal->linear ? &(struct graph_run){0} : &witness->run;
    enum graph_status status = graph_lift(context, lifting, run, &evidence->trace);
    if (status == GRAPH_OK)
        *result = evidence;
    else
        graph_evidence_free(evidence);
    return status;
}

enum graph_status graph_exhibit(struct graph_context *context, struct graph_exhibitor *exhibitor,
                                const struct graph_property *property, bool holds, const struct graph_lifting *decided,
                                struct graph_evidence **result)
{
    if (!graph_wishes(exhibitor, property, holds))
        return GRAPH_OK;

    struct graph_lifting lifting = *decided;
    if (decided->journal->merges.count > 0 || !decided->lts) {
        GRAPH_TRY(try_product(context, exhibitor));
        if (exhibitor->product)
            lifting = (struct graph_lifting){exhibitor->network, &exhibitor->journal, exhibitor->product, NULL, false};
    }

    struct graph_question question = {property, exhibitor->labels, lifting.lts, .holds = holds};
    struct graph_witness witness = {0};
    enum graph_status status =
        graph_find_witness(context, &question, exhibitor->options->evidence == GRAPH_ALL_EVIDENCE, &witness);
    if (status == GRAPH_OK && witness.found)
        status = present(context, &lifting, &witness, result);
    graph_witness_release(&witness);
    return status;
}

enum graph_status graph_exhibit_finding(struct graph_context *context, struct graph_exhibitor *exhibitor,
                                        const struct graph_property *property, struct graph_finding *finding,
                                        const struct graph_lifting *decided, struct graph_evidence **result)
{
    bool holds = finding->verdict == GRAPH_TRUE;
    if (!graph_wishes(exhibitor, property, holds))
        return GRAPH_OK;

    GRAPH_TRY(try_product(context, exhibitor));
    if (exhibitor->product)
        return graph_exhibit(context, exhibitor, property, holds, decided, result);
    if (!finding->has_run)
        return GRAPH_OK;

    GRAPH_TRY(graph_lift_trace(context, decided, &finding->run));
    GRAPH_TRY(GRAPH_NEW(context, *result, 1));
    (*result)->partial = finding->partial;
    (*result)->trace = finding->run;
    finding->run = (struct graph_trace){0};
    return GRAPH_OK;
}
