#include "io/trace_page.h"

#include "base/text.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#define SHORT_TEXT 256
#define ELLIPSIS "..."
#define FIRST_WIDE_BYTE 0xe3 /* from U+3000 on, most characters take two columns */

static void put_bytes(struct graph_page *page, const char *bytes, size_t size)
{
    if (page && page->status == GRAPH_OK)
        page->status = page->output ? graph_output_write(page->output, bytes, size)
                                    : graph_text_append(page->context, &page->text, bytes, size);
}

void graph_page_release(struct graph_page *page)
{
    for (size_t i = 0; page->names && i < page->network->components.count; i++)
        graph_free(page->names[i]);
    GRAPH_FREE_ALL((void *)page->names, page->final_states, page->numbers, page->text.items);
}

enum graph_status graph_page_take_text(struct graph_page *page, char **text)
{
    put_bytes(page, "", 0);
    if (page->status == GRAPH_OK) {
        *text = page->text.items;
        page->text.items = NULL;
    }
    graph_page_release(page);
    return page->status;
}

static int compare_names(const void *left, const void *right, void *components)
{
    const struct graph_component *items = components;
    return strcmp(items[*(const uint32_t *)left].name, items[*(const uint32_t *)right].name);
}

enum graph_status graph_page_name_components(struct graph_page *page)
{
    struct graph_component *items = page->network->components.items;
    size_t count = page->network->components.count;
    uint32_t *order = NULL;
    GRAPH_TRY(GRAPH_NEW(page->context, page->names, count));
    GRAPH_TRY(GRAPH_NEW(page->context, order, count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_names, items);

    for (size_t i = 0; i < count && page->status == GRAPH_OK; i++) {
        bool shared = (i > 0 && compare_names(&order[i - 1], &order[i], items) == 0) ||
                      (i + 1 < count && compare_names(&order[i], &order[i + 1], items) == 0);
        const char *name = items[order[i]].name;
        page->names[order[i]] =
            shared ? graph_format(page->context, "%s#%u", name, order[i] + 1) : graph_copy_string(page->context, name);
        if (!page->names[order[i]])
            page->status = GRAPH_OUT_OF_MEMORY;
    }
    graph_free(order);
    return page->status;
}

void graph_page_text(struct graph_page *page, const char *text)
{
    put_bytes(page, text, strlen(text));
}

void graph_page_blanks(struct graph_page *page, size_t count)
{
    for (; count > 0; count--)
        put_bytes(page, " ", 1);
}

void graph_page_print(struct graph_page *page, const char *format, ...)
{
    char text[SHORT_TEXT];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    assert(length >= 0 && length < SHORT_TEXT);
    put_bytes(page, text, (size_t)length);
}

/* Controls, of both ranges, and the two characters that XML excludes. */
static bool is_unprintable(const unsigned char *bytes, size_t size)
{
    if (size == 1)
        return bytes[0] < ' ' || bytes[0] == 0x7f;
    if (size == 2)
        return bytes[0] == 0xc2 && bytes[1] < 0xa0;
    return size == 0 || (bytes[0] == 0xef && bytes[1] == 0xbf && bytes[2] >= 0xbe);
}

/* Writes the first character of `*name`, steps over it, and gives its columns. */
static size_t put_character(struct graph_page *page, const char **name, const char *end)
{
    const unsigned char *bytes = (const unsigned char *)*name;
    size_t size = graph_character_length(*name, (size_t)(end - *name));
    if (is_unprintable(bytes, size)) {
        if (page)
            graph_page_print(page, "\\x%02x", bytes[0]);
        ++*name;
        return strlen("\\xNN");
    }

    if (page && page->markup && strchr("<>&", **name))
        graph_page_print(page, "&#%d;", **name);
    else
        put_bytes(page, *name, size);
    *name += size;
    return bytes[0] >= FIRST_WIDE_BYTE ? 2 : 1;
}

static size_t put_until(struct graph_page *page, const char *name, size_t most)
{
    size_t width = 0;
    for (const char *end = name + strlen(name); name < end && width < most;)
        width += put_character(page, &name, end);
    return width;
}

size_t graph_page_name(struct graph_page *page, const char *name, size_t most)
{
    if (most == SIZE_MAX || put_until(NULL, name, most + 1) <= most)
        return put_until(page, name, SIZE_MAX);

    size_t width = put_until(page, name, most - strlen(ELLIPSIS));
    graph_page_text(page, ELLIPSIS);
    return width + strlen(ELLIPSIS);
}

size_t graph_page_label(struct graph_page *page, const struct graph_page *source, size_t step, size_t most)
{
    const char *label = graph_trace_label(source->network, source->trace, step);
    const char *mark = !label ? " (internal)" : source->trace->steps.items[step].label == GRAPH_TAU ? " (hidden)" : "";
    size_t width = graph_page_name(page, label ? label : "tau", most);
    graph_page_text(page, mark);
    return width + strlen(mark);
}

size_t graph_page_label_width(const struct graph_page *page, size_t most)
{
    size_t widest = 0;
    for (size_t step = page->style.first; step < page->trace->steps.count; step++) {
        size_t width = graph_page_label(NULL, page, step, most);
        widest = width > widest ? width : widest;
    }
    return widest;
}

size_t graph_page_changes(struct graph_page *page, struct graph_changes changes, const char *open, const char *close)
{
    size_t width = 0;
    while (graph_changes_next(&changes)) {
        const char *pieces[] = {width ? ", " : open, changes.name, "=", changes.text};
        for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++)
            width += graph_page_name(page, pieces[i], SIZE_MAX);
    }
    return width ? width + graph_page_name(page, close, SIZE_MAX) : 0;
}

enum graph_status graph_page_find_deadlock(struct graph_page *page)
{
    const struct graph_trace *trace = page->trace;
    if (trace->ending != GRAPH_ENDS_STUCK || page->style.partial)
        return GRAPH_OK;

    GRAPH_TRY(GRAPH_NEW(page->context, page->final_states, page->network->components.count));
    for (size_t i = 0; i < page->network->components.count; i++)
        page->final_states[i] = page->network->components.items[i].lts->initial;
    for (size_t step = 0; step < trace->steps.count; step++) {
        const struct graph_trace_move *moves = trace->moves.items + trace->steps.items[step].first;
        for (uint32_t i = 0; i < trace->steps.items[step].count; i++)
            page->final_states[moves[i].component] = moves[i].transition.target;
    }
    return GRAPH_OK;
}

size_t graph_page_final_state(struct graph_page *page, const struct graph_page *source, uint32_t component)
{
    if (!source->final_states)
        return 0;
    struct graph_changes all = {.valuation = source->network->components.items[component].lts->valuation,
                                .source = GRAPH_NONE,
                                .target = source->final_states[component]};
    if (graph_page_changes(NULL, all, "", "") == 0)
        return 0;

    size_t width = graph_page_name(page, source->names[component], SIZE_MAX);
    return width + graph_page_changes(page, all, " {", "}");
}

void graph_page_title(struct graph_page *page)
{
    if (!page->title)
        return;
    graph_page_text(page, GRAPH_TITLE_MARK);
    graph_page_name(page, page->title, SIZE_MAX);
    graph_page_text(page, page->markup ? "" : "\n");
}

bool graph_page_starts_cycle(const struct graph_page *page, size_t step)
{
    return page->trace->ending == GRAPH_ENDS_IN_CYCLE && step == page->trace->cycle;
}

const char *graph_page_ending(const struct graph_page *page)
{
    bool empty = page->trace->steps.count == 0;
    if (page->style.partial)
        return empty ? "no single run shows it: it takes several, from the initial state"
                     : "the trace is partial: from here it takes several runs to show the rest";
    if (page->trace->ending == GRAPH_ENDS_STUCK)
        return "deadlock: nothing can move";
    return empty ? "no step: the initial state" : NULL;
}
