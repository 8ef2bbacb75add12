/* Serves the dashboard and all the JSON routes. Each request opens the database for itself. */
#ifndef WW_SERVER_SERVICE_ROUTES_ROUTER_H
#define WW_SERVER_SERVICE_ROUTES_ROUTER_H

#include "server/service/http/server.h"
#include "server/service/routes/route.h"

/* The route at this index over all the tables, or NULL past the last. */
const ww_route *ww_route_at(size_t index);

/* Stop it with ww_server_stop. Both arguments must stay valid until then. */
ww_server *ww_service_start(ww_service *service, const ww_listener *listener, ww_err *err);

#endif
