/* Patterns, compiled against one table of labels. */
#ifndef LTS_PATTERN_MATCHER_H
#define LTS_PATTERN_MATCHER_H

#include "base/intern.h"
#include "lts/pattern_regex.h"

struct graph_pattern {
    regex_t *regex; /* NULL if it is only words */
    size_t prefix;  /* every match starts with this many bytes of its text */
    bool used;
};

/* A pattern that is looked up, not run. */
struct graph_word {
    uint32_t pattern; /* the first that has it */
    bool used;
};

/* All-zero is empty. */
struct graph_matcher {
    struct graph_context *context;
    struct graph_patterns source;
    const struct graph_labels *labels;
    struct graph_pattern *patterns;
    struct graph_numbers regexes; /* the patterns that have one */
    struct graph_interner texts;  /* of the words */
    GRAPH_VECTOR(struct graph_word) words;
    struct graph_numbers uses;     /* pairs of a pattern and a word of it */
    struct graph_interner indexed; /* the gates that have indices, once a pattern has a bracket */
    bool knows_indexed;
    bool names_tau;
    uint32_t culprit; /* the pattern that a failure is about, or GRAPH_NONE */
};

enum graph_extent {
    GRAPH_HIT_NONE,
    GRAPH_HIT_EQUAL, /* the pattern spells the label out */
    GRAPH_HIT_WHOLE,
    GRAPH_HIT_GATE,
    GRAPH_HIT_INSIDE,
};

struct graph_hit {
    enum graph_extent extent;
    uint32_t pattern;
    size_t length; /* of the label's start that matched: its gate, perhaps less some indices, or else all of it */
};

/* The patterns and the labels outlive the matcher, which is to be released after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_matcher_init(struct graph_context *context, struct graph_matcher *matcher,
                                                      const struct graph_patterns *patterns,
                                                      const struct graph_labels *labels);
void graph_matcher_release(struct graph_matcher *matcher);

/* The first pattern that matches a visible label. It takes constant time for all the words together. */
struct graph_hit graph_matcher_find(struct graph_matcher *matcher, uint32_t label);

/* Warns of each user's pattern that matched none of the labels that it was tried on. */
void graph_matcher_warn(struct graph_matcher *matcher);

/* Fails if a replacement names a group that its pattern lacks. */
GRAPH_MUST_CHECK enum graph_status graph_matcher_check_replacements(struct graph_matcher *matcher,
                                                                    const char *const *replacements);

/* Appends the label with what `hit` found in it replaced, less the offers that follow a gate. */
GRAPH_MUST_CHECK enum graph_status graph_matcher_replace(const struct graph_matcher *matcher, uint32_t label,
                                                         struct graph_hit hit, const char *replacement,
                                                         struct graph_text *text);

#endif
