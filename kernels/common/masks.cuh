/* Masks with a bit for each of a thread's items. */
#ifndef WW_KERNELS_COMMON_MASKS_CUH
#define WW_KERNELS_COMMON_MASKS_CUH

#include "kernels/common/tile.cuh"

/* The top bit of each item, in a word that packs 2 or 4. */
template <int PER_WORD>
constexpr ww_u32 WW_TOP_BITS = PER_WORD == 4 ? 0x80808080 : 0x80008000;

/* Sets the top bit of each packed item that is not zero. The addition carries any lower bit there.
 */
template <int PER_WORD>
WW_INLINE ww_u32 ww_nonzero_items(ww_u32 items)
{
    return ((items & ~WW_TOP_BITS<PER_WORD>)+~WW_TOP_BITS<PER_WORD>) | items;
}

/* The lowest bits of a word; `count` may lie outside 0 to 32. */
WW_INLINE ww_u32 ww_bits_below(int count)
{
    return count <= 0 ? 0 : count >= 32 ? ~0U : (1U << count) - 1;
}

struct ww_mask {
    static constexpr int WORDS = (WW_PER_THREAD + 31) / 32;
    ww_u32 words[WORDS];

    WW_INLINE bool operator[](int item) const
    {
        return words[item / 32] & 1U << item % 32;
    }

    WW_INLINE void set_if(bool condition, int item)
    {
        if (condition)
            words[item / 32] |= 1U << item % 32;
    }

    /* Takes the top bits of the packed items in a thread's word `index`. Call it from the last word
     * down. The multiplication moves those bits next to each other, at the top of the word. */
    template <int PER_WORD>
    WW_INLINE void shift_in(int index, ww_u32 top_bits)
    {
        constexpr ww_u32 GATHER = PER_WORD == 4 ? 0x00204081 : 0x00008001;
        ww_u32 &bits = words[index * PER_WORD / 32];

        bits = __funnelshift_l((top_bits & WW_TOP_BITS<PER_WORD>)*GATHER, bits, PER_WORD);
    }

    /* Clears the bits of the items past the end of the input. */
    WW_INLINE void clip(const ww_span &span)
    {
        if (!span.is_last)
            return;
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            words[i] &= ww_bits_below((int)span.items - ww_first_own() - 32 * i);
    }

    WW_INLINE ww_u32 count() const
    {
        ww_u32 sum = 0;

#pragma unroll
        for (int i = 0; i < WORDS; i++)
            sum += __popc(words[i]);
        return sum;
    }
};

#endif
