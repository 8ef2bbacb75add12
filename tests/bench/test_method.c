/* Rounds, interleaving, hooks and the other parts of the method, seen from outside. */
#include "tests/bench/harness_runs.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

/* The file "trace" without its process ids: one line for each process, with launches as letters. */
static const char *trace(void)
{
    static ww_buf text;
    ww_strings lines = {0};
    long previous = 0;

    ww_buf_free(&text);
    ww_split(contents_of("trace"), '\n', &lines);
    for (size_t i = 0; i + 1 < lines.count; i++) {
        char *word;
        long pid = strtol(lines.at[i], &word, 10);

        ww_buf_puts(&text, previous && pid != previous ? "\n" : "");
        ww_buf_printf(&text, strlen(word) > 2 ? "[%s]" : "%s", word + 1);
        previous = pid;
    }
    ww_strings_free(&lines);
    return ww_buf_text(&text);
}

TEST(each_round_has_a_fresh_process_and_only_the_first_checks)
{
    RUN(0, FIXTURES, "--rounds", "2", "--target-samples", "2", "--min-samples", "1", "-b",
        "traced");
    assert_string_equal(trace(),
                        "[set_up][prepare][prepare][reference]A[check]B[check]ABA[check]B[check]"
                        "[release][release][tear_down]\n"
                        "[set_up][prepare][prepare]ABAB[release][release][tear_down]");
    assert_string_equal(recorded("SELECT count(DISTINCT round), count(*) FROM samples"), "2|6");
}

TEST(policies_take_turns_within_a_round)
{
    RUN(0, FIXTURES, "--rounds", "1", "--target-samples", "24", "--timeout", "100", "-b", "traced");
    assert_true(strstr(trace(), "BAA") || strstr(trace(), "BAB"));
    assert_string_equal(recorded("SELECT DISTINCT sample_count, stop_reason FROM results"),
                        "24|sample-count");
}

TEST(equal_parameters_are_measured_once_and_recorded_under_each_name)
{
    RUN(0, FIXTURES, BRIEFLY, "-b", "traced", "--policy", "fancy", "--policy",
        " default , width=08,mode=fancy", "--policy", "default,mode=fancy,width=8");
    assert_string_equal(recorded("SELECT policy, policy_params FROM results ORDER BY 1"),
                        "default,mode=fancy,width=8|{\"mode\":\"fancy\",\"width\":8}\n"
                        "fancy|{\"mode\":\"fancy\",\"width\":8}");
    assert_contains(trace(), "[set_up][prepare][reference]B[check]BBB[check][release]");
}

TEST(policies_that_are_measured_once_cannot_go_by_their_name)
{
    setenv("GO_BY_NAME", "1", 1);
    RUN(1, FIXTURES, BRIEFLY, "-b", "traced");
    unsetenv("GO_BY_NAME");
    assert_contains(outcome_of("twin"), "crashed: ww_state_policy_name cannot tell");
    assert_string_equal(outcome_of("fancy"), "ok");
}

TEST(hot_samples_are_batches_under_their_own_axis)
{
    RUN(0, FIXTURES, "--rounds", "1", "--target-samples", "1", "--min-samples", "1", "--cache",
        "both", "--batch-size", "5", "-b", "traced", "--policy", "fancy");
    assert_string_equal(recorded("SELECT axes FROM results ORDER BY 1"), "{\"Cache\":\"hot\"}\n{}");
    assert_contains(trace(), "[check]BBBBBBB[check]"); /* to warm the cache, the batch, to check */
}

TEST(the_time_limit_ends_sampling_and_keeps_the_result)
{
    RUN(0, FIXTURES, "--rounds", "1", "--timeout", "0.02", "--min-time", "1000", "-b", "traced");
    assert_string_equal(recorded("SELECT DISTINCT status, stop_reason FROM results"), "ok|timeout");
}

TEST(a_part_can_be_timed_by_hand)
{
    RUN(1, FIXTURES, BRIEFLY, "-b", "by_hand");
    assert_string_equal(
        recorded("SELECT min_ns BETWEEN 1e6 AND 2e8 FROM results WHERE policy = 'default'"), "1");
    assert_contains(outcome_of("forgets"), "must start and stop the timer");
}

TEST(profile_launches_once_in_one_process_and_records_nothing)
{
    assert_contains(RUN(0, FIXTURES, "--profile", "-b", "traced")->err.data,
                    "launched: traced under fancy");
    assert_string_equal(trace(), "[set_up][prepare][prepare]AB[release][release][tear_down]");
    assert_string_equal(RUN(0, "ls")->out.data, "trace\n");
}

TEST(hooks_see_their_axes_and_their_reports_are_recorded)
{
    RUN(0, FIXTURES, BRIEFLY, "--quick", "-b", "echo");
    assert_string_equal(
        recorded("SELECT policy_params, code_hash, items, environment FROM results"),
        "{\"sum\":3.5,\"words\":\"Zipf of F32\"}|build-7|1000|{\"library\":\"4.2\"}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(each_round_has_a_fresh_process_and_only_the_first_checks),
        SANDBOXED(policies_take_turns_within_a_round),
        SANDBOXED(equal_parameters_are_measured_once_and_recorded_under_each_name),
        SANDBOXED(policies_that_are_measured_once_cannot_go_by_their_name),
        SANDBOXED(hot_samples_are_batches_under_their_own_axis),
        SANDBOXED(the_time_limit_ends_sampling_and_keeps_the_result),
        SANDBOXED(a_part_can_be_timed_by_hand),
        SANDBOXED(profile_launches_once_in_one_process_and_records_nothing),
        SANDBOXED(hooks_see_their_axes_and_their_reports_are_recorded),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
