/* The routes behind the dashboard's pages. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "tests/support/nights.h"
#include "tests/support/serving.h"

#define API "/api/v1/"
#define SCAN "device=H100&benchmark=scan"
#define TREND API "trend?" SCAN
#define GROUPS API "change-groups?"

/* Follows a path such as "groups.0.commit". */
static const json_t *at(const json_t *value, const char *path)
{
    ww_strings steps = {0};

    ww_split(path, '.', &steps);
    for (size_t i = 0; i < steps.count; i++)
        value = json_is_array(value) ? json_array_get(value, strtoul(steps.at[i], NULL, 10))
                                     : json_object_get(value, steps.at[i]);
    ww_strings_free(&steps);
    assert_non_null(value);
    return value;
}

static void assert_commits(const char *target, const char *list, const char *expected)
{
    assert_each(at(get_json(target), list), "commit", expected);
}

/* The median of a made result lies a little off its level. */
static void assert_us(const json_t *ns, double us)
{
    assert_float_equal(json_number_value(ns) / 1000, us, us / 200);
}

static void import(const char *document)
{
    write_json("run.json", document);
    RUN(0, "warpwatch", "import", "run.json");
}

/* Day 6 retunes two sizes of scan, by 50% and 20%. Day 10 slows sort by 10%, and day 13 breaks
 * merge. */
static void store_eventful_days(void)
{
    for (int day = 1; day <= 16; day++) {
        const char *params = day < 6 ? "{'stages': 3}" : "{'stages': 1}";

        STORE((.day = day, .subject = day == 6 ? "Retune the scan" : NULL),
              {day < 6 ? 100 : 120, .size = "8", .params = params},
              {day < 6 ? 100 : 150, .size = "1048576", .params = params},
              {day < 10 ? 100 : 110, "sort", .code = day < 10 ? "a" : "b"},
              {100, "merge", .status = day < 13 ? WW_STATUS_OK : WW_STATUS_CRASHED});
    }
}

TEST(an_empty_database_has_empty_lists)
{
    serve();
    assert_json(get_json(API "project"),
                "{'devices': [], 'policies': [], 'axes': [], 'has_history': false, 'forge': null,"
                " 'database': 'warpwatch.db'}");
    assert_json(get_json(API "devices"), "{'devices': []}");
    assert_json(get_json(GROUPS), "{'groups': [], 'more': false}");
    assert_json(at(get_json(TREND), "points"), "[]");
    assert_json(get_json(API "policies?" SCAN),
                "{'run': null, 'states': [], 'policy_params': {}, 'more': false,"
                " 'metric': 'time', 'unit': 'ns', 'better': 'lower', 'metrics': []}");
    assert_json(at(get_json(API "schema"), "views.0.name"), "'results'");
}

TEST(a_trend_follows_ancestry_and_shows_a_commits_newest_run)
{
    STORE((.day = 3), {3}, {1, .policy = "cub", .status = WW_STATUS_CRASHED});
    STORE((.day = 9, .sha = "c1", .ancestors = "c0"), {1, .params = "{'x': 1}"});
    STORE((.day = 2, .hour = 4), {2});
    STORE((.day = 2, .hour = 3), {9});
    STORE((.day = 4, .device = "A100"), {4});
    serve();
    const json_t *trend = get_json(TREND);
    assert_each(at(trend, "points"), "commit", "['c1', 'c2', 'c3']");
    assert_each(at(trend, "series"), "policy", "['default', 'cub']");
    assert_us(at(trend, "series.0.time_ns.0"), 1);
    assert_us(at(trend, "series.0.time_ns.1"), 2);
    assert_json(at(trend, "series.0.params"), "['1', null, null]");
    assert_json(at(trend, "policy_params"), "{'1': {'x': 1}}");
    assert_json(at(trend, "series.1.status"), "[null, null, 'crashed']");
}

TEST(a_trend_is_a_window_on_main_with_the_changes_in_it)
{
    store_days(1, 5, (made_result){100});
    store_days(6, 12, (made_result){150});
    serve();
    assert_commits(TREND "&limit=2", "points", "['c11', 'c12']");
    assert_commits(TREND "&limit=2", "changes", "[]");
    assert_commits(TREND "&limit=4&around=c6", "points", "['c5', 'c6', 'c7', 'c8']");
    assert_commits(TREND "&limit=4&around=c6", "changes", "['c6']");
    assert_commits(TREND "&limit=3&around=c12", "points", "['c10', 'c11', 'c12']");
    const json_t *trend = get_json(TREND "&from=c1&to=c3");
    assert_each(at(trend, "points"), "commit", "['c1', 'c2', 'c3']");
    assert_json(at(trend, "older"), "false");
    assert_json(at(trend, "newer"), "true");
}

TEST(a_branch_lies_over_main_from_where_it_left)
{
    store_days(1, 3, (made_result){100});
    STORE((.day = 4, .sha = "b2", .ancestors = "b1,c2", .branch = "retune"), {80});
    STORE((.day = 5, .sha = "b1", .ancestors = "c2", .branch = "retune"), {90});
    STORE((.day = 6, .sha = "p1", .ancestors = "c3", .pull_request = "7"), {70});
    STORE((.day = 7, .sha = "c3", .ancestors = "c2", .dirty = true), {60});
    STORE((.day = 8, .sha = "c1", .ancestors = "c0"), {100});
    serve();
    const json_t *trend = get_json(TREND);
    assert_json(at(trend, "series.0.status"), "['ok', 'ok', 'ok']");
    assert_json(at(trend, "branches"), "['main, uncommitted', 'pull request 7', 'retune']");
    trend = get_json(TREND "&branch=retune");
    assert_each(at(trend, "points"), "commit", "['c1', 'c2', 'c3', 'b1', 'b2']");
    assert_true(json_equal(at(trend, "points.4.position"), at(trend, "points.1.position")));
    assert_us(at(get_json(TREND "&branch=main,+uncommitted"), "series.0.time_ns.3"), 60);
    assert_json(at(get_json(API "commit?commit=b2"), "base"), "'c2'");
    assert_json(at(get_json(API "commit?commit=p1"), "base"), "'c3'");
    assert_json(at(get_json(API "devices"), "devices.0.last_run.commit"), "'c3'");
}

TEST(a_first_run_outside_any_checkout_is_shown_unasked)
{
    import(DOCUMENT("'sha': 'unknown', 'dirty': true", A_RESULT));
    serve();
    assert_commits(API "trend?device=H100&benchmark=copy", "points", "['unknown']");
    assert_json(
        at(get_json(API "policies?device=H100&benchmark=copy"), "states.0.results.0.time_ns"),
        "100");
    assert_json(at(get_json(API "devices"), "devices.0.last_run.branch"), "'uncommitted'");
    assert_json(at(get_json(API "project"), "has_history"), "false");
}

TEST(changes_are_grouped_by_commit_and_cause_worst_first)
{
    store_eventful_days();
    serve();
    assert_commits(GROUPS "state=open&direction=slower", "groups", "['c13', 'c6', 'c10']");
    assert_commits(GROUPS "order=newest", "groups", "['c13', 'c10', 'c6']");
    const json_t *page = get_json(GROUPS "limit=1&offset=1&members=1");
    assert_json(at(page, "more"), "true");
    assert_json(at(page, "groups.0.count"), "2");
    assert_json(at(page, "groups.0.cause"), "'policy'");
    assert_each(at(page, "groups.0.changes"), "axes", "[{'Size': '1048576'}]");
    assert_json(at(page, "groups.0.changes.0.spark.at"), "5");
    assert_us(at(page, "groups.0.changes.0.spark.time_ns.4"), 100);
    assert_us(at(page, "groups.0.changes.0.spark.time_ns.5"), 150);
}

TEST(groups_are_filtered_and_searched)
{
    store_eventful_days();
    serve();
    assert_commits(GROUPS "cause=code", "groups", "['c10']");
    assert_commits(GROUPS "kind=failure", "groups", "['c13']");
    assert_commits(GROUPS "commit=c6", "groups", "['c6']");
    assert_commits(GROUPS "device=A100", "groups", "[]");
    assert_commits(GROUPS "search=RETUNE+h100", "groups", "['c6']");
    assert_commits(GROUPS "search=retune+sort", "groups", "[]");
    assert_commits(GROUPS "search=%25", "groups", "[]");
    assert_json(at(get_json(GROUPS "search=Size%3D2^20"), "groups.0.count"), "1");
    assert_each(at(get_json(API "states?search=scan+2^20"), "states"), "axes",
                "[{'Size': '1048576'}]");
}

TEST(a_device_counts_what_is_open_and_what_its_last_run_left_failing)
{
    store_eventful_days();
    serve();
    const json_t *device = at(get_json(API "devices"), "devices.0");
    assert_json(at(device, "regressions"), "3");
    assert_json(at(device, "failures"), "1");
    assert_json(at(device, "last_run.failed_count"), "1");
    assert_each(at(get_json(API "commit?commit=c16"), "failures"), "benchmark", "['merge']");

    RUN(0, "warpwatch", "triage", "acknowledge", "--commit", "c6");
    STORE((.day = 16, .hour = 5), {100, "merge"});
    device = at(get_json(API "devices"), "devices.0");
    assert_json(at(device, "regressions"), "1");
    assert_json(at(device, "last_run.result_count"), "4");
    assert_json(at(device, "last_run.failed_count"), "0");
    assert_json(at(get_json(API "commit?commit=c16"), "failures"), "[]");
    assert_commits(GROUPS "state=acknowledged", "groups", "['c6']");
}

/* Lasts until the next request. */
static const json_t *get_worst_change(const char *groups)
{
    char *target = ww_format(API "change?id=%s",
                             json_string_value(at(get_json(groups), "groups.0.changes.0.id")));
    const json_t *answer = get_json(target);

    free(target);
    return answer;
}

TEST(a_change_comes_with_both_results_and_their_differences)
{
    store_eventful_days();
    serve();
    const json_t *answer = get_worst_change(GROUPS "commit=c6");
    assert_json(at(answer, "before.commit"), "'c5'");
    assert_us(at(answer, "after.time_ns"), 150);
    assert_json(at(answer, "policy_diff"), "{'stages': {'old': 3, 'new': 1}}");
    assert_int_equal(json_array_size(at(answer, "after.samples_ns")),
                     json_integer_value(at(answer, "after.sample_count")));
}

TEST(an_outpaced_default_stands_beside_the_better_policy_in_the_newest_run)
{
    for (int day = 1; day <= 8; day++)
        STORE((.day = day), {100, .params = "{'items': 7}"},
              {80, .policy = "tuned", .params = "{'items': 14}"});
    serve();
    assert_us(at(get_json(GROUPS), "groups.0.changes.0.spark.rival_ns.0"), 80);
    const json_t *answer = get_worst_change(GROUPS "kind=outpaced");
    assert_json(at(answer, "before.policy"), "'tuned'");
    assert_json(at(answer, "before.commit"), "'c8'");
    assert_json(at(answer, "policy_diff"), "{'items': {'old': 14, 'new': 7}}");
}

TEST(a_pair_prefers_clean_runs_and_may_lack_its_base)
{
    STORE((.day = 1, .driver = "570"), {100});
    STORE((.day = 2, .driver = "580"), {110});
    STORE((.day = 2, .hour = 5, .dirty = true), {500});
    serve();
    const json_t *pair = get_json(API "pair?" SCAN "&base=c1&commit=c2");
    assert_us(at(pair, "after.time_ns"), 110);
    assert_json(at(pair, "environment_diff"), "{'driver': {'old': '570', 'new': '580'}}");
    pair = get_json(API "pair?" SCAN "&commit=c1");
    assert_json(at(pair, "before"), "null");
    assert_json(at(pair, "environment_diff"), "{}");
    assert_commits(API "commits", "commits", "['c2', 'c1']");
    assert_json(at(get_json(API "commit?commit=c1"), "next"), "'c2'");
}

TEST(many_samples_are_thinned_evenly_and_keep_their_extremes)
{
    ww_buf samples = {0};

    for (int ns = 3999; ns > 0; ns--)
        ww_buf_printf(&samples, "%d%s", ns, ns > 1 ? "," : "");
    char *document = ww_format(DOCUMENT("'sha': 'c1'", "{'benchmark': 'scan', 'samples_ns': [%s]}"),
                               samples.data);
    import(document);
    serve();
    const json_t *kept = at(get_json(API "pair?" SCAN "&commit=c1"), "after.samples_ns");
    assert_int_equal(json_array_size(kept), 2000);
    assert_json(at(kept, "0"), "1");
    assert_json(at(kept, "1000"), "2001");
    assert_json(at(kept, "1999"), "3999");
    free(document);
    ww_buf_free(&samples);
}

TEST(policies_pool_the_shards_and_reruns_of_mains_newest_commit)
{
    STORE((.day = 1), {500, .size = "1"});
    STORE((.day = 2, .shard = 0, .shards = 2), {100, .size = "1"},
          {90, .policy = "tuned", .size = "1"});
    STORE((.day = 2, .hour = 1, .shard = 1, .shards = 2), {200, .size = "2"});
    STORE((.day = 2, .hour = 2), {95, .policy = "tuned", .size = "1"});
    STORE((.day = 3, .branch = "retune"), {1, .size = "1"});
    serve();
    const json_t *answer = get_json(API "policies?" SCAN);
    assert_json(at(answer, "run.commit"), "'c2'");
    assert_us(at(answer, "states.0.results.0.time_ns"), 100);
    assert_us(at(answer, "states.0.results.1.time_ns"), 95);
    assert_us(at(answer, "states.1.results.0.time_ns"), 200);
    assert_each(at(get_json(API "policies?" SCAN "&axes=%7B%22Size%22:%222%22%7D"), "states"),
                "axes", "[{'Size': '2'}]");
    assert_json(at(get_json(API "policies?" SCAN "&limit=1"), "more"), "true");
    assert_json(at(get_json(API "policies?" SCAN "&commit=c3"), "run.branch"), "'retune'");
    assert_json(at(get_json(API "project"), "policies"), "['default', 'tuned']");
}

TEST(a_name_means_a_hash_a_branch_or_a_pull_request_and_never_a_word)
{
    static const char *const cases[][2] = {
        {"main", "['c2']"},       {"tune", "['t2']"},       {"tune-2", "['u1']"},
        {"%2321", "['p1']"},      {"wide", "['p2', 'p1']"}, {"pull+request+21", "['p1']"},
        {"21", "['21ab', 'p1']"}, {"21a", "['21ab']"},      {"Merge", "[]"},
        {"pull+request+2", "[]"},
    };

    store_days(1, 2, (made_result){100});
    STORE((.day = 3, .sha = "p1", .ancestors = "c2", .branch = "wide", .pull_request = "21"), {1});
    STORE((.day = 4, .sha = "p2", .ancestors = "c2", .branch = "wide", .pull_request = "22",
           .subject = "Merge branch 'main' into wide"),
          {1});
    STORE((.day = 5, .sha = "t2", .ancestors = "t1,c2", .branch = "tune"), {1});
    STORE((.day = 6, .sha = "t1", .ancestors = "c2", .branch = "tune"), {1});
    STORE((.day = 7, .sha = "u1", .ancestors = "c2", .branch = "tune-2"), {1});
    STORE((.day = 8, .sha = "21ab", .ancestors = "c2", .branch = "main", .pull_request = "9"), {1});
    serve();
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        char *target = ww_format(API "commits?name=%s", cases[i][0]);

        assert_commits(target, "commits", cases[i][1]);
        free(target);
    }
    assert_json(at(get_json(API "commit?commit=tune"), "commit"), "'t2'");
}

TEST(a_suite_that_was_sharded_anew_needs_one_whole_set_of_shards)
{
    STORE((.day = 1, .shard = 0, .shards = 4, .suite = "s"), {100, "a"});
    STORE((.day = 1, .hour = 1, .shard = 1, .shards = 4, .suite = "s", .unfinished = true),
          {1, "b"});
    serve();
    assert_json(at(get_json(API "devices"), "devices.0.last_run.missing_shard_count"), "3");
    STORE((.day = 1, .hour = 2, .shard = 0, .shards = 1, .suite = "s"), {100, "a"}, {1, "b"});
    assert_json(at(get_json(API "devices"), "devices.0.last_run.missing_shard_count"), "0");
}

TEST(policies_fill_a_partial_run_from_recent_ones_unless_a_commit_is_named)
{
    STORE((.day = 1), {100, .size = "retired"});
    STORE((.day = 100, .ancestors = "c1"), {200, .size = "2"}, {300, .size = "3"});
    STORE((.day = 101), {310, .size = "3"});
    STORE((.day = 102, .branch = "retune"), {1, .size = "2"});
    serve();
    const json_t *states = at(get_json(API "policies?" SCAN), "states");
    assert_each(states, "axes", "[{'Size': '2'}, {'Size': '3'}]");
    assert_json(at(states, "0.older_run.commit"), "'c100'");
    assert_json(at(states, "1.older_run"), "null");
    assert_each(at(get_json(API "policies?" SCAN "&commit=c101"), "states"), "axes",
                "[{'Size': '3'}]");
}

TEST(odd_names_survive_the_query_string)
{
    import(DOCUMENT("'sha': 'c1'", "{'benchmark': 'β/<i8> 50%+#1', 'axes': {'T': 'a&b', 'N': 4},"
                                   " 'samples_ns': [5]}"));
    serve();
    assert_json(at(get_json(API "project"), "axes"), "['T', 'N']");
    assert_each(at(get_json(API "benchmarks"), "benchmarks"), "name", "['β/<i8> 50%+#1']");
    assert_json(at(get_json(API "states?device=H100"), "states"),
                "[{'benchmark': 'β/<i8> 50%+#1', 'axes': {'N': '4', 'T': 'a&b'},"
                " 'devices': ['H100'], 'timed_on': ['H100']}]");
    assert_commits(API "trend?device=H100&benchmark=%CE%B2%2F%3Ci8%3E+50%25%2B%231"
                       "&axes=%7B%22T%22:%22a%26b%22,%22N%22:%224%22%7D",
                   "points", "['c1']");
    assert_json(at(get_json(API "states?device=%27+OR+1+--"), "states"), "[]");
}

TEST(a_bad_request_is_told_what_is_wrong)
{
    static const struct {
        const char *target;
        int status;
        const char *message;
    } cases[] = {
        {API "trend?device=H100", 400, "parameter 'benchmark' is missing"},
        {TREND "&limit=1001", 400, "from 1 to 1000"},
        {TREND "&axes=T%3DI8", 400, "parameter 'axes' must be a JSON object of strings"},
        {TREND "&around=zz", 404, "the database has no commit 'zz'"},
        {API "commit?commit=c", 400, "commit 'c' is ambiguous"},
        {API "change?id=zz", 404, "there is no change 'zz'"},
        {API "change?id=", 400, "is ambiguous"},
        {API "pair?" SCAN "&commit=c1", 404, "commit 'c1' has no result of this series"},
        {GROUPS "cause=polcy", 400, "unknown cause 'polcy'; did you mean 'policy'?"},
        {GROUPS "state=opne", 400, "unknown state 'opne'"},
        {GROUPS "limit=100&members=41", 400, "from 1 to 40"},
    };

    store_eventful_days();
    serve();
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        assert_int_equal(get(cases[i].target), cases[i].status);
        assert_contains(reply.data, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(an_empty_database_has_empty_lists),
        SERVING(a_trend_follows_ancestry_and_shows_a_commits_newest_run),
        SERVING(a_trend_is_a_window_on_main_with_the_changes_in_it),
        SERVING(a_branch_lies_over_main_from_where_it_left),
        SERVING(a_first_run_outside_any_checkout_is_shown_unasked),
        SERVING(changes_are_grouped_by_commit_and_cause_worst_first),
        SERVING(groups_are_filtered_and_searched),
        SERVING(a_device_counts_what_is_open_and_what_its_last_run_left_failing),
        SERVING(a_change_comes_with_both_results_and_their_differences),
        SERVING(an_outpaced_default_stands_beside_the_better_policy_in_the_newest_run),
        SERVING(a_pair_prefers_clean_runs_and_may_lack_its_base),
        SERVING(many_samples_are_thinned_evenly_and_keep_their_extremes),
        SERVING(policies_pool_the_shards_and_reruns_of_mains_newest_commit),
        SERVING(a_name_means_a_hash_a_branch_or_a_pull_request_and_never_a_word),
        SERVING(a_suite_that_was_sharded_anew_needs_one_whole_set_of_shards),
        SERVING(policies_fill_a_partial_run_from_recent_ones_unless_a_commit_is_named),
        SERVING(odd_names_survive_the_query_string),
        SERVING(a_bad_request_is_told_what_is_wrong),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
