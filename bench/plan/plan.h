/* What is to be measured on each device: the command line applied to the benchmarks. */
#ifndef WW_BENCH_PLAN_PLAN_H
#define WW_BENCH_PLAN_PLAN_H

#include "bench/plan/arguments.h"
#include "bench/plan/policy_specs.h"
#include "core/run/run.h"

enum {
    WW_MAX_STATES = 100000
};

/* One state, and how to measure it. */
typedef struct {
    const ww_benchmark *benchmark;
    json_t *axes; /* as recorded: the benchmark's own, then the cache mode and the labels */
    bool hot;
    ww_method method;
    ww_policy_specs policies;
    json_t *devices; /* unless NULL, the set of the names of the only devices that measure it */
} ww_job;

typedef struct {
    const ww_benchmark *benchmarks; /* all that the program declares */
    size_t benchmark_count;
    struct {
        ww_job *at;
        size_t count;
    } jobs;
    json_t *labels; /* the axes that --label adds */
    json_t *only;   /* the report that --only names, if any */
    ww_tunings *tunings;
    ww_shard shard; /* as its runs record it */
} ww_plan;

/* Completes a plan that has only its benchmarks. The caller frees it either way. */
int ww_plan_make(const ww_arguments *args, ww_plan *plan, ww_err *err);
void ww_plan_free(ww_plan *plan);

/* Drops the jobs whose element of `wanted` is false. */
void ww_plan_keep(ww_plan *plan, const bool *wanted);

/* Appends "rle_encode T=I32 Elements=2^24". */
void ww_job_show(const ww_job *job, ww_buf *out);
void ww_job_free(ww_job *job);

#endif
