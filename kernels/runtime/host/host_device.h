/* The host's CPUs as a device. */
#ifndef WW_KERNELS_RUNTIME_HOST_HOST_DEVICE_H
#define WW_KERNELS_RUNTIME_HOST_HOST_DEVICE_H

#include "kernels/runtime/device/device.h"
#include "kernels/runtime/device/thread_pool.h"

/* Runs the job on all of a host device's threads, or on `most` if that is fewer. */
void ww_host_run(ww_device *device, uint64_t most, ww_pool_job job, void *context);

/* Memory for free(), aligned as a device's is. It fails as WW_ERR_UNSUPPORTED past what is
 * available, where Linux would promise it and kill the process later. */
void *ww_host_alloc(size_t bytes, ww_err *err);

/* A monotonic clock. */
uint64_t ww_host_clock_ns(void);
double ww_host_clock_s(void);

#endif
