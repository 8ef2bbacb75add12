/* Who may do what, and the limits on requests. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/protocol/limits.h"
#include "server/protocol/token.h"
#include "server/service/routes/router.h"
#include "tests/support/nights.h"
#include "tests/support/serving.h"

#define A_RUN DOCUMENT("'sha': 'c1'", A_RESULT)
#define BEARER(token) AS_JSON "Authorization: Bearer " token "\r\n"

static int call(const ww_route *route, const char *headers)
{
    return strcmp(route->method, "GET") ? post(route->path, headers, "{}")
                                        : send_request("GET", route->path, headers);
}

static void assert_refused(int status, int expected, const char *message)
{
    assert_contains(reply.data, message);
    assert_int_equal(status, expected);
}

static void assert_nothing_stored(void)
{
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT count(*) FROM run"), "0");
}

TEST(only_the_whole_token_matches)
{
    static const char *const others[] = {"", "a", "ab", "abd", "abcc", "abcabc", "ABC", NULL};

    assert_true(ww_token_matches("abc", "abc"));
    assert_false(ww_token_matches("abc", NULL));
    for (size_t i = 0; i < WW_COUNT(others); i++)
        assert_false(ww_token_matches(others[i], "abc"));
}

TEST(every_write_needs_the_token)
{
    const ww_route *route;

    serve_writable();
    for (size_t i = 0; (route = ww_route_at(i)); i++) {
        bool writes = route->needs > WW_RIGHT_READ;

        assert_int_equal(call(route, AS_JSON) == 401, writes);
        assert_int_equal(call(route, BEARER(TOKEN "x")) == 401, writes);
        assert_int_not_equal(call(route, WITH_TOKEN), 401);
    }
    assert_refused(post_json("/api/v1/runs", AS_JSON, A_RUN), 401, "writing needs a token");
    assert_contains(reply.data, "WWW-Authenticate: Bearer");
    assert_refused(post_json("/api/v1/runs", BEARER(""), A_RUN), 401, "token");
    assert_nothing_stored();
    assert_int_equal(
        post_json("/api/v1/runs", AS_JSON "authorization: bearer  " TOKEN "\r\n", A_RUN), 201);
}

TEST(without_a_token_the_server_is_read_only)
{
    serve();
    assert_refused(post_json("/api/v1/runs", WITH_TOKEN, A_RUN), 403, "this server is read-only");
    assert_nothing_stored();
    assert_json(get_json("/api/v1/server"),
                "{'version': '" WW_VERSION "', 'private': false,"
                " 'writable': false, 'access': 'read', 'rights': ['read']}");
}

TEST(a_private_server_shows_strangers_the_page_but_no_results)
{
    const ww_route *route;

    write_file("token", TOKEN "\r\n");
    setenv("WARPWATCH_READ_TOKEN", "look-only", 1);
    start_server(ARGV("warpwatch", "serve", "--listen", "0", "--private", "--token-file", "token"));
    for (size_t i = 0; (route = ww_route_at(i)); i++) {
        assert_int_equal(call(route, AS_JSON) == 401, route->needs != WW_RIGHT_NONE);
        assert_int_equal(call(route, BEARER("look-only")) == 403, route->needs > WW_RIGHT_READ);
        assert_int_not_equal(call(route, BEARER("look-only")), 401);
        assert_int_not_equal(call(route, WITH_TOKEN), 401);
    }
    assert_int_equal(get("/"), 200);
    assert_true(ww_json_is(get_json("/api/v1/server"), "access", "public"));
    send_request("GET", "/api/v1/server", WITH_TOKEN);
    assert_true(ww_json_is(reply_body(), "access", "write"));
}

TEST(a_setup_that_would_mislead_is_refused)
{
    write_file("empty", "\n");
    assert_contains(RUN(2, "warpwatch", "serve", "--private")->err.data, "--private needs a token");
    assert_contains(RUN(2, "warpwatch", "serve", "--read-token", "x")->err.data, "needs --private");
    assert_contains(RUN(2, "warpwatch", "serve", "--token-file", "empty")->err.data,
                    "cannot use 'empty': a token must be");
    assert_null(strstr(RUN(2, "warpwatch", "serve", "--token", "two words")->err.data, "words"));
    assert_contains(RUN(2, "warpwatch", "serve", "--allow-host", "https://ci.test")->err.data,
                    "without a scheme");
}

TEST(no_token_is_ever_logged_or_echoed)
{
    ww_err err;

    serve_writable();
    assert_int_equal(post("/api/v1/runs", BEARER(TOKEN "x"), "{}"), 401);
    assert_null(strstr(reply.data, TOKEN));
    unlink(WW_DEFAULT_DB);
    assert_int_equal(post_json("/api/v1/runs", WITH_TOKEN, A_RUN), 500);
    kill(server.pid, SIGTERM);
    assert_ok(ww_process_finish(&server, &err), &err);
    assert_contains(server.err.data, "POST /api/v1/runs: cannot open database");
    assert_null(strstr(server.err.data, TOKEN));
    ww_process_free(&server);
}

TEST(other_sites_pages_are_refused)
{
    static const struct {
        const char *headers;
        int status;
    } cases[] = {
        {"Origin: http://localhost\r\n", 200},
        {"Origin: https://ci.test\r\n", 200},
        {"Origin: https://proxy.test\r\nSec-Fetch-Site: same-origin\r\n", 200},
        {"Origin: http://localhost:3000\r\n", 403},
        {"Origin: https://ci.test.other.test\r\n", 403},
        {"Origin: null\r\n", 403},
        {"Origin: https://other.test\r\nSec-Fetch-Dest: document\r\n", 403},
        {"Sec-Fetch-Site: same-site\r\n", 403},
    };

    start_server(ARGV("warpwatch", "serve", "--listen", "0", "--allow-host", "ci.test"));
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        char *headers = ww_format(AS_JSON "%s", cases[i].headers);

        assert_int_equal(post_json("/api/v1/query", headers, "{'sql': 'SELECT 1'}"),
                         cases[i].status);
        assert_null(strcasestr(reply.data, "Access-Control"));
        assert_contains(reply.data, "Content-Security-Policy: default-src 'none'");
        free(headers);
    }
    assert_int_equal(send_request("GET", "/api/v1/runs",
                                  AS_JSON
                                  "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: image\r\n"),
                     403);
    assert_int_equal(send_request("GET", "/api/v1/runs",
                                  AS_JSON
                                  "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n"),
                     200);
    assert_int_equal(send_request("OPTIONS", "/api/v1/query", AS_JSON), 405);
    assert_contains(reply.data, "Allow: GET, HEAD, POST");
    assert_refused(post("/api/v1/query", "Host: localhost\r\nContent-Type: text/plain\r\n", "{}"),
                   415, "Content-Type: application/json");
}

/* For the caller to free. */
static char *repeated(const char *before, const char *text, size_t times, const char *after)
{
    ww_buf all = {0};

    ww_buf_puts(&all, before);
    while (times--)
        ww_buf_puts(&all, text);
    ww_buf_puts(&all, after);
    return ww_buf_take(&all);
}

/* Takes the body. */
static void assert_body_refused(const char *target, char *body, int status, const char *message)
{
    assert_refused(post(target, AS_JSON, body), status, message);
    free(body);
}

TEST(too_large_a_body_is_refused_before_it_is_sent)
{
    serve_writable();
    assert_refused(send_request("POST", "/api/v1/runs", WITH_TOKEN "Content-Length: 67108865\r\n"),
                   413, "larger than the limit of 64 MiB");
    assert_refused(send_request("POST", "/api/v1/check", AS_JSON "Content-Length: 67108865\r\n"),
                   413, "larger than the limit of 64 MiB");
    assert_refused(send_request("POST", "/api/v1/runs",
                                AS_JSON "Content-Length: 9\r\nExpect: 100-continue\r\n"),
                   401, "needs a token");
}

TEST(a_client_that_is_still_sending_hears_the_reason)
{
    char *chunks = repeated("", "10\r\n                \r\n", 70000, "0\r\n\r\n");

    serve_writable();
    assert_body_refused("/api/v1/runs", repeated("", "        ", 1 << 20, ""), 401,
                        "needs a token");
    assert_body_refused("/api/v1/query", repeated("", "        ", 3 << 20, ""), 413,
                        "limit of 1 MiB");
    int fd = connect_to_server();
    send_text(fd, "POST /api/v1/query HTTP/1.1\r\n" AS_JSON
                  "Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n");
    send_text(fd, chunks);
    assert_refused(read_reply(fd), 413, "larger than the limit of 1 MiB");
    free(chunks);
}

TEST(bodies_that_would_be_costly_are_refused)
{
    char *closers = repeated("", "]", WW_MAX_NESTING + 1, "");
    char *long_name = repeated("'sha': '", "c", WW_MAX_NAME + 1, "'");
    char *run = ww_format(DOCUMENT("%s", A_RESULT), long_name);

    serve();
    assert_body_refused("/api/v1/check", repeated("", "[", WW_MAX_NESTING + 1, closers), 400,
                        "deeper than the limit of 64 levels");
    assert_body_refused("/api/v1/check", repeated("", "[", 100000, ""), 400, "depth");
    assert_body_refused("/api/v1/check", repeated("[", "{},", 1200000, "{}]"), 413,
                        "too many values: they pass the limit of 320 MiB");
    assert_body_refused("/api/v1/check",
                        repeated("[{\"results\":[", "{\"metrics\":{\"a\":1}},",
                                 WW_ANONYMOUS_MAX_SERIES / 2, "{}]}]"),
                        413, "more series than the limit of 100000");
    assert_body_refused("/api/v1/check", repeated("[", "{},", WW_ANONYMOUS_MAX_RUNS, "{}]"), 413,
                        "more runs than the limit of 256");
    assert_refused(post_json("/api/v1/check", AS_JSON, run), 400, "4096");
    free(closers);
    free(long_name);
    free(run);
}

TEST(the_token_raises_the_limit_on_values_but_does_not_lift_it)
{
    char *body = repeated("[", "{},", 4000000, "{}]");

    serve_writable();
    assert_refused(post("/api/v1/check", WITH_TOKEN, body), 413, "the limit of 768 MiB");
    free(body);
}

TEST(a_connection_past_the_limit_is_told_so)
{
    int idle[WW_MAX_CONNECTIONS];

    serve();
    for (size_t i = 0; i < WW_COUNT(idle); i++)
        idle[i] = connect_to_server();
    assert_refused(get("/healthz"), 503, "limit of 256 connections");
    assert_contains(reply.data, "Retry-After: 1");
    for (size_t i = 0; i < WW_COUNT(idle); i++)
        close(idle[i]);
    while (get("/healthz") != 200)
        usleep(10000);
}

TEST(with_the_token_a_body_needs_no_declared_type)
{
#define AS_FORM "Host: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\n"
#define ONLY_TOKEN "Authorization: Bearer " TOKEN "\r\n"
    static const char sql[] = "{'sql': 'SELECT 1'}";

    serve_writable();
    assert_int_equal(post_json("/api/v1/query", AS_FORM ONLY_TOKEN, sql), 200);
    assert_int_equal(post_json("/api/v1/query", "Host: localhost\r\n" ONLY_TOKEN, sql), 200);
    assert_int_equal(post_json("/api/v1/query", AS_FORM, sql), 415);
    assert_int_equal(post_json("/api/v1/query", "Host: localhost\r\n", sql), 415);
    assert_int_equal(post_json("/api/v1/query", AS_FORM "Authorization: Bearer no\r\n", sql), 415);
}

TEST(a_request_with_too_long_a_url_or_headers_is_refused)
{
    char *url = repeated("/api/v1/runs?id=", "a", 33 << 10, "");
    char *headers = repeated(AS_JSON "X-Note: ", "a", 33 << 10, "\r\n");

    serve();
    assert_int_equal(get(url), 414);
    assert_int_equal(send_request("GET", "/healthz", headers), 431);
    free(url);
    free(headers);
}

/* As many as 10,000 series of 256 have, but in one series so that it is quick. */
TEST(a_fork_may_send_the_samples_of_a_large_suite)
{
    char *run = repeated("{\"format\":\"warpwatch-run/1\",\"started_at\":\"2026-01-01T00:00:00Z\","
                         "\"commit\":{\"sha\":\"b\"},\"device\":{\"name\":\"H100\"},"
                         "\"results\":[{\"benchmark\":\"copy\",\"samples_ns\":[",
                         "1234567,", (size_t)10000 * 256, "1234567]}]}");

    serve();
    assert_refused(post("/api/v1/check", AS_JSON, run), 200, "\"outcome\"");
    free(run);
}

TEST(a_connection_far_past_the_limit_is_closed_at_once)
{
    int idle[WW_MAX_CONNECTIONS + WW_SPARE_CONNECTIONS + 1];
    char byte;

    serve();
    for (size_t i = 0; i < WW_COUNT(idle); i++)
        idle[i] = connect_to_server();
    int last = idle[WW_COUNT(idle) - 1];
    assert_int_equal(poll(&(struct pollfd){last, POLLIN}, 1, 30000), 1);
    assert_true(read(last, &byte, 1) <= 0);
    for (size_t i = 0; i < WW_COUNT(idle); i++)
        close(idle[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(only_the_whole_token_matches),
        SERVING(every_write_needs_the_token),
        SERVING(without_a_token_the_server_is_read_only),
        SERVING(a_private_server_shows_strangers_the_page_but_no_results),
        SERVING(a_setup_that_would_mislead_is_refused),
        SERVING(no_token_is_ever_logged_or_echoed),
        SERVING(other_sites_pages_are_refused),
        SERVING(too_large_a_body_is_refused_before_it_is_sent),
        SERVING(a_client_that_is_still_sending_hears_the_reason),
        SERVING(bodies_that_would_be_costly_are_refused),
        SERVING(the_token_raises_the_limit_on_values_but_does_not_lift_it),
        SERVING(a_connection_past_the_limit_is_told_so),
        SERVING(with_the_token_a_body_needs_no_declared_type),
        SERVING(a_request_with_too_long_a_url_or_headers_is_refused),
        SERVING(a_fork_may_send_the_samples_of_a_large_suite),
        SERVING(a_connection_far_past_the_limit_is_closed_at_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
