#include "server/service/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

static char *host_before(const char *address, const char *colon)
{
    size_t length = colon ? (size_t)(colon - address) : 0;

    if (length > 2 && *address == '[' && colon[-1] == ']')
        return ww_strndup(address + 1, length - 2);
    return length ? ww_strndup(address, length) : ww_strdup("127.0.0.1");
}

static int bind_and_listen(const struct addrinfo *place, int *fd, ww_err *err)
{
    int on = 1; /* a restarted server need not wait for its old connections to expire */

    *fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*fd >= 0 && !setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) &&
        !bind(*fd, place->ai_addr, place->ai_addrlen) && !listen(*fd, SOMAXCONN))
        return 0;
    if (errno == EADDRINUSE)
        return WW_FAIL(err, "the port is in use; choose another with --listen, or 0 for any");
    return WW_FAIL(err, "%s", strerror(errno));
}

static int find_url(ww_listener *listener, ww_err *err)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST], port[NI_MAXSERV];

    if (getsockname(listener->fd, (struct sockaddr *)&bound, &size) ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV))
        return WW_FAIL(err, "cannot tell the port: %s", strerror(errno));
    listener->url = ww_format(strchr(host, ':') ? "http://[%s]:%s/" : "http://%s:%s/", host, port);
    listener->loopback = ww_starts_with(host, "127.") || !strcmp(host, "::1");
    return 0;
}

static int open_socket(const char *address, ww_listener *listener, ww_err *err)
{
    const struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
    struct addrinfo *places;
    int64_t number;

    if (!ww_parse_int(port, &number) || number < 0 || number > 65535)
        return WW_FAIL(err, "expected HOST:PORT or PORT, with a port from 0 to 65535");
    listener->host = host_before(address, colon);
    int problem = getaddrinfo(listener->host, port, &wanted, &places);
    if (problem)
        return WW_FAIL(err, "%s", gai_strerror(problem));
    int rc = bind_and_listen(places, &listener->fd, err);
    freeaddrinfo(places);
    return rc ? -1 : find_url(listener, err);
}

int ww_listener_open(const char *address, ww_listener *listener, ww_err *err)
{
    *listener = (ww_listener){.fd = -1};
    if (open_socket(address, listener, err))
        return WW_FAIL_IN(err, "cannot listen on '%s'", address);
    return 0;
}

void ww_listener_close(ww_listener *listener)
{
    if (listener->fd >= 0)
        close(listener->fd);
    free(listener->host);
    free(listener->url);
    *listener = (ww_listener){.fd = -1};
}
