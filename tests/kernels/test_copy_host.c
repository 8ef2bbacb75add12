/* The reference of batched_copy, its host version, its policy and the public function's refusals.
 */
#include "tests/kernels/copy_cases.h"

#include <stdlib.h>

TEST(the_reference_copies_each_buffer_and_follows_no_pointer_of_an_empty_one)
{
    const char *text = "abcdef";
    char output[] = "-------";
    ww_batched_copy_args args = {WW_U32, 3, (const void *[]){text + 3, NULL, text + 2},
                                 (void *[]){output, NULL, output + 4}, (uint32_t[]){3, 0, 2}};
    ww_err err;

    assert_ok(ww_batched_copy_reference(&args, &err), &err);
    assert_string_equal(output, "def-cd-");
}

TEST(both_algorithms_are_right_under_random_policies)
{
    check_on_host(&copy_subject, 64 << 10, 12);
}

TEST(the_shipped_tunings_are_right_at_every_alignment_and_for_a_huge_buffer)
{
    ww_device *host = open_host(3);
    ww_random random = {1};

    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++) {
        variant shipped = shipped_variant(&copy_subject, host, WW_U32, wanted, 1);

        copy_check_alignments(host, &shipped, 1, 65, &random);
        copy_check_huge_among_tiny(host, &shipped, 20 << 20, 1 << 20, &random);
    }
    ww_device_close(host);
}

TEST(the_lookback_policy_nests_its_two_kernels_fields)
{
    static const char text[] =
        "{\"algorithm\": \"lookback\", \"lookback\": {\"small_buffer\": {\"threads_per_block\": "
        "128,"
        "\"buffers_per_thread\": 4, \"bytes_per_thread\": 8, \"prefer_pow2_bits\": true,"
        "\"block_level_tile_size\": 8192, \"warp_level_threshold\": 128,"
        "\"block_level_threshold\": 8192,"
        "\"buffer_lookback_delay\": {\"algorithm\": \"no_delay\", \"ns\": 0, \"l2_write_latency\": "
        "1},"
        "\"block_lookback_delay\": {\"algorithm\": \"fixed_delay\", \"ns\": 2, "
        "\"l2_write_latency\": 3}},"
        "\"large_buffer\": {\"threads_per_block\": 256, \"bytes_per_thread\": 32}}}";
    const ww_policy_type *type = &ww_batched_copy_policy_type;
    ww_batched_copy_policy policy, again;
    ww_err err;

    assert_ok(ww_policy_parse(type, text, &policy, &err), &err);
    assert_int_equal(policy.lookback.small_buffer.prefer_pow2_bits, 1);
    assert_int_equal(policy.lookback.small_buffer.block_lookback_delay.ns, 2);
    assert_int_equal(policy.lookback.large_buffer.threads_per_block, 256);
    char *printed = ww_policy_print(type, &policy);
    assert_ok(ww_policy_parse(type, printed, &again, &err), &err);
    assert_true(ww_policy_equal(type, &policy, &again));
    assert_int_equal(
        ww_policy_override(type, "small_buffer.warp_level_threshold=9000", &policy, &err), -1);
    assert_contains(err.message,
                    "must be at most 'block_level_threshold', which is 8192, not 9000");
    free(printed);
}

TEST(bad_arguments_are_refused_by_name)
{
    static void *memory[64];
    const struct {
        ww_batched_copy_args args;
        const char *message;
    } cases[] = {
        {{WW_I32}, "'size_type' must be WW_U32 or WW_U64"},
        {{WW_U32, (1ULL << 31) + 1}, "'buffers' must be at most 2^31, not 2147483649"},
        {{WW_U32, 1}, "'sources' is NULL"},
        {{WW_U64, 1, (void *)memory, memory, (char *)memory + 4}, "'sizes' must be aligned"},
        {{WW_U32, 1, (void *)memory, memory, memory, memory, 8}, "'scratch' must hold"},
    };
    ww_device *host = open_host(1);
    ww_err err;

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        assert_int_equal(ww_batched_copy(host, &cases[i].args, NULL, &err), -1);
        assert_contains(err.message, cases[i].message);
    }
    ww_device_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_copies_each_buffer_and_follows_no_pointer_of_an_empty_one),
        cmocka_unit_test(both_algorithms_are_right_under_random_policies),
        cmocka_unit_test(the_shipped_tunings_are_right_at_every_alignment_and_for_a_huge_buffer),
        cmocka_unit_test(the_lookback_policy_nests_its_two_kernels_fields),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
