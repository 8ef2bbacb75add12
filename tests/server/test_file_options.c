/* --label, --policy-axis and --policy-params, and the commands that share them. */
#include "tests/support/documents.h"
#include "tests/support/fixtures.h"

#include <unistd.h>

#include "server/formats/files.h"

#define TAGS "nvbench/tags.json"
#define ARRAYS "nvbench/arrays.json"

TEST(a_label_keeps_builds_apart_also_in_a_run_document_with_an_id)
{
    copy_fixtures();
    write_json("own.json", DOCUMENT("'sha': 'c1'}, 'id': 'r1', 'environment': {", A_RESULT));
    IMPORT_AT(0, "c1", "--label", "Cuda=12", ARRAYS, "own.json");
    IMPORT_AT(0, "c1", "--label", "Cuda=13", ARRAYS, "own.json");
    assert_contains(IMPORT_AT(0, "c1", "--label", "Cuda=13", ARRAYS, "own.json"), "already had 2");
    assert_string_equal(ROWS("SELECT benchmark, axes ->> 'Cuda' FROM results ORDER BY 1, 2"),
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
            ROWS("SELECT group_concat(policy || ' ' || (policy_params ->> 'n')) FROM"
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

static void say_nothing(const char *format, ...)
{
    (void)format;
}

static int count_file(const char *path, ww_runs *runs, void *count, ww_err *err)
{
    (void)path, (void)err;
    *(size_t *)count += runs->count;
    return 0;
}

TEST(nothing_is_sent_until_every_file_has_been_checked)
{
    ww_strings paths = {(char *[]){ARRAYS, TAGS, "gone.json"}, 3};
    ww_files files = {&(ww_file_options){"c1"}, &paths, WW_FILES_TO_SEND, say_nothing};
    size_t runs = 0;
    ww_err err;

    copy_fixtures();
    assert_int_equal(ww_files_each(&files, count_file, &runs, &err), -1);
    assert_int_equal(runs, 0);
    paths.count = 2;
    assert_ok(ww_files_each(&files, count_file, &runs, &err), &err);
    assert_int_equal(runs, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_label_keeps_builds_apart_also_in_a_run_document_with_an_id),
        SANDBOXED(an_axis_becomes_the_policy_where_there_is_one),
        SANDBOXED(parameters_go_to_all_or_by_name_or_by_rule),
        SANDBOXED(parameters_that_miss_their_mark_do_not_pass_in_silence),
        SANDBOXED(check_and_compare_judge_such_files_and_name_the_policy_as_the_cause),
        SANDBOXED(nothing_is_sent_until_every_file_has_been_checked),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
