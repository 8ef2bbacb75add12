/* A GPU, through the driver API. */
#include "kernels/runtime/cuda/cuda_device.h"

#include <stdio.h>

#include "core/base/alloc.h"
#include "kernels/runtime/cuda/nvml.h"
#include "kernels/runtime/cuda/nvrtc.h"

int ww_cuda_enter(ww_device *device, ww_err *err)
{
    return WW_CU(err, cuCtxSetCurrent, ((ww_cuda_device *)device)->context);
}

static void *allocate(ww_device *device, size_t bytes, ww_err *err)
{
    void *memory = NULL;
    size_t available = 0, total = 0;

    if (!ww_cuda_enter(device, err) && !WW_CU(err, cuMemAlloc, &memory, bytes))
        return memory;
    if (err->kind == WW_ERR_UNSUPPORTED && !ww_cu.cuMemGetInfo(&available, &total))
        ww_err_set(err, WW_ERR_UNSUPPORTED,
                   "cannot allocate %zu MiB: the GPU has %zu of %zu MiB free", bytes >> 20,
                   available >> 20, total >> 20);
    return NULL;
}

static void release(ww_device *device, void *memory)
{
    ww_err ignored;

    if (!ww_cuda_enter(device, &ignored))
        ww_cu.cuMemFree(memory);
}

static int transfer(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err)
{
    if (ww_cuda_enter(device, err) ||
        (bytes && WW_CU(err, cuMemcpyAsync, to, from, bytes, device->stream)))
        return -1;
    return WW_CU(err, cuStreamSynchronize, device->stream);
}

static int fill(ww_device *device, void *memory, unsigned char value, size_t bytes, ww_err *err)
{
    if (ww_cuda_enter(device, err))
        return -1;
    return WW_CU(err, cuMemsetD8Async, memory, value, bytes, device->stream);
}

static int synchronize(ww_device *device, ww_err *err)
{
    return ww_cuda_enter(device, err) ? -1
                                      : ww_cuda_check(ww_cu.cuCtxSynchronize(), "the work", err);
}

static void retire_stream(ww_cuda_device *gpu)
{
    if (gpu->own_stream && !gpu->device.keeps_streams)
        ww_cu.cuStreamDestroy(gpu->own_stream);
}

/* A blocking stream, so that work which a library puts on the default stream is timed as well. */
static int renew_stream(ww_device *device, ww_err *err)
{
    ww_cuda_device *gpu = (ww_cuda_device *)device;
    void *fresh = NULL;

    if (synchronize(device, err) || WW_CU(err, cuStreamCreate, &fresh, 0))
        return -1;
    retire_stream(gpu);
    device->stream = gpu->own_stream = fresh;
    return 0;
}

static ww_clock_reading read_clock(ww_device *device)
{
    ww_cuda_device *gpu = (ww_cuda_device *)device;

    if (!gpu->card)
        gpu->card = ww_nvml_card(device->info.uuid);
    return ww_nvml_clock(gpu->card, &gpu->max_sm_mhz);
}

static int copy(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err)
{
    unsigned blocks = bytes / (WW_UTILITY_THREADS * WW_COPY_THREAD_BYTES) + 1;

    return ww_cuda_launch_utility(device, "copy", WW_UTILITY_THREADS, blocks,
                                  &(ww_copy_params){to, from, bytes}, err);
}

static int compare(ww_device *device, const ww_comparison *what, size_t *offset, ww_err *err)
{
    ww_cuda_device *gpu = (ww_cuda_device *)device;
    unsigned blocks = WW_MIN(what->bytes / WW_UTILITY_THREADS + 1, 8UL * device->info.processors);

    if (!gpu->first_difference && !(gpu->first_difference = allocate(device, sizeof *offset, err)))
        return -1;
    ww_compare_params params = {what->actual, what->expected, what->bytes, gpu->first_difference,
                                what->value};
    if (transfer(device, gpu->first_difference, &what->bytes, sizeof *offset, err) ||
        ww_cuda_launch_utility(device, "compare", WW_UTILITY_THREADS, blocks, &params, err))
        return -1;
    return transfer(device, offset, gpu->first_difference, sizeof *offset, err);
}

static void close_gpu(ww_device *device)
{
    ww_cuda_device *gpu = (ww_cuda_device *)device;
    ww_err ignored;

    if (!gpu->context || ww_cuda_enter(device, &ignored))
        return;
    ww_cuda_timer_free(&gpu->timer);
    ww_device_free(device, gpu->first_difference);
    retire_stream(gpu);
    ww_cu.cuDevicePrimaryCtxRelease(gpu->handle);
}

static const ww_device_ops ops = {
    .close = close_gpu,
    .alloc = allocate,
    .free = release,
    .transfer = transfer,
    .fill = fill,
    .copy = copy,
    .compare = compare,
    .start_timer = ww_cuda_start_timer,
    .stop_timer = ww_cuda_stop_timer,
    .read_timer = ww_cuda_read_timer,
    .synchronize = synchronize,
    .renew_stream = renew_stream,
    .read_clock = read_clock,
    .load = ww_cuda_load,
    .unload = ww_cuda_unload,
    .occupancy = ww_cuda_occupancy,
    .launch = ww_cuda_launch,
};

static int describe(int handle, ww_device_info *info, ww_err *err)
{
    int major, minor, cache_bytes, shared_bytes;
    unsigned char uuid[16];

    *info = (ww_device_info){0};
    if (WW_CU(err, cuDeviceGetName, info->name, sizeof info->name, handle) ||
        WW_CU(err, cuDeviceGetUuid, uuid, handle) ||
        WW_CU(err, cuDeviceGetAttribute, &major, WW_CU_DEVICE_MAJOR, handle) ||
        WW_CU(err, cuDeviceGetAttribute, &minor, WW_CU_DEVICE_MINOR, handle) ||
        WW_CU(err, cuDeviceGetAttribute, &info->processors, WW_CU_DEVICE_SM_COUNT, handle) ||
        WW_CU(err, cuDeviceGetAttribute, &cache_bytes, WW_CU_DEVICE_L2_BYTES, handle) ||
        WW_CU(err, cuDeviceGetAttribute, &shared_bytes, WW_CU_DEVICE_SHARED_BYTES_OPT_IN, handle))
        return -1;
    info->is_gpu = true;
    info->compute_capability = 10 * major + minor;
    info->cache_bytes = (size_t)cache_bytes;
    info->shared_bytes = (size_t)shared_bytes;
    ww_cuda_print_uuid(uuid, info->uuid);
    snprintf(info->toolkit, sizeof info->toolkit, "%s", ww_nvrtc_version(err));
    ww_nvml_driver_version(info->driver, sizeof info->driver);
    return 0;
}

int ww_gpu_count(ww_err *why_none)
{
    int count = 0;

    if (ww_cuda_init(why_none) || !ww_nvrtc_version(why_none) ||
        WW_CU(why_none, cuDeviceGetCount, &count))
        return 0;
    if (!count)
        ww_err_set(why_none, WW_ERR_UNSUPPORTED, "the NVIDIA driver finds no GPU");
    return count;
}

static int find_gpu(int index, int *handle, ww_device_info *info, ww_err *err)
{
    int count = ww_gpu_count(err);

    if (count && (index < 0 || index >= count))
        ww_err_set(err, WW_ERR_FAILED, "the GPUs are numbered from 0 to %d", count - 1);
    else if (count && !WW_CU(err, cuDeviceGet, handle, index) && !describe(*handle, info, err))
        return 0;
    return WW_FAIL_IN(err, "cannot use GPU %d", index);
}

int ww_gpu_describe(int index, ww_device_info *info, ww_err *err)
{
    int handle;

    return find_gpu(index, &handle, info, err);
}

ww_device *ww_device_open_gpu(int index, ww_err *err)
{
    ww_cuda_device *gpu = ww_alloc(1, sizeof *gpu);

    gpu->device.ops = &ops;
    if (find_gpu(index, &gpu->handle, &gpu->device.info, err) ||
        WW_CU(err, cuDevicePrimaryCtxRetain, &gpu->context, gpu->handle)) {
        ww_device_close(&gpu->device);
        return NULL;
    }
    return &gpu->device;
}
