/* Run-length encoding: the key and the length of each run of equal neighbours.
 *
 * Keys are compared with ==. So each NaN is a run by itself, and 0.0 and -0.0 are one run. The key
 * that is kept is the run's last. */
#ifndef WARPWATCH_RLE_ENCODE_H
#define WARPWATCH_RLE_ENCODE_H

#include <warpwatch/policy.h>

WW_BEGIN_API

typedef ww_tile_policy ww_rle_encode_policy;
extern const ww_policy_type ww_rle_encode_policy_type;

/* Pointers are to device memory, aligned to their element and no more; no two ranges overlap. */
typedef struct {
    ww_type key_type;

    /* WW_U32 or WW_U64. WW_U32 is refused from 2^32 items on, where a length might not fit. */
    ww_type length_type;

    uint64_t items;
    const void *keys;

    /* One element for each run, so at most `items`. Nothing after the last run is written. */
    void *unique_keys;
    void *run_lengths;
    uint64_t *run_count; /* always written, also for no items */

    /* At least what ww_rle_encode_prepare asks for, at any address and with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_rle_encode_args;

/* Compiles and loads the kernel, and says how much scratch memory it needs. Reads only the types
 * and `items`. With a NULL policy the device's selector picks one. Fails as WW_ERR_UNSUPPORTED when
 * the device cannot run the policy. */
int ww_rle_encode_prepare(ww_device *device, const ww_rle_encode_args *args,
                          const ww_rle_encode_policy *policy, size_t *scratch_bytes, ww_err *err);

/* Queues the encoding on the device's stream. */
int ww_rle_encode(ww_device *device, const ww_rle_encode_args *args,
                  const ww_rle_encode_policy *policy, ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_rle_encode_reference(const ww_rle_encode_args *args, ww_err *err);

/* The same work by cub::DeviceRunLengthEncode, for comparison. Both fail as WW_ERR_UNSUPPORTED
 * without the optional CUB module, on the host, for WW_U64 lengths and from 2^31 items on. */
int ww_rle_encode_cub_prepare(ww_device *device, const ww_rle_encode_args *args,
                              size_t *scratch_bytes, ww_err *err);
int ww_rle_encode_cub(ww_device *device, const ww_rle_encode_args *args, ww_err *err);

WW_END_API
#endif
