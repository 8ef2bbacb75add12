/* Threads that all run the same function at once, as a cooperative launch does. */
#ifndef WW_KERNELS_RUNTIME_DEVICE_THREAD_POOL_H
#define WW_KERNELS_RUNTIME_DEVICE_THREAD_POOL_H

#include "core/base/process.h"

typedef struct ww_pool ww_pool;
typedef void (*ww_pool_job)(void *context, int thread, int threads);

/* The caller counts as one of the threads. */
ww_pool *ww_pool_start(int threads, ww_err *err);

/* Runs the job on the first `threads` of them, and returns when all have finished. */
void ww_pool_run(ww_pool *pool, int threads, ww_pool_job job, void *context);

/* Accepts NULL. */
void ww_pool_stop(ww_pool *pool);

#endif
