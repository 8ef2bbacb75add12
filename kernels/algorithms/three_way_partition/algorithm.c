/* Three-way partition: its arguments, its work on a tile on the host, and its reference. A total
 * counts the first part, and its value the second. The third follows from the position. */
#include <warpwatch/three_way_partition.h>

#include "kernels/common/host_chunks.h"
#include "kernels/common/predicates.h"
#include "kernels/common/tile_algorithm.h"

/* The kernel scans both counts at once, in the halves of a word. */
static int check_policy(const void *policy, ww_err *err)
{
    return ww_tile_policy_check_with(policy, UINT16_MAX, err);
}

static int describe(const void *untyped, bool on_gpu, ww_tile_call *call, ww_err *err)
{
    const ww_three_way_partition_args *args = untyped;
    static const char *const names[] = {"predicates[0]", "predicates[1]"};
    ww_type type = args->type;

    *call = (ww_tile_call){args->items,
                           {{"input", type, args->input}},
                           {{"parts[0]", type, args->parts[0]},
                            {"parts[1]", type, args->parts[1]},
                            {"parts[2]", type, args->parts[2]}},
                           {"counts", WW_U64, args->counts},
                           2,
                           {args->predicates[0].bound, args->predicates[1].bound},
                           {WW_U64, WW_SUM}};
    if (ww_check_type("type", type, err))
        return -1;
    ww_buf_printf(&call->declarations, "typedef %s ww_item;\n", ww_type_builtin(type));
    for (int i = 0; i < 2; i++) {
        if (ww_check_predicate(&args->predicates[i], on_gpu, err))
            return WW_FAIL_IN(err, "%s", names[i]);
        ww_declare_predicate(&call->declarations, i, names[i], &args->predicates[i]);
    }
    return 0;
}

static void classify(const ww_three_way_partition_args *args, ww_chunk chunk,
                     uint8_t parts[3][WW_CHUNK])
{
    for (int i = 0; i < 2; i++)
        ww_mark_passing(&args->predicates[i], args->type, args->input, chunk.first, chunk.count,
                        parts[i]);
    for (size_t i = 0; i < chunk.count; i++) {
        parts[2][i] = (parts[0][i] | parts[1][i]) ^ 1;
        parts[1][i] &= parts[0][i] ^ 1;
    }
}

static ww_total count(const void *args, const ww_host_tile *tile)
{
    ww_total total = {0, {.u64 = 0}};
    uint8_t parts[3][WW_CHUNK];

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        classify(args, chunk, parts);
        total.count += ww_count_flags(parts[0], chunk.count);
        total.value.u64 += ww_count_flags(parts[1], chunk.count);
    }
    return total;
}

static void emit(const void *untyped, const ww_host_tile *tile)
{
    const ww_three_way_partition_args *args = untyped;
    uint64_t next[] = {tile->before.count, tile->before.value.u64,
                       tile->begin - tile->before.count - tile->before.value.u64};
    uint8_t parts[3][WW_CHUNK];

    for (ww_chunk chunk = {0}; ww_next_chunk(tile, &chunk);) {
        classify(args, chunk, parts);
        for (int i = 0; i < 3; i++)
            next[i] +=
                ww_compact(args->type, args->input, chunk, parts[i], args->parts[i], next[i]);
    }
    if (tile->end == args->items)
        memcpy(args->counts, next, 2 * sizeof *next);
}

static void reference(const void *untyped)
{
    const ww_three_way_partition_args *args = untyped;
    static const int part_if[2][2] = {{2, 1}, {0, 0}}; /* it passes the first, and the second */
    uint64_t counts[3] = {0};

    for (uint64_t i = 0; i < args->items; i++) {
        int part = part_if[ww_passes(&args->predicates[0], args->type, args->input, i)]
                          [ww_passes(&args->predicates[1], args->type, args->input, i)];

        ww_put_item(args->type, args->parts[part], counts[part]++,
                    ww_item_at(args->type, args->input, i));
    }
    memcpy(args->counts, counts, 2 * sizeof *counts);
}

static const ww_tile_algorithm algorithm = {describe, count, emit, reference};

WW_TILE_ALGORITHM(three_way_partition, algorithm, check_policy)
