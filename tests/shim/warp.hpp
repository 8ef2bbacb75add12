/* The part of cuda.hpp that has CUDA's functions of a warp. All its lanes must take part. */

/* One lane's value, bit for bit. */
template <class T>
T __shfl_sync(ww_u32, T value, int lane)
{
    ww_u64 bits = 0;

    __builtin_memcpy(&bits, &value, sizeof value);
    __builtin_memcpy(&value, &shim->exchange(bits)[lane & 31], sizeof value);
    return value;
}

template <class T>
T __shfl_xor_sync(ww_u32 lanes, T value, int distance)
{
    return __shfl_sync(lanes, value, threadIdx.x ^ distance);
}

template <class T>
T __shfl_up_sync(ww_u32 lanes, T value, ww_u32 distance)
{
    ww_u32 lane = threadIdx.x % 32;

    return __shfl_sync(lanes, value, lane >= distance ? lane - distance : lane);
}

template <class T, class Op>
T shim_reduce(T value, Op op)
{
    const ww_u64 *values = shim->exchange(value);
    T total = (T)values[0];

    for (int lane = 1; lane < 32; lane++)
        total = op(total, (T)values[lane]);
    return total;
}

/* clang-format off */
inline ww_u32 __reduce_add_sync(ww_u32, ww_u32 x) { return shim_reduce(x, [](ww_u32 a, ww_u32 b) { return a + b; }); }
inline ww_u32 __reduce_or_sync(ww_u32, ww_u32 x) { return shim_reduce(x, [](ww_u32 a, ww_u32 b) { return a | b; }); }
template <class T> T __reduce_min_sync(ww_u32, T x) { return shim_reduce(x, min<T>); }
template <class T> T __reduce_max_sync(ww_u32, T x) { return shim_reduce(x, max<T>); }
inline ww_u32 __ballot_sync(ww_u32 lanes, bool vote) { return __reduce_or_sync(lanes, (ww_u32)vote << threadIdx.x % 32); }
inline bool __any_sync(ww_u32 lanes, bool vote) { return __ballot_sync(lanes, vote); }
inline bool __all_sync(ww_u32 lanes, bool vote) { return !__ballot_sync(lanes, !vote); }
inline void __syncwarp() { shim->exchange(0); }
/* clang-format on */
