#include "tests/support/serving.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"

ww_process server;
int server_port;
char server_url[64];
ww_buf reply;
static json_t *reply_json;

void start_server(const char *const *argv)
{
    static const char prefix[] = "http://127.0.0.1:";
    char line[64] = "";

    start_program(argv, &server);
    for (size_t i = 0; i + 1 < sizeof line && !strchr(line, '\n'); i++)
        assert_int_equal(read(server.out_fd, &line[i], 1), 1);
    assert_memory_equal(line, prefix, strlen(prefix));
    server_port = (int)strtol(line + strlen(prefix), NULL, 10);
    snprintf(server_url, sizeof server_url, "%s%d", prefix, server_port);
}

void serve(void)
{
    start_server(ARGV("warpwatch", "serve", "--listen", "0"));
}

void serve_writable(void)
{
    start_server(ARGV("warpwatch", "serve", "--listen", "0", "--token", TOKEN));
}

int stop_server(int signal_number)
{
    ww_err err;

    kill(server.pid, signal_number);
    assert_ok(ww_process_finish(&server, &err), &err);
    int status = server.status;
    ww_process_free(&server);
    return status;
}

int stop_and_leave(void **state)
{
    int status = server.pid ? stop_server(SIGTERM) : 0;

    ww_buf_free(&reply);
    json_decref(reply_json);
    reply_json = NULL;
    return sandbox_leave(state) || status;
}

int try_to_connect(void)
{
    struct sockaddr_in address = {AF_INET, htons(server_port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (!connect(fd, (struct sockaddr *)&address, sizeof address))
        return fd;
    close(fd);
    return -1;
}

int connect_to_server(void)
{
    int fd = try_to_connect();

    assert_true(fd >= 0);
    return fd;
}

void send_text(int fd, const char *text)
{
    assert_int_equal(send(fd, text, strlen(text), MSG_NOSIGNAL), strlen(text));
}

int read_reply(int fd)
{
    ww_err err;

    ww_buf_free(&reply);
    assert_ok(ww_read_all(fd, SIZE_MAX, &reply, &err), &err);
    close(fd);
    assert_contains(reply.data, "HTTP/1.1 ");
    return (int)strtol(reply.data + strlen("HTTP/1.1 "), NULL, 10);
}

/* Takes the request. */
static int exchange(char *request)
{
    int fd = connect_to_server();

    send_text(fd, request);
    free(request);
    return read_reply(fd);
}

int send_request(const char *method, const char *target, const char *headers)
{
    return exchange(
        ww_format("%s %s HTTP/1.1\r\n%sConnection: close\r\n\r\n", method, target, headers));
}

int post(const char *target, const char *headers, const char *body)
{
    return exchange(
        ww_format("POST %s HTTP/1.1\r\n%sContent-Length: %zu\r\nConnection: close\r\n\r\n%s",
                  target, headers, strlen(body), body));
}

int post_json(const char *target, const char *headers, const char *json)
{
    json_t *value = json_from(json);
    char *body = ww_json_canonical(value);
    int status = post(target, headers, body);

    free(body);
    json_decref(value);
    return status;
}

const json_t *reply_body(void)
{
    assert_contains(reply.data, "Content-Type: application/json");
    json_decref(reply_json);
    reply_json = json_loads(strstr(reply.data, "\r\n\r\n"), 0, NULL);
    assert_non_null(reply_json);
    return reply_json;
}

int get(const char *target)
{
    return send_request("GET", target, "Host: localhost\r\n");
}

const json_t *get_json(const char *target)
{
    if (get(target) != 200)
        fail_msg("%s", reply.data);
    return reply_body();
}

void assert_each(const json_t *array, const char *key, const char *expected)
{
    json_t *values = json_array(), *item;
    size_t i;

    json_array_foreach (array, i, item)
        json_array_append(values, json_is_null(item) ? item : json_object_get(item, key));
    assert_json(values, expected);
    json_decref(values);
}
