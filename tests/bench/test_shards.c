/* --shard, a Slurm array's variables, and --only. */
#include <stdlib.h>
#include <string.h>

#include "bench/plan/cost.h"
#include "bench/plan/shard.h"
#include "core/base/random.h"
#include "tests/bench/harness_runs.h"
#include "tests/support/documents.h"

#define ECHO FIXTURES, BRIEFLY, "-b", "echo", "-a", "T=F32"
#define ECHO_AXES "'Size': '16', 'Ratio': '0.5', 'Rng{io}': 'Zipf', 'T': 'F32'"

static double by_steps(ww_state *state)
{
    return 1e6 * ww_state_float(state, "Steps");
}

static double by_a_typo(ww_state *state)
{
    return ww_state_float(state, "Step");
}

static const ww_axis sized_axes[] = {
    {"T", WW_AXIS_TYPE, "[I8,I32,F64]"},
    {"Elements", WW_AXIS_POW2, "[16:28:4]"},
    {"Seed", WW_AXIS_INT, "[1000000001:1000000004]"},
    {0},
};
static const ww_axis step_axes[] = {{"Steps", WW_AXIS_FLOAT, "[0.1,0.1001,0.1002,0.1003,9]"}, {0}};
static const ww_bench_policy three_policies[] = {{"default"}, {"a"}, {"b"}, {0}};
static const ww_benchmark benchmarks[] = {
    {.name = "sized", .axes = sized_axes, .policies = three_policies},
    {.name = "stepped", .axes = step_axes, .launch_ns = by_steps},
    {.name = "mistaken", .axes = step_axes, .launch_ns = by_a_typo},
};

static ww_err plan_error;

/* Frees its earlier plan, and returns NULL on failure or without a command line. */
static const ww_plan *plan_for(const char *const *argv)
{
    static ww_plan plan;
    ww_arguments args = {0};
    int argc = 0;

    ww_plan_free(&plan);
    plan = (ww_plan){benchmarks, WW_COUNT(benchmarks)};
    while (argv && argv[argc])
        argc++;
    bool failed = !argv || ww_arguments_parse(argc, (char **)argv, &args, &plan_error) ||
                  ww_plan_make(&args, &plan, &plan_error) ||
                  ww_keep_shard(&args, &plan, &plan_error);
    ww_arguments_free(&args);
    return failed ? NULL : &plan;
}
#define PLAN(...) plan_for(ARGV("bench", "-q", __VA_ARGS__))

static uint64_t cost_of(const ww_job *job)
{
    uint64_t cost;
    ww_err err;

    assert_ok(ww_job_cost(job, 8, &cost, &err), &err);
    return cost;
}

/* Adds each state to `seen`, which must not have it yet. Returns their cost. */
static uint64_t take_states(const ww_plan *plan, ww_strings *seen, uint64_t *costliest)
{
    uint64_t sum = 0;

    for (const ww_job *job = plan->jobs.at; job < plan->jobs.at + plan->jobs.count; job++) {
        ww_buf name = {0};

        ww_job_show(job, &name);
        assert_false(ww_strings_contain(seen, name.data));
        assert_int_equal(job->policies.count, job->benchmark == benchmarks ? 3 : 1);
        ww_strings_add(seen, name.data);
        sum += cost_of(job);
        *costliest = WW_MAX(*costliest, cost_of(job));
        ww_buf_free(&name);
    }
    return sum;
}

static void check_split(const char *sizes, size_t states, int count)
{
    uint64_t least = UINT64_MAX, most = 0, costliest = 0;
    ww_strings seen = {0};

    for (int index = 0; index < count; index++) {
        char *shard = ww_format("%d/%d", index, count);
        uint64_t cost = take_states(
            PLAN("--shard", shard, "-b", "sized", "-a", sizes, "-b", "stepped"), &seen, &costliest);

        least = WW_MIN(least, cost);
        most = WW_MAX(most, cost);
        free(shard);
    }
    assert_int_equal(seen.count, states);
    assert_true(most - least <= costliest);
    ww_strings_free(&seen);
}

TEST(shards_add_up_to_the_whole_and_differ_by_at_most_a_state)
{
    ww_random random = {10};

    for (int trial = 0; trial < 20; trial++) {
        int sizes = 1 + (int)(4 * ww_random_fraction(&random));
        char *axis = ww_format("Elements[pow2]=[%d:28:4]", 32 - 4 * sizes);

        check_split(axis, 12 * (size_t)sizes + 5, 1 + (int)(24 * ww_random_fraction(&random)));
        free(axis);
    }
}

/* Every fourth state of this suite has the same seed, which may well be a slow one. */
TEST(by_default_the_largest_states_are_shared_out)
{
    for (const char *const *shard = ARGV("0/4", "1/4", "2/4", "3/4"); *shard; shard++) {
        const ww_plan *plan = PLAN("--shard", *shard, "-b", "sized");
        size_t largest = 0, of_one_seed = 0;

        for (size_t i = 0; i < plan->jobs.count; i++)
            of_one_seed += ww_json_is(plan->jobs.at[i].axes, "Seed", "1000000001");
        assert_in_range(of_one_seed, 1, 6);
        for (size_t i = 0; i < plan->jobs.count; i++)
            largest += ww_json_is(plan->jobs.at[i].axes, "T", "F64") &&
                       ww_json_is(plan->jobs.at[i].axes, "Elements", "268435456");
        assert_int_equal(largest, 1);
        assert_int_equal(plan->jobs.count, 12);
    }
}

TEST(a_benchmark_can_say_how_long_its_launches_take)
{
    assert_int_equal(PLAN("--shard", "0/2", "-b", "stepped")->jobs.count, 1);
    assert_int_equal(PLAN("--shard", "1/2", "-b", "stepped")->jobs.count, 4);
    assert_null(PLAN("--shard", "0/2", "-b", "mistaken"));
    assert_contains(plan_error.message, "'launch_ns' of 'mistaken': unknown axis 'Step'");
}

TEST(the_suite_tells_apart_what_does_not_add_up)
{
    char *suite = ww_strdup(PLAN("--shard", "0/2", "-b", "sized")->shard.suite);

    assert_string_equal(PLAN("--shard", "2/3", "-b", "sized")->shard.suite, suite);
    for (const char *const *option =
             ARGV("--quick", "--label=Cuda=12", "--policy=a", "--axis=T=I8", "--cache=both");
         *option; option++)
        assert_string_not_equal(PLAN("--shard", "0/2", *option, "-b", "sized")->shard.suite, suite);
    free(suite);
}

/* The task's ID, and the array's MIN, MAX, STEP and COUNT. */
static void set_task(const char *numbers)
{
    static const char *const names[] = {"ID", "MIN", "MAX", "STEP", "COUNT"};
    ww_strings values = {0};

    ww_split(numbers, ',', &values);
    for (size_t i = 0; i < WW_COUNT(names); i++) {
        char *name = ww_format("SLURM_ARRAY_TASK_%s", names[i]);

        setenv(name, values.at[i], 1);
        free(name);
    }
    ww_strings_free(&values);
}

TEST(a_slurm_array_gives_the_shard_or_the_reason_why_not)
{
    static const char *const cases[][2] = {
        {"0,0,3,1,4", "0/4"},
        {"4,1,4,1,4", "3/4"},
        {"5,1,7,2,4", "2/4"},
        {"8,0,9,4,3", "2/3"},
        {"7,7,7,1,1", "0/1"},
        {"2,,,,4", "2/4"},
        {"2,1,3,,", "1/3"},
        {",0,3,1,4", "0/0"},
        {"3,1,8,1,3", "3 tasks from 1 to 8 are not a range"},
        {"4,,,,4", "task 4 is not among"},
        {"2,1,7,2,4", "task 2 is not among"},
        {"2,,,,", "but not $SLURM_ARRAY_TASK_COUNT; give --shard I/N, or --shard none"},
        {"1,0,3,0,4", "$SLURM_ARRAY_TASK_STEP must be a whole number from 1, not '0'"},
        {"x,0,3,1,4", "$SLURM_ARRAY_TASK_ID must be"},
        {"1,0,19999,1,20000", "there can be 10000 shards"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        set_task(cases[i][0]);
        const ww_plan *plan = PLAN("-b", "sized");
        char *got = plan ? ww_format("%d/%d", plan->shard.index, plan->shard.count) : NULL;

        assert_contains(got ? got : plan_error.message, cases[i][1]);
        assert_int_equal(PLAN("-b", "sized", "--shard", "none")->jobs.count, 48);
        assert_int_equal(PLAN("-b", "sized", "--shard", "1/5")->shard.count, 5);
        free(got);
    }
}

TEST(a_task_with_no_state_left_still_reports)
{
    set_task("3,1,3,1,3");
    const ww_process *task = RUN(0, ECHO);

    assert_contains(task->err.data, "Taking --shard 2/3 from the Slurm array");
    assert_contains(task->err.data, "Shard 2/3 has 0 of 1 states");
    assert_string_equal(recorded("SELECT shard_index, shard_count, shard_unfinished,"
                                 " (SELECT count(*) FROM results) FROM run"),
                        "2|3|0|0");
}

static const char *counts_measured(const char *const *argv)
{
    RUN(0, "rm", "-f", "warpwatch.db");
    run_program(0, argv);
    return recorded("SELECT group_concat(json_extract(axes, '$.Count')) FROM (SELECT * FROM "
                    "results ORDER BY axes)");
}
#define ONLY(...) counts_measured(ARGV(ECHO, "--only", "report.json", __VA_ARGS__))

TEST(a_rerun_is_never_a_shard_and_is_split_only_on_request)
{
    write_json("report.json",
               "{'changes': [{'benchmark': 'echo', 'axes': {'Count': '3', " ECHO_AXES "}},"
               " {'benchmark': 'echo', 'axes': {'Count': '7', " ECHO_AXES "}}]}");
    set_task("1,0,1,1,2");
    assert_string_equal(ONLY("-q"), "3,7");
    assert_string_equal(recorded("SELECT count(*) FROM run WHERE shard_count"), "0");
    assert_int_equal(strlen(ONLY("--shard", "1/2")), 1);
    assert_string_equal(recorded("SELECT count(*) FROM run WHERE shard_count"), "0");
    assert_string_equal(ONLY("--shard", "2/3"), "");
}

TEST(only_takes_values_and_cache_modes_from_the_report_within_the_options)
{
    write_json("report.json",
               "{'changes': [{'benchmark': 'echo', 'policy': 'gone', 'axes': {'Count': '5', "
               "'Cuda': '12', 'Cache': 'hot', " ECHO_AXES "}},"
               " {'benchmark': 'echo', 'axes': {'Count': '6', 'Cuda': '13', " ECHO_AXES "}},"
               " {'benchmark': 'echo', 'axes': {'Count': 'many', " ECHO_AXES "}},"
               " {'benchmark': 'echo'}, {'benchmark': 'other', 'axes': {}}, 7]}");
    assert_string_equal(ONLY("--label", "Cuda=12"), "5");
    assert_string_equal(
        recorded("SELECT json_extract(axes, '$.Cache'), json_extract(axes, '$.Cuda') FROM results"),
        "hot|12");
    assert_string_equal(ONLY("-a", "Count=[1,6]"), "6");
    assert_contains(RUN(0, ECHO, "--only", "report.json")->err.data, "labels that no --label");
    assert_contains(RUN(0, ECHO, "--only", "report.json", "--label", "Cuda=11")->err.data,
                    "no change of the selected states, labels and devices");
}

TEST(only_takes_the_changes_of_its_own_program)
{
    write_json("report.json",
               "{'changes': [{'benchmark': '" FIXTURES "/echo', 'axes': {'Count': '5', " ECHO_AXES
               "}},"
               " {'benchmark': 'other/echo', 'axes': {'Count': '6', " ECHO_AXES "}}]}");
    assert_string_equal(counts_measured(ARGV(ECHO, "--only", "report.json")), "5");
}

TEST(only_adds_a_policy_that_the_report_names)
{
    write_json("report.json",
               "{'changes': [{'benchmark': 'traced', 'axes': {}, 'policy': 'default,width=4'}]}");
    RUN(0, FIXTURES, BRIEFLY, "--only", "report.json");
    assert_string_equal(recorded("SELECT policy FROM results ORDER BY 1"),
                        "default\ndefault,width=4\nfancy\ntwin");
    write_json("report.json", "{'listed_policies_only': true, 'changes': [{'benchmark': 'traced', "
                              "'axes': {}, 'policy': 'fancy'}]}");
    RUN(0, FIXTURES, BRIEFLY, "--only", "report.json", "--db", "alone.db");
    assert_string_equal(query("alone.db", "SELECT policy FROM results"), "fancy");
}

TEST(a_device_that_the_report_judged_gets_only_its_own_changes)
{
    RUN(0, ECHO);
    char *host = ww_strdup(recorded("SELECT device FROM results"));
    const char *const judged[][2] = {{host, ""}, {"H200", "3"}};

    for (size_t i = 0; i < WW_COUNT(judged); i++) {
        char *report = ww_format("{'series': [{'device': '%s'}], 'changes': [{'device': 'H100',"
                                 " 'benchmark': 'echo', 'axes': {'Count': '3', " ECHO_AXES "}}]}",
                                 judged[i][0]);

        write_json("report.json", report);
        assert_string_equal(ONLY("-q"), judged[i][1]);
        free(report);
    }
    free(host);
}

TEST(a_report_without_changes_is_no_error_but_another_file_is)
{
    write_json("report.json", "{'changes': []}");
    write_file("run.json", "an older run");
    assert_contains(RUN(0, ECHO, "--only", "report.json", "--json", "run.json")->err.data,
                    "Nothing to measure");
    assert_string_equal(contents_of("run.json"), "[]\n");
    assert_contains(RUN(2, ECHO, "--only", "run.json")->err.data, "it has no list 'changes'");
    assert_contains(RUN(2, FIXTURES, "--only", "report.json", "--tune", "t.json")->err.data,
                    "leaves nothing to tune");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(shards_add_up_to_the_whole_and_differ_by_at_most_a_state),
        SANDBOXED(by_default_the_largest_states_are_shared_out),
        SANDBOXED(a_benchmark_can_say_how_long_its_launches_take),
        SANDBOXED(the_suite_tells_apart_what_does_not_add_up),
        SANDBOXED(a_slurm_array_gives_the_shard_or_the_reason_why_not),
        SANDBOXED(a_task_with_no_state_left_still_reports),
        SANDBOXED(a_rerun_is_never_a_shard_and_is_split_only_on_request),
        SANDBOXED(only_takes_values_and_cache_modes_from_the_report_within_the_options),
        SANDBOXED(only_takes_the_changes_of_its_own_program),
        SANDBOXED(only_adds_a_policy_that_the_report_names),
        SANDBOXED(a_device_that_the_report_judged_gets_only_its_own_changes),
        SANDBOXED(a_report_without_changes_is_no_error_but_another_file_is),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    plan_for(NULL);
    return failed;
}
