/* An expression is measured before libc sees it, since libc can neither be given a budget nor be interrupted. */
#include "lts/pattern_regex.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* libc allocates outside the budget, recurses over an expression, and copies what a count repeats. */
#define MAX_NESTING 100
#define MAX_ELEMENTS 5000
#define MAX_LOOPED_OPTIONS 8 /* its time doubles with each optional part in a loop that can match nothing */
#define OWN_OPTIONS 2        /* such a loop has these itself: to skip it, and to go through */
#define MAX_KNOTS 16         /* beside an anchor or such a loop, its cost grows with up to their fifth power */
#define CLOSURE_BYTES 12 /* it keeps, for each fork, those that follow before a byte is read: this much for a pair */
#define REASON_SIZE 128

static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t former)
{
    locale_t plain = uselocale(former);
    if (plain != former)
        freelocale(plain);
}

size_t graph_regex_element_length(const char *text)
{
    if (text[0] != '[')
        return text[0] == '\\' && text[1] ? 2 : 1;

    const char *at = text + 1;
    at += *at == '^';
    at += *at == ']';
    while (*at && *at != ']') {
        const char *close = at[0] == '[' && at[1] && strchr(":.=", at[1]) ? strchr(at + 2, at[1]) : NULL;
        at = close && close[1] == ']' ? close + 2 : at + 1;
    }
    return (size_t)(at - text) + (*at != 0);
}

/* The most copies that the `m}` or `m,n}` at `text` asks for. */
static size_t copies(const char *text)
{
    char *end = NULL;
    size_t least = strtoul(text, &end, 10);
    size_t most = *end == ',' ? strtoul(end + 1, NULL, 10) : 0;
    size_t count = least > most ? least : most;
    return count > MAX_ELEMENTS ? MAX_ELEMENTS : count + (count == 0);
}

static bool is_small(const char *text, bool extended)
{
    size_t opened[MAX_NESTING]; /* the size at each open parenthesis */
    size_t depth = 0;
    size_t size = 0;
    size_t last = 0; /* the size of what a count would repeat */

    for (; *text && size <= MAX_ELEMENTS; text += graph_regex_element_length(text)) {
        bool escaped = *text == '\\';
        int symbol = escaped == extended ? 0 : text[escaped];
        if (symbol == '(') {
            if (depth == MAX_NESTING)
                return false;
            opened[depth++] = size;
        } else if (symbol == ')' && depth > 0) {
            last = size - opened[--depth];
        } else if (symbol == '{' || symbol == '+') {
            size_t count = symbol == '+' ? 2 : copies(text + escaped + 1);
            size += last * (count - 1);
            last *= count;
            text += symbol == '{' && strchr(text, '}') ? strcspn(text, "}") : 0;
        } else if (*text != '*' && symbol != '?') {
            last = 1;
        }
        size++;
    }
    return size <= MAX_ELEMENTS;
}

/* A group as far as it is read, or its last element. The counts are with repetitions written out. */
struct stretch {
    size_t options;    /* the ways in it to match nothing */
    size_t forks;      /* its parentheses, bars and optional pieces */
    size_t knots;      /* its anchors and second ways to match nothing; for a group, in the present alternative */
    size_t most_knots; /* in an earlier alternative */
    bool empty;        /* it can match nothing; for a group, by an earlier alternative */
    bool filled;       /* the present alternative cannot, even without its last element */
};

static void absorb(struct stretch *group, struct stretch *last, bool ends_alternative)
{
    group->options += last->options;
    group->forks += last->forks;
    group->knots += last->knots;
    group->filled |= !last->empty;
    *last = (struct stretch){.empty = true};
    if (ends_alternative) {
        if (group->knots > group->most_knots)
            group->most_knots = group->knots;
        group->most_knots += group->empty && !group->filled;
        group->knots = 0;
        group->forks++;
        group->options += !group->filled;
        group->empty |= !group->filled;
        group->filled = false;
    }
}

/* `bounds` follows a brace. Gives whether it repeats without end what can match nothing. */
static bool repeat(struct stretch *last, int symbol, const char *bounds)
{
    char *end = NULL;
    bool optional = symbol == '{' ? strtoul(bounds, &end, 10) == 0 : symbol != '+';
    size_t count = symbol == '{' ? copies(bounds) : symbol == '+' ? 2 : 1;
    bool is_exact = symbol == '{' && end[0] != ',';
    last->options = (last->options + optional) * count;
    last->forks = (last->forks + !is_exact) * count;
    last->knots = (last->knots + (last->empty && !is_exact)) * count;
    bool loops = symbol == '{' ? end[0] == ',' && (end[1] < '0' || end[1] > '9') : symbol != '?';
    bool idles = loops && last->empty;
    last->empty |= optional;
    return idles;
}

/* The anchors that the element stands for. */
static size_t count_anchors(const char *text)
{
    if (*text != '\\' || !text[1])
        return *text == '^' || *text == '$';
    return strchr("bB", text[1]) ? 2 : strchr("<>`'", text[1]) != NULL;
}

/* What libc's time and memory depend on. */
struct shape {
    bool has_plain_loops;
    size_t forks;
    size_t knots; /* 0 without an anchor or a loop that can match nothing */
};

/* For an expression that is small. */
static struct shape measure(const char *text, bool extended)
{
    struct stretch groups[MAX_NESTING + 1] = {{0}};
    struct stretch *group = groups;
    struct stretch last = {.empty = true};
    bool is_tangled = false;
    for (; *text; text += graph_regex_element_length(text)) {
        bool escaped = *text == '\\';
        int symbol = *text == '*' ? '*' : escaped == extended ? 0 : text[escaped];
        if (symbol && strchr(extended ? "*{+?" : "*{", symbol)) {
            bool idles = repeat(&last, symbol, text + escaped + 1);
            if (idles && last.options > MAX_LOOPED_OPTIONS + OWN_OPTIONS)
                return (struct shape){0};
            is_tangled |= idles;
            text += symbol == '{' && strchr(text, '}') ? strcspn(text, "}") : 0;
            continue;
        }

        bool closes = symbol == ')' && group > groups;
        bool divides = symbol == '|' && extended;
        absorb(group, &last, closes || divides);
        if (symbol == '(') {
            *++group = (struct stretch){.forks = 1};
        } else if (closes) {
            last = *group--;
            last.knots = last.most_knots;
        } else {
            last.knots = count_anchors(text);
            last.options = 2 * last.knots;
            last.empty = divides || last.knots > 0;
            is_tangled |= last.knots > 0;
        }
    }
    absorb(group, &last, true);
    return (struct shape){true, group->forks, is_tangled ? group->most_knots : 0};
}

/* GNU makes operators of \|, \+ and \?, which a basic expression does not have. */
static void unescape_extensions(char *text)
{
    char *kept = text;
    while (*text) {
        size_t length = graph_regex_element_length(text);
        size_t dropped = length == 2 && text[0] == '\\' && strchr("|+?", text[1]);
        memmove(kept, text + dropped, length - dropped);
        kept += length - dropped;
        text += length;
    }
    *kept = 0;
}

/* Sets `*size` to about what libc will take. */
static enum graph_status admit(struct graph_context *context, const char *text, bool extended, size_t *size)
{
    if (!is_small(text, extended))
        return graph_fail(context, GRAPH_TOO_LARGE,
                          "the pattern \"%.60s\" is past the limit of %d elements, with its repetitions written out, "
                          "or of %d nested groups",
                          text, MAX_ELEMENTS, MAX_NESTING);

    struct shape shape = measure(text, extended);
    if (!shape.has_plain_loops)
        return graph_fail(context, GRAPH_TOO_LARGE,
                          "the pattern \"%.60s\" repeats a part that can match nothing, and is past the limit of %d "
                          "optional pieces in such a part",
                          text, MAX_LOOPED_OPTIONS);
    if (shape.knots > MAX_KNOTS)
        return graph_fail(context, GRAPH_TOO_LARGE,
                          "the pattern \"%.60s\" is past the limit of %d anchors and parts that can match nothing in "
                          "two ways, with its repetitions written out",
                          text, MAX_KNOTS);

    /* An anchor makes a copy of what follows it. */
    size_t nodes = shape.forks * (1 + shape.knots);
    *size = CLOSURE_BYTES * nodes * nodes;
    return GRAPH_OK;
}

static enum graph_status compile(struct graph_context *context, const char *text, bool extended, regex_t *regex)
{
    char *copy = graph_copy_string(context, text);
    if (!copy)
        return GRAPH_OUT_OF_MEMORY;
    if (!extended)
        unescape_extensions(copy);

    char reason[REASON_SIZE];
    locale_t former = enter_c_locale();
    int fault = regcomp(regex, copy, extended ? REG_EXTENDED : 0);
    if (fault)
        regerror(fault, regex, reason, sizeof reason);
    leave_c_locale(former);
    graph_free(copy);

    if (fault)
        return graph_fail(context, GRAPH_BAD_INPUT, "the pattern \"%.200s\" is no %sregular expression: %s", text,
                          extended ? "label and no " : "basic ", reason);
    return GRAPH_OK;
}

enum graph_status graph_regex_new(struct graph_context *context, const char *text, bool extended, regex_t **result)
{
    size_t size = 0;
    GRAPH_TRY(admit(context, text, extended, &size));

    /* The rest of the block is never touched. It stands in the budget for what libc holds. */
    regex_t *regex = graph_allocate(context, 1, sizeof *regex + size);
    if (!regex)
        return graph_fail(context, GRAPH_OUT_OF_MEMORY, "%s, for the pattern \"%.60s\"", graph_message(context), text);

    enum graph_status status = compile(context, text, extended, regex);
    if (status == GRAPH_OK)
        *result = regex;
    else
        graph_free(regex);
    return status;
}

void graph_regex_free(regex_t *regex)
{
    if (regex)
        regfree(regex);
    graph_free(regex);
}

bool graph_regex_covers(regex_t *regex, struct graph_span subject)
{
    /* Unlike regexec, re_match tries one start only. */
    locale_t former = enter_c_locale();
    regoff_t length = re_match(regex, subject.text, (regoff_t)subject.length, 0, NULL);
    leave_c_locale(former);
    return length == (regoff_t)subject.length;
}

bool graph_regex_search(const regex_t *regex, struct graph_span subject, size_t from,
                        regmatch_t groups[GRAPH_REGEX_GROUPS])
{
    groups[0] = (regmatch_t){(regoff_t)from, (regoff_t)subject.length};
    locale_t former = enter_c_locale();
    int fault = regexec(regex, subject.text, GRAPH_REGEX_GROUPS, groups, REG_STARTEND);
    leave_c_locale(former);
    return fault == 0;
}
