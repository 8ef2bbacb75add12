/* Decoupled look-back (Merrill and Garland, 2016): how a tile learns the total before it.
 *
 * Protocol: a block takes its tile number from an atomic counter and publishes the tile's own total
 *   (LOCAL). One warp combines earlier tiles back to the nearest PREFIX, 32 at a time. The block
 *   then publishes the total up to and including its tile (PREFIX).
 * Rounding: where the nearest PREFIX lies depends on timing. So floating-point totals are added one
 *   by one from there on, which gives the bits of one serial sum over all tiles.
 * Progress: a block waits only on lower tile numbers, each held by a block that has started.
 * Requires: the counter and the statuses are zero at launch. */
#ifndef WW_KERNELS_COMMON_CHAIN_CUH
#define WW_KERNELS_COMMON_CHAIN_CUH

#include "kernels/common/delay.h"
#include "kernels/common/status.cuh"

/* The whole block calls it. `slot` is in shared memory. */
WW_INLINE ww_u32 ww_take_tile(ww_u32 *counter, ww_u32 &slot)
{
    if (threadIdx.x == 0)
        slot = atomicAdd(counter, 1);
    __syncthreads();
    return slot;
}

/* The constants are those of a ww_delay_policy. */
template <class T, class Op, int DELAY_ALGORITHM, int DELAY_NS, int L2_WRITE_LATENCY>
class ww_chain
{
    void *statuses;

    static WW_INLINE T identity()
    {
        return Op::template identity<T>();
    }

    /* The lanes read the 32 tiles below `end`, in order. Those before the last PREFIX get the
     * identity. Returns whether there was a PREFIX. */
    WW_INLINE bool read_window(ww_u32 end, ww_delay &delay, T &total) const
    {
        bool exists = end + lane() >= WW_WARP;
        ww_status<T> status(exists ? WW_EMPTY : WW_PREFIX, identity());

        for (;;) {
            if (status.state() == WW_EMPTY)
                status.load(statuses, end + lane() - WW_WARP);
            ww_u32 prefixes = __ballot_sync(ALL_LANES, status.state() == WW_PREFIX);
            bool needed = prefixes >> lane() <= 1;

            if (!__ballot_sync(ALL_LANES, needed && status.state() == WW_EMPTY)) {
                total = needed ? status.total() : identity();
                return prefixes;
            }
            if (DELAY_ALGORITHM != WW_NO_DELAY)
                __nanosleep(ww_delay_next(&delay, DELAY_ALGORITHM));
        }
    }

    WW_INLINE T combine_backwards(ww_u32 end, ww_delay &delay) const
    {
        T before = identity(), window;

        for (bool reached_prefix = false; !reached_prefix; end -= WW_WARP) {
            reached_prefix = read_window(end, delay, window);
            before = Op()(ww_window_total<Op>(window), before);
        }
        return ww_warp_total<Op>(before);
    }

    WW_INLINE T combine_serially(ww_u32 index, ww_delay &delay) const
    {
        T before = identity(), window;
        ww_u32 end = index;

        while (!read_window(end, delay, window))
            end -= WW_WARP;
        for (;;) {
#pragma unroll 8
            for (int i = 0; i < WW_WARP; i++)
                before = Op()(before, from_lane(window, i));
            if (end == index)
                return before;
            if (read_window(end += WW_WARP, delay, window))
                before = identity();
        }
    }

  public:
    WW_INLINE explicit ww_chain(void *memory) : statuses(memory)
    {
    }

    /* One thread makes both calls for a tile, so that they arrive in order. */
    WW_INLINE void publish_own(ww_u32 index, T own) const
    {
        ww_status<T>(WW_LOCAL, own).store(statuses, index);
    }

    WW_INLINE void publish_prefix(ww_u32 index, T before, T own) const
    {
        ww_status<T>(WW_PREFIX, Op()(before, own)).store(statuses, index);
    }

    /* A whole warp calls it, and every lane gets the total. */
    WW_INLINE T look_back(ww_u32 index) const
    {
        ww_delay delay = {DELAY_NS, index};

        if (L2_WRITE_LATENCY && index)
            __nanosleep(L2_WRITE_LATENCY);
        if constexpr (ww_rounds<T, Op>)
            return combine_serially(index, delay);
        else
            return combine_backwards(index, delay);
    }
};

/* The chain whose pauses are the policy's `delay`, such as lookback_delay. */
#define WW_CHAIN(T, Op, delay)                                                                     \
    ww_chain<T, Op, ww_policy::delay##_algorithm, ww_policy::delay##_ns,                           \
             ww_policy::delay##_l2_write_latency>

#endif
