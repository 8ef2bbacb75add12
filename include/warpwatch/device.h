/* A place to run algorithms: one GPU, or the host's CPUs.
 *
 * A device serves one thread at a time. On a GPU, work is queued in order on the device's stream,
 * in the primary context, so pointers and streams of the CUDA runtime API can be passed freely. A
 * call leaves that context current on its thread, as cudaSetDevice does. On the host, device memory
 * is ordinary memory and work is done when its call returns. */
#ifndef WARPWATCH_DEVICE_H
#define WARPWATCH_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include <warpwatch/error.h>

WW_BEGIN_API

typedef struct ww_device ww_device;

/* Text is empty, and a number 0, where it does not apply or is unknown. */
typedef struct {
    bool is_gpu;
    char name[256]; /* the model */
    char uuid[48];  /* the card */
    char driver[80];
    char toolkit[24];       /* the version of NVRTC, which compiles the kernels */
    int compute_capability; /* 90 for 9.0 */
    int processors;         /* multiprocessors, or host threads */
    size_t cache_bytes;     /* the last-level cache */
    size_t shared_bytes;    /* the most shared memory that one block can have */
} ww_device_info;

/* The number of usable GPUs. When that is 0, `why_none` says why. */
int ww_gpu_count(ww_err *why_none);

/* `index` counts as CUDA does. */
ww_device *ww_device_open_gpu(int index, ww_err *err);

/* Describes a GPU without opening it, which would create a context. */
int ww_gpu_describe(int index, ww_device_info *info, ww_err *err);

/* With 0 threads, one for each CPU that this process may use. */
ww_device *ww_device_open_host(int threads, ww_err *err);

/* Accepts NULL. Free the device's memory first. */
void ww_device_close(ww_device *device);

const ww_device_info *ww_device_describe(const ww_device *device);

/* A CUstream or cudaStream_t. It starts as NULL, the default stream; the caller keeps owning it. */
void ww_device_set_stream(ww_device *device, void *stream);
void *ww_device_stream(const ww_device *device);

/* Aligned to 256 bytes. Fails as WW_ERR_UNSUPPORTED when too little is free. */
void *ww_device_alloc(ww_device *device, size_t bytes, ww_err *err);
void ww_device_free(ww_device *device, void *memory);

/* These wait for the queued work, and report its faults. */
int ww_device_upload(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err);
int ww_device_download(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err);

/* Queued like any other work. */
int ww_device_fill(ww_device *device, void *memory, unsigned char value, size_t bytes, ww_err *err);

/* Waits for the work on all the device's streams, and reports its faults. */
int ww_device_synchronize(ww_device *device, ww_err *err);

/* The CCCL release of the optional CUB module, such as "3.2.0"; NULL without the module. */
const char *ww_cub_version(void);

WW_END_API
#endif
