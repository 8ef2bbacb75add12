/* Makes a list of calls on one scratch memory, with nothing between them. Before it come
 * coop_steps.h, the typedef T and the constants GROUP, THREADS, BLOCKS and ITEMS. */
#define WW_GRID_MAX_POLLS (1 << 24)
#include "kernels/cooperative/any_group.cuh"

constexpr int EXCHANGE_BYTES = ww::room_for<T, ITEMS>, STEPS_PER_GROUP_OBJECT = 7;

struct latest {
    template <class Item>
    static WW_INLINE Item identity()
    {
        return 0;
    }

    WW_INLINE T operator()(T a, T b) const
    {
        return b != 0 ? b : a;
    }
};

template <int OPERATION, class Group, class Out>
WW_INLINE void call(Group &group, const coop_step &step, const T (&items)[ITEMS], Out &out)
{
    if (step.operation != OPERATION)
        return;
    if (step.result == WW_BROADCASTED)
        coop_call<OPERATION>(group, ww::broadcasted(), items, out);
    else if (step.result == WW_RETURNED_TO)
        coop_call<OPERATION>(group, ww::returned_to(step.rank), items, out);
    else if constexpr (WW_COOP_GIVES_ARRAY(OPERATION))
        coop_call<OPERATION>(group, ww::distributed(), items, out);
}

template <class Group>
WW_INLINE void take_step(Group &group, int index, const coop_step &step)
{
    T items[ITEMS], own[COOP_PRIVATE_BYTES / sizeof(T)];
    T *output = (T *)coop_output(&step, index, group.rank(), group.size());
    T *out = step.is_private ? own : output;
    int count = step.is_private ? group.size() * ITEMS : 0;

    for (int i = 0; i < ITEMS; i++)
        items[i] = ((const T *)step.items)[(index * group.size() + group.rank()) * ITEMS + i];
    for (int i = 0; i < count; i++)
        own[i] = output[i];
    call<WW_COOP_SUM>(group, step, items, *output);
    call<WW_COOP_MIN>(group, step, items, *output);
    call<WW_COOP_MAX>(group, step, items, *output);
    call<WW_COOP_ANY_OF>(group, step, items, *(bool *)output);
    call<WW_COOP_INCLUSIVE_SCAN>(group, step, items, out);
    call<WW_COOP_EXCLUSIVE_SCAN>(group, step, items, out);
    call<WW_COOP_SORT>(group, step, items, out);
    if (step.operation == COOP_LATEST)
        ww::exclusive_scan(group, ww::distributed(), items, out, 1, latest());
    for (int i = 0; i < count; i++)
        output[i] = own[i];
}

extern "C" {
__device__ ww_u32 ww_shared_bytes = coop_shared_bytes<THREADS, BLOCKS, EXCHANGE_BYTES>;

__global__ void __launch_bounds__(THREADS) take_steps(const coop_steps list)
{
    for (int first = 0; first < list.count; first += STEPS_PER_GROUP_OBJECT) {
        auto group = coop_make_group<GROUP, THREADS, BLOCKS, EXCHANGE_BYTES>(list.grid_scratch);
        int index = (blockIdx.x * THREADS + threadIdx.x) / group.size();

        for (int i = first; i < min(first + STEPS_PER_GROUP_OBJECT, list.count); i++)
            take_step(group, index, coop_step(list.steps[i]));
    }
}
}
