#include <stdlib.h>

#include "tests/support/serving.h"

#define TREND "/api/v1/trend?device=H100&benchmark=copy"

static void import(const char *document)
{
    write_json("run.json", document);
    RUN(0, "warpwatch", "import", "run.json");
}

/* A run of main's commit number `commit`, at the given hour, in which `copy` takes about `ns`. */
static void import_commit(int commit, int hour, int ns, const char *more_results)
{
    char *document =
        ww_format("{'format': 'warpwatch-run/1', 'started_at': '2026-03-01T%02d:00:00Z',"
                  " 'device': {'name': 'H100'}, 'commit': {'sha': 'c%d', 'branch': 'main', "
                  "'ancestors': ['c%d']},"
                  " 'results': [{'benchmark': 'copy', 'samples_ns': [%d, %d, %d]}%s]}",
                  hour, commit, commit - 1, ns - 1, ns, ns + 1, more_results);

    import(document);
    free(document);
}

TEST(a_trend_follows_ancestry_and_shows_a_commits_newest_run)
{
    serve();
    import_commit(3, 1, 3000, ", {'benchmark': 'copy', 'policy': 'cub', 'status': 'crashed'}");
    import_commit(1, 2, 1000, "");
    import_commit(2, 4, 2000, "");
    import_commit(2, 3, 9000, "");
    const json_t *trend = get_json(TREND), *series = json_object_get(trend, "series");
    assert_each(json_object_get(trend, "points"), "commit", "['c1', 'c2', 'c3']");
    assert_each(series, "policy", "['default', 'cub']");
    assert_each(json_object_get(json_array_get(series, 0), "results"), "median_ns",
                "[1000, 2000, 3000]");
    assert_each(json_object_get(json_array_get(series, 1), "results"), "status",
                "[null, null, 'crashed']");

    trend = get_json(TREND "&limit=2");
    assert_each(json_object_get(trend, "points"), "commit", "['c2', 'c3']");
    assert_int_equal(json_integer_value(json_object_get(trend, "older_commits")), 1);
}

TEST(dirty_runs_branches_and_pull_requests_stand_after_the_main_trend)
{
    import(DOCUMENT("'sha': 'c1', 'branch': 'main', 'dirty': true", A_RESULT));
    import(DOCUMENT("'sha': 'b1', 'branch': 'retune', 'ancestors': ['c1']", A_RESULT));
    import(DOCUMENT("'sha': 'p1', 'branch': 'main', 'pull_request': 7", A_RESULT));
    import_commit(1, 9, 1000, "");
    serve();
    const json_t *points = json_object_get(get_json(TREND), "points");
    assert_each(points, "commit", "['c1', 'c1', 'b1', 'p1']");
    assert_each(points, "on_main", "[true, false, false, false]");
}

TEST(odd_names_survive_the_query_string)
{
    import(DOCUMENT("'sha': 'c1'", "{'benchmark': 'β/<i8> 50%+#1', 'axes': {'T': 'a&b', 'N': 4},"
                                   " 'policy_params': {'x': 1}, 'samples_ns': [5]}"));
    serve();
    assert_json(get_json("/api/v1/states?device=H100"),
                "{'states': [{'benchmark': 'β/<i8> 50%+#1', 'axes': {'N': '4', 'T': 'a&b'}}]}");
    const json_t *trend =
        get_json("/api/v1/trend?device=H100&benchmark=%CE%B2%2F%3Ci8%3E+50%25%2B%231"
                 "&axes=%7B%22T%22:%22a%26b%22,%22N%22:%224%22%7D");
    assert_json(json_object_get(trend, "policy_params"), "{'1': {'x': 1}}");
    assert_json(get_json("/api/v1/states?device=%27+OR+1+--"), "{'states': []}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(a_trend_follows_ancestry_and_shows_a_commits_newest_run),
        SERVING(dirty_runs_branches_and_pull_requests_stand_after_the_main_trend),
        SERVING(odd_names_survive_the_query_string),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
