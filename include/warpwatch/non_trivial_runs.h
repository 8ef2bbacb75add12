/* Non-trivial runs: where each run of two or more equal neighbours starts, and its length. Keys are
 * compared with ==. */
#ifndef WARPWATCH_NON_TRIVIAL_RUNS_H
#define WARPWATCH_NON_TRIVIAL_RUNS_H

#include <warpwatch/policy.h>

WW_BEGIN_API

typedef ww_tile_policy ww_non_trivial_runs_policy;
extern const ww_policy_type ww_non_trivial_runs_policy_type;

/* Pointers are to device memory, aligned to their element; no two ranges overlap. */
typedef struct {
    ww_type key_type;

    /* Of the offsets and the lengths: WW_U32 or WW_U64. WW_U32 is refused from 2^32 items on. */
    ww_type offset_type;

    uint64_t items;
    const void *keys;

    /* One element for each such run, so at most items / 2. Nothing after the last is written. */
    void *run_offsets, *run_lengths;
    uint64_t *run_count; /* always written, also for no items */

    /* At least what ww_non_trivial_runs_prepare asks for, at any address and with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_non_trivial_runs_args;

/* Compiles and loads the kernel, and says how much scratch memory it needs. It reads none of the
 * arrays. With a NULL policy the device's selector picks one. Fails as WW_ERR_UNSUPPORTED when the
 * device cannot run the policy. */
int ww_non_trivial_runs_prepare(ww_device *device, const ww_non_trivial_runs_args *args,
                                const ww_non_trivial_runs_policy *policy, size_t *scratch_bytes,
                                ww_err *err);

/* Queues the work on the device's stream. */
int ww_non_trivial_runs(ww_device *device, const ww_non_trivial_runs_args *args,
                        const ww_non_trivial_runs_policy *policy, ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_non_trivial_runs_reference(const ww_non_trivial_runs_args *args, ww_err *err);

/* The same work by cub::DeviceRunLengthEncode, for comparison: integer keys, with WW_U32 offsets.
 * Both fail as WW_ERR_UNSUPPORTED for anything else, without the optional CUB module, on the host
 * and from 2^31 items on. */
int ww_non_trivial_runs_cub_prepare(ww_device *device, const ww_non_trivial_runs_args *args,
                                    size_t *scratch_bytes, ww_err *err);
int ww_non_trivial_runs_cub(ww_device *device, const ww_non_trivial_runs_args *args, ww_err *err);

WW_END_API

#endif
