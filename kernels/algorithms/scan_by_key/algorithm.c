/* Scan by key: its arguments. It shares its host version and its reference with the plain scan. */
#include <warpwatch/scan_by_key.h>

#include "kernels/common/host_scan.h"
#include "kernels/common/tile_algorithm.h"

static int describe(const void *untyped, bool on_gpu, ww_tile_call *call, ww_err *err)
{
    const ww_scan_by_key_args *args = untyped;

    (void)on_gpu;
    *call = (ww_tile_call){
        args->items,
        {{"keys", args->key_type, args->keys}, {"values", args->value_type, args->values}},
        {{"output", args->value_type, args->output}},
        .constants = {args->initial}};
    ww_buf_printf(&call->declarations, "constexpr bool WW_EXCLUSIVE = %d;\n", args->exclusive);
    if (ww_use_keys(call, "key_type", args->key_type, err))
        return -1;
    return ww_use_operator(call, "value_type", args->value_type, args->op, err);
}

static const ww_tile_algorithm algorithm = {describe, ww_host_scan_count, ww_host_scan_emit,
                                            ww_host_scan_reference};

WW_TILE_ALGORITHM(scan_by_key, algorithm, ww_tile_policy_check)
