#include "tests/kernels/rle_cases.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/common/tile_policy.h"

char *make_keys(ww_type type, rle_input input, ww_random *random)
{
    size_t size = ww_type_size(type);
    char *keys = ww_alloc(input.items, size);
    uint64_t key = 0x1111111111111111, left = input.max_run ? 0 : input.items;

    for (uint64_t i = 0; i < input.items; i++, left--) {
        if (!left) {
            next_item(type, &key, random);
            left = 1 + ww_random_below(random, input.max_run);
        }
        memcpy(keys + i * size, &key, size);
    }
    return keys;
}

static ww_rle_encode_args problem_of(const variant *tried, uint64_t items)
{
    return (ww_rle_encode_args){tried->type, tried->options % 3 == 2 ? WW_U64 : WW_U32, items};
}

static int prepare(ww_device *device, const variant *tried, ww_err *err)
{
    ww_rle_encode_args args = problem_of(tried, 1);

    return ww_rle_encode_prepare(device, &args, &tried->policy.tile, &args.scratch_bytes, err);
}

static int launch(ww_device *device, const void *args, const void *policy, ww_err *err)
{
    return ww_rle_encode(device, args, policy, err);
}

void rle_check(ww_device *device, const variant *tried, rle_input input, int launches,
               ww_random *random)
{
    ww_rle_encode_args args = problem_of(tried, input.items), right = args;
    size_t key_size = ww_type_size(args.key_type), length_size = ww_type_size(args.length_type);
    char *keys = make_keys(args.key_type, input, random);
    char *what = describe_case(&rle_subject, tried,
                               ww_format("%" PRIu64 " items, runs up to %" PRIu64 ", skew %zu",
                                         input.items, input.max_run, input.skew));
    test_bed bed = {device, random};
    ww_err err;

    assert_ok(ww_rle_encode_prepare(device, &args, &tried->policy.tile, &args.scratch_bytes, &err),
              &err);
    right.keys = keys;
    args.keys = bed_input(&bed, keys, input.items * key_size, input.skew * key_size);
    args.run_count = bed_output(&bed, "run_count", 8, 8, (void **)&right.run_count);
    args.unique_keys =
        bed_output(&bed, "unique_keys", key_size, input.items * key_size, &right.unique_keys);
    args.run_lengths =
        bed_output(&bed, "run_lengths", length_size, input.items * length_size, &right.run_lengths);
    args.scratch = bed_scratch(&bed, args.scratch_bytes);
    assert_ok(ww_rle_encode_reference(&right, &err), &err);
    bed_run(&bed, launch, &args, &tried->policy, launches, what);
    free(what);
    free(keys);
}

/* No item and one; a tile, one fewer and one more; a run across tiles; each unaligned too. */
void check_run_edges(run_check *check, ww_device *device, const variant *tried, ww_random *random)
{
    uint64_t tile = (uint64_t)ww_tile_policy_items(&tried->policy.tile);
    size_t most_skew = 16 / ww_type_size(tried->type) - 1;
    const rle_input inputs[] = {
        {0, 1},
        {1, 1},
        {1, 1, most_skew},
        {2, 1, most_skew},
        {tile - 1, 3},
        {tile, 1},
        {tile + 1, 3},
        {tile + 1, 0},
        {tile - 1, 3, 1},
        {tile, 3, 1},
        {4 * tile, 0, most_skew},
        {5 * tile + 3, 3 * tile},
    };

    for (size_t i = 0; i < WW_COUNT(inputs); i++)
        check(device, tried, inputs[i], 1, random);
}

void check_random_runs(run_check *check, ww_device *device, const variant *tried, int most_blocks,
                       int launches, ww_random *random)
{
    uint64_t tile = (uint64_t)ww_tile_policy_items(&tried->policy.tile),
             half = most_blocks * tile / 2;
    const uint64_t max_runs[] = {1, 2, 16, 256, 4 * tile};
    rle_input input = {half + ww_random_below(random, half)};

    input.max_run = max_runs[ww_random_below(random, WW_COUNT(max_runs))];
    input.skew = ww_random_below(random, 16);
    check(device, tried, input, launches, random);
}

RUN_SUBJECT(rle_subject, rle_encode, tile_bytes, prepare, rle_check);
