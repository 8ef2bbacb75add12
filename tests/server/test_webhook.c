#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "server/service/webhook/announce.h"
#include "server/service/webhook/pacing.h"
#include "tests/support/mock.h"
#include "tests/support/reports.h"

static void announce(void)
{
    ww_err err;
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_EXISTING, &err);

    assert_ok(!db || ww_announce(db, "https://ci.test/bench", &err) < 0, &err);
    ww_db_close(db);
}

/* A line for each message that waits, once the news is among them. */
static const char *notices(void)
{
    announce();
    return query(WW_DEFAULT_DB,
                 "SELECT json_extract(body, '$.commit'), json_extract(body, '$.cause'),"
                 " json_extract(body, '$.count') FROM notice ORDER BY id");
}

static const char *last_text(void)
{
    announce();
    return query(WW_DEFAULT_DB,
                 "SELECT json_extract(body, '$.text') FROM notice ORDER BY id DESC LIMIT 1");
}

TEST(a_group_is_announced_once_however_it_grows)
{
    for (int day = 1; day <= 5; day++) {
        STORE((day), {100, .code = "a"}, {100, "sort", .code = "a"},
              {100, "copy", .params = "{'n': 1}"});
        STORE((day, .device = "A100"), {100, .code = "a"});
    }
    assert_string_equal(notices(), "");
    STORE((6), {150, .code = "b"}, {170, "sort", .code = "b"}, {150, "copy", .params = "{'n': 2}"});
    assert_string_equal(notices(), "c6|code|2\nc6|policy|1");
    STORE((6, .device = "A100"), {150, .code = "b"});
    STORE((7), {150, .code = "b"}, {170, "sort", .code = "b"}, {150, "copy", .params = "{'n': 2}"});
    assert_string_equal(notices(), "c6|code|2\nc6|policy|1");
    STORE((8, .selection = "-b scan"), {.code = "c", .status = WW_STATUS_WRONG});
    assert_string_equal(notices(), "c6|code|2\nc6|policy|1\nc8|code|1");
}

TEST(a_group_that_a_bisection_moves_is_not_announced_again)
{
    store_days(1, 5, (made_result){100});
    STORE((8, .ancestors = "c7,c6,c5"), {150});
    assert_string_equal(notices(), "c8|unknown|1");
    STORE((6), {150});
    assert_string_equal(notices(), "c8|unknown|1");
    assert_string_equal(query(WW_DEFAULT_DB, "SELECT commit_sha FROM regressions"), "c6");
}

TEST(only_what_would_fail_a_check_of_main_is_announced)
{
    for (int day = 0; day < 20; day++) {
        STORE((day), {day % 2 ? 99.6 : 100.4});
        STORE((day, .device = "A100"), {day < 10 ? 100 : 50},
              {day < 10 ? 100 : 200, .policy = "cub", .role = WW_ROLE_PEER});
    }
    STORE((20, .sha = "b", .ancestors = "c19", .branch = "retune"), {200});
    STORE((20), {104});
    assert_string_equal(notices(), "");
    assert_string_equal(
        query(WW_DEFAULT_DB, "SELECT confidence FROM changes WHERE device = 'H100'"),
        "provisional");
    STORE((20, .hour = 1), {104});
    assert_string_equal(notices(), "c20|unknown|1");
}

TEST(imported_history_makes_a_few_messages_at_most)
{
    ww_runs runs = {0};
    double us = 100;

    for (int day = 1; day <= 200; day++) {
        us *= day % 8 ? 1 : 1.3;
        add_made_run(&runs, RUN_OF((day), {us}));
    }
    store_runs(&runs);
    assert_string_equal(notices(),
                        "c200|unknown|1\nc192|unknown|1\nc184|unknown|1\nc176|unknown|1\n"
                        "c168|unknown|1\n||");
    assert_contains(last_text(), "3 more groups");
    store_days(1, 4, (made_result){100, "backfilled"});
    store_days(5, 8, (made_result){200, "backfilled"});
    assert_contains(last_text(), "3 more groups");
}

/* Over 1,000 seconds with a write every `interval`, the last at 899, where every look finds news.
 */
static void assert_looks(int interval, const char *expected)
{
    ww_pacing pacing = {0};
    ww_buf seconds = {0};

    for (int second = 0; second < 1000; second++) {
        if (ww_pacing_tick(&pacing, second < 900 && second % interval == interval - 1)) {
            ww_buf_printf(&seconds, "%s%d", seconds.size ? " " : "", second);
            ww_pacing_looked(&pacing, true);
        }
    }
    assert_string_equal(ww_buf_text(&seconds), expected);
    ww_buf_free(&seconds);
}

TEST(history_that_is_pushed_file_by_file_is_looked_at_once_it_is_in)
{
    assert_looks(180, "180 360 540 720 900");
    assert_looks(5, "5 10 15 959");
    assert_looks(1, "119 239 359 959");
}

TEST(users_text_stays_text_in_a_message)
{
    store_days(1, 5, (made_result){100, "<!channel>", .size = "4", .params = "{'n': 1}"});
    STORE((6, .subject = "`@here` & *all*\nof you"),
          {150, "<!channel>", .size = "4", .params = "{'n': 2}"});
    assert_string_equal(last_text(),
                        "*1 confirmed regression* at `c6`, cause: policy\n"
                        "`'@here' &amp; *all* of you`\n"
                        "• +50.0% `&lt;!channel&gt; Size=4` on `H100`: `n: 1 → 2`\n"
                        "<https://ci.test/bench/?page=commit&amp;commit=c6|Open the dashboard>");
}

static void serve_with_webhook(void)
{
    char *url = ww_format("%s/hooks/secret-path", mock_url);

    setenv("WARPWATCH_WEBHOOK", url, 1);
    serve_writable();
    free(url);
}

static void wait_until_sent(void)
{
    while (*query(WW_DEFAULT_DB, "SELECT id FROM notice"))
        usleep(10000);
}

TEST(a_message_outlasts_a_dead_receiver_and_a_crash_and_is_not_repeated)
{
    store_days(1, 5, (made_result){100});
    serve_with_webhook();
    STORE((6), {150}); /* as a harness does, straight into the file */
    assert_contains(mock_take(), "POST /hooks/secret-path HTTP/1.1");
    /* The receiver has not answered, and that holds up nobody. */
    assert_int_equal(
        post_json("/api/v1/runs", WITH_TOKEN, DOCUMENT("'sha': 'x', 'branch': 'x'", A_RESULT)),
        201);
    mock_reply(500, "", "");
    assert_contains(mock_take(), "\"commit\":\"c6\"");
    stop_server(SIGKILL);
    mock_hang_up();

    serve_with_webhook();
    assert_contains(mock_take(), "\"commit\":\"c6\"");
    mock_reply(200, "", "ok");
    wait_until_sent();
    assert_int_equal(stop_server(SIGTERM), 0);

    STORE((7), {.status = WW_STATUS_CRASHED});
    serve_with_webhook();
    const char *request = mock_take();
    assert_contains(request, "\"commit\":\"c7\"");
    assert_null(strstr(request, TOKEN));
    mock_reply(204, "", "");
    wait_until_sent();
    assert_false(mock_has_caller());
}

TEST(a_message_that_is_refused_holds_up_no_other)
{
    ww_err err;

    store_days(1, 5, (made_result){100});
    store_days(6, 10, (made_result){150});
    store_days(11, 12, (made_result){300});
    announce();
    serve_with_webhook();
    assert_contains(mock_take(), "\"commit\":\"c11\"");
    mock_reply(400, "", "invalid_payload");
    assert_contains(mock_take(), "\"commit\":\"c6\"");
    mock_reply(200, "", "ok");
    assert_contains(mock_take(), "\"commit\":\"c11\"");
    mock_reply(200, "", "ok");
    kill(server.pid, SIGTERM);
    assert_ok(ww_process_finish(&server, &err), &err);
    assert_contains(server.err.data, "webhook: the receiver answered 400; trying again in 1 s");
    assert_null(strstr(server.err.data, "secret-path"));
    ww_process_free(&server);
}

/* Stores a run of `device` for each of these numbers of days ago, up to a negative one. */
static void store_days_ago(const char *device, const int *ago)
{
    int today = (int)((time(NULL) - 1767225600) / (24 * 3600));

    for (; *ago >= 0; ago++)
        STORE((today - *ago, .device = device), {100});
}

TEST(a_device_that_has_stopped_is_announced_once_and_shown_as_late)
{
    store_days_ago("stopped", (int[]){20, 8, 7, 6, 5, 4, 3, -1});
    store_days_ago("running", (int[]){3, 2, 1, 0, -1});
    store_days_ago("weekly", (int[]){27, 20, 13, 6, -1});
    store_days_ago("retired", (int[]){92, 91, 90, -1});
    start_server(ARGV("warpwatch", "serve", "--listen", "0", "--webhook", mock_url));
    assert_contains(mock_take(), "`stopped` *is late*: it has not measured the main branch for ");
    mock_reply(200, "", "");
    assert_string_equal(columns(get_json("/api/v1/devices"), "devices", "name"),
                        "retired\nrunning\nstopped\nweekly");
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(json_is_object(json_object_get(
                             json_array_get(json_object_get(reply_body(), "devices"), i), "late")),
                         i % 2 == 0);
    assert_int_equal(stop_server(SIGTERM), 0);
    query(WW_DEFAULT_DB, "UPDATE late_device SET told_at = '2026-01-01T00:00:00Z'");
    ww_err err;
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_EXISTING, &err);
    assert_ok(ww_announce_late_devices(db, NULL, &err), &err);
    ww_db_close(db);
    assert_string_equal(notices(), "");
    assert_false(mock_has_caller());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_MOCK(a_group_is_announced_once_however_it_grows),
        WITH_MOCK(a_group_that_a_bisection_moves_is_not_announced_again),
        WITH_MOCK(only_what_would_fail_a_check_of_main_is_announced),
        WITH_MOCK(imported_history_makes_a_few_messages_at_most),
        WITH_MOCK(history_that_is_pushed_file_by_file_is_looked_at_once_it_is_in),
        WITH_MOCK(users_text_stays_text_in_a_message),
        WITH_MOCK(a_message_outlasts_a_dead_receiver_and_a_crash_and_is_not_repeated),
        WITH_MOCK(a_message_that_is_refused_holds_up_no_other),
        WITH_MOCK(a_device_that_has_stopped_is_announced_once_and_shown_as_late),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
