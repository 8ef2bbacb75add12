/* Timing launches. */
#ifndef WW_BENCH_WORKER_SAMPLER_H
#define WW_BENCH_WORKER_SAMPLER_H

#include "bench/worker/state.h"

enum {
    WW_SAMPLES_PER_BURST = 8
};

/* Times nothing, so that what the timer allocates and compiles is not charged to a policy. */
int ww_warm_up_timer(ww_state *state, ww_err *err);

/* Takes a burst of a few samples, so that the policies can be interleaved. Sets the trial's
 * stop_reason once it has enough. */
int ww_sample_burst(ww_state *state, ww_trial *trial, ww_err *err);

/* Launches once, and sets the trial's kernels to those that a sample would time. The recorder is
 * open. */
int ww_record_launch(ww_state *state, ww_trial *trial, ww_err *err);

#endif
