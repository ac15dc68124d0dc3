/* Why a property has its verdict on an LTS as it stands. */
#ifndef CHECK_WITNESS_H
#define CHECK_WITNESS_H

#include "graph/evidence.h"
#include "logic/alphabet.h"

/* A run from the initial state of an LTS. All-zero is the empty path. */
struct graph_run {
    struct graph_numbers transitions; /* indices into its rows */
    enum graph_ending ending;
    size_t cycle;
};

/* A run if one can show the verdict, and otherwise a subgraph. All-zero is none. */
struct graph_witness {
    bool found;
    bool partial; /* the run only leads to a state from which it takes several runs to show the rest */
    bool escapes; /* an LTL formula was not refuted, but might be past the open end */
    struct graph_run run;
    struct graph_lts *subgraph; /* NULL if the run shows it all; it has the label table of the LTS */
};

/* What graph_decide was asked, and what it answered. */
struct graph_question {
    const struct graph_property *property;
    const struct graph_labels *labels;
    const struct graph_lts *lts;
    bool holds;
    const struct graph_alphabet *alphabet; /* unless NULL, it serves in place of the labels */
    bool open_ended; /* the last state stands for all that were not explored, and so is no deadlock */
};

/* Without `subgraphs` it finds a run, which may be partial, or nothing. On failure the witness needs its release. */
GRAPH_MUST_CHECK enum graph_status graph_find_witness(struct graph_context *context,
                                                      const struct graph_question *question, bool subgraphs,
                                                      struct graph_witness *witness);
void graph_witness_release(struct graph_witness *witness);

#endif
