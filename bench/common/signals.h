/* The signals that would end a measurement early. */
#ifndef WW_BENCH_COMMON_SIGNALS_H
#define WW_BENCH_COMMON_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Slurm, LSF and Grid Engine send the user signals or SIGXCPU shortly before a time limit. SIGPIPE
 * and SIGXFSZ report a write that failed. */
#define WW_ENDING_SIGNALS                                                                          \
    {                                                                                              \
        SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGPIPE, SIGXFSZ                       \
    }

/* Whether the harness handles one of those signals. It leaves SIGHUP alone under nohup, and SIGUSR1
 * to a program that has its own use for it. */
static inline bool ww_takes_signal(int number)
{
    struct sigaction present;

    sigaction(number, NULL, &present);
    return number == SIGINT || number == SIGTERM || present.sa_handler == SIG_DFL;
}

#endif
