/* The harness's side of the conversation with workers on one device. It starts a worker when it
 * needs one, and blames the right policies when that dies or hangs. */
#ifndef WW_BENCH_SWEEP_SESSION_H
#define WW_BENCH_SWEEP_SESSION_H

#include "bench/plan/targets.h"
#include "bench/sweep/progress.h"
#include "bench/sweep/tally.h"
#include "bench/sweep/worker_process.h"

typedef struct {
    const ww_arguments *args;
    const ww_plan *plan;
    const ww_targets *targets;
    char **argv;
    ww_worker_command worker;
} ww_sweep_settings;

typedef struct {
    const ww_sweep_settings *settings;
    const ww_target *target;
    ww_progress *progress;
    json_t *environment; /* unless NULL, it receives what benchmarks add to it */
    double hung_after_s; /* unless 0, a launch gets this long where --kill-after is longer */
    ww_worker worker;
    json_t *machine_code; /* unless NULL, its workers record kernels and time nothing */
} ww_session;

/* Measures one of a state's `rounds` rounds. A failed policy is recorded, and is no error here. */
int ww_session_measure(ww_session *session, ww_tally *tally, int rounds, ww_err *err);

/* Ends the worker, so that the next round is in a fresh one. */
void ww_session_rest(ww_session *session);

#endif
