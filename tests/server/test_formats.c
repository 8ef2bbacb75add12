/* Each format gives the values that its file has. The files here are made up; test_real_files.c
 * reads real ones. */
#include "tests/support/checkout.h"
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define METRICS                                                                                    \
    "SELECT benchmark, axes, policy, metric, value, unit, better FROM metrics ORDER BY 1, 2, 3, 4"

/* With ' for ", in the file and in the rows. */
static void assert_reads_as(const char *text, const char *rows)
{
    unlink("warpwatch.db");
    write_json("x", text);
    IMPORT_AT(0, "c1", "--name", "b", "x");
    char *found = ww_strdup(ROWS(METRICS));
    for (char *quote = found; (quote = strchr(quote, '"'));)
        *quote = '\'';
    assert_string_equal(found, rows);
    assert_contains(IMPORT_AT(0, "c1", "--name", "b", "x"), "stored 0 runs");
    free(found);
}

static void assert_refused(const char *text, const char *message)
{
    write_json("x", text);
    assert_contains(IMPORT_AT(2, "c1", "x"), message);
}

#define SHA "2f235c94515378acee701ee745671e2ae6f04fcb"

TEST(pytest_benchmark_gives_axes_samples_and_its_commit)
{
    static const char text[] =
        "{'machine_info': {}, 'commit_info': {'id': '" SHA "', 'branch': 'topic', 'dirty': false},"
        " 'benchmarks': [{'fullname': 't.py::sum[8-fp16]', 'param': '8-fp16',"
        "  'params': {'n': 8, 'dtype': 'fp16'}, 'extra_info': {'peak': 5, 'note': 'x'},"
        "  'stats': {'mean': 2e-6, 'rounds': 3, 'data': [1e-6, 1.1e-6, 3.9e-6]}},"
        " {'fullname': 't.py::call[f0]', 'param': 'f0', 'params': {'f': '<function f at 0x7f10>'},"
        "  'stats': {'mean': 2e-6, 'median': 1.5e-6, 'rounds': 9, 'data': [1e-6, '...']}}]}";

    assert_reads_as(text, "t.py::call|{'param':'f0'}|default|time|1500.0|ns|lower\n"
                          "t.py::sum|{'dtype':'fp16','n':'8'}|default|peak|5.0||none\n"
                          "t.py::sum|{'dtype':'fp16','n':'8'}|default|time|1100.0|ns|lower");
    IMPORT(0, "x");
    assert_string_equal(ROWS("SELECT DISTINCT commit_sha, branch FROM results ORDER BY 1"),
                        SHA "|topic\nc1|");
}

#define LLAMA(prompt, gen, more)                                                                   \
    "{'build_commit': '8cf427ff', 'gpu_info': 'RTX 4080', 'model_filename': 'm/q.gguf',"           \
    " 'flash_attn': true, 'use_mmap': true, 'n_prompt': " #prompt ", 'n_gen': " #gen ", " more "}"

TEST(pytests_tests_with_equal_parameters_are_named_alike_in_any_order)
{
    assert_reads_as(
        "{'benchmarks': [{'name': 't[y]', 'param': 'y', 'params': {'n': 8}, 'stats': {'mean': 1}},"
        " {'name': 't[x]', 'param': 'x', 'params': {'n': 8}, 'stats': {'mean': 2}}]}",
        "t|{'n':'8','param':'x'}|default|time|2000000000.0|ns|lower\n"
        "t|{'n':'8','param':'y'}|default|time|1000000000.0|ns|lower");
}

TEST(llama_bench_reads_alike_in_its_three_forms)
{
    static const char *const forms[] = {
        "[" LLAMA(512, 0, "'avg_ts': 7000") "," LLAMA(
            0, 128, "'avg_ts': 1, 'samples_ts': [119, 120, 124]") "]",
        "loading\n" LLAMA(512, 0, "'avg_ts': 7000") "\n" LLAMA(
            0, 128, "'avg_ts': 120") "\n{'build_commit': '8c",
        "build_commit,gpu_info,model_filename,flash_attn,use_mmap,n_prompt,n_gen,avg_ts\n"
        "'8cf427ff','RTX 4080','q.gguf','1','1','512','0','7000.0'\n"
        "'8cf427ff','RTX 4080','q.gguf','1','1','0','128','120.0'\n",
    };

    for (size_t i = 0; i < WW_COUNT(forms); i++)
        assert_reads_as(
            forms[i],
            "pp512|{'flash_attn':'1','model':'q.gguf'}|default|tokens|7000.0|tokens/s|higher\n"
            "tg128|{'flash_attn':'1','model':'q.gguf'}|default|tokens|120.0|tokens/s|higher");
    IMPORT(0, "x");
    assert_string_equal(ROWS("SELECT DISTINCT commit_sha, device FROM results ORDER BY 1"),
                        "8cf427ff|RTX 4080\nc1|RTX 4080");
}

TEST(a_setting_that_llama_bench_adds_later_keeps_tests_apart)
{
    write_json(
        "x", "[" LLAMA(8, 0, "'avg_ts': 1, 'new': 0") "," LLAMA(8, 0, "'avg_ts': 2, 'new': 1") "]");
    IMPORT(0, "x");
    assert_string_equal(ROWS("SELECT json_extract(axes, '$.new') FROM results ORDER BY 1"), "0\n1");
}

TEST(llama_benchs_new_spelling_of_all_layers_continues_the_series)
{
    assert_reads_as(LLAMA(8, 0, "'avg_ts': 1, 'n_gpu_layers': 99") "\n" LLAMA(
                        8, 0, "'avg_ts': 3, 'n_gpu_layers': -1"),
                    "pp8|{'flash_attn':'1','model':'q.gguf'}|default|tokens|2.0|tokens/s|higher");
}

TEST(tritons_providers_are_policies_and_need_a_unit)
{
    assert_reads_as("M,N,Triton (TFLOPS),cuBLAS (TFLOPS)\n256.000000,64.000000,10.500000,nan\n",
                    "b|{'M':'256','N':'64'}|Triton|flops|10.5|TFLOPS|higher");
    assert_string_equal(ROWS("SELECT policy FROM results WHERE status = 'skipped'"), "cuBLAS");
    assert_refused("N,Triton,Torch\n256.0,1.5,2.5\n", "add it with --unit");
    assert_contains(IMPORT_AT(0, "c2", "--unit", "ms", "x"), "calling the benchmark 'x'");
    assert_string_equal(ROWS("SELECT mean_ns FROM results WHERE benchmark = 'x' ORDER BY 1"),
                        "1500000.0\n2500000.0");
    assert_contains(IMPORT_AT(2, "c2", "--unit", "us", "x"), "or another unit");
}

TEST(files_of_different_names_are_different_benchmarks)
{
    write_file("softmax.csv", "N,Triton (ms)\n256,1.5\n");
    write_file("matmul.csv", "N,Triton (ms)\n256,15.5\n");
    IMPORT_AT(0, "c1", "softmax.csv");
    IMPORT_AT(0, "c2", "matmul.csv");
    assert_string_equal(ROWS("SELECT benchmark FROM results ORDER BY 1"), "matmul\nsoftmax");
}

TEST(tritons_headings_may_hold_any_label_and_any_name)
{
    assert_reads_as("N,p,compile-max-autotune (Time (ms)),compile-min (Time (ms))\n8,0.1,1.5,1.4\n",
                    "b|{'N':'8','p':'0.1'}|compile-max-autotune|time|1500000.0|ns|lower");
}

TEST(compared_files_pair_whatever_their_names)
{
    write_file("old.csv", "N,Triton\n256,100.5\n256,100.6\n");
    write_file("new.csv", "N,Triton\n256,50.2\n256,50.3\n");
    assert_changes(ASK(0, "compare", "--unit", "TFLOPS", "new.csv", "old.csv"), "metric,worse",
                   "flops|false");
    assert_changes(
        ASK(1, "compare", "--unit", "TFLOPS", "--fail-on", "provisional", "old.csv", "new.csv"),
        "metric,worse", "flops|true");
}

TEST(nccl_tests_read_behind_any_prefix_and_wrong_values_fail)
{
    write_file("x", "[1,0]<stdout>:# Collective test starting: all_reduce_perf\n"
                    "[1,0]<stdout>:#  Rank  0 Group  0 Pid 7 on n1 device  0 [0x10] NVIDIA H100\n"
                    "[1,0]<stdout>:#  size count type redop root time algbw busbw #wrong time "
                    "algbw busbw #wrong\n"
                    "n1:7:7 [0] NCCL INFO Launch mode Parallel\n"
                    "[1,0]<stdout>:  8  2 float  sum  -1  16.5 0.00 0.00 0  17.5 0.00 0.00 3\n"
                    "[1,0]<stdout>: 16  4 float  sum  -1\n");
    assert_contains(IMPORT_AT(0, "c1", "x"), "1 of its rows are incomplete");
    assert_string_equal(ROWS("SELECT benchmark, device, json_extract(axes, '$.placement'), status, "
                             "mean_ns FROM results ORDER BY 3"),
                        "all_reduce_perf|NVIDIA H100|in-place|wrong|\nall_reduce_perf|NVIDIA "
                        "H100|out-of-place|ok|16500.0");
}

#define OLD_NCCL                                                                                   \
    "#  size count type time algbw busbw error time algbw busbw error\n"                           \
    "  8  2 float  16.5 1.00 2.00 2e-07  17.5 1.00 2.00 2e-07\n# Out of bounds values : "

TEST(older_nccl_tests_fail_only_by_their_last_line)
{
    write_file("x", OLD_NCCL "0 OK\n");
    IMPORT_AT(0, "c1", "x");
    write_file("x", OLD_NCCL "4 FAILED\n");
    IMPORT_AT(0, "c2", "x");
    assert_string_equal(ROWS("SELECT DISTINCT commit_sha, status FROM results ORDER BY 1"),
                        "c1|ok\nc2|wrong");
}

TEST(equal_nccl_tables_without_names_pool_only_when_told_to)
{
    write_file("x", OLD_NCCL "0 OK\n" OLD_NCCL "4 FAILED\n");
    assert_contains(IMPORT_AT(2, "c1", "x"), "line 5: an earlier table has this row too");
    IMPORT_AT(0, "c1", "--name", "all_reduce", "x");
    assert_string_equal(ROWS("SELECT DISTINCT benchmark, status FROM results"), "all_reduce|wrong");
}

TEST(nccl_tables_keep_their_own_names)
{
    write_file("x", "# Collective test starting: all_reduce_perf\n" OLD_NCCL "0 OK\n"
                    "# Collective test starting: reduce_perf\n" OLD_NCCL "4 FAILED\n");
    assert_null(strstr(IMPORT_AT(0, "c1", "x"), "--name"));
    assert_string_equal(ROWS("SELECT DISTINCT benchmark, status FROM results ORDER BY 1"),
                        "all_reduce_perf|ok\nreduce_perf|wrong");
}

TEST(nsight_computes_counters_are_metrics)
{
    static const char rows[] = "k|{'grid':'(4, 1, 1)'}|default|dram__bytes.sum|1234.5|Kbyte|none\n"
                               "k|{'grid':'(4, 1, 1)'}|default|time|1500000.0|ns|lower";

    assert_reads_as(
        "==PROF== Connected\n[log] 'open\n"
        "'ID','Process ID','Kernel Name','Grid Size','Metric Name','Metric Unit','Metric Value'\n"
        "'0','1','k','(4, 1, 1)','Duration','usecond','1,000'\n"
        "'0','1','k','(4, 1, 1)','dram__bytes.sum','Kbyte','1,234.50'\n"
        "'0','1','k','(4, 1, 1)','Function Cache Configuration','','CachePreferNone'\n"
        "'1','1','k','(4, 1, 1)','Duration','msecond','2'\n",
        rows);
    assert_reads_as(
        "'ID','Process ID','Kernel Name','Grid Size','dram__bytes.sum','gpu__time_duration.sum'\n"
        "'','','','','Kbyte','ms'\n'0','1','k','(4, 1, 1)','1,234.50','1.5'\n",
        rows);
}

#define ENTRY(day, value)                                                                          \
    "{'commit': {'id': 'c" #day "', 'author': {'email': 'me@example.org'},"                        \
    " 'message': 'Subject\\n\\nSigned-off-by: me@example.org',"                                    \
    " 'timestamp': '2026-01-0" #day "T00:00:00Z'}, 'date': 176722560" #day "000,"                  \
    " 'tool': 'customBiggerIsBetter', 'benches': [{'name': 'score', 'unit': 'points', "            \
    "'value': " #value "}]}"
#define HISTORY(entries)                                                                           \
    "window.BENCHMARK_DATA = {'lastUpdate': 1, 'entries': {'Suite': [" entries "]}};\n"

TEST(nsight_compute_may_write_decimal_commas_and_its_clocks_in_cycles)
{
    assert_reads_as("'Process ID','Kernel Name','CC','Metric Name','Metric Unit','Metric Value'\n"
                    "'1','k','7.5','Duration','nsecond','1.234'\n"
                    "'1','k','7.5','SM Frequency','cycle/nsecond','1,25'\n"
                    "'1','k','7.5','SM Frequency','Ghz','1,25'\n",
                    "k|{}|default|SM Frequency|1250000000.0|Hz|none\n"
                    "k|{}|default|time|1234.0|ns|lower");
}

TEST(a_history_in_data_js_moves_over_and_can_grow)
{
    write_json("data.js", HISTORY(ENTRY(1, 10) "," ENTRY(2, 10)));
    assert_contains(IMPORT(0, "data.js"), "stored 2 runs");
    write_json("data.js", HISTORY(ENTRY(2, 10) "," ENTRY(3, 5)));
    assert_contains(IMPORT(0, "data.js"), "it already had 1");
    assert_changes(ASK(0, "changes"), "commit,commit_subject,before,after,worse",
                   "c3|Subject|10|5|true");
    assert_null(strstr(RUN(0, "warpwatch", "export")->out.data, "example.org"));
}

TEST(a_history_of_go_benchmarks_has_times_and_judged_allocations)
{
    assert_reads_as(
        HISTORY("{'commit': {'id': 'c1'}, 'date': 1767225601000, 'tool': 'go', 'benches': ["
                "{'name': 'a', 'value': 3.5, 'unit': 'ns/op\\t 16 B/op'},"
                "{'name': 'b', 'value': 1, 'unit': 'allocs/op'},"
                "{'name': 'c', 'value': 2, 'unit': 'MB/s'}]}"),
        "a|{}|default|time|3.5|ns|lower\nb|{}|default|value|1.0|allocs/op|lower\n"
        "c|{}|default|bandwidth|2.0|MB/s|higher");
}

TEST(a_direction_comes_from_the_unit_or_the_command)
{
    assert_reads_as("[{'name': 'a', 'unit': 'ms/iter', 'value': '1.5', 'range': '± 0.1'}, {'name': "
                    "'b', 'unit': '%', 'value': 0}]",
                    "a|{}|default|time|1500000.0|ns|lower\nb|{}|default|value|0.0|%|none");
    assert_contains(IMPORT_AT(0, "c2", "x"), "'b' does not say which way is better");
    IMPORT_AT(0, "c3", "--db", "other.db", "--better", "higher", "x");
    assert_string_equal(query("other.db", "SELECT better FROM metrics ORDER BY benchmark"),
                        "lower\nhigher");
    assert_reads_as("name,value,unit,better\nuptime,2,s,higher\n",
                    "uptime|{}|default|value|2.0|s|higher");
    assert_refused("name,time_s,better\nuptime,2,higher\n", "a time is better when it is lower");
}

TEST(a_plain_csv_reads_in_long_and_wide_form_and_any_locale)
{
    static const char *const forms[] = {
        "name,n,metric,value,unit\ngemm,8,,1234.5,us\ngemm,8,peak,2,MiB\n",
        "Results,,,\n\nBenchmark,n,time (us),peak [MiB]\ngemm,8,'1,234.5',2\nend of run\n",
        "kernel;n;latency_us;peak_mib;min_us\r\ngemm;8;1.234,5;2;7\r\n",
        "\xef\xbb\xbfname\tn\tduration (ms)\tpeak (MiB)\ngemm\t8,0\t1,2345\t2,0\n",
    };

    for (size_t i = 0; i < WW_COUNT(forms); i++)
        assert_reads_as(forms[i], "gemm|{'n':'8'}|default|peak|2.0|MiB|lower\ngemm|{'n':'8'}|"
                                  "default|time|1234500.0|ns|lower");
    assert_reads_as("name;n;v;value;unit\na;4.096;v12.10;1,5;J\n",
                    "a|{'n':'4096','v':'v12.10'}|default|energy|1.5|J|lower");
    assert_reads_as("name,shape,time_us,peak_mb\na,'128,10',1.5,2.5\n",
                    "a|{'shape':'128,10'}|default|peak|2.5|MB|lower\n"
                    "a|{'shape':'128,10'}|default|time|1500.0|ns|lower");
    assert_refused("name;value;unit\na;1,234;ms\n",
                   "line 2: the comma in '1,234' may mark decimals or thousands");
    assert_refused("name,value,unit\na,1,5,ms\n", "line 2: it has 4 cells, but the header has 3");
    assert_refused("name,value,unit\na,fast,ms\n",
                   "line 2: 'fast' in the column 'value' is not a number");
    assert_refused("name,score\na,1\n", "no column holds values");
    assert_refused("name,value,unit\na,1,\xb5s\n", "line 2: it is not UTF-8");
}

TEST(two_columns_of_a_plain_csv_never_become_one_metric)
{
    static const char *const forms[] = {
        "name,latency_us,Time (us)\na,9,1\n",
        "name,value,unit,latency_us\na,1,us,9\n",
        "name,metric,value (us)\na,,1\na,latency,9\n",
    };

    for (size_t i = 0; i < WW_COUNT(forms); i++)
        assert_reads_as(forms[i],
                        "a|{}|default|latency|9.0|us|lower\na|{}|default|time|1000.0|ns|lower");
}

TEST(a_heading_may_be_a_unit_or_end_with_one_after_a_space)
{
    assert_reads_as("name,s,ms,GB/s,peak MiB\na,8,1.5,900.5,2\n",
                    "a|{'s':'8'}|default|GB/s|900.5|GB/s|higher\n"
                    "a|{'s':'8'}|default|peak|2.0|MiB|lower\n"
                    "a|{'s':'8'}|default|time|1500000.0|ns|lower");
}

TEST(a_plain_csv_may_be_a_history)
{
    write_file("x", "date,commit,name,value,unit\n14.03.2021,c1,a,8,MB\n15.03.2021,c2,a,8,MB\n16."
                    "03.2021,c3,a,16,MB\n");
    IMPORT(0, "x");
    assert_changes(ASK(1, "check"), "commit,metric,after", "c3|memory|16");
}

TEST(the_days_of_a_csv_do_not_pile_onto_an_implied_commit)
{
    git_init();
    git_commit("a");
    write_file("x", "date,name,time_ms\n2021-03-14,a,1\n2021-03-15,a,2\n");
    assert_contains(IMPORT(2, "x"), "it has 'a' for several dates");
    assert_contains(IMPORT(0, "--commit", "HEAD", "x"), "stored 2 runs");
}

TEST(a_unit_may_follow_its_value_without_a_space)
{
    write_file("lines.txt", "gemm 4096 12.5ms\ncopy 3 1/s\n");
    IMPORT_AT(0, "c1", "lines.txt");
    assert_string_equal(ROWS("SELECT benchmark, unit FROM metrics ORDER BY 1"),
                        "copy|1/s\ngemm 4096|ns");
    assert_reads_as("gemm 4096 1e-3s\n", "gemm 4096|{}|default|time|1000000.0|ns|lower");
    assert_refused("a 1 ms\ngemm 4096 95%\n", "line 2: 'gemm 4096 95%' does not have the form");
    assert_refused("gemm 2 \xb5s\n", "line 1: it is not UTF-8");
}

TEST(lines_give_a_name_a_value_and_a_unit)
{
    assert_reads_as("# a note\ngemm n=8 312.5 TFLOPS\n\ncold start: 2 ms\ncold start = 4 ms\n",
                    "cold "
                    "start|{}|default|time|3000000.0|ns|lower\ngemm|{'n':'8'}|default|flops|312.5|"
                    "TFLOPS|higher");
    assert_refused("gemm 1 ms\nall done\n", "line 2: 'all done' does not have the form");
    assert_refused("Hello\nworld\n", "unknown format; expected a run document");
    assert_refused("file,commit\na.json,main\n", "nccl-tests output");
}

TEST(google_benchmarks_csv_reads_like_its_json)
{
    assert_reads_as(
        "Run on (16 X 2445 MHz CPU s)\n"
        "name,iterations,real_time,cpu_time,time_unit,label,error_occurred,error_message,'misses'\n"
        "'BM_sum/8',10,1.5,1.4,us,,,,3\n'BM_sum_BigO',,0.2,0.2,N,,,,\n'BM_sum_RMS',,0.1,0.1,,,,,\n"
        "'BM_bad',,,,,,true,'no GPU'\n",
        "BM_sum|{'arg0':'8'}|default|misses|3.0||none\nBM_sum|{'arg0':'8'}|default|time|1500.0|ns|"
        "lower");
    assert_string_equal(ROWS("SELECT benchmark, message FROM results WHERE status <> 'ok'"),
                        "BM_bad|no GPU");
}

TEST(our_own_csv_reads_back)
{
    static const char *const options[] = {"--csv", "--metrics"};

    assert_reads_as("commit,device,benchmark,T,policy,role,status,median_ns,mean_ns\nc1,H100,scan,"
                    "I32,fast,peer,ok,5,6\n",
                    "scan|{'T':'I32'}|fast|time|5.0|ns|lower");
    write_file("x", "name,time_ms,peak_mb\n=sum,1.5,7\n");
    IMPORT_AT(0, "c2", "x");
    char *rows = ww_strdup(ROWS(METRICS));
    for (size_t i = 0; i < WW_COUNT(options); i++) {
        write_file("all.csv", RUN(0, "warpwatch", "export", options[i])->out.data);
        assert_contains(IMPORT(0, "all.csv"), "stored 0 runs");
        IMPORT(0, "--db", options[i] + 2, "all.csv");
        assert_string_equal(query(options[i] + 2, METRICS), rows);
    }
    free(rows);
}

TEST(our_own_csv_refuses_cells_that_are_no_json_objects)
{
    assert_refused("device,benchmark,policy,status,mean_ns,environment\nH100,b,p,ok,5,[2]\n",
                   "'[2]' in the column 'environment' is not a JSON object");
    assert_refused("device,benchmark,policy,status,mean_ns,policy_params\nH100,b,p,ok,5,{\n",
                   "'{' in the column 'policy_params' is not a JSON object");
    assert_reads_as("run_id,benchmark,axes,metric,value,unit,metrics\nr,b,{},m,1,B,'{''m'':2}'\n",
                    "b|{}|default|m|1.0|B|lower");
}

TEST(a_run_document_may_leave_its_commit_and_start_to_the_command)
{
    assert_reads_as("{'format': 'warpwatch-run/1', 'device': {'name': 'H100'},"
                    " 'results': [{'benchmark': 'a', 'samples_ns': [5]}]}",
                    "a|{}|default|time|5.0|ns|lower");
    RUN(0, "touch", "-d", "2020-01-01", "x");
    assert_contains(IMPORT_AT(0, "c1", "x"), "stored 0 runs");
    assert_contains(IMPORT(2, "x"), "it names no commit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(pytest_benchmark_gives_axes_samples_and_its_commit),
        SANDBOXED(pytests_tests_with_equal_parameters_are_named_alike_in_any_order),
        SANDBOXED(llama_bench_reads_alike_in_its_three_forms),
        SANDBOXED(a_setting_that_llama_bench_adds_later_keeps_tests_apart),
        SANDBOXED(llama_benchs_new_spelling_of_all_layers_continues_the_series),
        SANDBOXED(tritons_providers_are_policies_and_need_a_unit),
        SANDBOXED(files_of_different_names_are_different_benchmarks),
        SANDBOXED(tritons_headings_may_hold_any_label_and_any_name),
        SANDBOXED(compared_files_pair_whatever_their_names),
        SANDBOXED(nccl_tests_read_behind_any_prefix_and_wrong_values_fail),
        SANDBOXED(older_nccl_tests_fail_only_by_their_last_line),
        SANDBOXED(equal_nccl_tables_without_names_pool_only_when_told_to),
        SANDBOXED(nccl_tables_keep_their_own_names),
        SANDBOXED(nsight_computes_counters_are_metrics),
        SANDBOXED(nsight_compute_may_write_decimal_commas_and_its_clocks_in_cycles),
        SANDBOXED(a_history_in_data_js_moves_over_and_can_grow),
        SANDBOXED(a_history_of_go_benchmarks_has_times_and_judged_allocations),
        SANDBOXED(a_direction_comes_from_the_unit_or_the_command),
        SANDBOXED(a_plain_csv_reads_in_long_and_wide_form_and_any_locale),
        SANDBOXED(two_columns_of_a_plain_csv_never_become_one_metric),
        SANDBOXED(a_heading_may_be_a_unit_or_end_with_one_after_a_space),
        SANDBOXED(a_plain_csv_may_be_a_history),
        SANDBOXED(the_days_of_a_csv_do_not_pile_onto_an_implied_commit),
        SANDBOXED(a_unit_may_follow_its_value_without_a_space),
        SANDBOXED(lines_give_a_name_a_value_and_a_unit),
        SANDBOXED(google_benchmarks_csv_reads_like_its_json),
        SANDBOXED(our_own_csv_reads_back),
        SANDBOXED(our_own_csv_refuses_cells_that_are_no_json_objects),
        SANDBOXED(a_run_document_may_leave_its_commit_and_start_to_the_command),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
