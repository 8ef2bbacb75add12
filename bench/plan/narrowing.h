/* Without -b, the harness runs the benchmarks that have the axes and policies which the options
 * name. A command therefore keeps working when a program gains a benchmark with other axes. */
#ifndef WW_BENCH_PLAN_NARROWING_H
#define WW_BENCH_PLAN_NARROWING_H

#include <warpwatch/bench.h>

#include "bench/plan/arguments.h"

/* Whether it has every axis and policy that the scope names. */
bool ww_scope_suits(const ww_scope *scope, const ww_benchmark *benchmark);

/* Fails if the scope suits none of them, with the nearest name among them all. */
int ww_scope_check(const ww_scope *scope, const ww_benchmark *benchmarks, size_t count,
                   ww_err *err);

#endif
