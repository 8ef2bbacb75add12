/* A state's buffers: their guards, poison and expected contents. */
#ifndef WW_BENCH_WORKER_BUFFERS_H
#define WW_BENCH_WORKER_BUFFERS_H

#include "bench/worker/state.h"

/* Copies the shared inputs, so that a policy that changes one is blamed, and not the next. */
int ww_buffers_remember_inputs(ww_state *state, ww_err *err);

/* Fills the outputs that the trial can see. */
int ww_buffers_poison(ww_state *state, const ww_trial *trial, unsigned char poison, ww_err *err);

/* Sets `wrong` if a guard was hit or a buffer is not as expected, and says how in `err`. Without a
 * `poison` it looks at the guards alone. */
int ww_buffers_verify(ww_state *state, const ww_trial *trial, const unsigned char *poison,
                      bool *wrong, ww_err *err);

/* All of them, or only those that belong to a policy. */
void ww_buffers_free(ww_state *state, bool only_owned);

#endif
