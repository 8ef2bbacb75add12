/* Kernels compiled at run time from CUDA source, for the GPU at hand, and cached on disk. */
#ifndef WARPWATCH_KERNEL_H
#define WARPWATCH_KERNEL_H

#include <warpwatch/device.h>

WW_BEGIN_API

typedef struct ww_kernel ww_kernel;

/* A dimension of 0 counts as 1. */
typedef struct {
    unsigned x, y, z;
} ww_dim;

typedef struct {
    ww_dim grid, block;
    void **args;         /* the address of each of the kernel's arguments */
    size_t shared_bytes; /* dynamic shared memory */
    bool cooperative;    /* all blocks must be resident at once */
    /* Along x, up to 8, from compute capability 9.0 on; 0 for no clusters. */
    unsigned cluster_blocks;
} ww_launch;

/* `entry` is an extern "C" kernel in `source`, which is C++17 and may include the toolkit's
 * headers and <warpwatch/cooperative.cuh>. Equal calls give the same kernel, which lives as long as
 * the device. */
const ww_kernel *ww_device_kernel(ww_device *device, const char *source, const char *entry,
                                  ww_err *err);

/* Queues the kernel on the device's stream. Fails as WW_ERR_UNSUPPORTED, with the numbers, when a
 * block is too large for the GPU. */
int ww_device_launch(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                     ww_err *err);

WW_END_API
#endif
