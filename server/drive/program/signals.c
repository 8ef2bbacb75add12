#include "server/drive/program/signals.h"

#include "core/base/alloc.h"

/* Schedulers send the last three before a time limit. */
static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGUSR1, SIGUSR2, SIGXCPU};

static sigset_t held, usual_mask;
static int depth;

void ww_signals_hold(void)
{
    if (depth++)
        return;
    sigemptyset(&held);
    for (size_t i = 0; i < WW_COUNT(endings); i++) {
        struct sigaction action;

        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&held, endings[i]);
    }
    signal(SIGCHLD, SIG_DFL); /* a child of a process that ignores it leaves no status */
    sigaddset(&held, SIGCHLD);
    sigprocmask(SIG_BLOCK, &held, &usual_mask);
}

void ww_signals_release(void)
{
    if (!--depth)
        sigprocmask(SIG_SETMASK, &usual_mask, NULL);
}

bool ww_was_interrupted(void)
{
    sigset_t pending;

    sigpending(&pending);
    sigandset(&pending, &pending, &held);
    sigdelset(&pending, SIGCHLD);
    return !sigisemptyset(&pending);
}

void ww_signals_wait(void)
{
    int arrived = sigtimedwait(&held, NULL, &(struct timespec){1});

    if (arrived > 0 && arrived != SIGCHLD)
        raise(arrived); /* it stays pending until the release */
}

const sigset_t *ww_signals_usual_mask(void)
{
    return &usual_mask;
}
