/* Sorting integers in registers, by Batcher's networks: those of one thread, and those of a warp.
 */
#ifndef WARPWATCH_COOPERATIVE_SORT_NETWORKS_CUH
#define WARPWATCH_COOPERATIVE_SORT_NETWORKS_CUH

#include <warpwatch/cooperative/basics.cuh>

namespace ww::detail
{

template <class Key>
WW_DEVICE void order(Key &low, Key &high)
{
    Key a = low, b = high;

    low = b < a ? b : a;
    high = b < a ? a : b;
}

/* The odd-even merge sort, from the step that orders keys DISTANCE apart within pairs of sorted
 * runs of RUN. Leaving out the keys past N is the same as padding with the highest. */
template <int RUN = 1, int DISTANCE = RUN, class Key, int N>
WW_DEVICE void sort_own(Key (&keys)[N])
{
    if constexpr (RUN < N) {
#pragma unroll
        for (int i = 0; i + DISTANCE < N; i++)
            if (i / DISTANCE % 2 == (DISTANCE < RUN) && i / (2 * RUN) == (i + DISTANCE) / (2 * RUN))
                order(keys[i], keys[i + DISTANCE]);
        if constexpr (DISTANCE > 1)
            sort_own<RUN, DISTANCE / 2>(keys);
        else
            sort_own<2 * RUN>(keys);
    }
}

/* For keys that rise and then fall, or a rotation of such. A power of two takes fewer steps. */
template <class Key, int N>
WW_DEVICE void sort_own_bitonic(Key (&keys)[N])
{
    if constexpr (N & (N - 1)) {
        sort_own(keys);
    } else {
#pragma unroll
        for (int distance = N / 2; distance; distance /= 2)
#pragma unroll
            for (int i = 0; i < N; i++)
                if (!(i & distance))
                    order(keys[i], keys[i | distance]);
    }
}

/* Orders this lane's keys with those of the lane `mask` away, taken backwards if MIRRORED. */
template <bool MIRRORED, class Key, int N>
WW_DEVICE void order_across(Key (&keys)[N], int mask, bool is_upper)
{
    Key theirs[N];

#pragma unroll
    for (int i = 0; i < N; i++)
        theirs[i] = __shfl_xor_sync(ALL_LANES, keys[MIRRORED ? N - 1 - i : i], mask);
#pragma unroll
    for (int i = 0; i < N; i++)
        keys[i] = (theirs[i] < keys[i]) != is_upper ? theirs[i] : keys[i];
}

/* The bitonic sort. Each round merges pairs of sorted runs that span `lanes` lanes each. */
template <class Key, int N>
WW_DEVICE void sort_warp(Key (&keys)[N])
{
    /* Unrolled, many keys would outgrow the instruction cache. */
    constexpr bool UNROLLS = sizeof keys <= 32;

    sort_own(keys);
#pragma unroll(UNROLLS ? 5 : 1)
    for (int round = 0; round < 5; round++) {
        int lanes = 1 << round;

        order_across<true>(keys, 2 * lanes - 1, lane() & lanes);
#pragma unroll(UNROLLS ? 4 : 1)
        for (int step = 1; step <= round; step++)
            order_across<false>(keys, lanes >> step, lane() & lanes >> step);
        sort_own_bitonic(keys);
    }
}

} // namespace ww::detail

#endif
