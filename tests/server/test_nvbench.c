#include "tests/support/fixtures.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAMPLES                                                                                    \
    "SELECT group_concat(time_ns, ' ') FROM (SELECT * FROM samples ORDER BY commit_sha, axes, "    \
    "sample)"
#define ALL_SAMPLES "54816.0 54848.0 54992.0 54800.0 60000.0 62000.0"

TEST(the_old_layouts_continue_one_series_of_the_model_at_any_index)
{
    copy_fixtures();
    IMPORT_AT(0, "c1", "nvbench/arrays.json");
    IMPORT_AT(0, "c2", "nvbench/objects.json");
    assert_string_equal(
        ROWS("SELECT commit_sha, device, series_id = min(series_id) OVER (), mean_ns, stddev_ns,"
             " sample_count, bytes, items FROM results ORDER BY 1, 2"),
        "c1|NVIDIA GeForce RTX 3080|1|20100.0|402.0|200|8388608|\n"
        "c2|NVIDIA GeForce RTX 3080|1|20100.0|402.0|200||1048576\n"
        "c2|Quadro GV100|0|30000.0||3||");
    assert_string_equal(ROWS("SELECT DISTINCT benchmark, axes FROM results"),
                        "scan|{\"Elements\":\"1048576\",\"Fill\":\"0.25\",\"T\":\"I32\"}");
}

TEST(states_keep_their_times_or_their_reasons)
{
    copy_fixtures();
    IMPORT_AT(0, "c1", "nvbench/tags.json");
    assert_string_equal(
        ROWS("SELECT json_extract(axes, '$.\"Block size\"'), json_extract(axes, '$.Variant'), "
             "status, mean_ns, bytes,"
             " sm_clock_mhz, message FROM results WHERE device = 'NVIDIA H200' ORDER BY 1, 2"),
        "128|flat|ok|54864.0|134217728|1980.0|\n"
        "128|strided|ok|61000.0|||\n"
        "256|flat|skipped||||Too small.\n"
        "256|strided|crashed||||Unexpected error: an illegal memory access was encountered\n"
        "512|flat|skipped||||Unexpected error: bad allocation: out of memory\n"
        "512|strided|skipped||||nvbench kept no sample, as when the GPU is throttled throughout");
    assert_string_equal(ROWS(SAMPLES), ALL_SAMPLES);
}

TEST(device_names_only_what_ran_without_a_gpu)
{
    copy_fixtures();
    assert_contains(IMPORT_AT(0, "c1", "--device", "Grace", "nvbench/tags.json"),
                    "keeping the device 'NVIDIA H200'");
    assert_string_equal(ROWS("SELECT benchmark, device, mean_ns FROM results"
                             " WHERE device <> 'NVIDIA H200'"),
                        "plan|Grace|0.25");
}

TEST(sidecars_are_found_after_a_rename_and_through_a_link)
{
    copy_fixtures();
    assert_int_equal(rename("nvbench/tags.json", "nvbench/night.json"), 0);
    IMPORT_AT(0, "c1", "nvbench/night.json");
    assert_int_equal(rename("nvbench/tags.json-bin", "nvbench/night.json-bin"), 0);
    IMPORT_AT(0, "c2", "nvbench/night.json");
    assert_int_equal(symlink("nvbench/night.json", "latest.json"), 0);
    IMPORT_AT(0, "c3", "latest.json");
    assert_string_equal(ROWS(SAMPLES), ALL_SAMPLES " " ALL_SAMPLES " " ALL_SAMPLES);
}

TEST(a_missing_sidecar_is_named_and_its_summary_serves)
{
    copy_fixtures();
    assert_int_equal(unlink("nvbench/tags.json-bin/0.bin"), 0);
    assert_contains(IMPORT_AT(0, "c1", "nvbench/tags.json"),
                    "missing sidecar 'nvbench/tags.json-bin/0.bin'\n");
    assert_string_equal(ROWS(SAMPLES), "60000.0 62000.0");
    assert_string_equal(ROWS("SELECT sample_count, mean_ns, median_ns, stddev_ns FROM results"
                             " WHERE bytes"),
                        "4|54864.0|54832.0|90.5");
    copy_fixtures();
    assert_contains(IMPORT_AT(0, "c1", "nvbench/tags.json"), "stored 0 runs");
}

TEST(a_sidecar_of_another_run_is_not_used)
{
    copy_fixtures();
    write_file("nvbench/tags.json-bin/0.bin", "12345678");
    write_file("nvbench/tags.json-bin/1.bin", "77777777");
    const char *said = IMPORT_AT(0, "c1", "nvbench/tags.json");
    assert_contains(said, "0.bin' has 8 bytes, not 4 for each of 4 samples");
    assert_contains(said, "1.bin' is from another run");
    write_file("nvbench/tags.json-bin/1.bin", "\xff\xff\xff\xff\xff\xff\xff\xff");
    assert_contains(IMPORT_AT(0, "c2", "nvbench/tags.json"), "1.bin' is damaged");
    assert_string_equal(ROWS(SAMPLES), "");
}

TEST(a_recorded_path_cannot_lead_out_of_the_folder_or_into_a_pipe)
{
    copy_fixtures();
    assert_int_equal(rename("nvbench/tags.json-bin/0.bin", "0.bin"), 0);
    assert_int_equal(unlink("nvbench/tags.json-bin/1.bin"), 0);
    assert_int_equal(mkfifo("nvbench/tags.json-bin/1.bin", 0600), 0);
    edit_file("nvbench/tags.json", "nvbench/tags.json", "/builds/out/tags.json-bin", "..");
    assert_contains(IMPORT_AT(0, "c1", "nvbench/tags.json"), "1.bin' has 0 bytes");
    assert_string_equal(ROWS(SAMPLES), "");
}

TEST(two_cards_of_a_model_and_a_repeated_state_are_reruns_of_one_series)
{
    copy_fixtures();
    edit_file("nvbench/objects.json", "cards.json", "Quadro GV100", "GeForce RTX 3080");
    edit_file("nvbench/objects.json", "twice.json", "\"device\": 0", "\"device\": 1");
    IMPORT_AT(0, "c1", "cards.json");
    IMPORT_AT(0, "c2", "twice.json");
    assert_string_equal(ROWS("SELECT count(DISTINCT run_id), count(DISTINCT series_id)"
                             " FROM results"),
                        "4|1");
}

TEST(a_batch_alone_is_a_series_of_its_own)
{
    copy_fixtures();
    edit_file("nvbench/arrays.json", "batch.json", "(Cold)", "(Batch)");
    IMPORT_AT(0, "c1", "batch.json");
    assert_string_equal(
        ROWS("SELECT json_extract(axes, '$.Cache'), mean_ns, sample_count FROM results"),
        "hot|20100.0|200");
}

TEST(a_mistake_is_refused_with_its_place)
{
    static const char *const cases[][4] = {
        {"nvbench/tags.json", "\"6.1e-05\"", "\"6,1e-05\"",
         "'x.json': benchmarks[0].states[1].summaries[1] (nv/cold/time/gpu/mean): expected a "
         "number, not \"6,1e-05\""},
        {"nvbench/objects.json", "\"device\": 1", "\"device\": 7",
         "benchmarks[0].states[\"Device=1 T=I32 Elements=2^20 Fill=0.25\"].device: expected the "
         "id"},
        {"nvbench/arrays.json", "2.01e-05", "1e200", "states[0]: summary.mean_ns: a time must be"},
        {"nvbench/arrays.json", "\"name\": \"scan\",", "", "benchmarks[0].name: it is missing"},
        {"nvbench/arrays.json", "\"Fill\"", "\"T\"", "axis_values[2]: a second axis is named 'T'"},
        {"nvbench/arrays.json", "false}]}]}", "fa", "'x.json': line 17, column"},
    };

    copy_fixtures();
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        edit_file(cases[i][0], "x.json", cases[i][1], cases[i][2]);
        assert_contains(IMPORT_AT(2, "c1", "x.json"), cases[i][3]);
    }
    assert_int_equal(access("warpwatch.db", F_OK), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_old_layouts_continue_one_series_of_the_model_at_any_index),
        SANDBOXED(states_keep_their_times_or_their_reasons),
        SANDBOXED(device_names_only_what_ran_without_a_gpu),
        SANDBOXED(sidecars_are_found_after_a_rename_and_through_a_link),
        SANDBOXED(a_missing_sidecar_is_named_and_its_summary_serves),
        SANDBOXED(a_sidecar_of_another_run_is_not_used),
        SANDBOXED(a_recorded_path_cannot_lead_out_of_the_folder_or_into_a_pipe),
        SANDBOXED(two_cards_of_a_model_and_a_repeated_state_are_reruns_of_one_series),
        SANDBOXED(a_batch_alone_is_a_series_of_its_own),
        SANDBOXED(a_mistake_is_refused_with_its_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
