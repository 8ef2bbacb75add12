/* Policies as data, and selectors. */
#include <stdlib.h>

#include "kernels/common/delay.h"
#include "tests/kernels/rle_cases.h"
#include "tests/shim/shim_device.h"
#include "tests/support/documents.h"

#define TYPE (&ww_rle_encode_policy_type)

static const ww_rle_encode_policy lookback = {
    WW_LOOKBACK,
    .lookback = {
        256, 14, WW_LOAD_DIRECT, WW_MODIFIER_CA, WW_SCAN_WARP_SCANS, {WW_FIXED_DELAY, 350, 450}}};

static ww_rle_encode_policy shipped(ww_device *device, ww_type type, ww_algorithm wanted,
                                    uint64_t items)
{
    return shipped_variant(&rle_subject, device, type, wanted, items).policy.tile;
}

TEST(only_the_active_block_is_printed_and_compared)
{
    ww_rle_encode_policy other = lookback;
    char *text = ww_policy_print(TYPE, &lookback);
    json_t *json = json_loads(text, 0, NULL);

    assert_json(
        json,
        "{'algorithm': 'lookback', 'lookback': {'threads_per_block': 256, 'items_per_thread': 14,"
        " 'load_algorithm': 'direct', 'load_modifier': 'ca', 'scan_algorithm': 'warp_scans',"
        " 'lookback_delay': {'algorithm': 'fixed_delay', 'ns': 350, 'l2_write_latency': 450}}}");
    other.lookahead.stages = 99;
    assert_true(ww_policy_equal(TYPE, &lookback, &other));
    other.lookback.lookback_delay.ns++;
    assert_false(ww_policy_equal(TYPE, &lookback, &other));
    json_decref(json);
    free(text);
}

TEST(any_policy_reads_back_as_printed)
{
    ww_random random = {1};
    ww_err err;

    for (int i = 0; i < 200; i++) {
        ww_rle_encode_policy policy = random_variant(&rle_subject, i, i % 2, SIZE_MAX, &random)
                                          .policy.tile,
                             read;
        char *text = ww_policy_print(TYPE, &policy);

        assert_ok(ww_policy_parse(TYPE, text, &read, &err), &err);
        assert_memory_equal(&read, &policy, sizeof read);
        free(text);
    }
}

TEST(a_bad_policy_gets_the_field_and_its_range)
{
    static const char *const cases[][2] = {
        {"threads_per_block=100",
         "'threads_per_block' must be a multiple of 32 from 32 to 1024, not '100'"},
        {"lookback_delay.ns=-1",
         "'lookback_delay.ns' must be a whole number from 0 to 32768, not '-1'"},
        {"scan_algorithm=rake", "'scan_algorithm' must be one of warp_scans, raking, not 'rake'"},
        {"items_per_thread", "'items_per_thread' is not of the form field=value"},
    };
    ww_rle_encode_policy policy;
    ww_err err;

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        policy = lookback;
        assert_int_equal(ww_policy_override(TYPE, cases[i][0], &policy, &err), -1);
        assert_string_equal(err.message, cases[i][1]);
    }
    assert_int_equal(ww_policy_validate(TYPE, &(ww_rle_encode_policy){7}, &err), -1);
    assert_string_equal(err.message, "'algorithm' must be one of lookback, lookahead, not '7'");
    assert_int_equal(
        ww_policy_validate(
            TYPE, &(ww_rle_encode_policy){WW_LOOKAHEAD, .lookahead = {64, 1, 2, 2, 1}}, &err),
        -1);
    assert_string_equal(err.message, "'tiles_ahead' must be from 1 to 1 for 2 'stages', not 2");
}

TEST(older_gpus_get_lookback_and_a_reason_for_no_lookahead)
{
    ww_device *old = shim_open(86, 1), *new = shim_open(120, 1);
    ww_rle_encode_policy policy;
    ww_err err;

    assert_int_equal(shipped(old, WW_F32, WW_ALGORITHM_ANY, 1).algorithm, WW_LOOKBACK);
    assert_int_equal(shipped(new, WW_F32, WW_ALGORITHM_ANY, 1).algorithm, WW_LOOKAHEAD);
    assert_int_equal(ww_device_select(old, &(ww_problem){TYPE, &old->info, WW_I8, 1, WW_LOOKAHEAD},
                                      &policy, &err),
                     -1);
    assert_int_equal(err.kind, WW_ERR_UNSUPPORTED);
    assert_string_equal(err.message,
                        "lookahead needs compute capability 9.0, and 'shim sm_86' has 8.6");
    ww_device_close(old);
    ww_device_close(new);
}

TEST(the_selector_refuses_a_type_that_does_not_exist)
{
    ww_problem problem = {TYPE, &(ww_device_info){0}, 99, 1, WW_ALGORITHM_ANY};
    ww_err err;

    assert_int_equal(ww_select_tuned(NULL, &problem, &(ww_rle_encode_policy){0}, &err), -1);
    assert_string_equal(err.message, "'type' must be a ww_type, not 99");
}

static int select_one_item_per_thread(void *calls, const ww_problem *problem, void *policy,
                                      ww_err *err)
{
    ++*(int *)calls;
    return ww_select_tuned(NULL, problem, policy, err)
               ? -1
               : ww_policy_override(TYPE, "items_per_thread=1", policy, err);
}

TEST(a_callers_selector_serves_calls_without_a_policy)
{
    ww_rle_encode_args args = {WW_I32, WW_U32, 1 << 20};
    size_t shipped, replaced;
    int calls = 0;
    ww_err err;
    ww_device *host = ww_device_open_host(1, &err);

    assert_ok(ww_rle_encode_prepare(host, &args, NULL, &shipped, &err), &err);
    ww_device_set_selector(host, select_one_item_per_thread, &calls);
    assert_ok(ww_rle_encode_prepare(host, &args, NULL, &replaced, &err), &err);
    assert_int_equal(calls, 1);
    assert_true(replaced > 10 * shipped); /* more tiles need more scratch memory */
    ww_device_close(host);
}

TEST(each_delay_algorithm_pauses_as_its_name_says)
{
    static const ww_u32 third_pause[][2] = {[WW_NO_DELAY] = {0, 0},
                                            [WW_FIXED_DELAY] = {400, 400},
                                            [WW_EXPONENTIAL_BACKOFF] = {1600, 1600},
                                            [WW_EXPONENTIAL_BACKOFF_JITTER] = {0, 1600},
                                            [WW_EXPONENTIAL_BACKOFF_JITTER_WINDOW] = {1600, 3200},
                                            [WW_EXPONENTIAL_BACKON] = {100, 100},
                                            [WW_EXPONENTIAL_BACKON_JITTER] = {0, 100},
                                            [WW_EXPONENTIAL_BACKON_JITTER_WINDOW] = {50, 100}};

    for (int algorithm = 0; algorithm < (int)WW_COUNT(third_pause); algorithm++) {
        ww_u32 least = ~0U, most = 0;

        for (ww_u32 seed = 0; seed < 20000; seed++) {
            ww_delay delay = {400, seed};

            ww_delay_next(&delay, algorithm);
            ww_delay_next(&delay, algorithm);
            ww_u32 pause = ww_delay_next(&delay, algorithm);
            least = WW_MIN(least, pause);
            most = WW_MAX(most, pause);
        }
        assert_int_equal(least, third_pause[algorithm][0]);
        assert_int_equal(most, third_pause[algorithm][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_active_block_is_printed_and_compared),
        cmocka_unit_test(any_policy_reads_back_as_printed),
        cmocka_unit_test(a_bad_policy_gets_the_field_and_its_range),
        cmocka_unit_test(older_gpus_get_lookback_and_a_reason_for_no_lookahead),
        cmocka_unit_test(the_selector_refuses_a_type_that_does_not_exist),
        cmocka_unit_test(a_callers_selector_serves_calls_without_a_policy),
        cmocka_unit_test(each_delay_algorithm_pauses_as_its_name_says),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
