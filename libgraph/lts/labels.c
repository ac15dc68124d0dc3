/* Label n is key n - 1 of the interner: the internal action is not in it, and so cannot be found by any text. */
#include "lts/labels.h"

#include "base/intern.h"

#include <string.h>

struct graph_labels {
    struct graph_interner texts;
    _Atomic size_t references;
};

enum graph_status graph_labels_new(struct graph_context *context, struct graph_labels **result)
{
    struct graph_labels *labels = NULL;
    GRAPH_TRY(GRAPH_NEW(context, labels, 1));
    labels->references = 1;
    *result = labels;
    return GRAPH_OK;
}

enum graph_status graph_labels_copy(struct graph_context *context, const struct graph_labels *labels,
                                    struct graph_labels **result)
{
    struct graph_labels *copy = NULL;
    enum graph_status status = graph_labels_new(context, &copy);
    if (status == GRAPH_OK)
        status = graph_labels_add_all(context, copy, labels, NULL);

    if (status == GRAPH_OK)
        *result = copy;
    else
        graph_labels_free(copy);
    return status;
}

struct graph_labels *graph_labels_share(const struct graph_labels *labels)
{
    struct graph_labels *shared = (struct graph_labels *)labels;
    if (shared)
        shared->references++;
    return shared;
}

void graph_labels_free(struct graph_labels *labels)
{
    if (labels && --labels->references == 0) {
        graph_interner_release(&labels->texts);
        graph_free(labels);
    }
}

enum graph_status graph_labels_intern(struct graph_context *context, struct graph_labels *labels, const char *text,
                                      size_t length, uint32_t *label)
{
    if (length > GRAPH_MAX_LABEL_LENGTH)
        return graph_fail(context, GRAPH_TOO_LARGE, "the label \"%.20s...\" has %zu bytes, and the limit is %d", text,
                          length, GRAPH_MAX_LABEL_LENGTH);

    uint32_t number = 0;
    GRAPH_TRY(graph_intern(context, &labels->texts, text, length, &number));
    *label = number + 1;
    return GRAPH_OK;
}

enum graph_status graph_labels_adopt(struct graph_context *context, struct graph_labels *labels,
                                     const struct graph_labels *other, uint32_t label, uint32_t *number)
{
    return graph_labels_intern(context, labels, graph_labels_text(other, label), graph_labels_length(other, label),
                               number);
}

enum graph_status graph_labels_add_all(struct graph_context *context, struct graph_labels *labels,
                                       const struct graph_labels *more, uint32_t *numbers)
{
    for (uint32_t label = 0, number = GRAPH_TAU; label < graph_labels_count(more); label++) {
        if (label != GRAPH_TAU)
            GRAPH_TRY(graph_labels_adopt(context, labels, more, label, &number));
        if (numbers)
            numbers[label] = number;
    }
    return GRAPH_OK;
}

enum graph_status graph_labels_own(struct graph_context *context, struct graph_labels **set)
{
    struct graph_labels *shared = *set;
    if (shared && shared->references == 1)
        return GRAPH_OK;
    GRAPH_TRY(shared ? graph_labels_copy(context, shared, set) : graph_labels_new(context, set));
    graph_labels_free(shared);
    return GRAPH_OK;
}

enum graph_status graph_labels_include(struct graph_context *context, struct graph_labels **set,
                                       struct graph_span label)
{
    uint32_t number = 0;
    GRAPH_TRY(graph_labels_own(context, set));
    return graph_labels_intern(context, *set, label.text, label.length, &number);
}

enum graph_status graph_labels_unite(struct graph_context *context, struct graph_labels **set,
                                     const struct graph_labels *more)
{
    if (!*set)
        *set = graph_labels_share(more);
    if (!more || more == *set)
        return GRAPH_OK;
    GRAPH_TRY(graph_labels_own(context, set));
    return graph_labels_add_all(context, *set, more, NULL);
}

uint32_t graph_labels_find(const struct graph_labels *labels, const char *text, size_t length)
{
    uint32_t number = graph_interner_find(&labels->texts, text, length);
    return number == GRAPH_NONE ? GRAPH_NONE : number + 1;
}

uint32_t graph_labels_translate(const struct graph_labels *labels, const struct graph_labels *other, uint32_t label)
{
    return graph_labels_find(labels, graph_labels_text(other, label), graph_labels_length(other, label));
}

bool graph_labels_has(const struct graph_labels *labels, const char *text)
{
    return graph_labels_find(labels, text, strlen(text)) != GRAPH_NONE;
}

uint32_t graph_labels_count(const struct graph_labels *labels)
{
    return graph_interner_count(&labels->texts) + 1;
}

const char *graph_labels_text(const struct graph_labels *labels, uint32_t label)
{
    return label == GRAPH_TAU ? GRAPH_TAU_WORD : graph_interner_key(&labels->texts, label - 1);
}

size_t graph_labels_length(const struct graph_labels *labels, uint32_t label)
{
    return label == GRAPH_TAU ? strlen(GRAPH_TAU_WORD) : graph_interner_size(&labels->texts, label - 1);
}
