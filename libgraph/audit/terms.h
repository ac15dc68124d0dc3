/* A component as its findings speak of it. Without a source each state is a mode, and each transition a command. */
#ifndef AUDIT_TERMS_H
#define AUDIT_TERMS_H

#include "audit/facts.h"
#include "graph/source.h"

struct graph_terms {
    const struct graph_lts *lts;
    const struct graph_source *source;
    const struct graph_part_facts *facts;
    uint32_t mode_count;
    uint32_t passage_count;
    uint32_t *first_use;     /* by transition; NULL without a source */
    struct graph_words uses; /* graph_pair(transition, passage), sorted */
    uint64_t *reached;       /* by state */

    /* The findings about it, or GRAPH_NONE. */
    uint32_t *of_mode; /* that it is unreachable, or never left */
    uint32_t *of_passage;
    uint32_t *of_label;
    uint32_t of_trap;
    bool stops_alone; /* it is known to have a trap from which no run comes to a deadlock */
};

static inline uint32_t graph_mode_of(const struct graph_terms *terms, uint32_t state)
{
    return terms->source ? terms->source->mode_of.items[state] : state;
}

/* The uses of a transition run from its first to that of the next. */
static inline uint32_t graph_first_use(const struct graph_terms *terms, uint32_t transition)
{
    return terms->source ? terms->first_use[transition] : transition;
}

static inline uint32_t graph_passage_of(const struct graph_terms *terms, uint32_t use)
{
    return terms->source ? graph_pair_low(terms->uses.items[use]) : use;
}

static inline const struct graph_passage *graph_passage(const struct graph_terms *terms, uint32_t passage)
{
    static const struct graph_passage bare = {.mode = GRAPH_NONE, .command = GRAPH_NONE};
    return terms->source ? &terms->source->passages.items[passage] : &bare;
}

/* There are no findings yet. On failure they still need their release. */
GRAPH_MUST_CHECK enum graph_status graph_terms_init(struct graph_context *context, const struct graph_facts *facts,
                                                    uint32_t component, struct graph_terms *terms);
void graph_terms_release(struct graph_terms *terms);

#endif
