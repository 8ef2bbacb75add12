/* The algorithms that give a single value: reduce and any_of. */
#ifndef WARPWATCH_COOPERATIVE_REDUCE_CUH
#define WARPWATCH_COOPERATIVE_REDUCE_CUH

#include <warpwatch/cooperative/fold.cuh>
#include <warpwatch/cooperative/result_policy.cuh>

namespace ww
{
namespace detail
{

template <class Group, ww_result_kind KIND>
WW_DEVICE void check_single_value(const Group &group, result_policy<KIND> policy)
{
    static_assert(KIND != WW_DISTRIBUTED,
                  "a single value has no slices, so it cannot be distributed");
    policy.check(group);
}

/* Combines the totals of a cluster's or a grid's blocks. Under returned_to they go only to the
 * receiver's block, and only its warp reads them. */
template <class Group, ww_result_kind KIND, class T, class Out, class Op>
WW_DEVICE void reduce_blocks(Group &group, result_policy<KIND> policy, T total, Out &out, Op op)
{
    constexpr bool TO_ALL = KIND == WW_BROADCASTED;
    int receiver = policy.rank / Group::threads;
    auto totals = group.post(total, TO_ALL ? 0 : receiver, TO_ALL ? group.blocks() - 1 : receiver);

    if (TO_ALL || group.rank() / LANES == policy.rank / LANES) {
        total = group.template fold<T>(totals, op, group.blocks());
        if (policy.reaches(group))
            out = total;
    }
}

} // namespace detail

/* Combines all items of the group by `op`, which is associative and commutative. The order depends
 * only on the group's shape, so floating-point results repeat from run to run. */
template <class Group, ww_result_kind KIND, class T, int ITEMS, class Op = sum>
WW_DEVICE void reduce(Group &group, result_policy<KIND> policy, const T (&items)[ITEMS], T &out,
                      Op op = Op())
{
    detail::check_item_type<T>();
    detail::check_single_value(group, policy);
    T total = detail::warp_reduce(detail::fold<ITEMS>(items, op), op);

    if constexpr (Group::kind == WW_GROUP_WARP) {
        if constexpr (KIND == WW_BROADCASTED && !detail::is_symmetric<T, Op>)
            total = detail::from_lane(total, 0);
        if (policy.reaches(group))
            out = total;
    } else {
        const T *totals = group.block().post(total, 0);

        if constexpr (Group::kind != WW_GROUP_BLOCK)
            detail::reduce_blocks(group, policy, detail::fold<Group::warps>(totals, op), out, op);
        else if (policy.reaches(group))
            out = detail::fold<Group::warps>(totals, op);
    }
}

/* Whether `predicate` holds for any item of the group. */
template <class Group, ww_result_kind KIND, class T, int ITEMS, class Predicate = nonzero>
WW_DEVICE void any_of(Group &group, result_policy<KIND> policy, const T (&items)[ITEMS], bool &out,
                      Predicate predicate = Predicate())
{
    detail::check_single_value(group, policy);
    bool found = false;

#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        found |= bool(predicate(items[i]));
    /* A vote is one instruction, which nothing aimed at a single rank could beat. */
    if constexpr (Group::kind == WW_GROUP_WARP)
        found = __any_sync(detail::ALL_LANES, found);
    else
        found = __syncthreads_or(found);
    if constexpr (Group::kind > WW_GROUP_BLOCK)
        detail::reduce_blocks(group, policy, unsigned(found), out, maximum());
    else if (policy.reaches(group))
        out = found;
}

} // namespace ww

#endif
