/* scan, select, reduce_by_key, scan_by_key and non_trivial_runs on a real GPU. */
#include "tests/gpu/on_gpu.h"

#include "tests/kernels/family_cases.h"

TEST(small_inputs_are_right_under_the_shipped_tunings)
{
    for (int i = 0; i < FAMILY; i++)
        check_shipped(family[i], gpu, (shipped_trials){1 << 28, 4, 4, 1, .has_edges = true});
}

TEST(small_inputs_are_right_under_random_policies)
{
    for (int i = 0; i < FAMILY; i++)
        check_random_policies_on_gpu(family[i], (random_trials){WW_TYPE_COUNT, 2 << 10, 40, 1});
}

/* Each block goes round its ring of stages several times, with two unaligned inputs. */
TEST(small_tiles_are_right_when_stages_are_reused)
{
    variant tried = {WW_U8, FAMILY_OPTIONS(1, 1, WW_I16),
                     .policy.tile = {WW_LOOKAHEAD, .lookahead = {96, 4, 3, 2, 1}}};
    run_check *const checks[] = {scan_check, select_check, reduce_by_key_check, scan_by_key_check,
                                 non_trivial_runs_check};
    ww_random random = {2};

    if (!can_run(&scan_subject, gpu, WW_LOOKAHEAD))
        skip();
    for (size_t i = 0; i < WW_COUNT(checks); i++)
        checks[i](gpu, &tried, (rle_input){6 * 256ULL * gpu->info.processors, 7, 3}, 1, &random);
}

TEST(every_type_is_right_under_the_shipped_tunings)
{
    for (int i = 0; i < FAMILY; i++) {
        check_shipped(family[i], gpu, (shipped_trials){1 << 16, 0, 100, 1, .has_edges = true});
        check_shipped(family[i], gpu, (shipped_trials){1 << 28, 0, 700, 1});
    }
}

TEST(many_tiles_are_right_under_random_policies)
{
    for (int i = 0; i < FAMILY; i++)
        check_random_policies_on_gpu(family[i],
                                     (random_trials){3 * WW_TYPE_COUNT, 10 << 10, 1500, 3});
}

TEST(thousands_of_launches_on_the_same_scratch_memory_agree)
{
    for (int i = 0; i < FAMILY; i++)
        check_shipped(family[i], gpu, (shipped_trials){1 << 28, 1, 300, MANY_LAUNCHES / FAMILY});
}

TEST(a_floating_point_sum_has_the_same_bits_every_time)
{
    check_sums_repeat(gpu, &(ww_tile_policy){WW_LOOKBACK, .lookback = {128, 4}}, 3000000, 20);
    check_sums_repeat(gpu, NULL, 3000000, 20);
}

TEST(the_selected_policy_fits_a_wide_second_input)
{
    check_wide_second_inputs(gpu, 1000);
    check_wide_second_inputs(gpu, 70000000);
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
        cmocka_unit_test(a_floating_point_sum_has_the_same_bits_every_time),
        cmocka_unit_test(the_selected_policy_fits_a_wide_second_input),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, open_gpu, close_gpu)
                                         : EXIT_SKIPPED;
}
