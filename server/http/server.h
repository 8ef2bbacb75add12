/* The HTTP server: the dashboard's files and the routes of routes.h. Each connection has a thread,
 * and each request its own connection to the database. */
#ifndef WW_SERVER_HTTP_SERVER_H
#define WW_SERVER_HTTP_SERVER_H

#include "core/text.h"
#include "server/http/listener.h"

typedef struct {
    const char *db_path;
    ww_strings hosts; /* the names that it answers to, besides localhost and IP addresses */
    void (*report)(const char *format, ...)
        WW_PRINTF(1);          /* hears of failures that are the server's */
    struct MHD_Daemon *daemon; /* while it runs */
} ww_server;

/* Takes the listener's socket over. `server` must stay in place until it is stopped. */
int ww_server_start(ww_server *server, ww_listener *listener, ww_err *err);

/* Waits for the handlers that are running. */
void ww_server_stop(ww_server *server);

#endif
