/* rle_encode by CUB, with the 32-bit lengths and item count that it is fastest with. */
#include <cub/device/device_run_length_encode.cuh>

#include <warpwatch/rle_encode.h>

#include "kernels/runtime/cuda/cub_module.h"

template <class Key>
static const char *encode(const ww_rle_encode_args &args, size_t *wanted_bytes, void *stream)
{
    size_t bytes = args.scratch_bytes;
    cudaError_t error = cub::DeviceRunLengthEncode::Encode(
        wanted_bytes ? nullptr : args.scratch, wanted_bytes ? *wanted_bytes : bytes,
        (const Key *)args.keys, (Key *)args.unique_keys, (int *)args.run_lengths,
        (long long *)args.run_count, (int)args.items, (cudaStream_t)stream);

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

extern "C" ww_cub_function ww_cub_rle_encode;

const char *ww_cub_rle_encode(const void *untyped, size_t *scratch_bytes, void *stream)
{
    const ww_rle_encode_args &args = *(const ww_rle_encode_args *)untyped;

    switch (args.key_type) {
    case WW_I8:
    case WW_U8:
        return encode<int8_t>(args, scratch_bytes, stream);
    case WW_I16:
    case WW_U16:
        return encode<int16_t>(args, scratch_bytes, stream);
    case WW_I32:
    case WW_U32:
        return encode<int32_t>(args, scratch_bytes, stream);
    case WW_F32:
        return encode<float>(args, scratch_bytes, stream);
    case WW_F64:
        return encode<double>(args, scratch_bytes, stream);
    default:
        return encode<int64_t>(args, scratch_bytes, stream);
    }
}
