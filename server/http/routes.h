/* All the JSON routes: finding one, and calling it. */
#ifndef WW_SERVER_HTTP_ROUTES_H
#define WW_SERVER_HTTP_ROUTES_H

#include "server/http/route.h"

/* The routes of every table in turn, and then NULL. */
const ww_route *ww_route_at(size_t index);

/* Adds the keys of the reply to the object `answer`. Returns as request.h says. */
int ww_routes_answer(const char *db_path, struct MHD_Connection *connection, const char *path,
                     json_t *answer, ww_err *err);

#endif
