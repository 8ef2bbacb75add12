/* The history in examples/history, which was recorded on GPUs from staged commits. Its README
 * says what each of the commits below did. */
#include "tests/support/reports.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

#define COMMIT "substr(\"commit\", 1, 8)"

enum {
    NIGHTS = 30
};

static void import_all(void)
{
    RUN(0, "sh", "-c", "\"$WW_BIN/warpwatch\" import \"$WW_SOURCE\"/examples/history/*.json");
}

TEST(it_names_each_staged_commit_with_its_cause_on_both_gpus_and_nothing_else)
{
    import_all();
    assert_string_equal(
        query(WW_DEFAULT_DB,
              "SELECT " COMMIT ", benchmark, kind, direction, cause, better_policy, state,"
              " confidence, count(DISTINCT device) FROM changes"
              " GROUP BY 1, 2, 3, 4, 5, 6, 7, 8 ORDER BY 1, 3"),
        "0a21a0d3|three_way_partition|step|faster|policy||open|confirmed|2\n"
        "7123d5be|rle_encode|outpaced|slower|unknown|lookahead|fixed|confirmed|2\n"
        "adc73e3c|rle_encode|step|faster|policy||open|confirmed|2\n"
        "b3f5d2a7|three_way_partition|outpaced|slower|policy|lookback|fixed|confirmed|2\n"
        "b3f5d2a7|three_way_partition|step|slower|policy||fixed|confirmed|2\n"
        "fd098958|rle_encode|step|slower|code||open|confirmed|2");
}

TEST(it_names_the_fields_that_changed_and_the_commits_that_mended_them)
{
    import_all();
    assert_string_equal(query(WW_DEFAULT_DB,
                              "SELECT DISTINCT " COMMIT ", field.key, field.value"
                              " FROM changes, json_each(policy_diff) AS field WHERE kind = 'step'"
                              " AND field.key IN ('algorithm', 'lookahead.stages')"
                              " AND json_extract(field.value, '$.old') IS NOT NULL ORDER BY 1"),
                        "0a21a0d3|lookahead.stages|{\"old\":3,\"new\":5}\n"
                        "adc73e3c|algorithm|{\"old\":\"lookback\",\"new\":\"lookahead\"}\n"
                        "b3f5d2a7|lookahead.stages|{\"old\":5,\"new\":3}");
    assert_string_equal(query(WW_DEFAULT_DB,
                              "SELECT DISTINCT " COMMIT ", substr(fixed_commit, 1, 8)"
                              " FROM changes WHERE state = 'fixed' ORDER BY 1"),
                        "7123d5be|adc73e3c\nb3f5d2a7|0a21a0d3");
}

TEST(the_slower_code_is_the_open_regression_and_only_where_runs_are_short)
{
    import_all();
    assert_string_equal(query(WW_DEFAULT_DB,
                              "SELECT substr(device, 8, 4), json_extract(axes, '$.MaxSegSize'),"
                              " round(100 * change, 1) FROM regressions WHERE policy = 'default'"
                              " ORDER BY 1, 2"),
                        "H100|2|2.8\nH100|3|1.5\nH200|2|3.6\nH200|3|2.4");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT DISTINCT " COMMIT " FROM regressions"),
                        "fd098958");
}

/* Both GPUs share a database here, as they would share a server. */
TEST(night_by_night_only_the_staged_commits_raise_anything_and_only_slowdowns_fail)
{
    for (int i = 0; i < 2 * NIGHTS; i++) {
        int night = i / 2 + 1;
        bool is_slower = (night >= 9 && night < 13) || night >= 24;
        bool is_staged = night == 1 || night == 9 || night == 13 || night == 18 || night == 24;
        char *file = ww_format("%s/examples/history/%s-%02d.json", getenv("WW_SOURCE"),
                               i % 2 ? "h200" : "h100", night);

        RUN(0, "warpwatch", "import", file);
        json_t *report = ASK(night == 1 ? 3 : is_slower, "check", file);
        assert_int_equal(strstr(columns(report, "changes", "new"), "true") != NULL, is_staged);
        assert_null(strstr(columns(report, "changes", "confidence"), "provisional"));
        free(file);
    }
}

TEST(the_script_still_stages_the_commits_that_were_recorded)
{
    import_all();
    RUN(0, "sh", "-c", "\"$WW_SOURCE/examples/history/stage\" staged");
    char *recorded =
        ww_format("%s\n", query(WW_DEFAULT_DB, "SELECT commit_subject FROM results"
                                               " GROUP BY 1 ORDER BY min(commit_time)"));

    assert_string_equal(
        ww_buf_text(&RUN(0, "git", "-C", "staged", "log", "--reverse", "--format=%s")->out),
        recorded);
    free(recorded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(it_names_each_staged_commit_with_its_cause_on_both_gpus_and_nothing_else),
        SANDBOXED(it_names_the_fields_that_changed_and_the_commits_that_mended_them),
        SANDBOXED(the_slower_code_is_the_open_regression_and_only_where_runs_are_short),
        SANDBOXED(night_by_night_only_the_staged_commits_raise_anything_and_only_slowdowns_fail),
        SANDBOXED(the_script_still_stages_the_commits_that_were_recorded),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
