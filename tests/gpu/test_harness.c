/* The harness on a real GPU. */
#include "tests/gpu/gpu_main.h"

#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/harness_runs.h"

TEST(faults_are_recorded_against_their_policy_and_the_sweep_goes_on)
{
    RUN(1, FIXTURES, BRIEFLY, "-d", "0", "--kill-after", "2", "-b", "gpu_faults");
    assert_string_equal(outcome_of("default"), "ok");
    assert_contains(outcome_of("illegal"), "crashed: the work failed with CUDA error 700");
    assert_contains(outcome_of("overlong"), "timeout: the worker outlasted --kill-after (2 s)");
    assert_contains(outcome_of("too_wide"), "skipped: a block has 2048 threads");
    assert_contains(outcome_of("too_greedy"),
                    "skipped: a block needs 1048576 bytes of shared memory");
    assert_contains(outcome_of("broken"), "crashed: NVRTC");
    assert_string_equal(outcome_of("last"), "ok");
}

TEST(work_that_synchronises_is_timed_whether_or_not_it_is_marked)
{
    RUN(0, FIXTURES, BRIEFLY, "-d", "0", "-b", "gpu_waits", "-b", "gpu_waits_unmarked");
    assert_contains(recorded("SELECT status, message FROM results ORDER BY benchmark"),
                    "ok|\nok|it waits for the GPU");
}

TEST(a_state_too_large_for_the_gpu_is_skipped_with_the_numbers)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "-d", "0", "-b", "rle_encode", "-a", "T=I64", "-a",
        "Elements[pow2]=40", "-a", "MaxSegSize=2");
    assert_contains(outcome_of("default"),
                    "skipped: the buffer 'keys': cannot allocate 8388608 MiB: the GPU has ");
}

TEST(the_quick_suite_is_right_and_describes_the_card)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "--quick", "--cache", "both", "-d", "0", "-b", "rle_encode");
    assert_string_equal(
        recorded("SELECT count(*) FROM results WHERE policy = 'default' AND status = 'ok' "
                 "AND length(code_hash) = 32 AND json_extract(environment, '$.toolkit') > ''"),
        "24");
}

TEST(every_cub_peer_runs_and_is_right)
{
    char *module = ww_format("%s/../lib/warpwatch-cub.so", getenv("WW_BIN"));
    bool is_built = getenv("WARPWATCH_CUB") || !access(module, F_OK);

    free(module);
    if (!is_built)
        skip();
    RUN(0, "warpwatch-bench", BRIEFLY, "-d", "0", "--policy", "cub", "-a", "Elements=100003", "-b",
        "rle_encode", "-b", "three_way_partition", "-b", "scan", "-b", "select", "-b",
        "reduce_by_key", "-b", "scan_by_key", "-b", "non_trivial_runs", "-b", "batched_copy");
    assert_string_equal(recorded("SELECT status, count(DISTINCT benchmark) FROM results WHERE "
                                 "policy = 'cub' GROUP BY 1"),
                        "ok|8");
}

TEST(the_gpu_and_the_host_get_the_same_input_and_a_run_each)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "-d", "0", "-d", "host", "-b", "rle_encode", "-a", "T=I32",
        "-a", "Elements=99999", "-a", "MaxSegSize=16");
    assert_string_equal(recorded("SELECT count(DISTINCT run_id), count(DISTINCT bytes) FROM "
                                 "results WHERE status = 'ok'"),
                        "2|1");
}

TEST(another_process_on_the_card_gets_a_warning)
{
    ww_err err;
    ww_device *gpu = ww_device_open_gpu(0, &err);

    assert_ok(!gpu, &err);
    assert_contains(RUN(0, FIXTURES, BRIEFLY, "-d", "0", "-b", "gpu_waits")->err.data,
                    "using GPU 0, which disturbs the timings");
    ww_device_close(gpu);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(faults_are_recorded_against_their_policy_and_the_sweep_goes_on),
        SANDBOXED(work_that_synchronises_is_timed_whether_or_not_it_is_marked),
        SANDBOXED(a_state_too_large_for_the_gpu_is_skipped_with_the_numbers),
        SANDBOXED(the_quick_suite_is_right_and_describes_the_card),
        SANDBOXED(every_cub_peer_runs_and_is_right),
        SANDBOXED(the_gpu_and_the_host_get_the_same_input_and_a_run_each),
        SANDBOXED(another_process_on_the_card_gets_a_warning),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
