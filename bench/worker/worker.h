/* The program as a worker process. */
#ifndef WW_BENCH_WORKER_WORKER_H
#define WW_BENCH_WORKER_WORKER_H

#include <warpwatch/bench.h>

/* Whether this process is a worker. The first call takes up that role. */
bool ww_worker_begin(void);

/* Serves requests until the harness closes the channel. After a fault it ends the process. */
void ww_worker_serve(const ww_benchmark *benchmarks, size_t count);

/* `index` is a GPU's, or WW_HOST_INDEX. */
ww_device *ww_worker_open_device(int index, ww_err *err);

#endif
