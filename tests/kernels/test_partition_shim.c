/* The shipped CUDA source of three_way_partition, run on the CPU. */
#include "tests/kernels/on_shim.h"
#include "tests/kernels/partition_cases.h"

TEST(lookback_is_right_under_random_policies)
{
    check_on_shim(&partition_subject, WW_LOOKBACK, (shim_trials){90, 5, WW_TYPE_COUNT, 24});
    check_on_shim(&partition_subject, WW_LOOKBACK, (shim_trials){75, 4, 2, 24});
}

TEST(lookahead_is_right_under_random_policies)
{
    check_on_shim(&partition_subject, WW_LOOKAHEAD, (shim_trials){90, 3, WW_TYPE_COUNT, 24});
}

TEST(the_shipped_tunings_are_right)
{
    ww_device *device = shim_open(90, 2);

    check_shipped(&partition_subject, device, (shipped_trials){1 << 28, 4, 10, 1});
    ww_device_close(device);
}

/* Bytes are compared a word at a time, in code that differs by relation and sign. */
TEST(every_relation_is_right_for_bytes)
{
    static const ww_type types[] = {WW_I8, WW_U8};
    ww_device *device = shim_open(90, 2);
    variant variants[4 * WW_COUNT(types)];
    ww_random random = {1};

    for (size_t i = 0; i < WW_COUNT(variants); i++)
        variants[i] = (variant){types[i / 4], PARTITION_OPTIONS(i % 4, WW_CUSTOM - i % 4),
                                .policy.tile = {WW_LOOKBACK, .lookback = {32, 36}}};
    compile_variants(&partition_subject, device, variants, WW_COUNT(variants));
    for (size_t i = 0; i < 20 * WW_COUNT(variants); i++)
        partition_check(device, &variants[i / 20], (partition_input){1500, ANY_PARTS}, 1, &random);
    ww_device_close(device);
}

TEST(the_largest_tile_can_go_to_one_part)
{
    ww_device *device = shim_open(90, 2);
    variant tried = {WW_U8, .policy.tile = {WW_LOOKBACK, .lookback = {704, 93}}};
    ww_random random = {2};

    for (int part = 0; part < 3; part++)
        partition_check(device, &tried, (partition_input){704 * 93 + 5, part}, 1, &random);
    ww_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookback_is_right_under_random_policies),
        cmocka_unit_test(lookahead_is_right_under_random_policies),
        cmocka_unit_test(the_shipped_tunings_are_right),
        cmocka_unit_test(every_relation_is_right_for_bytes),
        cmocka_unit_test(the_largest_tile_can_go_to_one_part),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
