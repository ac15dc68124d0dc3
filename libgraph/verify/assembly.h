/* A network in the course of compositional reduction: its parts are replaced, a few at a time, by the quotient of
 * their product. The whole stays equivalent to the original throughout. */
#ifndef VERIFY_ASSEMBLY_H
#define VERIFY_ASSEMBLY_H

#include "base/sort.h"
#include "graph/network.h"
#include "reduce/linear.h"
#include "reduce/reduce.h"
#include "verify/cache.h"
#include "verify/journal.h"

/* What is to be made of a network. */
struct graph_goal {
    const uint32_t *image;                /* by label: the label that it becomes; NULL keeps all */
    struct graph_equivalence equivalence; /* over the images */
    enum graph_detail detail;             /* a linear one observes the strong labels, and the whole keeps only that */
    bool minimal;                         /* the last product is reduced too */
};

struct graph_part {
    struct graph_lts *lts; /* NULL once it is merged into another */
    uint64_t identity;
    struct graph_numbers rules; /* ascending; some may be dead */
    uint32_t version;           /* counts its merges */
    uint32_t node;              /* in the journal */
    uint64_t tried;             /* the allowance that polishing it has failed under; GRAPH_NO_CAP if it needs none */
    uint32_t heir;              /* the part that it was merged into */
};

/* The parts to merge, in ascending order. */
struct graph_choice {
    const uint32_t *parts;
    size_t count;
};

#define GRAPH_KEY_HEAD 4 /* the words of a key before the identities of its parts, which take two each */

/* How the rules of the chosen parts are divided between their product and the rest of the network. */
struct graph_plan {
    struct graph_network inside; /* borrows the parts */
    uint32_t label_count;
    GRAPH_VECTOR(bool) strong;     /* by label of the product */
    struct graph_numbers weighted; /* by label of the product: its result if that is lumped, or else 0 */
    struct graph_numbers rules;    /* those that involve a chosen part */
    struct graph_numbers key;

    /* For each of those rules. */
    struct graph_numbers projections; /* its moves in the chosen parts, numbered */
    struct graph_numbers remainders;  /* its other moves and its result, numbered */

    struct graph_numbers bearers; /* by remainder that goes by its opening: the rule that has it */
    struct graph_numbers labels;  /* by projection */
    struct graph_interner distinct_projections;
    struct graph_interner distinct_remainders;
    struct graph_interner distinct_uses;
    struct graph_words pairs;
    struct graph_numbers scratch;
};

struct graph_decision;

struct graph_assembly {
    struct graph_context *context;
    const struct graph_network *network;
    const struct graph_goal *goal;
    struct graph_cache *cache;
    struct graph_journal *journal;   /* NULL if none is kept */
    struct graph_decision *decision; /* as in struct graph_composition */

    struct graph_part *parts; /* by their least component */
    size_t part_count;
    size_t live_count;
    struct graph_labels *labels; /* of the results; when it lumps, a copy that gains sums */
    GRAPH_VECTOR(bool) strong;   /* by result */
    struct graph_network wiring; /* holds the next two */
    struct graph_rule *rules;    /* a dead one has no moves */
    struct graph_move *moves;
    uint32_t *position; /* by part: its place among the chosen ones, plus one */
    struct graph_plan plan;
    uint64_t largest_states;

    /* Work is the states and transitions of the products that are tried, small ones apart, whether or not the cache has
     * them. Merging by trials stops once it is past the budget. */
    uint64_t budget;
    uint64_t work;
    uint64_t chores;       /* small products, restrictions, and the rules that are planned */
    uint64_t glance_cap;   /* of the last glance */
    uint64_t allowance;    /* for the linear reduction of the piece in hand */
    bool restricts;        /* parts are cut down to what their neighbours allow */
    uint64_t restrictions; /* how often that took something away */
    bool partly;           /* the product of all parts is not wanted */
};

/* How many moves of a rule are those of parts before `part`. */
static inline size_t graph_move_place(const struct graph_assembly *assembly, const struct graph_rule *rule,
                                      uint32_t part)
{
    const struct graph_move *moves = assembly->moves + rule->first;
    size_t first = 0;
    for (size_t left = rule->count; left > 0; left /= 2)
        first += moves[first + left / 2].component < part ? (left + 1) / 2 : 0;
    return first;
}

/* Starts from the components as they are. The cache must serve no other network. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_init(struct graph_assembly *assembly);
void graph_assembly_release(struct graph_assembly *assembly);

/* Fills `assembly->plan`. For the `last` product, of all parts, the labels are those of the network. */
GRAPH_MUST_CHECK enum graph_status graph_plan_merge(struct graph_assembly *assembly, struct graph_choice choice,
                                                    bool last);
void graph_plan_release(struct graph_plan *plan);

/* Plans a merge, and builds its piece unless the product is past `cap`. The caller frees the piece's LTS. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_try(struct graph_assembly *assembly, struct graph_choice choice,
                                                      uint64_t cap, struct graph_piece *piece);

/* Replaces the chosen parts by their piece, in the place of the first. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_merge(struct graph_assembly *assembly, struct graph_choice choice);

/* If the linear reduction of a part was cut short, tries it again with this allowance. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_polish(struct graph_assembly *assembly, uint32_t part,
                                                         uint64_t allowance);

/* The product of all parts, with the network's labels, or NULL if it is past `cap` or not wanted. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_finish(struct graph_assembly *assembly, uint64_t cap,
                                                         struct graph_lts **result);

/* With a thousand parts the chores add up, so now and then this tries the product of all under a fraction of their sum.
 * Where that product is not wanted as the result, it becomes the one part. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_glance(struct graph_assembly *assembly, struct graph_lts **result);

/* The parts that share a rule with `part`, in ascending order. In a wide rule only those beside it count. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_neighbours(const struct graph_assembly *assembly, uint32_t part,
                                                             struct graph_words *neighbours);

/* Takes from a part the transitions that the interfaces of its neighbours never allow, and if there are any, reduces it
 * again. `neighbours` gets them. It is not for lumping. */
GRAPH_MUST_CHECK enum graph_status graph_assembly_restrict(struct graph_assembly *assembly, uint32_t part,
                                                           struct graph_words *neighbours, bool *shrunk);

/* These merge until the rest is best composed at once. They may come upon the result by themselves. */
GRAPH_MUST_CHECK enum graph_status graph_merge_by_trials(struct graph_assembly *assembly, struct graph_lts **result);
GRAPH_MUST_CHECK enum graph_status graph_merge_by_estimates(struct graph_assembly *assembly, struct graph_lts **result);

#endif
