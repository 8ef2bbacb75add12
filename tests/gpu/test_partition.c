/* three_way_partition on a real GPU. */
#include "tests/gpu/on_gpu.h"

#include "tests/kernels/partition_cases.h"

TEST(small_inputs_are_right_under_the_shipped_tunings)
{
    check_shipped(&partition_subject, gpu, (shipped_trials){1 << 28, 4, 4, 1, .has_edges = true});
}

TEST(small_inputs_are_right_under_random_policies)
{
    check_random_policies_on_gpu(&partition_subject,
                                 (random_trials){WW_TYPE_COUNT, 2 << 10, 40, 1});
}

/* Each block goes round its ring of stages several times. */
TEST(small_tiles_are_right_when_stages_are_reused)
{
    variant tried = {WW_U8, .policy.tile = {WW_LOOKAHEAD, .lookahead = {96, 4, 3, 2, 1}}};
    ww_random random = {2};

    if (!can_run(&partition_subject, gpu, WW_LOOKAHEAD))
        skip();
    partition_check(gpu, &tried, (partition_input){6 * 256ULL * gpu->info.processors, ANY_PARTS, 3},
                    1, &random);
}

TEST(every_type_is_right_under_the_shipped_tunings)
{
    check_shipped(&partition_subject, gpu, (shipped_trials){1 << 16, 0, 100, 1, .has_edges = true});
    check_shipped(&partition_subject, gpu,
                  (shipped_trials){1 << 28, 0, 1000, 1, .has_edges = true});
}

TEST(many_tiles_are_right_under_random_policies)
{
    check_random_policies_on_gpu(&partition_subject,
                                 (random_trials){4 * WW_TYPE_COUNT, 10 << 10, 3000, 3});
}

TEST(thousands_of_launches_on_the_same_scratch_memory_agree)
{
    check_shipped(&partition_subject, gpu, (shipped_trials){1 << 28, 1, 1400, MANY_LAUNCHES});
    check_shipped(&partition_subject, gpu, (shipped_trials){1 << 16, 3, 20, MANY_LAUNCHES});
}

/* Returns with the counts. */
static void partition(ww_three_way_partition_args args, ww_algorithm wanted, uint64_t counts[2])
{
    variant shipped = shipped_variant(&partition_subject, gpu, args.type, wanted, args.items);
    ww_err err;

    assert_ok(
        ww_three_way_partition_prepare(gpu, &args, &shipped.policy.tile, &args.scratch_bytes, &err),
        &err);
    args.scratch = allocate_or_skip(args.scratch_bytes);
    args.counts = allocate_or_skip(2 * sizeof *counts);
    assert_ok(ww_three_way_partition(gpu, &args, &shipped.policy.tile, &err) ||
                  ww_device_download(gpu, counts, args.counts, 2 * sizeof *counts, &err),
              &err);
    ww_device_free(gpu, args.scratch);
    ww_device_free(gpu, args.counts);
}

/* The input counts up to 250 again and again. One part takes up to 248, and the others one each. */
static void check_one_huge_part(const uint8_t *input, uint64_t items, uint8_t *output, int huge,
                                ww_algorithm wanted)
{
    static const ww_predicate predicates[3][2] = {
        {{WW_LESS, {.u8 = 249}}, {WW_EQUAL, {.u8 = 249}}},
        {{WW_EQUAL, {.u8 = 250}}, {WW_LESS, {.u8 = 249}}},
        {{WW_EQUAL, {.u8 = 249}}, {WW_EQUAL, {.u8 = 250}}},
    };
    uint64_t each = items / 251, counts[2];
    ww_three_way_partition_args args = {
        WW_U8, items, {predicates[huge][0], predicates[huge][1]}, input};
    ww_err err;

    for (int i = 0; i < 3; i++)
        args.parts[(huge + i) % 3] = output + (i ? 248 + i : 0) * each;
    assert_ok(ww_device_fill(gpu, output, 0xff, items, &err), &err);
    partition(args, wanted, counts);
    assert_int_equal(counts[0], huge == 0 ? 249 * each : each);
    assert_int_equal(counts[1], huge == 1 ? 249 * each : each);
    assert_same_on_gpu(output, input, 0, 249);
    assert_same_on_gpu(output + 249, output, 0, 249 * (each - 1));
    assert_same_on_gpu(output + 249 * each, NULL, 249, each);
    assert_same_on_gpu(output + 250 * each, NULL, 250, each);
}

TEST(each_part_can_have_more_than_2_to_the_32_items)
{
    const uint64_t repeats = 265, items = repeats * PATTERN_BYTES;
    uint8_t *input = allocate_pattern(repeats), *output = allocate_or_skip(items);

    assert_true(items / 251 * 249 > 1ULL << 32);
    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++)
        for (int huge = 0; huge < 3 && can_run(&partition_subject, gpu, wanted); huge++)
            check_one_huge_part(input, items, output, huge, wanted);
    ww_device_free(gpu, input);
    ww_device_free(gpu, output);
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
        cmocka_unit_test(each_part_can_have_more_than_2_to_the_32_items),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, open_gpu, close_gpu)
                                         : EXIT_SKIPPED;
}
