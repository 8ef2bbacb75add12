/* Accepting a slowdown in a commit message, from the pull request to main. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/run/accept.h"
#include "core/run/git.h"
#include "tests/support/checkout.h"
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"

#define LINE "Warpwatch-Accept: rle_* 30% the price of the overflow fix"

static void measure(double rle_us, double scan_us)
{
    static int hours;
    ww_runs runs = {0};
    ww_err err;

    add_made_run(&runs, RUN_OF((.hour = ++hours), {rle_us, "rle_encode"}, {scan_us}));
    ww_commit_free(&runs.at->commit);
    assert_ok(ww_git_describe(NULL, NULL, &runs.at->commit, &err), &err);
    store_runs(&runs);
}

static void start_branch(void)
{
    git_init();
    for (int i = 0; i < 5; i++) {
        git_commit("steady");
        measure(100, 100);
    }
    GIT("switch", "-c", "topic");
}

TEST(a_line_reads_as_people_write_it)
{
    static const char *const lines[][3] = {
        {"rle_* 30%", "rle_*", ""},
        {"  'rle_*'\t+30.0 % - it is 5% safer", "rle_*", "it is 5% safer"},
        {"Atomic<unsigned long> 30%: why", "Atomic<unsigned long>", "why"},
    };
    ww_acceptance read;

    for (size_t i = 0; i < WW_COUNT(lines); i++) {
        assert_true(ww_acceptance_parse(lines[i][0], &read));
        assert_string_equal(read.pattern, lines[i][1]);
        assert_float_equal(read.limit, 0.3, 1e-9);
        assert_string_equal(read.reason, lines[i][2]);
        ww_acceptance_free(&read);
    }
    assert_false(ww_acceptance_parse("30%", &read));
    assert_false(ww_acceptance_parse("rle_* 30", &read));
    write_json("run.json", DOCUMENT("'sha': 'c1', 'accepts': {'c1': ['rle_*']}", A_RESULT));
    assert_contains(IMPORT(2, "run.json"), "commit.accepts.c1: expected a list of lines");
}

TEST(the_line_that_a_failing_report_prints_turns_it_green)
{
    start_branch();
    git_commit("Fix an overflow");
    measure(125, 100);
    assert_contains(RUN(1, "warpwatch", "check")->out.data,
                    "\n    Warpwatch-Accept: rle_encode 30%\n");
    assert_contains(RUN(1, "warpwatch", "check", "--markdown")->out.data,
                    "\n    Warpwatch-Accept: rle_encode 30%\n");
    git_commit("Accept it\n\nWarpwatch-Accept: rle_encode 30%");
    measure(125, 100);
    assert_changes(ASK(0, "check"), "benchmark,state", "rle_encode|acknowledged");
}

TEST(it_covers_only_those_benchmarks_up_to_that_size)
{
    start_branch();
    git_commit("Fix an overflow\n\n" LINE);
    measure(125, 125);
    assert_changes(ASK(1, "check"), "benchmark,fails", "rle_encode|false\nscan|true");
    git_commit("Worse");
    measure(150, 100);
    assert_changes(ASK(1, "check"), "benchmark,fails", "rle_encode|true");
    GIT("switch", "main");
    GIT("merge", "--no-ff", "-m", "Merge", "topic");
    measure(150, 100);
    assert_changes(ASK(1, "check"), "benchmark,state", "rle_encode|open");
}

static void assert_it_lands_acknowledged(void)
{
    git_commit("Later that day");
    measure(125, 100);
    RUN(0, "warpwatch", "check");
    assert_changes(ASK(0, "changes"), "state,note", "acknowledged|the price of the overflow fix");
}

TEST(it_lands_with_a_merge_and_excuses_nothing_later)
{
    start_branch();
    git_commit("Fix an overflow\n\n" LINE);
    git_commit("Tidy up");
    GIT("switch", "main");
    git_commit("Meanwhile");
    measure(100, 100);
    GIT("merge", "--no-ff", "-m", "Merge", "topic");
    assert_it_lands_acknowledged();
    for (int i = 0; i < 5; i++) {
        git_commit("steady");
        measure(125, 100);
    }
    GIT("switch", "-c", "second");
    git_commit("Slower again");
    measure(155, 100);
    RUN(1, "warpwatch", "check");
    GIT("switch", "main");
    GIT("merge", "second");
    measure(155, 100);
    assert_changes(ASK(0, "changes"), "state", "open\nacknowledged");
}

TEST(it_still_holds_after_its_benchmark_is_renamed)
{
    start_branch();
    git_commit("Fix an overflow\n\n" LINE);
    measure(125, 100);
    RUN(0, "warpwatch", "rename", "rle_encode", "encode");
    assert_changes(ASK(0, "check"), "benchmark,state", "encode|acknowledged");
    GIT("switch", "main");
    GIT("merge", "--no-ff", "-m", "Merge", "topic");
    assert_it_lands_acknowledged();
}

TEST(it_lands_with_a_squash_and_a_person_may_overrule_it)
{
    start_branch();
    GIT("switch", "main");
    git_commit("Fix an overflow (#7)\n\n* Fix it\n\n" LINE "\n\n* Tidy up");
    assert_it_lands_acknowledged();
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    IMPORT(0, "--db", "copy.db", "all.json");
    assert_changes(ASK(0, "changes", "--db", "copy.db"), "state", "acknowledged");
    RUN(0, "warpwatch", "triage", "reopen", "--commit", "HEAD");
    measure(125, 100);
    assert_changes(ASK(0, "changes"), "state", "open");
}

TEST(a_pull_request_that_is_built_as_a_merge_needs_no_token)
{
    start_branch();
    git_commit("Fix an overflow\n\n" LINE);
    sha head = git_commit("Tidy up");
    GIT("checkout", "--detach", "main");
    GIT("merge", "--no-ff", "-m", "temporary merge", "topic");
    setenv("CI_COMMIT_SHA", git_head().text, 1);
    setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "topic", 1);
    setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", head.text, 1);
    setenv("CI_MERGE_REQUEST_IID", "7", 1);
    measure(125, 100);
    write_file("pr.json", RUN(0, "warpwatch", "export", "--pull-request", "7")->out.data);
    RUN(0, "warpwatch", "runs", "delete", "--yes", "--pull-request", "7");
    assert_changes(ASK(0, "check", "pr.json"), "state", "acknowledged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_line_reads_as_people_write_it),
        SANDBOXED(the_line_that_a_failing_report_prints_turns_it_green),
        SANDBOXED(it_covers_only_those_benchmarks_up_to_that_size),
        SANDBOXED(it_lands_with_a_merge_and_excuses_nothing_later),
        SANDBOXED(it_still_holds_after_its_benchmark_is_renamed),
        SANDBOXED(it_lands_with_a_squash_and_a_person_may_overrule_it),
        SANDBOXED(a_pull_request_that_is_built_as_a_merge_needs_no_token),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
