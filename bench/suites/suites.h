/* The list of built-in benchmarks, in the order in which they run. A suite defines NAME_benchmark.
 */
#ifndef WW_BENCH_SUITES_SUITES_H
#define WW_BENCH_SUITES_SUITES_H

#include <warpwatch/bench.h>

/* clang-format off */
#define EACH_BENCHMARK(X) \
    X(rle_encode) \
    X(three_way_partition) \
    X(scan) \
    X(select) \
    X(reduce_by_key) \
    X(scan_by_key) \
    X(non_trivial_runs) \
    X(batched_copy) \
    X(batched_copy_large) \
    X(batched_copy_sparse) \
    X(coop_reduce) \
    X(coop_any_of) \
    X(coop_scan) \
    X(coop_sort) \
    /* the end */
/* clang-format on */

#define DECLARE_BENCHMARK(name) extern const ww_benchmark name##_benchmark;
EACH_BENCHMARK(DECLARE_BENCHMARK)

#endif
