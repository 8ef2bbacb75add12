/* The shipped CUDA source of scan, select and the algorithms that work by key, run on the CPU. */
#include "tests/kernels/family_cases.h"
#include "tests/kernels/on_shim.h"

/* They share the protocols with rle_encode, so a few policies of each go a long way. */
TEST(both_protocols_are_right_under_random_policies)
{
    for (int i = 0; i < FAMILY; i++) {
        check_on_shim(family[i], WW_LOOKBACK, (shim_trials){i % 2 ? 75 : 90, 2 + i, 4, 12});
        check_on_shim(family[i], WW_LOOKAHEAD, (shim_trials){90, 6 - i, 4, 12});
    }
}

/* Several masks a thread, with packed bytes, which random policies seldom have. */
TEST(every_selection_is_right_for_bytes)
{
    ww_device *device = shim_open(90, 2);
    ww_random random = {1};

    for (int i = 0; i < 6; i++) {
        variant tried = {WW_I8, FAMILY_OPTIONS(i % 3, i / 3, WW_I32),
                         .policy.tile = {WW_LOOKBACK, .lookback = {32, 36}}};

        select_subject.check_edges(device, &tried, &random);
    }
    ww_device_close(device);
}

/* The operator does not commute, and its 64-bit values need all the bits of a status. */
TEST(totals_keep_their_order_across_several_windows)
{
    static const ww_tile_policy policies[] = {{WW_LOOKBACK, .lookback = {32, 2}},
                                              {WW_LOOKAHEAD, .lookahead = {64, 2, 3, 1, 1}}};
    ww_device *device = shim_open(90, 70);
    ww_random random = {5};

    for (size_t i = 0; i < WW_COUNT(policies); i++) {
        variant tried = {WW_F64, FAMILY_OPTIONS(WW_SUM, 0, WW_U64), .policy.tile = policies[i]};

        scan_by_key_check(device, &tried, (rle_input){200 * 64, 50 * 64}, 1, &random);
    }
    ww_device_close(device);
}

TEST(a_floating_point_sum_has_the_same_bits_every_time)
{
    ww_device *device = shim_open(90, 70);

    check_sums_repeat(device, &(ww_tile_policy){WW_LOOKBACK, .lookback = {32, 2}}, 10000, 3);
    check_sums_repeat(device, &(ww_tile_policy){WW_LOOKAHEAD, .lookahead = {64, 2, 3, 1, 1}}, 10000,
                      2);
    ww_device_close(device);
}

TEST(the_selected_policy_fits_a_wide_second_input)
{
    ww_device *device = shim_open(120, 2);

    check_wide_second_inputs(device, 30000);
    ww_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_protocols_are_right_under_random_policies),
        cmocka_unit_test(every_selection_is_right_for_bytes),
        cmocka_unit_test(totals_keep_their_order_across_several_windows),
        cmocka_unit_test(a_floating_point_sum_has_the_same_bits_every_time),
        cmocka_unit_test(the_selected_policy_fits_a_wide_second_input),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
