/* The shipped CUDA source of rle_encode, run on the CPU. */
#include "tests/kernels/rle_cases.h"
#include "tests/shim/shim_device.h"

static void check_random_policies(ww_device *device, ww_algorithm algorithm, int count,
                                  uint64_t seed)
{
    rle_variant variants[2 * WW_TYPE_COUNT] = {0};
    ww_random random = {seed};

    for (int i = 0; i < count; i++)
        variants[i] = rle_random_variant(i, algorithm, 12 << 10, &random);
    rle_compile(device, variants, (size_t)count);
    for (int i = 0; i < count; i++) {
        rle_check_edges(device, &variants[i], &random);
        for (int repeat = 0; repeat < 2; repeat++)
            rle_check_random(device, &variants[i], 30, &random);
    }
    ww_device_close(device);
}

TEST(lookback_is_right_under_random_policies)
{
    check_random_policies(shim_open(90, 5), WW_LOOKBACK, 2 * WW_TYPE_COUNT, 1);
}

TEST(lookback_is_right_without_the_instructions_of_newer_gpus)
{
    check_random_policies(shim_open(75, 3), WW_LOOKBACK, 4, 2);
}

TEST(lookahead_is_right_under_random_policies)
{
    check_random_policies(shim_open(90, 3), WW_LOOKAHEAD, 2 * WW_TYPE_COUNT, 3);
}

TEST(the_shipped_tunings_are_right)
{
    ww_device *device = shim_open(90, 2);
    rle_variant variants[8];
    ww_random random = {4};

    for (size_t i = 0; i < WW_COUNT(variants); i++)
        variants[i] =
            rle_shipped_variant(device, WW_I8 + i / 2, i % 2 ? WW_LOOKAHEAD : WW_LOOKBACK, 1 << 28);
    rle_compile(device, variants, WW_COUNT(variants));
    for (size_t i = 0; i < WW_COUNT(variants); i++)
        rle_check_random(device, &variants[i], 12, &random);
    ww_device_close(device);
}

static void check_wide_grid(int processors, const ww_rle_policy *policy)
{
    ww_device *device = shim_open(90, processors);
    rle_variant variant = {WW_U16, WW_U32, *policy};
    ww_random random = {5};

    rle_check(device, &variant, (rle_input){400 * 64, 5}, &random);
    rle_check(device, &variant, (rle_input){400 * 64, 100 * 64}, &random);
    ww_device_close(device);
}

TEST(lookback_reads_several_windows_of_tiles)
{
    check_wide_grid(80, &(ww_rle_policy){WW_LOOKBACK, .lookback = {32, 2}});
}

TEST(lookahead_reads_several_batches_of_tiles)
{
    check_wide_grid(170, &(ww_rle_policy){WW_LOOKAHEAD, .lookahead = {64, 2, 3, 1, 1}});
}

TEST(a_policy_that_does_not_fit_is_unsupported_with_the_numbers)
{
    ww_device *device = shim_open(120, 1);
    ww_rle_policy policy = {WW_LOOKAHEAD, .lookahead = {544, 16, 4, 1, 1}};
    size_t bytes;
    ww_err err;

    assert_int_equal(
        ww_rle_prepare(device, &(ww_rle_args){WW_I32, WW_U32, 1}, &policy, &bytes, &err), -1);
    assert_int_equal(err.kind, WW_ERR_UNSUPPORTED);
    assert_contains(err.message, "bytes of shared memory, and 'shim sm_120' has 101376");
    ww_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookback_is_right_under_random_policies),
        cmocka_unit_test(lookback_is_right_without_the_instructions_of_newer_gpus),
        cmocka_unit_test(lookahead_is_right_under_random_policies),
        cmocka_unit_test(the_shipped_tunings_are_right),
        cmocka_unit_test(lookback_reads_several_windows_of_tiles),
        cmocka_unit_test(lookahead_reads_several_batches_of_tiles),
        cmocka_unit_test(a_policy_that_does_not_fit_is_unsupported_with_the_numbers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
