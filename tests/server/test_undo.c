/* Undoing a bad upload, keeping another project out, and taking decisions along in an export. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/checkout.h"
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define REMOTE "--url", server_url, "--token", TOKEN

/* It lists the commits of a merged branch, and has a device and a benchmark of its own. */
static void store_bad_upload(void)
{
    store_days(0, 4, (made_result){100});
    STORE((6, .ancestors = "side,c4", .subject = "A wrong one", .device = "typo"), {100, "junk"});
    write_run("good.json", RUN_OF((6, .ancestors = "c5,c4", .subject = "Right"), {150}));
    write_run("next.json", RUN_OF((7, .ancestors = "c6,c5,c4"), {150}));
}

static void assert_history_is_right(void)
{
    assert_changes(ASK(0, "changes"), "commit,commit_subject,commit_count", "c6|Right|2");
    assert_string_equal(ROWS("SELECT series_bound FROM analysis"), "1");
    assert_each(json_object_get(get_json("/api/v1/devices"), "devices"), "name", "['H100']");
    assert_each(json_object_get(get_json("/api/v1/benchmarks"), "benchmarks"), "name", "['scan']");
}

TEST(an_excluded_run_counts_for_nothing_and_cannot_return_to_contradict)
{
    store_bad_upload();
    char *bad = ww_strdup(ROWS("SELECT uid FROM run WHERE id = 6"));
    assert_contains(IMPORT(2, "next.json"), bad);
    RUN(0, "warpwatch", "runs", "exclude", bad);
    IMPORT(0, "good.json", "next.json");
    serve();
    assert_history_is_right();
    assert_contains(RUN(2, "warpwatch", "runs", "restore", bad)->err.data, "cannot restore run");
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    assert_contains(IMPORT(0, "all.json"), "it already had 8");
    assert_contains(IMPORT(0, "--db", "copy.db", "all.json"), "stored 8 runs");
    assert_changes(ASK(0, "changes", "--db", "copy.db"), "commit,commit_count", "c6|2");
    free(bad);
}

TEST(a_restored_run_brings_its_ancestry_back)
{
    store_days(0, 4, (made_result){100});
    STORE((7, .ancestors = "c6,c5,c4"), {150});
    STORE((8), {150});
    RUN(0, "warpwatch", "runs", "exclude", "--commit", "c7");
    assert_changes(ASK(0, "changes"), "commit,commit_count", "c8|null");
    RUN(0, "warpwatch", "runs", "restore", "--commit", "c7");
    assert_changes(ASK(0, "changes"), "commit,commit_count", "c7|3");
}

TEST(delete_asks_first_and_leaves_no_trace)
{
    store_bad_upload();
    assert_contains(
        RUN(2, "sh", "-c", "echo n | \"$WW_BIN/warpwatch\" runs delete -d typo")->err.data,
        "Delete 1 run for good?");
    assert_contains(
        RUN(2, "sh", "-c", "\"$WW_BIN/warpwatch\" runs delete -d typo < /dev/null")->err.data,
        "--yes");
    assert_contains(RUN(2, "warpwatch", "runs", "delete", "--yes")->err.data, "say which runs");
    assert_string_equal(ROWS("SELECT count(*) FROM run"), "6");
    RUN(0, "sh", "-c", "echo y | \"$WW_BIN/warpwatch\" runs delete -d typo");
    IMPORT(0, "good.json", "next.json");
    serve();
    assert_history_is_right();
    assert_string_equal(ROWS("SELECT name FROM device UNION ALL SELECT benchmark FROM state"),
                        "H100\nscan");
}

TEST(a_run_that_takes_the_id_of_a_deleted_one_from_the_first_release_is_a_new_one)
{
    store_days(0, 2, (made_result){100});
    query(WW_DEFAULT_DB, "UPDATE analysis SET last_old_run = 3");
    RUN(0, "warpwatch", "runs", "delete", "--yes", "--commit", "c2");
    STORE((2), {100}, {100, "sort"});
    STORE((3), {100});
    assert_changes(ASK(1, "check"), "benchmark,kind", "sort|missing");
}

TEST(deleting_through_a_server_keeps_the_triage_of_a_change_that_other_runs_show)
{
    store_days(0, 5, (made_result){100});
    store_days(6, 9, (made_result){150});
    serve_writable();
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c6", "--note", "known");
    RUN(0, "warpwatch", "runs", "delete", "--yes", "--commit", "c6", REMOTE);
    RUN(0, "warpwatch", "runs", "delete", "--yes", "--commit", "c5", REMOTE);
    assert_changes(ASK(0, "changes"), "previous_commit,commit,note", "c4|c7|known");
    RUN(0, "warpwatch", "check");
    RUN(0, "warpwatch", "runs", "delete", "--yes", "--from", "2026-01-08", REMOTE);
    assert_changes(ASK(0, "changes"), "commit", "");
    assert_string_equal(ROWS("PRAGMA foreign_key_check"), "");
}

static void decide_everything(void)
{
    for (int day = 0; day < 12; day++)
        STORE((day), {day < 6 ? 100 : 150, day < 8 ? "old" : "new"},
              {day == 3 ? 900 : 100, "sort"});
    RUN(0, "warpwatch", "runs", "exclude", "--commit", "c3", "--note", "a shared GPU");
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c6", "--note", "why", "--link",
        "https://example.org/7");
    RUN(0, "warpwatch", "rename", "old", "new");
    RUN(0, "warpwatch", "settings", "floor", "2.1%", "-b", "s*");
    RUN(0, "warpwatch", "settings", "main-branch", "main");
    RUN(0, "warpwatch", "settings", "forge", "https://example.org/cub");
}

static void assert_same_answers(const char *copy)
{
    static const char *const commands[] = {"changes", "runs", "settings", "rename", "export"};

    for (size_t i = 0; i < WW_COUNT(commands); i++) {
        char *original = ww_strdup(RUN(0, "warpwatch", commands[i], "--json")->out.data);

        assert_string_equal(RUN(0, "warpwatch", commands[i], "--json", "--db", copy)->out.data,
                            original);
        free(original);
    }
}

TEST(export_and_import_keep_every_decision)
{
    decide_everything();
    assert_changes(ASK(0, "changes"), "benchmark,state,note", "new|acknowledged|why");
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    IMPORT(0, "--db", "copy.db", "all.json");
    assert_same_answers("copy.db");
    RUN(0, "warpwatch", "triage", "reopen", "--commit", "c6");
    RUN(0, "warpwatch", "settings", "forge", "https://example.org/moved");
    IMPORT(0, "all.json");
    assert_changes(ASK(0, "changes"), "state", "open");
    assert_contains(RUN(0, "warpwatch", "settings")->out.data, "moved");
    edit_file("all.json", "script.json", "https://example.org/7", "javascript:1");
    assert_contains(IMPORT(2, "script.json"), "decisions.triage[0]: the link");
}

TEST(they_keep_the_triage_of_a_series_that_went_missing)
{
    for (int day = 0; day < 6; day++)
        STORE((day), {100}, {100, day < 3 ? "old" : "new"});
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c3");
    assert_changes(ASK(0, "changes"), "kind,state", "missing|acknowledged");
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    IMPORT(0, "--db", "copy.db", "all.json");
    assert_same_answers("copy.db");
    RUN(0, "warpwatch", "runs", "delete", "--yes", "--to", "2026-01-03");
    assert_changes(ASK(0, "changes"), "kind", "");
}

TEST(so_does_a_push_file_by_file_in_any_order)
{
    decide_everything();
    RUN(0, "warpwatch", "export", "--dir", "all");
    setenv("WARPWATCH_TOKEN", TOKEN, 1);
    start_server(ARGV("warpwatch", "serve", "--listen", "0", "--db", "copy.db"));
    const char *push_backwards =
        "for f in $(ls -r all/*); do \"$WW_BIN/warpwatch\" push --url $0 $f &&"
        " \"$WW_BIN/warpwatch\" changes --url $0 || exit; done";
    RUN(0, "sh", "-c", push_backwards, server_url);
    assert_changes(ASK(0, "changes", "--db", "copy.db"), "benchmark,commit,state,note",
                   "new|c6|acknowledged|why");
    assert_contains(RUN(0, "warpwatch", "settings", "--url", server_url)->out.data, "2.1%");
}

static void copy_run_by_run(void)
{
    const char *import_and_analyse =
        "for f in all/*; do \"$WW_BIN/warpwatch\" import --db copy.db $f &&"
        " \"$WW_BIN/warpwatch\" changes --db copy.db || exit; done";

    RUN(0, "warpwatch", "export", "--dir", "all");
    RUN(0, "sh", "-c", import_and_analyse);
}

TEST(the_triage_of_a_drift_is_kept_although_the_analysis_finds_it_first)
{
    for (int day = 0; day < 16; day++)
        STORE((day), {day < 8 ? 100 : 93 + day});
    RUN(0, "warpwatch", "triage", "acknowledge", "--up-to", "c15");
    copy_run_by_run();
    assert_changes(ASK(0, "changes", "--db", "copy.db"), "gradual,state", "true|acknowledged");
}

TEST(so_is_that_of_a_change_which_first_showed_at_an_earlier_commit)
{
    for (int day = 0; day < 10; day++)
        STORE((day), {100 + day % 3 * 2});
    STORE((10), {110});
    assert_changes(ASK(0, "changes"), "commit", "c10");
    STORE((11), {180});
    store_days(12, 15, (made_result){150});
    RUN(0, "warpwatch", "triage", "acknowledge", "--up-to", "c15");
    assert_changes(ASK(0, "changes"), "commit,state", "c11|acknowledged");
    copy_run_by_run();
    assert_changes(ASK(0, "changes", "--db", "copy.db"), "commit,state", "c11|acknowledged");
}

TEST(a_change_that_grew_and_was_triaged_again_keeps_its_newer_triage)
{
    store_days(0, 9, (made_result){100});
    for (int hour = 0; hour < 3; hour++) {
        STORE((10, hour), {hour ? 150 : 110});
        RUN(0, "warpwatch", "triage", "acknowledge", "--up-to", "c10");
    }
    assert_string_equal(
        ROWS("SELECT count(*), count(DISTINCT run_id) FROM change JOIN triage ON change_id = id"),
        "2|1");
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    IMPORT(0, "--db", "copy.db", "all.json");
    assert_string_equal(query("copy.db", "SELECT count(*) FROM triage"), "2");
    assert_same_answers("copy.db");
}

#define IMPORT_HERE(status) IMPORT(status, "--db", "../all.db", "../nvbench/arrays.json")

static void start_repository(const char *name)
{
    assert_int_equal(chdir(sandbox_home()), 0);
    GIT("init", "--initial-branch=main", name);
    assert_int_equal(chdir(name), 0);
    git_commit(name);
    git_commit("second");
    git_commit("third");
}

TEST(another_repositorys_runs_are_refused_until_they_are_admitted)
{
    copy_fixtures();
    start_repository("cub");
    IMPORT_HERE(0);
    start_repository("thrust");
    const char *said = IMPORT_HERE(2);
    assert_contains(said, "belongs to another project");
    char *root =
        ww_strndup(strstr(said, "settings repository ") + strlen("settings repository "), 40);
    assert_contains(
        RUN(2, "warpwatch", "check", "--db", "../all.db", "../nvbench/arrays.json")->err.data,
        "another project");
    RUN(0, "warpwatch", "settings", "--db", "../all.db", "repository", root);
    IMPORT_HERE(0);
    free(root);
}

static void enter_shallow_clone_of(const char *name)
{
    assert_int_equal(chdir(sandbox_home()), 0);
    RUN(0, "rm", "-rf", "shallow");
    GIT("clone", "--no-local", "--depth", "1", name, "shallow");
    assert_int_equal(chdir("shallow"), 0);
}

TEST(shallow_clones_are_told_apart_by_their_origin)
{
    copy_fixtures();
    start_repository("thrust");
    start_repository("cub");
    enter_shallow_clone_of("cub");
    IMPORT_HERE(0);
    enter_shallow_clone_of("thrust");
    assert_contains(IMPORT_HERE(2), "its repository is 'thrust', not 'cub'");
    assert_int_equal(chdir("../cub"), 0);
    git_commit("unmeasured");
    git_commit("far from what is stored");
    enter_shallow_clone_of("cub");
    GIT("remote", "set-url", "origin", "https://user:secret@example.org/fork/CUB.git/");
    IMPORT_HERE(0);
    assert_string_equal(query("../all.db", "SELECT repository FROM run"), "cub\nCUB");
}

#define HASH "1111111111111111111111111111111111111111"

TEST(documents_that_name_no_repository_are_told_apart_by_their_content)
{
    store_days(0, 9, (made_result){100});
    RUN(0, "warpwatch", "changes");
    write_run("amid.json", RUN_OF((5, .sha = HASH, .ancestors = "x"), {268}));
    assert_contains(IMPORT(2, "amid.json"), "other commits at its date");
    write_run("other.json",
              RUN_OF((20, .sha = HASH, .ancestors = "x", .device = "CPU"), {1, "parse"}));
    assert_contains(IMPORT(2, "other.json"), "neither is its device or any of its benchmarks");
    ww_runs chain = {0};
    add_made_run(&chain, RUN_OF((20, .sha = HASH, .device = "CPU"), {1, "parse"}));
    add_made_run(&chain, RUN_OF((21, .ancestors = HASH, .device = "CPU"), {1, "parse"}));
    ww_err err;
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_EXISTING, &err);
    assert_int_equal(ww_db_add_runs(db, &chain, NULL, &err), -1);
    ww_db_close(db);
    ww_runs_free(&chain);
    write_run("shallow.json", RUN_OF((20, .sha = HASH, .ancestors = "x", .device = "A100"), {100}));
    IMPORT(0, "shallow.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(an_excluded_run_counts_for_nothing_and_cannot_return_to_contradict),
        SERVING(a_restored_run_brings_its_ancestry_back),
        SERVING(delete_asks_first_and_leaves_no_trace),
        SANDBOXED(a_run_that_takes_the_id_of_a_deleted_one_from_the_first_release_is_a_new_one),
        SERVING(deleting_through_a_server_keeps_the_triage_of_a_change_that_other_runs_show),
        SERVING(export_and_import_keep_every_decision),
        SERVING(they_keep_the_triage_of_a_series_that_went_missing),
        SERVING(so_does_a_push_file_by_file_in_any_order),
        SANDBOXED(the_triage_of_a_drift_is_kept_although_the_analysis_finds_it_first),
        SANDBOXED(so_is_that_of_a_change_which_first_showed_at_an_earlier_commit),
        SANDBOXED(a_change_that_grew_and_was_triaged_again_keeps_its_newer_triage),
        SERVING(another_repositorys_runs_are_refused_until_they_are_admitted),
        SERVING(shallow_clones_are_told_apart_by_their_origin),
        SERVING(documents_that_name_no_repository_are_told_apart_by_their_content),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
