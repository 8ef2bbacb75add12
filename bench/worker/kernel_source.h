/* The source that ww_state_kernel compiles. */
#ifndef WW_BENCH_WORKER_KERNEL_SOURCE_H
#define WW_BENCH_WORKER_KERNEL_SOURCE_H

#include "bench/worker/state.h"

/* Appends the state's declarations, and then the source. */
void ww_state_source(const ww_state *state, const char *source, ww_buf *out);

#endif
