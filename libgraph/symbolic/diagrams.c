/* The one file that knows BuDDy, and so the one with global state and jumps.
 *
 * BuDDy has one table of nodes in a process. A job takes the lock, starts BuDDy afresh and ends it, so its work does
 * not depend on earlier jobs. BuDDy cannot fail out of an operation, but it calls a hook when it collects nodes, grows
 * or meets an error: these check the budgets, and jump out. It allocates by itself, so an untouched block of the same
 * size stands for its tables in the budget of memory. */
#include "symbolic/diagrams.h"

#include "base/bits.h"

#include <bdd.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <time.h>

#define MOST_VARIABLES 2000000 /* BuDDy has 21 bits for one */
#define MOST_NODES (1 << 29)   /* it doubles their number in an int */
#define FIRST_NODES 4000
#define SMALL_TABLE (1 << 20) /* of nodes: below this, it grows unless nearly all are free */
#define FREE_PERCENT_SMALL 98
#define FREE_PERCENT_LARGE 60
#define NODES_PER_ENTRY 8 /* of each of its six caches, which have 24 bytes an entry */
#define NODE_BYTES (20 + 6 * 24 / NODES_PER_ENTRY)
#define VARIABLE_BYTES 28
#define STACK_BYTES ((size_t)8 << 20)
#define STACK_BYTES_PER_VARIABLE 2048
#define POLL_PERIOD 4096
#define WAIT_NANOSECONDS 20000000
#define NANOSECONDS 1000000000

/* BuDDy exports these, and declares them in a header that it does not install. */
extern int *bddrefstack;
int bdd_makenode(unsigned level, int low, int high);

struct memory {
    struct graph_call call;
    int result;
};

struct graph_diagrams {
    struct graph_context *context;
    struct graph_job *job;
    enum graph_status status;
    jmp_buf exit;

    void *ballast;
    GRAPH_VECTOR(void *) blocks;
    struct memory *memories;
    size_t memory_count; /* a power of two */
    uint32_t operations;
    uint64_t steps;
    uint64_t next_poll;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct graph_diagrams *present; /* for the hooks, which take no data */

void graph_diagrams_must(struct graph_diagrams *diagrams, enum graph_status status)
{
    if (status == GRAPH_OK)
        return;
    diagrams->status = status;
    longjmp(diagrams->exit, 1);
}

void *graph_diagrams_allocate(struct graph_diagrams *diagrams, size_t count, size_t size)
{
    graph_diagrams_must(diagrams, GRAPH_RESERVE(diagrams->context, diagrams->blocks, diagrams->blocks.count + 1));
    void *block = graph_allocate(diagrams->context, count, size);
    graph_diagrams_must(diagrams, block ? GRAPH_OK : GRAPH_OUT_OF_MEMORY);
    return diagrams->blocks.items[diagrams->blocks.count++] = block;
}

static void check_budgets(struct graph_diagrams *diagrams)
{
    struct graph_job *job = diagrams->job;
    bddStat statistics;
    bdd_stats(&statistics);
    uint64_t nodes = (uint64_t)bdd_getnodenum();
    job->most_nodes = nodes > job->most_nodes ? nodes : job->most_nodes;
    diagrams->next_poll = diagrams->steps + POLL_PERIOD;

    graph_diagrams_must(diagrams, graph_poll(diagrams->context, "decision diagrams, nodes", nodes));
    if ((job->budget && diagrams->steps + (uint64_t)statistics.produced > job->budget) ||
        (job->pause && job->pause(job->data)))
        longjmp(diagrams->exit, 1);
}

void graph_diagrams_work(struct graph_diagrams *diagrams, uint64_t work)
{
    diagrams->steps += work;
    if (diagrams->steps >= diagrams->next_poll)
        check_budgets(diagrams);
}

static void on_error(int code)
{
    enum graph_status status = code == BDD_MEMORY ? GRAPH_OUT_OF_MEMORY : GRAPH_TOO_LARGE;
    graph_diagrams_must(present, graph_fail(present->context, status, "decision diagrams: %s", bdd_errstring(code)));
}

static void on_collection(int before, bddGbcStat *statistics)
{
    (void)statistics;
    if (before)
        check_budgets(present);
    else
        memset(present->memories, 0, present->memory_count * sizeof *present->memories);
}

static void on_growth(int old_nodes, int nodes)
{
    (void)old_nodes;
    struct graph_context *context = present->context;
    if (nodes > MOST_NODES)
        on_error(BDD_NODENUM);

    graph_free(present->ballast);
    graph_free(present->memories);
    present->memories = NULL;
    present->memory_count = (size_t)1 << (graph_bit_width((uint64_t)nodes) - 1);
    present->ballast =
        graph_allocate(context, (size_t)nodes * NODE_BYTES + present->job->variables * VARIABLE_BYTES, 1);
    graph_diagrams_must(present, present->ballast ? GRAPH_NEW(context, present->memories, present->memory_count)
                                                  : GRAPH_OUT_OF_MEMORY);
    bdd_setminfreenodes(nodes < SMALL_TABLE ? FREE_PERCENT_SMALL : FREE_PERCENT_LARGE);
}

static void start(struct graph_diagrams *diagrams)
{
    int variables = (int)diagrams->job->variables + 1;
    int nodes = FIRST_NODES + 4 * variables;
    on_growth(0, nodes);
    bdd_error_hook(NULL);
    if (bdd_init(nodes, nodes / NODES_PER_ENTRY) < 0)
        on_error(BDD_MEMORY);

    bdd_error_hook(on_error);
    bdd_gbc_hook(on_collection);
    bdd_resize_hook(on_growth);
    bdd_setvarnum(variables);
    bdd_setmaxincrease(MOST_NODES);
    bdd_setcacheratio(NODES_PER_ENTRY);

    /* An operation may claim a place on this stack before it has the value, and a collection then reads the place. */
    memset(bddrefstack, 0, 2 * (size_t)variables * sizeof *bddrefstack);
}

static void *run_job(void *data)
{
    present = data;
    if (setjmp(present->exit) == 0) {
        start(present);
        present->job->run(present, present->job->data);
        present->job->finished = true;
    }

    if (bdd_isrunning())
        bdd_done();
    graph_free(present->ballast);
    graph_free(present->memories);
    for (size_t i = 0; i < present->blocks.count; i++)
        graph_free(present->blocks.items[i]);
    graph_free(present->blocks.items);
    present = NULL;
    return NULL;
}

static enum graph_status take_lock(struct graph_context *context)
{
    for (;;) {
        GRAPH_TRY(graph_poll(context, NULL, 0));
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + WAIT_NANOSECONDS) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + WAIT_NANOSECONDS) % NANOSECONDS;
        if (pthread_mutex_timedlock(&lock, &until) == 0)
            return GRAPH_OK;
    }
}

enum graph_status graph_diagrams_run(struct graph_context *context, struct graph_job *job)
{
    if (job->variables > MOST_VARIABLES)
        return graph_fail(context, GRAPH_TOO_LARGE, "decision diagrams hold states of at most %d bits",
                          MOST_VARIABLES / 2);
    GRAPH_TRY(take_lock(context));

    struct graph_diagrams diagrams = {.context = context, .job = job};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES + job->variables * STACK_BYTES_PER_VARIABLE);
    if (pthread_create(&thread, &attributes, run_job, &diagrams) == 0)
        pthread_join(thread, NULL);
    else
        diagrams.status = graph_fail(context, GRAPH_OUT_OF_MEMORY, "out of memory: the system refused a thread");
    pthread_attr_destroy(&attributes);
    pthread_mutex_unlock(&lock);
    return diagrams.status;
}

size_t graph_diagrams_bound(void)
{
    return (size_t)bdd_getallocnum();
}

int graph_hold(int diagram)
{
    return bdd_addref(diagram);
}

void graph_drop(int diagram)
{
    bdd_delref(diagram);
}

int graph_top_variable(int diagram)
{
    return diagram <= GRAPH_FULL ? GRAPH_NO_VARIABLE : bdd_var(diagram);
}

int graph_cofactor(int diagram, int variable, bool value)
{
    if (graph_top_variable(diagram) != variable)
        return diagram;
    return value ? bdd_high(diagram) : bdd_low(diagram);
}

int graph_branch(int variable, int low, int high)
{
    int node = graph_hold(bdd_makenode((unsigned)variable, low, high));
    graph_drop(low);
    graph_drop(high);
    return node;
}

int graph_both(int left, int right)
{
    return graph_hold(left == GRAPH_FULL ? right : right == GRAPH_FULL ? left : bdd_and(left, right));
}

int graph_either(int left, int right)
{
    return graph_hold(left == GRAPH_EMPTY ? right : right == GRAPH_EMPTY ? left : bdd_or(left, right));
}

/* BuDDy's own difference walks all of one operand where the other is constant or the same. */
int graph_without(int left, int right)
{
    if (left == GRAPH_EMPTY || right == GRAPH_FULL || left == right)
        return GRAPH_EMPTY;
    if (right == GRAPH_EMPTY)
        return graph_hold(left);

    int result;
    struct graph_call call = {UINT32_MAX, {left, right}};
    if (graph_recall(present, &call, &result))
        return result;

    int top =
        graph_top_variable(left) < graph_top_variable(right) ? graph_top_variable(left) : graph_top_variable(right);
    int low = graph_without(graph_cofactor(left, top, false), graph_cofactor(right, top, false));
    int high = graph_without(graph_cofactor(left, top, true), graph_cofactor(right, top, true));
    return graph_remember(present, &call, graph_branch(top, low, high));
}

uint32_t graph_new_operations(struct graph_diagrams *diagrams, size_t count)
{
    if (count >= UINT32_MAX - diagrams->operations)
        on_error(BDD_RANGE);
    diagrams->operations += (uint32_t)count;
    return diagrams->operations - (uint32_t)count + 1;
}

static struct memory *place_of(const struct graph_diagrams *diagrams, const struct graph_call *call)
{
    uint64_t words[2];
    memcpy(words, call->operands, sizeof words);
    return &diagrams->memories[graph_mix(words[0] + graph_mix(words[1]) * (2 * (uint64_t)call->operation + 1)) &
                               (diagrams->memory_count - 1)];
}

bool graph_recall(struct graph_diagrams *diagrams, const struct graph_call *call, int *result)
{
    graph_diagrams_work(diagrams, 1);
    const struct memory *memory = place_of(diagrams, call);
    if (memcmp(&memory->call, call, sizeof *call) != 0)
        return false;
    *result = graph_hold(memory->result);
    return true;
}

int graph_remember(struct graph_diagrams *diagrams, const struct graph_call *call, int result)
{
    *place_of(diagrams, call) = (struct memory){*call, result};
    return result;
}
