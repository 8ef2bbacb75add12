/* rle_encode on a real GPU. The tests named small_* are quick enough for compute-sanitizer. */
#include "tests/gpu/gpu_main.h"

#include <stdlib.h>

#include "kernels/runtime/device.h"
#include "tests/kernels/rle_cases.h"

static ww_device *gpu;

static int algorithms(void)
{
    return gpu->info.compute_capability >= 90 ? 2 : 1;
}

static void check_variants(const rle_variant *variants, size_t count, int most_tiles)
{
    ww_random random = {1};

    rle_compile(gpu, variants, count);
    for (size_t i = 0; i < count; i++) {
        rle_check_edges(gpu, &variants[i], &random);
        rle_check_random(gpu, &variants[i], most_tiles, &random);
    }
}

static void check_shipped(int types, uint64_t items, int most_tiles)
{
    rle_variant variants[2 * WW_TYPE_COUNT] = {0};
    size_t count = 0;

    for (int type = 0; type < types; type++)
        for (int algorithm = 0; algorithm < algorithms(); algorithm++)
            variants[count++] = rle_shipped_variant(gpu, type, algorithm, items);
    check_variants(variants, count, most_tiles);
}

static void check_random_policies(int count, size_t most_tile_bytes, int most_tiles)
{
    rle_variant *variants = ww_alloc((size_t)count, sizeof *variants);
    ww_random random = {(uint64_t)count};

    for (int i = 0; i < count; i++)
        variants[i] =
            rle_random_variant(i, i / WW_TYPE_COUNT % algorithms(), most_tile_bytes, &random);
    check_variants(variants, (size_t)count, most_tiles);
    free(variants);
}

TEST(small_inputs_are_right_under_the_shipped_tunings)
{
    check_shipped(WW_I64 + 1, 1 << 28, 4);
}

TEST(small_inputs_are_right_under_random_policies)
{
    check_random_policies(2 * WW_TYPE_COUNT, 2 << 10, 40);
}

/* Each block goes round its ring of stages several times. */
TEST(small_tiles_are_right_when_stages_are_reused)
{
    rle_variant variant = {WW_U8, WW_U32, {WW_LOOKAHEAD, .lookahead = {96, 4, 3, 2, 1}}};
    ww_random random = {2};

    if (algorithms() < 2)
        skip();
    rle_check(gpu, &variant, (rle_input){6 * 256ULL * gpu->info.processors, 7, 3}, &random);
}

TEST(every_type_is_right_under_the_shipped_tunings)
{
    check_shipped(WW_TYPE_COUNT, 1 << 16, 100);
    check_shipped(WW_TYPE_COUNT, 1 << 28, 1000);
}

TEST(many_tiles_are_right_under_random_policies)
{
    check_random_policies(8 * WW_TYPE_COUNT, 10 << 10, 3000);
}

static void *allocate_or_skip(size_t bytes)
{
    ww_err err;
    void *memory = ww_device_alloc(gpu, bytes, &err);

    if (!memory && err.kind == WW_ERR_UNSUPPORTED)
        skip();
    assert_ok(!memory, &err);
    return memory;
}

/* Returns the number of runs. */
static uint64_t encode(ww_rle_args args, ww_algorithm algorithm)
{
    ww_rle_policy policy = rle_shipped_variant(gpu, args.key_type, algorithm, args.items).policy;
    uint64_t runs = 0;
    ww_err err;

    assert_ok(ww_rle_prepare(gpu, &args, &policy, &args.scratch_bytes, &err), &err);
    args.scratch = allocate_or_skip(args.scratch_bytes);
    args.run_count = allocate_or_skip(sizeof runs);
    assert_ok(ww_rle_encode(gpu, &args, &policy, &err) ||
                  ww_device_download(gpu, &runs, args.run_count, sizeof runs, &err),
              &err);
    ww_device_free(gpu, args.scratch);
    ww_device_free(gpu, args.run_count);
    return runs;
}

TEST(a_run_longer_than_2_to_the_32_keeps_its_length)
{
    const uint64_t items = (1ULL << 32) + 100000;
    char *keys = allocate_or_skip(items);
    uint64_t *output = allocate_or_skip(64), lengths[3];
    ww_err err;

    assert_ok(ww_device_fill(gpu, keys, 1, items, &err) ||
                  ww_device_fill(gpu, keys + items - 10, 7, 1, &err),
              &err);
    for (int algorithm = 0; algorithm < algorithms(); algorithm++) {
        assert_ok(ww_device_fill(gpu, output, 0, 64, &err), &err);
        assert_int_equal(
            encode((ww_rle_args){WW_U8, WW_U64, items, keys, output + 4, output}, algorithm), 3);
        assert_ok(ww_device_download(gpu, lengths, output, sizeof lengths, &err), &err);
        assert_memory_equal(lengths, ((uint64_t[]){items - 10, 1, 9}), sizeof lengths);
    }
    ww_device_free(gpu, keys);
    ww_device_free(gpu, output);
}

static void assert_same_on_gpu(const void *actual, const void *expected, size_t bytes)
{
    size_t offset;
    ww_err err;

    assert_ok(gpu->ops->compare(gpu, &(ww_comparison){actual, expected, 0, bytes}, &offset, &err),
              &err);
    assert_int_equal(offset, bytes);
}

/* Every key differs from its neighbour, so the output is the input, with lengths of 1. */
TEST(more_than_2_to_the_32_runs_are_all_written)
{
    const uint64_t piece = 251 << 16, items = 262 * piece;
    uint64_t *lengths = allocate_or_skip(items * sizeof *lengths), first = 0;
    uint8_t *keys = allocate_or_skip(2 * items), *unique = keys + items,
            *pattern = ww_alloc(piece, 1);
    ww_err err;

    for (uint64_t i = 0; i < piece; i++)
        pattern[i] = i % 251;
    for (uint64_t at = 0; at < items; at += piece)
        assert_ok(ww_device_upload(gpu, keys + at, pattern, piece, &err), &err);
    for (int algorithm = 0; algorithm < algorithms(); algorithm++) {
        assert_ok(ww_device_fill(gpu, unique, 0xff, items, &err) ||
                      ww_device_fill(gpu, lengths, 0xff, items * sizeof *lengths, &err),
                  &err);
        assert_int_equal(
            encode((ww_rle_args){WW_U8, WW_U64, items, keys, unique, lengths}, algorithm), items);
        assert_same_on_gpu(unique, keys, items);
        assert_ok(ww_device_download(gpu, &first, lengths, sizeof first, &err), &err);
        assert_int_equal(first, 1);
        assert_same_on_gpu(lengths + 1, lengths, (items - 1) * sizeof *lengths);
    }
    free(pattern);
    ww_device_free(gpu, keys);
    ww_device_free(gpu, lengths);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_inputs_are_right_under_the_shipped_tunings),
        cmocka_unit_test(small_inputs_are_right_under_random_policies),
        cmocka_unit_test(small_tiles_are_right_when_stages_are_reused),
        cmocka_unit_test(every_type_is_right_under_the_shipped_tunings),
        cmocka_unit_test(many_tiles_are_right_under_random_policies),
        cmocka_unit_test(a_run_longer_than_2_to_the_32_keeps_its_length),
        cmocka_unit_test(more_than_2_to_the_32_runs_are_all_written),
    };
    ww_err err;

    if (!can_test_on_a_gpu(argc, argv))
        return EXIT_SKIPPED;
    gpu = ww_device_open_gpu(0, &err);
    assert_ok(!gpu, &err);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ww_device_close(gpu);
    return failed;
}
