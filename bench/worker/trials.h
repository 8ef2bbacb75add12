/* From a requested policy to its parameters. */
#ifndef WW_BENCH_WORKER_TRIALS_H
#define WW_BENCH_WORKER_TRIALS_H

#include "bench/worker/state.h"

/* Adds one of a request's policies to a state that is set up. If a trial already has the same
 * parameters, the policy joins that one, so that they are measured once. */
int ww_trials_add(ww_state *state, const json_t *requested, ww_err *err);

#endif
