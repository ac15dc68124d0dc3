#include "lts/pattern_regex.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* libc allocates outside the budget, recurses over an expression, and copies what a count repeats. */
#define MAX_NESTING 100
#define MAX_ELEMENTS 5000
#define MAX_LOOPED_OPTIONS 10 /* its time doubles with each optional part in a loop that can match nothing */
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

/* A group as far as it is read, or its last element. */
struct stretch {
    size_t options; /* the ways in it to match nothing, with repetitions written out */
    bool empty;     /* it can match nothing; for a group, by an earlier alternative */
    bool filled;    /* the present alternative cannot, even without its last element */
};

static void absorb(struct stretch *group, struct stretch *last, bool ends_alternative)
{
    group->options += last->options;
    group->filled |= !last->empty;
    *last = (struct stretch){.empty = true};
    if (ends_alternative) {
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
    last->options = (last->options + optional) * (symbol == '{' ? copies(bounds) : symbol == '+' ? 2 : 1);
    bool loops = symbol == '{' ? end[0] == ',' && (end[1] < '0' || end[1] > '9') : symbol != '?';
    bool idles = loops && last->empty;
    last->empty |= optional;
    return idles;
}

/* For an expression that is small. */
static bool has_plain_loops(const char *text, bool extended)
{
    struct stretch groups[MAX_NESTING + 1] = {{0}};
    struct stretch *group = groups;
    struct stretch last = {.empty = true};
    for (; *text; text += graph_regex_element_length(text)) {
        bool escaped = *text == '\\';
        int symbol = *text == '*' ? '*' : escaped == extended ? 0 : text[escaped];
        if (symbol && strchr(extended ? "*{+?" : "*{", symbol)) {
            if (repeat(&last, symbol, text + escaped + 1) && last.options > MAX_LOOPED_OPTIONS)
                return false;
            text += symbol == '{' && strchr(text, '}') ? strcspn(text, "}") : 0;
            continue;
        }

        bool closes = symbol == ')' && group > groups;
        bool divides = symbol == '|' && extended;
        absorb(group, &last, closes || divides);
        if (symbol == '(')
            *++group = (struct stretch){0};
        else if (closes)
            last = *group--;
        else
            last.empty = divides || *text == '^' || *text == '$';
    }
    return true;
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

enum graph_status graph_regex_compile(struct graph_context *context, const char *text, bool extended, regex_t *regex)
{
    if (!is_small(text, extended))
        return graph_fail(context, GRAPH_TOO_LARGE,
                          "the pattern \"%.60s\" is past the limit of %d elements, with its repetitions written out, "
                          "or of %d nested groups",
                          text, MAX_ELEMENTS, MAX_NESTING);

    if (!has_plain_loops(text, extended))
        return graph_fail(context, GRAPH_TOO_LARGE,
                          "the pattern \"%.60s\" repeats a part that can match nothing, and is past the limit of %d "
                          "optional pieces in such a part",
                          text, MAX_LOOPED_OPTIONS);

    char *copy = graph_copy_text(context, text, strlen(text));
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
