/* The shipped CUDA source of batched_copy, run on the CPU. */
#include "tests/kernels/copy_cases.h"
#include "tests/kernels/on_shim.h"

TEST(lookback_is_right_under_random_policies)
{
    check_on_shim(&copy_subject, WW_LOOKBACK, (shim_trials){90, 5, 6, 10});
    check_on_shim(&copy_subject, WW_LOOKBACK, (shim_trials){75, 4, 1, 10});
}

TEST(lookahead_is_right_under_random_policies)
{
    check_on_shim(&copy_subject, WW_LOOKAHEAD, (shim_trials){90, 3, 8, 10});
    check_on_shim(&copy_subject, WW_LOOKAHEAD, (shim_trials){75, 2, 1, 10});
}

TEST(the_shipped_tunings_are_right_at_every_alignment_and_for_a_huge_buffer)
{
    ww_device *device = shim_open(90, 2);
    ww_random random = {1};

    check_shipped(&copy_subject, device, (shipped_trials){1 << 28, 1, 4, 2, .has_edges = true});
    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++) {
        variant shipped = shipped_variant(&copy_subject, device, WW_U32, wanted, 1 << 28);

        copy_check_alignments(device, &shipped, 1, 65, &random);
        copy_check_huge_among_tiny(device, &shipped, 1 << 20, 10000, &random);
    }
    ww_device_close(device);
}

/* With no thresholds in the way, these are the sizes at which a body begins to fit. */
TEST(vectors_are_right_at_every_alignment)
{
    static const char *const overrides[] = {[WW_LOOKBACK] = "small_buffer.warp_level_threshold=0",
                                            [WW_LOOKAHEAD] = "vector_threshold=0"};
    ww_device *device = shim_open(90, 2);
    ww_random random = {2};
    ww_err err;

    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++) {
        variant tried = shipped_variant(&copy_subject, device, WW_U32, wanted, 1 << 28);

        assert_ok(
            ww_policy_override(copy_subject.policy_type, overrides[wanted], &tried.policy, &err),
            &err);
        copy_check_alignments(device, &tried, 15, 80, &random);
    }
    ww_device_close(device);
}

/* Every buffer is queued, so finding a tile's takes several steps. */
TEST(a_long_queue_is_searched_right)
{
    ww_device *device = shim_open(90, 40);
    variant tried = shipped_variant(&copy_subject, device, WW_U64, WW_LOOKBACK, 1);
    ww_random random = {3};
    ww_err err;

    assert_ok(ww_policy_override(
                  copy_subject.policy_type,
                  "small_buffer.warp_level_threshold=0,small_buffer.block_level_threshold=0,"
                  "small_buffer.threads_per_block=32,small_buffer.buffers_per_thread=1,"
                  "large_buffer.threads_per_block=32",
                  &tried.policy, &err),
              &err);
    copy_check_huge_among_tiny(device, &tried, 1 << 20, 3000, &random);
    ww_device_close(device);
}

TEST(scattered_buffers_are_sorted_and_right)
{
    ww_device *device = shim_open(90, 2);

    copy_check_sorting_for_a_small_cache(device, &(ww_random){4});
    ww_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lookback_is_right_under_random_policies),
        cmocka_unit_test(lookahead_is_right_under_random_policies),
        cmocka_unit_test(the_shipped_tunings_are_right_at_every_alignment_and_for_a_huge_buffer),
        cmocka_unit_test(vectors_are_right_at_every_alignment),
        cmocka_unit_test(a_long_queue_is_searched_right),
        cmocka_unit_test(scattered_buffers_are_sorted_and_right),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
