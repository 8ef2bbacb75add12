/* batched_copy by CUB. */
#include <cub/device/device_memcpy.cuh>

#include <warpwatch/batched_copy.h>

#include "kernels/runtime/cuda/cub_module.h"

template <class Size>
static const char *copy(const ww_batched_copy_args &args, size_t *wanted_bytes, void *stream)
{
    size_t bytes = args.scratch_bytes;
    cudaError_t error = cub::DeviceMemcpy::Batched(
        wanted_bytes ? nullptr : args.scratch, wanted_bytes ? *wanted_bytes : bytes,
        (uint8_t **)args.sources, (uint8_t **)args.destinations, (Size *)args.sizes,
        (uint32_t)args.buffers, (cudaStream_t)stream);

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

extern "C" ww_cub_function ww_cub_batched_copy;

const char *ww_cub_batched_copy(const void *untyped, size_t *scratch_bytes, void *stream)
{
    const ww_batched_copy_args &args = *(const ww_batched_copy_args *)untyped;

    return args.size_type == WW_U32 ? copy<uint32_t>(args, scratch_bytes, stream)
                                    : copy<uint64_t>(args, scratch_bytes, stream);
}
