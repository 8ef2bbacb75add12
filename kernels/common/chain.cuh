/* Decoupled look-back (Merrill and Garland, 2016): how a tile learns the totals before it.
 *
 * Protocol: a block draws its tile number from an atomic counter and publishes the tile's own
 *   totals (LOCAL). One warp combines earlier tiles back to the nearest PREFIX, 32 at a time. The
 *   block then publishes the totals up to and including its tile (PREFIX).
 * Ordering: a status is two words, and each carries the state beside its number. Nothing else is
 *   passed between blocks, so relaxed accesses suffice. A reader that finds different states in
 *   the two words has caught an update half way, and reads again.
 * Progress: a block waits only on lower tile numbers, each held by a block that has started.
 * Requires: the counter and the statuses are zero at launch. */
#ifndef WW_KERNELS_COMMON_CHAIN_CUH
#define WW_KERNELS_COMMON_CHAIN_CUH

#include "kernels/common/delay.h"
#include "kernels/common/warp.cuh"

/* The whole block calls it. `slot` is in shared memory. */
WW_INLINE ww_u32 ww_draw_tile(ww_u32 *counter, ww_u32 &slot)
{
    if (threadIdx.x == 0)
        slot = atomicAdd(counter, 1);
    __syncthreads();
    return slot;
}

/* Work has `combine`. The constants are those of a ww_delay_policy. */
template <class Work, int DELAY_ALGORITHM, int DELAY_NS, int L2_WRITE_LATENCY>
class ww_chain
{
    enum state_type : ww_u32 {
        EMPTY,
        LOCAL,
        PREFIX
    };
    static constexpr int STATE_SHIFT = 62;

    char *statuses;

    WW_INLINE ww_u64 *status_of(ww_u64 index) const
    {
        return (ww_u64 *)(statuses + index * WW_LOOKBACK_STATUS_BYTES);
    }

    WW_INLINE void publish(ww_u32 index, state_type state, ww_totals totals) const
    {
        ww_u64 tag = (ww_u64)state << STATE_SHIFT;

        ww_store_relaxed_pair(status_of(index), tag | totals.first, tag | totals.second);
    }

    WW_INLINE state_type read(ww_u32 index, ww_totals &totals) const
    {
        constexpr ww_u64 NUMBER = (1ULL << STATE_SHIFT) - 1;
        ww_u64 first, second;

        ww_load_relaxed_pair(status_of(index), first, second);
        totals = {first & NUMBER, second & NUMBER};
        return (first ^ second) >> STATE_SHIFT ? EMPTY : (state_type)(first >> STATE_SHIFT);
    }

    /* Lane i reads the (i + 1)th tile below `above`; lanes beyond the nearest PREFIX get zero.
     * Returns whether there was a PREFIX. */
    WW_INLINE bool read_window(ww_u32 above, ww_delay &delay, ww_totals &totals) const
    {
        state_type state = lane() < above ? EMPTY : PREFIX; /* nothing precedes tile 0 */

        for (totals = {};;) {
            if (state == EMPTY)
                state = read(above - 1 - lane(), totals);
            ww_u32 prefixes = __ballot_sync(ALL_LANES, state == PREFIX);
            bool needed = !(prefixes & ww_lower_lanes());

            if (!__ballot_sync(ALL_LANES, needed && state == EMPTY)) {
                totals = needed ? totals : ww_totals{};
                return prefixes;
            }
            if (DELAY_ALGORITHM != WW_NO_DELAY)
                __nanosleep(ww_delay_next(&delay, DELAY_ALGORITHM));
        }
    }

  public:
    WW_INLINE explicit ww_chain(void *memory) : statuses((char *)memory)
    {
    }

    /* One thread makes both calls for a tile, so that they arrive in order. */
    WW_INLINE void publish_own(ww_u32 index, ww_totals own) const
    {
        publish(index, LOCAL, own);
    }

    WW_INLINE void publish_prefix(ww_u32 index, ww_totals before, ww_totals own) const
    {
        publish(index, PREFIX, Work::combine(before, own));
    }

    /* A whole warp calls it, and every lane gets the totals. */
    WW_INLINE ww_totals look_back(ww_u32 index) const
    {
        ww_delay delay = {DELAY_NS, index};
        ww_totals before = {}, window;

        if (L2_WRITE_LATENCY && index)
            __nanosleep(L2_WRITE_LATENCY);
        for (bool reached_prefix = false; !reached_prefix; index -= WW_WARP) {
            reached_prefix = read_window(index, delay, window);
            before = Work::combine(before, window);
        }
        return ww_warp_combine<Work>(before);
    }
};

/* The chain whose pauses are the policy's `delay`, such as lookback_delay. */
#define WW_CHAIN(Work, Policy, delay)                                                              \
    ww_chain<Work, Policy::delay##_algorithm, Policy::delay##_ns, Policy::delay##_l2_write_latency>

#endif
