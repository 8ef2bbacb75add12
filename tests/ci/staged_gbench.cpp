// A real Google Benchmark program. Its times are manual, so that a test can rely on them.
#include <benchmark/benchmark.h>

#include "tests/ci/staged.h"

template <typename T>
static void copy(benchmark::State &state)
{
    for (auto _ : state)
        state.SetIterationTime(staged_seconds(state.range(0)));
}

// The name has characters that a filter must escape, and one count is the start of another.
BENCHMARK_TEMPLATE(copy, int (*)[2])
    ->ArgName("Count")
    ->DenseRange(1, 3)
    ->Arg(10)
    ->UseManualTime()
    ->Iterations(1);

BENCHMARK_MAIN();
