/* A thread's items in registers, and the part that each belongs to. */
#ifndef WW_KERNELS_ALGORITHMS_THREE_WAY_PARTITION_OWN_ITEMS_CUH
#define WW_KERNELS_ALGORITHMS_THREE_WAY_PARTITION_OWN_ITEMS_CUH

#include "kernels/common/tile_load.cuh"

template <class Tile>
struct partition_items {
    typedef typename Tile::item_type item_type;
    typedef typename ww_bits<sizeof(item_type)>::type bits_type;
    static constexpr int ITEMS = Tile::PER_THREAD;
    static constexpr int MASKS = (ITEMS + 31) / 32;

    /* Narrow items stay packed, or they would take a register each. */
    static constexpr int WORD_BYTES =
        sizeof(item_type) < 4 && Tile::THREAD_BYTES % 4 == 0 ? 4 : sizeof(item_type);
    static constexpr int PER_WORD = WORD_BYTES / sizeof(item_type);
    static constexpr ww_u32 TOP_BITS = WW_TOP_BITS<4>;

    typename ww_bits<WORD_BYTES>::type words[ITEMS / PER_WORD];
    ww_u32 masks[2][MASKS]; /* bit i % 32 of masks[part][i / 32] says that item i is in that part */

    static WW_INLINE item_type as_item(bits_type bits)
    {
        item_type item;

        memcpy(&item, &bits, sizeof item);
        return item;
    }

    WW_INLINE bits_type bits_of(int i) const
    {
        return (bits_type)(words[i / PER_WORD] >> i % PER_WORD * 8 * sizeof(item_type));
    }

    /* The top bit of each byte says whether that of `a` is below that of `b`. */
    static WW_INLINE ww_u32 bytes_below(ww_u32 a, ww_u32 b)
    {
        ww_u32 top_is_below = (item_type)-1 < 0 ? a & ~b : ~a & b;
        ww_u32 rest_is_not = (a | TOP_BITS) - (b & ~TOP_BITS); /* no byte borrows from the next */

        return top_is_below | (~(a ^ b) & ~rest_is_not);
    }

    /* Bytes are bound by instructions, so a whole word of them is compared at once. The compiler
     * works out which orders pass, and drops the rest. */
    template <class Predicate>
    WW_INLINE void compare_packed(bits_type bound, ww_u32 *passed) const
    {
        bool if_equal = Predicate::test(0, 0);
        bool below_differs = Predicate::test(0, 1) != if_equal;
        bool above_differs = Predicate::test(1, 0) != if_equal;
        ww_u32 bounds = bound * 0x01010101U;

#pragma unroll
        for (int i = ITEMS / 4 - 1; i >= 0; i--) {
            ww_u32 differ = (below_differs ? bytes_below(words[i], bounds) : 0) |
                            (above_differs ? bytes_below(bounds, words[i]) : 0);

            passed[i / 8] = ww_shift_in_flags<4>(passed[i / 8], if_equal ? ~differ : differ);
        }
    }

    template <class Predicate>
    WW_INLINE void test_all(bits_type bound, ww_u32 *passed) const
    {
        if constexpr (Predicate::IS_COMPARISON && PER_WORD == 4) {
            compare_packed<Predicate>(bound, passed);
        } else {
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                if (Predicate::test(as_item(bits_of(i)), as_item(bound)))
                    passed[i / 32] |= 1U << i % 32;
        }
    }

    static WW_INLINE partition_items test(const Tile &tile, const ww_span &span,
                                          const ww_u64 *bounds)
    {
        partition_items own = {};

        tile.read_own(own.words);
        own.template test_all<ww_predicate_0>((bits_type)bounds[0], own.masks[0]);
        own.template test_all<ww_predicate_1>((bits_type)bounds[1], own.masks[1]);
#pragma unroll
        for (int i = 0; i < MASKS; i++) {
            if (span.begin || span.is_last) {
                own.masks[0][i] &= Tile::own_in_span(span, i);
                own.masks[1][i] &= Tile::own_in_span(span, i);
            }
            own.masks[1][i] &= ~own.masks[0][i];
        }
        return own;
    }

    WW_INLINE ww_u32 count(int part) const
    {
        return ww_count_bits(masks[part]);
    }

    /* Writes the items of each part to the places from that part's on. */
    WW_INLINE void scatter(Tile &tile, ww_u32 first, ww_u32 second, ww_u32 third) const
    {
        constexpr ww_u32 SIZE = sizeof(item_type);
        ww_u32 start = shared_address(tile.items);
        ww_u32 next[] = {start + first * SIZE, start + second * SIZE, start + third * SIZE};

#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            ww_u32 bit = 1U << i % 32, at = next[2], unused = 0;

            ww_take_if(masks[0][i / 32], bit, next[0], SIZE, at);
            ww_take_if(masks[1][i / 32], bit, next[1], SIZE, at);
            ww_take_if(~(masks[0][i / 32] | masks[1][i / 32]), bit, next[2], SIZE, unused);
            *(bits_type *)ww_shared_pointer(at) = bits_of(i);
        }
    }
};

#endif
