/* `triage`, `runs` and `settings`. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/reports.h"

static char *first_id(void)
{
    return ww_strdup(json_string_value(first_change(ASK(0, "changes"), "id")));
}

TEST(a_triaged_change_fails_no_check_until_it_is_reopened)
{
    store_days(0, 5, (made_result){100});
    store_days(6, 6, (made_result){130});
    char *id = first_id();
    id[6] = '\0';
    RUN(0, "warpwatch", "triage", "acknowledge", id, "--note", "it's the price of a fix", "--link",
        "https://example.org/1");
    assert_changes(ASK(0, "check"), "state,note,link",
                   "acknowledged|it's the price of a fix|https://example.org/1");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM regressions"), "0");
    assert_changes(ASK(0, "triage", "reopen", id), "state,note", "open|it's the price of a fix");
    RUN(1, "warpwatch", "check");
    free(id);
}

TEST(all_of_a_commit_is_triaged_at_once_and_no_other_commit)
{
    for (int day = 0; day < 12; day++)
        STORE((day), {day < 1 ? 100 : 200}, {day < 1 ? 100 : 300, "sort"},
              {day < 10 ? 100 : 200, "copy"});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c1");
    assert_changes(ASK(0, "changes"), "commit,state", "c10|open\nc1|ignored\nc1|ignored");
}

TEST(bad_triage_is_refused_whole)
{
    store_days(0, 0, (made_result){100});
    store_days(1, 1, (made_result){150});
    char *id = first_id();
    assert_contains(RUN(2, "warpwatch", "triage", "ignore", id, "xyz")->err.data,
                    "no change on the main branch has the id 'xyz'");
    assert_contains(RUN(2, "warpwatch", "triage", "ignore", id, "--link", "javascript:1")->err.data,
                    "does not begin with https://");
    assert_contains(RUN(2, "warpwatch", "triage", "ignore", "")->err.data, "has the id ''");
    assert_contains(RUN(2, "warpwatch", "triage", "ignor", id)->err.data, "'ignore'");
    assert_changes(ASK(0, "changes"), "state", "open");
    free(id);
}

TEST(triage_and_id_follow_a_step_that_later_data_moves)
{
    store_days(0, 9, (made_result){100});
    store_days(11, 14, (made_result){130});
    char *id = first_id();
    assert_changes(ASK(0, "triage", "acknowledge", id), "commit", "c11");
    store_days(10, 10, (made_result){130});
    assert_changes(ASK(0, "changes", "--state", "acknowledged"), "commit", "c10");
    for (int hour = 1; hour < 4; hour++)
        STORE((9, .hour = hour), {130});
    assert_changes(ASK(0, "changes", "--state", "acknowledged"), "commit", "c9");
    assert_changes(ASK(0, "changes"), "id", id);
    free(id);
}

static void rerun_days(int first, int last, int from_hour, int times, double us)
{
    for (int day = first; day <= last; day++)
        for (int hour = from_hour; hour < from_hour + times; hour++)
            STORE((day, hour), {us});
}

TEST(triage_returns_with_a_step_that_reruns_move_away_and_back)
{
    store_days(0, 10, (made_result){100});
    store_days(11, 16, (made_result){130});
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c11");
    rerun_days(9, 10, 1, 3, 130);
    assert_changes(ASK(0, "changes"), "commit,state", "c9|acknowledged");
    rerun_days(9, 10, 4, 8, 100);
    assert_changes(ASK(0, "changes"), "commit,state", "c11|acknowledged");
}

TEST(triage_follows_a_commit_through_a_rebase)
{
    store_days(0, 9, (made_result){100});
    store_days(10, 10, (made_result){130});
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c10");
    STORE((11, .sha = "reworded", .ancestors = "c9"), {130});
    assert_changes(ASK(0, "changes"), "commit,state", "reworded|acknowledged");
}

TEST(a_sick_cards_days_are_excluded_and_restored_with_nothing_lost)
{
    for (int day = 0; day < 14; day++)
        STORE((day, .card = "GPU-a"), {day >= 8 && day <= 11 ? 140 : 100});
    STORE((9, .card = "GPU-b", .device = "H200"), {70});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c12");
    json_t *list = ASK(0, "runs", "exclude", "--card", "GPU-a", "--from", "2026-01-09", "--to",
                       "2026-01-12", "--note", "fan");
    assert_string_equal(columns(list, "runs", "commit,note"), "c11|fan\nc10|fan\nc9|fan\nc8|fan");
    assert_changes(ASK(0, "changes"), "commit", "");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*), sum(excluded) FROM results"),
                        "15|4");
    assert_contains(RUN(0, "warpwatch", "runs", "--commit", "c8")->out.data, "excluded");
    RUN(0, "warpwatch", "runs", "restore", "--card", "GPU-a");
    assert_changes(ASK(0, "changes"), "commit,state", "c12|ignored\nc8|fixed");
}

TEST(one_run_is_excluded_by_its_id_and_vague_choices_are_refused)
{
    store_days(0, 3, (made_result){100});
    STORE((4, .card = "GPU-a"), {150});
    STORE((3, .card = "GPU-b"), {100});
    char *id = ww_strndup(columns(ASK(0, "runs", "--limit", "1"), "runs", "id"), 8);
    assert_contains(RUN(2, "warpwatch", "runs", "exclude")->err.data, "say which runs");
    assert_contains(RUN(2, "warpwatch", "runs", "exclude", "--card", "GPU")->err.data, "ambiguous");
    assert_contains(RUN(2, "warpwatch", "runs", "exclude", "zz")->err.data, "no run matches");
    assert_contains(RUN(2, "warpwatch", "runs", "--from", "monday")->err.data, "neither a day");
    RUN(1, "warpwatch", "check");
    RUN(0, "warpwatch", "runs", "exclude", id);
    RUN(0, "warpwatch", "check");
    free(id);
}

TEST(the_floor_is_set_for_the_project_and_for_a_pattern)
{
    for (int day = 0; day < 30; day++)
        STORE((day), {day < 20 ? 100 : 103, "rle_encode"}, {day < 20 ? 100 : 100.6, "scan"});
    assert_changes(ASK(0, "changes"), "benchmark", "rle_encode");
    RUN(0, "warpwatch", "settings", "floor", "0.5%");
    assert_changes(ASK(0, "changes"), "benchmark", "rle_encode\nscan");
    assert_string_equal(RUN(0, "warpwatch", "settings", "floor", "5", "-b", "rle_*")->out.data,
                        "setting          value\n"
                        "main-branch      the repository's default, or else main or master\n"
                        "floor            0.5%\n"
                        "floor for rle_*  5%\n");
    assert_changes(ASK(0, "changes"), "benchmark", "scan");
    RUN(0, "warpwatch", "settings", "floor", "--unset", "-b", "rle_*");
    assert_changes(ASK(0, "changes"), "benchmark", "rle_encode\nscan");
    assert_contains(RUN(2, "warpwatch", "settings", "floor", "few")->err.data, "not a percentage");
}

TEST(a_name_with_brackets_is_a_pattern_for_itself)
{
    store_days(1, 5, (made_result){100, "fill<int[4]>"});
    store_days(6, 8, (made_result){110, "fill<int[4]>"});
    assert_changes(ASK(0, "changes", "-b", "fill<int[4]>"), "commit", "c6");
    RUN(0, "warpwatch", "settings", "floor", "20%", "-b", "fill<int[4]>");
    assert_changes(ASK(0, "changes"), "commit", "");
}

TEST(an_ignored_spike_does_not_excuse_a_regression_soon_after)
{
    store_days(0, 9, (made_result){100});
    STORE((10), {130});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c10");
    store_days(11, 12, (made_result){100});
    assert_changes(ASK(0, "changes"), "commit", "");
    store_days(13, 14, (made_result){130});
    assert_changes(ASK(1, "check"), "commit,state", "c13|open");
}

TEST(nor_one_that_begins_two_nights_later_with_no_check_in_between)
{
    store_days(0, 9, (made_result){100});
    STORE((10), {130});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c10");
    STORE((11), {100});
    for (int day = 12; day < 24; day += 3) {
        store_days(day, day + 2, (made_result){130});
        assert_changes(ASK(1, "check"), "commit,state", "c12|open");
    }
}

TEST(triage_does_not_cover_a_far_larger_slowdown_at_the_next_commit_or_in_a_rerun)
{
    for (int day = 0; day < 20; day++)
        STORE((day), {100}, {100, "rerun"});
    STORE((20), {102}, {102, "rerun"});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c20");
    for (int hour = 1; hour < 4; hour++)
        STORE((20, hour, .rerun = true), {150, "rerun"});
    STORE((21), {150}, {150, "rerun"});
    RUN(1, "warpwatch", "check");
    assert_string_equal(
        query(WW_DEFAULT_DB, "SELECT benchmark, commit_sha FROM regressions ORDER BY 1"),
        "rerun|c20\nscan|c21");
}

TEST(an_acknowledged_drift_opens_again_once_it_has_grown)
{
    double us = 100;

    store_days(0, 14, (made_result){us});
    for (int day = 15; day < 25; day++)
        store_days(day, day, (made_result){us *= 1.005});
    RUN(0, "warpwatch", "triage", "acknowledge", "--up-to", "c24");
    store_days(25, 25, (made_result){us *= 1.005});
    RUN(0, "warpwatch", "check");
    for (int day = 26; day < 32; day++)
        store_days(day, day, (made_result){us *= 1.005});
    assert_changes(ASK(1, "check"), "gradual,state", "true|open");
}

TEST(an_ignored_spike_does_not_excuse_the_drift_around_it)
{
    for (int day = 0; day < 20; day++)
        STORE((day), {day < 12 ? 100 : 89 + day});
    STORE((20), {150});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c20");
    STORE((21), {110});
    STORE((22), {111});
    assert_changes(ASK(1, "check"), "gradual,state", "true|open");
}

TEST(an_ignored_timeout_does_not_excuse_a_wrong_result)
{
    STORE((0), {100}, {100, "rerun"});
    STORE((1), {.status = WW_STATUS_TIMEOUT}, {0, "rerun", .status = WW_STATUS_TIMEOUT});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c1");
    STORE((1, 1, .rerun = true), {0, "rerun", .status = WW_STATUS_WRONG});
    assert_changes(ASK(1, "check"), "benchmark,status,state",
                   "rerun|wrong|open\nscan|timeout|ignored");
    STORE((2), {.status = WW_STATUS_WRONG}, {100, "rerun"});
    assert_changes(ASK(1, "check"), "benchmark,status,state", "scan|wrong|open");
}

TEST(triage_of_the_drivers_step_does_not_cover_a_like_one_from_new_code)
{
    for (int day = 0; day < 10; day++)
        STORE((day, .driver = "570"), {100, .code = "a"});
    STORE((10, .driver = "575"), {130, .code = "a"});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c10");
    STORE((11, .sha = "redone", .ancestors = "c9", .driver = "570"), {130, .code = "b"});
    assert_changes(ASK(1, "check"), "cause,state", "code|open");
}

TEST(one_command_acknowledges_all_that_is_open_up_to_a_commit)
{
    for (int day = 0; day < 30; day++)
        STORE((day), {day < 8 ? 100 : 150}, {day < 14 ? 100 : 150, "sort"},
              {day < 25 ? 100 : 150, "copy"});
    RUN(0, "warpwatch", "triage", "ignore", "--commit", "c8");
    assert_changes(ASK(0, "triage", "acknowledge", "--up-to", "c20"), "commit", "c14");
    assert_changes(ASK(0, "changes"), "commit,state", "c25|open\nc14|acknowledged\nc8|ignored");
    assert_changes(ASK(0, "triage", "acknowledge", "--up-to", "c20"), "commit", "");
    assert_contains(RUN(2, "warpwatch", "triage", "ignore", "--up-to", "nope")->err.data,
                    "no commit 'nope'");
    RUN(0, "warpwatch", "triage", "acknowledge", "--up-to", "c29");
    RUN(0, "warpwatch", "check");
}

TEST(another_version_of_the_analysis_judges_again_and_keeps_triage)
{
    store_days(0, 9, (made_result){100});
    store_days(10, 120, (made_result){130});
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c10");
    query(WW_DEFAULT_DB,
          "UPDATE analysis SET version = 0; UPDATE change SET confirmed = 0, cause = 'code'");
    assert_changes(ASK(0, "changes"), "confidence,cause,state", "confirmed|unknown|acknowledged");
}

TEST(a_commits_triage_does_not_excuse_uncommitted_edits_on_top_of_it)
{
    store_days(0, 9, (made_result){100});
    STORE((10), {120});
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c10");
    STORE((10, .hour = 5, .dirty = true), {200});
    assert_changes(ASK(1, "check"), "state", "open");
}

TEST(a_setting_can_be_made_before_the_first_run)
{
    RUN(2, "warpwatch", "settings", "floor", "lots");
    assert_int_equal(access(WW_DEFAULT_DB, F_OK), -1);
    RUN(2, "warpwatch", "settings");
    RUN(0, "warpwatch", "settings", "main-branch", "trunk");
    STORE((0, .branch = "trunk"), {100});
    STORE((1, .branch = "trunk"), {150});
    assert_changes(ASK(0, "changes"), "commit", "c1");
}

TEST(the_forge_is_a_web_address_without_a_password)
{
    for (const char *const *bad = ARGV("javascript:alert(1)", "example.org/a", "https://",
                                       "https://me:pw@example.org", "https://example.org/a b");
         *bad; bad++)
        assert_contains(RUN(2, "warpwatch", "settings", "forge", *bad)->err.data, "web address");
    assert_contains(RUN(0, "warpwatch", "settings", "forge", "https://example.org/@a/b")->out.data,
                    "https://example.org/@a/b");
    assert_true(json_is_null(json_object_get(ASK(0, "settings", "forge", "--unset"), "forge")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_triaged_change_fails_no_check_until_it_is_reopened),
        SANDBOXED(all_of_a_commit_is_triaged_at_once_and_no_other_commit),
        SANDBOXED(bad_triage_is_refused_whole),
        SANDBOXED(triage_and_id_follow_a_step_that_later_data_moves),
        SANDBOXED(triage_returns_with_a_step_that_reruns_move_away_and_back),
        SANDBOXED(triage_follows_a_commit_through_a_rebase),
        SANDBOXED(a_sick_cards_days_are_excluded_and_restored_with_nothing_lost),
        SANDBOXED(one_run_is_excluded_by_its_id_and_vague_choices_are_refused),
        SANDBOXED(the_floor_is_set_for_the_project_and_for_a_pattern),
        SANDBOXED(a_name_with_brackets_is_a_pattern_for_itself),
        SANDBOXED(an_ignored_spike_does_not_excuse_a_regression_soon_after),
        SANDBOXED(nor_one_that_begins_two_nights_later_with_no_check_in_between),
        SANDBOXED(triage_does_not_cover_a_far_larger_slowdown_at_the_next_commit_or_in_a_rerun),
        SANDBOXED(an_acknowledged_drift_opens_again_once_it_has_grown),
        SANDBOXED(an_ignored_spike_does_not_excuse_the_drift_around_it),
        SANDBOXED(an_ignored_timeout_does_not_excuse_a_wrong_result),
        SANDBOXED(triage_of_the_drivers_step_does_not_cover_a_like_one_from_new_code),
        SANDBOXED(one_command_acknowledges_all_that_is_open_up_to_a_commit),
        SANDBOXED(another_version_of_the_analysis_judges_again_and_keeps_triage),
        SANDBOXED(a_commits_triage_does_not_excuse_uncommitted_edits_on_top_of_it),
        SANDBOXED(a_setting_can_be_made_before_the_first_run),
        SANDBOXED(the_forge_is_a_web_address_without_a_password),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
