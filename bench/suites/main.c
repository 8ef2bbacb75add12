/* warpwatch-bench: the built-in benchmarks. Like anyone's, they know only the public headers. */
#include "suites.h"

int main(int argc, char **argv)
{
    const ww_benchmark benchmarks[] = {rle_encode_benchmark};

    return ww_bench_main(benchmarks, sizeof benchmarks / sizeof *benchmarks, argc, argv);
}
