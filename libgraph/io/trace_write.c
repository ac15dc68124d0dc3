/* Traces as files. In .aut and SEQ a step has its real label, also where the model hides it, so that the file replays
 * on the components without a search. */
#include "io/format.h"
#include "io/trace_page.h"

#include <strings.h>

const char *const graph_trace_format_names[] = {"aut", "txt", "seq", "svg", NULL};

enum graph_status graph_trace_find_format(struct graph_context *context, const char *name, const char *path,
                                          enum graph_trace_format *format)
{
    const char *wanted = name;
    if (!name && strcmp(path, "-") == 0)
        wanted = graph_trace_format_names[GRAPH_TRACE_TEXT];
    else if (!name)
        wanted = strrchr(path, '.') ? strrchr(path, '.') + 1 : "";

    for (enum graph_trace_format known = 0; known < GRAPH_TRACE_FORMAT_COUNT; known++) {
        if (strcasecmp(wanted, graph_trace_format_names[known]) == 0) {
            *format = known;
            return GRAPH_OK;
        }
    }
    return graph_fail(context, GRAPH_BAD_INPUT, "%s: a trace is written as aut, txt, seq or svg", name ? name : path);
}

const char *graph_evidence_kind(const struct graph_evidence *evidence)
{
    if (evidence->subgraph)
        return evidence->reduced ? "subgraph of the reduced graph" : "subgraph";
    if (evidence->partial)
        return "partial path";
    if (evidence->trace.ending == GRAPH_ENDS_IN_CYCLE)
        return "lasso";
    return evidence->trace.ending == GRAPH_ENDS_STUCK ? "path to a deadlock" : "path";
}

static const char *spell_tau(const struct graph_network *network)
{
    const char *spellings[] = {network->tau, GRAPH_DEFAULT_TAU, "tau"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (spellings[i] && !graph_labels_has(network->labels, spellings[i]))
            return spellings[i];
    return "internal";
}

/* NULL for the internal action, which also stands for a hidden label that is spelt like it. */
static const char *label_of(const struct graph_page *page, size_t step, const char *tau)
{
    const char *text = graph_trace_label(page->network, page->trace, step);
    return text && page->trace->steps.items[step].label == GRAPH_TAU && strcmp(text, tau) == 0 ? NULL : text;
}

/* State n is the one after n steps. The caller frees `*result` after a failure too. */
static enum graph_status make_lts(const struct graph_page *page, const char *tau, struct graph_lts **result)
{
    const struct graph_trace *trace = page->trace;
    uint32_t count = (uint32_t)trace->steps.count;
    bool loops = trace->ending == GRAPH_ENDS_IN_CYCLE;
    GRAPH_TRY(graph_lts_new(page->context, count + !loops, count, count + 1, result));

    struct graph_lts *lts = *result;
    GRAPH_TRY(graph_labels_new(page->context, &lts->labels));
    for (uint32_t step = 0; step < count; step++) {
        const char *text = label_of(page, step, tau);
        uint32_t label = GRAPH_TAU;
        if (text)
            GRAPH_TRY(graph_labels_intern(page->context, lts->labels, text, strlen(text), &label));
        lts->offsets[step + 1] = step + 1;
        lts->targets[step] = loops && step + 1 == count ? (uint32_t)trace->cycle : step + 1;
        graph_lts_set_label(lts, step, label);
    }
    lts->offsets[lts->state_count] = count;
    lts->label_count = graph_labels_count(lts->labels);
    return GRAPH_OK;
}

static enum graph_status write_aut(const struct graph_page *page, const struct graph_lts *subgraph, const char *tau)
{
    struct graph_lts *lts = graph_lts_share(subgraph);
    struct graph_network *single = NULL;
    enum graph_status status = lts ? GRAPH_OK : make_lts(page, tau, &lts);
    if (status == GRAPH_OK)
        status = graph_network_from_lts(page->context, lts, "trace", &single);
    if (status == GRAPH_OK)
        status =
            graph_aut_write(&(struct graph_writing){page->context, page->output, single, tau, .tau_is_chosen = true});
    graph_network_free(single);
    graph_lts_free(lts);
    return status;
}

/* A line that starts with a letter is a comment. */
static enum graph_status write_seq(struct graph_page *page, const char *tau)
{
    const struct graph_trace *trace = page->trace;
    graph_page_title(page);
    for (size_t step = 0; step < trace->steps.count && page->status == GRAPH_OK; step++) {
        const char *real = label_of(page, step, tau);
        const char *text = real ? real : tau;
        if (strpbrk(text, GRAPH_SEQ_RESERVED) || (real && strcmp(text, tau) == 0))
            return graph_fail(page->context, GRAPH_BAD_INPUT, "%s: SEQ cannot hold the label of step %zu, which %s",
                              graph_output_name(page->output), step + 1,
                              strcmp(text, tau) ? "has a quote or a control character" : "spells the internal action");

        graph_page_text(page, graph_page_starts_cycle(page, step) ? GRAPH_CYCLE_WORDS "\n\"" : "\"");
        graph_page_text(page, text);
        graph_page_text(page, "\"\n");
    }

    if (trace->ending == GRAPH_ENDS_STUCK)
        graph_page_text(page, "<deadlock>\n");
    if (page->style.partial)
        graph_page_print(page, "%s\n", graph_page_ending(page));
    return page->status;
}

enum graph_status graph_evidence_write(struct graph_context *context, const struct graph_network *network,
                                       const struct graph_evidence *evidence, const struct graph_evidence_file *file)
{
    const char *tau = file->tau ? file->tau : spell_tau(network);
    struct graph_page page = {context, network, &evidence->trace, {.partial = evidence->partial}, .title = file->title};
    GRAPH_TRY(graph_output_open(context, file->path, &page.output));

    enum graph_status status = GRAPH_OK;
    if (file->format == GRAPH_TRACE_AUT)
        status = write_aut(&page, evidence->subgraph, tau);
    else if (file->format == GRAPH_TRACE_SEQ)
        status = write_seq(&page, tau);
    else
        status = file->format == GRAPH_TRACE_SVG ? graph_page_chart(&page) : graph_page_list(&page);
    graph_page_release(&page);
    return graph_output_close(page.output, status);
}
