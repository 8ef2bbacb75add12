/* The reference of three_way_partition, its host version and the public function's refusals. */
#include "tests/kernels/partition_cases.h"

#include <math.h>

TEST(the_reference_keeps_the_order_and_prefers_the_first_predicate)
{
    const float items[] = {5, 1, NAN, 9, 0, 4, -0.0F};
    float parts[3][7];
    uint64_t counts[2];
    ww_three_way_partition_args args = {WW_F32,
                                        7,
                                        {{WW_LESS, {.f32 = 2}}, {WW_LESS_OR_EQUAL, {.f32 = 5}}},
                                        items,
                                        {parts[0], parts[1], parts[2]},
                                        counts};
    ww_err err;

    assert_ok(ww_three_way_partition_reference(&args, &err), &err);
    assert_memory_equal(counts, ((uint64_t[]){3, 2}), sizeof counts);
    assert_memory_equal(parts[0], ((float[]){1, 0, -0.0F}), 3 * sizeof(float));
    assert_memory_equal(parts[1], ((float[]){5, 4}), 2 * sizeof(float));
    assert_true(isnan(parts[2][0]) && parts[2][1] == 9);
}

TEST(each_relation_means_what_it_does_in_c)
{
    static const uint64_t passing[] = {
        [WW_LESS] = 1,  [WW_LESS_OR_EQUAL] = 3, [WW_GREATER] = 4, [WW_GREATER_OR_EQUAL] = 6,
        [WW_EQUAL] = 2, [WW_NOT_EQUAL] = 5};
    const int8_t items[] = {-128, -1, -1, 0, 1, 2, 127};
    int8_t parts[3][7];
    uint64_t counts[2];
    ww_err err;

    for (ww_relation relation = WW_LESS; relation < WW_CUSTOM; relation++) {
        ww_three_way_partition_args args = {
            WW_I8, 7, {{relation, {.i8 = -1}}}, items, {parts[0], parts[1], parts[2]}, counts};

        assert_ok(ww_three_way_partition_reference(&args, &err), &err);
        assert_int_equal(counts[0], passing[relation]);
    }
}

TEST(both_protocols_are_right_under_random_policies)
{
    check_on_host(&partition_subject, 8 << 10, 40);
}

TEST(bad_arguments_are_refused_by_name)
{
    static uint64_t memory[64];
    const struct {
        ww_three_way_partition_args args;
        const char *message;
    } cases[] = {
        {{WW_TYPE_COUNT}, "'type' must be a ww_type"},
        {{WW_I8, 0, {{0}, {WW_CUSTOM + 1}}}, "predicates[1]: 'relation' must be a ww_relation"},
        {{WW_I8, 0, {{.expression = "x > 0"}}}, "needs the relation WW_CUSTOM"},
        {{WW_I8, 0, {{WW_CUSTOM, .expression = "x > 0"}}}, "needs a 'function' on the host"},
        {{WW_I8, 0}, "'counts' is NULL"},
        {{WW_I32, 1, .input = memory, {memory, (char *)memory + 2, memory}, memory},
         "'parts[1]' must be aligned"},
        {{WW_I32, 1, .input = memory, {memory, memory, memory}, memory, memory, 8},
         "'scratch' must hold"},
    };
    ww_three_way_partition_policy too_large = {WW_LOOKBACK, .lookback = {1024, 64}};
    ww_device *host = open_host(1);
    ww_err err;

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        assert_int_equal(ww_three_way_partition(host, &cases[i].args, NULL, &err), -1);
        assert_contains(err.message, cases[i].message);
    }
    assert_int_equal(ww_policy_validate(&ww_three_way_partition_policy_type, &too_large, &err), -1);
    assert_contains(err.message, "a tile of at most 65535 items, not 65536");
    ww_device_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_keeps_the_order_and_prefers_the_first_predicate),
        cmocka_unit_test(each_relation_means_what_it_does_in_c),
        cmocka_unit_test(both_protocols_are_right_under_random_policies),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
