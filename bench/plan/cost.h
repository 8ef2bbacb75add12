/* How long a state is likely to take, from the command line and the benchmark's table alone. */
#ifndef WW_BENCH_PLAN_COST_H
#define WW_BENCH_PLAN_COST_H

#include "bench/plan/plan.h"

/* Microseconds on a data-centre GPU, under all its policies; at least 1. Fails if the benchmark's
 * `launch_ns` misuses its state. */
int ww_job_cost(const ww_job *job, int rounds, uint64_t *cost, ww_err *err);

#endif
