/* The HTTP server: the dashboard's files and the routes of routes.h. Each connection has a thread,
 * and each request its own connection to the database. */
#ifndef WW_SERVER_SERVICE_HTTP_SERVER_H
#define WW_SERVER_SERVICE_HTTP_SERVER_H

#include "server/service/http/listener.h"
#include "server/service/http/service.h"

typedef struct ww_server ww_server;

/* Both arguments must stay until it is stopped. */
ww_server *ww_server_start(const ww_service *service, const ww_listener *listener, ww_err *err);

/* Takes no more requests, lets those in flight finish, and frees the server. */
void ww_server_stop(ww_server *server);

#endif
