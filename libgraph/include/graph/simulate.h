/* Running a network without its product: step by step, at random, or along a sequence of labels. */
#ifndef GRAPH_SIMULATE_H
#define GRAPH_SIMULATE_H

#include "graph/evidence.h"
#include "graph/io.h"

/* A run under way. It takes memory for its trace and for the choices of one state. After a failure it can only be
 * freed. */
struct graph_simulator;

/* Starts in the initial state. The network and the context must outlive it. */
GRAPH_MUST_CHECK enum graph_status graph_simulator_new(struct graph_context *context,
                                                       const struct graph_network *network,
                                                       struct graph_simulator **result);
void graph_simulator_free(struct graph_simulator *simulator);

/* The run so far, which ends stuck exactly if there is no choice. */
const struct graph_trace *graph_simulator_trace(const struct graph_simulator *simulator);

/* The state of a component, as its own LTS numbers it. */
uint32_t graph_simulator_state(const struct graph_simulator *simulator, uint32_t component);

/* The steps of `*choices` are not a run, but each a possible next step, in a fixed order. It stays the simulator's, and
 * holds until that moves. */
GRAPH_MUST_CHECK enum graph_status graph_simulator_choices(struct graph_simulator *simulator,
                                                           const struct graph_trace **choices);

/* `choice` counts from 0, in that order. One that there is not is GRAPH_BAD_INPUT. */
GRAPH_MUST_CHECK enum graph_status graph_simulator_take(struct graph_simulator *simulator, size_t choice);

/* Takes back that many steps, or all if there are fewer. */
GRAPH_MUST_CHECK enum graph_status graph_simulator_undo(struct graph_simulator *simulator, size_t steps);

/* Takes that many steps, each choice being as likely as another, or fewer into a deadlock. It advances `*seed`, and the
 * same seed gives the same steps on every machine. */
GRAPH_MUST_CHECK enum graph_status graph_simulator_walk(struct graph_simulator *simulator, size_t steps,
                                                        uint64_t *seed);

/* What a trace file tells of a run: its labels and its ending. */
struct graph_sequence {
    size_t first; /* its labels are steps.items[first .. first + count) */
    size_t count;
    enum graph_ending ending;
    size_t cycle; /* as in a trace */
};

/* All-zero is empty. */
struct graph_sequences {
    GRAPH_VECTOR(struct graph_sequence) list;
    struct graph_numbers steps; /* numbers in `labels` */
    struct graph_labels *labels;
};

/* Reads a path or a lasso from a file with the extension of a graph, and otherwise one or more sequences in SEQ. The
 * labels of `model` serve to tell a comment from a label without its quotes, and `i` from a visible label. */
GRAPH_MUST_CHECK enum graph_status graph_sequences_read(struct graph_context *context, const char *path,
                                                        const struct graph_read_options *options,
                                                        const struct graph_network *model,
                                                        struct graph_sequences *result);
void graph_sequences_release(struct graph_sequences *sequences);

struct graph_replay {
    bool possible;
    bool loose;               /* the network was free to take internal steps that the sequence leaves out */
    struct graph_trace trace; /* a run with these labels, or else with as many of them as possible */
    /* The rest tells why not. */
    size_t matched;               /* the most steps that any run follows, in all rounds of a cycle together */
    struct graph_labels *offered; /* the real labels that some run can take after those, the visible ones first */
    bool offers_internal;         /* and the internal action; never if loose */
};

/* Decides whether some run has the labels of a sequence and its ending: a deadlock, or its cycle again and again.
 *
 * A rule that the network hides goes by its real label and by the internal action. Unless `exact` is set, a sequence
 * without the internal action may leave out hidden and internal steps. Time and memory are linear in the pairs of a
 * state and a place in the sequence that it visits; it follows one run as far as that goes before it tries another. */
GRAPH_MUST_CHECK enum graph_status graph_replay(struct graph_context *context, const struct graph_network *network,
                                                const struct graph_sequences *sequences, size_t index, bool exact,
                                                struct graph_replay *result);
void graph_replay_release(struct graph_replay *replay);

#endif
