/* Reduction by key: its arguments, its work on a tile on the host, and its reference. A run belongs
 * to the tile that holds its last item. A total counts the runs, and combines the values after
 * them. */
#include <warpwatch/reduce_by_key.h>

#include "kernels/common/host_chunks.h"
#include "kernels/common/tile_algorithm.h"

static int describe(const void *untyped, bool on_gpu, ww_tile_call *call, ww_err *err)
{
    const ww_reduce_by_key_args *args = untyped;

    (void)on_gpu;
    *call = (ww_tile_call){
        args->items,
        {{"keys", args->key_type, args->keys}, {"values", args->value_type, args->values}},
        {{"unique_keys", args->key_type, args->unique_keys},
         {"reductions", args->value_type, args->reductions}},
        {"run_count", WW_U64, args->run_count},
        1};
    if (ww_use_keys(call, "key_type", args->key_type, err))
        return -1;
    return ww_use_operator(call, "value_type", args->value_type, args->op, err);
}

static ww_total count(const void *untyped, const ww_host_tile *tile)
{
    const ww_reduce_by_key_args *args = untyped;
    ww_value none = ww_identity(args->value_type, args->op), unused[WW_CHUNK];
    ww_scanner scanner = {args->value_type, args->op, false, none, none};
    uint8_t starts[WW_CHUNK + 1];
    uint64_t runs = 0;

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        ww_mark_runs(args->key_type, args->keys, args->items, chunk, starts);
        ww_scan_chunk(&scanner, args->values, chunk, starts, unused);
        runs += ww_count_flags(starts + 1, chunk.count);
    }
    return (ww_total){runs, ww_starts_run(args->key_type, args->keys, args->items, tile->end)
                                ? none
                                : scanner.running};
}

static void emit(const void *untyped, const ww_host_tile *tile)
{
    const ww_reduce_by_key_args *args = untyped;
    ww_value none = ww_identity(args->value_type, args->op), so_far[WW_CHUNK];
    ww_scanner scanner = {args->value_type, args->op, false, none, tile->before.value};
    uint8_t starts[WW_CHUNK + 1];
    uint64_t runs = tile->before.count;

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        ww_mark_runs(args->key_type, args->keys, args->items, chunk, starts);
        ww_scan_chunk(&scanner, args->values, chunk, starts, so_far);
        ww_compact(args->value_type, so_far, (ww_chunk){0, chunk.count}, starts + 1,
                   args->reductions, runs);
        runs += ww_compact(args->key_type, args->keys, chunk, starts + 1, args->unique_keys, runs);
    }
    if (tile->end == args->items)
        *args->run_count = runs;
}

static void reference(const void *untyped)
{
    const ww_reduce_by_key_args *args = untyped;
    ww_value none = ww_identity(args->value_type, args->op), reduction = none;
    uint64_t runs = 0;

    for (uint64_t i = 0; i < args->items; i++) {
        reduction = ww_combine(args->value_type, args->op, reduction,
                               ww_item_at(args->value_type, args->values, i));
        if (ww_starts_run(args->key_type, args->keys, args->items, i + 1)) {
            ww_put_item(args->key_type, args->unique_keys, runs,
                        ww_item_at(args->key_type, args->keys, i));
            ww_put_item(args->value_type, args->reductions, runs++, reduction);
            reduction = none;
        }
    }
    *args->run_count = runs;
}

static const ww_tile_algorithm algorithm = {describe, count, emit, reference};

WW_TILE_ALGORITHM(reduce_by_key, algorithm, ww_tile_policy_check)
