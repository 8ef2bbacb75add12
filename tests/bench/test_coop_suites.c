/* The cooperative suites as a user runs them, on the host. */
#include "tests/bench/harness_runs.h"

#define ON_HOST "warpwatch-bench", BRIEFLY, "--quick", "-d", "host", "-a", "Group=warp"

TEST(each_suite_records_its_result_policies_as_alternatives)
{
    RUN(0, ON_HOST);
    assert_string_equal(recorded("SELECT benchmark, count(*), min(role), max(role) FROM results "
                                 "WHERE status = 'ok' GROUP BY 1 ORDER BY 1"),
                        "coop_any_of|2|alternative|alternative\n"
                        "coop_reduce|2|alternative|alternative\n"
                        "coop_scan|3|alternative|alternative\n"
                        "coop_sort|3|alternative|alternative");
    assert_string_equal(recorded("SELECT count(*) FROM results WHERE status != 'ok'"), "0");
}

TEST(a_rank_is_recorded_in_the_name_and_the_parameters)
{
    RUN(0, ON_HOST, "-b", "coop_sort", "--policy", "returned_to,rank=5", "--policy", "returned_to",
        "--policy", "distributed");
    assert_string_equal(recorded("SELECT policy, status, json_extract(policy_params, '$.result'), "
                                 "json_extract(policy_params, '$.rank') FROM results ORDER BY 1"),
                        "distributed|ok|distributed|\n"
                        "returned_to|ok|returned_to|0\n"
                        "returned_to,rank=5|ok|returned_to|5");
}

TEST(a_policy_that_makes_no_sense_is_skipped_with_the_reason)
{
    RUN(0, ON_HOST, "-b", "coop_reduce", "--policy", "distributed", "--policy",
        "returned_to,rank=8", "--policy", "broadcasted,rank=1");
    assert_contains(outcome_of("distributed"), "skipped: reduce gives a single value");
    assert_contains(outcome_of("returned_to,rank=8"),
                    "skipped: rank 8 is outside the group, whose ranks are 0 to 7");
    assert_contains(outcome_of("broadcasted,rank=1"), "skipped: 'rank' does not apply");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(each_suite_records_its_result_policies_as_alternatives),
        SANDBOXED(a_rank_is_recorded_in_the_name_and_the_parameters),
        SANDBOXED(a_policy_that_makes_no_sense_is_skipped_with_the_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
