/* One group that does one task over and over. The host supplies the typedef ww_item, the struct
 * ww_task and the result policy's constants. */
#include "kernels/cooperative/any_group.cuh"
#include "kernels/cooperative/repeat.cuh"

constexpr int EXCHANGE_BYTES =
    WW_COOP_GIVES_ARRAY(ww_task::operation) ? ww::room_for<ww_item, ww_task::items> : 0;

template <class Group, class Policy>
struct task_call {
    Group &group;
    Policy policy;

    template <class Out>
    WW_INLINE void operator()(const ww_item (&items)[ww_task::items], Out &out) const
    {
        coop_call<ww_task::operation>(group, policy, items, out);
    }
};

template <int OPERATION, ww_result_kind RESULT>
WW_INLINE void repeat_task(const ww_coop_params &params)
{
    auto group =
        coop_make_group<ww_task::group, ww_task::threads, WW_COOP_CLUSTER_BLOCKS, EXCHANGE_BYTES>(
            params.grid_scratch);
    coop_repeater<ww_item, ww_task::items> repeat(params, group.rank(), group.size());
    ww::result_policy<RESULT> policy = {ww_policy::rank};
    int place = RESULT != WW_RETURNED_TO ? group.rank() : policy.reaches(group) ? 0 : -1;
    task_call<decltype(group), decltype(policy)> call = {group, policy};

    if constexpr (OPERATION == WW_COOP_ANY_OF)
        repeat.template value<bool>(place, call);
    else if constexpr (!WW_COOP_GIVES_ARRAY(OPERATION))
        repeat.template value<ww_item>(place, call);
    else if constexpr (RESULT == WW_DISTRIBUTED)
        repeat.slice(call);
    else
        repeat.array(place, call);
}

extern "C" {
__device__ ww_u32 ww_shared_bytes =
    coop_shared_bytes<ww_task::threads, WW_COOP_CLUSTER_BLOCKS, EXCHANGE_BYTES>;

__global__ void __launch_bounds__(ww_task::threads) cooperative(const ww_coop_params params)
{
    repeat_task<ww_task::operation, ww_result_kind(ww_policy::result)>(params);
}
}
