/* Matching labels. Most patterns are words, or words joined by `|`: all those share one hash table, so that a label
 * costs two look-ups however many there are. Only the others are regular expressions, tried one by one. */
#include "lts/pattern_matcher.h"

#include "lts/anatomy.h"

#include <string.h>

#define EXTENDED_SPECIALS GRAPH_BASIC_SPECIALS "()+?{"
#define POLL_INTERVAL 1024

static bool is_partial(enum graph_match match)
{
    return match == GRAPH_MATCH_PARTIAL || match == GRAPH_MATCH_MULTIPLE;
}

static enum graph_status add_word(struct graph_matcher *matcher, uint32_t pattern, const char *text, size_t length)
{
    uint32_t word = 0;
    GRAPH_TRY(graph_intern(matcher->context, &matcher->texts, text, length, &word));
    if (word == matcher->words.count)
        GRAPH_TRY(GRAPH_PUSH(matcher->context, matcher->words, (struct graph_word){.pattern = pattern}));
    GRAPH_TRY(GRAPH_PUSH(matcher->context, matcher->uses, pattern));
    return GRAPH_PUSH(matcher->context, matcher->uses, word);
}

static enum graph_status add_regex(struct graph_matcher *matcher, uint32_t index)
{
    const char *text = matcher->source.texts[index];
    bool extended = matcher->source.match == GRAPH_MATCH_USER;
    regex_t *regex = NULL;
    enum graph_status status = graph_regex_new(matcher->context, text, extended, &regex);
    if (status != GRAPH_OK) {
        matcher->culprit = index;
        return status;
    }

    /* The last plain byte may be repeated no times. */
    size_t plain = strchr(text, '|') ? 0 : strcspn(text, EXTENDED_SPECIALS);
    matcher->patterns[index].prefix = plain ? plain - 1 : 0;
    matcher->patterns[index].regex = regex;
    return GRAPH_PUSH(matcher->context, matcher->regexes, index);
}

/* The length of the first alternative of an extended expression. */
static size_t alternative_length(const char *text)
{
    size_t length = 0;
    for (size_t depth = 0; text[length] && (depth > 0 || text[length] != '|');) {
        depth += text[length] == '(';
        depth -= text[length] == ')' && depth > 0;
        length += graph_regex_element_length(text + length);
    }
    return length;
}

static enum graph_status gather_indexed(struct graph_matcher *matcher)
{
    matcher->knows_indexed = true;
    for (uint32_t label = 1, number = 0; label < graph_labels_count(matcher->labels); label++) {
        const char *text = graph_labels_text(matcher->labels, label);
        size_t length = graph_label_gate_length(text);
        for (size_t family; (family = graph_gate_family_length(text, length)) > 0; length = family)
            GRAPH_TRY(graph_intern(matcher->context, &matcher->indexed, text, length, &number));
    }
    return GRAPH_OK;
}

/* An alternative that spells a gate such as `link[2]` is that gate, and no bracket expression. */
static enum graph_status add_alternatives(struct graph_matcher *matcher, uint32_t index)
{
    const char *text = matcher->source.texts[index];
    if (!matcher->knows_indexed && strchr(text, '['))
        GRAPH_TRY(gather_indexed(matcher));

    bool plain = true;
    for (bool more = true; more;) {
        size_t length = alternative_length(text);
        if (length == strlen(GRAPH_TAU_WORD) && memcmp(text, GRAPH_TAU_WORD, length) == 0)
            matcher->names_tau = matcher->patterns[index].used = true;
        if (strcspn(text, EXTENDED_SPECIALS) >= length ||
            graph_interner_find(&matcher->indexed, text, length) != GRAPH_NONE)
            GRAPH_TRY(add_word(matcher, index, text, length));
        else
            plain = false;
        more = text[length] != 0;
        text += length + more;
    }
    return plain ? GRAPH_OK : add_regex(matcher, index);
}

/* The label that `text` spells, in any order of its parts, or GRAPH_NONE. */
static enum graph_status find_label(const struct graph_matcher *matcher, const char *text, uint32_t *label)
{
    size_t length = strlen(text);
    *label = graph_labels_find(matcher->labels, text, length);
    if (*label != GRAPH_NONE || !graph_label_is_multiple(text, length))
        return GRAPH_OK;

    char *sorted = graph_copy_text(matcher->context, text, length);
    enum graph_status status = sorted ? graph_label_sort_parts(matcher->context, sorted, length) : GRAPH_OUT_OF_MEMORY;
    if (status == GRAPH_OK)
        *label = graph_labels_find(matcher->labels, sorted, length);
    graph_free(sorted);
    return status;
}

static enum graph_status add_pattern(struct graph_matcher *matcher, uint32_t index)
{
    const char *text = matcher->source.texts[index];
    bool user = matcher->source.match == GRAPH_MATCH_USER;
    if (!user && (is_partial(matcher->source.match) || strpbrk(text, GRAPH_BASIC_SPECIALS)))
        return add_regex(matcher, index);

    uint32_t label = GRAPH_NONE;
    GRAPH_TRY(find_label(matcher, text, &label));
    if (label != GRAPH_NONE && strcmp(text, GRAPH_TAU_WORD) != 0)
        return add_word(matcher, index, graph_labels_text(matcher->labels, label), strlen(text));
    return user ? add_alternatives(matcher, index) : add_word(matcher, index, text, strlen(text));
}

enum graph_status graph_matcher_init(struct graph_context *context, struct graph_matcher *matcher,
                                     const struct graph_patterns *patterns, const struct graph_labels *labels)
{
    *matcher = (struct graph_matcher){.context = context, .source = *patterns, .labels = labels, .culprit = GRAPH_NONE};
    GRAPH_TRY(GRAPH_NEW(context, matcher->patterns, patterns->count));
    for (uint32_t index = 0; index < patterns->count; index++)
        GRAPH_TRY(add_pattern(matcher, index));
    return GRAPH_OK;
}

void graph_matcher_release(struct graph_matcher *matcher)
{
    for (size_t i = 0; matcher->patterns && i < matcher->source.count; i++)
        graph_regex_free(matcher->patterns[i].regex);
    graph_free(matcher->patterns);
    graph_free(matcher->regexes.items);
    graph_interner_release(&matcher->texts);
    graph_interner_release(&matcher->indexed);
    graph_free(matcher->words.items);
    graph_free(matcher->uses.items);
    *matcher = (struct graph_matcher){0};
}

static void try_word(struct graph_matcher *matcher, struct graph_span subject, enum graph_extent extent,
                     struct graph_hit *hit)
{
    uint32_t number = graph_interner_find(&matcher->texts, subject.text, subject.length);
    if (number == GRAPH_NONE)
        return;

    struct graph_word *word = &matcher->words.items[number];
    word->used = true;
    if (word->pattern < hit->pattern)
        *hit = (struct graph_hit){extent, word->pattern, subject.length};
}

/* Takes the last index off a gate. Only a user's patterns see through indices. */
static bool widen(const struct graph_matcher *matcher, struct graph_span *gate)
{
    gate->length = matcher->source.match == GRAPH_MATCH_USER ? graph_gate_family_length(gate->text, gate->length) : 0;
    return gate->length > 0;
}

/* After a hit by gate, `gate` is what matched. */
static enum graph_extent try_regex(const struct graph_matcher *matcher, uint32_t index, struct graph_span whole,
                                   struct graph_span *gate)
{
    const struct graph_pattern *pattern = &matcher->patterns[index];
    enum graph_match match = matcher->source.match;
    if (is_partial(match)) {
        regmatch_t groups[GRAPH_REGEX_GROUPS];
        return graph_regex_search(pattern->regex, whole, 0, groups) ? GRAPH_HIT_INSIDE : GRAPH_HIT_NONE;
    }

    if (strncmp(whole.text, matcher->source.texts[index], pattern->prefix) != 0)
        return GRAPH_HIT_NONE;
    if (match != GRAPH_MATCH_GATE && graph_regex_covers(pattern->regex, whole))
        return GRAPH_HIT_WHOLE;
    bool by_gate = match == GRAPH_MATCH_GATE || (match == GRAPH_MATCH_USER && gate->length < whole.length);
    if (by_gate && graph_regex_covers(pattern->regex, *gate))
        return GRAPH_HIT_GATE;
    while (widen(matcher, gate))
        if (graph_regex_covers(pattern->regex, *gate))
            return GRAPH_HIT_GATE;
    return GRAPH_HIT_NONE;
}

struct graph_hit graph_matcher_find(struct graph_matcher *matcher, uint32_t label)
{
    struct graph_span whole = graph_labels_span(matcher->labels, label);
    struct graph_span gate = {whole.text, graph_label_gate_length(whole.text)};
    struct graph_hit hit = {GRAPH_HIT_NONE, GRAPH_NONE, 0};
    if (matcher->source.match == GRAPH_MATCH_USER && graph_label_is_multiple(whole.text, whole.length))
        gate = whole; /* only its parts have gates */

    if (matcher->source.match != GRAPH_MATCH_GATE || gate.length == whole.length)
        try_word(matcher, whole, GRAPH_HIT_EQUAL, &hit);
    if (matcher->source.match != GRAPH_MATCH_TOTAL && gate.length < whole.length)
        try_word(matcher, gate, GRAPH_HIT_GATE, &hit);
    for (struct graph_span family = gate; widen(matcher, &family);)
        try_word(matcher, family, GRAPH_HIT_GATE, &hit);

    for (size_t i = 0; i < matcher->regexes.count; i++) {
        uint32_t index = matcher->regexes.items[i];
        if (index > hit.pattern && matcher->patterns[index].used)
            continue;

        struct graph_span matched = gate;
        enum graph_extent extent = try_regex(matcher, index, whole, &matched);
        if (extent != GRAPH_HIT_NONE)
            matcher->patterns[index].used = true;
        if (extent != GRAPH_HIT_NONE && index < hit.pattern)
            hit = (struct graph_hit){extent, index, extent == GRAPH_HIT_GATE ? matched.length : whole.length};
    }
    return hit;
}

void graph_matcher_warn(struct graph_matcher *matcher)
{
    if (matcher->source.match != GRAPH_MATCH_USER)
        return;

    for (size_t i = 0; i < matcher->uses.count; i += 2)
        matcher->patterns[matcher->uses.items[i]].used |= matcher->words.items[matcher->uses.items[i + 1]].used;

    for (size_t i = 0; i < matcher->source.count; i++) {
        if (matcher->patterns[i].used)
            continue;

        const char *text = matcher->source.texts[i];
        uint32_t nearest = graph_labels_nearest(matcher->labels, text);
        if (nearest == GRAPH_NONE)
            graph_report(matcher->context, GRAPH_EVENT_WARNING,
                         "the pattern \"%.200s\" matches no label; there is no visible one", text);
        else
            graph_report(matcher->context, GRAPH_EVENT_WARNING,
                         "the pattern \"%.200s\" matches no label; the nearest is \"%.200s\"", text,
                         graph_labels_text(matcher->labels, nearest));
    }
}

/* It tries every part, so that each pattern that matches one counts as used. */
static bool matches(struct graph_matcher *matcher, uint32_t label, bool by_parts)
{
    bool found = graph_matcher_find(matcher, label).extent != GRAPH_HIT_NONE;
    struct graph_span rest = graph_labels_span(matcher->labels, label);
    if (!by_parts || !graph_label_is_multiple(rest.text, rest.length))
        return found;

    for (struct graph_span part; graph_label_next_part(&rest, &part);)
        found |= graph_matcher_find(matcher, graph_labels_find(matcher->labels, part.text, part.length)).extent !=
                 GRAPH_HIT_NONE;
    return found;
}

enum graph_status graph_patterns_select(struct graph_context *context, const struct graph_patterns *patterns,
                                        const struct graph_labels *labels, bool quiet, bool *selected)
{
    struct graph_matcher matcher = {0};
    struct graph_labels *subjects = graph_labels_share(labels); /* and then the parts of multi-actions */
    enum graph_status status =
        patterns->match == GRAPH_MATCH_USER ? graph_labels_include_parts(context, &subjects, labels) : GRAPH_OK;
    if (status == GRAPH_OK)
        status = graph_matcher_init(context, &matcher, patterns, subjects);
    for (uint32_t label = 1; status == GRAPH_OK && label < graph_labels_count(labels); label++) {
        if (matches(&matcher, label, subjects != labels))
            selected[label] = true;
        if (label % POLL_INTERVAL == 0)
            status = graph_poll(context, "matching labels", label);
    }

    if (status == GRAPH_OK && matcher.names_tau)
        selected[GRAPH_TAU] = true;
    if (status == GRAPH_OK && !quiet)
        graph_matcher_warn(&matcher);
    graph_matcher_release(&matcher);
    graph_labels_free(subjects);
    return status;
}
