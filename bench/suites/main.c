/* warpwatch-bench: the built-in benchmarks. Like anyone's, they know only the public headers. */
#include "suites.h"

int main(int argc, char **argv)
{
#define ROW(name) name##_benchmark,
    const ww_benchmark benchmarks[] = {EACH_BENCHMARK(ROW)};

    return ww_bench_main(benchmarks, sizeof benchmarks / sizeof *benchmarks, argc, argv);
}
