/* Release notes, and the list of pull requests. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/checkout.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

static double mean_of(const json_t *report, size_t index)
{
    return json_number_value(
        json_object_get(json_array_get(json_object_get(report, "benchmarks"), index), "change"));
}

/* One of scan's two states doubles at c5. Sort is slower from c4 to c8, copy goes and sum comes. */
static void store_history(void)
{
    for (int day = 0; day < 20; day++) {
        STORE((day, .subject = day == 5 ? "Retune" : "Other"),
              {day < 5 ? 100 : 200, .size = "1", .code = day < 5 ? "a" : "b"}, {100, .size = "2"},
              {day < 5 ? 100 : 900, .policy = "cub", .size = "1", .role = WW_ROLE_PEER},
              {day >= 4 && day < 9 ? 150 : 100, "sort", .code = day >= 4 && day < 9 ? "a" : "b"},
              {100, day < 3 ? "copy" : "sum"});
        if (day % 4 == 1)
            STORE((day, .device = "A100"), {day < 5 ? 100 : 80, .size = "1"});
    }
}

TEST(it_gives_each_benchmarks_mean_on_each_device_and_the_changes_that_remain)
{
    store_history();
    json_t *report = ASK(0, "summary", "c2", "c19");
    assert_string_equal(columns(report, "benchmarks", "benchmark,device,series_count"),
                        "scan|H100|2\nscan|A100|1\nsort|H100|1");
    assert_float_equal(mean_of(report, 0), 0.41421, 1e-4);
    assert_float_equal(mean_of(report, 1), -0.2, 1e-4);
    assert_contains(columns(report, "largest_changes", "benchmark,commit,cause"), "scan|c5|code");
    assert_null(strstr(columns(report, "largest_changes", "benchmark,policy"), "sort"));
    assert_null(strstr(columns(report, "largest_changes", "benchmark,policy"), "cub"));
    const char *text = RUN(0, "warpwatch", "summary", "c2", "c19")->out.data;
    assert_contains(text, "+41.4%  scan");
    assert_contains(text, "3 benchmarks on their devices: 1 faster, 1 slower, 1 within 1%.");
    assert_contains(text, "New: sum.\nNo longer measured: copy.\n");
    assert_contains(RUN(0, "warpwatch", "summary", "c2", "c6", "--markdown")->out.data, "| sort |");
    assert_contains(RUN(2, "warpwatch", "summary", "c9", "c2")->err.data, "older revision first");
    assert_contains(RUN(3, "warpwatch", "summary", "c9", "c9")->out.data, "Nothing to compare");
}

TEST(any_revision_stands_for_its_nearest_measured_commit_also_on_a_server)
{
    git_init();
    sha root = git_commit("before any run"), old = git_commit("old"),
        tagged = git_commit("unmeasured");
    GIT("tag", "v1");
    sha new = git_commit("new");
    git_commit("unknown to the database");
    char *ancestors = ww_format("%s,%s", tagged.text, old.text);
    STORE((1, .sha = old.text, .ancestors = root.text), {100});
    STORE((2, .sha = new.text, .ancestors = ancestors), {120});
    assert_float_equal(mean_of(ASK(0, "summary", root.text, "HEAD"), 0), 0.2, 1e-4);
    char *text = ww_strdup(RUN(0, "warpwatch", "summary", "v1", "HEAD")->out.data);
    old.text[8] = '\0';
    assert_contains(text, "From v1 (nearest measured commit: ");
    assert_contains(text, old.text);
    serve();
    assert_string_equal(RUN(0, "warpwatch", "summary", "v1", "HEAD", "--url", server_url)->out.data,
                        text);
    assert_contains(RUN(2, "warpwatch", "summary", "v0", "HEAD")->err.data, "'v0'");
    free(ancestors);
    free(text);
}

TEST(compare_leads_with_it_and_trusts_what_main_has_confirmed)
{
    for (int day = 0; day < 40; day++)
        STORE((day), {(day < 20 ? 100 : 104) + (day % 3 - 1) * 0.9});
    assert_changes(ASK(0, "changes"), "commit,confidence", "c20|confirmed");
    json_t *report = ASK(1, "compare", "c10", "c31");
    assert_changes(report, "confidence", "confirmed");
    assert_float_equal(mean_of(report, 0), 0.04, 1e-4);
    assert_string_equal(columns(report, "largest_changes", "commit"), "c20");
    assert_contains(RUN(1, "warpwatch", "compare", "c10", "c31")->out.data,
                    ".\n\nGeometric mean of each benchmark\n");
    RUN(0, "warpwatch", "compare", "c22", "c31");
}

TEST(pull_requests_are_listed_with_the_verdict_on_their_last_runs)
{
    store_days(0, 5, (made_result){100});
    STORE((6, .sha = "a1", .ancestors = "c5", .pull_request = "1"), {150});
    STORE((7, .sha = "b1", .ancestors = "c5", .pull_request = "2"), {150});
    STORE((8, .sha = "a2", .ancestors = "c5", .pull_request = "1"), {100});
    STORE((9, .sha = "s", .ancestors = "c5", .pull_request = "3", .shards = 2), {100});
    serve();
    char *text = ww_strdup(RUN(0, "warpwatch", "pulls")->out.data);
    assert_string_equal(RUN(0, "warpwatch", "pulls", "--url", server_url)->out.data, text);
    assert_contains(text, "incomplete");
    assert_string_equal(columns(ASK(0, "pulls"), "pull_requests", "pull_request,commit,run_count"),
                        "3|s|1\n1|a2|2\n2|b1|1");
    assert_string_equal(
        columns(ASK(0, "pulls", "--outcome", "regression"), "pull_requests", "pull_request"), "2");
    assert_string_equal(
        columns(ASK(0, "runs", "--pull-request", "1", "--url", server_url), "runs", "commit"),
        "a2\na1");
    assert_changes(ASK(1, "check", "--pull-request", "2", "--url", server_url), "commit", "b1");
    assert_contains(RUN(2, "warpwatch", "check", "--pull-request", "9")->err.data,
                    "no run of pull request '9'");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(it_gives_each_benchmarks_mean_on_each_device_and_the_changes_that_remain),
        SERVING(any_revision_stands_for_its_nearest_measured_commit_also_on_a_server),
        SERVING(compare_leads_with_it_and_trusts_what_main_has_confirmed),
        SERVING(pull_requests_are_listed_with_the_verdict_on_their_last_runs),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
