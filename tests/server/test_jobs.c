/* What `check` tells one job: which runs it answers for, and what is worth measuring again. */
#include "server/client/remote.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define assert_doubts(report, expected)                                                            \
    assert_string_equal(columns(report, "in_doubt", "benchmark"), expected)

static bool first_night(const json_t *report)
{
    return json_is_true(json_object_get(report, "first_night"));
}

/* The ids of the runs that were stored last. */
static ww_check_request last_runs(int count)
{
    ww_check_request request = {0};
    ww_buf sql = {0};

    ww_buf_printf(&sql, "SELECT uid FROM run ORDER BY id DESC LIMIT %d", count);
    ww_split(query(WW_DEFAULT_DB, sql.data), '\n', &request.run_ids);
    ww_buf_free(&sql);
    return request;
}

/* Lasts until the next call. */
static const json_t *check_last_runs(int count)
{
    static json_t *report;
    ww_check_request request = last_runs(count);
    ww_err err;
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_CREATE, &err);

    json_decref(report);
    report = ww_check(db, &request, &err);
    assert_ok(report ? 0 : -1, &err);
    ww_db_close(db);
    ww_strings_free(&request.run_ids);
    return report;
}

TEST(a_job_answers_only_for_its_devices_and_labels)
{
    for (int day = 0; day < 8; day++) {
        STORE((day, .device = "H200", .label = "13"), {day < 7 ? 100 : 150});
        STORE((day, .label = "12"), {day < 7 ? 100 : 150});
        STORE((day, .label = "13"), {100});
    }
    assert_changes(check_last_runs(1), "device", "");
    assert_string_equal(columns(check_last_runs(1), "missing", "axes"), "");
    assert_changes(check_last_runs(2), "device,axes", "H100|{\"Cuda\":\"12\"}");
    assert_changes(ASK(1, "check"), "device", "H100\nH200");
}

TEST(a_server_judges_stored_runs_by_their_ids)
{
    ww_remote remote = {0};
    ww_err err;

    store_days(0, 5, (made_result){100});
    STORE((6), {150});
    STORE((6, .device = "H200"), {100});
    serve();
    assert_ok(ww_remote_set(&remote, server_url, NULL, &err), &err);
    ww_check_request request = last_runs(1);
    json_t *report = ww_remote_check(&remote, &request, &err);
    assert_true(first_night(report));
    ww_strings_add(&request.run_ids, "none");
    assert_null(ww_remote_check(&remote, &request, &err));
    assert_contains(err.message, "no run with the id 'none'");
    json_decref(report);
    ww_strings_free(&request.run_ids);
    ww_remote_free(&remote);
}

TEST(a_new_slowdown_is_in_doubt_until_a_rerun_confirms_or_clears_it)
{
    const made_run jobs[] = {
        {10},
        {10, .sha = "pr", .ancestors = "c9", .pull_request = "1"},
        {9, .hour = 5, .dirty = true},
    };

    for (int day = 0; day < 10; day++)
        STORE((day), {100, "real"}, {100, "spike"}, {100, "faster"}, {100, "broken"},
              {100, "peer", .role = WW_ROLE_PEER});
    for (size_t i = 0; i < WW_COUNT(jobs); i++) {
        made_run run = jobs[i];
        const made_result first[] = {{200, "real"},
                                     {200, "spike"},
                                     {50, "faster"},
                                     {0, "broken", .status = WW_STATUS_WRONG},
                                     {200, "peer", .role = WW_ROLE_PEER}};

        store_run(&run, first, WW_COUNT(first));
        assert_doubts(check_last_runs(1), "real\nspike");
        run.rerun = true;
        store_run(&run, (made_result[]){{200, "real"}, {100, "spike"}, {100, "broken"}}, 3);
        assert_changes(
            check_last_runs(2), "benchmark,direction,fails",
            "broken|slower|true\nfaster|faster|false\npeer|slower|false\nreal|slower|true");
        assert_doubts(check_last_runs(2), "");
    }
}

TEST(a_crash_with_other_uncommitted_changes_is_forgotten)
{
    store_days(0, 5, (made_result){100});
    STORE((5, .hour = 1, .dirty = true), {.status = WW_STATUS_CRASHED});
    STORE((5, .hour = 2, .dirty = true), {100});
    RUN(0, "warpwatch", "check");
}

TEST(only_the_first_run_that_times_something_is_a_first_night)
{
    STORE((0, .dirty = true), {100});
    assert_true(first_night(check_last_runs(1)));
    STORE((0, .hour = 1, .dirty = true), {100});
    assert_false(first_night(check_last_runs(1)));
    STORE((1, .device = "H200"), {.status = WW_STATUS_SKIPPED});
    assert_false(first_night(ASK(3, "check")));
    STORE((2), {100});
    assert_true(first_night(ASK(3, "check")));
    STORE((3), {100});
    assert_false(first_night(ASK(0, "check")));
    STORE((4, .label = "13"), {100});
    assert_true(first_night(ASK(3, "check")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_job_answers_only_for_its_devices_and_labels),
        SERVING(a_server_judges_stored_runs_by_their_ids),
        SANDBOXED(a_new_slowdown_is_in_doubt_until_a_rerun_confirms_or_clears_it),
        SANDBOXED(a_crash_with_other_uncommitted_changes_is_forgotten),
        SANDBOXED(only_the_first_run_that_times_something_is_a_first_night),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
