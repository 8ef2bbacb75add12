/* Scan by key: a scan of the values, as in <warpwatch/scan.h>, that starts again at each run of
 * equal neighbouring keys. Keys are compared with ==. */
#ifndef WARPWATCH_SCAN_BY_KEY_H
#define WARPWATCH_SCAN_BY_KEY_H

#include <warpwatch/operator.h>
#include <warpwatch/policy.h>

WW_BEGIN_API

typedef ww_tile_policy ww_scan_by_key_policy;
extern const ww_policy_type ww_scan_by_key_policy_type;

/* Pointers are to device memory, aligned to their element; the output may be the values themselves,
 * and no other ranges overlap. */
typedef struct {
    ww_type key_type, value_type;
    ww_operator op;
    bool exclusive;   /* an output combines `initial` and the earlier values of its run */
    ww_value initial; /* in the member of the values' type; an inclusive scan ignores it */
    uint64_t items;
    const void *keys, *values;
    void *output;

    /* At least what ww_scan_by_key_prepare asks for, at any address and with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_scan_by_key_args;

/* Compiles and loads the kernel, and says how much scratch memory it needs. It reads none of the
 * arrays. With a NULL policy the device's selector picks one by the type of the keys. Fails as
 * WW_ERR_UNSUPPORTED when the device cannot run the policy. */
int ww_scan_by_key_prepare(ww_device *device, const ww_scan_by_key_args *args,
                           const ww_scan_by_key_policy *policy, size_t *scratch_bytes, ww_err *err);

/* Queues the work on the device's stream. */
int ww_scan_by_key(ww_device *device, const ww_scan_by_key_args *args,
                   const ww_scan_by_key_policy *policy, ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_scan_by_key_reference(const ww_scan_by_key_args *args, ww_err *err);

/* The same work by cub::DeviceScan, for comparison: exclusive sums of WW_I32 from 0, by integer
 * keys. Both fail as WW_ERR_UNSUPPORTED for anything else, without the optional CUB module, on the
 * host and from 2^31 items on. */
int ww_scan_by_key_cub_prepare(ww_device *device, const ww_scan_by_key_args *args,
                               size_t *scratch_bytes, ww_err *err);
int ww_scan_by_key_cub(ww_device *device, const ww_scan_by_key_args *args, ww_err *err);

WW_END_API

#endif
