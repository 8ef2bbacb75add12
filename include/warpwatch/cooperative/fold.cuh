/* Combining values within one thread, and within one warp. */
#ifndef WARPWATCH_COOPERATIVE_FOLD_CUH
#define WARPWATCH_COOPERATIVE_FOLD_CUH

#include <warpwatch/cooperative/operators.cuh>

namespace ww::detail
{

/* The first `count` of N values, in order. As a tree, so that few steps wait for each other. */
template <int N, class T, class Op>
WW_DEVICE T fold(const T *values, Op op, int count = N)
{
    if constexpr (N > 1) {
        constexpr int LOWER = (N + 1) / 2;

        return op(fold<LOWER>(values, op, count),
                  fold<N - LOWER>(values + LOWER, op, count - LOWER));
    } else {
        T value = *values; /* whatever the count, so that neighbouring loads become one */

        return count > 0 ? value : Op::template identity<T>();
    }
}

template <class Op>
constexpr bool is_built_in = is_same<Op, sum> || is_same<Op, minimum> || is_same<Op, maximum>;

/* Whether swapping the operands changes no bit. A double keeps the payload of one of two NaNs. */
template <class T, class Op>
constexpr bool is_symmetric = is_built_in<Op> && !is_same<T, double>;

/* Every lane gets the total, but each has the operands in another order. */
template <class T, class Op>
WW_DEVICE T warp_reduce(T value, Op op)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (is_built_in<Op> && !is_floating<T> && sizeof(T) <= sizeof(int)) {
        if constexpr (is_same<Op, sum>)
            return T(__reduce_add_sync(ALL_LANES, unsigned(value)));
        else if constexpr (is_same<Op, minimum>)
            return T(__reduce_min_sync(ALL_LANES, +value));
        else
            return T(__reduce_max_sync(ALL_LANES, +value));
    } else
#endif
    {
#pragma unroll
        for (int distance = 1; distance < LANES; distance *= 2)
            value = op(value, T(__shfl_xor_sync(ALL_LANES, +value, distance)));
        return value;
    }
}

template <class T, class Op>
WW_DEVICE T warp_inclusive_scan(T value, Op op)
{
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
        T below = T(__shfl_up_sync(ALL_LANES, +value, distance));

        if constexpr (is_same<Op, sum> && !is_floating<T> && sizeof(T) <= sizeof(unsigned))
            value = T(add_if(lane() >= distance, value, below));
        else if (lane() >= distance)
            value = op(below, value);
    }
    return value;
}

template <class T>
WW_DEVICE T from_lane(T value, int source)
{
    return T(__shfl_sync(ALL_LANES, +value, source));
}

/* As fold, by a whole warp, for a count that only the launch decides. */
template <class T, class Op>
WW_DEVICE T warp_fold(const T *values, Op op, int count)
{
    constexpr int BATCH = 8; /* loads in flight */
    int each = (count + LANES - 1) / LANES, end = min((lane() + 1) * each, count);
    T total = Op::template identity<T>();

#pragma unroll 1
    for (int first = lane() * each; first < end; first += BATCH) {
        T batch[BATCH];

#pragma unroll
        for (int i = 0; i < BATCH; i++)
            batch[i] = first + i < end ? values[first + i] : Op::template identity<T>();
        total = op(total, fold<BATCH>(batch, op));
    }
    return from_lane(warp_inclusive_scan(total, op), LANES - 1);
}

} // namespace ww::detail

#endif
