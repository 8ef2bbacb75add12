/* --only: the states that a report of `warpwatch check --json` lists. */
#ifndef WW_BENCH_PLAN_ONLY_H
#define WW_BENCH_PLAN_ONLY_H

#include "bench/plan/targets.h"

/* An object with an array "changes"; NULL on failure. */
json_t *ww_only_read(const char *path, ww_err *err);

/* The values of a change on the benchmark's own axes, for the caller to release. NULL unless it is
 * of this benchmark, has the labels, and has values that -a could give and that `allowed` holds,
 * which has a list for each axis. An empty one allows any. */
json_t *ww_only_axes(const json_t *change, const ww_benchmark *benchmark, const ww_strings *allowed,
                     const json_t *labels);

bool ww_only_is_hot(const json_t *change, const ww_benchmark *benchmark);

/* Gives a device that plan->only judged just its own changes, and any other device all of them. If
 * that leaves nothing it says so. */
void ww_only_assign(const ww_targets *targets, ww_plan *plan);

#endif
