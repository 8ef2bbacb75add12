/* Kernels as the cause of a change: their names, their differences, their storage and evidence. */
#include <stdlib.h>
#include <string.h>

#include "server/judge/kernels/diff.h"
#include "server/judge/kernels/instructions.h"
#include "server/judge/kernels/name.h"
#include "server/judge/kernels/occupancy.h"
#include "tests/support/fixtures.h"
#include "tests/support/reports.h"
#include "tests/support/serving.h"

#define H100 "NVIDIA H100 80GB HBM3"
#define KERNEL(name, hash, registers, rest)                                                        \
    "{'name': '" name "', 'code_hash': '" hash "', 'registers': " #registers                       \
    ", 'threads': 256, 'blocks': 9" rest "}"
#define SWEEP(version, hash, registers)                                                            \
    KERNEL("_ZN3cub10CUB_" #version "6detail11SweepKernelINS1_6policyEEEvT_", hash, registers, "")
#define PLAIN(name) KERNEL(name, name, 32, "")
#define MEMSET "{'name': 'memset'}"

TEST(a_name_loses_its_namespaces_and_arguments)
{
    static const char *const names[][2] = {
        {"_ZN3cub17CUB_300200_SM_9006detail4scan16DeviceScanKernelINS2_3hubIiEEEEvT_",
         "DeviceScanKernel"},
        {"_Z4copyPf", "copy"},
        {"_Z4copy5Tuple", "copy"},
        {"_ZL6hiddenv", "hidden"},
        {"_ZN2ns4sortB5cxx11Ev", "sort"},
        {"_ZN43_GLOBAL__N__b6de9c8c_10_SoftMax_cu_9f978f637softmaxIfEEvPT_", "softmax"},
        {"__nv_static_26__9a1c_4_k_cu_main__Z5innerPf", "inner"},
        {"void at::(anonymous namespace)::fill<a::b>(float*)", "fill"},
        {"nvjet_sm90_tst_128x64", "nvjet_sm90_tst_128x64"},
        {"_ZN99cut_short", "_ZN99cut_short"},
        {"_ZN3cubB", "cub"},
        {"<lambda>", "<lambda>"},
    };

    for (size_t i = 0; i < WW_COUNT(names); i++) {
        char *name = ww_kernel_short_name(names[i][0]);

        assert_string_equal(name, names[i][1]);
        free(name);
    }
}

static void assert_diff(const char *old, const char *new, const char *expected)
{
    json_t *before = json_from(old), *after = json_from(new);
    json_t *report = json_pack("{so}", "diff", ww_diff_kernels(before, after, H100));

    assert_string_equal(json_is_null(json_object_get(report, "diff"))
                            ? "unknown"
                            : columns(report, "diff", "summary"),
                        expected);
    json_decref(report);
    json_decref(before);
    json_decref(after);
}

TEST(each_difference_has_its_line)
{
    static const char *const cases[][3] = {
        {"[" SWEEP(300200, "a", 64) "]", "[" SWEEP(300300, "a", 64) "]", ""},
        {"[" SWEEP(300200, "a", 64) "]", "[" SWEEP(300300, "b", 80) "]",
         "SweepKernel: registers 64 → 80, so 3 blocks fit an SM in place of 4 (occupancy 50% → "
         "38%)"},
        {"[" KERNEL("k", "a", 32, ", 'attributes': {'programmatic_stream_serialization': 1}") "]",
         "[" KERNEL("k", "a", 32, "") "]",
         "k: same code, no longer launched with programmatic serialization"},
        {"[" KERNEL("k", "a", 32, ", 'local_bytes': 0") "]",
         "[" KERNEL("k", "b", 32, ", 'local_bytes': 232") "]",
         "k: spills and stack 0 → 232 bytes per thread"},
        {"[" KERNEL("k", "a", 32, ", 'code_bytes': 512") "]",
         "[" KERNEL("k", "b", 32, ", 'code_bytes': 640, 'attributes': {'priority': -2}") "]",
         "k: other instructions (512 → 640 bytes), now launched with priority -2"},
        {"[" PLAIN("a") "]", "[" MEMSET "," PLAIN("a") "," PLAIN("a") "]",
         "a: launched 2 times in place of 1\nmemset: now launched"},
        {"[" PLAIN("a") "," PLAIN("b") "]", "[" PLAIN("b") "]", "a: no longer launched"},
        {"[" PLAIN("gemm_64") "]", "[" PLAIN("gemm_128") "]",
         "gemm_128: other instructions, in place of gemm_64"},
        {"[" PLAIN("a") "," PLAIN("b") "]", "[" PLAIN("b") "," PLAIN("a") "]",
         "b: place in the order of launches 2 → 1"},
        {"[" PLAIN("a") "," PLAIN("a") "]",
         "[" KERNEL("a", "x", 32, "") "," KERNEL("a", "x", 32, "") "]", "a: other instructions"},
        {"[{'name': 'k', 'registers': 8}]", "[{'name': 'k', 'registers': 8}]", "unknown"},
        {"[{'name': 'k', 'registers': 8}]", "[{'name': 'k', 'registers': 9}]",
         "k: registers 8 → 9"},
        {"[]", "[" PLAIN("a") "]", "unknown"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_diff(cases[i][0], cases[i][1], cases[i][2]);
}

TEST(calculated_occupancy_is_what_the_driver_answered_on_an_h100)
{
    static const int launches[][4] = {
        /* registers, shared bytes, threads, blocks */
        {26, 0, 128, 16},    {168, 213268, 384, 1}, {48, 0, 128, 10},
        {32, 2064, 512, 4},  {24, 100, 32, 32},     {56, 57088, 256, 4},
        {32, 61696, 512, 3}, {91, 8960, 448, 1},    {71, 8960, 448, 2},
    };

    for (size_t i = 0; i < WW_COUNT(launches); i++) {
        json_t *launch = json_pack("{sisisi}", "registers", launches[i][0], "shared_bytes",
                                   launches[i][1], "threads", launches[i][2]);

        assert_int_equal(ww_occupancy_of(launch, H100).blocks_per_sm, launches[i][3]);
        assert_int_equal(ww_occupancy_of(launch, "NVIDIA T4").blocks_per_sm, 0);
        json_decref(launch);
    }
}

TEST(a_diff_of_instructions_passes_over_renumbered_registers_and_targets)
{
    ww_strings old = {0}, new = {0};

    ww_split("S2R R0, SR_TID.X|@!P0 BRA 0x40|MOV R1, 0x1|MOV R2, 0x2|LDG.E R2, [R4.64]|EXIT", '|',
             &old);
    ww_split("S2R R7, SR_TID.X|@!P1 BRA 0x50|MOV R3, 0x1|MOV R4, 0x2|STL [R1], R4.reuse|"
             "LDG.E R6, [R8.64]|EXIT",
             '|', &new);
    json_t *diff = ww_diff_listings(&old, &new);

    assert_string_equal(ww_json_member(diff, "summary"), "6 → 7 instructions (STL +1)");
    assert_json(json_object_get(diff, "diff"),
                "['@@ -3 +3 @@', ' MOV R3, 0x1', ' MOV R4, 0x2', '+STL [R1], R4.reuse',"
                " ' LDG.E R6, [R8.64]', ' EXIT']");
    json_decref(diff);
    ww_strings_free(&old);
    ww_strings_free(&new);
}

#define WITH_CODE(sha, ancestors, us, hash, base64)                                                \
    "{'format': 'warpwatch-run/1', 'started_at': '2026-03-01T02:00:00Z', 'device': {'name': "      \
    "'H100'}, 'commit': {'sha': '" sha "', 'branch': 'main', 'ancestors': [" ancestors "]},"       \
    " 'results': [{'benchmark': 'scan', 'samples_ns': [" #us "000, " #us                           \
    "010], 'kernels': [" KERNEL("k", hash, 32, "") "]}], 'machine_code': {'" hash                  \
                                                   "': {'sm': 90, 'base64': '" base64 "'}}}"

/* "MOV\n" and "MOV\nSTL\n". */
static void import_two_kernels(void)
{
    write_json("runs.json", "[" WITH_CODE("c1", "", 100, "a", "TU9WCg==") "," WITH_CODE(
                                "c2", "'c1'", 200, "b", "TU9WClNUTAo=") "]");
    RUN(0, "warpwatch", "import", "runs.json");
}

TEST(instructions_are_shown_from_a_database_and_from_a_server)
{
    import_two_kernels();
    char *id = ww_strdup(json_string_value(first_change(ASK(0, "changes"), "id")));
    static const char shown[] = "# k\n# 1 → 2 instructions (STL +1)\n@@ -1 +1 @@\n MOV\n+STL\n";

    install_nvdisasm();
    serve();
    assert_string_equal(RUN(0, "warpwatch", "instructions", id)->out.data, shown);
    assert_string_equal(RUN(0, "warpwatch", "instructions", id, "--url", server_url)->out.data,
                        shown);
    assert_int_equal(get("/api/v1/instructions?old=a&new=c"), 404);
    RUN(0, "sed", "-i", "2i echo 'fatal: no such architecture' >&2; exit 1", "bin/nvdisasm");
    assert_int_equal(get("/api/v1/instructions?old=a&new=b"), 501);
    assert_contains(RUN(2, "warpwatch", "instructions", id)->err.data, "no such architecture");
    free(id);
}

TEST(an_export_has_the_kernels_and_their_code_and_is_the_same_run_without_the_code)
{
    import_two_kernels();
    write_file("export.json", RUN(0, "warpwatch", "export")->out.data);
    RUN(0, "warpwatch", "import", "--db", "copy.db", "export.json");
    assert_string_equal(query("copy.db", "SELECT * FROM machine_code ORDER BY 1"),
                        "a|90|TU9WCg==\nb|90|TU9WClNUTAo=");
    RUN(0, "sed", "-i", "s/, .machine_code.: {[^}]*}}//g", "runs.json");
    RUN(0, "warpwatch", "import", "runs.json");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM run"), "2");
}

TEST(a_list_that_is_no_list_of_launches_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"3", "results[0].kernels: it must be an array"},
        {"[{}]", "kernels[0]: it must be an object with a name"},
        {"[{'name': 'k', 'registers': -1}]", "kernels[0].registers: it must be a whole number"},
        {"[{'name': 'k', 'code_hash': 7}]", "kernels[0].code_hash: it must be a string"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        char *text = ww_format(
            DOCUMENT("'sha': 'c1'", "{'benchmark': 'b', 'samples_ns': [1], 'kernels': %s}"),
            cases[i][0]);

        write_json("run.json", text);
        assert_contains(RUN(2, "warpwatch", "import", "run.json")->err.data, cases[i][1]);
        free(text);
    }
    write_json("run.json", WITH_CODE("c1", "", 1, "a", "not base64"));
    assert_contains(RUN(2, "warpwatch", "import", "run.json")->err.data,
                    "machine_code.a: it needs");
}

TEST(kernels_that_the_first_release_kept_as_an_unknown_key_are_adopted)
{
    write_first_version(WW_DEFAULT_DB);
    query(WW_DEFAULT_DB, "UPDATE result SET extra = iif(run_id = 1, '{\"kernels\":[3]}',"
                         " '{\"kernels\":[{\"name\":\"memset\"}]}')");
    RUN(0, "warpwatch", "changes");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT DISTINCT extra, kernel_list_id FROM result"
                                             " ORDER BY 2"),
                        "{\"kernels\":[3]}|\n|1");
}

static void store_kernels(int first, int last, double us, const char *kernels)
{
    store_days(first, last, (made_result){us, .kernels = kernels});
}

TEST(with_the_same_kernels_a_step_needs_more_runs_and_says_so)
{
    store_kernels(0, 11, 100, "[" PLAIN("a") "]");
    RUN(0, "warpwatch", "backup", "before.db");
    STORE((.day = 12), {103, .kernels = "[" PLAIN("b") "]"});
    assert_changes(ASK(0, "changes"), "confidence,cause", "confirmed|code");
    RUN(0, "sh", "-c", "rm warpwatch.db*; mv before.db warpwatch.db");
    STORE((.day = 12), {103, .kernels = "[" PLAIN("a") "]"});
    assert_changes(ASK(0, "changes"), "confidence,cause", "provisional|unknown");
    store_kernels(13, 17, 103, "[" PLAIN("a") "]");
    assert_changes(ASK(0, "changes"), "confidence,cause", "confirmed|unknown");
    assert_contains(RUN(0, "warpwatch", "changes")->out.data, "the device code did not change");
}

TEST(a_step_is_placed_where_the_kernels_changed)
{
    store_kernels(0, 11, 100, "[" PLAIN("a") "]");
    STORE((.day = 12), {100.9, .kernels = "[" PLAIN("b") "]"}); /* nearer to the old level */
    store_kernels(13, 20, 102, "[" PLAIN("b") "]");
    assert_changes(ASK(0, "changes"), "commit,cause", "c12|code");
}

TEST(more_work_is_a_cause_of_its_own)
{
    store_days(0, 5, (made_result){100, .items = 1000, .kernels = "[{'name': 'k', 'blocks': 4}]"});
    store_days(6, 8, (made_result){200, .items = 2000, .kernels = "[{'name': 'k', 'blocks': 8}]"});
    assert_changes(ASK(0, "changes"), "commit,cause", "c6|work");
    assert_contains(RUN(0, "warpwatch", "changes")->out.data,
                    "the work changed (items: 1000 → 2000); k: blocks 4 → 8");
}

TEST(a_device_that_skips_commits_reports_a_change_where_another_pins_it)
{
    for (int day = 0; day <= 20; day += 5)
        STORE((.day = day, .device = "A100"), {day < 12 ? 200 : 300});
    store_days(0, 11, (made_result){100});
    assert_changes(ASK(0, "changes"), "device,commit,previous_commit", "A100|c15|c10");
    store_days(12, 20, (made_result){150});
    assert_changes(ASK(0, "changes"), "device,commit,previous_commit,commit_count",
                   "A100|c12|c11|1\nH100|c12|c11|1");
    assert_changes(ASK(1, "check", "--commit", "c15"), "device,commit", "A100|c12\nH100|c12");
    serve();
    assert_each(json_object_get(get_json("/api/v1/change-groups"), "groups"), "count", "[2]");
    RUN(0, "warpwatch", "runs", "exclude", "--commit", "c12");
    assert_changes(ASK(0, "changes"), "device,commit", "A100|c15\nH100|c13");
}

TEST(a_compiler_in_a_google_benchmark_context_is_in_the_environment_under_any_name)
{
    for (int i = 0; i < 2; i++) {
        char *text = ww_format(
            "{'context': {'num_cpus': 4, 'KOKKOS_COMPILER_GNU': '13%d0', 'GIT_COMMIT_HASH': 'h%d'},"
            " 'benchmarks': [{'name': 'b', 'iterations': 9, 'real_time': %d, 'cpu_time': %d,"
            " 'time_unit': 'us'}]}",
            2 + i, i, 1 + 9 * i, 1 + 9 * i);

        write_json(i ? "new.json" : "old.json", text);
        free(text);
    }
    const ww_process *compared =
        RUN(0, "sh", "-c", "\"$WW_BIN/warpwatch\" compare old.json new.json; :");
    assert_contains(compared->out.data,
                    "compiler: KOKKOS_COMPILER_GNU 1320 → KOKKOS_COMPILER_GNU 1330\n");
}

TEST(every_change_in_the_real_history_of_cub_has_its_kernel)
{
    RUN(0, "sh", "-c",
        "gzip -dc \"$WW_SOURCE/examples/cub-history/h100.json.gz\" | \"$WW_BIN/warpwatch\" import "
        "-");
    const char *text = RUN(0, "warpwatch", "changes")->out.data;

    assert_contains(text, "DeviceSelectSweepKernel: registers 64 → 80, so 3 blocks fit an SM");
    assert_contains(text, "same code, no longer launched with programmatic serialization");
    assert_string_equal(query(WW_DEFAULT_DB,
                              "SELECT DISTINCT cause, json_array_length(kernel_diff) > 0"
                              " FROM changes"),
                        "code|1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_loses_its_namespaces_and_arguments),
        cmocka_unit_test(each_difference_has_its_line),
        cmocka_unit_test(calculated_occupancy_is_what_the_driver_answered_on_an_h100),
        cmocka_unit_test(a_diff_of_instructions_passes_over_renumbered_registers_and_targets),
        SERVING(instructions_are_shown_from_a_database_and_from_a_server),
        SANDBOXED(an_export_has_the_kernels_and_their_code_and_is_the_same_run_without_the_code),
        SANDBOXED(a_list_that_is_no_list_of_launches_is_refused_with_its_place),
        SANDBOXED(kernels_that_the_first_release_kept_as_an_unknown_key_are_adopted),
        SANDBOXED(with_the_same_kernels_a_step_needs_more_runs_and_says_so),
        SANDBOXED(a_step_is_placed_where_the_kernels_changed),
        SANDBOXED(more_work_is_a_cause_of_its_own),
        SANDBOXED(every_change_in_the_real_history_of_cub_has_its_kernel),
        SERVING(a_device_that_skips_commits_reports_a_change_where_another_pins_it),
        SANDBOXED(a_compiler_in_a_google_benchmark_context_is_in_the_environment_under_any_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
