/* --tune from the command line, on the benchmark of tunable.c and on a built-in one. */
#include "tests/bench/harness_runs.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/json.h"

/* The budget is never reached: the search ends when it has tried everything. Hot samples spare
 * the flushing of the cache, which would take most of the time. */
#define TUNE                                                                                       \
    FIXTURES, "--tune", "t.json", "--budget", "1000", "--rounds", "6", "--cache", "hot",           \
        "--batch-size", "1", "-b", "tunable"

/* The file's rows without their device, which is this machine's. */
static const char *rows(void)
{
    static ww_buf text;
    json_t *document = json_loads(contents_of("t.json"), 0, NULL), *row;
    size_t i;

    ww_buf_free(&text);
    json_array_foreach (json_object_get(document, "tunings"), i, row) {
        json_object_del(row, "device");
        ww_json_print(row, JSON_COMPACT, &text);
    }
    json_decref(document);
    return ww_buf_text(&text);
}

static int calls(const char *line)
{
    int count = 0;

    for (const char *at = contents_of("calls"); (at = strstr(at, line)); at++)
        count++;
    return count;
}

#define RANGE "\"min_items\":16385,\"max_items\":262144,"

TEST(it_finds_the_best_for_all_states_and_survives_faulty_variants)
{
    setenv("WITH_FAULTS", "1", 1);
    const ww_process *run = RUN(0, TUNE, "--quick", "--kill-after", "2");
    unsetenv("WITH_FAULTS");

    assert_contains(run->err.data, "under default,width=3: out[0] is 0x00000029, not 0x0000002a");
    assert_contains(run->err.data, "under default,width=4: the worker was ended by signal 9");
    assert_contains(run->err.data, "under default,width=5: the worker outlasted --kill-after");
    assert_contains(run->out.data, "I32, 2^14 < items <= 2^18");
    assert_contains(run->out.data, "Checked and timed 11 variants");
    assert_contains(run->out.data, "and 3 failed");
    assert_string_equal(rows(), "{\"types\":[\"I32\"]," RANGE "\"policy\":{\"width\":9}}");
    assert_int_equal(calls("prepare 16\n"), 0);
    assert_int_equal(access("t.json.progress", F_OK), -1);
    assert_int_equal(access("warpwatch.db", F_OK), -1);
}

TEST(the_file_changes_the_default_within_its_class_and_nowhere_else)
{
    RUN(0, TUNE, "--quick");
    assert_int_equal(calls("reference"), 4); /* each state's for the search, and for the finals */
    assert_int_equal(calls("prepare 15\n"), 1); /* a clear loser sees one state, once */
    RUN(0, FIXTURES, BRIEFLY, "--tunings", "t.json", "-b", "tunable", "-a", "Shape=1", "-a",
        "Items=[16384,16385,262144,262145]");
    assert_string_equal(
        recorded(
            "SELECT json_extract(axes, '$.T'), json_extract(axes, '$.Items') FROM results WHERE "
            "json_extract(policy_params, '$.width') = 9 ORDER BY 2"),
        "I32|16385\nI32|262144");
}

TEST(where_nothing_is_better_it_holds_the_present_tuning)
{
    setenv("NOTHING_IS_BETTER", "1", 1);
    assert_contains(RUN(0, TUNE)->out.data, "none: no variant was better");
    unsetenv("NOTHING_IS_BETTER");
    assert_string_equal(rows(), "{\"types\":[\"I32\",\"F32\"]," RANGE "\"policy\":{\"width\":2}}");
}

TEST(tuning_again_keeps_other_rows_and_changes_nothing_more)
{
    write_file(
        "t.json",
        "\xef\xbb\xbf{\"format\": \"warpwatch-tunings/1\", \"for\": \"tunable\",\r\n\"tunings\": ["
        "{\"note\": \"mine\", \"device\": \"host\", \"max_items\": 20000, \"policy\": {\"width\": "
        "1}}]}");
    RUN(0, TUNE, "--quick");
    assert_string_equal(
        rows(),
        "{\"types\":[\"I32\"],\"min_items\":20001,\"max_items\":262144,\"policy\":{\"width\":9}}"
        "{\"note\":\"mine\",\"max_items\":20000,\"policy\":{\"width\":1}}");
    char *first = ww_strdup(contents_of("t.json"));
    RUN(0, TUNE, "--quick", "--seed", "7");
    assert_string_equal(contents_of("t.json"), first);
    free(first);
}

TEST(a_finalist_that_turns_out_wrong_does_not_win)
{
    setenv("WRONG_IN_THE_FINALS", "1", 1);
    assert_contains(RUN(0, TUNE, "--quick")->err.data, "under default,width=9: out[0] is");
    unsetenv("WRONG_IN_THE_FINALS");
    assert_contains(rows(), "{\"width\":2}");
}

TEST(a_state_of_no_items_is_in_the_smallest_class)
{
    RUN(0, TUNE, "--quick", "-a", "Items=0");
    assert_string_equal(rows(),
                        "{\"types\":[\"I32\"],\"max_items\":1024,\"policy\":{\"width\":9}}");
}

TEST(a_budget_that_is_spent_leaves_later_classes_alone_and_cuts_the_finals_short)
{
    const ww_process *run =
        RUN(0, FIXTURES, "--tune", "t.json", "--budget", "0.1", "--rounds", "1000", "-b", "tunable",
            "-a", "Items[pow2]=[8:60:4]", "--policy", "default,width=9");

    assert_contains(run->out.data, "none: the budget left no time for it");
    assert_contains(rows(), "{\"types\":[\"I32\"],\"max_items\":1024,\"policy\":{\"width\":9}}");
    assert_in_range(calls("prepare 9\n"), 1, 500);
}

TEST(a_second_search_for_the_same_file_is_refused)
{
    int fd = open("t.json.progress", O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

    assert_int_equal(flock(fd, LOCK_EX), 0);
    assert_contains(RUN(2, TUNE)->err.data, "another search is tuning 't.json'");
    assert_int_equal(access("t.json.progress", F_OK), 0);
    close(fd);
}

TEST(after_an_interruption_it_goes_on_without_repeating_itself)
{
    write_file("interrupt", "");
    assert_contains(RUN(128 + SIGINT, TUNE, "--quick")->err.data, "the same command goes on");
    assert_int_equal(access("t.json", F_OK), -1);
    char *cut_short = ww_format("%s\n{\"class\": \"", contents_of("t.json.progress"));
    write_file("t.json.progress", cut_short);
    assert_int_equal(calls("prepare 1\n"), 1);

    assert_contains(RUN(0, TUNE, "--quick")->err.data, "Resuming with the 6 variants");
    assert_int_equal(calls("prepare 1\n"), 1);
    assert_contains(rows(), "{\"width\":9}");
    free(cut_short);
}

TEST(a_built_in_algorithm_is_tuned_on_the_host_in_the_fields_that_count_there)
{
    write_file("start.json",
               "{\"format\": \"warpwatch-tunings/1\", \"for\": \"rle_encode\", \"tunings\": ["
               "{\"device\": \"host\", \"policy\": {\"algorithm\": \"lookahead\", \"lookahead\": "
               "{\"threads_per_block\": 288, \"items_per_thread\": 64, \"stages\": 3, "
               "\"tiles_ahead\": 2, \"blocks_per_sm\": 1, \"poll_ns\": 0}}}]}");
    RUN(0, "warpwatch-bench", "--tune", "t.json", "--budget", "1", "--rounds", "4", "-d", "host",
        "--tunings", "start.json", "-b", "rle_encode", "-a", "T=I16", "-a", "Elements=50000", "-a",
        "MaxSegSize=2", "--policy", "lookahead");
    assert_contains(rows(),
                    "{\"types\":[\"I16\"]," RANGE "\"policy\":{\"algorithm\":\"lookahead\"");
    assert_contains(rows(), "\"stages\":3,");
    assert_contains(rows(), "\"blocks_per_sm\":1,");
}

TEST(mistakes_are_refused_before_any_search_and_lose_nothing)
{
    static const char *const cases[][5] = {
        {"--budget", "5", "-b", "tunable", "--budget needs --tune"},
        {"--tune", "t.json", "-b", "echo", "nothing to tune"},
        {"--tune", "t.json", "-d", "host", "'traced' and 'tunable' have different ones"},
        {"--tune", "t.json", "--shard", "0/2", "--tune cannot be combined with --shard"},
        {"--tune", "notes.txt", "-b", "tunable", "cannot read the tunings in 'notes.txt'"},
        {"--tune", "notes.txt/t.json", "-b", "tunable", "notes.txt"},
        {"--tune", "rle.json", "-b", "tunable",
         "holds tunings for 'rle_encode', not for 'tunable'"},
    };

    write_file("notes.txt", "precious");
    write_file("rle.json",
               "{\"format\": \"warpwatch-tunings/1\", \"for\": \"rle_encode\", \"tunings\": []}");
    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_contains(
            RUN(2, FIXTURES, cases[i][0], cases[i][1], cases[i][2], cases[i][3])->err.data,
            cases[i][4]);
    assert_string_equal(contents_of("notes.txt"), "precious");
    assert_int_equal(access("calls", F_OK), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(it_finds_the_best_for_all_states_and_survives_faulty_variants),
        SANDBOXED(the_file_changes_the_default_within_its_class_and_nowhere_else),
        SANDBOXED(where_nothing_is_better_it_holds_the_present_tuning),
        SANDBOXED(tuning_again_keeps_other_rows_and_changes_nothing_more),
        SANDBOXED(a_finalist_that_turns_out_wrong_does_not_win),
        SANDBOXED(a_state_of_no_items_is_in_the_smallest_class),
        SANDBOXED(a_budget_that_is_spent_leaves_later_classes_alone_and_cuts_the_finals_short),
        SANDBOXED(a_second_search_for_the_same_file_is_refused),
        SANDBOXED(after_an_interruption_it_goes_on_without_repeating_itself),
        SANDBOXED(a_built_in_algorithm_is_tuned_on_the_host_in_the_fields_that_count_there),
        SANDBOXED(mistakes_are_refused_before_any_search_and_lose_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
