/* A position is a state and a place in the formula. First the positions are searched breadth first, for the short
 * counterexamples, and then by walks, which back off from a position that is settled or that they have seen.
 *
 * A walk is a few legs, each with its own way to choose a step. The states that were met make a sample, which is asked
 * for the verdict whenever the work has doubled. So a walk need not notice what it has found, and several may together
 * show what no single run can. */
#include "search/walk.h"

#include "search/aim.h"
#include "search/guide.h"

#define FIRST_WORK 4096
#define BREADTH_SHARE 8 /* of the work, one part in this many */
#define SHORTEST_WALK 32
#define LEAST_STEP_WORK 16
#define WORST_COST 0xffffU

enum gait {
    GAIT_RANDOM,
    GAIT_AIMED,  /* towards an action of the formula */
    GAIT_HABIT,  /* the first of the rules in some fixed order, which soon comes to a cycle */
    GAIT_BIASED, /* some rules are far likelier than others */
    GAIT_NARROW, /* into the state with the fewest steps, towards a deadlock */
};

struct leg {
    enum gait gait;
    uint32_t letter;
    uint64_t salt;
    uint64_t restlessness; /* it prefers another place in the formula at one step in this many */
    size_t steps_left;
};

struct walker {
    struct graph_sample sample;
    struct graph_guide guide;
    struct graph_aim aim;
    uint64_t seed;

    struct graph_states positions; /* each is graph_pair(state, place) */
    struct graph_numbers visitors; /* by position: the last walk that came to it */
    struct graph_numbers open;     /* positions with ways on */
    struct graph_numbers queue;    /* of the breadth-first search */
    GRAPH_VECTOR(bool) queued;     /* by position */
    size_t searched;

    uint32_t walk;
    struct leg leg;
    struct graph_numbers path;
    struct graph_words choices; /* graph_pair(cost, index of a target) */
    struct graph_words targets;
    struct graph_words ahead;
};

static uint64_t draw(struct walker *walker, uint64_t count)
{
    return graph_mix(++walker->seed) % count;
}

static enum graph_status add_position(struct walker *walker, const uint64_t *state, uint32_t place, uint32_t *position)
{
    struct graph_context *context = walker->sample.context;
    uint32_t number = 0;
    GRAPH_TRY(graph_sample_add(&walker->sample, state, &number));
    GRAPH_TRY(graph_states_intern(context, &walker->positions, &(uint64_t){graph_pair(number, place)}, position));
    if (*position < walker->visitors.count)
        return GRAPH_OK;
    GRAPH_TRY(GRAPH_PUSH(context, walker->queued, false));
    return GRAPH_PUSH(context, walker->visitors, 0);
}

static const uint64_t *state_of(const struct walker *walker, uint32_t position)
{
    return graph_states_vector(&walker->sample.states, graph_pair_high(walker->positions.vectors.items[position]));
}

static uint32_t place_of(const struct walker *walker, uint32_t position)
{
    return graph_pair_low(walker->positions.vectors.items[position]);
}

/* Lists where the position leads in `targets`, as graph_pair(offset of the step, place). */
static enum graph_status list_targets(struct walker *walker, uint32_t position)
{
    struct graph_sample *sample = &walker->sample;
    size_t stride = sample->stepper.words + 1;
    GRAPH_TRY(graph_sample_expand(sample, state_of(walker, position), &sample->steps));
    uint64_t *offers = graph_guide_offers(&walker->guide);
    for (size_t i = 0; i < sample->steps.count; i += stride)
        graph_set_bit(offers, graph_sample_letter(sample, sample->steps.items + i));

    struct graph_range ways;
    GRAPH_TRY(graph_guide_ways(&walker->guide, place_of(walker, position), &ways));
    walker->targets.count = 0;
    for (size_t i = 0; i < sample->steps.count; i += stride) {
        uint32_t letter = graph_sample_letter(sample, sample->steps.items + i);
        for (uint32_t way = ways.first; way < ways.first + ways.count; way++)
            if (graph_pair_high(walker->guide.ways.items[way]) == letter)
                GRAPH_TRY(GRAPH_PUSH(sample->context, walker->targets,
                                     graph_pair((uint32_t)i, graph_pair_low(walker->guide.ways.items[way]))));
    }
    return GRAPH_OK;
}

static const uint64_t *step_of(const struct walker *walker, uint64_t target)
{
    return walker->sample.steps.items + graph_pair_high(target);
}

/* What it adds will be expanded when the sample is asked, and that is counted here. */
static enum graph_status search_breadth_first(struct walker *walker, uint64_t work)
{
    struct graph_sample *sample = &walker->sample;
    for (uint64_t spent = 0; spent < work && walker->searched < walker->queue.count; walker->searched++) {
        uint32_t known = sample->states.count;
        GRAPH_TRY(list_targets(walker, walker->queue.items[walker->searched]));
        for (size_t i = 0; i < walker->targets.count; i++) {
            uint64_t target = walker->targets.items[i];
            uint32_t next = 0;
            GRAPH_TRY(add_position(walker, step_of(walker, target) + 1, graph_pair_low(target), &next));
            if (!walker->queued.items[next])
                GRAPH_TRY(GRAPH_PUSH(sample->context, walker->queue, next));
            walker->queued.items[next] = true;
        }
        spent += (1 + (uint64_t)sample->states.count - known) * (1 + sample->steps.count / 2);
    }
    return GRAPH_OK;
}

static void start_leg(struct walker *walker, size_t length)
{
    static const enum gait gaits[] = {GAIT_RANDOM, GAIT_AIMED,  GAIT_AIMED,  GAIT_AIMED, GAIT_HABIT,
                                      GAIT_HABIT,  GAIT_BIASED, GAIT_BIASED, GAIT_NARROW};
    static const uint64_t restlessness[] = {1, 1, 8, UINT64_MAX};
    uint32_t letters = walker->sample.alphabet.occurring;
    struct leg *leg = &walker->leg;
    leg->gait = gaits[draw(walker, sizeof gaits / sizeof *gaits)];
    leg->letter = letters > 1 ? 1 + (uint32_t)draw(walker, letters - 1) : GRAPH_TAU;
    leg->salt = draw(walker, UINT64_MAX);
    leg->restlessness = restlessness[draw(walker, sizeof restlessness / sizeof *restlessness)];
    leg->steps_left = leg->gait == GAIT_HABIT ? length : 1 + draw(walker, length / 2);
}

/* At most WORST_COST; the least is taken. */
static enum graph_status price(struct walker *walker, const uint64_t *state, const uint64_t *step, uint64_t *cost)
{
    const struct leg *leg = &walker->leg;
    uint64_t habit = graph_mix(leg->salt ^ step[0]) % 4096;
    *cost = draw(walker, 256);
    if (leg->gait == GAIT_HABIT) {
        *cost = habit;
    } else if (leg->gait == GAIT_BIASED) {
        *cost = (1 + *cost) << habit % 8;
    } else if (leg->gait == GAIT_AIMED) {
        uint64_t rank = graph_aim_rank(&walker->aim, state, step);
        *cost += rank == 0 ? 0 : rank == GRAPH_NONE ? WORST_COST : 256 + 64 * rank;
    } else if (leg->gait == GAIT_NARROW) {
        GRAPH_TRY(graph_sample_expand(&walker->sample, step + 1, &walker->ahead));
        *cost += 128 * (walker->ahead.count / (walker->sample.stepper.words + 1));
    }
    *cost = *cost < WORST_COST ? *cost : WORST_COST - draw(walker, 256);
    return GRAPH_OK;
}

/* Takes the cheapest step to a position that this walk has not seen. `*next` is GRAPH_NONE if there is none. */
static enum graph_status choose(struct walker *walker, uint32_t position, uint32_t *next)
{
    struct leg *leg = &walker->leg;
    const uint64_t *state = state_of(walker, position);
    bool restless = draw(walker, leg->restlessness) == 0;
    if (leg->gait == GAIT_AIMED)
        GRAPH_TRY(graph_aim_at(&walker->aim, state, leg->letter, leg->salt));

    walker->choices.count = 0;
    for (uint32_t i = 0; i < walker->targets.count; i++) {
        uint64_t target = walker->targets.items[i];
        uint64_t cost = 0;
        GRAPH_TRY(price(walker, state, step_of(walker, target), &cost));
        bool moves_on = graph_pair_low(target) != place_of(walker, position);
        cost = 2 * cost + (moves_on != restless);
        GRAPH_TRY(GRAPH_PUSH(walker->sample.context, walker->choices, graph_pair((uint32_t)cost, i)));
    }
    graph_sort(walker->choices.items, walker->choices.count);

    for (size_t i = 0; i < walker->choices.count; i++) {
        uint64_t target = walker->targets.items[graph_pair_low(walker->choices.items[i])];
        const uint64_t *step = step_of(walker, target);
        GRAPH_TRY(add_position(walker, step + 1, graph_pair_low(target), next));
        bool seen = walker->visitors.items[*next] == walker->walk;
        if (leg->gait == GAIT_AIMED ? graph_sample_letter(&walker->sample, step) == leg->letter
                                    : leg->gait == GAIT_HABIT && seen && draw(walker, 2))
            leg->steps_left = 0;
        if (!seen)
            return GRAPH_OK;
    }
    *next = GRAPH_NONE;
    return GRAPH_OK;
}

/* One walk in two starts from where an earlier one was. Each doubling of the length is less likely, so that all
 * lengths get a share of the work. A last leg by habit may go on to its cycle. */
static enum graph_status take_walk(struct walker *walker, uint64_t work_limit)
{
    struct graph_context *context = walker->sample.context;
    size_t length = SHORTEST_WALK;
    while (length * LEAST_STEP_WORK < work_limit && draw(walker, 8) < 5)
        length *= 2;
    uint32_t next = walker->open.count && draw(walker, 2) ? walker->open.items[draw(walker, walker->open.count)] : 0;
    walker->walk++;
    walker->path.count = walker->leg.steps_left = 0;

    for (size_t steps = 0; walker->sample.work < work_limit; steps++) {
        if (steps >= length && (walker->leg.gait != GAIT_HABIT || walker->leg.steps_left == 0))
            break;
        if (next != GRAPH_NONE)
            GRAPH_TRY(GRAPH_PUSH(context, walker->path, next));
        else if (--walker->path.count == 0)
            break;
        if (walker->leg.steps_left == 0)
            start_leg(walker, length);
        walker->leg.steps_left--;

        uint32_t position = walker->path.items[walker->path.count - 1];
        GRAPH_TRY(list_targets(walker, position));
        if (walker->targets.count > 0 && walker->visitors.items[position] == 0)
            GRAPH_TRY(GRAPH_PUSH(context, walker->open, position));
        walker->visitors.items[position] = walker->walk;
        GRAPH_TRY(choose(walker, position, &next));
    }
    return GRAPH_OK;
}

static enum graph_status start(struct walker *walker)
{
    struct graph_sample *sample = &walker->sample;
    GRAPH_TRY(graph_sample_init(sample));
    GRAPH_TRY(graph_guide_init(sample->context, sample->inquiry->property, &sample->alphabet, &walker->guide));
    GRAPH_TRY(graph_aim_init(&walker->aim));

    uint32_t initial = 0;
    graph_stepper_initial(&sample->stepper, sample->steps.items);
    GRAPH_TRY(add_position(walker, sample->steps.items, walker->guide.initial, &initial));
    walker->queued.items[initial] = true;
    return GRAPH_PUSH(sample->context, walker->queue, initial);
}

static enum graph_status run(struct walker *walker, struct graph_finding *finding)
{
    struct graph_sample *sample = &walker->sample;
    GRAPH_TRY(start(walker));
    for (uint64_t work = FIRST_WORK; finding->verdict == GRAPH_UNKNOWN && !finding->futile; work *= 2) {
        GRAPH_TRY(search_breadth_first(walker, work == FIRST_WORK ? work : work / BREADTH_SHARE));
        finding->futile = walker->searched == walker->queue.count;
        for (uint64_t limit = sample->work + work; !finding->futile && work > FIRST_WORK && sample->work < limit;)
            GRAPH_TRY(take_walk(walker, limit));

        GRAPH_TRY(graph_sample_decide(sample, finding));
        if (2 * sample->work > sample->inquiry->budget)
            break;
    }

    finding->remark = walker->walk ? graph_format(sample->context, "%u walks", walker->walk)
                                   : graph_format(sample->context, "breadth first");
    return GRAPH_OK;
}

enum graph_status graph_walk(struct graph_context *context, const struct graph_inquiry *inquiry,
                             struct graph_finding *finding)
{
    struct walker walker = {
        .sample = {.context = context, .inquiry = inquiry}, .positions.words = 1, .seed = graph_mix(inquiry->budget)};
    walker.aim.sample = &walker.sample;
    enum graph_status status = run(&walker, finding);

    graph_aim_release(&walker.aim);
    graph_guide_release(&walker.guide);
    graph_sample_release(&walker.sample);
    graph_states_release(&walker.positions);
    GRAPH_FREE_ALL(walker.visitors.items, walker.open.items, walker.queue.items, walker.queued.items, walker.path.items,
                   walker.choices.items, walker.targets.items, walker.ahead.items);
    return status;
}
