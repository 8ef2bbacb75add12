/* Progress on standard error: one line that is rewritten on a terminal, plain lines in a log. */
#ifndef WW_BENCH_SWEEP_PROGRESS_H
#define WW_BENCH_SWEEP_PROGRESS_H

#include "bench/plan/plan.h"

typedef struct {
    bool quiet;
    int rounds;
    size_t states;

    /* The rest starts zeroed. */
    uint64_t started_ns, second_round_ns;
    bool line_is_open;
} ww_progress;

/* Both count from 0. */
void ww_progress_show(ww_progress *progress, int round, size_t state, const ww_job *job);

/* The line that is rewritten. */
void ww_progress_status(ww_progress *progress, bool also_in_a_log, const char *format, ...)
    WW_PRINTF(3);

/* A line that stays, even when quiet. */
void ww_progress_say(ww_progress *progress, const char *format, ...) WW_PRINTF(2);

void ww_progress_end(ww_progress *progress);

#endif
