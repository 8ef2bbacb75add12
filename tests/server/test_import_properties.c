/* Seeded properties of the importers. */
#include "tests/support/fixtures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/csv.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "core/run/document.h"
#include "server/formats/files.h"

static ww_random random_state;
static size_t warnings;

static size_t below(size_t bound)
{
    return ww_random_below(&random_state, bound);
}

static void count_warning(const char *format, ...)
{
    (void)format;
    warnings++;
}

static void write_bytes(const char *path, const void *bytes, size_t size)
{
    remove(path); /* overwriting would wait for the disk */
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

/* A refusal must name the file. */
static bool read_as(char *path, const char *bytes, size_t size, ww_runs *runs)
{
    ww_files files = {&(ww_file_options){0}, &(ww_strings){&path, 1}, WW_FILES_TO_COMPARE,
                      count_warning};
    ww_err err;

    write_bytes(path, bytes, size);
    ww_runs_free(runs);
    warnings = 0;
    if (!ww_files_read(&files, runs, &err))
        return true;
    assert_contains(err.message, path);
    return false;
}

/* Nanoseconds as digits and an exponent, so that any unit can be written without arithmetic. */
typedef struct {
    size_t digits;
    int exponent;
} decimal;

static decimal random_time(void)
{
    return (decimal){1 + below(999999999999), (int)below(10) - 6};
}

static double value_of(decimal time)
{
    char *text = ww_format("%zue%d", time.digits, time.exponent);
    double ns = strtod(text, NULL);

    free(text);
    return ns;
}

TEST(repetitions_arrive_exactly_in_any_unit_and_interleaving)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    ww_runs runs = {0};

    random_state.state = 1;
    for (int trial = 0; trial < 100; trial++) {
        double expected[4][20];
        size_t counts[4] = {0};
        ww_buf text = {0};

        ww_buf_puts(&text, "{\"context\": {}, \"benchmarks\": [");
        for (size_t row = 0; row < WW_COUNT(*expected); row++) {
            size_t which = below(4), unit = below(4);
            decimal time = random_time();

            expected[which][counts[which]++] = value_of(time);
            ww_buf_printf(
                &text, "%s{\"name\": \"b/%zu\", \"real_time\": %zue%d, \"time_unit\": \"%s\"}",
                row ? "," : "", which, time.digits, time.exponent - 3 * (int)unit, units[unit]);
        }
        ww_buf_puts(&text, "]}");
        assert_true(read_as("x.json", text.data, text.size, &runs));
        size_t total = 0;
        for (size_t i = 0; i < runs.at[0].results.count; i++) {
            const ww_result *result = &runs.at[0].results.at[i];
            int which = *ww_json_member(result->axes, "arg0") - '0';

            assert_int_equal(result->samples_ns.count, counts[which]);
            assert_memory_equal(result->samples_ns.at, expected[which],
                                counts[which] * sizeof(double));
            total += counts[which];
        }
        assert_int_equal(total, WW_COUNT(*expected));
        ww_buf_free(&text);
    }
    ww_runs_free(&runs);
}

TEST(a_sidecar_loses_no_bit_of_its_samples)
{
    ww_runs runs = {0};

    copy_fixtures();
    random_state.state = 2;
    for (int trial = 0; trial < 100; trial++) {
        float first = (float)pow(10, -10 + 12 * ww_random_fraction(&random_state));
        float seconds[] = {first, first * (float)(1 + ww_random_fraction(&random_state))};
        char *mean = ww_format("%g", (seconds[0] + seconds[1]) / 2);

        edit_file("nvbench/tags.json", "nvbench/x.json", "6.1e-05", mean);
        write_bytes("nvbench/tags.json-bin/1.bin", seconds, sizeof seconds);
        ww_buf text = read_file("nvbench/x.json");
        assert_true(read_as("nvbench/x.json", text.data, text.size, &runs));
        const ww_result *result = &runs.at[0].results.at[1];
        assert_int_equal(result->samples_ns.count, 2);
        for (size_t i = 0; i < 2; i++)
            assert_true((float)(result->samples_ns.at[i] / 1e9) == seconds[i]);
        ww_buf_free(&text);
        free(mean);
    }
    ww_runs_free(&runs);
}

TEST(a_file_cut_anywhere_is_refused_or_warned_of_and_invents_no_time)
{
    ww_runs whole = {0}, runs = {0};
    size_t kept = 0;

    copy_fixtures();
    ww_buf text = read_file("gbench/rows.json");
    assert_true(read_as("x.json", text.data, text.size, &whole));
    for (size_t size = 0; size < text.size - strlen("}\n"); size++) {
        if (!read_as("x.json", text.data, size, &runs))
            continue;
        kept++;
        assert_int_equal(warnings, 1);
        for (size_t i = 0; i < runs.at[0].results.count; i++) {
            const ww_result *cut = &runs.at[0].results.at[i], *full = &whole.at[0].results.at[i];

            assert_int_equal(cut->status, full->status);
            assert_in_range(cut->samples_ns.count, 0, full->samples_ns.count);
            for (size_t n = 0; n < cut->samples_ns.count; n++)
                assert_true(cut->samples_ns.at[n] == full->samples_ns.at[n]);
        }
    }
    assert_true(kept > text.size / 2);
    ww_runs_free(&whole);
    ww_runs_free(&runs);
    ww_buf_free(&text);
}

static void damage(ww_buf *text)
{
    static const char *const pieces[] = {"",  "null", "NaN", "-", "0",  "e9", "\"", "\\",  "{",
                                         "}", "[",    "]",   ",", "\n", ":",  "/",  "\xff"};
    size_t at = below(text->size), cut = below(4);
    ww_buf damaged = {0};

    ww_buf_add(&damaged, text->data, at);
    ww_buf_puts(&damaged, pieces[below(WW_COUNT(pieces))]);
    ww_buf_puts(&damaged, text->data + WW_MIN(at + cut, text->size));
    ww_buf_free(text);
    *text = damaged;
}

TEST(a_damaged_file_is_refused_by_name_or_gives_valid_run_documents)
{
    static const char *const paths[] = {"nvbench/arrays.json", "nvbench/objects.json",
                                        "nvbench/tags.json", "gbench/rows.json",
                                        "gbench/no-run-type.json"};
    size_t trials = 2000, accepted = 0;
    ww_runs runs = {0}, again = {0};

    copy_fixtures();
    random_state.state = 3;
    for (size_t trial = 0; trial < trials; trial++) {
        ww_buf text = read_file(paths[trial % WW_COUNT(paths)]), document = {0};

        for (size_t n = below(3) + 1; n; n--)
            damage(&text);
        if (read_as("nvbench/x.json", text.data, text.size, &runs)) {
            ww_runs_print(&runs, &document);
            assert_true(read_as("again.json", document.data, document.size, &again));
            accepted++;
        }
        ww_buf_free(&document);
        ww_buf_free(&text);
    }
    assert_in_range(accepted, trials / 20, trials - trials / 20);
    ww_runs_free(&runs);
    ww_runs_free(&again);
}

TEST(any_text_comes_back_from_csv_as_one_cell_and_never_as_a_formula)
{
    static const char alphabet[] = "=+-@\t\r\n,;\" a";

    random_state.state = 4;
    for (int trial = 0; trial < 2000; trial++) {
        char text[8] = {0};
        ww_csv_rows rows = {0};
        ww_buf line = {0};
        ww_err err;

        for (size_t i = below(sizeof text - 1); i--;)
            text[i] = alphabet[below(sizeof alphabet - 1)];
        text[strlen(text)] = 'z';
        ww_csv_text(text, &line);
        ww_csv_text("next", &line);
        ww_csv_end_row(&line);
        assert_ok(ww_csv_parse(line.data, ',', &rows, &err), &err);
        assert_int_equal(rows.count, 1);
        assert_int_equal(rows.at[0].cells.count, 2);
        const char *cell = rows.at[0].cells.at[0];
        assert_null(strchr("=+-@", *cell));
        assert_string_equal(*cell == '\'' ? cell + 1 : cell,
                            text + (*cell == '\'' ? 0 : strspn(text, " ")));
        ww_csv_rows_free(&rows);
        ww_buf_free(&line);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(repetitions_arrive_exactly_in_any_unit_and_interleaving),
        SANDBOXED(a_sidecar_loses_no_bit_of_its_samples),
        SANDBOXED(a_file_cut_anywhere_is_refused_or_warned_of_and_invents_no_time),
        SANDBOXED(a_damaged_file_is_refused_by_name_or_gives_valid_run_documents),
        SANDBOXED(any_text_comes_back_from_csv_as_one_cell_and_never_as_a_formula),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
