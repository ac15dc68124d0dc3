/* A trace as a sequence chart in SVG: a row for each step, with its label on the left and a dot on the lane of each
 * component that moves, and on the right the variables that change. Many lanes stand close, with their names upright.
 * The names come again every screenful.
 *
 * All coordinates are whole numbers, which no locale changes, and the font has a fixed width, so text can be measured.
 */
#include "io/trace_page.h"

#include <stdio.h>

enum {
    MARGIN = 12,
    COLUMN = 8, /* at least the width of a character */
    ROW = 20,
    BASELINE = 14, /* of a row's text, from its top */
    NARROW_LANE = 18,
    WIDEST_LEVEL_CHART = 1000, /* of all lanes, with their names level */
    LONGEST_LABEL = 60,
    LONGEST_NAME = 32,
    LONGEST_REMARK = 100,
    SCREENFUL = 40,
};

#define STYLE                                                                                                          \
    "<style>text{font:12px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#111;white-space:pre}"                     \
    ".name,.remark{font-weight:bold}.hidden text,.number{fill:#666}.hidden text{font-style:italic}"                    \
    ".lanes{stroke:#bbb}.stripe{fill-opacity:.05}.cycle{fill:#fff3d6}line{stroke:#14509b;stroke-width:2}"              \
    "circle{fill:#14509b}.hidden line{stroke:#666;stroke-dasharray:4 3}.hidden circle{fill:#fff;stroke:#666}"          \
    ".back{fill:none;stroke:#b36b00;stroke-width:2}</style>\n"

struct chart {
    struct graph_page *page;
    size_t lane_count;
    size_t lane_width;
    bool upright;
    size_t names_height;
    size_t label_left;
    size_t lanes_left;
    size_t changes_left;
    size_t width;
    size_t final_rows; /* of the variables in a deadlock */
};

static size_t larger(size_t left, size_t right)
{
    return left > right ? left : right;
}

static size_t place_of(const struct graph_page *page, size_t step)
{
    return page->numbers ? page->numbers[step] : step;
}

static size_t lane_middle(const struct chart *chart, size_t component)
{
    return chart->lanes_left + component * chart->lane_width + chart->lane_width / 2;
}

/* Above a step come the title, the rows and names before it, and the line that starts the cycle. */
static size_t top_of(const struct chart *chart, size_t step)
{
    const struct graph_trace *trace = chart->page->trace;
    size_t rows = step + (chart->page->title != NULL) + (trace->ending == GRAPH_ENDS_IN_CYCLE && step >= trace->cycle);
    return MARGIN + rows * ROW + (step / SCREENFUL + 1) * chart->names_height;
}

static size_t bottom_of(const struct chart *chart)
{
    size_t count = chart->page->trace->steps.count;
    return count ? top_of(chart, count - 1) + ROW : top_of(chart, 0);
}

/* Writes each component of a step that changes a variable, and gives the columns; a NULL page only counts them. */
static size_t put_changes(struct graph_page *page, const struct graph_page *source, size_t index)
{
    const struct graph_trace_step *step = &source->trace->steps.items[index];
    size_t width = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        const struct graph_trace_move *move = &source->trace->moves.items[step->first + i];
        struct graph_changes changes = graph_move_changes(source->network, move);
        if (graph_page_changes(NULL, changes, "", "") == 0)
            continue;
        width += graph_page_name(page, width ? ", " : "", SIZE_MAX);
        width += graph_page_name(page, source->names[move->component], LONGEST_NAME);
        width += graph_page_changes(page, changes, " {", "}");
    }
    return width;
}

static void make_room_for_variables(struct chart *chart)
{
    chart->changes_left = chart->width;
    for (size_t step = 0; step < chart->page->trace->steps.count; step++)
        chart->width = larger(chart->width, chart->changes_left + COLUMN * put_changes(NULL, chart->page, step));

    for (uint32_t i = 0; i < chart->lane_count; i++) {
        size_t columns = graph_page_final_state(NULL, chart->page, i);
        chart->final_rows += columns > 0;
        chart->width = larger(chart->width, chart->label_left + COLUMN * columns);
    }
}

static struct chart lay_out(struct graph_page *page)
{
    struct chart chart = {.page = page, .lane_count = page->network->components.count};
    size_t name_width = 0;
    for (size_t i = 0; i < chart.lane_count; i++)
        name_width = larger(name_width, COLUMN * graph_page_name(NULL, page->names[i], LONGEST_NAME));

    chart.upright = chart.lane_count * (name_width + ROW) > WIDEST_LEVEL_CHART;
    chart.lane_width = chart.upright ? NARROW_LANE : name_width + ROW;
    chart.names_height = MARGIN + (chart.upright ? name_width : ROW);
    chart.label_left =
        MARGIN + ROW + COLUMN * (size_t)snprintf(NULL, 0, "%zu", place_of(page, page->trace->steps.count));
    chart.lanes_left =
        chart.label_left + COLUMN * larger(graph_page_label_width(page, LONGEST_LABEL) + 1, strlen(GRAPH_CYCLE_WORDS));
    chart.width = chart.lanes_left + chart.lane_count * chart.lane_width;
    make_room_for_variables(&chart);
    if (page->numbers)
        chart.width = larger(chart.width, chart.label_left + (size_t)COLUMN * LONGEST_NAME);

    const char *remarks[] = {page->title, graph_page_ending(page)};
    for (size_t i = 0; i < sizeof remarks / sizeof *remarks; i++)
        if (remarks[i])
            chart.width = larger(chart.width, MARGIN + COLUMN * graph_page_name(NULL, remarks[i], LONGEST_REMARK));
    chart.width += MARGIN;
    return chart;
}

static void put_remark(struct graph_page *page, size_t left, size_t top, const char *remark)
{
    if (!remark)
        return;
    graph_page_print(page, "<text class=\"remark\" x=\"%zu\" y=\"%zu\">", left, top + BASELINE);
    graph_page_name(page, remark, LONGEST_REMARK);
    graph_page_text(page, "</text>\n");
}

/* The names, and the lanes below them, for the screenful that starts with `first`. */
static void put_lanes(const struct chart *chart, size_t first)
{
    struct graph_page *page = chart->page;
    size_t top = top_of(chart, first) - (graph_page_starts_cycle(page, first) ? ROW : 0);
    size_t end = first + SCREENFUL;
    size_t bottom = end < page->trace->steps.count ? top_of(chart, end - 1) + ROW : bottom_of(chart);

    for (size_t i = 0; i < chart->lane_count; i++) {
        size_t middle = lane_middle(chart, i);
        if (chart->upright)
            graph_page_print(page, "<text class=\"name\" transform=\"translate(%zu %zu) rotate(-90)\">",
                             middle + COLUMN / 2, top - COLUMN / 2);
        else
            graph_page_print(page, "<text class=\"name\" x=\"%zu\" y=\"%zu\" text-anchor=\"middle\">", middle,
                             top - COLUMN);
        graph_page_name(page, page->names[i], LONGEST_NAME);
        graph_page_text(page, "</text>\n");
    }

    graph_page_text(page, "<path class=\"lanes\" d=\"");
    for (size_t i = 0; i < chart->lane_count; i++)
        graph_page_print(page, "M%zu %zuV%zu", lane_middle(chart, i), top, bottom);
    graph_page_text(page, "\"/>\n");
}

/* A step's tooltip has its label and its components in full. */
static void put_step(const struct chart *chart, size_t index)
{
    struct graph_page *page = chart->page;
    const struct graph_trace_step *step = &page->trace->steps.items[index];
    const struct graph_trace_move *moves = page->trace->moves.items + step->first;
    size_t top = top_of(chart, index);
    size_t middle = top + ROW / 2;

    graph_page_print(page, "<g class=\"step%s\"><title>", step->label == GRAPH_TAU ? " hidden" : "");
    graph_page_label(page, page, index, SIZE_MAX);
    for (uint32_t i = 0; i < step->count; i++) {
        graph_page_text(page, i ? ", " : ": ");
        graph_page_name(page, page->names[moves[i].component], SIZE_MAX);
    }
    graph_page_text(page, "</title>");

    if (index % 2 == 0)
        graph_page_print(page, "<rect class=\"stripe\" y=\"%zu\" width=\"%zu\" height=\"%d\"/>", top, chart->width,
                         ROW);
    graph_page_print(page, "<text class=\"number\" x=\"%zu\" y=\"%zu\" text-anchor=\"end\">%zu</text>",
                     chart->label_left - COLUMN, top + BASELINE, place_of(page, index) + 1);
    graph_page_print(page, "<text x=\"%zu\" y=\"%zu\">", chart->label_left, top + BASELINE);
    graph_page_label(page, page, index, LONGEST_LABEL);
    graph_page_text(page, "</text>");
    if (put_changes(NULL, page, index) > 0) {
        graph_page_print(page, "<text x=\"%zu\" y=\"%zu\">", chart->changes_left, top + BASELINE);
        put_changes(page, page, index);
        graph_page_text(page, "</text>");
    }

    if (step->count > 1)
        graph_page_print(page, "<line x1=\"%zu\" y1=\"%zu\" x2=\"%zu\" y2=\"%zu\"/>",
                         lane_middle(chart, moves[0].component), middle,
                         lane_middle(chart, moves[step->count - 1].component), middle);
    for (uint32_t i = 0; i < step->count; i++)
        graph_page_print(page, "<circle cx=\"%zu\" cy=\"%zu\" r=\"4\"/>", lane_middle(chart, moves[i].component),
                         middle);
    graph_page_text(page, "</g>\n");
}

static void put_gap(const struct chart *chart, size_t index, size_t steps)
{
    size_t top = top_of(chart, index);
    graph_page_print(chart->page, "<rect fill=\"#ddd\" y=\"%zu\" width=\"%zu\" height=\"%d\"/>", top, chart->width,
                     ROW);
    graph_page_print(chart->page, "<text class=\"remark\" x=\"%zu\" y=\"%zu\">... %zu steps left out</text>\n",
                     chart->label_left, top + BASELINE, steps);
}

/* A tinted band, with an arrow from its last step back to its start. */
static void put_cycle(const struct chart *chart)
{
    struct graph_page *page = chart->page;
    size_t top = top_of(chart, page->trace->cycle) - ROW;
    size_t bottom = bottom_of(chart);
    graph_page_print(page, "<rect class=\"cycle\" y=\"%zu\" width=\"%zu\" height=\"%zu\"/>\n", top, chart->width,
                     bottom - top);
    graph_page_print(page, "<path class=\"back\" d=\"M%d %zuh-8V%zuh10m-5 -4l5 4l-5 4\"/>\n", MARGIN + COLUMN,
                     bottom - ROW / 2, top + ROW / 2);
    put_remark(page, chart->label_left, top, GRAPH_CYCLE_WORDS);
}

static void put_final_states(const struct chart *chart, size_t top)
{
    for (uint32_t i = 0; i < chart->lane_count; i++) {
        if (graph_page_final_state(NULL, chart->page, i) == 0)
            continue;
        top += ROW;
        graph_page_print(chart->page, "<text x=\"%zu\" y=\"%zu\">", chart->label_left, top + BASELINE);
        graph_page_final_state(chart->page, chart->page, i);
        graph_page_text(chart->page, "</text>\n");
    }
}

static enum graph_status draw(struct graph_page *page)
{
    page->markup = true;
    GRAPH_TRY(graph_page_name_components(page));
    struct chart chart = lay_out(page);
    size_t height = bottom_of(&chart) + (1 + chart.final_rows) * ROW + MARGIN;

    graph_page_print(
        page, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\">\n",
        chart.width, height, chart.width, height);
    graph_page_text(page, "<title>");
    graph_page_title(page);
    graph_page_text(page, "</title>\n" STYLE "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    put_remark(page, MARGIN, MARGIN, page->title);
    if (page->trace->ending == GRAPH_ENDS_IN_CYCLE)
        put_cycle(&chart);

    put_lanes(&chart, 0);
    for (size_t step = 0; step < page->trace->steps.count && page->status == GRAPH_OK; step++) {
        if (step > 0 && step % SCREENFUL == 0)
            put_lanes(&chart, step);
        size_t steps = place_of(page, step + 1) - place_of(page, step);
        if (steps > 1)
            put_gap(&chart, step, steps);
        else
            put_step(&chart, step);
    }

    put_remark(page, MARGIN, bottom_of(&chart) + COLUMN / 2, graph_page_ending(page));
    put_final_states(&chart, bottom_of(&chart) + COLUMN / 2);
    graph_page_text(page, "</svg>\n");
    return page->status;
}

enum graph_status graph_page_chart(struct graph_page *page)
{
    GRAPH_TRY(graph_page_find_deadlock(page));
    return draw(page);
}

/* The first step of a stretch that is left out stands for all of it. The excerpt borrows the moves. */
static enum graph_status draw_excerpt(struct graph_page *page, size_t most, struct graph_trace *excerpt)
{
    const struct graph_trace *trace = page->trace;
    size_t count = trace->steps.count;
    size_t reach = most / 4 + 1;
    size_t turn = trace->ending == GRAPH_ENDS_IN_CYCLE ? trace->cycle : count - reach;
    GRAPH_TRY(graph_page_find_deadlock(page));
    GRAPH_TRY(GRAPH_NEW(page->context, page->numbers, 4 * reach + 3));

    bool skips = false;
    for (size_t step = 0; step < count; step++) {
        bool shown = step < reach || step + reach >= count || (step + reach >= turn && step < turn + reach);
        if (step == trace->cycle)
            excerpt->cycle = excerpt->steps.count;
        if (shown || !skips) {
            page->numbers[excerpt->steps.count] = step;
            GRAPH_TRY(GRAPH_PUSH(page->context, excerpt->steps, trace->steps.items[step]));
        }
        skips = !shown;
    }
    page->numbers[excerpt->steps.count] = count;
    page->trace = excerpt;
    return draw(page);
}

enum graph_status graph_evidence_chart(struct graph_context *context, const struct graph_network *network,
                                       const struct graph_evidence *evidence, size_t most, char **text)
{
    const struct graph_trace *trace = &evidence->trace;
    struct graph_page page = {context, network, trace, .style = {.partial = evidence->partial}};
    struct graph_trace excerpt = {.moves = trace->moves, .ending = trace->ending};
    page.status = trace->steps.count > most ? draw_excerpt(&page, most, &excerpt) : graph_page_chart(&page);
    graph_free(excerpt.steps.items);
    return graph_page_take_text(&page, text);
}
