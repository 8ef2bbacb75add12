/* Reduction by key: for each run of equal neighbouring keys, its last key and what its values
 * combine to. Keys are compared with ==, as in <warpwatch/rle_encode.h>. */
#ifndef WARPWATCH_REDUCE_BY_KEY_H
#define WARPWATCH_REDUCE_BY_KEY_H

#include <warpwatch/operator.h>
#include <warpwatch/policy.h>

WW_BEGIN_API

typedef ww_tile_policy ww_reduce_by_key_policy;
extern const ww_policy_type ww_reduce_by_key_policy_type;

/* Pointers are to device memory, aligned to their element; no two ranges overlap. */
typedef struct {
    ww_type key_type, value_type;
    ww_operator op;
    uint64_t items;
    const void *keys, *values;

    /* One element for each run, so at most `items`. Nothing after the last run is written. */
    void *unique_keys, *reductions;
    uint64_t *run_count; /* always written, also for no items */

    /* At least what ww_reduce_by_key_prepare asks for, at any address and with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_reduce_by_key_args;

/* Compiles and loads the kernel, and says how much scratch memory it needs. It reads none of the
 * arrays. With a NULL policy the device's selector picks one by the type of the keys. Fails as
 * WW_ERR_UNSUPPORTED when the device cannot run the policy. */
int ww_reduce_by_key_prepare(ww_device *device, const ww_reduce_by_key_args *args,
                             const ww_reduce_by_key_policy *policy, size_t *scratch_bytes,
                             ww_err *err);

/* Queues the work on the device's stream. */
int ww_reduce_by_key(ww_device *device, const ww_reduce_by_key_args *args,
                     const ww_reduce_by_key_policy *policy, ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_reduce_by_key_reference(const ww_reduce_by_key_args *args, ww_err *err);

/* The same work by cub::DeviceReduce, for comparison: sums of WW_I32 by integer keys. Both fail as
 * WW_ERR_UNSUPPORTED for anything else, without the optional CUB module, on the host and from 2^31
 * items on. */
int ww_reduce_by_key_cub_prepare(ww_device *device, const ww_reduce_by_key_args *args,
                                 size_t *scratch_bytes, ww_err *err);
int ww_reduce_by_key_cub(ww_device *device, const ww_reduce_by_key_args *args, ww_err *err);

WW_END_API

#endif
