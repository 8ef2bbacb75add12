/* The shipped CUDA source of rle_encode, run on the CPU. */
#include "tests/kernels/on_shim.h"
#include "tests/kernels/rle_cases.h"

TEST(lookback_is_right_under_random_policies)
{
    check_on_shim(&rle_subject, WW_LOOKBACK, (shim_trials){90, 5, 2 * WW_TYPE_COUNT, 24});
}

TEST(lookback_is_right_without_the_instructions_of_newer_gpus)
{
    check_on_shim(&rle_subject, WW_LOOKBACK, (shim_trials){75, 4, 4, 24});
}

TEST(lookahead_is_right_under_random_policies)
{
    check_on_shim(&rle_subject, WW_LOOKAHEAD, (shim_trials){90, 3, 2 * WW_TYPE_COUNT, 24});
}

TEST(the_shipped_tunings_are_right)
{
    ww_device *device = shim_open(90, 2);

    check_shipped(&rle_subject, device, (shipped_trials){1 << 28, 4, 10, 1});
    ww_device_close(device);
}

static void check_wide_grid(int processors, const ww_rle_encode_policy *policy)
{
    ww_device *device = shim_open(90, processors);
    variant tried = {WW_U16, .policy.tile = *policy};
    ww_random random = {5};

    rle_check(device, &tried, (rle_input){400 * 64, 5}, 1, &random);
    rle_check(device, &tried, (rle_input){400 * 64, 100 * 64}, 1, &random);
    ww_device_close(device);
}

TEST(lookback_reads_several_windows_of_tiles)
{
    check_wide_grid(80, &(ww_rle_encode_policy){WW_LOOKBACK, .lookback = {32, 2}});
}

TEST(lookahead_reads_several_batches_of_tiles)
{
    check_wide_grid(170, &(ww_rle_encode_policy){WW_LOOKAHEAD, .lookahead = {64, 2, 3, 1, 1}});
}

TEST(a_policy_that_does_not_fit_is_unsupported_with_the_numbers)
{
    ww_device *device = shim_open(120, 1);
    ww_rle_encode_policy policy = {WW_LOOKAHEAD, .lookahead = {544, 16, 4, 1, 1}};
    size_t bytes;
    ww_err err;

    assert_int_equal(ww_rle_encode_prepare(device, &(ww_rle_encode_args){WW_I32, WW_U32, 1},
                                           &policy, &bytes, &err),
                     -1);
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
