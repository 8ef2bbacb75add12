/* Sorting. Each warp sorts its items in registers. Sorted runs are then merged in pairs through the
 * exchange buffer: first within each block, and then across the blocks. */
#ifndef WARPWATCH_COOPERATIVE_SORT_CUH
#define WARPWATCH_COOPERATIVE_SORT_CUH

#include <warpwatch/cooperative/deliver.cuh>
#include <warpwatch/cooperative/sort_networks.cuh>

namespace ww
{
namespace detail
{

/* Turns a float's bits into an integer of the same order, and back. */
template <class Bits>
WW_DEVICE Bits mirror_negatives(Bits bits)
{
    return bits ^ (bits >> (8 * sizeof bits - 1) & highest<Bits>);
}

template <class T>
WW_DEVICE auto to_key(T item)
{
    if constexpr (is_same<T, float>)
        return mirror_negatives(int(to_word(item)));
    else if constexpr (is_same<T, double>)
        return mirror_negatives((long long)to_word(item));
    else
        return +item;
}

template <class T, class Key>
WW_DEVICE T from_key(Key key)
{
    if constexpr (is_floating<T>)
        return from_word<T>(mirror_negatives(key));
    else
        return T(key);
}

/* Merges pairs of sorted runs that span `ranks` ranks each. A rank searches for how many keys of
 * each run come before its slice. The next N of both, one lot backwards, then hold the slice as
 * their pairwise minima, so no load has to wait for a comparison. */
template <class Group, class Key, int N>
WW_DEVICE void merge_runs(Group &group, Key (&keys)[N], int ranks)
{
    auto key_at = [&](int index) { return *group.template exchange_slot<Key, N>(index); };
    int before = unsigned(group.rank()) % (2 * ranks) * N, first = group.rank() * N - before;
    int middle = min(first + ranks * N, group.size() * N);
    int end = min(middle + ranks * N, group.size() * N);
    int left = max(first, first + before - (end - middle)), limit = min(first + before, middle);
    int both = first + middle + before; /* the sum of the two places where the slice starts */

    put_in_exchange(group, keys);
    group.sync();
    while (left < limit) {
        int probe = (left + limit) >> 1;

        if (key_at(probe) <= key_at(both - probe - 1))
            left = probe + 1;
        else
            limit = probe;
    }
#pragma unroll
    for (int i = 0; i < N; i++) {
        int a = left + i, b = both - left + N - 1 - i;

        keys[i] =
            minimum()(a < middle ? key_at(a) : highest<Key>, b < end ? key_at(b) : highest<Key>);
    }
    group.sync();
    sort_own_bitonic(keys);
}

template <class Group, class Key, int N>
WW_DEVICE void merge_all(Group &group, Key (&keys)[N], int ranks_in_a_run)
{
#pragma unroll(Group::kind == WW_GROUP_BLOCK && sizeof keys <= 32 ? 5 : 1)
    for (int ranks = ranks_in_a_run; ranks < group.size(); ranks *= 2)
        merge_runs(group, keys, ranks);
}

} // namespace detail

/* Sorts the group's items in ascending order; `out` is as for a scan. Floating-point items are in
 * IEEE 754's total order: -NaN, -infinity, ..., -0.0, 0.0, ..., infinity, NaN. */
template <class Group, ww_result_kind KIND, class T, int ITEMS, class Out>
WW_DEVICE void sort(Group &group, result_policy<KIND> policy, const T (&items)[ITEMS], Out &&out)
{
    decltype(detail::to_key(T())) keys[ITEMS];
    T slice[ITEMS];

#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        keys[i] = detail::to_key(items[i]);
    detail::sort_warp(keys);
    if constexpr (Group::kind >= WW_GROUP_BLOCK)
        detail::merge_all(group.block(), keys, detail::LANES);
    if constexpr (Group::kind > WW_GROUP_BLOCK)
        detail::merge_all(group, keys, Group::threads);
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        slice[i] = detail::from_key<T>(keys[i]);
    detail::deliver(group, policy, slice, out);
}

} // namespace ww

#endif
