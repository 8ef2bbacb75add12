/* The kernels of a device: finding, loading and launching them. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "kernels/runtime/device/device.h"
#include "kernels/runtime/device/thread_pool.h"

enum {
    MAX_CLUSTER_BLOCKS = 8 /* what every GPU with clusters allows */
};

static int check_shared_memory(const ww_device *device, size_t bytes, ww_err *err)
{
    if (bytes > device->info.shared_bytes)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "a block needs %zu bytes of shared memory, and '%s' has %zu", bytes,
                          device->info.name, device->info.shared_bytes);
    return 0;
}

static void load(ww_device *device, ww_kernel *kernel)
{
    bool failed = device->ops->load(device, kernel, &kernel->error) ||
                  check_shared_memory(device, kernel->shared_bytes, &kernel->error);

    kernel->status = failed ? WW_KERNEL_FAILED : WW_KERNEL_LOADED;
}

static int make_ready(ww_device *device, ww_kernel *kernel, ww_err *err)
{
    if (kernel->status == WW_KERNEL_PENDING)
        load(device, kernel);
    if (kernel->status == WW_KERNEL_LOADED)
        return 0;
    *err = kernel->error;
    return -1;
}

const ww_kernel *ww_device_kernel(ww_device *device, const char *source, const char *entry,
                                  ww_err *err)
{
    ww_kernel *kernel = device->kernels;

    if (!device->ops->load) {
        ww_err_set(err, WW_ERR_UNSUPPORTED, "the kernel '%s' needs a GPU", entry);
        return NULL;
    }
    while (kernel && (strcmp(kernel->entry, entry) || strcmp(kernel->source, source)))
        kernel = kernel->next;
    if (!kernel) {
        kernel = ww_alloc(1, sizeof *kernel);
        kernel->source = ww_strdup(source);
        kernel->entry = ww_strdup(entry);
        kernel->next = device->kernels;
        device->kernels = kernel;
    }
    if (device->defers_loading && kernel->status == WW_KERNEL_PENDING)
        return kernel;
    return make_ready(device, kernel, err) ? NULL : kernel;
}

typedef struct {
    ww_device *device;
    ww_kernel **at;
    size_t count;
    atomic_size_t next;
} pending_kernels;

static void load_some(void *context, int thread, int threads)
{
    pending_kernels *pending = context;

    (void)thread, (void)threads;
    for (size_t i; (i = atomic_fetch_add(&pending->next, 1)) < pending->count;)
        load(pending->device, pending->at[i]);
}

void ww_device_load_pending(ww_device *device)
{
    pending_kernels pending = {device};
    ww_err ignored;

    for (ww_kernel *kernel = device->kernels; kernel; kernel = kernel->next)
        if (kernel->status == WW_KERNEL_PENDING)
            *WW_PUSH(&pending) = kernel;
    int threads = WW_MIN((int)pending.count, ww_usable_cpus());
    ww_pool *pool = threads > 1 ? ww_pool_start(threads, &ignored) : NULL;

    if (pool)
        ww_pool_run(pool, threads, load_some, &pending);
    else
        load_some(&pending, 0, 1);
    ww_pool_stop(pool);
    free(pending.at);
}

static ww_dim at_least_one(ww_dim dim)
{
    return (ww_dim){WW_MAX(dim.x, 1), WW_MAX(dim.y, 1), WW_MAX(dim.z, 1)};
}

int ww_device_check_clusters(const ww_device *device, unsigned blocks, ww_err *err)
{
    int has = device->info.compute_capability;

    if (has < 90)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "a cluster needs compute capability 9.0, and '%s' has %d.%d",
                          device->info.name, has / 10, has % 10);
    if (blocks > MAX_CLUSTER_BLOCKS)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "a cluster can have %d blocks, not %u",
                          MAX_CLUSTER_BLOCKS, blocks);
    return 0;
}

int ww_device_launch(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                     ww_err *err)
{
    ww_launch whole = *launch;

    whole.grid = at_least_one(launch->grid);
    whole.block = at_least_one(launch->block);
    size_t threads = (size_t)whole.block.x * whole.block.y * whole.block.z;
    if (make_ready(device, (ww_kernel *)kernel, err) ||
        check_shared_memory(device, kernel->static_shared_bytes + launch->shared_bytes, err))
        return -1;
    if (threads > (size_t)kernel->max_threads)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "a block has %zu threads, and '%s' can run '%s' with %d", threads,
                          device->info.name, kernel->entry, kernel->max_threads);
    if (whole.cluster_blocks && ww_device_check_clusters(device, whole.cluster_blocks, err))
        return -1;
    if (whole.cluster_blocks && whole.grid.x % whole.cluster_blocks)
        return WW_FAIL(err, "%u blocks do not make whole clusters of %u", whole.grid.x,
                       whole.cluster_blocks);
    if (device->launch_hash)
        ww_hash_add(device->launch_hash, &kernel->code_hash, sizeof kernel->code_hash);
    return device->ops->launch(device, kernel, &whole, err);
}
