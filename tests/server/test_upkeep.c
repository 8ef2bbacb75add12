/* backup and prune */
#include "core/base/timestamp.h"
#include "tests/support/reports.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DB WW_DEFAULT_DB
#define EVERY_RESULT "SELECT * FROM results ORDER BY started_at, benchmark"
#define EVERY_FIGURE "SELECT level, spread, round_error FROM result ORDER BY run_id, position"
#define EVERY_CHANGE "SELECT * FROM changes ORDER BY id"

static ww_err err;

static off_t size_of(const char *path)
{
    struct stat info;

    assert_int_equal(stat(path, &info), 0);
    return info.st_size;
}

static void assert_same_rows(const char *path, const char *other, const char *sql)
{
    char *rows = ww_strdup(query(path, sql));

    assert_string_not_equal(rows, "");
    assert_string_equal(query(other, sql), rows);
    free(rows);
}

/* Twenty days from 2026-01-01, of three rounds each, with a step on the eighth. */
static void store_history(int samples_a_round)
{
    ww_random random = {1};
    ww_runs runs = {0};

    for (int day = 0; day < 20; day++) {
        add_made_run(&runs, RUN_OF((day), {.status = WW_STATUS_SKIPPED, .benchmark = "big"},
                                   {1, .detail = WITH_MEAN_ONLY}));
        ww_result *timed = &runs.at[day].results.at[1];

        for (int round = 0; round < 3; round++)
            *WW_PUSH(&timed->round_sizes) = (size_t)samples_a_round;
        for (int i = 0; i < 3 * samples_a_round; i++)
            *WW_PUSH(&timed->samples_ns) = (day < 7 ? 1e5 : 1.2e5) + 300 * normal_noise(&random);
    }
    store_runs(&runs);
    assert_changes(ASK(0, "changes"), "commit", "c7");
}

TEST(a_backup_holds_what_is_committed_while_a_writer_is_at_work)
{
    ww_runs first = runs_from(DOCUMENT("'sha': 'c1'", A_RESULT));
    ww_runs second = runs_from(DOCUMENT("'sha': 'c2'", A_RESULT));
    ww_db *db = ww_db_open(DB, WW_DB_CREATE, &err);

    assert_ok(ww_db_add_runs(db, &first, NULL, &err) || ww_db_begin_write(db, &err) ||
                  ww_db_add_runs(db, &second, NULL, &err),
              &err);
    assert_true(size_of(DB "-wal") > size_of(DB)); /* so copying the file would not do */
    RUN(0, "warpwatch", "backup", "new/file:50%?.db");
    assert_ok(ww_db_end(db, 0, &err), &err);
    ww_db_close(db);
    assert_string_equal(RUN(0, "ls", "new")->out.data, "file:50%?.db\n");
    assert_string_equal(
        query("new/file:50%?.db", "SELECT commit_sha FROM samples; PRAGMA integrity_check"),
        "c1\nok");
    ww_runs_free(&first);
    ww_runs_free(&second);
}

TEST(a_backup_is_a_database_as_private_as_its_source)
{
    struct stat copy;

    store_history(5);
    chmod(DB, 0640);
    RUN(0, "warpwatch", "backup", "file:copy");
    assert_int_equal(stat("file:copy", &copy), 0);
    assert_int_equal(copy.st_mode & 0777, 0640);
    RUN(0, "mv", "file:copy", "copy.db");
    assert_same_rows(DB, "copy.db",
                     EVERY_RESULT ";" EVERY_CHANGE
                                  "; SELECT * FROM sqlite_stat1; PRAGMA auto_vacuum");
    RUN(0, "warpwatch", "runs", "exclude", "--db", "copy.db", "--commit", "c3");
    assert_string_equal(query("copy.db", "PRAGMA journal_mode"), "wal");
}

TEST(a_backup_destroys_nothing)
{
    static const char *const cases[][2] = {{DB, "the database itself"},
                                           {"link", "the database itself"},
                                           {DB "-lock", "the database itself"},
                                           {".", "it is a folder"},
                                           {"open.db", "'open.db-wal' exists"}};

    STORE((0), {100});
    assert_int_equal(symlink(DB, "link"), 0);
    write_file("open.db-wal", "");
    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_contains(RUN(2, "warpwatch", "backup", "--force", cases[i][0])->err.data,
                        cases[i][1]);
    write_file("old", "precious");
    assert_contains(RUN(2, "warpwatch", "backup", "old")->err.data, "it exists; --force");
    assert_contains(
        RUN(2, "sh", "-c", "ulimit -f 100; \"$WW_BIN/warpwatch\" backup --force old")->err.data,
        "File too large; the copy needs up to");
    assert_string_equal(RUN(0, "sh", "-c", "cat old*")->out.data, "precious");
    RUN(0, "warpwatch", "backup", "--force", "old");
    assert_same_rows(DB, "old", EVERY_RESULT);
    assert_contains(RUN(2, "warpwatch", "backup", "--db", "typo.db", "x")->err.data,
                    "No such file");
}

TEST(pruning_drops_old_samples_alone_and_shrinks_the_file)
{
    store_history(4000); /* several transactions' worth */
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c7", "--note", "known");
    RUN(0, "cp", DB, "whole.db");
    assert_contains(RUN(0, "warpwatch", "prune", "--before", "2026-01-16", "--dry-run")->err.data,
                    "would drop the samples of 15 results in 15 runs");
    RUN(0, "cmp", DB, "whole.db");
    assert_contains(RUN(0, "warpwatch", "prune", "--before", "2026-01-16")->err.data,
                    "dropped the samples of 15 results in 15 runs from before 2026-01-16: 3.");
    assert_string_equal(
        query(DB, "SELECT min(commit_sha), count(*) FROM samples; PRAGMA integrity_check"),
        "c15|60000\nok");
    assert_true(size_of(DB) < size_of("whole.db") / 3);
    assert_same_rows(DB, "whole.db", EVERY_RESULT ";" EVERY_CHANGE);
    assert_contains(RUN(0, "warpwatch", "prune", "--before", "2026-01-16")->err.data,
                    "no run from");
}

TEST(a_pruned_history_is_analysed_and_compared_as_before)
{
    store_history(20);
    RUN(0, "cp", DB, "whole.db");
    char *compared = ww_strdup(RUN(1, "warpwatch", "compare", "--json", "c2", "c9")->out.data);
    RUN(0, "warpwatch", "prune", "--before", "2027-01-01");
    RUN(0, "warpwatch", "settings", "floor", "50");
    assert_changes(ASK(0, "changes"), "commit", "");
    RUN(0, "warpwatch", "settings", "floor", "--unset");
    assert_same_rows(DB, "whole.db", EVERY_CHANGE);
    assert_string_equal(RUN(1, "warpwatch", "compare", "--json", "c2", "c9")->out.data, compared);
    free(compared);
}

TEST(a_pruned_run_is_the_same_run_with_the_same_figures_wherever_it_goes)
{
    store_history(20);
    RUN(0, "cp", DB, "whole.db");
    write_file("whole.json", RUN(0, "warpwatch", "export")->out.data);
    RUN(0, "warpwatch", "prune", "--before", "2026-01-11");
    write_file("pruned.json", RUN(0, "warpwatch", "export")->out.data);
    RUN(0, "warpwatch", "import", "--db", "new.db", "pruned.json");
    RUN(0, "warpwatch", "changes", "--db", "new.db");
    assert_same_rows("new.db", "whole.db", EVERY_RESULT ";" EVERY_FIGURE ";" EVERY_CHANGE);
    for (const char *const *db = ARGV(DB, "whole.db", "new.db"); *db; db++)
        assert_contains(
            RUN(0, "warpwatch", "import", "--db", *db, "whole.json", "pruned.json")->err.data,
            "stored 0 runs");
}

TEST(other_times_under_a_pruned_runs_id_are_still_a_conflict)
{
#define WITH_ID(times)                                                                             \
    "{'format': 'warpwatch-run/1', 'id': 'r', 'started_at': '2026-03-01T02:00:00Z', 'commit':"     \
    " {'sha': 'c'}, 'device': {'name': 'H100'}, 'results': [{'benchmark': 'b', " times "}]}"
    write_json("stored.json", WITH_ID("'samples_ns': [1, 2, 6]"));
    write_json("shuffled.json", WITH_ID("'samples_ns': [6, 2, 1]"));
    write_json("other.json", WITH_ID("'samples_ns': [1, 2, 7]"));
    write_json("renamed.json", WITH_ID("'samples_ns': [1, 2, 6], 'policy': 'p'"));
    RUN(0, "warpwatch", "import", "stored.json");
    assert_contains(RUN(2, "warpwatch", "import", "shuffled.json")->err.data, "other content");
    RUN(0, "warpwatch", "prune", "--before", "2027-01-01");
    assert_contains(RUN(2, "warpwatch", "import", "other.json")->err.data, "other content");
    assert_contains(RUN(2, "warpwatch", "import", "renamed.json")->err.data, "other content");
}

TEST(the_age_must_be_given_and_counts_from_now)
{
    ww_runs runs = {0};

    for (int day = 0; day < 2; day++) {
        add_made_run(&runs, RUN_OF((day), {100}));
        free(runs.at[day].started_at);
        runs.at[day].started_at = ww_timestamp_format(time(NULL) - (time_t)(31 - 2 * day) * 86400);
    }
    store_runs(&runs);
    assert_contains(RUN(2, "warpwatch", "prune")->err.data, "give either");
    assert_contains(RUN(2, "warpwatch", "prune", "--older-than", "3m")->err.data, "number of days");
    assert_contains(RUN(2, "warpwatch", "prune", "--before", "March")->err.data, "neither a day");
    RUN(0, "warpwatch", "prune", "--older-than", "30d");
    assert_string_equal(query(DB, "SELECT DISTINCT commit_sha FROM samples"), "c1");
}

static bool is_copying(void)
{
    glob_t found = {0};
    bool exists = !glob("copies/monday*/copy", 0, NULL, &found);

    globfree(&found);
    return exists;
}

/* Stops a backup once it has begun to write. It tries again if the backup is done before that. */
static void stop_backup_midway(ww_process *backup)
{
    for (;;) {
        siginfo_t info;

        start_program(ARGV("warpwatch", "backup", "copies/monday"), backup);
        while (!is_copying() && access("copies/monday", F_OK))
            usleep(100);
        kill(backup->pid, SIGSTOP);
        waitid(P_PID, (id_t)backup->pid, &info, WSTOPPED | WEXITED | WNOWAIT);
        if (is_copying())
            return;
        kill(backup->pid, SIGCONT);
        assert_ok(ww_process_finish(backup, &err), &err);
        ww_process_free(backup);
        unlink("copies/monday");
    }
}

TEST(the_next_backup_removes_the_files_of_a_killed_one_but_not_of_a_running_one)
{
    ww_process first;

    store_history(4000);
    stop_backup_midway(&first);
    RUN(0, "warpwatch", "backup", "copies/tuesday");
    assert_true(is_copying());
    kill(first.pid, SIGKILL);
    assert_ok(ww_process_finish(&first, &err), &err);
    ww_process_free(&first);
    RUN(0, "warpwatch", "backup", "copies/wednesday");
    assert_string_equal(RUN(0, "ls", "-A", "copies")->out.data, "tuesday\nwednesday\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_backup_holds_what_is_committed_while_a_writer_is_at_work),
        SANDBOXED(a_backup_is_a_database_as_private_as_its_source),
        SANDBOXED(a_backup_destroys_nothing),
        SANDBOXED(pruning_drops_old_samples_alone_and_shrinks_the_file),
        SANDBOXED(a_pruned_history_is_analysed_and_compared_as_before),
        SANDBOXED(a_pruned_run_is_the_same_run_with_the_same_figures_wherever_it_goes),
        SANDBOXED(other_times_under_a_pruned_runs_id_are_still_a_conflict),
        SANDBOXED(the_age_must_be_given_and_counts_from_now),
        SANDBOXED(the_next_backup_removes_the_files_of_a_killed_one_but_not_of_a_running_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
