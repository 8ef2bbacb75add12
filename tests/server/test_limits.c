/* The limits whose usual values are out of a test's reach, on a server within this process. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/service/routes/router.h"
#include "tests/support/nights.h"
#include "tests/support/serving.h"

#define CHECK "/api/v1/check"

static ww_service service;
static ww_listener listener;
static ww_server *running;
static ww_buf reports;

static WW_PRINTF(1) void keep_report(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    ww_buf_vprintf(&reports, format, args);
    va_end(args);
}

static void start(ww_server_limits limits)
{
    ww_err err;

    STORE((1), {100});
    static char *writers[] = {TOKEN};

    service = (ww_service){{.tokens.writers = {writers, 1},
                            .own_host = "localhost",
                            .limits = limits,
                            .report = keep_report},
                           WW_DEFAULT_DB};
    ww_buf_free(&reports);
    assert_ok(ww_listener_open("0", &listener, &err), &err);
    server_port = (int)strtol(strrchr(listener.url, ':') + 1, NULL, 10);
    running = ww_service_start(&service, &listener, &err);
    assert_ok(!running, &err);
}

static void stop(void)
{
    ww_server_stop(running);
    ww_listener_close(&listener);
}

/* Returns the connection once the server waits for the two bytes of the body. */
static int begin_upload(const char *headers)
{
    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    char *request = ww_format(
        "POST " CHECK
        " HTTP/1.1\r\n%sContent-Length: 2\r\nExpect: 100-continue\r\nConnection: close\r\n\r\n",
        headers);
    char answer[sizeof go_on] = "";
    int fd = connect_to_server();

    send_text(fd, request);
    for (size_t i = 0; i < strlen(go_on); i++)
        assert_int_equal(read(fd, &answer[i], 1), 1);
    assert_string_equal(answer, go_on);
    free(request);
    return fd;
}

static void assert_closed_unanswered(int fd)
{
    char byte;

    assert_true(read(fd, &byte, 1) <= 0);
    close(fd);
}

TEST(an_upload_past_its_time_is_closed_unless_it_has_the_token)
{
    ww_server_limits limits = WW_USUAL_LIMITS;

    limits.upload_seconds = 0;
    start(limits);
    int stranger = begin_upload(AS_JSON), writer = begin_upload(WITH_TOKEN);
    send_text(stranger, "[]");
    assert_closed_unanswered(stranger);
    send_text(writer, "[]");
    assert_int_equal(read_reply(writer), 400);
    stop();
}

static int check_padded_run(const char *headers, int kilobytes)
{
    json_t *run = json_from(DOCUMENT("'sha': 'b', 'ancestors': ['c1']", A_RESULT));
    char *text = ww_json_canonical(run), *body = ww_format("%*s", kilobytes << 10, text);
    int status = post(CHECK, headers, body);

    free(body);
    free(text);
    json_decref(run);
    return status;
}

TEST(bytes_under_way_have_a_quota_without_the_token)
{
    ww_server_limits limits = WW_USUAL_LIMITS;

    limits.megabytes_under_way = 1;
    start(limits);
    assert_int_equal(check_padded_run(AS_JSON, 1500), 503);
    assert_contains(reply.data, "1 MiB are on their way");
    assert_contains(reply.data, "Retry-After");
    assert_int_equal(check_padded_run(WITH_TOKEN, 1500), 200);
    for (int i = 0; i < 3; i++)
        assert_int_equal(check_padded_run(AS_JSON, 700), 200);
    stop();
}

TEST(stopping_gives_up_on_a_request_that_outlasts_the_wait)
{
    ww_server_limits limits = WW_USUAL_LIMITS;

    limits.drain_seconds = 0;
    start(limits);
    int fd = begin_upload(WITH_TOKEN);
    stop();
    assert_string_equal(ww_buf_text(&reports),
                        "giving up on 1 of the requests in flight after 0 s");
    assert_closed_unanswered(fd);
}

TEST(an_idle_connection_is_closed)
{
    ww_server_limits limits = WW_USUAL_LIMITS;

    limits.idle_seconds = 1;
    start(limits);
    int fd = connect_to_server();
    assert_int_equal(poll(&(struct pollfd){fd, POLLIN}, 1, 30000), 1);
    assert_closed_unanswered(fd);
    stop();
}

TEST(a_read_that_waits_too_long_is_refused_and_holds_up_no_other_kind)
{
    ww_server_limits limits = WW_USUAL_LIMITS;
    sem_t *anonymous_reports = &service.slots[WW_WORK_REPORTING][false];

    limits.queue_seconds = 0;
    start(limits);
    sem_wait(anonymous_reports); /* as a long request would */
    assert_int_equal(get(CHECK), 503);
    assert_contains(reply.data, "other requests kept this one waiting");
    assert_int_equal(send_request("GET", CHECK, WITH_TOKEN), 200);
    assert_int_equal(get("/api/v1/runs"), 200);
    sem_post(anonymous_reports);
    assert_int_equal(get(CHECK), 200);
    stop();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(an_upload_past_its_time_is_closed_unless_it_has_the_token),
        SERVING(bytes_under_way_have_a_quota_without_the_token),
        SERVING(stopping_gives_up_on_a_request_that_outlasts_the_wait),
        SERVING(an_idle_connection_is_closed),
        SERVING(a_read_that_waits_too_long_is_refused_and_holds_up_no_other_kind),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
