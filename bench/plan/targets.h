/* The devices that a run is to use. */
#ifndef WW_BENCH_PLAN_TARGETS_H
#define WW_BENCH_PLAN_TARGETS_H

#include "bench/plan/plan.h"

typedef struct {
    int index; /* a GPU's, or WW_HOST_INDEX */
    ww_device_info info;
    bool is_implied; /* the host beside GPUs, only for the benchmarks that cannot run on them */
    bool is_idle;    /* no state runs on it, whichever shard that falls to */
} ww_target;

typedef struct {
    ww_target *at;
    size_t count;
} ww_targets;

/* From the values of -d. Without any it takes every GPU or else the host, and says so. */
int ww_targets_choose(const ww_strings *texts, const ww_plan *plan, ww_targets *targets,
                      ww_err *err);

/* Adds those that one value of -d names. */
int ww_targets_add(ww_targets *targets, const char *text, ww_err *err);

/* Whether the job gets a result there. One that can run on no target gets one on each: skipped. */
bool ww_target_takes(const ww_targets *targets, const ww_target *target, const ww_job *job);

#endif
