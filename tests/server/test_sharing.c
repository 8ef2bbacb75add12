/* One file under many programs, some of which are killed or run out of disk. */
#include "core/base/file.h"
#include "core/db/sql.h"
#include "core/run/document.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DB WW_DEFAULT_DB
#define SOUND "; PRAGMA integrity_check; PRAGMA foreign_key_check"
#define HARNESS(commit)                                                                            \
    ARGV("warpwatch-fixtures", "-d", "host", "-b", "by_hand", "--policy", "default", "--rounds",   \
         "1", "--target-samples", "2", "--min-samples", "1", "--timeout", "100", "--commit",       \
         commit)

static ww_err err;

static void finish(ww_process *process, int status)
{
    assert_ok(ww_process_finish(process, &err), &err);
    if (process->status != status)
        fail_msg("status %d: %s", process->status, ww_buf_text(&process->err));
    ww_process_free(process);
}

static ww_runs large_run(int day, int samples)
{
    ww_runs runs = {0};

    add_made_run(&runs, RUN_OF((day), {100}));
    for (int i = 0; i < samples; i++)
        *WW_PUSH(&runs.at[0].results.at[0].samples_ns) = 1e15;
    return runs;
}

TEST(harnesses_imports_and_a_server_create_and_share_one_file)
{
    enum {
        EACH = 4
    };
    static const char *const names[EACH] = {"a", "b", "c", "d"};
    ww_process writers[2 * EACH], others[3];

    for (int i = 0; i < EACH; i++)
        write_run(names[i], RUN_OF((i), {100}));
    for (int i = 0; i < EACH; i++) {
        start_program(HARNESS(names[i]), &writers[i]);
        start_program(ARGV("warpwatch", "import", names[i]), &writers[EACH + i]);
    }
    serve();
    start_program(ARGV("warpwatch", "backup", "copy.db"), &others[0]);
    start_program(ARGV("warpwatch", "query", "SELECT count(*) FROM samples"), &others[1]);
    start_program(ARGV("warpwatch", "prune", "--before", "2026-01-03"), &others[2]);
    for (size_t i = 0; i < WW_COUNT(writers); i++) {
        get_json("/api/v1/changes");
        finish(&writers[i], 0);
    }
    for (size_t i = 0; i < WW_COUNT(others); i++)
        finish(&others[i], 0);
    assert_string_equal(query(DB, "SELECT count(DISTINCT run_id) FROM results" SOUND), "8\nok");
    assert_string_equal(query("copy.db", "SELECT count(*) FROM run WHERE id NOT IN"
                                         " (SELECT run_id FROM result)" SOUND),
                        "0\nok");
}

TEST(a_file_that_its_creator_left_blank_is_completed)
{
    write_file(DB, "");
    assert_changes(ASK(0, "changes"), "id", "");
    query("half.db", "PRAGMA journal_mode = WAL");
    assert_changes(ASK(0, "changes", "--db", "half.db"), "id", "");
}

/* The import waits for its last file, a pipe, with more in its transaction than its cache holds. */
TEST(a_killed_import_leaves_nothing_and_keeps_no_one_waiting)
{
    ww_runs runs = large_run(1, 1200000);
    ww_buf text = {0};
    ww_process import;
    struct stat wal;

    STORE((0), {100});
    RUN(0, "warpwatch", "changes");
    ww_runs_print(&runs, &text);
    write_file("large.json", text.data);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    start_program(ARGV("warpwatch", "import", "large.json", "pipe"), &import);
    int pipe_end = open("pipe", O_WRONLY | O_CLOEXEC);
    while (stat(DB "-wal", &wal) || wal.st_size < 1000000)
        usleep(10000);
    assert_string_equal(
        RUN(0, "warpwatch", "query", "--csv", "SELECT commit_sha FROM results")->out.data,
        "commit_sha\nc0\n");
    kill(import.pid, SIGKILL);
    finish(&import, 128 + SIGKILL);
    close(pipe_end);
    assert_string_equal(query(DB, "SELECT sha FROM git_commit" SOUND), "c0\nok");
    STORE((2), {100});
    assert_string_equal(query(DB, "SELECT DISTINCT commit_sha FROM samples" SOUND), "c0\nc2\nok");
    ww_buf_free(&text);
    ww_runs_free(&runs);
}

TEST(an_import_killed_at_any_moment_is_whole_or_absent)
{
    ww_random random = {7};

    for (int round = 0; round < 20; round++) {
        char *db = ww_format("%d.db", round);
        ww_process import;

        write_run("a.json", RUN_OF((0), {100}, {200, "sort"}));
        write_run("b.json", RUN_OF((1), {100}, {200, "sort"}));
        start_program(ARGV("warpwatch", "import", "--db", db, "a.json", "b.json"), &import);
        usleep((useconds_t)ww_random_below(&random, 40000));
        kill(import.pid, SIGKILL);
        assert_ok(ww_process_finish(&import, &err), &err);
        const char *again = RUN(0, "warpwatch", "import", "--db", db, "a.json", "b.json")->err.data;
        if (!strstr(again, "stored 2 runs") || !import.status)
            assert_contains(again, "stored 0 runs");
        assert_string_equal(query(db, "SELECT count(*) FROM samples" SOUND), "44\nok");
        ww_process_free(&import);
        free(db);
    }
}

/* A limit on pages gives SQLite's error for a full disk. */
TEST(a_full_disk_fails_the_whole_transaction_and_not_the_next)
{
    ww_runs small = large_run(1, 0), large = large_run(2, 100000), after = large_run(3, 0);

    STORE((0), {100});
    ww_db *db = ww_db_open(DB, WW_DB_EXISTING, &err);
    assert_ok(ww_sql_script(db, "PRAGMA max_page_count = 1", &err) || ww_db_begin_write(db, &err) ||
                  ww_db_add_runs(db, &small, NULL, &err),
              &err);
    assert_int_equal(ww_db_add_runs(db, &large, NULL, &err), -1);
    assert_int_equal(err.kind, WW_ERR_STORAGE);
    assert_string_equal(err.message, "database 'warpwatch.db': database or disk is full");
    /* Even a caller that carried on would not store the end without the beginning. */
    int outcome = ww_db_end(db, ww_db_add_runs(db, &after, NULL, &err), &err);
    assert_string_equal(query(DB, "SELECT commit_sha FROM results" SOUND),
                        outcome ? "c0\nok" : "c0\nc1\nc3\nok");
    assert_ok(ww_sql_script(db, "PRAGMA max_page_count = 100000", &err) ||
                  ww_db_add_runs(db, &large, NULL, &err),
              &err);
    ww_db_close(db);
    ww_runs_free(&small);
    ww_runs_free(&large);
    ww_runs_free(&after);
}

TEST(every_command_refuses_a_foreign_or_newer_file_and_leaves_it_alone)
{
    static const char *const files[][2] = {{"newer", "upgrade warpwatch"},
                                           {"foreign", "another program"},
                                           {"text", "not a warpwatch database"},
                                           {"byte", "not a warpwatch database"}};
    static const char *const commands[][3] = {
        {"import", "run.json"},         {"query", "SELECT 1"}, {"backup", "copy"},
        {"prune", "--older-than", "0"}, {"changes"},           {"settings", "floor", "2"}};

    STORE((0), {100});
    query(DB, "PRAGMA user_version = 999; VACUUM INTO 'newer'");
    query("foreign", "CREATE TABLE customer (name)");
    write_file("text", "notes\n");
    write_file("byte", "\n");
    write_run("run.json", RUN_OF((1), {100}));
    char *before = ww_strdup(RUN(0, "sh", "-c", "cksum *")->out.data);
    for (size_t f = 0; f < WW_COUNT(files); f++)
        for (size_t c = 0; c < WW_COUNT(commands); c++)
            assert_contains(RUN(2, "warpwatch", commands[c][0], "--db", files[f][0], commands[c][1],
                                commands[c][2])
                                ->err.data,
                            files[f][1]);
    assert_string_equal(RUN(0, "sh", "-c", "cksum *")->out.data, before);
    free(before);
}

TEST(a_refused_import_leaves_no_new_database)
{
    write_run("a.json", RUN_OF((0), {100}));
    write_file("b.json", "{");
    RUN(2, "sh", "-c", "\"$WW_BIN/warpwatch\" import a.json - <b.json");
    write_json("b.json", DOCUMENT("'sha': 'x', 'ancestors': ['y']", A_RESULT));
    write_json("c.json", DOCUMENT("'sha': 'x', 'ancestors': ['z']", A_RESULT));
    RUN(2, "warpwatch", "import", "b.json", "c.json");
    assert_string_equal(RUN(0, "ls")->out.data, "a.json\nb.json\nc.json\n");
}

/* The import waits for its last file, a pipe, while another program opens the database. */
TEST(a_refused_import_keeps_a_new_database_that_another_program_has_opened)
{
    ww_runs runs = large_run(1, 0);
    ww_process import;

    write_run("a.json", RUN_OF((0), {100}));
    assert_int_equal(mkfifo("pipe", 0600), 0);
    start_program(ARGV("warpwatch", "import", "a.json", "pipe"), &import);
    int pipe_end = open("pipe", O_WRONLY | O_CLOEXEC);
    ww_db *other = ww_db_open(DB, WW_DB_EXISTING, &err);
    assert_ok(!other, &err);
    close(pipe_end);
    finish(&import, 2);
    assert_ok(ww_db_add_runs(other, &runs, NULL, &err), &err);
    ww_db_close(other);
    assert_string_equal(query(DB, "SELECT commit_sha FROM results" SOUND), "c1\nok");
    ww_runs_free(&runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(harnesses_imports_and_a_server_create_and_share_one_file),
        SANDBOXED(a_file_that_its_creator_left_blank_is_completed),
        SANDBOXED(a_killed_import_leaves_nothing_and_keeps_no_one_waiting),
        SANDBOXED(an_import_killed_at_any_moment_is_whole_or_absent),
        SANDBOXED(a_full_disk_fails_the_whole_transaction_and_not_the_next),
        SANDBOXED(every_command_refuses_a_foreign_or_newer_file_and_leaves_it_alone),
        SANDBOXED(a_refused_import_leaves_no_new_database),
        SANDBOXED(a_refused_import_keeps_a_new_database_that_another_program_has_opened),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
