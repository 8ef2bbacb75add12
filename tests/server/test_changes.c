/* What `changes` and `check` say about the main branch. */
#include <string.h>

#include "tests/support/reports.h"

#define LOOKBACK(items)                                                                            \
    "{'algorithm': 'lookback', 'lookback': {'threads': 256, 'items': " #items "}}"

TEST(a_regression_keeps_main_red_until_a_revert_fixes_it)
{
    store_days(0, 11, (made_result){100});
    assert_changes(ASK(0, "check"), "commit", "");
    store_days(12, 12, (made_result){120});
    json_t *report = ASK(1, "check");
    assert_changes(report, "benchmark,kind,commit,previous_commit,direction,confidence,state,fails",
                   "scan|step|c12|c11|slower|confirmed|open|true");
    assert_float_equal(json_number_value(first_change(report, "change")), 0.2, 0.005);
    RUN(1, "warpwatch", "check");
    store_days(13, 14, (made_result){120});
    assert_changes(ASK(1, "check"), "commit,new", "c12|false");
    assert_changes(ASK(0, "check", "--fail-on", "new"), "commit,fails", "c12|false");
    assert_changes(ASK(1, "check", "--fail-on", "open"), "commit", "c12");
    assert_changes(ASK(1, "check", "--commit", "c12", "--fail-on", "new"), "commit", "c12");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT \"commit\", cause FROM regressions"),
                        "c12|unknown");
    store_days(15, 16, (made_result){100});
    RUN(0, "warpwatch", "check");
    assert_changes(ASK(0, "changes"), "commit,direction,state,fixed_commit",
                   "c15|faster|open|null\nc12|slower|fixed|c15");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM regressions"), "0");
}

TEST(a_small_step_is_provisional_until_the_next_night_agrees)
{
    for (int day = 0; day < 20; day++)
        STORE((day), {day % 2 ? 99.6 : 100.4});
    STORE((20), {103});
    assert_changes(ASK(0, "check"), "commit,confidence,fails", "c20|provisional|false");
    RUN(1, "warpwatch", "check", "--fail-on", "provisional");
    STORE((21), {103});
    assert_changes(ASK(1, "check"), "commit,confidence", "c20|confirmed");
}

TEST(a_retuning_that_is_reverted_at_once_ends_fixed)
{
    STORE((0), {100, .params = LOOKBACK(14)});
    STORE((1), {130, .params = LOOKBACK(7)});
    STORE((2), {100, .params = LOOKBACK(14)});
    assert_changes(ASK(0, "changes", "--direction", "slower"), "commit,cause,state",
                   "c1|policy|fixed");
}

TEST(a_second_step_right_after_the_first_is_news_too)
{
    store_days(0, 11, (made_result){100});
    store_days(12, 13, (made_result){120});
    store_days(14, 14, (made_result){150});
    assert_changes(ASK(1, "check"), "commit,new", "c12|false\nc14|true");
    const char *text = RUN(1, "warpwatch", "check")->out.data;
    assert_true(strstr(text, "\nc14, cause") < strstr(text, "\nStill open since c12"));
    assert_contains(text, "2 regressions (1 new, 1 still open)");
}

TEST(a_drift_is_one_change_with_its_range_and_stays_red)
{
    double us = 100;
    int red_nights = 0;

    store_days(0, 14, (made_result){us});
    for (int day = 15; day < 35; day++) {
        store_days(day, day, (made_result){us *= 1.005});
        red_nights +=
            *RUN(0, "sh", "-c", "\"$WW_BIN/warpwatch\" check >report; echo $?")->out.data == '1';
    }
    store_days(35, 39, (made_result){us});
    assert_changes(ASK(0, "changes"), "previous_commit,commit,commit_count,gradual",
                   "c14|c34|20|true");
    assert_in_range(red_nights, 16, 20);
    assert_contains(RUN(0, "warpwatch", "changes")->out.data,
                    "c34 (gradually over the 20 commits after c14)");
}

TEST(check_and_changes_and_sql_describe_a_change_alike)
{
    store_days(0, 5, (made_result){100, .params = LOOKBACK(14)});
    store_days(6, 6, (made_result){130, .params = LOOKBACK(7)});
    json_t *checked =
        json_deep_copy(json_array_get(json_object_get(ASK(1, "check"), "changes"), 0));
    json_t *listed = json_array_get(json_object_get(ASK(0, "changes"), "changes"), 0), *value;
    const char *key;

    json_object_del(checked, "fails");
    json_object_del(checked, "new");
    assert_true(json_equal(checked, listed));
    json_object_foreach (checked, key, value) {
        ww_buf sql = {0};

        ww_buf_printf(
            &sql, "SELECT count(*) FROM pragma_table_info('regressions') WHERE name = '%s'", key);
        assert_string_equal(query(WW_DEFAULT_DB, sql.data), "1");
        ww_buf_free(&sql);
    }
    json_decref(checked);
}

TEST(the_cause_is_the_policy_then_the_toolkit_then_the_code_then_the_machine)
{
    STORE((0, .toolkit = "12.8", .driver = "570"), {100, .params = LOOKBACK(14), .code = "a"});
    STORE((1, .toolkit = "12.9", .driver = "570"), {200, .params = LOOKBACK(7), .code = "b"});
    STORE((2, .toolkit = "12.9", .driver = "570"), {200, .params = LOOKBACK(7), .code = "b"});
    json_t *list = ASK(0, "changes");
    assert_json(first_change(list, "policy_diff"), "{'lookback.items': {'old': 14, 'new': 7}}");
    assert_json(first_change(list, "environment_diff"),
                "{'toolkit': {'old': '12.8', 'new': '12.9'}}");
    for (int day = 3; day < 27; day++) {
        int stage = (day - 3) / 6;

        STORE((day, .toolkit = "13.0",
               .driver = stage < 1   ? "570"
                         : stage < 2 ? "575"
                                     : "580"),
              {300 + 100 * stage, .params = LOOKBACK(7), .code = stage < 1 ? "c" : "d"});
    }
    assert_changes(ASK(0, "changes"), "commit,cause",
                   "c21|unknown\nc15|environment\nc9|code\nc3|environment\nc1|policy");
}

TEST(a_card_that_measured_the_old_level_is_not_blamed_for_the_new_one)
{
    for (int day = 0; day < 16; day++)
        STORE((day, .card = day % 2 ? "a" : "b"), {(day < 12 ? 100 : 120) * (day % 2 ? 1.02 : 1)});
    assert_changes(ASK(0, "changes"), "commit,cause", "c12|unknown");
    STORE((16, .card = "new"), {150});
    assert_changes(ASK(1, "check"), "commit,cause", "c12|unknown\nc16|environment");
}

TEST(reruns_pool_unless_their_code_differs)
{
    store_days(0, 14, (made_result){100, .code = "a"});
    STORE((15), {130, .code = "a"});
    RUN(1, "warpwatch", "check");
    STORE((15, .hour = 1), {100, .code = "a"});
    assert_changes(ASK(0, "check"), "commit", "");
    assert_changes(ASK(0, "changes"), "commit", "");
    STORE((15, .hour = 2), {130, .code = "b"});
    assert_changes(ASK(1, "check"), "commit,cause", "c15|code");
}

TEST(results_with_only_a_mean_and_a_deviation_work_too)
{
    store_days(0, 1, (made_result){100, .detail = WITH_DEVIATION});
    assert_changes(ASK(0, "check"), "commit", "");
    store_days(2, 2, (made_result){115, .detail = WITH_DEVIATION});
    assert_changes(ASK(1, "check"), "commit", "c2");
}

TEST(a_failure_stays_open_and_is_fixed_when_the_result_is_ok_again)
{
    store_days(0, 1, (made_result){100});
    store_days(2, 2, (made_result){.status = WW_STATUS_WRONG, .message = "item 3 differs"});
    assert_changes(ASK(1, "check"), "kind,commit,status,message,change",
                   "failure|c2|wrong|item 3 differs|null");
    store_days(3, 3, (made_result){.status = WW_STATUS_WRONG});
    assert_changes(ASK(1, "check"), "commit,new", "c2|false");
    store_days(4, 4, (made_result){100});
    assert_changes(ASK(0, "changes"), "kind,commit,state,fixed_commit", "failure|c2|fixed|c4");
}

TEST(a_result_that_is_left_out_or_skipped_is_missing)
{
    STORE((0), {100}, {100, "sort"}, {100, "copy"});
    STORE((1), {100}, {0, "copy", .status = WW_STATUS_SKIPPED, .message = "needs sm_90"},
          {100, "new"});
    json_t *report = ASK(1, "check");
    assert_changes(report, "benchmark,kind,status", "copy|missing|skipped\nsort|missing|missing");
    assert_string_equal(columns(report, "series", "benchmark,verdict"), "scan|same");
    assert_string_equal(columns(report, "missing", "benchmark"), "sort");
    assert_string_equal(
        columns(report, "not_judged", "benchmark,reason"),
        "copy|skipped: needs sm_90\nnew|not enough data: no earlier time to compare with");
}

TEST(a_large_difference_that_noise_could_explain_is_not_called_no_change)
{
    for (int day = 0; day < 10; day++)
        STORE((day), {day % 2 ? 90 : 110}, {100, "steady"});
    STORE((10), {120}, {100, "steady"});
    json_t *report = ASK(0, "check");
    assert_string_equal(columns(report, "series", "benchmark,verdict"), "steady|same");
    assert_contains(columns(report, "not_judged", "benchmark,reason"),
                    "scan|not enough data: too noisy to tell");
}

TEST(peers_and_ceilings_are_listed_but_fail_nothing)
{
    for (int day = 0; day < 2; day++)
        STORE((day), {100 + 50 * day, .policy = "cub", .role = WW_ROLE_PEER},
              {10 + 5 * day, .policy = "copy", .role = WW_ROLE_CEILING}, {200});
    assert_changes(ASK(0, "check", "--fail-on", "provisional,outpaced,open"), "policy,kind,fails",
                   "copy|step|false\ncub|step|false");
}

static void store_race(int first, int last, double default_us, double lookahead_us)
{
    ww_runs runs = {0};

    for (int day = first; day <= last; day++)
        add_made_run(&runs, RUN_OF((day), {default_us}, {lookahead_us, .policy = "lookahead"},
                                   {500, .policy = "lookback"},
                                   {1, .policy = "count_only", .role = WW_ROLE_ALTERNATIVE}));
    store_runs(&runs);
}

TEST(outpaced_names_the_better_policy_since_when_and_by_how_much)
{
    store_race(0, 9, 100, 100);
    assert_changes(ASK(0, "changes"), "kind", "");
    store_race(10, 10, 100, 80);
    assert_changes(ASK(0, "check"), "kind,policy,fails",
                   "outpaced|default|false\nstep|lookahead|false");
    RUN(1, "warpwatch", "check", "--fail-on", "outpaced");
    store_race(11, 200, 100, 80);
    RUN(1, "warpwatch", "check", "--fail-on", "outpaced");
    RUN(0, "warpwatch", "check", "--fail-on", "outpaced,new");
    assert_changes(ASK(0, "check"), "kind", "");
    json_t *list = ASK(0, "changes", "--kind", "outpaced");
    assert_changes(list, "commit,better_policy,state", "c10|lookahead|open");
    assert_float_equal(json_number_value(first_change(list, "change")), 0.25, 0.005);
    store_race(201, 202, 80, 80);
    assert_changes(ASK(0, "changes", "--kind", "outpaced"), "commit,fixed_commit", "c10|c201");
}

TEST(an_old_regression_is_fixed_by_a_commit_many_windows_later)
{
    store_days(0, 19, (made_result){100});
    store_days(20, 250, (made_result){110});
    assert_changes(ASK(0, "changes"), "commit,state", "c20|open");
    store_days(251, 252, (made_result){100});
    assert_changes(ASK(0, "changes", "--direction", "slower"), "commit,fixed_commit", "c20|c251");
}

TEST(only_series_with_new_results_are_analysed_again)
{
    STORE((0), {100}, {100, "sort"});
    STORE((1), {200}, {200, "sort"});
    RUN(0, "warpwatch", "changes");
    query(WW_DEFAULT_DB, "UPDATE change SET noise = 9");
    STORE((2, .selection = "-b scan"), {200});
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM analysis_queue"), "1");
    RUN(0, "warpwatch", "changes");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT benchmark FROM changes WHERE noise = 9"),
                        "sort");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM analysis_queue"), "0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_regression_keeps_main_red_until_a_revert_fixes_it),
        SANDBOXED(a_small_step_is_provisional_until_the_next_night_agrees),
        SANDBOXED(a_retuning_that_is_reverted_at_once_ends_fixed),
        SANDBOXED(a_second_step_right_after_the_first_is_news_too),
        SANDBOXED(a_drift_is_one_change_with_its_range_and_stays_red),
        SANDBOXED(check_and_changes_and_sql_describe_a_change_alike),
        SANDBOXED(the_cause_is_the_policy_then_the_toolkit_then_the_code_then_the_machine),
        SANDBOXED(a_card_that_measured_the_old_level_is_not_blamed_for_the_new_one),
        SANDBOXED(reruns_pool_unless_their_code_differs),
        SANDBOXED(results_with_only_a_mean_and_a_deviation_work_too),
        SANDBOXED(a_failure_stays_open_and_is_fixed_when_the_result_is_ok_again),
        SANDBOXED(a_result_that_is_left_out_or_skipped_is_missing),
        SANDBOXED(a_large_difference_that_noise_could_explain_is_not_called_no_change),
        SANDBOXED(peers_and_ceilings_are_listed_but_fail_nothing),
        SANDBOXED(outpaced_names_the_better_policy_since_when_and_by_how_much),
        SANDBOXED(an_old_regression_is_fixed_by_a_commit_many_windows_later),
        SANDBOXED(only_series_with_new_results_are_analysed_again),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
