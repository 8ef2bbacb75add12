#include "core/base/json.h"
#include "server/store/views.h"
#include "tests/support/nights.h"
#include "tests/support/sandbox.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* The plan is the same for every database, so an empty one shows it. `table` must be narrowed
 * before any result is read. */
static void assert_found_through(const char *view, const char *condition, const char *table)
{
    char *sql = ww_format("EXPLAIN QUERY PLAN SELECT count(*), max(axes) FROM %s WHERE %s", view,
                          condition);
    char *step = ww_format("(SEARCH|SCAN) %s\\b", table);
    const char *plan = query(WW_DEFAULT_DB, sql), *results = strstr(plan, "SEARCH result ");
    regmatch_t narrowed;
    regex_t pattern;

    assert_int_equal(regcomp(&pattern, step, REG_EXTENDED), 0);
    if (!results || regexec(&pattern, plan, 1, &narrowed, 0) || plan + narrowed.rm_so > results)
        fail_msg("%s:\n%s", sql, plan);
    regfree(&pattern);
    free(step);
    free(sql);
}

TEST(common_conditions_read_only_the_results_that_they_choose)
{
    static const char *const cases[][2] = {
        {"benchmark = 'scan'", "state"},
        {"benchmark LIKE 'sc%'", "state"},
        {"json_extract(axes, '$.T') = 'I8'", "state"},
        {"device = 'H100'", "device"},
        {"device LIKE '%H100%' AND benchmark = 'scan' AND main_position IS NOT NULL", "state"},
        {"policy = 'cub'", "series"},
        {"series_id = 7", "series"},
        {"run_id = 'night-1'", "run"},
        {"branch = 'topic'", "run"},
        {"pull_request = '7'", "run"},
        {"started_at >= '2026-03'", "run"},
        {"commit_sha = 'c1'", "git_commit"},
        {"commit_sha LIKE 'c1%'", "git_commit"},
        {"commit_time >= '2026-03'", "git_commit"},
        {"main_position BETWEEN 5 AND 9", "main_commit"},
    };

    store_runs(&(ww_runs){0});
    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_found_through("results", cases[i][0], cases[i][1]);
    assert_found_through("samples", "commit_sha = 'c1'", "git_commit");
    assert_found_through("samples", "series_id = 7", "series");
    assert_found_through("latest", "TRUE", "series");
    assert_found_through("regressions", "TRUE", "change");
    assert_contains(
        query(WW_DEFAULT_DB, "EXPLAIN QUERY PLAN SELECT * FROM results WHERE status <> 'ok'"),
        "result_not_ok");
}

TEST(every_view_and_column_is_explained)
{
    ww_err err;
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_CREATE, &err);
    json_t *views = ww_db_describe_views(db, &err), *view, *column;
    ww_buf names = {0};
    size_t v, c;

    assert_ok(!views, &err);
    json_array_foreach (views, v, view) {
        ww_buf_printf(&names, "%s%s", v ? "\n" : "", ww_json_member(view, "name"));
        assert_in_range(strlen(ww_json_member(view, "description")), 20, 300);
        json_array_foreach (json_object_get(view, "columns"), c, column)
            if (!ww_json_member(column, "description"))
                fail_msg("no comment explains %s", ww_json_member(column, "name"));
    }
    assert_string_equal(names.data,
                        query(WW_DEFAULT_DB, "SELECT name FROM sqlite_schema WHERE type = 'view'"));
    ww_buf_free(&names);
    json_decref(views);
    ww_db_close(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(common_conditions_read_only_the_results_that_they_choose),
        SANDBOXED(every_view_and_column_is_explained),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
