#include "tests/support/mock.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 120000
};

char mock_url[64];
static int listener, caller = -1;
static ww_buf request;

int mock_enter(void **state)
{
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;

    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, SOMAXCONN) ||
        getsockname(listener, (struct sockaddr *)&address, &size))
        return -1;
    snprintf(mock_url, sizeof mock_url, "http://127.0.0.1:%d", ntohs(address.sin_port));
    return sandbox_enter(state);
}

int mock_leave(void **state)
{
    mock_hang_up();
    close(listener);
    ww_buf_free(&request);
    return stop_and_leave(state);
}

static bool is_readable(int fd, int milliseconds)
{
    return poll(&(struct pollfd){fd, POLLIN}, 1, milliseconds) > 0;
}

static bool is_whole(const char *text)
{
    const char *end = strstr(text, "\r\n\r\n"), *length = strcasestr(text, "Content-Length:");

    return end && (!length || strlen(end + 4) >= strtoul(strchr(length, ':') + 1, NULL, 10));
}

const char *mock_take(void)
{
    char piece[1 << 14];

    ww_buf_free(&request);
    if (!is_readable(listener, PATIENCE_MS))
        fail_msg("no request came");
    caller = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    while (!is_whole(ww_buf_text(&request))) {
        ssize_t got = read(caller, piece, sizeof piece);

        assert_true(got > 0);
        ww_buf_add(&request, piece, (size_t)got);
    }
    return request.data;
}

void mock_reply(int status, const char *headers, const char *body)
{
    char *text =
        ww_format("HTTP/1.1 %d Mock\r\n%sContent-Length: %zu\r\nConnection: close\r\n\r\n%s",
                  status, headers, strlen(body), body);

    send_text(caller, text);
    free(text);
    mock_hang_up();
}

void mock_hang_up(void)
{
    if (caller >= 0)
        close(caller);
    caller = -1;
}

bool mock_has_caller(void)
{
    return is_readable(listener, 0);
}
