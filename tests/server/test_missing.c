/* What was not measured well is not green: failed, skipped and missing series. */
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define SKIP(name)                                                                                 \
    {                                                                                              \
        .benchmark = (name), .status = WW_STATUS_SKIPPED, .message = "out of memory"               \
    }
#define PULL_REQUEST 9, .sha = "pr", .ancestors = "c2", .pull_request = "1"

static void store_suite(int first, int last, const char *program)
{
    for (int day = first; day <= last; day++)
        STORE((day, .program = program), {100}, {100, "sort"});
}

TEST(a_result_that_is_wrong_from_its_first_night_fails_every_night)
{
    for (int day = 0; day < 3; day++) {
        STORE((day), {100}, {0, "sort", .status = WW_STATUS_WRONG});
        assert_changes(ASK(1, "check", "--junit", "j.xml"), "kind,commit,previous_commit",
                       "failure|c0|null");
        assert_contains(RUN(0, "cat", "j.xml")->out.data, "failures=\"1\"");
    }
}

TEST(a_crash_stays_whether_an_ok_run_came_before_or_after_it)
{
    store_suite(0, 3, NULL);
    STORE((3, 1), {.status = WW_STATUS_CRASHED});
    STORE((3, 2), {100});
    assert_changes(ASK(1, "check"), "commit,status", "c3|crashed");
}

TEST(a_pull_request_fails_for_its_own_failures_alone)
{
    for (int day = 0; day < 3; day++)
        STORE((day), {100}, {0, "old", .status = WW_STATUS_WRONG},
              {0, "slow", .status = WW_STATUS_TIMEOUT});
    STORE((PULL_REQUEST), {100}, {0, "old", .status = WW_STATUS_WRONG},
          {0, "slow", .status = WW_STATUS_WRONG}, {0, "added", .status = WW_STATUS_CRASHED});
    assert_changes(ASK(1, "check"), "benchmark", "added\nslow");
}

TEST(a_night_of_skips_is_red_until_the_series_are_measured_again)
{
    store_suite(0, 2, NULL);
    for (int day = 3; day < 5; day++) {
        STORE((day), SKIP("scan"), SKIP("sort"));
        assert_changes(ASK(1, "check"), "kind,commit,message",
                       "missing|c3|out of memory\nmissing|c3|out of memory");
    }
    STORE((4, 1), {100}, {100, "sort"});
    RUN(0, "warpwatch", "check");
    assert_changes(ASK(0, "changes"), "state,fixed_commit", "fixed|c4\nfixed|c4");
}

TEST(an_empty_run_never_passes)
{
    store_suite(0, 2, "bench");
    store_run(&(made_run){3}, NULL, 0);
    assert_true(json_is_false(json_object_get(ASK(3, "check"), "first_night")));
    store_run(&(made_run){4, .program = "bench"}, NULL, 0);
    assert_changes(ASK(1, "check"), "benchmark,status", "scan|missing\nsort|missing");
}

TEST(a_series_that_its_program_dropped_is_open_until_acknowledged_and_its_regression_lapses)
{
    store_suite(0, 5, "bench");
    STORE((6, .program = "bench"), {100}, {150, "sort"});
    for (int day = 7; day < 10; day++) {
        STORE((day, .program = "bench"), {100});
        assert_changes(ASK(1, "check"), "benchmark,kind,commit,previous_commit",
                       "sort|missing|c7|c6");
    }
    assert_changes(ASK(0, "changes"), "kind,state,fixed_commit",
                   "missing|open|null\nstep|lapsed|c7");
    assert_changes(ASK(0, "changes", "--state", "lapsed"), "commit", "c6");
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c7");
    RUN(0, "warpwatch", "check");
    STORE((10, .program = "bench"), {100}, {150, "sort"});
    assert_changes(ASK(1, "check"), "kind,commit", "step|c6");
}

TEST(only_a_whole_run_of_the_same_suite_misses_a_series)
{
    const made_run others[] = {
        {.program = "bench", .selection = "-b scan"},
        {.program = "bench", .rerun = true},
        {.program = "bench", .shard = 0, .shards = 2},
        {.program = "bench", .shards = 1, .unfinished = true},
        {.program = "bench", .label = "13"},
        {.program = "bench", .device = "H200"},
        {.program = "other"},
    };
    int day = 3;

    store_suite(0, 2, "bench");
    for (size_t i = 0; i < WW_COUNT(others); i++) {
        made_run run = others[i];

        run.day = day++;
        store_run(&run, &(made_result){100, i == WW_COUNT(others) - 1 ? "copy" : "scan"}, 1);
        assert_changes(ASK(0, "changes"), "benchmark", "");
    }
    STORE((day, .program = "bench", .shard = 1, .shards = 2), {100});
    assert_changes(ASK(0, "changes"), "benchmark", "");
    STORE((day, .program = "bench", .shard = 0, .shards = 2), {100, "new"});
    assert_changes(ASK(1, "check"), "benchmark", "sort");
}

TEST(two_jobs_that_name_no_program_do_not_miss_each_others_series)
{
    for (int day = 0; day < 8; day++) {
        STORE((day), {100});
        RUN(day ? 0 : 3, "warpwatch", "check");
        STORE((day, 1), {day < 7 ? 100 : 150, "sort"});
    }
    assert_changes(ASK(1, "check"), "benchmark,kind", "sort|step");
}

TEST(measuring_a_part_of_the_suite_closes_nothing_in_the_rest)
{
    store_suite(0, 5, "bench");
    STORE((6, .program = "bench"), {100}, {150, "sort"});
    for (int day = 7; day < 9; day++)
        STORE((day, .program = "bench", .selection = "-b scan"), {100});
    assert_changes(ASK(1, "check"), "benchmark,commit", "sort|c6");
    STORE((9, .program = "other"), {100, "copy"});
    assert_changes(ASK(3, "check"), "benchmark", "");
}

TEST(a_pull_request_fails_for_what_it_drops_or_skips_unless_it_chose_a_part)
{
    store_suite(0, 2, "bench");
    write_run("dropped.json", RUN_OF((PULL_REQUEST, .program = "bench"), {100}));
    write_run("skipped.json", RUN_OF((PULL_REQUEST, .program = "bench"), {100}, SKIP("sort")));
    assert_changes(ASK(1, "check", "dropped.json"), "benchmark,status", "sort|missing");
    assert_changes(ASK(1, "check", "skipped.json"), "benchmark,status", "sort|skipped");
    RUN(0, "warpwatch", "check", "--selection", "only scan", "dropped.json");
}

TEST(an_nvbench_files_filters_are_its_selection_and_no_selection_makes_it_another_run)
{
    copy_fixtures();
    RUN(0, "sed", "-i", "s/\"--jsonbin\"/\"-b\", \"copy\", \"-a\", \"T=I8\", &/",
        "nvbench/tags.json");
    RUN(0, "warpwatch", "import", "--commit", "c1", "nvbench/tags.json");
    RUN(0, "warpwatch", "import", "--commit", "c1", "--selection", "x", "nvbench/tags.json");
    assert_string_equal(
        query(WW_DEFAULT_DB, "SELECT DISTINCT json_extract(extra, '$.source.selection') FROM run"),
        "-b copy -a T=I8");
}

TEST(labels_given_on_import_make_jobs_of_their_own)
{
    for (int day = 0; day < 8; day++) {
        write_run("12.json", RUN_OF((day, .program = "bench"), {day < 6 ? 100 : 150}));
        write_run("13.json", RUN_OF((day, .program = "bench"), {100}));
        RUN(0, "warpwatch", "import", "--label", "Cuda=13", "13.json");
        RUN(day ? 0 : 3, "warpwatch", "check");
        RUN(0, "warpwatch", "import", "--label", "Cuda=12", "12.json");
    }
    assert_changes(ASK(1, "check"), "kind,axes", "step|{\"Cuda\":\"12\"}");
}

TEST(the_dashboard_gets_a_missing_series_change)
{
    ww_buf target = {0};

    store_suite(0, 2, NULL);
    STORE((3), {100});
    ww_buf_printf(&target, "/api/v1/change?id=%s",
                  json_string_value(first_change(ASK(0, "changes"), "id")));
    serve();
    assert_int_equal(get(target.data), 200);
    assert_contains(reply.data, "\"missing\"");
    assert_int_equal(get("/api/v1/change-groups"), 200);
    assert_contains(reply.data, "\"sort\"");
    ww_buf_free(&target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_result_that_is_wrong_from_its_first_night_fails_every_night),
        SANDBOXED(a_crash_stays_whether_an_ok_run_came_before_or_after_it),
        SANDBOXED(a_pull_request_fails_for_its_own_failures_alone),
        SANDBOXED(a_night_of_skips_is_red_until_the_series_are_measured_again),
        SANDBOXED(an_empty_run_never_passes),
        SANDBOXED(
            a_series_that_its_program_dropped_is_open_until_acknowledged_and_its_regression_lapses),
        SANDBOXED(only_a_whole_run_of_the_same_suite_misses_a_series),
        SANDBOXED(two_jobs_that_name_no_program_do_not_miss_each_others_series),
        SANDBOXED(measuring_a_part_of_the_suite_closes_nothing_in_the_rest),
        SANDBOXED(a_pull_request_fails_for_what_it_drops_or_skips_unless_it_chose_a_part),
        SANDBOXED(an_nvbench_files_filters_are_its_selection_and_no_selection_makes_it_another_run),
        SANDBOXED(labels_given_on_import_make_jobs_of_their_own),
        SERVING(the_dashboard_gets_a_missing_series_change),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
