/* The JSON routes. Each is one function and one row in routes.c. */
#ifndef WW_SERVER_HTTP_ROUTES_H
#define WW_SERVER_HTTP_ROUTES_H

#include "server/http/request.h"

/* Adds the keys of the reply to the object `answer`. Returns as request.h says. */
int ww_routes_answer(const char *db_path, struct MHD_Connection *connection, const char *path,
                     json_t *answer, ww_err *err);

#endif
