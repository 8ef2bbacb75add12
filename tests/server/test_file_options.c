/* --label, --policy-axis and --policy-params, and the commands that share them. */
#include "tests/support/fixtures.h"
#include "tests/support/serving.h"

#include <stdlib.h>
#include <unistd.h>

#define TAGS "nvbench/tags.json"
#define ARRAYS "nvbench/arrays.json"

TEST(a_label_keeps_builds_apart_also_in_a_run_document_with_an_id)
{
    copy_fixtures();
    write_json("own.json", DOCUMENT("'sha': 'c1'}, 'id': 'r1', 'environment': {", A_RESULT));
    IMPORT_AT(0, "c1", "--label", "Cuda=12", ARRAYS, "own.json");
    IMPORT_AT(0, "c1", "--label", "Cuda=13", ARRAYS, "own.json");
    assert_contains(IMPORT_AT(0, "c1", "--label", "Cuda=13", ARRAYS, "own.json"), "already had 2");
    assert_string_equal(
        ROWS("SELECT benchmark, json_extract(axes, '$.Cuda') FROM results ORDER BY 1, 2"),
        "copy|12\ncopy|13\nscan|12\nscan|13");
    assert_contains(IMPORT_AT(2, "c1", "--label", "T=U8", ARRAYS),
                    "'T' would replace an axis of 'scan'");
    assert_contains(IMPORT_AT(2, "c1", "--label", "Cuda", ARRAYS), "the form AXIS=VALUE");
}

TEST(an_axis_becomes_the_policy_where_there_is_one)
{
    copy_fixtures();
    assert_contains(IMPORT_AT(2, "c1", "--policy-axis", "variant", TAGS, ARRAYS),
                    "--policy-axis: unknown axis 'variant'; did you mean 'Variant'?");
    IMPORT_AT(0, "c1", "--policy-axis", "Variant", TAGS);
    assert_string_equal(ROWS("SELECT benchmark, axes, policy FROM results WHERE mean_ns"
                             " ORDER BY 1, 3"),
                        "copy|{\"Block size\":\"128\"}|flat\n"
                        "copy|{\"Block size\":\"128\"}|strided\n"
                        "plan|{}|default");
}

TEST(parameters_go_to_all_or_by_name_or_by_rule)
{
    static const char *const cases[][2] = {
        {"{'n': 1, 'flat': {}}", "flat 1,strided 1,default 1"},
        {"{'flat': {'n': 1}, 'plan': {'n': 2}}", "flat 1,default 2"},
        {"[{'policy': 's*', 'axes': {'Block size': 128}, 'policy_params': {'n': 1}},"
         " {'benchmark': 'copy', 'device': '*H200', 'policy_params': {'n': 2}}]",
         "flat 2,strided 1"},
    };

    copy_fixtures();
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        unlink("warpwatch.db");
        write_json("p.json", cases[i][0]);
        IMPORT_AT(0, "c1", "--policy-axis", "Variant", "--policy-params", "p.json", TAGS);
        assert_string_equal(
            ROWS("SELECT group_concat(policy || ' ' || (json_extract(policy_params, '$.n'))) FROM"
                 " (SELECT * FROM results WHERE mean_ns ORDER BY benchmark, policy)"),
            cases[i][1]);
    }
    assert_contains(IMPORT_AT(2, "c1", "--policy-axis", "Variant", TAGS),
                    "with other policy parameters");
}

TEST(parameters_that_miss_their_mark_do_not_pass_in_silence)
{
    copy_fixtures();
    write_json("p.json", "[{'benchmrk': 'scan', 'policy_params': {}}]");
    assert_contains(IMPORT_AT(2, "c1", "--policy-params", "p.json", ARRAYS),
                    "'p.json': [0]: unknown key 'benchmrk'; did you mean 'benchmark'?");
    write_json("p.json", "[{'benchmark': 'sort', 'policy_params': {}}]");
    assert_contains(IMPORT_AT(0, "c1", "--policy-params", "p.json", ARRAYS), "none of the policy");
    write_json("p.json", "{'sort': {'n': 1}}");
    assert_contains(IMPORT_AT(0, "c2", "--policy-params", "p.json", ARRAYS),
                    "its results get them all");
}

TEST(check_and_compare_judge_such_files_and_name_the_policy_as_the_cause)
{
    copy_fixtures();
    edit_file(ARRAYS, "slow.json", "2.01e-05", "4.02e-05");
    write_json("old.json", "{'stages': 3}");
    write_json("new.json", "{'stages': 1}");
    IMPORT_AT(0, "c1", "--policy-params", "old.json", ARRAYS);
    const char *report = RUN(1, "warpwatch", "check", "--commit", "c2", "--base", "c1",
                             "--policy-params", "new.json", "slow.json")
                             ->out.data;
    assert_contains(report, "cause: policy");
    assert_contains(report, "stages: 3 → 1");
    RUN(1, "warpwatch", "check", "--base", "c1", "slow.json");
    assert_contains(RUN(1, "warpwatch", "compare", ARRAYS, "slow.json")->out.data, "+100");
    RUN(0, "warpwatch", "compare", "--policy-axis", "T", ARRAYS, "nvbench/objects.json");
}

TEST(push_sends_such_files_once_and_none_before_all_are_checked)
{
    copy_fixtures();
    serve_writable();
    setenv("WARPWATCH_URL", server_url, 1);
    setenv("WARPWATCH_TOKEN", TOKEN, 1);
    RUN(2, "warpwatch", "push", "--commit", "c1", ARRAYS, TAGS, "gone.json");
    assert_string_equal(ROWS("SELECT count(*) FROM results"), "0");
    RUN(0, "sh", "-c", "\"$WW_BIN/warpwatch\" push --commit c1 - " TAGS " < " ARRAYS);
    assert_string_equal(ROWS("SELECT count(*) FROM samples"), "6");
    assert_contains(RUN(0, "warpwatch", "push", "--commit", "c1", ARRAYS, TAGS)->err.data,
                    "it already had 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_label_keeps_builds_apart_also_in_a_run_document_with_an_id),
        SANDBOXED(an_axis_becomes_the_policy_where_there_is_one),
        SANDBOXED(parameters_go_to_all_or_by_name_or_by_rule),
        SANDBOXED(parameters_that_miss_their_mark_do_not_pass_in_silence),
        SANDBOXED(check_and_compare_judge_such_files_and_name_the_policy_as_the_cause),
        SERVING(push_sends_such_files_once_and_none_before_all_are_checked),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
