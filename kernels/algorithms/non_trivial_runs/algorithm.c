/* Non-trivial runs: their arguments, the work on a tile on the host, and the reference. As in the
 * kernel, the marks are the first and the last item of each such run. */
#include <warpwatch/non_trivial_runs.h>

#include "kernels/common/host_chunks.h"
#include "kernels/common/tile_algorithm.h"

static int describe(const void *untyped, bool on_gpu, ww_tile_call *call, ww_err *err)
{
    const ww_non_trivial_runs_args *args = untyped;

    (void)on_gpu;
    *call = (ww_tile_call){args->items,
                           {{"keys", args->key_type, args->keys}},
                           {{"run_offsets", args->offset_type, args->run_offsets},
                            {"run_lengths", args->offset_type, args->run_lengths}},
                           {"run_count", WW_U64, args->run_count},
                           1,
                           .total = {WW_U64, WW_MAXIMUM}};
    if (ww_use_keys(call, "key_type", args->key_type, err))
        return -1;
    return ww_use_numbers(call, "offset_type", args->offset_type, args->items, err);
}

static void mark(const ww_non_trivial_runs_args *args, ww_chunk chunk, uint8_t *marks)
{
    uint8_t starts[WW_CHUNK + 1];

    ww_mark_runs(args->key_type, args->keys, args->items, chunk, starts);
    for (size_t i = 0; i < chunk.count; i++)
        marks[i] = starts[i] ^ starts[i + 1];
}

static void put_run(const ww_non_trivial_runs_args *args, uint64_t run, uint64_t first,
                    uint64_t last)
{
    ww_put_number(args->offset_type, args->run_offsets, run, first);
    ww_put_number(args->offset_type, args->run_lengths, run, last + 1 - first);
}

static ww_total count(const void *args, const ww_host_tile *tile)
{
    ww_total total = {0, {.u64 = 0}};
    uint8_t marks[WW_CHUNK];

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        mark(args, chunk, marks);
        ww_count_marks(chunk, marks, &total);
    }
    return total;
}

static void emit(const void *untyped, const ww_host_tile *tile)
{
    const ww_non_trivial_runs_args *args = untyped;
    uint64_t seen = tile->before.count, previous = tile->before.value.u64 - 1;
    uint8_t marks[WW_CHUNK];
    uint16_t places[WW_CHUNK];

    for (ww_chunk chunk = {0}; tile->own.count && ww_next_chunk(tile, &chunk);) {
        mark(args, chunk, marks);
        size_t listed = ww_list_marks(chunk, marks, places);

        for (size_t i = 0; i < listed; i++, seen++) {
            if (seen % 2)
                put_run(args, seen / 2, previous, chunk.first + places[i]);
            previous = chunk.first + places[i];
        }
    }
    if (tile->end == args->items)
        *args->run_count = seen / 2;
}

static void reference(const void *untyped)
{
    const ww_non_trivial_runs_args *args = untyped;
    uint64_t runs = 0, first = 0;

    for (uint64_t i = 0; i < args->items; i++) {
        if (ww_starts_run(args->key_type, args->keys, args->items, i + 1)) {
            if (i > first)
                put_run(args, runs++, first, i);
            first = i + 1;
        }
    }
    *args->run_count = runs;
}

static const ww_tile_algorithm algorithm = {describe, count, emit, reference, sizeof(uint16_t)};

WW_TILE_ALGORITHM(non_trivial_runs, algorithm, ww_tile_policy_check)
