/* Masks with a bit for each of a thread's items. */
#ifndef WW_KERNELS_COMMON_MASKS_CUH
#define WW_KERNELS_COMMON_MASKS_CUH

#include "kernels/runtime/device/portable.h"

/* A mask of the lowest bits; `count` may lie outside 0 to 32. */
WW_INLINE ww_u32 ww_bits_below(int count)
{
    return count <= 0 ? 0 : count >= 32 ? ~0U : (1U << count) - 1;
}

template <int COUNT>
WW_INLINE ww_u32 ww_count_bits(const ww_u32 (&masks)[COUNT])
{
    ww_u32 sum = 0;

#pragma unroll
    for (int i = 0; i < COUNT; i++)
        sum += __popc(masks[i]);
    return sum;
}

/* The top bit of each item, in a word that packs 2 or 4. */
template <int PER_WORD>
constexpr ww_u32 WW_TOP_BITS = PER_WORD == 4 ? 0x80808080 : 0x80008000;

/* Shifts the mask up, and puts those bits of `flags` below it. The multiplication moves them next
 * to each other at the top of the word. */
template <int PER_WORD>
WW_INLINE ww_u32 ww_shift_in_flags(ww_u32 mask, ww_u32 flags)
{
    constexpr ww_u32 GATHER = PER_WORD == 4 ? 0x00204081 : 0x00008001;

    return __funnelshift_l((flags & WW_TOP_BITS<PER_WORD>)*GATHER, mask, PER_WORD);
}

#endif
