/* --shard: one of several parts of a plan, which take about equally long. */
#ifndef WW_BENCH_PLAN_SHARD_H
#define WW_BENCH_PLAN_SHARD_H

#include "bench/plan/plan.h"

/* Drops the jobs of other shards, if --shard or a Slurm array asks for one, and fills plan->shard
 * where the plan was a whole suite. */
int ww_keep_shard(const ww_arguments *args, ww_plan *plan, ww_err *err);

#endif
