/* The kernels of whole programs, from recording to verdict, on the stand-in GPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "tests/cuda/sources.h"
#include "tests/support/checkout.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define HARNESS (PROGRAMS "/staged-harness")
#define NVBENCH (PROGRAMS "/staged-nvbench")
#define BRIEFLY "--rounds", "2", "--target-samples", "10"

/* For the harness as source, and for nvbench as a cubin. */
static void set_kernel(int count, const char *source)
{
    char *text = ww_format("%d.cu", count), *binary = ww_format("%d.cubin", count);
    ww_buf cubin = compiled(source);
    ww_err err;

    write_file(text, source);
    assert_ok(ww_file_write(binary, cubin.data, cubin.size, &err), &err);
    ww_buf_free(&cubin);
    free(binary);
    free(text);
}

static void commit(const char *subject)
{
    GIT("add", "--all");
    git_commit(subject);
}

static void make_project(void)
{
    setenv("STAGE", sandbox_home(), true);
    setenv("GPU", "Stand-in", true);
    unsetenv("STAND_IN_SUBSCRIBE");
    unsetenv("CUDA_INJECTION64_PATH");
    git_init();
    write_file(".gitignore", "warpwatch.db*\nold\n*.json\n");
    write_file("slowdowns", "");
    set_kernel(1, SHORT);
    RUN(0, "sh", "-c", "for n in 2 3 4; do cp 1.cu $n.cu; cp 1.cubin $n.cubin; done");
    commit("First");
}

static void slow_down_second_state(void)
{
    set_kernel(2, LONG);
    write_file("slowdowns", "staged-nvbench 2 50\n");
    commit("Slower");
}

/* The values of Count that nvbench has timed since the last call, each once. */
static const char *timed_counts(void)
{
    return RUN(0, "sh", "-c",
               "cd; touch measured; cut -d' ' -f2 measured | sort -u | xargs; rm measured")
        ->out.data;
}

TEST(the_harness_records_what_lies_within_the_timer)
{
    make_project();
    RUN(0, HARNESS, BRIEFLY);
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT DISTINCT json_array_length(kernels),"
                                             " json_extract(kernels, '$[0].blocks') FROM results"),
                        "1|7");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT (SELECT count(*) FROM kernel_list),"
                                             " (SELECT count(*) FROM machine_code)"),
                        "1|1");
    assert_null(strstr(RUN(0, HARNESS, BRIEFLY, "--kernels", "off", "--json")->out.data, "scale"));
    const char *untimed = RUN(0, HARNESS, "--kernels", "only", "--json")->out.data;
    assert_contains(untimed, "\"name\": \"scale\"");
    assert_null(strstr(untimed, "samples_ns"));
}

static void assert_recorded_without_kernels(const char *reason)
{
    const ww_process *harness = RUN(0, HARNESS, BRIEFLY, "--json", "--quiet");

    assert_contains(harness->err.data, reason);
    assert_string_equal(strchr(harness->err.data, '\n'), "\n");
    assert_contains(harness->out.data, "samples_ns");
    assert_null(strstr(harness->out.data, "\"kernels\""));
    assert_contains(RUN(0, "warpwatch", "run", NVBENCH)->err.data, reason);
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(mean_ns), count(kernels) FROM results"),
                        "4|0");
    RUN(0, "sh", "-c", "rm warpwatch.db*");
}

TEST(without_cupti_results_have_their_times_and_one_line_says_why)
{
    make_project();
    setenv("STAND_IN_SUBSCRIBE", "39", true);
    assert_recorded_without_kernels("a profiler is already using CUPTI");
    setenv("CUDA_INJECTION64_PATH", "profiler.so", true);
    assert_recorded_without_kernels("CUDA_INJECTION64_PATH is set");
}

TEST(an_nvbench_regression_names_its_kernel_and_the_run_its_environment)
{
    make_project();
    RUN(0, "warpwatch", "run", NVBENCH);
    slow_down_second_state();
    const char *text = RUN(1, "warpwatch", "run", NVBENCH)->out.data;

    assert_contains(text, "cause: code");
    assert_contains(text, "scale: registers ");
    assert_contains(query(WW_DEFAULT_DB, "SELECT DISTINCT card, driver FROM results"),
                    "GPU-01010101-0101-0101-0101-010101010101|580.1.2");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM results WHERE kernels IS NULL"
                                             " OR json_extract(environment, '$.compiler') IS NULL"),
                        "0");
}

TEST(states_that_cannot_be_told_apart_get_no_kernels)
{
    make_project();
    RUN(0, "rm", "3.cubin");
    assert_contains(RUN(0, "warpwatch", "run", NVBENCH)->err.data, "3 times for 4 states");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(kernels), count(driver) FROM results"),
                        "0|4");
}

TEST(changed_only_times_the_states_whose_kernels_differ)
{
    make_project();
    RUN(0, "warpwatch", "run", "--changed-only", NVBENCH);
    assert_string_equal(timed_counts(), "1 2 3 4\n");
    GIT("checkout", "-b", "topic");
    git_commit("Only a comment");
    assert_contains(RUN(0, "warpwatch", "run", "--changed-only", "--no-store", NVBENCH)->out.data,
                    "0 series judged, 4 unchanged.");
    assert_string_equal(timed_counts(), "\n");
    slow_down_second_state();
    json_t *report = ASK(1, "run", "--changed-only", "--no-store", NVBENCH);

    assert_changes(report, "kind,cause", "step|code");
    assert_string_equal(columns(report, "unchanged", "benchmark"), "base\nbase\nbase");
    assert_string_equal(columns(report, "missing", "benchmark"), "");
    assert_string_equal(timed_counts(), "2\n");
}

TEST(changed_only_tells_programs_with_one_benchmark_name_apart_through_a_server)
{
    make_project();
    RUN(0, "sh", "-ec", "mkdir old; cp *.cubin $0 old; mv old/staged-nvbench old/other", NVBENCH);
    RUN(0, "warpwatch", "run", NVBENCH, "cd old && ./other");
    serve();
    GIT("checkout", "-b", "topic");
    set_kernel(3, LONG);
    commit("Other code for the first program");
    timed_counts();
    json_t *report = ASK(0, "run", "--changed-only", "--no-store", "--url", server_url, NVBENCH,
                         "cd old && ./other");

    assert_int_equal(json_array_size(json_object_get(report, "unchanged")), 7);
    assert_int_equal(json_array_size(json_object_get(report, "series")), 1);
    assert_string_equal(timed_counts(), "3\n");
}

TEST(on_main_an_untimed_state_is_not_missing_and_is_a_base)
{
    make_project();
    RUN(0, "warpwatch", "run", HARNESS, "--", BRIEFLY);
    git_commit("Only a comment");
    RUN(0, "warpwatch", "run", "--changed-only", HARNESS, "--", BRIEFLY);
    slow_down_second_state();
    assert_contains(RUN(1, "warpwatch", "run", "--changed-only", HARNESS, "--", BRIEFLY)->out.data,
                    "1 series judged, 3 unchanged.");
    assert_changes(ASK(0, "changes"), "kind,cause", "step|code");
}

TEST(ab_explains_a_slowdown_and_can_pass_over_the_rest)
{
    make_project();
    git_commit("Only a comment");
    assert_contains(
        RUN(0, "warpwatch", "ab", "--changed-only", "--commits", "HEAD~", "HEAD", NVBENCH)
            ->out.data,
        "4 unchanged.");
    assert_string_equal(timed_counts(), "\n");
    slow_down_second_state();
    json_t *report = ASK(1, "ab", "--changed-only", "--commits", "HEAD~", "HEAD", NVBENCH);

    assert_changes(report, "kind,cause", "step|code");
    assert_string_equal(timed_counts(), "2\n");
    assert_changes(ASK(1, "ab", "--commits", "HEAD~", "HEAD", NVBENCH), "cause", "code");
}

/* Of sixteen commits, one changes the kernel and one the time. */
static const ww_process *bisect_history(int other_kernel, int slower)
{
    make_project();
    RUN(0, "warpwatch", "run", NVBENCH);
    for (int i = 1; i <= 16; i++) {
        char *subject = ww_format("Commit %d.", i);

        if (i == other_kernel)
            set_kernel(2, LONG);
        write_file("slowdowns", i >= slower ? "staged-nvbench 2 50\n" : "");
        commit(subject);
        free(subject);
    }
    const char *id = json_string_value(first_change(ASK(1, "run", NVBENCH), "id"));
    return RUN(0, "warpwatch", "bisect", id, "true", NVBENCH, "--rounds", "3");
}

TEST(bisecting_times_only_the_commits_around_the_change_of_kernels)
{
    const ww_process *bisect = bisect_history(11, 11);
    int timed = 0;

    assert_contains(bisect->out.data, "first changed commit: Commit 11.");
    for (const char *at = bisect->err.data; (at = strstr(at + 1, "round 1 of"));)
        timed++;
    assert_int_equal(timed, 3); /* the end of the range, and both sides of the answer */
}

TEST(bisecting_is_not_misled_by_a_change_of_kernels_that_costs_nothing)
{
    assert_contains(bisect_history(11, 4)->out.data, "first changed commit: Commit 4.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_harness_records_what_lies_within_the_timer),
        SANDBOXED(without_cupti_results_have_their_times_and_one_line_says_why),
        SANDBOXED(an_nvbench_regression_names_its_kernel_and_the_run_its_environment),
        SANDBOXED(states_that_cannot_be_told_apart_get_no_kernels),
        SANDBOXED(changed_only_times_the_states_whose_kernels_differ),
        SERVING(changed_only_tells_programs_with_one_benchmark_name_apart_through_a_server),
        SANDBOXED(on_main_an_untimed_state_is_not_missing_and_is_a_base),
        SANDBOXED(ab_explains_a_slowdown_and_can_pass_over_the_rest),
        SANDBOXED(bisecting_times_only_the_commits_around_the_change_of_kernels),
        SANDBOXED(bisecting_is_not_misled_by_a_change_of_kernels_that_costs_nothing),
    };
    ww_err err;

    if (!ww_nvrtc_version(&err)) {
        printf("skipped: %s\n", err.message);
        return EXIT_SKIPPED;
    }
    return enter_stand_in() || cmocka_run_group_tests(tests, NULL, NULL);
}
