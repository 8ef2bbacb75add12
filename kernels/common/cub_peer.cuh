/* What the CUB peers of the tile algorithms share. They pass the 32-bit item count that CUB is
 * fastest with. Each kernel of CUB's takes seconds to compile, so they cover what the suites need.
 */
#ifndef WW_KERNELS_COMMON_CUB_PEER_CUH
#define WW_KERNELS_COMMON_CUB_PEER_CUH

#include <cuda_runtime.h>

#include "kernels/runtime/cuda/cub_module.h"
#include "kernels/runtime/device/types.h"

/* What a peer returns for arguments that it is not built for. */
constexpr cudaError_t WW_NOT_BUILT = cudaErrorNotSupported;

/* The first two arguments of each of CUB's functions, and the last. */
struct ww_cub_frame {
    void *scratch;
    size_t &bytes;
    cudaStream_t stream;
};

template <class Item>
struct ww_is_below {
    Item bound;

    explicit ww_is_below(const ww_value &value)
    {
        memcpy(&bound, &value, sizeof bound);
    }

    __host__ __device__ bool operator()(const Item &item) const
    {
        return item < bound;
    }
};

/* Calls run(T()) with the signed integer type of that size. Equality and sums ignore the sign. */
template <class Run>
cudaError_t ww_with_integer(ww_type type, Run run)
{
    switch (type) {
    case WW_I8:
    case WW_U8:
        return run(int8_t());
    case WW_I16:
    case WW_U16:
        return run(int16_t());
    case WW_I32:
    case WW_U32:
        return run(int32_t());
    case WW_I64:
    case WW_U64:
        return run(int64_t());
    default:
        return WW_NOT_BUILT;
    }
}

template <class Run>
cudaError_t ww_with_number(ww_type type, Run run)
{
    return type == WW_F32   ? run(float())
           : type == WW_F64 ? run(double())
                            : ww_with_integer(type, run);
}

/* Exports `cudaError_t peer(const ww_NAME_args &, ww_cub_frame)` as a ww_cub_function. */
#define WW_CUB_PEER(name, peer)                                                                    \
    extern "C" const char *ww_cub_##name(const void *untyped, size_t *wanted_bytes, void *stream)  \
    {                                                                                              \
        const auto &args = *(const ww_##name##_args *)untyped;                                     \
        size_t bytes = args.scratch_bytes;                                                         \
        cudaError_t error =                                                                        \
            peer(args, {wanted_bytes ? nullptr : args.scratch,                                     \
                        wanted_bytes ? *wanted_bytes : bytes, (cudaStream_t)stream});              \
                                                                                                   \
        return error == cudaSuccess    ? nullptr                                                   \
               : error == WW_NOT_BUILT ? ""                                                        \
                                       : cudaGetErrorString(error);                                \
    }

#endif
