/* Totals: what a tile tells the later ones.
 *
 * A total is an item or a ww_pair. Its operator has the members of ww::sum: it is associative and
 * has an identity, and it is given the earlier total first. */
#ifndef WW_KERNELS_COMMON_TOTALS_CUH
#define WW_KERNELS_COMMON_TOTALS_CUH

#include "kernels/common/warp.cuh"

/* Within a tile the count has 32 bits. Between tiles it has 64, and stays below 2^60. */
template <class Count, class Value>
struct ww_pair {
    Count count;
    Value value;
};

/* Adds the counts, and combines the values by Op. */
template <class Op>
struct ww_counting {
    template <class Pair>
    static WW_INLINE Pair identity()
    {
        return {0, Op::template identity<decltype(Pair::value)>()};
    }

    template <class Pair>
    WW_INLINE Pair operator()(Pair a, Pair b) const
    {
        return {a.count + b.count, Op()(a.value, b.value)};
    }
};

/* The count is that of the boundaries between segments, and the value that of the last segment. */
template <class Op>
struct ww_segmented : ww_counting<Op> {
    template <class Pair>
    WW_INLINE Pair operator()(Pair a, Pair b) const
    {
        return {a.count + b.count, b.count ? b.value : Op()(a.value, b.value)};
    }
};

template <class Op>
constexpr bool ww_commutes = is_built_in<Op>;
template <class Op>
constexpr bool ww_commutes<ww_counting<Op>> = ww_commutes<Op>;

/* Whether the bits of a total depend on how its terms are grouped. */
template <class T, class Op>
constexpr bool ww_rounds = is_floating<T> &&is_same<Op, ww::sum>;
template <class Count, class Value, template <class> class Pairwise, class Op>
constexpr bool ww_rounds<ww_pair<Count, Value>, Pairwise<Op>> = ww_rounds<Value, Op>;

/* A warp combines totals in windows of 32, with one for each lane. Each window goes through
 * ww_window_total, and what those combine to goes through ww_warp_total. If the operator commutes,
 * the lanes thus exchange their totals once, and otherwise once for each window. */
template <class Op, class T>
WW_INLINE T ww_window_total(T own)
{
    if constexpr (ww_commutes<Op>)
        return own;
    else
        return from_lane(warp_inclusive_scan(own, Op()), WW_WARP - 1);
}

template <class Op, class T>
WW_INLINE T ww_warp_total(T windows)
{
    if constexpr (ww_commutes<Op>)
        return warp_reduce(windows, Op());
    else
        return windows;
}

#endif
