/* The suites' tasks by CUB's warp and block primitives, in the same loop as ours. CUB has no
 * any_of, so that is the vote of cooperative groups for a warp, and a reduction for a block. */
#include <cooperative_groups.h>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <type_traits>

#include "kernels/cooperative/plan.h"
#include "kernels/cooperative/repeat.cuh"
#include "kernels/runtime/cuda/cub_module.h"

namespace
{

template <int THREADS, class ForWarp, class ForBlock>
using for_group = std::conditional_t<THREADS == 32, ForWarp, ForBlock>;

/* Lends `use` a primitive, and then synchronises as CUB asks before its storage is used again. */
template <class Primitive, int THREADS, class Use>
__device__ __forceinline__ void with(Use use)
{
    __shared__ typename Primitive::TempStorage storage;

    use(Primitive(storage));
    if constexpr (THREADS == 32)
        __syncwarp();
    else
        __syncthreads();
}

template <class T, int ITEMS>
__device__ __forceinline__ T sum_own(const T (&items)[ITEMS])
{
    return cub::ThreadReduce(items, ::cuda::std::plus<>());
}

template <int THREADS, class T, int ITEMS>
__device__ __forceinline__ void sum(T (&items)[ITEMS], T &out)
{
    with<for_group<THREADS, cub::WarpReduce<T>, cub::BlockReduce<T, THREADS>>, THREADS>(
        [&](auto &&reducer) { out = reducer.Sum(sum_own(items)); });
}

template <int THREADS, class T, int ITEMS>
__device__ __forceinline__ void any_of(T (&items)[ITEMS], bool &out)
{
    bool found = false;

    for (int i = 0; i < ITEMS; i++)
        found |= items[i] != 0;
    if constexpr (THREADS == 32)
        out = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block())
                  .any(found);
    else
        with<cub::BlockReduce<int, THREADS>, THREADS>(
            [&](auto &&reducer) { out = reducer.Sum(int(found)); });
}

/* WarpScan takes one item for each lane. Of BlockScan's algorithms, warp scans wait least. */
template <int THREADS, class T, int ITEMS>
__device__ __forceinline__ void scan(T (&items)[ITEMS], T (&out)[ITEMS])
{
    if constexpr (THREADS != 32) {
        with<cub::BlockScan<T, THREADS, cub::BLOCK_SCAN_WARP_SCANS>, THREADS>(
            [&](auto &&scanner) { scanner.InclusiveSum(items, out); });
    } else if constexpr (ITEMS == 1) {
        with<cub::WarpScan<T>, THREADS>(
            [&](auto &&scanner) { scanner.InclusiveSum(items[0], out[0]); });
    } else {
        T before;

        out[0] = items[0];
        for (int i = 1; i < ITEMS; i++)
            out[i] = out[i - 1] + items[i];
        with<cub::WarpScan<T>, THREADS>(
            [&](auto &&scanner) { scanner.ExclusiveSum(out[ITEMS - 1], before); });
        for (int i = 0; i < ITEMS; i++)
            out[i] += before;
    }
}

template <int THREADS, bool BY_RADIX, class T, int ITEMS>
__device__ __forceinline__ void sort(T (&items)[ITEMS], T (&out)[ITEMS])
{
    for (int i = 0; i < ITEMS; i++)
        out[i] = items[i];
    if constexpr (BY_RADIX)
        with<cub::BlockRadixSort<T, THREADS, ITEMS>, THREADS>(
            [&](auto &&sorter) { sorter.Sort(out); });
    else
        with<for_group<THREADS, cub::WarpMergeSort<T, ITEMS>,
                       cub::BlockMergeSort<T, THREADS, ITEMS>>,
             THREADS>([&](auto &&sorter) { sorter.Sort(out, ::cuda::std::less<T>()); });
}

template <class T, int ITEMS, int THREADS, ww_coop_operation OPERATION, bool BY_RADIX = false>
__global__ void __launch_bounds__(THREADS) repeat_task(const ww_coop_params params)
{
    coop_repeater<T, ITEMS> repeat(params, threadIdx.x, THREADS);
    int place = threadIdx.x ? -1 : 0;

    if constexpr (OPERATION == WW_COOP_SUM)
        repeat.template value<T>(place, [](auto &items, auto &out) { sum<THREADS>(items, out); });
    else if constexpr (OPERATION == WW_COOP_ANY_OF)
        repeat.template value<bool>(place,
                                    [](auto &items, auto &out) { any_of<THREADS>(items, out); });
    else if constexpr (OPERATION == WW_COOP_INCLUSIVE_SCAN)
        repeat.slice([](auto &items, auto &out) { scan<THREADS>(items, out); });
    else
        repeat.slice([](auto &items, auto &out) { sort<THREADS, BY_RADIX>(items, out); });
}

using kernel = void (*)(ww_coop_params);

template <class T, int ITEMS, int THREADS>
kernel for_operation(ww_coop_operation operation)
{
    switch (operation) {
    case WW_COOP_SUM:
        return repeat_task<T, ITEMS, THREADS, WW_COOP_SUM>;
    case WW_COOP_ANY_OF:
        return repeat_task<T, ITEMS, THREADS, WW_COOP_ANY_OF>;
    case WW_COOP_INCLUSIVE_SCAN:
        return repeat_task<T, ITEMS, THREADS, WW_COOP_INCLUSIVE_SCAN>;
    default:
        return repeat_task<T, ITEMS, THREADS, WW_COOP_SORT>;
    }
}

template <class T, int ITEMS>
kernel for_shape(const ww_coop_plan &plan)
{
    if (plan.peer == WW_COOP_CUB_RADIX)
        return repeat_task<T, ITEMS, WW_COOP_THREADS, WW_COOP_SORT, true>;
    if (plan.args.group == WW_GROUP_WARP)
        return for_operation<T, ITEMS, 32>(plan.args.task.operation);
    return for_operation<T, ITEMS, WW_COOP_THREADS>(plan.args.task.operation);
}

template <class T>
kernel for_items(const ww_coop_plan &plan)
{
    int items = plan.args.task.items_per_rank;

    return items == 1   ? for_shape<T, 1>(plan)
           : items == 4 ? for_shape<T, 4>(plan)
                        : for_shape<T, 16>(plan);
}

kernel for_type(const ww_coop_plan &plan)
{
    switch (plan.args.task.type) {
    case WW_I32:
        return for_items<int32_t>(plan);
    case WW_I64:
        return for_items<int64_t>(plan);
    case WW_F32:
        return for_items<float>(plan);
    default:
        return for_items<double>(plan);
    }
}

} // namespace

extern "C" ww_cub_function ww_cub_cooperative;

const char *ww_cub_cooperative(const void *untyped, size_t *scratch_bytes, void *stream)
{
    if (scratch_bytes) {
        *scratch_bytes = 0;
        return nullptr;
    }
    const ww_coop_cub_call &call = *(const ww_coop_cub_call *)untyped;
    for_type(*call.plan)<<<1, call.plan->ranks, 0, (cudaStream_t)stream>>>(*call.params);
    cudaError_t error = cudaGetLastError();

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
