/* The list of built-in benchmarks. */
#ifndef WW_BENCH_SUITES_SUITES_H
#define WW_BENCH_SUITES_SUITES_H

#include <warpwatch/bench.h>

extern const ww_benchmark rle_encode_benchmark;

#endif
