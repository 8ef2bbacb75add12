/* Tests a thread's items. A Predicate is a class that the host declares (ww_declare_predicate). */
#ifndef WW_KERNELS_COMMON_PREDICATE_CUH
#define WW_KERNELS_COMMON_PREDICATE_CUH

#include "kernels/common/own_items.cuh"

/* The top bit of each byte says whether that of `a` is below that of `b`. */
template <class Byte>
WW_INLINE ww_u32 ww_bytes_below(ww_u32 a, ww_u32 b)
{
    constexpr ww_u32 TOP_BITS = WW_TOP_BITS<4>;
    ww_u32 top_is_below = is_signed<Byte> ? a & ~b : ~a & b;
    ww_u32 rest_is_not = (a | TOP_BITS) - (b & ~TOP_BITS); /* no byte borrows from the next */

    return top_is_below | (~(a ^ b) & ~rest_is_not);
}

/* Bytes are bound by instructions, so a whole word of them is compared at once. The compiler works
 * out which orders pass, and drops the rest. */
template <class Predicate, class Byte>
WW_INLINE ww_u32 ww_compare_bytes(ww_u32 bytes, Byte bound)
{
    bool if_equal = Predicate::test(0, 0);
    ww_u32 bounds = (ww_u8)bound * 0x01010101U, differ = 0;

    if (Predicate::test(0, 1) != if_equal)
        differ |= ww_bytes_below<Byte>(bytes, bounds);
    if (Predicate::test(1, 0) != if_equal)
        differ |= ww_bytes_below<Byte>(bounds, bytes);
    return if_equal ? ~differ : differ;
}

template <class Predicate, class Item>
WW_INLINE ww_mask ww_passing(const ww_own_items<Item> &own, Item bound, const ww_span &span)
{
    ww_mask passed = {};

    if constexpr (Predicate::IS_COMPARISON && ww_own_items<Item>::PER_WORD == 4) {
#pragma unroll
        for (int i = WW_PER_THREAD / 4 - 1; i >= 0; i--)
            passed.shift_in<4>(i, ww_compare_bytes<Predicate>(own.words[i], bound));
    } else {
#pragma unroll
        for (int i = 0; i < WW_PER_THREAD; i++)
            passed.set_if(Predicate::test(own[i], bound), i);
    }
    passed.clip(span);
    return passed;
}

#endif
