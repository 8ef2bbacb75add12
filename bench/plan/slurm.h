/* What a Slurm job array says about its task. */
#ifndef WW_BENCH_PLAN_SLURM_H
#define WW_BENCH_PLAN_SLURM_H

#include "core/run.h"

/* Sets the task's place among at most `most`, and leaves `shard` alone outside an array. Fails for
 * an array whose numbers are not evenly spaced, since a task cannot tell its place in that. */
int ww_slurm_shard(int most, ww_shard *shard, ww_err *err);

#endif
