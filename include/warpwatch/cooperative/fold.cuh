/* Combining values within one thread, within one warp, and across the warps of a block. */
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

enum shuffle_mode {
    BY_INDEX,
    BY_DISTANCE_UP,
    BY_XOR
};

/* Of an item, or of a struct 32 bits at a time. */
template <shuffle_mode MODE, class T>
WW_DEVICE T shuffle(T value, int source)
{
    if constexpr (!is_item<T>) {
        unsigned parts[(sizeof value + 3) / 4];

        memcpy(parts, &value, sizeof value);
#pragma unroll
        for (unsigned &part : parts)
            part = shuffle<MODE>(part, source);
        memcpy(&value, parts, sizeof value);
        return value;
    } else if constexpr (MODE == BY_INDEX) {
        return T(__shfl_sync(ALL_LANES, +value, source));
    } else if constexpr (MODE == BY_DISTANCE_UP) {
        return T(__shfl_up_sync(ALL_LANES, +value, source));
    } else {
        return T(__shfl_xor_sync(ALL_LANES, +value, source));
    }
}

template <class T>
WW_DEVICE T from_lane(T value, int source)
{
    return shuffle<BY_INDEX>(value, source);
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
            value = op(value, shuffle<BY_XOR>(value, distance));
        return value;
    }
}

template <class T, class Op>
WW_DEVICE T warp_inclusive_scan(T value, Op op)
{
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
        T below = shuffle<BY_DISTANCE_UP>(value, distance);

        if constexpr (is_same<Op, sum> && !is_floating<T> && sizeof(T) <= sizeof(unsigned))
            value = T(add_if(lane() >= distance, value, below));
        else if (lane() >= distance)
            value = op(below, value);
    }
    return value;
}

/* What the items of the lower ranks combine to, and that with this rank's. */
template <class T>
struct prefix {
    T before, through;
};

template <class T, class Op>
WW_DEVICE prefix<T> warp_scan(T own, Op op)
{
    T through = warp_inclusive_scan(own, op);

    if constexpr (is_same<Op, sum> && !is_floating<T>) {
        return {T(word(through) - word(own)), through};
    } else {
        T before = shuffle<BY_DISTANCE_UP>(through, 1);

        return {lane() ? before : Op::template identity<T>(), through};
    }
}

/* What the warps before this one combine to, and all of them, from each warp's total. A whole warp
 * calls it. Each lane combines a few totals by itself, and the lanes share the work for more. */
template <int WARPS, class T, class Op>
WW_DEVICE prefix<T> scan_warps(const T *totals, Op op)
{
    if constexpr (WARPS <= 8 && is_item<T>) {
        return {fold<WARPS>(totals, op, warp()), fold<WARPS>(totals, op)};
    } else {
        T none = Op::template identity<T>(), own = lane() < WARPS ? totals[lane()] : none;

        if constexpr (is_built_in<Op> && !is_floating<T> && sizeof(T) <= sizeof(int)) {
            return {warp_reduce(lane() < warp() ? own : none, op), warp_reduce(own, op)};
        } else {
            T through = warp_inclusive_scan(own, op), before = from_lane(through, warp() - 1);

            return {warp() ? before : none, from_lane(through, WARPS - 1)};
        }
    }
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
