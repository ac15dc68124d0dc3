/* Rewriting a label that a pattern matched. In a replacement only \1 to \9 and \\ are special. */
#include "lts/pattern_matcher.h"

#include <string.h>

/* The group that the text starts by naming, or 0. */
static size_t named_group(const char *text)
{
    return text[0] == '\\' && text[1] >= '1' && text[1] <= '9' ? (size_t)(text[1] - '0') : 0;
}

static size_t element_length(const char *text)
{
    return named_group(text) || (text[0] == '\\' && text[1] == '\\') ? 2 : 1;
}

enum graph_status graph_matcher_check_replacements(struct graph_matcher *matcher, const char *const *replacements)
{
    for (uint32_t i = 0; i < matcher->source.count; i++) {
        const regex_t *regex = matcher->patterns[i].regex;
        for (const char *at = replacements[i]; *at; at += element_length(at)) {
            if (named_group(at) <= (regex ? regex->re_nsub : 0))
                continue;
            matcher->culprit = i;
            return graph_fail(matcher->context, GRAPH_BAD_INPUT,
                              "the replacement \"%.200s\" uses \\%zu, and the pattern \"%.200s\" has no such group",
                              replacements[i], named_group(at), matcher->source.texts[i]);
        }
    }
    return GRAPH_OK;
}

static enum graph_status expand(struct graph_context *context, const char *replacement, const char *subject,
                                const regmatch_t *groups, struct graph_text *text)
{
    for (const char *at = replacement; *at; at += element_length(at)) {
        const regmatch_t *group = &groups[named_group(at)];
        if (group == groups)
            GRAPH_TRY(graph_text_append(context, text, at, 1));
        else if (group->rm_so >= 0)
            GRAPH_TRY(graph_text_append(context, text, subject + group->rm_so, (size_t)(group->rm_eo - group->rm_so)));

        if (text->count > GRAPH_MAX_LABEL_LENGTH)
            return graph_fail(context, GRAPH_TOO_LARGE,
                              "renaming \"%.20s...\" makes a label past the limit of %d bytes", subject,
                              GRAPH_MAX_LABEL_LENGTH);
    }
    return GRAPH_OK;
}

static enum graph_status replace_inside(const struct graph_matcher *matcher, const regex_t *regex,
                                        struct graph_span subject, const char *replacement, struct graph_text *text)
{
    regmatch_t groups[GRAPH_REGEX_GROUPS];
    size_t copied = 0;
    for (size_t from = 0; from <= subject.length && graph_regex_search(regex, subject, from, groups);) {
        size_t start = (size_t)groups[0].rm_so;
        size_t end = (size_t)groups[0].rm_eo;
        from = end + (start == end);
        /* As in sed, an empty match just after another is none. */
        if (start == end && start == copied && copied > 0)
            continue;

        GRAPH_TRY(graph_text_append(matcher->context, text, subject.text + copied, start - copied));
        GRAPH_TRY(expand(matcher->context, replacement, subject.text, groups, text));
        copied = end;
        if (matcher->source.match != GRAPH_MATCH_MULTIPLE)
            break;
    }
    return graph_text_append(matcher->context, text, subject.text + copied, subject.length - copied);
}

enum graph_status graph_matcher_replace(const struct graph_matcher *matcher, uint32_t label, struct graph_hit hit,
                                        const char *replacement, struct graph_text *text)
{
    const regex_t *regex = matcher->patterns[hit.pattern].regex;
    struct graph_span subject = graph_labels_span(matcher->labels, label);
    if (hit.extent == GRAPH_HIT_INSIDE)
        return replace_inside(matcher, regex, subject, replacement, text);

    if (hit.extent == GRAPH_HIT_GATE)
        subject.length = hit.length;
    regmatch_t groups[GRAPH_REGEX_GROUPS] = {0};
    if (regex && strchr(replacement, '\\'))
        graph_regex_search(regex, subject, 0, groups);

    GRAPH_TRY(graph_text_append(matcher->context, text, "", 0));
    return expand(matcher->context, replacement, subject.text, groups, text);
}
