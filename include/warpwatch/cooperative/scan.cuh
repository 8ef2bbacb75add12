/* Inclusive and exclusive scans. */
#ifndef WARPWATCH_COOPERATIVE_SCAN_CUH
#define WARPWATCH_COOPERATIVE_SCAN_CUH

#include <warpwatch/cooperative/deliver.cuh>

namespace ww
{
namespace detail
{

/* What the group's earlier warps add up to. The last lane has its warp's total. */
template <class Group, class T, class Op>
WW_DEVICE T before_warp(Group &group, T total, Op op)
{
    auto [before, of_block] = scan_warps<Group::warps>(group.block().post(total, LANES - 1), op);

    if constexpr (Group::kind != WW_GROUP_BLOCK) {
        auto of_blocks = group.post(of_block, 1, group.blocks() - 1);

        if (group.block_rank())
            before = op(group.template fold<T>(of_blocks, op, group.block_rank()), before);
    }
    return before;
}

template <class Group, class T, class Op>
WW_DEVICE prefix<T> scan_ranks(Group &group, T own, Op op)
{
    prefix<T> lanes = warp_scan(own, op);

    if constexpr (Group::kind == WW_GROUP_WARP) {
        return lanes;
    } else {
        T earlier = before_warp(group, lanes.through, op);

        return {op(earlier, lanes.before), op(earlier, lanes.through)};
    }
}

/* The inclusive scan of one rank's items. Adding the prefix to it afterwards is ITEMS independent
 * steps, and it need not wait for the other ranks. */
template <class T, int ITEMS, class Op>
WW_DEVICE void scan_own(const T (&items)[ITEMS], T (&running)[ITEMS], Op op)
{
    running[0] = items[0];
#pragma unroll
    for (int i = 1; i < ITEMS; i++)
        running[i] = op(running[i - 1], items[i]);
}

} // namespace detail

/* Item i of the result combines the items up to i by `op`, which is associative. `out` is an array
 * or a pointer. It holds ITEMS items under distributed, and may then be `items` itself. Otherwise
 * each receiver has its own, of group.size() * ITEMS, and that of another rank may be null. */
template <class Group, ww_result_kind KIND, class T, int ITEMS, class Out, class Op = sum>
WW_DEVICE void inclusive_scan(Group &group, result_policy<KIND> policy, const T (&items)[ITEMS],
                              Out &&out, Op op = Op())
{
    T slice[ITEMS];

    detail::scan_own(items, slice, op);
    detail::prefix<T> ranks = detail::scan_ranks(group, slice[ITEMS - 1], op);
#pragma unroll
    for (int i = 0; i < ITEMS - 1; i++)
        slice[i] = op(ranks.before, slice[i]);
    slice[ITEMS - 1] = ranks.through;
    detail::deliver(group, policy, slice, out);
}

/* Likewise, but item i combines `initial`, which all ranks agree on, and the items before i. */
template <class Group, ww_result_kind KIND, class T, int ITEMS, class Out, class Op = sum>
WW_DEVICE void exclusive_scan(Group &group, result_policy<KIND> policy, const T (&items)[ITEMS],
                              Out &&out, typename detail::exactly<T>::type initial, Op op = Op())
{
    T running[ITEMS], slice[ITEMS];

    detail::scan_own(items, running, op);
    slice[0] = op(initial, detail::scan_ranks(group, running[ITEMS - 1], op).before);
#pragma unroll
    for (int i = 1; i < ITEMS; i++)
        slice[i] = op(slice[0], running[i - 1]);
    detail::deliver(group, policy, slice, out);
}

} // namespace ww

#endif
