/* The kernels of an outside program, as the injection library (server/drive/inject) records them
 * while the program runs each state once between cuProfilerStart and cuProfilerStop. */
#ifndef WW_SERVER_DRIVE_PROGRAM_PROFILE_H
#define WW_SERVER_DRIVE_PROGRAM_PROFILE_H

#include "server/drive/program/execution.h"

/* As ww_execute, for a kind that has `profile`. The results have kernels, and no times. An
 * error says why there are none. */
int ww_execute_profile(const ww_execution *execution, ww_runs *runs, ww_err *err);

/* Gives timed runs the kernels of the same states in `profiled`, and what that tells of their card,
 * driver and compilers. */
void ww_attach_kernels(const ww_runs *profiled, ww_run *run);

#endif
