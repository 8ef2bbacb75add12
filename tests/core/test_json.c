#include "core/base/json.h"
#include "core/base/random.h"
#include "core/base/utf8.h"
#include "tests/support/documents.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static void assert_reads_beta(const char *bytes, size_t size)
{
    ww_err err;
    json_t *value = ww_json_parse(bytes, size, &err);

    assert_ok(!value, &err);
    assert_json(value, "['β']");
    json_decref(value);
}

static void assert_unreadable(const char *bytes, size_t size, const char *message)
{
    ww_err err;

    assert_null(ww_json_parse(bytes, size, &err));
    assert_contains(err.message, message);
}

TEST(every_unicode_encoding_with_a_mark_reads_the_same)
{
    assert_reads_beta(BYTES("[\"β\"]\r\n"));
    assert_reads_beta(BYTES("\xef\xbb\xbf[\"β\"]"));
    assert_reads_beta(BYTES("\xff\xfe[\0\"\0\xb2\x03\"\0]\0"));
    assert_reads_beta(BYTES("\xfe\xff\0[\0\"\x03\xb2\0\"\0]"));
}

TEST(broken_json_is_refused_with_its_place)
{
    assert_unreadable(NULL, 0, "it is empty");
    assert_unreadable(BYTES("{\"a\": 1,\n \"a\": 2}"), "line 2, column 4: duplicate object key");
    assert_unreadable(BYTES("[1,\n NaN]"), "line 2, column 4: invalid token near 'NaN'");
    assert_unreadable(BYTES("[\"\\u0000\"]"), "a string holds \\u0000");
    assert_unreadable(BYTES("\xff\xfe[\0]"), "byte 4: invalid UTF-16");
}

TEST(text_and_numbers_that_json_lacks_are_replaced)
{
    json_t *values = json_pack("[oooooo]", ww_json_text("a\xff\xed\xa0\x80β"), ww_json_text(NULL),
                               ww_json_number(NAN), ww_json_number(INFINITY), ww_json_number(3.0),
                               ww_json_number(1e300));

    assert_json(values, "['a\uFFFD\uFFFD\uFFFD\uFFFDβ', null, null, null, 3, 1e300]");
    json_decref(values);
}

TEST(a_printed_number_reads_back_exactly)
{
    ww_random random = {1};

    for (int i = 0; i < 10000; i++) {
        double value = ww_random_fraction(&random) * pow(10, i % 25 - 6);
        ww_buf text = {0};

        ww_json_print_number(value, &text);
        assert_true(strtod(text.data, NULL) == value);
        ww_buf_free(&text);
    }
}

TEST(printable_text_cannot_steer_a_terminal)
{
    char *text = ww_utf8_printable("a\033[2J\n\xc2\x9b\x9b😀\xf0\x9f");

    assert_string_equal(text, "a [2J  \uFFFD😀\uFFFD\uFFFD");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unicode_encoding_with_a_mark_reads_the_same),
        cmocka_unit_test(broken_json_is_refused_with_its_place),
        cmocka_unit_test(text_and_numbers_that_json_lacks_are_replaced),
        cmocka_unit_test(a_printed_number_reads_back_exactly),
        cmocka_unit_test(printable_text_cannot_steer_a_terminal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
