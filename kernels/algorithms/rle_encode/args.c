#include <inttypes.h>

#include "kernels/algorithms/rle_encode/rle.h"
#include "kernels/common/plan.h"
#include "kernels/runtime/device/types.h"

int ww_rle_check_problem(const ww_rle_encode_args *args, ww_err *err)
{
    if (ww_check_type("key_type", args->key_type, err))
        return -1;
    if (args->length_type != WW_U32 && args->length_type != WW_U64)
        return WW_FAIL(err, "'length_type' must be WW_U32 or WW_U64");
    if (args->length_type == WW_U32 && args->items > UINT32_MAX)
        return WW_FAIL(err,
                       "'length_type' must be WW_U64 for %" PRIu64 " items: a run of 2^32 or "
                       "more would not fit WW_U32",
                       args->items);
    return 0;
}

int ww_rle_check_args(const ww_rle_encode_args *args, ww_err *err)
{
    if (ww_rle_check_problem(args, err) ||
        ww_check_pointer("run_count", args->run_count, sizeof *args->run_count, err))
        return -1;
    if (args->items &&
        (ww_check_pointer("keys", args->keys, ww_type_size(args->key_type), err) ||
         ww_check_pointer("unique_keys", args->unique_keys, ww_type_size(args->key_type), err) ||
         ww_check_pointer("run_lengths", args->run_lengths, ww_type_size(args->length_type), err)))
        return -1;
    return 0;
}
