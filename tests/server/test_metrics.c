/* Metrics other than the time go through the same store, detector and reports. */
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"

#include <stdlib.h>

#include "server/service/webhook/message.h"
#include "server/store/notices.h"

#define MEMORY "'peak_memory': {'value': %g, 'unit': '%s', 'better': 'lower'}"
#define TOKENS "'tokens': {'samples': [%g, %g, %g], 'unit': '1/s', 'better': 'higher'}"
#define AROUND(value) (value) * 0.997, (value), (value)*1.003

static int hour;

/* Writes night.json, whose one result has these keys. */
static void write_night(int day, const char *keys)
{
    char *parent = day ? ww_format("'c%d'", day - 1) : ww_strdup("");
    char *text = ww_format("{'format': 'warpwatch-run/1', 'started_at': '2026-01-%02dT%02d:00:00Z',"
                           " 'device': {'name': 'H100'}, 'commit': {'sha': 'c%d', 'branch': "
                           "'main', 'ancestors': [%s]},"
                           " 'results': [{'benchmark': 'llm', %s}]}",
                           day + 1, hour++ % 24, day, parent, keys);

    write_json("night.json", text);
    free(text);
    free(parent);
}

static void import_night(int day, char *keys)
{
    write_night(day, keys);
    IMPORT(0, "night.json");
    free(keys);
}

static void import_memory(int first, int last, double value, const char *unit)
{
    for (int day = first; day <= last; day++)
        import_night(day,
                     ww_format("'samples_ns': [100, 101], 'metrics': {" MEMORY "}", value, unit));
}

static void import_tokens(int first, int last, double rate)
{
    for (int day = first; day <= last; day++)
        import_night(day, ww_format("'metrics': {" TOKENS "}", AROUND(rate + 0.1 * (day % 3))));
}

TEST(halved_tokens_a_second_fail_the_check)
{
    import_tokens(0, 5, 120);
    import_tokens(6, 6, 60);
    import_tokens(6, 6, 60);
    const json_t *report = ASK(1, "check");
    assert_changes(report, "metric,unit,direction,worse,commit", "tokens|1/s|slower|true|c6");
    assert_float_equal(json_number_value(first_change(report, "change")), -0.5, 0.01);
    assert_float_equal(json_number_value(first_change(report, "after")), 60, 0.5);
    assert_true(json_is_null(first_change(report, "after_ns")));
    assert_contains(RUN(1, "warpwatch", "check")->out.data, "/s  tokens  llm");
    assert_string_equal(ROWS("SELECT metric, worse, before_ns IS NULL FROM regressions"),
                        "tokens|1|1");
    assert_contains(RUN(1, "warpwatch", "check", "--markdown")->out.data, "| tokens");
    assert_contains(RUN(1, "warpwatch", "check", "--junit", "/dev/stdout")->out.data,
                    "name=\"tokens of llm default on H100\"");
    assert_string_equal(ROWS("SELECT count(*), count(mean_ns) FROM results"), "8|0");
}

TEST(more_tokens_a_second_pass)
{
    import_tokens(0, 5, 120);
    import_tokens(6, 7, 240);
    ASK(0, "check");
    assert_changes(ASK(0, "changes"), "direction,worse", "faster|false");
}

TEST(a_metric_that_has_never_varied_is_exact)
{
    import_memory(0, 1, 1000, "B");
    import_memory(2, 2, 1020, "B");
    assert_changes(ASK(1, "check"), "metric,before,after,confidence",
                   "peak_memory|1000|1020|confirmed");
    assert_string_equal(ROWS("SELECT count(*) FROM results; SELECT count(*) FROM metrics"), "3\n6");
    assert_string_equal(columns(ASK(0, "runs", "--limit", "1"), "runs", "result_count"), "1");
    RUN(0, "warpwatch", "settings", "floor", "5", "--metric", "peak_*");
    assert_changes(ASK(0, "changes"), "metric", "");
}

TEST(the_webhook_names_the_metric)
{
    json_t *group = json_pack("{sssssi}", "commit", "c2", "cause", "unknown", "count", 1);

    import_memory(0, 1, 1000, "B");
    import_memory(2, 2, 2000, "B");
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_EXISTING, &(ww_err){0});
    json_t *worst = ww_db_list_worst_unannounced(db, "c2", "unknown", 5, &(ww_err){0});
    char *body = ww_message_of_group(group, worst, NULL);
    assert_contains(body, "+100.0% in `peak_memory` `llm` on `H100`");
    free(body);
    json_decref(worst);
    json_decref(group);
    ww_db_close(db);
}

TEST(zero_is_a_value)
{
    import_memory(0, 2, 0, "B");
    import_memory(3, 4, 4096, "B");
    assert_changes(ASK(0, "changes"), "before,after,state", "0|4096|open");
    assert_contains(RUN(0, "warpwatch", "changes")->out.data, "from 0");
    import_memory(5, 5, 0, "B");
    assert_changes(ASK(0, "changes"), "before,after,state", "4096|0|open\n0|4096|fixed");
}

TEST(a_changed_unit_is_converted_or_refused)
{
    import_memory(0, 2, 2, "MiB");
    import_memory(3, 3, 2048, "KiB");
    assert_changes(ASK(0, "check"), "metric", "");
    assert_string_equal(ROWS("SELECT DISTINCT value, unit FROM metrics WHERE metric <> 'time'"),
                        "2.0|MiB");
    write_night(4, "'metrics': {'peak_memory': {'value': 2, 'unit': 'pages'}}");
    assert_contains(IMPORT(2, "night.json"), "'pages', which cannot be converted to the 'MiB'");
}

TEST(a_metric_without_a_direction_waits_for_a_setting)
{
    for (int day = 0; day < 4; day++)
        import_night(day, ww_format("'samples_ns': [100, 101], 'metrics': {'misses': %d}",
                                    day < 3 ? 10 : 30));
    assert_string_equal(columns(ASK(0, "check"), "series", "metric"), "time");
    assert_contains(
        RUN(0, "warpwatch", "settings", "better", "lower", "--metric", "miss*")->out.data,
        "better of miss*");
    assert_changes(ASK(1, "check"), "metric", "misses");
    RUN(0, "warpwatch", "settings", "better", "--unset", "--metric", "miss*");
    assert_changes(ASK(0, "changes"), "metric", "");
}

TEST(a_crash_without_a_time_is_one_failure_in_any_order)
{
    import_night(3, ww_strdup("'status': 'crashed'"));
    import_tokens(0, 2, 120);
    assert_changes(ASK(0, "changes"), "metric,kind,commit", "tokens|failure|c3");
    import_night(4, ww_strdup("'status': 'crashed'"));
    assert_string_equal(ROWS("SELECT count(*) FROM series"), "1");
}

TEST(exported_metrics_are_as_they_were_written)
{
    import_memory(0, 0, 2, "MiB");
    import_memory(1, 1, 2048, "KiB");
    import_tokens(2, 2, 120);
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    assert_contains(IMPORT(0, "all.json"), "stored 0 runs");
    IMPORT(0, "--db", "copy.db", "all.json");
    assert_string_equal(
        query("copy.db", "SELECT metric, value FROM metrics WHERE metric <> 'time' ORDER BY 1"),
        "peak_memory|2.0\npeak_memory|2.0\ntokens|120.2");
}

#define PRINTS(tflops, mib) "echo gemm " #tflops " TFLOPS; echo gemm " #mib " MiB"

TEST(ab_judges_each_metric_of_what_a_command_prints)
{
    const json_t *report = ASK(1, "ab", PRINTS(100, 0), PRINTS(50, 8));

    assert_changes(report, "metric,worse,before", "flops|true|100\nmemory|true|0");
    assert_float_equal(json_number_value(first_change(report, "after")), 50, 1e-6);
    ASK(0, "ab", PRINTS(50, 8), PRINTS(100, 0));
    assert_contains(RUN(2, "warpwatch", "ab", "echo gemm 1", "echo gemm 2")->err.data, "--unit");
}

TEST(run_judges_each_metric_of_what_a_program_prints)
{
    static const char *const nights[] = {PRINTS(100, 8), PRINTS(100, 8), PRINTS(100, 16)};

    for (size_t i = 0; i < WW_COUNT(nights); i++) {
        char *commit = ww_format("c%zu", i);

        write_file("bench", nights[i]);
        const json_t *report = ASK(i == 2, "run", "--commit", commit, "sh bench");
        assert_changes(report, "metric,before,after", i == 2 ? "memory|8|16" : "");
        free(commit);
    }
}

TEST(a_mistake_in_a_metric_is_named)
{
    static const char *const cases[][2] = {
        {"'m': {'value': '3'}", "results[0].metrics.m.value: expected a number"},
        {"'m': {'vale': 3, 'unit': 'B'}", "metrics.m: it needs a value or samples"},
        {"'m': {'value': 3, 'better': 'less'}", "metrics.m.better: expected \"lower\""},
        {"'m': {'samples': [1, 1e200]}", "metrics.m.samples[1]: expected a number within"},
        {"'time': {'value': 3}", "give the time as samples_ns"},
        {"", "an ok result needs samples"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        char *keys = ww_format("'metrics': {%s}", cases[i][0]);

        write_night(0, keys);
        assert_contains(IMPORT(2, "night.json"), cases[i][1]);
        free(keys);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(halved_tokens_a_second_fail_the_check),
        SANDBOXED(more_tokens_a_second_pass),
        SANDBOXED(a_metric_that_has_never_varied_is_exact),
        SANDBOXED(the_webhook_names_the_metric),
        SANDBOXED(zero_is_a_value),
        SANDBOXED(a_changed_unit_is_converted_or_refused),
        SANDBOXED(a_metric_without_a_direction_waits_for_a_setting),
        SANDBOXED(a_crash_without_a_time_is_one_failure_in_any_order),
        SANDBOXED(exported_metrics_are_as_they_were_written),
        SANDBOXED(ab_judges_each_metric_of_what_a_command_prints),
        SANDBOXED(run_judges_each_metric_of_what_a_program_prints),
        SANDBOXED(a_mistake_in_a_metric_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
