/* Some states of a network, and what they alone decide. Any set will do, so whatever chooses it cannot make a verdict
 * wrong. */
#ifndef SEARCH_SAMPLE_H
#define SEARCH_SAMPLE_H

#include "logic/alphabet.h"
#include "network/states.h"
#include "network/successors.h"
#include "search/inquiry.h"

struct graph_sample {
    struct graph_context *context;
    const struct graph_inquiry *inquiry;
    struct graph_alphabet alphabet;
    struct graph_stepper stepper;
    struct graph_states states; /* the first is the initial one */
    struct graph_words steps;   /* of the state that was expanded last */
    uint64_t work;
};

/* The caller sets the first two fields, and releases it after a failure too. */
GRAPH_MUST_CHECK enum graph_status graph_sample_init(struct graph_sample *sample);
void graph_sample_release(struct graph_sample *sample);

/* Finds or adds a state, which does not point into the sample. */
GRAPH_MUST_CHECK static inline enum graph_status graph_sample_add(struct graph_sample *sample, const uint64_t *state,
                                                                  uint32_t *number)
{
    return graph_states_intern(sample->context, &sample->states, state, number);
}

/* Replaces `steps` by those of a packed state, and counts them as work. */
GRAPH_MUST_CHECK enum graph_status graph_sample_expand(struct graph_sample *sample, const uint64_t *state,
                                                       struct graph_words *steps);

static inline uint32_t graph_sample_letter(const struct graph_sample *sample, const uint64_t *step)
{
    return sample->alphabet.letters[graph_pair_low(step[0])];
}

/* Gives the finding a verdict if that is the same whatever the other states do. */
GRAPH_MUST_CHECK enum graph_status graph_sample_decide(struct graph_sample *sample, struct graph_finding *finding);

#endif
