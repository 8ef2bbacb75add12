#include "core/base/file.h"
#include "core/base/random.h"
#include "core/db/db.h"
#include "tests/support/documents.h"
#include "tests/support/sandbox.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DB "test.db"
#define AT(sha, ancestors) DOCUMENT("'sha': '" sha "', 'ancestors': [" ancestors "]", A_RESULT)
#define HISTORY                                                                                    \
    "SELECT child.sha, parent.sha FROM git_commit AS child"                                        \
    " LEFT JOIN git_commit AS parent ON parent.id = child.parent_id ORDER BY 1"

static ww_err err;

/* Returns how many were new, or -1. Frees the runs. */
static int store_runs(ww_runs runs)
{
    ww_db *db = ww_db_open(DB, WW_DB_CREATE, &err);
    size_t added;

    assert_ok(!db, &err);
    int rc = ww_db_add_runs(db, &runs, &added, &err);
    ww_db_close(db);
    ww_runs_free(&runs);
    return rc ? -1 : (int)added;
}

static int store(const char *document)
{
    return store_runs(runs_from(document));
}

static int store_with_id(const char *document, const char *id)
{
    ww_runs runs = runs_from(document);

    runs.at[0].id = ww_strdup(id);
    return store_runs(runs);
}

TEST(the_views_show_statistics_and_samples_to_plain_sqlite)
{
    store(DOCUMENT("'sha': 'c1', 'branch': 'main', 'time': '2026-02-28T17:40:11Z'",
                   "{'benchmark': 'rle', 'axes': {'T': 'I8'}, 'policy_params': {'stages': 3},"
                   " 'bytes': 50, 'samples_ns': [10, 40.5, 24.5], 'round_sizes': [2, 1]},"
                   "{'benchmark': 'mean', 'bytes': 8, 'summary': {'mean_ns': 4}},"
                   "{'benchmark': 'bad', 'status': 'wrong', 'message': 'item 3'}"));
    assert_string_equal(query(DB, "SELECT commit_sha, commit_time, branch, device, axes, policy,"
                                  " policy_params FROM results WHERE benchmark = 'rle'"),
                        "c1|2026-02-28T17:40:11Z|main|H100|{\"T\":\"I8\"}|default|{\"stages\":3}");
    assert_string_equal(query(DB, "SELECT status, message, sample_count, median_ns, mean_ns,"
                                  " min_ns, round(stddev_ns, 2), round(bytes_per_second / 1e9, 2)"
                                  " FROM results ORDER BY benchmark"),
                        "wrong|item 3||||||\nok||||4.0|||2.0\nok||3|24.5|25.0|10.0|15.26|2.04");
    assert_string_equal(query(DB, "SELECT benchmark, round, sample, time_ns FROM samples"),
                        "rle|0|0|10.0\nrle|0|1|40.5\nrle|1|0|24.5");
    assert_string_equal(query(DB, "SELECT count(*) FROM analysis_queue"), "3");
    assert_string_equal(query(DB, "PRAGMA journal_mode"), "wal");
}

TEST(spelling_does_not_split_a_series_or_repeat_its_parameters)
{
    store(DOCUMENT("'sha': 'c1'", "{'benchmark': 'b', 'axes': {'N': 64, 'T': 'I8'},"
                                  " 'policy_params': {'x': 1, 'y': 2}, 'samples_ns': [1]}"));
    store(DOCUMENT("'sha': 'c2'", "{'benchmark': 'b', 'axes': {'T': 'I8', 'N': '64'},"
                                  " 'policy_params': {'y': 2.0, 'x': 1}, 'samples_ns': [1]}"));
    assert_string_equal(query(DB, "SELECT count(*), count(DISTINCT series_id),"
                                  " count(DISTINCT policy_params_id) FROM result"),
                        "2|1|1");
    store(DOCUMENT("'sha': 'c3'",
                   "{'benchmark': 'c', 'axes': {'T': 'I8', 'N': 1}, 'samples_ns': [1]}"));
    assert_string_equal(query(DB, "SELECT axis_order FROM state ORDER BY id"),
                        "[\"N\",\"T\"]\n[\"T\",\"N\"]");
}

TEST(a_run_is_stored_once_however_it_is_spelt)
{
    assert_int_equal(store(DOCUMENT("'sha': 'c1'", A_RESULT)), 1);
    assert_int_equal(store(DOCUMENT("'dirty': false, 'sha': 'c1'",
                                    "{'samples_ns': [100.0], 'round_sizes': [1],"
                                    " 'policy': 'default', 'benchmark': 'copy'}")),
                     0);
    assert_int_equal(store(DOCUMENT("'sha': 'c1'", "{'benchmark': 'copy', 'samples_ns': [101]}")),
                     1);
}

TEST(a_known_id_with_other_content_is_a_conflict)
{
    assert_int_equal(store_with_id(AT("c1", ""), "night-1"), 1);
    assert_int_equal(store_with_id(AT("c1", ""), "night-1"), 0);
    assert_int_equal(store_with_id(AT("c2", ""), "night-1"), -1);
    assert_int_equal(err.kind, WW_ERR_CONFLICT);
    assert_contains(err.message, "run 'night-1' is already stored with other content");
    assert_string_equal(query(DB, "SELECT run_id, commit_sha FROM results"), "night-1|c1");
}

TEST(one_bad_run_keeps_all_out)
{
    ww_runs runs = runs_from("[" AT("c1", "") "," AT("c2", "'c1'") "]");

    runs.at[1].results.at[0].samples_ns.at[0] = NAN;
    assert_int_equal(store_runs(runs), -1);
    assert_contains(err.message, "results[0].samples_ns[0]: a time must be");
    assert_string_equal(query(DB, "SELECT count(*) FROM run UNION ALL"
                                  " SELECT count(*) FROM git_commit"),
                        "0\n0");
}

TEST(a_read_that_follows_a_write_sees_no_later_one)
{
    ww_runs own = runs_from(AT("c1", "")), later = runs_from(AT("c2", ""));
    ww_db *db = ww_db_open(DB, WW_DB_CREATE, &err);
    ww_ids ids = {0};

    assert_ok(ww_db_begin_write(db, &err) ||
                  ww_db_end_and_begin_read(db, ww_db_add_runs(db, &own, NULL, &err), &err),
              &err);
    assert_int_equal(store(AT("c2", "")), 1);
    assert_ok(ww_db_find_runs(db, &own, &ids, &err) || ww_db_find_runs(db, &later, &ids, &err),
              &err);
    assert_true(ids.at[0] && !ids.at[1]);
    assert_ok(ww_db_end(db, 0, &err), &err);
    ww_db_close(db);
    ww_runs_free(&own);
    ww_runs_free(&later);
    free(ids.at);
}

TEST(pieces_of_ancestry_join_in_any_order_and_call_for_analysis)
{
    store(AT("c5", "'c4', 'c3'"));
    store(AT("c2", "'c1'"));
    query(DB, "UPDATE analysis SET pending = 0");
    store(DOCUMENT("'sha': 'c3', 'ancestors': ['c2']", ""));
    assert_string_equal(query(DB, HISTORY), "c1|\nc2|c1\nc3|c2\nc4|c3\nc5|c4");
    assert_string_equal(query(DB, "SELECT pending FROM analysis"), "1");
}

TEST(ancestors_that_contradict_the_history_are_a_conflict)
{
    store(AT("c3", "'c2', 'c1'"));
    assert_int_equal(store(AT("c3", "'c1'")), -1);
    assert_int_equal(err.kind, WW_ERR_CONFLICT);
    assert_contains(err.message, "the parent of 'c3' is stored as 'c2', not 'c1'");
    assert_int_equal(store(AT("c1", "'c3'")), -1);
    assert_contains(err.message, "'c1' would be its own ancestor");
    assert_int_equal(store(AT("c9", "'c8', 'c7', 'c8'")), -1);
    assert_string_equal(query(DB, HISTORY), "c1|\nc2|c1\nc3|c2");
}

TEST(a_pull_requests_base_is_not_taken_for_its_commits_parent)
{
    store(DOCUMENT("'sha': 'p1', 'pull_request': 7, 'ancestors': ['c2', 'c1']", A_RESULT));
    assert_int_equal(store(AT("p1", "'c1'")), 1);
    assert_string_equal(query(DB, HISTORY), "c1|\nc2|c1\np1|c1");
    assert_string_equal(query(DB, "SELECT sha FROM run JOIN git_commit"
                                  " ON git_commit.id = run.parent_id WHERE pull_request = '7'"),
                        "c2");
}

TEST(a_result_with_60_samples_takes_under_a_kilobyte)
{
    enum {
        NIGHTS = 20,
        SERIES = 100
    };
    ww_random random = {1};
    struct stat file;

    for (int night = 0; night < NIGHTS; night++) {
        ww_runs runs = runs_from(DOCUMENT("'sha': 'c1'", ""));

        for (int i = 0; i < SERIES; i++) {
            ww_result *result = WW_PUSH(&runs.at[0].results);

            *result = (ww_result){ww_format("benchmark %d", i), json_object(), ww_strdup("default"),
                                  .code_hash = ww_format("%032d", i), .bytes = 1 << 30};
            for (int sample = 0; sample < 60; sample++)
                *WW_PUSH(&result->samples_ns) = 1e6 + (double)ww_random_below(&random, 9999);
        }
        assert_int_equal(store_runs(runs), 1);
    }
    assert_int_equal(stat(DB, &file), 0);
    assert_in_range(file.st_size / (NIGHTS * SERIES), 400, 1000);
}

static void assert_refused_untouched(const char *message)
{
    ww_buf before = {0}, after = {0};

    assert_ok(ww_file_read(DB, SIZE_MAX, &before, &err), &err);
    assert_null(ww_db_open(DB, WW_DB_CREATE, &err));
    assert_contains(err.message, message);
    assert_ok(ww_file_read(DB, SIZE_MAX, &after, &err), &err);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
    ww_buf_free(&before);
    ww_buf_free(&after);
}

TEST(a_foreign_file_is_refused_untouched)
{
    query(DB, "CREATE TABLE customer (name)");
    assert_refused_untouched("'test.db' is not a warpwatch database: it belongs to another");
    write_file(DB, "{\"this is\": \"a result file given to --db\"}");
    assert_refused_untouched("'test.db' is not a warpwatch database");
    assert_string_equal(RUN(0, "ls")->out.data, DB "\n");
}

TEST(a_newer_schema_is_refused_untouched)
{
    store(AT("c1", ""));
    query(DB, "PRAGMA user_version = 999");
    assert_refused_untouched("has schema version 999");
}

TEST(a_path_that_is_no_database_is_named_and_not_created)
{
    assert_null(ww_db_open("typo.db", WW_DB_EXISTING, &err));
    assert_string_equal(err.message, "cannot open database 'typo.db': No such file or directory");
    assert_int_equal(access("typo.db", F_OK), -1);
    assert_null(ww_db_open(".", WW_DB_CREATE, &err));
    assert_string_equal(err.message, "cannot open database '.': it is a folder");
}

TEST(any_name_is_the_name_of_a_file)
{
    static const char *const names[] = {":memory:", "file:a?mode=ro", "new/β 50%41#1.db"};

    for (size_t i = 0; i < WW_COUNT(names); i++) {
        ww_db *db = ww_db_open(names[i], WW_DB_CREATE, &err);

        assert_ok(!db, &err);
        ww_db_close(db);
        assert_int_equal(access(names[i], F_OK), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_views_show_statistics_and_samples_to_plain_sqlite),
        SANDBOXED(spelling_does_not_split_a_series_or_repeat_its_parameters),
        SANDBOXED(a_run_is_stored_once_however_it_is_spelt),
        SANDBOXED(a_known_id_with_other_content_is_a_conflict),
        SANDBOXED(one_bad_run_keeps_all_out),
        SANDBOXED(a_read_that_follows_a_write_sees_no_later_one),
        SANDBOXED(pieces_of_ancestry_join_in_any_order_and_call_for_analysis),
        SANDBOXED(ancestors_that_contradict_the_history_are_a_conflict),
        SANDBOXED(a_pull_requests_base_is_not_taken_for_its_commits_parent),
        SANDBOXED(a_result_with_60_samples_takes_under_a_kilobyte),
        SANDBOXED(a_foreign_file_is_refused_untouched),
        SANDBOXED(a_newer_schema_is_refused_untouched),
        SANDBOXED(a_path_that_is_no_database_is_named_and_not_created),
        SANDBOXED(any_name_is_the_name_of_a_file),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
