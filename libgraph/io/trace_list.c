/* A trace as a numbered list. A fold keeps both ends of its stretch, and never spans the start of the cycle. */
#include "io/trace_page.h"

#include <stdio.h>

#define WIDEST_COLUMN 40 /* a longer label is whole, and pushes its components to the right */
#define GAP 3
#define KEPT_STEPS 3 /* at each end of a fold */
#define LEAST_FOLD 4
#define SCREENFUL 50

struct columns {
    int number;
    size_t label;
};

static void put_step(struct graph_page *page, const struct columns *columns, size_t index)
{
    graph_page_print(page, "  %*zu  ", columns->number, index + 1);
    size_t width = graph_page_label(page, page, index, SIZE_MAX);
    graph_page_blanks(page, GAP + (width < columns->label ? columns->label - width : 0));

    const struct graph_trace_step *step = &page->trace->steps.items[index];
    for (uint32_t i = 0; i < step->count; i++) {
        graph_page_text(page, i ? ", " : "");
        const struct graph_trace_move *move = &page->trace->moves.items[step->first + i];
        graph_page_name(page, page->names[move->component], SIZE_MAX);
        graph_page_changes(page, graph_move_changes(page->network, move), " {", "}");
    }
    graph_page_text(page, "\n");
}

static bool may_fold(const struct graph_page *page, size_t step)
{
    uint32_t label = page->trace->steps.items[step].label;
    const bool *observed = page->trace->steps.count > SCREENFUL ? page->style.observed : NULL;
    return page->style.folds && (label == GRAPH_TAU || (observed && !observed[label]));
}

/* Writes the stretch that starts with `first`, which may be one step, and gives its end. */
static size_t put_stretch(struct graph_page *page, const struct columns *columns, size_t first)
{
    const struct graph_trace *trace = page->trace;
    bool hidden = trace->steps.items[first].label == GRAPH_TAU;
    size_t end = first + 1;
    if (may_fold(page, first))
        for (; end < trace->steps.count && may_fold(page, end) && !graph_page_starts_cycle(page, end); end++)
            hidden &= trace->steps.items[end].label == GRAPH_TAU;

    for (size_t step = first; step < end; step++) {
        if (step == first + KEPT_STEPS && end - step >= LEAST_FOLD + KEPT_STEPS) {
            size_t folded = end - step - KEPT_STEPS;
            graph_page_print(page, "  %*s  ... %zu %s\n", columns->number, "", folded,
                             hidden ? "hidden steps" : "steps that are hidden from the property");
            step += folded;
        }
        put_step(page, columns, step);
    }
    return end;
}

enum graph_status graph_page_list(struct graph_page *page)
{
    size_t count = page->trace->steps.count;
    struct columns columns = {snprintf(NULL, 0, "%zu", count), graph_page_label_width(page, WIDEST_COLUMN)};
    GRAPH_TRY(graph_page_name_components(page));
    graph_page_title(page);

    for (size_t step = page->style.first; step < count && page->status == GRAPH_OK;) {
        if (graph_page_starts_cycle(page, step))
            graph_page_text(page, "  " GRAPH_CYCLE_WORDS "\n");
        step = put_stretch(page, &columns, step);
    }

    const char *ending = graph_page_ending(page);
    if (ending)
        graph_page_print(page, "  %s\n", ending);

    GRAPH_TRY(graph_page_find_deadlock(page));
    for (uint32_t i = 0; i < page->network->components.count; i++) {
        if (graph_page_final_state(NULL, page, i) == 0)
            continue;
        graph_page_text(page, "    ");
        graph_page_final_state(page, page, i);
        graph_page_text(page, "\n");
    }
    return page->status;
}

enum graph_status graph_trace_text(struct graph_context *context, const struct graph_network *network,
                                   const struct graph_trace *trace, const struct graph_trace_style *style, char **text)
{
    struct graph_page page = {.context = context, .network = network, .trace = trace, .style = *style};
    page.status = graph_page_list(&page);
    return graph_page_take_text(&page, text);
}
