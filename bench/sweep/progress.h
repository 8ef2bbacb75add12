/* Progress on standard error: one line that is rewritten on a terminal, plain lines in a log. */
#ifndef WW_BENCH_SWEEP_PROGRESS_H
#define WW_BENCH_SWEEP_PROGRESS_H

#include "bench/plan/plan.h"

typedef struct {
    bool quiet;
    int rounds;
    size_t states;

    /* The rest starts zeroed. */
    double started_s, second_round_s;
    bool line_is_open;
    bool is_after_part_of_a_line; /* that was passed on */
} ww_progress;

/* Both count from 0. */
void ww_progress_show(ww_progress *progress, int round, size_t state, const ww_job *job);

/* The line that is rewritten. */
void ww_progress_status(ww_progress *progress, bool also_in_a_log, const char *format, ...)
    WW_PRINTF(3);

/* Prints a permanent line, even under --quiet. */
void ww_progress_say(ww_progress *progress, const char *format, ...) WW_PRINTF(2);

/* Whether a progress line is on the terminal, which must be cleared before other output. */
bool ww_progress_rewrites(const ww_progress *progress);

/* Prints a worker's output as it is, in the place of that line. */
void ww_progress_pass_on(ww_progress *progress, const char *text, size_t size);

void ww_progress_end(ww_progress *progress);

#endif
