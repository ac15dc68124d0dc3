/* A campaign gives each job the verdicts of the slow twins, and one close, whatever happens to the other jobs. */
#include "reference/product.h"
#include "reference/questions.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define JOBS 40
#define BATCH 6
#define THREADS 4

enum mishap {
    NO_MISHAP,
    CANNOT_LOAD,
    FIRST_LOAD_IS_CROWDED,
    ONE_WRONG_PROPERTY,
    NO_PROPERTIES,
    MISHAP_COUNT,
};

struct job {
    struct graph_context *context;
    struct graph_network *network;
    struct graph_properties properties;
    enum mishap mishap;
    size_t *until_cancel; /* outcomes; 0: never */

    unsigned opens;
    unsigned closes;
    enum graph_status status;
    unsigned told[BATCH + 1];
    struct graph_outcome outcomes[BATCH + 1];
};

static void hear(void *data, const struct graph_property *property, const struct graph_outcome *outcome)
{
    struct job *job = data;
    job->told[property - job->properties.items]++;
    job->outcomes[property - job->properties.items] = *outcome;
    if (*job->until_cancel > 0 && --*job->until_cancel == 0)
        graph_cancel(job->context);
}

static enum graph_status open_job(void *data, size_t index, struct graph_context *context, struct graph_job *result)
{
    struct job *job = (struct job *)data + index;
    if (job->opens++ == 0 && job->mishap == FIRST_LOAD_IS_CROWDED)
        return graph_fail(context, GRAPH_OUT_OF_MEMORY, "crowded");
    if (job->mishap == CANNOT_LOAD)
        return graph_fail(context, GRAPH_BAD_INPUT, "broken");

    struct graph_check_options options = {.evidence = GRAPH_COUNTEREXAMPLES, .decided = hear, .decided_data = job};
    *result = (struct graph_job){"job", job->network, &job->properties, options, true};
    return GRAPH_OK;
}

static void close_job(void *data, size_t index, enum graph_status status, const char *message)
{
    struct job *job = (struct job *)data + index;
    job->closes++;
    job->status = status == GRAPH_BAD_INPUT && strcmp(message, "broken") != 0 ? GRAPH_SYSTEM_ERROR : status;
}

static void make_job(uint64_t *seed, struct job *job)
{
    struct graph_context *context = job->context;
    job->mishap = random_below(seed, 2) ? NO_MISHAP : random_below(seed, MISHAP_COUNT);
    job->network = random_network(context, seed, 3);

    struct graph_lts *product = reference_product(context, job->network);
    for (size_t i = 0; i < BATCH && job->mishap != NO_PROPERTIES; i++)
        random_question(context, seed, i % 2 ? CTL : LTL_MAXIMAL, product, &job->properties);
    if (job->mishap == ONE_WRONG_PROPERTY)
        MUST(context,
             graph_properties_parse(context, "wrong", "G !i", &(struct graph_property_options){0}, &job->properties));
    graph_lts_free(product);
}

/* Gives the number of verdicts. */
static size_t inspect(const struct job *job, bool cancelled)
{
    size_t verdicts = 0;
    assert_int_equal(job->closes, 1);
    if (job->status != GRAPH_CANCELLED || !cancelled)
        assert_int_equal(job->status, job->mishap == CANNOT_LOAD ? GRAPH_BAD_INPUT : GRAPH_OK);

    bool opened = job->mishap != CANNOT_LOAD && job->opens > (job->mishap == FIRST_LOAD_IS_CROWDED);
    for (size_t i = 0; i < job->properties.count; i++) {
        const struct graph_outcome *outcome = &job->outcomes[i];
        assert_int_equal(job->told[i], opened);
        if (!opened || (cancelled && outcome->interrupted))
            continue;
        assert_int_equal(outcome->failed, i == BATCH);
        assert_int_equal(outcome->verdict, job->properties.items[i].expected);
        verdicts += outcome->verdict != GRAPH_UNKNOWN;
    }
    return verdicts;
}

static size_t run_campaign(uint64_t seed, size_t until_cancel)
{
    struct graph_context *context = graph_context_new(&(struct graph_settings){.threads = THREADS});
    bool cancels = until_cancel > 0;
    struct job jobs[JOBS];
    for (size_t i = 0; i < JOBS; i++) {
        jobs[i] = (struct job){.context = context, .until_cancel = &until_cancel};
        make_job(&seed, &jobs[i]);
    }

    assert_int_equal(graph_run_campaign(context, &(struct graph_campaign){JOBS, open_job, close_job, jobs}),
                     cancels ? GRAPH_CANCELLED : GRAPH_OK);
    size_t verdicts = 0;
    for (size_t i = 0; i < JOBS; i++) {
        verdicts += inspect(&jobs[i], cancels);
        graph_network_free(jobs[i].network);
        graph_properties_release(&jobs[i].properties);
    }
    graph_context_free(context);
    return verdicts;
}

static void no_job_takes_another_down(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++)
        assert_true(run_campaign(seed, 0) >= JOBS * BATCH / 2);
}

static void a_cancelled_campaign_tells_what_it_knows(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++)
        assert_in_range(run_campaign(seed, 10 + seed), 5, JOBS * BATCH / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_job_takes_another_down),
        cmocka_unit_test(a_cancelled_campaign_tells_what_it_knows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
