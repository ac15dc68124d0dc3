#include "signals.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define GRACE_SECONDS 1
#define LONGEST_SECONDS 1e9
#define MICROSECONDS 1e6
#define WAKE_MICROSECONDS 50000
#define PATIENCE_SECONDS 2
#define LAST_WORDS_SIZE 1024

/* A signal handler reaches nothing but globals. */
static struct graph_context *_Atomic interruptible;
static volatile sig_atomic_t caught_signal;
static char last_words[LAST_WORDS_SIZE];

static void interrupt(int number)
{
    struct graph_context *context = interruptible;
    if (!caught_signal)
        alarm(GRACE_SECONDS);
    caught_signal = number;
    if (context)
        graph_cancel(context);
}

static void wake(int number)
{
    (void)number;
    signals_finish();
}

void signals_start(void)
{
    signal(SIGXFSZ, SIG_IGN); /* a file that grows too large is a failed write like any other */
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake}, NULL);
}

static void catch_interrupts(struct graph_context *context, int flags)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = flags};
    interruptible = context;

    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction old;
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

void signals_catch_interrupts(struct graph_context *context)
{
    catch_interrupts(context, (int)SA_RESETHAND);
}

void signals_catch_all_interrupts(struct graph_context *context)
{
    catch_interrupts(context, SA_RESTART);
}

void signals_extend_grace(unsigned seconds)
{
    if (caught_signal)
        alarm(seconds);
}

static void cancel(int number)
{
    (void)number;
    struct graph_context *context = interruptible;
    if (context)
        graph_cancel(context);
}

void signals_survive_interrupts(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = cancel}, NULL);
}

bool signals_are_ending(void)
{
    return caught_signal != 0;
}

void signals_forget_context(void)
{
    interruptible = NULL;
}

void signals_wake_after(double seconds)
{
    double whole = 0;
    double fraction = modf(fmin(seconds, LONGEST_SECONDS), &whole);
    struct itimerval timer = {.it_interval = {.tv_usec = WAKE_MICROSECONDS},
                              .it_value = {(time_t)whole, (suseconds_t)(fraction * MICROSECONDS)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void give_up(int number)
{
    (void)number;
    (void)!write(STDERR_FILENO, last_words, strlen(last_words));
    _exit(2);
}

void signals_give_up_after(double seconds, const char *message)
{
    static timer_t timer;
    static bool is_set;
    if (is_set)
        timer_delete(timer);
    is_set = seconds > 0 &&
             timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM},
                          &timer) == 0;
    if (!is_set)
        return;

    (void)snprintf(last_words, sizeof last_words, "%s\n", message);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    time_t whole = (time_t)fmin(seconds, LONGEST_SECONDS) + PATIENCE_SECONDS;
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = whole}, NULL);
}

void signals_finish(void)
{
    if (caught_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
}
