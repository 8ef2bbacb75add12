#include "tests/support/documents.h"
#include "tests/support/fixtures.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/formats/convert.h"
#include "server/formats/gbench/name.h"

#define CLEAN "gbench/rows.json"
#define RESULTS                                                                                    \
    "SELECT device, started_at, benchmark, axes, status, message, sample_count, mean_ns,"          \
    " median_ns, stddev_ns, bytes FROM results ORDER BY benchmark"

static void assert_reads_like_clean(const char *path)
{
    unlink("clean.db");
    unlink("other.db");
    IMPORT_AT(0, "c1", "--db", "clean.db", CLEAN);
    assert_null(strstr(IMPORT_AT(0, "c1", "--db", "other.db", path), "warning"));
    char *expected = ww_strdup(query("clean.db", RESULTS));
    assert_string_equal(query("other.db", RESULTS), expected);
    free(expected);
}

TEST(repetitions_become_samples_and_aggregates_a_summary)
{
    copy_fixtures();
    IMPORT_AT(0, "c1", CLEAN);
    assert_string_equal(ROWS("SELECT benchmark, status, message, sample_count, mean_ns, median_ns,"
                             " bytes FROM results ORDER BY 1"),
                        "BM_fp8|skipped|needs sm_89||||\n"
                        "BM_nop|ok||1|0.3125|0.3125|\n"
                        "BM_open|crashed|no such device||||\n"
                        "BM_sum|ok||2|1200.0|1200.0|16384\n"
                        "Sort/Keys<a::b, 8>|ok||10|2500000.0|2250000.0|");
    assert_string_equal(
        ROWS("SELECT time_ns IN (1100, 1300) FROM samples WHERE benchmark = 'BM_sum'"), "1\n1");
    assert_string_equal(
        ROWS("SELECT json_extract(extra, '$.counters.misses'), json_extract(extra, '$.cpu_time_ns')"
             " FROM result WHERE bytes"),
        "0|1200");
}

TEST(old_files_show_their_aggregates_by_the_ending)
{
    copy_fixtures();
    setenv("TZ", "XYZ-9", 1);
    IMPORT_AT(0, "c1", "gbench/no-run-type.json");
    unsetenv("TZ");
    assert_string_equal(ROWS("SELECT benchmark, status, sample_count, mean_ns, started_at"
                             " FROM results ORDER BY 1"),
                        "BM_copy|ok|2|102.0|2016-05-24T17:16:10Z\n"
                        "BM_empty|skipped|||2016-05-24T17:16:10Z\n"
                        "BM_running_mean|ok|1|7.0|2016-05-24T17:16:10Z");
}

TEST(names_become_axes)
{
    static const char *const cases[][3] = {
        {"BM_a", "BM_a", "{}"},
        {"256", "256", "{}"},
        {"Fixture/Case/8/-1", "Fixture/Case", "{'arg0': '8', 'arg1': '-1'}"},
        {"f<a::b, 8>/n:8/4", "f<a::b, 8>", "{'n': '8', 'arg1': '4'}"},
        {"sort/std::less/kind:radix", "sort/std::less", "{'kind': 'radix'}"},
        {"a/8/min_time:0.100/min_warmup_time:1.000/iterations:5/repeats:2/process_time/real_time",
         "a", "{'arg0': '8'}"},
        {"a/manual_time/threads:4", "a", "{'time': 'manual', 'threads': '4'}"},
        {"a/threads:1/n:1/n:2/threads:4", "a",
         "{'arg0': 'threads:1', 'n': '1', 'arg2': 'n:2', 'threads': '4'}"},
        {"a/real_timer", "a/real_timer", "{}"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        ww_result result = ww_gbench_result_named(cases[i][0], false);

        assert_string_equal(result.benchmark, cases[i][1]);
        assert_json(result.axes, cases[i][2]);
        ww_result_free(&result);
    }
}

TEST(names_that_differ_only_in_a_setting_stay_apart)
{
    copy_fixtures();
    edit_file(CLEAN, "x.json", "BM_nop", "BM_sum/n:4096/iterations:9");
    IMPORT_AT(0, "c1", "x.json");
    assert_string_equal(
        ROWS("SELECT axes FROM results WHERE benchmark = 'BM_sum' ORDER BY 1"),
        "{\"iterations\":\"9\",\"n\":\"4096\"}\n{\"n\":\"4096\",\"repeats\":\"2\"}");
}

TEST(the_device_follows_the_cpu_but_not_its_clock_or_host)
{
    copy_fixtures();
    edit_file(CLEAN, "x.json", "2445", "721");
    edit_file("x.json", "x.json", "runner-17", "runner-4");
    assert_contains(IMPORT_AT(0, "c1", CLEAN, "x.json"), "no --device was given");
    IMPORT_AT(0, "c1", "--device", "NVIDIA L4", CLEAN);
    assert_string_equal(ROWS("SELECT device, count(DISTINCT run_id) FROM results GROUP BY 1"),
                        "16-thread CPU (L1 32 KiB, L2 1 MiB)|2\nNVIDIA L4|1");
}

TEST(units_shift_the_decimal_point_exactly)
{
    assert_true(ww_shift_decimal(1.1, 3) == 1100);
    assert_true(ww_shift_decimal(4.35, 6) == 4350000);
    assert_true(ww_shift_decimal(2.5e-10, 9) == 0.25);
    assert_true(ww_shift_decimal(0.0002039839102511483, 9) == 203983.9102511483);
}

TEST(other_output_around_the_rows_is_passed_over)
{
    static const char *const faults[][2] = {
        {"NaN", "-nan"},
        {"NaN", "-Infinity"},
        {"{\n  \"context\"", "Running on {2} GPUs\n{\n  \"context\""},
        {"    },\n    {\n      \"name\"", "    }done: {\"ok\"}\n[log]\n,\n    {\n      \"name\""},
        {"\n  ]\n}\n", "{\n\"name\": \"a log\"\n}\n  ]\n}\nbye }\n"},
        {"größe", "gr\xf6\xdf"},
        {"\"misses\"", "\"threads\""},
    };

    copy_fixtures();
    for (size_t i = 0; i < WW_COUNT(faults); i++) {
        edit_file(CLEAN, "x.json", faults[i][0], faults[i][1]);
        assert_reads_like_clean("x.json");
    }
}

TEST(a_time_that_is_not_finite_loses_only_itself)
{
    copy_fixtures();
    RUN(0, "sh", "-c",
        "sed 's/3.125.*e-01/Infinity/; s/1.30.*e+00/nan/' " CLEAN " | tr -d '\\n' > x");
    IMPORT_AT(0, "c1", "x");
    assert_string_equal(ROWS("SELECT benchmark, mean_ns, message FROM results"
                             " WHERE benchmark IN ('BM_nop', 'BM_sum') ORDER BY 1"),
                        "BM_nop||the file gives no positive, finite time\nBM_sum|1100.0|");
}

TEST(a_crash_leaves_the_complete_rows_with_a_warning)
{
    copy_fixtures();
    RUN(0, "sh", "-c", "head -n 54 " CLEAN " > two.json; head -n 34 " CLEAN " > none.json");
    assert_contains(
        IMPORT_AT(0, "c1", "two.json"),
        "warning: 'two.json': it is cut short at line 54, as by a crash; its 2 complete");
    assert_string_equal(ROWS("SELECT benchmark, mean_ns FROM results ORDER BY 1"),
                        "BM_nop|0.3125\nBM_sum|1100.0");
    assert_contains(IMPORT_AT(2, "c1", "none.json"),
                    "line 34: it is cut short before its first result");
}

TEST(a_mistake_is_refused_with_its_place)
{
    static const char *const cases[][3] = {
        {"\"ms\"", "\"ks\"",
         "'x.json': benchmarks[5].time_unit: expected \"ns\", \"us\", \"ms\" or \"s\", not \"ks\""},
        {"\"real_time\": 3.1250000000000000e-01", "\"real_time\": \"fast\"",
         "benchmarks[1].real_time: expected a number, not \"fast\""},
        {"\"real_time\": 3.1250000000000000e-01", "\"real_time\": 3.1log",
         "line 46: '}' expected near 'log'; write the results with --benchmark_out=FILE"},
        {"\"iterations\": 2048", "\"iterations\": 2,048", "in the C locale"},
        {"\"name\": \"BM_nop\"", "\"name: \"BM_nop\"",
         "line 46: this real_time is a counter's, or its row is damaged"},
        {"\"misses\"", "\"real_time\"", "this real_time is a counter's"},
        {"\"aggregate\"", "\"total\"", "benchmarks[3].run_type: expected \"iteration\" or"},
        {"\"name\": \"BM_nop\",", "", "benchmarks[1].name: it is missing"},
    };

    copy_fixtures();
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        edit_file(CLEAN, "x.json", cases[i][0], cases[i][1]);
        assert_contains(IMPORT_AT(2, "c1", "x.json"), cases[i][2]);
    }
    write_json("x.json", "{'context': {}, 'benchmarks': []}");
    assert_contains(IMPORT_AT(2, "c1", "x.json"), "it holds no result");
    assert_int_equal(access("warpwatch.db", F_OK), -1);
}

TEST(outputs_appended_to_one_file_make_one_run_with_a_warning)
{
    copy_fixtures();
    RUN(0, "sh", "-c", "cat gbench/rows.json gbench/no-run-type.json > both.json");
    assert_contains(IMPORT(0, "--commit", "c1", "both.json"),
                    "another execution's output begins at line 153");
    assert_string_equal(ROWS("SELECT count(DISTINCT run_id) FROM results"), "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(repetitions_become_samples_and_aggregates_a_summary),
        SANDBOXED(old_files_show_their_aggregates_by_the_ending),
        SANDBOXED(names_become_axes),
        SANDBOXED(names_that_differ_only_in_a_setting_stay_apart),
        SANDBOXED(the_device_follows_the_cpu_but_not_its_clock_or_host),
        SANDBOXED(units_shift_the_decimal_point_exactly),
        SANDBOXED(other_output_around_the_rows_is_passed_over),
        SANDBOXED(a_time_that_is_not_finite_loses_only_itself),
        SANDBOXED(a_crash_leaves_the_complete_rows_with_a_warning),
        SANDBOXED(a_mistake_is_refused_with_its_place),
        SANDBOXED(outputs_appended_to_one_file_make_one_run_with_a_warning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
