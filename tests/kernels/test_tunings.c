/* Files of tunings. */
#include "tests/support/sandbox.h"

#include <stdlib.h>

#include "tests/kernels/copy_cases.h"
#include "tests/kernels/partition_cases.h"
#include "tests/kernels/rle_cases.h"
#include "tests/shim/shim_device.h"
#include "tests/support/documents.h"

#define LOOKAHEAD(stages)                                                                          \
    "{'algorithm': 'lookahead', 'lookahead': {'threads_per_block': 64, "                           \
    "'items_per_thread': 1, 'stages': " #stages                                                    \
    ", 'tiles_ahead': 1, 'blocks_per_sm': 1, 'poll_ns': 0}}"
#define TUNINGS(rows)                                                                              \
    "{'format': 'warpwatch-tunings/1', 'for': 'rle_encode', 'tunings': [" rows "]}"

static ww_rle_encode_policy selected(ww_device *device, ww_type type, ww_algorithm wanted,
                                     uint64_t items)
{
    return shipped_variant(&rle_subject, device, type, wanted, items).policy.tile;
}

TEST(the_first_matching_row_wins_and_the_shipped_ones_come_last)
{
    ww_device *gpu = shim_open(90, 1);
    ww_tunings *tunings = NULL;
    ww_err err;

    /* clang-format off */
    write_json("mine.json", TUNINGS(
        "{'device': 'another', 'policy': " LOOKAHEAD(2) "},"
        "{'max_compute_capability': '8.9', 'policy': " LOOKAHEAD(2) "},"
        "{'types': ['I8'], 'min_items': 0, 'max_items': 100, 'policy': " LOOKAHEAD(7) "},"
        "{'device': 'shim sm_90', 'types': ['I8'], 'policy': " LOOKAHEAD(8) "}"));
    /* clang-format on */
    assert_ok(ww_tunings_load(&tunings, "mine.json", &err), &err);
    ww_device_set_selector(gpu, ww_select_tuned, tunings);
    assert_int_equal(selected(gpu, WW_I8, WW_ALGORITHM_ANY, 100).lookahead.stages, 7);
    assert_int_equal(selected(gpu, WW_I8, WW_ALGORITHM_ANY, 101).lookahead.stages, 8);
    assert_int_equal(selected(gpu, WW_I8, WW_LOOKBACK, 1).algorithm, WW_LOOKBACK);
    assert_true(selected(gpu, WW_I16, WW_ALGORITHM_ANY, 1).lookahead.items_per_thread > 1);
    ww_device_close(gpu);
    ww_tunings_free(tunings);
}

TEST(a_bad_file_of_tunings_is_refused_with_the_place_and_the_cause)
{
    static const char *const cases[][2] = {
        {"{", "line 1"},
        {"{'format': 'warpwatch-run/1'}", "'format' must be \"warpwatch-tunings/1\""},
        {"{'format': 'warpwatch-tunings/1', 'for': 'rle-encode'}", "did you mean 'rle_encode'?"},
        {"{'format': 'warpwatch-tunings/1', 'tunings': []}", "'for' must name the algorithm"},
        {TUNINGS("{'type': ['I8']}"), "tunings[0]: unknown key 'type'; did you mean 'types'?"},
        {TUNINGS("{'min_items': '0'}"), "'min_items' must be a whole number from 0"},
        {TUNINGS("{'max_items': 0}"), "'max_items' must be a whole number from 1"},
        {TUNINGS("{'min_items': 1.5}"), "'min_items' must be a whole number"},
        {TUNINGS("{'min_compute_capability': 90}"), "must be a compute capability such as 8.6"},
        {TUNINGS("{'policy': " LOOKAHEAD(2) "}, {'policy': " LOOKAHEAD(2.5) "}"),
         "tunings[1]: 'stages' must be a whole number from 2 to 8, not '2.5'"},
        {TUNINGS("{'policy': {'algorithm': 'lookback', 'lookback': {}}}"),
         "the field 'threads_per_block' is missing"},
    };
    ww_tunings *tunings = NULL;
    ww_err err;

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        write_json("mine.json", cases[i][0]);
        assert_int_equal(ww_tunings_load(&tunings, "mine.json", &err), -1);
        assert_contains(err.message, "'mine.json'");
        assert_contains(err.message, cases[i][1]);
    }
    ww_tunings_free(tunings);
}

static void assert_first_format_gives(const subject *algorithm, ww_device *device, uint64_t items,
                                      variant right)
{
    char *path = ww_format("%s/tests/kernels/tunings-1/%s.json", getenv("WW_SOURCE"),
                           algorithm->policy_type->name);
    ww_tunings *tunings = NULL;
    ww_err err;

    assert_ok(ww_tunings_load(&tunings, path, &err), &err);
    ww_device_set_selector(device, ww_select_tuned, tunings);
    variant found = shipped_variant(algorithm, device, right.type, WW_ALGORITHM_ANY, items);
    assert_memory_equal(&found.policy, &right.policy, algorithm->policy_type->size);
    ww_device_close(device);
    ww_tunings_free(tunings);
    free(path);
}

/* So a field that a later release adds to a policy must be optional, with 0 for what it was before.
 */
TEST(files_of_the_first_format_keep_their_meaning)
{
    static const variant ahead = {WW_F64,
                                  .policy.tile = {WW_LOOKAHEAD, .lookahead = {96, 7, 5, 2, 3, 11}}};
    static const variant back = {
        WW_F64,
        .policy.tile = {WW_LOOKBACK, .lookback = {64,
                                                  9,
                                                  WW_LOAD_WARP_TRANSPOSE,
                                                  WW_MODIFIER_LDG,
                                                  WW_SCAN_RAKING,
                                                  {WW_EXPONENTIAL_BACKON_JITTER_WINDOW, 12, 13}}}};
    static const variant on_host = {
        WW_U16, .policy.tile = {WW_LOOKBACK, .lookback = {32,
                                                          3,
                                                          WW_LOAD_VECTORIZE,
                                                          WW_MODIFIER_CG,
                                                          WW_SCAN_WARP_SCANS,
                                                          {WW_FIXED_DELAY, 4, 5}}}};
    static const variant copy_ahead = {
        WW_U32, .policy.copy = {WW_LOOKAHEAD,
                                .lookahead = {64, 3, 17, 5, 6, 128, 700, 33, 900, 5120, {96, 48}}}};
    static const variant copy_back = {
        WW_U64,
        .policy.copy = {
            WW_LOOKBACK,
            .lookback = {
                {32, 2, 3, 1, 6144, 50, 600, {WW_NO_DELAY, 7, 8}, {WW_EXPONENTIAL_BACKOFF, 9, 10}},
                {160, 80}}}};

    assert_first_format_gives(&rle_subject, shim_open(90, 1), 100, ahead);
    assert_first_format_gives(&rle_subject, shim_open(90, 1), 1000, ahead);
    assert_first_format_gives(&rle_subject, shim_open(90, 1), 99, back);
    assert_first_format_gives(&rle_subject, shim_open(90, 1), 1001, back);
    assert_first_format_gives(&rle_subject, shim_open(86, 1), 100, back);
    assert_first_format_gives(&partition_subject, open_host(1), 1, on_host);
    assert_first_format_gives(&copy_subject, shim_open(80, 1), 1, copy_ahead);
    assert_first_format_gives(&copy_subject, shim_open(80, 1), 1, copy_back);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_first_matching_row_wins_and_the_shipped_ones_come_last),
        SANDBOXED(a_bad_file_of_tunings_is_refused_with_the_place_and_the_cause),
        cmocka_unit_test(files_of_the_first_format_keep_their_meaning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
