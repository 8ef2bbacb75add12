/* Which part of a suite this job measures, when several jobs share the work. */
#ifndef WW_CORE_RUN_SHARD_H
#define WW_CORE_RUN_SHARD_H

#include "core/run/run.h"

/* Sets the index and count of the zeroed `shard` from the value of --shard, which is "I/N" or
 * "none". For NULL they follow from the task's place in a Slurm array, and stay 0 outside one. */
int ww_shard_choose(const char *option, ww_shard *shard, ww_err *err);

#endif
