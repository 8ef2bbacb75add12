/* What the files of the CUDA device share. */
#ifndef WW_KERNELS_RUNTIME_CUDA_CUDA_DEVICE_H
#define WW_KERNELS_RUNTIME_CUDA_CUDA_DEVICE_H

#include "core/cuda/cuda_driver.h"
#include "kernels/runtime/cuda/utility.h"
#include "kernels/runtime/device/device.h"

/* Set up on the first sample, so that a program that only runs algorithms does not pay for it. */
typedef struct {
    void *start, *stop;
    void *flush; /* as large as the L2 */
    volatile ww_gate *gate;
} ww_cuda_timer;

typedef struct {
    ww_device device;
    int handle;
    void *context;
    void *own_stream;
    void *card; /* NVML's handle */
    unsigned max_sm_mhz;
    ww_u64 *first_difference;
    ww_cuda_timer timer;
} ww_cuda_device;

/* Makes the device's context current on this thread. */
int ww_cuda_enter(ww_device *device, ww_err *err);

/* Queues a kernel of utility.cu. */
int ww_cuda_launch_utility(ww_device *device, const char *entry, unsigned threads, unsigned blocks,
                           const void *params, ww_err *err);

/* Operations of ww_device_ops. */
int ww_cuda_load(ww_device *device, ww_kernel *kernel, ww_err *err);
void ww_cuda_unload(ww_device *device, ww_kernel *kernel);
int ww_cuda_occupancy(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                      int *blocks_per_sm, ww_err *err);
int ww_cuda_launch(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                   ww_err *err);
int ww_cuda_start_timer(ww_device *device, ww_timer_mode mode, ww_err *err);
int ww_cuda_stop_timer(ww_device *device, ww_err *err);
int ww_cuda_read_timer(ww_device *device, double *ns, ww_err *err);

void ww_cuda_timer_free(ww_cuda_timer *timer);

#endif
