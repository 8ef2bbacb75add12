#include "core/base/hash.h"
#include "core/base/table.h"
#include "core/run/stats.h"
#include "tests/support/test.h"

#include <math.h>

TEST(a_table_aligns_characters_and_drops_empty_columns)
{
    ww_table table = {0};
    ww_buf text = {0};

    ww_table_column(&table, "name", WW_ALIGN_LEFT);
    ww_table_column(&table, "note", WW_ALIGN_LEFT);
    ww_table_column(&table, "time", WW_ALIGN_RIGHT);
    ww_table_cell(&table, "copy_β\n");
    ww_table_cell(&table, "%s", "");
    ww_table_duration(&table, 59104);
    ww_table_cell(&table, "b");
    ww_table_cell(&table, "%s", "");
    ww_table_duration(&table, 999960);
    ww_table_print(&table, &text);
    assert_string_equal(text.data, "name         time\n"
                                   "copy_β   59.10 µs\n"
                                   "b        1.000 ms\n");
    ww_table_free(&table);
    ww_buf_free(&text);
}

TEST(long_text_is_cut_between_characters)
{
    ww_buf text = {0};

    ww_buf_puts(&text, "aββ");
    ww_buf_shorten(&text, 5);
    assert_string_equal(text.data, "aββ");
    ww_buf_shorten(&text, 4);
    assert_string_equal(text.data, "aβ…");
    ww_buf_free(&text);
}

TEST(an_unknown_name_gets_the_nearest_or_all)
{
    static const char *const names[] = {"lookback", "lookahead"};
    ww_err err;

    assert_int_equal(ww_find_name("policy", "lookahead", names, 2, sizeof *names, &err), 1);
    assert_int_equal(ww_find_name("policy", "lookbak", names, 2, sizeof *names, &err), -1);
    assert_string_equal(err.message, "unknown policy 'lookbak'; did you mean 'lookback'?");
    assert_int_equal(ww_find_name("policy", "fast", names, 2, sizeof *names, &err), -1);
    assert_string_equal(err.message, "unknown policy 'fast'; choose from lookback, lookahead");
}

TEST(the_fingerprint_is_fnv1a_128)
{
    ww_hash hash = {0};
    char hex[WW_HASH_TEXT_SIZE];

    ww_hash_add(&hash, "a", 1);
    ww_hash_text(&hash, hex);
    assert_string_equal(hex, "d228cb696f1a8caf78912b704e4a8964");
}

TEST(a_summary_has_the_usual_statistics)
{
    const double samples[] = {9, 1, 5, 3, 7};
    ww_summary summary = ww_summarize(samples, WW_COUNT(samples));

    assert_true(summary.min == 1 && summary.q1 == 3 && summary.median == 5);
    assert_true(summary.q3 == 7 && summary.mean == 5);
    assert_float_equal(summary.stddev, sqrt(10), 1e-6);
    assert_true(isnan(ww_summarize(samples, 1).stddev));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_aligns_characters_and_drops_empty_columns),
        cmocka_unit_test(long_text_is_cut_between_characters),
        cmocka_unit_test(an_unknown_name_gets_the_nearest_or_all),
        cmocka_unit_test(the_fingerprint_is_fnv1a_128),
        cmocka_unit_test(a_summary_has_the_usual_statistics),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
