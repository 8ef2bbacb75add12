/* rle_encode on a real GPU. */
#include "tests/gpu/on_gpu.h"

#include "tests/kernels/rle_cases.h"

static int algorithms(void)
{
    return can_run(&rle_subject, gpu, WW_LOOKAHEAD) ? 2 : 1;
}

TEST(small_inputs_are_right_under_the_shipped_tunings)
{
    check_shipped(&rle_subject, gpu, (shipped_trials){1 << 28, 4, 4, 1, .has_edges = true});
}

TEST(small_inputs_are_right_under_random_policies)
{
    check_random_policies_on_gpu(&rle_subject, (random_trials){WW_TYPE_COUNT, 2 << 10, 40, 1});
}

/* Each block goes round its ring of stages several times. */
TEST(small_tiles_are_right_when_stages_are_reused)
{
    variant tried = {WW_U8, .policy.tile = {WW_LOOKAHEAD, .lookahead = {96, 4, 3, 2, 1}}};
    ww_random random = {2};

    if (algorithms() < 2)
        skip();
    rle_check(gpu, &tried, (rle_input){6 * 256ULL * gpu->info.processors, 7, 3}, 1, &random);
}

TEST(every_type_is_right_under_the_shipped_tunings)
{
    check_shipped(&rle_subject, gpu, (shipped_trials){1 << 16, 0, 100, 1, .has_edges = true});
    check_shipped(&rle_subject, gpu, (shipped_trials){1 << 28, 0, 700, 1, .has_edges = true});
}

TEST(many_tiles_are_right_under_random_policies)
{
    check_random_policies_on_gpu(&rle_subject,
                                 (random_trials){4 * WW_TYPE_COUNT, 10 << 10, 2000, 3});
}

TEST(thousands_of_launches_on_the_same_scratch_memory_agree)
{
    check_shipped(&rle_subject, gpu, (shipped_trials){1 << 28, 1, 300, MANY_LAUNCHES});
}

/* Returns the number of runs. */
static uint64_t encode(ww_rle_encode_args args, ww_algorithm algorithm)
{
    ww_rle_encode_policy policy =
        shipped_variant(&rle_subject, gpu, args.key_type, algorithm, args.items).policy.tile;
    uint64_t runs = 0;
    ww_err err;

    assert_ok(ww_rle_encode_prepare(gpu, &args, &policy, &args.scratch_bytes, &err), &err);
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
            encode((ww_rle_encode_args){WW_U8, WW_U64, items, keys, output + 4, output}, algorithm),
            3);
        assert_ok(ww_device_download(gpu, lengths, output, sizeof lengths, &err), &err);
        assert_memory_equal(lengths, ((uint64_t[]){items - 10, 1, 9}), sizeof lengths);
    }
    ww_device_free(gpu, keys);
    ww_device_free(gpu, output);
}

/* Every key differs from its neighbour, so the output is the input, with lengths of 1. */
TEST(more_than_2_to_the_32_runs_are_all_written)
{
    const uint64_t repeats = 262, items = repeats * PATTERN_BYTES;
    uint64_t *lengths = allocate_or_skip(items * sizeof *lengths), first = 0;
    uint8_t *keys = allocate_pattern(repeats), *unique = allocate_or_skip(items);
    ww_err err;

    for (int algorithm = 0; algorithm < algorithms(); algorithm++) {
        assert_ok(ww_device_fill(gpu, unique, 0xff, items, &err) ||
                      ww_device_fill(gpu, lengths, 0xff, items * sizeof *lengths, &err),
                  &err);
        assert_int_equal(
            encode((ww_rle_encode_args){WW_U8, WW_U64, items, keys, unique, lengths}, algorithm),
            items);
        assert_same_on_gpu(unique, keys, 0, items);
        assert_ok(ww_device_download(gpu, &first, lengths, sizeof first, &err), &err);
        assert_int_equal(first, 1);
        assert_same_on_gpu(lengths + 1, lengths, 0, (items - 1) * sizeof *lengths);
    }
    ww_device_free(gpu, unique);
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
        cmocka_unit_test(thousands_of_launches_on_the_same_scratch_memory_agree),
        cmocka_unit_test(a_run_longer_than_2_to_the_32_keeps_its_length),
        cmocka_unit_test(more_than_2_to_the_32_runs_are_all_written),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, open_gpu, close_gpu)
                                         : EXIT_SKIPPED;
}
