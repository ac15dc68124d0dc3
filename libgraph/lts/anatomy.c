/* What the text of a label says: its gate and its parts. */
#include "lts/anatomy.h"

#include "graph/memory.h"

#include <stdlib.h>
#include <string.h>

#define GATE_ENDS "!?( \t"
#define DELAY_GATE "rate"

size_t graph_label_gate_length(const char *label)
{
    return strcspn(label, GATE_ENDS);
}

struct graph_span graph_label_gate(struct graph_span label)
{
    size_t length = graph_label_gate_length(label.text);
    return (struct graph_span){label.text, length < label.length ? length : label.length};
}

bool graph_label_has_gate(const char *label, const char *gate)
{
    return gate && graph_span_is((struct graph_span){label, graph_label_gate_length(label)}, gate);
}

size_t graph_gate_family_length(const char *gate, size_t length)
{
    const char *opening = length > 0 && gate[length - 1] == ']' ? memrchr(gate, '[', length) : NULL;
    return opening ? (size_t)(opening - gate) : 0;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

bool graph_label_is_delay(const char *label)
{
    size_t length = strlen(DELAY_GATE);
    if (strncmp(label, DELAY_GATE, length) != 0 || !is_blank(label[length]))
        return false;

    /* `rate !3` is an action on a gate of that name. */
    char first = label[length + strspn(label + length, " \t")];
    return first && !strchr(GATE_ENDS, first);
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

/* The end of the `name` or `name(...)` that starts at `start`, or `start` if there is none. */
static const char *skip_action(const char *start, const char *end)
{
    const char *at = start;
    while (at < end && !strchr(GATE_ENDS ")|\"", *at))
        at++;
    if (at == start || at == end || *at != '(')
        return at;

    for (size_t depth = 0; at < end; at++) {
        depth += *at == '(';
        if (*at == ')' && --depth == 0)
            return at + 1;
    }
    return start;
}

bool graph_label_next_part(struct graph_span *rest, struct graph_span *part)
{
    const char *end = rest->text + rest->length;
    const char *after = skip_action(rest->text, end);
    if (after == rest->text)
        return false;

    const char *next = after;
    if (after != end) {
        const char *bar = skip_blanks(after, end);
        if (bar == end || *bar != '|' || (next = skip_blanks(bar + 1, end)) == end)
            return false;
    }

    *part = (struct graph_span){rest->text, (size_t)(after - rest->text)};
    *rest = (struct graph_span){next, (size_t)(end - next)};
    return true;
}

/* 0 if the label is no multi-action. */
static size_t count_parts(const char *label, size_t length)
{
    if (!memchr(label, '|', length))
        return 0;

    size_t count = 0;
    struct graph_span rest = {label, length};
    for (struct graph_span part; graph_label_next_part(&rest, &part);)
        count++;
    return rest.length == 0 && count > 1 ? count : 0;
}

bool graph_label_is_multiple(const char *label, size_t length)
{
    return count_parts(label, length) > 0;
}

struct graph_parts graph_label_parts(struct graph_span label)
{
    bool multiple = graph_label_is_multiple(label.text, label.length);
    return (struct graph_parts){label, multiple, !multiple};
}

bool graph_parts_next(struct graph_parts *parts, struct graph_span *part)
{
    if (!parts->whole)
        return parts->multiple && graph_label_next_part(&parts->rest, part);
    parts->whole = false;
    *part = parts->rest;
    return true;
}

enum graph_status graph_labels_include_parts(struct graph_context *context, struct graph_labels **set,
                                             const struct graph_labels *labels)
{
    for (uint32_t label = 1; label < graph_labels_count(labels); label++) {
        struct graph_parts parts = graph_label_parts(graph_labels_span(labels, label));
        for (struct graph_span part; parts.multiple && graph_parts_next(&parts, &part);)
            GRAPH_TRY(graph_labels_include(context, set, part));
    }
    return GRAPH_OK;
}

static int compare_spans(const void *left, const void *right)
{
    const struct graph_span *a = left;
    const struct graph_span *b = right;
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* Writes the parts of `old` in order, and what stood between them as it was. */
static void write_sorted(struct graph_span old, struct graph_span *parts, size_t count, char *label)
{
    struct graph_span rest = old;
    for (size_t i = 0; i < count; i++)
        graph_label_next_part(&rest, &parts[i]);
    qsort(parts, count, sizeof *parts, compare_spans);

    rest = old;
    for (struct graph_span part; graph_label_next_part(&rest, &part); parts++) {
        const char *gap = part.text + part.length;
        label = mempcpy(label, parts->text, parts->length);
        label = mempcpy(label, gap, (size_t)(rest.text - gap));
    }
}

enum graph_status graph_label_sort_parts(struct graph_context *context, char *label, size_t length)
{
    size_t count = count_parts(label, length);
    if (count == 0)
        return GRAPH_OK;

    struct graph_span *parts = NULL;
    char *old = graph_copy_text(context, label, length);
    enum graph_status status = old ? GRAPH_NEW(context, parts, count) : GRAPH_OUT_OF_MEMORY;
    if (status == GRAPH_OK)
        write_sorted((struct graph_span){old, length}, parts, count, label);

    graph_free(parts);
    graph_free(old);
    return status;
}
