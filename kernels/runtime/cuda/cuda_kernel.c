/* Kernels on a GPU, through the driver API. */
#include <string.h>

#include "core/base/alloc.h"
#include "core/cuda/cubin.h"
#include "kernels/runtime/cuda/cuda_device.h"
#include "kernels/runtime/cuda/kernel_cache.h"

static int read_shared_bytes(ww_device *device, ww_kernel *kernel, const ww_buf *cubin, ww_err *err)
{
    static const char name[] = "ww_shared_bytes";
    void *global = NULL;
    ww_u32 bytes = 0;

    /* compute-sanitizer counts asking for one that is not there as an error. */
    if (!memmem(cubin->data, cubin->size, name, sizeof name))
        return 0;
    int result = ww_cu.cuModuleGetGlobal(&global, NULL, kernel->module, name);
    if (result == WW_CU_NOT_FOUND)
        return 0;
    if (ww_cuda_check(result, "cuModuleGetGlobal", err) ||
        ww_device_download(device, &bytes, global, sizeof bytes, err))
        return -1;
    kernel->shared_bytes = bytes;
    return 0;
}

static int find_function(ww_kernel *kernel, ww_err *err)
{
    int result = ww_cu.cuModuleGetFunction(&kernel->function, kernel->module, kernel->entry);

    if (result == WW_CU_NOT_FOUND)
        return WW_FAIL(err, "the source has no extern \"C\" kernel '%s'", kernel->entry);
    return ww_cuda_check(result, "cuModuleGetFunction", err);
}

static int read_limits(ww_device *device, ww_kernel *kernel, ww_err *err)
{
    void *function = kernel->function;
    int registers, shared;

    if (WW_CU(err, cuFuncGetAttribute, &kernel->max_threads, WW_CU_FUNCTION_MAX_THREADS,
              function) ||
        WW_CU(err, cuFuncGetAttribute, &registers, WW_CU_FUNCTION_REGISTERS, function) ||
        WW_CU(err, cuFuncGetAttribute, &shared, WW_CU_FUNCTION_STATIC_SHARED, function))
        return -1;
    kernel->static_shared_bytes = (size_t)shared;

    /* These can change while the instructions stay the same. */
    size_t limits[] = {kernel->max_threads, registers, kernel->shared_bytes};
    ww_hash_add(&kernel->code_hash, limits, sizeof limits);

    /* Past 48 KB a kernel must opt in. It still gets only what each launch asks for. */
    return WW_CU(err, cuFuncSetAttribute, function, WW_CU_FUNCTION_MAX_DYNAMIC_SHARED,
                 (int)device->info.shared_bytes - shared);
}

int ww_cuda_load(ww_device *device, ww_kernel *kernel, ww_err *err)
{
    ww_buf cubin = {0};
    int rc = ww_cached_cubin(kernel->source, device->info.compute_capability, &cubin, err) ||
             ww_cubin_hash(&cubin, kernel->entry, &kernel->code_hash, err) ||
             ww_cuda_enter(device, err) ||
             WW_CU(err, cuModuleLoadData, &kernel->module, cubin.data) ||
             find_function(kernel, err) || read_shared_bytes(device, kernel, &cubin, err) ||
             read_limits(device, kernel, err);

    ww_buf_free(&cubin);
    return rc ? -1 : 0;
}

void ww_cuda_unload(ww_device *device, ww_kernel *kernel)
{
    ww_err ignored;

    if (kernel->module && !ww_cuda_enter(device, &ignored))
        ww_cu.cuModuleUnload(kernel->module);
}

int ww_cuda_occupancy(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                      int *blocks_per_sm, ww_err *err)
{
    if (ww_cuda_enter(device, err))
        return -1;
    return WW_CU(err, cuOccupancyMaxActiveBlocksPerMultiprocessor, blocks_per_sm, kernel->function,
                 (int)launch->block.x, launch->shared_bytes);
}

static int launch_clusters(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                           ww_err *err)
{
    ww_dim grid = launch->grid, block = launch->block;
    ww_cu_launch_attribute attributes[] = {
        {WW_CU_LAUNCH_CLUSTER_DIMENSION, {launch->cluster_blocks, 1, 1}},
        {WW_CU_LAUNCH_COOPERATIVE, {launch->cooperative}},
    };
    ww_cu_launch_config config = {{grid.x, grid.y, grid.z},
                                  {block.x, block.y, block.z},
                                  (unsigned)launch->shared_bytes,
                                  device->stream,
                                  attributes,
                                  WW_COUNT(attributes)};

    return WW_CU(err, cuLaunchKernelEx, &config, kernel->function, launch->args, NULL);
}

int ww_cuda_launch(ww_device *device, const ww_kernel *kernel, const ww_launch *launch, ww_err *err)
{
    ww_dim grid = launch->grid, block = launch->block;

    if (ww_cuda_enter(device, err))
        return -1;
    if (launch->cluster_blocks)
        return launch_clusters(device, kernel, launch, err);
    if (launch->cooperative)
        return WW_CU(err, cuLaunchCooperativeKernel, kernel->function, grid.x, grid.y, grid.z,
                     block.x, block.y, block.z, launch->shared_bytes, device->stream, launch->args);
    return WW_CU(err, cuLaunchKernel, kernel->function, grid.x, grid.y, grid.z, block.x, block.y,
                 block.z, launch->shared_bytes, device->stream, launch->args, NULL);
}

int ww_cuda_launch_utility(ww_device *device, const char *entry, unsigned threads, unsigned blocks,
                           const void *params, ww_err *err)
{
    const ww_kernel *kernel =
        ww_device_kernel(device, "#include \"kernels/runtime/cuda/utility.cu\"\n", entry, err);
    ww_launch launch = {{blocks}, {threads}, (void *[]){(void *)params}};

    return kernel ? ww_device_launch(device, kernel, &launch, err) : -1;
}
