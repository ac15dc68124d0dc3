/* A pattern and a label are both split into offers, outside quotes and brackets. The items before `...` are matched
 * from the front and the others from the back. Numbers are compared by value, and truth values in any letter case. */
#include "logic/offers.h"

#include "lts/pattern_regex.h"

#include <string.h>
#include <strings.h>

#define POLL_PERIOD 1024

struct spans {
    struct graph_span *items;
    size_t count;
    size_t capacity;
};

struct matcher {
    struct graph_context *context;
    struct spans items;  /* of the pattern, less its `...` */
    size_t gap;          /* the items before `...`, or SIZE_MAX without it */
    struct spans offers; /* of the present label, from its gate on */
};

static struct graph_span spelling(const struct graph_labels *labels, uint32_t label)
{
    return label == GRAPH_TAU ? graph_span_of(GRAPH_MCL_TAU) : graph_labels_span(labels, label);
}

enum graph_status graph_select_by_regexp(struct graph_context *context, const char *regexp,
                                         const struct graph_labels *labels, bool *selected)
{
    regex_t *regex = NULL;
    GRAPH_TRY(graph_regex_new(context, regexp, false, &regex));

    enum graph_status status = GRAPH_OK;
    for (uint32_t label = 0; status == GRAPH_OK && label < graph_labels_count(labels); label++) {
        selected[label] = graph_regex_covers(regex, spelling(labels, label));
        if (label % POLL_PERIOD == 0)
            status = graph_poll(context, "matching labels", label);
    }
    graph_regex_free(regex);
    return status;
}

static struct graph_span trim(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (struct graph_span){start, (size_t)(end - start)};
}

/* The first of the `stops` outside quotes and brackets, or else `end`. */
static const char *find_stop(const char *at, const char *end, const char *stops)
{
    bool quoted = false;
    for (size_t depth = 0; at < end; at++) {
        if (quoted && *at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && *at == '\'' && end - at > 2 && at[2] == '\'')
            at += 2;
        else if (!quoted && depth == 0 && strchr(stops, *at))
            return at;
        else if (!quoted && strchr("([{", *at))
            depth++;
        else if (!quoted && depth > 0 && strchr(")]}", *at))
            depth--;
    }
    return end;
}

static enum graph_status split(struct graph_context *context, const char *at, const char *end, const char *stops,
                               struct spans *spans)
{
    for (const char *stop = NULL; stop != end; at = stop + (stop < end)) {
        stop = find_stop(at, end, stops);
        GRAPH_TRY(GRAPH_PUSH(context, *spans, trim(at, stop)));
    }
    return GRAPH_OK;
}

static enum graph_status split_label(struct matcher *matcher, struct graph_span label)
{
    struct graph_span gate = graph_label_gate(label);
    matcher->offers.count = 0;
    GRAPH_TRY(GRAPH_PUSH(matcher->context, matcher->offers, gate));

    struct graph_span rest = trim(label.text + gate.length, label.text + label.length);
    const char *end = rest.text + rest.length;
    if (rest.length == 0)
        return GRAPH_OK;
    if (*rest.text != '(' || find_stop(rest.text + 1, end, ")") != end - 1)
        return split(matcher->context, rest.text + (*rest.text == '!' || *rest.text == '?'), end, "!?",
                     &matcher->offers);
    return trim(rest.text + 1, end - 1).length ? split(matcher->context, rest.text + 1, end - 1, ",", &matcher->offers)
                                               : GRAPH_OK;
}

static bool spells(struct graph_span span, const char *word)
{
    return span.length == strlen(word) && strncasecmp(span.text, word, span.length) == 0;
}

/* Whether it is a number, which then loses its sign and its leading zeros. */
static bool take_number(struct graph_span *span, bool *negative)
{
    const char *end = span->text + span->length;
    const char *digits = span->text + (span->length > 1 && (*span->text == '+' || *span->text == '-'));
    for (const char *at = digits; at < end; at++)
        if ((*at < '0' || *at > '9') && (*at != '.' || at == digits))
            return false;

    const char *point = memchr(digits, '.', (size_t)(end - digits));
    while (point && end > point && (end[-1] == '0' || end[-1] == '.'))
        end--;
    while (digits < end && *digits == '0')
        digits++;
    *negative = digits < end && *span->text == '-';
    bool empty = span->length == 0;
    *span = (struct graph_span){digits, (size_t)(end - digits)};
    return !empty;
}

/* A string also stands for a value that labels write without quotes, such as ACK or CONS (1, NIL). */
static bool is_value(struct graph_span constant, struct graph_span offer)
{
    bool negative[2] = {false, false};
    if (take_number(&offer, &negative[0]))
        return take_number(&constant, &negative[1]) && negative[0] == negative[1] && graph_spans_equal(constant, offer);
    if (*constant.text == '"' && graph_spans_equal((struct graph_span){constant.text + 1, constant.length - 2}, offer))
        return true;
    return graph_spans_equal(constant, offer) || (spells(constant, "true") && spells(offer, "true")) ||
           (spells(constant, "false") && spells(offer, "false"));
}

static bool fits(struct graph_span item, struct graph_span offer)
{
    if (spells(item, GRAPH_ANY_OFFER))
        return true;

    const char *end = item.text + item.length;
    for (const char *stop = item.text; stop != end;) {
        const char *start = stop + 1;
        stop = find_stop(start, end, "|");
        if (is_value(trim(start, stop), offer))
            return true;
    }
    return false;
}

static enum graph_status match_action(struct matcher *matcher, struct graph_span action, bool *matched)
{
    GRAPH_TRY(split_label(matcher, action));
    size_t count = matcher->items.count;
    bool all = matcher->gap == SIZE_MAX ? matcher->offers.count == count : matcher->offers.count >= count;
    for (size_t i = 0; all && i < count; i++)
        all = fits(matcher->items.items[i],
                   matcher->offers.items[i < matcher->gap ? i : matcher->offers.count - (count - i)]);
    *matched |= all;
    return GRAPH_OK;
}

static enum graph_status select_labels(struct matcher *matcher, const char *pattern, const struct graph_labels *labels,
                                       bool *selected)
{
    struct spans *items = &matcher->items;
    GRAPH_TRY(split(matcher->context, pattern + 1, pattern + strlen(pattern) - 1, " ", items));
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++) {
        if (spells(items->items[i], GRAPH_ANY_OFFERS))
            matcher->gap = i;
        else
            items->items[kept++] = items->items[i];
    }
    items->count = kept;

    for (uint32_t label = 0; label < graph_labels_count(labels); label++) {
        if (label % POLL_PERIOD == 0)
            GRAPH_TRY(graph_poll(matcher->context, "matching labels", label));

        struct graph_parts parts = graph_label_parts(spelling(labels, label));
        for (struct graph_span part; graph_parts_next(&parts, &part);)
            GRAPH_TRY(match_action(matcher, part, &selected[label]));
    }
    return GRAPH_OK;
}

enum graph_status graph_select_by_offers(struct graph_context *context, const char *pattern,
                                         const struct graph_labels *labels, bool *selected)
{
    struct matcher matcher = {.context = context, .gap = SIZE_MAX};
    enum graph_status status = select_labels(&matcher, pattern, labels, selected);
    graph_free(matcher.items.items);
    graph_free(matcher.offers.items);
    return status;
}
