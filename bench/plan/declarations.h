/* Finds the mistakes in a program's tables before anything is measured. */
#ifndef WW_BENCH_PLAN_DECLARATIONS_H
#define WW_BENCH_PLAN_DECLARATIONS_H

#include <warpwatch/bench.h>

int ww_check_declarations(const ww_benchmark *benchmarks, size_t count, ww_err *err);

#endif
