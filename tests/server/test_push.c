/* POST /api/v1/runs, and the command that sends it. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/mock.h"
#include "tests/support/nights.h"

#define A_RUN DOCUMENT("'sha': 'c1'", A_RESULT)
#define WITH_ID(id, results)                                                                       \
    "{'format': 'warpwatch-run/1', 'id': '" id "', 'started_at': '2026-03-01T02:00:00Z',"          \
    " 'device': {'name': 'H100'}, 'commit': {'sha': 'c1'}, 'results': [" results "]}"

static ww_process pusher;

static void start_push(const char *url, const char *retries)
{
    write_json("run.json", A_RUN);
    start_program(
        ARGV("warpwatch", "push", "--url", url, "--token", TOKEN, "--retries", retries, "run.json"),
        &pusher);
}

static void assert_push_ends(int status, const char *message)
{
    ww_err err;

    assert_ok(ww_process_finish(&pusher, &err), &err);
    assert_contains(pusher.err.data, message);
    assert_null(strstr(pusher.err.data, TOKEN));
    assert_int_equal(pusher.status, status);
    assert_false(mock_has_caller());
    ww_process_free(&pusher);
}

static const char *run_count(void)
{
    return query(WW_DEFAULT_DB, "SELECT count(*) FROM run");
}

TEST(a_run_is_stored_once_and_a_document_whole_or_not_at_all)
{
    serve_writable();
    assert_int_equal(post_json("/api/v1/runs", WITH_TOKEN, WITH_ID("a", A_RESULT)), 201);
    assert_json(reply_body(), "{'runs': 1, 'added': 1}");
    assert_int_equal(post_json("/api/v1/runs", WITH_TOKEN, WITH_ID("a", A_RESULT)), 200);
    assert_json(reply_body(), "{'runs': 1, 'added': 0}");
    assert_int_equal(
        post_json("/api/v1/runs", WITH_TOKEN, "[" WITH_ID("b", A_RESULT) "," WITH_ID("a", "") "]"),
        409);
    assert_contains(reply.data, "run 'a' is already stored with other content");
    assert_int_equal(post_json("/api/v1/runs", WITH_TOKEN,
                               "[" A_RUN
                               "," WITH_ID("c", "{'benchmark': 'x', 'samples_ns': [0]}") "]"),
                     400);
    assert_contains(reply.data, "[1].results[0].samples_ns[0]");
    assert_int_equal(post("/api/v1/runs", WITH_TOKEN, "[]"), 400);
    assert_int_equal(post("/api/v1/runs", WITH_TOKEN, "{\"format\":"), 400);
    assert_contains(reply.data, "the body is not JSON: line 1");
    assert_int_equal(post_json("/api/v1/runs", WITH_TOKEN, "{'context': {}, 'benchmarks': []}"),
                     400);
    assert_contains(reply.data, "'warpwatch push'");
    assert_string_equal(run_count(), "1");
}

TEST(a_body_reads_as_the_same_file_would)
{
    serve_writable();
    assert_int_equal(
        post("/api/v1/runs", WITH_TOKEN,
             "\xef\xbb\xbf{\"format\": \"warpwatch-run/1\", \"commit\": {\"sha\": \"c1\"},\r\n"
             " \"started_at\": \"2026-03-01T02:00:00Z\", \"device\": {\"name\": \"H100\"},\r\n"
             " \"results\": [{\"benchmark\": \"copy\",\r\n"
             " \"summary\": {\"mean_ns\": 5, \"stddev_ns\": NaN}}]}"),
        201);
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT mean_ns, stddev_ns FROM results"), "5.0|");
}

TEST(push_stores_what_import_would)
{
    static const char hashes[] = "SELECT uid, content_hash FROM run ORDER BY uid";
    ww_buf large = {0};

    ww_buf_puts(&large,
                "{'benchmark': 'β', 'own': {'key': 0.1}, 'samples_ns': [0.30000000000000004");
    for (int i = 0; i < 200000; i++) /* past where libcurl asks before it sends */
        ww_buf_printf(&large, ",%d", 100000 + i);
    char *document = ww_format(DOCUMENT("'sha': 'c2'", "%s]}"), large.data);
    write_json("large.json", document);
    write_json("small.json", A_RUN);
    serve_writable();
    setenv("WARPWATCH_URL", server_url, 1);
    assert_contains(RUN(2, "warpwatch", "push", "large.json")->err.data,
                    "answered 401: writing needs a token: set $WARPWATCH_TOKEN");
    setenv("WARPWATCH_TOKEN", TOKEN "\n", 1);
    assert_contains(RUN(0, "warpwatch", "push", "--label", "Cuda=12", "small.json")->err.data,
                    "stored 1 run on 'http://127.0.0.1:");
    assert_contains(
        RUN(0, "warpwatch", "push", "--label", "Cuda=12", "small.json", "large.json")->err.data,
        "it already had 1");
    RUN(0, "warpwatch", "import", "--db", "local.db", "--label", "Cuda=12", "small.json",
        "large.json");
    char *imported = ww_strdup(query("local.db", hashes));
    assert_string_equal(query(WW_DEFAULT_DB, hashes), imported);
    free(imported);
    free(document);
    ww_buf_free(&large);
}

TEST(one_bad_file_keeps_all_from_being_sent)
{
    write_json("good.json", A_RUN);
    write_file("bad.json", "{");
    assert_contains(
        RUN(2, "warpwatch", "push", "--url", mock_url, "good.json", "bad.json")->err.data,
        "'bad.json'");
    assert_false(mock_has_caller());
}

/* Passes the mock's next request on to the server. */
static int relay(void)
{
    return post("/api/v1/runs", WITH_TOKEN, strstr(mock_take(), "\r\n\r\n") + 4);
}

TEST(a_retry_after_a_lost_acknowledgement_stores_nothing_twice)
{
    serve_writable();
    start_push(mock_url, "2");
    assert_contains(mock_take(), "Authorization: Bearer " TOKEN "\r\n");
    mock_reply(502, "", "<html>Bad Gateway</html>");
    assert_int_equal(relay(), 201);
    mock_hang_up();
    assert_int_equal(relay(), 200);
    mock_reply(200, "", strstr(reply.data, "\r\n\r\n") + 4);
    assert_push_ends(0, "stored 0 runs on");
    assert_string_equal(run_count(), "1");
}

TEST(push_waits_as_long_as_it_is_told_and_then_gives_up)
{
    start_push(mock_url, "1");
    for (int i = 0; i < 2; i++) {
        mock_take();
        mock_reply(429, "Retry-After: 1\r\n", "{\"error\": \"slow down\"}");
    }
    assert_push_ends(2, "answered 429: slow down; trying again in 1.0 s\nwarpwatch: cannot push");
}

TEST(a_redirect_is_reported_and_not_followed)
{
    char *location = ww_format("Location: %s/moved?token=" TOKEN "\r\n", mock_url);

    start_push(mock_url, "3");
    mock_take();
    mock_reply(307, location, "");
    assert_push_ends(2, "/moved', and warpwatch follows no redirect");
    free(location);
}

TEST(only_a_warpwatch_server_can_acknowledge)
{
    static const struct {
        int status;
        const char *body, *message;
    } cases[] = {
        {200, "<html>Please sign in</html>", "answered 200, but not as warpwatch does"},
        {200, "{}", "is --url a warpwatch server?"},
        {413, "<html>Too large</html>", "raise the limit on bodies of the proxy"},
        {401, "{\"error\": \"who is " TOKEN "?\"}", "who is [token]?"},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        start_push(mock_url, "3");
        mock_take();
        mock_reply(cases[i].status, "", cases[i].body);
        assert_push_ends(2, cases[i].message);
    }
}

TEST(a_url_may_have_a_prefix_and_its_password_stays_secret)
{
    char *url = ww_format("http://user:" TOKEN "@%s/bench/?page=sql", mock_url + strlen("http://"));

    start_push(url, "0");
    assert_contains(mock_take(), "POST /bench/api/v1/runs HTTP/1.1");
    mock_hang_up();
    assert_push_ends(2, "cannot reach 'http://127.0.0.1:");
    start_push("ci.test:8080", "0");
    assert_push_ends(
        2, "$WARPWATCH_URL or --url: expected a URL that begins with http:// or https://");
    free(url);
}

TEST(loopback_is_never_reached_through_a_proxy)
{
    serve_writable();
    write_json("run.json", A_RUN);
    char *proxy = ww_format("http_proxy=%s", mock_url);
    char *program = ww_format("%s/warpwatch", getenv("WW_BIN"));
    RUN(0, "env", "no_proxy=", "NO_PROXY=", proxy, program, "push", "--url", server_url, "--token",
        TOKEN, "run.json");
    assert_false(mock_has_caller());
    free(proxy);
    free(program);
}

#define PUSH(status, token, ...)                                                                   \
    ww_buf_text(                                                                                   \
        &RUN(status, "warpwatch", "push", "--url", server_url, "--token", token, __VA_ARGS__)      \
             ->err)

TEST(an_outbox_keeps_a_run_once_and_touches_no_other_file)
{
    serve_writable();
    write_json("run.json", A_RUN);
    write_json("box/mine.json", WITH_ID("a", A_RESULT));
    assert_contains(PUSH(2, "mistaken", "--outbox", "box", "run.json"), "kept 'box/2026-");
    PUSH(2, "mistaken", "--outbox", "box", "run.json");
    assert_contains(PUSH(2, "mistaken", "--outbox", "box"), "1 file is still in 'box'");
    assert_contains(PUSH(0, TOKEN, "--outbox", "box"), "stored 1 run");
    assert_string_equal(RUN(0, "ls", "box")->out.data, "mine.json\n");
    PUSH(0, TOKEN, "--outbox", "absent");
    assert_contains(PUSH(0, TOKEN, "--outbox", "run.json/box", "box/mine.json"),
                    "warning: --outbox");
    assert_string_equal(run_count(), "2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_MOCK(a_run_is_stored_once_and_a_document_whole_or_not_at_all),
        WITH_MOCK(a_body_reads_as_the_same_file_would),
        WITH_MOCK(push_stores_what_import_would),
        WITH_MOCK(one_bad_file_keeps_all_from_being_sent),
        WITH_MOCK(a_retry_after_a_lost_acknowledgement_stores_nothing_twice),
        WITH_MOCK(push_waits_as_long_as_it_is_told_and_then_gives_up),
        WITH_MOCK(a_redirect_is_reported_and_not_followed),
        WITH_MOCK(only_a_warpwatch_server_can_acknowledge),
        WITH_MOCK(a_url_may_have_a_prefix_and_its_password_stays_secret),
        WITH_MOCK(loopback_is_never_reached_through_a_proxy),
        SERVING(an_outbox_keeps_a_run_once_and_touches_no_other_file),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
