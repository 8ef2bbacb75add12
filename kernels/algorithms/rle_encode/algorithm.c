/* Run-length encoding: its arguments, its work on a tile on the host, and its reference. A run
 * belongs to the tile that holds its last item. A total counts the runs, and its value is the
 * position after the last of them. */
#include <warpwatch/rle_encode.h>

#include "kernels/common/host_chunks.h"
#include "kernels/common/tile_algorithm.h"

static int describe(const void *untyped, bool on_gpu, ww_tile_call *call, ww_err *err)
{
    const ww_rle_encode_args *args = untyped;

    (void)on_gpu;
    *call = (ww_tile_call){args->items,
                           {{"keys", args->key_type, args->keys}},
                           {{"unique_keys", args->key_type, args->unique_keys},
                            {"run_lengths", args->length_type, args->run_lengths}},
                           {"run_count", WW_U64, args->run_count},
                           1,
                           .total = {WW_U64, WW_MAXIMUM}};
    if (ww_use_keys(call, "key_type", args->key_type, err))
        return -1;
    return ww_use_numbers(call, "length_type", args->length_type, args->items, err);
}

static ww_total count(const void *untyped, const ww_host_tile *tile)
{
    const ww_rle_encode_args *args = untyped;
    ww_total total = {0, {.u64 = 0}};
    uint8_t starts[WW_CHUNK + 1];

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        ww_mark_runs(args->key_type, args->keys, args->items, chunk, starts);
        ww_count_marks(chunk, starts + 1, &total);
    }
    return total;
}

static void emit(const void *untyped, const ww_host_tile *tile)
{
    const ww_rle_encode_args *args = untyped;
    uint64_t run = tile->before.count, start = tile->before.value.u64;
    uint8_t starts[WW_CHUNK + 1];
    uint16_t tails[WW_CHUNK];

    for (ww_chunk chunk = {0}; tile->own.count && ww_next_chunk(tile, &chunk);) {
        ww_mark_runs(args->key_type, args->keys, args->items, chunk, starts);
        size_t runs = ww_list_marks(chunk, starts + 1, tails);

        for (size_t i = 0; i < runs; i++, run++) {
            uint64_t tail = chunk.first + tails[i];

            ww_put_item(args->key_type, args->unique_keys, run,
                        ww_item_at(args->key_type, args->keys, tail));
            ww_put_number(args->length_type, args->run_lengths, run, tail + 1 - start);
            start = tail + 1;
        }
    }
    if (tile->end == args->items)
        *args->run_count = run;
}

static void reference(const void *untyped)
{
    const ww_rle_encode_args *args = untyped;
    uint64_t runs = 0, length = 0;

    for (uint64_t i = 0; i < args->items; i++) {
        length++;
        if (ww_starts_run(args->key_type, args->keys, args->items, i + 1)) {
            ww_put_item(args->key_type, args->unique_keys, runs,
                        ww_item_at(args->key_type, args->keys, i));
            ww_put_number(args->length_type, args->run_lengths, runs++, length);
            length = 0;
        }
    }
    *args->run_count = runs;
}

static const ww_tile_algorithm algorithm = {describe, count, emit, reference, sizeof(uint16_t)};

WW_TILE_ALGORITHM(rle_encode, algorithm, ww_tile_policy_check)
