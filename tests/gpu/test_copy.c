/* batched_copy on a real GPU. */
#include "tests/gpu/on_gpu.h"

#include "tests/kernels/copy_cases.h"

TEST(small_batches_are_right_under_the_shipped_tunings)
{
    check_shipped(&copy_subject, gpu, (shipped_trials){1 << 28, 0, 20, 1, .has_edges = true});
}

TEST(small_batches_are_right_under_random_policies)
{
    check_random_policies_on_gpu(&copy_subject, (random_trials){8, 12 << 10, 20, 1});
}

TEST(small_buffers_are_right_at_every_alignment)
{
    ww_random random = {2};

    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++) {
        variant shipped = shipped_variant(&copy_subject, gpu, WW_U32, wanted, 1 << 28);

        copy_check_alignments(gpu, &shipped, 1, 65, &random);
        copy_check_alignments(gpu, &shipped, 66, 300, &random);
    }
}

TEST(small_scattered_batches_are_sorted_and_right)
{
    copy_check_sorting_for_a_small_cache(gpu, &(ww_random){5});
}

TEST(millions_of_scattered_buffers_are_sorted_and_right)
{
    const size_t counts[] = {10000019, 3000017, 700001}, most[] = {16, 100, 1000};
    ww_random random = {6};

    for (size_t i = 0; i < WW_COUNT(counts); i++) {
        variant shipped =
            shipped_variant(&copy_subject, gpu, i % 2 ? WW_U64 : WW_U32, WW_LOOKAHEAD, counts[i]);

        copy_check_sorting(gpu, &shipped, counts[i], most[i], &random);
    }
}

TEST(many_blocks_are_right_under_the_shipped_tunings)
{
    for (int exponent = 4; exponent <= 28; exponent += 8)
        check_shipped(&copy_subject, gpu,
                      (shipped_trials){1ULL << exponent, 0, 300, 1, .has_edges = true});
}

TEST(many_blocks_are_right_under_random_policies)
{
    check_random_policies_on_gpu(&copy_subject, (random_trials){40, 64 << 10, 300, 3});
}

TEST(thousands_of_launches_on_the_same_scratch_memory_agree)
{
    check_shipped(&copy_subject, gpu, (shipped_trials){1 << 28, 0, 100, MANY_LAUNCHES});
}

TEST(one_huge_buffer_among_millions_of_tiny_ones_is_right)
{
    ww_random random = {4};

    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++) {
        variant shipped = shipped_variant(&copy_subject, gpu, WW_U32, wanted, 5000000);

        copy_check_huge_among_tiny(gpu, &shipped, (200 << 20) + 7, 5000000, &random);
    }
}

/* The buffer is between two of one byte, and starts 3 bytes into `from` and 9 into `to`. */
static void check_one_buffer(const uint8_t *from, uint8_t *to, ww_type size_type, uint64_t size,
                             ww_algorithm wanted)
{
    variant shipped = shipped_variant(&copy_subject, gpu, size_type, wanted, 3);
    struct {
        const void *sources[3];
        void *destinations[3];
        uint64_t wide_sizes[3];
        uint32_t narrow_sizes[3];
    } arrays = {{from + 1, from + 3, from + 1},
                {to, to + 9, to + 1},
                {1, size, 1},
                {1, (uint32_t)size, 1}},
      *uploaded = allocate_or_skip(sizeof arrays);
    ww_batched_copy_args args = {size_type, 3, uploaded->sources, uploaded->destinations,
                                 size_type == WW_U64 ? (void *)uploaded->wide_sizes
                                                     : uploaded->narrow_sizes};
    ww_err err;

    assert_ok(ww_batched_copy_prepare(gpu, &args, &shipped.policy.copy, &args.scratch_bytes, &err),
              &err);
    args.scratch = allocate_or_skip(args.scratch_bytes);
    assert_ok(ww_device_upload(gpu, uploaded, &arrays, sizeof arrays, &err) ||
                  ww_device_fill(gpu, to, 0xff, 9 + size + 4096, &err) ||
                  ww_batched_copy(gpu, &args, &shipped.policy.copy, &err),
              &err);
    assert_same_on_gpu(to, NULL, 1, 2);
    assert_same_on_gpu(to + 2, NULL, 0xff, 7);
    assert_same_on_gpu(to + 9, from + 3, 0, size);
    assert_same_on_gpu(to + 9 + size, NULL, 0xff, 4096);
    ww_device_free(gpu, args.scratch);
    ww_device_free(gpu, uploaded);
}

TEST(a_buffer_over_4_gib_and_the_largest_with_a_32_bit_size_are_right)
{
    const size_t repeats = 265;
    uint8_t *from = allocate_pattern(repeats), *to = allocate_or_skip(repeats * PATTERN_BYTES);

    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++) {
        check_one_buffer(from, to, WW_U64, (1ULL << 32) + 12345678, wanted);
        check_one_buffer(from, to, WW_U32, UINT32_MAX, wanted);
    }
    ww_device_free(gpu, from);
    ww_device_free(gpu, to);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_batches_are_right_under_the_shipped_tunings),
        cmocka_unit_test(small_batches_are_right_under_random_policies),
        cmocka_unit_test(small_buffers_are_right_at_every_alignment),
        cmocka_unit_test(small_scattered_batches_are_sorted_and_right),
        cmocka_unit_test(millions_of_scattered_buffers_are_sorted_and_right),
        cmocka_unit_test(many_blocks_are_right_under_the_shipped_tunings),
        cmocka_unit_test(many_blocks_are_right_under_random_policies),
        cmocka_unit_test(thousands_of_launches_on_the_same_scratch_memory_agree),
        cmocka_unit_test(one_huge_buffer_among_millions_of_tiny_ones_is_right),
        cmocka_unit_test(a_buffer_over_4_gib_and_the_largest_with_a_32_bit_size_are_right),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, open_gpu, close_gpu)
                                         : EXIT_SKIPPED;
}
