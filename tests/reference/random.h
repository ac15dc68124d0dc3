/* Seeded random graphs and networks. The same seed gives the same value on every machine. */
#ifndef REFERENCE_RANDOM_H
#define REFERENCE_RANDOM_H

#include "graph/graph.h"

/* Stops the test program unless `call` gives GRAPH_OK. */
#define MUST(context, call) reference_must(context, call, __FILE__, __LINE__)
void reference_must(const struct graph_context *context, enum graph_status status, const char *file, int line);

/* A number of trials, or one that grows with it. The longest tests do a part of theirs where sanitizers slow them. */
#ifndef TRIAL_DIVISOR
#define TRIAL_DIVISOR 1
#endif
#define TRIALS(count) ((count) / TRIAL_DIVISOR)

/* A number below `bound`; it advances `*seed`. */
uint32_t random_below(uint64_t *seed, uint32_t bound);

/* An LTS of up to `max_states` over the labels a, b, ..., in one of several shapes: dense in internal cycles, a chain,
 * layered, or uniform. It may have deadlocks, unreachable states and duplicates. */
struct graph_lts *random_lts(struct graph_context *context, uint64_t *seed, uint32_t max_states, uint32_t visible);

/* A network of small components over the results a, b, c, d. Its rules are multiway, hidden and nondeterministic,
 * share results and labels, and leave some labels blocked. */
struct graph_network *random_network(struct graph_context *context, uint64_t *seed, uint32_t max_components);

#endif
