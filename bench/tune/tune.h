/* --tune: searches for better policies, and writes them as tunings (docs/policies.md). */
#ifndef WW_BENCH_TUNE_TUNE_H
#define WW_BENCH_TUNE_TUNE_H

#include "bench/sweep/session.h"

/* Sets `failed` if `default` itself fails in a state. When it is interrupted, it writes no tunings
 * and leaves what the same command needs to go on. */
int ww_tune(const ww_sweep_settings *settings, bool *failed, ww_err *err);

#endif
