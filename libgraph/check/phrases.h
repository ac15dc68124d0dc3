/* Formulas in MCL, put together from the inside out. Each is a number, and equal texts have the same one.
 * After a failure, which `status` keeps, every call does nothing and gives `true`. */
#ifndef CHECK_PHRASES_H
#define CHECK_PHRASES_H

#include "base/intern.h"
#include "base/sort.h"
#include "graph/labels.h"

#define GRAPH_TRUE_PHRASE 0U
#define GRAPH_MOST_PHRASE_STEPS 2000 /* a difference that lies deeper is not spelt out */

static inline enum graph_status graph_fail_too_deep(struct graph_context *context)
{
    return graph_fail(context, GRAPH_TOO_LARGE, "the difference lies over %d steps deep", GRAPH_MOST_PHRASE_STEPS);
}

/* The caller sets the first two fields, and the rest to zero. */
struct graph_phrases {
    struct graph_context *context;
    const struct graph_labels *labels;
    enum graph_status status;
    struct graph_interner texts; /* but for `true` */
    struct graph_numbers depths;
    GRAPH_VECTOR(char) draft;
    uint32_t depth; /* of the draft's deepest part */
};

/* In the format, @a is a label, and @f a formula; each takes the next of the values.
 * A formula that is too long or too deep for lts-check is GRAPH_TOO_LARGE. */
uint32_t graph_phrase(struct graph_phrases *phrases, const char *format, const uint32_t *values);

/* The conjunction of the formulas, which it sorts. */
uint32_t graph_phrase_all(struct graph_phrases *phrases, struct graph_words *formulas);

uint32_t graph_phrase_not(struct graph_phrases *phrases, uint32_t formula);

/* `<STEPS>formula`, where `steps` is a format with the label in it. */
uint32_t graph_phrase_diamond(struct graph_phrases *phrases, const char *steps, uint32_t label, uint32_t formula);

/* Releases the phrases. Unless they have failed, `*text` gets the formula. */
GRAPH_MUST_CHECK enum graph_status graph_phrases_finish(struct graph_phrases *phrases, uint32_t formula, char **text);

#endif
