/* `check` on the shards of a commit. */
#include <stdlib.h>

#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define CHECK(status, ...) ww_buf_text(&RUN(status, "warpwatch", "check", __VA_ARGS__)->err)
#define STORED "--db", WW_DEFAULT_DB

TEST(shards_are_judged_as_one_and_all_that_are_missing_are_named)
{
    STORE((0), {100}, {100, "sort"});
    STORE((1, .shard = 1, .shards = 7), {100});
    STORE((1, .shard = 5, .shards = 7), {100});
    STORE((1, .shard = 0, .shards = 2, .device = "H200"), {100});
    const char *message = CHECK(2, STORED);

    assert_contains(message, "shards 0/7, 2/7 to 4/7, 6/7 of commit 'c1' are missing on 'H100'");
    assert_contains(message, "shard 1/2 of commit 'c1' is missing on 'H200'");
    STORE((2, .shard = 1, .shards = 2), {100});
    STORE((2, .shard = 0, .shards = 2), {150, "sort"});
    assert_changes(ASK(1, "check"), "benchmark", "sort");
}

TEST(nothing_else_stands_in_for_a_shard)
{
    const made_run others[] = {
        {0}, /* a rerun */
        {.shard = 1, .shards = 2, .suite = "a", .unfinished = true},
        {.shard = 1, .shards = 3, .suite = "a"},
        {.shard = 1, .shards = 2, .suite = "b"},
        {.shard = 1, .shards = 2},
        {.shard = 1, .shards = 2, .suite = "a", .device = "H200"},
    };

    STORE((0), {100}, {100, "sort"});
    STORE((1, .shard = 0, .shards = 2, .suite = "a"), {100});
    for (size_t i = 0; i < WW_COUNT(others); i++) {
        made_run other = others[i];

        other.day = 1;
        store_run(&other, &(made_result){100, "sort"}, 1);
        assert_contains(CHECK(2, STORED),
                        "shard 1/2 of commit 'c1' is missing on 'H100' in suite 'a'");
    }
    assert_contains(CHECK(2, STORED), "(1 run ended early)");
}

TEST(a_shard_that_ended_early_or_is_excluded_has_to_be_measured_again)
{
    STORE((0), {100});
    STORE((1, .shards = 1, .unfinished = true), {100});
    CHECK(2, STORED);
    STORE((1, .hour = 1, .shards = 1, .card = "sick"), {100});
    STORE((1, .hour = 2), {100});
    CHECK(0, STORED);
    RUN(0, "warpwatch", "runs", "exclude", "--card", "sick");
    assert_contains(CHECK(2, STORED), "shard 0/1 of commit 'c1' is missing");
}

TEST(a_suite_that_was_cut_anew_needs_only_one_whole_split)
{
    STORE((0), {100}, {100, "sort"});
    STORE((1, .shard = 0, .shards = 4, .suite = "a"), {100});
    STORE((1, .shard = 0, .shards = 2, .suite = "a"), {100});
    CHECK(2, STORED);
    STORE((1, .shard = 1, .shards = 2, .suite = "a"), {100, "sort"});
    CHECK(0, STORED);
}

TEST(files_need_their_own_suites_whole_here_and_on_a_server)
{
    STORE((0), {100}, {100, "sort"});
    STORE((1, .shard = 0, .shards = 2, .suite = "another job's"), {100, "reduce"});
    write_run("0.json", RUN_OF((1, .shard = 0, .shards = 2, .suite = "a"), {100}));
    write_run("1.json", RUN_OF((1, .shard = 1, .shards = 2, .suite = "a"), {100, "sort"}));
    write_run("rerun.json", RUN_OF((1, .hour = 1), {100, "sort"}));
    serve();
    const char *const sources[][2] = {{STORED}, {"--url", server_url}};

    for (size_t i = 0; i < WW_COUNT(sources); i++) {
        const char *flag = sources[i][0], *source = sources[i][1];

        CHECK(0, flag, source, "0.json", "1.json");
        assert_contains(CHECK(2, flag, source, "0.json"), "shard 1/2 of commit 'c1' is missing");
        assert_contains(CHECK(2, flag, source, "rerun.json"), "another job's");
        assert_contains(CHECK(2, flag, source, "--commit", "c1"), "another job's");
    }
    RUN(0, "warpwatch", "import", "1.json");
    CHECK(0, STORED, "0.json");
}

TEST(a_label_given_on_import_makes_another_suite_and_export_keeps_it)
{
    write_run("0.json", RUN_OF((1, .shard = 0, .shards = 2), {100}));
    write_run("1.json", RUN_OF((1, .shard = 1, .shards = 2, .unfinished = true), {100, "sort"}));
    RUN(0, "warpwatch", "import", "--label", "Cuda=12", "0.json");
    RUN(0, "warpwatch", "import", "--label", "Cuda=13", "1.json");
    char *message = ww_strdup(CHECK(2, STORED));

    assert_contains(message,
                    "1/2 of commit 'c1' is missing on 'H100' in suite '{\"Cuda\":\"12\"}'");
    write_file("all.json", RUN(0, "warpwatch", "export")->out.data);
    RUN(0, "warpwatch", "import", "--db", "copy.db", "all.json");
    assert_string_equal(CHECK(2, "--db", "copy.db"), message);
    free(message);
}

TEST(no_file_that_is_given_is_passed_over)
{
    STORE((0), {100}, {100, "sort"});
    write_run("clean.json", RUN_OF((1), {100}));
    write_run("dirty.json", RUN_OF((1, .dirty = true), {150, "sort"}));
    write_run("pr.json", RUN_OF((1, .pull_request = "7"), {150, "sort"}));
    assert_contains(CHECK(2, "clean.json", "dirty.json"), "uncommitted changes");
    assert_contains(CHECK(2, "clean.json", "pr.json"), "their pull request");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(shards_are_judged_as_one_and_all_that_are_missing_are_named),
        SANDBOXED(nothing_else_stands_in_for_a_shard),
        SANDBOXED(a_shard_that_ended_early_or_is_excluded_has_to_be_measured_again),
        SANDBOXED(a_suite_that_was_cut_anew_needs_only_one_whole_split),
        SERVING(files_need_their_own_suites_whole_here_and_on_a_server),
        SANDBOXED(no_file_that_is_given_is_passed_over),
        SANDBOXED(a_label_given_on_import_makes_another_suite_and_export_keeps_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
