/* A state's buffers: their guards, poison and expected contents. */
#ifndef WW_BENCH_WORKER_BUFFERS_H
#define WW_BENCH_WORKER_BUFFERS_H

#include "bench/worker/state.h"

/* Fills the outputs that the trial can see. */
int ww_buffers_poison(ww_state *state, const ww_trial *trial, unsigned char poison, ww_err *err);

/* Sets `wrong` if a guard was hit or an output is not as expected, and says how in `err`. */
int ww_buffers_verify(ww_state *state, const ww_trial *trial, unsigned char poison, bool *wrong,
                      ww_err *err);

void ww_buffers_free(ww_state *state);

#endif
