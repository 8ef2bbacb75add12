#include "core/run/unit.h"
#include "tests/support/sandbox.h"

TEST(units_of_one_kind_convert)
{
    static const struct {
        const char *from, *to;
        double factor; /* 0 where they do not */
    } cases[] = {
        {"ms", "µs", 1000},
        {"usecond", "ns", 1000},
        {"GiB", "MiB", 1024},
        {"Mbyte", "B", 1e6},
        {"TFLOPS", "GFLOP/s", 1000},
        {"GB/s", "Gbps", 8},
        {"tokens/ms", "tokens/s", 1000},
        {"ms/iter", "us/iter", 1000},
        {"widgets", "widgets", 1},
        {"ms", "MB"},
        {"GB", "GB/s"},
        {"tokens/s", "1/s"},
        {"TFLOPS", ""},
        {"mB", "B"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        double factor;

        if (!ww_unit_factor(cases[i].from, cases[i].to, &factor))
            factor = 0;
        if (factor != cases[i].factor)
            fail_msg("'%s' to '%s' gives %g", cases[i].from, cases[i].to, factor);
    }
}

TEST(a_unit_suggests_a_direction)
{
    assert_int_equal(ww_unit_better("TFLOPS"), WW_BETTER_HIGHER);
    assert_int_equal(ww_unit_better("t/s"), WW_BETTER_HIGHER);
    assert_int_equal(ww_unit_better("ms/token"), WW_BETTER_LOWER);
    assert_int_equal(ww_unit_better("MB"), WW_BETTER_LOWER);
    assert_int_equal(ww_unit_better("%"), WW_BETTER_NONE);
}

TEST(quantities_read_in_a_unit_that_suits_them)
{
    ww_buf text = {0};

    ww_buf_quantity(&text, 0.0591, "ms");
    ww_buf_puts(&text, ", ");
    ww_buf_quantity(&text, 1572864, "B");
    ww_buf_puts(&text, ", ");
    ww_buf_quantity(&text, 119.24, "1/s");
    ww_buf_puts(&text, ", ");
    ww_buf_quantity(&text, 0, "");
    assert_string_equal(text.data, "59.10 µs, 1.500 MiB, 119.2/s, 0");
    ww_buf_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_of_one_kind_convert),
        cmocka_unit_test(a_unit_suggests_a_direction),
        cmocka_unit_test(quantities_read_in_a_unit_that_suits_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
