/* What the files of batched_copy share. */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_COPY_H
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_COPY_H

#include <warpwatch/batched_copy.h>

#include "kernels/algorithms/batched_copy/params.h"

/* The type and the number of buffers. */
int ww_batched_copy_check_problem(const ww_batched_copy_args *args, ww_err *err);

/* Those, and the arrays' pointers. */
int ww_batched_copy_check_args(const ww_batched_copy_args *args, ww_err *err);

/* From an array in host memory. */
static inline uint64_t ww_buffer_size(const ww_batched_copy_args *args, uint64_t index)
{
    return args->size_type == WW_U32 ? ((const uint32_t *)args->sizes)[index]
                                     : ((const uint64_t *)args->sizes)[index];
}

/* What either algorithm's fields say about large buffers. */
typedef struct {
    int threads_per_block, bytes_per_thread, tile_bytes;
    int threshold; /* no concern of the spreading kernel's, so not among the fields */
} ww_spread_policy;

/* What the survey needs of a lookahead policy. */
typedef struct {
    int group_bytes, threshold;
} ww_survey_policy;

extern const ww_policy_type ww_spread_policy_type, ww_survey_policy_type;
ww_spread_policy ww_spread_policy_of(const ww_batched_copy_policy *policy);

void ww_batched_copy_on_host(ww_device *device, const ww_batched_copy_args *args,
                             const ww_batched_copy_policy *policy,
                             const ww_batched_copy_params *params);

#endif
