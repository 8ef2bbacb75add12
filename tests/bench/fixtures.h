#ifndef WW_TESTS_BENCH_FIXTURES_H
#define WW_TESTS_BENCH_FIXTURES_H

#include <warpwatch/bench.h>

extern const ww_benchmark gpu_faults, gpu_spin, gpu_waits, gpu_waits_unmarked, tunable;

#endif
