/* A longer history must not make the dashboard's reads dearer. One small edit to a statement can
 * make SQLite scan every result, so this counts its steps, which load on the machine leaves alone.
 */
#include "core/base/alloc.h"
#include "core/db/sql.h"
#include "server/judge/analysis/analyse.h"
#include "server/store/browse/browse.h"
#include "tests/support/nights.h"
#include "tests/support/sandbox.h"

enum {
    SHORT_HISTORY = 40,
    LONG_HISTORY = 400,
    WINDOW = 30,
    SIZES = 4,
};

static const ww_state_key a_state = {"H100", "scan", "{\"Size\":\"1\"}"};
static const ww_page a_page = {10};

/* The default is outpaced throughout, and a step comes five days before the end. The last run is
 * a branch's, and the commit before it is main's newest. */
static ww_db *open_history(int days)
{
    static const char *const sizes[SIZES] = {"1", "2", "3", "4"};
    made_result results[2 * SIZES];
    ww_runs runs = {0};
    ww_err err;
    ww_db *db = ww_db_open_in_memory(&err);

    for (int day = 1; day <= days + 1; day++) {
        for (size_t i = 0; i < WW_COUNT(results); i++)
            results[i] = (made_result){(i % 2 ? 80 : 100) * (day < days - 5 ? 1 : 1.5),
                                       .policy = i % 2 ? "tuned" : NULL, .size = sizes[i / 2]};
        add_made_run(&runs, &(made_run){day, .branch = day > days ? "topic" : NULL}, results,
                     WW_COUNT(results));
    }
    assert_ok(ww_db_add_runs(db, &runs, NULL, &err) || ww_analyse(db, &err), &err);
    ww_runs_free(&runs);
    return db;
}

static json_t *read_project(ww_db *db, int64_t commit, ww_err *err)
{
    (void)commit;
    return ww_db_describe_project(db, err);
}

static json_t *read_devices(ww_db *db, int64_t commit, ww_err *err)
{
    (void)commit;
    return ww_db_list_devices(db, err);
}

static json_t *read_groups(ww_db *db, int64_t commit, ww_err *err)
{
    ww_group_query query = {.state = "open", .direction = "slower", .members = 3, .page = a_page};

    (void)commit;
    return ww_db_list_change_groups(db, &query, err);
}

static json_t *read_trend(ww_db *db, int64_t commit, ww_err *err)
{
    return ww_db_describe_trend(db, &(ww_trend_query){a_state, WINDOW, .around = commit}, err);
}

static json_t *read_policies(ww_db *db, int64_t commit, ww_err *err)
{
    (void)commit;
    return ww_db_describe_policies(db, &(ww_state_key){"H100", "scan", "{}"}, 0, a_page, err);
}

static json_t *read_commit(ww_db *db, int64_t commit, ww_err *err)
{
    return ww_db_describe_commit(db, commit, NULL, err);
}

static json_t *read_result(ww_db *db, int64_t commit, ww_err *err)
{
    ww_result_key key;

    assert_ok(ww_db_find_result(db, &a_state, "default", commit, NULL, &key, err), err);
    assert_true(key.run);
    return ww_db_describe_in_full(db, key, WINDOW, err);
}

typedef json_t *reader(ww_db *db, int64_t commit, ww_err *err);

/* Since the last call. */
static int steps_taken(const ww_db *db)
{
    int steps = 0;

    for (size_t i = 0; i < db->statements.count; i++)
        steps += sqlite3_stmt_status(db->statements.at[i], SQLITE_STMTSTATUS_VM_STEP, true);
    return steps;
}

static int steps_of(reader *read_from, ww_db *db)
{
    int64_t newest;
    ww_err err;

    assert_ok(
        ww_sql_int(db, "SELECT commit_id FROM main_commit ORDER BY position", NULL, &newest, &err),
        &err);
    steps_taken(db);
    json_t *answer = read_from(db, newest, &err);
    assert_ok(!answer, &err);
    json_decref(answer);
    return steps_taken(db);
}

TEST(ten_times_the_history_takes_at_most_twice_the_steps)
{
    static const struct {
        const char *name;
        reader *read_from;
    } reads[] = {
        {"project", read_project},   {"devices", read_devices}, {"groups", read_groups},
        {"trend", read_trend},       {"commit", read_commit},   {"result", read_result},
        {"policies", read_policies},
    };
    ww_db *small = open_history(SHORT_HISTORY), *large = open_history(LONG_HISTORY);

    for (size_t i = 0; i < WW_COUNT(reads); i++) {
        int few = steps_of(reads[i].read_from, small), many = steps_of(reads[i].read_from, large);

        if (many > 2 * few)
            fail_msg("%s takes %d steps, after %d", reads[i].name, many, few);
    }
    ww_db_close(small);
    ww_db_close(large);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_times_the_history_takes_at_most_twice_the_steps),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
