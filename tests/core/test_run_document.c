#include "core/base/json.h"
#include "core/run/document.h"
#include "tests/support/documents.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WITH_RESULT(members) DOCUMENT("'sha': 'c1'", "{'benchmark': 'b', " members "}")
#define WITH_TIMED(members) WITH_RESULT("'samples_ns': [1, 2, 3], " members)
#define WITH_COMMIT(members) DOCUMENT("'sha': 'c1', " members, "")
#define WITH_RUN(members)                                                                          \
    "{'format': 'warpwatch-run/1', 'commit': {'sha': 'c1'}, 'results': [], " members "}"
#define STARTED "'started_at': '2026-03-01T02:00:00Z'"

static const char every_key[] =
    "{'format': 'warpwatch-run/1', 'id': 'r1', " STARTED ", 'job': {'url': 'x'},"
    " 'commit': {'sha': 'c3', 'branch': 'main', 'time': '2026-02-28T17:40:11Z', 'dirty': true,"
    "   'subject': 'Retune <β>', 'ancestors': ['c2', 'c1'], 'pull_request': '17', 'author': 'A'},"
    " 'device': {'name': 'H100', 'kind': 'gpu', 'uuid': 'GPU-1', 'driver': '580', 'sms': 132},"
    " 'environment': {'toolkit': '13.0'}, 'shard': {'index': 0, 'count': 4}, 'results': ["
    "  {'benchmark': 'rle', 'axes': {'T': 'I32'}, 'policy': 'cub', 'role': 'peer', 'status': 'ok',"
    "   'policy_params': {'a': {'b': 0}}, 'code_hash': 'a41e', 'bytes': 9007199254740993,"
    "   'sm_clock_mhz': 1980, 'samples_ns': [0.1, 59232, 58976], 'round_sizes': [2, 1],"
    "   'summary': {'mean_ns': 1}, 'watts': 300.5},"
    "  {'benchmark': 'rle', 'axes': {}, 'policy': 'default', 'role': 'candidate', 'status': 'ok',"
    "   'summary': {'mean_ns': 2.5, 'stddev_ns': 0, 'sample_count': 9, 'max_ns': 3}},"
    "  {'benchmark': 'scan', 'axes': {}, 'policy': 'default', 'role': 'candidate',"
    "   'status': 'wrong', 'message': 'item 3 differs'}]}";

static void assert_refused(json_t *document, const char *message)
{
    ww_runs runs = {0};
    ww_err err;

    if (!ww_runs_from_json(document, &runs, &err))
        fail_msg("accepted a document that should give: %s", message);
    if (strncmp(err.message, message, strlen(message)))
        fail_msg("'%s' does not begin with '%s'", err.message, message);
    ww_runs_free(&runs);
    json_decref(document);
}

TEST(a_document_survives_reading_and_printing_with_its_unknown_keys)
{
    ww_runs runs = runs_from(every_key);
    ww_buf text = {0};

    ww_runs_print(&runs, &text);
    json_t *printed = json_from(text.data);
    assert_json(printed, every_key);
    json_decref(printed);
    ww_buf_free(&text);
    ww_runs_free(&runs);
}

TEST(several_runs_print_as_an_array)
{
    ww_runs runs = runs_from("[" DOCUMENT("'sha': 'c1'", "") "," DOCUMENT("'sha': 'c2'", "") "]");
    ww_buf text = {0};

    ww_runs_print(&runs, &text);
    ww_runs again = runs_from(text.data);
    assert_int_equal(again.count, 2);
    assert_string_equal(again.at[1].commit.sha, "c2");
    ww_runs_free(&again);
    ww_buf_free(&text);
    ww_runs_free(&runs);
}

TEST(what_is_left_out_or_null_gets_its_default)
{
    ww_runs runs = runs_from(DOCUMENT("'sha': 'c1', 'branch': '', 'pull_request': false",
                                      "{'benchmark': 'b', 'policy': null, 'axes': null,"
                                      " 'summary': {'mean_ns': 5}}"));
    const ww_result *result = runs.at[0].results.at;

    assert_null(runs.at[0].commit.branch);
    assert_null(runs.at[0].commit.pull_request);
    assert_string_equal(result->policy, "default");
    assert_int_equal(result->status, WW_STATUS_OK);
    assert_json(result->axes, "{}");
    assert_true(isnan(ww_result_summary(result).median));
    assert_true(isnan(ww_result_summary(result).stddev));
    ww_runs_free(&runs);
}

TEST(axis_values_become_text_as_people_mean_them)
{
    ww_runs runs = runs_from(WITH_TIMED("'axes': {'a': 65536, 'b': 65536.0, 'c': 0.1, 'd': true,"
                                        " 'e': '007'}"));

    assert_json(runs.at[0].results.at[0].axes,
                "{'a': '65536', 'b': '65536', 'c': '0.1', 'd': 'true', 'e': '007'}");
    ww_runs_free(&runs);
}

TEST(times_are_turned_to_utc)
{
    static const char *const spellings[] = {
        "2026-03-01T00:30:00Z",         "2026-03-01T00:30:00.999999+00:00",
        "2026-02-28T19:30:00-05:00",    "2026-03-01 06:00:00 +0530",
        "2026-03-01T01:30:00,12+01:00", "2026-03-01t00:30:00z",
    };

    for (size_t i = 0; i < WW_COUNT(spellings); i++) {
        char *text = ww_format(WITH_COMMIT("'time': '%s'"), spellings[i]);
        ww_runs runs = runs_from(text);

        assert_string_equal(runs.at[0].commit.time, spellings[0]);
        ww_runs_free(&runs);
        free(text);
    }
}

TEST(a_mistake_in_a_run_is_refused_with_its_place_and_cause)
{
    static const char *const cases[][2] = {
        {"[3]", "[0]: expected an object, not 3"},
        {"{}", "format: it is missing"},
        {"{'format': 'warpwatch-run/2'}",
         "format: expected \"warpwatch-run/1\", not \"warpwatch-run/2\""},
        {"{'format': 'warpwatch-run/1'}", "results: it is missing"},
        {WITH_RUN("'device': {'name': 'H100'}"), "started_at: it is missing"},
        {WITH_RUN(STARTED), "device.name: it is missing"},
        {WITH_RUN(STARTED ", 'device': 'H100'"), "device: expected an object, not \"H100\""},
        {WITH_RUN("'started_at': 1772330400"), "started_at: expected a time such as"},
        {WITH_RUN("'environment': []"), "environment: expected an object, not an array"},
        {WITH_RUN(STARTED ", 'device': {'name': 'H100'}, 'shard': {'index': 4, 'count': 4}"),
         "shard.index: shards count from 0, so 4 of 4 does not exist"},
        {WITH_RUN("'shard': {'count': 4294967297}"), "shard.count: expected a whole number"},
        {DOCUMENT("'sha': ''", ""), "commit.sha: it is empty"},
        {DOCUMENT("'sha': 1234567", ""), "commit.sha: expected a string, not 1234567"},
        {WITH_COMMIT("'dirty': 'no'"), "commit.dirty: expected true or false"},
        {WITH_COMMIT("'time': '2026-03-01T02:00:00'"),
         "commit.time: '2026-03-01T02:00:00' has no time zone"},
        {WITH_COMMIT("'time': '2026-02-30T02:00:00Z'"),
         "commit.time: '2026-02-30T02:00:00Z' is not a time"},
        {WITH_COMMIT("'time': '01-02-26 02:00:00Z'"), "commit.time: '01-02-26 02:00:00Z' is not"},
        {WITH_COMMIT("'ancestors': ['c0', 5]"), "commit.ancestors[1]: expected a string"},
        {WITH_COMMIT("'ancestors': ['c0', '']"), "commit.ancestors[1]: it is empty"},
        {WITH_COMMIT("'ancestors': ['c1']"), "commit.ancestors[0]: it is the commit itself"},
        {"[" DOCUMENT("'sha': 'c1'", "") "," DOCUMENT("", "") "]", "[1].commit.sha: it is missing"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_refused(json_from(cases[i][0]), cases[i][1]);
}

TEST(a_mistake_in_a_result_is_refused_with_its_place_and_cause)
{
    static const char *const cases[][2] = {
        {DOCUMENT("'sha': 'c1'", A_RESULT ", {}"), "results[1].benchmark: it is missing"},
        {DOCUMENT("'sha': 'c1'", A_RESULT "," A_RESULT), "results[1]: it repeats results[0]"},
        {WITH_RESULT("'samples_ns': []"), "results[0].samples_ns: an ok result needs samples"},
        {WITH_RESULT("'samples_ns': 5"), "results[0].samples_ns: expected an array, not 5"},
        {WITH_RESULT("'samples_ns': [1, '2']"), "results[0].samples_ns[1]: expected a number"},
        {WITH_RESULT("'samples_ns': [1, null]"), "results[0].samples_ns[1]: expected a number"},
        {WITH_RESULT("'samples_ns': [0]"), "results[0].samples_ns[0]: a time must be from"},
        {WITH_RESULT("'samples_ns': [1e308]"), "results[0].samples_ns[0]: a time must be from"},
        {WITH_RESULT("'summary': {'median_ns': 5}"), "results[0].samples_ns: an ok result needs"},
        {WITH_RESULT("'summary': {'mean_ns': 5, 'min_ns': -1}"), "results[0].summary.min_ns: a"},
        {WITH_RESULT("'summary': {'mean_ns': 5, 'stddev_ns': -1}"), "results[0].summary.stddev_ns"},
        {WITH_TIMED("'round_sizes': [1, 1]"),
         "results[0].round_sizes: they add up to 2, but there are 3 samples"},
        {WITH_TIMED("'round_sizes': [3, 0]"), "results[0].round_sizes[1]: a round cannot have 0"},
        {WITH_TIMED("'round_sizes': [1.5, 1.5]"), "results[0].round_sizes[0]: expected a whole"},
        {WITH_TIMED("'status': 'skiped'"),
         "results[0].status: unknown status 'skiped'; did you mean 'skipped'?"},
        {WITH_TIMED("'role': 'baseline'"), "results[0].role: unknown role 'baseline'; choose from"},
        {WITH_TIMED("'policy': ''"), "results[0].policy: it is empty"},
        {WITH_TIMED("'bytes': -1"), "results[0].bytes: expected a whole number"},
        {WITH_TIMED("'sm_clock_mhz': -1"), "results[0].sm_clock_mhz: it must be positive"},
        {WITH_TIMED("'axes': {'T': ['I8']}"), "results[0].axes.T: expected a string or a number"},
        {WITH_TIMED("'axes': {'': 'I8'}"), "results[0].axes: a name: it is empty"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_refused(json_from(cases[i][0]), cases[i][1]);
}

static json_t *document_of_size(int name_length, int axis_count, int ancestor_count)
{
    json_t *document =
        json_from(DOCUMENT("'sha': 'tip', 'ancestors': []", "{'axes': {}, 'samples_ns': [1]}"));
    json_t *result = json_array_get(json_object_get(document, "results"), 0);
    json_t *ancestors = json_object_get(json_object_get(document, "commit"), "ancestors");

    json_object_set_new(result, "benchmark", json_sprintf("%0*d", name_length, 0));
    for (int i = 0; i < axis_count; i++) {
        char *name = ww_format("axis%d", i);

        json_object_set_new(json_object_get(result, "axes"), name, json_integer(i));
        free(name);
    }
    for (int i = 0; i < ancestor_count; i++)
        json_array_append_new(ancestors, json_sprintf("c%d", i));
    return document;
}

TEST(the_stated_limits_are_exact)
{
    json_t *largest = document_of_size(4096, 64, 1000);
    ww_runs runs = {0};
    ww_err err;

    assert_ok(ww_runs_from_json(largest, &runs, &err), &err);
    assert_refused(document_of_size(4097, 64, 1000),
                   "results[0].benchmark: it is longer than the limit of 4096 bytes");
    assert_refused(document_of_size(4096, 65, 1000),
                   "results[0].axes: there are more than the limit of 64");
    assert_refused(document_of_size(4096, 64, 1001),
                   "commit.ancestors: there are more than the limit of 1000");
    ww_runs_free(&runs);
    json_decref(largest);
}

TEST(each_started_run_has_its_own_id)
{
    ww_run first = {0}, second = {0};

    ww_run_start(&first);
    ww_run_start(&second);
    assert_string_not_equal(first.id, second.id);
    assert_int_equal(strlen(first.started_at), strlen("2026-03-01T02:00:00Z"));
    ww_run_free(&first);
    ww_run_free(&second);
}

TEST(runs_of_one_second_sort_by_their_ids)
{
    for (int i = 0; i < 16; i++) {
        ww_run first = {0}, second = {0};

        ww_run_start(&first);
        usleep(1000);
        ww_run_start(&second);
        assert_true(strcmp(first.started_at, second.started_at) != 0 ||
                    strcmp(first.id, second.id) < 0);
        ww_run_free(&first);
        ww_run_free(&second);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_survives_reading_and_printing_with_its_unknown_keys),
        cmocka_unit_test(several_runs_print_as_an_array),
        cmocka_unit_test(what_is_left_out_or_null_gets_its_default),
        cmocka_unit_test(axis_values_become_text_as_people_mean_them),
        cmocka_unit_test(times_are_turned_to_utc),
        cmocka_unit_test(a_mistake_in_a_run_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_mistake_in_a_result_is_refused_with_its_place_and_cause),
        cmocka_unit_test(the_stated_limits_are_exact),
        cmocka_unit_test(each_started_run_has_its_own_id),
        cmocka_unit_test(runs_of_one_second_sort_by_their_ids),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
