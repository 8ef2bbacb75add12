/* What the server has acknowledged stays, whatever happens to it and however many push. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/run/document.h"
#include "tests/support/nights.h"
#include "tests/support/serving.h"

enum {
    RESULTS = 40, /* in every run */
    PUSHERS = 16,
};

/* The document of a run whose commit is "cDAY", for the caller to free. */
static char *document_of(int day)
{
    static char sizes[RESULTS][12];
    made_result results[RESULTS];
    ww_runs runs = {0};
    ww_buf text = {0};

    for (int i = 0; i < RESULTS; i++) {
        snprintf(sizes[i], sizeof sizes[i], "%d", i);
        results[i] = (made_result){100 + i, .size = sizes[i]};
    }
    add_made_run(&runs, &(made_run){day}, results, RESULTS);
    ww_runs_print(&runs, &text);
    ww_runs_free(&runs);
    return ww_buf_take(&text);
}

/* Sends all of a push but its last `held_back` bytes. */
static int begin_push(int day, size_t held_back)
{
    char *body = document_of(day);
    char *request = ww_format("POST /api/v1/runs HTTP/1.1\r\n" WITH_TOKEN
                              "Connection: close\r\nContent-Length: %zu\r\n\r\n%s",
                              strlen(body), body);
    char *cut = request + strlen(request) - held_back;
    int fd = connect_to_server();

    *cut = '\0';
    send_text(fd, request);
    free(request);
    free(body);
    return fd;
}

static int count_of(const char *sql)
{
    return (int)strtol(query(WW_DEFAULT_DB, sql), NULL, 10);
}

static bool is_stored(int day)
{
    char *sql = ww_format("SELECT count(*) FROM run JOIN git_commit ON git_commit.id = commit_id"
                          " WHERE sha = 'c%d'",
                          day);
    int count = count_of(sql);

    free(sql);
    return count == 1;
}

static void assert_sound(void)
{
    int runs = count_of("SELECT count(*) FROM run");

    assert_string_equal(query(WW_DEFAULT_DB, "PRAGMA integrity_check"), "ok");
    assert_string_equal(query(WW_DEFAULT_DB, "PRAGMA foreign_key_check"), "");
    assert_int_equal(count_of("SELECT count(*) FROM result"), runs * RESULTS);
    assert_int_equal(count_of("SELECT count(*) FROM sample_set"), runs * RESULTS);
}

static bool has_ended(const ww_process *process)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

/* Every answer must be of one moment, at which each run is whole. */
static void read_a_round(const char *unstored_run)
{
    json_t *run;
    size_t i;

    json_array_foreach (json_object_get(get_json("/api/v1/runs"), "runs"), i, run)
        assert_int_equal(json_integer_value(json_object_get(run, "result_count")), RESULTS);
    assert_json(json_object_get(get_json("/api/v1/changes"), "changes"), "[]");
    assert_json(
        json_object_get(get_json("/api/v1/query?sql=SELECT+count(*)%2540+FROM+results"), "rows"),
        "[[0]]");
    assert_int_equal(post("/api/v1/check", AS_JSON, unstored_run), 200);
}

TEST(sixteen_pushers_beside_readers_all_get_their_turn)
{
    char *unstored_run = document_of(900);
    ww_process pushers[PUSHERS];
    ww_strings paths = {0};
    ww_err err;

    for (int day = 0; day <= 3 * PUSHERS; day++) {
        char *document = document_of(day);

        write_file(*WW_PUSH(&paths) = ww_format("%d.json", day), document);
        free(document);
    }
    serve_writable();
    /* Without retries, so that no refusal is hidden. They all share the first file. */
    for (int i = 0; i < PUSHERS; i++)
        start_program(ARGV("warpwatch", "push", "--url", server_url, "--token", TOKEN, "--retries",
                           "0", paths.at[0], paths.at[3 * i + 1], paths.at[3 * i + 2],
                           paths.at[3 * i + 3]),
                      &pushers[i]);
    for (int i = 0; i < PUSHERS; i++) {
        while (!has_ended(&pushers[i]))
            read_a_round(unstored_run);
        assert_ok(ww_process_finish(&pushers[i], &err), &err);
        if (pushers[i].status)
            fail_msg("%s", pushers[i].err.data);
        ww_process_free(&pushers[i]);
    }
    read_a_round(unstored_run);
    assert_int_equal(count_of("SELECT count(*) FROM run"), paths.count);
    assert_sound();
    ww_strings_free(&paths);
    free(unstored_run);
}

/* Also after the server was killed, when there may be no reply. */
static bool was_acknowledged(int fd)
{
    char status[16] = "";

    recv(fd, status, sizeof status - 1, MSG_WAITALL);
    close(fd);
    return strstr(status, " 201 ");
}

/* One push is acknowledged, one is half sent, and the rest are wherever the kill finds them. */
static void kill_during_pushes(int first_day, useconds_t delay)
{
    enum {
        RACING = 6
    };
    int racing[RACING];

    serve_writable();
    int half_sent = begin_push(first_day, 100), sure = begin_push(first_day + 1, 0);
    for (int i = 0; i < RACING; i++)
        racing[i] = begin_push(first_day + 2 + i, 0);
    assert_true(was_acknowledged(sure));
    usleep(delay);
    assert_int_equal(stop_server(SIGKILL), 128 + SIGKILL);
    /* The next server, not this test, is the first to open what the kill has left. */
    serve_writable();
    assert_int_equal(get("/api/v1/changes"), 200);
    assert_false(was_acknowledged(half_sent) || is_stored(first_day));
    assert_true(is_stored(first_day + 1));
    for (int i = 0; i < RACING; i++) {
        bool acknowledged = was_acknowledged(racing[i]), stored = is_stored(first_day + 2 + i);

        assert_true(stored || !acknowledged);
        assert_int_equal(read_reply(begin_push(first_day + 2 + i, 0)), stored ? 200 : 201);
    }
    stop_server(SIGKILL);
}

TEST(kill_9_loses_no_acknowledged_run_and_leaves_no_part_of_another)
{
    ww_random random = {4};

    for (int round = 0; round < 12; round++)
        kill_during_pushes(10 * round, (useconds_t)ww_random_below(&random, 6000));
    assert_sound();
}

TEST(sigterm_lets_the_requests_in_flight_finish)
{
    char line[64] = "", *body = document_of(1);
    char *head = ww_format("POST /api/v1/runs HTTP/1.1\r\n" WITH_TOKEN
                           "Expect: 100-continue\r\nContent-Length: %zu\r\n\r\n",
                           strlen(body));

    serve_writable();
    int fd = connect_to_server(), late = connect_to_server();
    send_text(fd, head);
    assert_true(recv(fd, line, strlen("HTTP/1.1 100 Continue\r\n\r\n"), MSG_WAITALL) > 0);
    assert_int_equal(get("/healthz"), 200); /* so `late` has been accepted */
    kill(server.pid, SIGTERM);
    for (int probe; (probe = try_to_connect()) >= 0; usleep(1000))
        close(probe);
    send_text(late, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert_int_equal(read_reply(late), 503);
    send_text(fd, body);
    assert_int_equal(read_reply(fd), 201);
    assert_int_equal(stop_server(SIGTERM), 0);
    assert_true(is_stored(1));
    free(head);
    free(body);
}

TEST(a_push_waits_for_another_writer_while_readers_go_on)
{
    ww_err err;

    serve_writable();
    ww_db *writer = ww_db_open(WW_DEFAULT_DB, WW_DB_EXISTING, &err);
    assert_ok(ww_db_begin_write(writer, &err), &err);
    int fd = begin_push(1, 0);
    assert_json(json_object_get(get_json("/api/v1/runs"), "runs"), "[]");
    assert_ok(ww_db_end(writer, 0, &err), &err);
    ww_db_close(writer);
    assert_int_equal(read_reply(fd), 201);
}

/* A limit on the size of files stands in for a full disk. */
TEST(a_push_that_cannot_be_written_is_not_acknowledged)
{
    struct rlimit roomy;

    serve_writable();
    assert_int_equal(read_reply(begin_push(1, 0)), 201);
    assert_int_equal(prlimit(server.pid, RLIMIT_FSIZE, NULL, &roomy), 0);
    assert_int_equal(prlimit(server.pid, RLIMIT_FSIZE, &(struct rlimit){1, roomy.rlim_max}, NULL),
                     0);
    assert_int_equal(read_reply(begin_push(2, 0)), 500);
    assert_contains(reply.data, "database 'warpwatch.db': disk I/O error: File too large");
    assert_false(is_stored(2));
    assert_int_equal(prlimit(server.pid, RLIMIT_FSIZE, &roomy, NULL), 0);
    assert_int_equal(read_reply(begin_push(2, 0)), 201);
    assert_sound();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(sixteen_pushers_beside_readers_all_get_their_turn),
        SERVING(kill_9_loses_no_acknowledged_run_and_leaves_no_part_of_another),
        SERVING(sigterm_lets_the_requests_in_flight_finish),
        SERVING(a_push_waits_for_another_writer_while_readers_go_on),
        SERVING(a_push_that_cannot_be_written_is_not_acknowledged),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
