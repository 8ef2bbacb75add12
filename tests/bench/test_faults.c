/* Whatever goes wrong is recorded against the right policy, and costs nothing else. */
#include "tests/bench/harness_runs.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(each_fault_is_recorded_against_its_policy_and_the_sweep_goes_on)
{
    static const char *const outcomes[][2] = {
        {"default", "ok"},
        {"wrong", "wrong: out[1] is 0x00000007, not 0x00000002"},
        {"lazy", "wrong: out[2] is 0xa5a5a5a5, not 0x00000003"},
        {"eager", "wrong: it wrote out[3], after the 3 expected items"},
        {"overrun", "wrong: it wrote past the end of 'out', at byte 16"},
        {"underrun", "wrong: it wrote before the start of 'out', at byte -4"},
        {"rejected", "wrong: beyond the tolerance"},
        {"killed", "crashed: the worker was ended by signal 9 (Killed) while launching"},
        {"killed_later", "crashed: the worker was ended by signal 9 (Killed) while launching"},
        {"exits", "crashed: the worker exited with status 3 while launching"},
        {"hangs", "timeout: the worker outlasted --kill-after (3 s) while launching"},
        {"misuses", "crashed: unknown axis 'n'; did you mean 'N'?"},
        {"fails", "crashed: the library said no"},
        {"skips", "skipped: not on a Tuesday"},
        {"wrong_later", "wrong: out[0] is 0x00000000, not 0x00000001"},
        {"overrun_later", "wrong: it wrote past the end of 'out', at byte 16"},
        {"clobbers", "wrong: it changed its input: in[0] is 0x09, not 0x01"},
        {"forks", "crashed: the worker was ended by signal 9 (Killed) while launching"},
        {"resizes", "crashed: ww_state_set_bytes belongs in 'set_up'"},
        {"last", "ok"},
    };
    const ww_process *run = RUN(1, FIXTURES, "--rounds", "2", "--target-samples", "10", "--timeout",
                                "100", "--kill-after", "3", "-b", "faults");

    assert_contains(run->err.data, "wrong: faults N=1 under lazy: out[2] is");
    for (size_t i = 0; i < WW_COUNT(outcomes); i++)
        assert_string_equal(outcome_of(outcomes[i][0]), outcomes[i][1]);
    assert_string_equal(recorded("SELECT policy FROM results WHERE median_ns > 0 ORDER BY 1"),
                        "default\nlast");
}

TEST(a_crash_in_set_up_costs_only_that_state)
{
    RUN(1, FIXTURES, BRIEFLY, "-b", "faults", "-a", "N=[13,1]", "--policy", "default");
    assert_string_equal(
        recorded("SELECT json_extract(axes, '$.N'), status, message FROM results ORDER BY 1"),
        "1|ok|\n13|crashed|the worker was ended by signal 6 (Aborted) while setting up");
}

TEST(a_skip_in_a_later_round_keeps_the_earlier_ones)
{
    RUN(0, FIXTURES, BRIEFLY, "--rounds", "2", "-b", "faults", "-a", "N=2", "--policy", "default");
    assert_string_equal(outcome_of("default"), "ok: a round was skipped: the memory is taken");
}

TEST(a_fault_that_no_policy_is_left_to_be_blamed_for_ends_the_round)
{
    RUN(0, FIXTURES, BRIEFLY, "--rounds", "2", "-b", "fickle");
    assert_string_equal(outcome_of("default"), "ok: a round was skipped: the memory is taken");
}

TEST(a_reader_that_has_gone_costs_no_result)
{
    RUN(0, "sh", "-c", "\"$WW_BIN/" FIXTURES "\" --quick -b echo 2>&1 | true");
    assert_string_equal(outcome_of("default"), "ok");
}

TEST(a_state_too_large_for_memory_is_skipped_with_the_numbers)
{
    RUN(0, FIXTURES, BRIEFLY, "--quick", "-b", "echo", "-a", "Size[pow2]=[50,4]");
    assert_string_equal(recorded("SELECT status FROM results ORDER BY 1"), "ok\nskipped");
    assert_contains(recorded("SELECT message FROM results"),
                    "the buffer 'in': cannot allocate 1073741824 MiB: the host has ");
}

TEST(a_policy_too_large_is_skipped_with_the_numbers)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "-d", "host", "-b", "rle_encode", "-a", "T=I8", "-a",
        "Elements=10", "-a", "MaxSegSize=2", "--policy",
        "lookback,threads_per_block=1024,items_per_thread=128");
    assert_contains(recorded("SELECT status, message FROM results"),
                    "skipped|'threads_per_block' and 'items_per_thread' must make a tile of at "
                    "most 65536 items, not 131072");
}

/* Returns the worker's process id once it is stuck. */
static pid_t start_stalling(ww_process *harness)
{
    struct stat file;

    start_program(ARGV(FIXTURES, BRIEFLY, "-b", "stalls", "--shard", "0/1"), harness);
    for (int tries = 0; tries < 6000 && (stat("hanging", &file) || !file.st_size); tries++)
        usleep(10000);
    return (pid_t)strtol(contents_of("hanging"), NULL, 10);
}

static void check_interruption(int signal_number)
{
    ww_process harness = {0};
    pid_t worker = start_stalling(&harness);
    ww_err err;

    kill(worker, signal_number); /* as a scheduler signals every process of a job */
    kill(harness.pid, signal_number);
    assert_ok(ww_process_finish(&harness, &err), &err);
    assert_int_equal(harness.status, 128 + signal_number);
    assert_string_equal(recorded("SELECT axes, status FROM results"), "{\"N\":\"1\"}|ok");
    assert_string_equal(
        recorded("SELECT shard_unfinished, json_extract(extra, '$.source.unfinished') FROM run"),
        "1|1");
    assert_true(kill(worker, 0) && errno == ESRCH);
    ww_process_free(&harness);
}

TEST(ctrl_c_keeps_what_was_measured_and_leaves_no_worker)
{
    check_interruption(SIGINT);
}

TEST(so_do_the_signals_of_a_scheduler)
{
    static const int signals[] = {SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

    for (size_t i = 0; i < WW_COUNT(signals); i++) {
        check_interruption(signals[i]);
        RUN(0, "sh", "-c", "rm hanging warpwatch.db*");
    }
}

TEST(a_worker_does_not_outlive_a_killed_harness)
{
    ww_process harness = {0};
    int status = 0;
    ww_err err;

    prctl(PR_SET_CHILD_SUBREAPER, 1); /* the orphan becomes ours to wait for */
    pid_t worker = start_stalling(&harness);
    kill(harness.pid, SIGKILL);
    assert_ok(ww_process_finish(&harness, &err), &err);
    assert_int_equal(waitpid(worker, &status, 0), worker);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    ww_process_free(&harness);
}

TEST(an_unwritable_destination_is_found_before_measuring)
{
    write_file("notes.txt", "not a database, and not a folder");
    mkdir("folder", 0777);
    assert_contains(RUN(2, FIXTURES, "-b", "traced", "--db", "notes.txt")->err.data, "notes.txt");
    assert_contains(RUN(2, FIXTURES, "-b", "traced", "--json", "notes.txt/run.json")->err.data,
                    "cannot write 'notes.txt/run.json': Not a directory");
    assert_contains(RUN(2, FIXTURES, "-b", "traced", "--csv", "folder")->err.data,
                    "cannot write 'folder': Is a directory");
    assert_contains(RUN(2, FIXTURES, "-b", "traced", "--db", "a", "--md", "./a")->err.data,
                    "'./a' is named for two outputs");
    assert_int_equal(access("trace", F_OK), -1);
    assert_string_equal(contents_of("notes.txt"), "not a database, and not a folder");
}

TEST(results_are_rescued_when_a_destination_fails_at_the_end)
{
    const ww_process *run = RUN(2, FIXTURES, BRIEFLY, "-b", "traced", "--json", "/dev/full");

    assert_contains(run->err.data, "No space left on device; the results are in './warpwatch-run-");
    assert_contains(RUN(0, "sh", "-c", "cat warpwatch-run-*.json")->out.data, "\"fancy\"");
}

static void check_rescue(const char *script, const char *cause)
{
    const ww_process *run =
        RUN(2, "bash", "-o", "pipefail", "-c", script, "bash", BRIEFLY, "-b", "echo", "--quick");

    assert_contains(run->err.data, cause);
    assert_contains(run->err.data, "; the results are in './warpwatch-run-");
    assert_contains(RUN(0, "sh", "-c", "cat warpwatch-run-*; rm warpwatch-run-*")->out.data,
                    "\"echo\"");
}

TEST(results_are_rescued_when_standard_output_was_to_hold_them)
{
    check_rescue("\"$WW_BIN/" FIXTURES "\" \"$@\" --json stdout >/dev/full",
                 "cannot write to stdout: No space left on device");
    check_rescue("exec > >(true); wait $!; \"$WW_BIN/" FIXTURES "\" \"$@\" --json stdout",
                 "cannot write to stdout: Broken pipe");
}

TEST(a_name_that_could_not_be_stored_is_refused_before_measuring)
{
    char *value = ww_format("Note=%05000d", 1), *name = ww_format("N%05000d=1", 1);

    assert_contains(RUN(2, FIXTURES, "-b", "traced", "--json", "a", "--label", value)->err.data,
                    "axes.Note: it must be a string of at most 4096 bytes");
    assert_contains(RUN(2, FIXTURES, "-b", "traced", "--json", "a", "--label", name)->err.data,
                    "longer than the limit of 4096 bytes");
    assert_int_equal(access("trace", F_OK), -1);
    free(value);
    free(name);
}

TEST(too_many_buffers_are_skipped_before_any_is_made)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "-d", "host", "-b", "batched_copy", "--quick", "-a",
        "Elements[pow2]=40", "-a", "MaxBufferSize=8", "-a", "Randomize=0");
    assert_contains(outcome_of("default"), "buffers, and the limit is 2^31");
}

TEST(the_noise_of_one_sample_is_unknown)
{
    const char *table =
        RUN(0, FIXTURES, BRIEFLY, "--target-samples", "1", "-b", "echo", "--quick")->out.data;

    assert_contains(table, "samples");
    assert_null(strstr(table, "noise"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(each_fault_is_recorded_against_its_policy_and_the_sweep_goes_on),
        SANDBOXED(a_crash_in_set_up_costs_only_that_state),
        SANDBOXED(a_skip_in_a_later_round_keeps_the_earlier_ones),
        SANDBOXED(a_fault_that_no_policy_is_left_to_be_blamed_for_ends_the_round),
        SANDBOXED(a_reader_that_has_gone_costs_no_result),
        SANDBOXED(a_state_too_large_for_memory_is_skipped_with_the_numbers),
        SANDBOXED(a_policy_too_large_is_skipped_with_the_numbers),
        SANDBOXED(ctrl_c_keeps_what_was_measured_and_leaves_no_worker),
        SANDBOXED(so_do_the_signals_of_a_scheduler),
        SANDBOXED(a_worker_does_not_outlive_a_killed_harness),
        SANDBOXED(an_unwritable_destination_is_found_before_measuring),
        SANDBOXED(results_are_rescued_when_a_destination_fails_at_the_end),
        SANDBOXED(results_are_rescued_when_standard_output_was_to_hold_them),
        SANDBOXED(a_name_that_could_not_be_stored_is_refused_before_measuring),
        SANDBOXED(too_many_buffers_are_skipped_before_any_is_made),
        SANDBOXED(the_noise_of_one_sample_is_unknown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
