/* The order of commits, and what a branch is judged against. */
#include <stdlib.h>

#include "tests/support/checkout.h"
#include "tests/support/reports.h"

static const char *main_trend(void)
{
    RUN(0, "warpwatch", "changes");
    return query(WW_DEFAULT_DB,
                 "SELECT group_concat(commit_sha, ' ') FROM (SELECT commit_sha"
                 " FROM results WHERE main_position NOTNULL ORDER BY main_position)");
}

TEST(ancestry_orders_commits_whatever_their_dates)
{
    STORE((1, .sha = "c", .ancestors = "b,a"), {100});
    STORE((9, .sha = "a"), {100});
    STORE((5, .sha = "b", .ancestors = "a"), {100});
    assert_string_equal(main_trend(), "a b c");
}

TEST(shallow_pieces_go_by_time_until_ancestry_joins_them)
{
    STORE((5, .sha = "b", .ancestors = "a"), {100});
    STORE((3, .sha = "e", .ancestors = "d"), {150});
    assert_string_equal(main_trend(), "e b");
    assert_changes(ASK(0, "changes"), "commit,direction,commit_count", "b|faster|null");
    STORE((6, .sha = "f", .ancestors = "e,d,c,b"), {150});
    assert_string_equal(main_trend(), "b e f");
    assert_changes(ASK(0, "changes"), "previous_commit,commit,commit_count", "b|e|3");
    assert_contains(RUN(0, "warpwatch", "changes")->out.data,
                    "e (or another of the 3 commits after b)");
}

TEST(a_force_push_drops_the_commits_it_replaced_even_if_they_are_rerun)
{
    store_days(0, 5, (made_result){100});
    store_days(6, 7, (made_result){150});
    STORE((8, .sha = "redone", .ancestors = "c5"), {100});
    STORE((7, .hour = 72), {150});
    assert_string_equal(main_trend(), "c0 c1 c2 c3 c4 c5 redone");
    assert_changes(ASK(0, "changes"), "commit", "");
}

TEST(branches_forks_and_dirty_checkouts_stay_out_of_the_trend)
{
    store_days(0, 2, (made_result){100});
    STORE((3, .sha = "topic", .ancestors = "c2", .branch = "topic"), {150});
    STORE((4, .sha = "fork", .ancestors = "c2", .pull_request = "7"), {150});
    STORE((5, .sha = "detached", .ancestors = "c2", .branch = ""), {150});
    STORE((2, .hour = 99, .dirty = true), {150});
    assert_string_equal(main_trend(), "c0 c1 c2");
    assert_changes(ASK(1, "check"), "commit,previous_commit", "c2|c2");
    assert_changes(ASK(1, "check", "--commit", "fork"), "commit,previous_commit", "fork|c2");
    RUN(0, "warpwatch", "check", "--commit", "c2");
    assert_changes(ASK(0, "changes"), "commit", "");
}

TEST(uncommitted_changes_are_not_put_down_to_the_commit_under_them)
{
    store_days(1, 2, (made_result){100});
    STORE((2, .hour = 5, .subject = "Fix a typo", .dirty = true), {150});
    assert_contains(RUN(1, "warpwatch", "check")->out.data, "\nChanged, cause: unknown\n");
}

TEST(a_run_outside_any_checkout_is_told_what_it_lacks)
{
    STORE((0, .sha = "unknown", .branch = "", .dirty = true), {100});
    assert_contains(RUN(3, "warpwatch", "check")->out.data, "The run names no commit");
}

TEST(check_says_when_its_verdict_is_not_about_the_checkout)
{
    git_init();
    sha measured = git_commit("Measured");
    STORE((1, .sha = measured.text), {100});
    assert_int_equal(RUN(3, "warpwatch", "check")->err.size, 0);
    git_commit("Not measured");
    assert_contains(RUN(3, "warpwatch", "check")->err.data, "not of the checked-out commit");
    assert_int_equal(RUN(3, "warpwatch", "check", "--commit", "HEAD~")->err.size, 0);
    assert_contains(RUN(2, "warpwatch", "check", "HEAD~")->err.data, "give it to --commit");
    assert_contains(RUN(2, "warpwatch", "check", "typo.json")->err.data, "No such file");
}

TEST(a_branch_is_judged_at_its_merge_base_and_not_blamed_for_main)
{
    store_days(0, 9, (made_result){100});
    store_days(10, 12, (made_result){130});
    STORE((13, .sha = "early", .ancestors = "c5", .branch = "a"), {100});
    assert_changes(ASK(0, "check"), "commit", "");
    STORE((14, .sha = "late", .ancestors = "c10", .branch = "b"), {130});
    json_t *report = ASK(0, "check");
    assert_json(json_object_get(report, "base"),
                "{'sha': 'c10', 'source': 'merge_base', 'wanted': 'c10', 'distance': 0}");
    assert_changes(ASK(1, "check", "--base", "c9"), "commit,previous_commit", "late|c9");
    assert_changes(ASK(1, "check", "--base", "early"), "commit,previous_commit", "late|early");
    assert_contains(RUN(2, "warpwatch", "check", "--base", "x")->err.data,
                    "--base: the database has no run of commit 'x'");
}

TEST(an_unmeasured_merge_base_falls_back_on_the_nearest_and_says_how_far)
{
    store_days(0, 3, (made_result){100});
    STORE((9, .sha = "m3", .ancestors = "m2,m1,c3"), {200});
    STORE((10, .sha = "pr", .ancestors = "m2,m1,c3", .pull_request = "12"), {100});
    assert_contains(RUN(0, "warpwatch", "check")->out.data,
                    "Commit pr of pull request 12 against c3, the nearest measured commit, 2 "
                    "commits before the merge base m2.");
}

TEST(a_shallow_branch_gets_a_base_by_time_and_says_so)
{
    store_days(0, 3, (made_result){100});
    store_days(4, 6, (made_result){200});
    STORE((3, .sha = "pr", .ancestors = "unheard", .branch = "topic"), {100});
    assert_contains(RUN(0, "warpwatch", "check", "--commit", "pr")->out.data,
                    "against c3, chosen by time");
}

TEST(a_branch_stays_red_while_it_is_slow_and_its_commits_confirm_each_other)
{
    for (int day = 0; day < 20; day++)
        STORE((day), {day % 2 ? 99.6 : 100.4});
    STORE((20, .sha = "t1", .ancestors = "c19", .branch = "topic"), {103});
    assert_changes(ASK(0, "check"), "confidence", "provisional");
    STORE((21, .sha = "t2", .ancestors = "t1", .branch = "topic"), {103});
    assert_changes(ASK(1, "check"), "commit,previous_commit,confidence", "t2|c19|confirmed");
    STORE((22, .sha = "t3", .ancestors = "t2", .branch = "topic"), {103});
    RUN(1, "warpwatch", "check");
    STORE((23, .sha = "t4", .ancestors = "t3", .branch = "topic"), {100});
    RUN(0, "warpwatch", "check");
    STORE((24, .sha = "t5", .ancestors = "t4", .branch = "topic"), {.status = WW_STATUS_CRASHED});
    assert_changes(ASK(1, "check"), "kind", "failure");
}

TEST(main_and_master_work_as_they_are_and_any_other_name_by_a_setting)
{
    STORE((0, .branch = "master"), {100});
    STORE((1, .branch = "master"), {100});
    STORE((2, .branch = "trunk"), {100});
    assert_string_equal(main_trend(), "c0 c1");
    RUN(0, "warpwatch", "settings", "main-branch", "trunk");
    assert_string_equal(main_trend(), "c0 c1 c2");
    RUN(0, "warpwatch", "settings", "main-branch", "develop");
    assert_contains(RUN(3, "warpwatch", "check")->out.data, "see 'warpwatch settings'");
    RUN(0, "warpwatch", "settings", "main-branch", "--unset");
    assert_string_equal(main_trend(), "c0 c1");
}

TEST(main_is_known_by_its_full_reference_too)
{
    STORE((0, .branch = "main"), {100});
    STORE((1, .branch = "refs/heads/main"), {100});
    STORE((2, .branch = "origin/main"), {100});
    STORE((3, .branch = "refs/heads/fix/main"), {100});
    assert_string_equal(main_trend(), "c0 c1 c2");
}

TEST(check_judges_a_file_without_storing_it)
{
    store_days(0, 5, (made_result){100});
    write_run("main.json", RUN_OF((6), {150}));
    write_run("pr.json", RUN_OF((6, .sha = "pr", .ancestors = "c5", .pull_request = "1"), {150}));
    assert_changes(ASK(1, "check", "main.json"), "commit", "c6");
    assert_changes(ASK(1, "check", "pr.json"), "commit", "pr");
    assert_contains(RUN(2, "warpwatch", "check", "main.json", "pr.json")->err.data,
                    "judges one commit");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM run"), "6");
    assert_changes(ASK(0, "changes"), "commit", "");
}

TEST(commits_can_be_named_as_git_names_them)
{
    const char *commit = "git -c user.name=a -c user.email=a@b commit -q --allow-empty -m x &&"
                         " printf %s $(git rev-parse HEAD)";

    RUN(0, "git", "init", "-q", "-b", "main");
    char *old = ww_strdup(RUN(0, "sh", "-c", commit)->out.data);
    char *new = ww_strdup(RUN(0, "sh", "-c", commit)->out.data);
    STORE((0, .sha = old), {100});
    STORE((1, .sha = new, .ancestors = old), {150});
    assert_changes(ASK(1, "compare", "HEAD~", "main"), "commit", new);
    assert_changes(ASK(0, "changes", "--commit", "HEAD"), "commit", new);
    old[7] = '\0';
    RUN(0, "sh", "-c", commit);
    assert_contains(RUN(2, "warpwatch", "compare", old, "HEAD")->err.data, "'HEAD' is commit ");
    free(old);
    free(new);
}

TEST(a_branch_is_not_blamed_for_what_main_did_between_two_nightlies)
{
    for (int day = 0; day < 6; day++)
        STORE((day), {100}, {100, "sort"}, {100, "sum"});
    STORE((9, .sha = "m3", .ancestors = "m2,m1,c5"), {130}, {130, "sort"},
          {.benchmark = "sum", .status = WW_STATUS_WRONG});
    STORE((10, .sha = "pr", .ancestors = "m2,m1,c5", .pull_request = "1"), {130}, {170, "sort"},
          {.benchmark = "sum", .status = WW_STATUS_WRONG});
    json_t *report = ASK(1, "check");
    assert_changes(report, "benchmark", "sort");
    assert_string_equal(columns(report, "not_judged", "benchmark"), "scan\nsum");
    assert_contains(columns(report, "not_judged", "reason"), "main changed alike");
    assert_changes(ASK(1, "check", "--base", "m2"), "benchmark", "scan\nsort\nsum");
    STORE((11, .sha = "own", .ancestors = "c5", .pull_request = "2"), {130});
    assert_changes(ASK(1, "check"), "benchmark", "scan");
}

TEST(a_branchs_change_names_no_more_commits_than_it_can_have_come_with)
{
    store_days(0, 5, (made_result){100});
    STORE((6, .sha = "one", .ancestors = "c5", .pull_request = "1"), {150});
    assert_contains(RUN(1, "warpwatch", "check")->out.data, "\none, cause:");
    STORE((7, .sha = "t2", .ancestors = "t1,c5", .branch = "topic"), {150});
    assert_changes(ASK(1, "check"), "commit_count", "2");
}

TEST(a_commit_of_main_never_fails_on_what_later_ones_left_open)
{
    store_days(0, 5, (made_result){100});
    store_days(6, 8, (made_result){150});
    assert_changes(ASK(0, "check", "--commit", "c5", "--fail-on", "open"), "commit", "");
    assert_changes(ASK(1, "check", "--commit", "c7", "--fail-on", "open"), "commit", "c6");
}

TEST(a_spike_at_the_merge_base_neither_blames_nor_covers_a_branch)
{
    for (int day = 0; day < 15; day++)
        STORE((day), {day == 10 ? 80 : 100}, {day == 10 ? 120 : 100, "sort"},
              {day < 10 ? 100 : 120, "sum"});
    STORE((15, .sha = "pr", .ancestors = "c10", .pull_request = "1"), {100}, {120, "sort"},
          {120, "sum"});
    json_t *report = ASK(1, "check");
    assert_changes(report, "benchmark,previous_commit", "sort|c9");
    assert_string_equal(columns(report, "series", "verdict"), "same\nslower\nsame");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(ancestry_orders_commits_whatever_their_dates),
        SANDBOXED(shallow_pieces_go_by_time_until_ancestry_joins_them),
        SANDBOXED(a_force_push_drops_the_commits_it_replaced_even_if_they_are_rerun),
        SANDBOXED(branches_forks_and_dirty_checkouts_stay_out_of_the_trend),
        SANDBOXED(uncommitted_changes_are_not_put_down_to_the_commit_under_them),
        SANDBOXED(a_run_outside_any_checkout_is_told_what_it_lacks),
        SANDBOXED(check_says_when_its_verdict_is_not_about_the_checkout),
        SANDBOXED(a_branch_is_judged_at_its_merge_base_and_not_blamed_for_main),
        SANDBOXED(an_unmeasured_merge_base_falls_back_on_the_nearest_and_says_how_far),
        SANDBOXED(a_shallow_branch_gets_a_base_by_time_and_says_so),
        SANDBOXED(a_branch_stays_red_while_it_is_slow_and_its_commits_confirm_each_other),
        SANDBOXED(main_and_master_work_as_they_are_and_any_other_name_by_a_setting),
        SANDBOXED(main_is_known_by_its_full_reference_too),
        SANDBOXED(check_judges_a_file_without_storing_it),
        SANDBOXED(commits_can_be_named_as_git_names_them),
        SANDBOXED(a_branch_is_not_blamed_for_what_main_did_between_two_nightlies),
        SANDBOXED(a_branchs_change_names_no_more_commits_than_it_can_have_come_with),
        SANDBOXED(a_commit_of_main_never_fails_on_what_later_ones_left_open),
        SANDBOXED(a_spike_at_the_merge_base_neither_blames_nor_covers_a_branch),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
