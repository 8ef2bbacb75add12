/* All the JSON routes: finding one, and calling it. */
#ifndef WW_SERVER_SERVICE_HTTP_ROUTES_H
#define WW_SERVER_SERVICE_HTTP_ROUTES_H

#include "server/service/http/route.h"

/* The routes of every table in turn, and then NULL. */
const ww_route *ww_route_at(size_t index);

/* The methods that a known path takes, as for the header Allow. */
const char *ww_route_methods(const char *path);

/* Each returns as request.h says. */
int ww_route_find(const char *method, const char *path, const ww_route **found, ww_err *err);
int ww_route_call(const ww_route *route, ww_request *request, ww_err *err);

#endif
