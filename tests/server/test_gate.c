/* Ways in which `check` could stay green beside a real regression, or be red without one. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define PULL_REQUEST(base) 40, .sha = "pr", .ancestors = (base), .pull_request = "1"

enum {
    SAMPLES = 60
};

/* Stores 60 samples near 100 us, of which the share `slow` takes from `least` to `most` times that.
 * A second series stays as it is, so that each run has something that passes. */
static void store_samples(made_run run, double slow, double least, double most)
{
    ww_random random = {(uint64_t)(24 * run.day + run.hour)};
    ww_runs runs = {0};

    add_made_run(&runs, &run, (made_result[]){{100}, {100, "steady"}}, 2);
    ww_result *result = runs.at[0].results.at;
    result->samples_ns.count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double factor =
            i < slow * SAMPLES ? least + (most - least) * ww_random_fraction(&random) : 1;

        *WW_PUSH(&result->samples_ns) = round(1e5 * factor * (1 + 0.005 * normal_noise(&random)));
    }
    store_runs(&runs);
}

static void store_steady_samples(void)
{
    for (int day = 0; day < 20; day++)
        store_samples((made_run){day}, 0, 1, 1);
}

static void assert_red_on_main_and_in_a_pull_request(int runs, double slow, double least,
                                                     double most)
{
    const made_run jobs[] = {{PULL_REQUEST("c19")}, {20}};

    store_steady_samples();
    for (size_t i = 0; i < WW_COUNT(jobs); i++) {
        for (made_run run = jobs[i]; run.hour < runs; run.hour++) {
            if (run.hour)
                assert_string_equal(columns(ASK(3, "check"), "in_doubt", "benchmark"), "scan");
            store_samples(run, slow, least, most);
        }
        RUN(1, "warpwatch", "check");
    }
}

TEST(launches_that_are_all_slower_by_varying_amounts_fail_at_once)
{
    assert_red_on_main_and_in_a_pull_request(1, 1, 1.5, 2.5);
}

TEST(two_launches_in_five_that_are_slower_look_like_a_disturbance_only_once)
{
    assert_red_on_main_and_in_a_pull_request(2, 0.4, 1.6, 1.6);
}

TEST(one_noisy_run_as_the_base_lets_no_large_slowdown_pass)
{
    store_samples((made_run){0}, 1, 0.6, 1.4);
    store_samples((made_run){PULL_REQUEST("c0")}, 1, 1.6, 1.6);
    assert_contains(RUN(3, "warpwatch", "check")->out.data, "too slow to pass; measure again");
    store_samples((made_run){PULL_REQUEST("c0"), .hour = 1}, 1, 1.6, 1.6);
    assert_changes(ASK(1, "check"), "benchmark,confidence", "scan|confirmed");
    store_samples((made_run){1}, 1, 10, 10);
    assert_changes(ASK(1, "check"), "commit,confidence", "c1|confirmed");
}

TEST(a_series_that_was_disturbed_as_much_before_passes_while_in_doubt)
{
    for (int day = 0; day <= 20; day++)
        store_samples((made_run){day}, day % 10 == 0 && day ? 0.4 : 0, 1.6, 1.6);
    assert_string_equal(columns(ASK(0, "check"), "in_doubt", "benchmark"), "scan");
}

TEST(a_slowest_tenth_that_is_far_slower_fails_and_can_be_fixed)
{
    assert_red_on_main_and_in_a_pull_request(1, 0.1, 100, 100);
    assert_changes(ASK(0, "changes"), "commit,tail", "c20|true");
    assert_contains(RUN(1, "warpwatch", "check")->out.data, "in the slowest samples");
    store_samples((made_run){21}, 0.1, 100, 100);
    store_samples((made_run){22}, 0, 1, 1);
    RUN(0, "warpwatch", "check");
}

TEST(one_sample_that_is_far_slower_is_no_change)
{
    store_steady_samples();
    store_samples((made_run){20}, 0.01, 1000, 1000);
    assert_changes(ASK(0, "check"), "commit", "");
}

TEST(a_regression_is_not_lost_when_nobody_checks_its_commit)
{
    store_days(0, 9, (made_result){100});
    STORE((10, .branch = "gh-readonly-queue/main/pr-1"), {130});
    store_days(11, 12, (made_result){130});
    assert_changes(ASK(1, "check"), "commit", "c10");
    STORE((PULL_REQUEST("c12")), {130});
    RUN(0, "warpwatch", "check");
    RUN(1, "warpwatch", "check", "--fail-on", "open");
}

TEST(a_regression_ends_when_its_series_creeps_back)
{
    store_days(0, 19, (made_result){100});
    store_days(20, 59, (made_result){101.6});
    RUN(1, "warpwatch", "check");
    store_days(60, 130, (made_result){100.8});
    store_days(131, 140, (made_result){100});
    RUN(0, "warpwatch", "check");
}

TEST(a_new_driver_while_main_is_idle_is_red_at_once_and_no_commit_gets_the_blame)
{
    for (int day = 0; day < 10; day++)
        STORE((day, .driver = "570"), {100, .code = "a"});
    for (int night = 1; night < 30; night++) {
        STORE((9, 24 * night, .driver = night < 6 ? "570" : "575"),
              {night < 6 ? 100 : 110, .code = "a"});
        if (night == 6)
            assert_string_equal(columns(ASK(1, "check"), "in_doubt", "benchmark"), "scan");
    }
    STORE((40, .sha = "c10", .ancestors = "c9", .driver = "575"), {110, .code = "a"});
    assert_changes(ASK(1, "check"), "commit,previous_commit,cause", "c9|c9|environment");
}

TEST(so_is_a_new_toolkit_and_a_machine_that_gets_slower)
{
    for (int day = 0; day < 10; day++) {
        STORE((day, .toolkit = "12"), {100, .code = "a"});
        STORE((day, .device = "H200"), {100});
    }
    STORE((9, 1, .toolkit = "13"), {120, .code = "b"});
    STORE((9, 24, .device = "H200"), {120});
    assert_changes(ASK(1, "check"), "device,previous_commit,cause",
                   "H100|c9|environment\nH200|c9|unknown");
    STORE((PULL_REQUEST("c9"), .device = "H200"), {120});
    RUN(0, "warpwatch", "check");
}

TEST(a_branch_is_not_blamed_for_a_driver_that_slowed_main_too)
{
    for (int day = 0; day < 16; day++)
        STORE((day, .driver = day < 12 ? "570" : "575"), {day < 12 ? 100 : 120}, {100, "sort"});
    write_run("same.json", RUN_OF((PULL_REQUEST("c9"), .driver = "575"), {120}, {100, "sort"}));
    write_run("slow.json", RUN_OF((PULL_REQUEST("c9"), .driver = "575"), {150}, {120, "sort"}));
    write_run("older.json", RUN_OF((PULL_REQUEST("c15"), .driver = "570"), {120}, {100, "sort"}));
    assert_changes(ASK(0, "check", "same.json"), "benchmark", "");
    json_t *report = ASK(1, "check", "slow.json");
    assert_changes(report, "benchmark,cause", "scan|unknown\nsort|unknown");
    assert_float_equal(json_number_value(first_change(report, "change")), 0.25, 0.01);
    assert_changes(ASK(1, "check", "older.json"), "benchmark", "scan");
    STORE((41, .sha = "fix", .ancestors = "c9", .branch = "release", .driver = "575"), {120});
    RUN(0, "warpwatch", "check");
}

TEST(under_a_driver_that_main_has_not_seen_a_slowdown_gets_no_verdict_unless_the_code_changed)
{
    for (int day = 0; day < 10; day++)
        STORE((day, .driver = "570"), {100, .code = "a"}, {100, "sort"});
    write_run("same.json",
              RUN_OF((PULL_REQUEST("c9"), .driver = "575"), {120, .code = "a"}, {100, "sort"}));
    write_run("new.json", RUN_OF((PULL_REQUEST("c9"), .driver = "575"), {120, .code = "b"}));
    assert_contains(RUN(3, "warpwatch", "check", "same.json")->out.data, "under another driver");
    RUN(1, "warpwatch", "check", "new.json");
}

TEST(a_pull_request_on_another_card_is_red_for_a_small_step)
{
    for (int day = 0; day < 20; day++)
        STORE((day, .card = "a"), {100, .code = "a"});
    write_run("same.json", RUN_OF((PULL_REQUEST("c19"), .card = "b"), {103, .code = "a"}));
    write_run("new.json", RUN_OF((PULL_REQUEST("c19"), .card = "b"), {103, .code = "b"}));
    RUN(0, "warpwatch", "check", "same.json");
    RUN(1, "warpwatch", "check", "new.json");
}

TEST(a_pull_request_with_thousands_of_series_does_not_raise_mains_bar)
{
    enum {
        SERIES = 5000
    };
    made_result *results = ww_alloc(SERIES, sizeof *results);
    ww_strings sizes = {0};

    store_days(0, 19, (made_result){100});
    STORE((20), {103});
    assert_changes(ASK(0, "changes"), "confidence", "confirmed");
    for (size_t i = 0; i < SERIES; i++) {
        *WW_PUSH(&sizes) = ww_format("%zu", i);
        results[i] = (made_result){100, .size = sizes.at[i], .detail = WITH_MEAN_ONLY};
    }
    store_run(&(made_run){PULL_REQUEST("c19")}, results, SERIES);
    assert_changes(ASK(0, "changes"), "confidence", "confirmed");
    ww_strings_free(&sizes);
    free(results);
}

TEST(flaky_series_are_listed_and_marked_and_reruns_still_settle_them)
{
    for (int day = 0; day < 40; day++)
        STORE((day), {day % 8 == 4 ? 130 : 100}, {100, "steady"},
              {100, "crashes", .status = day % 10 == 5 ? WW_STATUS_CRASHED : WW_STATUS_OK});
    assert_string_equal(columns(ASK(0, "flaky"), "flaky", "benchmark,jumps,failures"),
                        "scan|5|0\ncrashes|0|4");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM flaky"), "2");
    STORE((40), {130}, {100, "steady"}, {100, "crashes"});
    assert_changes(ASK(0, "check"), "confidence,flaky", "provisional|true");
    STORE((40, 1, .rerun = true), {130});
    assert_contains(RUN(1, "warpwatch", "check")->out.data, "confirmed, flaky");
    serve();
    assert_contains(RUN(0, "warpwatch", "flaky", "--url", server_url)->out.data, "2 flaky series.");
}

TEST(a_series_too_noisy_to_tell_is_in_doubt_for_six_runs_at_most)
{
    for (int day = 0; day < 20; day++)
        STORE((day), {day % 2 ? 90 : 110}, {100, "steady"});
    for (int hour = 0; hour < 6; hour++) {
        STORE((20, hour), {108}, {100, "steady"});
        assert_string_equal(columns(ASK(0, "check"), "in_doubt", "benchmark"),
                            hour < 5 ? "scan" : "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(launches_that_are_all_slower_by_varying_amounts_fail_at_once),
        SANDBOXED(two_launches_in_five_that_are_slower_look_like_a_disturbance_only_once),
        SANDBOXED(one_noisy_run_as_the_base_lets_no_large_slowdown_pass),
        SANDBOXED(a_series_that_was_disturbed_as_much_before_passes_while_in_doubt),
        SANDBOXED(a_slowest_tenth_that_is_far_slower_fails_and_can_be_fixed),
        SANDBOXED(one_sample_that_is_far_slower_is_no_change),
        SANDBOXED(a_regression_is_not_lost_when_nobody_checks_its_commit),
        SANDBOXED(a_regression_ends_when_its_series_creeps_back),
        SANDBOXED(a_new_driver_while_main_is_idle_is_red_at_once_and_no_commit_gets_the_blame),
        SANDBOXED(so_is_a_new_toolkit_and_a_machine_that_gets_slower),
        SANDBOXED(a_branch_is_not_blamed_for_a_driver_that_slowed_main_too),
        SANDBOXED(
            under_a_driver_that_main_has_not_seen_a_slowdown_gets_no_verdict_unless_the_code_changed),
        SANDBOXED(a_pull_request_on_another_card_is_red_for_a_small_step),
        SANDBOXED(a_pull_request_with_thousands_of_series_does_not_raise_mains_bar),
        SERVING(flaky_series_are_listed_and_marked_and_reruns_still_settle_them),
        SANDBOXED(a_series_too_noisy_to_tell_is_in_doubt_for_six_runs_at_most),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
