/* `compare`, and the forms that reports take. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/fixtures.h"
#include "tests/support/reports.h"

#define HOSTILE "a|b <img> *x* `y` @all \033[31m"

TEST(two_files_pair_by_names_and_axis_values_without_a_database)
{
    write_run("a.json", RUN_OF((0), {100, .size = "1"}, {200, .size = "2"}, {300, .size = "3"}));
    write_run("b.json", RUN_OF((0), {400, .size = "4"}, {260, .size = "2"}, {100, .size = "1"}));
    json_t *report = ASK(1, "compare", "a.json", "b.json");
    assert_string_equal(columns(report, "series", "axes,verdict"),
                        "{\"Size\":\"1\"}|same\n{\"Size\":\"2\"}|slower");
    assert_string_equal(columns(report, "missing", "axes"), "{\"Size\":\"3\"}");
    assert_string_equal(columns(report, "not_judged", "axes"), "{\"Size\":\"4\"}");
    assert_changes(ASK(0, "compare", "b.json", "a.json"), "direction", "faster");
    assert_changes(ASK(0, "compare", "a.json", "a.json"), "direction", "");
    assert_changes(ASK(0, "compare", "--floor", "40%", "a.json", "b.json"), "direction", "");
    assert_int_equal(access(WW_DEFAULT_DB, F_OK), -1);
}

TEST(series_are_listed_by_the_size_of_their_numbers)
{
    write_run("a.json", RUN_OF((0), {100, .size = "1024"}, {100, .size = "large"},
                               {100, .size = "8"}, {100, .size = "64"}));
    assert_string_equal(columns(ASK(0, "compare", "a.json", "a.json"), "series", "axes"),
                        "{\"Size\":\"8\"}\n{\"Size\":\"64\"}\n{\"Size\":\"1024\"}\n"
                        "{\"Size\":\"large\"}");
}

TEST(files_from_two_devices_pair_and_blame_the_device)
{
    write_run("a.json", RUN_OF((0, .device = "H200"), {100}));
    write_run("b.json", RUN_OF((0, .device = "H100"), {140}));
    assert_changes(ASK(1, "compare", "a.json", "b.json"), "device,cause",
                   "H200 → H100|environment");
}

TEST(too_little_data_is_never_no_change_and_comparing_nothing_exits_3)
{
    write_run("a.json", RUN_OF((0), {100, .detail = WITH_MEAN_ONLY}));
    write_run("b.json", RUN_OF((1), {103, .detail = WITH_MEAN_ONLY}));
    write_run("c.json", RUN_OF((1), {100, "sort"}));
    assert_contains(RUN(3, "warpwatch", "compare", "a.json", "b.json")->out.data,
                    "not enough data: its noise is unknown (+3.0%)");
    assert_contains(RUN(3, "warpwatch", "compare", "a.json", "c.json")->out.data,
                    "Nothing to compare: 0 series judged, 1 not judged, 1 missing.");
    RUN(0, "warpwatch", "import", "a.json");
    assert_changes(ASK(3, "check"), "commit", "");
    RUN(0, "warpwatch", "import", "b.json");
    assert_changes(ASK(3, "check"), "commit", "");
}

TEST(commits_are_named_by_any_unique_prefix)
{
    STORE((0, .sha = "abc1"), {100});
    STORE((1, .sha = "abd2", .ancestors = "abc1"), {100});
    STORE((2, .sha = "f003", .ancestors = "abd2"), {130});
    assert_changes(ASK(1, "compare", "abc", "f"), "previous_commit,commit,commit_count",
                   "abc1|f003|2");
    assert_changes(ASK(0, "compare", "f", "abc"), "direction", "faster");
    assert_contains(RUN(2, "warpwatch", "compare", "ab", "f")->err.data, "'ab' is ambiguous");
    assert_contains(RUN(2, "warpwatch", "compare", "f", "f0")->err.data, "are the same commit");
    assert_contains(RUN(2, "warpwatch", "compare", "f", "x.json")->err.data,
                    "is a file but 'f' is not");
}

TEST(the_table_groups_by_commit_and_cause_with_the_worst_first)
{
    STORE((0), {100, .size = "1", .params = "{'items': 14}"},
          {1000, .size = "22", .params = "{'items': 14}"}, {100, "sort"});
    STORE((1, .subject = "Retune"), {120, .size = "1", .params = "{'items': 7}"},
          {2500, .size = "22", .params = "{'items': 7}"}, {50, "sort"});
    assert_string_equal(
        RUN(0, "sh", "-c", "\"$WW_BIN/warpwatch\" check | sed -E 's/^[0-9a-f]{8}/......../'")
            ->out.data,
        "Commit c1 on main against c0, 1 commit before it.\n"
        "\n"
        "c1, cause: policy — Retune\n"
        "  device: H100\n"
        "  detail: items: 14 → 7\n"
        "id         change    before     after  benchmark  axes     policy   standing\n"
        "........  +150.0%  1.000 ms  2.500 ms  scan       Size=22  default  confirmed\n"
        "........   +20.0%  100.0 µs  120.0 µs  scan       Size=1   default  confirmed\n"
        "\n"
        "c1, cause: unknown — Retune\n"
        "  device: H100\n"
        "id        change    before     after  benchmark  policy   standing\n"
        "........  -50.0%  100.0 µs  50.00 µs  sort       default  confirmed\n"
        "\n"
        "In doubt until this commit is measured again, 2 series: scan Size=1 (+20.0%); "
        "scan Size=22 (+150.0%)\n"
        "2 regressions: 3 series judged, 1 other change.\n");
}

TEST(users_text_stays_text_in_every_form)
{
    STORE((0), {100, HOSTILE}, {100, "ok"}, {100, "gone"});
    STORE((1, .subject = HOSTILE "\nmore", .selection = "part"), {150, HOSTILE}, {100, "ok"});
    assert_null(strchr(RUN(1, "warpwatch", "check")->out.data, '\033'));
    assert_contains(
        RUN(1, "warpwatch", "check", "--markdown", "--junit", "out/junit.xml")->out.data,
        "| a\\|b \\<img\\> \\*x\\* \\`y\\` @&#8203;all  \\[31m |");
    const char *xml = RUN(0, "cat", "out/junit.xml")->out.data;
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"");
    assert_contains(xml, "classname=\"a|b &#60;img&#62; *x* `y` @all  [31m\"");
    assert_contains(
        xml,
        "<failure message=\"+50.0% at c1, cause: unknown\">+50.0% at c1, cause: unknown</failure>");
}

TEST(markdown_fits_a_comment_keeps_the_worst_and_counts_the_rest)
{
    enum {
        SERIES = 1500
    };
    made_result *results = ww_alloc(SERIES, sizeof *results);
    ww_strings names = {0};
    size_t rows = 0;

    for (int day = 0; day < 2; day++) {
        for (size_t i = 0; i < SERIES; i++) {
            *WW_PUSH(&names) = ww_format("series_%zu", i);
            results[i] = (made_result){day ? 400.0 + (double)i : 100, names.at[i]};
        }
        store_run(&(made_run){day}, results, SERIES);
    }
    const ww_buf *text = &RUN(1, "warpwatch", "check", "--markdown")->out;
    for (const char *row = text->data; (row = strstr(row, "| series_")); row++)
        rows++;
    char *last_line = ww_format("\n%zu more rows are left out", SERIES - rows);
    assert_in_range(text->size, 60000, 65000);
    assert_contains(text->data, "| series_1499 |");
    assert_contains(text->data, last_line);
    free(last_line);
    ww_strings_free(&names);
    free(results);
}

TEST(a_misspelt_value_is_an_error_and_not_an_empty_list)
{
    STORE((0), {100});
    assert_contains(RUN(2, "warpwatch", "changes", "--state", "opne")->err.data, "'open'");
    assert_contains(RUN(2, "warpwatch", "check", "--fail-on", "outpace")->err.data, "'outpaced'");
    assert_contains(RUN(2, "warpwatch", "check", "--json", "--markdown")->err.data, "not both");
    assert_contains(RUN(2, "warpwatch", "check", "--db", "typo.db")->err.data, "'typo.db'");
}

TEST(series_that_are_not_judged_for_one_reason_take_one_line)
{
    STORE((0), {100}, {100, "sort"});
    assert_string_equal(
        RUN(3, "warpwatch", "check")->out.data,
        "Commit c0 on main is the first that was measured on its device.\n"
        "Not judged, 2 series of scan, sort — not enough data: no earlier time to compare with\n"
        "Nothing to compare: 0 series judged, 2 not judged.\n");
    STORE((1), {100}, {100, "sort"}, {1, "a"}, {1, "b"}, {1, "c"}, {1, "d"}, {1, "e"}, {1, "f"},
          {.benchmark = "g", .status = WW_STATUS_CRASHED});
    const char *text = RUN(1, "warpwatch", "check", "--markdown")->out.data;
    assert_contains(text, "Not judged, 6 series of 6 benchmarks");
    assert_contains(text, "| g |");
    assert_null(strstr(text, "| a |"));
    assert_contains(RUN(1, "warpwatch", "compare", "--markdown", "c0", "c1")->out.data, "| a |");
}

TEST(the_times_of_an_outpaced_default_are_headed_by_whose_they_are)
{
    STORE((0), {150}, {100, .policy = "lookahead"});
    const char *text = RUN(0, "warpwatch", "changes", "--markdown")->out.data;
    assert_contains(text, "| behind | default | better |");
    assert_contains(text, "| +50.0% | 150.0 µs | 100.0 µs |");
}

TEST(changes_says_when_it_has_nothing_to_go_by)
{
    STORE((0), {100});
    STORE((1, .sha = "t1", .ancestors = "c0", .branch = "trunk"), {150});
    assert_contains(RUN(0, "warpwatch", "changes")->err.data, "not enough data");
    assert_contains(RUN(2, "warpwatch", "changes", "--commit", "t1")->err.data,
                    "not on the main branch");
    STORE((2), {100});
    assert_int_equal(RUN(0, "warpwatch", "changes", "--commit", "c2")->err.size, 0);
    assert_contains(RUN(2, "warpwatch", "changes", "--commit", "c1")->err.data, "no run of commit");
    RUN(0, "warpwatch", "runs", "exclude", "--commit", "c2");
    assert_contains(RUN(2, "warpwatch", "changes", "--commit", "c2")->err.data, "is excluded");
}

TEST(a_subset_of_the_suite_reports_the_rest_as_missing_in_one_line)
{
    made_result results[26];
    char sizes[WW_COUNT(results)][2] = {{0}};

    for (size_t i = 0; i < WW_COUNT(results); i++) {
        sizes[i][0] = (char)('a' + i);
        results[i] = (made_result){100, .size = sizes[i]};
    }
    store_run(&(made_run){0}, results, WW_COUNT(results));
    store_run(&(made_run){1, .selection = "-a Size=a"}, results, 1);
    assert_contains(RUN(0, "warpwatch", "check")->out.data,
                    "it.\nMissing, 25 series of scan — measured at the base, but not now\nNo new");
}

TEST(only_a_new_skip_is_listed)
{
#define SKIP(name) {.benchmark = (name), .status = WW_STATUS_SKIPPED, .message = "too large"}
    STORE((0), {100}, {100, "since"}, SKIP("always"), SKIP("dropped"));
    STORE((1), {100}, SKIP("since"), SKIP("always"), SKIP("added"));
    for (int by_compare = 0; by_compare < 2; by_compare++) {
        json_t *report = by_compare ? ASK(0, "compare", "c0", "c1") : ASK(1, "check");

        assert_string_equal(columns(report, "not_judged", "benchmark"), "since");
        assert_string_equal(columns(report, "skipped", "benchmark,reason"),
                            "added|skipped: too large\nalways|skipped: too large");
        assert_string_equal(columns(report, "missing", "benchmark"), "");
    }
    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c1");
    STORE((2), {100}, SKIP("since"), SKIP("always"));
    assert_string_equal(RUN(0, "warpwatch", "check", "--junit", "j.xml")->out.data,
                        "Commit c2 on main against c1, 1 commit before it.\n"
                        "No new change: 1 series judged, 2 skipped.\n");
    assert_contains(RUN(0, "cat", "j.xml")->out.data, "skipped=\"2\"");
}

TEST(two_files_are_named_as_files_and_not_as_a_range_of_commits)
{
    write_run("a.json", RUN_OF((0), {100}, {100, "sort"}));
    write_run("b.json", RUN_OF((1), {150}, {107, "sort"}));
    const char *text = RUN(1, "warpwatch", "compare", "a.json", "b.json")->out.data;
    assert_contains(text, "File 'b.json' (commit c1) against 'a.json' (commit c0).\n\n");
    assert_contains(text, "\n\nChanged, cause: unknown\n");
    assert_contains(text, "1 provisional slowdown. Two files cannot settle");
    copy_fixtures();
    assert_contains(
        RUN(0, "warpwatch", "compare", "gbench/rows.json", "./gbench/rows.json")->out.data,
        "File './gbench/rows.json' against 'gbench/rows.json'.\n");
}

#define WITH_STAGES(name, stages, time)                                                            \
    "{'benchmark': '" name "', 'policy_params': {'stages': " stages "}, 'samples_ns': [" time      \
    ", " time "]}"
#define FIVE(most, last, time)                                                                     \
    WITH_STAGES("a", most, time)                                                                   \
    "," WITH_STAGES("b", most, time) "," WITH_STAGES("c", most, time) "," WITH_STAGES(             \
        "d", most, time) "," WITH_STAGES("e", last, time)

TEST(a_detail_that_many_changes_share_is_said_once)
{
    write_json("a.json", DOCUMENT("'sha': 'c1'", FIVE("3", "3", "100")));
    write_json("b.json", DOCUMENT("'sha': 'c2'", FIVE("1", "2", "300")));
    const char *text = RUN(1, "warpwatch", "compare", "a.json", "b.json")->out.data;
    const char *shared = strstr(text, "  detail: stages: 3 → 1\n");

    assert_non_null(shared);
    assert_null(strstr(strchr(shared, '\n'), "3 → 1"));
    assert_contains(text, "  detail: stages: 3 → 2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(two_files_pair_by_names_and_axis_values_without_a_database),
        SANDBOXED(series_are_listed_by_the_size_of_their_numbers),
        SANDBOXED(files_from_two_devices_pair_and_blame_the_device),
        SANDBOXED(too_little_data_is_never_no_change_and_comparing_nothing_exits_3),
        SANDBOXED(commits_are_named_by_any_unique_prefix),
        SANDBOXED(the_table_groups_by_commit_and_cause_with_the_worst_first),
        SANDBOXED(users_text_stays_text_in_every_form),
        SANDBOXED(markdown_fits_a_comment_keeps_the_worst_and_counts_the_rest),
        SANDBOXED(a_misspelt_value_is_an_error_and_not_an_empty_list),
        SANDBOXED(series_that_are_not_judged_for_one_reason_take_one_line),
        SANDBOXED(the_times_of_an_outpaced_default_are_headed_by_whose_they_are),
        SANDBOXED(changes_says_when_it_has_nothing_to_go_by),
        SANDBOXED(a_subset_of_the_suite_reports_the_rest_as_missing_in_one_line),
        SANDBOXED(a_detail_that_many_changes_share_is_said_once),
        SANDBOXED(only_a_new_skip_is_listed),
        SANDBOXED(two_files_are_named_as_files_and_not_as_a_range_of_commits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
