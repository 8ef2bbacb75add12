/* The references, host versions and refusals of scan, select and the algorithms that work by key.
 */
#include <math.h>

#include "tests/kernels/family_cases.h"

static const int16_t keys[] = {7, 7, 7, 2, 9, 9};
static const int32_t values[] = {3, 1, 4, 1, 5, 9};

#define assert_items(found, Type, ...)                                                             \
    assert_memory_equal(found, ((Type[]){__VA_ARGS__}), sizeof((Type[]){__VA_ARGS__}))

TEST(a_scan_combines_the_items_up_to_each_position)
{
    int32_t out[6];
    int8_t bytes[] = {100, 100, 100};
    ww_err err;

    assert_ok(ww_scan_reference(&(ww_scan_args){WW_I32, WW_SUM, false, {.i32 = 50}, 6, values, out},
                                &err),
              &err);
    assert_items(out, int32_t, 3, 4, 8, 9, 14, 23);
    assert_ok(ww_scan_reference(
                  &(ww_scan_args){WW_I32, WW_MINIMUM, true, {.i32 = 50}, 6, values, out}, &err),
              &err);
    assert_items(out, int32_t, 50, 3, 1, 1, 1, 1);
    assert_ok(ww_scan_reference(&(ww_scan_args){WW_I8, WW_SUM, false, {0}, 3, bytes, bytes}, &err),
              &err);
    assert_items(bytes, int8_t, 100, -56, 44);
}

TEST(a_maximum_ignores_nans_and_orders_the_zeros)
{
    float items[] = {NAN, -0.0F, NAN, 0.0F, -0.0F};
    ww_err err;

    assert_ok(
        ww_scan_reference(&(ww_scan_args){WW_F32, WW_MAXIMUM, false, {0}, 5, items, items}, &err),
        &err);
    assert_true(isnan(items[0]));
    assert_items(items + 1, float, -0.0F, -0.0F, 0.0F, 0.0F);
}

TEST(a_selection_keeps_the_order_and_reverses_the_rejected)
{
    int32_t out[6];
    int16_t firsts[3];
    uint64_t count;
    ww_err err;

    assert_ok(
        ww_select_reference(
            &(ww_select_args){
                WW_I32, WW_SELECT_IF, true, 6, {WW_GREATER, {.i32 = 3}}, values, NULL, out, &count},
            &err),
        &err);
    assert_int_equal(count, 3);
    assert_items(out, int32_t, 4, 5, 9, 1, 1, 3);
    assert_ok(ww_select_reference(&(ww_select_args){WW_I32,
                                                    WW_SELECT_FLAGGED,
                                                    false,
                                                    6,
                                                    {0},
                                                    values,
                                                    (uint8_t[]){128, 0, 0, 0, 0, 1},
                                                    out,
                                                    &count},
                                  &err),
              &err);
    assert_int_equal(count, 2);
    assert_items(out, int32_t, 3, 9);
    assert_ok(
        ww_select_reference(
            &(ww_select_args){WW_I16, WW_SELECT_UNIQUE, false, 6, {0}, keys, NULL, firsts, &count},
            &err),
        &err);
    assert_int_equal(count, 3);
    assert_items(firsts, int16_t, 7, 2, 9);
}

TEST(runs_are_reduced_scanned_and_located)
{
    int32_t out[6], lengths[3];
    int16_t unique[3];
    uint64_t runs;
    ww_err err;

    assert_ok(ww_reduce_by_key_reference(&(ww_reduce_by_key_args){WW_I16, WW_I32, WW_SUM, 6, keys,
                                                                  values, unique, out, &runs},
                                         &err),
              &err);
    assert_int_equal(runs, 3);
    assert_items(unique, int16_t, 7, 2, 9);
    assert_items(out, int32_t, 8, 1, 14);
    assert_ok(
        ww_scan_by_key_reference(
            &(ww_scan_by_key_args){WW_I16, WW_I32, WW_SUM, true, {.i32 = 10}, 6, keys, values, out},
            &err),
        &err);
    assert_items(out, int32_t, 10, 13, 14, 10, 10, 15);
    assert_ok(ww_non_trivial_runs_reference(
                  &(ww_non_trivial_runs_args){WW_I16, WW_U32, 6, keys, out, lengths, &runs}, &err),
              &err);
    assert_int_equal(runs, 2);
    assert_items(out, int32_t, 0, 4);
    assert_items(lengths, int32_t, 3, 2);
}

TEST(both_protocols_are_right_under_random_policies)
{
    for (int i = 0; i < FAMILY; i++)
        check_on_host(family[i], 8 << 10, 12);
}

TEST(a_floating_point_sum_has_the_same_bits_every_time)
{
    ww_device *host = open_host(5);

    check_sums_repeat(host, &(ww_tile_policy){WW_LOOKBACK, .lookback = {32, 4}}, 50000, 8);
    check_sums_repeat(host, &(ww_tile_policy){WW_LOOKAHEAD, .lookahead = {64, 16, 3, 2, 1}}, 50000,
                      4);
    ww_device_close(host);
}

TEST(bad_arguments_are_refused_by_name)
{
    static uint64_t m[64];
    ww_device *host = open_host(1);
    ww_err err;

#define REFUSED(name, text, ...)                                                                   \
    (assert_int_equal(ww_##name(host, &(ww_##name##_args){__VA_ARGS__}, NULL, &err), -1),          \
     assert_contains(err.message, text))
    REFUSED(scan, "'op' must be a ww_operator, not 3", WW_I32, 3);
    REFUSED(scan, "'output' is NULL", WW_I32, .items = 1, m);
    REFUSED(scan, "'scratch' must hold", WW_I32, .items = 1, m, m, m, 8);
    REFUSED(select, "'selection' must be a ww_selection", WW_I32, 3);
    REFUSED(select, "'flags' needs the selection WW_SELECT_FLAGGED", WW_I32, .flags = (uint8_t *)m);
    REFUSED(select, "'flags' is NULL", WW_I32, WW_SELECT_FLAGGED, .items = 1, .input = m,
            .count = m);
    REFUSED(select, "predicate: WW_CUSTOM needs a 'function'", WW_I32, .predicate = {WW_CUSTOM});
    REFUSED(reduce_by_key, "'value_type' must be a ww_type", WW_I32, WW_TYPE_COUNT);
    REFUSED(reduce_by_key, "'run_count' is NULL", WW_I32);
    REFUSED(scan_by_key, "'keys' is NULL", WW_I8, .items = 1);
    REFUSED(scan_by_key, "'values' must be aligned", WW_I8, WW_F64, .items = 1, m, (char *)m + 4);
    REFUSED(non_trivial_runs, "'offset_type' must be WW_U64 for", WW_I8, WW_U32, 1ULL << 32);
    ww_device_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scan_combines_the_items_up_to_each_position),
        cmocka_unit_test(a_maximum_ignores_nans_and_orders_the_zeros),
        cmocka_unit_test(a_selection_keeps_the_order_and_reverses_the_rejected),
        cmocka_unit_test(runs_are_reduced_scanned_and_located),
        cmocka_unit_test(both_protocols_are_right_under_random_policies),
        cmocka_unit_test(a_floating_point_sum_has_the_same_bits_every_time),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
