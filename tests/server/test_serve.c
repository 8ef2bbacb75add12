#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/nights.h"
#include "tests/support/serving.h"

TEST(a_new_database_is_served_empty_under_a_strict_policy)
{
    serve();
    assert_json(get_json("/healthz"), "{'status': 'ok'}");
    assert_json(json_object_get(get_json("/api/v1/changes"), "changes"), "[]");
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

TEST(changes_are_current_filtered_and_paged)
{
    serve();
    store_days(1, 3, (made_result){100});
    store_days(4, 6, (made_result){150});
    store_days(7, 9, (made_result){300});
    assert_each(json_object_get(get_json("/api/v1/changes"), "changes"), "commit", "['c7', 'c4']");
    assert_true(json_is_true(json_object_get(get_json("/api/v1/changes?limit=1"), "more")));
    const json_t *page = get_json("/api/v1/changes?device=H100&axes=%7B%7D&limit=1&offset=1");
    assert_each(json_object_get(page, "changes"), "commit", "['c4']");
    assert_true(json_is_false(json_object_get(page, "more")));
    assert_json(get_json("/api/v1/changes?device=H10"),
                "{'changes': [], 'more': false, 'enough_data': true}");
}

TEST(a_device_is_chosen_alike_in_every_list)
{
    STORE((1), {100});
    STORE((1, .device = "H100 NVL"), {100});
    serve_writable();
    assert_each(json_object_get(get_json("/api/v1/runs?device_contains=h1"), "runs"), "device",
                "['H100 NVL', 'H100']");
    assert_int_equal(post_json("/api/v1/exclusion?device=H100", WITH_TOKEN, "{'excluded': true}"),
                     200);
    assert_each(json_object_get(reply_body(), "runs"), "device", "['H100']");
}

TEST(an_idle_server_analyses_for_those_who_read_the_file)
{
    serve();
    store_days(1, 5, (made_result){100});
    store_days(6, 8, (made_result){150});
    while (strcmp(query(WW_DEFAULT_DB, "SELECT pending FROM analysis"), "0") != 0)
        usleep(50000);
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT commit_sha FROM regressions"), "c6");
}

TEST(a_bad_request_is_told_what_is_wrong)
{
    static const struct {
        const char *target;
        int status;
        const char *message;
    } cases[] = {
        {"/api/v1/chnges", 404, "unknown route '/api/v1/chnges'; did you mean '/api/v1/changes'?"},
        {"/../warpwatch.db", 404, "unknown route"},
        {"/%ff", 404, "unknown route '/\uFFFD'"},
        {"/api/v1/changes?device=a&device=b", 400, "parameter 'device' is given twice"},
        {"/api/v1/changes?device=a%00b", 400, "parameter 'device' is not UTF-8 text"},
        {"/api/v1/changes?device=%ff", 400, "parameter 'device' is not UTF-8 text"},
        {"/api/v1/changes?devise=H100", 400, "unknown parameter 'devise'; did you mean 'device'?"},
        {"/api/v1/changes?commit=nope", 404, "no run of commit 'nope'"},
        {"/api/v1/check?commit=nope", 404, "no run of commit 'nope'"},
        {"/api/v1/compare?base=nope&commit=nope", 404, "no run of commit 'nope'"},
        {"/api/v1/changes?state=opne", 400, "unknown state 'opne'; did you mean 'open'?"},
        {"/api/v1/changes?limit=1001", 400, "parameter 'limit' must be a whole number from 1 to"},
        {"/api/v1/changes?limit", 400, "parameter 'limit' must be a whole number"},
        {"/api/v1/changes?axes=T%3DI8", 400, "parameter 'axes' must be a JSON object of strings"},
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
    char *taken = ww_format("127.0.0.1:%d", server_port);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(a_new_database_is_served_empty_under_a_strict_policy),
        SERVING(a_browser_that_has_a_file_need_not_fetch_it_again),
        SERVING(changes_are_current_filtered_and_paged),
        SERVING(a_device_is_chosen_alike_in_every_list),
        SERVING(an_idle_server_analyses_for_those_who_read_the_file),
        SERVING(a_bad_request_is_told_what_is_wrong),
        SERVING(only_addresses_and_allowed_names_are_answered),
        SERVING(a_database_that_is_gone_fails_the_health_check),
        SERVING(a_server_that_cannot_start_says_why),
        SERVING(an_interrupt_stops_it_cleanly_despite_an_idle_client),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
