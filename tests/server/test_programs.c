/* Benchmarks of one name in different programs never share a series. */
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"

#include <stdlib.h>
#include <unistd.h>

#define DB WW_DEFAULT_DB
#define SERIES "SELECT benchmark, count(*) FROM results GROUP BY series_id ORDER BY 1"
#define LEFT_OVER                                                                                  \
    "SELECT id FROM series WHERE id NOT IN (SELECT series_id FROM result) UNION ALL"               \
    " SELECT id FROM state WHERE id NOT IN (SELECT state_id FROM series)"

static void add_nights(ww_runs *runs, const char *program, int first, int last, double us)
{
    for (int day = first; day <= last; day++)
        add_made_run(runs, RUN_OF((day, .program = program), {us * (1 + 0.001 * (day % 3))}));
}

static void store_nights(const char *program, int first, int last, double us)
{
    ww_runs runs = {0};

    add_nights(&runs, program, first, last, us);
    store_runs(&runs);
}

TEST(a_series_continues_when_its_program_is_moved_or_renamed)
{
    store_nights("build/bench", 0, 3, 100);
    store_nights("C:\\ci\\bench", 3, 5, 100);
    store_nights("./bench2", 6, 9, 130);
    assert_string_equal(ROWS(SERIES), "scan|11");
    assert_changes(ASK(0, "changes"), "benchmark,commit", "scan|c6");
}

TEST(two_programs_at_one_commit_split_all_results_of_their_common_benchmark)
{
    STORE((0, .program = "bin/a"), {100}, {50, "sort"});
    STORE((1, .program = "bin/b"), {200});
    STORE((1), {100});
    assert_string_equal(ROWS(SERIES), "scan|3\nsort|1");
    STORE((2, .program = "bin/a"), {100}, {50, "sort"});
    STORE((2, .program = "bin/b", .device = "H200"), {200, .size = "8"});
    STORE((3, .program = "bin/c"), {300});
    assert_string_equal(ROWS(SERIES), "a/scan|2\nb/scan|1\nb/scan|1\nc/scan|1\nscan|1\nsort|2");
    assert_string_equal(ROWS(LEFT_OVER), "");
}

TEST(programs_that_alternate_along_main_are_split)
{
    for (int day = 0; day < 12; day++)
        store_nights(day % 2 ? "b" : "a", day, day, day % 2 ? 200 : 100);
    assert_string_equal(ROWS(SERIES), "a/scan|6\nb/scan|6");
    assert_changes(ASK(0, "changes"), "benchmark", "");
}

TEST(a_pull_request_may_rename_a_program_but_never_pools_two)
{
    store_nights("a", 0, 7, 100);
    STORE((6, .sha = "p1", .ancestors = "c5", .pull_request = "1", .program = "b"), {100});
    assert_string_equal(ROWS(SERIES), "scan|9");
    STORE((6, 1, .sha = "p1", .ancestors = "c5", .pull_request = "1", .program = "a"), {200});
    assert_string_equal(ROWS(SERIES), "b/scan|1\nscan|9");
}

TEST(a_program_that_a_branch_adds_renames_main_only_once_it_is_merged)
{
    store_nights("a", 0, 3, 100);
    STORE((4, .sha = "t1", .ancestors = "c3", .branch = "topic", .program = "b"), {200});
    STORE((4, 1, .sha = "t1", .ancestors = "c3", .branch = "topic", .program = "a"), {100});
    assert_string_equal(ROWS(SERIES), "b/scan|1\nscan|5");
    store_nights("a", 4, 4, 100);
    store_nights("b", 4, 4, 200);
    assert_string_equal(ROWS(SERIES), "a/scan|6\nb/scan|2");
    assert_string_equal(ROWS(LEFT_OVER), "");
}

TEST(dirty_runs_of_two_programs_of_the_main_trend_never_pool)
{
    store_nights("a", 0, 1, 100);
    store_nights("b", 2, 3, 200);
    STORE((3, 1, .dirty = true, .program = "a"), {100});
    STORE((3, 2, .dirty = true, .program = "b"), {200});
    assert_string_equal(ROWS(SERIES), "a/scan|3\nb/scan|3");
}

TEST(source_name_overrides_the_file_name)
{
    write_json("a.json", "{'format': 'warpwatch-run/1', 'started_at': '2026-01-01T00:00:00Z',"
                         " 'device': {'name': 'H100'}, 'commit': {'sha': 'c0'},"
                         " 'source': {'name': 'x/bench', 'program': 'x/bench'},"
                         " 'results': [{'benchmark': 'scan', 'samples_ns': [5]}]}");
    IMPORT(0, "a.json");
    STORE((0, .program = "y/bench"), {100});
    assert_string_equal(ROWS("SELECT benchmark, program FROM results ORDER BY 1"),
                        "bench/scan|bench\nx/bench/scan|x/bench");
}

TEST(a_split_keeps_the_ids_triage_and_floor_of_changes)
{
    store_nights("a", 0, 5, 100);
    store_nights("a", 6, 11, 130);
    store_nights("a", 12, 17, 134);
    RUN(0, "warpwatch", "settings", "floor", "5", "--benchmark", "scan");
    char *id = ww_strdup(columns(ASK(0, "changes"), "changes", "id"));
    RUN(0, "warpwatch", "triage", "acknowledge", id, "--note", "known");
    store_nights("b", 17, 17, 500);
    assert_changes(ASK(0, "changes"), "benchmark,commit,previous_commit,state,note",
                   "a/scan|c6|c5|acknowledged|known");
    assert_changes(ASK(0, "changes", "--benchmark", "a/*"), "id", id);
    free(id);
}

TEST(a_step_between_two_programs_is_withdrawn_by_their_split)
{
    store_nights("a", 0, 5, 100);
    store_nights("b", 6, 11, 200);
    assert_changes(ASK(0, "changes"), "benchmark", "scan");
    store_nights("a", 11, 11, 100);
    assert_changes(ASK(0, "changes"), "benchmark", "");
}

TEST(runs_that_are_only_checked_are_split_and_change_nothing)
{
    store_nights("a", 0, 7, 100);
    for (int hour = 0; hour < 2; hour++) {
        write_run(hour ? "a2.json" : "a1.json", RUN_OF((8, hour, .program = "a"), {130}));
        write_run(hour ? "b2.json" : "b1.json", RUN_OF((8, hour, .program = "b"), {70}));
    }
    assert_changes(ASK(1, "check", "a1.json", "b1.json", "a2.json", "b2.json"), "benchmark",
                   "a/scan");
    assert_string_equal(ROWS(SERIES), "scan|8");
}

TEST(dirty_runs_never_rename_the_main_trend_and_never_pool)
{
    store_nights("bench", 0, 3, 100);
    STORE((3, 1, .dirty = true, .program = "bench-copy"), {100});
    assert_string_equal(ROWS(SERIES), "scan|5");
    STORE((3, 2, .dirty = true, .program = "bench"), {100});
    assert_string_equal(ROWS(SERIES), "bench-copy/scan|1\nscan|5");
    assert_string_equal(ROWS(LEFT_OVER), "");
}

TEST(excluding_the_run_of_a_stray_copy_undoes_the_split)
{
    store_nights("bench", 0, 3, 100);
    STORE((3, 1, .card = "GPU-1", .program = "bench-copy"), {100});
    assert_string_equal(ROWS(SERIES), "bench-copy/scan|1\nbench/scan|4");
    RUN(0, "warpwatch", "runs", "exclude", "--card", "GPU-1");
    assert_string_equal(ROWS(SERIES), "scan|5");
    RUN(0, "warpwatch", "runs", "restore", "--card", "GPU-1");
    assert_string_equal(ROWS(SERIES), "bench-copy/scan|1\nbench/scan|4");
}

/* Everything that follows from the runs, after storing them one by one in the given order. */
static char *outcome_of(const made_run *runs, const size_t *order, size_t count)
{
    unlink(DB);
    for (size_t i = 0; i < count; i++) {
        const made_run *run = &runs[order[i]];
        const made_result results[] = {{*run->program}, {10, run->hour % 2 ? "sort" : "copy"}};

        store_run(run, results, WW_COUNT(results));
        if (i == count / 2 || i + 1 == count)
            ASK(0, "changes");
    }
    assert_string_equal(ROWS(LEFT_OVER), "");
    return ww_strdup(ROWS("SELECT run_id, benchmark FROM results ORDER BY 1, 2;"
                          "SELECT benchmark, commit_sha, change FROM changes ORDER BY 1, 2;"
                          "SELECT uid, jumps FROM main_run JOIN run ON id = run_id ORDER BY 1"));
}

TEST(the_order_of_the_runs_does_not_matter)
{
    static const char *const programs[] = {"a", "m", "z"};
    ww_random random = {7};
    made_run runs[8];
    size_t order[WW_COUNT(runs)];

    for (int trial = 0; trial < 8; trial++) {
        for (size_t i = 0; i < WW_COUNT(runs); i++) {
            runs[i] = (made_run){(int)ww_random_below(&random, 5), (int)i,
                                 .dirty = (int)ww_random_below(&random, 4) < trial % 4,
                                 .program = programs[ww_random_below(&random, 3)]};
            order[i] = i;
        }
        char *forwards = outcome_of(runs, order, WW_COUNT(runs));
        for (size_t i = 0; i < WW_COUNT(runs); i++)
            order[i] = WW_COUNT(runs) - 1 - i;
        char *backwards = outcome_of(runs, order, WW_COUNT(runs));
        assert_string_equal(forwards, backwards);
        free(forwards);
        free(backwards);
    }
}

TEST(exported_runs_keep_the_plain_name_and_are_recognised)
{
    store_nights("a", 0, 1, 100);
    store_nights("b", 1, 1, 200);
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    assert_contains(IMPORT(0, "all.json"), "stored 0 runs");
    IMPORT(0, "--db", "copy.db", "all.json");
    assert_string_equal(query("copy.db", SERIES), "a/scan|2\nb/scan|1");
    const json_t *chosen = ASK(0, "export", "--benchmark", "b/*");
    assert_int_equal(json_array_size(chosen), 1);
    assert_string_equal(columns(json_array_get(chosen, 0), "results", "benchmark"), "scan");
}

TEST(compare_pairs_two_programs_but_keeps_several_apart)
{
    write_run("old.json", RUN_OF((0, .program = "old/bench"), {100}));
    write_run("new.json", RUN_OF((0, .program = "new/bench2"), {100}));
    assert_string_equal(columns(ASK(0, "compare", "old.json", "new.json"), "series", "benchmark"),
                        "scan");
    store_nights("a", 0, 1, 100);
    store_nights("b", 0, 1, 200);
    write_file("old.json", RUN(0, "warpwatch", "export", "--commit", "c0")->out.data);
    write_file("new.json", RUN(0, "warpwatch", "export", "--commit", "c1")->out.data);
    assert_string_equal(columns(ASK(0, "compare", "old.json", "new.json"), "series", "benchmark"),
                        "a/scan\nb/scan");
}

TEST(the_migration_splits_programs_that_the_first_release_pooled)
{
    write_first_version(DB);
    ROWS("UPDATE run SET extra = json_object('source', json_object('program', 'C:\\bin/a'));"
         "CREATE TEMP TABLE twin AS SELECT * FROM run WHERE id = 1;"
         "UPDATE twin SET id = 99, uid = 'twin', extra = '{\"source\":{\"program\":\"x\\\\b\"}}';"
         "INSERT INTO run SELECT * FROM twin;"
         "CREATE TEMP TABLE copy AS SELECT * FROM result WHERE run_id = 1;"
         "UPDATE copy SET run_id = 99; INSERT INTO result SELECT * FROM copy");
    char *changes = ww_strdup(
        ROWS("SELECT id, iif(benchmark IN (SELECT benchmark FROM results WHERE run_id = 'twin'),"
             " 'a/', '') || benchmark, state, note FROM changes ORDER BY 1"));
    ASK(0, "changes");
    assert_string_equal(ROWS("SELECT DISTINCT program, benchmark FROM results ORDER BY 1, 2"),
                        "a|BM_fill\na|a/scan\na|rle\na|sort\nb|b/scan");
    assert_string_equal(ROWS("SELECT id, benchmark, state, note FROM changes ORDER BY 1"), changes);
    assert_string_equal(ROWS(LEFT_OVER), "");
    free(changes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_series_continues_when_its_program_is_moved_or_renamed),
        SANDBOXED(two_programs_at_one_commit_split_all_results_of_their_common_benchmark),
        SANDBOXED(programs_that_alternate_along_main_are_split),
        SANDBOXED(a_pull_request_may_rename_a_program_but_never_pools_two),
        SANDBOXED(a_program_that_a_branch_adds_renames_main_only_once_it_is_merged),
        SANDBOXED(dirty_runs_of_two_programs_of_the_main_trend_never_pool),
        SANDBOXED(source_name_overrides_the_file_name),
        SANDBOXED(a_split_keeps_the_ids_triage_and_floor_of_changes),
        SANDBOXED(a_step_between_two_programs_is_withdrawn_by_their_split),
        SANDBOXED(runs_that_are_only_checked_are_split_and_change_nothing),
        SANDBOXED(dirty_runs_never_rename_the_main_trend_and_never_pool),
        SANDBOXED(excluding_the_run_of_a_stray_copy_undoes_the_split),
        SANDBOXED(the_order_of_the_runs_does_not_matter),
        SANDBOXED(exported_runs_keep_the_plain_name_and_are_recognised),
        SANDBOXED(compare_pairs_two_programs_but_keeps_several_apart),
        SANDBOXED(the_migration_splits_programs_that_the_first_release_pooled),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
