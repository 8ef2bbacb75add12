/* An HTTP server with a thread for each connection. Its handler supplies what it serves. */
#ifndef WW_SERVER_SERVICE_HTTP_SERVER_H
#define WW_SERVER_SERVICE_HTTP_SERVER_H

#include "server/service/http/exchange.h"
#include "server/service/http/listener.h"

typedef struct ww_server ww_server;

/* The settings and the listener must stay valid until it is stopped. */
ww_server *ww_server_start(const ww_http_settings *settings, ww_http_handler handler,
                           const ww_listener *listener, ww_err *err);

/* Takes no more requests, lets those in flight finish, and frees the server. */
void ww_server_stop(ww_server *server);

#endif
