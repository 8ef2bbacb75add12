#include "server/store/scratch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/db/sql.h"
#include "tests/support/nights.h"
#include "tests/support/sandbox.h"

#define NO_LIMITS (&(ww_scratch_limits){0})

static int in_scratch(const char *path, const ww_scratch_limits *limits, ww_scratch_work *work,
                      void *context, ww_err *err)
{
    ww_db *db = ww_db_open(path, WW_DB_EXISTING, err);
    int rc = db ? ww_db_in_scratch(db, limits, work, context, err) : -1;

    ww_db_close(db);
    return rc;
}

static int add_day(ww_db *db, int day, ww_err *err)
{
    ww_runs runs = {0};

    add_made_run(&runs, RUN_OF((.day = day), {100}, {200, "sort"}));
    int rc = ww_db_add_runs(db, &runs, NULL, err);
    ww_runs_free(&runs);
    return rc;
}

static int add_and_count(ww_db *scratch, void *count, ww_err *err)
{
    return add_day(scratch, 900, err)
               ? -1
               : ww_sql_int(scratch, "SELECT count(*) FROM run", NULL, count, err);
}

TEST(what_it_writes_is_seen_by_it_alone_and_waits_for_no_writer)
{
    int64_t count;
    ww_err err;

    store_days(1, 3, (made_result){100});
    ww_db *writer = ww_db_open(WW_DEFAULT_DB, WW_DB_EXISTING, &err);
    assert_ok(add_day(writer, 4, &err), &err);
    assert_ok(ww_db_begin_write(writer, &err) || add_day(writer, 5, &err), &err);
    assert_ok(in_scratch(WW_DEFAULT_DB, NO_LIMITS, add_and_count, &count, &err), &err);
    assert_int_equal(count, 5);
    assert_ok(ww_db_end(writer, 0, &err), &err);
    ww_db_close(writer);
    assert_string_equal(query(WW_DEFAULT_DB,
                              "SELECT group_concat(commit_sha) FROM"
                              " (SELECT DISTINCT commit_sha FROM results ORDER BY 1)"),
                        "c1,c2,c3,c4,c5");
}

TEST(it_works_on_a_copy_that_is_not_in_wal_mode)
{
    int64_t count;
    ww_err err;

    store_days(1, 3, (made_result){100});
    RUN(0, "sqlite3", WW_DEFAULT_DB, "VACUUM INTO 'copy.db'");
    assert_ok(in_scratch("copy.db", NO_LIMITS, add_and_count, &count, &err), &err);
    assert_int_equal(count, 4);
    assert_string_equal(query("copy.db", "SELECT count(*) FROM run"), "3");
}

static int run_script(ww_db *scratch, void *sql, ww_err *err)
{
    return ww_sql_script(scratch, sql, err);
}

TEST(not_even_a_commit_reaches_the_file)
{
    ww_err err;

    store_days(1, 3, (made_result){100});
    assert_int_equal(in_scratch(WW_DEFAULT_DB, NO_LIMITS, run_script,
                                "DELETE FROM stored.sample_set; COMMIT", &err),
                     -1);
    assert_contains(err.message, "readonly");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM sample_set"), "3");
}

/* A program that shares a benchmark's name moves the stored results into another series. */
TEST(a_file_is_judged_as_after_an_import_even_if_it_moves_stored_results)
{
    for (int day = 0; day < 5; day++)
        STORE((day, .program = "a"), {100});
    STORE((5, .program = "a"), {150});
    write_run("b.json", RUN_OF((5, .program = "b"), {900}));
    char *unstored = ww_strdup(RUN(1, "warpwatch", "check", "--json", "b.json")->out.data);
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT pending FROM analysis"), "1");
    assert_contains(unstored, "a/scan");
    RUN(0, "warpwatch", "import", "b.json");
    assert_string_equal(RUN(1, "warpwatch", "check", "--json")->out.data, unstored);
    free(unstored);
}

static int add_kernels(ww_db *db, void *name, ww_err *err)
{
    ww_runs runs = {0};
    int64_t own;

    add_made_run(&runs, RUN_OF((.sha = name), {100}));
    runs.at->results.at->kernels = json_pack("[{ss}]", "name", name);
    bool failed =
        ww_db_add_runs(db, &runs, NULL, err) ||
        ww_sql_int(db, "SELECT min(json_extract(kernels, '$[0].name') IS commit_sha) FROM results",
                   NULL, &own, err);
    ww_runs_free(&runs);
    return failed ? -1 : own ? 0 : WW_FAIL(err, "a result has the kernels of another");
}

TEST(new_kernels_do_not_take_the_ids_of_stored_ones)
{
    ww_err err;
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_CREATE, &err);

    assert_ok(add_kernels(db, "a", &err) || add_kernels(db, "b", &err), &err);
    assert_ok(ww_db_in_scratch(db, NO_LIMITS, add_kernels, "c", &err), &err);
    ww_db_close(db);
}

#define ENDLESS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

TEST(endless_work_is_stopped_at_each_limit)
{
    ww_err err;

    store_days(1, 1, (made_result){100});
    assert_int_equal(in_scratch(WW_DEFAULT_DB, &(ww_scratch_limits){.cpu_seconds = 0.05},
                                run_script, ENDLESS "SELECT max(i) FROM n", &err),
                     -1);
    assert_string_equal(err.message, "it takes more than the limit of 0.05 s");
    assert_int_equal(in_scratch(WW_DEFAULT_DB, &(ww_scratch_limits){.megabytes = 4}, run_script,
                                "CREATE TABLE t (x); " ENDLESS
                                "INSERT INTO t SELECT zeroblob(1000) FROM n",
                                &err),
                     -1);
    assert_string_equal(err.message, "it takes more than the limit of 4 MiB");
}

static atomic_int commits;
static atomic_bool finished;

/* Each commit rewrites every page of the table, and checkpoints often restart the WAL. */
static void *keep_rewriting(void *db)
{
    ww_err err;

    while (!finished) {
        if (ww_sql_script(db, "UPDATE t SET generation = generation + 1", &err))
            abort();
        commits++;
    }
    return NULL;
}

static int read_while_rewritten(ww_db *scratch, void *commits_meanwhile, ww_err *err)
{
    int64_t first, others;

    if (ww_sql_int(scratch, "SELECT generation FROM t LIMIT 1", NULL, &first, err))
        return -1;
    for (int until = commits + *(int *)commits_meanwhile; commits < until;)
        sqlite3_sleep(1);
    if (ww_sql_int(scratch, "SELECT count(*) FROM t WHERE generation <> ?",
                   WW_ARGS(ww_arg_int(first)), &others, err))
        return -1;
    return others ? WW_FAIL(err, "%d rows are of another commit", (int)others)
                  : ww_sql_script(scratch, "UPDATE analysis SET pending = 1", err);
}

TEST(its_snapshot_holds_through_commits_and_checkpoints)
{
    ww_err err;
    ww_db *writer = ww_db_open(WW_DEFAULT_DB, WW_DB_CREATE, &err);
    pthread_t thread;
    int rc = 0;

    assert_ok(ww_sql_script(writer,
                            "PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 30;"
                            "CREATE TABLE t (generation, filler); " ENDLESS
                            "INSERT INTO t SELECT 1000, zeroblob(3000) FROM n LIMIT 20",
                            &err),
              &err);
    pthread_create(&thread, NULL, keep_rewriting, writer);
    for (int i = 0; i < 150 && !rc; i++)
        rc = in_scratch(WW_DEFAULT_DB, NO_LIMITS, read_while_rewritten,
                        &(int){i % 50 ? i % 4 : 300}, &err);
    finished = true;
    pthread_join(thread, NULL);
    ww_db_close(writer);
    assert_ok(rc, &err);
    assert_string_equal(query(WW_DEFAULT_DB, "PRAGMA integrity_check"), "ok");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT min(generation) > 1000 FROM t"), "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(what_it_writes_is_seen_by_it_alone_and_waits_for_no_writer),
        SANDBOXED(it_works_on_a_copy_that_is_not_in_wal_mode),
        SANDBOXED(not_even_a_commit_reaches_the_file),
        SANDBOXED(a_file_is_judged_as_after_an_import_even_if_it_moves_stored_results),
        SANDBOXED(new_kernels_do_not_take_the_ids_of_stored_ones),
        SANDBOXED(endless_work_is_stopped_at_each_limit),
        SANDBOXED(its_snapshot_holds_through_commits_and_checkpoints),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
