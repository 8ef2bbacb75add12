/* A tile's status in global memory: a state, and a total of up to 124 bits.
 *
 * Ordering: a status is two words, and each carries the state beside its part of the total. Nothing
 *   else is passed between blocks, so relaxed accesses suffice. A reader that finds different
 *   states in the two words has caught an update half way, and reads again. */
#ifndef WW_KERNELS_COMMON_STATUS_CUH
#define WW_KERNELS_COMMON_STATUS_CUH

#include "kernels/common/totals.cuh"

enum ww_tile_state : ww_u32 {
    WW_EMPTY,
    WW_LOCAL,  /* the total is the tile's own */
    WW_PREFIX, /* it includes all earlier tiles */
};

template <class T>
class ww_status
{
    static constexpr int STATE_SHIFT = 62, COUNT_BITS = 60;
    static constexpr ww_u64 PAYLOAD = (1ULL << STATE_SHIFT) - 1;

    /* Below the state, one has the value's top two bits and the count, and one the rest. */
    ww_u64 first, second;

  public:
    ww_status() = default;

    WW_INLINE ww_status(ww_tile_state state, T total)
    {
        ww_u64 tag = (ww_u64)state << STATE_SHIFT, count = 0, value;

        if constexpr (is_item<T>)
            value = to_word(total);
        else
            count = total.count, value = to_word(total.value);
        first = tag | value >> STATE_SHIFT << COUNT_BITS | count;
        second = tag | (value & PAYLOAD);
    }

    WW_INLINE ww_tile_state state() const
    {
        return (first ^ second) >> STATE_SHIFT ? WW_EMPTY : (ww_tile_state)(first >> STATE_SHIFT);
    }

    WW_INLINE T total() const
    {
        ww_u64 value = first >> COUNT_BITS << STATE_SHIFT | (second & PAYLOAD);

        if constexpr (is_item<T>)
            return from_word<T>(value);
        else
            return {first & ((1ULL << COUNT_BITS) - 1), from_word<decltype(T::value)>(value)};
    }

    WW_INLINE void load(const void *statuses, ww_u32 tile)
    {
        ww_load_relaxed_pair((const ww_u64 *)statuses + 2ULL * tile, first, second);
    }

    WW_INLINE void store(void *statuses, ww_u32 tile) const
    {
        ww_store_relaxed_pair((ww_u64 *)statuses + 2ULL * tile, first, second);
    }
};

#endif
