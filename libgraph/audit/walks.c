/* Random walks show most transitions to be taken, and often a deadlock, at no more cost than a few proofs. Each prefers
 * its own few rules, so that some get far from where fair walks stay. */
#include "audit/facts.h"

#define SHORTEST_WALK 16
#define WALK_DOUBLINGS 7
#define BIAS_BITS 8

struct walker {
    struct graph_context *context;
    struct graph_facts *facts;
    struct graph_stepper stepper;
    struct graph_words steps;
    uint64_t *state;
    uint64_t seed;
    uint64_t work;
};

static const uint64_t *choose(struct walker *walker, uint64_t salt)
{
    const uint64_t *best = NULL;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < walker->steps.count; i += walker->stepper.words + 1) {
        const uint64_t *step = walker->steps.items + i;
        uint64_t cost = (uint64_t)graph_pair_low(graph_mix(++walker->seed)) << graph_mix(salt ^ step[0]) % BIAS_BITS;
        graph_note_taken(walker->facts, &walker->stepper, walker->state, step, NULL);
        if (cost < least) {
            least = cost;
            best = step;
        }
    }
    return best;
}

static enum graph_status take_walk(struct walker *walker, uint64_t budget)
{
    uint64_t salt = graph_mix(++walker->seed);
    graph_stepper_initial(&walker->stepper, walker->state);
    for (size_t left = (size_t)SHORTEST_WALK << salt % WALK_DOUBLINGS; left > 0 && walker->work < budget; left--) {
        walker->steps.count = 0;
        GRAPH_TRY(graph_successors(walker->context, &walker->stepper, walker->state, &walker->steps));
        walker->work += walker->facts->network->components.count + walker->steps.count;

        const uint64_t *step = choose(walker, salt);
        if (step) {
            memcpy(walker->state, step + 1, walker->stepper.words * sizeof *step);
            continue;
        }
        if (!graph_has_ended(walker->facts, &walker->stepper, walker->state)) {
            walker->facts->deadlock = GRAPH_TRUE;
            graph_note_trapped(walker->facts, &walker->stepper, walker->state, NULL);
        }
        break;
    }
    return graph_poll(walker->context, "walking, steps", walker->seed);
}

enum graph_status graph_audit_by_walks(struct graph_context *context, struct graph_facts *facts, uint64_t budget)
{
    struct walker walker = {.context = context, .facts = facts, .seed = budget};
    enum graph_status status = graph_stepper_init(context, facts->network, &walker.stepper);
    if (status == GRAPH_OK)
        status = GRAPH_NEW(context, walker.state, walker.stepper.words);
    while (status == GRAPH_OK && walker.work < budget)
        status = take_walk(&walker, budget);

    graph_stepper_release(&walker.stepper);
    graph_free(walker.steps.items);
    graph_free(walker.state);
    return status;
}
