/* Real files have quirks that must neither lose a result nor give it a wrong status or name. */
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"

#include <stdlib.h>

#include "server/formats/dates.h"

static void write_nvbench(const char *git_version, const char *state)
{
    char *text = ww_format(
        "{'meta': {'version': {'nvbench': {'string': '0.1.0', 'git_version': '%s'}}},"
        " 'devices': [{'id': 0, 'name': 'H100'}],"
        " 'benchmarks': [{'name': 'scan', 'devices': [0], 'states': [{'device': 0, %s}]}]}",
        git_version, state);

    write_json("x.json", text);
    free(text);
}

#define SUMMARY(tag, value) "{'tag': '" tag "', 'data': [{'name': 'value', 'value': '" value "'}]}"
#define TIMED(seconds) "'summaries': [" SUMMARY("nv/cold/time/gpu/mean", seconds)

TEST(nvbenchs_git_version_is_no_cause)
{
    write_nvbench("v1-3-gabc", TIMED("0.001") "]");
    IMPORT_AT(0, "c1", "x.json");
    write_nvbench("v1-4-gdef", TIMED("0.003") "]");
    IMPORT_AT(0, "c2", "x.json");
    assert_string_equal(ROWS("SELECT DISTINCT environment FROM results"),
                        "{\"nvbench_version\":\"0.1.0\"}");
}

TEST(running_out_of_memory_is_a_skip_in_any_spelling)
{
    static const char *const cases[][2] = {
        {"Out of memory allocating 8,589,934,592 bytes", "skipped"},
        {"std::bad_alloc: out_of_memory: CUDA error at: cuda_memory_resource.hpp", "skipped"},
        {"cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY", "skipped"},
        {"cudaErrorMemoryAllocation", "skipped"},
        {"std::bad_alloc: CUDA error at: pool.hpp:70: cudaErrorIllegalAddress", "crashed"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        char *keys =
            ww_format("'is_skipped': true, 'skip_reason': 'Unexpected error: %s'", cases[i][0]);

        write_nvbench("v1", keys);
        IMPORT_AT(0, "c1", "x.json");
        assert_string_equal(ROWS("SELECT status FROM result ORDER BY run_id DESC LIMIT 1"),
                            cases[i][1]);
        free(keys);
    }
}

TEST(nvbenchs_counters_are_metrics_that_are_not_judged)
{
    write_nvbench("v1", TIMED("0.001") ", " SUMMARY("nv/cold/walltime", "2") ", " SUMMARY("my/hits",
                                                                                          "7") "]");
    IMPORT_AT(0, "c1", "x.json");
    assert_string_equal(ROWS("SELECT metric, value, better FROM metrics ORDER BY 1"),
                        "my/hits|7.0|none\ntime|1000000.0|lower");
}

#define ROW(name, keys) "{'name': '" name "', 'run_type': 'iteration', 'time_unit': 'ns', " keys "}"

TEST(odd_rows_of_google_benchmark_lose_nothing_else)
{
    write_json(
        "x.json",
        "{'context': {}, 'benchmarks': [" ROW("BM_gone", "'real_time': 3e-7") "," ROW("BM_flaky", "'real_time': 0, 'skipped': true, 'skip_message': 'busy'") "," ROW(
            "BM_flaky",
            "'real_time': 10, 'misses': 4") "," ROW("BM_flaky",
                                                    "'real_time': 12, 'misses': 6") "," ROW("BM_"
                                                                                            "copy/"
                                                                                            "log2("
                                                                                            "N):8",
                                                                                            "'real_"
                                                                                            "time':"
                                                                                            " 5") "," ROW("BM_f/g<a::b>",
                                                                                                          "'real_time': 5") "]}");
    IMPORT_AT(0, "c1", "x.json");
    assert_string_equal(ROWS("SELECT benchmark, axes, status, mean_ns FROM results ORDER BY 1"),
                        "BM_copy|{\"log2(N)\":\"8\"}|ok|5.0\nBM_f/g<a::b>|{}|ok|5.0\n"
                        "BM_flaky|{}|ok|11.0\nBM_gone|{}|skipped|");
    assert_string_equal(
        ROWS("SELECT value, sample_count, better FROM metrics WHERE metric = 'misses'"),
        "5.0|2|none");
}

TEST(a_file_that_an_earlier_version_read_otherwise_is_stored_once)
{
    copy_fixtures();
    IMPORT_AT(0, "c1", "gbench/rows.json");
    ROWS("UPDATE run SET content_hash = 'other', outline_hash = 'other'");
    assert_contains(IMPORT_AT(0, "c1", "gbench/rows.json"), "stored 0 runs");
}

TEST(a_manifest_gives_labels_and_names_the_columns_that_it_does_not_read)
{
    write_nvbench("v1", TIMED("0.001") "]");
    write_file("m.csv",
               "file,commit,date,Label,owner\n"
               "x.json,c1,14/03/2021,Cuda=12;Cxx=gcc 13,me\nx.json,c1,01/04/2021,Cuda=13,me\n");
    assert_contains(IMPORT(0, "--manifest", "m.csv"), "the manifest's column 'owner' is not read");
    assert_string_equal(
        ROWS("SELECT axes, date(started_at) FROM results ORDER BY 1"),
        "{\"Cuda\":\"12\",\"Cxx\":\"gcc 13\"}|2021-03-14\n{\"Cuda\":\"13\"}|2021-04-01");
    write_file("m.csv", "file,commit,label\nx.json,c1,cuda12\n");
    assert_contains(IMPORT(2, "--manifest", "m.csv"),
                    "line 2: a label must have the form AXIS=VALUE");
}

TEST(dates_read_as_spreadsheets_write_them)
{
    static const char *const cases[][2] = {
        {"2021/03/14", "2021-03-14T00:00:00Z"},
        {"2021-03-14 09:30", "2021-03-14T09:30:00Z"},
        {"14 Mar 2021", "2021-03-14T00:00:00Z"},
        {"14-Mar-21", "2021-03-14T00:00:00Z"},
        {"March 14, 2021", "2021-03-14T00:00:00Z"},
        {"01.03.2021", "2021-03-01T00:00:00Z"},
        {"3/14/21 9:30 PM", "2021-03-14T21:30:00Z"},
        {"03/03/2021", "2021-03-03T00:00:00Z"},
        {"2021-03-14T09:30:15.25+01:00", "2021-03-14T08:30:15Z"},
        {"01/03/2021", NULL},
        {"30.02.2021", NULL},
        {"2021-03-14 noon", NULL},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        ww_err err;
        char *date = ww_date_read(cases[i][0], (ww_date_order){0}, &err);

        if (!ww_same_text(date, cases[i][1]))
            fail_msg("'%s' reads as %s", cases[i][0], date ? date : err.message);
        free(date);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(nvbenchs_git_version_is_no_cause),
        SANDBOXED(running_out_of_memory_is_a_skip_in_any_spelling),
        SANDBOXED(nvbenchs_counters_are_metrics_that_are_not_judged),
        SANDBOXED(odd_rows_of_google_benchmark_lose_nothing_else),
        SANDBOXED(a_file_that_an_earlier_version_read_otherwise_is_stored_once),
        SANDBOXED(a_manifest_gives_labels_and_names_the_columns_that_it_does_not_read),
        SANDBOXED(dates_read_as_spreadsheets_write_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
