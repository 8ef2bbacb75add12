/* Files that other programs really wrote. They are not part of the project, so this
 * is skipped unless they lie beside the source tree. */
#include "tests/support/sandbox.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/text.h"

#define H200 "nvbench-2026-h200/"

static char *folder;

static void enter(void)
{
    RUN(0, "sh", "-c", "ln -s \"$0\"/* .", folder);
}

static void assert_rows(const char *columns, const char *file, const char *condition,
                        const char *expected)
{
    char *sql = ww_format("SELECT %s FROM results WHERE commit_sha = '%s' AND %s", columns, file,
                          condition);

    assert_string_equal(query("warpwatch.db", sql), expected);
    free(sql);
}

TEST(each_has_its_known_counts_and_values)
{
    static const struct {
        const char *file, *counts, *result, *figures;
    } files[] = {
        {"nvbench-2021-03-arrays.json", "1|36|28|0",
         "axes = '{\"Elements\":\"1048576\",\"In\":\"I32\",\"Out\":\"F32\"}'"
         " AND round(100 * stddev_ns / mean_ns, 3) = 0.555",
         "203983.910|0.000|3992"},
        {"nvbench-2021-07-objects.json", "2|126|38|0",
         "benchmark = 'copy_type_sweep' AND device = 'Quadro GP100' AND json_extract(axes, '$.T') "
         "= 'F32'",
         "1128165.885|0.000|435"},
        {"nvbench-2022-ref.json", "2|126|38|0",
         "device = 'Quadro GV100' AND axes = '{\"BlockSize\":\"1024\",\"NumBlocks\":\"1024\"}'",
         "1018404.322|0.000|496"},
        {"nvbench-2022-cmp.json", "2|126|38|0",
         "device = 'Quadro GV100' AND axes = '{\"BlockSize\":\"1024\",\"NumBlocks\":\"1024\"}'",
         "1019998.743|0.000|560"},
        {H200 "copy.json", "1|8|2|0", "axes LIKE '%16777216%I32%flat%' AND level_ns",
         "54710.132|54816.000|454"},
        {"gbench-2018-no-run-type.json", "1|26|0|0", "json_extract(axes, '$.arg0') = '8'",
         "105869.013|106504.679|5"},
        {"gbench-nan-error-complexity.json", "1|5|0|1", "benchmark = 'BM_sum'",
         "100811.303|100903.067|3"},
        {"gbench-2025-aggregates-only.json", "1|20|0|0",
         "benchmark = 'ascon_aead128_encrypt' AND axes = '{\"arg0\":\"32\",\"arg1\":\"32\"}'",
         "216.326|216.026|10"},
        {"gbench-2026-counters.json", "1|234|0|0", "benchmark = 'double-conversion/d1'",
         "6471663.255|6471663.255|1"},
    };

    enter();
    for (size_t i = 0; i < WW_COUNT(files); i++) {
        RUN(0, "warpwatch", "import", "--commit", files[i].file, files[i].file);
        assert_rows("count(DISTINCT device), count(*), sum(status = 'skipped'),"
                    " sum(status = 'crashed')",
                    files[i].file, "true", files[i].counts);
        assert_rows("printf('%.3f|%.3f', mean_ns, median_ns), sample_count", files[i].file,
                    files[i].result, files[i].figures);
    }
}

TEST(each_of_the_other_formats_has_its_known_counts_and_values)
{
    static const struct {
        const char *file, *results, *metric, *value;
    } files[] = {
        {"pytest-benchmark/lagom.json", "4", "benchmark LIKE '%magic'", "234403.000 ns"},
        {"pytest-benchmark/several-units.json", "4", "benchmark LIKE '%fib_1'", "143.760 ns"},
        {"llama-bench/rtx4080.json", "2", "benchmark = 'tg128' AND metric = 'tokens'",
         "119.030 tokens/s"},
        {"llama-bench/rtx4080.jsonl", "2", "benchmark = 'pp512' AND metric = 'tokens'",
         "7276.440 tokens/s"},
        {"llama-bench/rtx4080.csv", "2", "benchmark = 'tg128' AND metric = 'tokens'",
         "119.915 tokens/s"},
        {"triton/softmax-performance.csv", "588",
         "axes LIKE '%\"256%' AND policy = 'TritonGPU' AND value < 960", "953.251 GB/s"},
        {"triton/liger-benchmark.csv", "36",
         "benchmark = 'kto_loss' AND value < 3.3e6 AND metric = 'time'", "3282527.924 ns"},
        {"nccl-tests/allreduce-a100.log", "66",
         "axes LIKE '%in-place%8589934592%' AND metric = 'busbw'", "235.030 GB/s"},
        {"nccl-tests/allreduce-p4de.txt", "58",
         "axes LIKE '%out-of%1073741824%' AND metric = 'time'", "26217000.000 ns"},
        {"ncu/copy_blocked.csv", "1", "metric = 'Memory Throughput'", "196456177859.630 byte/s"},
        {"ncu/cublaslt.log", "1", "metric = 'time'", "406240.000 ns"},
        {"github-action-benchmark/custom-smaller.json", "2", "metric = 'memory'",
         "100.000 Megabytes"},
        {"github-action-benchmark/data.js", "672",
         "commit_sha LIKE '591f61d%' AND benchmark = 'latency/ttfp'", "6662692760.000 ns"},
    };

    enter();
    for (size_t i = 0; i < WW_COUNT(files); i++) {
        char *sql = ww_format("SELECT printf('%%.3f %%s', value, unit) FROM metrics WHERE %s",
                              files[i].metric);

        unlink("warpwatch.db");
        RUN(0, "warpwatch", "import", "--commit", "c1", "--unit", "GB/s", files[i].file);
        assert_string_equal(query("warpwatch.db", "SELECT count(*) FROM results"),
                            files[i].results);
        assert_string_equal(query("warpwatch.db", sql), files[i].value);
        free(sql);
    }
}

static void assert_no_regression(const char *base, const char *new, const char *verdict)
{
    unlink("warpwatch.db");
    assert_contains(RUN(0, "warpwatch", "compare", base, new)->out.data, verdict);
    RUN(0, "warpwatch", "import", "--commit", "c1", base);
    assert_contains(RUN(0, "warpwatch", "check", "--commit", "c2", "--base", "c1", new)->out.data,
                    verdict);
    unlink("warpwatch.db");
    char *manifest = ww_format("file,commit,date\n%s,c1,2026-03-01\n%s,c2,2026-03-02\n", base, new);
    write_file("nights.csv", manifest);
    free(manifest);
    RUN(0, "warpwatch", "import", "--manifest", "nights.csv");
    assert_contains(RUN(0, "warpwatch", "check")->out.data, verdict);
    assert_string_equal(query("warpwatch.db", "SELECT count(*) FROM changes"), "0");
}

TEST(the_same_code_measured_twice_raises_nothing_in_either_order)
{
    enter();
    assert_no_regression("nvbench-2022-ref.json", "nvbench-2022-cmp.json", "No new change: 88 ");
    assert_no_regression("nvbench-2022-cmp.json", "nvbench-2022-ref.json", "No new change: 88 ");
    assert_no_regression(H200 "copy.json", H200 "again.json", "No new change: 6 ");
    assert_no_regression(H200 "again.json", H200 "copy.json", "No new change: 6 ");
}

TEST(three_programs_of_cub_make_36_series)
{
    enter();
    RUN(0, "sh", "-c",
        "for commit in 8068789e0e 58b54a0d15; do"
        " \"$WW_BIN/warpwatch\" import --commit $commit cub-select/$commit-*/*.json || exit; done");
    assert_string_equal(query("warpwatch.db", "SELECT benchmark, count(*) FROM latest GROUP BY 1"),
                        "cub.bench.select.flagged.base/base|12\n"
                        "cub.bench.select.if.base/base|12\n"
                        "cub.bench.select.unique.base/base|12");
    assert_contains(RUN(1, "warpwatch", "compare", "8068789e0e", "58b54a0d15")->out.data,
                    "12 regressions: 36 series judged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(each_has_its_known_counts_and_values),
        SANDBOXED(each_of_the_other_formats_has_its_known_counts_and_values),
        SANDBOXED(the_same_code_measured_twice_raises_nothing_in_either_order),
        SANDBOXED(three_programs_of_cub_make_36_series),
    };

    folder = ww_format("%s/../shared/formats/samples", ww_getenv("WW_SOURCE"));
    int rc = access(folder, R_OK) ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
    free(folder);
    return rc;
}
