/* Three-way partition: the items that pass the first predicate, those of the rest that pass the
 * second, and those that pass neither, each in input order. */
#ifndef WARPWATCH_THREE_WAY_PARTITION_H
#define WARPWATCH_THREE_WAY_PARTITION_H

#include <warpwatch/policy.h>
#include <warpwatch/predicate.h>

WW_BEGIN_API

/* Its tiles have fewer than 65,536 items. */
typedef ww_tile_policy ww_three_way_partition_policy;
extern const ww_policy_type ww_three_way_partition_policy_type;

/* Pointers are to device memory, aligned to their element and no more; no two ranges overlap. */
typedef struct {
    ww_type type;
    uint64_t items;
    ww_predicate predicates[2];
    const void *input;

    /* Each must hold its part, which has at most `items`. Nothing after a part is written. */
    void *parts[3];

    /* The items in the first part and in the second; always written, also for no items. */
    uint64_t *counts;

    /* At least what ww_three_way_partition_prepare asks for, at any address, with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_three_way_partition_args;

/* Compiles and loads the kernel, and says how much scratch memory it needs. Reads only the type,
 * `items` and the predicates. With a NULL policy the device's selector picks one. Fails as
 * WW_ERR_UNSUPPORTED when the device cannot run the policy, or lacks its form of a predicate. */
int ww_three_way_partition_prepare(ww_device *device, const ww_three_way_partition_args *args,
                                   const ww_three_way_partition_policy *policy,
                                   size_t *scratch_bytes, ww_err *err);

/* Queues the partition on the device's stream. */
int ww_three_way_partition(ww_device *device, const ww_three_way_partition_args *args,
                           const ww_three_way_partition_policy *policy, ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_three_way_partition_reference(const ww_three_way_partition_args *args, ww_err *err);

/* The same work by cub::DevicePartition, for comparison. Both fail as WW_ERR_UNSUPPORTED without
 * the optional CUB module, on the host, for relations other than WW_LESS and from 2^31 items on. */
int ww_three_way_partition_cub_prepare(ww_device *device, const ww_three_way_partition_args *args,
                                       size_t *scratch_bytes, ww_err *err);
int ww_three_way_partition_cub(ww_device *device, const ww_three_way_partition_args *args,
                               ww_err *err);

WW_END_API
#endif
