/* three_way_partition by CUB, with the 32-bit item count that it is fastest with. */
#include <cub/device/device_partition.cuh>

#include <warpwatch/three_way_partition.h>

#include "kernels/runtime/cuda/cub_module.h"
#include "kernels/runtime/device/types.h"

template <class Item>
struct is_below {
    Item bound;

    __host__ __device__ bool operator()(const Item &item) const
    {
        return item < bound;
    }
};

template <class Item>
static const char *partition(const ww_three_way_partition_args &args, size_t *wanted_bytes,
                             void *stream)
{
    size_t bytes = args.scratch_bytes;
    is_below<Item> first, second;

    memcpy(&first.bound, &args.predicates[0].bound, sizeof(Item));
    memcpy(&second.bound, &args.predicates[1].bound, sizeof(Item));
    cudaError_t error = cub::DevicePartition::If(
        wanted_bytes ? nullptr : args.scratch, wanted_bytes ? *wanted_bytes : bytes,
        (const Item *)args.input, (Item *)args.parts[0], (Item *)args.parts[1],
        (Item *)args.parts[2], (long long *)args.counts, (int)args.items, first, second,
        (cudaStream_t)stream);

    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

extern "C" ww_cub_function ww_cub_three_way_partition;

const char *ww_cub_three_way_partition(const void *untyped, size_t *scratch_bytes, void *stream)
{
    const ww_three_way_partition_args &args = *(const ww_three_way_partition_args *)untyped;

#define CASE(type, Item)                                                                           \
    case type:                                                                                     \
        return partition<Item>(args, scratch_bytes, stream);
    switch (args.type) {
        WW_EACH_TYPE(CASE)
    default:
        return "no such type";
    }
}
