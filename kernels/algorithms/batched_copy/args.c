#include <inttypes.h>

#include "kernels/algorithms/batched_copy/copy.h"
#include "kernels/common/plan.h"

int ww_batched_copy_check_problem(const ww_batched_copy_args *args, ww_err *err)
{
    if (args->size_type != WW_U32 && args->size_type != WW_U64)
        return WW_FAIL(err, "'size_type' must be WW_U32 or WW_U64");
    /* The queue numbers buffers and tiles with 32 bits, and each large buffer rounds up to a tile.
     */
    if (args->buffers > 1ULL << 31)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "'buffers' must be at most 2^31, not %" PRIu64,
                          args->buffers);
    return 0;
}

int ww_batched_copy_check_args(const ww_batched_copy_args *args, ww_err *err)
{
    if (ww_batched_copy_check_problem(args, err))
        return -1;
    if (args->buffers &&
        (ww_check_pointer("sources", args->sources, sizeof *args->sources, err) ||
         ww_check_pointer("destinations", args->destinations, sizeof *args->destinations, err) ||
         ww_check_pointer("sizes", args->sizes, ww_type_size(args->size_type), err)))
        return -1;
    return 0;
}
