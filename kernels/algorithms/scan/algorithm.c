/* Scan: its arguments. On the host it is a scan by key without keys. */
#include <warpwatch/scan.h>

#include "kernels/common/host_scan.h"
#include "kernels/common/tile_algorithm.h"

static int describe(const void *untyped, bool on_gpu, ww_tile_call *call, ww_err *err)
{
    const ww_scan_args *args = untyped;

    (void)on_gpu;
    *call = (ww_tile_call){args->items,
                           {{"input", args->type, args->input}},
                           {{"output", args->type, args->output}},
                           .constants = {args->initial}};
    ww_buf_printf(&call->declarations, "constexpr bool WW_EXCLUSIVE = %d;\n", args->exclusive);
    return ww_use_operator(call, "type", args->type, args->op, err);
}

static ww_scan_by_key_args without_keys(const ww_scan_args *args)
{
    return (ww_scan_by_key_args){.value_type = args->type,
                                 .op = args->op,
                                 .exclusive = args->exclusive,
                                 .initial = args->initial,
                                 .items = args->items,
                                 .values = args->input,
                                 .output = args->output};
}

static ww_total count(const void *args, const ww_host_tile *tile)
{
    ww_scan_by_key_args scan = without_keys(args);

    return ww_host_scan_count(&scan, tile);
}

static void emit(const void *args, const ww_host_tile *tile)
{
    ww_scan_by_key_args scan = without_keys(args);

    ww_host_scan_emit(&scan, tile);
}

static void reference(const void *args)
{
    ww_scan_by_key_args scan = without_keys(args);

    ww_host_scan_reference(&scan);
}

static const ww_tile_algorithm algorithm = {describe, count, emit, reference};

WW_TILE_ALGORITHM(scan, algorithm, ww_tile_policy_check)
