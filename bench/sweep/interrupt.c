#include "bench/sweep/interrupt.h"

#include <pthread.h>

#include "bench/common/signals.h"
#include "core/base/alloc.h"

static const int signals[] = WW_ENDING_SIGNALS;
static struct sigaction old_actions[WW_COUNT(signals)];
static sigset_t old_mask;
static volatile sig_atomic_t arrived;

/* A failed write of the progress, as when `tee` has exited after Ctrl-C, is no reason to stop. */
static void note(int number)
{
    if (number != SIGPIPE && number != SIGXFSZ)
        arrived = number;
}

void ww_interrupts_hold(void)
{
    sigset_t held;

    arrived = 0;
    sigemptyset(&held);
    for (size_t i = 0; i < WW_COUNT(signals); i++) {
        sigaction(signals[i], NULL, &old_actions[i]);
        if (!ww_takes_signal(signals[i]))
            continue;
        sigaction(signals[i], &(struct sigaction){.sa_handler = note}, NULL);
        sigaddset(&held, signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &old_mask);
}

void ww_interrupts_restore(void)
{
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    for (size_t i = 0; i < WW_COUNT(signals); i++)
        sigaction(signals[i], &old_actions[i], NULL);
}

const sigset_t *ww_interrupts_let_through(void)
{
    return &old_mask;
}

int ww_interrupted(void)
{
    sigset_t now;

    /* A wait that finds a message at once never unblocks the signals, so they are unblocked
     * here. */
    pthread_sigmask(SIG_SETMASK, &old_mask, &now);
    pthread_sigmask(SIG_SETMASK, &now, NULL);
    return arrived;
}
