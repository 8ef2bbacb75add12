#include "tests/support/documents.h"
#include "tests/support/fixtures.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/csv.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "core/run/document.h"

#define EXPORT(status, ...) RUN(status, "warpwatch", "export", __VA_ARGS__)

static json_t *parse(const ww_buf *text)
{
    ww_err err;
    json_t *value = ww_json_parse(text->data, text->size, &err);

    assert_ok(!value, &err);
    return value;
}

/* The cells of a column of CSV, joined by '|'. The text lasts until the next call. */
static const char *column(const ww_process *export, const char *heading)
{
    static ww_buf cells;
    ww_csv_rows rows = {0};
    size_t index = 0;
    ww_err err;

    ww_buf_free(&cells);
    assert_ok(ww_csv_parse(export->out.data, ',', &rows, &err), &err);
    while (strcmp(rows.at[0].cells.at[index], heading))
        assert_true(++index < rows.at[0].cells.count);
    for (size_t i = 1; i < rows.count; i++) {
        assert_int_equal(rows.at[i].cells.count, rows.at[0].cells.count);
        ww_buf_printf(&cells, "%s%s", i > 1 ? "|" : "", rows.at[i].cells.at[index]);
    }
    ww_csv_rows_free(&rows);
    return ww_buf_text(&cells);
}

static void import_fixtures(void)
{
    copy_fixtures();
    IMPORT(0, "run-document.json");
    IMPORT_AT(0, "c1", "--branch", "main", "--policy-axis", "Variant", "nvbench/tags.json",
              "nvbench/objects.json", "gbench/rows.json");
}

TEST(a_document_comes_back_with_every_key)
{
    copy_fixtures();
    write_json("older.json", DOCUMENT("'sha': 'c1', 'ancestors': ['c0']", A_RESULT));
    IMPORT(0, "run-document.json", "older.json");
    ww_buf text = read_file("run-document.json");
    json_t *given = parse(&text), *exported = parse(&EXPORT(0, "night")->out);
    assert_int_equal(json_array_size(exported), 1);
    char *expected = ww_json_canonical(given),
         *found = ww_json_canonical(json_array_get(exported, 0));
    assert_string_equal(found, expected);
    assert_contains(EXPORT(0, "night")->out.data, "{\"T\": \"I32\", \"Elements\": \"1024\"}");
    assert_contains(EXPORT(0, "night")->out.data, "{\"ns\": 0.1}");
    free(expected);
    free(found);
    json_decref(exported);
    json_decref(given);
    ww_buf_free(&text);
}

TEST(a_copy_made_by_export_is_the_same_and_the_original_knows_its_runs)
{
    static const char *const figures =
        "SELECT run_id, started_at, device, benchmark, axes, policy, status, message, sample_count,"
        " mean_ns, median_ns, stddev_ns, level_ns FROM results ORDER BY 1, 4, 5, 6";

    import_fixtures();
    char *rows = ww_strdup(ROWS(figures)), *all = ww_strdup(EXPORT(0, "--json")->out.data);
    write_file("all.json", all);
    assert_contains(IMPORT(0, "all.json"), "stored 0 runs in 'warpwatch.db'; it already had 6");
    IMPORT(0, "--db", "copy.db", "all.json");
    assert_string_equal(EXPORT(0, "--db", "copy.db")->out.data, all);
    assert_contains(EXPORT(0, "--dir", "out/runs")->err.data, "wrote 6 runs to 'out/runs'");
    RUN(0, "sh", "-c", "\"$WW_BIN/warpwatch\" import --db files.db out/runs/2*.json");
    assert_string_equal(query("files.db", figures), rows);
    free(all);
    free(rows);
}

TEST(a_pruned_run_exports_its_statistics_and_is_still_the_same_run)
{
    static const char *const figures =
        "SELECT benchmark, sample_count, mean_ns, median_ns, min_ns, stddev_ns, q1_ns, level_ns"
        " FROM results ORDER BY 1";

    copy_fixtures();
    IMPORT(0, "run-document.json");
    char *rows = ww_strdup(ROWS(figures));
    RUN(0, "warpwatch", "prune", "--before", "2026-03-02");
    write_file("pruned.json", EXPORT(0, "--json")->out.data);
    assert_contains(IMPORT(0, "pruned.json"), "it already had 1");
    IMPORT(0, "--db", "copy.db", "pruned.json");
    assert_string_equal(query("copy.db", "SELECT count(*) FROM samples"), "0");
    assert_string_equal(query("copy.db", figures), rows);
    free(rows);
}

static void add_random_result(ww_random *random, size_t index, ww_run *run)
{
    ww_result *result = WW_PUSH(&run->results);
    size_t samples = ww_random_below(random, 4) ? 1 + ww_random_below(random, 9) : 0;

    *result = (ww_result){ww_format("b%zu", index), json_object(), ww_strdup(WW_DEFAULT_POLICY),
                          .summary = ww_summarize(NULL, 0)};
    result->status =
        (ww_status)(ww_random_below(random, 2) * ww_random_below(random, WW_STATUS_COUNT));
    result->role = (ww_role)ww_random_below(random, WW_ROLE_COUNT);
    result->bytes = (int64_t)(ww_random_bits(random) >> (1 + ww_random_below(random, 63)));
    result->sm_clock_mhz = 2000 * ww_random_fraction(random);
    result->policy_params = json_pack("{sf}", "x", ww_random_fraction(random));
    result->summary.mean = 1e-3 + ww_random_fraction(random);
    for (size_t i = 0; i < samples; i++) {
        if (!i || !ww_random_below(random, 3))
            WW_PUSH(&result->round_sizes);
        result->round_sizes.at[result->round_sizes.count - 1]++;
        *WW_PUSH(&result->samples_ns) = 1e-3 + 1e9 * ww_random_fraction(random);
    }
}

TEST(random_runs_come_back_to_the_byte)
{
    ww_random random = {5};
    ww_runs runs = {0};
    ww_buf text = {0};

    for (size_t i = 0; i < 50; i++) {
        ww_run *run = WW_PUSH(&runs);

        *run = (ww_run){ww_format("r%zu", i),
                        ww_strdup("2026-03-01T02:00:00Z"),
                        {ww_format("c%zu", i)},
                        {ww_strdup("H100")}};
        for (size_t back = 1, count = ww_random_below(&random, i + 1); back <= count; back++)
            *WW_PUSH(&run->commit.ancestors) = ww_format("c%zu", i - back);
        for (size_t n = ww_random_below(&random, 8); n; n--)
            add_random_result(&random, n, run);
    }
    ww_runs_print(&runs, &text);
    write_file("runs.json", text.data);
    IMPORT(0, "runs.json");
    assert_string_equal(EXPORT(0, "--json")->out.data, text.data);
    ww_buf_free(&text);
    ww_runs_free(&runs);
}

TEST(csv_has_exact_figures_a_column_for_each_axis_and_no_formula)
{
    copy_fixtures();
    IMPORT(0, "run-document.json");
    const ww_process *export = EXPORT(0, "--csv");
    assert_string_equal(column(export, "benchmark"), "scan|'@sum(A1)|sort");
    assert_string_equal(column(export, "min_ns"), "0.30000000000000004||");
    assert_string_equal(column(export, "sample_count"), "3|9|");
    assert_string_equal(column(export, "message"), "||line one\nline two");
    assert_string_equal(column(export, "axes.T"), "I32|-1|");
    assert_string_equal(column(export, "axes.device"), "|'+x|");
    assert_contains(column(export, "commit_subject"), "'=Retune, \"größe\"|");
    export = EXPORT(0, "--samples", "-b", "scan");
    assert_string_equal(column(export, "time_ns"), "59104|0.30000000000000004|58976");
    assert_string_equal(column(export, "round"), "0|0|1");
    assert_string_equal(column(export, "sample"), "0|1|0");
    assert_null(strstr(export->out.data, "axes.device"));
}

TEST(options_choose_runs_and_results)
{
    import_fixtures();
    assert_string_equal(column(EXPORT(0, "--csv", "--device", "quadro"), "mean_ns"), "30000");
    assert_string_equal(column(EXPORT(0, "--csv", "--branch", "faster", "-b", "s*"), "benchmark"),
                        "scan|sort");
    assert_string_equal(
        column(EXPORT(0, "--csv", "--commit", "c1", "--policy", "flat", "-a", "Block size=128"),
               "mean_ns"),
        "54864");
    assert_string_equal(
        column(EXPORT(0, "--csv", "--from", "2026-03-01", "--to", "2026-03-01", "-a", "n=4096"),
               "benchmark"),
        "BM_sum");
    const ww_process *none = EXPORT(0, "--policy", "none");
    assert_string_equal(none->out.data, "[]\n");
    assert_contains(none->err.data, "no run matches");
}

TEST(an_excluded_run_is_marked)
{
    copy_fixtures();
    IMPORT(0, "run-document.json");
    RUN(0, "warpwatch", "runs", "exclude", "night");
    assert_string_equal(column(EXPORT(0, "--csv"), "excluded"), "1|1|1");
    assert_contains(EXPORT(0, "--json")->out.data, "\"excluded\": true");
}

TEST(mistakes_and_a_full_disk_are_errors)
{
    assert_contains(EXPORT(2, "--csv")->err.data, "warpwatch.db");
    import_fixtures();
    assert_contains(EXPORT(2, "--csv", "--dir", "x")->err.data, "give one of them");
    assert_contains(EXPORT(2, "--from", "March")->err.data, "'March' is neither a day");
    assert_contains(EXPORT(2, "-a", "T")->err.data, "--axis must have the form AXIS=VALUE");
    assert_contains(RUN(2, "sh", "-c", "\"$WW_BIN/warpwatch\" export > /dev/full")->err.data,
                    "No space left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_document_comes_back_with_every_key),
        SANDBOXED(a_copy_made_by_export_is_the_same_and_the_original_knows_its_runs),
        SANDBOXED(a_pruned_run_exports_its_statistics_and_is_still_the_same_run),
        SANDBOXED(random_runs_come_back_to_the_byte),
        SANDBOXED(csv_has_exact_figures_a_column_for_each_axis_and_no_formula),
        SANDBOXED(options_choose_runs_and_results),
        SANDBOXED(an_excluded_run_is_marked),
        SANDBOXED(mistakes_and_a_full_disk_are_errors),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
