/* The reference, the host version and the public function's refusals. */
#include "tests/kernels/rle_cases.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

TEST(the_reference_compares_floats_by_value_and_keeps_the_last_key)
{
    const float keys[] = {1, 1, NAN, NAN, 0.0F, -0.0F, 2};
    float unique[7];
    uint32_t lengths[7];
    uint64_t runs;
    ww_err err;

    assert_ok(ww_rle_encode_reference(
                  &(ww_rle_encode_args){WW_F32, WW_U32, 7, keys, unique, lengths, &runs}, &err),
              &err);
    assert_int_equal(runs, 5);
    assert_memory_equal(lengths, ((uint32_t[]){2, 1, 1, 2, 1}), 5 * sizeof *lengths);
    assert_true(unique[0] == 1 && isnan(unique[1]) && isnan(unique[2]) && unique[4] == 2);
    assert_true(unique[3] == 0 && signbit(unique[3]));
}

TEST(both_protocols_are_right_under_random_policies)
{
    check_on_host(&rle_subject, 8 << 10, 80);
}

/* Untouched pages read as zero and take no memory. */
TEST(a_run_longer_than_2_to_the_32_keeps_its_length)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* minutes, for no further checks */
#endif
    const uint64_t items = (1ULL << 32) + 1000;
    uint8_t *keys = mmap(NULL, items, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ww_device *host = open_host(0);
    uint8_t unique[3];
    uint64_t lengths[3], runs;
    ww_rle_encode_args args = {WW_U8, WW_U64, items, keys, unique, lengths, &runs};
    ww_err err;

    assert_true(keys != MAP_FAILED);
    keys[items - 10] = 7;
    for (ww_algorithm algorithm = WW_LOOKBACK; algorithm <= WW_LOOKAHEAD; algorithm++) {
        ww_rle_encode_policy policy =
            shipped_variant(&rle_subject, host, WW_U8, algorithm, items).policy.tile;

        assert_ok(ww_rle_encode_prepare(host, &args, &policy, &args.scratch_bytes, &err), &err);
        args.scratch = ww_alloc(args.scratch_bytes, 1);
        runs = lengths[0] = 0;
        assert_ok(ww_rle_encode(host, &args, &policy, &err), &err);
        assert_int_equal(runs, 3);
        assert_memory_equal(lengths, ((uint64_t[]){items - 10, 1, 9}), sizeof lengths);
        free(args.scratch);
    }
    ww_device_close(host);
    munmap(keys, items);
}

TEST(bad_arguments_are_refused_by_name)
{
    static uint64_t memory[64];
    const struct {
        ww_rle_encode_args args;
        const char *message;
    } cases[] = {
        {{WW_I8, WW_U32, 1ULL << 32}, "'length_type' must be WW_U64 for 4294967296 items"},
        {{WW_I8, WW_I16, 1}, "'length_type' must be WW_U32 or WW_U64"},
        {{WW_TYPE_COUNT, WW_U32, 1}, "'key_type' must be a ww_type"},
        {{WW_I8, WW_U32, 0}, "'run_count' is NULL"},
        {{WW_I32, WW_U32, 1, (char *)memory + 2, memory, memory, memory}, "'keys' must be aligned"},
        {{WW_I32, WW_U32, 1, memory, memory, memory, memory, memory, 8}, "'scratch' must hold"},
    };
    ww_device *host = open_host(1);
    ww_err err;

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        assert_int_equal(ww_rle_encode(host, &cases[i].args, NULL, &err), -1);
        assert_contains(err.message, cases[i].message);
    }
    ww_device_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_compares_floats_by_value_and_keeps_the_last_key),
        cmocka_unit_test(both_protocols_are_right_under_random_policies),
        cmocka_unit_test(a_run_longer_than_2_to_the_32_keeps_its_length),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
