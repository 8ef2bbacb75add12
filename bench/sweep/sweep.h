/* Measuring a plan on one device. */
#ifndef WW_BENCH_SWEEP_SWEEP_H
#define WW_BENCH_SWEEP_SWEEP_H

#include "bench/sweep/session.h"
#include "core/run/run.h"

/* Takes every state through the first round, then through the second and so on, each round in a
 * fresh worker. Adds the results and the environment to `run`: all that were measured, also when it
 * is interrupted or fails. */
int ww_sweep(const ww_sweep_settings *settings, const ww_target *target, ww_run *run, ww_err *err);

/* Launches each policy once, in this process. Sets `failed` if one does not get that far. */
int ww_profile(const ww_sweep_settings *settings, const ww_target *target, bool *failed,
               ww_err *err);

#endif
