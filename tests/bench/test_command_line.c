/* Axes, scopes, filters, outputs and the errors of the harness's command line. */
#include "tests/bench/harness_runs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/plan/axis_values.h"
#include "bench/plan/declarations.h"
#include "core/base/json.h"
#include "core/run/document.h"

#define ONE_RLE_STATE                                                                              \
    "-d", "host", "-b", "rle_encode", "-a", "T=I16", "-a", "Elements=5000", "-a", "MaxSegSize=16"

static const ww_axis axes[] = {{"N", WW_AXIS_POW2, "4"},
                               {"Q", WW_AXIS_FLOAT, "1"},
                               {"Rng {io}", WW_AXIS_STRING, "a"},
                               {"T", WW_AXIS_TYPE, "[U8,F64]"},
                               {0}};

/* The values with spaces between them, or the error. */
static char *apply_axis(const char *assignment)
{
    ww_strings values[4] = {0};
    ww_buf text = {0};
    ww_err err;
    int rc = ww_axis_replace(&(ww_benchmark){.axes = axes}, assignment, values, &err);

    for (size_t axis = 0; axis < WW_COUNT(values); axis++) {
        for (size_t i = 0; i < values[axis].count && !rc; i++)
            ww_buf_printf(&text, "%s%s", i ? " " : "", values[axis].at[i]);
        ww_strings_free(&values[axis]);
    }
    return rc ? ww_strdup(err.message) : ww_buf_take(&text);
}

TEST(axes_follow_nvbenchs_grammar)
{
    static const char *const cases[][2] = {
        {"N=8", "8"},
        {"N=[8]", "8"},
        {"N[]=8", "8"},
        {" N = [ 1, 2, 05, 2 ] ", "1 2 5"},
        {"N=[2:5]", "2 3 4 5"},
        {"N=[2:10:4]", "2 6 10"},
        {"N=[-2:1:2]", "-2 0"},
        {"N=2^10", "1024"},
        {"N[pow2]=10", "1024"},
        {"N [pow2]=[2:6:2]", "4 16 64"},
        {"Q=[.5:1:.25]", "0.5 0.75 1"},
        {"Q=[0.1:0.3:0.1]", "0.1 0.2 0.3"},
        {"Q=3e-4", "0.0003"},
        {"Q=[-0.3:0.1:0.1]", "-0.3 -0.2 -0.1 0 0.1"},
        {"Rng {io}=[Uniform, a:b]", "Uniform a:b"},
        {"T=[F64,U8]", "F64 U8"},
        {"N=1e6", "'1e6' is not a whole number"},
        {"N=1,2", "a list or a range goes between [ and ]"},
        {"N=[1,2", "a list or a range goes between [ and ]"},
        {"N=[]", "a value is empty"},
        {"N=[1:5:0]", "a range's stride must be positive"},
        {"N=[5:1]", "a range must not end before it starts"},
        {"N=[0:9223372036854775807]", "an axis can have at most 10000 values"},
        {"N[pow2]=63", "an exponent must be from 0 to 62, not 63"},
        {"Q[pow2]=3", "[pow2] needs an axis of whole numbers"},
        {"Q=nan", "'nan' is not a number"},
        {"T=I32", "the axis has no type 'I32'; it has [U8,F64]"},
        {"T=f64", "unknown type 'f64'; did you mean 'F64'?"},
        {"N", "it must have the form AXIS=VALUES"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        char *outcome = apply_axis(cases[i][0]);

        assert_string_equal(outcome, cases[i][1]);
        free(outcome);
    }
}

TEST(options_after_a_benchmark_apply_to_it_alone)
{
    RUN(0, FIXTURES, BRIEFLY, "--quick", "-a", "Count=1", "-b", "echo", "-a", "Count=[2,3]",
        "--target-samples", "3", "-b", "2", "-b", "echo", "-a", "Count=3", "--target-samples", "3",
        "--label", "Cuda=12");
    assert_string_equal(recorded("SELECT json_extract(axes, '$.Count'), json_extract(axes, "
                                 "'$.Cuda'), sample_count FROM results ORDER BY 1"),
                        "1|12|2\n2|12|3\n3|12|3");
    assert_contains(RUN(2, FIXTURES, "-b", "echo", "-b", "echo", "--min-time", "1")->err.data,
                    "is asked for twice, with different sampling options");
}

TEST(a_benchmark_reports_metrics_and_flops)
{
    assert_contains(RUN(1, FIXTURES, BRIEFLY, "--rounds", "2", "-b", "metered")->out.data,
                    "2 KiB    3 MiB");
    assert_string_equal(recorded("SELECT metric, value, unit, better, sample_count FROM metrics"
                                 " WHERE metric IN ('input', 'scratch') ORDER BY 1"),
                        "input|2048.0|B|none|2\nscratch|3.0|MiB|lower|2");
    assert_string_equal(recorded("SELECT round(value * median_ns), unit, better FROM metrics"
                                 " JOIN results USING (run_id, policy) WHERE metric = 'flops'"),
                        "1000000.0|GFLOPS|none");
    assert_contains(recorded("SELECT message FROM results WHERE policy = 'broken'"),
                    "a finite value");
}

TEST(without_a_benchmark_the_named_axes_and_policies_choose_among_them)
{
    RUN(0, FIXTURES, BRIEFLY, "--quick", "-a", "Count=1");
    assert_string_equal(recorded("SELECT DISTINCT benchmark FROM results"), "echo");
    assert_contains(RUN(2, FIXTURES, "-a", "Count=1", "--policy", "illegal")->err.data,
                    "no benchmark has all of these axes and policies");
    assert_contains(RUN(2, FIXTURES, "--policy", "ilegal")->err.data, "did you mean 'illegal'?");
}

TEST(mistakes_are_errors_that_offer_the_nearest_name)
{
    static const char *const cases[][3] = {
        {"-b", "rle_encdoe", "unknown benchmark 'rle_encdoe'; did you mean 'rle_encode'?"},
        {"-a", "elements=4", "unknown axis 'elements'; did you mean 'Elements'?"},
        {"--policy", "lookahed", "unknown policy 'lookahed'; did you mean 'lookahead'?"},
        {"--policy", "lookback,items_per_thread=0",
         "'items_per_thread' must be a whole number from 1 to 128, not '0'"},
        {"--policy", "default,stage=3",
         "as lookahead, unknown field 'stage'; did you mean 'stages'?"},
        {"--policy", "cub,x=1", "the policy 'cub' has no fields"},
        {"--round", "2", "unknown option '--round'; did you mean '--rounds'?"},
        {"-d", "hots", "unknown device 'hots'"},
        {"-d", "99", "cannot use GPU 99"},
        {"--label", "T=1", "--label 'T' would replace an axis"},
        {"--shard", "4/4", "--shard must be I/N"},
        {"-a", "MaxSegSize=[1:9000]", "its axes make 216000 states"},
        {"--min-time=1", "--min-r2=0.5",
         "--min-r2 belongs to the stopping criterion 'entropy', not to 'stdrel'"},
        {"--tunings", "none.json", "cannot open 'none.json'"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_contains(RUN(2, "warpwatch-bench", cases[i][0], cases[i][1])->err.data, cases[i][2]);
    assert_int_equal(access("warpwatch.db", F_OK), -1);
}

TEST(without_a_gpu_it_says_so_and_never_falls_back_in_silence)
{
    setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
    assert_contains(RUN(2, "warpwatch-bench", "-d", "gpu")->err.data, "-d gpu: ");
    assert_contains(RUN(0, FIXTURES, "-b", "gpu_waits")->err.data, "Measuring on the host");
    assert_string_equal(outcome_of("default"), "skipped: it needs a GPU");
    unsetenv("CUDA_VISIBLE_DEVICES");
}

TEST(json_on_standard_output_is_only_a_run_document_and_replaces_the_database)
{
    const ww_process *run = RUN(0, FIXTURES, BRIEFLY, "--commit", "abc123", "--label", "Cuda=12",
                                "--json", "-b", "echo");
    ww_runs runs = {0};
    ww_err err;
    json_t *document = ww_json_parse(run->out.data, run->out.size, &err);

    assert_ok(!document || ww_runs_from_json(document, &runs, &err), &err);
    assert_string_equal(runs.at->commit.sha, "abc123");
    assert_int_equal(runs.at->results.count, 2);
    const json_t *source = json_object_get(document, "source");
    assert_contains(ww_json_member(source, "program"), FIXTURES);
    assert_string_equal(json_string_value(json_array_get(json_object_get(source, "labels"), 0)),
                        "Cuda");
    assert_string_equal(ww_json_member(source, "selection"), "-b echo");
    const json_t *argv = json_object_get(source, "argv");
    assert_string_equal(json_string_value(json_array_get(argv, json_array_size(argv) - 1)), "echo");
    assert_contains(run->err.data, "noise from the benchmark");
    assert_int_equal(access("warpwatch.db", F_OK), -1);
    json_decref(document);
    ww_runs_free(&runs);
}

TEST(it_says_when_a_run_will_not_reach_the_trend_or_the_server)
{
    assert_contains(RUN(0, FIXTURES, BRIEFLY, "-b", "echo")->err.data,
                    "outside the main trend, which needs a git commit or --commit");
    setenv("WARPWATCH_URL", "http://127.0.0.1:1", 1);
    assert_contains(RUN(0, FIXTURES, BRIEFLY, "-b", "echo")->err.data, "not on the server");
    assert_null(
        strstr(RUN(0, FIXTURES, BRIEFLY, "--json", "run.json", "-b", "echo")->err.data, "server"));
    assert_null(
        strstr(RUN(0, FIXTURES, BRIEFLY, "--db", "own.db", "-b", "echo")->err.data, "server"));
}

TEST(users_text_stays_text_in_csv_and_markdown)
{
    RUN(0, FIXTURES, BRIEFLY, "--quick", "--csv", "out/r.csv", "--md", "out/r.md", "-b", "echo",
        "-a", "Count=-3", "-a", "Rng{io}==HYPERLINK(\"a|*b*\")");
    assert_contains(contents_of("out/r.csv"),
                    ",echo,-3,16,0.5,\"'=HYPERLINK(\"\"a|*b*\"\")\",F32,default,candidate,ok,2,");
    assert_contains(contents_of("out/r.md"),
                    "| -3 | 2^4 | 0.5 | =HYPERLINK(\"a\\|\\*b\\*\") | F32 | default | ");
}

TEST(the_suite_runs_every_policy_and_the_ceiling_on_the_host)
{
    assert_contains(RUN(0, "warpwatch-bench", BRIEFLY, ONE_RLE_STATE)->out.data,
                    "GB/s  of ceiling");
    assert_string_equal(recorded("SELECT policy, role, status, json_extract(policy_params, "
                                 "'$.algorithm') FROM results ORDER BY 1"),
                        "copy|ceiling|ok|\ndefault|candidate|ok|lookback\n"
                        "lookahead|candidate|ok|lookahead\nlookback|candidate|ok|lookback");
}

TEST(the_suites_of_scans_selections_and_runs_are_right_with_every_option)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "-d", "host", "--policy", "default", "-a",
        "Elements=[1,9001]", "-a", "T=[I8,I64]", "-b", "scan", "-a",
        "Operator=[sum,minimum,maximum]", "-a", "Exclusive=[0,1]", "-b", "select", "-a",
        "Percent=[0,30,100]", "-b", "reduce_by_key", "-b", "scan_by_key", "-b", "non_trivial_runs");
    assert_string_equal(
        recorded("SELECT benchmark, status, count(*) FROM results WHERE policy = 'default' GROUP "
                 "BY 1, 2"),
        "non_trivial_runs|ok|12\nreduce_by_key|ok|12\nscan|ok|24\nscan_by_key|ok|12\nselect|ok|48");
}

TEST(the_copy_and_partition_suites_take_any_size)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "-d", "host", "--policy", "default", "-a",
        "Elements=[1,4099]", "-b", "three_way_partition", "-a", "T=[I8,F32]", "-b",
        "batched_copy_large", "-b", "batched_copy", "-a", "MaxBufferSize=[1,65,9000]", "-a",
        "MinBufferSizeRatio=[0,100]");
    assert_string_equal(recorded("SELECT benchmark, count(*) FROM results WHERE policy = 'default' "
                                 "AND status = 'ok' GROUP BY 1"),
                        "batched_copy|24\nbatched_copy_large|2\nthree_way_partition|12");
    /* 63 buffers of 65 bytes, and the last cut to 4. */
    assert_string_equal(recorded("SELECT DISTINCT items, bytes FROM results WHERE "
                                 "json_extract(axes, '$.MaxBufferSize') = '65' "
                                 "AND json_extract(axes, '$.MinBufferSizeRatio') = '100' AND "
                                 "json_extract(axes, '$.Elements') = '4099'"),
                        "64|9478");
}

TEST(a_file_of_tunings_changes_what_default_means)
{
    write_file("mine.json",
               "{\"format\": \"warpwatch-tunings/1\", \"for\": \"rle_encode\", \"tunings\": ["
               "{\"device\": \"host\", \"policy\": {\"algorithm\": \"lookahead\", \"lookahead\": "
               "{\"threads_per_block\": 64,"
               "\"items_per_thread\": 3, \"stages\": 2, \"tiles_ahead\": 1, \"blocks_per_sm\": 1, "
               "\"poll_ns\": 0}}}]}");
    RUN(0, "warpwatch-bench", BRIEFLY, ONE_RLE_STATE, "--tunings", "mine.json");
    assert_string_equal(recorded("SELECT policy FROM results WHERE json_extract(policy_params, "
                                 "'$.lookahead.items_per_thread') = 3 ORDER BY 1"),
                        "default\nlookahead");
}

TEST(tunings_that_suit_no_device_get_a_warning)
{
    write_file("mine.json",
               "{\"format\": \"warpwatch-tunings/1\", \"for\": \"rle_encode\", \"tunings\": []}");
    assert_contains(
        RUN(0, "warpwatch-bench", BRIEFLY, ONE_RLE_STATE, "--tunings", "mine.json")->err.data,
        "warning: no row of --tunings is for '");
}

TEST(the_list_is_text_or_json)
{
    assert_contains(RUN(0, "warpwatch-bench", "--list")->out.data,
                    "Elements: 2^16, 2^20, 2^24, 2^28");
    const ww_process *run = RUN(0, "warpwatch-bench", "--list", "--json");
    json_t *listing = json_loads(run->out.data, 0, NULL);
    const char *axis = NULL, *policy = NULL;

    assert_int_equal(json_unpack(listing, "{s[{s[{ss}], s[{ss}]}]}", "benchmarks", "axes", "name",
                                 &axis, "policies", "name", &policy),
                     0);
    assert_string_equal(axis, "T");
    assert_string_equal(policy, "default");
    json_decref(listing);
}

TEST(mistakes_in_a_programs_tables_are_named)
{
    const ww_hook hook = ww_copy_ceiling_launch;
    const struct {
        ww_benchmark benchmark;
        const char *message;
    } cases[] = {
        {{"b"}, "the policy 'default': it has no 'launch'"},
        {{"b", .runs_on = 3, .launch = hook}, "its 'runs_on' must be a ww_runs_on"},
        {{"b", .axes = (ww_axis[]){{"N", 9, "1"}, {0}}, .launch = hook}, "must be a ww_axis_kind"},
        {{"b", .axes = (ww_axis[]){{"N", WW_AXIS_INT, "x"}, {0}}, .launch = hook},
         "the axis 'N': 'x' is not a whole number"},
        {{"b", .policies = (ww_bench_policy[]){{"p"}, {"p"}, {0}}, .launch = hook},
         "the policy 'p' is declared twice"},
        {{"b", .policies = (ww_bench_policy[]){{"p", "x=1"}, {0}}, .launch = hook},
         "'fields' need the benchmark's 'policy_type'"},
        {{"b",
          .policy_type =
              &(ww_policy_type){"t", sizeof(int), (ww_policy_field[]){{"x", 0, 1, 9}, {0}}},
          .launch = hook},
         "'x' must be a whole number from 1 to 9, not '0'"},
    };
    ww_err err;

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        assert_int_equal(ww_check_declarations(&cases[i].benchmark, 1, &err), -1);
        assert_contains(err.message, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_follow_nvbenchs_grammar),
        SANDBOXED(options_after_a_benchmark_apply_to_it_alone),
        SANDBOXED(a_benchmark_reports_metrics_and_flops),
        SANDBOXED(without_a_benchmark_the_named_axes_and_policies_choose_among_them),
        SANDBOXED(mistakes_are_errors_that_offer_the_nearest_name),
        SANDBOXED(without_a_gpu_it_says_so_and_never_falls_back_in_silence),
        SANDBOXED(json_on_standard_output_is_only_a_run_document_and_replaces_the_database),
        SANDBOXED(it_says_when_a_run_will_not_reach_the_trend_or_the_server),
        SANDBOXED(users_text_stays_text_in_csv_and_markdown),
        SANDBOXED(the_suite_runs_every_policy_and_the_ceiling_on_the_host),
        SANDBOXED(the_suites_of_scans_selections_and_runs_are_right_with_every_option),
        SANDBOXED(the_copy_and_partition_suites_take_any_size),
        SANDBOXED(a_file_of_tunings_changes_what_default_means),
        SANDBOXED(tunings_that_suit_no_device_get_a_warning),
        SANDBOXED(the_list_is_text_or_json),
        cmocka_unit_test(mistakes_in_a_programs_tables_are_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
