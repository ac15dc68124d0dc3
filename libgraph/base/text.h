/* Texts, for the library's own use: stretches of them, and growing ones. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "graph/text.h"

#include <string.h>

#define GRAPH_DIGITS "0123456789"
#define GRAPH_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Borrowed bytes, which need not be terminated. */
struct graph_span {
    const char *text;
    size_t length;
};

static inline struct graph_span graph_span_of(const char *text)
{
    return (struct graph_span){text, strlen(text)};
}

static inline bool graph_spans_equal(struct graph_span one, struct graph_span other)
{
    return one.length == other.length && memcmp(one.text, other.text, one.length) == 0;
}

static inline bool graph_span_is(struct graph_span span, const char *word)
{
    return graph_spans_equal(span, graph_span_of(word));
}

/* A vector of bytes. */
struct graph_text {
    char *items;
    size_t count;
    size_t capacity;
};

/* Puts a zero byte after the text, which `count` leaves out. */
GRAPH_MUST_CHECK enum graph_status graph_text_append(struct graph_context *context, struct graph_text *text,
                                                     const char *bytes, size_t length);

/* Whether all of it is UTF-8, without a zero byte. */
bool graph_is_text(const char *text, size_t length);

/* The length of a path's folder with its final slash, as a precision for `%.*s`. */
static inline int graph_folder_length(const char *path)
{
    return (int)(basename(path) - path);
}

#endif
