/* The socket that the server listens on. Making it here, not in libmicrohttpd, gives errors their
 * cause. */
#ifndef WW_SERVER_SERVICE_HTTP_LISTENER_H
#define WW_SERVER_SERVICE_HTTP_LISTENER_H

#include <stdbool.h>

#include <warpwatch/error.h>

typedef struct {
    int fd;
    char *host; /* as given, without brackets */
    char *url;  /* with the real port */
    bool loopback;
} ww_listener;

/* `address` is HOST:PORT, [IPV6]:PORT, or a port of 127.0.0.1. Port 0 takes any that is free.
 * The caller closes the listener either way. */
int ww_listener_open(const char *address, ww_listener *listener, ww_err *err);
void ww_listener_close(ww_listener *listener);

#endif
