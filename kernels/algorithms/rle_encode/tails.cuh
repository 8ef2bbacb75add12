/* Finds the tails among a thread's items: those that are the last of their run. */
#ifndef WW_KERNELS_ALGORITHMS_RLE_ENCODE_TAILS_CUH
#define WW_KERNELS_ALGORITHMS_RLE_ENCODE_TAILS_CUH

#include "kernels/common/tile.cuh"

template <class Tile>
struct rle_tails {
    typedef typename Tile::item_type key_type;
    static constexpr int ITEMS = Tile::PER_THREAD;
    static constexpr int MASKS = (ITEMS + 31) / 32;

    ww_u32 masks[MASKS]; /* bit i % 32 of masks[i / 32] is for the thread's item i */

    WW_INLINE void compare_singly(const Tile &tile)
    {
        key_type keys[ITEMS + 1];

        tile.read_own(keys);
        keys[ITEMS] = tile.after_own();
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            if (keys[i] != keys[i + 1])
                masks[i / 32] |= 1U << i % 32;
    }

    /* Narrow keys are bound by instructions, so a whole word of them is compared at once. */
    WW_INLINE void compare_packed(const Tile &tile)
    {
        constexpr int PER_WORD = 4 / sizeof(key_type), WORDS = ITEMS / PER_WORD;
        constexpr ww_u32 TOP_BITS = WW_TOP_BITS<PER_WORD>;
        ww_u32 words[WORDS + 1];

        tile.read_own(words);
        words[WORDS] = tile.after_own();
#pragma unroll
        for (int i = WORDS - 1; i >= 0; i--) {
            ww_u32 changed = words[i] ^ __funnelshift_r(words[i], words[i + 1], 32 / PER_WORD);
            /* The addition carries any lower bit of a key into its top bit. */
            ww_u32 flags = ((changed & ~TOP_BITS) + ~TOP_BITS) | changed;
            ww_u32 &mask = masks[i * PER_WORD / 32];

            mask = ww_shift_in_flags<PER_WORD>(mask, flags);
        }
    }

    /* Drops the items that do not exist, and ends a run at the input's last. */
    WW_INLINE void clip(const ww_span &span)
    {
#pragma unroll
        for (int i = 0; i < MASKS; i++) {
            int first = threadIdx.x * ITEMS + 32 * i;

            if (span.is_last)
                masks[i] |= ~ww_bits_below((int)span.end - first - 1);
            masks[i] &= Tile::own_in_span(span, i);
        }
    }

    static WW_INLINE rle_tails find(const Tile &tile, const ww_span &span)
    {
        rle_tails tails = {};

        if constexpr (sizeof(key_type) < 4 && Tile::THREAD_BYTES % 4 == 0)
            tails.compare_packed(tile);
        else
            tails.compare_singly(tile);
        if (span.begin || span.is_last)
            tails.clip(span);
        return tails;
    }

    WW_INLINE ww_u32 count() const
    {
        return ww_count_bits(masks);
    }

    /* The place in the tile just after this thread's last tail; 0 if it has none. */
    WW_INLINE ww_u32 end() const
    {
        ww_u32 after = 0;

#pragma unroll
        for (int i = 0; i < MASKS; i++)
            if (masks[i])
                after = threadIdx.x * ITEMS + 32 * (i + 1) - __clz(masks[i]);
        return after;
    }

    /* Writes each tail's place in the tile, in order, to the slots below `end`. It works from the
     * last, since the highest bit is found in one instruction and the lowest in two. */
    WW_INLINE void list(ww_u16 *end) const
    {
#pragma unroll
        for (int i = MASKS - 1; i >= 0; i--) {
            for (ww_u32 mask = masks[i]; mask;) {
                ww_u32 bit = 31 - __clz(mask);

                *--end = (ww_u16)(threadIdx.x * ITEMS + 32 * i + bit);
                mask ^= 1U << bit;
            }
        }
    }
};

#endif
