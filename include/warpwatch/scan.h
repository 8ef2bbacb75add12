/* Scan: each output combines the inputs up to its own position. The inclusive sum of 3, 1, 4 is
 * 3, 4, 8, and the exclusive one is 0, 3, 4. */
#ifndef WARPWATCH_SCAN_H
#define WARPWATCH_SCAN_H

#include <warpwatch/operator.h>
#include <warpwatch/policy.h>

WW_BEGIN_API

typedef ww_tile_policy ww_scan_policy;
extern const ww_policy_type ww_scan_policy_type;

/* Pointers are to device memory, aligned to their element; the output may be the input itself, and
 * no other ranges overlap. */
typedef struct {
    ww_type type;
    ww_operator op;
    bool exclusive;   /* an output combines `initial` and the inputs before its position */
    ww_value initial; /* in the member of the items' type; an inclusive scan ignores it */
    uint64_t items;
    const void *input;
    void *output;

    /* At least what ww_scan_prepare asks for, at any address and with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_scan_args;

/* Compiles and loads the kernel, and says how much scratch memory it needs. It reads none of the
 * arrays. With a NULL policy the device's selector picks one. Fails as WW_ERR_UNSUPPORTED when the
 * device cannot run the policy. */
int ww_scan_prepare(ww_device *device, const ww_scan_args *args, const ww_scan_policy *policy,
                    size_t *scratch_bytes, ww_err *err);

/* Queues the work on the device's stream. */
int ww_scan(ww_device *device, const ww_scan_args *args, const ww_scan_policy *policy, ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_scan_reference(const ww_scan_args *args, ww_err *err);

/* The same work by cub::DeviceScan, for comparison: exclusive sums from 0. Both fail as
 * WW_ERR_UNSUPPORTED for anything else, without the optional CUB module, on the host and from 2^31
 * items on. */
int ww_scan_cub_prepare(ww_device *device, const ww_scan_args *args, size_t *scratch_bytes,
                        ww_err *err);
int ww_scan_cub(ww_device *device, const ww_scan_args *args, ww_err *err);

WW_END_API

#endif
