/* Joining a history to its new name. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/fixtures.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define RENAME(status, ...) ww_buf_text(&RUN(status, "warpwatch", "rename", __VA_ARGS__)->err)
#define NAMES "SELECT benchmark, count(*) FROM results GROUP BY 1"

/* The new name comes with a step of 36%. */
static void store_renamed(void)
{
    store_days(0, 5, (made_result){100, "rle"});
    store_days(6, 8, (made_result){136, "encode"});
}

TEST(a_rename_shows_the_step_that_came_with_it_and_can_be_undone)
{
    store_renamed();
    char *exported = ww_strdup(RUN(0, "warpwatch", "export")->out.data);
    assert_changes(ASK(0, "changes"), "commit", "");
    assert_contains(RENAME(0, "rle", "encode"), "moved 6 results");
    assert_changes(ASK(0, "changes"), "benchmark,previous_commit,commit", "encode|c5|c6");
    RENAME(0, "rle", "encode");
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    assert_contains(IMPORT(0, "all.json"), "it already had 9");
    RENAME(0, "--undo", "rle", "encode");
    assert_changes(ASK(0, "changes"), "commit", "");
    assert_string_equal(RUN(0, "warpwatch", "export")->out.data, exported);
    free(exported);
}

static const char *suggestion(void)
{
    return json_string_value(
        json_array_get(json_object_get(ASK(3, "check"), "rename_commands"), 0));
}

TEST(a_report_suggests_the_command_that_clears_it)
{
    store_days(0, 5, (made_result){100, "rle<I8>"});
    STORE((6), {100, "encode"});
    assert_contains(RUN(3, "warpwatch", "check")->out.data,
                    "\n    warpwatch rename 'rle<I8>' encode\n");
    RENAME(0, "rle<I8>", "encode");
    RUN(0, "warpwatch", "check");
    STORE((7), {100, "encode", .size = "1"});
    assert_string_equal(suggestion(), "warpwatch rename --add-axis Size=1 --benchmark encode");
    RENAME(0, "--add-axis", "Size=1", "--benchmark", "encode");
    RUN(0, "warpwatch", "check");
    STORE((8), {100, "other", .size = "2"});
    assert_null(suggestion());
}

TEST(later_runs_with_the_old_name_follow_whether_stored_or_not)
{
    store_days(0, 5, (made_result){100, "rle"});
    RENAME(0, "rle", "encode");
    write_run("pr.json",
              RUN_OF((6, .sha = "pr", .ancestors = "c5", .pull_request = "1"), {150, "rle"}));
    assert_changes(ASK(1, "check", "pr.json"), "benchmark", "encode");
    STORE((6), {100, "rle"});
    STORE((7), {100, "rle"}, {100, "encode"});
    assert_string_equal(ROWS(NAMES), "encode|8\nrle|1");
    RENAME(0, "encode", "pack");
    assert_string_equal(ROWS(NAMES), "pack|8\nrle|1");
    RENAME(0, "--undo", "rle", "encode");
    assert_string_equal(ROWS(NAMES), "pack|1\nrle|8");
}

TEST(changes_keep_their_ids_triage_and_floor_and_old_links_work)
{
    store_days(0, 5, (made_result){100, "rle", .size = "1"});
    store_days(6, 8, (made_result){150, "rle", .size = "1"});
    RUN(0, "warpwatch", "settings", "floor", "5%", "-b", "rle");
    char *before =
        ww_strdup(columns(ASK(0, "triage", "ignore", "--commit", "c6"), "changes", "id,state"));
    serve_writable();
    setenv("WARPWATCH_URL", server_url, 1);
    setenv("WARPWATCH_TOKEN", TOKEN, 1);
    RENAME(0, "rle", "encode");
    RENAME(0, "--device", "H100", "H100 SXM");
    RENAME(0, "--axis", "Size", "Items");
    assert_changes(ASK(0, "changes"), "id,state", before);
    assert_changes(ASK(0, "changes"), "benchmark,device,axes", "encode|H100 SXM|{\"Items\":\"1\"}");
    assert_string_equal(ROWS("SELECT fraction FROM floor WHERE pattern = 'encode'"), "0.05");
    assert_changes(
        get_json("/api/v1/changes?device=H100&benchmark=rle&axes=%7B%22Size%22:%221%22%7D"),
        "id,state", before);
    assert_string_equal(ROWS("SELECT name FROM device"), "H100 SXM");
    RENAME(0, "--undo", "--device", "H100", "H100 SXM");
    assert_changes(ASK(0, "changes"), "id,state", before);
    assert_string_equal(ROWS("SELECT name FROM device"), "H100");
    free(before);
}

TEST(a_device_under_two_names_becomes_one)
{
    for (int day = 0; day < 9; day++)
        STORE((day, .device = day < 6 ? "H100" : "H100 80GB"), {day < 6 ? 100 : 136});
    RENAME(0, "--device", "H100 80GB", "H100");
    STORE((9, .device = "H100 80GB"), {136});
    assert_changes(ASK(0, "changes"), "device,commit", "H100|c6");
    assert_string_equal(ROWS("SELECT DISTINCT device FROM results"), "H100");
}

TEST(an_added_axis_gets_its_default_only_in_the_benchmarks_that_have_it)
{
    for (int day = 0; day < 6; day++)
        STORE((day), {100}, {100, "sort"});
    STORE((6), {136, .size = "1"}, {900, .size = "9"}, {100, "sort"});
    RENAME(0, "--add-axis", "Size=1");
    assert_changes(ASK(0, "changes"), "benchmark,axes", "scan|{\"Size\":\"1\"}");
    assert_string_equal(ROWS("SELECT DISTINCT axes FROM results WHERE benchmark = 'sort'"), "{}");
    RENAME(0, "--undo", "--add-axis", "Size=1");
    assert_changes(ASK(0, "changes"), "benchmark,axes,kind", "scan|{}|missing");
    RENAME(0, "--add-axis", "Order=up", "--benchmark", "sort");
    assert_string_equal(ROWS("SELECT DISTINCT axes FROM results WHERE benchmark = 'sort'"),
                        "{\"Order\":\"up\"}");
    assert_contains(RENAME(2, "--add-axis", "Way=up", "--benchmark", "none"),
                    "nothing would change");
}

TEST(names_that_programs_share_are_renamed_within_a_program_or_with_it)
{
    for (int day = 0; day < 4; day++) {
        STORE((day, .program = day < 2 ? "if" : "filter"), {100, "base"});
        STORE((day, .program = "unique"), {200, day < 2 ? "base" : "keys"});
    }
    assert_contains(RENAME(2, "if/base", "filter/base"), "rename it with --program");
    RENAME(0, "--program", "if", "filter");
    assert_string_equal(ROWS(NAMES), "filter/base|4\nkeys|2\nunique/base|2");
    RENAME(0, "unique/base", "keys");
    assert_string_equal(ROWS(NAMES), "base|4\nkeys|4");
    assert_string_equal(ROWS("SELECT * FROM program_benchmark"),
                        "base|filter|base|0\nkeys|unique|keys|0");
    RENAME(0, "--undo", "unique/base", "keys");
    RENAME(0, "--undo", "--program", "if", "filter");
    assert_string_equal(ROWS(NAMES), "filter/base|2\nif/base|2\nkeys|2\nunique/base|2");
}

TEST(a_rename_that_makes_no_sense_is_refused)
{
    store_renamed();
    STORE((9), {100, "a"}, {100, "b"});
    assert_contains(RENAME(2, "rel", "encode"), "unknown benchmark 'rel'");
    assert_contains(RENAME(2, "a", "b"), "under the new name too");
    assert_contains(RENAME(2, "--undo", "a", "b"), "no such rename");
    assert_contains(RENAME(2, "--add-axis", "Size"), "AXIS=VALUE");
    RENAME(0, "rle", "encode");
    assert_contains(RENAME(2, "a", "rle"), "has itself been renamed");
    assert_string_equal(ROWS("SELECT old FROM rename"), "rle");
}

#define STATE                                                                                      \
    "SELECT (SELECT count(*) FROM rename), count(*), count(DISTINCT benchmark) FROM results"

/* The delays spread the kills over the command's whole run on most machines. */
static void kill_at_any_point(const char *const *command, const char *after)
{
    char *before = ww_strdup(ROWS(STATE));

    for (useconds_t delay = 2000; !strcmp(ROWS(STATE), before); delay += delay / 3) {
        ww_process process;
        ww_err ignored;

        start_program(command, &process);
        usleep(delay);
        kill(process.pid, SIGKILL);
        ww_process_finish(&process, &ignored);
        ww_process_free(&process);
    }
    assert_string_equal(ROWS(STATE), after);
    assert_string_equal(ROWS("PRAGMA integrity_check; PRAGMA foreign_key_check"), "ok");
    free(before);
}

TEST(a_kill_leaves_a_rename_or_a_deletion_whole_or_not_begun)
{
    store_days(0, 99, (made_result){100, "rle"});
    store_days(100, 199, (made_result){136, "encode"});
    kill_at_any_point(ARGV("warpwatch", "rename", "rle", "encode"), "1|200|1");
    assert_changes(ASK(0, "changes"), "commit", "c100");
    kill_at_any_point(ARGV("warpwatch", "runs", "delete", "--yes", "--from", "2026-04-11"),
                      "1|100|1");
    assert_changes(ASK(0, "changes"), "commit", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(a_rename_shows_the_step_that_came_with_it_and_can_be_undone),
        SERVING(a_report_suggests_the_command_that_clears_it),
        SERVING(later_runs_with_the_old_name_follow_whether_stored_or_not),
        SERVING(changes_keep_their_ids_triage_and_floor_and_old_links_work),
        SERVING(a_device_under_two_names_becomes_one),
        SERVING(an_added_axis_gets_its_default_only_in_the_benchmarks_that_have_it),
        SERVING(names_that_programs_share_are_renamed_within_a_program_or_with_it),
        SERVING(a_rename_that_makes_no_sense_is_refused),
        SERVING(a_kill_leaves_a_rename_or_a_deletion_whole_or_not_begun),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
