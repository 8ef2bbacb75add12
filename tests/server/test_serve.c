#include "core/file.h"
#include "core/json.h"
#include "tests/support/documents.h"
#include "tests/support/sandbox.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TREND "/api/v1/trend?device=H100&benchmark=copy"

static ww_process server;
static int port;
static ww_buf reply;
static json_t *reply_json;

static void start_server(const char *const *argv)
{
    static const char prefix[] = "http://127.0.0.1:";
    char line[64] = "";

    start_program(argv, &server);
    for (size_t i = 0; i + 1 < sizeof line && !strchr(line, '\n'); i++)
        assert_int_equal(read(server.out_fd, &line[i], 1), 1);
    assert_memory_equal(line, prefix, strlen(prefix));
    port = (int)strtol(line + strlen(prefix), NULL, 10);
}

static void serve(void)
{
    start_server(ARGV("warpwatch", "serve", "--listen", "0"));
}

/* Returns its exit status. */
static int stop_server(int signal_number)
{
    ww_err err;

    kill(server.pid, signal_number);
    assert_ok(ww_process_finish(&server, &err), &err);
    int status = server.status;
    ww_process_free(&server);
    return status;
}

/* Also fails the test whose server crashed, or leaked under the sanitizers. */
static int stop_and_leave(void **state)
{
    int status = server.pid ? stop_server(SIGTERM) : 0;

    ww_buf_free(&reply);
    json_decref(reply_json);
    reply_json = NULL;
    return sandbox_leave(state) || status;
}

static int connect_to_server(void)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    return fd;
}

/* Returns the status, and leaves the headers and the body in `reply`. */
static int send_request(const char *method, const char *target, const char *headers)
{
    char *request =
        ww_format("%s %s HTTP/1.1\r\n%sConnection: close\r\n\r\n", method, target, headers);
    int fd = connect_to_server();
    ww_err err;

    ww_buf_free(&reply);
    assert_ok(ww_write_all(fd, request, strlen(request), &err), &err);
    assert_ok(ww_read_all(fd, SIZE_MAX, &reply, &err), &err);
    close(fd);
    free(request);
    assert_contains(reply.data, "HTTP/1.1 ");
    return (int)strtol(reply.data + strlen("HTTP/1.1 "), NULL, 10);
}

static int get(const char *target)
{
    return send_request("GET", target, "Host: localhost\r\n");
}

/* Lasts until the next call. */
static const json_t *get_json(const char *target)
{
    if (get(target) != 200)
        fail_msg("%s", reply.data);
    assert_contains(reply.data, "Content-Type: application/json");
    json_decref(reply_json);
    reply_json = json_loads(strstr(reply.data, "\r\n\r\n"), 0, NULL);
    return reply_json;
}

/* Compares `key` of each object in an array. */
static void assert_each(const json_t *array, const char *key, const char *expected)
{
    json_t *values = json_array(), *item;
    size_t i;

    json_array_foreach (array, i, item)
        json_array_append(values, json_is_null(item) ? item : json_object_get(item, key));
    assert_json(values, expected);
    json_decref(values);
}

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

TEST(a_new_database_is_served_empty_under_a_strict_policy)
{
    serve();
    assert_json(get_json("/healthz"), "{'status': 'ok'}");
    assert_json(get_json("/api/v1/devices"), "{'devices': []}");
    assert_json(json_object_get(get_json("/api/v1/changes"), "changes"), "[]");
    assert_json(json_object_get(get_json(TREND), "points"), "[]");
    assert_int_equal(get("/?device=H100"), 200);
    assert_contains(reply.data, "Content-Type: text/html");
    assert_contains(reply.data, "Content-Security-Policy: default-src 'none'; script-src 'self'");
    assert_contains(reply.data, "<title>warpwatch</title>");
}

TEST(a_browser_that_has_a_file_need_not_fetch_it_again)
{
    serve();
    assert_int_equal(send_request("HEAD", "/", "Host: localhost\r\n"), 200);
    assert_null(strstr(reply.data, "<title>"));
    char *headers = ww_format("Host: localhost\r\nIf-None-Match: %.34s\r\n",
                              strstr(reply.data, "ETag: ") + strlen("ETag: "));
    assert_int_equal(send_request("GET", "/", headers), 304);
    assert_int_equal(send_request("GET", "/", "Host: localhost\r\nIf-None-Match: \"0\"\r\n"), 200);
    free(headers);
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

TEST(changes_are_current_filtered_and_paged)
{
    serve();
    for (int commit = 1; commit <= 9; commit++)
        import_commit(commit, commit, commit < 4 ? 10000 : commit < 7 ? 15000 : 30000, "");
    assert_each(json_object_get(get_json("/api/v1/changes"), "changes"), "commit", "['c7', 'c4']");
    assert_true(json_is_true(json_object_get(get_json("/api/v1/changes?limit=1"), "more")));
    const json_t *page = get_json("/api/v1/changes?device=H100&axes=%7B%7D&limit=1&offset=1");
    assert_each(json_object_get(page, "changes"), "commit", "['c4']");
    assert_true(json_is_false(json_object_get(page, "more")));
    assert_json(get_json("/api/v1/changes?device=H10"), "{'changes': [], 'more': false}");
}

TEST(a_bad_request_is_told_what_is_wrong)
{
    static const struct {
        const char *target;
        int status;
        const char *message;
    } cases[] = {
        {"/api/v1/trends", 404, "unknown route '/api/v1/trends'; did you mean '/api/v1/trend'?"},
        {"/../warpwatch.db", 404, "unknown route"},
        {"/%ff", 404, "unknown route '/\uFFFD'"},
        {"/api/v1/states", 400, "parameter 'device' is missing"},
        {"/api/v1/states?device=a&device=b", 400, "parameter 'device' is given twice"},
        {"/api/v1/states?device=a%00b", 400, "parameter 'device' is not UTF-8 text"},
        {"/api/v1/states?device=%ff", 400, "parameter 'device' is not UTF-8 text"},
        {"/api/v1/changes?devise=H100", 400, "unknown parameter 'devise'; did you mean 'device'?"},
        {"/api/v1/changes?state=opne", 400, "unknown state 'opne'; did you mean 'open'?"},
        {"/api/v1/changes?limit=1001", 400, "parameter 'limit' must be a whole number from 1 to"},
        {TREND "&limit", 400, "parameter 'limit' must be a whole number"},
        {TREND "&axes=T%3DI8", 400, "parameter 'axes' must be a JSON object of strings"},
    };

    serve();
    for (size_t i = 0; i < WW_COUNT(cases); i++) {
        assert_int_equal(get(cases[i].target), cases[i].status);
        assert_contains(reply.data, "{\"error\":\"");
        assert_contains(reply.data, cases[i].message);
    }
    assert_int_equal(send_request("DELETE", "/api/v1/changes", "Host: localhost\r\n"), 405);
    assert_contains(reply.data, "Allow: GET, HEAD");
}

TEST(only_addresses_and_allowed_names_are_answered)
{
    start_server(ARGV("warpwatch", "serve", "--listen", "127.0.0.1:0", "--allow-host", "ci.test"));
    assert_int_equal(send_request("GET", "/", "Host: 127.0.0.1:8080\r\n"), 200);
    assert_int_equal(send_request("GET", "/", "Host: [::1]:8080\r\n"), 200);
    assert_int_equal(send_request("GET", "/", "Host: CI.test\r\n"), 200);
    assert_int_equal(send_request("GET", "/", "Host: localhost.other.test\r\n"), 403);
    assert_int_equal(send_request("GET", "/healthz", "Host: 127.0.0.1.other.test:80\r\n"), 403);
    assert_contains(reply.data, "--allow-host");
    assert_int_equal(send_request("GET", "/", ""), 400);
}

TEST(a_database_that_is_gone_fails_the_health_check)
{
    serve();
    assert_int_equal(unlink("warpwatch.db"), 0);
    assert_int_equal(get("/healthz"), 500);
    assert_contains(reply.data, "cannot open database 'warpwatch.db'");
}

TEST(a_server_that_cannot_start_says_why)
{
    serve();
    char *taken = ww_format("127.0.0.1:%d", port);
    assert_contains(RUN(2, "warpwatch", "serve", "--listen", taken)->err.data,
                    "the port is in use");
    assert_contains(RUN(2, "warpwatch", "serve", "--listen", "127.0.0.1:65536")->err.data,
                    "cannot listen on '127.0.0.1:65536': expected HOST:PORT");
    write_file("notes.txt", "This is no database.");
    const ww_process *refused = RUN(2, "warpwatch", "serve", "--listen", "0", "--db", "notes.txt");
    assert_contains(refused->err.data, "'notes.txt' is not a warpwatch database");
    assert_string_equal(refused->out.data, "");
    free(taken);
}

TEST(an_interrupt_stops_it_cleanly_despite_an_idle_client)
{
    serve();
    int idle = connect_to_server();
    assert_int_equal(get("/healthz"), 200);
    assert_int_equal(stop_server(SIGINT), 0);
    assert_int_equal(access("warpwatch.db-wal", F_OK), -1);
    close(idle);
}

#define SERVING(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, stop_and_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(a_new_database_is_served_empty_under_a_strict_policy),
        SERVING(a_browser_that_has_a_file_need_not_fetch_it_again),
        SERVING(a_trend_follows_ancestry_and_shows_a_commits_newest_run),
        SERVING(dirty_runs_branches_and_pull_requests_stand_after_the_main_trend),
        SERVING(odd_names_survive_the_query_string),
        SERVING(changes_are_current_filtered_and_paged),
        SERVING(a_bad_request_is_told_what_is_wrong),
        SERVING(only_addresses_and_allowed_names_are_answered),
        SERVING(a_database_that_is_gone_fails_the_health_check),
        SERVING(a_server_that_cannot_start_says_why),
        SERVING(an_interrupt_stops_it_cleanly_despite_an_idle_client),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
