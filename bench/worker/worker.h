/* The program as a worker process. */
#ifndef WW_BENCH_WORKER_WORKER_H
#define WW_BENCH_WORKER_WORKER_H

#include <warpwatch/bench.h>

/* Serves requests until the harness closes the channel, and then ends the process, so that what
 * follows ww_bench_main happens only once. `variable` is the value of WW_WORKER_VARIABLE. */
_Noreturn void ww_worker_main(const ww_benchmark *benchmarks, size_t count, const char *variable);

/* `index` is a GPU's, or WW_HOST_INDEX. */
ww_device *ww_worker_open_device(int index, ww_err *err);

#endif
